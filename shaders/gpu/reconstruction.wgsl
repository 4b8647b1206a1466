// Temporal reconstruction: how a pixel's history and this frame's rays are blended.

import package::maths::functions::storable;
import package::rust::Frame;

// All set by eye.
// In motion a ray's weight halves at these rates with squared pixels of distance: with no history, and with enough.
const RAY_FALLOFF = vec2f(0.4, 0.95);
// The weight of the rays' smooth interpolation where there is no history, and how fast history takes over from it.
const FILLER_WEIGHT = 0.1;
const FILLER_FADE = 1.6;
// How fast the nearest ray comes in as history is earned. With none, it would show its block.
const NEAREST_FADE = 4.0;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var ray_light: texture_2d<f32>;
@group(0) @binding(3) var ray_low: texture_2d<f32>;
@group(0) @binding(4) var ray_high: texture_2d<f32>;
@group(0) @binding(5) var ray_motion: texture_2d<f32>;
@group(0) @binding(6) var history_light: texture_2d<f32>;
@group(0) @binding(7) var history_weight: texture_2d<f32>;

// Catmull-Rom without its corners, in five filtered taps. Bilinear filtering would blur more with every frame.
fn sharp_history(history: texture_2d<f32>, pixel: vec2f, size: vec2f) -> vec4f {
    let centre = floor(pixel - 0.5) + 0.5;
    let f = pixel - centre;
    let before = -0.5 * f * (1.0 - f) * (1.0 - f);
    let after = -0.5 * f * f * (1.0 - f);
    let middle = 1.0 - before - after;
    let uv = (centre + f * (0.5 + f * (2.0 - 1.5 * f)) / middle) / size;
    let low = (centre - 1.0) / size;
    let high = (centre + 2.0) / size;
    let sides = vec4f(before * middle.yx, after * middle.yx);
    let sum = textureSampleLevel(history, clamped, uv, 0.0) * middle.x * middle.y
        + textureSampleLevel(history, clamped, vec2f(low.x, uv.y), 0.0) * sides.x
        + textureSampleLevel(history, clamped, vec2f(uv.x, low.y), 0.0) * sides.y
        + textureSampleLevel(history, clamped, vec2f(high.x, uv.y), 0.0) * sides.z
        + textureSampleLevel(history, clamped, vec2f(uv.x, high.y), 0.0) * sides.w;
    return sum / (middle.x * middle.y + dot(sides, vec4f(1.0)));
}

// Some devices truncate to half floats, which would darken the history a little on every frame.
fn rounded_to_half(value: vec4f) -> vec4f {
    return bitcast<vec4f>((bitcast<vec4u>(storable(value)) + 0x1000u) & vec4u(0xffffe000u));
}

// Where a pixel's parts come from, and their weights.
struct Blend {
    // Its history.
    previous: vec2f,
    kept: f32,
    // The nearest new ray.
    nearest: vec2u,
    close: f32,
    // The new rays, interpolated.
    uv: vec2f,
    filler: f32,
}

// The blend for a place in the image, in pixels.
fn blend_at(pixel: vec2f) -> Blend {
    let size = vec2f(frame.rays.lens.width, frame.rays.lens.height);
    let count = vec2f(frame.rays.count);
    let among_rays = (pixel - frame.rays.offset) / frame.rays.spacing;
    let nearest = clamp(round(among_rays), vec2f(0.0), count - 1.0);
    let apart = (among_rays - nearest) * frame.rays.spacing;

    let motion = textureLoad(ray_motion, vec2u(nearest), 0);
    let previous = pixel + motion.xy;
    let on_screen = all(previous > vec2f(0.0)) && all(previous < size);
    let earned = textureLoad(history_weight, vec2u(clamp(previous, vec2f(0.0), size - 1.0)), 0).x;
    let kept = min(earned, frame.history_limit * motion.z) * f32(on_screen);

    // A pixel with little history takes rays from further off; one with enough takes only its own.
    let own = f32(all(abs(apart) <= vec2f(0.5)));
    let closeness = mix(own, exp2(-dot(apart, apart) * mix(RAY_FALLOFF.x, RAY_FALLOFF.y, saturate(kept))), frame.moving);
    let filler = FILLER_WEIGHT * saturate(1.0 - FILLER_FADE * kept);
    return Blend(previous, kept, vec2u(nearest), closeness * saturate(NEAREST_FADE * kept), (among_rays + 0.5) / count, filler);
}
