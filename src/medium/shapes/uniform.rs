//! An even slab, which only a mask can end. Twin of `shaders/medium/shapes/uniform.wgsl`.

use super::sample::ShapeSample;
use crate::medium::cloud::Cloud;
use crate::medium::mask::Masking;

#[inline]
pub fn uniform_shape(cloud: &Cloud, masking: Masking) -> ShapeSample {
    let edges_inside = (masking.signed_distance / cloud.mask.fade).min(1.0);
    ShapeSample::smooth(edges_inside, cloud.extinction * masking.grey, -masking.signed_distance)
}
