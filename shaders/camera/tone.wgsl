// From exposed light to a display. Twin of src/camera/tone.rs.

import package::maths::random::{hash, unit};
import package::rust::{DAYLIGHT_BALANCE, LUMA, NIGHT_PALLOR, NIGHT_TINT, SHOULDER, TONE_MIDDLE, WHITEST};

// Linear display values in 0..1, with a toe and a long shoulder. `night` is how far the eye has gone over to its rods.
fn tone(exposed: vec3f, night: f32) -> vec3f {
    let grey = dot(exposed, LUMA);
    let seen = clamp(mix(exposed * DAYLIGHT_BALANCE, grey * NIGHT_TINT, NIGHT_PALLOR * night), vec3f(0.0), vec3f(WHITEST));
    let raised = seen * sqrt(sqrt(seen));
    let softened = raised * (1.0 + raised * (SHOULDER.x + SHOULDER.y * raised));
    return softened / (softened + TONE_MIDDLE);
}

// IEC 61966-2-1's transfer function.
fn encode_srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear <= vec3f(0.0031308));
}

// Noise of half an 8-bit step each way, which hides banding.
fn grain(pixel: vec2u) -> f32 {
    return (unit(hash(pixel.x + (pixel.y << 16u))) - 0.5) / 255.0;
}
