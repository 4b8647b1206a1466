// Light volume, second pass: direct sunlight and face resistances, and a first guess from the cascade round it.

import package::gpu::light_job::{Ordinates, job, ordinate_slot, ordinates, pack_ordinates};
import package::lighting::light_cells::cell_sources;
import package::lighting::light_grid::{cascade_around, cell_centre};
import package::lighting::light_volume::diffuse_in;
import package::maths::functions::storable;
import package::rust::NESTED;

@group(3) @binding(0) var sunlight_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(1) var faces_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(2) var closure_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(3) var appearance_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(4) var cells: texture_3d<f32>;

// Sets a cell's ordinates as the cascade round it has them. Twin of `first_guess` in src/lighting/light_volume.rs.
fn first_guess(cell: vec3u, place: vec2f) {
    let diffuse = diffuse_in(cascade_around(job.cascade, place), place, f32(cell.z) + 0.5);
    let mean = select(diffuse.mean, vec3f(0.0), job.cascade == NESTED - 1u);
    let moment = diffuse.moment / 1.5;
    let up = vec4f(1.0 + moment.y, moment.x, moment.z, 0.0);
    let down = vec4f(1.0 - moment.y, moment.x, moment.z, 0.0);
    for (var colour = 0u; colour < 3u; colour++) {
        ordinates[ordinate_slot(cell) + colour] = pack_ordinates(Ordinates(up * mean[colour], down * mean[colour]));
    }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    let found = cell_sources(cells, job.cascade, cell);
    let sources = found.sources;
    let looks = found.appearance;
    textureStore(sunlight_out, cell.xy, cell.z, storable(vec4f(sources.sunlight, sources.passed_sun)));
    textureStore(faces_out, cell.xy, cell.z, storable(sources.faces));
    textureStore(closure_out, cell.xy, cell.z, storable(vec4f(sources.top_face, sources.absorption, sources.moments)));
    textureStore(appearance_out, cell.xy, cell.z, storable(vec4f(looks.shadow, looks.trapped, looks.inner, looks.cloudiness)));
    first_guess(cell, cell_centre(job.cascade, cell).xz);
}
