//! All the patterns, baked once for the program.

use super::billows::bake_billows;
use super::streaks::bake_streaks;
use super::weather::{bake_climate, bake_weather};
use crate::maths::texture::Texture;
use glam::{Vec2, Vec4};
use std::sync::LazyLock;

pub struct Patterns {
    /// Thermals, cells in rolls, fractal Perlin noise and lone storms, each with a slope of about one a `scale`.
    pub weather: Texture<Vec4>,
    /// Slow Perlin noise: two channels bend the weather, one thickens it, and one lifts its tops.
    pub climate: Texture<Vec4>,
    /// Billows on billows, and torn wisps. Both run from 0 on a crest to 1 in a crease, and have the same mean.
    pub billows: Texture<Vec2>,
    /// Ice: fibres, and rippled grains.
    pub fibres: Texture<Vec2>,
    /// The steepest that those two change, per period, which bounds a safe step.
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
        rayon::join(|| rayon::join(bake_weather, bake_streaks), || (bake_billows(), bake_climate()));
    Patterns {
        billow_slope: billows.steepest(|texel| texel.x).max(billows.steepest(|texel| texel.y)),
        climate_slope: (0..4).map(|channel| climate.steepest(|texel| texel[channel])).fold(0.0, f32::max),
        weather,
        fibres,
        billows,
        climate,
    }
}
