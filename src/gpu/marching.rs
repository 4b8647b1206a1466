//! A batch of rays and the images that the march writes them to.

use super::binding::{Bound, Slot, bind};
use super::resources::{Image, buffer, uniform};
use crate::layout::shared_struct;
use crate::lens::Lens;
use crate::{Pass, Quality};
use glam::{UVec2, Vec2};

shared_struct! {
    /// A lattice of rays across an image.
    Rays {
        lens: Lens,
        /// The first ray's index in the lattice, and how many there are each way.
        first: UVec2,
        count: UVec2,
        /// Ray 0's place in the image, and the pixels from one ray to the next.
        offset: Vec2,
        spacing: f32,
        growth: f32,
        /// A square of rays is left out if its disagreement is under this.
        tolerance: u32,
        /// How far along their dither sequences the rays are.
        sequence: u32,
        /// A `Pass`.
        shows: u32,
        daring: f32,
    }
}

impl Rays {
    /// One ray for each pixel from the image's corner.
    pub fn new(lens: Lens, count: UVec2, quality: Quality, pass: Pass) -> Self {
        let (growth, daring) = (quality.step_growth(), quality.daring());
        Self { lens, count, spacing: 1.0, growth, daring, shows: pass as u32, ..Self::default() }
    }
}

pub struct RayImages {
    pub rays: wgpu::Buffer,
    /// The two halves of `Seen`.
    pub light: Image,
    pub cloud: Image,
    /// For a host's geometry: the clouds alone, and their opacity over the kilometres to each stratum.
    pub front: Image,
    pub strata: Image,
    /// For each 8 x 8 square of a still, the most thousandths by which a pixel's first two rays differ.
    pub disagreement: wgpu::Buffer,
    pub bound: Bound,
}

impl RayImages {
    pub fn new(device: &wgpu::Device, size: UVec2) -> Self {
        let (rays, [light, front, strata]) = (uniform::<Rays>(device), [(); 3].map(|()| Image::computed(device, size)));
        // It holds the depth pass, where a half float would step by metres.
        let cloud = Image::computed_as(device, size, wgpu::TextureFormat::Rgba32Float);
        let squares = size.map(|length| length.div_ceil(8)).element_product();
        let disagreement = buffer(device, 4 * u64::from(squares), wgpu::BufferUsages::STORAGE);
        let written = [&light, &cloud, &front, &strata].map(Slot::Write);
        let bound = bind(device, &[&[Slot::Uniform(&rays)], &written[..], &[Slot::Input(&disagreement)]].concat());
        Self { rays, light, cloud, front, strata, disagreement, bound }
    }
}
