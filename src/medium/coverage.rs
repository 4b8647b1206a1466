//! Turns `coverage` into a threshold, by measuring the eroded clouds themselves.

use super::Medium;
use super::cloud::{Cloud, Placement};
use super::genus::Genus;
use super::patterns::PATTERNS;
use super::shape::{Sight, genus_shape};
use crate::maths::{Random, mix, smoothstep};
use crate::scene::{Kind, Layer};
use crate::track::FAR;
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// A column counts as cloudy past this optical depth.
const CLOUDY: f32 = 0.1;
const COLUMNS: u64 = 2000;
const HEIGHTS: u32 = 20;

struct Curve {
    /// For sample columns, the threshold under which each is cloudy, in units of `scale`, highest first.
    thresholds: Vec<f32>,
    weather_slopes: Vec2,
}

fn is_cloudy(medium: &Medium, cloud: &Cloud, place: Vec2) -> bool {
    if cloud.is_sheet() {
        return medium.sheet_at(cloud, place, 0.0) > CLOUDY;
    }
    let step = cloud.thickness / HEIGHTS as f32;
    let mut depth = 0.0;
    (0..HEIGHTS).any(|index| {
        let point = Vec3::new(place.x, cloud.base + step * (index as f32 + 0.5), place.y);
        depth += step * genus_shape(cloud, point, FAR, Sight::SHARP).density();
        depth > CLOUDY
    })
}

fn measure(layer: &Layer) -> Curve {
    let genus = Genus::of(layer.kind);
    let (medium, cloud) = (Medium::empty(0), Cloud::new(layer, &genus, &Placement::default()));
    let column = |index: u64| {
        let place = (Random::new(index).vector().truncate() - 0.5) * 500.0 * cloud.scale;
        let (mut low, mut high) = (-3.0, 2.0);
        for _ in 0..10 {
            let middle = 0.5 * (low + high);
            let cloudy = is_cloudy(&medium, &cloud.cut_at(middle * cloud.scale), place);
            *(if cloudy { &mut low } else { &mut high }) = middle;
        }
        0.5 * (low + high)
    };
    let mut thresholds: Vec<f32> = (0..COLUMNS).into_par_iter().map(column).collect();
    thresholds.sort_by(|a, b| b.total_cmp(a));
    let slope = |weights| PATTERNS.weather.steepest(|texel| texel.dot(weights));
    Curve { thresholds, weather_slopes: Vec2::new(slope(genus.weights), slope(genus.lumps)) }
}

/// The curve of a kind whose thickness over its scale is `2^doublings` times the natural one.
fn curve(kind: Kind, octaves: u32, doublings: i32) -> Arc<Curve> {
    type Curves = HashMap<(Kind, u32, i32), Arc<Curve>>;
    static CURVES: LazyLock<Mutex<Curves>> = LazyLock::new(Mutex::default);
    let curves = || CURVES.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (kind, octaves, doublings);
    let known = curves().get(&key).cloned();
    known.unwrap_or_else(|| {
        let natural = Layer::new(kind);
        let measured =
            Arc::new(measure(&Layer { octaves, thickness: natural.thickness * 2_f64.powi(doublings), ..natural }));
        curves().entry(key).or_insert(measured).clone()
    })
}

impl Curve {
    fn threshold(&self, coverage: f32) -> f32 {
        let rank = coverage * (self.thresholds.len() - 1) as f32;
        let [low, high] = [rank.floor(), rank.ceil()].map(|rank| self.thresholds[rank as usize]);
        // Past the samples' extremes, so that overcast is closed and the last clouds shrink away.
        let beyond = 0.3 * smoothstep(0.01, 0.0, coverage) - 0.5 * smoothstep(0.96, 1.0, coverage);
        mix(low, high, rank.fract()) + beyond
    }
}

/// The layer's threshold in metres, and the slopes of its weather.
pub fn calibrate(layer: &Layer) -> (f32, Vec2) {
    let natural = Layer::new(layer.kind);
    let doublings = if layer.kind.is_thin() {
        0.0
    } else {
        (layer.thickness / layer.scale * natural.scale / natural.thickness).log2().clamp(-5.0, 4.0) as f32
    };
    let octaves = if layer.kind == Kind::Sheet { layer.octaves } else { 1 };
    let [low, high] = [doublings.floor(), doublings.ceil()].map(|whole| curve(layer.kind, octaves, whole as i32));
    let coverage = layer.coverage as f32;
    let threshold = mix(low.threshold(coverage), high.threshold(coverage), doublings - doublings.floor());
    (threshold * layer.scale as f32, low.weather_slopes)
}
