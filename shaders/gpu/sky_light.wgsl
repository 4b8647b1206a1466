// Adds the sun, moon and stars to the reconstructed image, at the target's own resolution.

import package::atmosphere::discs::{disc, discs_radiance};
import package::camera::lens::camera_ray;
import package::gpu::passes::screen::{Screen, frame};
import package::rust::DISC_RADIUS;

// Whether panoramas and the night sky are drawn.
override GENERAL: bool;

@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var resolved: texture_2d<f32>;

// The light at a place in the target, at its exposure. `seen` is the image there, with what shows through as alpha.
fn sky_light(screen: Screen, seen: vec4f) -> vec3f {
    var beyond = screen.sun.rgb * disc(distance(normalize(screen.direction), screen.to_sun.xyz), DISC_RADIUS, screen.to_sun.w);
    if GENERAL {
        let lens = frame.rays.lens;
        beyond = discs_radiance(frame.discs, camera_ray(lens, screen.uv * vec2f(lens.width, lens.height)).direction, lens.pixel_angle);
    }
    return (seen.rgb + beyond * seen.a) * screen.sun.w;
}
