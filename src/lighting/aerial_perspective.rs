//! Aerial perspective: the light that the air adds to a ray and takes from it.
//! Twin of `shaders/lighting/aerial_perspective.wgsl`.

use super::lights::Lighting;
use crate::atmosphere::air::Air;
use crate::atmosphere::air_steps::AirSteps;
use crate::atmosphere::air_tables::GAUSS;
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::{FAR, angle_between, mix, saturate};
use crate::maths::layout::shared_constants;
use crate::medium::phase::{AEROSOL_MEAN_COSINE, PHASE_AEROSOL, PHASE_RAYLEIGH, tabulated};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

shared_constants! {
    /// The same at every quality, which must not change the sky's brightness.
    AERIAL_STEPS: u32 = 12;
    /// A step's cascade is dithered wider by one for this many metres of its length, up to a limit. Set by eye.
    AIR_BLEND_LENGTH: f32 = 1500.0;
    AIR_BLEND_LIMIT: f32 = 12.0;
    /// The colour of the sunlit air round the horizon. Set by eye.
    GRAZING_TINT: Vec3 = Vec3::new(0.76, 1.0, 1.24);
}

/// The air between the camera and some distance.
#[derive(Clone, Copy)]
pub struct AerialPerspective {
    pub light: Vec3,
    pub transmittance: Vec3,
}

/// What clouds do to the light at a point in the air.
pub struct AirShade {
    /// The key light's transmittance.
    pub sun: f32,
    /// The mean radiance among the clouds, and how far it replaces the clear sky's.
    pub ambient: Vec3,
    pub among: f32,
    /// That radiance's first moment toward the camera, over its mean.
    pub toward: f32,
}

/// A long step takes its shade from a wider cascade, which has averaged the shadows that the step passes through.
fn air_blend(jitter: f32, length: f32) -> f32 {
    (4.0 * jitter).fract() + (length / AIR_BLEND_LENGTH).min(AIR_BLEND_LIMIT)
}

/// Where the clouds on a ray stand.
#[derive(Clone, Copy, Default)]
pub struct Stops {
    /// The distances of the volumes, and of the sheets.
    pub distances: Vec2,
    /// The volumes' opacity. Shade is sought in the air that they do not hide.
    pub cover: f32,
}

/// The aerial perspective up to each of two `stops`, and up to `reach` or space.
/// `shade` is asked about each step's range of distances, with a jitter, and the blend for choosing a cascade.
pub fn aerial_perspective(
    lighting: &Lighting,
    air: &Air,
    ray: &CurvedRay,
    stops: Stops,
    reach: f32,
    jitter: f32,
    shade: impl Fn(Vec2, f32, f32) -> AirShade,
) -> [AerialPerspective; 3] {
    let steps = AirSteps::new(ray, reach, AERIAL_STEPS);
    let mut totals = [AerialPerspective { light: Vec3::ZERO, transmittance: Vec3::ONE }; 3];
    for (index, light) in lighting.lights[..lighting.light_count as usize].iter().enumerate() {
        let angle = angle_between(ray.direction, light.direction);
        let [rayleigh, aerosol] = [PHASE_RAYLEIGH, PHASE_AEROSOL].map(|row| tabulated(row, angle).y);
        totals.iter_mut().for_each(|total| total.transmittance = Vec3::ONE);
        for step in 0..AERIAL_STEPS {
            let stretch = steps.stretch(step);
            let (length, middle) = (stretch.y - stretch.x, mix(stretch.x, stretch.y, 0.5));
            let altitude = ray.point(middle).y;
            let sine = light.direction.dot((Vec3::Y + ray.direction * (middle * ray.bend)).normalize());
            // Alternate steps look for shade at opposite ends, which cancels much of the noise.
            let along = if step % 2 == 1 { 1.0 - jitter } else { jitter };
            let seen = mix(stretch.y, stops.distances.x.max(stretch.x).min(stretch.y), stops.cover);
            let (here, shade) =
                (air.at(altitude), shade(stretch.with_y(seen), along, air_blend(jitter, seen - stretch.x)));
            let (sun, ambient) = if index == 0 { (shade.sun, shade.ambient * shade.among) } else { (1.0, Vec3::ZERO) };
            let sunlight = air.scaled_sunlight(altitude, sine);
            let direct = sunlight * sun * (here.rayleigh * rayleigh + here.aerosol * aerosol);
            let glow = air.skyglow(altitude, sine) + sunlight * (sine.max(0.0) * lighting.cloud_albedo / TAU);
            let diffuse = glow.lerp(sunlight * sun * lighting.fitted.grazing_glow * GRAZING_TINT, shade.among)
                * light.illuminance
                + ambient;
            let directed = ambient * here.aerosol * (AEROSOL_MEAN_COSINE * shade.toward).max(-1.0);
            let source = (direct * light.illuminance + directed + diffuse * (here.rayleigh + here.aerosol))
                / (here.extinction + 1e-20);
            for (total, stop) in totals.iter_mut().zip(stops.distances.extend(FAR).to_array()) {
                let passed = (-here.extinction * length * saturate((stop - stretch.x) / length.max(1e-3))).exp();
                total.light += total.transmittance * source * (1.0 - passed);
                total.transmittance *= passed;
            }
        }
    }
    totals
}

/// The radiance of the sky with no clouds.
pub fn clear_sky(lighting: &Lighting, air: &Air, origin: Vec3, direction: Vec3) -> Vec3 {
    let ray = CurvedRay::new(origin, direction, true);
    let unshaded = |_, _, _| AirShade { sun: 1.0, ambient: Vec3::ZERO, among: 0.0, toward: 0.0 };
    let [.., whole] = aerial_perspective(lighting, air, &ray, Stops::default(), ray.ground(), 0.5, unshaded);
    whole.light + whole.transmittance * lighting.night_sky
}

impl Lighting {
    /// The clear sky's light on a level surface, over pi: its mean, and its first moments as it travels east and south.
    pub fn skylight(&self, air: &Air, altitude: f32) -> [Vec3; 3] {
        const AZIMUTHS: u32 = 8;
        let start = self.key_direction().z.atan2(self.key_direction().x);
        let mut sums = [Vec3::ZERO; 3];
        for (index, (sine, weight)) in (0..AZIMUTHS).flat_map(|index| GAUSS.map(|gauss| (index, gauss))) {
            let bearing = Vec2::from_angle(start + std::f32::consts::TAU * (index as f32 + 0.5) / AZIMUTHS as f32);
            let level = bearing * (1.0 - sine * sine).sqrt();
            let radiance = clear_sky(self, air, Vec3::Y * altitude, Vec3::new(level.x, sine, level.y));
            for (sum, share) in sums.iter_mut().zip([1.0, -bearing.x, -bearing.y]) {
                *sum += radiance * share * 2.0 * sine * weight / AZIMUTHS as f32;
            }
        }
        sums
    }
}
