//! The layers, precipitation and air that a report describes.

use super::groups::{Convection, Intensity, MILE};
use super::report::{Fall, Report, Reported};
use crate::Result;
use crate::scene::layer::{Kind, Layer, Precipitation, VISIBILITY_DEPTH};
use crate::scene::limits::MAX_LAYERS;
use crate::scene::types::{Obscuration, Scene, Wind};
use glam::DVec3;

/// Scales of visibility end at 10 km or 10 miles, and most clear days are past that. They are taken to have this.
const GOOD_VISIBILITY: f64 = 15.0 * MILE;
const LEAST_VISIBILITY: f64 = 25.0;
/// Under this visibility with no cause named, as from an automatic station, the cause is taken to be mist.
const MIST_VISIBILITY: f64 = 5000.0;
/// Steady precipitation may make up this share of what the reported visibility allows. The air has the rest.
const STEADY_SHARE: f64 = 0.8;
/// Visibility is what holds round half of the horizon, so a shower may be denser than it allows. Set by eye.
const SHOWER_SHARE: f64 = 2.0;
const SNOW_ALBEDO: DVec3 = DVec3::new(0.78, 0.8, 0.83);
/// The thickness and scale of cumulus that towers, and of cumulus that is just deep enough for showers.
const TOWERING: (f64, f64) = (3500.0, 2200.0);
const SHOWERY: (f64, f64) = (2500.0, 2000.0);

fn genus(layer: &Reported) -> Kind {
    let (broken, closed) = (layer.amount > 0.5, layer.amount == 1.0);
    match (layer.convection, layer.base) {
        (Some(Convection::Cumulonimbus), _) => Kind::Cumulonimbus,
        (Some(Convection::ToweringCumulus), _) => Kind::Cumulus,
        (_, Reported::HIGH..) if closed => Kind::Cirrostratus,
        (_, Reported::HIGH..) => Kind::Cirrus,
        (_, 2000.0..) if closed => Kind::Altostratus,
        (_, 2000.0..) => Kind::Altocumulus,
        (_, ..300.0) => Kind::Stratus,
        _ if broken => Kind::Stratocumulus,
        _ => Kind::Cumulus,
    }
}

/// Millimetres of water an hour: about the middle of each intensity's range. A shaft holds twice what steady rain does.
fn usual_rate(fall: Fall) -> f64 {
    let [light, moderate, heavy] = match fall.form {
        Precipitation::Rain => [1.0, 4.0, 12.0],
        Precipitation::Drizzle => [0.1, 0.3, 0.8],
        Precipitation::Snow => [0.4, 1.5, 4.0],
    };
    let steady = match fall.intensity {
        Intensity::Light => light,
        Intensity::Moderate | Intensity::Nearby => moderate,
        Intensity::Heavy => heavy,
    };
    if fall.in_showers { 2.0 * steady } else { steady }
}

impl Report {
    /// The layers, all dry.
    fn dry_layers(&self) -> Vec<Layer> {
        let mut clear = 1.0;
        let layers = self.layers.iter().enumerate().map(|(index, reported)| {
            let (height, coverage) = (reported.base, reported.amount);
            let mut layer = Layer { height, coverage, precipitation: 0.0, ..Layer::new(genus(reported)) };
            if reported.convection == Some(Convection::ToweringCumulus) {
                (layer.thickness, layer.scale) = TOWERING;
            }
            // Storm clouds are reported beside the running total, not in it.
            if self.amounts_are_summed && reported.convection.is_none() && coverage < 1.0 {
                // A repeated amount still adds a little, within its oktas.
                let repeated = self.layers[..index].iter().any(|lower| lower.amount == coverage);
                layer.coverage =
                    (1.0 - (1.0 - coverage) / clear).max(if repeated && coverage > 0.5 { 0.2 } else { 0.05 });
                clear *= 1.0 - layer.coverage;
            }
            layer
        });
        layers.collect()
    }

    /// The layer that a fall comes from. Showers take the most convective or else the lowest heaps; steady
    /// precipitation takes the layer that covers most, or the lowest of those.
    fn source_of(&self, fall: Fall) -> Option<usize> {
        let claim = |layer: &Reported| match layer.convection {
            Some(Convection::Cumulonimbus) if fall.in_showers => 3.0,
            Some(Convection::ToweringCumulus) if fall.in_showers => 2.0,
            _ if fall.in_showers => f64::from((300.0..3000.0).contains(&layer.base)),
            _ if fall.form == Precipitation::Drizzle => layer.amount.min(0.75),
            _ => layer.amount,
        };
        let candidates = self.layers.iter().enumerate().filter(|(_, layer)| layer.can_precipitate());
        candidates.rev().max_by(|a, b| claim(a.1).total_cmp(&claim(b.1))).map(|(index, _)| index)
    }

    fn scene_layers(&self) -> Vec<Layer> {
        let mut layers = self.dry_layers();
        let Some((fall, source)) = self.fall().and_then(|fall| Some((fall, self.source_of(fall)?))) else {
            layers.truncate(MAX_LAYERS);
            return layers;
        };
        let (layer, reported) = (&mut layers[source], &self.layers[source]);
        let Layer { height, coverage, .. } = *layer;
        let is_plain = reported.convection.is_none();
        if fall.in_showers && is_plain {
            let (thickness, scale) = SHOWERY;
            *layer = Layer { height, coverage, thickness, scale, ..Layer::new(Kind::Cumulus) };
        } else if is_plain && fall.form != Precipitation::Drizzle && reported.amount > 0.5 && height < 3000.0 {
            *layer = Layer { height, coverage, ..Layer::new(Kind::Nimbostratus) };
        }
        let share = if fall.in_showers { SHOWER_SHARE } else { STEADY_SHARE };
        let allowed = |metres: f64| fall.form.rate(share * VISIBILITY_DEPTH / metres.max(LEAST_VISIBILITY));
        let visibility = self.visibility.filter(|_| fall.intensity != Intensity::Nearby);
        let rate = visibility.map_or(f64::MAX, |visibility| allowed(visibility.metres)).min(usual_rate(fall));
        (layer.precipitation, layer.falls_as) = (((1000.0 * rate).round() / 1000.0).max(0.001), fall.form);
        layers.truncate(MAX_LAYERS);
        layers
    }
}

impl Scene {
    /// Replaces the layers, precipitation and visibility by those of a weather report, and the wind if it gives one.
    ///
    /// ```
    /// let mut scene = cloudmarch::Scene::default();
    /// scene.apply_metar("EDDM 211650Z 25012KT 9999 SCT035 BKN090 22/12 Q1015")?;
    /// assert_eq!(scene.layers.len(), 2);
    /// # Ok::<(), cloudmarch::Error>(())
    /// ```
    pub fn apply_metar(&mut self, text: &str) -> Result<()> {
        Report::read(text).map(|report| self.apply_report(&report))
    }

    /// The same for a report that has been read, which can also say what it had to assume.
    pub fn apply_report(&mut self, report: &Report) {
        (0..self.layers.len()).for_each(|_| self.remove_layer(0));
        self.layers = report.scene_layers();
        if let Some(wind) = report.wind {
            self.wind = Wind { from: wind.from.unwrap_or(self.wind.from), speed: wind.speed, ..self.wind };
        }

        let world = &mut self.world;
        // A shower with no other cause named is what cuts the visibility down, and the air round it is clear.
        let is_all_shower = report.shower_is_overhead() == Some(true) && report.obscuration().is_none();
        let least = |is_good: bool| if is_good || is_all_shower { GOOD_VISIBILITY } else { LEAST_VISIBILITY };
        world.visibility = report.visibility.map(|seen| seen.metres.max(least(seen.is_good)).round());
        let is_misty = world.visibility.is_some_and(|metres| metres < MIST_VISIBILITY);
        world.obscuration = report.obscuration().unwrap_or(if is_misty { Obscuration::Fog } else { Obscuration::Haze });
        if report.has_lying_snow() {
            world.ground_albedo = SNOW_ALBEDO;
        } else if world.ground_albedo == SNOW_ALBEDO {
            world.ground_albedo = Scene::default().world.ground_albedo;
        }
    }

    /// Puts the camera at the height of an observer's eyes.
    pub fn stand_on_the_ground(&mut self) {
        self.camera.position.y = Scene::default().camera.position.y;
    }
}
