// For each new ray: the range of colours round it, which history is clamped to (Karis 2014), and its motion vector.

import package::camera::lens::camera_ray;
import package::maths::functions::storable;
import package::rust::{Frame, HALF_LIMIT, LENS_PLANAR};

// All set by eye.
// The share of the range of colours by which history may pass it.
const BOUNDS_SLACK = 0.1;
// How fast trust in history falls for each pixel of parallax, and the least that it falls to.
const DISTRUST = 2.2;
const LEAST_TRUST = 0.2;
// A motion, in pixels, that is off any screen and still fits a half float.
const OFF_SCREEN = 3e4;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var ray_light: texture_2d<f32>;
@group(0) @binding(2) var ray_cloud: texture_2d<f32>;
@group(0) @binding(3) var low_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(4) var high_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(5) var motion_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rays = frame.rays;
    if any(id.xy >= rays.count) {
        return;
    }
    var low = vec4f(HALF_LIMIT);
    var high = vec4f(0.0);
    // The nearest ray round about sets the motion, so that a cloud carries its leading edge with it.
    var nearness = 0.0;
    for (var index = 0; index < 9; index++) {
        let offset = vec2i(index % 3, index / 3) - 1;
        let at = clamp(vec2i(id.xy) + offset, vec2i(0), vec2i(rays.count) - 1);
        let light = textureLoad(ray_light, at, 0);
        low = min(low, light);
        high = max(high, light);
        nearness = max(nearness, textureLoad(ray_cloud, at, 0).w);
    }

    let pixel = rays.offset + vec2f(id.xy) * rays.spacing;
    let size = vec2f(rays.lens.width, rays.lens.height);
    // Panoramas are not reprojected.
    var lens = rays.lens;
    lens.kind = LENS_PLANAR;
    let view = camera_ray(lens, pixel);
    let inverse = max(nearness / 1000.0, 1e-7);
    let seen = frame.previous_from_now * vec4f(view.direction + view.origin * inverse, inverse);
    let previous = (seen.xy / seen.w * vec2f(0.5, -0.5) + 0.5) * size;
    // A zero matrix stands for no motion; behind the last frame's camera is far off its screen.
    let motion = select(vec2f(select(0.0, OFF_SCREEN, seen.w < 0.0)), clamp(previous - pixel, vec2f(-OFF_SCREEN), vec2f(OFF_SCREEN)), seen.w > 0.0);
    // Cloud has depth, so the more parallax there is, the sooner its history goes wrong.
    let distant = frame.previous_from_now * vec4f(view.direction + view.origin * 1e-7, 1e-7);
    let parallax = 0.5 * length((seen.xy / seen.w - distant.xy / distant.w) * size);
    let trust = select(1.0, max(1.0 / (1.0 + DISTRUST * parallax), LEAST_TRUST), seen.w > 0.0 && distant.w > 0.0);
    let slack = BOUNDS_SLACK * (high - low);
    textureStore(low_out, id.xy, storable(max(low - slack, vec4f(0.0))));
    textureStore(high_out, id.xy, storable(high + slack));
    textureStore(motion_out, id.xy, storable(vec4f(motion, trust, 0.0)));
}
