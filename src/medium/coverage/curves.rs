//! Turns `coverage` into a threshold. The curves are measured beforehand, so that no new layer holds up a frame.

use crate::maths::functions::{mix, smoothstep};
use crate::scene::{Kind, Layer};
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// The points on a curve, which crowd toward its ends as a cosine does.
pub const QUANTILES: usize = 25;
/// A volume genus has a curve for each doubling of its thickness over its scale, from the natural one.
pub const DOUBLINGS: RangeInclusive<i32> = -5..=4;

/// By name: the steepest slopes of the weather and of its lumps, then thresholds in units of `scale`.
pub static CURVES: LazyLock<HashMap<&str, Vec<f32>>> = LazyLock::new(|| {
    let rows = include_str!("curves.txt").lines().filter_map(|line| line.split_once(' '));
    rows.map(|(name, values)| (name, values.split(' ').flat_map(str::parse).collect())).collect()
});

/// `variant` is a sheet's octaves, or a genus's doublings.
pub fn curve_name(kind: Kind, variant: i32) -> String {
    format!("{}:{variant}", kind.name())
}

fn threshold(thresholds: &[f32], coverage: f32) -> f32 {
    let rank = (1.0 - 2.0 * coverage).acos() / std::f32::consts::PI * (QUANTILES - 1) as f32;
    let [low, high] = [rank.floor(), rank.ceil()].map(|rank| thresholds[(rank as usize).min(QUANTILES - 1)]);
    // Past the samples' extremes, so that overcast is closed and the last clouds shrink away.
    let beyond = 0.3 * smoothstep(0.01, 0.0, coverage) - 0.5 * smoothstep(0.96, 1.0, coverage);
    mix(low, high, rank.fract()) + beyond
}

/// What has been measured of a layer's pattern.
#[derive(Clone, Copy, Default)]
pub struct Calibration {
    /// The metres to take off its weather field.
    pub threshold: f32,
    /// The steepest that its weighted weather, and its lumps, change in one period.
    pub cover_slope: f32,
    pub lump_slope: f32,
}

pub fn calibrate(layer: &Layer) -> Calibration {
    let natural = Layer::new(layer.kind);
    let variant = match layer.kind {
        Kind::Sheet => layer.octaves as f32,
        kind if kind.is_thin() => 0.0,
        _ => ((layer.thickness / layer.scale * natural.scale / natural.thickness).log2() as f32)
            .clamp(*DOUBLINGS.start() as f32, *DOUBLINGS.end() as f32),
    };
    let curves = [variant.floor(), variant.ceil()].map(|whole| &CURVES[curve_name(layer.kind, whole as i32).as_str()]);
    let [low, high] = curves.map(|curve| threshold(&curve[2..], layer.coverage as f32));
    let threshold = mix(low, high, variant - variant.floor()) * layer.scale as f32;
    Calibration { threshold, cover_slope: curves[0][0], lump_slope: curves[0][1] }
}
