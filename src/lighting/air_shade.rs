//! What clouds do to the light of the air along a ray. Twin of `shaders/lighting/air_shade.wgsl`.
//!
//! It is found as a ratio: the light that the air adds among the clouds, over what it would add with none. All that is
//! sharp in the air's light, such as the aureole and the horizon's glow, is in both, so the ratio is smooth.

use super::aerial_perspective::{AirLight, AirSource, aerial_perspective};
use super::environment::Environment;
use super::light_grid::LightGrid;
use super::light_volume::LightVolume;
use super::sun_path::Shadows;
use crate::atmosphere::air::{AIR_TOP, AirSample};
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::{FAR, mix, saturate, storable};
use crate::maths::layout::shared_constants;
use crate::medium::phase::AEROSOL_MEAN_COSINE;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

shared_constants! {
    // These trade blur against time, and are set by eye.
    /// The steps through the air among the clouds. Each ends a slice, and one more slice is the whole ray's.
    SHADE_STEPS: u32 = 20;
    SHADE_SLICES: u32 = SHADE_STEPS + 1;
    /// The metres within which the steps are about even. Beyond, they grow with distance.
    SHADE_STANDOFF: f32 = 1500.0;
    /// The places in each step that are asked whether the sun reaches them.
    SHADE_TAPS: u32 = 2;
    /// A step's `blend` grows by one for this many metres of its length, up to a limit.
    AIR_BLEND_LENGTH: f32 = 1000.0;
    AIR_BLEND_LIMIT: f32 = 12.0;
    /// The air takes its ambient light from wider cells, or each cloud would have a glow round it.
    AMBIENT_BLEND: f32 = 5.5;
    /// The light among the clouds gives way to the clear sky's by this many times the altitude of their tops, and
    /// counts for less if those are under `AMBIENT_LOWEST` metres.
    AMBIENT_REACH: f32 = 1.5;
    AMBIENT_LOWEST: f32 = 100.0;
    /// The colour of the sunlit air round the horizon.
    GRAZING_TINT: Vec3 = Vec3::new(0.76, 1.0, 1.24);
    /// A radiance far too faint to see. Air that is darker has a ratio of 1.
    DARKEST_AIR: f32 = 1e-9;
}

/// The part of a ray that clouds can shade or light, and how it is sliced.
pub struct ShadedSpan {
    start: f32,
    end: f32,
    /// Slices grow with their distance from this many metres before the start.
    standoff: f32,
    /// The logarithm of each slice's length over the last one's.
    rate: f32,
}

impl ShadedSpan {
    /// The span of a ray through the air that ends at `reach`. `among_clouds` is the same ray in the layers' space.
    pub fn new(grid: &LightGrid, ray: &CurvedRay, among_clouds: &CurvedRay, reach: f32) -> Self {
        let within = among_clouds.crossings((AMBIENT_REACH * grid.air_top).max(grid.top));
        let end = within.y.min(ray.crossings(AIR_TOP).y).min(reach).max(0.0);
        let start = within.x.clamp(0.0, end);
        let standoff = SHADE_STANDOFF + start;
        Self { start, end, standoff, rate: (1.0 + (end - start) / standoff).ln() / SHADE_STEPS as f32 }
    }

    /// The metres at which so many slices have ended.
    fn distance(&self, slices: u32) -> f32 {
        self.start + self.standoff * ((self.rate * slices as f32).exp() - 1.0)
    }

    /// The slice that ends at a distance, with its fraction. Past the span it nears the last, which is the whole ray's.
    pub fn slice(&self, t: f32) -> f32 {
        let within = (1.0 + (t - self.start).max(0.0) / self.standoff).ln() / self.rate.max(1e-9);
        within.clamp(1.0, SHADE_STEPS as f32) - saturate(self.end / t.max(1e-3))
    }
}

/// What clouds do to the light of a stretch of air.
#[derive(Clone, Copy)]
struct AirShade {
    /// The key light's transmittance.
    sun: f32,
    /// The mean radiance among the clouds, and how far it replaces the clear sky's.
    ambient: Vec3,
    among: f32,
    /// That radiance's first moment toward the camera, over its mean.
    toward: f32,
}

impl AirShade {
    /// The mean between two distances. A long stretch takes it from a wider cascade, which has averaged the shadows
    /// that the stretch passes through.
    fn new(shadows: Shadows, ray: &CurvedRay, stretch: Vec2) -> Self {
        let (grid, taps) = (&shadows.volume.grid, SHADE_TAPS as f32);
        let blend = ((stretch.y - stretch.x) / AIR_BLEND_LENGTH).min(AIR_BLEND_LIMIT);
        let at = |share: f32| ray.point(mix(stretch.x, stretch.y, share));
        let sun = (0..SHADE_TAPS).map(|tap| shadows.sun_shade(at((tap as f32 + 0.5) / taps), blend));
        let point = at(0.5);
        let among = saturate((AMBIENT_REACH - point.y / grid.air_top.max(1.0)) / (AMBIENT_REACH - 1.0))
            * saturate(grid.air_top / AMBIENT_LOWEST);
        let ambient = shadows.volume.light_at(point.xz(), grid.level_at(point.y), blend + AMBIENT_BLEND);
        Self { sun: sun.sum::<f32>() / taps, ambient: ambient.mean, among, toward: -ambient.moment.dot(ray.direction) }
    }

    /// The radiance that a metre of air scatters toward the camera in this shade.
    fn scattering(&self, sky: Environment, source: &AirSource, here: &AirSample) -> Vec3 {
        let grazing = source.sunlight * self.sun * sky.lighting.fitted.grazing_glow * GRAZING_TINT;
        let diffuse = source.glow.lerp(self.ambient + grazing, self.among);
        let directed = self.ambient * self.among * here.aerosol * (AEROSOL_MEAN_COSINE * self.toward).max(-1.0);
        source.direct * self.sun + directed + diffuse * (here.rayleigh + here.aerosol)
    }
}

/// The ratio at the end of each slice of a ray through the air that ends at `reach`.
pub fn shade_ratios(sky: Environment, volume: &LightVolume, ray: &CurvedRay, reach: f32) -> Vec<Vec4> {
    let (lighting, air) = (sky.lighting, sky.air);
    let among_clouds = CurvedRay::new(ray.origin, ray.direction, lighting.curved != 0);
    let span = ShadedSpan::new(&volume.grid, ray, &among_clouds, reach);
    let [before, through, whole] = aerial_perspective(lighting, air, ray, Vec3::new(span.start, span.end, FAR), reach);
    let lights = lighting.lights.map(|light| AirLight::new(light, ray.direction));
    let ratio = |shaded: Vec3, clear: Vec3| storable(((shaded + DARKEST_AIR) / (clear + DARKEST_AIR)).extend(0.0));

    let (mut shaded, mut clear, mut transmittance) = (before.light, before.light, before.transmittance);
    let mut ratios = Vec::with_capacity(SHADE_SLICES as usize);
    for step in 0..SHADE_STEPS {
        let stretch = Vec2::new(span.distance(step), span.distance(step + 1));
        let middle = mix(stretch.x, stretch.y, 0.5);
        let here = air.at(ray.point(middle).y);
        let passed = (-here.extinction * (stretch.y - stretch.x)).exp();
        let weight = transmittance * (1.0 - passed) / (here.extinction + 1e-20);
        // Only the key light, which is the first, casts shadows.
        let key_shade = AirShade::new(Shadows { sky, volume }, &among_clouds, stretch);
        let shades = [key_shade, AirShade { sun: 1.0, ambient: Vec3::ZERO, ..key_shade }];
        for (lit, shade) in lights.iter().zip(shades).take(lighting.light_count as usize) {
            let source = lit.source(lighting, air, ray, middle, &here);
            shaded += weight * shade.scattering(sky, &source, &here);
            clear += weight * source.clear_scattering(&here);
        }
        transmittance *= passed;
        ratios.push(ratio(shaded, clear));
    }
    let beyond = (whole.light - through.light).max(Vec3::ZERO);
    ratios.push(ratio(shaded + beyond, clear + beyond));
    ratios
}
