//! The reference renderer: the shaders' model in plain Rust, with no skipping and no history.

pub(crate) mod light_cells;
pub(crate) mod light_volume;
pub(crate) mod march;
pub(crate) mod obscurant_march;
pub(crate) mod shade;
pub(crate) mod walk;

use crate::maths::dither;
use crate::picture::{Seen, Shot};
use crate::{Picture, Progress, Result, Sky, Still};
use glam::UVec2;
use rayon::prelude::*;

/// Draws a still on all cores. It is the picture that the GPU draws.
pub fn render(sky: &Sky, still: &Still, progress: Progress) -> Result<Picture> {
    let shot = Shot::new(sky, still)?;
    let volume = still.pass.is_light().then(|| light_volume::LightVolume::new(sky));
    let marcher = march::Marcher {
        sky,
        volume: volume.as_ref(),
        lens: shot.lens,
        growth: still.quality.step_growth(),
        pass: still.pass,
    };
    let pixel = |pixel: UVec2| {
        let rays = shot.ray_offsets().enumerate();
        Seen::mean(rays.map(|(ray, offset)| marcher.march(pixel.as_vec2() + offset, dither(pixel, ray as u32))))
    };
    shot.develop(96, progress, |tile, _| Ok(tile.pixels().map(pixel).collect()))
}
