// The clear atmosphere. Twin of src/atmosphere/air.rs.

import package::bindings::{air_depth, air_glow, clamped, lighting};
import package::maths::functions::table_uv;
import package::rust::{
    AEROSOL, AEROSOL_ALBEDO, AEROSOL_HEIGHT, AEROSOL_PEAK, AIR_TOP, DEPTH_SIZE, DISC_RADIUS, EARTH_RADIUS, GLOW_DEEPEST,
    GLOW_SIZE, OZONE, OZONE_ALTITUDE, OZONE_HALF_DEPTH, RAYLEIGH, RAYLEIGH_HEIGHT,
};

// Scattering by molecules and by aerosol, and all extinction, per metre.
struct AirSample {
    rayleigh: vec3f,
    aerosol: vec3f,
    extinction: vec3f,
}

// The sine of the horizon's elevation from an altitude.
fn horizon(altitude: f32) -> f32 {
    let ratio = max(altitude, 0.0) / (EARTH_RADIUS + max(altitude, 0.0));
    return -sqrt(ratio * (2.0 - ratio));
}

// The air at an altitude.
fn air_at(height: f32) -> AirSample {
    let altitude = max(height, 0.0);
    let rayleigh = RAYLEIGH * (lighting.air * exp(-altitude / RAYLEIGH_HEIGHT));
    let aerosol = AEROSOL * (lighting.air * lighting.haze * exp(-altitude / AEROSOL_HEIGHT));
    let ozone = OZONE * (lighting.air * max(1.0 - abs(altitude - OZONE_ALTITUDE) / OZONE_HALF_DEPTH, 0.0));
    return AirSample(rayleigh, aerosol * AEROSOL_ALBEDO, rayleigh + aerosol + ozone);
}

// The share of a light at this sine that reaches an altitude, with the aureole round its disc.
fn scaled_sunlight(altitude: f32, sine: f32) -> vec3f {
    let above = sine - horizon(altitude);
    let share = sqrt(max(vec2f(above / (1.0 - horizon(altitude)), altitude / AIR_TOP), vec2f(0.0)));
    let depth = textureSampleLevel(air_depth, clamped, table_uv(share, DEPTH_SIZE), 0.0);
    return exp(AEROSOL / AEROSOL.y * AEROSOL_PEAK * depth.w - depth.rgb) * smoothstep(-DISC_RADIUS, DISC_RADIUS, above);
}

// The mean radiance of light scattered more than once in clear air, for a unit light (Hillaire 2020).
fn skyglow(altitude: f32, sine: f32) -> vec3f {
    let share = vec2f((sqrt(abs(sine)) * sign(sine) + GLOW_DEEPEST) / (1.0 + GLOW_DEEPEST), sqrt(max(altitude, 0.0) / AIR_TOP));
    return exp(textureSampleLevel(air_glow, clamped, table_uv(share, GLOW_SIZE), 0.0).rgb);
}
