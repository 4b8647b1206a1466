//! How far each part of a grid is from any cloud in it, so that its empty space is cheap to cross.

use super::grid_file::Grid;
use crate::maths::texture::Texture;
use glam::{IVec3, UVec3, Vec3};

const MOST_BLOCKS: u32 = 64;
/// A point may be at its block's edge, and filtering spreads both it and the cloud half a cell further.
const UNSURE_BLOCKS: f32 = 2.0;

pub struct EmptySpace {
    /// For each block, the blocks to the nearest one that holds cloud, with diagonal steps.
    steps: Texture<f32>,
    cells_per_block: UVec3,
}

/// Every place in a box, with x running fastest.
fn each(size: UVec3) -> impl Iterator<Item = UVec3> {
    (0..size.element_product())
        .map(move |index| UVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y))
}

impl EmptySpace {
    pub fn new(grid: &Grid) -> Self {
        let cells_per_block = grid.size.map(|cells| cells.div_ceil(MOST_BLOCKS));
        let size = (grid.size + cells_per_block - 1) / cells_per_block;
        let mut steps = Texture::from_fn(size, |block| {
            let is_cloudy = |cell: UVec3| grid.value((block * cells_per_block + cell).min(grid.size - 1)) > 0.0;
            if each(cells_per_block).any(is_cloudy) { 0.0 } else { MOST_BLOCKS as f32 }
        });
        // One pass forward, and one back.
        let earlier: Vec<IVec3> = each(UVec3::splat(3)).take(13).map(|offset| offset.as_ivec3() - 1).collect();
        for _ in 0..2 {
            for (index, block) in each(size).enumerate() {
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
        Self { steps, cells_per_block }
    }

    /// The blocks that a ray can surely go from a cell, or from anywhere that filtering takes its value to.
    #[inline]
    pub fn clear_blocks(&self, cell: UVec3) -> f32 {
        (self.steps.load(cell / self.cells_per_block) - UNSURE_BLOCKS).max(0.0)
    }

    /// A block's size, as a share of the grid's.
    pub fn block(&self, grid: &Grid) -> Vec3 {
        self.cells_per_block.as_vec3() / grid.size.as_vec3()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maths::random::Random;

    #[test]
    fn no_cloud_is_nearer_than_a_cell_says_and_far_cells_say_much() {
        let (mut random, size) = (Random::new(5), UVec3::new(130, 9, 40));
        let cloudy = [(); 4].map(|()| (random.vector() * size.as_vec3()).as_uvec3());
        let values = each(size).map(|cell| f32::from(cloudy.contains(&cell))).collect();
        let empty = EmptySpace::new(&Grid { size, low: Vec3::ZERO, high: Vec3::ONE, values });
        for cell in each(size) {
            let blocks = |other: UVec3| {
                ((cell.as_vec3() - other.as_vec3()).abs() / empty.cells_per_block.as_vec3()).max_element()
            };
            let (nearest, clear) = (cloudy.map(blocks).into_iter().fold(f32::MAX, f32::min), empty.clear_blocks(cell));
            assert!(clear <= (nearest - 1.0).max(0.0) && clear >= nearest - 3.0, "{cell}: {clear} of {nearest}");
        }
    }
}
