//! How far one picture is from another.

use super::picture::Picture;
use crate::maths::functions::LUMA;
use glam::UVec2;

/// Blocks this wide average out a path tracer's noise.
const BLOCK: u32 = 16;

/// Error figures for a picture against a reference of the same size.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    /// The mean difference of the displayed channels, where 1 is black to white.
    pub mean: f32,
    /// Its 99th percentile.
    pub p99: f32,
    /// The summed absolute difference of luminance over blocks of 16 x 16 pixels, over the reference's sum.
    pub blocks: f32,
    /// The same over the number of pixels, in their own unit.
    pub absolute_blocks: f32,
    /// The top left pixel of the block that differs most.
    pub worst_block: UVec2,
    /// The picture's mean luminance over the reference's.
    pub brightness: f32,
}

impl Difference {
    /// Measures `picture` against `reference`.
    pub fn between(picture: &Picture, reference: &Picture) -> Self {
        let across = reference.size.x.div_ceil(BLOCK);
        let mut blocks = vec![0.0_f64; (across * reference.size.y.div_ceil(BLOCK)) as usize];
        let (mut steps, mut total) = (Vec::new(), f64::MIN_POSITIVE);
        for (index, (ours, theirs)) in picture.pixels.iter().zip(&reference.pixels).enumerate() {
            let (x, y) = (index as u32 % reference.size.x, index as u32 / reference.size.x);
            blocks[(y / BLOCK * across + x / BLOCK) as usize] += f64::from((*ours - *theirs).dot(LUMA));
            total += f64::from(theirs.dot(LUMA));
            steps.extend(
                picture.display(index).into_iter().zip(reference.display(index)).take(3).map(|(a, b)| a.abs_diff(b)),
            );
        }
        steps.sort_unstable();
        let apart: f64 = blocks.iter().map(|block| block.abs()).sum();
        let worst = (0..).zip(&blocks).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).map_or(0, |(index, _)| index);
        Self {
            mean: (steps.iter().map(|&step| f64::from(step)).sum::<f64>() / (255.0 * steps.len() as f64)) as f32,
            p99: steps.get(steps.len() * 99 / 100).map_or(0.0, |&step| f32::from(step) / 255.0),
            blocks: (apart / total) as f32,
            absolute_blocks: (apart / reference.pixels.len() as f64) as f32,
            worst_block: UVec2::new(worst % across, worst / across) * BLOCK,
            brightness: (1.0 + blocks.iter().sum::<f64>() / total) as f32,
        }
    }
}
