//! Mitsuba `.vol` grids: reading, checking and writing.

use crate::{Error, Result};
use glam::{UVec3, Vec3};
use std::io::{Read, Write};
use std::path::Path;

/// The most cells along one side of a grid.
pub const MAX_GRID_SIDE: u32 = 1024;
/// The most cells in a scene's grids together.
pub const MAX_GRID_CELLS: u64 = 1 << 27;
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
    #[inline]
    pub(crate) fn value(&self, cell: UVec3) -> f32 {
        self.values[(cell.x + self.size.x * (cell.y + self.size.y * cell.z)) as usize]
    }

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
