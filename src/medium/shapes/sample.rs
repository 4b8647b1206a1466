//! What a volume is asked at a point, and what it answers. Twin of `shaders/medium/shapes/sample.wgsl`.

use crate::maths::functions::saturate;
use crate::maths::layout::shared_constants;
use glam::{Vec3, Vec3Swizzles};

shared_constants! {
    /// Added to a ray's speeds, to cover how much a curved ray turns during one safe step. Derived: it turns by this
    /// many radians in 13 km.
    BENDING_MARGIN: f32 = 0.002;
}

/// A volume at one point.
#[derive(Clone, Copy)]
pub struct ShapeSample {
    /// In edge widths, and positive inside: extinction rises from nothing at 0 to full at 1.
    pub signed_distance: f32,
    /// The full extinction here, per metre.
    pub extinction: f32,
    /// The metres that a ray can surely go before it meets cloud; 0 or less where it is near or inside.
    pub safe_step: f32,
    /// Positive in a crease between billows, and negative on a crest.
    pub crease: f32,
}

impl ShapeSample {
    /// One with no billows.
    #[inline]
    pub fn smooth(signed_distance: f32, extinction: f32, safe_step: f32) -> Self {
        Self { signed_distance, extinction, safe_step, crease: 0.0 }
    }

    /// The extinction per metre.
    #[inline]
    pub fn density(&self) -> f32 {
        self.extinction * saturate(self.signed_distance)
    }
}

/// What a sample stands for: the ray that takes it, and how much space.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// The ray's speed level, up and down, for the safe step.
    pub speeds: Vec3,
    /// The width of a pixel there. Billows smaller than that fade to their mean.
    pub width: f32,
    /// Metres by which the edge is widened.
    pub blur: f32,
}

impl Footprint {
    /// A point alone, with a safe step that holds in any direction.
    pub const POINT: Self = Self { speeds: Vec3::ONE, width: 0.0, blur: 0.0 };

    #[inline]
    pub fn along(direction: Vec3, climb: f32, width: f32) -> Self {
        let speeds = Vec3::new(direction.xz().length(), climb.max(0.0), (-climb).max(0.0)) + BENDING_MARGIN;
        Self { speeds, width, blur: 0.0 }
    }
}

/// The mean of `saturate` along a straight run from one signed distance to another. It integrates an edge in closed
/// form, so edges are sharper than the steps that find them.
#[inline]
pub fn mean_ramp(from: f32, to: f32) -> f32 {
    let (a, b) = (saturate(from), saturate(to));
    if (to - from).abs() < 1e-3 {
        return 0.5 * (a + b);
    }
    (0.5 * (b * b - a * a) + to.max(1.0) - from.max(1.0)) / (to - from)
}
