//! Where a scene's grids and maps come from: memory, or else files.

use super::grid_file::Grid;
use crate::{Error, Result};
use image::{DynamicImage, ImageReader, Limits};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The most pixels along a side of a map.
const MAX_MAP_SIDE: u32 = 8192;

/// Grids and maps that a program holds in memory. A layer's `file` or `map` names one in place of a file.
///
/// ```
/// use cloudmarch::glam::{DVec3, UVec3, Vec3};
/// use cloudmarch::scene::{Kind, Layer};
/// use cloudmarch::{Assets, Grid, Scene, Sky};
///
/// let cube = Grid { size: UVec3::ONE, low: Vec3::ZERO, high: Vec3::splat(100.0), values: vec![0.02] };
/// let assets = Assets::default().with_grid("cube", cube)?;
/// let layer = Layer { file: Some("cube".into()), ..Layer::new(Kind::Grid) };
/// let sky = Sky::with_assets(&Scene { layers: vec![layer], ..Scene::default() }, assets)?;
/// assert_eq!(sky.density(DVec3::splat(50.0)), 0.02);
/// # Ok::<(), cloudmarch::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Assets {
    grids: BTreeMap<PathBuf, Arc<Grid>>,
    maps: BTreeMap<PathBuf, Arc<DynamicImage>>,
}

impl Assets {
    /// Adds a grid, which has the same limits as one from a file.
    pub fn with_grid(mut self, name: impl Into<PathBuf>, grid: Grid) -> Result<Self> {
        let name = name.into();
        grid.check().map_err(|problem| Error::unreadable(&name, problem))?;
        self.grids.insert(name, Arc::new(grid));
        Ok(self)
    }

    /// Adds a map, which has the same limits as one from a file.
    pub fn with_map(mut self, name: impl Into<PathBuf>, map: impl Into<DynamicImage>) -> Result<Self> {
        let (name, map) = (name.into(), map.into());
        if ![map.width(), map.height()].iter().all(|side| (1..=MAX_MAP_SIDE).contains(side)) {
            return Err(Error::unreadable(&name, format!("a map has 1 to {MAX_MAP_SIDE} pixels a side")));
        }
        self.maps.insert(name, Arc::new(map));
        Ok(self)
    }

    pub(crate) fn grid(&self, name: &Path) -> Result<Arc<Grid>> {
        self.grids.get(name).cloned().map_or_else(|| Grid::load(name).map(Arc::new), Ok)
    }

    pub(crate) fn map(&self, name: &Path) -> Result<Arc<DynamicImage>> {
        let read = || {
            let (mut reader, mut limits) = (ImageReader::open(name)?, Limits::default());
            (limits.max_image_width, limits.max_image_height) = (Some(MAX_MAP_SIDE), Some(MAX_MAP_SIDE));
            reader.limits(limits);
            reader.decode().map(Arc::new)
        };
        self.maps.get(name).cloned().map_or_else(read, Ok).map_err(|problem| Error::unreadable(name, problem))
    }
}
