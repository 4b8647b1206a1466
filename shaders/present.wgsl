// Adds the sun, moon and stars at the target's own resolution, and encodes the result.

// Whether panoramas and the night sky are drawn.
override GENERAL: bool;
// Whether to tone-map, and whether the target then does the sRGB encoding itself.
override DISPLAY = false;
override TARGET_ENCODES = false;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var resolved: texture_2d<f32>;

fn sky_light(uv: vec2f, seen: vec4f) -> vec3f {
    var lens = frame.rays.lens;
    lens.kind = select(LENS_PLANAR, lens.kind, GENERAL);
    let direction = sightline(lens, uv * vec2f(lens.width, lens.height)).direction;
    var beyond = whole_sun(frame.discs, direction, lens.pixel_angle);
    if GENERAL {
        beyond = discs_radiance(frame.discs, direction, lens.pixel_angle);
    }
    return (seen.rgb + beyond * seen.a) * frame.gain;
}

@fragment
fn main(screen: Screen) -> @location(0) vec4f {
    let light = sky_light(screen.uv, textureSampleLevel(resolved, clamped, screen.uv, 0.0));
    if !DISPLAY {
        return storable(vec4f(light, 1.0));
    }
    let toned = tone(light, frame.night);
    let noise = grain(vec2u(screen.pixel.xy));
    if TARGET_ENCODES {
        // The curve's slope turns one step of the encoding into linear light.
        return vec4f(toned + noise * (0.08 + 2.2 * sqrt(toned)), 1.0);
    }
    return vec4f(encode_srgb(toned) + noise, 1.0);
}
