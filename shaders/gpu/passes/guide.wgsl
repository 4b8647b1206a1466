// Sends one guide ray through each square bundle of a lattice's rays, to find the gaps that they can all skip.

import package::bindings::{hoist_uniforms, lighting};
import package::camera::lens::{camera_ray, highest_origin};
import package::gpu::squares::{bundle_index, z_order};
import package::maths::curved_ray::{curved_ray, ray_ground};
import package::medium::gaps::{Bundle, find_gaps};
import package::rust::{BUNDLE_SIDE, Gaps, PASS_SHADOW, Rays};

@if(!STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<uniform> lattice: Rays;
@if(STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<storage> lattice: Rays;
@group(2) @binding(1) var<storage, read_write> gaps_out: array<Gaps>;

// No bundle counts as narrower than this many radians. A guide's steps are long, and the wisps that it passes over would
// leave square holes if its clouds were not grown. Set by eye.
const LEAST_SPREAD = 0.008;

// The bundle whose first ray is `first`. Its radius lets each ray lie anywhere in its pixel.
fn bundle_from(rays: Rays, first: vec2u) -> Bundle {
    let half = 0.5 * f32(BUNDLE_SIDE - 1u) * rays.spacing;
    let middle = rays.offset + vec2f(first) * rays.spacing + half;
    let axis = camera_ray(rays.lens, middle);
    var radius = vec2f(0.0, LEAST_SPREAD);
    var corner = vec2f(half + 0.5);
    for (var turns = 0u; turns < 4u; turns++) {
        let edge = camera_ray(rays.lens, middle + corner);
        radius = max(radius, vec2f(distance(edge.origin, axis.origin), distance(edge.direction, axis.direction)));
        corner = vec2f(-corner.y, corner.x);
    }
    return Bundle(curved_ray(axis.origin, axis.direction, lighting.curved != 0u), radius, rays.relaxation);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    hoist_uniforms();
    let rays = lattice;
    let id = BUNDLE_SIDE * (8u * group.xy + z_order(lane));
    if all(id < rays.count) {
        let bundle = bundle_from(rays, rays.first + id);
        // The shadow pass's rays do not come from the camera.
        let reach = min(ray_ground(bundle.ray), lighting.range) * f32(rays.shows != PASS_SHADOW);
        gaps_out[bundle_index(id, rays.count)] = find_gaps(bundle, highest_origin(rays.lens), reach);
    }
}
