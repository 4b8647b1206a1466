//! Bakes each layer's region and painted map into two fields: how far inside both a place is, and the map's grey.
//! Twin of `shaders/medium/mask.wgsl`, which only reads them.

use super::assets::Assets;
use crate::Result;
use crate::maths::functions::{FAR, saturate, sunflower};
use crate::maths::geometry::Polygon;
use crate::maths::layout::{shared_constants, shared_struct};
use crate::maths::texture::Texture;
use crate::scene::Layer;
use glam::{DVec2, DVec3, UVec2, UVec3, Vec2, Vec4};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

/// The texels along a side: at which a region is baked, which is also the least, and the most.
const REGION_SIDE: u32 = 512;
const MAX_MASK_SIDE: u32 = 2048;
/// The greys between which a layer's threshold is taken as straight. They crowd where its curve is steep.
pub const GREY_STEPS: [f32; 9] = [0.0, 0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 1.0];
shared_constants! {
    /// The upper and the lower end of each step, four at a time.
    GREY_TOPS: [Vec4; 2] = [grey_steps(1), grey_steps(5)];
    GREY_FEET: [Vec4; 2] = [grey_steps(0), grey_steps(4)];
    NO_MASK: u32 = u32::MAX;
}
/// A volume's grey changes from black to white over at least this much of its `scale`, so that a sharp edge in a
/// map ends in billows and not in a wall. Set by eye.
const SOFTEST_EDGE: f64 = 0.5;

const fn grey_steps(first: usize) -> Vec4 {
    Vec4::new(GREY_STEPS[first], GREY_STEPS[first + 1], GREY_STEPS[first + 2], GREY_STEPS[first + 3])
}

shared_struct! {
    /// Where a cloud finds its mask.
    MaskLookup {
        /// How far the threshold rises as the map's grey falls through each of the `GREY_STEPS`, in metres.
        threshold_rises: [Vec4; 2],
        /// The rectangle that it covers, relative to the camera.
        centre: Vec2,
        half: Vec2,
        /// Its slice of the texture, or `NO_MASK`.
        slice: u32,
        /// The metres inside it over which a shape with no edge of its own fades in.
        fade: f32,
    }
}

/// What a layer's region and map do at one place.
#[derive(Clone, Copy)]
pub struct Masking {
    /// Metres inside the region, and from any black in the map.
    pub signed_distance: f32,
    pub grey: f32,
    /// How far the threshold rises, in metres, so that the coverage is the layer's times the grey.
    pub threshold_rise: f32,
}

impl Masking {
    pub const NONE: Self = Self { signed_distance: FAR, grey: 1.0, threshold_rise: 0.0 };
}

/// A map that has been read.
struct Map {
    file: PathBuf,
    greys: Texture<f32>,
}

/// All that a layer's mask is baked from.
#[derive(Clone)]
struct Source {
    region: Vec<DVec2>,
    map: Option<Arc<Map>>,
    map_width: f64,
    /// The metres over which the grey may go from black to white, at the least.
    softness: f64,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        let map = |source: &Self| source.map.as_ref().map(|map| (Arc::as_ptr(map), source.map_width, source.softness));
        self.region == other.region && map(self) == map(other)
    }
}

/// The rectangle that a mask covers, in the world.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub centre: DVec2,
    pub half: DVec2,
}

impl Source {
    fn map_size(&self, map: &Map) -> DVec2 {
        DVec2::new(1.0, f64::from(map.greys.size.y) / f64::from(map.greys.size.x)) * self.map_width
    }

    fn bounds(&self) -> Bounds {
        match &self.map {
            Some(map) if self.region.is_empty() => Bounds { centre: DVec2::ZERO, half: 0.5 * self.map_size(map) },
            _ => {
                let corners = self.region.iter();
                let (low, high) =
                    corners.fold((DVec2::MAX, DVec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
                // The margin keeps the outline clear of the outermost texels.
                Bounds { centre: 0.5 * (low + high), half: (0.51 * (high - low)).max(DVec2::splat(0.01)) }
            }
        }
    }

    /// The texels that keep all of the map's detail.
    fn resolution(&self) -> UVec2 {
        let texels = |map: &Arc<Map>| 2.0 * self.bounds().half / self.map_width * f64::from(map.greys.size.x);
        let wanted = self.map.as_ref().map_or(UVec2::ZERO, |map| texels(map).round().as_uvec2());
        wanted.clamp(UVec2::splat(REGION_SIDE), UVec2::splat(MAX_MASK_SIDE))
    }
}

/// A map's greys, reduced if it is past [`MAX_MASK_SIDE`]. What is transparent is black.
fn greys_of(image: &image::DynamicImage) -> Texture<f32> {
    let is_large = image.width().max(image.height()) > MAX_MASK_SIDE;
    let image = if is_large {
        image.thumbnail(MAX_MASK_SIDE, MAX_MASK_SIDE).to_luma_alpha32f()
    } else {
        image.to_luma_alpha32f()
    };
    let texels = image.pixels().map(|pixel| (pixel[0] * pixel[1]).clamp(0.0, 1.0)).collect();
    Texture { size: UVec3::new(image.width(), image.height(), 1), texels }
}

/// Signed distances along one row. The angle test runs only where the outline is near enough to have been crossed.
fn region_row(polygon: &Polygon, places: impl Iterator<Item = DVec2>, step: f64) -> impl Iterator<Item = f64> {
    let mut inside = None;
    places.map(move |place| {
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
    })
}

/// A region's signed distance over its bounds, in units of their larger half size.
fn bake_region(corners: &[DVec2], bounds: Bounds) -> Option<Texture<f32>> {
    let polygon = Polygon::new(corners.iter().map(|corner| DVec3::new(corner.x, 0.0, corner.y)).collect())?;
    let mut field = Texture::zeroed(UVec3::new(REGION_SIDE, REGION_SIDE, 1));
    let step = 2.0 * bounds.half / f64::from(REGION_SIDE);
    field.texels.par_chunks_mut(REGION_SIDE as usize).enumerate().for_each(|(y, row)| {
        let places =
            (0..REGION_SIDE).map(|x| bounds.centre - bounds.half + (DVec2::new(x.into(), y as f64) + 0.5) * step);
        let distances = region_row(&polygon, places, step.x);
        row.iter_mut().zip(distances).for_each(|(texel, metres)| *texel = (metres / bounds.half.max_element()) as f32);
    });
    Some(field)
}

/// The highest field under this one that changes by at most `step` from a texel to the next. Past the edge it is
/// `beyond`.
fn lower_envelope(mut field: Vec<f32>, width: usize, step: Vec2, beyond: f32) -> Vec<f32> {
    for _ in 0..2 {
        for at in 0..field.len() {
            let west = if at % width > 0 { field[at - 1] } else { beyond };
            let north = if at >= width { field[at - width] } else { beyond };
            field[at] = field[at].min(west + step.x).min(north + step.y);
        }
        field.reverse();
    }
    field
}

fn bake(source: &Source, size: UVec2) -> Vec<Vec2> {
    let (bounds, width) = (source.bounds(), size.x as usize);
    let uv = |at: UVec3| (at.truncate().as_vec2() + 0.5) / size.as_vec2();
    let region = bake_region(&source.region, bounds);
    // In units of the larger half size, so that nothing is further than 2 from an edge.
    let mut inside =
        Texture::from_fn(size.extend(1), |at| region.as_ref().map_or(2.0, |field| field.clamped(uv(at), 0))).texels;
    let Some(map) = &source.map else { return inside.into_iter().map(|inside| Vec2::new(inside, 1.0)).collect() };

    let mut grey = Texture::from_fn(size.extend(1), |at| {
        let place = (bounds.centre + (2.0 * uv(at).as_dvec2() - 1.0) * bounds.half) / source.map_size(map);
        if place.abs().max_element() <= 0.5 { map.greys.clamped((place + 0.5).as_vec2(), 0) } else { 0.0 }
    })
    .texels;
    inside.iter_mut().zip(&grey).filter(|(_, grey)| **grey <= 0.0).for_each(|(inside, _)| *inside = inside.min(0.0));
    // Diagonally, too, the signed distance must rise no faster than distance does, which skipping relies on.
    let texel = 2.0 * bounds.half / size.as_dvec2() * std::f64::consts::FRAC_1_SQRT_2;
    let inside = lower_envelope(inside, width, (texel / bounds.half.max_element()).as_vec2(), 0.0);
    if source.softness > 0.0 {
        // The mean of the envelopes from below and above softens an edge without moving it.
        let step = (texel / source.softness).as_vec2();
        let negated = grey.iter().map(|grey| -grey).collect();
        let (below, above) =
            rayon::join(|| lower_envelope(grey, width, step, FAR), || lower_envelope(negated, width, step, FAR));
        grey = below.into_iter().zip(above).map(|(below, above)| 0.5 * (below - above)).collect();
    }
    inside.into_iter().zip(grey).map(Vec2::from).collect()
}

/// The masks of a scene's layers.
#[derive(Clone)]
pub struct Masks {
    /// A slice for each layer that has one, as fine as the finest needs: the signed distance in units of the larger half size,
    /// and the grey.
    pub texture: Texture<Vec2>,
    /// For each slice, its layer's index and what it was baked from.
    baked: Vec<(usize, Source)>,
}

impl Default for Masks {
    fn default() -> Self {
        Self { texture: Texture::zeroed(UVec3::ZERO), baked: Vec::new() }
    }
}

impl Masks {
    /// A layer's slice, and what that covers.
    pub fn find(&self, layer: usize) -> Option<(u32, Bounds)> {
        (0..)
            .zip(&self.baked)
            .find(|(_, (index, _))| *index == layer)
            .map(|(slice, (_, source))| (slice, source.bounds()))
    }

    fn source(&self, layer: &Layer, assets: &Assets) -> Result<Source> {
        let load = |file: &PathBuf| {
            let loaded = self.baked.iter().filter_map(|(_, source)| source.map.clone()).find(|map| map.file == *file);
            loaded.map_or_else(
                || assets.map(file).map(|image| Arc::new(Map { file: file.clone(), greys: greys_of(&image) })),
                Ok,
            )
        };
        let softness = if layer.kind.can_precipitate() { SOFTEST_EDGE * layer.scale } else { 0.0 };
        Ok(Source {
            region: layer.region.clone(),
            map: layer.map.as_ref().map(load).transpose()?,
            map_width: layer.map_width,
            softness,
        })
    }

    /// The masks of these layers, or `None` if they are the ones already baked.
    pub fn updated(&self, layers: &[Layer], assets: &Assets) -> Result<Option<Self>> {
        let masked = layers.iter().enumerate().filter(|(_, layer)| layer.map.is_some() || !layer.region.is_empty());
        let baked: Vec<_> =
            masked.map(|(index, layer)| Ok((index, self.source(layer, assets)?))).collect::<Result<_>>()?;
        if baked == self.baked {
            return Ok(None);
        }
        let size = baked.iter().map(|(_, source)| source.resolution()).fold(UVec2::ZERO, UVec2::max);
        let slice = |(_, source): &(usize, Source)| {
            let kept =
                self.baked.iter().position(|(_, old)| old == source).filter(|_| self.texture.size.truncate() == size);
            let area = size.element_product() as usize;
            kept.map_or_else(|| bake(source, size), |slice| self.texture.texels[slice * area..][..area].to_vec())
        };
        let texture = Texture { size: size.extend(baked.len() as u32), texels: baked.iter().flat_map(slice).collect() };
        Ok(Some(Self { texture, baked }))
    }

    /// How much of the sky a mask leaves to its cloud, round a camera that is `distance` under or over it.
    /// `scale` is the size of its clouds.
    pub fn open_share(&self, mask: &MaskLookup, distance: f32, scale: f32) -> f32 {
        const PLACES: u32 = 64;
        if mask.slice == NO_MASK {
            return 1.0;
        }
        // Four fifths of a level surface's light comes from within twice the layer's distance. Each place fades in
        // over a cloud's width, so that exposure is smooth in flight.
        let radius = 2.0 * distance;
        let open = |place: Vec2| {
            let masking = self.at(mask, place * radius);
            masking.grey * saturate(masking.signed_distance / scale.min(radius).max(1.0))
        };
        sunflower(PLACES).map(open).sum::<f32>() / PLACES as f32
    }

    /// What a cloud's region and map do at a place.
    #[inline]
    pub fn at(&self, mask: &MaskLookup, place: Vec2) -> Masking {
        if mask.slice == NO_MASK {
            return Masking::NONE;
        }
        let (offset, half) = (place - mask.centre, mask.half);
        let beyond = (offset.abs() - half).max_element();
        let Vec2 { x: inside, y: grey } = self.texture.clamped(0.5 + 0.5 * offset / half, mask.slice);
        let fallen = |steps: usize| ((GREY_TOPS[steps] - grey) / (GREY_TOPS[steps] - GREY_FEET[steps])).saturate();
        Masking {
            signed_distance: if beyond > 0.0 { -beyond } else { inside * half.max_element() },
            grey,
            threshold_rise: fallen(0).dot(mask.threshold_rises[0]) + fallen(1).dot(mask.threshold_rises[1]),
        }
    }
}
