// How any sheet's noise becomes optical depth. Twin of src/medium/shapes/sheet.rs.

import package::medium::mask::Masking;
import package::rust::{Cloud, SheetCut};

// The vertical optical depth where the noise is `noise`. It starts as a square, so that the edge is soft.
fn sheet_depth(cloud: Cloud, cut: SheetCut, masking: Masking, noise: f32) -> f32 {
    let inside = max(noise * cloud.scale - cut.threshold - masking.threshold_rise, 0.0) / cut.edge;
    let fade = smoothstep(0.0, cloud.mask.fade, masking.signed_distance);
    return cloud.extinction * fade * inside * inside / (1.0 + inside);
}
