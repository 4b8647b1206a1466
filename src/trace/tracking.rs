//! Delta and ratio tracking through the clouds, by null collisions
//! (Woodcock 1965; Novák, Selle and Jarosz 2014).

use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::FAR;
use crate::maths::random::Random;
use crate::medium::cloud::{Cloud, FORM_GRID, FORM_PRECIPITATION};
use crate::medium::shapes::grid::GridShape;
use crate::medium::shapes::precipitation::DENSEST_STREAK;
use crate::medium::shapes::sample::Footprint;
use crate::medium::shapes::sheet::sheet_sun;
use crate::medium::slabs::{AltitudeSlab, bits, down_then_up, slabs_of};
use crate::medium::whole::Medium;
use glam::{Vec2, Vec3Swizzles};

/// An optical depth drawn from the exponential distribution.
#[inline]
pub fn free_path(random: &mut Random) -> f32 {
    -(1.0 - random.unit()).ln()
}

/// The majorant of a cloud, per metre.
fn greatest_extinction(cloud: &Cloud) -> f32 {
    cloud.extinction * if cloud.form == FORM_PRECIPITATION { DENSEST_STREAK } else { 1.0 }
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

/// A slab, and what bounds its extinction.
struct Stretch<'a> {
    slab: AltitudeSlab,
    clouds: Vec<&'a Cloud>,
    /// One over the most that its extinction can be.
    shortest_path: f32,
    /// For a slab that is one grid.
    lone_grid: Option<&'a GridShape>,
}

impl Stretch<'_> {
    /// The part of it that a ray crosses.
    #[inline]
    fn span(&self, ray: &CurvedRay, rising: bool, reach: f32) -> Vec2 {
        let span = ray.span(self.slab.base, self.slab.top, rising, reach);
        let Some(grid) = self.lone_grid else { return span };
        let (corner, size) = (grid.corner.xz() - ray.origin.xz(), grid.size.xz());
        let (near, far) = (corner / ray.direction.xz(), (corner + size) / ray.direction.xz());
        Vec2::new(span.x.max(near.min(far).max_element()), span.y.min(near.max(far).min_element()))
    }
}

pub struct Tracking<'a> {
    pub medium: &'a Medium,
    stretches: Vec<Stretch<'a>>,
}

impl<'a> Tracking<'a> {
    pub fn new(medium: &'a Medium) -> Self {
        let stretches = slabs_of(medium.clouds(), |cloud| !cloud.is_sheet()).into_iter().map(|slab| {
            let clouds: Vec<_> = bits(slab.members).map(|index| &medium.data.clouds[index]).collect();
            let lone_grid = match clouds[..] {
                [only] if only.form == FORM_GRID => Some(&medium.data.grids[only.slot as usize]),
                _ => None,
            };
            Stretch {
                slab,
                shortest_path: 1.0 / clouds.iter().map(|cloud| greatest_extinction(cloud)).sum::<f32>(),
                clouds,
                lone_grid,
            }
        });
        Self { medium, stretches: stretches.collect() }
    }

    /// Calls `meet` at each tentative collision with its distance, the chance that it is real, and the cloud
    /// to blame, until that returns true. Clear air, which each sample bounds, is skipped.
    #[inline]
    fn tentative(
        &self,
        ray: &CurvedRay,
        reach: f32,
        random: &mut Random,
        mut meet: impl FnMut(f32, f32, &'a Cloud, &mut Random) -> bool,
    ) {
        let count = self.stretches.len();
        let only_rises = ray.bend == 0.0 && ray.direction.y > 1e-5;
        let visits = if only_rises { count..2 * count } else { 0..if ray.bend == 0.0 { count } else { 2 * count } };
        for visit in visits {
            let stretch = &self.stretches[if visit < count { count - 1 - visit } else { visit - count }];
            let span = stretch.span(ray, visit >= count, reach);
            let mut t = span.x;
            while t < span.y {
                // Far from the origin a short step could be lost in f32.
                t += (free_path(random) * stretch.shortest_path).max(t * f32::EPSILON);
                if t >= span.y {
                    break;
                }
                let point = ray.point(t);
                let footprint = Footprint::along(ray.direction, ray.climb(t), 0.0);
                let (mut density, mut blamed, mut safe_step) = (0.0, None, FAR);
                for &cloud in &stretch.clouds {
                    let shape = self.medium.cloud_shape(cloud, point, footprint);
                    (density, safe_step) = (density + shape.density(), safe_step.min(shape.safe_step));
                    if shape.density() > 0.0 && (blamed.is_none() || random.unit() * density < shape.density()) {
                        blamed = Some(cloud);
                    }
                }
                if blamed.is_some_and(|cloud| meet(t, density * stretch.shortest_path, cloud, random)) {
                    return;
                }
                // A branch, not `max`: the next step's place then need not wait for this lookup.
                if safe_step > stretch.shortest_path {
                    t += std::hint::black_box(safe_step);
                }
            }
        }
    }

    /// Each sheet that a ray passes within `reach`, nearest first, with the distance and its optical depth there.
    /// A sheet at the ray's very start is the one that the path has just left.
    fn sheets_on(&self, ray: &CurvedRay, reach: f32) -> impl Iterator<Item = (f32, &'a Cloud, f32)> {
        down_then_up(self.medium.sheets()).filter_map(move |(cloud, rising)| {
            let t = ray.passes(cloud.base, rising);
            (t > 0.0 && t < reach).then(|| (t, cloud, self.medium.sheet_at(cloud, ray.point(t).xz(), 0.0)))
        })
    }

    /// The first real collision with cloud within `reach`.
    #[inline]
    pub fn collide(&self, ray: &CurvedRay, reach: f32, random: &mut Random) -> Option<Collision<'a>> {
        let mut in_sheet = || {
            self.sheets_on(ray, reach).find_map(|(t, cloud, depth)| {
                let entered = free_path(random) * ray.climb(t).abs();
                let below = if ray.climb(t) > 0.0 { entered } else { depth - entered };
                (entered < depth).then_some(Collision { t, cloud, sheet: Some(InSheet { below, depth }) })
            })
        };
        let mut first = if self.medium.sheets().is_empty() { None } else { in_sheet() };
        self.tentative(ray, first.map_or(reach, |hit| hit.t), random, |t, chance, cloud, random| {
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
    pub fn to_light(&self, ray: &CurvedRay, reach: f32, negligible: f32, random: &mut Random) -> f32 {
        let sheets = || self.sheets_on(ray, reach).map(|(_, _, depth)| depth / sheet_sun(ray.direction).0).sum::<f32>();
        let mut transmittance = if self.medium.sheets().is_empty() { 1.0 } else { (-sheets()).exp() };
        let threshold = random.unit() * negligible;
        if transmittance > threshold {
            self.tentative(ray, reach, random, |_, chance, _, _| {
                transmittance *= 1.0 - chance;
                transmittance <= threshold
            });
        }
        if transmittance <= threshold { 0.0 } else { transmittance.max(negligible) }
    }
}
