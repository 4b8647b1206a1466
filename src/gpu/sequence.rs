//! Frames of a sequence, which share a light volume for as long as the sky barely changes.
//!
//! Each frame lies in runs of several lengths, which its number fixes. It takes the light of the first sky of the longest
//! run whose first sky is like its own. So it is the same picture whichever frames were drawn before it.

use super::renderer::Renderer;
use crate::Result;
use crate::frame::picture::{Picture, Progress};
use crate::frame::settings::Still;
use crate::frame::sky::Sky;
use crate::lighting::light_grid::{LightGrid, drifted_camera};
use crate::scene::Scene;

/// The lengths of run that are tried, longest first.
const RUNS: [u32; 5] = [32, 16, 8, 4, 2];
// All set by eye, so that no step shows where one run gives way to the next.
/// The most seconds by which the light may lag, and the most of its finest cells by which it may lag the camera.
const MOST_SECONDS: f64 = 1.5;
const MOST_CELLS: f64 = 1.0;
/// The most radians by which the key light may have turned, and the share by which the exposure may have changed.
const MOST_TURN: f32 = 2e-4;
const MOST_FADE: f32 = 1e-3;

/// Whether the light volume of an `earlier` sky will do for this one.
fn shares_light(sky: &Sky, earlier: &Sky) -> bool {
    let (now, then) = (sky.scene(), earlier.scene());
    let [cell, earlier_cell] = [sky, earlier].map(|sky| LightGrid::new(sky.environment()).finest_cell);
    let [key, earlier_key] = [sky, earlier].map(|sky| sky.lighting.lights[0]);
    let lag =
        drifted_camera(now).distance(drifted_camera(then)).max(now.camera.position.distance(then.camera.position));
    (&now.layers, &now.world, &now.wind, now.seed, cell)
        == (&then.layers, &then.world, &then.wind, then.seed, earlier_cell)
        && (now.time - then.time).abs() <= MOST_SECONDS
        && lag <= MOST_CELLS * f64::from(cell)
        && key.direction.distance(earlier_key.direction) <= MOST_TURN
        && key.illuminance.distance(earlier_key.illuminance) <= MOST_FADE * key.illuminance.length()
}

impl Renderer {
    /// Draws frame `number` of a sequence, whose scenes `scene_at` gives by their numbers, and leaves that scene as the
    /// current one. Where the sky changes slowly, this costs far less than a [`still`](Self::still) of each.
    pub fn frame(
        &mut self,
        scene_at: impl Fn(u32) -> Scene,
        number: u32,
        still: &Still,
        progress: Progress,
    ) -> Result<Picture> {
        let sky_at = |number| {
            let mut sky = self.sky().clone();
            sky.update(&scene_at(number)).map(|()| sky)
        };
        let sky = sky_at(number)?;
        let mut firsts = RUNS.into_iter().filter_map(|run| sky_at(number - number % run).ok());
        let lit = firsts.find(|first| shares_light(&sky, first)).unwrap_or_else(|| sky.clone());
        if still.pass.is_light() && self.solved_for.as_ref() != Some(lit.scene()) {
            self.set_sky(lit);
            self.solve_light()?;
        }
        self.set_sky(sky);
        self.finish_compiling();
        // No light is solved here, but the volume is moved to where this frame's camera sees it.
        self.place_light();
        self.paint(still, super::still::TILE_SIDE, progress)
    }
}
