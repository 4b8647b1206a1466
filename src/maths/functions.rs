//! Small functions, some of which WGSL has built in. Twin of `shaders/maths/functions.wgsl`.

use super::layout::shared_constants;
use glam::{Vec2, Vec3, Vec4};

shared_constants! {
    PI: f32 = std::f32::consts::PI;
    /// Rec.709's weights for luminance.
    LUMA: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
    /// Stands for infinity, which WGSL does not promise.
    FAR: f32 = 1e12;
    /// The most that is stored in a half float. The type ends at 65,504, and most drivers store infinity past that.
    HALF_LIMIT: f32 = 6e4;
}

#[inline]
pub fn saturate(x: f32) -> f32 {
    x.clamp(0.0, 1.0)
}

#[inline]
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

#[inline]
pub fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let x = saturate((x - low) / (high - low));
    x * x * (3.0 - 2.0 * x)
}

/// `(1 - exp(-depth)) / depth`: the mean transmittance along an even stretch.
#[inline]
pub fn mean_transmittance(depth: f32) -> f32 {
    if depth < 0.01 { 1.0 - 0.5 * depth } else { (1.0 - (-depth).exp()) / depth }
}

/// The angle between two unit vectors. Unlike `acos`, it is exact near 0.
#[inline]
pub fn angle_between(a: Vec3, b: Vec3) -> f32 {
    2.0 * (a - b).length().atan2((a + b).length())
}

/// A value held to what a half float can store.
#[inline]
pub fn storable(value: Vec4) -> Vec4 {
    value.clamp(Vec4::splat(-HALF_LIMIT), Vec4::splat(HALF_LIMIT))
}

/// Places spread evenly over the unit disc, from the centre outward, as a sunflower's seeds are.
pub fn sunflower(count: u32) -> impl Iterator<Item = Vec2> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..count)
        .map(move |index| Vec2::from_angle(GOLDEN_ANGLE * index as f32) * ((index as f32 + 0.5) / count as f32).sqrt())
}
