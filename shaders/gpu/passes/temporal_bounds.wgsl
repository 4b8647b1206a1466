// For each cell between the new rays: its motion vector, its frames of history, the range of colours round it, which
// the image is clamped to (Karis 2014), and the innovation of the ray at its first corner.

import package::camera::lens::camera_ray;
import package::gpu::reconstruction::{cell_corner, is_on_screen, sharp_history};
import package::maths::functions::storable;
import package::rust::{Frame, HALF_LIMIT, LENS_PLANAR};

// All set by eye.
// The share of the range of colours by which the image may pass it.
const BOUNDS_SLACK = 0.3;
// Beside a bright edge that would reach black, so it goes no lower than this share of the darkest.
const DARKEST_SHARE = 0.97;
// The frames of history that can be trusted, times the pixels of parallax in each.
const TRUSTED_PARALLAX = 6.0;
const MOST_FRAMES = 100.0;
// After an edit, the frames of history that a cell keeps if its ray has changed by less than this share of the ray's
// colour and the range round it.
const EDITED_FRAMES = 4.0;
const EDIT_TOLERANCE = 0.15;
// A motion, in pixels, that is off any screen and still fits a half float.
const OFF_SCREEN = 3e4;

@if(!STORAGE_FOR_UNIFORMS) @group(0) @binding(0) var<uniform> this_frame: Frame;
@if(STORAGE_FOR_UNIFORMS) @group(0) @binding(0) var<storage> this_frame: Frame;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var ray_light: texture_2d<f32>;
@group(0) @binding(3) var ray_cloud: texture_2d<f32>;
@group(0) @binding(4) var history: texture_2d<f32>;
@group(0) @binding(5) var last_motion: texture_2d<f32>;
@group(0) @binding(6) var low_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(7) var high_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(8) var innovation_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(9) var motion_out: texture_storage_2d<rgba16float, write>;

// The pixels to where the last frame saw what a place shows, and how many of them are parallax. `nearness` is one over
// the kilometres to it.
fn motion_at(frame: Frame, pixel: vec2f, nearness: f32) -> vec3f {
    // Panoramas are not reprojected.
    var lens = frame.rays.lens;
    lens.kind = LENS_PLANAR;
    let size = vec2f(lens.width, lens.height);
    let view = camera_ray(lens, pixel);
    let inverse = max(nearness / 1000.0, 1e-7);
    let seen = frame.previous_from_now * vec4f(view.direction + view.origin * inverse, inverse);
    let previous = (seen.xy / seen.w * vec2f(0.5, -0.5) + 0.5) * size;
    // A zero matrix stands for no motion; behind the last frame's camera is far off its screen.
    let motion = select(vec2f(select(0.0, OFF_SCREEN, seen.w < 0.0)), clamp(previous - pixel, vec2f(-OFF_SCREEN), vec2f(OFF_SCREEN)), seen.w > 0.0);
    let distant = frame.previous_from_now * vec4f(view.direction + view.origin * 1e-7, 1e-7);
    let parallax = 0.5 * length((seen.xy / seen.w - distant.xy / distant.w) * size);
    return vec3f(motion, select(0.0, parallax, seen.w > 0.0 && distant.w > 0.0));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let frame = this_frame;
    let rays = frame.rays;
    if any(id.xy > rays.count) {
        return;
    }
    let last = vec2i(rays.count) - 1;
    var low = vec4f(HALF_LIMIT);
    var high = vec4f(0.0);
    // The nearest corner sets the motion, so that a cloud carries its leading edge with it.
    var nearness = 0.0;
    for (var corner = 0; corner < 4; corner++) {
        let side = vec2i(corner % 2, corner / 2);
        let at = vec2i(id.xy) - 1 + side;
        let own = textureLoad(ray_light, clamp(at, vec2i(0), last), 0);
        let beside = textureLoad(ray_light, clamp(at + vec2i(2 * side.x - 1, 0), vec2i(0), last), 0);
        let beyond = textureLoad(ray_light, clamp(at + vec2i(0, 2 * side.y - 1), vec2i(0), last), 0);
        low = min(min(low, own), min(beside, beyond));
        high = max(max(high, own), max(beside, beyond));
        nearness = max(nearness, textureLoad(ray_cloud, clamp(at, vec2i(0), last), 0).w);
    }

    let middle = clamp(cell_corner(rays, id.xy) + 0.5 * rays.spacing, vec2f(0.5), vec2f(rays.lens.width, rays.lens.height) - 0.5);
    let motion = motion_at(frame, middle, nearness);
    let was = clamp((middle + motion.xy) / rays.spacing + 0.5, vec2f(0.0), vec2f(rays.count));
    let earned = (textureLoad(last_motion, vec2u(was), 0).z + 1.0) * f32(is_on_screen(rays.lens, middle + motion.xy));
    // Cloud has depth, so the more parallax there is, the sooner its history goes wrong.
    var frames = min(earned, max(TRUSTED_PARALLAX / (motion.z + TRUSTED_PARALLAX / MOST_FRAMES), 1.0)) * frame.has_history;

    let ray = max(id.xy, vec2u(1u)) - 1u;
    let previous = cell_corner(rays, ray + 1u) + 0.5 + motion.xy;
    let light = textureLoad(ray_light, ray, 0);
    let innovation = (light - sharp_history(history, bilinear, previous)) * f32(is_on_screen(rays.lens, previous));
    // An edit leaves a cell its detail where the ray finds little changed, as while a slider is dragged.
    let is_alike = dot(abs(innovation.rgb), vec3f(1.0)) < EDIT_TOLERANCE * dot(light.rgb + (high - low).rgb, vec3f(1.0));
    frames = select(frames, min(frames, EDITED_FRAMES * f32(is_alike)), frame.edited > 0.0);
    let slack = BOUNDS_SLACK * (high - low);
    // At rest the history cannot be wrong, and nothing holds it.
    textureStore(low_out, id.xy, storable(max(low - slack, DARKEST_SHARE * low) * frame.moving));
    textureStore(high_out, id.xy, storable(select(vec4f(HALF_LIMIT), high + slack, frame.moving > 0.0)));
    textureStore(innovation_out, id.xy, storable(innovation));
    textureStore(motion_out, id.xy, storable(vec4f(motion.xy, frames, 0.0)));
}
