// One ray, from the camera to a colour. Twin of src/cpu/march.rs.
//
// The stages are: measure the opacity of the volumes and obscurants, light the sheets, light the marked points, and see
// all of that and the ground through the air. Distances are in metres, and light is in the units of `Lighting`.

import package::bindings::{SEPARATE_GENERA, lighting, medium};
import package::camera::lens::{camera_ray, footprint_at, highest_origin};
import package::frame::rays::ray_for;
import package::lighting::aerial_perspective::aerial_perspective;
import package::lighting::shade::{Shader, cloud_light, ground_light, obscurant_light};
import package::lighting::shade_grid::{shade_before, shade_lookup};
import package::lighting::sheet_light::sheet_light;
import package::lighting::sun_path::{SunPath, cloud_path, ground_path, tap_volume};
import package::maths::curved_ray::{CurvedRay, curved_ray, ray_climb, ray_ground, ray_passes, ray_point};
import package::maths::functions::angle_between;
import package::medium::obscurant_march::{march_obscurants, obscured_strata, obscured_transmittance};
import package::medium::opacity_march::{
    OpacityMarch, Stepper, Strata, depths_in_strata, dimmed_beyond, march_depths, march_strata, march_transmittance,
    march_volumes, opacity_before, present_at, strata_opacity,
};
import package::medium::whole::{sheet_at, volume_at};
import package::rust::{
    FAR, Gaps, HAZE_DISTANCE, PASS_CLOUDS, PASS_COLOR, RANGE_FADE, Rays, SLANT_FILTER, SPENT, STRATA,
};

// These serve only real time, and are set by eye.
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

@group(2) @binding(6) var air_shades: texture_2d_array<f32>;

struct RayResult {
    // Radiance, and how much of the sun, moon and stars shows through.
    light: vec4f,
    // Kilometres to the cloud times its opacity, that opacity, the true transmittance, and parallax per kilometre.
    cloud: vec4f,
    // For a host's geometry: the clouds' own radiance and opacity, and that opacity over the kilometres to each stratum.
    front: vec4f,
    strata: vec4f,
}

// The light that is accumulated from cloud which gets its aerial perspective as one: the volumes, or the sheets.
struct Scattering {
    light: vec3f,
    opacity: f32,
    // Opacity times nearness, summed.
    moment: f32,
}

// The points to light on a ray, each weighted by what is left of it behind everything nearer.
struct Points {
    clouds: Strata,
    obscurants: Strata,
    // The delta-scaled optical depth of the obscurants before each of their own points.
    obscurant_depths: vec4f,
    // Where a host's geometry meets each of their strata, or FAR.
    obscurant_fronts: vec4f,
    // The true transmittance of the whole ray.
    transmittance: f32,
}

// One ray on its way through the stages.
struct Marching {
    stepper: Stepper,
    shader: Shader,
    // Its place in the image.
    pixel: vec2f,
    // False for a pass that holds no light.
    is_lit: bool,
    // The distance at which it ends.
    reach: f32,
    // A number in 0..1 that dithers the light's lookups.
    blend: f32,
}

// Adds light that is already weighted by its opacity.
fn scattering_add(sum: Scattering, light: vec3f, opacity: f32, distance: f32) -> Scattering {
    return Scattering(sum.light + light, sum.opacity + opacity, sum.moment + opacity * HAZE_DISTANCE / (distance + HAZE_DISTANCE));
}

// The one distance at which it would be as hazy.
fn scattering_distance(sum: Scattering) -> f32 {
    return HAZE_DISTANCE * max((sum.opacity + 1e-20) / (sum.moment + 1e-20) - 1.0, 0.0);
}

// How much is left of a flat layer at a distance.
fn in_range(t: f32) -> f32 {
    return 1.0 - smoothstep(RANGE_FADE * lighting.range, lighting.range, t);
}

// Marches the obscurants as far as the volumes let the ray see. Each medium dims the other: what the two hide together,
// less the clouds' share, is the obscurants'.
fn add_obscurants(marching: Marching, volumes: OpacityMarch) -> Points {
    let alone = march_strata(volumes);
    var points = Points(alone, Strata(vec4f(FAR), vec4f(0.0)), vec4f(0.0), vec4f(FAR), march_transmittance(volumes));
    if !SEPARATE_GENERA && medium.obscurant_count > 0u {
        let seen_reach = select(alone.distances.w, marching.reach, volumes.depth < SPENT);
        let obscured = march_obscurants(marching.stepper, seen_reach, alone.distances);
        let own = obscured_strata(obscured);
        points.clouds.weights *= exp(-obscured.before_each);
        let together = 1.0 - (1.0 - strata_opacity(alone)) * (1.0 - strata_opacity(own));
        let t = own.distances;
        let hidden = vec4f(opacity_before(alone, t.x), opacity_before(alone, t.y), opacity_before(alone, t.z), opacity_before(alone, t.w));
        let unhidden = own.weights * max(1.0 - hidden, vec4f(1e-3));
        let share = max(together - strata_opacity(points.clouds), 0.0) / max(dot(unhidden, vec4f(1.0)), 1e-20);
        points.obscurants = Strata(t, unhidden * share);
        points.obscurant_depths = depths_in_strata(0.5 * own.weights);
        // Fog blurs what it scatters forward, so a host's geometry fades by the true extinction, as visibility says.
        let unscaled = mix(vec4f(obscured.entry), t, obscured.depth.x / max(obscured.depth.y, 1e-20));
        points.obscurant_fronts = select(vec4f(FAR), unscaled, own.weights > vec4f(0.0));
        points.transmittance *= obscured_transmittance(obscured);
    }
    return points;
}

// Lights each sheet that the ray passes, and dims the points behind it.
fn scatter_sheets(marching: Marching, points: ptr<function, Points>) -> Scattering {
    let ray = marching.stepper.ray;
    let unshaded = *points;
    let count = medium.sheet_count;
    var sheets = Scattering();
    var past_sheets = 1.0;
    var visit = 0u;
    loop {
        // The next sheet, in the order of `crossing_at`.
        var index = 0u;
        var t = FAR;
        for (; visit < 2u * count && (t >= FAR || t > marching.reach); visit++) {
            let rising = visit >= count;
            index = medium.volume_count + select(count - 1u - visit, visit - count, rising);
            t = ray_passes(ray, medium.clouds[index].base, rising);
        }
        if t >= FAR || t > marching.reach {
            break;
        }
        let cloud = medium.clouds[index];
        let point = ray_point(ray, t);
        let climb = ray_climb(ray, t);
        let slant = 1.0 / max(abs(climb), 1e-5);
        let depth = sheet_at(cloud, point.xz, footprint_at(marching.stepper.lens, t) * pow(slant, SLANT_FILTER));
        let scaled_depth = depth * cloud.optics.delta_scale;
        let opacity = 1.0 - exp(-scaled_depth * slant);
        let hidden = opacity_before(unshaded.clouds, t) + opacity_before(unshaded.obscurants, t);
        let visible = past_sheets * in_range(t) * max(1.0 - hidden, 0.0);
        var light = vec3f(0.0);
        if marching.is_lit && opacity * visible > 0.0 {
            light = sheet_light(marching.shader, cloud, point, scaled_depth, climb, marching.blend);
        }
        sheets = scattering_add(sheets, light * visible, opacity * visible, t);

        let passed = 1.0 - opacity * in_range(t);
        past_sheets *= passed;
        points.clouds = dimmed_beyond(points.clouds, t, passed);
        points.obscurants = dimmed_beyond(points.obscurants, t, passed);
        points.transmittance *= exp(-depth * slant);
        if visit >= 2u * count {
            break;
        }
    }
    return sheets;
}

// What the taps toward the key light found: for the points in the volumes, and for the ground.
struct Tapped {
    depths: vec4f,
    openness: vec4f,
    ground: f32,
}

// The path toward the key light from one of the points in the volumes.
fn path_from(marching: Marching, volumes: OpacityMarch, strata: Strata, point: u32) -> SunPath {
    let t = strata.distances[point];
    let place = ray_point(marching.stepper.ray, t);
    return cloud_path(place, present_at(volumes, point).leader, march_depths(volumes)[point], t, footprint_at(marching.stepper.lens, t));
}

// Where a ray meets the ground.
fn ground_point(ray: CurvedRay) -> vec3f {
    return ray_point(ray, ray_ground(ray)) * vec3f(1.0, 0.0, 1.0);
}

// Taps each volume in turn, for all the points that it lies at. The ground is a fifth point, which shares their loop.
fn tap_volumes(marching: Marching, volumes: OpacityMarch, strata: Strata, shows_ground: bool) -> Tapped {
    let from_ground = ground_path(ground_point(marching.stepper.ray));
    let over_ground = select(0u, medium.slabs[0].members, shows_ground && from_ground.taps > 0u);
    let members = select(vec4u(0u), volumes.present & vec4u(0xffffu), strata.weights > vec4f(0.0));
    let wanted = (members.x | members.y | members.z | members.w | over_ground) * u32(marching.is_lit);
    var tapped = Tapped();
    var index = 0u;
    loop {
        let volume = volume_at(index);
        var rest = dot((members >> vec4u(index)) & vec4u(1u), vec4u(1u, 2u, 4u, 8u)) | (((over_ground >> index) & 1u) << 4u);
        if rest != 0u && marching.is_lit {
            loop {
                let point = firstTrailingBit(rest);
                var path = from_ground;
                if point < 4u {
                    path = path_from(marching, volumes, strata, point % 4u);
                }
                let found = tap_volume(volume, path);
                let is_point = vec4f(vec4u(0u, 1u, 2u, 3u) == vec4u(point));
                tapped.depths += is_point * found.x;
                tapped.openness += is_point * found.y * f32(present_at(volumes, point % 4u).leader == index);
                tapped.ground += f32(point == 4u) * found.x;
                rest &= rest - 1u;
                if rest == 0u {
                    break;
                }
            }
        }
        index++;
        if wanted >> index == 0u {
            break;
        }
    }
    return tapped;
}

// Lights the points in the volumes, or else those in the obscurants, and adds them to `earlier`.
// `in_volumes` is a constant at each call.
fn scatter_points(marching: Marching, volumes: OpacityMarch, tapped: Tapped, strata: Strata, depths: vec4f, earlier: Scattering, in_volumes: bool) -> Scattering {
    var sum = earlier;
    if strata.weights.x > 0.0 {
        var point = 0u;
        loop {
            let t = strata.distances[point];
            let place = ray_point(marching.stepper.ray, t);
            let blend = fract(marching.blend + 0.25 * f32(point));
            var light = vec3f(0.0);
            if marching.is_lit && in_volumes {
                let toward = vec2f(tapped.depths[point], tapped.openness[point]);
                let path = path_from(marching, volumes, strata, point);
                light = cloud_light(marching.shader, path, toward, present_at(volumes, point).leader, depths[point], blend);
            } else if marching.is_lit && !in_volumes {
                light = obscurant_light(marching.shader, place, depths[point], blend);
            }
            let weight = strata.weights[point] * in_range(t);
            sum = scattering_add(sum, light * weight, weight, t);
            point++;
            if point >= 4u || strata.weights[point % 4u] <= 0.0 {
                break;
            }
        }
    }
    return sum;
}

// What `see_through_air` finds: the clouds' radiance, that of the ground or sky behind them, and which of those it is.
struct Veiled {
    clouds: vec3f,
    backdrop: vec3f,
    meets_ground: bool,
}

// Gives the clouds their aerial perspective, and the backdrop too if `with_backdrop`.
fn see_through_air(marching: Marching, volumes: Scattering, sheets: Scattering, over_ground: f32, with_backdrop: bool) -> Veiled {
    let ray = marching.stepper.ray;
    // The air is a sphere even when the layers are flat, and its horizon is the one seen.
    let air_ray = curved_ray(ray.origin, ray.direction, true);
    let distances = vec2f(scattering_distance(volumes), scattering_distance(sheets));
    let last_seen = select(FAR, max(distances.x, distances.y), volumes.opacity > 0.9999 || !with_backdrop);
    let air = aerial_perspective(air_ray, vec3f(distances, last_seen), ray_ground(air_ray));
    let lookup = shade_lookup(air_shades, marching.stepper.lens, marching.pixel, air_ray, ray);
    let clouds = volumes.light * air[0].transmittance + volumes.opacity * air[0].light * shade_before(air_shades, lookup, distances.x)
        + sheets.light * air[1].transmittance + sheets.opacity * air[1].light * shade_before(air_shades, lookup, distances.y);

    let meets_ground = ray_ground(ray) < FAR && (lighting.air == 0.0 || ray_ground(air_ray) < FAR);
    let unhidden = max(1.0 - volumes.opacity - sheets.opacity, 0.0) * f32(with_backdrop);
    var beyond = lighting.night_sky;
    if meets_ground && unhidden > 0.0 {
        beyond = ground_light(ground_point(ray), over_ground, marching.blend);
    }
    return Veiled(clouds, unhidden * (air[2].light * shade_before(air_shades, lookup, FAR) + air[2].transmittance * beyond), meets_ground);
}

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
    var metres = min(min(in_cloud, on_sheet), points.obscurant_fronts);
    metres.y = select(metres.y, JUST_PAST * metres.x, metres.y >= FAR);
    metres.z = select(metres.z, JUST_PAST * metres.y, metres.z >= FAR);
    metres.w = select(metres.w, JUST_PAST * metres.z, metres.w >= FAR);
    return max(metres, vec4f(0.1));
}

// What the ray through a place in the image finds. `dither` is three numbers in 0..1.
fn march(rays: Rays, pixel: vec2f, dither: vec3f, gaps: Gaps) -> RayResult {
    let start = ray_for(camera_ray(rays.lens, pixel), rays.shows);
    if !start.in_view {
        return RayResult(vec4f(0.0), vec4f(0.0, 0.0, 1.0, 0.0), vec4f(0.0), vec4f(0.0));
    }
    let ray = start.ray;
    let relaxation = rays.relaxation * mix(RELAXATION_DITHER.x, RELAXATION_DITHER.y, dither.y);
    let marching = Marching(
        Stepper(rays.lens, ray, highest_origin(rays.lens), rays.growth, relaxation, dither.xy, gaps),
        Shader(ray.direction, angle_between(ray.direction, lighting.lights[0].direction)),
        pixel,
        rays.shows <= PASS_CLOUDS,
        min(ray_ground(ray), lighting.range),
        dither.z,
    );

    let crossed = march_volumes(marching.stepper, marching.reach);
    var points = add_obscurants(marching, crossed);
    let sheets = scatter_sheets(marching, &points);
    let shows_ground = rays.shows == PASS_COLOR && ray_ground(ray) < FAR && crossed.depth < SPENT;
    let tapped = tap_volumes(marching, crossed, points.clouds, shows_ground);
    var volumes = scatter_points(marching, crossed, tapped, points.clouds, march_depths(crossed), Scattering(), true);
    if !SEPARATE_GENERA {
        volumes = scatter_points(marching, crossed, tapped, points.obscurants, points.obscurant_depths, volumes, false);
    }

    let opacity = volumes.opacity + sheets.opacity;
    let kilometres = (scattering_distance(volumes) * volumes.opacity + scattering_distance(sheets) * sheets.opacity) / 1000.0;
    let cloud = vec4f(kilometres, opacity, points.transmittance, parallax_of(volumes, sheets, ray_ground(ray)));
    if !marching.is_lit {
        return RayResult(vec4f(0.0), cloud, vec4f(0.0), vec4f(0.0));
    }
    let veiled = see_through_air(marching, volumes, sheets, tapped.ground, rays.shows == PASS_COLOR);
    let light = vec4f(veiled.clouds + veiled.backdrop, select(points.transmittance, 0.0, veiled.meets_ground));
    return RayResult(light, cloud, vec4f(veiled.clouds, opacity), opacity * 1000.0 / strata_for_host(points, sheets));
}
