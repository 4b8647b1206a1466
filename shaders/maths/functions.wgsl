// Small shared functions. Twin of src/maths/functions.rs.

import package::rust::HALF_LIMIT;

// The mean of exp(-x) for x from 0 to an optical depth.
fn mean_transmittance(depth: f32) -> f32 {
    return select((1.0 - exp(-depth)) / depth, 1.0 - 0.5 * depth, depth < 0.01);
}

// The texture coordinate that runs from a table's first texel to its last as `share` runs over 0..1.
fn table_uv(share: vec2f, size: vec2f) -> vec2f {
    return (saturate(share) * (size - 1.0) + 0.5) / size;
}

// In radians, between unit vectors. It is precise near 0, where acos is not.
fn angle_between(a: vec3f, b: vec3f) -> f32 {
    return 2.0 * atan2(length(a - b), max(length(a + b), 1e-9));
}

// A value held to what a half float can store. Every store to one goes through this.
fn storable(value: vec4f) -> vec4f {
    return clamp(value, vec4f(-HALF_LIMIT), vec4f(HALF_LIMIT));
}

// Where each of a word's four bytes starts.
const BYTE_SHIFTS = vec4u(0u, 8u, 16u, 24u);
