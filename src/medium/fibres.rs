//! The pattern of ice clouds: fall streaks drawn out by the wind, and rippled grains.

use super::patterns::{cells, fractal, splat, square};
use crate::maths::{Random, mix};
use crate::texture::Texture;
use glam::{IVec2, Vec2, Vec2Swizzles};
use std::f32::consts::TAU;

const SIZE: u32 = 1024;

/// Tufts of streaks. Each leaves a head across the wind, which blows along +x, and is swept round behind it.
fn streaks() -> Texture<f32> {
    let mut ice = square(SIZE, |_| 0.0);
    let mut random = Random::new(11);
    let texel = 1.0 / SIZE as f32;
    for _ in 0..260 {
        let head = random.vector().truncate();
        let (length, width) = (random.between(0.05, 0.24), random.between(0.004, 0.02));
        let course = 0.7 * fractal(head, IVec2::splat(2), 2, 0.5, 12) + random.between(-0.12, 0.12);
        let (hook, strength) = (1.6 * random.unit().powi(2), random.between(0.15, 0.7));
        for _ in 0..(width * 1500.0) as u32 {
            let spread = random.vector() + random.vector() - 1.0;
            let mut at = head + spread.truncate() * width * Vec2::new(2.0, 1.0);
            let steps = length * random.between(0.3, 1.0) / texel;
            let (weight, sway) = (strength * random.unit().powi(2), random.between(0.0, TAU));
            for step in 0..steps as u32 {
                let along = step as f32 / steps;
                let wander = 0.14 * spread.y + 0.05 * (sway + 9.0 * along).sin();
                at += Vec2::from_angle(course + hook * (-7.0 * along).exp() + wander) * texel;
                let radius = mix(1.7, 3.2, along);
                let amount = weight * (along * 7.0).min(1.0) * (1.0 - along).powf(1.5) / radius;
                splat(&mut ice, at, radius * texel, |value, offset| {
                    *value += amount * (1.0 - offset.length_squared() / (radius * texel).powi(2)).max(0.0).powi(2);
                });
            }
        }
    }
    ice
}

/// Both channels have a mean of 0.
pub fn bake() -> Texture<Vec2> {
    let (streaks, grains) = rayon::join(streaks, || cells(SIZE / 2, 72, 13));
    let waves = square(SIZE / 2, |uv| fractal(uv, IVec2::new(44, 9), 2, 0.45, 14));
    let mottle = square(SIZE / 2, |uv| fractal(uv, IVec2::new(24, 48), 3, 0.7, 15));
    let veil = square(SIZE / 2, |uv| fractal(uv, IVec2::new(3, 16), 4, 0.7, 16));
    let sway = square(SIZE / 8, |uv| fractal(uv, IVec2::splat(4), 3, 0.4, 17));
    let mut pattern = square(SIZE, |uv| {
        let ice = streaks.tiled(uv + 0.0012 * mottle.tiled(uv.yx())) * (1.0 + 0.3 * mottle.tiled(uv)).max(0.0);
        let veil = veil.tiled(uv + Vec2::Y * 0.035 * sway.tiled(uv));
        Vec2::new(
            ice / (0.8 + ice) + 0.13 * veil + 0.025 * mottle.tiled(2.0 * uv),
            1.8 * grains.tiled(2.0 * uv) + 0.4 * waves.tiled(uv),
        )
    });
    let mean = pattern.texels.iter().sum::<Vec2>() / pattern.texels.len() as f32;
    pattern.texels.iter_mut().for_each(|texel| *texel -= mean);
    pattern.rounded()
}
