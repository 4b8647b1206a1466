// The same as `resolve`, and beside it the clouds alone and where along each ray they lie.
// The host's geometry never enters this history, so it can leave no halo or trail.

@group(1) @binding(0) var ray_front: texture_2d<f32>;
@group(1) @binding(1) var ray_strata: texture_2d<f32>;
@group(1) @binding(2) var history_front: texture_2d<f32>;
@group(1) @binding(3) var history_strata: texture_2d<f32>;

struct ResolvedInDepth {
    @location(0) light: vec4f,
    @location(1) weight: f32,
    @location(2) front: vec4f,
    @location(3) strata: vec4f,
}

@fragment
fn in_depth(screen: Screen) -> ResolvedInDepth {
    let blend = blend_at(screen.pixel.xy);
    let resolved = resolve(blend);
    let uv = blend.previous / vec2f(frame.rays.lens.width, frame.rays.lens.height);
    let fresh = 1.0 - blend.kept / resolved.weight;
    let front = mix(sharp_history(history_front, blend.previous), textureSampleLevel(ray_front, clamped, blend.uv, 0.0), fresh);
    let strata = mix(textureSampleLevel(history_strata, clamped, uv, 0.0), textureLoad(ray_strata, blend.nearest, 0), fresh);
    return ResolvedInDepth(resolved.light, resolved.weight, clamp(front, vec4f(0.0), vec4f(6e4, 6e4, 6e4, 1.0)), strata);
}
