// Reading the finished light volume. Twin of src/cpu/light_volume.rs.

struct Diffuse {
    mean: vec3f,
    lean: vec3f,
    to_sun: f32,
}

fn diffuse_at(uvw: vec3f) -> Diffuse {
    let radiance = textureSampleLevel(radiance_volume, clamped, uvw, 0.0);
    let flux = textureSampleLevel(flux_volume, clamped, uvw, 0.0);
    return Diffuse(radiance.rgb / max(radiance.w, 1.0), flux.xyz / (dot(radiance.rgb, LUMA) + 1e-6), -SHADOW_SCALE * log(max(flux.w, 1e-4)));
}

fn light_at(place: vec2f, level: f32, blend: f32) -> Diffuse {
    let index = cascade_at(place, blend);
    return diffuse_at(cascade_locate(grid.drawn[index], index, place, level));
}
