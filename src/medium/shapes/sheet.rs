//! How any sheet's noise becomes optical depth. Twin of `shaders/medium/shapes/sheet.wgsl`.

use crate::maths::functions::smoothstep;
use crate::maths::layout::{shared_constants, shared_struct};
use crate::medium::cloud::Cloud;
use crate::medium::mask::Masking;
use glam::Vec3;

shared_constants! {
    /// A real sheet is never quite flat, so the sun meets it at no less than this sine, which is 7°. Set by eye.
    SHEET_ROUGHNESS: f32 = 0.12;
    /// The light volume counts a sheet as a volume this many metres thick.
    SHEET_THICKNESS: f32 = 20.0;
    /// A pixel on a sheet is stretched one way by the ray's slant, and is filtered as this power of that. Set by eye.
    SLANT_FILTER: f32 = 0.75;
}

shared_struct! {
    SheetCut {
        /// The noise at which cloud begins, and how much more makes one edge, both times the layer's `scale`.
        threshold: f32,
        edge: f32,
        /// An array in a uniform buffer has a stride of 16 bytes.
        padding: glam::Vec2,
    }
}

/// The vertical optical depth where the noise is `noise`. It starts as a square, so that the edge is soft.
#[inline]
pub fn sheet_depth(cloud: &Cloud, cut: &SheetCut, masking: Masking, noise: f32) -> f32 {
    let inside = (noise * cloud.scale - cut.threshold - masking.threshold_rise).max(0.0) / cut.edge;
    let fade = smoothstep(0.0, cloud.mask.fade, masking.signed_distance);
    cloud.extinction * fade * inside * inside / (1.0 + inside)
}

/// The sine at which the sun meets a sheet, and how far it counts as being above it.
pub fn sheet_sun(to_light: Vec3) -> (f32, f32) {
    (to_light.y.hypot(SHEET_ROUGHNESS).min(1.0), smoothstep(-SHEET_ROUGHNESS, SHEET_ROUGHNESS, to_light.y))
}
