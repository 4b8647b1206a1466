//! One ray, from the camera to a colour. Twin of `shaders/gpu/march.wgsl`.
//!
//! The stages are: measure the opacity of the volumes and obscurants, light the sheets, light the marked points, and
//! see all of that and the ground through the air.

use crate::camera::lens::Lens;
use crate::frame::picture::RayResult;
use crate::frame::rays::{HAZE_DISTANCE, RANGE_FADE, ray_for};
use crate::frame::settings::Pass;
use crate::frame::sky::Sky;
use crate::lighting::aerial_perspective::{AerialPerspective, aerial_perspective};
use crate::lighting::light_volume::LightVolume;
use crate::lighting::shade::Shader;
use crate::lighting::shade_grid::ShadeGrid;
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::{FAR, angle_between, smoothstep, storable};
use crate::medium::opacity_march::{OpacityMarch, SPENT, Stepper, Strata, depths_in_strata};
use crate::medium::shapes::sheet::SLANT_FILTER;
use crate::medium::slabs::down_then_up;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

/// The light that is accumulated from cloud which gets its aerial perspective as one: the volumes, or the sheets.
#[derive(Default)]
struct Scattering {
    light: Vec3,
    opacity: f32,
    /// Opacity times nearness, summed.
    moment: f32,
}

impl Scattering {
    fn add(&mut self, light: Vec3, opacity: f32, distance: f32) {
        self.light += light;
        self.opacity += opacity;
        self.moment += opacity * HAZE_DISTANCE / (distance + HAZE_DISTANCE);
    }

    /// The one distance at which it would be as hazy.
    fn distance(&self) -> f32 {
        HAZE_DISTANCE * ((self.opacity + 1e-20) / (self.moment + 1e-20) - 1.0).max(0.0)
    }
}

/// The points to light on a ray, each weighted by what is left of it behind everything nearer.
#[derive(Clone, Copy)]
struct Points {
    clouds: Strata,
    obscurants: Strata,
    /// The delta-scaled optical depth of the obscurants before each of their own points.
    obscurant_depths: Vec4,
    /// The true transmittance of the whole ray.
    transmittance: f32,
}

/// Draws the rays of one picture.
pub struct Marcher<'a> {
    pub sky: &'a Sky,
    /// Passes that hold no light have neither of these.
    pub volume: Option<&'a LightVolume>,
    pub air_shade: Option<ShadeGrid>,
    pub lens: Lens,
    pub growth: f32,
    pub pass: Pass,
}

/// One ray on its way through the stages.
struct Marching<'a> {
    sky: &'a Sky,
    stepper: Stepper<'a>,
    shader: Option<Shader<'a>>,
    /// The distance at which it ends.
    reach: f32,
    /// A number in `0..1` that dithers the light's lookups.
    blend: f32,
}

impl Marching<'_> {
    /// How much is left of a flat layer at a distance.
    fn in_range(&self, t: f32) -> f32 {
        1.0 - smoothstep(RANGE_FADE * self.sky.lighting.range, self.sky.lighting.range, t)
    }

    fn lit(&self, light: impl FnOnce(&Shader) -> Vec3) -> Vec3 {
        self.shader.as_ref().map_or(Vec3::ZERO, light)
    }

    /// Marches the obscurants as far as the volumes let the ray see. Each medium dims the other: what the two hide
    /// together, less the clouds' share, is the obscurants'.
    fn add_obscurants(&self, march: &OpacityMarch) -> Points {
        let alone = march.strata();
        let seen_reach = if march.depth < SPENT { self.reach } else { alone.distances.w };
        let obscured = self.stepper.march_obscurants(seen_reach, alone.distances);
        let own = obscured.strata();
        let clouds = Strata { weights: alone.weights * (-obscured.before_each).exp(), ..alone };
        let together = 1.0 - (1.0 - alone.opacity()) * (1.0 - own.opacity());
        let unhidden = own.weights * own.distances.map(|t| 1.0 - alone.opacity_before(t)).max(Vec4::splat(1e-3));
        let weights = unhidden * (together - clouds.opacity()).max(0.0) / unhidden.element_sum().max(1e-20);
        Points {
            clouds,
            obscurants: Strata { weights, ..own },
            obscurant_depths: depths_in_strata(0.5 * own.weights),
            transmittance: march.transmittance() * obscured.transmittance(),
        }
    }

    /// Lights each sheet that the ray passes, and dims the points behind it.
    fn scatter_sheets(&self, points: &mut Points) -> Scattering {
        let (Stepper { medium, lens, ray, .. }, unshaded) = (&self.stepper, *points);
        let (mut sheets, mut past_sheets) = (Scattering::default(), 1.0);
        for (cloud, rising) in down_then_up(medium.sheets()) {
            let t = ray.passes(cloud.base, rising);
            if t >= FAR || t > self.reach {
                continue;
            }
            let (point, climb) = (ray.point(t), ray.climb(t));
            let slant = 1.0 / climb.abs().max(1e-5);
            let depth = medium.sheet_at(cloud, point.xz(), lens.footprint_at(t) * slant.powf(SLANT_FILTER));
            let scaled_depth = depth * cloud.optics.delta_scale;
            let opacity = 1.0 - (-scaled_depth * slant).exp();
            let hidden = unshaded.clouds.opacity_before(t) + unshaded.obscurants.opacity_before(t);
            let visible = past_sheets * self.in_range(t) * (1.0 - hidden).max(0.0);
            let light = self.lit(|shader| shader.sheet_light(cloud, point, scaled_depth, climb, self.blend));
            sheets.add(light * visible, opacity * visible, t);

            let passed = 1.0 - opacity * self.in_range(t);
            past_sheets *= passed;
            points.clouds = points.clouds.dimmed_beyond(t, passed);
            points.obscurants = points.obscurants.dimmed_beyond(t, passed);
            points.transmittance *= (-depth * slant).exp();
        }
        sheets
    }

    /// Lights the points in the volumes and in the obscurants.
    fn scatter_points(&self, march: &OpacityMarch, points: &Points) -> Scattering {
        let (Stepper { lens, ray, .. }, mut volumes) = (&self.stepper, Scattering::default());
        let mut scatter = |strata: &Strata, light: &dyn Fn(&Shader, usize, f32, f32) -> Vec3| {
            for point in (0..4).filter(|&point| strata.weights[point] > 0.0) {
                let (t, blend) = (strata.distances[point], (self.blend + 0.25 * point as f32).fract());
                let weight = strata.weights[point] * self.in_range(t);
                volumes.add(self.lit(|shader| light(shader, point, t, blend)) * weight, weight, t);
            }
        };
        scatter(&points.clouds, &|shader, point, t, blend| {
            let depth = march.depths()[point];
            shader.cloud_light(ray.point(t), march.present[point], depth, t, lens.footprint_at(t), blend)
        });
        scatter(&points.obscurants, &|shader, point, t, blend| {
            shader.obscurant_light(ray.point(t), points.obscurant_depths[point], blend)
        });
        volumes
    }

    /// The radiance of the clouds through the air, with the ground or sky behind them if `with_backdrop`, and
    /// whether the ray meets the ground.
    fn see_through_air(
        &self,
        shader: &Shader,
        air_shade: &ShadeGrid,
        pixel: Vec2,
        volumes: &Scattering,
        sheets: &Scattering,
        with_backdrop: bool,
    ) -> (Vec3, bool) {
        let (lighting, ray) = (&self.sky.lighting, &self.stepper.ray);
        // The air is a sphere even when the layers are flat, and its horizon is the one seen.
        let air_ray = CurvedRay::new(ray.origin, ray.direction, true);
        let stops = Vec3::new(volumes.distance(), sheets.distance(), FAR);
        let mut air = aerial_perspective(lighting, &self.sky.air, &air_ray, stops, air_ray.ground());
        let shades = air_shade.shade_before(&shader.volume.grid, pixel, &air_ray, ray, stops);
        air.iter_mut().zip(shades).for_each(|(air, shade)| air.light *= shade);
        let [before_volumes, before_sheets, whole] = air;
        let veiled =
            |cloud: &Scattering, air: AerialPerspective| cloud.light * air.transmittance + cloud.opacity * air.light;
        let mut light = veiled(volumes, before_volumes) + veiled(sheets, before_sheets);

        let meets_ground = ray.ground() < FAR && (lighting.air == 0.0 || air_ray.ground() < FAR);
        if with_backdrop {
            let ground = || shader.ground_light(ray.point(ray.ground()).with_y(0.0), self.blend);
            let beyond = if meets_ground { ground() } else { lighting.night_sky };
            light += (1.0 - volumes.opacity - sheets.opacity).max(0.0) * (whole.light + whole.transmittance * beyond);
        }
        (light, meets_ground)
    }
}

impl Marcher<'_> {
    /// What the ray through a place in the image finds. `dither` is three numbers in `0..1`.
    pub fn march(&self, pixel: Vec2, dither: Vec3) -> RayResult {
        let (sky, lighting) = (self.sky, &self.sky.lighting);
        let Some(ray) = ray_for(lighting, &self.lens.camera_ray(pixel), self.pass) else { return RayResult::NOTHING };
        let (direction, angle) = (ray.direction, angle_between(ray.direction, lighting.key_direction()));
        let marching = Marching {
            sky,
            stepper: Stepper { medium: &sky.medium, lens: &self.lens, ray, growth: self.growth, dither: dither.xy() },
            shader: self.volume.map(|volume| Shader { sky: sky.environment(), volume, direction, angle }),
            reach: ray.ground().min(lighting.range),
            blend: dither.z,
        };

        let march = marching.stepper.march_volumes(marching.reach);
        let mut points = marching.add_obscurants(&march);
        let sheets = marching.scatter_sheets(&mut points);
        let volumes = marching.scatter_points(&march, &points);

        let kilometres = (volumes.distance() * volumes.opacity + sheets.distance() * sheets.opacity) / 1000.0;
        let cloud = Vec4::new(kilometres, volumes.opacity + sheets.opacity, points.transmittance, 0.0);
        let (Some(shader), Some(air_shade)) = (&marching.shader, &self.air_shade) else {
            return RayResult { light: Vec4::ZERO, cloud };
        };
        let (light, meets_ground) =
            marching.see_through_air(shader, air_shade, pixel, &volumes, &sheets, self.pass == Pass::Color);
        RayResult { light: storable(light.extend(if meets_ground { 0.0 } else { points.transmittance })), cloud }
    }
}
