//! The 2D field that says where a layer has cloud. Twin of `shaders/medium/shapes/weather_field.wgsl`.

use super::genera::Genus;
use crate::maths::layout::shared_struct;
use crate::maths::random::Random;
use crate::medium::noise::patterns::PATTERNS;
use crate::medium::noise::weather::{CLIMATE_RATIO, CLIMATE_WARP, WEATHER_PERIOD};
use glam::{DMat2, DVec2, DVec3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

/// The climate slides through the weather at this many metres a second, so that clouds grow and dissolve. Set by eye.
const CLIMATE_SLIDE: DVec2 = DVec2::new(5.6, 4.2);

/// Where and when a layer's patterns are looked at.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub seed: u64,
    pub time: f64,
    /// The camera's place among the drifting clouds.
    pub origin: DVec2,
    pub downwind: DVec2,
    pub wind_speed: f64,
}

/// The patterns that a layer looks up, each of which its seed shifts by another amount.
#[derive(Clone, Copy)]
pub enum Lookup {
    Weather,
    Climate,
    Streaks,
    Billows,
    Detail,
}

impl Placement {
    /// An offset in periods, shifted by the seed and wrapped while it is still f64, so that detail holds at any
    /// distance and time.
    pub fn wrapped(&self, lookup: Lookup, offset: DVec3) -> Vec3 {
        let mut random = Random::new(self.seed);
        // The first number is the pattern's turn.
        random.unit();
        let shift = std::iter::repeat_with(|| random.vector()).nth(lookup as usize).unwrap_or_default();
        (offset + shift.as_dvec3()).fract_gl().as_vec3()
    }

    /// The camera's place in a 3D pattern of this frequency, which rises at `speed` metres a second.
    pub fn in_rising_pattern(&self, frequency: Vec3, speed: f64) -> DVec3 {
        DVec3::new(self.origin.x, -speed * self.time, self.origin.y) * frequency.as_dvec3()
    }

    /// From metres to periods of the weather. A stretched genus lies along the wind, and any other at a seeded angle.
    pub fn pattern_from_world(&self, genus: &Genus, scale: f32) -> DMat2 {
        let turned = DVec2::from_angle(f64::from(Random::new(self.seed).unit()) * std::f64::consts::TAU);
        let along = if genus.stretch > 1.0 { self.downwind.normalize_or(DVec2::X) } else { turned };
        DMat2::from_cols(along / f64::from(genus.stretch), along.perp()).transpose()
            * (f64::from(scale) * f64::from(WEATHER_PERIOD)).recip()
    }
}

shared_struct! {
    WeatherField {
        /// The metres that thermals, cells, Perlin noise and storms each count for.
        weights: Vec4,
        /// The periods of the pattern that a metre east, and a metre south, move by.
        per_east: Vec2,
        per_south: Vec2,
        weather_offset: Vec2,
        climate_offset: Vec2,
        /// The metres that the climate counts for, which gathers the cloud into crowds and clearings.
        clump: f32,
        /// The metres taken off everywhere, which sets the coverage.
        threshold: f32,
    }
}

/// The two patterns at one place.
#[derive(Clone, Copy)]
pub struct Weather {
    pub climate: Vec4,
    pub weather: Vec4,
}

impl WeatherField {
    pub fn new(genus: &Genus, scale: f32, threshold: f32, placement: &Placement) -> Self {
        let matrix = placement.pattern_from_world(genus, scale);
        let camera = matrix * placement.origin;
        let slide = CLIMATE_SLIDE * placement.time / (f64::from(scale) * f64::from(WEATHER_PERIOD));
        Self {
            weights: genus.weights * scale,
            per_east: matrix.x_axis.as_vec2(),
            per_south: matrix.y_axis.as_vec2(),
            weather_offset: placement.wrapped(Lookup::Weather, camera.extend(0.0)).xy(),
            climate_offset: placement
                .wrapped(Lookup::Climate, ((camera + slide) * f64::from(CLIMATE_RATIO)).extend(0.0))
                .xy(),
            clump: genus.clump * scale,
            threshold,
        }
    }

    /// A place in periods of the weather.
    #[inline]
    pub fn pattern_at(&self, place: Vec2) -> Vec2 {
        self.per_east * place.x + self.per_south * place.y
    }

    /// The climate at a place, and the weather that it has bent.
    #[inline]
    pub fn weather_at(&self, place: Vec2) -> Weather {
        let pattern = self.pattern_at(place);
        let climate = PATTERNS.climate.tiled(pattern * CLIMATE_RATIO + self.climate_offset);
        Weather {
            climate,
            weather: PATTERNS.weather.tiled(pattern + self.weather_offset + climate.xy() * CLIMATE_WARP),
        }
    }

    /// About how many metres inside a cloud's outline a place is; negative outside.
    #[inline]
    pub fn cover(&self, here: &Weather) -> f32 {
        here.weather.dot(self.weights) + here.climate.z * self.clump - self.threshold
    }
}
