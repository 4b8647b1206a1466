//! Straight flights through the clouds, by null collisions (Woodcock 1965; Novák, Selle and Jarosz 2014).

use crate::cpu::shade::sheet_sun;
use crate::maths::Random;
use crate::medium::cloud::{Cloud, FORM_GRID};
use crate::medium::shape::Sight;
use crate::medium::{Deck, Medium, bits, down_then_up};
use crate::track::{FAR, Track};
use glam::{Vec2, Vec3Swizzles};

/// An optical depth drawn from the exponential distribution.
#[inline]
pub fn free_path(random: &mut Random) -> f32 {
    -(1.0 - random.unit()).ln()
}

/// A point inside a sheet, which has optical depth but no thickness.
#[derive(Clone, Copy)]
pub struct InSheet {
    /// The vertical optical depth below the point, and of the whole sheet.
    pub below: f32,
    pub depth: f32,
}

#[derive(Clone, Copy)]
pub struct Collision<'a> {
    pub t: f32,
    pub cloud: &'a Cloud,
    pub sheet: Option<InSheet>,
}

pub struct Flights<'a> {
    pub medium: &'a Medium,
    /// Each deck, with a bound on its extinction.
    decks: Vec<(Deck, f32)>,
}

impl<'a> Flights<'a> {
    pub fn new(medium: &'a Medium) -> Self {
        let bound = |deck: &Deck| bits(deck.members).map(|index| medium.data.clouds[index].extinction).sum();
        Self { medium, decks: medium.decks().iter().map(|deck| (*deck, bound(deck))).collect() }
    }

    /// The part of a deck that a track crosses, cut to the box if it holds just one grid.
    #[inline]
    fn span(&self, deck: &Deck, track: &Track, rising: bool, reach: f32) -> Vec2 {
        let span = track.span(deck.base, deck.top, rising, reach);
        let cloud = &self.medium.data.clouds[deck.members.trailing_zeros() as usize];
        if cloud.form != FORM_GRID || !deck.members.is_power_of_two() {
            return span;
        }
        let [near, far] = [cloud.grid_corner, cloud.grid_corner + cloud.grid_size].map(|side| ((side - track.origin) / track.direction).xz());
        Vec2::new(span.x.max(near.min(far).max_element()), span.y.min(near.max(far).min_element()))
    }

    /// Calls `meet` at each tentative collision with its distance, the chance that it is real, and the cloud
    /// to blame, until that returns true. Clear air, which each sample bounds, is skipped.
    #[inline]
    fn tentative(&self, track: &Track, reach: f32, random: &mut Random, mut meet: impl FnMut(f32, f32, &'a Cloud, &mut Random) -> bool) {
        for ((deck, bound), rising) in down_then_up(&self.decks) {
            if track.bend == 0.0 && rising != (track.direction.y > 1e-5) {
                continue;
            }
            let span = self.span(deck, track, rising, reach);
            let mut t = span.x;
            while t < span.y {
                // Far from the origin a short step could be lost in f32.
                t = (t + free_path(random) / bound).max(t.next_up());
                if t >= span.y {
                    break;
                }
                let (point, sight) = (track.point(t), Sight::along(track.direction, track.climb(t), 0.0));
                let (mut density, mut clearance, mut blamed) = (0.0, FAR, None);
                for cloud in bits(deck.members).map(|index| &self.medium.data.clouds[index]) {
                    let shape = self.medium.cloud_shape(cloud, point, sight);
                    (density, clearance) = (density + shape.density(), clearance.min(shape.clearance));
                    if shape.density() > 0.0 && (blamed.is_none() || random.unit() * density < shape.density()) {
                        blamed = Some(cloud);
                    }
                }
                if blamed.is_some_and(|cloud| meet(t, density / bound, cloud, random)) {
                    return;
                }
                t += clearance.max(0.0);
            }
        }
    }

    /// Each sheet that a track passes within `reach`, nearest first, with the distance and its optical depth there.
    /// A sheet at the track's very start is the one that the path has just left.
    fn sheets_on(&self, track: &Track, reach: f32) -> impl Iterator<Item = (f32, &'a Cloud, f32)> {
        down_then_up(self.medium.sheets()).filter_map(move |(cloud, rising)| {
            let t = track.passes(cloud.base, rising);
            (t > 0.0 && t < reach).then(|| (t, cloud, self.medium.sheet_at(cloud, track.point(t).xz(), 0.0)))
        })
    }

    /// The first real collision with cloud within `reach`.
    #[inline]
    pub fn collide(&self, track: &Track, reach: f32, random: &mut Random) -> Option<Collision<'a>> {
        let mut first = self.sheets_on(track, reach).find_map(|(t, cloud, depth)| {
            let entered = free_path(random) * track.climb(t).abs();
            let below = if track.climb(t) > 0.0 { entered } else { depth - entered };
            (entered < depth).then_some(Collision { t, cloud, sheet: Some(InSheet { below, depth }) })
        });
        self.tentative(track, first.map_or(reach, |hit| hit.t), random, |t, chance, cloud, random| {
            let real = random.unit() < chance;
            if real {
                first = Some(Collision { t, cloud, sheet: None });
            }
            real
        });
        first
    }

    /// An estimate of the transmittance toward a light. It is followed exactly while it is over `negligible`,
    /// and by Russian roulette from there on.
    #[inline]
    pub fn to_light(&self, track: &Track, reach: f32, negligible: f32, random: &mut Random) -> f32 {
        let sheets: f32 = self.sheets_on(track, reach).map(|(_, _, depth)| depth / sheet_sun(track.direction).0).sum();
        let mut transmittance = if sheets > 0.0 { (-sheets).exp() } else { 1.0 };
        let threshold = random.unit() * negligible;
        if transmittance > threshold {
            self.tentative(track, reach, random, |_, chance, _, _| {
                transmittance *= 1.0 - chance;
                transmittance <= threshold
            });
        }
        if transmittance <= threshold { 0.0 } else { transmittance.max(negligible) }
    }
}
