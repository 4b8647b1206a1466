//! What every cloud has, whatever its shape: its bounds, its mask and its optics.

use super::mask::MaskLookup;
use super::optics::Optics;
use crate::maths::layout::{shared_constants, shared_struct};

shared_constants! {
    /// Volumes, which are marched between their base and top.
    FORM_GENUS: u32 = 0;
    FORM_UNIFORM: u32 = 1;
    FORM_GRID: u32 = 2;
    /// Sheets, which have optical depth but no thickness.
    FORM_PERLIN: u32 = 3;
    FORM_FIBRES: u32 = 4;
    /// Obscurants, which reach the ground and are marched apart from the volumes.
    FORM_PRECIPITATION: u32 = 5;
    FORM_FOG: u32 = 6;
}

shared_struct! {
    /// A layer's cloud, what falls from it, or the fog. Lengths are in metres.
    Cloud {
        optics: Optics,
        mask: MaskLookup,
        /// Which shape it has, and the slot that holds the shape's own parameters, which is its layer's index.
        form: u32,
        slot: u32,
        base: f32,
        thickness: f32,
        /// The full extinction per metre, or a sheet's optical depth one edge inside.
        extinction: f32,
        /// The size of its cells or heaps.
        scale: f32,
        /// The share of the sky that it covers where its mask lets it.
        coverage: f32,
        /// About how deep a cloudy column is, optically.
        typical_depth: f32,
        /// Steps grow with distance as if the camera were this much further away: a soft cloud needs no fine ones.
        standoff: f32,
    }
}

impl Cloud {
    pub fn is_sheet(&self) -> bool {
        matches!(self.form, FORM_PERLIN | FORM_FIBRES)
    }

    pub fn is_obscurant(&self) -> bool {
        self.form >= FORM_PRECIPITATION
    }

    pub fn top(&self) -> f32 {
        self.base + self.thickness
    }

    /// Whether there is anything of it to draw.
    pub fn exists(&self) -> bool {
        self.extinction > 0.0 && self.thickness > 0.0
    }
}
