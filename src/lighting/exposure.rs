//! Automatic exposure: a smooth function of the scene, so that it never hunts and a frame depends on nothing else.

use super::lights::Lighting;
use crate::atmosphere::air::Air;
use crate::atmosphere::moon::uneclipsed;
use crate::maths::functions::{LUMA, PI, saturate};
use crate::medium::whole::Medium;
use crate::scene::Scene;

// The numbers in this file are set by eye, unless a law is named.
const NOON_LUX: f32 = 100_000.0;
/// A moonless night, which is as dark as exposure follows.
const DARKEST_LUX: f32 = 0.01;
/// How fully exposure makes up for darkness: dusk and night still look dimmer than day.
const ADAPTATION: f32 = 0.885;

/// An eclipse is too quick for the eye to follow, so this power of its dimming stays in the picture. Set by eye.
const ECLIPSE_SHOWN: f32 = 0.2;

/// The share of daylight that gets down through the clouds to the camera, by a two-stream estimate.
fn cloud_transmission(scene: &Scene, medium: &Medium) -> f32 {
    let altitude = scene.camera.position.y as f32;
    let through = medium.clouds().iter().map(|cloud| {
        let cover = (cloud.coverage * medium.open_share(cloud, altitude)).powi(3);
        let overhead = saturate((cloud.top() - altitude) / cloud.thickness.max(100.0));
        let scattered = 0.75 * (1.0 - cloud.optics.anisotropy) * cloud.typical_depth * overhead;
        1.0 - cover * scattered / (1.0 + scattered)
    });
    through.product::<f32>().max(0.002)
}

/// The lux that the exposure is set for.
pub fn metered_lux(scene: &Scene, medium: &Medium, lighting: &Lighting, air: &Air) -> f32 {
    let altitude = (scene.camera.position.y as f32).min(4000.0);
    let lights = lighting.lights[..lighting.light_count as usize].iter();
    // Sunlit cloud is what must not burn out, and it stands above the thickest air and faces a low sun.
    let direct = lights.map(|light| {
        let sine = light.direction.y;
        (light.illuminance * air.sunlight(altitude + 1500.0, sine)).dot(LUMA) * (0.62 + 0.38 * sine.max(0.0))
    });
    let skylight = PI * lighting.skylight(air, altitude)[0].dot(LUMA);
    let low_sun = saturate(1.0 - 4.0 * scene.sun.elevation.to_radians().sin() as f32);
    (direct.sum::<f32>() + skylight * (1.0 + 4.0 * low_sun)) * cloud_transmission(scene, medium).powf(0.35)
        / uneclipsed(scene).powf(ECLIPSE_SHOWN)
        + DARKEST_LUX
}

/// What a luminance in cd/m² is multiplied by, so that sunlit cloud is near 1.
pub fn automatic_exposure(lux: f32) -> f32 {
    6.1 / (NOON_LUX * (lux / NOON_LUX).powf(ADAPTATION))
}

/// The same for an exposure value, by ISO 12232's saturation speed.
pub fn manual_exposure(ev100: f64) -> f32 {
    (1.0 / (1.2 * ev100.exp2())) as f32
}

/// How far the eye has gone over to its rods, which see the night blue and pale.
pub fn night_vision(lux: f32) -> f32 {
    saturate((1.0 - lux.log10()) / 2.0)
}
