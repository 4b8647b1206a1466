// What clouds do to the light of the air along a ray. Twin of src/lighting/air_shade.rs, which explains it.

import package::atmosphere::air::{AirSample, air_at};
import package::bindings::{grid, lighting};
import package::lighting::aerial_perspective::{AirLight, AirSource, air_source, clear_scattering};
import package::lighting::light_grid::level_at;
import package::lighting::light_volume::light_at;
import package::lighting::sun_path::sun_shade;
import package::maths::curved_ray::{CurvedRay, ray_crossings, ray_point};
import package::rust::{
    AEROSOL_MEAN_COSINE, AIR_BLEND_LENGTH, AIR_BLEND_LIMIT, AIR_TOP, AMBIENT_BLEND, AMBIENT_LOWEST, AMBIENT_REACH,
    DARKEST_AIR, GRAZING_TINT, SHADE_STANDOFF, SHADE_STEPS, SHADE_TAPS,
};

// The part of a ray that clouds can shade or light, and how it is sliced.
struct ShadedSpan {
    start: f32,
    end: f32,
    // Slices grow with their distance from this many metres before the start.
    standoff: f32,
    // The logarithm of each slice's length over the last one's.
    rate: f32,
}

// The span of a ray through the air that ends at `reach`. `among_clouds` is the same ray in the layers' space.
fn shaded_span(ray: CurvedRay, among_clouds: CurvedRay, reach: f32) -> ShadedSpan {
    let within = ray_crossings(among_clouds, max(AMBIENT_REACH * grid.air_top, grid.top));
    let end = max(min(min(within.y, ray_crossings(ray, AIR_TOP).y), reach), 0.0);
    let start = clamp(within.x, 0.0, end);
    let standoff = SHADE_STANDOFF + start;
    return ShadedSpan(start, end, standoff, log(1.0 + (end - start) / standoff) / f32(SHADE_STEPS));
}

// The metres at which so many slices have ended.
fn span_distance(span: ShadedSpan, slices: f32) -> f32 {
    return span.start + span.standoff * (exp(span.rate * slices) - 1.0);
}

// The slice that ends at a distance, with its fraction. Past the span it nears the last, which is the whole ray's.
fn span_slice(span: ShadedSpan, t: f32) -> f32 {
    let within = log(1.0 + max(t - span.start, 0.0) / span.standoff) / max(span.rate, 1e-9);
    return clamp(within, 1.0, f32(SHADE_STEPS)) - saturate(span.end / max(t, 1e-3));
}

// What clouds do to the light of a stretch of air.
struct AirShade {
    // The key light's transmittance.
    sun: f32,
    // The mean radiance among the clouds, and how far it replaces the clear sky's.
    ambient: vec3f,
    among: f32,
    // That radiance's first moment toward the camera, over its mean.
    toward: f32,
}

// The mean shade of the air between two distances. A long stretch takes it from a wider cascade, which has averaged the
// shadows that the stretch passes through.
fn air_shade(ray: CurvedRay, stretch: vec2f) -> AirShade {
    let blend = min((stretch.y - stretch.x) / AIR_BLEND_LENGTH, AIR_BLEND_LIMIT);
    var sun = 0.0;
    var tap = 0u;
    loop {
        sun += sun_shade(ray_point(ray, mix(stretch.x, stretch.y, (f32(tap) + 0.5) / f32(SHADE_TAPS))), blend);
        tap++;
        if tap >= SHADE_TAPS {
            break;
        }
    }
    let point = ray_point(ray, 0.5 * (stretch.x + stretch.y));
    let among = saturate((AMBIENT_REACH - point.y / max(grid.air_top, 1.0)) / (AMBIENT_REACH - 1.0)) * saturate(grid.air_top / AMBIENT_LOWEST);
    let ambient = light_at(point.xz, level_at(point.y), blend + AMBIENT_BLEND);
    return AirShade(sun / f32(SHADE_TAPS), ambient.mean, among, -dot(ambient.moment, ray.direction));
}

// The radiance that a metre of air scatters toward the camera in that shade.
fn shaded_scattering(source: AirSource, here: AirSample, shade: AirShade) -> vec3f {
    let grazing = source.sunlight * shade.sun * lighting.fitted.grazing_glow * GRAZING_TINT;
    let diffuse = mix(source.glow, shade.ambient + grazing, shade.among);
    let directed = shade.ambient * shade.among * here.aerosol * max(AEROSOL_MEAN_COSINE * shade.toward, -1.0);
    return source.direct * shade.sun + directed + diffuse * (here.rayleigh + here.aerosol);
}

// The light that the air has added to a ray so far: among the clouds, and as it would be with none.
struct AirLights {
    shaded: vec3f,
    clear: vec3f,
    transmittance: vec3f,
}

// Adds a stretch. Only the key light, which is the first, casts shadows.
fn add_stretch(sum: AirLights, ray: CurvedRay, stretch: vec2f, key: AirLight, second: AirLight, key_shade: AirShade) -> AirLights {
    let middle = 0.5 * (stretch.x + stretch.y);
    let here = air_at(ray_point(ray, middle).y);
    let passed = exp(-here.extinction * (stretch.y - stretch.x));
    let weight = sum.transmittance * (1.0 - passed) / (here.extinction + 1e-20);
    var total = AirLights(sum.shaded, sum.clear, sum.transmittance * passed);
    var lit = key;
    var shade = key_shade;
    var index = 0u;
    loop {
        let source = air_source(lit, ray, middle, here);
        total.shaded += weight * shaded_scattering(source, here, shade);
        total.clear += weight * clear_scattering(source, here);
        lit = second;
        shade = AirShade(1.0, vec3f(0.0), shade.among, 0.0);
        index++;
        if index >= lighting.light_count {
            break;
        }
    }
    return total;
}

// The one over the other, after the light `beyond`, which no cloud changes.
fn shade_ratio(sum: AirLights, beyond: vec3f) -> vec4f {
    return vec4f((sum.shaded + beyond + DARKEST_AIR) / (sum.clear + beyond + DARKEST_AIR), 0.0);
}
