//! Stepping through the volumes. Twin of `shaders/medium/opacity_march.wgsl`, which also skips steps.
//!
//! The march only measures optical depth, since lighting every step would cost ten times as much. It notes where the
//! ray passes four set depths, one in each stratum of opacity, and those four points are lit after it.

use super::slabs::{AltitudeSlab, down_then_up};
use super::whole::{Medium, SlabSample};
use crate::camera::lens::Lens;
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::{mix, saturate};
use crate::maths::layout::shared_constants;
use crate::medium::shapes::sample::{Footprint, ShapeSample, mean_ramp};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

shared_constants! {
    /// The opacity at which each stratum starts, and its width. Set by eye, with the deepest narrowest.
    STRATA: Vec4 = Vec4::new(0.0, 0.3, 0.6, 0.85);
    STRATUM_WIDTHS: Vec4 = Vec4::new(0.3, 0.3, 0.25, 0.15);
    /// Derived: each stratum's mean delta-scaled optical depth, where its point is marked.
    MARKS: Vec4 = Vec4::new(0.168, 0.61, 1.33, 2.9);
    /// How far dither moves each mark. The moves cancel in the sum for light that changes evenly with depth, so they
    /// hide contours and add little noise.
    MARK_DITHER: Vec4 = Vec4::new(0.07, -0.1, 0.125, -0.15);
    /// The delta-scaled optical depth at which a ray has ended. Under 1% of the light would get further.
    SPENT: f32 = 5.0;
    /// A span whose ends are nearer than this ratio's logarithm gets finer steps, so that it has as many as one that
    /// long: 22 at `high`. Set by eye.
    SHORT_SPAN: f32 = 0.12;
}

/// The optical depth at which each stratum has gathered `weights`.
pub fn depths_in_strata(weights: Vec4) -> Vec4 {
    -(1.0 - STRATA - weights).max(Vec4::splat(1e-6)).ln()
}

/// The clouds at a marked point.
#[derive(Clone, Copy, Default)]
pub struct Present {
    /// A bit for each cloud of its slab, and the index of the one that counts most.
    pub members: u32,
    pub leader: usize,
}

/// Four points along a ray, nearest first, each of which stands for one stratum of opacity.
#[derive(Clone, Copy)]
pub struct Strata {
    pub distances: Vec4,
    /// The share of the pixel that each gives. It is 0 for a stratum that the ray does not reach.
    pub weights: Vec4,
}

impl Strata {
    pub fn opacity(&self) -> f32 {
        self.weights.element_sum()
    }

    /// The opacity of the points that are nearer than `t`.
    pub fn opacity_before(&self, t: f32) -> f32 {
        Vec4::select(self.distances.cmplt(Vec4::splat(t)), self.weights, Vec4::ZERO).element_sum()
    }

    /// The same points, with those beyond `t` dimmed by something there.
    pub fn dimmed_beyond(&self, t: f32, transmittance: f32) -> Self {
        let weights = Vec4::select(self.distances.cmplt(Vec4::splat(t)), self.weights, self.weights * transmittance);
        Self { weights, ..*self }
    }
}

/// What a ray has crossed of the volumes.
#[derive(Default)]
pub struct OpacityMarch {
    /// The optical depth: delta-scaled, and true.
    pub depth: f32,
    pub true_depth: f32,
    /// The optical depths of the four points, and their distances. One not yet reached is where the cloud last ended.
    pub marks: Vec4,
    pub distances: Vec4,
    pub present: [Present; 4],
    /// Distance times optical depth, summed.
    moment: f32,
}

impl OpacityMarch {
    /// Adds a step between two distances, over which the signed distance runs from `inside.x` to `inside.y`.
    fn add(&mut self, step: Vec2, inside: Vec2, extinction: f32, delta_scale: f32, present: Present) {
        let depth = extinction * (step.y - step.x) * mean_ramp(inside.x, inside.y);
        if depth <= 0.0 {
            return;
        }
        let surface = mix(step.x, step.y, saturate(inside.x / (inside.x - inside.y)));
        let (from, to) = (if inside.x < 0.0 { surface } else { step.x }, if inside.y < 0.0 { surface } else { step.y });
        for point in 0..4 {
            if self.marks[point] >= self.depth {
                self.present[point] = present;
                self.distances[point] = mix(from, to, saturate((self.marks[point] - self.depth) / depth));
            }
        }
        self.moment += depth * 0.5 * (from + to);
        self.depth += depth;
        self.true_depth += depth / delta_scale;
    }

    /// The true transmittance. A spent ray passes nothing, so no disc leaks through thick cloud.
    pub fn transmittance(&self) -> f32 {
        if self.depth < SPENT { (-self.true_depth).exp() } else { 0.0 }
    }

    /// The optical depth at each point.
    pub fn depths(&self) -> Vec4 {
        self.marks.min(Vec4::splat(self.depth)).with_x(self.marks.x.min(0.5 * self.depth))
    }

    /// The points to light. A stratum that is only partly filled lies short of its point, so it is shared with the one
    /// before. The light then changes smoothly with the ray's optical depth, and draws no contours.
    pub fn strata(&self) -> Strata {
        let opacity = if self.depth < SPENT { 1.0 - (-self.depth).exp() } else { 1.0 };
        let filled = (opacity - STRATA).clamp(Vec4::ZERO, STRATUM_WIDTHS);
        let middles = self.marks + depths_in_strata(0.5 * filled) - depths_in_strata(0.5 * STRATUM_WIDTHS);
        let depths = self.depths();
        let short = (depths.yzw() - middles.yzw()) / (depths.yzw() - depths.xyz()).max(Vec3::splat(1e-6));
        let shared = filled.yzw() * short.clamp(Vec3::ZERO, Vec3::ONE);
        // The first has none before it, and moves to the middle of its cloud.
        let first = if depths.x < self.marks.x { self.moment / self.depth.max(1e-20) } else { self.distances.x };
        Strata {
            distances: self.distances.with_x(first),
            weights: filled + shared.extend(0.0) - Vec4::from((0.0, shared)),
        }
    }
}

/// A ray, and how finely it steps.
pub struct Stepper<'a> {
    pub medium: &'a Medium,
    pub lens: &'a Lens,
    pub ray: CurvedRay,
    /// The share of its distance by which each step grows.
    pub growth: f32,
    /// Two numbers in `0..1`, which shift the steps and the marks.
    pub dither: Vec2,
}

/// The distances at which a span is sampled. They grow geometrically, and end on its far end.
pub struct Lattice {
    near: f32,
    standoff: f32,
    /// The logarithm of each distance's ratio to the last.
    rate: f32,
    dither: f32,
}

impl Lattice {
    /// Steps that grow by `growth`, or by less if that would give the span fewer than `fewest`.
    pub fn new(span: Vec2, standoff: f32, growth: f32, fewest: f32, dither: f32) -> Self {
        let near = span.x + standoff;
        Self { near, standoff, rate: growth.min(((span.y + standoff) / near).ln() / fewest).max(1e-6), dither }
    }

    pub fn distance(&self, index: f32) -> f32 {
        self.near * (self.rate * (index - self.dither)).exp() - self.standoff
    }
}

impl Stepper<'_> {
    fn cross_volumes(&self, march: &mut OpacityMarch, slab: &AltitudeSlab, span: Vec2, limit: f32) {
        let lattice = Lattice::new(span, slab.standoff, self.growth, SHORT_SPAN / self.growth, self.dither.x);
        let (mut index, mut t, mut start, mut before) = (0.0, span.x, span.x, ShapeSample::smooth(0.0, 0.0, 0.0));
        loop {
            let footprint = Footprint::along(self.ray.direction, self.ray.climb(t), self.lens.footprint_at(t));
            let SlabSample { sum: here, leader } = self.medium.slab_shape(slab.members, self.ray.point(t), footprint);
            march.add(
                Vec2::new(start, t),
                Vec2::new(before.signed_distance, here.signed_distance),
                0.5 * (before.extinction + here.extinction),
                self.medium.data.clouds[leader].optics.delta_scale,
                Present { members: slab.members, leader },
            );
            if t >= span.y || march.depth >= limit {
                return;
            }
            (index, start, before) = (index + 1.0, t, here);
            t = lattice.distance(index).clamp(t, span.y);
        }
    }

    /// Marches up to `reach`, marking the points that a picture lights.
    pub fn march_volumes(&self, reach: f32) -> OpacityMarch {
        self.march_volumes_until(reach, MARKS + MARK_DITHER * (2.0 * self.dither.y - 1.0), SPENT)
    }

    /// Finds where the optical depths `marks` are reached, and stops at the optical depth `limit`.
    pub fn march_volumes_until(&self, reach: f32, marks: Vec4, limit: f32) -> OpacityMarch {
        let mut march = OpacityMarch { marks, ..OpacityMarch::default() };
        for (slab, rising) in down_then_up(self.medium.slabs()) {
            let span = self.ray.span(slab.base, slab.top, rising, reach);
            if span.x < span.y && march.depth < limit {
                self.cross_volumes(&mut march, slab, span, limit);
            }
        }
        march
    }
}
