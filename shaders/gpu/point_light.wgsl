// The second half of a ray: lighting its points, and seeing them and the ground through the air.
// Twin of src/cpu/march.rs.

import package::bindings::{NO_OBSCURANTS, grid, lighting, medium};
import package::camera::lens::footprint_at;
import package::gpu::points::{Marching, Points, Scattering, Seen, scattering_distance};
import package::lighting::aerial_perspective::aerial_perspective;
import package::lighting::shade::{cloud_light, ground_light, obscurant_light};
import package::lighting::shade_grid::{shade_before, shade_lookup};
import package::lighting::sun_path::{SunPath, ground_taps, lifted, sun_path, tap_reach, tap_volume};
import package::maths::curved_ray::{CurvedRay, curved_ray, ray_ground, ray_point};
import package::maths::functions::BYTE_SHIFTS;
import package::medium::opacity_march::{depths_in_strata, leader_at, members_at};
import package::medium::whole::volume_at;
import package::rust::{FAR, GROUND_TAP_REACH, LAYER_SLOTS, MARKS, MARK_DITHER, STRATA, STRATUM_WIDTHS};

// Nothing is worked out behind clouds that have this opacity.
const OPAQUE_COVER = 0.9999;
// The ground is a fifth point, which shares the taps' loop with the four in the volumes.
const GROUND_POINT = 4u;

@group(2) @binding(6) var air_shades: texture_2d_array<f32>;

// What the taps toward the key light found: for the points in the volumes, and for the ground.
struct Tapped {
    depths: vec4f,
    openness: vec4f,
    ground: f32,
}

// One of `march_depths`. It is worked out again, since keeping all four would take registers.
fn depth_at(marching: Marching, points: Points, point: u32) -> f32 {
    let mark = MARKS[point] + MARK_DITHER[point] * (2.0 * marching.stepper.dither.y - 1.0);
    return min(mark, select(1.0, 0.5, point == 0u) * points.cloud_depth);
}

// The path toward the key light from one of the points in the volumes, or from the ground.
fn path_from(marching: Marching, points: Points, point: u32) -> SunPath {
    let ray = marching.stepper.ray;
    if point == GROUND_POINT {
        let entry = lifted(ground_point(ray), grid.bottom);
        return sun_path(entry, firstTrailingBit(medium.slabs[0].members) % LAYER_SLOTS, GROUND_TAP_REACH, ground_taps(entry), FAR);
    }
    let t = points.clouds.distances[point % 4u];
    let place = ray_point(ray, t);
    // Deep points show less of the surface, and get by with fewer taps.
    let taps = select(2u, 3u, depth_at(marching, points, point % 4u) < 1.0);
    return sun_path(place, leader_at(points.present, point % 4u), tap_reach(place, t), taps, footprint_at(marching.stepper.lens, t));
}

// Where a ray meets the ground.
fn ground_point(ray: CurvedRay) -> vec3f {
    return ray_point(ray, ray_ground(ray)) * vec3f(1.0, 0.0, 1.0);
}

// Taps each volume in turn, for all the points that it lies at.
fn tap_volumes(marching: Marching, points: Points, shows_ground: bool) -> Tapped {
    let has_ground_taps = ground_taps(lifted(ground_point(marching.stepper.ray), grid.bottom)) > 0u;
    // A bit for each volume that is still to be tapped: a byte of them for each point in the volumes, and the ground's.
    var over_points = dot(select(vec4u(0u), members_at(points.present), points.clouds.weights > vec4f(0.0)), vec4u(1u) << BYTE_SHIFTS);
    var over_ground = select(0u, medium.slabs[0].members, shows_ground && has_ground_taps);
    var tapped = Tapped();
    var index = 0u;
    loop {
        let volume = volume_at(index);
        var rest = dot((vec4u(over_points) >> BYTE_SHIFTS) & vec4u(1u), vec4u(1u, 2u, 4u, 8u)) | ((over_ground & 1u) << GROUND_POINT);
        over_points = (over_points & 0xfefefefeu) >> 1u;
        over_ground >>= 1u;
        if rest != 0u {
            loop {
                let point = firstTrailingBit(rest);
                let found = tap_volume(volume, path_from(marching, points, point));
                let is_point = vec4f(vec4u(0u, 1u, 2u, 3u) == vec4u(point));
                tapped.depths += is_point * found.x;
                tapped.openness += is_point * found.y * f32(leader_at(points.present, point % 4u) == index);
                tapped.ground += f32(point == GROUND_POINT) * found.x;
                rest &= rest - 1u;
                if rest == 0u {
                    break;
                }
            }
        }
        index++;
        if (over_points | over_ground) == 0u {
            break;
        }
    }
    return tapped;
}

// The light of the points in the volumes, or else of those in the obscurants. `in_volumes` is a constant at each call.
fn points_light(marching: Marching, points: Points, tapped: Tapped, in_volumes: bool) -> vec3f {
    var strata = points.obscurants;
    if in_volumes {
        strata = points.clouds;
    }
    var sum = vec3f(0.0);
    if strata.weights.x > 0.0 {
        var point = 0u;
        loop {
            let blend = fract(marching.blend + 0.25 * f32(point));
            var light: vec3f;
            if in_volumes {
                let toward = vec2f(tapped.depths[point], tapped.openness[point]);
                let path = path_from(marching, points, point % 4u);
                light = cloud_light(marching.shader, path, toward, leader_at(points.present, point), depth_at(marching, points, point), blend);
            } else {
                let filled = clamp(points.obscurant_opacity - STRATA, vec4f(0.0), STRATUM_WIDTHS);
                let depth = depths_in_strata(0.5 * filled)[point];
                let place = ray_point(marching.stepper.ray, strata.distances[point]);
                light = obscurant_light(marching.shader, place, depth, blend);
            }
            sum += light * strata.weights[point];
            point++;
            if point >= 4u || strata.weights[point % 4u] <= 0.0 {
                break;
            }
        }
    }
    return sum;
}

// What a ray shows through the air: the clouds' radiance, that of the ground or sky behind them, and which of those it is.
struct Veiled {
    clouds: vec3f,
    backdrop: vec3f,
    meets_ground: bool,
}

// Gives the clouds their aerial perspective, and the radiance `beyond` them too, of which the share `unhidden` shows.
fn see_through_air(marching: Marching, volumes: Scattering, sheets: Scattering, beyond: vec3f, unhidden: f32) -> Veiled {
    let ray = marching.stepper.ray;
    // The air is a sphere even when the layers are flat, and its horizon is the one seen.
    let air_ray = curved_ray(ray.origin, ray.direction, true);
    let distances = vec2f(scattering_distance(volumes), scattering_distance(sheets));
    let last_seen = select(max(distances.x, distances.y), FAR, unhidden > 0.0);
    let air = aerial_perspective(air_ray, vec3f(distances, last_seen), ray_ground(air_ray));
    let clouds = volumes.light * air[0].transmittance + sheets.light * air[1].transmittance;
    let backdrop = unhidden * air[2].transmittance * beyond;
    let lookup = shade_lookup(air_shades, marching.stepper.lens, marching.pixel, air_ray, ray);
    return Veiled(
        clouds + volumes.opacity * air[0].light * shade_before(air_shades, lookup, distances.x)
            + sheets.opacity * air[1].light * shade_before(air_shades, lookup, distances.y),
        backdrop + unhidden * air[2].light * shade_before(air_shades, lookup, FAR),
        false,
    );
}

// Lights all that a ray shows, with the ground or sky behind it if `with_backdrop`.
fn light_points(marching: Marching, seen: Seen, with_backdrop: bool) -> Veiled {
    let ray = marching.stepper.ray;
    var volumes = seen.volumes;
    if !NO_OBSCURANTS {
        volumes.light = points_light(marching, seen.points, Tapped(), false);
    }
    let cover = volumes.opacity + seen.sheets.opacity;
    let unhidden = (1.0 - cover) * f32(with_backdrop && cover < OPAQUE_COVER);
    let meets_ground = ray_ground(ray) < FAR && (lighting.air == 0.0 || ray_ground(curved_ray(ray.origin, ray.direction, true)) < FAR);
    let tapped = tap_volumes(marching, seen.points, meets_ground && unhidden > 0.0);
    var beyond = lighting.night_sky;
    if meets_ground && unhidden > 0.0 {
        beyond = ground_light(ground_point(ray), path_from(marching, seen.points, GROUND_POINT), tapped.ground, marching.blend);
    }
    volumes.light += points_light(marching, seen.points, tapped, true);
    var veiled = see_through_air(marching, volumes, seen.sheets, beyond, unhidden);
    veiled.meets_ground = meets_ground;
    return veiled;
}
