//! The pattern of ice clouds: fall streaks drawn out by the wind, and rippled grains.
//! Its numbers are all set by eye.

use super::fields::{cells, fractal, square};
use crate::maths::functions::smoothstep;
use crate::maths::texture::Texture;
use glam::{IVec2, Vec2, Vec2Swizzles};

const SIZE: u32 = 1024;

/// Adds to each place the ice that the wind has carried there from `reach` periods away, bent by `course`.
fn trail(ice: &Texture<f32>, course: &Texture<Vec2>, reach: f32, kept: f32) -> Texture<f32> {
    square(ice.size.x, |uv| ice.tiled(uv) + kept * ice.tiled(uv - reach * course.tiled(uv)))
}

/// Ice forms in ragged heads, and trails away from them along +x. Each pass doubles the trails' length.
fn streaks() -> Texture<f32> {
    let course = square(SIZE / 8, |uv| Vec2::from_angle(0.6 * fractal(uv, IVec2::new(3, 4), 3, 0.45, 12)));
    let heads = square(SIZE / 4, |uv| fractal(uv, IVec2::new(7, 10), 4, 0.62, 11));
    let seeds = square(SIZE / 2, |uv| fractal(uv, IVec2::splat(16), 4, 0.85, 18));
    let ice = square(SIZE, |uv| {
        let seed = seeds.tiled(uv) + 1.1 * seeds.tiled(2.0 * uv.yx());
        (0.03 + smoothstep(0.1, 0.9, heads.tiled(uv))) * (1.3 * seed - 0.8).exp()
    });
    (0..7).fold(ice, |ice, pass| {
        let reach = 1.3 * (1 << pass) as f32 / SIZE as f32;
        trail(&ice, &course, reach, (-14.0 * reach).exp())
    })
}

/// Both channels have a mean of 0.
pub fn bake_streaks() -> Texture<Vec2> {
    let (streaks, grains) = rayon::join(streaks, || cells(SIZE / 2, 72, 13));
    let waves = square(SIZE / 4, |uv| fractal(uv, IVec2::new(44, 9), 1, 0.45, 14));
    let eddies =
        square(SIZE / 4, |uv| Vec2::from_array([15, 16].map(|seed| fractal(uv, IVec2::splat(8), 4, 0.55, seed))));
    let mut pattern = square(SIZE, |uv| {
        let (large, small) = (eddies.tiled(uv), eddies.tiled(5.0 * uv.yx()));
        let bent = uv + 0.0022 * large + 0.0005 * small;
        // Finer streaks cross the long ones, as they do at another height.
        let ice = (streaks.tiled(bent) + 0.35 * streaks.tiled(Vec2::new(2.0 * bent.x + bent.y, 2.0 * bent.y)))
            * (0.35 * small.y).exp();
        Vec2::new(
            0.3 * (1.0 + ice / 3.0).ln() + 0.02 * small.x,
            1.8 * grains.tiled(2.0 * uv + 0.003 * small) + 0.4 * waves.tiled(uv),
        )
    });
    let mean = pattern.texels.iter().sum::<Vec2>() / pattern.texels.len() as f32;
    pattern.texels.iter_mut().for_each(|texel| *texel -= mean);
    pattern.rounded()
}
