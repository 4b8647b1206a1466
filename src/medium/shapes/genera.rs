//! What sets each genus apart: one row of numbers. All are set by eye, and lengths are in units of the layer's `scale`.

use crate::scene::{Kind, Layer};
use glam::{Vec4, vec4};

#[derive(Clone, Copy)]
pub struct Genus {
    /// How much thermals, cells, Perlin noise and storms decide where there is cloud.
    pub weights: Vec4,
    /// The same four, for where a deck is thick.
    pub lumps: Vec4,
    /// How much the cloud gathers into crowds and clearings.
    pub clump: f32,
    /// The pattern's length along the wind over its width. Past 1 it turns with the wind.
    pub stretch: f32,
    /// How far the sides have drawn in at the top: the part that grows with height, and with its square.
    pub taper: f32,
    pub taper_curve: f32,
    /// How far they draw in at the base.
    pub undercut: f32,
    /// How far an anvil spreads.
    pub anvil: f32,
    /// The share of the thickness that thin places lose at the base and at the top.
    pub base_relief: f32,
    pub top_relief: f32,
    /// How much of the billows shows in the base.
    pub ragged: f32,
    /// The billow pattern's period, and how deep it eats.
    pub billow_period: f32,
    pub billow_depth: f32,
    /// The billows' vertical frequency over their horizontal one.
    pub upright: f32,
    /// How far billows turn into wisps, at the base and fringes, and at a vigorous top.
    pub base_wisps: f32,
    pub top_wisps: f32,
    /// The depth over which it reaches full extinction, at those same places.
    pub base_edge: f32,
    pub top_edge: f32,
    /// Per metre, or for a thin genus the optical depth one edge inside.
    pub extinction: f32,
    /// The share of that at the base, where there is less water.
    pub base_water: f32,
    /// For a thin genus: how much streaks and grains shape it, and their frequency over the weather's.
    pub streaks: f32,
    pub grains: f32,
    pub streak_frequency: f32,
    /// Precipitation falls from where the cloud is at least this deep: nearly everywhere under a deck.
    pub precipitating_depth: f32,
    pub ice: bool,
}

const CUMULUS: Genus = Genus {
    weights: vec4(1.0, 0.0, 0.7, 0.0),
    lumps: vec4(0.7, 0.0, 0.8, 0.0),
    clump: 0.14,
    stretch: 1.0,
    taper: 0.75,
    taper_curve: 0.2,
    undercut: 0.02,
    anvil: 0.0,
    base_relief: 0.02,
    top_relief: 0.3,
    ragged: 0.17,
    billow_period: 2.2,
    billow_depth: 0.66,
    upright: 1.25,
    base_wisps: 0.95,
    top_wisps: 0.05,
    base_edge: 0.08,
    top_edge: 0.012,
    extinction: 0.1,
    base_water: 0.4,
    streaks: 0.0,
    grains: 0.0,
    streak_frequency: 0.0,
    precipitating_depth: 0.3,
    ice: false,
};

const STRATOCUMULUS: Genus = Genus {
    weights: vec4(0.08, 0.7, 0.55, 0.0),
    lumps: vec4(0.1, 1.7, 0.9, 0.0),
    clump: 0.1,
    stretch: 1.15,
    taper: -0.04,
    taper_curve: 0.26,
    undercut: 0.08,
    anvil: 0.0,
    base_relief: 0.18,
    top_relief: 0.36,
    ragged: 0.3,
    billow_period: 1.7,
    billow_depth: 0.52,
    base_wisps: 0.9,
    top_wisps: 0.3,
    base_edge: 0.085,
    top_edge: 0.06,
    extinction: 0.075,
    precipitating_depth: 0.12,
    base_water: 0.5,
    ..CUMULUS
};

const STRATUS: Genus = Genus {
    weights: vec4(0.0, 0.08, 0.6, 0.0),
    lumps: vec4(0.0, 0.4, 1.0, 0.0),
    clump: 0.12,
    stretch: 1.3,
    taper: 0.0,
    taper_curve: 0.08,
    undercut: 0.0,
    anvil: 0.0,
    base_relief: 0.12,
    top_relief: 0.22,
    ragged: 0.3,
    billow_period: 1.2,
    billow_depth: 0.06,
    upright: 2.0,
    base_wisps: 0.9,
    top_wisps: 0.7,
    base_edge: 0.04,
    top_edge: 0.04,
    extinction: 0.055,
    base_water: 0.7,
    precipitating_depth: 0.0,
    ..CUMULUS
};

const NIMBOSTRATUS: Genus = Genus {
    lumps: vec4(0.0, 1.0, 1.6, 0.0),
    taper: 0.0,
    taper_curve: 0.25,
    undercut: 0.03,
    anvil: 0.0,
    base_relief: 0.18,
    top_relief: 0.36,
    ragged: 0.8,
    billow_period: 1.5,
    billow_depth: 0.3,
    upright: 1.5,
    base_edge: 0.03,
    top_edge: 0.06,
    extinction: 0.055,
    precipitating_depth: 0.08,
    ..STRATUS
};

const CUMULONIMBUS: Genus = Genus {
    weights: vec4(0.12, 0.0, 0.25, 1.0),
    lumps: vec4(0.0, 0.0, 0.3, 0.7),
    clump: 0.04,
    taper: 0.4,
    taper_curve: -0.15,
    undercut: 0.02,
    anvil: 1.0,
    base_relief: 0.01,
    top_relief: 0.1,
    ragged: 0.12,
    billow_period: 1.7,
    billow_depth: 0.42,
    upright: 1.0,
    base_wisps: 0.35,
    top_wisps: 0.0,
    base_edge: 0.012,
    top_edge: 0.005,
    extinction: 0.05,
    precipitating_depth: 0.22,
    ..CUMULUS
};

const ALTOCUMULUS: Genus = Genus {
    weights: vec4(0.05, 0.95, 0.4, 0.0),
    clump: 0.24,
    stretch: 1.1,
    taper: -0.15,
    taper_curve: 0.75,
    undercut: 0.05,
    anvil: 0.0,
    base_relief: 0.15,
    top_relief: 0.3,
    billow_period: 3.2,
    billow_depth: 0.85,
    base_wisps: 1.0,
    top_wisps: 0.7,
    base_edge: 0.4,
    top_edge: 0.3,
    extinction: 0.032,
    base_water: 0.7,
    ..STRATOCUMULUS
};

const ALTOSTRATUS: Genus = Genus {
    lumps: vec4(0.0, 0.8, 1.3, 0.0),
    stretch: 2.2,
    base_relief: 0.22,
    top_relief: 0.35,
    billow_period: 1.5,
    billow_depth: 0.07,
    base_edge: 0.07,
    top_edge: 0.07,
    extinction: 0.016,
    ..STRATUS
};

const CIRRUS: Genus = Genus {
    weights: vec4(0.0, 0.0, 0.22, 0.0),
    clump: 0.14,
    stretch: 1.4,
    base_edge: 0.8,
    top_edge: 0.8,
    extinction: 1.6,
    streaks: 0.85,
    grains: 0.025,
    streak_frequency: 1.73,
    ice: true,
    ..CUMULUS
};

const CIRROCUMULUS: Genus = Genus {
    weights: vec4(0.0, 0.08, 0.8, 0.0),
    stretch: 1.1,
    base_edge: 0.3,
    top_edge: 0.3,
    extinction: 1.1,
    streaks: 0.08,
    grains: 0.36,
    streak_frequency: 2.37,
    ice: false,
    ..CIRRUS
};

const CIRROSTRATUS: Genus = Genus {
    weights: vec4(0.0, 0.0, 0.3, 0.0),
    stretch: 2.5,
    base_edge: 0.7,
    top_edge: 0.7,
    extinction: 0.7,
    streaks: 0.3,
    grains: 0.0,
    streak_frequency: 1.73,
    ..CIRRUS
};

const SHEET: Genus = Genus { base_edge: 3.0, top_edge: 3.0, extinction: 75.0, ..CUMULUS };

impl Genus {
    /// The factor by which billows and soft edges shrink, to fit a layer that is thinner than is natural for its scale.
    pub fn squeeze(layer: &Layer) -> f32 {
        /// They start to shrink at two thirds of the natural proportions.
        const SLACK: f64 = 1.5;
        let natural = Layer::new(layer.kind);
        (SLACK * layer.thickness / layer.scale * natural.scale / natural.thickness).clamp(1e-4, 1.0) as f32
    }

    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Cumulus | Kind::Uniform | Kind::Grid => CUMULUS,
            Kind::Stratocumulus => STRATOCUMULUS,
            Kind::Stratus => STRATUS,
            Kind::Nimbostratus => NIMBOSTRATUS,
            Kind::Cumulonimbus => CUMULONIMBUS,
            Kind::Altocumulus => ALTOCUMULUS,
            Kind::Altostratus => ALTOSTRATUS,
            Kind::Cirrus => CIRRUS,
            Kind::Cirrocumulus => CIRROCUMULUS,
            Kind::Cirrostratus => CIRROSTRATUS,
            Kind::Sheet => SHEET,
        }
    }
}
