//! What lies beyond the air: the sun's disc, the moon and the stars. Twin of `shaders/atmosphere/discs.wgsl`.

use super::air::{AIR_TOP, Air, DISC_RADIUS, horizon};
use super::moon::{moon_illuminance, open_share_of_sun};
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::{PI, mix, saturate, smoothstep};
use crate::maths::geometry::direction;
use crate::maths::layout::{shared_constants, shared_struct};
use crate::maths::random::{hash, unit};
use crate::scene::Scene;
use glam::{Mat4, Vec3, Vec3Swizzles};

/// Lux from the faintest star drawn, of about the sixth magnitude.
const FAINTEST_STAR: f32 = 1.6e-8;

/// The radius in radians past which a disc no longer widens to stay under a ceiling, since it would blot out the sky.
const WIDEST_DISC: f32 = 0.2;

/// Stars are drawn once the automatic exposure is past this, which is some way into twilight.
const STARLIT_EXPOSURE: f32 = 0.02;

shared_constants! {
    /// The corona's radiance in millionths of the sun's, as a sum of powers of the distance in radii (Baumbach 1937).
    CORONA_WEIGHTS: Vec3 = Vec3::new(0.0532, 1.425, 2.565);
    CORONA_POWERS: Vec3 = Vec3::new(-2.5, -7.0, -17.0);
    /// Derived: a smoothstep edge of half-width `w` adds `pi w² / 5` to a disc's area.
    SOFT_EDGE_AREA: f32 = 0.2;
    /// Derived: each magnitude has about three times the stars of the one before, so a star's light goes as this
    /// power of its rank. The offset makes the brightest about as bright as Sirius.
    STAR_RANK_POWER: f32 = -0.85;
    STAR_RANK_OFFSET: f32 = 3e-4;
    /// The sine under which the air dims a star no further, which is about one over the air mass at the horizon.
    HORIZON_SINE: f32 = 0.03;
    // The rest are set by eye.
    /// Cells along half a face of the cube that the stars are scattered on, one to a cell.
    STAR_CELLS: f32 = 26.0;
    /// The share of its cell's width that a star keeps from the edge, so that no neighbour need be looked at.
    STAR_MARGIN: f32 = 0.15;
    /// A star's radius in pixels, and the widest pixel that it grows with, in radians.
    STAR_PIXELS: f32 = 0.7;
    STAR_WIDEST_PIXEL: f32 = 0.003;
    HOT_STAR: Vec3 = Vec3::new(0.8, 1.0, 1.3);
    COOL_STAR: Vec3 = Vec3::new(1.3, 1.0, 0.7);
    /// Half the width of the moon's terminator, as a cosine, and the thinnest crescent that keeps all its light.
    TERMINATOR: f32 = 0.08;
    THINNEST_PHASE: f32 = 0.01;
}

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
fn disc_cover(off: f32, radius: f32, pixel: f32) -> f32 {
    1.0 - smoothstep(radius - pixel, radius + pixel, off)
}

/// 1 where a disc is several pixels wide, and 0 where it is too small to show any detail.
fn disc_resolved(radius: f32, pixel: f32) -> f32 {
    saturate(2.0 - 2.0 * pixel / radius)
}

/// A disc's radiance per unit of illuminance, `off` radians from its centre.
/// Its edge is soft and never narrower than a pixel, so that pixels sum to the same energy at any size.
fn disc(off: f32, radius: f32, pixel: f32) -> f32 {
    let radius = radius.max(pixel);
    disc_cover(off, radius, pixel) / (PI * (radius * radius + SOFT_EDGE_AREA * pixel * pixel))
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
            let ray = CurvedRay::new(Vec3::Y * altitude, to.with_y(sine), true);
            let entry = ray.crossings(AIR_TOP).x.max(0.0);
            exposure * air.sunlight(ray.point(entry).y, ray.climb(entry))
        };
        let to_sun = direction(scene.sun.azimuth, scene.sun.elevation).as_vec3();
        let mut discs = Self {
            to_sun,
            sun: reaching(to_sun) * scene.sun.illuminance as f32 * f32::from(scene.sun.disc),
            stars: FAINTEST_STAR * exposure * f32::from(exposure > STARLIT_EXPOSURE && scene.world.atmosphere),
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
        disc_cover(direction.distance(self.to_moon), self.moon_radius, pixel) * f32::from(self.moon_radius > 0.0)
    }

    /// The sun, less what the moon hides of it. Where pixels are too wide to show the bite, the whole disc dims.
    fn sun_disc(&self, direction: Vec3, pixel: f32, ceiling: f32) -> Vec3 {
        let radius = radius_under(ceiling, self.sun * f32::from(self.open_sun > 0.0));
        let off = direction.distance(self.to_sun);
        // A widened disc is the true one magnified, bite and all.
        let shrink = DISC_RADIUS / radius;
        let hidden = self.moon_cover(self.to_sun.lerp(direction, shrink), pixel * shrink);
        let bitten = saturate(1.0 - hidden / disc_cover(off, radius, pixel).max(1e-6)) * f32::from(self.open_sun > 0.0);
        self.sun * disc(off, radius, pixel) * mix(self.open_sun, bitten, disc_resolved(radius, pixel))
    }

    /// The sun's corona, by Baumbach's three powers of the distance in radii. It is only drawn in an eclipse.
    fn corona(&self, direction: Vec3) -> Vec3 {
        let radii = (direction.distance(self.to_sun) / DISC_RADIUS).max(1.0);
        let millionths = CORONA_WEIGHTS.dot(CORONA_POWERS.map(|power| radii.powf(power)));
        self.sun * (1e-6 * millionths * (1.0 - self.open_sun) / (PI * DISC_RADIUS * DISC_RADIUS))
    }

    fn moon_disc(&self, direction: Vec3, pixel: f32, ceiling: f32) -> Vec3 {
        let radius = radius_under(ceiling, self.moon / self.moon_phase.max(THINNEST_PHASE));
        let radius = if radius > DISC_RADIUS { radius.max(self.moon_radius) } else { self.moon_radius.max(1e-6) };
        let across = (direction - self.to_moon) / radius;
        let normal = across.clamp_length_max(1.0) - self.to_moon * saturate(1.0 - across.length_squared()).sqrt();
        let lit =
            smoothstep(-TERMINATOR, TERMINATOR, normal.dot(self.moon_lit_from)) / self.moon_phase.max(THINNEST_PHASE);
        self.moon * disc(across.length() * radius, radius, pixel) * mix(1.0, lit, disc_resolved(radius, pixel))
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
        let centre = ((cell + STAR_MARGIN + (1.0 - 2.0 * STAR_MARGIN) * glam::Vec2::new(x, y)) / STAR_CELLS)
            .extend(turned.z.signum())
            .normalize();
        let illuminance = self.stars
            * (rank + STAR_RANK_OFFSET).powf(STAR_RANK_POWER)
            * (-self.zenith_depth / seen.y.max(HORIZON_SINE)).exp();
        let colour = HOT_STAR.lerp(COOL_STAR, warmth);
        colour * illuminance * disc(turned.distance(centre), 0.0, STAR_PIXELS * pixel.min(STAR_WIDEST_PIXEL))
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
