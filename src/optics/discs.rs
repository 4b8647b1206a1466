//! What lies beyond the air: the sun's disc, the moon and the stars. Twin of `shaders/discs.wgsl`.

use super::air::{AIR_TOP, Air, DISC_RADIUS, horizon};
use super::lights::{moon_illuminance, open_share_of_sun};
use crate::geometry::direction;
use crate::layout::shared_struct;
use crate::maths::{hash, mix, saturate, smoothstep, unit};
use crate::scene::Scene;
use glam::{Mat4, Vec3, Vec3Swizzles};
use std::f32::consts::PI;

/// Cells along half a face of the cube that the stars are scattered on.
pub const STAR_CELLS: f32 = 26.0;
/// Lux from the faintest star drawn, of about the sixth magnitude.
const FAINTEST_STAR: f32 = 1.6e-8;

/// The radius in radians past which a disc no longer widens to stay under a ceiling, since it would blot out the sky.
const WIDEST_DISC: f32 = 0.2;

/// The corona's radiance in millionths of the sun's, as a sum of powers of the distance in radii (Baumbach 1937).
pub const CORONA_WEIGHTS: Vec3 = Vec3::new(0.0532, 1.425, 2.565);
pub const CORONA_POWERS: Vec3 = Vec3::new(-2.5, -7.0, -17.0);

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
        /// In radians; 0 with no moon.
        moon_radius: f32,
        /// The direction from which the moon is lit.
        moon_lit_from: Vec3,
        /// The share of the sun's disc that the moon leaves open.
        open_sun: f32,
        /// From a direction to its place among the stars.
        stars_from_world: Mat4,
    }
}

/// How much of a pixel a disc covers, `off` radians from its centre.
fn cover(off: f32, radius: f32, pixel: f32) -> f32 {
    1.0 - smoothstep(radius - pixel, radius + pixel, off)
}

/// 1 where a disc is several pixels wide, and 0 where it is too small to show any detail.
fn resolved(radius: f32, pixel: f32) -> f32 {
    saturate(2.0 - 2.0 * pixel / radius)
}

/// A disc's radiance per unit of illuminance, `off` radians from its centre.
/// Its edge is soft and never narrower than a pixel, so that pixels sum to the same energy at any size.
fn disc(off: f32, radius: f32, pixel: f32) -> f32 {
    let radius = radius.max(pixel);
    cover(off, radius, pixel) / (PI * (radius * radius + 0.2 * pixel * pixel))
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
            open_sun: open_share_of_sun(scene) as f32,
            stars_from_world: Mat4::from_mat3(scene.stars_from_world().as_mat3()),
            ..Self::default()
        };
        if let Some(moon) = &scene.moon {
            let to_moon = direction(moon.azimuth, moon.elevation).as_vec3();
            let sideways = to_sun.reject_from_normalized(to_moon).normalize_or(to_moon.any_orthonormal_vector());
            let facing = 2.0 * moon.phase as f32 - 1.0;
            (discs.to_moon, discs.moon_phase) = (to_moon, moon.phase as f32);
            discs.moon_radius = DISC_RADIUS * moon.size as f32;
            discs.moon = reaching(to_moon) * moon_illuminance(moon);
            discs.moon_lit_from = sideways * (1.0 - facing * facing).sqrt() - to_moon * facing;
        }
        discs
    }

    /// Whether there is more to draw than the sun's whole disc.
    pub fn has_night_sky(&self) -> bool {
        self.stars > 0.0 || self.moon != Vec3::ZERO || self.open_sun < 1.0
    }

    /// How much of a pixel the moon covers.
    fn moon_cover(&self, direction: Vec3, pixel: f32) -> f32 {
        cover(direction.distance(self.to_moon), self.moon_radius, pixel) * f32::from(self.moon_radius > 0.0)
    }

    /// The sun, less what the moon hides of it. Where pixels are too wide to show the bite, the whole disc dims.
    fn sun_disc(&self, direction: Vec3, pixel: f32, ceiling: f32) -> Vec3 {
        let radius = radius_under(ceiling, self.sun * f32::from(self.open_sun > 0.0));
        let off = direction.distance(self.to_sun);
        // A widened disc is the true one magnified, bite and all.
        let shrink = DISC_RADIUS / radius;
        let hidden = self.moon_cover(self.to_sun.lerp(direction, shrink), pixel * shrink);
        let bitten = saturate(1.0 - hidden / cover(off, radius, pixel).max(1e-6)) * f32::from(self.open_sun > 0.0);
        self.sun * disc(off, radius, pixel) * mix(self.open_sun, bitten, resolved(radius, pixel))
    }

    /// The sun's corona, by Baumbach's three powers of the distance in radii. It is only drawn in an eclipse.
    fn corona(&self, direction: Vec3) -> Vec3 {
        let radii = (direction.distance(self.to_sun) / DISC_RADIUS).max(1.0);
        let millionths = CORONA_WEIGHTS.dot(CORONA_POWERS.map(|power| radii.powf(power)));
        self.sun * (1e-6 * millionths * (1.0 - self.open_sun) / (PI * DISC_RADIUS * DISC_RADIUS))
    }

    fn moon_disc(&self, direction: Vec3, pixel: f32, ceiling: f32) -> Vec3 {
        let radius = radius_under(ceiling, self.moon / self.moon_phase.max(0.01));
        let radius = if radius > DISC_RADIUS { radius.max(self.moon_radius) } else { self.moon_radius.max(1e-6) };
        let across = (direction - self.to_moon) / radius;
        let normal = across.clamp_length_max(1.0) - self.to_moon * saturate(1.0 - across.length_squared()).sqrt();
        let lit = smoothstep(-0.08, 0.08, normal.dot(self.moon_lit_from)) / self.moon_phase.max(0.01);
        self.moon * disc(across.length() * radius, radius, pixel) * mix(1.0, lit, resolved(radius, pixel))
    }

    fn star(&self, seen: Vec3, pixel: f32) -> Vec3 {
        let direction = self.stars_from_world.transform_vector3(seen);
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
        let illuminance = self.stars * (rank + 3e-4).powf(-0.85) * (-self.zenith_depth / seen.y.max(0.03)).exp();
        let colour = Vec3::new(0.8, 1.0, 1.3).lerp(Vec3::new(1.3, 1.0, 0.7), warmth);
        colour * illuminance * disc(turned.distance(centre), 0.0, 0.7 * pixel.min(0.003))
    }

    /// The radiance of all that lies beyond the air. No disc is brighter than `ceiling`.
    pub fn radiance(&self, direction: Vec3, pixel: f32, ceiling: f32) -> Vec3 {
        let sun = self.sun_disc(direction, pixel, ceiling);
        if !self.has_night_sky() {
            return sun;
        }
        let behind_moon = self.star(direction, pixel) + self.corona(direction);
        sun + self.moon_disc(direction, pixel, ceiling) + behind_moon * (1.0 - self.moon_cover(direction, pixel))
    }
}
