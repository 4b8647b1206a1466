//! Bakes each layer's region and painted map into one field: how far inside both a place is.

use crate::geometry::Polygon;
use crate::scene::{Layer, MAX_LAYERS};
use crate::texture::Texture;
use crate::{Error, Result};
use glam::{DVec2, DVec3, UVec3, Vec2};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

pub const MASK_SIZE: u32 = 512;
const MAX_MAP_SIDE: u32 = 8192;

#[derive(Clone, PartialEq)]
struct Source {
    region: Vec<DVec2>,
    /// The file, its width in metres, and the depth in metres that white stands for.
    map: Option<(PathBuf, f64, f64)>,
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub centre: DVec2,
    pub half: DVec2,
}

#[derive(Clone)]
pub struct Masks {
    /// A slice for each layer, in units of its larger half size. It is empty until some layer has a mask.
    pub texture: Texture<f32>,
    baked: [Option<(Source, Bounds)>; MAX_LAYERS],
}

impl Default for Masks {
    fn default() -> Self {
        Self { texture: Texture::zeroed(UVec3::ZERO), baked: Default::default() }
    }
}

fn source(layer: &Layer) -> Option<Source> {
    let map = layer.map.clone().map(|file| (file, layer.map_width, 2.5 * layer.scale));
    (map.is_some() || !layer.region.is_empty()).then(|| Source { region: layer.region.clone(), map })
}

fn read_map(path: &Path) -> Result<Texture<f32>> {
    let mut reader = image::ImageReader::open(path).map_err(|problem| Error::unreadable(path, problem))?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_MAP_SIDE), Some(MAX_MAP_SIDE));
    reader.limits(limits);
    let image = reader.decode().map_err(|problem| Error::unreadable(path, problem))?.into_luma_alpha8();
    let texels = image.pixels().map(|pixel| f32::from(pixel[0]) * f32::from(pixel[1]) / 65_025.0).collect();
    Ok(Texture { size: UVec3::new(image.width(), image.height(), 1), texels })
}

/// Signed distances along one row. The angle test runs only where the outline is near enough to have been crossed.
fn region_row(polygon: &Polygon, places: impl Iterator<Item = DVec2>, step: f64) -> Vec<f64> {
    let mut inside = None;
    let signed = places.map(|place| {
        let point = DVec3::new(place.x, 0.0, place.y);
        let squares = polygon.edges().map(|edge| {
            let along = edge.to - edge.from;
            let share = ((point - edge.from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
            point.distance_squared(edge.from + along * share)
        });
        let distance = squares.fold(f64::MAX, f64::min).sqrt();
        let now = inside.filter(|_| distance > step).unwrap_or_else(|| polygon.contains(point));
        inside = Some(now);
        if now { distance } else { -distance }
    });
    signed.collect()
}

/// Lowers the field until it rises no faster than distance does, which skipping relies on.
fn limit_slope(field: &mut [f32], step: Vec2) {
    let size = MASK_SIZE as usize;
    let step = step * std::f32::consts::FRAC_1_SQRT_2;
    for _ in 0..2 {
        for at in 0..field.len() {
            let west = if at % size > 0 { field[at - 1] } else { 0.0 };
            let north = if at >= size { field[at - size] } else { 0.0 };
            field[at] = field[at].min(west + step.x).min(north + step.y);
        }
        field.reverse();
    }
}

fn bake(source: &Source, slice: &mut [f32]) -> Result<Bounds> {
    let polygon = Polygon::new(source.region.iter().map(|point| DVec3::new(point.x, 0.0, point.y)).collect());
    let map = source.map.as_ref().map(|(file, width, white)| {
        let image = read_map(file)?;
        let size = DVec2::new(1.0, f64::from(image.size.y) / f64::from(image.size.x)) * *width;
        Ok((image, size, *white))
    });
    let map = map.transpose()?;
    let (low, high) = match (&map, &polygon) {
        (Some((_, size, _)), None) => (-0.5 * size, 0.5 * size),
        _ => {
            source.region.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &point| (low.min(point), high.max(point)))
        }
    };
    let bounds = Bounds { centre: 0.5 * (low + high), half: (0.51 * (high - low)).max(DVec2::splat(0.01)) };
    let (step, unit) = (2.0 * bounds.half / f64::from(MASK_SIZE), bounds.half.max_element());
    slice.par_chunks_mut(MASK_SIZE as usize).enumerate().for_each(|(y, row)| {
        let places =
            (0..MASK_SIZE).map(|x| bounds.centre - bounds.half + (DVec2::new(x.into(), y as f64) + 0.5) * step);
        let region = polygon.as_ref().map(|polygon| region_row(polygon, places.clone(), step.x));
        for (x, place) in places.enumerate() {
            let painted = map.as_ref().map_or(f64::MAX, |(image, size, white)| {
                let within = (place / size).abs().max_element() <= 0.5;
                if within { f64::from(image.clamped((place / size + 0.5).as_vec2(), 0)).powi(2) * white } else { 0.0 }
            });
            row[x] = (region.as_ref().map_or(painted, |region| region[x].min(painted)) / unit).min(2.0) as f32;
        }
    });
    if map.is_some() {
        limit_slope(slice, (step / unit).as_vec2());
    }
    Ok(bounds)
}

impl Masks {
    pub fn bounds(&self, layer: usize) -> Option<Bounds> {
        self.baked[layer].as_ref().map(|(_, bounds)| *bounds)
    }

    /// The masks of these layers, or `None` if they are the ones already baked.
    pub fn updated(&self, layers: &[Layer]) -> Result<Option<Self>> {
        let mut updated = None;
        for index in 0..MAX_LAYERS {
            let wanted = layers.get(index).and_then(source);
            if wanted.as_ref() == self.baked[index].as_ref().map(|(source, _)| source) {
                continue;
            }
            let masks = updated.get_or_insert_with(|| self.clone());
            if masks.texture.texels.is_empty() {
                masks.texture = Texture::zeroed(UVec3::new(MASK_SIZE, MASK_SIZE, MAX_LAYERS as u32));
            }
            let slice = &mut masks.texture.texels[index * MASK_SIZE.pow(2) as usize..][..MASK_SIZE.pow(2) as usize];
            masks.baked[index] =
                wanted.map(|source| bake(&source, slice).map(|bounds| (source, bounds))).transpose()?;
        }
        Ok(updated)
    }
}
