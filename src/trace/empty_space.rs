//! How far each part of a grid is from any cloud in it, so that its empty space is cheap to cross.

use crate::maths::texture::Texture;
use crate::medium::shapes::grid::GridShape;
use glam::{IVec3, Mat4, UVec3, Vec3, Vec3A};

const MOST_BLOCKS: u32 = 64;

pub struct EmptySpace {
    /// For each block, the metres from anywhere in it to the nearest cloud, at least.
    metres: Texture<f32>,
    corner: Vec3A,
    blocks_per_metre: Vec3A,
}

impl EmptySpace {
    pub fn new(grid: &GridShape, atlas: &Texture<f32>) -> Self {
        let texels_from_box = Mat4::from_scale(atlas.size.as_vec3()) * grid.atlas_from_box;
        let cells = UVec3::from(Vec3::AXES.map(|axis| texels_from_box.transform_vector3(axis).length().round() as u32));
        let texel = |cell: UVec3| texels_from_box.transform_point3((cell.as_vec3() + 0.5) / cells.as_vec3()).as_uvec3();
        let per_block = cells.map(|cells| cells.div_ceil(MOST_BLOCKS));
        let size = (cells + per_block - 1) / per_block;
        let each = |size: UVec3| {
            (0..size.element_product())
                .map(move |index| UVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y))
        };
        // Counted in blocks, with diagonal steps, in one pass forward and one back.
        let mut steps = Texture::from_fn(size, |block| {
            let cloudy = each(per_block).any(|cell| atlas.load(texel((block * per_block + cell).min(cells - 1))) > 0.0);
            if cloudy { 0.0 } else { MOST_BLOCKS as f32 }
        });
        let earlier: Vec<IVec3> = each(UVec3::splat(3)).take(13).map(|offset| offset.as_ivec3() - 1).collect();
        for _ in 0..2 {
            for (index, block) in each(size).enumerate().filter(|&(index, _)| index > 0) {
                if steps.texels[index] > 0.0 {
                    let beside = earlier
                        .iter()
                        .map(|&offset| (block.as_ivec3() + offset).as_uvec3())
                        .filter(|at| at.cmplt(size).all());
                    steps.texels[index] = beside.fold(steps.texels[index], |least, at| least.min(steps.load(at) + 1.0));
                }
            }
            steps.texels.reverse();
        }
        // A point may be at its block's edge, and filtering spreads a cell half a cell further.
        let block = grid.size / cells.as_vec3() * per_block.as_vec3();
        steps.texels.iter_mut().for_each(|steps| *steps = (*steps - 1.5) * block.min_element());
        Self { metres: steps, corner: grid.corner.into(), blocks_per_metre: block.recip().into() }
    }

    #[inline]
    pub fn at(&self, point: Vec3) -> f32 {
        self.metres
            .load(((Vec3A::from(point) - self.corner) * self.blocks_per_metre).as_uvec3().min(self.metres.size - 1))
    }
}
