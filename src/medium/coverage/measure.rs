//! Measures `curves.txt` on the eroded clouds themselves. `CLOUDMARCH_REMEASURE=1 cargo test curves` rewrites it.

use super::curves::{CURVES, Calibration, DOUBLINGS, QUANTILES, curve_name};
use crate::maths::functions::PI;
use crate::maths::random::Random;
use crate::medium::cloud::Cloud;
use crate::medium::noise::patterns::PATTERNS;
use crate::medium::shapes::genera::Genus;
use crate::medium::shapes::perlin::permutation;
use crate::medium::shapes::sample::Footprint;
use crate::medium::shapes::weather_field::Placement;
use crate::medium::whole::Medium;
use crate::scene::{Kind, Layer};
use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;

/// A column counts as cloudy past this optical depth.
const CLOUDY: f32 = 0.1;
const COLUMNS: u64 = 6000;
const HEIGHTS: u32 = 20;

fn is_cloudy(medium: &Medium, cloud: &Cloud, place: Vec2) -> bool {
    if cloud.is_sheet() {
        return medium.sheet_at(cloud, place, 0.0) > CLOUDY;
    }
    let step = cloud.thickness / HEIGHTS as f32;
    let mut depth = 0.0;
    (0..HEIGHTS).any(|index| {
        let point = Vec3::new(place.x, cloud.base + step * (index as f32 + 0.5), place.y);
        depth += step * medium.cloud_shape(cloud, point, Footprint::POINT).density();
        depth > CLOUDY
    })
}

fn measure(layer: &Layer) -> Vec<f32> {
    let genus = Genus::of(layer.kind);
    let mut uncut = Medium::default();
    uncut.data.permutation = permutation(0);
    let cloud = uncut.add_layer(layer, &Calibration::default(), &Placement::default(), 0, DVec3::ZERO);
    let column = |index: u64| {
        let mut medium = uncut.clone();
        let place = (Random::new(index).vector().truncate() - 0.5) * 500.0 * cloud.scale;
        let (mut low, mut high) = (-3.0, 2.0);
        for _ in 0..12 {
            let middle = 0.5 * (low + high);
            medium.data.genera[0].field.threshold = middle * cloud.scale;
            medium.data.sheet_cuts[0].threshold = middle * cloud.scale;
            let cloudy = is_cloudy(&medium, &cloud, place);
            *(if cloudy { &mut low } else { &mut high }) = middle;
        }
        0.5 * (low + high)
    };
    let mut thresholds: Vec<f32> = (0..COLUMNS).into_par_iter().map(column).collect();
    thresholds.sort_by(|a, b| b.total_cmp(a));
    let slopes = [genus.weights, genus.lumps].map(|weights| PATTERNS.weather.steepest(|texel| texel.dot(weights)));
    let quantile = |index: usize| {
        let coverage = 0.5 - 0.5 * (PI * index as f32 / (QUANTILES - 1) as f32).cos();
        thresholds[(coverage * (COLUMNS - 1) as f32).round() as usize]
    };
    slopes.into_iter().chain((0..QUANTILES).map(quantile)).collect()
}

fn measure_all() -> Vec<(String, Vec<f32>)> {
    let variants = |&kind: &Kind| {
        let natural = Layer::new(kind);
        let range = match kind {
            Kind::Sheet => 1..=10,
            _ if kind.is_thin() => 0..=0,
            _ => DOUBLINGS,
        };
        range.map(move |variant| {
            let thickness = natural.thickness * 2_f64.powi(variant);
            (
                curve_name(kind, variant),
                measure(&Layer { octaves: variant.max(1) as u32, thickness, ..natural.clone() }),
            )
        })
    };
    Kind::ALL.iter().filter(|kind| kind.is_procedural()).flat_map(variants).collect()
}

#[test]
fn the_curves_are_those_of_todays_clouds() {
    let measured = measure_all();
    if std::env::var_os("CLOUDMARCH_REMEASURE").is_some() {
        let line = |(name, values): &(String, Vec<f32>)| {
            values.iter().fold(name.clone(), |line, value| format!("{line} {value:.3}")) + "\n"
        };
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/src/medium/coverage/curves.txt");
        return std::fs::write(file, measured.iter().map(line).collect::<String>()).unwrap();
    }
    for (name, values) in measured {
        let agree = values.iter().zip(&CURVES[name.as_str()]).all(|(now, kept)| (now - kept).abs() < 0.005);
        assert!(agree, "{name} has changed; run this test with CLOUDMARCH_REMEASURE=1");
    }
}
