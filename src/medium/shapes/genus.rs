//! The seven volume genera, which are one shape with different numbers. Twin of `shaders/medium/shapes/genus.wgsl`.
//!
//! The weather field says how many metres inside a cloud's outline a place is. That outline is drawn in with height
//! and capped, which gives a smooth envelope. Two scales of billows then eat into the envelope, and what is left is a
//! signed distance, over which the extinction ramps up. Erosion only takes away, so the envelope bounds a safe step.

use super::genera::Genus;
use super::sample::{Footprint, ShapeSample};
use super::weather_field::{Lookup, Placement, WeatherField};
use crate::maths::functions::{mix, saturate, smoothstep};
use crate::maths::layout::{shared_constants, shared_struct};
use crate::medium::cloud::Cloud;
use crate::medium::coverage::curves::Calibration;
use crate::medium::mask::Masking;
use crate::medium::noise::billows::BILLOW_MEAN;
use crate::medium::noise::patterns::PATTERNS;
use crate::medium::noise::weather::{CLIMATE_RATIO, CLIMATE_WARP, WEATHER_PERIOD};
use crate::scene::Layer;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

shared_constants! {
    // All set by eye. Heights are shares of the layer's thickness.
    /// The heights between which an anvil spreads, and how far downwind it is blown, as a share of its spread.
    ANVIL_HEIGHTS: Vec2 = Vec2::new(0.48, 0.95);
    ANVIL_DRIFT: f32 = 0.6;
    /// An anvil shrinks with its towers, so that none floats alone. It is gone at this threshold, in `scale`s.
    LAST_TOWER: f32 = 0.4;
    /// An anvil is ice, and has lost this share of its water once it has spread by `scale / GLACIATION_RATE`.
    GLACIATED_LOSS: f32 = 0.7;
    GLACIATION_RATE: f32 = 3.0;
    /// How much the climate thickens and thins a deck, beside its own lumps.
    CLIMATE_LIFT: f32 = 0.3;
    /// A thermal is vigorous from `1 / VIGOUR_RATE` billow depths inside its outline, and fully so at twice that.
    VIGOUR_RATE: f32 = 2.2;
    /// One over the heights by which a vigorous cloud has its full water, has lost its wisps, and its undercut.
    FULL_WATER_RATE: f32 = 2.5;
    WISP_FADE_RATE: f32 = 5.0;
    UNDERCUT_RATE: f32 = 7.0;
    /// The fine billows' frequency over the large ones', and how far the large wisps bend them, in periods.
    DETAIL_RATIO: f32 = 6.83;
    DETAIL_WARP: f32 = 0.25;
    /// Fine billows, of which a period holds about this many, have faded out when `DETAIL_FADE` fit in a pixel.
    DETAILS_PER_PERIOD: f32 = 25.0;
    DETAIL_FADE: f32 = 1.5;
    /// The fine billows' mean bite, in units of their depth, and how much more contrast they have as wisps.
    DETAIL_BITE: f32 = 0.6;
    WISP_CONTRAST: f32 = 2.6;
    /// How far the large billows follow the fine ones in turning to wisps.
    LARGE_WISPS: f32 = 0.7;
    /// However the billows fall, a deck keeps its core between these heights, so that overcast is closed.
    CORE_HEIGHTS: Vec2 = Vec2::new(0.36, 0.6);
    /// The fringes' water is `x - y * wisp pattern`, which tears holes in it.
    TORN_WATER: Vec2 = Vec2::new(1.7, 2.2);
    /// Creases count fully in billows this steep. The two scales count for this much each, and the offset is because
    /// crests hide creases, so that the surface that is seen lies above the mean.
    CREASED_SLOPE: f32 = 6.0;
    CREASE_WEIGHTS: Vec2 = Vec2::new(1.0, 0.2);
    CREASE_OFFSET: f32 = 0.14;
}

// These too are set by eye.
/// The fine billows' depth over the large ones'.
const DETAIL_DEPTH: f32 = 0.24;
/// Metres a second at which the large and the fine billows rise.
pub const BILLOW_RISE: f64 = 0.9;
const DETAIL_RISE: f64 = 1.5;
/// A heap's slant for each metre a second of wind, and the most that it slants.
const SLANT_PER_WIND: f64 = 0.018;
const STEEPEST_SLANT: f64 = 0.4;
/// Fog lies flat on the ground; a base is fully uneven from this altitude.
const ALOFT: f32 = 100.0;
/// The most of the thickness that billows may take from the base, and one over the most from the top.
const RAGGED_LIMIT: f32 = 0.13;
const TOP_EROSION_RATE: f32 = 3.6;
/// The steepest slopes of a cumulus's cover and billows together, for which heuristic steps are tuned, and the most
/// that a smoother genus may lengthen them.
const HEAP_SLOPE: f32 = 13.6;
const SMOOTHEST: f32 = 3.0;
/// The steepest slope of a squared `smoothstep` is about 2, and an anvil's drift adds to it.
const FLARE_SLOPE: f32 = 2.0 * (1.0 + ANVIL_DRIFT);
/// A heuristic step may hide this share of an edge's width, and this much delta-scaled optical depth.
const HIDDEN_EDGE: f32 = 0.3;
const HIDDEN_DEPTH: f32 = 0.08;

shared_struct! {
    /// How fast a genus's surface can near a ray, in metres for each metre that the ray moves.
    GenusSlopes {
        /// The sides, as the ray moves level, up and down.
        sides: Vec3,
        /// The top, as it moves level.
        top: f32,
        /// The billows, as it moves any way.
        billows: f32,
        /// A heuristic step covers this many metres for each metre from a side, and `least_step` more.
        step_gain: f32,
        least_step: f32,
        /// The anvil's edge, as it moves up.
        flare: f32,
    }
}

shared_struct! {
    /// Lengths are in metres. Fields named as in [`Genus`] mean the same.
    GenusShape {
        field: WeatherField,
        slopes: GenusSlopes,
        lumps: Vec4,
        /// Periods a metre, and the camera's place in each pattern.
        billow_frequency: Vec3,
        billow_offset: Vec3,
        detail_offset: Vec3,
        /// Metres downwind for each metre of height.
        slant: Vec2,
        downwind: Vec2,
        taper: f32,
        taper_curve: f32,
        undercut: f32,
        anvil: f32,
        base_relief: f32,
        top_relief: f32,
        ragged: f32,
        billow_depth: f32,
        detail_depth: f32,
        base_wisps: f32,
        top_wisps: f32,
        base_edge: f32,
        top_edge: f32,
        base_water: f32,
        /// Steepens the top, so that billows cannot eat through a thin deck.
        top_gain: f32,
    }
}

/// The smooth cloud before any billow, at one point. Distances are in metres, and positive inside.
struct Envelope {
    /// The point's metres above the base, and that over the thickness.
    rise: f32,
    height: f32,
    /// The distance inside the outline at the base, the sides at this height, and the top.
    cover: f32,
    sides: f32,
    top: f32,
    /// `sides` with no map, which only takes cloud away and so need not shorten a safe step.
    unmapped_sides: f32,
    /// 0 where a deck is thickest, and 1 where it is thinnest.
    thinness: f32,
    /// 1 in a water cloud, and less in an anvil, which is smooth, soft and thin.
    water: f32,
}

/// What the billows do to the envelope at one point.
struct Erosion {
    /// The metres that the large and the fine billows take.
    billow: f32,
    detail: f32,
    /// 1 high in a strong thermal, where the cloud is hard and dense, and 0 in its torn fringes and base.
    firmness: f32,
    /// The share of their water that those fringes keep.
    torn_water: f32,
    crease: f32,
}

impl GenusShape {
    /// The shape of a layer whose `cloud` has been bounded.
    pub fn new(cloud: &Cloud, layer: &Layer, calibration: &Calibration, placement: &Placement) -> Self {
        let (genus, scale, squeeze) = (Genus::of(layer.kind), cloud.scale, Genus::squeeze(layer));
        let billow_frequency = Vec3::new(1.0, genus.upright, 1.0) / (genus.billow_period * scale);
        let billow_depth = genus.billow_depth * scale * squeeze;
        let aloft = (cloud.base / ALOFT).min(1.0);
        let slant =
            (SLANT_PER_WIND * placement.wind_speed).min(STEEPEST_SLANT) * f64::from(genus.upright.min(1.0).powi(2));
        let in_detail = placement.in_rising_pattern(billow_frequency, DETAIL_RISE).zxy() * f64::from(DETAIL_RATIO);
        let shape = Self {
            field: WeatherField::new(&genus, scale, calibration.threshold, placement),
            slopes: GenusSlopes::default(),
            lumps: genus.lumps,
            billow_frequency,
            billow_offset: placement
                .wrapped(Lookup::Billows, placement.in_rising_pattern(billow_frequency, BILLOW_RISE)),
            detail_offset: placement.wrapped(Lookup::Detail, in_detail),
            slant: (placement.downwind * slant).as_vec2(),
            downwind: placement.downwind.as_vec2(),
            taper: genus.taper * scale,
            taper_curve: genus.taper_curve * scale,
            undercut: genus.undercut * scale,
            anvil: genus.anvil * scale,
            base_relief: genus.base_relief * aloft,
            top_relief: genus.top_relief,
            ragged: aloft * genus.ragged.min(RAGGED_LIMIT * cloud.thickness / billow_depth),
            billow_depth,
            detail_depth: billow_depth * DETAIL_DEPTH,
            base_wisps: genus.base_wisps,
            top_wisps: genus.top_wisps,
            base_edge: genus.base_edge * scale * squeeze,
            top_edge: genus.top_edge * scale * squeeze,
            base_water: genus.base_water,
            top_gain: (TOP_EROSION_RATE * billow_depth / cloud.thickness).max(1.0),
        };
        Self { slopes: shape.bound_slopes(cloud, calibration), ..shape }
    }

    /// Lipschitz bounds, from the steepest slopes that were measured in the patterns.
    fn bound_slopes(&self, cloud: &Cloud, calibration: &Calibration) -> GenusSlopes {
        let climate = PATTERNS.climate_slope * CLIMATE_RATIO;
        let per_metre = (1.0 + std::f32::consts::SQRT_2 * climate * CLIMATE_WARP) / (cloud.scale * WEATHER_PERIOD);
        let cover = (calibration.cover_slope * cloud.scale + climate * self.field.clump) * per_metre;
        // A mask's signed distance has a slope of 1.
        let level = cover.max(1.0);
        let (at_base, at_top) = (self.taper, self.taper + 2.0 * self.taper_curve);
        let anvil = 2.0 * self.anvil / (ANVIL_HEIGHTS.y - ANVIL_HEIGHTS.x) * (1.0 + ANVIL_DRIFT * level);
        let vertical = Vec2::new(anvil - at_base.min(at_top), at_base.max(at_top)).max(Vec2::ZERO) / cloud.thickness;
        let billows = PATTERNS.billow_slope * self.billow_frequency.max_element() * self.billow_depth;
        let scaled_extinction = (cloud.extinction * cloud.optics.delta_scale).max(1e-4);
        GenusSlopes {
            sides: (vertical + level * self.slant.length()).extend(level).zxy(),
            top: (calibration.lump_slope + climate) * per_metre * cloud.thickness * self.top_relief,
            billows,
            // A smooth surface holds fewer surprises than a heap's, and a soft or faint one hides a miss.
            step_gain: (HEAP_SLOPE / (cover + billows)).min(SMOOTHEST),
            least_step: HIDDEN_EDGE * self.base_edge.min(self.top_edge) + HIDDEN_DEPTH / scaled_extinction,
            flare: FLARE_SLOPE * self.anvil / ((ANVIL_HEIGHTS.y - ANVIL_HEIGHTS.x) * cloud.thickness),
        }
    }

    #[inline(always)]
    fn envelope(&self, cloud: &Cloud, point: Vec3, masking: &Masking) -> Envelope {
        let rise = point.y - cloud.base;
        let height = rise / cloud.thickness;
        let spread = smoothstep(ANVIL_HEIGHTS.x, ANVIL_HEIGHTS.y, height).powi(2) * self.anvil;
        let towers = |threshold: f32| saturate(1.0 - threshold / (LAST_TOWER * cloud.scale));
        let anvil = spread * towers(self.field.threshold);
        let here = self.field.weather_at(point.xz() - self.slant * rise - self.downwind * (ANVIL_DRIFT * anvil));

        let unmapped_cover = self.field.cover(&here);
        let cover = unmapped_cover - masking.threshold_rise;
        let drawn_in = height * (self.taper + height * self.taper_curve);
        let unmapped_sides =
            (unmapped_cover.min(masking.signed_distance) - drawn_in + anvil).min(masking.signed_distance);
        let mapped_anvil = spread * towers(self.field.threshold + masking.threshold_rise);
        let thinness = 1.0 - saturate(0.5 + here.weather.dot(self.lumps) + CLIMATE_LIFT * here.climate.w);
        Envelope {
            rise,
            height,
            cover,
            sides: unmapped_sides.min(cover - drawn_in + mapped_anvil),
            top: self.top_gain * (cloud.thickness * (1.0 - self.top_relief * thinness) - rise),
            unmapped_sides,
            thinness,
            water: 1.0 - GLACIATED_LOSS * saturate(GLACIATION_RATE * anvil / cloud.scale),
        }
    }

    #[inline(always)]
    fn erosion(&self, point: Vec3, envelope: &Envelope, pixel_width: f32) -> Erosion {
        let vigour = saturate(VIGOUR_RATE * envelope.cover / self.billow_depth - 1.0);
        let wispiness = mix(self.base_wisps, self.top_wisps, saturate(envelope.height * WISP_FADE_RATE) * vigour);
        // Each lookup gives billows in x and wisps in y, from 0 on a crest to 1 in a crease.
        let place = point * self.billow_frequency;
        let large = PATTERNS.billows.tiled_3d(place + self.billow_offset);
        let fine = PATTERNS.billows.tiled_3d(place.zxy() * DETAIL_RATIO + self.detail_offset + large.y * DETAIL_WARP);
        let resolved =
            saturate(DETAIL_FADE - pixel_width * self.billow_frequency.x * DETAIL_RATIO * DETAILS_PER_PERIOD);
        let bites = Vec2::new(
            mix(large.x, large.y, LARGE_WISPS * wispiness),
            mix(BILLOW_MEAN, mix(fine.x, fine.y, wispiness), resolved),
        );
        let detail = (DETAIL_BITE + (bites.y - BILLOW_MEAN) * (1.0 + WISP_CONTRAST * wispiness)).max(0.0);
        let steepness = saturate(self.slopes.billows / CREASED_SLOPE);
        Erosion {
            billow: bites.x * self.billow_depth * envelope.water,
            detail: detail * self.detail_depth * envelope.water,
            firmness: saturate(envelope.height * FULL_WATER_RATE) * vigour,
            torn_water: saturate(TORN_WATER.x - TORN_WATER.y * large.y),
            crease: envelope.water * steepness * ((bites - BILLOW_MEAN).dot(CREASE_WEIGHTS) + CREASE_OFFSET),
        }
    }
}

/// A genus at a point between its base and top.
#[inline(never)]
pub fn genus_shape(
    cloud: &Cloud,
    genus: &GenusShape,
    point: Vec3,
    masking: Masking,
    footprint: Footprint,
) -> ShapeSample {
    let (envelope, speeds) = (genus.envelope(cloud, point, &masking), footprint.speeds);
    let side_rate = genus.slopes.sides.dot(speeds);
    let top_rate =
        genus.top_gain * (genus.slopes.top * (speeds.x + genus.slant.length() * (speeds.y + speeds.z)) + speeds.z);
    let safe_step = (-envelope.unmapped_sides / side_rate).max(-envelope.top / top_rate);
    // Well outside the envelope the billows cannot matter, and are not looked up.
    let outside = envelope.sides.min(envelope.top);
    if outside < -genus.billow_depth - footprint.blur {
        return ShapeSample::smooth((outside - genus.billow_depth) / genus.base_edge, cloud.extinction, safe_step);
    }

    let Erosion { billow, detail, firmness, torn_water, crease } = genus.erosion(point, &envelope, footprint.width);
    let core = genus.top_gain * (CORE_HEIGHTS.y * cloud.thickness - envelope.rise);
    let undercut = genus.undercut * (1.0 - saturate(envelope.height * UNDERCUT_RATE)).powi(2);
    let floor = genus.base_relief * cloud.thickness * envelope.thinness + genus.ragged * (billow + 2.0 * detail);
    let within_sides = envelope.sides - billow - undercut - detail;
    let below_top = (envelope.top - billow - detail).max(core);
    let above_floor = envelope.rise - floor.min(CORE_HEIGHTS.x * cloud.thickness);

    let inside = within_sides.min(below_top).min(above_floor);
    let edge = mix(genus.base_edge, genus.top_edge, firmness) / envelope.water;
    // The large billows have a bounded slope too, which allows a safe step inside the envelope.
    let bulk = (envelope.unmapped_sides - billow).min((envelope.top - billow).max(core));
    ShapeSample {
        signed_distance: (inside + 0.5 * footprint.blur) / (edge + footprint.blur),
        extinction: envelope.water * cloud.extinction * mix(genus.base_water * torn_water, 1.0, firmness),
        safe_step: safe_step.max(-bulk / (side_rate.max(top_rate) + genus.slopes.billows)),
        crease,
    }
}
