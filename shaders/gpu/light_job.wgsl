// What the light volume's passes share: which cascade is being solved, and its ordinates.
// src/lighting/light_solver.rs explains the solver.

import package::maths::functions::storable;
import package::rust::{COLUMNS, LightJob};

@if(!STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<uniform> job: LightJob;
@if(STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<storage> job: LightJob;
@group(2) @binding(1) var<storage, read_write> ordinates: array<vec4u>;

// One colour's four ordinates up and four down, as modes: their mean, and their moments east, south, and both.
struct Ordinates {
    up: vec4f,
    down: vec4f,
}

// A cell has a slot for each colour, and a fourth for the line solver.
fn ordinate_slot(cell: vec3u) -> u32 {
    return ((cell.z * COLUMNS + cell.y) * COLUMNS + cell.x) * 4u;
}

// As half floats.
fn pack_ordinates(modes: Ordinates) -> vec4u {
    let up = storable(modes.up);
    let down = storable(modes.down);
    return vec4u(pack2x16float(up.xy), pack2x16float(up.zw), pack2x16float(down.xy), pack2x16float(down.zw));
}

// The inverse.
fn unpack_ordinates(words: vec4u) -> Ordinates {
    return Ordinates(
        vec4f(unpack2x16float(words.x), unpack2x16float(words.y)),
        vec4f(unpack2x16float(words.z), unpack2x16float(words.w)),
    );
}
