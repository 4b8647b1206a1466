// Aerial perspective: the light that clear air adds to a ray and takes from it.
// Twin of src/lighting/aerial_perspective.rs.

import package::atmosphere::air::{AirSample, air_at, scaled_sunlight, skyglow};
import package::atmosphere::air_steps::{air_steps, air_stretch};
import package::bindings::{light_source, lighting};
import package::maths::curved_ray::{CurvedRay, ray_point};
import package::maths::functions::angle_between;
import package::medium::phase::tabulated;
import package::rust::{AERIAL_STEPS, Light, PHASE_AEROSOL, PHASE_RAYLEIGH, PI};

// The air between the camera and some distance.
struct AerialPerspective {
    light: vec3f,
    transmittance: vec3f,
}

// One light, as the air along one ray scatters it.
struct AirLight {
    light: Light,
    // The phase functions of molecules and of aerosol.
    phases: vec2f,
}

// What one light gives the air at a point.
struct AirSource {
    // Its illuminance, and the radiance that a metre of air scatters of that toward the camera.
    sunlight: vec3f,
    direct: vec3f,
    // The mean radiance of what has been scattered before.
    glow: vec3f,
}

// Adds a stretch of air with this source function and optical depth.
fn through_air(total: AerialPerspective, source: vec3f, depth: vec3f) -> AerialPerspective {
    let passed = exp(-depth);
    return AerialPerspective(total.light + total.transmittance * source * (1.0 - passed), total.transmittance * passed);
}

// A light for a ray that goes in this direction.
fn air_light(light: Light, direction: vec3f) -> AirLight {
    let angle = angle_between(direction, light.direction);
    return AirLight(light, vec2f(tabulated(PHASE_RAYLEIGH, angle).y, tabulated(PHASE_AEROSOL, angle).y));
}

// What a light gives the air `here`, which is `t` metres along a ray.
fn air_source(lit: AirLight, ray: CurvedRay, t: f32, here: AirSample) -> AirSource {
    let altitude = max(ray_point(ray, t).y, 0.0);
    let sine = dot(lit.light.direction, normalize(vec3f(0.0, 1.0, 0.0) + ray.direction * (t * ray.bend)));
    let sunlight = scaled_sunlight(altitude, sine) * lit.light.illuminance;
    let glow = skyglow(altitude, sine) * lit.light.illuminance + sunlight * (max(sine, 0.0) * lighting.cloud_albedo / (2.0 * PI));
    return AirSource(sunlight, sunlight * (here.rayleigh * lit.phases.x + here.aerosol * lit.phases.y), glow);
}

// The radiance that a metre of air scatters toward the camera where no cloud is near.
fn clear_scattering(source: AirSource, here: AirSample) -> vec3f {
    return source.direct + source.glow * (here.rayleigh + here.aerosol);
}

// The aerial perspective up to each of three distances, the last of which is the furthest. The air ends at `reach`.
fn aerial_perspective(ray: CurvedRay, stops: vec3f, reach: f32) -> array<AerialPerspective, 3> {
    let steps = air_steps(ray, reach, AERIAL_STEPS);
    var totals: array<AerialPerspective, 3>;
    var index = 0u;
    loop {
        let lit = air_light(light_source(index), ray.direction);
        totals = array(AerialPerspective(totals[0].light, vec3f(1.0)), AerialPerspective(totals[1].light, vec3f(1.0)), AerialPerspective(totals[2].light, vec3f(1.0)));
        var step = 0u;
        loop {
            let stretch = air_stretch(steps, step);
            let middle = 0.5 * (stretch.x + stretch.y);
            let here = air_at(ray_point(ray, middle).y);
            let source = clear_scattering(air_source(lit, ray, middle, here), here) / (here.extinction + 1e-20);
            let before = clamp(stops, vec3f(stretch.x), vec3f(max(stretch.x, stretch.y))) - stretch.x;
            totals = array(
                through_air(totals[0], source, here.extinction * before.x),
                through_air(totals[1], source, here.extinction * before.y),
                through_air(totals[2], source, here.extinction * before.z),
            );
            step++;
            if step >= AERIAL_STEPS || stretch.y >= stops.z {
                break;
            }
        }
        index++;
        if index >= lighting.light_count {
            break;
        }
    }
    return totals;
}
