//! How `world.visibility` is shared among the air, steady precipitation, and a layer of fog, smoke or dust.

use super::layer::VISIBILITY_DEPTH;
use super::types::{HAZE_SCALE_HEIGHT, Obscuration, Scene};

/// The extinction of green light per metre at sea level: by molecules, and by aerosol for a haze of 1.
pub(crate) const CLEAN_AIR_EXTINCTION: f64 = 12.8e-6;
pub(crate) const HAZE_EXTINCTION: f64 = 0.9 / HAZE_SCALE_HEIGHT;
/// The most haze that the air's own tables are given to meet a visibility. Their multiple scattering is for thin air,
/// so what is thicker becomes a layer, which the light volume solves.
const THICKEST_AIR: f64 = 0.5;
/// A layer thinner than this, per metre, is rounding and is left out.
const NEGLIGIBLE: f64 = 1e-7;

/// What stands between an observer and the horizon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GroundAir {
    /// The air's aerosol optical depth.
    pub haze: f64,
    /// The extinction per metre of the layer of fog, smoke or dust, which may be 0.
    pub obscuration: f64,
}

impl Scene {
    /// The mean extinction at the ground of the precipitation that falls everywhere. Showers and masked layers fall
    /// here and there, and come on top of the visibility.
    fn steady_precipitation(&self) -> f64 {
        let decks = self.layers.iter().filter(|layer| layer.precipitates() && !layer.kind.is_heaped());
        let everywhere = decks.filter(|layer| layer.region.is_empty() && layer.map.is_none());
        everywhere
            .map(|layer| layer.coverage * layer.density.min(1.0) * layer.falls_as.extinction(layer.precipitation))
            .sum()
    }

    fn air_extinction(&self, haze: f64) -> f64 {
        f64::from(self.world.atmosphere) * (CLEAN_AIR_EXTINCTION + haze * HAZE_EXTINCTION)
    }

    /// The distance over which 5% of the contrast is left at the ground: `world.visibility`, or what the air and
    /// steady precipitation leave.
    pub fn visibility(&self) -> f64 {
        let own = || VISIBILITY_DEPTH / (self.air_extinction(self.world.haze) + self.steady_precipitation());
        self.world.visibility.unwrap_or_else(|| own().clamp(25.0, 1e9))
    }

    pub(crate) fn ground_air(&self) -> GroundAir {
        let world = &self.world;
        let Some(visibility) = world.visibility else { return GroundAir { haze: world.haze, obscuration: 0.0 } };
        let allowed = VISIBILITY_DEPTH / visibility - self.steady_precipitation();
        let most = if world.obscuration == Obscuration::Haze { world.haze.max(THICKEST_AIR) } else { world.haze };
        let haze = ((allowed - CLEAN_AIR_EXTINCTION) / HAZE_EXTINCTION).clamp(0.0, most);
        let rest = allowed - self.air_extinction(haze);
        GroundAir { haze, obscuration: if rest > NEGLIGIBLE { rest } else { 0.0 } }
    }
}
