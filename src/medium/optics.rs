//! How a cloud scatters, and the same after delta-Eddington scaling (Joseph, Wiscombe and Weinman 1976).
//!
//! Droplets send most light on nearly straight. Delta scaling counts that forward peak as not scattered at all, which
//! leaves a thinner medium whose phase function is smooth enough for a few discrete ordinates.

use super::phase::{DIFFRACTED, ICE_DIFFRACTED, PHASE_ANALYTIC, PHASE_ICE, TABLE, henyey_greenstein, tabulated};
use crate::maths::layout::shared_struct;
use glam::Vec3;

shared_struct! {
    Optics {
        /// How much more than green each colour is absorbed, as a share of the extinction. Only dust and smoke differ.
        tint: Vec3,
        /// The single-scattering albedo of green light, and the mean cosine g.
        albedo: f32,
        anisotropy: f32,
        /// A row of the phase table, or `PHASE_ANALYTIC` for Henyey and Greenstein's function.
        phase: u32,
        /// The share f of scattered light that is taken to go straight on.
        peak: f32,
        /// The part of that share which is diffraction, and only a degree or two wide.
        diffracted: f32,
        /// What the extinction is multiplied by without that peak, and the albedo and mean cosine of what is left.
        delta_scale: f32,
        scaled_albedo: f32,
        scaled_anisotropy: f32,
    }
}

impl Optics {
    /// Drops or crystals that scatter as a row of the phase table does.
    pub fn tabulated(row: u32, albedo: f32) -> Self {
        let diffracted = if row == PHASE_ICE { ICE_DIFFRACTED } else { DIFFRACTED };
        Self { phase: row, diffracted, ..Self::analytic(TABLE.mean_cosine[row as usize], albedo) }
    }

    /// A Henyey-Greenstein lobe, with the usual peak of g².
    pub fn analytic(anisotropy: f32, albedo: f32) -> Self {
        Self { albedo, anisotropy, phase: PHASE_ANALYTIC, ..Self::default() }.with_peak(anisotropy.max(0.0).powi(2))
    }

    pub fn with_peak(self, peak: f32) -> Self {
        let delta_scale = 1.0 - self.albedo * peak;
        let scaled_albedo = self.albedo * (1.0 - peak) / delta_scale;
        Self { peak, delta_scale, scaled_albedo, scaled_anisotropy: (self.anisotropy - peak) / (1.0 - peak), ..self }
    }

    /// The phase function per steradian, at a scattering angle in radians.
    #[inline]
    pub fn phase(&self, angle: f32) -> Vec3 {
        match self.phase {
            PHASE_ANALYTIC => Vec3::splat(henyey_greenstein(self.anisotropy, angle.cos())),
            row => tabulated(row, angle),
        }
    }
}
