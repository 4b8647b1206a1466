//! The `sheet`: fractal Perlin noise on one plane. Twin of `shaders/medium/shapes/perlin.wgsl`.

use super::weather_field::Placement;
use crate::maths::functions::saturate;
use crate::maths::layout::{shared_constants, shared_struct};
use crate::medium::cloud::Cloud;
use crate::scene::Layer;
use glam::{DVec2, UVec4, Vec2};
use noise::permutationtable::{NoiseHasher, PermutationTable};

shared_constants! {
    /// The `noise` crate's Perlin repeats after this many cells.
    PERLIN_PERIOD: f32 = 256.0;
    // The rest are set by eye.
    /// Each octave's weight over the one before, and its shift in cells, which keeps their lattices apart.
    OCTAVE_GAIN: f32 = 0.56;
    OCTAVE_SHIFT: Vec2 = Vec2::new(17.3, 41.7);
    /// An octave's weight is `x - y * pixel / cell`, within `0..1`, so that it is gone before it aliases.
    OCTAVE_FADE: Vec2 = Vec2::new(1.6, 3.0);
}
/// The metres a second at which the finer octaves slide, so that the sheet changes as it drifts.
const CHURN_SPEED: f64 = 0.8;
/// Cells between the places of two sheets in one scene's noise.
const SHEET_SPACING: DVec2 = DVec2::new(83.3, 47.7);

/// The `noise` crate's table for a seed, four entries to a word.
pub type Permutation = [UVec4; 16];

pub fn permutation(seed: u32) -> Permutation {
    let table = PermutationTable::new(seed);
    let entries: [u8; 256] = std::array::from_fn(|index| table.hash(&[index as isize]) as u8);
    bytemuck::pod_read_unaligned(&entries)
}

shared_struct! {
    PerlinShape {
        /// The camera's place in the noise, and how far the finer octaves have slid, in cells.
        offset: Vec2,
        churn: f32,
        octaves: u32,
    }
}

impl PerlinShape {
    /// `earlier` counts the scene's sheets before this one.
    pub fn new(layer: &Layer, placement: &Placement, earlier: usize) -> Self {
        let (scale, period) = (f64::from(layer.scale as f32), f64::from(PERLIN_PERIOD));
        Self {
            offset: (placement.origin / scale + SHEET_SPACING * earlier as f64)
                .rem_euclid(DVec2::splat(period))
                .as_vec2(),
            churn: (CHURN_SPEED * placement.time / scale).rem_euclid(period) as f32,
            octaves: layer.octaves,
        }
    }
}

/// `noise::Perlin`, in f32.
fn perlin(table: &Permutation, point: Vec2) -> f32 {
    let permute = |index: i32| i32::from(bytemuck::bytes_of(table)[index as usize & 255]);
    let corner = point.floor();
    let (cell, within) = (corner.as_ivec2(), point - corner);
    let slope = |x: i32, y: i32| {
        let choice = permute(permute(cell.x + x) ^ (cell.y + y));
        let sign = |bit: i32| if choice & bit == 0 { 1.0 } else { -1.0 };
        sign(1) * (within.x - x as f32) + sign(2) * (within.y - y as f32)
    };
    let quintic = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let sides = Vec2::new(slope(0, 0), slope(1, 0)).lerp(Vec2::new(slope(0, 1), slope(1, 1)), quintic.y);
    ((sides.x + (sides.y - sides.x) * quintic.x) * std::f32::consts::SQRT_2).clamp(-1.0, 1.0)
}

/// The sheet's noise at a place, without the octaves that a pixel of this width cannot show.
pub fn perlin_noise(cloud: &Cloud, shape: &PerlinShape, table: &Permutation, place: Vec2, pixel_width: f32) -> f32 {
    let mut point = place * cloud.scale.recip() + shape.offset;
    let (mut sum, mut weight, mut width) = (0.0, 1.0, pixel_width / cloud.scale);
    for _ in 0..shape.octaves {
        sum += weight * saturate(OCTAVE_FADE.x - OCTAVE_FADE.y * width) * perlin(table, point);
        // A turn by whole numbers keeps the lattice's period, so the wrapped offset never shows. It scales by root 5.
        point = Vec2::new(2.0 * point.x - point.y + shape.churn, point.x + 2.0 * point.y) + OCTAVE_SHIFT;
        point -= (point / PERLIN_PERIOD).floor() * PERLIN_PERIOD;
        (weight, width) = (weight * OCTAVE_GAIN, width * 5.0_f32.sqrt());
    }
    sum
}
