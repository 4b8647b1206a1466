//! Mitsuba `.vol` grids: reading, writing, and packing a scene's grids into one texture.

use crate::scene::{Kind, Layer};
use crate::texture::Texture;
use crate::{Error, Result};
use glam::{UVec3, Vec3};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

/// The most cells along one side of a grid.
pub const MAX_GRID_SIDE: u32 = 1024;
/// The most cells in a scene's grids together.
pub const MAX_GRID_CELLS: u64 = 1 << 27;
/// WebGPU's default limit on a side of a 3D texture.
const MAX_ATLAS_SIDE: u32 = 2048;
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
        if !((high - low).cmpge(Vec3::splat(0.01)).all()
            && low.abs().max(high.abs()).max_element() <= 1e8
            && high.y <= 50_000.0)
        {
            return Err(format!("its bounds, {low} to {high}, are not a box of metres under 50 km high"));
        }
        let mut bytes = Vec::new();
        source.take(4 * cells as u64).read_to_end(&mut bytes).map_err(|problem| problem.to_string())?;
        let values: Vec<f32> = bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect();
        if values.len() < cells {
            return Err(format!("it ends after {} of its {cells} values", values.len()));
        }
        match values.iter().find(|value| !(0.0..=100.0).contains(*value)) {
            Some(value) => Err(format!("it holds {value}; extinction is 0 to 100 per metre")),
            None => Ok(Self { size, low, high, values }),
        }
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
    pub atlas_corner: Vec3,
    pub atlas_size: Vec3,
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
        // Stacked along z, each with its end slices repeated so that filtering never mixes two grids.
        let (mut grids, mut size) = (Vec::new(), UVec3::ZERO);
        for file in layers().filter_map(|layer| layer.file.clone()).collect::<std::collections::BTreeSet<_>>() {
            let grid = Grid::load(&file)?;
            let start = size.z;
            size = size.max(grid.size).with_z(start + grid.size.z + 2);
            if size.z > MAX_ATLAS_SIDE || size.with_z(size.z - 2).as_u64vec3().element_product() > MAX_GRID_CELLS {
                return Err(Error::unreadable(
                    &file,
                    format!("a scene's grids have at most {MAX_GRID_CELLS} cells together"),
                ));
            }
            let peak = grid.values.iter().copied().fold(1e-9, f32::max);
            grids.push((file, start, peak, grid));
        }
        let atlas = Texture::from_fn(size, |at| {
            let (_, start, peak, grid) = &grids[grids.partition_point(|entry| entry.1 <= at.z) - 1];
            let at = at.with_z((at.z - start).saturating_sub(1)).min(grid.size - 1);
            grid.values[((at.z * grid.size.y + at.y) * grid.size.x + at.x) as usize] / peak
        });
        let packed = grids.into_iter().map(|(file, start, peak, grid)| Packed {
            file,
            low: grid.low,
            high: grid.high,
            peak,
            atlas_corner: Vec3::Z * (start + 1) as f32 / size.z as f32,
            atlas_size: grid.size.as_vec3() / size.as_vec3(),
        });
        Ok(Some(Self { atlas, packed: packed.collect() }))
    }
}
