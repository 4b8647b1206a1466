//! Rain and snow: their cloud's own pattern, drawn out downward and slanted.
//! Twin of `shaders/medium/shapes/precipitation.wgsl`.

use super::genera::Genus;
use super::genus::{BILLOW_RISE, GenusShape};
use super::sample::{Footprint, ShapeSample};
use super::weather_field::{Lookup, Placement, WeatherField};
use crate::maths::layout::{shared_constants, shared_struct};
use crate::medium::cloud::{Cloud, FORM_PRECIPITATION};
use crate::medium::mask::Masking;
use crate::medium::noise::billows::BILLOW_MEAN;
use crate::medium::noise::patterns::PATTERNS;
use crate::medium::optics::Optics;
use crate::medium::phase::{DIFFRACTED, PHASE_DROPLETS, PHASE_RAINDROPS};
use crate::scene::{Layer, Precipitation};
use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

/// The `standoff` of precipitation and fog, in metres. Set by eye.
pub const OBSCURANT_STANDOFF: f32 = 2000.0;

// The look of precipitation, set by eye. Lengths are in units of the layer's `scale`.
const STREAK_PERIOD: f32 = 0.9;
/// How many times taller than wide the streaks are.
const STREAK_HEIGHT: f32 = 14.0;
/// How far the streaks eat into a shaft's side, and the depth over which it reaches its full rate.
const STREAK_DEPTH: f32 = 0.3;
const SHAFT_EDGE: f32 = 0.15;
/// The wind near the ground lags the cloud's by about this share, which is what slants a shaft.
const SHEAR: f64 = 0.3;
const STEEPEST_SLANT: f64 = 1.2;

/// It reaches into its cloud, whose base is ragged, by at most this share of the cloud's thickness.
const DEEPEST_OVERLAP: f32 = 0.1;
/// A snowflake's mean cosine, which is that of any rough ice.
const SNOW_ANISOTROPY: f32 = 0.8;

shared_constants! {
    /// How much the streaks vary the extinction inside a shaft, for each unit of the pattern. Set by eye.
    STREAK_CONTRAST: f32 = 1.5;
}
/// The most that the extinction can be, over its mean.
pub const DENSEST_STREAK: f32 = 1.0 + STREAK_CONTRAST * BILLOW_MEAN;

shared_struct! {
    /// Lengths are in metres.
    PrecipitationShape {
        field: WeatherField,
        /// Periods a metre, and the camera's place in the pattern.
        streak_frequency: Vec3,
        streak_offset: Vec3,
        /// How fast a shaft's side can near a ray that moves level, up and down.
        side_slopes: Vec3,
        /// Metres downwind for each metre of height.
        slant: Vec2,
        streak_depth: f32,
        edge: f32,
    }
}

/// What falls from a layer whose own cloud and shape are given.
pub fn precipitation(
    cloud: &Cloud,
    shape: &GenusShape,
    layer: &Layer,
    placement: &Placement,
) -> (Cloud, PrecipitationShape) {
    let (genus, scale) = (Genus::of(layer.kind), cloud.scale);
    // Metres a second, and how the pieces scatter.
    let (fall_speed, optics) = match layer.falls_as {
        Precipitation::Rain => (6.0, Optics::tabulated(PHASE_RAINDROPS, 1.0)),
        Precipitation::Drizzle => (2.0, Optics::tabulated(PHASE_DROPLETS, 1.0)),
        Precipitation::Snow => (1.0, Optics::analytic(SNOW_ANISOTROPY, 1.0)),
    };
    let thickness = cloud.base + cloud.thickness * genus.base_relief.min(DEEPEST_OVERLAP);
    let extinction = (layer.falls_as.extinction(layer.precipitation) * layer.density.min(1.0)) as f32;
    let fall = Cloud {
        // Removing g², as for cloud, would take in the refracted lobe and wash the shafts out.
        optics: optics.with_peak(DIFFRACTED),
        form: FORM_PRECIPITATION,
        base: 0.0,
        thickness,
        extinction,
        typical_depth: extinction * thickness,
        standoff: OBSCURANT_STANDOFF,
        ..*cloud
    };

    let slant = placement.downwind * (SHEAR * placement.wind_speed / fall_speed).min(STEEPEST_SLANT);
    // The pattern is shifted so that the top of a shaft lies under its cloud.
    let placement = Placement { origin: placement.origin + slant * layer.height, ..*placement };
    let streak_frequency = vec3(1.0, 1.0 / STREAK_HEIGHT, 1.0) / (STREAK_PERIOD * scale);
    let steepness = slant.as_vec2().length();
    let shafts = PrecipitationShape {
        field: WeatherField::new(&genus, scale, shape.field.threshold + genus.precipitating_depth * scale, &placement),
        streak_frequency,
        streak_offset: placement.wrapped(Lookup::Billows, placement.in_rising_pattern(streak_frequency, BILLOW_RISE)),
        side_slopes: vec3(1.0, steepness, steepness) * shape.slopes.sides.x,
        slant: slant.as_vec2(),
        streak_depth: STREAK_DEPTH * scale,
        edge: SHAFT_EDGE * scale,
    };
    (fall, shafts)
}

/// Precipitation at a point between the ground and its cloud.
#[inline]
pub fn precipitation_shape(
    cloud: &Cloud,
    shape: &PrecipitationShape,
    point: Vec3,
    masking: Masking,
    footprint: Footprint,
) -> ShapeSample {
    let upright = point - (shape.slant * point.y).extend(0.0).xzy();
    let cover = shape.field.cover(&shape.field.weather_at(upright.xz())).min(masking.signed_distance);
    let streak = PATTERNS.billows.tiled_3d(upright * shape.streak_frequency + shape.streak_offset).y;
    ShapeSample::smooth(
        (cover - masking.threshold_rise - streak * shape.streak_depth) / shape.edge,
        cloud.extinction * (1.0 + STREAK_CONTRAST * (BILLOW_MEAN - streak)).max(0.0),
        -cover / shape.side_slopes.dot(footprint.speeds),
    )
}
