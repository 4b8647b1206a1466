// Small shared functions, and the integer hashes. Twin of src/maths.rs.

fn mean_transmittance(depth: f32) -> f32 {
    return select((1.0 - exp(-depth)) / depth, 1.0 - 0.5 * depth, depth < 0.01);
}

fn hash(value: u32) -> u32 {
    let state = value * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

fn unit(bits: u32) -> f32 {
    return f32(bits >> 8u) / 16777216.0;
}

fn dither(pixel: vec2u, sample: u32) -> vec3f {
    let across = vec3u(3242174889u, 2447445414u, 1847521883u) * pixel.x;
    let down = vec3u(2447445414u, 1052792407u, 3242174889u) * pixel.y;
    let later = vec3u(2654435769u, 1779033704u, 3144134278u) * sample;
    let bits = across + down + later + (hash(pixel.x ^ hash(pixel.y)) >> 2u);
    return vec3f(unit(bits.x), unit(bits.y), unit(bits.z));
}

// A workgroup's place in the rows of 8 x 8 squares that cover `size`.
fn square_index(group: vec3u, size: vec2u) -> u32 {
    return group.y * ((size.x + 7u) / 8u) + group.x;
}

fn table_uv(share: vec2f, size: vec2f) -> vec2f {
    return (saturate(share) * (size - 1.0) + 0.5) / size;
}

fn angle_between(a: vec3f, b: vec3f) -> f32 {
    return 2.0 * atan2(length(a - b), max(length(a + b), 1e-9));
}

// A value held to what a half float can store. Every store to one goes through this.
fn storable(value: vec4f) -> vec4f {
    return clamp(value, vec4f(-HALF_LIMIT), vec4f(HALF_LIMIT));
}
