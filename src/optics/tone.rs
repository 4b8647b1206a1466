//! From exposed light to a display. Twin of `shaders/tone.wgsl`.

use crate::maths::{LUMA, hash, unit};
use glam::{UVec2, Vec3};

/// Makes sunlight white after its way through the air, as a camera set to daylight does.
pub const DAYLIGHT_BALANCE: Vec3 = Vec3::new(0.94, 1.0, 1.1);

/// Linear display values in `0..1`: a toe for contrast and a long shoulder for sunlit cloud.
/// Channels roll off one by one, as film's do, so bright colours pale toward white.
pub fn tone(exposed: Vec3, night: f32) -> Vec3 {
    let grey = exposed.dot(LUMA);
    let seen = (exposed * DAYLIGHT_BALANCE)
        .lerp(grey * Vec3::new(0.68, 1.0, 1.65), 0.7 * night)
        .clamp(Vec3::ZERO, Vec3::splat(1e4));
    let raised = seen * seen.map(f32::sqrt).map(f32::sqrt);
    let softened = raised * (1.0 + raised * (0.45 + 0.3 * raised));
    softened / (softened + 0.5)
}

pub fn encode_srgb(linear: Vec3) -> Vec3 {
    linear.map(|value| if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 })
}

/// Noise one 8-bit step wide, which hides banding.
pub fn grain(pixel: UVec2) -> f32 {
    (unit(hash(pixel.x + (pixel.y << 16))) - 0.5) / 255.0
}
