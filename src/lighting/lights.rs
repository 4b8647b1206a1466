//! The sun and moon as sources of light.

use super::fitted::{FITTED, Fitted};
use crate::atmosphere::air::{Air, horizon};
use crate::atmosphere::moon::{moon_illuminance, uneclipsed};
use crate::maths::curved_ray::{EARTH_RADIUS, local_up};
use crate::maths::functions::{FAR, smoothstep};
use crate::maths::geometry::direction;
use crate::maths::layout::shared_struct;
use crate::medium::whole::Medium;
use crate::scene::Scene;
use glam::Vec3;

/// Airglow and faint stars, in cd/m².
const NIGHT_SKY: Vec3 = Vec3::new(3.5e-4, 4.5e-4, 5.5e-4);

/// The degrees of the sun under the horizon at which the moon starts to light the air, becomes the key light, and has
/// its full strength on the clouds. Set by eye.
const MOON_IN_AIR: f32 = 2.0;
const MOON_IS_KEY: f32 = 6.0;
const MOON_IS_FULL: f32 = 9.0;
/// Flat layers end at this share of the distance to the horizon, and no nearer than these metres. Set by eye.
const FLAT_RANGE_SHARE: f32 = 0.55;
const LEAST_FLAT_RANGE: f32 = 250_000.0;
/// The metres that a level sun's shadow reaches, and how many more for each unit of the sun's sine. Set by eye.
const LEVEL_SHADOW_REACH: f32 = 20_000.0;
const SHADOW_REACH_GAIN: f32 = 3e6;

shared_struct! {
    Light {
        /// Toward the light.
        direction: Vec3,
        /// The share that clouds and ground get: the moon fades in once the sun has left them.
        on_clouds: f32,
        /// Above the atmosphere.
        illuminance: Vec3,
    }
}

shared_struct! {
    /// Light is in units of the automatic exposure, so that half floats hold it by day and by night.
    Lighting {
        fitted: Fitted,
        /// The first is the key light, which casts the shadows. The second lights only the air.
        lights: [Light; 2],
        ground_albedo: Vec3,
        light_count: u32,
        night_sky: Vec3,
        air: f32,
        haze: f32,
        curved: u32,
        /// How far away flat layers have faded out.
        range: f32,
        /// How far a shadow reaches. A level sun would otherwise never get out from under an endless layer.
        shadow_reach: f32,
        /// The share of sunlight that the clouds send up into the air above them, beyond what the ground would.
        cloud_albedo: f32,
    }
}

/// By a two-stream estimate. A low sun meets more cloud than the coverage says, and more of it is sent back.
fn cloud_albedo(scene: &Scene, medium: &Medium, sun_sine: f32) -> f32 {
    let slant = 1.0 / sun_sine.max(0.2);
    let passed = medium.clouds().iter().map(|cloud| {
        let gaps = 1.0 - cloud.coverage;
        let cover = (1.0 - gaps.powf(slant.sqrt())) * medium.open_share(cloud, scene.camera.position.y as f32);
        let scattered = 0.4 * (1.0 - cloud.optics.anisotropy) * cloud.typical_depth * slant;
        1.0 - cover * scattered / (1.0 + scattered) * cloud.optics.scaled_albedo.powi(4)
    });
    (1.0 - passed.product::<f32>()) * (1.0 - scene.world.ground_albedo.y as f32)
}

impl Lighting {
    /// The lights of a resolved scene, in lux.
    pub fn new(scene: &Scene, medium: &Medium, air: &Air) -> Self {
        let light = |azimuth, elevation, lux: f32| Light {
            direction: direction(azimuth, elevation).as_vec3(),
            on_clouds: 1.0,
            illuminance: Vec3::splat(lux),
        };
        let altitude = scene.camera.position.y as f32;
        let mut lights = [
            light(scene.sun.azimuth, scene.sun.elevation, scene.sun.illuminance as f32 * uneclipsed(scene)),
            Light::default(),
        ];
        let dusk = (horizon(altitude).asin().to_degrees() - scene.sun.elevation as f32)
            .max(if scene.sun.illuminance == 0.0 { 90.0 } else { 0.0 });
        let moon = scene.moon.as_ref().filter(|_| dusk > MOON_IN_AIR);
        if let Some(moon) = moon {
            lights[1] = light(moon.azimuth, moon.elevation, moon_illuminance(moon));
            if dusk > MOON_IS_KEY {
                lights[1].on_clouds = smoothstep(MOON_IS_KEY, MOON_IS_FULL, dusk);
                lights.swap(0, 1);
            }
        }
        let flat_range =
            (FLAT_RANGE_SHARE * (2.0 * EARTH_RADIUS * altitude).sqrt()).max(LEAST_FLAT_RANGE).max(3.0 * altitude);
        Self {
            fitted: FITTED,
            lights,
            ground_albedo: scene.world.ground_albedo.as_vec3(),
            light_count: 1 + u32::from(moon.is_some()),
            night_sky: NIGHT_SKY * f32::from(scene.world.atmosphere),
            air: f32::from(scene.world.atmosphere),
            haze: air.haze,
            curved: scene.world.curvature.into(),
            range: if scene.world.curvature { 0.01 * FAR } else { flat_range },
            shadow_reach: LEVEL_SHADOW_REACH + SHADOW_REACH_GAIN * lights[0].direction.y.max(0.0),
            cloud_albedo: cloud_albedo(scene, medium, lights[0].direction.y),
        }
    }

    pub fn exposed(mut self, exposure: f32) -> Self {
        self.lights.iter_mut().for_each(|light| light.illuminance *= exposure);
        self.night_sky *= exposure;
        self
    }

    pub fn key_direction(&self) -> Vec3 {
        self.lights[0].direction
    }

    /// The key light's illuminance at a point, with its aureole and before any cloud.
    #[inline]
    pub fn key_light(&self, air: &Air, point: Vec3) -> Vec3 {
        let key = &self.lights[0];
        key.illuminance * key.on_clouds * air.scaled_sunlight(point.y, key.direction.dot(local_up(point)))
    }
}
