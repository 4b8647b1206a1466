//! Where the air is sampled along a ray. Twin of `shaders/atmosphere/air_steps.wgsl`.

use super::air::AIR_TOP;
use crate::maths::curved_ray::CurvedRay;
use glam::Vec2;

/// Steps through the atmosphere that crowd round a ray's lowest point, where the air is thickest.
///
/// They are even in the cube root of the signed distance from that point.
pub struct AirSteps {
    lowest: f32,
    first: f32,
    stride: f32,
}

impl AirSteps {
    pub fn new(ray: &CurvedRay, reach: f32, steps: u32) -> Self {
        let bounds = ray.crossings(AIR_TOP);
        let start = bounds.x.max(0.0);
        let end = bounds.y.min(reach).max(start);
        let lowest = (-ray.direction.y / ray.bend).clamp(start, end);
        let (before, after) = ((lowest - start).cbrt(), (end - lowest).cbrt());
        Self { lowest, first: -before, stride: (before + after) / steps as f32 }
    }

    /// The distances at which a step starts and ends.
    pub fn stretch(&self, step: u32) -> Vec2 {
        let roots = self.first + self.stride * (step as f32 + Vec2::Y);
        self.lowest + roots * roots * roots
    }
}
