//! A volumetric path tracer over the same medium: the ground truth for the real-time light.

mod clearing;
mod flight;
mod path;

use crate::cpu::march::track_for;
use crate::maths::{Random, unit};
use crate::picture::{Seen, Shot};
use crate::{Error, Pass, Picture, Progress, Result, Sky, Still};
use glam::{UVec2, Vec2};
use rayon::prelude::*;

/// The most paths per pixel.
pub const MAX_SAMPLES: u32 = 1 << 20;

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
    let tracer = path::Tracer::new(sky);
    let pixel = |pixel: UVec2| {
        let stream = u64::from(sky.scene().seed) << 32 | u64::from(pixel.y * shot.size.x + pixel.x);
        let mut random = Random::new(stream ^ u64::from(batch).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let (shift, mut waiting) = (random.vector().truncate(), Vec::new());
        Seen::mean((0..still.samples).map(|sample| {
            let spread = Vec2::new(unit(sample.wrapping_mul(3_242_174_889)), unit(sample.wrapping_mul(2_447_445_414)));
            let within = if still.unfiltered { Vec2::splat(0.5) } else { (shift + spread).fract() };
            match track_for(sky, &shot.lens.sightline(pixel.as_vec2() + within), still.pass) {
                Some(track) if still.pass == Pass::Color => tracer.radiance(&track, &mut waiting, &mut random),
                Some(track) => tracer.clouds_alone(&track, &mut random),
                None => Seen::NOTHING,
            }
        }))
    };
    let side = (400.0 / (still.samples as f32).sqrt()).clamp(8.0, 64.0) as u32;
    shot.develop(side, progress, |tile| Ok(tile.pixels().map(pixel).collect()))
}
