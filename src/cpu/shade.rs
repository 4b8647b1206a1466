//! The light that a point of cloud, a sheet, the ground and the air give off. Twin of `shaders/shade.wgsl`.

use super::light_volume::LightVolume;
use crate::Sky;
use crate::light_grid::SHEET_THICKNESS;
use crate::maths::{mix, saturate, smoothstep};
use crate::medium::bits;
use crate::medium::cloud::{Cloud, FORM_GENUS};
use crate::medium::shape::{Sight, mean_ramp};
use crate::optics::haze::Shade;
use crate::optics::phase::{direct_phase, henyey_greenstein};
use crate::track::{FAR, local_up};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use std::f32::consts::PI;

/// The light among the clouds gives way to the clear sky's by this many times the altitude of their tops.
pub const AMBIENT_REACH: f32 = 1.5;
/// The air takes its ambient light from wider cells, or each cloud would have a glow round it.
pub const AMBIENT_BLEND: f32 = 5.0;
/// A real sheet is never quite flat, so the sun meets it at no less than this sine.
pub const SHEET_ROUGHNESS: f32 = 0.12;

/// The thinned optical depth toward the sun over which diffuse light halves.
pub const RELIEF: f32 = 2.0;
/// How much a crease at a point dims its diffuse light, where one on the way to the sun brightens it by 1.
pub const CREASE_SHADE: f32 = 1.7;
/// The radiance, for a unit sun, of light scattered again within a cloud too small for the cells to see.
pub const CLOUDLET_GLOW: f32 = 0.085;
/// The places in each step through the air that are asked whether the sun reaches them.
pub const SHADE_TAPS: u32 = 3;

/// The sine at which the sun meets a sheet, and how far it counts as being above it.
pub fn sheet_sun(to_light: Vec3) -> (f32, f32) {
    (to_light.y.hypot(SHEET_ROUGHNESS).min(1.0), smoothstep(-SHEET_ROUGHNESS, SHEET_ROUGHNESS, to_light.y))
}

pub struct Shader<'a> {
    pub sky: &'a Sky,
    pub volume: &'a LightVolume,
    pub direction: Vec3,
    /// Between the ray and the key light.
    pub angle: f32,
}

impl Shader<'_> {
    /// The thinned optical depth toward the key light: `taps` steps through the clouds themselves for up to
    /// `reach` metres, and the light volume from there on. Then how open to the light the billows leave the point.
    fn depth_to_light(&self, point: Vec3, clouds: u32, reach: f32, taps: u32, footprint: f32, blend: f32) -> Vec2 {
        let (medium, to_light) = (&self.sky.medium, self.sky.lighting.key_direction());
        let exit = |cloud: &Cloud| {
            let room = if to_light.y > 0.0 { cloud.top() - point.y } else { point.y - cloud.base };
            room.max(0.0) / to_light.y.abs().max(1e-5)
        };
        let leader = (clouds >> 16) as usize;
        let leader_exit = exit(&medium.data.clouds[leader]);
        let (reach, sight) = (reach.min(leader_exit), Sight { footprint, ..Sight::SHARP });
        let (mut depth, mut openness) = (0.0, 0.0);
        for index in bits(clouds & 0xffff) {
            let (cloud, leads) = (&medium.data.clouds[index], f32::from(index == leader));
            let (mut start, mut before) = (0.0, medium.cloud_shape(cloud, point, sight));
            openness -= leads * CREASE_SHADE * before.crease;
            for tap in 1..=taps {
                let t = reach.min(exit(cloud)) * (tap as f32 / taps as f32).powi(2);
                let shape = medium.cloud_shape(cloud, point + to_light * t, sight);
                depth += 0.5
                    * (before.extinction + shape.extinction)
                    * cloud.thinning
                    * (t - start)
                    * mean_ramp(before.depth, shape.depth);
                openness += leads * f32::from(tap < taps) * shape.crease / (taps - 1) as f32;
                (start, before) = (t, shape);
            }
        }
        let end = point + to_light * reach;
        // Outside the cloud, look in the cell outside it, not half-way between that and the last one within.
        let level =
            self.volume.grid.level_at(end.y) + if reach == leader_exit { 0.5_f32.copysign(to_light.y) } else { 0.0 };
        Vec2::new(depth + self.volume.light_at(end.xz(), level, blend).to_sun, openness)
    }

    /// The radiance scattered toward the camera from a point `depth` deep along its ray and `distance` away.
    pub fn cloud_light(&self, point: Vec3, clouds: u32, depth: f32, distance: f32, footprint: f32, blend: f32) -> Vec3 {
        let (cloud, grid) = (&self.sky.medium.data.clouds[(clouds >> 16) as usize], &self.volume.grid);
        let reach = (0.06 * distance).clamp(2.5 * grid.finest_cell, 25.0 * grid.finest_cell);
        // Deep points show less of the surface, and get by with fewer taps.
        let taps = if depth < 1.0 { 3 } else { 2 };
        let Vec2 { x: to_sun, y: openness } = self.depth_to_light(point, clouds, reach, taps, footprint, blend);
        let direct = (-to_sun).exp() * direct_phase(cloud, self.angle, to_sun + depth);

        let diffuse = self.volume.light_at(point.xz(), grid.level_at(point.y), blend);
        let leaning = 1.0 - cloud.thin_anisotropy * diffuse.lean.dot(self.direction);
        // Cells cannot see a billow. Where it lies nearer the sun than its cell does, it has more diffuse light too.
        let relief = ((RELIEF + diffuse.to_sun) / (RELIEF + to_sun)).clamp(0.5, 3.0) * openness.exp();
        let unresolved = f32::from(cloud.form == FORM_GENUS) * cloud.thin_albedo * diffuse.sparseness;
        let glow = CLOUDLET_GLOW
            * (2.0 - saturate(cloud.thickness / 600.0))
            * unresolved
            * (-0.35 * to_sun).exp()
            * (1.0 - (-0.5 * (to_sun + depth)).exp());
        let key = self.sky.lighting.key_light(&self.sky.air, point);
        cloud.thin_albedo * (key * (direct + glow) + diffuse.mean * leaning.max(0.0) * relief)
    }

    /// The diffuse light going up (`sign` 1) or down (-1) at a level, as flux over pi, and the depth to the sun.
    fn stream(&self, point: Vec3, level: f32, sign: f32, blend: f32) -> Vec4 {
        let diffuse = self.volume.light_at(point.xz(), level, blend);
        (diffuse.mean * (1.0 + sign * diffuse.lean.y / 1.5).max(0.0)).extend(diffuse.to_sun)
    }

    /// The radiance of a sheet of thinned optical depth `depth`, by Eddington's closed form for a slab.
    pub fn sheet_light(&self, cloud: &Cloud, point: Vec3, depth: f32, climb: f32, blend: f32) -> Vec3 {
        let grid = &self.volume.grid;
        let below = self.stream(point, grid.level_at(cloud.base) - 0.5, 1.0, blend);
        let above = self.stream(point, grid.level_at(cloud.base + SHEET_THICKNESS) + 0.5, -1.0, blend);
        let (near, far) = if climb > 0.0 { (below.xyz(), above.xyz()) } else { (above.xyz(), below.xyz()) };
        let (sine, sun_above) = sheet_sun(self.sky.lighting.key_direction());
        let sun_behind = if climb > 0.0 { sun_above } else { 1.0 - sun_above };
        let (view, g) = (climb.abs().max(1e-5), cloud.thin_anisotropy);
        let (opacity, resistance) = (1.0 - (-depth / view).exp(), 0.75 * (1.0 - g));

        let unlit = (-depth / sine).exp();
        let net = sine * (1.0 + unlit + 1.5 * sine * (1.0 - unlit)) / (2.0 + 2.0 * resistance * depth);
        let (mut diffuse, mut direct, mut mean_depth) = (0.0, 0.0, 0.0);
        for quantile in [0.125, 0.375, 0.625, 0.875] {
            let seen = (-view * (1.0 - quantile * opacity).ln()).min(depth);
            mean_depth += 0.25 * seen;
            for (share, from_sun, toward) in [(1.0 - sun_behind, seen, -view), (sun_behind, depth - seen, view)] {
                let lit = (-from_sun / sine).exp();
                let mean = 0.5 * (sine - net) - resistance * net * from_sun + 0.75 * sine * sine * (1.0 - lit);
                diffuse += 0.25 * share * (mean + 0.75 * g * (net - sine * lit) * toward).max(0.0) / PI;
                direct += 0.25 * share * lit;
            }
        }
        let crossed = mix(mean_depth, depth - mean_depth, sun_behind) / sine + mean_depth / view;
        let shaded = mix(below.w, above.w, smoothstep(-0.01, 0.01, self.sky.lighting.key_direction().y));
        let sun = self.sky.lighting.key_light(&self.sky.air, point) * (-shaded).exp();
        let ambient = near.lerp(far, (0.5 + resistance * mean_depth + 0.75 * g * view) / (1.0 + resistance * depth));
        let kept = cloud.thin_albedo.max(1e-6).powf(1.0 + depth);
        // Eddington misses the light that runs along a thin sheet before it scatters again, most of all from a low sun.
        let twice = 1.0 - (-depth * (1.0 / sine + 1.0 / view)).exp();
        let phase = direct_phase(cloud, self.angle, crossed + shaded) * (1.0 + twice * (1.001 - sine).powi(6))
            + 0.33 * twice * cloud.thin_albedo * henyey_greenstein(g, self.angle.cos());
        let scattered = sun * (direct * phase + diffuse * kept);
        opacity * cloud.thin_albedo * (scattered + ambient.max(Vec3::ZERO))
    }

    /// Where the ray toward the key light from a point reaches an altitude above it.
    fn lifted(&self, point: Vec3, altitude: f32) -> Vec3 {
        let to_light = self.sky.lighting.key_direction();
        point + to_light * ((altitude - point.y).max(0.0) / to_light.y.max(1e-5)).min(self.sky.lighting.shadow_reach)
    }

    /// The thinned optical depth of the fog toward the key light, from an altitude up to the lowest cloud.
    fn fog_to_cloud(&self, altitude: f32) -> f32 {
        let grid = &self.volume.grid;
        (grid.fog_above(altitude) - grid.fog_above(grid.bottom)).max(0.0)
            / self.sky.lighting.key_direction().y.max(1e-3)
    }

    /// The radiance that the obscurants scatter toward the camera from a point `depth` deep along its ray.
    pub fn obscurant_light(&self, point: Vec3, depth: f32, blend: f32) -> Vec3 {
        let (medium, diffuse) =
            (&self.sky.medium, self.volume.light_at(point.xz(), self.volume.grid.level_at(point.y), blend));
        let sun = self.sky.lighting.key_light(&self.sky.air, point) * (-diffuse.to_sun).exp();
        let (mut light, mut total) = (Vec3::ZERO, 0.0);
        for cloud in medium.obscurants() {
            // Between two steps the point may lie just outside them all, so each keeps a trace of weight.
            let density = medium.cloud_shape(cloud, point, Sight::SHARP).density() * f32::from(point.y < cloud.top());
            let weight = density * cloud.thinning + 1e-9;
            let leaning = 1.0 - cloud.thin_anisotropy * diffuse.lean.dot(self.direction);
            let scattered =
                sun * direct_phase(cloud, self.angle, diffuse.to_sun + depth) + diffuse.mean * leaning.max(0.0);
            light += weight * (cloud.thin_albedo - cloud.tint / cloud.thinning) * scattered;
            total += weight;
        }
        light / total
    }

    pub fn ground_light(&self, point: Vec3, blend: f32) -> Vec3 {
        let (lighting, grid, deck) = (&self.sky.lighting, &self.volume.grid, &self.sky.medium.data.decks[0]);
        let entry = self.lifted(point, grid.bottom);
        let to_sun = if self.sky.medium.data.deck_count > 0 && deck.base == grid.bottom && entry.y + 1.0 > grid.bottom {
            self.depth_to_light(entry, deck.members | deck.members.trailing_zeros() << 16, 2000.0, 10, FAR, blend).x
        } else {
            self.stream(entry, grid.level_at(entry.y) + 0.5, -1.0, blend).w * 2.0
        };
        let direct = lighting.key_light(&self.sky.air, point)
            * (-to_sun - self.fog_to_cloud(0.0)).exp()
            * lighting.key_direction().dot(local_up(point)).max(0.0);
        lighting.ground_albedo * (direct / PI + self.stream(point, 0.0, -1.0, blend).xyz())
    }

    fn sun_shade(&self, point: Vec3, blend: f32) -> f32 {
        let grid = &self.volume.grid;
        // Below the clouds the cells are tall, so shafts take their shade from the base.
        let entry = self.lifted(point, grid.bottom);
        let level = grid.level_at(point.y).max(grid.level_at(grid.bottom) + 0.5);
        let sun = (-self.volume.light_at(entry.xz(), level, blend).to_sun - self.fog_to_cloud(point.y)).exp();
        if point.y < grid.top && entry.y + 1.0 > grid.bottom { sun } else { 1.0 }
    }

    /// The mean shade of the air between two points.
    pub fn air_shade(&self, start: Vec3, end: Vec3, jitter: f32, blend: f32) -> Shade {
        let (grid, taps) = (&self.volume.grid, SHADE_TAPS as f32);
        let sun = (0..SHADE_TAPS).map(|tap| self.sun_shade(start.lerp(end, (tap as f32 + jitter) / taps), blend));
        let point = start.lerp(end, 0.3 + 0.4 * jitter);
        let among = saturate((AMBIENT_REACH - point.y / grid.top.max(1.0)) / (AMBIENT_REACH - 1.0))
            * saturate(grid.top / 100.0);
        let ambient = self.volume.light_at(point.xz(), grid.level_at(point.y), blend + AMBIENT_BLEND).mean;
        Shade { sun: sun.sum::<f32>() / taps, ambient, among }
    }
}
