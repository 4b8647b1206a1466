//! The sun and moon as sources of light.

use super::air::{Air, DISC_RADIUS, horizon};
use super::air_tables::GAUSS;
use super::exposure::unmasked_share;
use super::haze::clear_sky;
use crate::geometry::direction;
use crate::layout::shared_struct;
use crate::maths::smoothstep;
use crate::medium::Medium;
use crate::scene::{Moon, Scene};
use crate::track::{EARTH_RADIUS, FAR, local_up};
use glam::{Vec2, Vec3};

/// Lux from the full moon above the atmosphere.
const FULL_MOON: f64 = 0.3;
/// Airglow and faint stars, in cd/m².
const NIGHT_SKY: Vec3 = Vec3::new(3.5e-4, 4.5e-4, 5.5e-4);

shared_struct! {
    Light {
        /// Toward the light.
        direction: Vec3,
        /// The share that clouds and ground get: the moon fades in once the sun has left them.
        on_clouds: f32,
        /// Above the atmosphere.
        illuminance: Vec3,
        unused: f32,
    }
}

shared_struct! {
    /// Light is in units of the automatic exposure, so that half floats hold it by day and by night.
    Lighting {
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
        unused: f32,
        unused_too: Vec2,
    }
}

/// Lux above the atmosphere, by Allen's phase law.
pub fn moon_illuminance(moon: &Moon) -> f32 {
    let angle = (2.0 * moon.phase - 1.0).clamp(-1.0, 1.0).acos().to_degrees();
    (FULL_MOON * 10_f64.powf(-0.4 * (0.026 * angle + 4e-9 * angle.powi(4))) * (20.0 * moon.phase).min(1.0)) as f32
}

/// The share of the sun's light that is left in totality. It stands for the sunlit air round the moon's shadow, and
/// gives the few lux that are measured then.
const TOTALITY: f64 = 1e-4;

/// The share of the sun's disc that the moon leaves open, by the area of the lens where two circles overlap.
pub fn open_share_of_sun(scene: &Scene) -> f64 {
    let Some(moon) = &scene.moon else { return 1.0 };
    let chord = direction(moon.azimuth, moon.elevation).distance(direction(scene.sun.azimuth, scene.sun.elevation));
    // In radii of the sun.
    let (apart, radius) = (chord / f64::from(DISC_RADIUS), moon.size);
    if apart >= 1.0 + radius {
        return 1.0;
    }
    if apart <= (1.0 - radius).abs() {
        return (1.0 - radius * radius).max(0.0);
    }
    let segment = |own: f64, other: f64| {
        let half_angle = ((apart * apart + own * own - other * other) / (2.0 * apart * own)).clamp(-1.0, 1.0).acos();
        own * own * (half_angle - half_angle.sin() * half_angle.cos())
    };
    (1.0 - (segment(1.0, radius) + segment(radius, 1.0)) / std::f64::consts::PI).max(0.0)
}

/// The share of the sun's light that an eclipse leaves.
pub fn uneclipsed(scene: &Scene) -> f32 {
    open_share_of_sun(scene).max(TOTALITY) as f32
}

/// By a two-stream estimate. A low sun meets more cloud than the coverage says, and more of it is sent back.
fn cloud_albedo(scene: &Scene, medium: &Medium, sun_sine: f32) -> f32 {
    let slant = 1.0 / sun_sine.max(0.2);
    let passed = medium.clouds().iter().map(|cloud| {
        let gaps = 1.0 - cloud.coverage;
        let cover = (1.0 - gaps.powf(slant.sqrt())) * unmasked_share(medium, cloud, scene.camera.position.y as f32);
        let scattered = 0.4 * (1.0 - cloud.anisotropy) * cloud.typical_depth * slant;
        1.0 - cover * scattered / (1.0 + scattered) * cloud.thin_albedo.powi(4)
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
            ..Light::default()
        };
        let altitude = scene.camera.position.y as f32;
        let mut lights = [
            light(scene.sun.azimuth, scene.sun.elevation, scene.sun.illuminance as f32 * uneclipsed(scene)),
            Light::default(),
        ];
        let dusk = (horizon(altitude).asin().to_degrees() - scene.sun.elevation as f32)
            .max(if scene.sun.illuminance == 0.0 { 90.0 } else { 0.0 });
        let moon = scene.moon.as_ref().filter(|_| dusk > 2.0);
        if let Some(moon) = moon {
            lights[1] = light(moon.azimuth, moon.elevation, moon_illuminance(moon));
            if dusk > 6.0 {
                lights[1].on_clouds = smoothstep(6.0, 9.0, dusk);
                lights.swap(0, 1);
            }
        }
        let flat_range = (0.55 * (2.0 * EARTH_RADIUS * altitude).sqrt()).max(250_000.0).max(3.0 * altitude);
        Self {
            lights,
            ground_albedo: scene.world.ground_albedo.as_vec3(),
            light_count: 1 + u32::from(moon.is_some()),
            night_sky: NIGHT_SKY * f32::from(scene.world.atmosphere),
            air: f32::from(scene.world.atmosphere),
            haze: air.haze,
            curved: scene.world.curvature.into(),
            range: if scene.world.curvature { 0.01 * FAR } else { flat_range },
            shadow_reach: 20_000.0 + 3e6 * lights[0].direction.y.max(0.0),
            cloud_albedo: cloud_albedo(scene, medium, lights[0].direction.y),
            ..Self::default()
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
        key.illuminance * key.on_clouds * air.thinned_sunlight(point.y, key.direction.dot(local_up(point)))
    }

    /// The clear sky's light on a level surface, over pi: its mean, and its first moments east and south.
    pub fn skylight(&self, air: &Air, altitude: f32) -> [Vec3; 3] {
        const AZIMUTHS: u32 = 8;
        let start = self.key_direction().z.atan2(self.key_direction().x);
        let mut sums = [Vec3::ZERO; 3];
        for (index, (sine, weight)) in (0..AZIMUTHS).flat_map(|index| GAUSS.map(|gauss| (index, gauss))) {
            let bearing = Vec2::from_angle(start + std::f32::consts::TAU * (index as f32 + 0.5) / AZIMUTHS as f32);
            let level = bearing * (1.0 - sine * sine).sqrt();
            let radiance = clear_sky(self, air, Vec3::Y * altitude, Vec3::new(level.x, sine, level.y));
            for (sum, share) in sums.iter_mut().zip([1.0, bearing.x, bearing.y]) {
                *sum += radiance * share * 2.0 * sine * weight / AZIMUTHS as f32;
            }
        }
        sums
    }
}
