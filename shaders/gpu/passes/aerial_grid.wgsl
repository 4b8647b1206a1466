// The aerial perspective in front of a host's geometry, on a coarse grid across the view and in depth.

import package::bindings::{hoist_uniforms, lighting};
import package::camera::lens::camera_ray;
import package::gpu::volume_out::VolumeOut;
import package::lighting::aerial_perspective::aerial_perspective;
import package::lighting::shade_grid::{shade_before, shade_lookup};
import package::maths::curved_ray::curved_ray;
import package::maths::functions::storable;
import package::rust::{AERIAL_DOUBLINGS, AERIAL_GRID, AERIAL_NEAR, FAR, Frame, LENS_PLANAR};

@if(!STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<uniform> frame: Frame;
@if(STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<storage> frame: Frame;
@group(2) @binding(1) var aerial_out: VolumeOut;
@group(2) @binding(2) var air_shades: texture_2d_array<f32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    hoist_uniforms();
    var lens = frame.rays.lens;
    lens.kind = LENS_PLANAR;
    let pixel = vec2f(id.xy) / (AERIAL_GRID.xy - 1.0) * vec2f(lens.width, lens.height);
    let view = camera_ray(lens, pixel);
    let ray = curved_ray(view.origin, view.direction, true);
    let lookup = shade_lookup(air_shades, lens, pixel, ray, curved_ray(view.origin, view.direction, lighting.curved != 0u));
    let reach = AERIAL_NEAR * (exp2(f32(id.z) * AERIAL_DOUBLINGS) - 1.0);
    let whole = aerial_perspective(ray, vec3f(FAR), reach)[2];
    let air = vec4f(whole.light * shade_before(air_shades, lookup, reach), whole.transmittance.g);
    @if(!STAGED_VOLUMES) textureStore(aerial_out, id, storable(air));
    @if(STAGED_VOLUMES) textureStore(aerial_out, id.xy, id.z, storable(air));
}
