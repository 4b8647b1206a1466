//! The density of layers too thin to march. Twin of `shaders/sheet.wgsl`.

use super::Medium;
use super::cloud::{Cloud, FORM_PERLIN, PERLIN_PERIOD};
use super::patterns::{CLIMATE_WARP, PATTERNS};
use super::shape::weather_at;
use crate::maths::{saturate, smoothstep};
use glam::{UVec4, Vec2, Vec4Swizzles};
use noise::permutationtable::{NoiseHasher, PermutationTable};

/// Each octave's weight over the one before.
pub const OCTAVE_GAIN: f32 = 0.56;

/// The `noise` crate's table for a seed, four entries to a word.
pub fn permutation(seed: u32) -> [UVec4; 16] {
    let table = PermutationTable::new(seed);
    let entries: [u8; 256] = std::array::from_fn(|index| table.hash(&[index as isize]) as u8);
    bytemuck::pod_read_unaligned(&entries)
}

impl Medium {
    fn permute(&self, index: i32) -> i32 {
        bytemuck::bytes_of(&self.data.permutation)[index as usize & 255].into()
    }

    /// `noise::Perlin`, in f32.
    pub fn perlin(&self, point: Vec2) -> f32 {
        let corner = point.floor();
        let (cell, within) = (corner.as_ivec2(), point - corner);
        let slope = |x: i32, y: i32| {
            let bits = self.permute(self.permute(cell.x + x) ^ (cell.y + y));
            let sign = |bit: i32| if bits & bit == 0 { 1.0 } else { -1.0 };
            sign(1) * (within.x - x as f32) + sign(2) * (within.y - y as f32)
        };
        let curve = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
        let sides = Vec2::new(slope(0, 0), slope(1, 0)).lerp(Vec2::new(slope(0, 1), slope(1, 1)), curve.y);
        ((sides.x + (sides.y - sides.x) * curve.x) * std::f32::consts::SQRT_2).clamp(-1.0, 1.0)
    }

    fn fractal_perlin(&self, cloud: &Cloud, place: Vec2, footprint: f32) -> f32 {
        let mut point = cloud.pattern_at(place) + cloud.weather_offset;
        let (mut sum, mut weight, mut width) = (0.0, 1.0, footprint / cloud.scale);
        for _ in 0..cloud.octaves {
            sum += weight * saturate(1.6 - 3.0 * width) * self.perlin(point);
            // Whole-number turns keep the lattice's period, so the wrapped offset never shows.
            point = Vec2::new(2.0 * point.x - point.y + cloud.churn + 17.3, point.x + 2.0 * point.y + 41.7);
            point -= (point / PERLIN_PERIOD).floor() * PERLIN_PERIOD;
            (weight, width) = (weight * OCTAVE_GAIN, width * 5.0_f32.sqrt());
        }
        sum
    }

    fn fibrous_noise(cloud: &Cloud, place: Vec2, footprint: f32) -> f32 {
        let pattern = cloud.pattern_at(place);
        let (climate, weather) = weather_at(cloud, pattern);
        let bend = climate.yx() * 1.6 * CLIMATE_WARP + weather.zz() * 0.004;
        let fibres = PATTERNS.fibres.tiled(pattern * cloud.fibre_frequency + cloud.fibres.zw() + bend);
        let seen = saturate(1.2 - footprint * cloud.fibre_frequency / cloud.scale);
        (weather.dot(cloud.weights) + climate.z * cloud.clump + seen * fibres.dot(cloud.fibres.xy())) / cloud.scale
    }

    /// The noise that a sheet is cut from, with detail under `footprint` faded out.
    pub fn sheet_noise(&self, cloud: &Cloud, place: Vec2, footprint: f32) -> f32 {
        if cloud.form == FORM_PERLIN {
            self.fractal_perlin(cloud, place, footprint)
        } else {
            Self::fibrous_noise(cloud, place, footprint)
        }
    }

    /// The vertical optical depth where the noise is `noise`.
    pub fn sheet_depth(&self, cloud: &Cloud, place: Vec2, noise: f32) -> f32 {
        let masking = self.masks.at(cloud, place);
        let inside = (noise * cloud.scale - cloud.threshold - masking.threshold_rise).max(0.0) / cloud.edge.x;
        let fade = smoothstep(0.0, cloud.mask_fade + 1.0, masking.room);
        cloud.extinction * fade * inside * inside / (1.0 + inside)
    }

    pub fn sheet_at(&self, cloud: &Cloud, place: Vec2, footprint: f32) -> f32 {
        self.sheet_depth(cloud, place, self.sheet_noise(cloud, place, footprint))
    }
}
