//! Ways to fill a repeating square with noise.

use crate::maths::random::{Random, hash};
use crate::maths::texture::{Texel, Texture};
use glam::{IVec2, UVec3, Vec2};
use noise::permutationtable::NoiseHasher;

/// Makes the `noise` crate's Perlin repeat.
pub struct Wrapping {
    pub period: IVec2,
    pub seed: u32,
}

impl NoiseHasher for Wrapping {
    #[inline(always)]
    fn hash(&self, corner: &[isize]) -> usize {
        let (periods, mut bits) = ([self.period.x, self.period.y, self.period.x], self.seed << 16);
        for axis in (0..corner.len()).rev() {
            bits = hash((corner[axis] as i32).rem_euclid(periods[axis]) as u32 ^ bits);
        }
        (bits >> 8) as usize
    }
}

/// Fractal Perlin noise that repeats over `0..1`, starting from `cells` cells along each axis.
pub fn fractal(uv: Vec2, cells: IVec2, octaves: u32, gain: f32, seed: u32) -> f32 {
    let octave = |octave: u32| {
        let period = cells << octave;
        // The shift keeps the octaves' zeros, at their lattice points, from lining up.
        let point = (uv * period.as_vec2() + 0.37 * (octave + seed) as f32).as_dvec2();
        let value =
            noise::core::perlin::perlin_2d(point.to_array().into(), &Wrapping { period, seed: seed * 16 + octave });
        value as f32 * gain.powi(octave as i32)
    };
    (0..octaves).map(octave).sum()
}

pub fn square<T: Texel>(size: u32, texel: impl Fn(Vec2) -> T + Sync) -> Texture<T> {
    Texture::from_fn(UVec3::new(size, size, 1), |at| texel((at.truncate().as_vec2() + 0.5) / size as f32))
}

/// Calls `paint` with each texel within `reach` of `centre`, and its offset from there. Lengths are in periods.
pub fn splat<T: Texel>(texture: &mut Texture<T>, centre: Vec2, reach: f32, mut paint: impl FnMut(&mut T, Vec2)) {
    let size = texture.size.x as i32;
    let [low, high] = [-reach, reach].map(|side| ((centre + side) * size as f32).floor().as_ivec2());
    for y in low.y..=high.y {
        for x in low.x..=high.x {
            let offset = (IVec2::new(x, y).as_vec2() + 0.5) / size as f32 - centre;
            paint(&mut texture.texels[((y & (size - 1)) * size + (x & (size - 1))) as usize], offset);
        }
    }
}

/// Rounded convection cells, `count` to a side: how far each point is from its cell's rim, in cells.
pub fn cells(size: u32, count: u32, seed: u64) -> Texture<f32> {
    let mut nearest_two = square(size, |_| Vec2::splat(1.5));
    let mut random = Random::new(seed);
    for cell in 0..count * count {
        let jitter = random.vector();
        let centre = Vec2::new((cell % count) as f32, (cell / count) as f32) + jitter.truncate();
        splat(&mut nearest_two, centre / count as f32, 1.5 / count as f32, |two, offset| {
            let distance = offset.length() * count as f32 + 0.25 * jitter.z;
            *two = Vec2::new(two.x.min(distance), two.y.min(two.x.max(distance)));
        });
    }
    Texture::from_fn(nearest_two.size, |at| {
        let two = nearest_two.load(at);
        0.3 * (two.y - two.x) - 0.5 * two.x * two.x + 0.08
    })
}
