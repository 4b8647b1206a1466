// Reading the finished light volume. Twin of src/lighting/light_volume.rs.

import package::bindings::{clamped, flux_volume, grid, radiance_volume};
import package::lighting::light_grid::{cascade_at, cascade_locate};
import package::rust::{CLOUDY_WEIGHT, LUMA, SHADOW_SCALE};

// The light at a point of the volume.
struct Diffuse {
    // Mean radiance, and three times the mean direction in which it travels.
    mean: vec3f,
    moment: vec3f,
    // The delta-scaled optical depth to the key light.
    to_sun: f32,
    // 1 where the cells hold no cloud, and 0 where they are thick with it.
    sparseness: f32,
}

// The light at a texture coordinate, with the cells' weights divided out.
fn diffuse_at(uvw: vec3f) -> Diffuse {
    let radiance = textureSampleLevel(radiance_volume, clamped, uvw, 0.0);
    let flux = textureSampleLevel(flux_volume, clamped, uvw, 0.0);
    return Diffuse(
        radiance.rgb / max(radiance.w, 1.0),
        flux.xyz / (dot(radiance.rgb, LUMA) + 1e-6),
        -SHADOW_SCALE * log(max(flux.w, 1e-4)),
        saturate(1.0 - (radiance.w - 1.0) / CLOUDY_WEIGHT),
    );
}

// The light at a place and level. `blend` dithers the choice of cascade.
fn light_at(place: vec2f, level: f32, blend: f32) -> Diffuse {
    let index = cascade_at(place, blend);
    return diffuse_at(cascade_locate(grid.drawn[index], index, place, level));
}
