// The same as `resolve` at half the size, for the clouds alone and where along each ray they lie.
// The host's geometry never enters this history, so it can leave no halo or trail.

import package::gpu::passes::screen::Screen;
import package::gpu::reconstruction::{blend_at, clamped, frame, rounded_to_half, sharp_history};
import package::rust::FAR;

@group(1) @binding(0) var ray_front: texture_2d<f32>;
@group(1) @binding(1) var ray_strata: texture_2d<f32>;
@group(1) @binding(2) var history_front: texture_2d<f32>;
@group(1) @binding(3) var history_strata: texture_2d<f32>;

struct ResolvedInDepth {
    @location(0) front: vec4f,
    @location(1) strata: vec4f,
}

@fragment
fn main(screen: Screen) -> ResolvedInDepth {
    let whole = vec2f(frame.rays.lens.width, frame.rays.lens.height);
    let size = ceil(0.5 * whole);
    let blend = blend_at(screen.uv * whole);
    let uv = blend.previous / whole;
    let fresh = 1.0 - blend.kept / (blend.kept + blend.close + blend.filler);
    let front = mix(sharp_history(history_front, uv * size, size), textureSampleLevel(ray_front, clamped, blend.uv, 0.0), fresh);
    let strata = mix(textureSampleLevel(history_strata, clamped, uv, 0.0), textureLoad(ray_strata, blend.nearest, 0), fresh);
    return ResolvedInDepth(rounded_to_half(clamp(front, vec4f(0.0), vec4f(vec3f(FAR), 1.0))), rounded_to_half(strata));
}
