// Draws the sky to a target, and encodes it.

import package::camera::tone::{encode_srgb, grain, tone};
import package::gpu::passes::screen::Screen;
import package::gpu::sky_light::{clamped, resolved, sky_light};
import package::maths::functions::storable;

// Whether to tone-map, and whether the target then does the sRGB encoding itself.
override DISPLAY = false;
override TARGET_ENCODES = false;
// Derived: the slope of the sRGB curve's inverse is about x + y * sqrt(linear).
const SRGB_SLOPE = vec2f(0.08, 2.2);

@fragment
fn main(screen: Screen) -> @location(0) vec4f {
    let light = sky_light(screen, textureSampleLevel(resolved, clamped, screen.uv, 0.0));
    if !DISPLAY {
        return storable(vec4f(light, 1.0));
    }
    let toned = tone(light, screen.night);
    let noise = grain(vec2u(screen.pixel.xy));
    if TARGET_ENCODES {
        // The curve's slope turns one step of the encoding into linear light.
        return vec4f(toned + noise * (SRGB_SLOPE.x + SRGB_SLOPE.y * sqrt(toned)), 1.0);
    }
    return vec4f(encode_srgb(toned) + noise, 1.0);
}
