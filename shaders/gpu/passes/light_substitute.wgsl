// Light volume, fourth pass: the way down the columns that light_eliminate.wgsl went up, from the skylight.

import package::bindings::{grid, hoist_uniforms};
import package::gpu::light_job::{is_solved, job_column};
import package::gpu::light_texels::{Packed, PackedOut, load_pair, packed, partial_column};
import package::rust::{LEVELS, ORDINATE_SLICES, PARTIAL_SLICES};

@group(1) @binding(0) var partial: Packed;
@group(1) @binding(1) var ordinates_out: PackedOut;

// Adds the light from above to one colour's ordinates, and returns what goes on down.
fn substitute(cell: vec3u, colour: u32, up_per_down: vec4f, from_above: vec4f) -> vec4f {
    let pair = load_pair(partial, partial_column(cell.xy), PARTIAL_SLICES * cell.z + colour);
    let down = pair[1] + from_above;
    textureStore(ordinates_out, cell.xy, ORDINATE_SLICES * cell.z + colour, packed(pair[0] + up_per_down * down, down));
    return down;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    hoist_uniforms();
    if !is_solved(job_column(id.xy)) {
        return;
    }
    var red = grid.skylight[0];
    var green = grid.skylight[1];
    var blue = grid.skylight[2];
    for (var level = LEVELS; level > 0u; level--) {
        let cell = vec3u(job_column(id.xy), level - 1u);
        let shares = textureLoad(partial, partial_column(cell.xy), PARTIAL_SLICES * cell.z + 3u, 0);
        let link = vec4f(unpack2x16unorm(shares.x), unpack2x16unorm(shares.y));
        let above = vec4f(unpack2x16unorm(shares.z), unpack2x16unorm(shares.w));
        red = substitute(cell, 0u, link, above * red);
        green = substitute(cell, 1u, link, above * green);
        blue = substitute(cell, 2u, link, above * blue);
    }
}
