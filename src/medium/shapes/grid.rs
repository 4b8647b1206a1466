//! Extinction from a grid of cells. Twin of `shaders/medium/shapes/grid.wgsl`.

use super::sample::ShapeSample;
use super::uniform::uniform_shape;
use crate::maths::layout::shared_struct;
use crate::maths::texture::Texture;
use crate::medium::cloud::Cloud;
use crate::medium::mask::Masking;
use glam::{Mat4, Vec3, Vec3Swizzles};

shared_struct! {
    GridShape {
        /// From a place in the box, in `0..1`, to its coordinate in the atlas of all grids.
        atlas_from_box: Mat4,
        /// The box's lowest corner, relative to the camera, and its size.
        corner: Vec3,
        size: Vec3,
        /// The least metres across a block of its empty space.
        block: f32,
    }
}

#[inline]
pub fn grid_shape(cloud: &Cloud, grid: &GridShape, atlas: &Texture<f32>, point: Vec3, masking: Masking) -> ShapeSample {
    let within = (point - grid.corner) / grid.size;
    let beyond = (((within - 0.5).abs() - 0.5) * grid.size).xz().max_element();
    if beyond > 0.0 {
        return ShapeSample::smooth(-1.0, 0.0, beyond);
    }
    let even = uniform_shape(cloud, masking);
    let value = atlas.clamped_3d(grid.atlas_from_box.transform_point3(within));
    ShapeSample {
        extinction: even.extinction * value.max(0.0),
        safe_step: even.safe_step.max(-value * grid.block),
        ..even
    }
}
