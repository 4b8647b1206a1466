//! The optical depth from a point toward the key light: taps through the clouds themselves, and the light volume from
//! there on. Twin of `shaders/lighting/sun_path.wgsl`.

use super::environment::Environment;
use super::light_volume::LightVolume;
use crate::maths::functions::FAR;
use crate::maths::layout::shared_constants;
use crate::medium::cloud::Cloud;
use crate::medium::opacity_march::Present;
use crate::medium::shapes::sample::{Footprint, mean_ramp};
use crate::medium::slabs::bits;
use glam::{Vec2, Vec3, Vec3Swizzles};

shared_constants! {
    // These trade noise against time, and are set by eye.
    /// Taps toward the sun reach this share of a point's distance, within these numbers of the finest cell.
    TAP_REACH: f32 = 0.06;
    TAP_CELLS: Vec2 = Vec2::new(2.5, 25.0);
    /// The taps for a shadow on the ground, and the metres of the lowest cloud that they cross.
    GROUND_TAPS: u32 = 10;
    GROUND_TAP_REACH: f32 = 2000.0;
}

/// The stretch that is tapped.
pub struct SunPath {
    pub start: Vec3,
    reach: f32,
    /// Whether it ends where it leaves its cloud's layer.
    leaves: bool,
    pub taps: u32,
    pixel_width: f32,
}

/// A sky with its light solved, asked what lies toward the key light.
#[derive(Clone, Copy)]
pub struct Shadows<'a> {
    pub sky: Environment<'a>,
    pub volume: &'a LightVolume,
}

impl Shadows<'_> {
    /// The metres toward the key light at which a point's ray leaves a layer.
    fn exit_toward_light(&self, cloud: &Cloud, point: Vec3) -> f32 {
        let climb = self.sky.lighting.key_direction().y;
        (if climb > 0.0 { cloud.top() - point.y } else { point.y - cloud.base }).max(0.0) / climb.abs().max(1e-5)
    }

    /// The path from a point in a cloud, which is `depth` deep along its ray and `distance` metres away.
    pub fn cloud_path(&self, point: Vec3, cloud: &Cloud, depth: f32, distance: f32, pixel_width: f32) -> SunPath {
        let grid = &self.volume.grid;
        let finest = grid.finest_cell.min(grid.drawn[grid.cascade_at(point.xz(), 0.0) as usize].cell);
        let longest = (TAP_REACH * distance).clamp(TAP_CELLS.x * finest, TAP_CELLS.y * finest);
        let exit = self.exit_toward_light(cloud, point);
        // Deep points show less of the surface, and get by with fewer taps.
        let taps = if depth < 1.0 { 3 } else { 2 };
        SunPath { start: point, reach: longest.min(exit), leaves: exit <= longest, taps, pixel_width }
    }

    /// The path of the light that reaches a point of the ground, from where it is under the lowest cloud, and the
    /// clouds there. It has no taps if that cloud is a sheet, or is out of the shadows' reach.
    pub fn ground_path(&self, point: Vec3) -> (SunPath, Present) {
        let (data, bottom) = (&self.sky.medium.data, self.volume.grid.bottom);
        let (slab, start) = (&data.slabs[0], self.lifted(point, bottom));
        let untapped = SunPath { start, reach: 0.0, leaves: true, taps: 0, pixel_width: FAR };
        if data.slab_count == 0 || slab.base != bottom || start.y + 1.0 <= bottom {
            return (untapped, Present::default());
        }
        let clouds = Present { members: slab.members, leader: slab.members.trailing_zeros() as usize };
        let exit = self.exit_toward_light(&data.clouds[clouds.leader], start);
        let (reach, leaves) = (exit.min(GROUND_TAP_REACH), exit <= GROUND_TAP_REACH);
        (SunPath { reach, leaves, taps: GROUND_TAPS, ..untapped }, clouds)
    }

    /// One volume's delta-scaled optical depth along a path, and how open to the light its billows leave the start.
    fn tap_volume(&self, cloud: &Cloud, path: &SunPath) -> Vec2 {
        let (fitted, to_light) = (&self.sky.lighting.fitted, self.sky.lighting.key_direction());
        let footprint = Footprint { width: path.pixel_width, ..Footprint::POINT };
        let shape_at = |t: f32| self.sky.medium.cloud_shape(cloud, path.start + to_light * t, footprint);
        let end = path.reach.min(self.exit_toward_light(cloud, path.start));
        let (mut start, mut before) = (0.0, shape_at(0.0));
        let (mut depth, mut openness) = (0.0, -fitted.crease_shade * before.crease);
        for tap in 1..=path.taps {
            let t = end * (tap as f32 / path.taps as f32).powi(2);
            let shape = shape_at(t);
            let filled = mean_ramp(before.signed_distance, shape.signed_distance);
            depth += 0.5 * (before.extinction + shape.extinction) * (t - start) * filled;
            openness += f32::from(tap < path.taps) * fitted.crease_opening * shape.crease / (path.taps - 1) as f32;
            (start, before) = (t, shape);
        }
        Vec2::new(depth * cloud.optics.delta_scale, openness)
    }

    /// The same summed over the clouds at the start. Only their leader's billows count.
    pub fn tap_volumes(&self, clouds: Present, path: &SunPath) -> Vec2 {
        let tapped = |index: usize| {
            self.tap_volume(&self.sky.medium.data.clouds[index], path)
                * Vec2::new(1.0, f32::from(index == clouds.leader))
        };
        bits(clouds.members).map(tapped).sum()
    }

    /// The delta-scaled optical depth from a path's end. Outside its layer, that is the cell's outside, not a blend
    /// with the last one within.
    pub fn depth_beyond(&self, path: &SunPath, blend: f32) -> f32 {
        let to_light = self.sky.lighting.key_direction();
        let end = path.start + to_light * path.reach;
        let outward = if to_light.y < 0.0 && path.taps > 0 { -0.5 } else { 0.5 };
        self.volume
            .light_at(end.xz(), self.volume.grid.level_at(end.y) + outward * f32::from(path.leaves), blend)
            .to_sun
    }

    /// Where the ray toward the key light from a point reaches an altitude above it.
    fn lifted(&self, point: Vec3, altitude: f32) -> Vec3 {
        let to_light = self.sky.lighting.key_direction();
        point + to_light * ((altitude - point.y).max(0.0) / to_light.y.max(1e-5)).min(self.sky.lighting.shadow_reach)
    }

    /// The delta-scaled optical depth of the fog toward the key light, from an altitude up to the lowest cloud.
    pub fn fog_to_cloud(&self, altitude: f32) -> f32 {
        let grid = &self.volume.grid;
        (grid.fog_above(altitude) - grid.fog_above(grid.bottom)).max(0.0)
            / self.sky.lighting.key_direction().y.max(1e-3)
    }

    /// The key light's delta-scaled transmittance to a point in the air.
    pub fn sun_shade(&self, point: Vec3, blend: f32) -> f32 {
        let grid = &self.volume.grid;
        // Below the clouds the cells are tall, so shafts take their shade from the base.
        let entry = self.lifted(point, grid.bottom);
        let level = grid.level_at(point.y).max(grid.level_at(grid.bottom) + 0.5);
        let sun = (-self.volume.light_at(entry.xz(), level, blend).to_sun - self.fog_to_cloud(point.y)).exp();
        if point.y < grid.top && entry.y + 1.0 > grid.bottom { sun } else { 1.0 }
    }
}
