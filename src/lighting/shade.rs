//! The light that a point of cloud or of the ground gives off. Twin of `shaders/lighting/shade.wgsl`.

use super::environment::Environment;
use super::fitted::Fitted;
use super::light_cells::SHADOW_SCALE;
use super::light_volume::{Diffuse, LightVolume};
use super::sun_path::Shadows;
use crate::maths::curved_ray::local_up;
use crate::maths::functions::{PI, saturate};
use crate::maths::layout::shared_constants;
use crate::medium::opacity_march::Present;
use crate::medium::optics::Optics;
use crate::medium::phase::henyey_greenstein;
use crate::medium::shapes::sample::Footprint;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

shared_constants! {
    /// The radians from the sun to which repeated diffraction spreads its light. None goes twice as far. Set by eye.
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
    fn shadows(&self) -> Shadows<'_> {
        Shadows { sky: self.sky, volume: self.volume }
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
        let path = self.shadows().cloud_path(point, cloud, depth, distance, pixel_width);
        let Vec2 { x: tapped, y: openness } = self.shadows().tap_volumes(clouds, &path);
        let to_sun = tapped + self.shadows().depth_beyond(&path, blend);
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
        let (lighting, shadows) = (self.sky.lighting, self.shadows());
        let (path, clouds) = shadows.ground_path(point);
        // With no taps, the light volume has the depth at the middle of the lowest cloud, which is half of it.
        let to_sun = shadows.tap_volumes(clouds, &path).x
            + shadows.depth_beyond(&path, blend) * if path.taps > 0 { 1.0 } else { 2.0 };
        let direct = lighting.key_light(self.sky.air, point)
            * (-to_sun - shadows.fog_to_cloud(0.0)).exp()
            * lighting.key_direction().dot(local_up(point)).max(0.0);
        lighting.ground_albedo * (direct / PI + self.hemisphere(point, 0.0, -1.0, blend).xyz())
    }
}
