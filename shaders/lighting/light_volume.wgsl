// Reading the finished light volume. Twin of src/lighting/light_volume.rs.

import package::bindings::{clamped, drawn_cascade, flux_volume, radiance_volume};
import package::lighting::cascades::{VOLUME_SIZE, cascade_locate};
import package::lighting::light_grid::cascade_at;
import package::rust::{BURIED_WEIGHT, LUMA, SHADOW_SCALE};

// The light at a point of the volume.
struct Diffuse {
    // Mean radiance, and three times the mean direction in which it travels.
    mean: vec3f,
    moment: vec3f,
    // The delta-scaled optical depth to the key light.
    to_sun: f32,
}

// The light at a place and level of one cascade, with the cells' weights divided out.
fn diffuse_in(cascade: u32, place: vec2f, level: f32) -> Diffuse {
    let uvw = cascade_locate(drawn_cascade(cascade), cascade, place, level) / vec3f(VOLUME_SIZE);
    let radiance = textureSampleLevel(radiance_volume, clamped, uvw, 0.0);
    let flux = textureSampleLevel(flux_volume, clamped, uvw, 0.0);
    return Diffuse(
        radiance.rgb / max(radiance.w, BURIED_WEIGHT),
        flux.xyz / (dot(radiance.rgb, LUMA) + 1e-6),
        -SHADOW_SCALE * log(max(flux.w, 1e-4)),
    );
}

// The light at a place and level. `blend` dithers the choice of cascade.
fn light_at(place: vec2f, level: f32, blend: f32) -> Diffuse {
    return diffuse_in(cascade_at(place, blend), place, level);
}
