// The light that a point of cloud, the ground and the air give off. Radiance is in the units of `Lighting`.
// Twin of src/lighting/shade.rs.

import package::bindings::{grid, lighting, medium};
import package::lighting::light_grid::{cascade_at, fog_above, level_at};
import package::lighting::light_volume::{Diffuse, light_at};
import package::lighting::lights::key_light;
import package::maths::curved_ray::local_up;
import package::medium::opacity_march::Present;
import package::medium::optics::optics_phase;
import package::medium::phase::henyey_greenstein;
import package::medium::shapes::sample::{Footprint, POINT_FOOTPRINT, ShapeSample, mean_ramp, shape_density};
import package::medium::whole::{cloud_shape, obscurant_shape};
import package::rust::{
    AMBIENT_BLEND, AMBIENT_JITTER, AMBIENT_LOWEST, AMBIENT_REACH, AUREOLE, FAR, GROUND_TAPS, GROUND_TAP_REACH,
    LAYER_SLOTS, Optics, PI, SHADE_TAPS, SHADOW_SCALE, TAP_CELLS, TAP_REACH,
};

// The ray whose points are lit, and its angle to the key light in radians.
struct Shader {
    direction: vec3f,
    angle: f32,
}

// The phase function for light that has come straight through the delta-scaled optical depth `depth`.
// That light has been through the forward peak many times. Goudsmit and Saunderson (1940) sum its orders: the first is
// sharp, the second has the mean cosine g², and the rest have lost all but the smooth, delta-scaled lobe.
fn direct_phase(optics: Optics, angle: f32, depth: f32) -> vec3f {
    // Diffraction turns light so little that it blurs only the aureole. Elsewhere the particles scatter as if they had none.
    let narrow = optics.diffracted * saturate(angle / AUREOLE - 1.0);
    let lobe = (optics.anisotropy - narrow) / (1.0 - narrow);
    let peak_depth = depth * optics.albedo * (optics.peak - narrow) / optics.delta_scale;
    let sharp = exp(-lighting.fitted.peak_fade * peak_depth);
    let cosine = cos(angle);
    let twice = lighting.fitted.twice * peak_depth * henyey_greenstein(lobe * lobe, cosine);
    return sharp * (optics_phase(optics, angle) / (1.0 - optics.peak) + twice) + (1.0 - sharp) * henyey_greenstein(optics.scaled_anisotropy, cosine);
}

// The metres toward the key light at which a point's ray leaves a layer.
fn exit_toward_light(base: f32, thickness: f32, point: vec3f) -> f32 {
    let to_light = lighting.lights[0].direction;
    return max(select(point.y - base, base + thickness - point.y, to_light.y > 0.0), 0.0) / max(abs(to_light.y), 1e-5);
}

// The delta-scaled optical depth toward the key light: `taps` steps through the clouds themselves for up to `longest`
// metres, and the light volume from there on. Then how open to the light the billows leave the point.
fn depth_to_light(point: vec3f, clouds: Present, longest: f32, taps: u32, pixel_width: f32, blend: f32) -> vec2f {
    let to_light = lighting.lights[0].direction;
    let leader = clouds.leader;
    let leader_exit = exit_toward_light(medium.clouds[leader].base, medium.clouds[leader].thickness, point);
    let reach = min(longest, leader_exit);
    let footprint = Footprint(vec3f(1.0), pixel_width, 0.0);
    var depth = 0.0;
    var openness = 0.0;
    var rest = clouds.members;
    loop {
        let cloud = medium.clouds[firstTrailingBit(rest)];
        let end = min(reach, exit_toward_light(cloud.base, cloud.thickness, point));
        var start = 0.0;
        var before = ShapeSample();
        var tap = 0u;
        loop {
            let share = f32(tap) / f32(taps);
            let t = end * share * share;
            let shape = cloud_shape(cloud, point + to_light * t, footprint);
            depth += 0.5 * (before.extinction + shape.extinction) * cloud.optics.delta_scale * (t - start) * mean_ramp(before.signed_distance, shape.signed_distance);
            openness += f32(firstTrailingBit(rest) == leader && tap < taps) * shape.crease * select(lighting.fitted.crease_opening / f32(taps - 1u), -lighting.fitted.crease_shade, tap == 0u);
            start = t;
            before = shape;
            tap++;
            if tap > taps {
                break;
            }
        }
        rest &= rest - 1u;
        if rest == 0u {
            break;
        }
    }
    let end = point + to_light * reach;
    let level = level_at(end.y) + select(0.0, select(0.5, -0.5, to_light.y < 0.0), reach == leader_exit);
    return vec2f(depth + light_at(end.xz, level, blend).to_sun, openness);
}

// Eddington's source function toward the camera, over the mean radiance.
fn toward_camera(shader: Shader, optics: Optics, diffuse: Diffuse) -> f32 {
    let moment = diffuse.moment * vec2f(lighting.fitted.moment_level, lighting.fitted.moment_upright).xyx;
    return max(1.0 - optics.scaled_anisotropy * dot(moment, shader.direction), 0.0);
}

// The radiance scattered toward the camera from a point `depth` deep along its ray and `distance` metres away: direct
// light by the phase function, and diffuse light by Eddington's source function.
fn cloud_light(shader: Shader, point: vec3f, clouds: Present, depth: f32, distance: f32, pixel_width: f32, blend: f32) -> vec3f {
    let cloud = medium.clouds[clouds.leader];
    let finest = min(grid.finest_cell, grid.drawn[cascade_at(point.xz, blend)].cell);
    let reach = clamp(TAP_REACH * distance, TAP_CELLS.x * finest, TAP_CELLS.y * finest);
    let toward = depth_to_light(point, clouds, reach, select(2u, 3u, depth < 1.0), pixel_width, blend);
    let to_sun = toward.x;
    let direct = exp(-to_sun) * direct_phase(cloud.optics, shader.angle, to_sun + depth);

    let diffuse = light_at(point.xz, level_at(point.y), blend);
    let directed = toward_camera(shader, cloud.optics, diffuse);
    // Cells cannot see a billow. Where it lies nearer the sun than its cell does, it has more diffuse light too.
    let sunned = lighting.fitted.relief_floor + exp(-vec2f(to_sun, diffuse.to_sun) / SHADOW_SCALE);
    let relief = sunned.x / sunned.y * exp(toward.y);
    return cloud.optics.scaled_albedo * (key_light(point) * direct + diffuse.mean * directed * relief);
}

// The same for the obscurants, which are weighted by their extinction at the point.
fn obscurant_light(shader: Shader, point: vec3f, depth: f32, blend: f32) -> vec3f {
    let diffuse = light_at(point.xz, level_at(point.y), blend);
    let sun = key_light(point) * exp(-diffuse.to_sun);
    var sum = vec4f(0.0);
    var index = 0u;
    loop {
        let cloud = medium.clouds[medium.volume_count + medium.sheet_count + index];
        let shape = obscurant_shape(cloud, point, POINT_FOOTPRINT);
        let weight = shape_density(shape) * f32(point.y < cloud.thickness) * cloud.optics.delta_scale + 1e-9;
        let directed = toward_camera(shader, cloud.optics, diffuse);
        let scattered = sun * direct_phase(cloud.optics, shader.angle, diffuse.to_sun + depth) + diffuse.mean * directed;
        sum += weight * vec4f((cloud.optics.scaled_albedo - cloud.optics.tint / cloud.optics.delta_scale) * scattered, 1.0);
        index++;
        if index >= medium.obscurant_count {
            break;
        }
    }
    return sum.rgb / sum.w;
}

// The diffuse light going up (`way` 1) or down (-1) at a level, as flux over pi, and the depth to the sun.
fn hemisphere(point: vec3f, level: f32, way: f32, blend: f32) -> vec4f {
    let diffuse = light_at(point.xz, level, blend);
    return vec4f(diffuse.mean * max(1.0 + way * diffuse.moment.y / 1.5, 0.0), diffuse.to_sun);
}

// The radiance of the matt ground at a point.
fn ground_light(point: vec3f, blend: f32) -> vec3f {
    let slab = medium.slabs[0];
    let entry = lifted(point, grid.bottom);
    var to_sun = 0.0;
    if medium.slab_count > 0u && slab.base == grid.bottom && entry.y + 1.0 > grid.bottom {
        to_sun = depth_to_light(entry, Present(slab.members, firstTrailingBit(slab.members) % LAYER_SLOTS), GROUND_TAP_REACH, GROUND_TAPS, FAR, blend).x;
    } else {
        to_sun = hemisphere(entry, level_at(entry.y) + 0.5, -1.0, blend).w * 2.0;
    }
    let direct = key_light(point) * exp(-to_sun - fog_to_cloud(0.0)) * max(dot(lighting.lights[0].direction, local_up(point)), 0.0);
    return lighting.ground_albedo * (direct / PI + hemisphere(point, 0.0, -1.0, blend).rgb);
}

// What clouds do to the light in the air: the key light's transmittance, the mean radiance among them, and how far that
// replaces the clear sky's.
struct AirShade {
    sun: f32,
    ambient: vec3f,
    among: f32,
    // That radiance's first moment toward the camera, over its mean.
    toward: f32,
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

// The mean shade of the air between two points.
fn air_shade(start: vec3f, end: vec3f, direction: vec3f, jitter: f32, blend: f32) -> AirShade {
    var sun = 0.0;
    var tap = 0u;
    loop {
        sun += sun_shade(mix(start, end, (f32(tap) + jitter) / f32(SHADE_TAPS)), blend);
        tap++;
        if tap >= SHADE_TAPS {
            break;
        }
    }
    let point = mix(start, end, 0.5 + AMBIENT_JITTER * (jitter - 0.5));
    let among = saturate((AMBIENT_REACH - point.y / max(grid.air_top, 1.0)) / (AMBIENT_REACH - 1.0)) * saturate(grid.air_top / AMBIENT_LOWEST);
    let ambient = light_at(point.xz, level_at(point.y), blend + AMBIENT_BLEND);
    return AirShade(sun / f32(SHADE_TAPS), ambient.mean, among, -dot(ambient.moment, direction));
}
