//! The 3D pattern that erodes volume clouds: cauliflower billows, and wisps torn by turbulence.
//! Its numbers are all set by eye.

use super::fields::Wrapping;
use crate::maths::layout::shared_constants;
use crate::maths::random::Random;
use crate::maths::texture::Texture;
use glam::{IVec2, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

shared_constants! {
    /// The mean of both channels, to which they fade when a pixel cannot resolve them.
    BILLOW_MEAN: f32 = 0.4;
}
/// Small enough to stay in cache: at 128, waiting for memory is over a third of the march.
const BILLOW_SIZE: u32 = 64;

/// Adds one octave of paraboloid bumps, `count` to a side, to the slice at depth `z`.
fn add_bumps(slice: &mut [f32], z: f32, count: u32, weight: f32) {
    let size = BILLOW_SIZE as usize;
    let (mut nearest, mut across) = (vec![1.0_f32; size * size], vec![0.0; size]);
    let mut random = Random::new(count.into());
    let per_cell = count as f32 / size as f32;
    let wrapped = |offset: f32| offset.abs().min((count as f32 - offset.abs()).abs());
    for cell in 0..count.pow(3) {
        let centre = UVec3::new(cell % count, cell / count % count, cell / count / count).as_vec3() + random.vector();
        let Vec3 { x, y, z: depth } = centre;
        let (sunk, deep) = (0.12 * random.unit(), wrapped(z * count as f32 - depth));
        if deep >= 1.0 {
            continue;
        }
        across
            .iter_mut()
            .zip(0..)
            .for_each(|(square, column)| *square = wrapped((column as f32 + 0.5) * per_cell - x).powi(2));
        for (row, values) in nearest.chunks_mut(size).enumerate() {
            let rest = sunk + deep * deep + wrapped((row as f32 + 0.5) * per_cell - y).powi(2);
            if rest < 1.0 {
                values.iter_mut().zip(&across).for_each(|(value, square)| *value = value.min(rest + square));
            }
        }
    }
    slice.iter_mut().zip(nearest).for_each(|(value, square)| *value += weight * square);
}

/// Four independent fields of Perlin noise, five cells to a side, that the wisps' octaves are looked up in.
fn perlin_table() -> Texture<Vec4> {
    Texture::from_fn(UVec3::splat(32), |at| {
        let point = (at.as_dvec3() + 0.5) * 5.0 / 32.0;
        let field = |seed: u32| {
            let shifted = (point + 0.31 * f64::from(seed)).to_array().into();
            noise::core::perlin::perlin_3d(shifted, &Wrapping { period: IVec2::splat(5), seed }) as f32
        };
        Vec4::from_array([1, 2, 3, 4].map(field))
    })
}

pub fn bake_billows() -> Texture<Vec2> {
    let mut bumps = Texture::<f32>::zeroed(UVec3::splat(BILLOW_SIZE));
    bumps.texels.par_chunks_mut(BILLOW_SIZE.pow(2) as usize).enumerate().for_each(|(z, slice)| {
        for (count, weight) in [(5, 0.62), (11, 0.38), (21, 0.26)] {
            add_bumps(slice, (z as f32 + 0.5) / BILLOW_SIZE as f32, count, weight);
        }
    });
    let mean = bumps.texels.par_iter().map(|&value| f64::from(value)).sum::<f64>() as f32 / bumps.texels.len() as f32;
    let perlin = perlin_table();
    Texture::from_fn(bumps.size, |at| {
        let uvw = (at.as_vec3() + 0.5) / BILLOW_SIZE as f32;
        // Each octave bends the next, which draws blobs out into filaments.
        let coarse = perlin.tiled_3d(uvw);
        let middle = perlin.tiled_3d(2.0 * uvw.yzx() + 0.13 * coarse.truncate());
        let fine = perlin.tiled_3d(5.0 * uvw.zxy() + 0.3 * coarse.truncate() + 0.16 * middle.truncate());
        let wisps = 0.32 * coarse.w + 0.26 * middle.w + 0.18 * fine.w;
        (Vec2::new(bumps.load(at) - mean, wisps) + BILLOW_MEAN).clamp(Vec2::ZERO, Vec2::ONE)
    })
    .rounded()
}
