//! Stepping through the volume layers. Twin of `shaders/walk.wgsl`, which also skips empty space.
//!
//! The walk only measures opacity. It marks four points, one in each stratum of opacity, and those are lit after it.

use crate::lens::Lens;
use crate::maths::{mix, saturate};
use crate::medium::shape::{Sight, mean_ramp};
use crate::medium::{Deck, Medium, down_then_up};
use crate::track::Track;
use glam::{Vec2, Vec4};

/// Where each stratum of opacity starts, and its width.
pub const STRATA: Vec4 = Vec4::new(0.0, 0.3, 0.6, 0.85);
pub const STRATUM_WIDTHS: Vec4 = Vec4::new(0.3, 0.3, 0.25, 0.15);
/// Each stratum's mean optical depth, and how far dither moves the point lit there. The moves cancel in the sum
/// for light that changes evenly with depth, so they hide contours and add little noise.
pub const MARKS: Vec4 = Vec4::new(0.168, 0.61, 1.33, 2.9);
pub const MARK_SWAY: Vec4 = Vec4::new(0.07, -0.1, 0.125, -0.15);
/// The thinned optical depth at which a ray has ended.
pub const SPENT: f32 = 5.0;

#[derive(Default)]
pub struct Walk {
    /// Thinned optical depth, and true.
    pub depth: f32,
    pub true_depth: f32,
    /// The optical depths of the four points, and their distances; negative until one is reached.
    pub marks: Vec4,
    pub distances: Vec4,
    /// At each point the deck's members, and above them the index of the leading cloud.
    pub clouds: [u32; 4],
    /// Distance times optical depth, summed.
    pub moment: f32,
}

impl Walk {
    /// Adds a step over which the cloud's depth runs from `inside.x` to `inside.y`.
    fn add(&mut self, step: Vec2, inside: Vec2, extinction: f32, thinning: f32, clouds: u32) {
        let depth = extinction * (step.y - step.x) * mean_ramp(inside.x, inside.y);
        if depth <= 0.0 {
            return;
        }
        let surface = mix(step.x, step.y, saturate(inside.x / (inside.x - inside.y)));
        let (from, to) = (if inside.x < 0.0 { surface } else { step.x }, if inside.y < 0.0 { surface } else { step.y });
        for point in 0..4 {
            if self.distances[point] < 0.0 {
                self.clouds[point] = clouds;
                if self.marks[point] < self.depth + depth {
                    self.distances[point] = mix(from, to, (self.marks[point] - self.depth) / depth);
                }
            }
        }
        self.moment += depth * 0.5 * (from + to);
        self.depth += depth;
        self.true_depth += depth / thinning;
    }

    /// The true transmittance. A spent ray passes nothing, so no disc leaks through thick cloud.
    pub fn transmittance(&self) -> f32 {
        if self.depth < SPENT { (-self.true_depth).exp() } else { 0.0 }
    }

    /// The distance of each point, and the share of the pixel that it stands for.
    pub fn points(&self) -> (Vec4, Vec4) {
        let opacity = if self.depth < SPENT { 1.0 - (-self.depth).exp() } else { 1.0 };
        let (mut distances, mut weights) = (self.distances, (opacity - STRATA).clamp(Vec4::ZERO, STRATUM_WIDTHS));
        // A stratum whose mark was never reached is lit with the one before, or if it is the first, at its middle.
        for point in (1..4).rev() {
            if distances[point] < 0.0 {
                weights[point - 1] += std::mem::take(&mut weights[point]);
            }
        }
        if distances.x < 0.0 {
            distances.x = self.moment / self.depth.max(1e-20);
        }
        (distances, weights)
    }
}

pub struct Walker<'a> {
    pub medium: &'a Medium,
    pub lens: &'a Lens,
    pub track: Track,
    /// The share of its distance by which each step grows.
    pub growth: f32,
    /// Shifts the steps, and the marks.
    pub dither: Vec2,
}

impl Walker<'_> {
    fn cross(&self, walk: &mut Walk, deck: &Deck, span: Vec2, limit: f32) {
        let (near, far) = (span.x + deck.standoff, span.y + deck.standoff);
        let rate = self.growth.min((far / near).ln() * self.growth / 0.12).max(1e-6);
        let (mut index, mut t, mut before) = (0.0, span.x, None);
        loop {
            let sight = Sight::along(self.track.direction, self.track.climb(t), self.lens.footprint_at(t));
            let (shape, leader) = self.medium.deck_shape(deck.members, self.track.point(t), sight, true);
            if let Some((start, inside, extinction)) = before {
                let (thinning, clouds) =
                    (self.medium.data.clouds[leader].thinning, deck.members | (leader as u32) << 16);
                walk.add(
                    Vec2::new(start, t),
                    Vec2::new(inside, shape.depth),
                    0.5 * (extinction + shape.extinction),
                    thinning,
                    clouds,
                );
            }
            if t >= span.y || walk.depth >= limit {
                return;
            }
            before = Some((t, shape.depth, shape.extinction));
            index += 1.0;
            t = (near * (rate * (index - self.dither.x)).exp() - deck.standoff).clamp(t, span.y);
        }
    }

    pub fn walk(&self, reach: f32) -> Walk {
        self.walk_until(reach, MARKS + MARK_SWAY * (2.0 * self.dither.y - 1.0), SPENT)
    }

    /// Finds where the optical depths `marks` are reached, and stops at the optical depth `limit`.
    pub fn walk_until(&self, reach: f32, marks: Vec4, limit: f32) -> Walk {
        let mut walk = Walk { marks, distances: Vec4::NEG_ONE, ..Walk::default() };
        for (deck, rising) in down_then_up(self.medium.decks()) {
            let span = self.track.span(deck.base, deck.top, rising, reach);
            if span.x < span.y && walk.depth < limit {
                self.cross(&mut walk, deck, span, limit);
            }
        }
        walk
    }
}
