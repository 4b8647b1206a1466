// Hashes and dither. Twin of src/maths/random.rs.

import package::rust::{DITHER_ACROSS, DITHER_DOWN, DITHER_LATER};

// One round of the PCG hash (Jarzynski and Olano 2020).
fn hash(value: u32) -> u32 {
    let state = value * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// The top 24 bits as a number in 0..1.
fn unit(bits: u32) -> f32 {
    return f32(bits >> 8u) / 16777216.0;
}

// Three numbers in 0..1 that are spread evenly over neighbouring pixels and over a pixel's samples.
fn dither(pixel: vec2u, sample: u32) -> vec3f {
    let across = DITHER_ACROSS * pixel.x;
    let down = DITHER_DOWN * pixel.y;
    let later = DITHER_LATER * sample;
    let bits = across + down + later + (hash(pixel.x ^ hash(pixel.y)) >> 2u);
    return vec3f(unit(bits.x), unit(bits.y), unit(bits.z));
}
