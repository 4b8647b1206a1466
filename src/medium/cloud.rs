//! A layer as the renderers see it: numbers ready for the density functions, placed relative to the camera.

use super::genus::Genus;
use super::patterns::{CLIMATE_RATIO, CLIMATE_WARP, PATTERNS, WEATHER_PERIOD};
use crate::layout::shared_struct;
use crate::maths::Random;
use crate::optics::phase;
use crate::scene::{Kind, Layer};
use glam::{DMat2, DVec2, DVec3, Mat2, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

pub const FORM_GENUS: u32 = 0;
pub const FORM_UNIFORM: u32 = 1;
pub const FORM_GRID: u32 = 2;
pub const FORM_PERLIN: u32 = 3;
pub const FORM_FIBRES: u32 = 4;
pub const FORM_PRECIPITATION: u32 = 5;
pub const FORM_OBSCURATION: u32 = 6;
pub const NO_MASK: u32 = u32::MAX;
/// The fine billows' frequency over the large ones', and their depth over the large ones'.
pub const DETAIL_RATIO: f32 = 6.83;
const DETAIL_DEPTH: f32 = 0.24;
/// The shares of the thickness between which an anvil spreads.
pub const ANVIL: Vec2 = Vec2::new(0.48, 0.95);
/// How far downwind an anvil is blown, as a share of its spread.
pub const ANVIL_DRIFT: f32 = 0.6;
/// The steepest slopes of a cumulus's cover and billows together, for which leaps are tuned.
const HEAP_SLOPE: f32 = 13.6;
/// The `noise` crate's Perlin repeats after this many cells.
pub const PERLIN_PERIOD: f32 = 256.0;

shared_struct! {
    /// Lengths are in metres. Fields named as in [`Genus`] mean the same.
    Cloud {
        /// A 2x2 matrix, by columns, onto the weather pattern or the Perlin lattice.
        pattern_from_world: Vec4,
        weights: Vec4,
        lumps: Vec4,
        taper: Vec4,
        /// The weights of fibres and grains, then their offset.
        fibres: Vec4,
        /// The mask's centre, then its half size.
        mask_bounds: Vec4,
        /// How far the threshold rises as the map's grey falls through each of the `GREY_STEPS`.
        threshold_rises: [Vec4; 2],
        weather_offset: Vec2,
        climate_offset: Vec2,
        billow_frequency: Vec3,
        billow_depth: f32,
        billow_offset: Vec3,
        base: f32,
        detail_offset: Vec3,
        thickness: f32,
        /// The most that the sides can near a point for each metre that it moves level, up and down.
        side_slope: Vec3,
        /// The same for the top, moving level, and for the billows, moving any way.
        top_slope: f32,
        grid_corner: Vec3,
        billow_slope: f32,
        grid_size: Vec3,
        threshold: f32,
        /// Where the grid lies in the atlas of all grids.
        atlas_from_box: Mat4,
        clump: f32,
        extinction: f32,
        /// Metres downwind for each metre of height.
        lean: Vec2,
        relief: Vec2,
        wisps: Vec2,
        edge: Vec2,
        base_water: f32,
        detail_depth: f32,
        fibre_frequency: f32,
        /// How far a Perlin sheet's finer octaves have slid, in cells.
        churn: f32,
        scale: f32,
        form: u32,
        octaves: u32,
        mask: u32,
        /// The share of the extinction that is left when the forward peak is taken out.
        thinning: f32,
        /// The albedo and mean cosine of what is left.
        thin_albedo: f32,
        thin_anisotropy: f32,
        albedo: f32,
        anisotropy: f32,
        /// A row of the phase table, or `PHASE_ANALYTIC`.
        phase: u32,
        /// The share of the sky that it covers where its mask lets it.
        coverage: f32,
        /// About how deep a cloudy column is, optically.
        typical_depth: f32,
        downwind: Vec2,
        /// Steepens the top, so that billows cannot eat through a thin deck.
        top_gain: f32,
        ragged: f32,
        /// A leap on the GPU covers `x` metres for each metre from a side, and `y` more.
        leap: Vec2,
        /// The share of scattered light that is taken to go straight on.
        peak: f32,
        /// The metres inside its mask over which a sheet fades in.
        mask_fade: f32,
        unused: Vec2,
        /// How much more than green each colour is absorbed, as a share of the extinction. Only dust and smoke differ.
        tint: Vec3,
        unused_too: f32,
    }
}

/// Where and when the patterns are looked at.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub seed: u64,
    pub time: f64,
    /// The camera's place among the drifting clouds.
    pub origin: DVec2,
    pub downwind: DVec2,
    pub wind_speed: f64,
}

impl Cloud {
    /// A layer with no threshold, mask or grid yet.
    pub fn new(layer: &Layer, genus: &Genus, placement: &Placement) -> Self {
        let (scale, thickness) = (layer.scale as f32, layer.thickness.max(1.0) as f32);
        // Billows and soft edges shrink to fit a layer that is thinner than is natural.
        let natural = Layer::new(layer.kind);
        let squeeze = (1.5 * layer.thickness / layer.scale * natural.scale / natural.thickness).clamp(1e-4, 1.0) as f32;
        let squeeze = if layer.kind.is_thin() { 1.0 } else { squeeze };
        let billow_depth = genus.billows.y * scale * squeeze;
        // Fog lies on the ground; only a base aloft is uneven.
        let aloft = (layer.height as f32 / 100.0).min(1.0);
        let mut cloud = Self {
            weights: genus.weights * scale,
            lumps: genus.lumps,
            taper: genus.taper * scale,
            billow_frequency: Vec3::new(1.0, genus.upright, 1.0) / (genus.billows.x * scale),
            billow_depth,
            detail_depth: billow_depth * DETAIL_DEPTH,
            base: layer.height as f32,
            thickness,
            clump: genus.clump * scale,
            extinction: genus.extinction * layer.density as f32,
            relief: genus.relief * Vec2::new(aloft, 1.0),
            ragged: aloft * genus.ragged.min(0.13 * thickness / billow_depth),
            top_gain: (3.6 * billow_depth / thickness).max(1.0),
            wisps: genus.wisps,
            edge: genus.edge * scale * squeeze,
            base_water: genus.base_water,
            fibre_frequency: genus.fibres.z,
            fibres: genus.fibres * scale,
            scale,
            form: match layer.kind {
                Kind::Uniform => FORM_UNIFORM,
                Kind::Grid => FORM_GRID,
                Kind::Sheet => FORM_PERLIN,
                kind if kind.is_thin() => FORM_FIBRES,
                _ => FORM_GENUS,
            },
            octaves: layer.octaves,
            mask: NO_MASK,
            coverage: if layer.kind.is_procedural() { layer.coverage as f32 } else { 1.0 },
            ..Self::default()
        };
        if layer.kind == Kind::Uniform {
            cloud.extinction = (layer.optical_depth * layer.density) as f32 / thickness;
        }
        let share = if layer.kind == Kind::Uniform { 1.0 } else { 0.5 };
        cloud.typical_depth = share * cloud.extinction * if layer.kind.is_thin() { 1.0 } else { thickness };
        cloud.set_optics(layer, genus.ice);
        cloud.place(genus, placement);
        cloud
    }

    pub fn cut_at(self, threshold: f32) -> Self {
        Self { threshold, ..self }
    }

    pub fn is_sheet(&self) -> bool {
        matches!(self.form, FORM_PERLIN | FORM_FIBRES)
    }

    /// Whether it is precipitation, fog, smoke or dust.
    pub fn is_obscurant(&self) -> bool {
        self.form >= FORM_PRECIPITATION
    }

    pub fn top(&self) -> f32 {
        self.base + self.thickness
    }

    #[inline]
    pub fn pattern_at(&self, place: Vec2) -> Vec2 {
        Mat2::from_cols_array(&self.pattern_from_world.to_array()) * place
    }

    /// Takes the forward peak out of the medium (Joseph, Wiscombe and Weinman 1976).
    fn set_optics(&mut self, layer: &Layer, ice: bool) {
        let row = if ice { phase::PHASE_ICE } else { phase::PHASE_DROPLETS };
        (self.phase, self.anisotropy) = match layer.anisotropy {
            Some(g) => (phase::PHASE_ANALYTIC, g as f32),
            None => (row, phase::TABLE.mean_cosine[row as usize]),
        };
        self.albedo = layer.albedo as f32;
        self.remove_peak(self.anisotropy.max(0.0).powi(2));
    }

    pub fn remove_peak(&mut self, peak: f32) {
        self.peak = peak;
        self.thinning = 1.0 - self.albedo * peak;
        self.thin_albedo = self.albedo * (1.0 - peak) / self.thinning;
        self.thin_anisotropy = (self.anisotropy - peak) / (1.0 - peak);
    }

    /// Works out each pattern's offset in f64 and wraps it, so that detail holds at any distance and time.
    pub fn place(&mut self, genus: &Genus, placement: &Placement) {
        let (scale, time) = (f64::from(self.scale), placement.time);
        if self.form == FORM_PERLIN {
            let period = f64::from(PERLIN_PERIOD);
            self.pattern_from_world = Vec4::new(1.0, 0.0, 0.0, 1.0) / self.scale;
            self.weather_offset = (placement.origin / scale).rem_euclid(DVec2::splat(period)).as_vec2();
            self.churn = (0.8 * time / scale).rem_euclid(period) as f32;
            return;
        }
        let mut random = Random::new(placement.seed);
        let turned = DVec2::from_angle(f64::from(random.unit()) * std::f64::consts::TAU);
        let along = if genus.stretch > 1.0 { placement.downwind.normalize_or(DVec2::X) } else { turned };
        let matrix = DMat2::from_cols(along / f64::from(genus.stretch), along.perp()).transpose()
            * (scale * f64::from(WEATHER_PERIOD)).recip();
        self.pattern_from_world = Vec4::from_array(matrix.as_mat2().to_cols_array());

        let mut wrapped = |offset: DVec3| (offset + random.vector().as_dvec3()).fract_gl().as_vec3();
        let weather = (matrix * placement.origin).extend(0.0);
        // The climate slides through the weather, so clouds grow and dissolve, and the billows rise through both.
        let slide = DVec3::new(0.8, 0.6, 0.0) * time * 7.0 / (scale * f64::from(WEATHER_PERIOD));
        self.weather_offset = wrapped(weather).xy();
        self.climate_offset = wrapped((weather + slide) * f64::from(CLIMATE_RATIO)).xy();
        let fibre_offset = wrapped(weather * f64::from(self.fibre_frequency));
        (self.fibres.z, self.fibres.w) = (fibre_offset.x, fibre_offset.y);
        let risen = |speed: f64| DVec3::new(placement.origin.x, -speed * time, placement.origin.y);
        self.billow_offset = wrapped(risen(0.9) * self.billow_frequency.as_dvec3());
        self.detail_offset = wrapped((risen(1.5) * self.billow_frequency.as_dvec3()).zxy() * f64::from(DETAIL_RATIO));
        let lean = (0.018 * placement.wind_speed).min(0.4) * f64::from(genus.upright.min(1.0).powi(2));
        self.downwind = placement.downwind.as_vec2();
        self.lean = (placement.downwind * lean).as_vec2();
    }

    /// Bounds how fast the surface can approach, from the steepest slopes of the weighted weather and of its lumps.
    pub fn set_slopes(&mut self, weather_slopes: Vec2) {
        let climate = PATTERNS.climate_slope * CLIMATE_RATIO;
        let per_metre = (1.0 + std::f32::consts::SQRT_2 * climate * CLIMATE_WARP) / (self.scale * WEATHER_PERIOD);
        let cover_slope = (weather_slopes.x * self.scale + climate * self.clump) * per_metre;
        let level = cover_slope.max(1.0);
        let (at_base, at_top) = (self.taper.x, self.taper.x + 2.0 * self.taper.y);
        let anvil = 2.0 * self.taper.w / (ANVIL.y - ANVIL.x) * (1.0 + ANVIL_DRIFT * level);
        let vertical = Vec2::new(anvil - at_base.min(at_top), at_base.max(at_top)).max(Vec2::ZERO) / self.thickness;
        self.side_slope = (vertical + level * self.lean.length()).extend(level).zxy();
        self.top_slope = (weather_slopes.y + climate) * per_metre * self.thickness * self.relief.y;
        self.billow_slope = PATTERNS.billow_slope * self.billow_frequency.max_element() * self.billow_depth;
        // A smooth surface holds fewer surprises than a heap's, and a soft or faint one hides a miss.
        let smoothness = HEAP_SLOPE / (cover_slope + self.billow_slope);
        let unseen = 0.3 * self.edge.min_element() + 0.08 / (self.extinction * self.thinning).max(1e-4);
        self.leap = Vec2::new(smoothness.min(3.0), unseen);
    }
}
