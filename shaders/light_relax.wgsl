// Light volume, third pass: solves half of the columns, given their neighbours. Twin of src/cpu/light_volume.rs.

@group(1) @binding(0) var cell_light: texture_2d_array<f32>;
@group(1) @binding(1) var cell_faces: texture_2d_array<f32>;
@group(1) @binding(2) var cell_closure: texture_2d_array<f32>;
@group(1) @binding(3) var<storage, read_write> streams: array<vec4u>;
@group(2) @binding(0) var<storage> job: LightJob;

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

// What the three colours of a cell have in common.
struct Balance {
    // How far the neighbours' slots are from its own.
    beside: vec2u,
    aspect: f32,
    through_top: f32,
    passed: vec4f,
    outflow: vec4f,
    remainder: vec4f,
    up_per_down: vec4f,
    lean: vec3f,
}

// Stores one colour's streams as they would be with no light from above, and returns what enters the next cell up.
fn eliminate(slot: u32, balance: Balance, sunlight: f32, returned: f32, entering: vec4f) -> vec4f {
    let own = unpack_streams(streams[slot]);
    let west = unpack_streams(streams[slot - balance.beside.x]);
    let east = unpack_streams(streams[slot + balance.beside.x]);
    let north = unpack_streams(streams[slot - balance.beside.y]);
    let south = unpack_streams(streams[slot + balance.beside.y]);
    let lean = balance.lean;
    let gained_up = balance.aspect * inflow(own.up, west.up, east.up, north.up, south.up, balance.passed)
        + returned * own.up + sunlight * vec4f(1.0 + lean.y, lean.x, lean.z, 0.0);
    let gained_down = balance.aspect * inflow(own.down, west.down, east.down, north.down, south.down, balance.passed)
        + returned * own.down + sunlight * vec4f(1.0 - lean.y, lean.x, lean.z, 0.0);
    let up = (entering + gained_up) / balance.outflow;
    let down = ((1.0 - balance.through_top) * up + gained_down) / balance.remainder;
    streams[slot] = pack_streams(Streams(up, down));
    return balance.through_top * (balance.up_per_down * down + up);
}

fn substitute(slot: u32, up_per_down: vec4f, from_above: vec4f) -> vec4f {
    let partial = unpack_streams(streams[slot]);
    let down = partial.down + from_above;
    streams[slot] = pack_streams(Streams(partial.up + up_per_down * down, down));
    return down;
}

fn relax(at: vec2u, coupled: bool) {
    let cascade = grid.building[job.cascade];
    let coupling = f32(coupled);
    let travel = -lighting.lights[0].direction;
    let albedo = lighting.ground_albedo;
    let lowest = vec3u(at, 0u);
    let ground = cascade_centre(cascade, lowest, grid.levels[0]) * vec3f(1.0, 0.0, 1.0);
    let sunlit = key_light(ground) * exp(-textureLoad(cell_light, lowest.xy, lowest.z, 0).w) * max(-travel.y, 0.0) / PI;
    let grey = min(albedo.r, min(albedo.g, albedo.b));
    let falling = vec3f(
        unpack_streams(streams[stream_slot(lowest)]).down.x,
        unpack_streams(streams[stream_slot(lowest) + 1u]).down.x,
        unpack_streams(streams[stream_slot(lowest) + 2u]).down.x,
    );
    let reflected = albedo * sunlit + (albedo - grey) * falling;
    var mirror = vec4f(grey, 0.0, 0.0, 0.0);
    var red = vec4f(reflected.r, 0.0, 0.0, 0.0);
    var green = vec4f(reflected.g, 0.0, 0.0, 0.0);
    var blue = vec4f(reflected.b, 0.0, 0.0, 0.0);
    for (var level = 0u; level < LEVELS; level++) {
        let cell = vec3u(at, level);
        let light = textureLoad(cell_light, cell.xy, cell.z, 0);
        let closure = textureLoad(cell_closure, cell.xy, cell.z, 0);
        var balance: Balance;
        balance.beside = vec2u(4u, 4u * COLUMNS) * u32(coupled);
        balance.aspect = coupling * grid.levels[level].thickness / cascade.cell;
        balance.through_top = 1.0 / (1.0 + closure.x);
        balance.passed = 1.0 / (1.0 + textureLoad(cell_faces, cell.xy, cell.z, 0));
        let mean = 0.5 * (balance.passed.xz + balance.passed.yw);
        let along = vec4f(mean, 2.0 - mean);
        let tint = 2.0 * grid.levels[level].tint;
        let most = max(tint.r, max(tint.g, tint.b));
        balance.outflow = 1.0 + closure.y + most + balance.aspect * (along.xzxz + along.yyww);
        balance.up_per_down = mirror / balance.outflow;
        balance.remainder = balance.outflow - (1.0 - balance.through_top) * balance.up_per_down;
        balance.lean = 1.5 * closure.z * travel * vec3f(coupling, 1.0, coupling);

        let slot = stream_slot(cell);
        red = eliminate(slot, balance, light.r, most - tint.r, red);
        green = eliminate(slot + 1u, balance, light.g, most - tint.g, green);
        blue = eliminate(slot + 2u, balance, light.b, most - tint.b, blue);
        let link = balance.up_per_down;
        let above = balance.through_top / balance.remainder;
        streams[slot + 3u] = vec4u(pack2x16unorm(link.xy), pack2x16unorm(link.zw), pack2x16unorm(above.xy), pack2x16unorm(above.zw));
        mirror = balance.through_top * link * above + (1.0 - balance.through_top);
    }

    red = grid.skylight[0];
    green = grid.skylight[1];
    blue = grid.skylight[2];
    for (var level = LEVELS; level > 0u; level--) {
        let slot = stream_slot(vec3u(at, level - 1u));
        let words = streams[slot + 3u];
        let link = vec4f(unpack2x16unorm(words.x), unpack2x16unorm(words.y));
        let above = vec4f(unpack2x16unorm(words.z), unpack2x16unorm(words.w));
        red = substitute(slot, link, above * red);
        green = substitute(slot + 1u, link, above * green);
        blue = substitute(slot + 2u, link, above * blue);
    }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2u(2u * id.x + ((id.y + job.parity) & 1u), id.y);
    let coupled = job.coupled != 0u;
    if !coupled || (all(at > vec2u(0u)) && all(at < vec2u(COLUMNS - 1u))) {
        relax(at, coupled);
    }
}
