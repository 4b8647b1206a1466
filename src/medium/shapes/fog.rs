//! The layer of fog, haze, smoke or dust that meets a visibility. Twin of `shaders/medium/shapes/fog.wgsl`.

use super::precipitation::OBSCURANT_STANDOFF;
use super::sample::ShapeSample;
use crate::maths::functions::{mix, saturate};
use crate::maths::layout::shared_constants;
use crate::medium::cloud::{Cloud, FORM_FOG};
use crate::medium::mask::{MaskLookup, NO_MASK};
use crate::medium::optics::Optics;
use crate::scene::Obscuration;
use glam::{Vec3, vec3};

shared_constants! {
    /// The upper share of the layer over which it thins away. Set by eye.
    FOG_TAPER: f32 = 0.6;
}

/// The layer that has this extinction per metre at the ground, where the visibility is `visibility`.
pub fn fog_cloud(kind: Obscuration, extinction: f32, visibility: f32) -> Cloud {
    // Depths, colours and mean cosines are set by eye, within what is usual. As fog thins into mist it is deeper,
    // and its droplets are smaller and scatter more widely.
    let mistiness = saturate((visibility / 100.0).log(20.0));
    let (thickness, albedo, anisotropy) = match kind {
        Obscuration::Fog => (450.0 * (visibility / 200.0).powf(0.25), Vec3::ONE, mix(0.84, 0.7, mistiness)),
        Obscuration::Haze => (1800.0, vec3(0.96, 0.95, 0.93), 0.7),
        Obscuration::Smoke => (1400.0, vec3(0.9, 0.86, 0.79), 0.62),
        Obscuration::Dust => (2000.0, vec3(0.99, 0.96, 0.895), 0.72),
    };
    Cloud {
        optics: Optics { tint: albedo.y - albedo, ..Optics::analytic(anisotropy, albedo.y) },
        mask: MaskLookup { slice: NO_MASK, ..MaskLookup::default() },
        form: FORM_FOG,
        thickness,
        extinction,
        scale: thickness,
        coverage: 1.0,
        typical_depth: extinction * thickness * (1.0 - 0.5 * FOG_TAPER),
        standoff: OBSCURANT_STANDOFF,
        ..Cloud::default()
    }
}

#[inline]
pub fn fog_shape(cloud: &Cloud, point: Vec3) -> ShapeSample {
    ShapeSample::smooth((1.0 - point.y / cloud.thickness) / FOG_TAPER, cloud.extinction, 0.0)
}
