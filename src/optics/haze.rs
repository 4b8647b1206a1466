//! The light that the air adds to a ray and takes from it. Twin of `shaders/haze.wgsl`.

use super::air::{AIR_TOP, Air};
use super::lights::Lighting;
use super::phase::{PHASE_AEROSOL, PHASE_RAYLEIGH, tabulated};
use crate::maths::{angle_between, mix, saturate};
use crate::track::{FAR, Track};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// The same at every quality, which must not change the sky's brightness.
pub const HAZE_STEPS: u32 = 12;
/// The light volume's steep streams miss the bright band of sunlit air round the horizon. This is its mean radiance.
pub const GRAZING_GLOW: Vec3 = Vec3::new(0.008, 0.0105, 0.013);

/// Steps through the atmosphere that crowd round a track's lowest point, where the air is thickest.
pub struct Stations {
    lowest: f32,
    first: f32,
    stride: f32,
}

impl Stations {
    pub fn new(track: &Track, reach: f32, steps: u32) -> Self {
        let bounds = track.crossings(AIR_TOP);
        let start = bounds.x.max(0.0);
        let end = bounds.y.min(reach).max(start);
        let lowest = (-track.direction.y / track.bend).clamp(start, end);
        let (before, after) = ((lowest - start).cbrt(), (end - lowest).cbrt());
        Self { lowest, first: -before, stride: (before + after) / steps as f32 }
    }

    pub fn stretch(&self, step: u32) -> Vec2 {
        let roots = self.first + self.stride * (step as f32 + Vec2::Y);
        self.lowest + roots * roots * roots
    }
}

/// The air between the camera and some distance.
#[derive(Clone, Copy)]
pub struct Haze {
    pub light: Vec3,
    pub transmittance: Vec3,
}

/// What clouds do to the light at a point in the air.
pub struct Shade {
    /// The key light's transmittance.
    pub sun: f32,
    /// The mean radiance among the clouds, and how far it replaces the clear sky's.
    pub ambient: Vec3,
    pub among: f32,
}

/// A long step takes its shade from a wider cascade, which has averaged the shadows that the step passes through.
fn air_blend(jitter: f32, length: f32) -> f32 {
    (4.0 * jitter).fract() + (length / 1500.0).min(12.0)
}

/// Where the clouds on a ray stand.
#[derive(Clone, Copy, Default)]
pub struct Stops {
    /// The distances of the volumes, and of the sheets.
    pub distances: Vec2,
    /// The volumes' opacity. Shade is sought in the air that they do not hide.
    pub cover: f32,
}

/// The haze up to each of two `stops`, and up to `reach` or space.
/// `shade` is asked about each step's range of distances, with a jitter, and the blend for choosing a cascade.
pub fn haze(
    lighting: &Lighting,
    air: &Air,
    track: &Track,
    stops: Stops,
    reach: f32,
    jitter: f32,
    shade: impl Fn(Vec2, f32, f32) -> Shade,
) -> [Haze; 3] {
    let stations = Stations::new(track, reach, HAZE_STEPS);
    let mut totals = [Haze { light: Vec3::ZERO, transmittance: Vec3::ONE }; 3];
    for (index, light) in lighting.lights[..lighting.light_count as usize].iter().enumerate() {
        let angle = angle_between(track.direction, light.direction);
        let [rayleigh, aerosol] = [PHASE_RAYLEIGH, PHASE_AEROSOL].map(|row| tabulated(row, angle).y);
        totals.iter_mut().for_each(|total| total.transmittance = Vec3::ONE);
        for step in 0..HAZE_STEPS {
            let stretch = stations.stretch(step);
            let (length, middle) = (stretch.y - stretch.x, mix(stretch.x, stretch.y, 0.5));
            let altitude = track.point(middle).y;
            let sine = light.direction.dot((Vec3::Y + track.direction * (middle * track.bend)).normalize());
            // Alternate steps look for shade at opposite ends, which cancels much of the noise.
            let along = if step % 2 == 1 { 1.0 - jitter } else { jitter };
            let seen = mix(stretch.y, stops.distances.x.max(stretch.x).min(stretch.y), stops.cover);
            let (here, shade) =
                (air.at(altitude), shade(stretch.with_y(seen), along, air_blend(jitter, seen - stretch.x)));
            let (sun, ambient) = if index == 0 { (shade.sun, shade.ambient * shade.among) } else { (1.0, Vec3::ZERO) };
            let sunlight = air.thinned_sunlight(altitude, sine);
            let direct = sunlight * sun * (here.rayleigh * rayleigh + here.aerosol * aerosol);
            let glow = air.skyglow(altitude, sine) + sunlight * (sine.max(0.0) * lighting.cloud_albedo / TAU);
            let diffuse = glow.lerp(sunlight * sun * GRAZING_GLOW, shade.among) * light.illuminance + ambient;
            let source =
                (direct * light.illuminance + diffuse * (here.rayleigh + here.aerosol)) / (here.extinction + 1e-20);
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
    let track = Track::new(origin, direction, true);
    let unshaded = |_, _, _| Shade { sun: 1.0, ambient: Vec3::ZERO, among: 0.0 };
    let [.., whole] = haze(lighting, air, &track, Stops::default(), track.ground(), 0.5, unshaded);
    whole.light + whole.transmittance * lighting.night_sky
}
