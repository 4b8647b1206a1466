//! Packing a scene's grids into one texture.

use super::assets::Assets;
use super::empty_space::EmptySpace;
use super::grid_file::{Grid, MAX_GRID_CELLS};
use crate::maths::texture::Texture;
use crate::scene::{Kind, Layer};
use crate::{Error, Result};
use glam::{Mat4, UVec3, Vec3};
use std::path::PathBuf;
use std::sync::Arc;

/// WebGPU's default limit on a side of a 3D texture.
const MAX_ATLAS_SIDE: u32 = 2048;
/// The most cells in the atlas, whose box has room to spare round grids of unlike shapes.
const MAX_ATLAS_CELLS: u64 = 2 * MAX_GRID_CELLS;

/// One grid's place in the world and in the atlas.
#[derive(Clone)]
pub struct Packed {
    file: PathBuf,
    pub low: Vec3,
    pub high: Vec3,
    /// The atlas holds values over this.
    pub peak: f32,
    /// The size of a block of its empty space, as a share of its own.
    pub block: Vec3,
    /// From a place in the grid's box, in `0..1`, to its coordinate in the atlas.
    pub atlas_from_box: Mat4,
}

pub struct Grids {
    /// Extinction over its grid's peak, or far from any cloud, minus the blocks of empty space round a cell.
    pub atlas: Texture<f32>,
    packed: Vec<Packed>,
}

impl Default for Grids {
    fn default() -> Self {
        Self { atlas: Texture::zeroed(UVec3::ONE), packed: Vec::new() }
    }
}

impl Grids {
    pub fn find(&self, layer: &Layer) -> Option<&Packed> {
        self.packed.iter().find(|packed| layer.kind == Kind::Grid && Some(&packed.file) == layer.file.as_ref())
    }

    /// The grids of these layers, or `None` if they are all here already.
    pub fn updated(&self, layers: &[Layer], assets: &Assets) -> Result<Option<Self>> {
        let layers = || layers.iter().filter(|layer| layer.kind == Kind::Grid);
        if layers().all(|layer| self.find(layer).is_some()) {
            return Ok(None);
        }
        let files: std::collections::BTreeSet<_> = layers().filter_map(|layer| layer.file.clone()).collect();
        let (mut stack, mut size, mut cells) = (Vec::new(), UVec3::ZERO, 0);
        for file in &files {
            let grid = assets.grid(file)?;
            cells += grid.values.len() as u64;
            let stacked = Stacked::new(grid, size.z, files.len() > 1);
            size = size.max(stacked.size).with_z(stacked.start + stacked.size.z + 2);
            check_atlas(cells, size).map_err(|problem| Error::unreadable(file, problem))?;
            stack.push(stacked);
        }
        let atlas = Texture::from_fn(size, |at| stack[stack.partition_point(|one| one.start <= at.z) - 1].texel(at));
        let packed = files.into_iter().zip(&stack).map(|(file, stacked)| Packed {
            file,
            low: stacked.grid.low,
            high: stacked.grid.high,
            peak: stacked.peak,
            block: stacked.empty_space.block(&stacked.grid),
            atlas_from_box: stacked.atlas_from_box(size),
        });
        Ok(Some(Self { atlas, packed: packed.collect() }))
    }
}

fn check_atlas(cells: u64, size: UVec3) -> std::result::Result<(), String> {
    if cells > MAX_GRID_CELLS {
        return Err(format!("a scene's grids have at most {MAX_GRID_CELLS} cells together"));
    }
    let fits = size.z <= MAX_ATLAS_SIDE && size.as_u64vec3().element_product() <= MAX_ATLAS_CELLS;
    fits.then_some(()).ok_or_else(|| {
        format!(
            "stacked flat, the scene's grids need a box of {size} cells; it may be {MAX_ATLAS_SIDE} deep and hold {MAX_ATLAS_CELLS}"
        )
    })
}

/// A grid in the atlas. They are stacked along z, each with its end slices repeated so that filtering never mixes two.
struct Stacked {
    grid: Arc<Grid>,
    empty_space: EmptySpace,
    peak: f32,
    /// Which of the grid's axes lies along each of the atlas's, and the grid's size that way round.
    axes: [usize; 3],
    size: UVec3,
    /// Its first slice in the atlas, which is the repeated one.
    start: u32,
}

impl Stacked {
    /// One that shares the atlas is laid flat, with its longest side along x, so that the stack is small.
    fn new(grid: Arc<Grid>, start: u32, shares: bool) -> Self {
        let mut axes = [0, 1, 2];
        if shares {
            axes.sort_by_key(|&axis| std::cmp::Reverse(grid.size[axis]));
        }
        let peak = grid.values.iter().copied().fold(1e-9, f32::max);
        Self {
            size: axes.map(|axis| grid.size[axis]).into(),
            empty_space: EmptySpace::new(&grid),
            grid,
            peak,
            axes,
            start,
        }
    }

    fn texel(&self, at: UVec3) -> f32 {
        let at = at.with_z((at.z - self.start).saturating_sub(1)).min(self.size - 1);
        let mut cell = UVec3::ZERO;
        (0..3).for_each(|along| cell[self.axes[along]] = at[along]);
        self.grid.value(cell) / self.peak - self.empty_space.clear_blocks(cell)
    }

    fn atlas_from_box(&self, atlas: UVec3) -> Mat4 {
        let mut matrix = Mat4::ZERO;
        for (along, axis) in self.axes.into_iter().enumerate() {
            matrix.col_mut(axis)[along] = self.size[along] as f32 / atlas[along] as f32;
        }
        matrix.w_axis = (Vec3::Z * (self.start + 1) as f32 / atlas.z as f32).extend(1.0);
        matrix
    }
}
