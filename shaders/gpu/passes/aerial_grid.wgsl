// The aerial perspective in front of a host's geometry, on a coarse grid across the view and in depth.

import package::bindings::lighting;
import package::camera::lens::camera_ray;
import package::gpu::volume_out::VolumeOut;
import package::lighting::aerial_perspective::{Stops, aerial_perspective};
import package::maths::curved_ray::curved_ray;
import package::maths::functions::storable;
import package::rust::{AERIAL_DOUBLINGS, AERIAL_GRID, AERIAL_NEAR, Frame, LENS_PLANAR};

@if(!STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<uniform> frame: Frame;
@if(STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<storage> frame: Frame;
@group(2) @binding(1) var aerial_out: VolumeOut;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var lens = frame.rays.lens;
    lens.kind = LENS_PLANAR;
    let view = camera_ray(lens, vec2f(id.xy) / (AERIAL_GRID.xy - 1.0) * vec2f(lens.width, lens.height));
    let among_clouds = curved_ray(view.origin, view.direction, lighting.curved != 0u);
    let reach = AERIAL_NEAR * (exp2(f32(id.z) * AERIAL_DOUBLINGS) - 1.0);
    let whole = aerial_perspective(curved_ray(view.origin, view.direction, true), among_clouds, Stops(), reach, 0.5)[2];
    let air = vec4f(whole.light, whole.transmittance.g);
    @if(!STAGED_VOLUMES) textureStore(aerial_out, id, storable(air));
    @if(STAGED_VOLUMES) textureStore(aerial_out, id.xy, id.z, storable(air));
}
