//! Aerial perspective: the light that clear air adds to a ray and takes from it.
//! Twin of `shaders/lighting/aerial_perspective.wgsl`.

use super::lights::{Light, Lighting};
use crate::atmosphere::air::{Air, AirSample};
use crate::atmosphere::air_steps::AirSteps;
use crate::atmosphere::air_tables::GAUSS;
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::{FAR, angle_between, mix};
use crate::maths::layout::shared_constants;
use crate::medium::phase::{PHASE_AEROSOL, PHASE_RAYLEIGH, tabulated};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

shared_constants! {
    /// The same at every quality, which must not change the sky's brightness.
    AERIAL_STEPS: u32 = 12;
}

/// The air between the camera and some distance.
#[derive(Clone, Copy)]
pub struct AerialPerspective {
    pub light: Vec3,
    pub transmittance: Vec3,
}

/// One light, as the air along one ray scatters it.
pub struct AirLight {
    light: Light,
    /// The phase functions of molecules and of aerosol.
    phases: [f32; 2],
}

/// What one light gives the air at a point.
pub struct AirSource {
    /// Its illuminance, and the radiance that a metre of air scatters of that toward the camera.
    pub sunlight: Vec3,
    pub direct: Vec3,
    /// The mean radiance of what has been scattered before.
    pub glow: Vec3,
}

impl AirLight {
    /// A light for a ray that goes in this direction.
    pub fn new(light: Light, direction: Vec3) -> Self {
        let angle = angle_between(direction, light.direction);
        Self { light, phases: [PHASE_RAYLEIGH, PHASE_AEROSOL].map(|row| tabulated(row, angle).y) }
    }

    /// What it gives the air `here`, which is `t` metres along a ray.
    pub fn source(&self, lighting: &Lighting, air: &Air, ray: &CurvedRay, t: f32, here: &AirSample) -> AirSource {
        let altitude = ray.point(t).y.max(0.0);
        let sine = self.light.direction.dot((Vec3::Y + ray.direction * (t * ray.bend)).normalize());
        let sunlight = air.scaled_sunlight(altitude, sine) * self.light.illuminance;
        let from_clouds = sunlight * (sine.max(0.0) * lighting.cloud_albedo / TAU);
        AirSource {
            sunlight,
            direct: sunlight * (here.rayleigh * self.phases[0] + here.aerosol * self.phases[1]),
            glow: air.skyglow(altitude, sine) * self.light.illuminance + from_clouds,
        }
    }
}

impl AirSource {
    /// The radiance that a metre of air scatters toward the camera where no cloud is near.
    pub fn clear_scattering(&self, here: &AirSample) -> Vec3 {
        self.direct + self.glow * (here.rayleigh + here.aerosol)
    }
}

/// The aerial perspective up to each of three distances. The air ends at `reach`.
pub fn aerial_perspective(
    lighting: &Lighting,
    air: &Air,
    ray: &CurvedRay,
    stops: Vec3,
    reach: f32,
) -> [AerialPerspective; 3] {
    let steps = AirSteps::new(ray, reach, AERIAL_STEPS);
    let mut totals = [AerialPerspective { light: Vec3::ZERO, transmittance: Vec3::ONE }; 3];
    for &light in &lighting.lights[..lighting.light_count as usize] {
        let lit = AirLight::new(light, ray.direction);
        totals.iter_mut().for_each(|total| total.transmittance = Vec3::ONE);
        for stretch in (0..AERIAL_STEPS).map(|step| steps.stretch(step)) {
            let middle = mix(stretch.x, stretch.y, 0.5);
            let here = air.at(ray.point(middle).y);
            let scattering = lit.source(lighting, air, ray, middle, &here).clear_scattering(&here);
            for (total, stop) in totals.iter_mut().zip(stops.to_array()) {
                let passed = (-here.extinction * (stop.min(stretch.y) - stretch.x).max(0.0)).exp();
                total.light += total.transmittance * scattering / (here.extinction + 1e-20) * (1.0 - passed);
                total.transmittance *= passed;
            }
        }
    }
    totals
}

/// The radiance of the sky with no clouds.
pub fn clear_sky(lighting: &Lighting, air: &Air, origin: Vec3, direction: Vec3) -> Vec3 {
    let ray = CurvedRay::new(origin, direction, true);
    let [.., whole] = aerial_perspective(lighting, air, &ray, Vec3::splat(FAR), ray.ground());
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
