// Moves the image so far to where it is now, and adds this frame's rays to it.

import package::gpu::passes::screen::Screen;
import package::gpu::reconstruction::{
    blend_at, clamped, frame, history_light, ray_high, ray_light, ray_low, rounded_to_half, sharp_history,
};

struct Resolved {
    @location(0) light: vec4f,
    @location(1) weight: f32,
}

@fragment
fn main(screen: Screen) -> Resolved {
    let blend = blend_at(screen.pixel.xy);
    let history = sharp_history(history_light, blend.previous, vec2f(frame.rays.lens.width, frame.rays.lens.height));
    let held = clamp(history, textureLoad(ray_low, blend.nearest, 0), textureLoad(ray_high, blend.nearest, 0));
    let light = mix(history, held, frame.moving) * blend.kept
        + textureLoad(ray_light, blend.nearest, 0) * blend.close
        + textureSampleLevel(ray_light, clamped, blend.uv, 0.0) * blend.filler;
    let weight = blend.kept + blend.close + blend.filler;
    return Resolved(rounded_to_half(max(light / weight, vec4f(0.0))), weight);
}
