// The air's shade on a coarse grid of rays across the image. Twin of src/lighting/shade_grid.rs, which explains it.

import package::atmosphere::air::horizon;
import package::bindings::clamped;
import package::camera::lens::{CameraRay, camera_ray};
import package::lighting::air_shade::{ShadedSpan, shaded_span, span_slice};
import package::maths::curved_ray::{CurvedRay, curved_ray, ray_ground};
import package::maths::functions::table_uv;
import package::rust::{FAR, LENS_EQUIRECT, LENS_PLANAR, Lens, PI, SHADE_SLICES};

// The ray of a node, whose place runs over 0..1 from the first to the last.
fn node_ray(lens: Lens, place: vec2f) -> CameraRay {
    var whole = lens;
    whole.kind = LENS_PLANAR;
    if lens.kind != LENS_PLANAR {
        whole.kind = LENS_EQUIRECT;
        whole.forward = vec3f(0.0, 0.0, -1.0);
        whole.right = vec3f(1.0, 0.0, 0.0);
    }
    return camera_ray(whole, place * vec2f(lens.width, lens.height));
}

// The inverse, for the ray that goes in this direction from a place in the image.
fn node_place(lens: Lens, pixel: vec2f, direction: vec3f) -> vec2f {
    let angles = vec2f(atan2(direction.x, 1e-12 - direction.z), -atan2(direction.y, length(direction.xz) + 1e-12));
    return select(0.5 + angles / vec2f(2.0 * PI, PI), pixel / vec2f(lens.width, lens.height), lens.kind == LENS_PLANAR);
}

// A ray through the air, turned up or down if need be, so that it ends in the sky or else on the ground.
fn on_side(view: CameraRay, is_ground: bool) -> CurvedRay {
    let limit = horizon(view.origin.y);
    let climb = select(max(view.direction.y, limit), min(view.direction.y, limit), is_ground);
    let level = normalize(view.direction.xz + vec2f(1e-9, 0.0)) * sqrt(max(1.0 - climb * climb, 0.0));
    return curved_ray(view.origin, vec3f(level.x, climb, level.y), true);
}

// One ray's place in the grid.
struct ShadeLookup {
    uv: vec2f,
    first_slice: u32,
    span: ShadedSpan,
}

// The lookup for a ray through the air from a place in the image. `among_clouds` is the same in the layers' space.
fn shade_lookup(shade: texture_2d_array<f32>, lens: Lens, pixel: vec2f, ray: CurvedRay, among_clouds: CurvedRay) -> ShadeLookup {
    let uv = table_uv(node_place(lens, pixel, ray.direction), vec2f(textureDimensions(shade)));
    return ShadeLookup(uv, select(0u, SHADE_SLICES, ray_ground(ray) < FAR), shaded_span(ray, among_clouds, ray_ground(ray)));
}

// What the clouds multiply the light of the first `t` metres of air by.
fn shade_before(shade: texture_2d_array<f32>, lookup: ShadeLookup, t: f32) -> vec3f {
    let slice = span_slice(lookup.span, t);
    let nearer = min(u32(slice), SHADE_SLICES - 2u);
    let near = textureSampleLevel(shade, clamped, lookup.uv, lookup.first_slice + nearer, 0.0).rgb;
    let far = textureSampleLevel(shade, clamped, lookup.uv, lookup.first_slice + nearer + 1u, 0.0).rgb;
    return mix(near, far, slice - f32(nearer));
}
