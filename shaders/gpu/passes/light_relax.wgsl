// Light volume, third pass: solves half of the columns, given their neighbours. Twin of `Solver` in
// src/lighting/light_solver.rs; docs/how-it-works.md derives it.
//
// A column is a tridiagonal system, solved as in the adding method: going up, all that lies under a cell is reduced to
// a mirror and a source; going down, the light from above is substituted.

import package::bindings::{grid, lighting};
import package::gpu::cell_sources::load_sources;
import package::gpu::light_job::{Ordinates, job, ordinate_slot, ordinates, pack_ordinates, unpack_ordinates};
import package::lighting::cascades::cascade_columns;
import package::lighting::light_cells::{Sources, source_moment};
import package::lighting::light_grid::cell_centre;
import package::lighting::lights::key_light;
import package::rust::{COLUMNS, LEVELS, PI};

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
    // How far the neighbours' slots are from its own.
    beside: vec2u,
    // The area of a side face over that of the top.
    aspect: f32,
    // The shares of an ordinate that the top face, and the four side faces, pass.
    through_top: f32,
    passed: vec4f,
    // All that a unit of a mode loses, and that less what the top mirrors back.
    outflow: vec4f,
    remainder: vec4f,
    // What the column below sends up for each unit that goes down.
    up_per_down: vec4f,
    // How the scattered sunlight is shared among the modes.
    moment: vec3f,
}

// A cell's balance, where `mirror` is the reflectance of all below it and `tint` the most that any colour is absorbed.
fn balance_of(sources: Sources, aspect: f32, tint: f32, mirror: vec4f, coupled: bool) -> Balance {
    var balance: Balance;
    balance.beside = vec2u(4u, 4u * COLUMNS) * u32(coupled);
    balance.aspect = aspect * f32(coupled);
    balance.through_top = 1.0 / (1.0 + sources.top_face);
    balance.passed = 1.0 / (1.0 + sources.faces);
    // The mean loses what the faces pass. A moment also loses twice what they mirror, since that reverses it.
    let mean = 0.5 * (balance.passed.xz + balance.passed.yw);
    let along = vec4f(mean, 2.0 - mean);
    balance.outflow = 1.0 + sources.absorption + tint + balance.aspect * (along.xzxz + along.yyww);
    balance.up_per_down = mirror / balance.outflow;
    balance.remainder = balance.outflow - (1.0 - balance.through_top) * balance.up_per_down;
    balance.moment = source_moment(sources) * vec3f(f32(coupled), 1.0, f32(coupled));
    return balance;
}

// Stores one colour's ordinates as they would be with no light from above, and returns what enters the next cell up.
fn eliminate(slot: u32, balance: Balance, sunlight: f32, returned: f32, entering: vec4f) -> vec4f {
    let own = unpack_ordinates(ordinates[slot]);
    let west = unpack_ordinates(ordinates[slot - balance.beside.x]);
    let east = unpack_ordinates(ordinates[slot + balance.beside.x]);
    let north = unpack_ordinates(ordinates[slot - balance.beside.y]);
    let south = unpack_ordinates(ordinates[slot + balance.beside.y]);
    let moment = balance.moment;
    let gained_up = balance.aspect * inflow(own.up, west.up, east.up, north.up, south.up, balance.passed)
        + returned * own.up + sunlight * vec4f(1.0 + moment.y, moment.x, moment.z, 0.0);
    let gained_down = balance.aspect * inflow(own.down, west.down, east.down, north.down, south.down, balance.passed)
        + returned * own.down + sunlight * vec4f(1.0 - moment.y, moment.x, moment.z, 0.0);
    let up = (entering + gained_up) / balance.outflow;
    let down = ((1.0 - balance.through_top) * up + gained_down) / balance.remainder;
    ordinates[slot] = pack_ordinates(Ordinates(up, down));
    return balance.through_top * (balance.up_per_down * down + up);
}

// Adds the light from above to one colour's ordinates, and returns what goes on down.
fn substitute(slot: u32, up_per_down: vec4f, from_above: vec4f) -> vec4f {
    let partial = unpack_ordinates(ordinates[slot]);
    let down = partial.down + from_above;
    ordinates[slot] = pack_ordinates(Ordinates(partial.up + up_per_down * down, down));
    return down;
}

// What the ground sends up under a column, beyond mirroring the share `grey` of the diffuse light.
fn ground_source(at: vec2u, grey: f32) -> vec3f {
    let lowest = vec3u(at, 0u);
    let ground = cell_centre(job.cascade, lowest) * vec3f(1.0, 0.0, 1.0);
    let sunlit = key_light(ground) * load_sources(lowest).passed_sun * max(lighting.lights[0].direction.y, 0.0) / PI;
    let falling = vec3f(
        unpack_ordinates(ordinates[ordinate_slot(lowest)]).down.x,
        unpack_ordinates(ordinates[ordinate_slot(lowest) + 1u]).down.x,
        unpack_ordinates(ordinates[ordinate_slot(lowest) + 2u]).down.x,
    );
    return lighting.ground_albedo * sunlit + (lighting.ground_albedo - grey) * falling;
}

// The way up. Unless `coupled`, the column is solved as if it were an endless slab.
fn eliminate_column(at: vec2u, coupled: bool) {
    let grey = min(lighting.ground_albedo.r, min(lighting.ground_albedo.g, lighting.ground_albedo.b));
    let reflected = ground_source(at, grey);
    var mirror = vec4f(grey, 0.0, 0.0, 0.0);
    var red = vec4f(reflected.r, 0.0, 0.0, 0.0);
    var green = vec4f(reflected.g, 0.0, 0.0, 0.0);
    var blue = vec4f(reflected.b, 0.0, 0.0, 0.0);
    for (var level = 0u; level < LEVELS; level++) {
        let cell = vec3u(at, level);
        let sources = load_sources(cell);
        // The colours share one solve, which absorbs as the most absorbed does. The others get the difference back.
        let tint = 2.0 * grid.levels[level].tint;
        let most = max(tint.r, max(tint.g, tint.b));
        let balance = balance_of(sources, grid.levels[level].thickness / grid.building[job.cascade].cell, most, mirror, coupled);

        // A column alone has no sides for its dipole to send light out of, so that light is left out.
        let sunlight = sources.sunlight / (1.0 + f32(!coupled) * 0.5 * max(-sources.moments.y, 0.0));
        let slot = ordinate_slot(cell);
        red = eliminate(slot, balance, sunlight.r, most - tint.r, red);
        green = eliminate(slot + 1u, balance, sunlight.g, most - tint.g, green);
        blue = eliminate(slot + 2u, balance, sunlight.b, most - tint.b, blue);
        let link = balance.up_per_down;
        let above = balance.through_top / balance.remainder;
        ordinates[slot + 3u] = vec4u(pack2x16unorm(link.xy), pack2x16unorm(link.zw), pack2x16unorm(above.xy), pack2x16unorm(above.zw));
        mirror = balance.through_top * link * above + (1.0 - balance.through_top);
    }
}

// The way down, from the skylight.
fn substitute_column(at: vec2u) {
    var red = grid.skylight[0];
    var green = grid.skylight[1];
    var blue = grid.skylight[2];
    for (var level = LEVELS; level > 0u; level--) {
        let slot = ordinate_slot(vec3u(at, level - 1u));
        let words = ordinates[slot + 3u];
        let link = vec4f(unpack2x16unorm(words.x), unpack2x16unorm(words.y));
        let above = vec4f(unpack2x16unorm(words.z), unpack2x16unorm(words.w));
        red = substitute(slot, link, above * red);
        green = substitute(slot + 1u, link, above * green);
        blue = substitute(slot + 2u, link, above * blue);
    }
}

// The outermost columns keep their first guess, and are the boundary.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2u(2u * id.x + ((id.y + job.parity) & 1u), id.y);
    let coupled = job.coupled != 0u;
    if !coupled || (all(at > vec2u(0u)) && all(at < vec2u(cascade_columns(job.cascade) - 1u))) {
        eliminate_column(at, coupled);
        substitute_column(at);
    }
}
