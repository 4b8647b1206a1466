//! The cirrus genera: streaks and grains on one plane. Twin of `shaders/medium/shapes/fibres.wgsl`.

use super::genera::Genus;
use super::weather_field::{Lookup, Placement, WeatherField};
use crate::maths::functions::saturate;
use crate::maths::layout::{shared_constants, shared_struct};
use crate::medium::cloud::Cloud;
use crate::medium::noise::patterns::PATTERNS;
use glam::{Vec2, Vec3Swizzles, Vec4Swizzles};

shared_constants! {
    // All set by eye.
    /// How far the climate, and the weather's own noise, bend the streaks, in their periods.
    STREAK_CLIMATE_WARP: f32 = 0.064;
    STREAK_WEATHER_WARP: f32 = 0.004;
    /// The streaks have faded out when a pixel is this many of their cells wide.
    STREAK_FADE: f32 = 1.2;
}

shared_struct! {
    FibreShape {
        field: WeatherField,
        /// The metres that streaks and grains count for, the camera's place in their pattern, and its frequency over
        /// the weather's.
        weights: Vec2,
        offset: Vec2,
        frequency: f32,
    }
}

impl FibreShape {
    pub fn new(genus: &Genus, scale: f32, placement: &Placement) -> Self {
        let camera = placement.pattern_from_world(genus, scale) * placement.origin;
        Self {
            // A sheet's threshold is taken off its noise afterwards.
            field: WeatherField::new(genus, scale, 0.0, placement),
            weights: Vec2::new(genus.streaks, genus.grains) * scale,
            offset: placement.wrapped(Lookup::Streaks, (camera * f64::from(genus.streak_frequency)).extend(0.0)).xy(),
            frequency: genus.streak_frequency,
        }
    }
}

/// The sheet's noise at a place, in units of its `scale`, without the streaks that a pixel of this width cannot show.
pub fn fibre_noise(cloud: &Cloud, shape: &FibreShape, place: Vec2, pixel_width: f32) -> f32 {
    let here = shape.field.weather_at(place);
    let bend = here.climate.yx() * STREAK_CLIMATE_WARP + here.weather.zz() * STREAK_WEATHER_WARP;
    let fibres = PATTERNS.fibres.tiled(shape.field.pattern_at(place) * shape.frequency + shape.offset + bend);
    let resolved = saturate(STREAK_FADE - pixel_width * shape.frequency / cloud.scale);
    (shape.field.cover(&here) + resolved * fibres.dot(shape.weights)) / cloud.scale
}
