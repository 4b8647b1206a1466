//! Stepping through precipitation and fog. Twin of `shaders/medium/obscurant_march.wgsl`, which also skips dry air.
//!
//! They are faint and smooth, so they are marched apart from the clouds and in longer steps. Each stratum of opacity is
//! lit at its mean distance, which moves smoothly from ray to ray and so leaves no contours.

use super::cloud::{Cloud, FORM_PRECIPITATION};
use super::opacity_march::{Lattice, SPENT, STRATA, STRATUM_WIDTHS, Stepper, Strata, depths_in_strata};
use super::slabs::{AltitudeSlab, bits, down_then_up};
use crate::maths::functions::FAR;
use crate::maths::layout::shared_constants;
use crate::medium::shapes::sample::Footprint;
use glam::{Vec2, Vec4};

shared_constants! {
    /// Obscurants are smooth, so their steps grow this many times as fast as the clouds'. Set by eye.
    OBSCURANT_STRIDE: f32 = 7.0;
    /// However short its span, an obscurant gets this many steps, which is enough for the taper at the top of fog.
    FEWEST_OBSCURANT_STEPS: f32 = 5.0;
}

/// What a ray has crossed of the obscurants.
#[derive(Default)]
pub struct Obscured {
    /// The optical depth: delta-scaled, and true.
    pub depth: Vec2,
    /// The delta-scaled optical depth before each of the distances that were asked about.
    pub before_each: Vec4,
    /// Each stratum's opacity, and the sum of its opacity times distance.
    weights: Vec4,
    moments: Vec4,
}

/// The opacity that a ray has gathered in each stratum by an optical depth.
fn stratified(depth: f32) -> Vec4 {
    (1.0 - (-depth).exp() - STRATA).clamp(Vec4::ZERO, STRATUM_WIDTHS)
}

impl Obscured {
    /// Adds a step between two distances, with its mean delta-scaled and true extinction.
    fn add(&mut self, step: Vec2, extinction: Vec2, distances: Vec4) {
        let (start, end) = (Vec4::splat(step.x), Vec4::splat(step.y));
        let gathered = stratified(self.depth.x + extinction.x * (step.y - step.x));
        let middles =
            start + (depths_in_strata(0.5 * (self.weights + gathered)) - self.depth.x) / extinction.x.max(1e-12);
        self.moments += (gathered - self.weights) * middles.clamp(start, end);
        self.weights = gathered;
        self.before_each += extinction.x * (distances.clamp(start, end) - start);
        self.depth += extinction * (step.y - step.x);
    }

    /// The true transmittance. A spent ray passes nothing.
    pub fn transmittance(&self) -> f32 {
        if self.depth.x < SPENT { (-self.depth.y).exp() } else { 0.0 }
    }

    pub fn strata(&self) -> Strata {
        let weights = if self.depth.x < SPENT { self.weights } else { STRATUM_WIDTHS };
        Strata { distances: self.moments / self.weights.max(Vec4::splat(1e-12)), weights }
    }
}

impl Stepper<'_> {
    /// Extinction is taken as linear within a step.
    fn cross_obscurants(&self, obscured: &mut Obscured, slab: &AltitudeSlab, span: Vec2, distances: Vec4) {
        let clouds = || bits(slab.members).map(|index| &self.medium.data.clouds[index]);
        // Fog alone changes only with altitude, and needs no more than the fewest steps.
        let has_shafts = clouds().any(|cloud| cloud.form == FORM_PRECIPITATION);
        let growth = if has_shafts { OBSCURANT_STRIDE * self.growth } else { FAR };
        let lattice = Lattice::new(span, slab.standoff, growth, FEWEST_OBSCURANT_STEPS, self.dither.x);
        let (mut index, mut start, mut t, mut before) = (0.0, span.x, span.x, Vec2::ZERO);
        while start < span.y && obscured.depth.x < SPENT {
            let point = self.ray.point(t);
            let extinction = |cloud: &Cloud| {
                self.medium.cloud_shape(cloud, point, Footprint::POINT).density()
                    * Vec2::new(cloud.optics.delta_scale, 1.0)
            };
            let here = clouds().map(extinction).sum();
            obscured.add(Vec2::new(start, t), 0.5 * (before + here), distances);
            (index, start, before) = (index + 1.0, t, here);
            t = lattice.distance(index).clamp(t, span.y);
        }
    }

    /// Marches up to `reach`, and notes the optical depth before each of four distances.
    pub fn march_obscurants(&self, reach: f32, distances: Vec4) -> Obscured {
        let mut obscured = Obscured::default();
        for (slab, rising) in down_then_up(self.medium.obscurant_slabs()) {
            let span = self.ray.span(slab.base, slab.top, rising, reach);
            if span.x < span.y {
                self.cross_obscurants(&mut obscured, slab, span, distances);
            }
        }
        obscured
    }
}
