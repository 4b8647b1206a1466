//! A batch of rays and the images that the march writes them to.

use super::binding::{Bound, Slot, bind};
use super::resources::{Image, buffer, uniform};
use super::uniforms::Rays;
use glam::UVec2;

pub struct RayImages {
    pub rays: wgpu::Buffer,
    /// The two halves of `RayResult`.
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
        let (rays, [light, front, strata]) = (
            uniform::<Rays>(device, "rays"),
            ["ray light", "ray front", "ray strata"].map(|label| Image::computed(device, label, size)),
        );
        // It holds the depth pass, where a half float would step by metres.
        let cloud = Image::computed_as(device, "ray cloud", size, wgpu::TextureFormat::Rgba32Float);
        let squares = size.map(|length| length.div_ceil(8)).element_product();
        let disagreement = buffer(device, "disagreement", 4 * u64::from(squares), wgpu::BufferUsages::STORAGE);
        let written = [&light, &cloud, &front, &strata].map(Slot::Write);
        let bound =
            bind(device, "rays", &[&[Slot::Uniform(&rays)], &written[..], &[Slot::Input(&disagreement)]].concat());
        Self { rays, light, cloud, front, strata, disagreement, bound }
    }
}
