// The 8 x 8 squares of a still, each of which takes as many rays as it needs.

// A workgroup's place in the rows of 8 x 8 squares that cover `size`.
fn square_index(group: vec3u, size: vec2u) -> u32 {
    return group.y * ((size.x + 7u) / 8u) + group.x;
}
