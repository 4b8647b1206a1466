//! The light that a point of cloud, the ground and the air give off. Twin of `shaders/lighting/shade.wgsl`.

use super::aerial_perspective::AirShade;
use super::environment::Environment;
use super::fitted::Fitted;
use super::light_cells::SHADOW_SCALE;
use super::light_volume::{Diffuse, LightVolume};
use crate::maths::curved_ray::local_up;
use crate::maths::functions::{FAR, PI, saturate};
use crate::maths::layout::shared_constants;
use crate::medium::cloud::Cloud;
use crate::medium::opacity_march::Present;
use crate::medium::optics::Optics;
use crate::medium::phase::henyey_greenstein;
use crate::medium::shapes::sample::{Footprint, mean_ramp};
use crate::medium::slabs::bits;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

shared_constants! {
    // These trade noise against time, and are set by eye.
    /// The air takes its ambient light from wider cells, or each cloud would have a glow round it.
    AMBIENT_BLEND: f32 = 5.0;
    /// The places in each step through the air that are asked whether the sun reaches them.
    SHADE_TAPS: u32 = 3;
    /// The share of a step through the air over which its ambient light's place is jittered.
    AMBIENT_JITTER: f32 = 0.4;
    /// Taps toward the sun reach this share of a point's distance, within these numbers of the finest cell.
    TAP_REACH: f32 = 0.06;
    TAP_CELLS: Vec2 = Vec2::new(2.5, 25.0);
    /// The taps for a shadow on the ground, and the metres of the lowest cloud that they cross.
    GROUND_TAPS: u32 = 10;
    GROUND_TAP_REACH: f32 = 2000.0;
    /// The light among the clouds gives way to the clear sky's by this many times the altitude of their tops, and
    /// counts for less if those are under `AMBIENT_LOWEST` metres.
    AMBIENT_REACH: f32 = 1.5;
    AMBIENT_LOWEST: f32 = 100.0;
    /// The radians from the sun to which repeated diffraction spreads its light. None goes twice as far.
    AUREOLE: f32 = 0.12;
}

/// The phase function for light that has come straight through the delta-scaled optical depth `depth`.
///
/// That light has been through the forward peak many times. Goudsmit and Saunderson (1940) sum its orders: the first is
/// sharp, the second has the mean cosine g², and the rest have lost all but the smooth, delta-scaled lobe.
pub fn direct_phase(fitted: &Fitted, optics: &Optics, angle: f32, depth: f32) -> Vec3 {
    // Diffraction turns light so little that it blurs only the aureole. Elsewhere the particles scatter as if they had none.
    let narrow = optics.diffracted * saturate(angle / AUREOLE - 1.0);
    let lobe = (optics.anisotropy - narrow) / (1.0 - narrow);
    let peak_depth = depth * optics.albedo * (optics.peak - narrow) / optics.delta_scale;
    let sharp = (-fitted.peak_fade * peak_depth).exp();
    let twice = fitted.twice * peak_depth * henyey_greenstein(lobe * lobe, angle.cos());
    sharp * (optics.phase(angle) / (1.0 - optics.peak) + twice)
        + (1.0 - sharp) * henyey_greenstein(optics.scaled_anisotropy, angle.cos())
}

/// Lights the points of one ray.
pub struct Shader<'a> {
    pub sky: Environment<'a>,
    pub volume: &'a LightVolume,
    pub direction: Vec3,
    /// Between the ray and the key light.
    pub angle: f32,
}

impl Shader<'_> {
    /// The delta-scaled optical depth toward the key light: `taps` steps through the clouds themselves for up to
    /// `reach` metres, and the light volume from there on. Then how open to the light the billows leave the point.
    fn depth_to_light(
        &self,
        point: Vec3,
        clouds: Present,
        reach: f32,
        taps: u32,
        pixel_width: f32,
        blend: f32,
    ) -> Vec2 {
        let (medium, to_light) = (self.sky.medium, self.sky.lighting.key_direction());
        let exit = |cloud: &Cloud| {
            let room = if to_light.y > 0.0 { cloud.top() - point.y } else { point.y - cloud.base };
            room.max(0.0) / to_light.y.abs().max(1e-5)
        };
        let leader = clouds.leader;
        let leader_exit = exit(&medium.data.clouds[leader]);
        let (reach, footprint) = (reach.min(leader_exit), Footprint { width: pixel_width, ..Footprint::POINT });
        let (fitted, mut depth, mut openness) = (&self.sky.lighting.fitted, 0.0, 0.0);
        for index in bits(clouds.members) {
            let (cloud, leads) = (&medium.data.clouds[index], f32::from(index == leader));
            let (mut start, mut before) = (0.0, medium.cloud_shape(cloud, point, footprint));
            openness -= leads * fitted.crease_shade * before.crease;
            for tap in 1..=taps {
                let t = reach.min(exit(cloud)) * (tap as f32 / taps as f32).powi(2);
                let shape = medium.cloud_shape(cloud, point + to_light * t, footprint);
                depth += 0.5
                    * (before.extinction + shape.extinction)
                    * cloud.optics.delta_scale
                    * (t - start)
                    * mean_ramp(before.signed_distance, shape.signed_distance);
                openness += leads * f32::from(tap < taps) * fitted.crease_opening * shape.crease / (taps - 1) as f32;
                (start, before) = (t, shape);
            }
        }
        let end = point + to_light * reach;
        // Outside the cloud, look in the cell outside it, not half-way between that and the last one within.
        let level =
            self.volume.grid.level_at(end.y) + if reach == leader_exit { 0.5_f32.copysign(to_light.y) } else { 0.0 };
        Vec2::new(depth + self.volume.light_at(end.xz(), level, blend).to_sun, openness)
    }

    /// Eddington's source function toward the camera, over the mean radiance.
    fn toward_camera(&self, optics: &Optics, diffuse: &Diffuse) -> f32 {
        let fitted = &self.sky.lighting.fitted;
        let moment = diffuse.moment * Vec3::new(fitted.moment_level, fitted.moment_upright, fitted.moment_level);
        (1.0 - optics.scaled_anisotropy * moment.dot(self.direction)).max(0.0)
    }

    /// The radiance scattered toward the camera from a point `depth` deep along its ray and `distance` away.
    pub fn cloud_light(
        &self,
        point: Vec3,
        clouds: Present,
        depth: f32,
        distance: f32,
        pixel_width: f32,
        blend: f32,
    ) -> Vec3 {
        let (cloud, grid) = (&self.sky.medium.data.clouds[clouds.leader], &self.volume.grid);
        let finest = grid.finest_cell.min(grid.drawn[grid.cascade_at(point.xz(), blend) as usize].cell);
        let reach = (TAP_REACH * distance).clamp(TAP_CELLS.x * finest, TAP_CELLS.y * finest);
        // Deep points show less of the surface, and get by with fewer taps.
        let taps = if depth < 1.0 { 3 } else { 2 };
        let Vec2 { x: to_sun, y: openness } = self.depth_to_light(point, clouds, reach, taps, pixel_width, blend);
        let direct =
            (-to_sun).exp() * direct_phase(&self.sky.lighting.fitted, &cloud.optics, self.angle, to_sun + depth);

        let diffuse = self.volume.light_at(point.xz(), grid.level_at(point.y), blend);
        let directed = self.toward_camera(&cloud.optics, &diffuse);
        // Cells cannot see a billow. Where it lies nearer the sun than its cell does, it has more diffuse light too.
        let fitted = &self.sky.lighting.fitted;
        let sunned = |to_sun: f32| fitted.relief_floor + (-to_sun / SHADOW_SCALE).exp();
        let relief = sunned(to_sun) / sunned(diffuse.to_sun) * openness.exp();
        let key = self.sky.lighting.key_light(self.sky.air, point);
        cloud.optics.scaled_albedo * (key * direct + diffuse.mean * directed * relief)
    }

    /// The diffuse light going up (`sign` 1) or down (-1) at a level, as flux over pi, and the depth to the sun.
    pub fn hemisphere(&self, point: Vec3, level: f32, sign: f32, blend: f32) -> Vec4 {
        let diffuse = self.volume.light_at(point.xz(), level, blend);
        (diffuse.mean * (1.0 + sign * diffuse.moment.y / 1.5).max(0.0)).extend(diffuse.to_sun)
    }

    /// Where the ray toward the key light from a point reaches an altitude above it.
    fn lifted(&self, point: Vec3, altitude: f32) -> Vec3 {
        let to_light = self.sky.lighting.key_direction();
        point + to_light * ((altitude - point.y).max(0.0) / to_light.y.max(1e-5)).min(self.sky.lighting.shadow_reach)
    }

    /// The delta-scaled optical depth of the fog toward the key light, from an altitude up to the lowest cloud.
    fn fog_to_cloud(&self, altitude: f32) -> f32 {
        let grid = &self.volume.grid;
        (grid.fog_above(altitude) - grid.fog_above(grid.bottom)).max(0.0)
            / self.sky.lighting.key_direction().y.max(1e-3)
    }

    /// The radiance that the obscurants scatter toward the camera from a point `depth` deep along its ray.
    pub fn obscurant_light(&self, point: Vec3, depth: f32, blend: f32) -> Vec3 {
        let (medium, diffuse) =
            (self.sky.medium, self.volume.light_at(point.xz(), self.volume.grid.level_at(point.y), blend));
        let sun = self.sky.lighting.key_light(self.sky.air, point) * (-diffuse.to_sun).exp();
        let (mut light, mut total) = (Vec3::ZERO, 0.0);
        for cloud in medium.obscurants() {
            // Between two steps the point may lie just outside them all, so each keeps a trace of weight.
            let density =
                medium.cloud_shape(cloud, point, Footprint::POINT).density() * f32::from(point.y < cloud.top());
            let weight = density * cloud.optics.delta_scale + 1e-9;
            let directed = self.toward_camera(&cloud.optics, &diffuse);
            let scattered = sun
                * direct_phase(&self.sky.lighting.fitted, &cloud.optics, self.angle, diffuse.to_sun + depth)
                + diffuse.mean * directed;
            light += weight * (cloud.optics.scaled_albedo - cloud.optics.tint / cloud.optics.delta_scale) * scattered;
            total += weight;
        }
        light / total
    }

    /// The radiance of the matt ground at a point.
    pub fn ground_light(&self, point: Vec3, blend: f32) -> Vec3 {
        let (lighting, grid, slab) = (self.sky.lighting, &self.volume.grid, &self.sky.medium.data.slabs[0]);
        let entry = self.lifted(point, grid.bottom);
        let to_sun = if self.sky.medium.data.slab_count > 0 && slab.base == grid.bottom && entry.y + 1.0 > grid.bottom {
            self.depth_to_light(
                entry,
                Present { members: slab.members, leader: slab.members.trailing_zeros() as usize },
                GROUND_TAP_REACH,
                GROUND_TAPS,
                FAR,
                blend,
            )
            .x
        } else {
            self.hemisphere(entry, grid.level_at(entry.y) + 0.5, -1.0, blend).w * 2.0
        };
        let direct = lighting.key_light(self.sky.air, point)
            * (-to_sun - self.fog_to_cloud(0.0)).exp()
            * lighting.key_direction().dot(local_up(point)).max(0.0);
        lighting.ground_albedo * (direct / PI + self.hemisphere(point, 0.0, -1.0, blend).xyz())
    }

    /// The key light's delta-scaled transmittance to a point in the air.
    fn sun_shade(&self, point: Vec3, blend: f32) -> f32 {
        let grid = &self.volume.grid;
        // Below the clouds the cells are tall, so shafts take their shade from the base.
        let entry = self.lifted(point, grid.bottom);
        let level = grid.level_at(point.y).max(grid.level_at(grid.bottom) + 0.5);
        let sun = (-self.volume.light_at(entry.xz(), level, blend).to_sun - self.fog_to_cloud(point.y)).exp();
        if point.y < grid.top && entry.y + 1.0 > grid.bottom { sun } else { 1.0 }
    }

    /// The mean shade of the air between two points.
    pub fn air_shade(&self, start: Vec3, end: Vec3, jitter: f32, blend: f32) -> AirShade {
        let (grid, taps) = (&self.volume.grid, SHADE_TAPS as f32);
        let sun = (0..SHADE_TAPS).map(|tap| self.sun_shade(start.lerp(end, (tap as f32 + jitter) / taps), blend));
        let point = start.lerp(end, 0.5 + AMBIENT_JITTER * (jitter - 0.5));
        let among = saturate((AMBIENT_REACH - point.y / grid.air_top.max(1.0)) / (AMBIENT_REACH - 1.0))
            * saturate(grid.air_top / AMBIENT_LOWEST);
        let ambient = self.volume.light_at(point.xz(), grid.level_at(point.y), blend + AMBIENT_BLEND);
        AirShade {
            sun: sun.sum::<f32>() / taps,
            ambient: ambient.mean,
            among,
            toward: -ambient.moment.dot(self.direction),
        }
    }
}
