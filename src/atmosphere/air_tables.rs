//! Fills the air's tables. They are small enough for the host to redo while a slider moves.

use super::air::{AIR_TOP, Air, DEPTH_SIZE, GLOW_DEEPEST, GLOW_SIZE, horizon};
use super::air_steps::AirSteps;
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::{FAR, PI, mean_transmittance, mix};
use crate::maths::texture::Texture;
use crate::scene::World;
use glam::{UVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

/// Gauss-Legendre nodes and weights on `0..1`.
pub const GAUSS: [(f32, f32); 4] =
    [(0.069_432, 0.173_927), (0.330_009, 0.326_073), (0.669_991, 0.326_073), (0.930_568, 0.173_927)];

/// The steps of an integral of optical depth.
const DEPTH_STEPS: u32 = 28;

fn ray_at(altitude: f32, sine: f32) -> CurvedRay {
    CurvedRay::new(Vec3::Y * altitude, Vec3::new((1.0 - sine * sine).max(0.0).sqrt(), sine, 0.0), true)
}

impl Air {
    pub fn new(world: &World) -> Self {
        let mut air = Self {
            amount: f32::from(world.atmosphere),
            haze: world.haze as f32,
            ground_albedo: world.ground_albedo,
            depth: Texture::zeroed(UVec3::ONE),
            glow: Texture::zeroed(UVec3::ONE),
        };
        air.depth = Texture::from_fn(DEPTH_SIZE.as_uvec2().extend(1), |at| {
            let share = (at.truncate().as_vec2() / (DEPTH_SIZE - 1.0)).powf(2.0);
            let altitude = share.y * AIR_TOP;
            air.depth_along(&ray_at(altitude, mix(horizon(altitude), 1.0, share.x)), FAR)
        })
        .rounded();
        let rows = (0..GLOW_SIZE.y as u32)
            .into_par_iter()
            .map(|row| air.glow_row((row as f32 / (GLOW_SIZE.y - 1.0)).powi(2) * AIR_TOP));
        air.glow = Texture { size: GLOW_SIZE.as_uvec2().extend(1), texels: rows.flatten().collect() }.rounded();
        air
    }

    pub fn suits(&self, world: &World) -> bool {
        (self.amount, self.haze, self.ground_albedo)
            == (f32::from(world.atmosphere), world.haze as f32, world.ground_albedo)
    }

    /// The optical depth along a ray up to `reach` or space, and the aerosol's part of it in green.
    pub fn depth_along(&self, ray: &CurvedRay, reach: f32) -> Vec4 {
        let steps = AirSteps::new(ray, reach, DEPTH_STEPS);
        let stretch = |step| {
            let Vec2 { x: from, y: to } = steps.stretch(step);
            let air = self.at(ray.point(0.5 * (from + to)).y);
            air.extinction.extend(air.aerosol.y) * (to - from)
        };
        (0..DEPTH_STEPS).map(stretch).sum()
    }

    /// Light scattered once, and the geometric series of all later orders, for each elevation of the sun.
    fn glow_row(&self, altitude: f32) -> Vec<Vec4> {
        const STEPS: u32 = 12;
        const AZIMUTHS: [f32; 3] = [-0.866, 0.0, 0.866];
        let sines: Vec<f32> = (0..GLOW_SIZE.x as u32)
            .map(|x| (1.0 + GLOW_DEEPEST) * x as f32 / (GLOW_SIZE.x - 1.0) - GLOW_DEEPEST)
            .map(|root| root * root.abs())
            .collect();
        let (mut once, mut returned) = (vec![Vec3::ZERO; sines.len()], Vec3::ZERO);
        let albedo = self.ground_albedo.as_vec3();
        for (pole, (node, weight)) in [-1.0, 1.0].into_iter().flat_map(|pole| GAUSS.map(|gauss| (pole, gauss))) {
            // Directions crowd toward the horizon, where the paths are long.
            let ray = ray_at(altitude.max(1.0), mix(horizon(altitude), pole, node * node));
            let mut weight = Vec3::splat(weight * node * (pole - horizon(altitude)).abs());
            let mut gather = |t: f32, lit: &dyn Fn(f32, f32) -> Vec3| {
                let (up, height) = ((Vec3::Y + ray.direction * t * ray.bend).normalize(), ray.point(t).y);
                for (sum, &sine) in once.iter_mut().zip(&sines) {
                    let level = up.x * (1.0 - sine * sine).max(0.0).sqrt();
                    *sum += AZIMUTHS.iter().map(|cosine| lit(height, up.y * sine + level * cosine)).sum::<Vec3>() / 3.0;
                }
            };
            let steps = AirSteps::new(&ray, ray.ground(), STEPS);
            for step in 0..STEPS {
                let Vec2 { x: from, y: to } = steps.stretch(step);
                let air = self.at(ray.point(0.5 * (from + to)).y);
                let depth = air.extinction * (to - from);
                let scattered = weight * (air.rayleigh + air.aerosol) * (to - from) * depth.map(mean_transmittance);
                gather(0.5 * (from + to), &|height, sine| scattered * self.sunlight(height, sine) / (4.0 * PI));
                returned += scattered;
                weight *= (-depth).exp();
            }
            if ray.ground() < FAR {
                gather(ray.ground(), &|_, sine| weight * albedo * self.sunlight(0.0, sine) * sine.max(0.0) / PI);
                returned += weight * albedo;
            }
        }
        once.iter()
            .map(|&once| (once / (1.0 - returned).max(Vec3::splat(0.05))).max(Vec3::splat(1e-13)).ln().extend(0.0))
            .collect()
    }
}
