//! The textures and passes that gather a few rays a frame into a full image. `shaders/gpu/reconstruction.wgsl` explains them.

use super::binding::{Bound, Slot, bind};
use super::pipelines::compute_pipeline;
use super::ray_images::RayImages;
use super::recorder::Recorder;
use super::renderer::Renderer;
use super::resources::Image;
use glam::{UVec2, UVec3};

/// Each pair is indexed by the history being written.
pub struct History {
    pub image: [Image; 2],
    /// Each cell's motion vector and frames of history.
    pub motion: [Image; 2],
    for_bounds: [Bound; 2],
    for_resolve: [Bound; 2],
    cells: UVec2,
    /// The pairs of rows in a cell.
    row_pairs: u32,
}

impl History {
    /// For an image of `size` pixels, with a ray for each square of `block` a side.
    pub fn new(renderer: &Renderer, frame: &wgpu::Buffer, marched: &RayImages, size: UVec2, block: u32) -> Self {
        use Slot::{Read, Sampler, Write};
        let (device, cells) = (&renderer.device, size.map(|length| length.div_ceil(block) + 1));
        let [low, high, innovation] =
            ["lowest colours", "highest colours", "innovations"].map(|label| Image::computed(device, label, cells));
        let image = [(); 2].map(|()| Image::computed(device, "history", size));
        let motion = [(); 2].map(|()| Image::computed(device, "motion vectors", cells));
        let frame = Slot::uniform_or_storage(device, frame);
        let for_bounds = [(0, 1), (1, 0)].map(|(new, old): (usize, usize)| {
            let read = [&marched.light, &marched.cloud, &image[old], &motion[old]].map(Read);
            let written = [&low, &high, &innovation, &motion[new]].map(Write);
            bind(
                device,
                "temporal bounds",
                &[&[frame, Sampler(&renderer.tables.clamped)], &read[..], &written].concat(),
            )
        });
        let for_resolve = [(0, 1), (1, 0)].map(|(new, old): (usize, usize)| {
            let read = [&marched.light, &low, &high, &innovation, &motion[new], &image[old]].map(Read);
            bind(device, "resolve", &[&[frame], &read[..], &[Write(&image[new])]].concat())
        });
        Self { image, motion, for_bounds, for_resolve, cells, row_pairs: block / 2 }
    }
}

pub struct Reconstruction {
    bounds: wgpu::ComputePipeline,
    resolve: wgpu::ComputePipeline,
}

impl Reconstruction {
    /// It serves any `History`.
    pub fn new(device: &wgpu::Device, history: &History) -> Self {
        Self {
            bounds: compute_pipeline(device, "temporal_bounds", &[], &[&history.for_bounds[0]]),
            resolve: compute_pipeline(device, "resolve", &[], &[&history.for_resolve[0]]),
        }
    }

    /// Writes the image `new` from the other one and the latest rays.
    pub fn record(&self, recorder: &mut Recorder, history: &History, new: usize) {
        let cells = history.cells.extend(1);
        recorder.compute("temporal bounds", &self.bounds, &[&history.for_bounds[new]], cells);
        recorder.compute(
            "resolve",
            &self.resolve,
            &[&history.for_resolve[new]],
            cells * UVec3::new(1, history.row_pairs, 1),
        );
    }
}
