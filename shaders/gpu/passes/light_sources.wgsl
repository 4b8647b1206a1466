// Light volume, second pass: direct sunlight and face resistances, and a first guess from the cascade round it.

import package::bindings::{clamped, grid};
import package::gpu::light_job::{Ordinates, job, ordinate_slot, ordinates, pack_ordinates};
import package::lighting::cascades::{cascade_locate, cascade_texel};
import package::lighting::light_cells::cell_sources;
import package::lighting::light_grid::{cascade_around, cell_centre};
import package::lighting::light_volume::diffuse_in;
import package::maths::functions::storable;
import package::rust::{COLUMNS, NESTED};

@group(3) @binding(0) var sunlight_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(1) var faces_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(2) var closure_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(3) var appearance_out: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(4) var cells: texture_3d<f32>;
@group(3) @binding(5) var inside_last: texture_2d_array<f32>;

// Sets a cell's ordinates as the cascade round it has them. Twin of `first_guess` in src/lighting/light_volume.rs.
fn first_guess(cell: vec3u, place: vec2f) {
    let around = cascade_around(job.cascade, place);
    let diffuse = diffuse_in(around, place, f32(cell.z) + 0.5);
    // A grid's coarse cascade does not follow the one round it, and needs only its boundary from there.
    let follows = abs(i32(around) - i32(job.cascade)) == 1 && (around < NESTED) == (job.cascade < NESTED);
    let texel = cascade_locate(grid.drawn[around], around, place, 0.0) - vec3f(cascade_texel(around));
    let mean = select(diffuse.mean, textureSampleLevel(inside_last, clamped, texel.xy / f32(COLUMNS), cell.z, 0.0).rgb, follows);
    let moment = diffuse.moment / 1.5;
    for (var colour = 0u; colour < 3u; colour++) {
        let even = vec4f(mean[colour], diffuse.mean[colour] * moment.xz, 0.0);
        let rising = vec4f(diffuse.mean[colour] * moment.y, 0.0, 0.0, 0.0);
        let guess = pack_ordinates(Ordinates(even + rising, even - rising));
        ordinates[ordinate_slot(cell) + colour] = select(guess, vec4u(), job.cascade == NESTED - 1u);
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
