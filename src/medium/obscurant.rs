//! Precipitation, fog, smoke and dust: the faint, smooth media under the clouds. Twin of `shaders/obscurant.wgsl`.

use super::billows::BILLOW_MEAN;
use super::cloud::{Cloud, FORM_OBSCURATION, FORM_PRECIPITATION, NO_MASK, Placement};
use super::genus::Genus;
use super::mask::Masking;
use super::patterns::PATTERNS;
use super::shape::{Shape, Sight, weather_at};
use crate::maths::{mix, saturate};
use crate::optics::phase::{self, PHASE_ANALYTIC, PHASE_DROPLETS, PHASE_RAINDROPS};
use crate::scene::{Layer, Obscuration, Precipitation};
use glam::{Vec3, Vec3Swizzles, vec3};

/// The share of what precipitation scatters that is taken to go straight on: diffraction, which is half of what any
/// large particle scatters. Removing `g²`, as for droplets, would take in the refracted lobe and wash the shafts out.
const DIFFRACTED: f32 = 0.5;
/// The upper share of a layer of fog over which it thins away. Set by eye.
pub const FOG_TAPER: f32 = 0.6;

// The look of precipitation, set by eye. Lengths are in units of the layer's `scale`.
const STREAK_PERIOD: f32 = 0.9;
/// How many times taller than wide the streaks are.
const STREAK_HEIGHT: f32 = 14.0;
/// How far the streaks eat into a shaft's side, and the depth over which it reaches its full rate.
const STREAK_DEPTH: f32 = 0.3;
const SHAFT_EDGE: f32 = 0.15;
/// How much the streaks vary the extinction inside a shaft, for each unit of the pattern.
pub const STREAK_CONTRAST: f32 = 1.5;
/// The wind near the ground lags the cloud's by about this share, which is what slants a shaft.
const SHEAR: f64 = 0.3;
const STEEPEST_SLANT: f64 = 1.2;

impl Cloud {
    /// What falls from a layer whose cloud is `parent`: the same pattern, drawn out downward and slanted.
    pub fn precipitation(parent: &Cloud, layer: &Layer, genus: &Genus, placement: &Placement) -> Self {
        // Metres a second, and how the pieces scatter. A snowflake has as smooth a lobe as any rough ice.
        let (fall_speed, phase, anisotropy) = match layer.falls_as {
            Precipitation::Rain => (6.0, PHASE_RAINDROPS, phase::TABLE.mean_cosine[PHASE_RAINDROPS as usize]),
            Precipitation::Drizzle => (2.0, PHASE_DROPLETS, phase::TABLE.mean_cosine[PHASE_DROPLETS as usize]),
            Precipitation::Snow => (1.0, PHASE_ANALYTIC, 0.8),
        };
        let slant = placement.downwind * (SHEAR * placement.wind_speed / fall_speed).min(STEEPEST_SLANT);
        // It reaches a little into the cloud, whose base is ragged.
        let thickness = parent.base + parent.thickness * genus.relief.x.min(0.1);
        let mut cloud = Self {
            form: FORM_PRECIPITATION,
            base: 0.0,
            thickness,
            threshold: parent.threshold + genus.precipitating_depth * parent.scale,
            extinction: (layer.falls_as.extinction(layer.precipitation) * layer.density.min(1.0)) as f32,
            billow_frequency: vec3(1.0, 1.0 / STREAK_HEIGHT, 1.0) / (STREAK_PERIOD * parent.scale),
            billow_depth: STREAK_DEPTH * parent.scale,
            edge: glam::Vec2::splat(SHAFT_EDGE * parent.scale),
            albedo: 1.0,
            phase,
            anisotropy,
            ..*parent
        };
        cloud.typical_depth = cloud.extinction * thickness;
        cloud.remove_peak(DIFFRACTED);
        cloud.place(genus, &Placement { origin: placement.origin + slant * layer.height, ..*placement });
        let level = parent.side_slope.x;
        cloud.lean = slant.as_vec2();
        cloud.side_slope = vec3(1.0, cloud.lean.length(), cloud.lean.length()) * level;
        cloud
    }

    /// The layer on the ground that has this extinction per metre there, where the visibility is `visibility`.
    pub fn obscuration(kind: Obscuration, extinction: f32, visibility: f32) -> Self {
        // Depths, colours and mean cosines are set by eye, within what is usual. As fog thins into mist it is deeper,
        // and its droplets are smaller and scatter more widely.
        let mistiness = saturate((visibility / 100.0).log(20.0));
        let (thickness, albedo, anisotropy) = match kind {
            Obscuration::Fog => (450.0 * (visibility / 200.0).powf(0.25), Vec3::ONE, mix(0.84, 0.7, mistiness)),
            Obscuration::Haze => (1800.0, vec3(0.96, 0.95, 0.93), 0.7),
            Obscuration::Smoke => (1400.0, vec3(0.9, 0.86, 0.79), 0.62),
            Obscuration::Dust => (2000.0, vec3(0.99, 0.96, 0.895), 0.72),
        };
        let mut cloud = Self {
            form: FORM_OBSCURATION,
            mask: NO_MASK,
            thickness,
            scale: thickness,
            extinction,
            coverage: 1.0,
            typical_depth: extinction * thickness * (1.0 - 0.5 * FOG_TAPER),
            albedo: albedo.y,
            tint: albedo.y - albedo,
            phase: PHASE_ANALYTIC,
            anisotropy,
            ..Self::default()
        };
        cloud.remove_peak(cloud.anisotropy.powi(2));
        cloud
    }
}

/// Precipitation or an obscuration, at a point between the ground and its top.
#[inline]
pub fn obscurant_shape(cloud: &Cloud, point: Vec3, masking: Masking, sight: Sight) -> Shape {
    if cloud.form == FORM_OBSCURATION {
        let depth = (1.0 - point.y / cloud.thickness) / FOG_TAPER;
        return Shape { depth, extinction: cloud.extinction, clearance: 0.0, crease: 0.0 };
    }
    let upright = point - (cloud.lean * point.y).extend(0.0).xzy();
    let (climate, weather) = weather_at(cloud, cloud.pattern_at(upright.xz()));
    let cover = (weather.dot(cloud.weights) + climate.z * cloud.clump - cloud.threshold).min(masking.room);
    let streak = PATTERNS.billows.tiled_3d(upright * cloud.billow_frequency + cloud.billow_offset).y;
    Shape {
        depth: (cover - masking.threshold_rise - streak * cloud.billow_depth) / cloud.edge.x,
        extinction: cloud.extinction * (1.0 + STREAK_CONTRAST * (BILLOW_MEAN - streak)).max(0.0),
        clearance: -cover / cloud.side_slope.dot(sight.pace),
        crease: 0.0,
    }
}

/// The most that a cloud's extinction can be anywhere.
pub fn greatest_extinction(cloud: &Cloud) -> f32 {
    cloud.extinction * if cloud.form == FORM_PRECIPITATION { 1.0 + STREAK_CONTRAST * BILLOW_MEAN } else { 1.0 }
}
