// Aerial perspective: the light that the air adds to a ray and takes from it.
// Twin of src/lighting/aerial_perspective.rs.

import package::atmosphere::air::{air_at, scaled_sunlight, skyglow};
import package::atmosphere::air_steps::{air_steps, air_stretch};
import package::bindings::{grid, lighting};
import package::lighting::shade::{AirShade, air_shade};
import package::maths::curved_ray::{CurvedRay, ray_crossings, ray_point};
import package::maths::functions::angle_between;
import package::medium::phase::tabulated;
import package::rust::{
    AERIAL_STEPS, AEROSOL_MEAN_COSINE, AIR_BLEND_LENGTH, AIR_BLEND_LIMIT, AMBIENT_REACH, FAR, GRAZING_TINT, Light,
    PHASE_AEROSOL, PHASE_RAYLEIGH, PI,
};

// The metres to the volumes and to the sheets, and the volumes' opacity. Shade is sought in the air that they do not hide.
struct Stops {
    distances: vec2f,
    cover: f32,
}

// The air between the camera and some distance.
struct AerialPerspective {
    light: vec3f,
    transmittance: vec3f,
}

// Adds a stretch of air with this source function and optical depth.
fn through_air(total: AerialPerspective, source: vec3f, depth: vec3f) -> AerialPerspective {
    let passed = exp(-depth);
    return AerialPerspective(total.light + total.transmittance * source * (1.0 - passed), total.transmittance * passed);
}

// A long step takes its shade from a wider cascade, which has averaged the shadows that the step passes through.
fn air_blend(jitter: f32, length: f32) -> f32 {
    return fract(4.0 * jitter) + min(length / AIR_BLEND_LENGTH, AIR_BLEND_LIMIT);
}

// What every step has in common, for one light.
struct AirLighting {
    ray: CurvedRay,
    stops: vec2f,
    light: Light,
    // The phase functions of molecules and of aerosol.
    phases: vec2f,
}

// Adds one step to the three totals: single scattering, and skyglow or the light among the clouds.
fn aerial_step(totals: array<AerialPerspective, 3>, lit: AirLighting, stretch: vec2f, shade: AirShade) -> array<AerialPerspective, 3> {
    let ray = lit.ray;
    let middle = 0.5 * (stretch.x + stretch.y);
    let altitude = ray_point(ray, middle).y;
    let sine = dot(lit.light.direction, normalize(vec3f(0.0, 1.0, 0.0) + ray.direction * (middle * ray.bend)));
    let here = air_at(altitude);
    let sun = scaled_sunlight(altitude, sine);
    let direct = sun * shade.sun * (here.rayleigh * lit.phases.x + here.aerosol * lit.phases.y);
    let glow = skyglow(altitude, sine) + sun * (max(sine, 0.0) * lighting.cloud_albedo / (2.0 * PI));
    let diffuse = mix(glow * lit.light.illuminance, shade.ambient + sun * shade.sun * lit.light.illuminance * lighting.fitted.grazing_glow * GRAZING_TINT, shade.among);
    let directed = shade.ambient * shade.among * here.aerosol * max(AEROSOL_MEAN_COSINE * shade.toward, -1.0);
    let source = (direct * lit.light.illuminance + directed + diffuse * (here.rayleigh + here.aerosol)) / (here.extinction + 1e-20);
    let length = stretch.y - stretch.x;
    let before = clamp(lit.stops - stretch.x, vec2f(0.0), vec2f(length));
    return array(
        through_air(totals[0], source, here.extinction * before.x),
        through_air(totals[1], source, here.extinction * before.y),
        through_air(totals[2], source, here.extinction * length),
    );
}

// The aerial perspective up to each of two stops, and up to `reach` metres or space.
// `among_clouds` is the same ray in the layers' space, where its shade is looked up.
fn aerial_perspective(ray: CurvedRay, among_clouds: CurvedRay, stops: Stops, reach: f32, jitter: f32) -> array<AerialPerspective, 3> {
    let last_seen = select(FAR, max(stops.distances.x, stops.distances.y), stops.cover > 0.9999);
    let steps = air_steps(ray, reach, AERIAL_STEPS);
    let leaves_clouds = ray_crossings(among_clouds, max(AMBIENT_REACH * grid.air_top, grid.top)).y;
    var totals: array<AerialPerspective, 3>;
    var index = 0u;
    loop {
        let light = lighting.lights[index];
        let angle = angle_between(ray.direction, light.direction);
        let lit = AirLighting(ray, stops.distances, light, vec2f(tabulated(PHASE_RAYLEIGH, angle).y, tabulated(PHASE_AEROSOL, angle).y));
        totals = array(AerialPerspective(totals[0].light, vec3f(1.0)), AerialPerspective(totals[1].light, vec3f(1.0)), AerialPerspective(totals[2].light, vec3f(1.0)));
        var step = 0u;
        loop {
            let stretch = air_stretch(steps, step);
            let along = select(jitter, 1.0 - jitter, step % 2u == 1u);
            let seen = mix(stretch.y, clamp(stops.distances.x, stretch.x, stretch.y), stops.cover);
            let blend = air_blend(jitter, seen - stretch.x);
            var shade = air_shade(ray_point(among_clouds, stretch.x), ray_point(among_clouds, seen), ray.direction, along, blend);
            if index > 0u {
                shade = AirShade(1.0, vec3f(0.0), shade.among, 0.0);
            }
            totals = aerial_step(totals, lit, stretch, shade);
            step++;
            if step >= AERIAL_STEPS || air_stretch(steps, step).x >= min(leaves_clouds, last_seen) {
                break;
            }
        }
        // Above the clouds there is no shade to look up.
        if step < AERIAL_STEPS && air_stretch(steps, step).x < last_seen {
            loop {
                totals = aerial_step(totals, lit, air_stretch(steps, step), AirShade(1.0, vec3f(0.0), 0.0, 0.0));
                step++;
                if step >= AERIAL_STEPS {
                    break;
                }
            }
        }
        index++;
        if index >= lighting.light_count {
            break;
        }
    }
    return totals;
}
