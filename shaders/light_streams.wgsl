// The eight diagonal streams of one cell and colour, as they are packed. See src/cpu/light_volume.rs.

struct Streams {
    up: vec4f,
    down: vec4f,
}

// A cell has a slot for each colour, and a fourth for the line solver.
fn stream_slot(cell: vec3u) -> u32 {
    return ((cell.z * COLUMNS + cell.y) * COLUMNS + cell.x) * 4u;
}

fn pack_streams(streams: Streams) -> vec4u {
    let up = storable(streams.up);
    let down = storable(streams.down);
    return vec4u(pack2x16float(up.xy), pack2x16float(up.zw), pack2x16float(down.xy), pack2x16float(down.zw));
}

fn unpack_streams(words: vec4u) -> Streams {
    return Streams(
        vec4f(unpack2x16float(words.x), unpack2x16float(words.y)),
        vec4f(unpack2x16float(words.z), unpack2x16float(words.w)),
    );
}
