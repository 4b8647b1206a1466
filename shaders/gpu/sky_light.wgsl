// Adds the sun, moon and stars to the reconstructed image, at the target's own resolution.

import package::atmosphere::discs::{discs_radiance, whole_sun};
import package::camera::lens::camera_ray;
import package::rust::{Frame, LENS_PLANAR};

// Whether panoramas and the night sky are drawn.
override GENERAL: bool;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var resolved: texture_2d<f32>;

// The light at a place in the target, at its exposure. `seen` is the image there, with what shows through as alpha.
fn sky_light(uv: vec2f, seen: vec4f) -> vec3f {
    var lens = frame.rays.lens;
    lens.kind = select(LENS_PLANAR, lens.kind, GENERAL);
    let direction = camera_ray(lens, uv * vec2f(lens.width, lens.height)).direction;
    var beyond = whole_sun(frame.discs, direction, lens.pixel_angle);
    if GENERAL {
        beyond = discs_radiance(frame.discs, direction, lens.pixel_angle);
    }
    return (seen.rgb + beyond * seen.a) * frame.gain;
}
