//! What sets each genus apart: one row of numbers. Lengths are in units of the layer's `scale`.

use crate::scene::Kind;
use glam::{Vec2, Vec4, vec2, vec4};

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
    /// How the sides draw in with height: linear, quadratic, the undercut at the base, and the anvil's spread.
    pub taper: Vec4,
    /// The share of the thickness that thin places lose at the base and at the top.
    pub relief: Vec2,
    /// How much of the billows shows in the base.
    pub ragged: f32,
    /// The period and the depth of the billows.
    pub billows: Vec2,
    /// The billows' vertical frequency over their horizontal one.
    pub upright: f32,
    /// How far the fine billows turn into wisps, at the base and at the top.
    pub wisps: Vec2,
    /// The depth over which it reaches full extinction, at the base and at the top.
    pub edge: Vec2,
    /// Per metre, or for a thin genus the optical depth one `edge` inside.
    pub extinction: f32,
    /// The share of that at the base, where there is less water.
    pub base_water: f32,
    /// For a thin genus: how much fibres and grains shape it, and their frequency over the weather's.
    pub fibres: Vec4,
    /// Precipitation falls from where the cloud is at least this deep: nearly everywhere under a deck.
    pub precipitating_depth: f32,
    pub ice: bool,
}

const CUMULUS: Genus = Genus {
    weights: vec4(1.0, 0.0, 0.7, 0.0),
    lumps: vec4(0.7, 0.0, 0.8, 0.0),
    clump: 0.14,
    stretch: 1.0,
    taper: vec4(0.75, 0.2, 0.02, 0.0),
    relief: vec2(0.02, 0.3),
    ragged: 0.17,
    billows: vec2(2.2, 0.66),
    upright: 1.25,
    wisps: vec2(0.95, 0.05),
    edge: vec2(0.08, 0.012),
    extinction: 0.1,
    base_water: 0.4,
    fibres: Vec4::ZERO,
    precipitating_depth: 0.3,
    ice: false,
};

const STRATOCUMULUS: Genus = Genus {
    weights: vec4(0.08, 0.7, 0.55, 0.0),
    lumps: vec4(0.1, 1.7, 0.9, 0.0),
    clump: 0.1,
    stretch: 1.15,
    taper: vec4(-0.04, 0.26, 0.08, 0.0),
    relief: vec2(0.18, 0.36),
    ragged: 0.3,
    billows: vec2(1.7, 0.52),
    wisps: vec2(0.9, 0.3),
    edge: vec2(0.085, 0.06),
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
    taper: vec4(0.0, 0.08, 0.0, 0.0),
    relief: vec2(0.12, 0.22),
    ragged: 0.3,
    billows: vec2(1.2, 0.06),
    upright: 2.0,
    wisps: vec2(0.9, 0.7),
    edge: vec2(0.04, 0.04),
    extinction: 0.055,
    base_water: 0.7,
    precipitating_depth: 0.0,
    ..CUMULUS
};

const NIMBOSTRATUS: Genus = Genus {
    lumps: vec4(0.0, 1.0, 1.6, 0.0),
    taper: vec4(0.0, 0.25, 0.03, 0.0),
    relief: vec2(0.18, 0.36),
    ragged: 0.8,
    billows: vec2(1.5, 0.3),
    upright: 1.5,
    edge: vec2(0.03, 0.06),
    extinction: 0.055,
    precipitating_depth: 0.08,
    ..STRATUS
};

const CUMULONIMBUS: Genus = Genus {
    weights: vec4(0.12, 0.0, 0.25, 1.0),
    lumps: vec4(0.0, 0.0, 0.3, 0.7),
    clump: 0.04,
    taper: vec4(0.4, -0.15, 0.02, 1.0),
    relief: vec2(0.01, 0.1),
    ragged: 0.12,
    billows: vec2(1.7, 0.42),
    upright: 1.0,
    wisps: vec2(0.35, 0.0),
    edge: vec2(0.012, 0.005),
    extinction: 0.05,
    precipitating_depth: 0.22,
    ..CUMULUS
};

const ALTOCUMULUS: Genus = Genus {
    weights: vec4(0.05, 0.95, 0.4, 0.0),
    clump: 0.24,
    stretch: 1.1,
    taper: vec4(-0.15, 0.75, 0.05, 0.0),
    relief: vec2(0.15, 0.3),
    billows: vec2(3.2, 0.85),
    wisps: vec2(1.0, 0.7),
    edge: vec2(0.4, 0.3),
    extinction: 0.032,
    base_water: 0.7,
    ..STRATOCUMULUS
};

const ALTOSTRATUS: Genus = Genus {
    lumps: vec4(0.0, 0.8, 1.3, 0.0),
    stretch: 2.2,
    relief: vec2(0.22, 0.35),
    billows: vec2(1.5, 0.07),
    edge: vec2(0.07, 0.07),
    extinction: 0.016,
    ..STRATUS
};

const CIRRUS: Genus = Genus {
    weights: vec4(0.0, 0.0, 0.22, 0.0),
    clump: 0.14,
    stretch: 1.4,
    edge: vec2(0.8, 0.8),
    extinction: 1.6,
    fibres: vec4(0.85, 0.025, 1.73, 0.0),
    ice: true,
    ..CUMULUS
};

const CIRROCUMULUS: Genus = Genus {
    weights: vec4(0.0, 0.08, 0.8, 0.0),
    stretch: 1.1,
    edge: vec2(0.3, 0.3),
    extinction: 1.1,
    fibres: vec4(0.08, 0.36, 2.37, 0.0),
    ice: false,
    ..CIRRUS
};

const CIRROSTRATUS: Genus = Genus {
    weights: vec4(0.0, 0.0, 0.3, 0.0),
    stretch: 2.5,
    edge: vec2(0.7, 0.7),
    extinction: 0.7,
    fibres: vec4(0.3, 0.0, 1.73, 0.0),
    ..CIRRUS
};

const SHEET: Genus = Genus { edge: vec2(3.0, 3.0), extinction: 75.0, ..CUMULUS };

impl Genus {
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
