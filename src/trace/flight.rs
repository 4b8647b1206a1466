//! Straight flights through the clouds, by null collisions (Woodcock 1965; Novák, Selle and Jarosz 2014).

use super::clearing::Clearing;
use crate::cpu::shade::sheet_sun;
use crate::maths::Random;
use crate::medium::cloud::{Cloud, FORM_GRID};
use crate::medium::obscurant::greatest_extinction;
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

/// A deck, and what bounds its extinction.
struct Stretch<'a> {
    deck: Deck,
    clouds: Vec<&'a Cloud>,
    /// One over the most that its extinction can be.
    shortest_path: f32,
    /// For a deck that is one grid.
    clearing: Option<Clearing>,
}

impl Stretch<'_> {
    /// The part of it that a track crosses.
    #[inline]
    fn span(&self, track: &Track, rising: bool, reach: f32) -> Vec2 {
        let span = track.span(self.deck.base, self.deck.top, rising, reach);
        if self.clearing.is_none() {
            return span;
        }
        let (corner, size) = (self.clouds[0].grid_corner.xz() - track.origin.xz(), self.clouds[0].grid_size.xz());
        let (near, far) = (corner / track.direction.xz(), (corner + size) / track.direction.xz());
        Vec2::new(span.x.max(near.min(far).max_element()), span.y.min(near.max(far).min_element()))
    }
}

pub struct Flights<'a> {
    pub medium: &'a Medium,
    stretches: Vec<Stretch<'a>>,
}

impl<'a> Flights<'a> {
    pub fn new(medium: &'a Medium) -> Self {
        let stretches = medium.all_decks().into_iter().map(|deck| {
            let clouds: Vec<_> = bits(deck.members).map(|index| &medium.data.clouds[index]).collect();
            let clearing = match clouds[..] {
                [only] if only.form == FORM_GRID => Some(Clearing::new(only, &medium.grids.atlas)),
                _ => None,
            };
            Stretch {
                deck,
                shortest_path: 1.0 / clouds.iter().map(|cloud| greatest_extinction(cloud)).sum::<f32>(),
                clouds,
                clearing,
            }
        });
        Self { medium, stretches: stretches.collect() }
    }

    /// Calls `meet` at each tentative collision with its distance, the chance that it is real, and the cloud
    /// to blame, until that returns true. Clear air, which each sample bounds, is skipped.
    #[inline]
    fn tentative(
        &self,
        track: &Track,
        reach: f32,
        random: &mut Random,
        mut meet: impl FnMut(f32, f32, &'a Cloud, &mut Random) -> bool,
    ) {
        let count = self.stretches.len();
        let only_rises = track.bend == 0.0 && track.direction.y > 1e-5;
        let visits = if only_rises { count..2 * count } else { 0..if track.bend == 0.0 { count } else { 2 * count } };
        for visit in visits {
            let stretch = &self.stretches[if visit < count { count - 1 - visit } else { visit - count }];
            let span = stretch.span(track, visit >= count, reach);
            let mut t = span.x;
            while t < span.y {
                // Far from the origin a short step could be lost in f32.
                t += (free_path(random) * stretch.shortest_path).max(t * f32::EPSILON);
                if t >= span.y {
                    break;
                }
                let point = track.point(t);
                let mut clearance = stretch.clearing.as_ref().map_or(0.0, |clearing| clearing.at(point));
                if clearance <= 0.0 {
                    let (sight, mut density, mut blamed) =
                        (Sight::along(track.direction, track.climb(t), 0.0), 0.0, None);
                    clearance = FAR;
                    for &cloud in &stretch.clouds {
                        let shape = self.medium.cloud_shape(cloud, point, sight);
                        (density, clearance) = (density + shape.density(), clearance.min(shape.clearance));
                        if shape.density() > 0.0 && (blamed.is_none() || random.unit() * density < shape.density()) {
                            blamed = Some(cloud);
                        }
                    }
                    if blamed.is_some_and(|cloud| meet(t, density * stretch.shortest_path, cloud, random)) {
                        return;
                    }
                }
                // A branch, not `max`: the next step's place then need not wait for this lookup.
                if clearance > stretch.shortest_path {
                    t += std::hint::black_box(clearance);
                }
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
        let mut in_sheet = || {
            self.sheets_on(track, reach).find_map(|(t, cloud, depth)| {
                let entered = free_path(random) * track.climb(t).abs();
                let below = if track.climb(t) > 0.0 { entered } else { depth - entered };
                (entered < depth).then_some(Collision { t, cloud, sheet: Some(InSheet { below, depth }) })
            })
        };
        let mut first = if self.medium.sheets().is_empty() { None } else { in_sheet() };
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
        let sheets =
            || self.sheets_on(track, reach).map(|(_, _, depth)| depth / sheet_sun(track.direction).0).sum::<f32>();
        let mut transmittance = if self.medium.sheets().is_empty() { 1.0 } else { (-sheets()).exp() };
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
