// Marches a lattice of rays.

import package::gpu::march::march;
import package::gpu::squares::square_index;
import package::maths::functions::storable;
import package::maths::random::dither;
import package::rust::Rays;

@group(2) @binding(0) var<uniform> rays: Rays;
@group(2) @binding(1) var light_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(2) var cloud_out: texture_storage_2d<rgba32float, write>;
@group(2) @binding(3) var front_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(4) var strata_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(5) var<storage> disagreement: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    // Z-order keeps the rays that run together close together, whatever the hardware's width.
    let bits = vec2u(lane, lane >> 1u);
    let id = 8u * group.xy + ((bits & vec2u(1u)) | ((bits >> vec2u(1u)) & vec2u(2u)) | ((bits >> vec2u(2u)) & vec2u(4u)));
    if all(id < rays.count) && disagreement[square_index(group, rays.count)] >= rays.tolerance {
        let ray = rays.first + id;
        let seen = march(rays, rays.offset + vec2f(ray) * rays.spacing, dither(ray, rays.sequence));
        textureStore(light_out, id, storable(seen.light));
        textureStore(cloud_out, id, seen.cloud);
        textureStore(front_out, id, storable(seen.front));
        textureStore(strata_out, id, storable(seen.strata));
    }
}
