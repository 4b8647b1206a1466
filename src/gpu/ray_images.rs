//! A batch of rays, what is worked out ahead of them, and the images that the march writes them to.

use super::binding::{Bound, Slot, bind};
use super::resources::{Image, buffer, uniform};
use super::uniforms::{BUNDLE_SIDE, Gaps, Rays};
use crate::frame::sampling::SQUARE;
use crate::lighting::air_shade::SHADE_SLICES;
use encase::ShaderType;
use glam::UVec2;
use wgpu::{BufferUsages, TextureFormat};

pub struct RayImages {
    pub rays: wgpu::Buffer,
    /// The two halves of `RayResult`.
    pub light: Image,
    pub cloud: Image,
    /// For a host's geometry: the clouds alone, and their opacity over the kilometres to each stratum.
    pub front: Image,
    pub strata: Image,
    /// The corners of the squares of a still that take more rays.
    pub squares: wgpu::Buffer,
    /// The `ShadeGrid` of the whole image.
    pub air_shade: Image,
    /// The bind groups of the passes `air_shade`, `guide` and `march`.
    pub for_air_shade: Bound,
    pub for_guide: Bound,
    pub for_march: Bound,
}

impl RayImages {
    pub fn new(device: &wgpu::Device, size: UVec2, nodes: UVec2) -> Self {
        Self::with_shade(
            device,
            size,
            Image::slices(device, "air shade", nodes.extend(2 * SHADE_SLICES), TextureFormat::Rgba16Float),
        )
    }

    /// More rays of an image whose air has its shade already.
    pub fn with_shade(device: &wgpu::Device, size: UVec2, air_shade: Image) -> Self {
        use Slot::{Input, Read, Storage, Write};
        let (rays, [light, front, strata]) = (
            uniform::<Rays>(device, "rays"),
            ["ray light", "ray front", "ray strata"].map(|label| Image::computed(device, label, size)),
        );
        // It holds the depth pass, where a half float would step by metres.
        let cloud = Image::computed_as(device, "ray cloud", size, TextureFormat::Rgba32Float);
        let cover = |side: u32| u64::from(size.map(|length| length.div_ceil(side)).element_product());
        let squares = buffer(device, "squares", size_of::<UVec2>() as u64 * cover(SQUARE), BufferUsages::STORAGE);
        let gaps = buffer(device, "gaps", Gaps::min_size().get() * cover(BUNDLE_SIDE), BufferUsages::STORAGE);
        let lattice = Slot::uniform_or_storage(device, &rays);
        let written = [&light, &cloud, &front, &strata].map(Write);
        let read = [Input(&squares), Read(&air_shade), Input(&gaps)];
        Self {
            for_air_shade: bind(device, "air shade", &[lattice, Write(&air_shade)]),
            for_guide: bind(device, "guide", &[lattice, Storage(&gaps)]),
            for_march: bind(device, "rays", &[&[lattice], &written[..], &read].concat()),
            rays,
            light,
            cloud,
            front,
            strata,
            squares,
            air_shade,
        }
    }
}
