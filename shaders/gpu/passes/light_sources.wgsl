// Light volume, second pass: direct sunlight and face resistances, and a first guess from the cascade round it.

import package::bindings::hoist_uniforms;
import package::gpu::light_job::job;
import package::gpu::light_texels::{PackedOut, packed};
import package::lighting::light_cells::cell_sources;
import package::lighting::light_grid::{cascade_around, cell_centre};
import package::lighting::light_volume::diffuse_in;
import package::rust::{NESTED, ORDINATE_SLICES, SOURCE_SLICES};

@group(3) @binding(0) var sources_out: PackedOut;
@group(3) @binding(1) var ordinates_out: PackedOut;
@group(3) @binding(2) var cells: texture_3d<f32>;

// Sets a cell's ordinates as the cascade round it has them. Twin of `first_guess` in src/lighting/light_volume.rs.
fn first_guess(cell: vec3u, place: vec2f) {
    let diffuse = diffuse_in(cascade_around(job.cascade, place), place, f32(cell.z) + 0.5);
    let mean = select(diffuse.mean, vec3f(0.0), job.cascade == NESTED - 1u);
    let moment = diffuse.moment / 1.5;
    let up = vec4f(1.0 + moment.y, moment.x, moment.z, 0.0);
    let down = vec4f(1.0 - moment.y, moment.x, moment.z, 0.0);
    for (var colour = 0u; colour < 3u; colour++) {
        textureStore(ordinates_out, cell.xy, ORDINATE_SLICES * cell.z + colour, packed(up * mean[colour], down * mean[colour]));
    }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    hoist_uniforms();
    let found = cell_sources(cells, job.cascade, cell);
    let sources = found.sources;
    let looks = found.appearance;
    let closure = vec4f(sources.top_face, sources.absorption, sources.moments);
    let appearance = vec4f(looks.shadow, looks.trapped, looks.inner, looks.cloudiness);
    textureStore(sources_out, cell.xy, SOURCE_SLICES * cell.z, packed(vec4f(sources.sunlight, sources.passed_sun), sources.faces));
    textureStore(sources_out, cell.xy, SOURCE_SLICES * cell.z + 1u, packed(closure, appearance));
    first_guess(cell, cell_centre(job.cascade, cell).xz);
}
