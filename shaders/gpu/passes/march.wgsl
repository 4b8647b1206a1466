// Marches a lattice of rays.

import package::bindings::hoist_uniforms;
import package::camera::lens::camera_ray;
import package::frame::rays::ray_for;
import package::gpu::march::{cloud_seen, start_march, strata_for_host};
import package::gpu::point_light::light_points;
import package::gpu::points::find_points;
import package::gpu::squares::{bundle_index, z_order};
import package::maths::functions::storable;
import package::maths::random::dither;
import package::rust::{Gaps, PASS_COLOR, Rays};

@if(!STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<uniform> lattice: Rays;
@if(STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<storage> lattice: Rays;
// The two halves of `RayResult` in src/frame/picture.rs.
@group(2) @binding(1) var light_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(2) var cloud_out: texture_storage_2d<rgba32float, write>;
// For a host's geometry: the clouds' own radiance and opacity, and that opacity over the kilometres to each stratum.
@group(2) @binding(3) var front_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(4) var strata_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(5) var<storage> squares: array<vec2u>;
@group(2) @binding(7) var<storage> gaps: array<Gaps>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    hoist_uniforms();
    let rays = lattice;
    let id = select(8u * group.xy, squares[group.x * rays.listed], rays.listed == 1u) + z_order(lane);
    if any(id >= rays.count) {
        return;
    }
    let pixel = rays.offset + vec2f(rays.first + id) * rays.spacing;
    let start = ray_for(camera_ray(rays.lens, pixel), rays.shows);
    var marching = start_march(rays, start.ray, pixel, dither(rays.first + id, rays.sequence), gaps[bundle_index(id, rays.count)]);
    // A ray that is out of view meets nothing.
    marching.reach = select(-1.0, marching.reach, start.in_view);
    let seen = find_points(marching);

    // These are stored before the points are lit, which frees their registers.
    let cloud = cloud_seen(seen, start.ray);
    textureStore(cloud_out, id, cloud);
    textureStore(strata_out, id, storable(cloud.y * 1000.0 / strata_for_host(seen.points, seen.sheets)));
    var light = vec4f(0.0);
    var front = vec4f(0.0);
    if marching.is_lit && start.in_view {
        let veiled = light_points(marching, seen, rays.shows == PASS_COLOR);
        light = vec4f(veiled.clouds + veiled.backdrop, select(cloud.z, 0.0, veiled.meets_ground));
        front = vec4f(veiled.clouds, cloud.y);
    }
    textureStore(light_out, id, storable(light));
    textureStore(front_out, id, storable(front));
}
