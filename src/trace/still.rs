//! Finished pictures by the tracer, pixel by pixel.

use super::path::Tracer;
use crate::frame::picture::{Picture, Progress, RayResult, Shot};
use crate::frame::rays::ray_for;
use crate::frame::settings::{Pass, Still};
use crate::frame::sky::Sky;
use crate::maths::random::{DITHER_ACROSS, DITHER_DOWN, Random, unit};
use crate::{Error, Result};
use glam::{UVec2, Vec2};
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// The most paths per pixel.
pub const MAX_SAMPLES: u32 = 1 << 20;
const TILE_SIDE: u32 = 64;
/// How often the progress callback is asked whether to go on.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// Traces a still on all cores. The same scene gives the same picture on any number of threads.
pub fn render(sky: &Sky, still: &Still, progress: Progress) -> Result<Picture> {
    render_batch(sky, still, 0, progress)
}

/// The same with another set of paths for each `batch`, so that batches can be averaged as they come.
pub fn render_batch(sky: &Sky, still: &Still, batch: u32, progress: Progress) -> Result<Picture> {
    if !(1..=MAX_SAMPLES).contains(&still.samples) {
        return Err(Error::Input(format!("samples must be from 1 to {MAX_SAMPLES}")));
    }
    if still.pass == Pass::Clouds {
        return Err(Error::Input(
            "the tracer cannot part the clouds' light from the sky's; use another renderer or pass".into(),
        ));
    }
    let shot = Shot::new(sky, still)?;
    let tracer = Tracer::new(sky);
    let follow = |pixel: &mut Pixel, waiting: &mut Vec<_>| {
        let Pixel { place, shift, paths, random, .. } = pixel;
        let spread = Vec2::new(unit(paths.wrapping_mul(DITHER_ACROSS.x)), unit(paths.wrapping_mul(DITHER_DOWN.x)));
        let within = if still.unfiltered { Vec2::splat(0.5) } else { (*shift + spread).fract() };
        match ray_for(&sky.lighting, &shot.lens.camera_ray(place.as_vec2() + within), still.pass) {
            Some(ray) if still.pass == Pass::Color => tracer.radiance(&ray, waiting, random),
            Some(ray) => tracer.clouds_alone(&ray, random),
            None => RayResult::NOTHING,
        }
    };
    shot.develop(TILE_SIDE, progress, |tile, report| {
        let mut pixels: Vec<_> = tile.pixels().map(|place| Pixel::new(&shot, place, batch)).collect();
        // One path in thick cloud can take as long as a whole tile of clear sky, so the work is cut up by the clock.
        while pixels.iter().any(|pixel| pixel.paths < still.samples) {
            let pause = Instant::now() + REPORT_INTERVAL;
            pixels.par_iter_mut().with_max_len(1).for_each_init(Vec::new, |waiting, pixel| {
                while pixel.paths < still.samples && Instant::now() < pause {
                    let seen = follow(pixel, waiting);
                    (pixel.sum, pixel.paths) = (pixel.sum + seen, pixel.paths + 1);
                }
            });
            let paths: f32 = pixels.iter().map(|pixel| pixel.paths as f32).sum();
            report(paths / (pixels.len() as f32 * still.samples as f32))?;
        }
        Ok(pixels.iter().map(|pixel| pixel.sum * (1.0 / still.samples as f32)).collect())
    })
}

/// A pixel part of the way through its paths. It has random numbers of its own, so no pause can change it.
struct Pixel {
    place: UVec2,
    random: Random,
    /// Shifts the lattice of places within the pixel.
    shift: Vec2,
    paths: u32,
    sum: RayResult,
}

impl Pixel {
    fn new(shot: &Shot, place: UVec2, batch: u32) -> Self {
        let stream = u64::from(shot.sky.scene().seed) << 32 | u64::from(place.y * shot.size.x + place.x);
        let mut random = Random::new(stream ^ u64::from(batch).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        Self { place, shift: random.vector().truncate(), random, paths: 0, sum: RayResult::default() }
    }
}
