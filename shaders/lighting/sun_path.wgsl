// The optical depth from a point toward the key light: taps through the clouds themselves, and the light volume from
// there on. Twin of src/lighting/sun_path.rs.

import package::bindings::{ONLY_GENERA, drawn_cascade, grid, lighting, medium};
import package::lighting::light_grid::{cascade_at, fog_above, level_at};
import package::lighting::light_volume::light_at;
import package::medium::shapes::sample::{Footprint, ShapeSample, mean_ramp};
import package::medium::whole::{Volume, cloud_shape};
import package::rust::{GROUND_TAPS, TAP_CELLS, TAP_REACH};

// The stretch that is tapped.
struct SunPath {
    start: vec3f,
    reach: f32,
    // Whether it ends where it leaves its cloud's layer.
    leaves: bool,
    taps: u32,
    pixel_width: f32,
}

// The metres toward the key light at which a point's ray leaves a layer.
fn exit_toward_light(base: f32, thickness: f32, point: vec3f) -> f32 {
    let to_light = lighting.lights[0].direction;
    return max(select(point.y - base, base + thickness - point.y, to_light.y > 0.0), 0.0) / max(abs(to_light.y), 1e-5);
}

// A path of at most `longest` metres from a point in the cloud `leader`.
fn sun_path(start: vec3f, leader: u32, longest: f32, taps: u32, pixel_width: f32) -> SunPath {
    let exit = exit_toward_light(medium.clouds[leader].base, medium.clouds[leader].thickness, start) * f32(taps > 0u);
    return SunPath(start, min(longest, exit), exit <= longest, taps, pixel_width);
}

// The most metres that are tapped from a point in a cloud, which is `distance` metres away.
fn tap_reach(point: vec3f, distance: f32) -> f32 {
    var finest = grid.finest_cell;
    if !ONLY_GENERA {
        finest = min(finest, drawn_cascade(cascade_at(point.xz, 0.0)).cell);
    }
    return clamp(TAP_REACH * distance, TAP_CELLS.x * finest, TAP_CELLS.y * finest);
}

// The taps for the light that reaches the ground from `entry`, under the lowest cloud. There are none if that cloud is a
// sheet, or is out of the shadows' reach.
fn ground_taps(entry: vec3f) -> u32 {
    return GROUND_TAPS * u32(medium.slab_count > 0u && medium.slabs[0].base == grid.bottom && entry.y + 1.0 > grid.bottom);
}

// One volume's delta-scaled optical depth along a path, and how open to the light its billows leave the start.
fn tap_volume(volume: Volume, path: SunPath) -> vec2f {
    let cloud = volume.cloud;
    let end = min(path.reach, exit_toward_light(cloud.base, cloud.thickness, path.start));
    let footprint = Footprint(vec3f(1.0), path.pixel_width, 0.0, 0.0);
    var depth = 0.0;
    var openness = 0.0;
    var start = 0.0;
    var before = ShapeSample();
    var tap = 0u;
    loop {
        let share = f32(tap) / f32(path.taps);
        let t = end * share * share;
        let shape = cloud_shape(volume, path.start + lighting.lights[0].direction * t, footprint);
        depth += 0.5 * (before.extinction + shape.extinction) * (t - start) * mean_ramp(before.signed_distance, shape.signed_distance);
        let opening = select(lighting.fitted.crease_opening / f32(path.taps - 1u), -lighting.fitted.crease_shade, tap == 0u);
        openness += f32(tap < path.taps) * shape.crease * opening;
        start = t;
        before = shape;
        tap++;
        if tap > path.taps {
            break;
        }
    }
    return vec2f(depth * cloud.optics.delta_scale, openness);
}

// The delta-scaled optical depth from a path's end. Outside its layer, that is the cell's outside, not a blend with the
// last one within.
fn depth_beyond(path: SunPath, blend: f32) -> f32 {
    let to_light = lighting.lights[0].direction;
    let end = path.start + to_light * path.reach;
    let outward = select(0.5, -0.5, to_light.y < 0.0 && path.taps > 0u);
    return light_at(end.xz, level_at(end.y) + outward * f32(path.leaves), blend).to_sun;
}

// Where the ray toward the key light from a point reaches an altitude above it.
fn lifted(point: vec3f, altitude: f32) -> vec3f {
    let to_light = lighting.lights[0].direction;
    return point + to_light * min(max(altitude - point.y, 0.0) / max(to_light.y, 1e-5), lighting.shadow_reach);
}

// The delta-scaled optical depth of the fog toward the key light, from an altitude up to the lowest cloud.
fn fog_to_cloud(altitude: f32) -> f32 {
    return max(fog_above(altitude) - fog_above(grid.bottom), 0.0) / max(lighting.lights[0].direction.y, 1e-3);
}

// The key light's delta-scaled transmittance to a point in the air. Under the clouds it is looked up at their base.
fn sun_shade(point: vec3f, blend: f32) -> f32 {
    let entry = lifted(point, grid.bottom);
    let level = max(level_at(point.y), level_at(grid.bottom) + 0.5);
    let sun = exp(-light_at(entry.xz, level, blend).to_sun - fog_to_cloud(point.y));
    return select(1.0, sun, point.y < grid.top && entry.y + 1.0 > grid.bottom);
}
