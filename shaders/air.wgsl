// The clear atmosphere. Twin of src/optics/air.rs.

struct AirSample {
    rayleigh: vec3f,
    aerosol: vec3f,
    extinction: vec3f,
}

fn horizon(altitude: f32) -> f32 {
    let ratio = max(altitude, 0.0) / (EARTH_RADIUS + max(altitude, 0.0));
    return -sqrt(ratio * (2.0 - ratio));
}

fn air_at(height: f32) -> AirSample {
    let altitude = max(height, 0.0);
    let rayleigh = RAYLEIGH * (lighting.air * exp(-altitude / RAYLEIGH_HEIGHT));
    let aerosol = AEROSOL * (lighting.air * lighting.haze * exp(-altitude / AEROSOL_HEIGHT));
    let ozone = OZONE * (lighting.air * max(1.0 - abs(altitude - 25000.0) / 15000.0, 0.0));
    return AirSample(rayleigh, aerosol * AEROSOL_ALBEDO, rayleigh + aerosol + ozone);
}

fn thinned_sunlight(altitude: f32, sine: f32) -> vec3f {
    let above = sine - horizon(altitude);
    let share = sqrt(max(vec2f(above / (1.0 - horizon(altitude)), altitude / AIR_TOP), vec2f(0.0)));
    let depth = textureSampleLevel(air_depth, clamped, table_uv(share, DEPTH_SIZE), 0.0);
    return exp(AEROSOL / AEROSOL.y * AEROSOL_PEAK * depth.w - depth.rgb) * smoothstep(-DISC_RADIUS, DISC_RADIUS, above);
}

fn skyglow(altitude: f32, sine: f32) -> vec3f {
    let share = vec2f((sqrt(abs(sine)) * sign(sine) + 0.7) / 1.7, sqrt(max(altitude, 0.0) / AIR_TOP));
    return exp(textureSampleLevel(air_glow, clamped, table_uv(share, GLOW_SIZE), 0.0).rgb);
}

fn key_light(point: vec3f) -> vec3f {
    let key = lighting.lights[0];
    return key.illuminance * key.on_clouds * thinned_sunlight(point.y, dot(key.direction, local_up(point)));
}
