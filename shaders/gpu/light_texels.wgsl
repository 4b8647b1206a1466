// How the light volume's passes hand a cascade on to each other. src/lighting/light_solver.rs explains the solver.
//
// Each texel holds eight half floats, and each level has a run of slices. These are textures, not buffers, since a
// software driver reads a buffer one lane at a time.

import package::lighting::light_cells::{Appearance, Cell, Sources};
import package::maths::functions::storable;
import package::rust::{ORDINATE_SLICES, SOURCE_SLICES};

alias Packed = texture_2d_array<u32>;
alias PackedOut = texture_storage_2d_array<rgba32uint, write>;

// One colour's four ordinates up and four down, as modes: their mean, and their moments east, south, and both.
struct Ordinates {
    up: vec4f,
    down: vec4f,
}

// Where a column's partial ordinates lie. Only one colour of the chessboard has any at a time.
fn partial_column(column: vec2u) -> vec2u {
    return vec2u(column.x / 2u, column.y);
}

// Eight half floats as one texel.
fn packed(first: vec4f, second: vec4f) -> vec4u {
    let a = storable(first);
    let b = storable(second);
    return vec4u(pack2x16float(a.xy), pack2x16float(a.zw), pack2x16float(b.xy), pack2x16float(b.zw));
}

// The inverse, from a slice.
fn load_pair(texels: Packed, column: vec2u, slice: u32) -> array<vec4f, 2> {
    let words = textureLoad(texels, column, slice, 0);
    return array(vec4f(unpack2x16float(words.x), unpack2x16float(words.y)), vec4f(unpack2x16float(words.z), unpack2x16float(words.w)));
}

// One colour of a cell.
fn load_ordinates(ordinates: Packed, cell: vec3u, colour: u32) -> Ordinates {
    let pair = load_pair(ordinates, cell.xy, ORDINATE_SLICES * cell.z + colour);
    return Ordinates(pair[0], pair[1]);
}

// Unpacks what passes/light_sources.wgsl stored.
fn load_cell(cells: Packed, cell: vec3u) -> Cell {
    let first = load_pair(cells, cell.xy, SOURCE_SLICES * cell.z);
    let second = load_pair(cells, cell.xy, SOURCE_SLICES * cell.z + 1u);
    return Cell(
        Sources(first[0].rgb, second[0].zw, first[0].w, first[1], second[0].x, second[0].y),
        Appearance(second[1].x, second[1].y, second[1].z, second[1].w),
    );
}
