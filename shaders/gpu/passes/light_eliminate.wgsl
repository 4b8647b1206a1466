// Light volume, third pass: the way up half of the columns, given their neighbours. With light_substitute.wgsl it is
// the twin of `Solver` in src/lighting/light_solver.rs; docs/how-it-works.md derives it.
//
// A column is a tridiagonal system, solved as in the adding method. Here all that lies under each cell is reduced to a
// mirror and a source.

import package::bindings::{building_cascade, grid_level, hoist_uniforms, lighting};
import package::gpu::light_job::{is_solved, job, job_column};
import package::gpu::light_texels::{Packed, PackedOut, load_cell, load_ordinates, packed, partial_column};
import package::lighting::light_cells::{Sources, source_moment};
import package::lighting::light_grid::cell_centre;
import package::lighting::lights::key_light;
import package::rust::{LEVELS, OVERSHOOT, PARTIAL_SLICES, PI};

@group(1) @binding(0) var cells: Packed;
@group(1) @binding(1) var ordinates: Packed;
// Each colour's ordinates as they would be with no light from above, and then how that light changes them.
@group(1) @binding(2) var partial_out: PackedOut;

// What comes in sideways from the four neighbours, whose faces pass these shares, and what opposite faces mirror
// unequally, which mixes the modes.
fn inflow(own: vec4f, west: vec4f, east: vec4f, north: vec4f, south: vec4f, passed: vec4f) -> vec4f {
    let from_west = passed.x * (west.xz + west.yw);
    let from_east = passed.y * (east.xz - east.yw);
    let from_north = passed.z * (north.xy + north.zw);
    let from_south = passed.w * (south.xy - south.zw);
    let along_x = vec4f(from_west + from_east, from_west - from_east).xzyw;
    let along_z = vec4f(from_north + from_south, from_north - from_south);
    let skew_x = (passed.x - passed.y) * own.yxwz * vec4f(1.0, -1.0, 1.0, -1.0);
    let skew_z = (passed.z - passed.w) * own.zwxy * vec4f(1.0, 1.0, -1.0, -1.0);
    return 0.5 * (along_x + along_z + skew_x + skew_z);
}

// What the three colours of a cell have in common. Each vec4f has a value for each mode.
struct Balance {
    // How many columns away its neighbours are: 1, or 0 for a column alone.
    beside: u32,
    // The area of a side face over that of the top.
    aspect: f32,
    // The shares of an ordinate that the top face, and the four side faces, pass.
    through_top: f32,
    passed: vec4f,
    // All that a unit of a mode loses, and that less what the top mirrors back.
    outflow: vec4f,
    remainder: vec4f,
    // What over-relaxation takes off both sides of each mode's equation.
    eased: vec4f,
    // What the column below sends up for each unit that goes down.
    up_per_down: vec4f,
    // How the scattered sunlight is shared among the modes.
    moment: vec3f,
}

// A cell's balance, where `mirror` is the reflectance of all below it and `tint` the most that any colour is absorbed.
fn balance_of(sources: Sources, aspect: f32, tint: f32, mirror: vec4f, coupled: bool) -> Balance {
    var balance: Balance;
    balance.beside = u32(coupled);
    balance.aspect = aspect * f32(coupled);
    balance.through_top = 1.0 / (1.0 + sources.top_face);
    balance.passed = 1.0 / (1.0 + sources.faces);
    // The mean loses what the faces pass. A moment also loses twice what they mirror, since that reverses it.
    let mean = 0.5 * (balance.passed.xz + balance.passed.yw);
    let along = vec4f(mean, 2.0 - mean);
    let through_sides = mean.x + mean.y;
    balance.eased = vec4f(OVERSHOOT * balance.aspect * through_sides * (1.0 - 0.5 * through_sides), 0.0, 0.0, 0.0);
    balance.outflow = 1.0 + sources.absorption + tint + balance.aspect * (along.xzxz + along.yyww) - balance.eased;
    balance.up_per_down = mirror / balance.outflow;
    balance.remainder = balance.outflow - (1.0 - balance.through_top) * balance.up_per_down;
    balance.moment = source_moment(sources) * vec3f(f32(coupled), 1.0, f32(coupled));
    return balance;
}

// Stores one colour's ordinates as they would be with no light from above, and returns what enters the next cell up.
fn eliminate(cell: vec3u, colour: u32, balance: Balance, sunlight: f32, returned: f32, entering: vec4f) -> vec4f {
    let own = load_ordinates(ordinates, cell, colour);
    let west = load_ordinates(ordinates, cell - vec3u(balance.beside, 0u, 0u), colour);
    let east = load_ordinates(ordinates, cell + vec3u(balance.beside, 0u, 0u), colour);
    let north = load_ordinates(ordinates, cell - vec3u(0u, balance.beside, 0u), colour);
    let south = load_ordinates(ordinates, cell + vec3u(0u, balance.beside, 0u), colour);
    let moment = balance.moment;
    let gained_up = balance.aspect * inflow(own.up, west.up, east.up, north.up, south.up, balance.passed)
        + (returned - balance.eased) * own.up + sunlight * vec4f(1.0 + moment.y, moment.x, moment.z, 0.0);
    let gained_down = balance.aspect * inflow(own.down, west.down, east.down, north.down, south.down, balance.passed)
        + (returned - balance.eased) * own.down + sunlight * vec4f(1.0 - moment.y, moment.x, moment.z, 0.0);
    let up = (entering + gained_up) / balance.outflow;
    let down = ((1.0 - balance.through_top) * up + gained_down) / balance.remainder;
    textureStore(partial_out, partial_column(cell.xy), PARTIAL_SLICES * cell.z + colour, packed(up, down));
    return balance.through_top * (balance.up_per_down * down + up);
}

// What the ground sends up under a column, beyond mirroring the share `grey` of the diffuse light.
fn ground_source(at: vec2u, grey: f32) -> vec3f {
    let lowest = vec3u(at, 0u);
    let ground = cell_centre(job.cascade, lowest) * vec3f(1.0, 0.0, 1.0);
    let sunlit = key_light(ground) * load_cell(cells, lowest).sources.passed_sun * max(lighting.lights[0].direction.y, 0.0) / PI;
    let falling = vec3f(
        load_ordinates(ordinates, lowest, 0u).down.x,
        load_ordinates(ordinates, lowest, 1u).down.x,
        load_ordinates(ordinates, lowest, 2u).down.x,
    );
    return lighting.ground_albedo * sunlit + (lighting.ground_albedo - grey) * falling;
}

// Unless `coupled`, the column is solved as if it were an endless slab.
fn eliminate_column(at: vec2u, coupled: bool) {
    let grey = min(lighting.ground_albedo.r, min(lighting.ground_albedo.g, lighting.ground_albedo.b));
    let reflected = ground_source(at, grey);
    var mirror = vec4f(grey, 0.0, 0.0, 0.0);
    var red = vec4f(reflected.r, 0.0, 0.0, 0.0);
    var green = vec4f(reflected.g, 0.0, 0.0, 0.0);
    var blue = vec4f(reflected.b, 0.0, 0.0, 0.0);
    for (var level = 0u; level < LEVELS; level++) {
        let cell = vec3u(at, level);
        let sources = load_cell(cells, cell).sources;
        // The colours share one solve, which absorbs as the most absorbed does. The others get the difference back.
        let tint = 2.0 * grid_level(level).tint;
        let most = max(tint.r, max(tint.g, tint.b));
        let balance = balance_of(sources, grid_level(level).thickness / building_cascade(job.cascade).cell, most, mirror, coupled);

        // A column alone has no sides for its dipole to send light out of, so that light is left out.
        let sunlight = sources.sunlight / (1.0 + f32(!coupled) * 0.5 * max(-sources.moments.y, 0.0));
        red = eliminate(cell, 0u, balance, sunlight.r, most - tint.r, red);
        green = eliminate(cell, 1u, balance, sunlight.g, most - tint.g, green);
        blue = eliminate(cell, 2u, balance, sunlight.b, most - tint.b, blue);
        let link = balance.up_per_down;
        let above = balance.through_top / balance.remainder;
        // These shares can be so near 1 that a half float would lose light.
        let shares = vec4u(pack2x16unorm(link.xy), pack2x16unorm(link.zw), pack2x16unorm(above.xy), pack2x16unorm(above.zw));
        textureStore(partial_out, partial_column(at), PARTIAL_SLICES * level + 3u, shares);
        mirror = balance.through_top * link * above + (1.0 - balance.through_top);
    }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    hoist_uniforms();
    if is_solved(job_column(id.xy)) {
        eliminate_column(job_column(id.xy), job.margin > 0u);
    }
}
