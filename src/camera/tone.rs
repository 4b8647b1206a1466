//! From exposed light to a display. Twin of `shaders/camera/tone.wgsl`.

use crate::maths::functions::LUMA;
use crate::maths::layout::shared_constants;
use crate::maths::random::{hash, unit};
use glam::{UVec2, Vec2, Vec3};

shared_constants! {
    // All set by eye.
    /// Makes sunlight white after its way through the air, as a camera set to daylight does.
    DAYLIGHT_BALANCE: Vec3 = Vec3::new(0.94, 1.0, 1.1);
    /// The colour that rods give a grey, and how far night vision goes toward it.
    NIGHT_TINT: Vec3 = Vec3::new(0.68, 1.0, 1.65);
    NIGHT_PALLOR: f32 = 0.7;
    /// The shoulder's quadratic and cubic terms, and the value that comes out as middle grey.
    SHOULDER: Vec2 = Vec2::new(0.45, 0.3);
    TONE_MIDDLE: f32 = 0.5;
    /// An exposed value that is already pure white, and whose cube is still finite.
    WHITEST: f32 = 1e4;
}

/// Linear display values in `0..1`: a toe for contrast and a long shoulder for sunlit cloud.
/// Channels roll off one by one, as film's do, so bright colours pale toward white.
pub fn tone(exposed: Vec3, night: f32) -> Vec3 {
    let balanced = (exposed * DAYLIGHT_BALANCE).lerp(exposed.dot(LUMA) * NIGHT_TINT, NIGHT_PALLOR * night);
    let seen = balanced.clamp(Vec3::ZERO, Vec3::splat(WHITEST));
    let raised = seen * seen.map(f32::sqrt).map(f32::sqrt);
    let softened = raised * (1.0 + raised * (SHOULDER.x + SHOULDER.y * raised));
    softened / (softened + TONE_MIDDLE)
}

/// IEC 61966-2-1's transfer function.
pub fn encode_srgb(linear: Vec3) -> Vec3 {
    linear.map(|value| if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 })
}

/// Noise one 8-bit step wide, which hides banding.
pub fn grain(pixel: UVec2) -> f32 {
    (unit(hash(pixel.x + (pixel.y << 16))) - 0.5) / 255.0
}
