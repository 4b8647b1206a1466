// A plainer `resolve` at half the size, for the clouds alone and where along each ray they lie.
// The host's geometry never enters this history, so it can leave no halo or trail.

import package::gpu::passes::screen::{Screen, frame};
import package::gpu::reconstruction::{is_on_screen, rounded_to_half, sharp_history, wide_gain};
import package::rust::FAR;

// The share of a new ray that the pixel which holds it takes in motion. Set by eye.
const FRESH_SHARE = 0.25;

@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var cell_motion: texture_2d<f32>;
@group(0) @binding(3) var ray_front: texture_2d<f32>;
@group(0) @binding(4) var ray_strata: texture_2d<f32>;
@group(0) @binding(5) var history_front: texture_2d<f32>;
@group(0) @binding(6) var history_strata: texture_2d<f32>;

struct ResolvedInDepth {
    @location(0) front: vec4f,
    @location(1) strata: vec4f,
}

@fragment
fn main(screen: Screen) -> ResolvedInDepth {
    let rays = frame.rays;
    let whole = vec2f(rays.lens.width, rays.lens.height);
    let pixel = screen.uv * whole;
    let among_rays = (pixel - rays.offset) / rays.spacing;
    let nearest = clamp(round(among_rays), vec2f(0.0), vec2f(rays.count) - 1.0);
    let motion = textureLoad(cell_motion, vec2u(among_rays + 1.0), 0);
    let uv = (pixel + motion.xy) / whole;
    let holds_ray = all(abs(among_rays - nearest) * rays.spacing <= vec2f(1.0));
    let gain = max(wide_gain(frame, motion.z), f32(holds_ray) * select(frame.newest_share, FRESH_SHARE, frame.moving > 0.0));
    let fresh = select(1.0, gain, motion.z > 0.0 && is_on_screen(rays.lens, pixel + motion.xy));
    let new_front = textureSampleLevel(ray_front, bilinear, (among_rays + 0.5) / vec2f(rays.count), 0.0);
    let front = mix(sharp_history(history_front, bilinear, uv * ceil(0.5 * whole)), new_front, fresh);
    let strata = mix(textureSampleLevel(history_strata, bilinear, uv, 0.0), textureLoad(ray_strata, vec2u(nearest), 0), fresh);
    return ResolvedInDepth(rounded_to_half(clamp(front, vec4f(0.0), vec4f(vec3f(FAR), 1.0))), rounded_to_half(strata));
}
