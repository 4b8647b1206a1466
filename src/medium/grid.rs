//! Mitsuba `.vol` grids: reading, writing, and packing a scene's grids into one texture.

use crate::scene::{Kind, Layer};
use crate::texture::Texture;
use crate::{Error, Result};
use glam::{Mat4, UVec3, Vec3};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

/// The most cells along one side of a grid.
pub const MAX_GRID_SIDE: u32 = 1024;
/// The most cells in a scene's grids together.
pub const MAX_GRID_CELLS: u64 = 1 << 27;
/// WebGPU's default limit on a side of a 3D texture.
const MAX_ATLAS_SIDE: u32 = 2048;
/// The most cells in the atlas, whose box has room to spare round grids of unlike shapes.
const MAX_ATLAS_CELLS: u64 = 2 * MAX_GRID_CELLS;
/// The greatest extinction per metre in a grid.
const MAX_EXTINCTION: f32 = 100.0;
const MAGIC: &[u8; 4] = b"VOL\x03";

/// Extinction per metre at the centres of a box's cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// Cells along x, y and z.
    pub size: UVec3,
    /// The box's lowest corner.
    pub low: Vec3,
    /// The box's highest corner.
    pub high: Vec3,
    /// With x fastest and z slowest.
    pub values: Vec<f32>,
}

pub fn check_grid_size(size: UVec3) -> std::result::Result<usize, String> {
    let fits = size.min_element() > 0 && size.max_element() <= MAX_GRID_SIDE;
    let cells = fits.then(|| size.as_u64vec3().element_product()).filter(|&cells| cells <= MAX_GRID_CELLS);
    cells.map(|cells| cells as usize).ok_or_else(|| {
        format!(
            "its size is {}x{}x{}; a grid has 1 to {MAX_GRID_SIDE} cells a side and {MAX_GRID_CELLS} in all",
            size.x, size.y, size.z
        )
    })
}

pub fn check_bounds(low: Vec3, high: Vec3) -> std::result::Result<(), String> {
    let is_box = (high - low).cmpge(Vec3::splat(0.01)).all() && low.abs().max(high.abs()).max_element() <= 1e8;
    (is_box && high.y <= 50_000.0).then_some(()).ok_or_else(|| {
        format!("its bounds, {low} to {high}, must rise by at least 1 cm along each axis, and stay under 50 km high")
    })
}

impl Grid {
    /// Reads a `.vol` file of one float32 channel.
    pub fn load(path: &Path) -> Result<Self> {
        let file = std::fs::File::open(path).map_err(|problem| Error::unreadable(path, problem))?;
        Self::read(file).map_err(|problem| Error::unreadable(path, problem))
    }

    fn read(mut source: impl Read) -> std::result::Result<Self, String> {
        let mut header = [[0_u8; 4]; 12];
        source.read_exact(header.as_flattened_mut()).map_err(|_| "it is too short for a .vol file")?;
        let (words, floats) = (header.map(u32::from_le_bytes), header.map(f32::from_le_bytes));
        if header[0] != *MAGIC || words[1] != 1 || words[5] != 1 {
            return Err("expected a version 3 .vol file with one float32 channel".into());
        }
        let (size, low, high) =
            (UVec3::from_slice(&words[2..]), Vec3::from_slice(&floats[6..]), Vec3::from_slice(&floats[9..]));
        let cells = check_grid_size(size)?;
        check_bounds(low, high)?;
        let mut bytes = Vec::new();
        source.take(4 * cells as u64).read_to_end(&mut bytes).map_err(|problem| problem.to_string())?;
        let values: Vec<f32> = bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect();
        if values.len() < cells {
            return Err(format!("it ends after {} of its {cells} values", values.len()));
        }
        let grid = Self { size, low, high, values };
        grid.check().map(|()| grid)
    }

    /// Says what is wrong with a grid that could not be drawn.
    pub(crate) fn check(&self) -> std::result::Result<(), String> {
        check_bounds(self.low, self.high)?;
        if check_grid_size(self.size)? != self.values.len() {
            return Err(format!("it has {} values for a size of {}", self.values.len(), self.size));
        }
        let stray = self.values.iter().find(|value| !(0.0..=MAX_EXTINCTION).contains(*value));
        stray.map_or(Ok(()), |value| Err(format!("it holds {value}; extinction is 0 to {MAX_EXTINCTION} per metre")))
    }

    /// Writes it as a `.vol` file.
    pub fn write(&self, mut out: impl Write) -> std::io::Result<()> {
        out.write_all(MAGIC)?;
        let counts = [1, self.size.x, self.size.y, self.size.z, 1];
        let floats = self.low.to_array().into_iter().chain(self.high.to_array()).chain(self.values.iter().copied());
        counts.into_iter().chain(floats.map(f32::to_bits)).try_for_each(|word| out.write_all(&word.to_le_bytes()))
    }
}

/// One grid's place in the world and in the atlas.
#[derive(Clone)]
pub struct Packed {
    file: PathBuf,
    pub low: Vec3,
    pub high: Vec3,
    /// The atlas holds values over this.
    pub peak: f32,
    /// From a place in the grid's box, in `0..1`, to its coordinate in the atlas.
    pub atlas_from_box: Mat4,
}

pub struct Grids {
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
    pub fn updated(&self, layers: &[Layer]) -> Result<Option<Self>> {
        let layers = || layers.iter().filter(|layer| layer.kind == Kind::Grid);
        if layers().all(|layer| self.find(layer).is_some()) {
            return Ok(None);
        }
        let files: std::collections::BTreeSet<_> = layers().filter_map(|layer| layer.file.clone()).collect();
        let (mut stack, mut size, mut cells) = (Vec::new(), UVec3::ZERO, 0);
        for file in &files {
            let grid = Grid::load(file)?;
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
    grid: Grid,
    peak: f32,
    /// Which of the grid's axes lies along each of the atlas's, and the grid's size that way round.
    axes: [usize; 3],
    size: UVec3,
    /// Its first slice in the atlas, which is the repeated one.
    start: u32,
}

impl Stacked {
    /// One that shares the atlas is laid flat, with its longest side along x, so that the stack is small.
    fn new(grid: Grid, start: u32, shares: bool) -> Self {
        let mut axes = [0, 1, 2];
        if shares {
            axes.sort_by_key(|&axis| std::cmp::Reverse(grid.size[axis]));
        }
        let peak = grid.values.iter().copied().fold(1e-9, f32::max);
        Self { size: axes.map(|axis| grid.size[axis]).into(), grid, peak, axes, start }
    }

    fn texel(&self, at: UVec3) -> f32 {
        let at = at.with_z((at.z - self.start).saturating_sub(1)).min(self.size - 1);
        let strides = [1, self.grid.size.x, self.grid.size.x * self.grid.size.y];
        self.grid.values[at.dot(self.axes.map(|axis| strides[axis]).into()) as usize] / self.peak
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
