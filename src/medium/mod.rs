//! The clouds as a medium: its extinction at any point.

pub mod billows;
pub mod cloud;
mod coverage;
mod fibres;
mod genus;
pub mod grid;
pub mod mask;
pub mod obscurant;
pub mod patterns;
pub mod shape;
pub mod sheet;

use crate::Result;
use crate::layout::shared_struct;
use crate::scene::{Kind, Layer, MAX_LAYERS, Scene};
use cloud::{Cloud, FORM_GENUS, NO_MASK, Placement};
use genus::Genus;
use glam::{DVec2, UVec4, Vec3, Vec3Swizzles, Vec4};
use grid::Grids;
use mask::Masks;
use std::sync::Arc;

/// Each layer is one cloud, or two if it precipitates, and there may be fog.
pub const MAX_CLOUDS: usize = 2 * MAX_LAYERS + 1;

shared_struct! {
    /// A range of altitudes throughout which the same volume clouds are present.
    Deck {
        base: f32,
        top: f32,
        /// A bit for each of its clouds.
        members: u32,
        /// Steps grow with distance as if the camera were this much further away: soft clouds need no fine ones.
        standoff: f32,
    }
}

shared_struct! {
    MediumData {
        /// Volumes first, then sheets from the lowest up, then obscurants.
        clouds: [Cloud; MAX_CLOUDS],
        /// The volumes' from the lowest up, and then the obscurants'.
        decks: [Deck; 3 * MAX_LAYERS],
        permutation: [UVec4; 16],
        deck_count: u32,
        volume_count: u32,
        sheet_count: u32,
        /// A bit for each cloud that is a genus with no mask, which the shaders march by a shorter path.
        plain: u32,
        obscurant_count: u32,
        obscurant_deck_count: u32,
        unused: glam::UVec2,
    }
}

/// What a sky holds. The march is compiled for each, since unused code still takes time and registers.
#[derive(Clone, Copy, PartialEq)]
pub enum Intricacy {
    SeparateGenera,
    /// Overlaps, precipitation or fog too.
    OverlappingGenera,
    /// Masks, grids, slabs or Perlin sheets too.
    Any,
}

#[derive(Clone)]
pub struct Medium {
    pub data: MediumData,
    pub masks: Arc<Masks>,
    pub grids: Arc<Grids>,
}

/// The indices of the bits that are set.
#[inline]
pub fn bits(mut members: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (members != 0).then(|| members.trailing_zeros() as usize);
        members &= members.wrapping_sub(1);
        index
    })
}

/// Cuts overlapping ranges at all their ends: each piece's ends, and a bit for each range that holds it.
pub fn cut(ranges: &[(f32, f32)]) -> Vec<(f32, f32, u32)> {
    let mut ends: Vec<f32> = ranges.iter().flat_map(|&(low, high)| [low, high]).collect();
    ends.sort_by(f32::total_cmp);
    ends.dedup();
    let holders = |low, high| {
        ranges.iter().zip(0..).filter(|(range, _)| range.0 <= low && high <= range.1).map(|(_, bit)| 1 << bit).sum()
    };
    ends.windows(2).map(|pair| (pair[0], pair[1], holders(pair[0], pair[1]))).collect()
}

/// Cuts the clouds with these indices into decks.
fn decks_of(clouds: &[Cloud], indices: impl Iterator<Item = usize>) -> Vec<Deck> {
    let indices: Vec<usize> = indices.collect();
    let ranges: Vec<_> = indices.iter().map(|&index| (clouds[index].base, clouds[index].top())).collect();
    let finest = |cloud: &Cloud| match cloud.form {
        cloud::FORM_GRID => cloud.grid_size.min_element(),
        _ if cloud.is_obscurant() => 2000.0,
        _ => (50.0 * cloud.edge.min_element()).clamp(400.0, 8000.0),
    };
    let decks = cut(&ranges).into_iter().filter(|piece| piece.2 != 0).map(|(base, top, holders)| {
        let members = bits(holders).map(|holder| 1 << indices[holder]).sum();
        Deck {
            base,
            top,
            members,
            standoff: bits(members).map(|index| finest(&clouds[index])).fold(f32::MAX, f32::min),
        }
    });
    decks.collect()
}

impl Medium {
    pub fn empty(seed: u32) -> Self {
        let data = MediumData { permutation: sheet::permutation(seed), ..Default::default() };
        Self { data, masks: Arc::default(), grids: Arc::default() }
    }

    /// The medium of a resolved scene, relative to its camera. Masks and grids that still hold are shared with this one.
    pub fn updated(&self, scene: &Scene) -> Result<Self> {
        let mut medium = Self {
            masks: self.masks.updated(&scene.layers)?.map_or_else(|| self.masks.clone(), Arc::new),
            grids: self.grids.updated(&scene.layers)?.map_or_else(|| self.grids.clone(), Arc::new),
            ..Self::empty(scene.seed)
        };
        let mut clouds: Vec<Cloud> = (0..scene.layers.len()).flat_map(|index| medium.clouds_of(scene, index)).collect();
        let (world, fog) = (&scene.world, scene.ground_air().obscuration as f32);
        clouds.extend(world.visibility.map(|metres| Cloud::obscuration(world.obscuration, fog, metres as f32)));
        clouds.retain(|cloud| cloud.extinction > 0.0 && cloud.thickness > 0.0);
        let group = |cloud: &Cloud| (cloud.is_obscurant(), cloud.is_sheet());
        clouds.sort_by(|a, b| group(a).cmp(&group(b)).then(a.base.total_cmp(&b.base)));
        medium.arrange(&clouds);
        Ok(medium)
    }

    /// One layer's cloud, and then its rain. An empty layer's cloud has no extinction.
    pub fn clouds_of(&self, scene: &Scene, index: usize) -> Vec<Cloud> {
        let (layer, camera) = (&scene.layers[index], scene.camera.position.xz());
        let genus = Genus::of(layer.kind);
        // Counting only layers of one kind keeps a layer's pattern when another kind is added or removed.
        let alike = scene.layers[..index].iter().filter(|other| other.kind == layer.kind).count();
        let mut placement = Placement {
            seed: u64::from(scene.seed) << 16 | (layer.kind as u64) << 8 | alike as u64,
            time: scene.time,
            origin: camera - scene.drift().xz(),
            downwind: scene.wind.toward().xz(),
            wind_speed: scene.wind.speed,
        };
        if layer.kind == Kind::Sheet {
            placement.origin += DVec2::new(83.3, 47.7) * layer.scale * alike as f64;
        }
        let mut clouds = vec![Cloud::new(layer, &genus, &placement)];
        if layer.kind.is_procedural() {
            let (threshold, slopes) = coverage::calibrate(layer);
            clouds[0] = clouds[0].cut_at(threshold);
            clouds[0].set_slopes(slopes);
            if layer.map.is_some() {
                let at = |grey: f32| {
                    coverage::calibrate(&Layer { coverage: layer.coverage * f64::from(grey), ..layer.clone() }).0
                };
                let thresholds = mask::GREY_STEPS.map(at);
                clouds[0].threshold_rises = [0, 4]
                    .map(|step| Vec4::from_slice(&thresholds[step..]) - Vec4::from_slice(&thresholds[step + 1..]));
            }
            if layer.precipitates() {
                clouds.push(Cloud::precipitation(&clouds[0], layer, &genus, &placement));
            }
        }
        let no_depth = layer.thickness == 0.0 && !layer.kind.is_thin() && layer.kind != Kind::Grid;
        for cloud in &mut clouds {
            if let Some((slice, bounds)) = self.masks.find(index) {
                cloud.mask = slice;
                cloud.mask_fade = if layer.region.is_empty() { 0.0 } else { 0.15 * bounds.half.min_element() as f32 };
                cloud.mask_bounds = Vec4::from(((bounds.centre - camera).as_vec2(), bounds.half.as_vec2()));
            }
            if let Some(grid) = self.grids.find(layer) {
                (cloud.base, cloud.thickness) = (grid.low.y.max(0.0), grid.high.y - grid.low.y.max(0.0));
                cloud.grid_corner = (grid.low.as_dvec3() - scene.camera.position.with_y(0.0)).as_vec3();
                cloud.grid_size = grid.high - grid.low;
                cloud.atlas_from_box = grid.atlas_from_box;
                (cloud.extinction, cloud.typical_depth) = (grid.peak * layer.density as f32, 0.0);
            }
            if no_depth || (layer.coverage == 0.0 && layer.kind.is_procedural()) {
                cloud.extinction = 0.0;
            }
        }
        clouds
    }

    pub fn arrange(&mut self, clouds: &[Cloud]) {
        let data = &mut self.data;
        data.clouds[..clouds.len()].copy_from_slice(clouds);
        let obscurants = clouds.partition_point(|cloud| !cloud.is_obscurant());
        let volumes = &clouds[..clouds[..obscurants].partition_point(|cloud| !cloud.is_sheet())];
        (data.volume_count, data.sheet_count) = (volumes.len() as u32, (obscurants - volumes.len()) as u32);
        data.obscurant_count = (clouds.len() - obscurants) as u32;
        let is_plain = |cloud: &Cloud| cloud.form == FORM_GENUS && cloud.mask == NO_MASK;
        data.plain = volumes.iter().zip(0..).map(|(cloud, bit)| u32::from(is_plain(cloud)) << bit).sum();
        let decks = [decks_of(clouds, 0..volumes.len()), decks_of(clouds, obscurants..clouds.len())];
        (data.deck_count, data.obscurant_deck_count) = (decks[0].len() as u32, decks[1].len() as u32);
        data.decks.iter_mut().zip(decks.concat()).for_each(|(slot, deck)| *slot = deck);
    }

    pub fn clouds(&self) -> &[Cloud] {
        &self.data.clouds[..(self.data.volume_count + self.data.sheet_count + self.data.obscurant_count) as usize]
    }

    pub fn obscurants(&self) -> &[Cloud] {
        &self.clouds()[(self.data.volume_count + self.data.sheet_count) as usize..]
    }

    pub fn obscurant_decks(&self) -> &[Deck] {
        &self.data.decks[self.data.deck_count as usize..][..self.data.obscurant_deck_count as usize]
    }

    /// The decks of the volumes and the obscurants taken together.
    pub fn all_decks(&self) -> Vec<Deck> {
        let clouds = self.clouds();
        decks_of(clouds, (0..clouds.len()).filter(|&index| !clouds[index].is_sheet()))
    }

    pub fn intricacy(&self) -> Intricacy {
        let is_genus = |cloud: &Cloud| {
            (matches!(cloud.form, FORM_GENUS | cloud::FORM_FIBRES) || cloud.is_obscurant()) && cloud.mask == NO_MASK
        };
        if !self.clouds().iter().all(is_genus) {
            Intricacy::Any
        } else if self.obscurants().is_empty() && self.decks().iter().all(|deck| deck.members.is_power_of_two()) {
            Intricacy::SeparateGenera
        } else {
            Intricacy::OverlappingGenera
        }
    }

    /// Whether both have the same masks and grids loaded.
    pub fn shares_files_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.masks, &other.masks) && Arc::ptr_eq(&self.grids, &other.grids)
    }

    pub fn sheets(&self) -> &[Cloud] {
        &self.clouds()[self.data.volume_count as usize..][..self.data.sheet_count as usize]
    }

    pub fn decks(&self) -> &[Deck] {
        &self.data.decks[..self.data.deck_count as usize]
    }

    /// The true extinction of the volume layers, per metre.
    pub fn extinction(&self, point: Vec3) -> f32 {
        let volumes =
            self.clouds().iter().filter(|cloud| !cloud.is_sheet() && (cloud.base..cloud.top()).contains(&point.y));
        volumes.fold(0.0, |sum, cloud| sum + self.cloud_shape(cloud, point, shape::Sight::SHARP).density())
    }
}

/// Each item with `false` from last to first, then each with `true` from first to last:
/// the order in which a track meets layers as it sinks and then rises.
pub fn down_then_up<T>(items: &[T]) -> impl Iterator<Item = (&T, bool)> {
    items.iter().rev().map(|item| (item, false)).chain(items.iter().map(|item| (item, true)))
}
