//! The repeating patterns that the genera are cut from. They are the same for every seed, which moves through them.

use super::{billows, fibres};
use crate::maths::{Random, hash};
use crate::texture::Texture;
use glam::{IVec2, UVec3, Vec2, Vec4};
use noise::permutationtable::NoiseHasher;
use std::sync::LazyLock;

/// The weather pattern repeats after this many of a layer's `scale`.
pub const WEATHER_PERIOD: f32 = 32.0;
/// The climate's frequency over the weather's. It is irrational, so the two never line up again.
pub const CLIMATE_RATIO: f32 = 0.137_035_6;
/// How far the climate pushes the weather about, in periods.
pub const CLIMATE_WARP: f32 = 0.04;
const WEATHER_SIZE: u32 = 512;
const CLIMATE_SIZE: u32 = 128;

pub struct Patterns {
    /// Thermals, cells in rolls, fractal Perlin noise and lone storms, each with a slope of about one a `scale`.
    pub weather: Texture<Vec4>,
    /// Slow Perlin noise: two channels bend the weather, one thickens it, and one lifts its tops.
    pub climate: Texture<Vec4>,
    /// Billows on billows, and torn wisps. Both run from 0 on a crest to 1 in a crease, and have the same mean.
    pub billows: Texture<Vec2>,
    /// Ice: fibres, and rippled grains.
    pub fibres: Texture<Vec2>,
    pub billow_slope: f32,
    pub climate_slope: f32,
}

/// Baked on threads of its own: on rayon's shared ones, the tasks that wait for it could leave it none.
pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let on_own_pool = || rayon::ThreadPoolBuilder::new().build().map_or_else(|_| bake(), |pool| pool.install(bake));
    std::thread::spawn(on_own_pool).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
});

fn bake() -> Patterns {
    let ((weather, fibres), (billows, climate)) =
        rayon::join(|| rayon::join(weather, fibres::bake), || (billows::bake(), climate()));
    Patterns {
        billow_slope: billows.steepest(|texel| texel.x).max(billows.steepest(|texel| texel.y)),
        climate_slope: (0..4).map(|channel| climate.steepest(|texel| texel[channel])).fold(0.0, f32::max),
        weather,
        fibres,
        billows,
        climate,
    }
}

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

pub fn square<T: crate::texture::Texel>(size: u32, texel: impl Fn(Vec2) -> T + Sync) -> Texture<T> {
    Texture::from_fn(UVec3::new(size, size, 1), |at| texel((at.truncate().as_vec2() + 0.5) / size as f32))
}

/// Calls `paint` with each texel within `reach` of `centre`, and its offset from there. Lengths are in periods.
pub fn splat<T: crate::texture::Texel>(
    texture: &mut Texture<T>,
    centre: Vec2,
    reach: f32,
    mut paint: impl FnMut(&mut T, Vec2),
) {
    let size = texture.size.x as i32;
    let [low, high] = [-reach, reach].map(|side| ((centre + side) * size as f32).floor().as_ivec2());
    for y in low.y..=high.y {
        for x in low.x..=high.x {
            let offset = (IVec2::new(x, y).as_vec2() + 0.5) / size as f32 - centre;
            paint(&mut texture.texels[((y & (size - 1)) * size + (x & (size - 1))) as usize], offset);
        }
    }
}

/// How far inside the nearest thermal each point is, down to `-deepest_gap`. Large thermals bud smaller ones.
fn thermals(radii: impl Iterator<Item = f32>, deepest_gap: f32) -> Texture<f32> {
    let mut field = square(WEATHER_SIZE, |_| -deepest_gap);
    let mut random = Random::new(1);
    let mut cone = |centre: Vec2, radius: f32| {
        splat(&mut field, centre / WEATHER_PERIOD, (radius + deepest_gap) / WEATHER_PERIOD, |value, offset| {
            let blunt = 0.3 * radius;
            *value =
                value.max(radius + 0.6 * blunt - ((offset * WEATHER_PERIOD).length_squared() + blunt * blunt).sqrt());
        });
    };
    let mut placed: Vec<(Vec2, f32)> = Vec::new();
    for radius in radii {
        // Of a few tries take the loneliest: sinking air keeps real thermals apart.
        let room = |at: &Vec2| {
            let apart = |other: Vec2| (*at - other).abs().min(WEATHER_PERIOD - (*at - other).abs()).length();
            placed.iter().map(|&(other, size)| apart(other) - 1.3 * size).fold(2.0 * deepest_gap * radius, f32::min)
        };
        let tries = [(); 3].map(|()| random.vector().truncate() * WEATHER_PERIOD);
        let centre = tries.into_iter().max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or_default();
        placed.push((centre, radius));
        cone(centre, radius);
        for _ in 0..(1.0 + radius * 7.0) as u32 {
            let offset = Vec2::from_angle(random.between(0.0, std::f32::consts::TAU)) * random.between(0.45, 1.2);
            cone(centre + offset * radius, radius * random.between(0.4, 0.75));
        }
    }
    field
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

fn weather() -> Texture<Vec4> {
    // Small clouds far outnumber large ones, by a power law.
    let heaps = thermals((0..1100).map(|rank| (1.0 + rank as f32 / 22.0).powf(-0.52)), 0.7);
    let storms = thermals((0..44).map(|rank| 1.0 - rank as f32 / 200.0), 2.0);
    let cells = cells(WEATHER_SIZE, 32, 2);
    let bends = square(256, |uv| Vec2::from_array([3, 4].map(|seed| fractal(uv, IVec2::splat(24), 2, 0.5, seed))));
    square(WEATHER_SIZE, |uv| {
        let bend = bends.tiled(uv) / WEATHER_PERIOD;
        let rolls = fractal(uv + 0.25 * bend, IVec2::new(4, 22), 1, 0.5, 6);
        let noise = fractal(uv, IVec2::splat(10), 5, 0.52, 5);
        Vec4::new(
            heaps.tiled(uv + 0.16 * bend),
            cells.tiled(uv + 0.16 * bend) + 0.14 * rolls,
            0.45 * noise,
            storms.tiled(uv + 0.08 * bend),
        )
    })
    .rounded()
}

fn climate() -> Texture<Vec4> {
    let channel = |uv, cells, seed| fractal(uv, IVec2::splat(cells), 3, 0.5, seed);
    square(CLIMATE_SIZE, |uv| Vec4::new(channel(uv, 7, 7), channel(uv, 7, 8), channel(uv, 8, 9), channel(uv, 8, 10)))
        .rounded()
}
