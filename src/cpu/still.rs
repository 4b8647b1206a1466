//! Finished pictures on the CPU.

use super::march::Marcher;
use crate::Result;
use crate::frame::picture::{Picture, Progress, RayResult, Shot, Tile};
use crate::frame::sampling::{SQUARE, ray_offset};
use crate::frame::settings::Still;
use crate::frame::sky::Sky;
use crate::lighting::light_volume::LightVolume;
use crate::lighting::shade_grid::{STILL_ROWS, ShadeGrid, node_count};
use crate::maths::random::dither;
use glam::UVec2;
use rayon::prelude::*;

const TILE_SIDE: u32 = 12 * SQUARE;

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
    let nodes = node_count(shot.size, STILL_ROWS);
    let air_shade = volume.map(|volume| ShadeGrid::new(sky.environment(), volume, shot.lens, nodes));
    let marcher = Marcher {
        sky,
        volume,
        air_shade,
        lens: shot.lens,
        growth: still.quality.budget().still.growth,
        pass: still.pass,
    };
    shot.develop(TILE_SIDE, progress, |tile, _| {
        let mut means = vec![RayResult::default(); tile.size.element_product() as usize];
        shot.sample(tile, |squares, round| {
            let pixels = squares
                .par_iter()
                .flat_map(|&corner| Tile { corner, size: (tile.size - corner).min(UVec2::splat(SQUARE)) }.pixels());
            let sum = |pixel: UVec2| {
                let ray = |sequence| marcher.march(pixel.as_vec2() + ray_offset(sequence), dither(pixel, sequence));
                round.clone().map(ray).fold(RayResult::default(), |sum, ray| sum + ray)
            };
            for (at, sum) in pixels.map(|at| (at, sum(tile.corner + at))).collect::<Vec<_>>() {
                let mean = &mut means[(at.y * tile.size.x + at.x) as usize];
                *mean = (*mean * round.start as f32 + sum) * (1.0 / round.end as f32);
            }
            Ok(means.clone())
        })
    })
}
