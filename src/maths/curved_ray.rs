//! A ray among level layers that may bend round the Earth. Twin of `shaders/maths/curved_ray.wgsl`.
//!
//! Points are (east of the camera, altitude, south of the camera), so the Earth's radius is never squared.

use super::functions::FAR;
use super::geometry::PARALLEL;
use super::layout::shared_constants;
use glam::{Vec2, Vec3};

shared_constants! {
    /// The mean radius, in metres.
    EARTH_RADIUS: f32 = 6_371_000.0;
}

/// A straight ray over a round Earth, as it looks when the Earth is drawn flat: it curves upward.
#[derive(Clone, Copy, Debug)]
pub struct CurvedRay {
    pub origin: Vec3,
    /// Its y is the rate of climb at the origin.
    pub direction: Vec3,
    /// One over the distance to the Earth's centre, or 0 for flat layers.
    pub bend: f32,
}

impl CurvedRay {
    pub fn new(origin: Vec3, direction: Vec3, curved: bool) -> Self {
        Self { origin, direction, bend: if curved { 1.0 / (EARTH_RADIUS + origin.y) } else { 0.0 } }
    }

    /// The point at distance `t`. Its altitude solves the sphere's quadratic, in a form that does not cancel.
    #[inline]
    pub fn point(&self, t: f32) -> Vec3 {
        let straight = self.origin + self.direction * t;
        if self.bend == 0.0 {
            return straight;
        }
        let lift = t * (self.direction.y + 0.5 * self.bend * t);
        straight.with_y(self.origin.y + 2.0 * lift / (1.0 + (1.0 + 2.0 * self.bend * lift).max(0.0).sqrt()))
    }

    /// The rate of climb at `t`.
    #[inline]
    pub fn climb(&self, t: f32) -> f32 {
        self.direction.y + self.bend * t
    }

    /// The signed distances at which it sinks below `altitude` and rises above it again.
    /// Both are its lowest point if it never gets that low.
    pub fn crossings(&self, altitude: f32) -> Vec2 {
        let (rise, climb) = (altitude - self.origin.y, self.direction.y);
        if self.bend == 0.0 {
            if climb.abs() <= PARALLEL as f32 {
                return Vec2::new(if rise > 0.0 { -FAR } else { FAR }, FAR);
            }
            let t = rise / climb;
            return if climb > 0.0 { Vec2::new(-FAR, t) } else { Vec2::new(t, FAR) };
        }
        let lift = rise * (1.0 + 0.5 * self.bend * rise);
        let discriminant = climb * climb + 2.0 * self.bend * lift;
        if discriminant <= 0.0 {
            return Vec2::splat(-climb / self.bend);
        }
        let q = climb + if climb < 0.0 { -discriminant.sqrt() } else { discriminant.sqrt() };
        let (near, far) = (2.0 * lift / q, -q / self.bend);
        Vec2::new(near.min(far), near.max(far))
    }

    /// The stretch between two altitudes on the way down, or on the way up, within `0..reach`.
    pub fn span(&self, base: f32, top: f32, rising: bool, reach: f32) -> Vec2 {
        let (low, high) = (self.crossings(base), self.crossings(top));
        let span = if rising { Vec2::new(low.y, high.y) } else { Vec2::new(high.x, low.x) };
        Vec2::new(span.x.max(0.0), span.y.min(reach))
    }

    /// Where it passes through one altitude on the way down, or on the way up; `FAR` if it does not.
    pub fn passes(&self, altitude: f32, rising: bool) -> f32 {
        let both = self.crossings(altitude);
        let t = if rising { both.y } else { both.x };
        if both.x < both.y && t >= 0.0 { t } else { FAR }
    }

    /// The distance to the ground, or `FAR`.
    pub fn ground(&self) -> f32 {
        self.passes(0.0, false)
    }
}

/// The vertical at a point, as the camera's axes see it.
pub fn local_up(point: Vec3) -> Vec3 {
    Vec3::new(point.x, EARTH_RADIUS, point.z).normalize()
}
