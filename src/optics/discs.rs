//! What lies beyond the air: the sun's disc, the moon and the stars. Twin of `shaders/discs.wgsl`.

use super::air::{AIR_TOP, Air, DISC_RADIUS, horizon};
use super::lights::moon_illuminance;
use crate::geometry::direction;
use crate::layout::shared_struct;
use crate::maths::{hash, saturate, smoothstep, unit};
use crate::scene::Scene;
use glam::{Vec3, Vec3Swizzles};
use std::f32::consts::PI;

/// Cells along half a face of the cube that the stars are scattered on.
pub const STAR_CELLS: f32 = 26.0;
/// Lux from the faintest star drawn, of about the sixth magnitude.
const FAINTEST_STAR: f32 = 1.6e-8;

/// The radius in radians past which a disc no longer widens to stay under a ceiling, since it would blot out the sky.
const WIDEST_DISC: f32 = 0.2;

shared_struct! {
    /// Illuminances at the camera, before any cloud, in units of the automatic exposure.
    Discs {
        to_sun: Vec3,
        /// The faintest star's illuminance; 0 while none could be seen.
        stars: f32,
        sun: Vec3,
        /// The air's vertical optical depth above the camera.
        zenith_depth: f32,
        to_moon: Vec3,
        moon_phase: f32,
        moon: Vec3,
        unused: f32,
        /// The direction from which the moon is lit.
        moon_lit_from: Vec3,
        unused_too: f32,
    }
}

/// A disc's radiance per unit of illuminance, `off` radians from its centre.
/// Its edge is soft and never narrower than a pixel, so that pixels sum to the same energy at any size.
fn disc(off: f32, radius: f32, pixel: f32) -> f32 {
    let radius = radius.max(pixel);
    (1.0 - smoothstep(radius - pixel, radius + pixel, off)) / (PI * (radius * radius + 0.2 * pixel * pixel))
}

/// The radius at which a disc of this illuminance has a radiance of at most `ceiling`. Only stills ask for one.
fn radius_under(ceiling: f32, illuminance: Vec3) -> f32 {
    (illuminance.max_element() / (PI * ceiling)).sqrt().clamp(DISC_RADIUS, WIDEST_DISC)
}

impl Discs {
    pub fn new(scene: &Scene, air: &Air, exposure: f32) -> Self {
        let altitude = scene.camera.position.y as f32;
        let reaching = |to: Vec3| {
            // The ground hides a setting disc pixel by pixel, so the light is that of the part still up.
            let sine = to.y.max(horizon(altitude) + DISC_RADIUS);
            let track = crate::track::Track::new(Vec3::Y * altitude, to.with_y(sine), true);
            let entry = track.crossings(AIR_TOP).x.max(0.0);
            exposure * air.sunlight(track.point(entry).y, track.climb(entry))
        };
        let to_sun = direction(scene.sun.azimuth, scene.sun.elevation).as_vec3();
        let mut discs = Self {
            to_sun,
            sun: reaching(to_sun) * scene.sun.illuminance as f32 * f32::from(scene.sun.disc),
            stars: FAINTEST_STAR * exposure * f32::from(exposure > 0.02 && scene.world.atmosphere),
            zenith_depth: -air.sunlight(altitude, 1.0).y.ln(),
            to_moon: Vec3::Y,
            ..Self::default()
        };
        if let Some(moon) = &scene.moon {
            let to_moon = direction(moon.azimuth, moon.elevation).as_vec3();
            let sideways = to_sun.reject_from_normalized(to_moon).normalize_or(to_moon.any_orthonormal_vector());
            let facing = 2.0 * moon.phase as f32 - 1.0;
            (discs.to_moon, discs.moon_phase) = (to_moon, moon.phase as f32);
            discs.moon = reaching(to_moon) * moon_illuminance(moon);
            discs.moon_lit_from = sideways * (1.0 - facing * facing).sqrt() - to_moon * facing;
        }
        discs
    }

    /// Whether there is more to draw than the sun.
    pub fn has_night_sky(&self) -> bool {
        self.stars > 0.0 || self.moon != Vec3::ZERO
    }

    pub fn sun_disc(&self, direction: Vec3, pixel: f32, ceiling: f32) -> Vec3 {
        self.sun * disc(direction.distance(self.to_sun), radius_under(ceiling, self.sun), pixel)
    }

    fn moon_disc(&self, direction: Vec3, pixel: f32, ceiling: f32) -> Vec3 {
        let radius = radius_under(ceiling, self.moon / self.moon_phase.max(0.01));
        let across = (direction - self.to_moon) / radius;
        let normal = across.clamp_length_max(1.0) - self.to_moon * saturate(1.0 - across.length_squared()).sqrt();
        let lit = smoothstep(-0.08, 0.08, normal.dot(self.moon_lit_from)) / self.moon_phase.max(0.01);
        let resolved = saturate(2.0 - 2.0 * pixel / radius);
        self.moon * disc(across.length() * radius, radius, pixel) * (1.0 + resolved * (lit - 1.0))
    }

    fn star(&self, direction: Vec3, pixel: f32) -> Vec3 {
        let size = direction.abs();
        let (axis, turned) = match size.max_element() {
            most if most == size.x => (0, direction.yzx()),
            most if most == size.y => (1, direction.zxy()),
            _ => (2, direction),
        };
        let cell = (turned.xy() / turned.z.abs() * STAR_CELLS).floor();
        let face = 2 * axis + u32::from(turned.z < 0.0);
        let bits = hash(face + 8 * (cell.x + 64.0) as u32 + 4096 * (cell.y + 64.0) as u32);
        let [x, y, rank, warmth] = [1, 2, 3, 4].map(|stream| unit(hash(bits.wrapping_add(stream))));
        let centre = ((cell + 0.15 + 0.7 * glam::Vec2::new(x, y)) / STAR_CELLS).extend(turned.z.signum()).normalize();
        // Each step in magnitude has about three times the stars of the one before.
        let illuminance = self.stars * (rank + 3e-4).powf(-0.85) * (-self.zenith_depth / direction.y.max(0.03)).exp();
        let colour = Vec3::new(0.8, 1.0, 1.3).lerp(Vec3::new(1.3, 1.0, 0.7), warmth);
        colour * illuminance * disc(turned.distance(centre), 0.0, 0.7 * pixel.min(0.003))
    }

    pub fn night_sky(&self, direction: Vec3, pixel: f32, ceiling: f32) -> Vec3 {
        self.moon_disc(direction, pixel, ceiling) + self.star(direction, pixel)
    }
}
