//! The 2D patterns that decide where there is cloud. Their numbers are all set by eye.

use super::fields::{cells, fractal, splat, square};
use crate::maths::layout::shared_constants;
use crate::maths::random::Random;
use crate::maths::texture::Texture;
use glam::{IVec2, Vec2, Vec4};

shared_constants! {
    /// The climate's frequency over the weather's. It is irrational, so the two never line up again.
    CLIMATE_RATIO: f32 = 0.137_035_6;
    /// How far the climate pushes the weather about, in periods.
    CLIMATE_WARP: f32 = 0.04;
}
/// The weather pattern repeats after this many of a layer's `scale`.
pub const WEATHER_PERIOD: f32 = 32.0;
const WEATHER_SIZE: u32 = 512;
const CLIMATE_SIZE: u32 = 128;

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

pub fn bake_weather() -> Texture<Vec4> {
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

pub fn bake_climate() -> Texture<Vec4> {
    let channel = |uv, cells, seed| fractal(uv, IVec2::splat(cells), 3, 0.5, seed);
    square(CLIMATE_SIZE, |uv| Vec4::new(channel(uv, 7, 7), channel(uv, 7, 8), channel(uv, 8, 9), channel(uv, 8, 10)))
        .rounded()
}
