//! Seeing a weather report from its station. Showers fall here and there, so the sky is moved to put one where the
//! report has it.

use super::sky::Sky;
use crate::Result;
use crate::maths::functions::sunflower;
use crate::maths::geometry::direction;
use crate::medium::cloud::FORM_PRECIPITATION;
use crate::medium::shapes::sample::Footprint;
use crate::scene::{Report, Scene};
use glam::{Vec2, Vec3Swizzles};

/// How far ahead a shower is put that is reported in the vicinity, in metres.
const VICINITY: f32 = 9000.0;
/// The search tries this many places, within this many of the layer's `scale`.
const PLACES: u32 = 20_000;
const SEARCH_RADIUS: f32 = 30.0;

impl Scene {
    /// Changes `wind.offset` as little as it can, so that a reported shower falls on the camera, or ahead of it if it
    /// is in the vicinity. Call it once the report has been applied and the seed, time and camera are settled.
    pub fn bring_reported_shower(&mut self, report: &Report) -> Result<()> {
        let Some(is_overhead) = report.shower_is_overhead() else { return Ok(()) };
        let sky = Sky::new(self)?;
        let Some(shafts) = sky.medium.obscurants().iter().find(|cloud| cloud.form == FORM_PRECIPITATION) else {
            return Ok(());
        };
        let depth_at =
            |place: Vec2| sky.medium.cloud_shape(shafts, place.extend(0.0).xzy(), Footprint::POINT).signed_distance;
        let ahead = direction(sky.scene().camera.heading, 0.0).xz().as_vec2();
        // Overhead, the shower goes on ahead of the camera too, so that it is in view.
        let suits = |place: &Vec2| match is_overhead {
            true => depth_at(*place) >= 1.0 && depth_at(*place + ahead * 0.5 * shafts.scale) >= 1.0,
            false => depth_at(*place) <= 0.0 && depth_at(*place + ahead * VICINITY) >= 1.0,
        };
        let found = sunflower(PLACES).map(|place| place * SEARCH_RADIUS * shafts.scale).find(suits);
        self.wind.offset -= found.unwrap_or_default().round().as_dvec2();
        Ok(())
    }
}
