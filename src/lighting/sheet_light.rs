//! The light that a sheet gives off. Twin of `shaders/lighting/sheet_light.wgsl`.

use super::shade::{Shader, direct_phase};
use crate::maths::functions::{PI, mix, smoothstep};
use crate::medium::cloud::Cloud;
use crate::medium::shapes::sheet::{SHEET_THICKNESS, sheet_sun};
use glam::{Vec3, Vec4Swizzles};

impl Shader<'_> {
    /// The radiance of a sheet of delta-scaled optical depth `depth`, by Eddington's closed form for a slab (Shettle
    /// and Weinman 1970). Its source function is averaged at the middle of each quarter of the opacity.
    pub fn sheet_light(&self, cloud: &Cloud, point: Vec3, depth: f32, climb: f32, blend: f32) -> Vec3 {
        let (grid, fitted) = (&self.volume.grid, &self.sky.lighting.fitted);
        let below = self.hemisphere(point, grid.level_at(cloud.base) - 0.5, 1.0, blend);
        let above = self.hemisphere(point, grid.level_at(cloud.base + SHEET_THICKNESS) + 0.5, -1.0, blend);
        let (near, far) = if climb > 0.0 { (below.xyz(), above.xyz()) } else { (above.xyz(), below.xyz()) };
        let (sine, sun_above) = sheet_sun(self.sky.lighting.key_direction());
        let sun_behind = if climb > 0.0 { sun_above } else { 1.0 - sun_above };
        let (view, g) = (climb.abs().max(1e-5), cloud.optics.scaled_anisotropy);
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
        let sun = self.sky.lighting.key_light(self.sky.air, point) * (-shaded).exp();
        let ambient = near.lerp(far, (0.5 + resistance * mean_depth + 0.75 * g * view) / (1.0 + resistance * depth));
        let kept = cloud.optics.scaled_albedo.max(1e-6).powf(1.0 + depth);
        let phase = direct_phase(fitted, &cloud.optics, self.angle, crossed + shaded);
        let scattered = sun * (direct * phase + diffuse * kept);
        opacity * cloud.optics.scaled_albedo * (scattered + ambient.max(Vec3::ZERO))
    }
}
