//! A layer of cloud, and the natural size of each kind.

use super::field::choice;
use crate::maths::geometry::Polygon;
use glam::{DVec2, DVec3};
use std::path::PathBuf;

choice! {
    /// What a layer is made of.
    Kind {
        /// Heaps with flat bases.
        Cumulus = "cumulus",
        /// A low deck of cells and rolls.
        Stratocumulus = "stratocumulus",
        /// A low even deck; fog at height 0.
        Stratus = "stratus",
        /// A deep deck that rains.
        Nimbostratus = "nimbostratus",
        /// Storm towers with anvils and rain.
        Cumulonimbus = "cumulonimbus",
        /// Cloudlets at middle height.
        Altocumulus = "altocumulus",
        /// A grey veil at middle height.
        Altostratus = "altostratus",
        /// High fibres of ice.
        Cirrus = "cirrus",
        /// High grains and ripples.
        Cirrocumulus = "cirrocumulus",
        /// A high veil of ice, with a halo.
        Cirrostratus = "cirrostratus",
        /// Fractal Perlin density on one plane.
        Sheet = "sheet",
        /// An endless even slab.
        Uniform = "uniform",
        /// Extinction from a Mitsuba `.vol` file.
        Grid = "grid",
    }
}

choice! {
    /// What falls from a layer.
    Precipitation {
        /// Drops of about a millimetre, which make a rainbow.
        Rain = "rain",
        /// Drops too small for a coloured bow.
        Drizzle = "drizzle",
        /// Flakes.
        Snow = "snow",
    }
}

/// Koschmieder: the optical depth that leaves the 5% of contrast by which observers judge visibility. It is -ln 0.05.
pub(crate) const VISIBILITY_DEPTH: f64 = 2.996;

impl Precipitation {
    /// The extinction per metre at a rate in millimetres of water an hour.
    pub fn extinction(self, rate: f64) -> f64 {
        self.extinction_at_unit_rate() * rate.powf(Self::RATE_EXPONENT)
    }

    /// The rate that gives an extinction.
    pub(super) fn rate(self, extinction: f64) -> f64 {
        (extinction / self.extinction_at_unit_rate()).powf(Self::RATE_EXPONENT.recip())
    }

    /// Derived: Marshall and Palmer's drops, `N(D) = 8e6 exp(-L D)` with `L = 4100 rate^-0.21` per metre, each stop
    /// twice their cross-section, which sums to `pi 8e6 / L^3`.
    const RATE_EXPONENT: f64 = 3.0 * 0.21;

    fn extinction_at_unit_rate(self) -> f64 {
        const RAIN: f64 = std::f64::consts::PI * 8e6 / (4100.0 * 4100.0 * 4100.0);
        // The same water hides more in smaller or slower pieces. The factors are set by eye, so that 1 mm an hour
        // leaves a visibility of 8 km in rain, 2 km in drizzle and 1 km in snow.
        RAIN * match self {
            Self::Rain => 1.0,
            Self::Drizzle => 4.0,
            Self::Snow => 8.0,
        }
    }
}

impl Kind {
    /// Whether rain or snow can fall from it: the low and middle genera.
    pub fn can_precipitate(self) -> bool {
        self.is_procedural() && !self.is_thin()
    }

    /// Whether it is a field of separate heaps, which rain in shafts. Decks rain steadily.
    pub fn is_heaped(self) -> bool {
        matches!(self, Self::Cumulus | Self::Cumulonimbus)
    }

    /// Whether it is drawn on one plane, with no thickness.
    pub fn is_thin(self) -> bool {
        matches!(self, Self::Sheet | Self::Cirrus | Self::Cirrocumulus | Self::Cirrostratus)
    }

    /// Whether noise shapes it, so that it has a coverage and a scale.
    pub fn is_procedural(self) -> bool {
        !matches!(self, Self::Uniform | Self::Grid)
    }
}

/// One layer of cloud. Fields that its kind does not have are ignored.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// What it is made of.
    pub kind: Kind,
    /// The altitude of its base.
    pub height: f64,
    /// Multiplies the kind's natural extinction.
    pub density: f64,
    /// The share of vertical columns whose optical depth is over 0.1, at density 1.
    pub coverage: f64,
    /// From base to top.
    pub thickness: f64,
    /// The size of its cells or heaps.
    pub scale: f64,
    /// Millimetres of water an hour that fall from it; 0 is dry.
    pub precipitation: f64,
    /// What that falls as.
    pub falls_as: Precipitation,
    /// A sheet's octaves of Perlin noise.
    pub octaves: u32,
    /// A uniform slab's vertical optical depth.
    pub optical_depth: f64,
    /// A grid's `.vol` file.
    pub file: Option<PathBuf>,
    /// Single-scattering albedo.
    pub albedo: f64,
    /// A Henyey-Greenstein g, in place of the droplets' or crystals' phase function.
    pub anisotropy: Option<f64>,
    /// A polygon of (x, z) that holds the cloud; empty is everywhere.
    pub region: Vec<DVec2>,
    /// A greyscale image that scales the coverage from place to place, centred on the origin with north up.
    pub map: Option<PathBuf>,
    /// The width of the map, east to west.
    pub map_width: f64,
}

impl Layer {
    /// A layer at its kind's natural height and size.
    pub fn new(kind: Kind) -> Self {
        let (height, thickness, coverage, scale) = match kind {
            Kind::Cumulus => (1200.0, 1000.0, 0.4, 1000.0),
            Kind::Stratocumulus => (1000.0, 450.0, 0.75, 900.0),
            Kind::Stratus => (300.0, 400.0, 1.0, 1500.0),
            Kind::Nimbostratus => (700.0, 2800.0, 1.0, 2500.0),
            Kind::Cumulonimbus => (1000.0, 9000.0, 0.25, 7000.0),
            Kind::Altocumulus => (3800.0, 220.0, 0.55, 260.0),
            Kind::Altostratus => (3500.0, 1200.0, 1.0, 3000.0),
            Kind::Cirrus => (9000.0, 0.0, 0.35, 2000.0),
            Kind::Cirrocumulus => (7500.0, 0.0, 0.45, 1500.0),
            Kind::Cirrostratus => (8000.0, 0.0, 0.95, 3000.0),
            Kind::Sheet => (2000.0, 0.0, 0.5, 1800.0),
            Kind::Uniform | Kind::Grid => (1000.0, 500.0, 1.0, 1000.0),
        };
        Self {
            kind,
            height,
            density: 1.0,
            coverage,
            thickness,
            scale,
            precipitation: match kind {
                Kind::Nimbostratus => 1.6,
                Kind::Cumulonimbus => 10.0,
                _ => 0.0,
            },
            falls_as: Precipitation::Rain,
            octaves: 7,
            optical_depth: 10.0,
            file: None,
            albedo: 1.0,
            anisotropy: None,
            region: Vec::new(),
            map: None,
            map_width: 20_000.0,
        }
    }

    /// Changes the kind. Sizes still at the old kind's natural values move to the new kind's.
    pub fn set_kind(&mut self, kind: Kind) {
        let (old, new) = (Self::new(self.kind), Self::new(kind));
        for (value, old, new) in [
            (&mut self.height, old.height, new.height),
            (&mut self.thickness, old.thickness, new.thickness),
            (&mut self.coverage, old.coverage, new.coverage),
            (&mut self.scale, old.scale, new.scale),
            (&mut self.precipitation, old.precipitation, new.precipitation),
        ] {
            if *value == old {
                *value = new;
            }
        }
        self.kind = kind;
    }

    /// Whether anything falls from it. A layer on the ground has no room under it.
    pub fn precipitates(&self) -> bool {
        self.kind.can_precipitate() && self.precipitation > 0.0 && self.height >= 1.0
    }

    /// The region as a polygon at the layer's height, if it has one.
    pub fn outline(&self) -> Option<Polygon> {
        Polygon::new(self.region.iter().map(|point| DVec3::new(point.x, self.height, point.y)).collect())
    }
}
