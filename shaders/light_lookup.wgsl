// Reading the finished light volume. Twin of src/cpu/light_volume.rs, and of the air's shade in src/cpu/shade.rs.

struct Diffuse {
    mean: vec3f,
    lean: vec3f,
    to_sun: f32,
    sparseness: f32,
}

fn diffuse_at(uvw: vec3f) -> Diffuse {
    let radiance = textureSampleLevel(radiance_volume, clamped, uvw, 0.0);
    let flux = textureSampleLevel(flux_volume, clamped, uvw, 0.0);
    return Diffuse(
        radiance.rgb / max(radiance.w, 1.0),
        flux.xyz / (dot(radiance.rgb, LUMA) + 1e-6),
        -SHADOW_SCALE * log(max(flux.w, 1e-4)),
        saturate(1.1 - 0.1 * radiance.w),
    );
}

fn light_at(place: vec2f, level: f32, blend: f32) -> Diffuse {
    let index = cascade_at(place, blend);
    return diffuse_at(cascade_locate(grid.drawn[index], index, place, level));
}

struct Shade {
    sun: f32,
    ambient: vec3f,
    among: f32,
}

fn lifted(point: vec3f, altitude: f32) -> vec3f {
    let to_light = lighting.lights[0].direction;
    return point + to_light * min(max(altitude - point.y, 0.0) / max(to_light.y, 1e-5), lighting.shadow_reach);
}

fn fog_to_cloud(altitude: f32) -> f32 {
    return max(fog_above(altitude) - fog_above(grid.bottom), 0.0) / max(lighting.lights[0].direction.y, 1e-3);
}

fn sun_shade(point: vec3f, blend: f32) -> f32 {
    let entry = lifted(point, grid.bottom);
    let level = max(level_at(point.y), level_at(grid.bottom) + 0.5);
    let sun = exp(-light_at(entry.xz, level, blend).to_sun - fog_to_cloud(point.y));
    return select(1.0, sun, point.y < grid.top && entry.y + 1.0 > grid.bottom);
}

fn air_shade(start: vec3f, end: vec3f, jitter: f32, blend: f32) -> Shade {
    var sun = 0.0;
    var tap = 0u;
    loop {
        sun += sun_shade(mix(start, end, (f32(tap) + jitter) / f32(SHADE_TAPS)), blend);
        tap++;
        if tap >= SHADE_TAPS {
            break;
        }
    }
    let point = mix(start, end, 0.3 + 0.4 * jitter);
    let among = saturate((AMBIENT_REACH - point.y / max(grid.top, 1.0)) / (AMBIENT_REACH - 1.0)) * saturate(grid.top / 100.0);
    return Shade(sun / f32(SHADE_TAPS), light_at(point.xz, level_at(point.y), blend + AMBIENT_BLEND).mean, among);
}
