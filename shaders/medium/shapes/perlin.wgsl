// The `sheet`: fractal Perlin noise on one plane. Twin of src/medium/shapes/perlin.rs.

import package::bindings::medium;
import package::rust::{Cloud, OCTAVE_FADE, OCTAVE_GAIN, OCTAVE_SHIFT, PERLIN_PERIOD, PerlinShape};

// An entry of the `noise` crate's permutation table.
fn permute(index: i32) -> i32 {
    let entry = u32(index) & 255u;
    return i32((medium.permutation[entry >> 4u][(entry >> 2u) & 3u] >> ((entry & 3u) * 8u)) & 255u);
}

// One of four diagonal gradients, chosen by two bits, times an offset from its corner.
fn perlin_slope(bits: i32, offset: vec2f) -> f32 {
    return select(offset.x, -offset.x, (bits & 1) != 0) + select(offset.y, -offset.y, (bits & 2) != 0);
}

// `noise::Perlin` (Perlin 2002), in -1..1.
fn perlin(point: vec2f) -> f32 {
    let corner = floor(point);
    let cell = vec2i(corner);
    let within = point - corner;
    let west = permute(cell.x);
    let east = permute(cell.x + 1);
    let near = vec2f(
        perlin_slope(permute(west ^ cell.y), within),
        perlin_slope(permute(east ^ cell.y), within - vec2f(1.0, 0.0)),
    );
    let far = vec2f(
        perlin_slope(permute(west ^ (cell.y + 1)), within - vec2f(0.0, 1.0)),
        perlin_slope(permute(east ^ (cell.y + 1)), within - 1.0),
    );
    let curve = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let sides = mix(near, far, curve.y);
    return clamp(mix(sides.x, sides.y, curve.x) * sqrt(2.0), -1.0, 1.0);
}

// The sheet's noise at a place, without the octaves that a pixel of this width cannot show.
fn perlin_noise(cloud: Cloud, shape: PerlinShape, place: vec2f, pixel_width: f32) -> f32 {
    var point = place * (1.0 / cloud.scale) + shape.offset;
    var sum = 0.0;
    var weight = 1.0;
    var width = pixel_width / cloud.scale;
    for (var octave = 0u; octave < shape.octaves; octave++) {
        sum += weight * saturate(OCTAVE_FADE.x - OCTAVE_FADE.y * width) * perlin(point);
        point = vec2f(2.0 * point.x - point.y + shape.churn, point.x + 2.0 * point.y) + OCTAVE_SHIFT;
        point -= floor(point / PERLIN_PERIOD) * PERLIN_PERIOD;
        weight *= OCTAVE_GAIN;
        width *= sqrt(5.0);
    }
    return sum;
}
