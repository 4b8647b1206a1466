//! One ray, from the camera to a colour. Twin of `shaders/march.wgsl`.

use super::light_volume::LightVolume;
use super::obscurant_march::depths_in_strata;
use super::shade::Shader;
use super::walk::{SPENT, Walker};
use crate::Sky;
use crate::lens::{Lens, Sightline};
use crate::maths::{angle_between, smoothstep, storable};
use crate::medium::down_then_up;
use crate::optics::haze::{Stops, haze};
use crate::picture::Seen;
use crate::settings::Pass;
use crate::track::{FAR, Track};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

/// Distances are averaged as `d / (d + HAZE_DISTANCE)`, which grows about as haze does.
pub const HAZE_DISTANCE: f32 = 30_000.0;

/// Cloud that is hazed as one: all the volumes, or all the sheets.
#[derive(Default)]
struct Veil {
    light: Vec3,
    opacity: f32,
    moment: f32,
}

impl Veil {
    fn add(&mut self, light: Vec3, opacity: f32, distance: f32) {
        self.light += light;
        self.opacity += opacity;
        self.moment += opacity * HAZE_DISTANCE / (distance + HAZE_DISTANCE);
    }

    fn distance(&self) -> f32 {
        HAZE_DISTANCE * ((self.opacity + 1e-20) / (self.moment + 1e-20) - 1.0).max(0.0)
    }
}

/// The sum of the weights of the points that are nearer than `t`.
fn weight_before(t: f32, distances: Vec4, weights: Vec4) -> f32 {
    Vec4::select(distances.cmplt(Vec4::splat(t)), weights, Vec4::ZERO).element_sum()
}

pub struct Marcher<'a> {
    pub sky: &'a Sky,
    /// Passes that hold no light have none.
    pub volume: Option<&'a LightVolume>,
    pub lens: Lens,
    pub growth: f32,
    pub pass: Pass,
}

/// The camera's ray, or for the shadow pass the ray to the key light from where that meets the ground.
pub fn track_for(sky: &Sky, sightline: &Sightline, pass: Pass) -> Option<Track> {
    let curved = sky.lighting.curved != 0;
    let track = Track::new(sightline.origin, sightline.direction, curved);
    if pass != Pass::Shadow {
        return sightline.in_view.then_some(track);
    }
    let from_ground = || Track::new(track.point(track.ground()).with_y(0.0), sky.lighting.key_direction(), curved);
    (sightline.in_view && track.ground() < FAR).then(from_ground)
}

impl Marcher<'_> {
    pub fn march(&self, pixel: Vec2, dither: Vec3) -> Seen {
        let (medium, lighting) = (&self.sky.medium, &self.sky.lighting);
        let Some(track) = track_for(self.sky, &self.lens.sightline(pixel), self.pass) else {
            return Seen::NOTHING;
        };
        let (direction, ground) = (track.direction, track.ground());
        let reach = ground.min(lighting.range);
        let shader = self.volume.map(|volume| Shader {
            sky: self.sky,
            volume,
            direction,
            angle: angle_between(direction, lighting.key_direction()),
        });
        let present = |t: f32| 1.0 - smoothstep(0.6 * lighting.range, lighting.range, t);

        let walker = Walker { medium, lens: &self.lens, track, growth: self.growth, dither: dither.xy() };
        let walk = walker.walk(reach);
        let (distances, clouds_alone) = walk.points();
        let seen_reach = if walk.depth < SPENT { reach } else { distances.w };
        let murk = walker.walk_obscurants(seen_reach, distances);
        let (murk_distances, murk_alone) = murk.points();
        // Each medium dims the other. What the two hide together, less the clouds' share, is the obscurants'.
        let own_weights = clouds_alone * (-murk.before_each).exp();
        let together = 1.0 - (1.0 - clouds_alone.element_sum()) * (1.0 - murk_alone.element_sum());
        let unhidden =
            murk_alone * murk_distances.map(|t| 1.0 - weight_before(t, distances, clouds_alone)).max(Vec4::splat(1e-3));
        let murk_own = unhidden * (together - own_weights.element_sum()).max(0.0) / unhidden.element_sum().max(1e-20);
        let mut murk_weights = murk_own;
        let mut transmittance = walk.transmittance() * murk.transmittance();

        let (mut volumes, mut sheets) = (Veil::default(), Veil::default());
        let (mut weights, mut past_sheets) = (own_weights, 1.0);
        for (cloud, rising) in down_then_up(medium.sheets()) {
            let t = track.passes(cloud.base, rising);
            if t >= FAR || t > reach {
                continue;
            }
            let (point, climb) = (track.point(t), track.climb(t));
            let slant = 1.0 / climb.abs().max(1e-5);
            let depth = medium.sheet_at(cloud, point.xz(), self.lens.footprint_at(t) * slant.powf(0.75));
            let opacity = 1.0 - (-depth * cloud.thinning * slant).exp();
            let in_front = distances.cmplt(Vec4::splat(t));
            let hidden = weight_before(t, distances, own_weights) + weight_before(t, murk_distances, murk_own);
            let visible = past_sheets * present(t) * (1.0 - hidden).max(0.0);
            let light = shader
                .as_ref()
                .map_or(Vec3::ZERO, |shader| shader.sheet_light(cloud, point, depth * cloud.thinning, climb, dither.z));
            sheets.add(light * visible, opacity * visible, t);
            past_sheets *= 1.0 - opacity * present(t);
            weights = Vec4::select(in_front, weights, weights * (1.0 - opacity * present(t)));
            murk_weights = Vec4::select(
                murk_distances.cmplt(Vec4::splat(t)),
                murk_weights,
                murk_weights * (1.0 - opacity * present(t)),
            );
            transmittance *= (-depth * slant).exp();
        }
        for point in (0..4).filter(|&point| clouds_alone[point] > 0.0) {
            let (t, blend) = (distances[point], (dither.z + 0.25 * point as f32).fract());
            let (weight, depth) = (weights[point] * present(t), walk.marks[point].min(walk.depth));
            let light = shader.as_ref().map_or(Vec3::ZERO, |shader| {
                shader.cloud_light(track.point(t), walk.clouds[point], depth, t, self.lens.footprint_at(t), blend)
            });
            volumes.add(light * weight, weight, t);
        }
        for point in (0..4).filter(|&point| murk_alone[point] > 0.0) {
            let (t, blend) = (murk_distances[point], (dither.z + 0.25 * point as f32).fract());
            let (weight, depth) = (murk_weights[point] * present(t), depths_in_strata(0.5 * murk_alone)[point]);
            let light =
                shader.as_ref().map_or(Vec3::ZERO, |shader| shader.obscurant_light(track.point(t), depth, blend));
            volumes.add(light * weight, weight, t);
        }

        let (opacity, stops) = (volumes.opacity + sheets.opacity, Vec2::new(volumes.distance(), sheets.distance()));
        let moment = stops.dot(Vec2::new(volumes.opacity, sheets.opacity));
        let cloud = Vec4::new(moment / 1000.0, opacity, transmittance, 0.0);
        let Some(shader) = shader else { return Seen { light: Vec4::ZERO, cloud } };

        // The air is a sphere even when the layers are flat, and its horizon is the one seen.
        let air_track = Track::new(track.origin, direction, true);
        let shade =
            |ends: Vec2, jitter, blend| shader.air_shade(track.point(ends.x), track.point(ends.y), jitter, blend);
        let stops = Stops { distances: stops, cover: volumes.opacity };
        let [before_volumes, before_sheets, whole] =
            haze(lighting, &self.sky.air, &air_track, stops, air_track.ground(), dither.z, shade);
        let mut light = Vec3::ZERO;
        for (veil, haze) in [(volumes, before_volumes), (sheets, before_sheets)] {
            light += veil.light * haze.transmittance + veil.opacity * haze.light;
        }
        let meets_ground = ground < FAR && (lighting.air == 0.0 || air_track.ground() < FAR);
        if self.pass == Pass::Color {
            let beyond = if meets_ground {
                shader.ground_light(track.point(ground).with_y(0.0), dither.z)
            } else {
                lighting.night_sky
            };
            light += (1.0 - opacity).max(0.0) * (whole.light + whole.transmittance * beyond);
        }
        Seen { light: storable(light.extend(if meets_ground { 0.0 } else { transmittance })), cloud }
    }
}
