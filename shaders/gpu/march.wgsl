// Starting a ray, and summing up where its cloud lies. Twin of src/cpu/march.rs.
//
// Between the two, points.wgsl finds the points that the ray shows, and after them point_light.wgsl lights those.
// Distances are in metres, and light is in the units of `Lighting`.

import package::bindings::lighting;
import package::camera::lens::highest_origin;
import package::gpu::points::{Marching, Points, Scattering, Seen, scattering_distance};
import package::lighting::shade::Shader;
import package::maths::curved_ray::{CurvedRay, ray_ground};
import package::maths::functions::angle_between;
import package::medium::opacity_march::{Stepper, opacity_before};
import package::rust::{FAR, Gaps, PASS_CLOUDS, Rays, STRATA};

// All set by eye.
// The range over which dither scales the step relaxation. Skips of one length would draw contours in thin cloud.
const RELAXATION_DITHER = vec2f(0.7, 1.3);
// How much the volumes' squared opacity, the sheets' opacity, and the ground count toward a pixel's parallax.
const PROMINENCE = vec3f(8.0, 1.0, 0.02);
// Nothing counts as nearer than this for parallax.
const NEAREST_PARALLAX = 5.0;
// A sheet fainter than this has no place among a host's geometry.
const FAINTEST_SHEET = 0.01;
// A stratum that is never reached lies this many times as far as the one before.
const JUST_PAST = 1.01;

// One over the kilometres to what the pixel shows, for its motion vector. Even a thin edge of near cloud shows
// parallax more than what lies behind it.
fn parallax_of(volumes: Scattering, sheets: Scattering, ground: f32) -> f32 {
    let prominence = PROMINENCE * vec3f(volumes.opacity * volumes.opacity, sheets.opacity, 1.0);
    let distances = vec3f(scattering_distance(volumes), scattering_distance(sheets), ground);
    return dot(prominence, 1000.0 / max(distances, vec3f(NEAREST_PARALLAX))) / dot(prominence, vec3f(1.0));
}

// The metres to each stratum of opacity, with sheets and obscurants, for a host's geometry.
fn strata_for_host(points: Points, sheets: Scattering) -> vec4f {
    let sheet = select(FAR, scattering_distance(sheets), sheets.opacity > FAINTEST_SHEET);
    let covered = sheets.opacity + opacity_before(points.clouds, sheet);
    let on_sheet = select(vec4f(FAR), vec4f(sheet), STRATA < vec4f(covered));
    let in_cloud = select(vec4f(FAR), points.clouds.distances, points.clouds.weights > vec4f(0.0));
    // Fog blurs what it scatters forward, so a host's geometry fades by the true extinction, as visibility says.
    let unscaled = mix(points.obscurant_front.xxxx, points.obscurants.distances, points.obscurant_front.y);
    var metres = min(min(in_cloud, on_sheet), select(vec4f(FAR), unscaled, STRATA < vec4f(points.obscurant_opacity)));
    metres.y = select(metres.y, JUST_PAST * metres.x, metres.y >= FAR);
    metres.z = select(metres.z, JUST_PAST * metres.y, metres.z >= FAR);
    metres.w = select(metres.w, JUST_PAST * metres.z, metres.w >= FAR);
    return max(metres, vec4f(0.1));
}

// The ray from a place in the image. `dither` is three numbers in 0..1.
fn start_march(rays: Rays, ray: CurvedRay, pixel: vec2f, dither: vec3f, gaps: Gaps) -> Marching {
    let relaxation = rays.relaxation * mix(RELAXATION_DITHER.x, RELAXATION_DITHER.y, dither.y);
    return Marching(
        Stepper(rays.lens, ray, highest_origin(rays.lens), rays.growth, relaxation, vec2f(dither.x, mix(0.5, dither.y, rays.mark_dither)), gaps),
        Shader(ray.direction, angle_between(ray.direction, lighting.lights[0].direction)),
        pixel,
        rays.shows <= PASS_CLOUDS,
        min(ray_ground(ray), lighting.range),
        dither.z,
    );
}

// Kilometres to the cloud times its opacity, that opacity, the true transmittance, and parallax per kilometre.
fn cloud_seen(seen: Seen, ray: CurvedRay) -> vec4f {
    let metres = scattering_distance(seen.volumes) * seen.volumes.opacity + scattering_distance(seen.sheets) * seen.sheets.opacity;
    let parallax = parallax_of(seen.volumes, seen.sheets, ray_ground(ray));
    return vec4f(metres / 1000.0, seen.volumes.opacity + seen.sheets.opacity, seen.points.transmittance, parallax);
}
