//! Finished pictures on the CPU.

use super::march::Marcher;
use crate::Result;
use crate::frame::picture::{Picture, Progress, RayResult, Shot};
use crate::frame::settings::Still;
use crate::frame::sky::Sky;
use crate::lighting::light_volume::LightVolume;
use crate::maths::random::dither;
use glam::UVec2;
use rayon::prelude::*;

/// Draws a still on all cores. It is the picture that the GPU draws.
pub fn render(sky: &Sky, still: &Still, progress: Progress) -> Result<Picture> {
    let shot = Shot::new(sky, still)?;
    let volume = still.pass.is_light().then(|| LightVolume::new(sky.environment()));
    render_with(&shot, still, volume.as_ref(), progress)
}

/// The same with a light volume that is already solved.
pub(crate) fn render_with(
    shot: &Shot,
    still: &Still,
    volume: Option<&LightVolume>,
    progress: Progress,
) -> Result<Picture> {
    let sky = shot.sky;
    let marcher =
        Marcher { sky, volume, lens: shot.lens, growth: still.quality.budget().step_growth, pass: still.pass };
    let pixel = |pixel: UVec2| {
        let rays = shot.ray_offsets().enumerate();
        RayResult::mean(rays.map(|(ray, offset)| marcher.march(pixel.as_vec2() + offset, dither(pixel, ray as u32))))
    };
    shot.develop(96, progress, |tile, _| Ok(tile.pixels().map(pixel).collect()))
}
