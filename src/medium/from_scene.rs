//! Building the medium of a scene: numbers ready for the shapes, placed relative to the camera.

use super::assets::Assets;
use super::cloud::{Cloud, FORM_FIBRES, FORM_GENUS, FORM_GRID, FORM_PERLIN, FORM_UNIFORM};
use super::mask::{GREY_STEPS, MaskLookup, NO_MASK};
use super::optics::Optics;
use super::phase::{PHASE_DROPLETS, PHASE_ICE};
use super::whole::Medium;
use crate::Result;
use crate::medium::coverage::curves::{Calibration, calibrate};
use crate::medium::shapes::fibres::FibreShape;
use crate::medium::shapes::fog::fog_cloud;
use crate::medium::shapes::genera::Genus;
use crate::medium::shapes::genus::GenusShape;
use crate::medium::shapes::grid::GridShape;
use crate::medium::shapes::perlin::{PerlinShape, permutation};
use crate::medium::shapes::precipitation::precipitation;
use crate::medium::shapes::sheet::SheetCut;
use crate::medium::shapes::weather_field::Placement;
use crate::scene::{Kind, Layer, Scene};
use glam::{DVec3, Vec2, Vec3Swizzles, Vec4};
use std::sync::Arc;

/// A volume's `standoff` is this many of its narrowest edge, within these metres. Set by eye.
const STANDOFF_EDGES: f32 = 50.0;
const STANDOFF_RANGE: (f32, f32) = (400.0, 8000.0);
/// A sheet fades out over this share of the half width of its region. Set by eye.
const SHEET_FADE: f32 = 0.15;

fn placement(scene: &Scene, index: usize) -> (Placement, usize) {
    let kind = scene.layers[index].kind;
    // Counting only layers of one kind keeps a layer's pattern when another kind is added or removed.
    let earlier = scene.layers[..index].iter().filter(|other| other.kind == kind).count();
    let placement = Placement {
        seed: u64::from(scene.seed) << 16 | (kind as u64) << 8 | earlier as u64,
        time: scene.time,
        origin: (scene.camera.position - scene.drift()).xz(),
        downwind: scene.wind.toward().xz(),
        wind_speed: scene.wind.speed,
    };
    (placement, earlier)
}

/// A layer's bounds and optics, with no mask yet.
fn bounded(layer: &Layer, slot: usize) -> Cloud {
    let (genus, scale, thickness) = (Genus::of(layer.kind), layer.scale as f32, layer.thickness.max(1.0) as f32);
    let (albedo, density) = (layer.albedo as f32, layer.density as f32);
    let (form, extinction, typical_thickness) = match layer.kind {
        Kind::Uniform => (FORM_UNIFORM, (layer.optical_depth * layer.density) as f32 / thickness, thickness),
        Kind::Grid => (FORM_GRID, density, 0.0),
        Kind::Sheet => (FORM_PERLIN, genus.extinction * density, 0.5),
        kind if kind.is_thin() => (FORM_FIBRES, genus.extinction * density, 0.5),
        _ => (FORM_GENUS, genus.extinction * density, 0.5 * thickness),
    };
    let no_depth = layer.thickness == 0.0 && matches!(form, FORM_GENUS | FORM_UNIFORM);
    let is_empty = no_depth || (layer.coverage == 0.0 && layer.kind.is_procedural());
    let edges = Vec2::new(genus.base_edge, genus.top_edge) * scale * Genus::squeeze(layer);
    Cloud {
        optics: match layer.anisotropy {
            Some(anisotropy) => Optics::analytic(anisotropy as f32, albedo),
            None => Optics::tabulated(if genus.ice { PHASE_ICE } else { PHASE_DROPLETS }, albedo),
        },
        mask: MaskLookup { slice: NO_MASK, fade: edges.x, ..MaskLookup::default() },
        form,
        slot: slot as u32,
        base: layer.height as f32,
        thickness,
        extinction: if is_empty { 0.0 } else { extinction },
        scale,
        coverage: if layer.kind.is_procedural() { layer.coverage as f32 } else { 1.0 },
        typical_depth: extinction * typical_thickness,
        standoff: (STANDOFF_EDGES * edges.min_element()).clamp(STANDOFF_RANGE.0, STANDOFF_RANGE.1),
    }
}

/// How far a layer's threshold must rise for its coverage to follow each step down in a map's grey.
fn threshold_rises(layer: &Layer) -> [Vec4; 2] {
    let at = |grey: f32| calibrate(&Layer { coverage: layer.coverage * f64::from(grey), ..layer.clone() }).threshold;
    let thresholds = GREY_STEPS.map(at);
    [0, 4].map(|step| Vec4::from_slice(&thresholds[step..]) - Vec4::from_slice(&thresholds[step + 1..]))
}

impl Medium {
    /// The medium of a resolved scene. Masks and grids that still hold are shared with this one.
    pub fn updated(&self, scene: &Scene, assets: &Assets) -> Result<Self> {
        let mut medium = Self {
            masks: self.masks.updated(&scene.layers, assets)?.map_or_else(|| self.masks.clone(), Arc::new),
            grids: self.grids.updated(&scene.layers, assets)?.map_or_else(|| self.grids.clone(), Arc::new),
            ..Self::default()
        };
        medium.data.permutation = permutation(scene.seed);
        let mut obscurants = Vec::new();
        for (index, layer) in scene.layers.iter().enumerate() {
            let calibration = if layer.kind.is_procedural() { calibrate(layer) } else { Calibration::default() };
            let (placement, earlier) = placement(scene, index);
            let cloud = medium.add_layer(layer, &calibration, &placement, earlier, scene.camera.position.with_y(0.0));
            if layer.precipitates() && cloud.exists() {
                let (fall, shape) = precipitation(&cloud, &medium.data.genera[index], layer, &placement);
                medium.data.precipitation[index] = shape;
                obscurants.push(fall);
            }
        }
        let (world, fog) = (&scene.world, scene.ground_air().obscuration as f32);
        obscurants.extend(world.visibility.map(|metres| fog_cloud(world.obscuration, fog, metres as f32)));
        medium.arrange([&medium.layers[..], &obscurants].concat());
        Ok(medium)
    }

    /// Gives a layer the next slot, and fills in its shape. `earlier` counts the layers of its kind before it.
    pub(super) fn add_layer(
        &mut self,
        layer: &Layer,
        calibration: &Calibration,
        placement: &Placement,
        earlier: usize,
        camera: DVec3,
    ) -> Cloud {
        let (slot, genus, data) = (self.layers.len(), Genus::of(layer.kind), &mut self.data);
        let mut cloud = bounded(layer, slot);
        // A volume has this too, for the probe to report the noise that its outline is cut from.
        data.fibres[slot] = FibreShape::new(&genus, cloud.scale, placement);
        data.sheet_cuts[slot] =
            SheetCut { threshold: calibration.threshold, edge: genus.base_edge * cloud.scale, ..SheetCut::default() };
        match cloud.form {
            FORM_GENUS => data.genera[slot] = GenusShape::new(&cloud, layer, calibration, placement),
            FORM_PERLIN => data.perlins[slot] = PerlinShape::new(layer, placement, earlier),
            _ => {}
        }
        if let Some(grid) = self.grids.find(layer) {
            let (corner, size) = ((grid.low.as_dvec3() - camera).as_vec3(), grid.high - grid.low);
            let block = (grid.block * size).min_element();
            data.grids[slot] = GridShape { atlas_from_box: grid.atlas_from_box, corner, size, block };
            (cloud.base, cloud.thickness) = (grid.low.y.max(0.0), grid.high.y - grid.low.y.max(0.0));
            (cloud.extinction, cloud.standoff) = (cloud.extinction * grid.peak, size.min_element());
        }
        if cloud.is_sheet() {
            cloud.mask.fade = 1.0;
        }
        if let Some((slice, bounds)) = self.masks.find(slot) {
            let mask = &mut cloud.mask;
            (mask.slice, mask.centre, mask.half) =
                (slice, (bounds.centre - camera.xz()).as_vec2(), bounds.half.as_vec2());
            if layer.kind.is_thin() && !layer.region.is_empty() {
                mask.fade += SHEET_FADE * mask.half.min_element();
            }
            if layer.kind.is_procedural() && layer.map.is_some() {
                mask.threshold_rises = threshold_rises(layer);
            }
        }
        self.layers.push(cloud);
        cloud
    }
}
