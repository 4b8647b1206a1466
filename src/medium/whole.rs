//! All of a sky's clouds as one medium. Twin of `shaders/medium/whole.wgsl`.

use super::atlas::Grids;
use super::cloud::{Cloud, FORM_FOG, FORM_GENUS, FORM_GRID, FORM_PERLIN, FORM_PRECIPITATION, FORM_UNIFORM};
use super::mask::{Masks, NO_MASK};
use super::slabs::{AltitudeSlab, bits, slabs_of};
use crate::maths::functions::{FAR, saturate};
use crate::maths::layout::shared_struct;
use crate::medium::shapes::fibres::{FibreShape, fibre_noise};
use crate::medium::shapes::fog::fog_shape;
use crate::medium::shapes::genus::{GenusShape, genus_shape};
use crate::medium::shapes::grid::{GridShape, grid_shape};
use crate::medium::shapes::perlin::{PerlinShape, Permutation, perlin_noise};
use crate::medium::shapes::precipitation::{PrecipitationShape, precipitation_shape};
use crate::medium::shapes::sample::{Footprint, ShapeSample};
use crate::medium::shapes::sheet::{SheetCut, sheet_depth};
use crate::medium::shapes::uniform::uniform_shape;
use crate::scene::MAX_LAYERS;
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::sync::Arc;

/// Each layer is one cloud, or two if it precipitates, and there may be fog.
const MAX_CLOUDS: usize = 2 * MAX_LAYERS + 1;
/// Volumes cut each other into fewer than two slabs apiece. Obscurants all start at the ground, and make one apiece.
const MAX_SLABS: usize = 3 * MAX_LAYERS;
/// So many clouds, with the gaps between them, fit in the light volume's first eight bands of levels.
const FEW_CLOUDS: usize = 3;

shared_struct! {
    /// The part of the medium that the shaders get as a uniform.
    MediumData {
        /// Volumes first, then sheets from the lowest up, then obscurants.
        clouds: [Cloud; MAX_CLOUDS],
        /// The volumes' from the lowest up, and then the obscurants'.
        slabs: [AltitudeSlab; MAX_SLABS],
        /// Each shape's own parameters, by a cloud's `slot`.
        genera: [GenusShape; MAX_LAYERS],
        grids: [GridShape; MAX_LAYERS],
        perlins: [PerlinShape; MAX_LAYERS],
        fibres: [FibreShape; MAX_LAYERS],
        sheet_cuts: [SheetCut; MAX_LAYERS],
        precipitation: [PrecipitationShape; MAX_LAYERS],
        permutation: Permutation,
        volume_count: u32,
        sheet_count: u32,
        obscurant_count: u32,
        slab_count: u32,
        obscurant_slab_count: u32,
        /// A bit for each cloud that is a genus with no mask, which the shaders march by a shorter path.
        plain: u32,
    }
}

/// What a sky holds. The march is compiled for each, since unused code still takes time and registers.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Intricacy {
    /// Up to `FEW_CLOUDS` layers, at different altitudes.
    DryGenera,
    /// One of those may be fog or precipitation instead.
    SeparateGenera,
    /// Any number of clouds, which may overlap.
    OverlappingGenera,
    /// Masks, grids, uniform slabs or Perlin sheets too.
    Any,
}

#[derive(Clone, Default)]
pub struct Medium {
    pub data: MediumData,
    /// Each layer's own cloud, in the scene's order, even if there is nothing of it to draw.
    pub layers: Vec<Cloud>,
    pub masks: Arc<Masks>,
    pub grids: Arc<Grids>,
}

/// The clouds of one altitude slab, summed at a point.
pub struct SlabSample {
    /// Its extinction is delta-scaled.
    pub sum: ShapeSample,
    /// The cloud that counts most there, whose optics light the point.
    pub leader: usize,
}

impl Medium {
    /// Takes these as the clouds to draw, and cuts them into slabs.
    pub fn arrange(&mut self, mut clouds: Vec<Cloud>) {
        clouds.retain(Cloud::exists);
        let group = |cloud: &Cloud| (cloud.is_obscurant(), cloud.is_sheet());
        clouds.sort_by(|a, b| group(a).cmp(&group(b)).then(a.base.total_cmp(&b.base)));
        let is_volume = |cloud: &Cloud| group(cloud) == (false, false);
        let count = |wanted: &dyn Fn(&Cloud) -> bool| clouds.iter().filter(|cloud| wanted(cloud)).count() as u32;

        let data = &mut self.data;
        data.clouds[..clouds.len()].copy_from_slice(&clouds);
        (data.volume_count, data.sheet_count, data.obscurant_count) =
            (count(&is_volume), count(&Cloud::is_sheet), count(&Cloud::is_obscurant));
        let is_plain = |cloud: &Cloud| cloud.form == FORM_GENUS && cloud.mask.slice == NO_MASK;
        data.plain = clouds.iter().zip(0..).map(|(cloud, bit)| u32::from(is_plain(cloud)) << bit).sum();
        let slabs = [slabs_of(&clouds, is_volume), slabs_of(&clouds, Cloud::is_obscurant)];
        (data.slab_count, data.obscurant_slab_count) = (slabs[0].len() as u32, slabs[1].len() as u32);
        data.slabs.iter_mut().zip(slabs.concat()).for_each(|(slot, slab)| *slot = slab);
    }

    pub fn clouds(&self) -> &[Cloud] {
        &self.data.clouds[..(self.data.volume_count + self.data.sheet_count + self.data.obscurant_count) as usize]
    }

    pub fn sheets(&self) -> &[Cloud] {
        &self.clouds()[self.data.volume_count as usize..][..self.data.sheet_count as usize]
    }

    pub fn obscurants(&self) -> &[Cloud] {
        &self.clouds()[(self.data.volume_count + self.data.sheet_count) as usize..]
    }

    /// The volumes' slabs.
    pub fn slabs(&self) -> &[AltitudeSlab] {
        &self.data.slabs[..self.data.slab_count as usize]
    }

    pub fn obscurant_slabs(&self) -> &[AltitudeSlab] {
        &self.data.slabs[self.data.slab_count as usize..][..self.data.obscurant_slab_count as usize]
    }

    pub fn intricacy(&self) -> Intricacy {
        let is_simple = |cloud: &Cloud| {
            !matches!(cloud.form, FORM_UNIFORM | FORM_GRID | FORM_PERLIN) && cloud.mask.slice == NO_MASK
        };
        if !self.clouds().iter().all(is_simple) {
            Intricacy::Any
        } else if self.clouds().len() <= FEW_CLOUDS
            && self.obscurants().len() <= 1
            && self.slabs().iter().all(|slab| slab.members.is_power_of_two())
        {
            if self.obscurants().is_empty() { Intricacy::DryGenera } else { Intricacy::SeparateGenera }
        } else {
            Intricacy::OverlappingGenera
        }
    }

    /// Whether both have the same masks and grids loaded.
    pub fn shares_files_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.masks, &other.masks) && Arc::ptr_eq(&self.grids, &other.grids)
    }

    /// How much of the sky a cloud's region and map leave to it, round a camera at this altitude.
    pub fn open_share(&self, cloud: &Cloud, altitude: f32) -> f32 {
        self.masks.open_share(&cloud.mask, (cloud.top() - altitude).abs(), cloud.scale)
    }

    /// A volume or an obscurant, at a point between its base and top.
    #[inline(always)]
    pub fn cloud_shape(&self, cloud: &Cloud, point: Vec3, footprint: Footprint) -> ShapeSample {
        let (data, slot, masking) = (&self.data, cloud.slot as usize, self.masks.at(&cloud.mask, point.xz()));
        match cloud.form {
            FORM_GENUS => genus_shape(cloud, &data.genera[slot], point, masking, footprint),
            FORM_GRID => grid_shape(cloud, &data.grids[slot], &self.grids.atlas, point, masking),
            FORM_PRECIPITATION => precipitation_shape(cloud, &data.precipitation[slot], point, masking, footprint),
            FORM_FOG => fog_shape(cloud, point),
            _ => uniform_shape(cloud, masking),
        }
    }

    /// The noise that a layer is cut from, without the detail that a pixel of this width cannot show.
    pub fn sheet_noise(&self, cloud: &Cloud, place: Vec2, pixel_width: f32) -> f32 {
        let (data, slot) = (&self.data, cloud.slot as usize);
        match cloud.form {
            FORM_PERLIN => perlin_noise(cloud, &data.perlins[slot], &data.permutation, place, pixel_width),
            _ => fibre_noise(cloud, &data.fibres[slot], place, pixel_width),
        }
    }

    /// A sheet's vertical optical depth at a place.
    pub fn sheet_at(&self, cloud: &Cloud, place: Vec2, pixel_width: f32) -> f32 {
        let (masking, noise) = (self.masks.at(&cloud.mask, place), self.sheet_noise(cloud, place, pixel_width));
        sheet_depth(cloud, &self.data.sheet_cuts[cloud.slot as usize], masking, noise)
    }

    /// The sum of the volumes whose bits are set. It keeps the deepest signed distance, so that an edge is still
    /// integrated in closed form, and has the extinction that makes its density the total.
    #[inline]
    pub fn slab_shape(&self, members: u32, point: Vec3, footprint: Footprint) -> SlabSample {
        let (mut sum, mut total, mut leader, mut lead) = (ShapeSample::smooth(-FAR, 0.0, FAR), 0.0, 0, -FAR);
        for index in bits(members) {
            let cloud = &self.data.clouds[index];
            let mut shape = self.cloud_shape(cloud, point, footprint);
            shape.extinction *= cloud.optics.delta_scale;
            total += shape.density();
            // The densest leads, or in clear air the nearest.
            let claim = shape.density() + shape.signed_distance.min(0.0);
            if claim > lead {
                (leader, lead, sum.extinction) = (index, claim, shape.extinction);
            }
            sum.signed_distance = sum.signed_distance.max(shape.signed_distance);
        }
        if sum.signed_distance > 1e-3 {
            sum.extinction = total / saturate(sum.signed_distance);
        }
        SlabSample { sum, leader }
    }

    /// The true extinction of everything but the sheets, per metre.
    pub fn extinction(&self, point: Vec3) -> f32 {
        let present =
            self.clouds().iter().filter(|cloud| !cloud.is_sheet() && (cloud.base..cloud.top()).contains(&point.y));
        present.fold(0.0, |sum, cloud| sum + self.cloud_shape(cloud, point, Footprint::POINT).density())
    }
}
