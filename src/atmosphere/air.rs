//! The clear atmosphere: molecules, aerosol and ozone (after Hillaire 2020). Twin of `shaders/atmosphere/air.wgsl`.

use crate::maths::curved_ray::EARTH_RADIUS;
use crate::maths::functions::smoothstep;
use crate::maths::layout::shared_constants;
use crate::maths::texture::{Texture, table_uv};
use crate::scene::types::HAZE_SCALE_HEIGHT;
use crate::scene::visibility::{CLEAN_AIR_EXTINCTION, HAZE_EXTINCTION};
use glam::{DVec3, Vec2, Vec3, Vec4};

shared_constants! {
    // The Earth's measured values, in metres, unless another origin is given.
    AIR_TOP: f32 = 100_000.0;
    /// Per metre at sea level, averaged over each Rec.709 primary.
    RAYLEIGH: Vec3 = Vec3::new(6.0e-6, CLEAN_AIR_EXTINCTION as f32, 27.5e-6);
    /// The climbs over which molecules and aerosol thin by a factor of e.
    RAYLEIGH_HEIGHT: f32 = 8000.0;
    AEROSOL_HEIGHT: f32 = HAZE_SCALE_HEIGHT as f32;
    /// Per metre at sea level for a haze of 1, with an Angstrom exponent of 1.14.
    AEROSOL: Vec3 = Vec3::new(0.8 / AEROSOL_HEIGHT, HAZE_EXTINCTION as f32, 1.09 / AEROSOL_HEIGHT);
    AEROSOL_ALBEDO: f32 = 0.94;
    /// The share of the aerosol's extinction that goes on so nearly forward that it still lights as sunlight does.
    /// Fitted to the tracer.
    AEROSOL_PEAK: f32 = 0.3;
    /// Per metre at the middle of a layer that holds 300 Dobson units, that middle's altitude, and half its depth.
    OZONE: Vec3 = Vec3::new(2.1e-6, 1.8e-6, 0.09e-6);
    OZONE_ALTITUDE: f32 = 25_000.0;
    OZONE_HALF_DEPTH: f32 = 15_000.0;
    /// The angular radius of the sun.
    DISC_RADIUS: f32 = 0.004_65;
    /// The tables' texels: directions, then altitudes.
    DEPTH_SIZE: Vec2 = Vec2::new(96.0, 48.0);
    GLOW_SIZE: Vec2 = Vec2::new(56.0, 14.0);
    /// The glow table goes by the signed root of the sun's sine, from minus this, which is 29° down, to 1.
    GLOW_DEEPEST: f32 = 0.7;
}

/// Coefficients per metre at one altitude.
#[derive(Clone, Copy)]
pub struct AirSample {
    pub rayleigh: Vec3,
    /// The aerosol's scattering.
    pub aerosol: Vec3,
    pub extinction: Vec3,
}

/// The air of one scene, and its tables.
pub struct Air {
    /// 1, or 0 in a vacuum.
    pub amount: f32,
    pub haze: f32,
    pub ground_albedo: DVec3,
    /// Optical depth to space, and the aerosol's part of it in green.
    pub depth: Texture<Vec4>,
    /// The logarithm of the mean radiance of light scattered at least once, for a unit sun.
    pub glow: Texture<Vec4>,
}

/// The sine of the horizon's elevation.
#[inline]
pub fn horizon(altitude: f32) -> f32 {
    let ratio = altitude.max(0.0) / (EARTH_RADIUS + altitude.max(0.0));
    -(ratio * (2.0 - ratio)).sqrt()
}

impl Air {
    #[inline]
    pub fn at(&self, altitude: f32) -> AirSample {
        let altitude = altitude.max(0.0);
        let rayleigh = RAYLEIGH * (self.amount * (-altitude / RAYLEIGH_HEIGHT).exp());
        let aerosol = AEROSOL * (self.amount * self.haze * (-altitude / AEROSOL_HEIGHT).exp());
        let ozone = OZONE * (self.amount * (1.0 - (altitude - OZONE_ALTITUDE).abs() / OZONE_HALF_DEPTH).max(0.0));
        AirSample { rayleigh, aerosol: aerosol * AEROSOL_ALBEDO, extinction: rayleigh + aerosol + ozone }
    }

    /// The share of the sun's light that reaches an altitude where the sine of its elevation is `sine`.
    #[inline]
    pub fn sunlight(&self, altitude: f32, sine: f32) -> Vec3 {
        self.sunlight_with(0.0, altitude, sine)
    }

    /// The same, delta-scaled: with the aureole round the disc.
    #[inline]
    pub fn scaled_sunlight(&self, altitude: f32, sine: f32) -> Vec3 {
        self.sunlight_with(AEROSOL_PEAK, altitude, sine)
    }

    #[inline]
    fn sunlight_with(&self, peak: f32, altitude: f32, sine: f32) -> Vec3 {
        let above = sine - horizon(altitude);
        let share = Vec2::new(above / (1.0 - horizon(altitude)), altitude / AIR_TOP).max(Vec2::ZERO).map(f32::sqrt);
        let depth = self.depth.clamped(table_uv(share, DEPTH_SIZE), 0);
        (AEROSOL / AEROSOL.y * peak * depth.w - depth.truncate()).exp() * smoothstep(-DISC_RADIUS, DISC_RADIUS, above)
    }

    /// The mean radiance of the clear sky and ground round a point, for a unit sun.
    #[inline]
    pub fn skyglow(&self, altitude: f32, sine: f32) -> Vec3 {
        let share = Vec2::new(
            (sine.abs().sqrt().copysign(sine) + GLOW_DEEPEST) / (1.0 + GLOW_DEEPEST),
            (altitude.max(0.0) / AIR_TOP).sqrt(),
        );
        self.glow.clamped(table_uv(share, GLOW_SIZE), 0).truncate().exp()
    }
}
