//! The density of volume layers. Twin of `shaders/shape.wgsl`.

use super::Medium;
use super::billows::BILLOW_MEAN;
use super::cloud::{ANVIL, ANVIL_DRIFT, Cloud, DETAIL_RATIO, FORM_GENUS, FORM_GRID};
use super::mask::Masking;
use super::obscurant::obscurant_shape;
use super::patterns::{CLIMATE_RATIO, CLIMATE_WARP, PATTERNS};
use crate::maths::{mix, saturate, smoothstep};
use crate::track::FAR;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

/// A cloud at one point.
#[derive(Clone, Copy)]
pub struct Shape {
    /// How far inside it is, in edge widths: extinction rises from nothing at 0 to full at 1.
    pub depth: f32,
    /// The full extinction here, per metre.
    pub extinction: f32,
    /// How far a ray can surely go before it meets cloud.
    pub clearance: f32,
    /// Positive in a crease between billows, and negative on a crest.
    pub crease: f32,
}

impl Shape {
    pub const EMPTY: Self = Self { depth: -FAR, extinction: 0.0, clearance: FAR, crease: 0.0 };

    #[inline]
    pub fn density(&self) -> f32 {
        self.extinction * saturate(self.depth)
    }
}

/// How a point is looked at.
#[derive(Clone, Copy)]
pub struct Sight {
    /// The ray's speed level, up and down, for the clearance.
    pub pace: Vec3,
    /// The width of a pixel there. Billows smaller than that fade to their mean.
    pub footprint: f32,
    /// Metres by which the edge is widened.
    pub blur: f32,
}

impl Sight {
    pub const SHARP: Self = Self { pace: Vec3::ONE, footprint: 0.0, blur: 0.0 };

    #[inline]
    pub fn along(direction: Vec3, climb: f32, footprint: f32) -> Self {
        // The margin covers the bending of a curved track during a skip.
        let pace = Vec3::new(direction.xz().length(), climb.max(0.0), (-climb).max(0.0)) + 0.002;
        Self { pace, footprint, blur: 0.0 }
    }
}

/// The mean of `saturate` along a straight run from one depth to another.
#[inline]
pub fn mean_ramp(from: f32, to: f32) -> f32 {
    let (a, b) = (saturate(from), saturate(to));
    if (to - from).abs() < 1e-3 {
        return 0.5 * (a + b);
    }
    (0.5 * (b * b - a * a) + to.max(1.0) - from.max(1.0)) / (to - from)
}

/// The climate at a place, and the weather that it has bent.
#[inline]
pub fn weather_at(cloud: &Cloud, pattern: Vec2) -> (Vec4, Vec4) {
    let climate = PATTERNS.climate.tiled(pattern * CLIMATE_RATIO + cloud.climate_offset);
    (climate, PATTERNS.weather.tiled(pattern + cloud.weather_offset + climate.xy() * CLIMATE_WARP))
}

#[inline(never)]
pub fn genus_shape(cloud: &Cloud, point: Vec3, masking: Masking, sight: Sight) -> Shape {
    let room = masking.room;
    // An anvil shrinks with its towers, so that none floats alone.
    let towers = (1.0 - (cloud.threshold + Vec2::Y * masking.threshold_rise) / (0.4 * cloud.scale)).saturate();
    let rise = point.y - cloud.base;
    let height = rise / cloud.thickness;
    let flare = smoothstep(ANVIL.x, ANVIL.y, height).powi(2);
    // An anvil is ice: smooth, soft and thin.
    let anvil = flare * cloud.taper.w * towers.x;
    let water = 1.0 - 0.7 * saturate(3.0 * anvil / cloud.scale);
    let (climate, weather) =
        weather_at(cloud, cloud.pattern_at(point.xz() - cloud.lean * rise - cloud.downwind * (ANVIL_DRIFT * anvil)));
    let cover = weather.dot(cloud.weights) + climate.z * cloud.clump - cloud.threshold;
    let thin = 1.0 - saturate(0.5 + weather.dot(cloud.lumps) + 0.3 * climate.w);
    let side = cover.min(room) - height * (cloud.taper.x + height * cloud.taper.y);
    let side = (side + anvil).min(room);
    let top = cloud.top_gain * (cloud.thickness * (1.0 - cloud.relief.y * thin) - rise);
    let side_rate = cloud.side_slope.dot(sight.pace);
    let top_rate = cloud.top_gain
        * (cloud.top_slope * (sight.pace.x + cloud.lean.length() * (sight.pace.y + sight.pace.z)) + sight.pace.z);
    let clearance = (-side / side_rate).max(-top / top_rate);
    // A map only takes cloud away, so the clearance holds without it.
    let mapped = masking.threshold_rise + flare * cloud.taper.w * (towers.x - towers.y);
    let (cover, unmapped_side) = (cover - masking.threshold_rise, side);
    let side =
        side.min(cover + masking.threshold_rise - height * (cloud.taper.x + height * cloud.taper.y) + anvil - mapped);
    if side.min(top) < -cloud.billow_depth - sight.blur {
        return Shape {
            depth: (side.min(top) - cloud.billow_depth) / cloud.edge.x,
            extinction: cloud.extinction,
            clearance,
            crease: 0.0,
        };
    }

    // Only a strong thermal has hard billows. The fringes and the base are torn, soft and thin.
    let vigour = saturate(2.2 * cover / cloud.billow_depth - 1.0);
    let (place, upper) = (point * cloud.billow_frequency, saturate(height * 2.5) * vigour);
    let large = PATTERNS.billows.tiled_3d(place + cloud.billow_offset);
    let fine = PATTERNS.billows.tiled_3d(place.zxy() * DETAIL_RATIO + cloud.detail_offset + large.y * 0.25);
    let wisp = mix(cloud.wisps.x, cloud.wisps.y, saturate(height * 5.0) * vigour);
    let seen = saturate(1.5 - sight.footprint * cloud.billow_frequency.x * DETAIL_RATIO * 25.0);
    let creases = Vec2::new(mix(large.x, large.y, 0.7 * wisp), mix(BILLOW_MEAN, mix(fine.x, fine.y, wisp), seen));
    let billow = creases.x * cloud.billow_depth * water;
    let detail = (0.6 + (creases.y - BILLOW_MEAN) * (1.0 + 2.6 * wisp)).max(0.0) * cloud.detail_depth * water;
    // However the billows fall, a deck keeps its core, so overcast is closed.
    let core = cloud.top_gain * (0.6 * cloud.thickness - rise);
    let bulk = (unmapped_side - billow).min((top - billow).max(core));
    let within_sides = side - billow - cloud.taper.z * (1.0 - saturate(height * 7.0)).powi(2) - detail;
    let below_top = (top - billow - detail).max(core);
    let floor = cloud.relief.x * cloud.thickness * thin + cloud.ragged * (billow + 2.0 * detail);
    let inside = within_sides.min(below_top).min(rise - floor.min(0.36 * cloud.thickness));
    Shape {
        depth: (inside + 0.5 * sight.blur) / (mix(cloud.edge.x, cloud.edge.y, upper) / water + sight.blur),
        extinction: water * cloud.extinction * mix(cloud.base_water * saturate(1.7 - 2.2 * large.y), 1.0, upper),
        clearance: clearance.max(-bulk / (side_rate.max(top_rate) + cloud.billow_slope)),
        // Crests hide creases, so the surface that is seen lies above the mean.
        crease: water * saturate(cloud.billow_slope / 6.0) * ((creases - BILLOW_MEAN).dot(Vec2::new(1.0, 0.2)) + 0.14),
    }
}

impl Medium {
    /// Any volume layer, at a point between its base and top.
    #[inline(always)]
    pub fn cloud_shape(&self, cloud: &Cloud, point: Vec3, sight: Sight) -> Shape {
        let masking = self.masks.at(cloud, point.xz());
        if cloud.form == FORM_GENUS {
            return genus_shape(cloud, point, masking, sight);
        }
        if cloud.is_obscurant() {
            return obscurant_shape(cloud, point, masking, sight);
        }
        let room = masking.room;
        let mut shape = Shape {
            depth: (room / cloud.edge.x).min(1.0),
            extinction: cloud.extinction * masking.grey,
            clearance: -room,
            crease: 0.0,
        };
        if cloud.form == FORM_GRID {
            let within = (point - cloud.grid_corner) / cloud.grid_size;
            let beyond = (((within - 0.5).abs() - 0.5) * cloud.grid_size).xz().max_element();
            if beyond > 0.0 {
                return Shape { depth: -1.0, extinction: 0.0, clearance: beyond, crease: 0.0 };
            }
            shape.extinction *= self.grids.atlas.clamped_3d(cloud.atlas_from_box.transform_point3(within));
        }
        shape
    }

    /// The sum of the clouds whose bits are set, and the one that counts most.
    /// The extinction is the thinned one if `thinned`.
    #[inline]
    pub fn deck_shape(&self, members: u32, point: Vec3, sight: Sight, thinned: bool) -> (Shape, usize) {
        let (mut sum, mut total, mut leader, mut lead) = (Shape::EMPTY, 0.0, 0, -FAR);
        for index in super::bits(members) {
            let cloud = &self.data.clouds[index];
            let mut shape = self.cloud_shape(cloud, point, sight);
            shape.extinction *= if thinned { cloud.thinning } else { 1.0 };
            total += shape.density();
            let claim = shape.density() + shape.depth.min(0.0);
            if claim > lead {
                (leader, lead, sum.extinction) = (index, claim, shape.extinction);
            }
            (sum.depth, sum.clearance) = (sum.depth.max(shape.depth), sum.clearance.min(shape.clearance));
        }
        if sum.depth > 1e-3 {
            sum.extinction = total / saturate(sum.depth);
        }
        (sum, leader)
    }
}
