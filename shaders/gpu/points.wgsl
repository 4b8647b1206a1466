// The first half of a ray: the points that it shows, with the sheets among them already lit. Twin of src/cpu/march.rs.

import package::bindings::{NO_OBSCURANTS, lighting, medium};
import package::camera::lens::footprint_at;
import package::lighting::shade::Shader;
import package::lighting::sheet_light::sheet_light;
import package::maths::curved_ray::{ray_climb, ray_passes, ray_point};
import package::medium::obscurant_march::{march_obscurants, obscured_strata, obscured_transmittance};
import package::medium::opacity_march::{
    OpacityMarch, Stepper, Strata, dimmed_beyond, march_strata, march_transmittance, march_volumes, opacity_before,
    strata_opacity,
};
import package::medium::whole::sheet_at;
import package::rust::{Cloud, FAR, HAZE_DISTANCE, RANGE_FADE, SLANT_FILTER, SPENT};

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
    // The clouds' whole delta-scaled optical depth, and those at each point, as `OpacityMarch` packs them.
    cloud_depth: f32,
    present: u32,
    obscurants: Strata,
    // The opacity that the obscurants would have alone.
    obscurant_opacity: f32,
    // For a host's geometry: the metres at which they begin, and their delta-scaled optical depth over the true one.
    obscurant_front: vec2f,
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

// Adds an opacity at a distance.
fn scattering_add(sum: Scattering, opacity: f32, distance: f32) -> Scattering {
    return Scattering(sum.light, sum.opacity + opacity, sum.moment + opacity * HAZE_DISTANCE / (distance + HAZE_DISTANCE));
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
    var points = Points(alone, volumes.depth, volumes.present, Strata(vec4f(FAR), vec4f(0.0)), 0.0, vec2f(0.0), march_transmittance(volumes));
    if !NO_OBSCURANTS && medium.obscurant_count > 0u {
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
        points.obscurant_opacity = strata_opacity(own);
        points.obscurant_front = vec2f(obscured.entry, obscured.depth.x / max(obscured.depth.y, 1e-20));
        points.transmittance *= obscured_transmittance(obscured);
    }
    return points;
}

// Lights a sheet where the ray passes it, `t` metres along, and dims the points behind it.
fn scatter_sheet(marching: Marching, cloud: Cloud, t: f32, nearer: Scattering, points: ptr<function, Points>) -> Scattering {
    let ray = marching.stepper.ray;
    let point = ray_point(ray, t);
    let climb = ray_climb(ray, t);
    let slant = 1.0 / max(abs(climb), 1e-5);
    let depth = sheet_at(cloud, point.xz, footprint_at(marching.stepper.lens, t) * pow(slant, SLANT_FILTER));
    let scaled_depth = depth * cloud.optics.delta_scale;
    let opacity = 1.0 - exp(-scaled_depth * slant);
    let hidden = opacity_before(points.clouds, t) + opacity_before(points.obscurants, t) + nearer.opacity;
    let visible = in_range(t) * max(1.0 - hidden, 0.0);
    let passed = 1.0 - opacity * in_range(t);
    points.clouds = dimmed_beyond(points.clouds, t, passed);
    points.obscurants = dimmed_beyond(points.obscurants, t, passed);
    points.transmittance *= exp(-depth * slant);

    var sheets = scattering_add(nearer, opacity * visible, t);
    if marching.is_lit && opacity * visible > 0.0 {
        sheets.light += visible * sheet_light(marching.shader, cloud, point, scaled_depth, climb, marching.blend);
    }
    return sheets;
}

// The same for each sheet, in the order of `crossing_at`.
fn scatter_sheets(marching: Marching, points: ptr<function, Points>) -> Scattering {
    let count = medium.sheet_count;
    var sheets = Scattering();
    var visit = 0u;
    while visit < count && medium.clouds[medium.volume_count + count - 1u - visit].base > marching.stepper.highest {
        visit++;
    }
    if count > 0u {
        loop {
            let rising = visit >= count;
            let cloud = medium.clouds[medium.volume_count + select(count - 1u - visit, visit - count, rising)];
            let t = ray_passes(marching.stepper.ray, cloud.base, rising);
            if t < FAR && t <= marching.reach {
                sheets = scatter_sheet(marching, cloud, t, sheets, points);
            }
            visit++;
            if visit == 2u * count {
                break;
            }
        }
    }
    return sheets;
}

// Fades four points with a flat layer's range.
fn faded(strata: Strata) -> Strata {
    let t = strata.distances;
    return Strata(t, strata.weights * vec4f(in_range(t.x), in_range(t.y), in_range(t.z), in_range(t.w)));
}

// Adds the opacity of four points.
fn scattering_add_all(sum: Scattering, strata: Strata) -> Scattering {
    let moment = dot(strata.weights, HAZE_DISTANCE / (strata.distances + HAZE_DISTANCE));
    return Scattering(sum.light, sum.opacity + strata_opacity(strata), sum.moment + moment);
}

// All that a ray shows in front of the ground or sky. The volumes have no light yet.
struct Seen {
    points: Points,
    volumes: Scattering,
    sheets: Scattering,
}

// Measures the opacity of the volumes and obscurants, and lights the sheets.
fn find_points(marching: Marching) -> Seen {
    var points = add_obscurants(marching, march_volumes(marching.stepper, marching.reach));
    let sheets = scatter_sheets(marching, &points);
    points.clouds = faded(points.clouds);
    points.obscurants = faded(points.obscurants);
    return Seen(points, scattering_add_all(scattering_add_all(Scattering(), points.clouds), points.obscurants), sheets);
}
