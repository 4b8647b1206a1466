//! The light volume's cascades: squares of columns, and where each lies in its textures.
//! Twin of `shaders/lighting/cascades.wgsl`.
//!
//! The first five are nested round the camera. After them each grid layer has two small ones round itself, a coarse and
//! a fine, so that it is lit alike from any distance and in any company. Those share a sixth part of the textures.

use crate::maths::layout::{shared_constants, shared_struct};
use crate::scene::MAX_LAYERS;
use glam::{UVec2, UVec3, Vec2, Vec3};

shared_constants! {
    // Sizes are set by what a frame can afford.
    COLUMNS: u32 = 96;
    LEVELS: u32 = 24;
    NESTED: u32 = 5;
    /// The columns of a grid's cascade.
    LOCAL_COLUMNS: u32 = 24;
    CASCADES: u32 = NESTED + 2 * MAX_LAYERS as u32;
}

shared_struct! {
    Cascade {
        /// Its north-west corner, and the width of a cell.
        corner: Vec2,
        cell: f32,
    }
}

/// The size of the textures that hold them all.
pub const VOLUME_SIZE: UVec3 = UVec3::new(COLUMNS, COLUMNS, (NESTED + 1) * LEVELS);

/// The columns along a side of a cascade.
pub fn cascade_columns(index: u32) -> u32 {
    if index < NESTED { COLUMNS } else { LOCAL_COLUMNS }
}

/// The texel of a cascade's first cell.
#[inline]
pub fn cascade_texel(index: u32) -> UVec3 {
    let (local, across) = (index.saturating_sub(NESTED), COLUMNS / LOCAL_COLUMNS);
    UVec3::new(local % across * LOCAL_COLUMNS, local / across * LOCAL_COLUMNS, index.min(NESTED) * LEVELS)
}

impl Cascade {
    /// A place's coordinate in the textures, in texels. Past its edge the cascade is mirrored.
    #[inline]
    pub fn locate(&self, index: u32, place: Vec2, level: f32) -> Vec3 {
        let columns = cascade_columns(index) as f32;
        let mirrored = 1.0 - (1.0 - 2.0 * (0.5 * (place - self.corner) / (self.cell * columns)).fract_gl()).abs();
        let within = (mirrored * columns)
            .extend(level)
            .clamp(Vec3::splat(0.5), Vec3::new(columns, columns, LEVELS as f32) - 0.5);
        cascade_texel(index).as_vec3() + within
    }

    /// Whether a grid's cascade holds a place, inside the ring of columns that is its boundary.
    #[inline]
    pub fn holds(&self, place: Vec2) -> bool {
        let half = 0.5 * LOCAL_COLUMNS as f32;
        ((place - self.corner) / self.cell - half).abs().max_element() < half - 1.0
    }

    /// The place at the middle of a column.
    pub fn middle(&self, column: UVec2) -> Vec2 {
        self.corner + (column.as_vec2() + 0.5) * self.cell
    }
}
