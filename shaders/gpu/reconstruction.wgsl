// Temporal reconstruction: how the image so far is moved, and corrected by this frame's rays.
//
// The rays cut the image into cells, each with a ray at its four corners. Cell `n` starts at ray `n - 1`. A ray's
// innovation is how far it is from what the moved image has there. Spreading that to the pixels round it, and not the
// ray's own colour, corrects them without blurring the detail that they have gathered.

import package::maths::functions::storable;
import package::rust::{Frame, Lens, Rays};

// All set by eye.
// In motion, the share of its innovation that a ray's own pixel takes. It halves at this rate with squared pixels of
// distance.
const OWN_GAIN = 0.37;
const GAIN_FALLOFF = 1.0;
// The share that is interpolated across the whole cell falls from 1 at this rate with the frames of history, to a least.
const SETTLING_RATE = 1.5;
const LEAST_WIDE_GAIN = 0.01;
// Keys's (1981) parameter. Catmull-Rom's is -0.5, which loses a little detail on every frame.
const CUBIC_SHARPNESS = -0.55;

// The cubic filter's weights for four texels, where the place is `f` past the second.
fn cubic_weights(f: f32) -> vec4f {
    let outer = CUBIC_SHARPNESS * f * (1.0 - f) * vec2f(1.0 - f, f);
    let step = f * f * (3.0 - 2.0 * f);
    return vec4f(outer.x, 1.0 - step - outer.y, step - outer.x, outer.y);
}

// That filter without its corners, in five bilinear taps.
fn sharp_history(history: texture_2d<f32>, bilinear: sampler, pixel: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(history));
    let centre = floor(pixel - 0.5) + 0.5;
    let across = cubic_weights(pixel.x - centre.x);
    let down = cubic_weights(pixel.y - centre.y);
    let middle = vec2f(across.y + across.z, down.y + down.z);
    let uv = (centre + vec2f(across.z, down.z) / middle) / size;
    let low = (centre - 1.0) / size;
    let high = (centre + 2.0) / size;
    let sides = vec4f(across.xw * middle.y, down.xw * middle.x);
    let sum = textureSampleLevel(history, bilinear, uv, 0.0) * middle.x * middle.y
        + textureSampleLevel(history, bilinear, vec2f(low.x, uv.y), 0.0) * sides.x
        + textureSampleLevel(history, bilinear, vec2f(high.x, uv.y), 0.0) * sides.y
        + textureSampleLevel(history, bilinear, vec2f(uv.x, low.y), 0.0) * sides.z
        + textureSampleLevel(history, bilinear, vec2f(uv.x, high.y), 0.0) * sides.w;
    return sum / (middle.x * middle.y + dot(sides, vec4f(1.0)));
}

// Some devices truncate to half floats, which would darken the history a little on every frame.
fn rounded_to_half(value: vec4f) -> vec4f {
    return bitcast<vec4f>((bitcast<vec4u>(storable(value)) + 0x1000u) & vec4u(0xffffe000u));
}

// The first pixel of a cell, which may be off the image.
fn cell_corner(rays: Rays, cell: vec2u) -> vec2f {
    return floor(rays.offset) + (vec2f(cell) - 1.0) * rays.spacing;
}

// Whether a place is within the image.
fn is_on_screen(lens: Lens, pixel: vec2f) -> bool {
    return all(pixel > vec2f(0.0)) && all(pixel < vec2f(lens.width, lens.height));
}

// The share of the innovations that is interpolated across a cell with so many frames of history that can be trusted.
fn wide_gain(frame: Frame, frames: f32) -> f32 {
    return max(1.0 / (1.0 + SETTLING_RATE * frames), LEAST_WIDE_GAIN) * frame.moving;
}

// The share of a ray's innovation that goes to a pixel this many pixels from it along one axis. At rest each pixel
// averages only its own rays.
fn near_share(frame: Frame, apart: vec4f) -> vec4f {
    return select(vec4f(apart == vec4f(0.0)), exp2(-GAIN_FALLOFF * apart * apart), frame.moving > 0.0);
}

// What the ray's own pixel takes.
fn own_gain(frame: Frame) -> f32 {
    return max(OWN_GAIN * frame.moving, frame.newest_share);
}
