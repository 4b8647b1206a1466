// Light volume, second pass: direct sunlight and face resistances, and a first guess from the next wider cascade.

import package::bindings::grid;
import package::gpu::light_job::{Ordinates, job, ordinate_slot, ordinates, pack_ordinates};
import package::lighting::light_cells::cell_sources;
import package::lighting::light_grid::{cascade_centre, cascade_locate};
import package::lighting::light_volume::diffuse_at;
import package::maths::functions::storable;
import package::rust::CASCADES;

@group(3) @binding(0) var sunlight_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(1) var faces_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(2) var closure_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(3) var cells: texture_3d<f32>;

// Sets a cell's ordinates as the next wider cascade has them. Twin of `first_guess` in src/lighting/light_volume.rs.
fn first_guess(cell: vec3u, centre: vec3f) {
    let wider = min(job.cascade + 1u, CASCADES - 1u);
    let diffuse = diffuse_at(cascade_locate(grid.drawn[wider], wider, centre.xz, f32(cell.z) + 0.5));
    let mean = select(diffuse.mean, vec3f(0.0), wider == job.cascade);
    let moment = diffuse.moment / 1.5;
    let up = vec4f(1.0 + moment.y, moment.x, moment.z, 0.0);
    let down = vec4f(1.0 - moment.y, moment.x, moment.z, 0.0);
    for (var colour = 0u; colour < 3u; colour++) {
        ordinates[ordinate_slot(cell) + colour] = pack_ordinates(Ordinates(up * mean[colour], down * mean[colour]));
    }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    let sources = cell_sources(cells, job.cascade, cell);
    let closure = vec4f(sources.top_face, sources.absorption, sources.mean_cosine, sources.cloudiness);
    textureStore(sunlight_out, cell.xy, cell.z, storable(vec4f(sources.sunlight, sources.to_sun)));
    textureStore(faces_out, cell.xy, cell.z, storable(sources.faces));
    textureStore(closure_out, cell.xy, cell.z, storable(closure));
    first_guess(cell, cascade_centre(grid.building[job.cascade], cell, grid.levels[cell.z]));
}
