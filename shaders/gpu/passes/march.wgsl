// Marches a lattice of rays.

import package::bindings::hoist_uniforms;
import package::gpu::march::march;
import package::gpu::squares::{bundle_index, z_order};
import package::maths::functions::storable;
import package::maths::random::dither;
import package::rust::{Gaps, Rays};

@if(!STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<uniform> lattice: Rays;
@if(STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<storage> lattice: Rays;
@group(2) @binding(1) var light_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(2) var cloud_out: texture_storage_2d<rgba32float, write>;
@group(2) @binding(3) var front_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(4) var strata_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(5) var<storage> squares: array<vec2u>;
@group(2) @binding(7) var<storage> gaps: array<Gaps>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    hoist_uniforms();
    let rays = lattice;
    let id = select(8u * group.xy, squares[group.x * rays.listed], rays.listed == 1u) + z_order(lane);
    if all(id < rays.count) {
        let ray = rays.first + id;
        let seen = march(rays, rays.offset + vec2f(ray) * rays.spacing, dither(ray, rays.sequence), gaps[bundle_index(id, rays.count)]);
        textureStore(light_out, id, storable(seen.light));
        textureStore(cloud_out, id, seen.cloud);
        textureStore(front_out, id, storable(seen.front));
        textureStore(strata_out, id, storable(seen.strata));
    }
}
