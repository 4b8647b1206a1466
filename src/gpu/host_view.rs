//! Compositing with a host's depth buffer.

use super::binding::{Bound, Slot, bind};
use super::pipelines::{compute_pipeline, screen_pipeline};
use super::ray_images::RayImages;
use super::reconstruction::History;
use super::recorder::Recorder;
use super::renderer::Renderer;
use super::resources::{Image, Volume};
use super::uniforms::AERIAL_GRID;
use glam::{UVec2, UVec3};

/// The pipelines that composite with a depth buffer.
pub struct DepthPasses {
    pub aerial: wgpu::ComputePipeline,
    pub resolve: wgpu::RenderPipeline,
    /// By day, and with the night sky.
    pub composite: [wgpu::RenderPipeline; 2],
}

/// Their textures. Each pair is indexed by the history being written.
pub struct DepthBuffers {
    aerial: Bound,
    aerial_grid: Volume,
    pub history: [[Image; 2]; 2],
    pub resolve: [Bound; 2],
    pub composite: [Bound; 2],
}

impl DepthBuffers {
    pub fn new(
        renderer: &Renderer,
        frame: &wgpu::Buffer,
        marched: &RayImages,
        whole: &History,
        size: UVec2,
        depth: &wgpu::TextureView,
    ) -> Self {
        use Slot::{Depth, Read, Sampler, Uniform, Write};
        let device = &renderer.device;
        let aerial_grid = Volume::new(device, "aerial perspective", AERIAL_GRID.as_uvec3(), AERIAL_GRID.as_uvec3());
        let history = [(); 2].map(|()| {
            ["front history", "strata history"]
                .map(|label| Image::drawn(device, label, (size + 1) / 2, wgpu::TextureFormat::Rgba16Float))
        });
        Self {
            aerial: bind(
                device,
                "aerial perspective",
                &[Slot::uniform_or_storage(device, frame), Write(aerial_grid.written()), Read(&marched.air_shade)],
            ),
            resolve: [(0, 1), (1, 0)].map(|(new, old): (usize, usize)| {
                let images =
                    [&whole.motion[new], &marched.front, &marched.strata, &history[old][0], &history[old][1]].map(Read);
                bind(
                    device,
                    "resolve depth",
                    &[&[Uniform(frame), Sampler(&renderer.tables.clamped)], &images[..]].concat(),
                )
            }),
            composite: history.each_ref().map(|[front, strata]| {
                bind(device, "composite", &[Depth(depth), Read(&aerial_grid.image), Read(front), Read(strata)])
            }),
            history,
            aerial_grid,
        }
    }
}

impl DepthPasses {
    /// `present` is the bind group of the pass that `composite` extends.
    pub fn new(renderer: &Renderer, buffers: &DepthBuffers, present: &Bound, format: wgpu::TextureFormat) -> Self {
        use wgpu::BlendFactor::{One, SrcAlpha, Zero};
        use wgpu::TextureFormat::Rgba16Float;
        let device = &renderer.device;
        let add = |src_factor, dst_factor| wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation: wgpu::BlendOperation::Add,
        };
        let target = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState { color: add(One, SrcAlpha), alpha: add(Zero, One) }),
            ..format.into()
        };
        let history = [Rgba16Float; 2].map(|format| Some(format.into()));
        Self {
            aerial: compute_pipeline(
                device,
                "aerial_grid",
                &[],
                &[&renderer.tables.bound, &renderer.light.images.volume, &buffers.aerial],
            ),
            resolve: screen_pipeline(device, "resolve_depth", &[], &[&buffers.resolve[0]], &history),
            composite: [false, true].map(|general| {
                let groups = [present, &buffers.composite[0]];
                screen_pipeline(device, "composite", &[("GENERAL", general)], &groups, &[Some(target.clone())])
            }),
        }
    }

    pub fn record_aerial(&self, recorder: &mut Recorder, sky: &Bound, volume: &Bound, buffers: &DepthBuffers) {
        recorder.compute("aerial perspective", &self.aerial, &[sky, volume, &buffers.aerial], AERIAL_GRID.as_uvec3());
        buffers.aerial_grid.finish(recorder.encoder, UVec3::ZERO, AERIAL_GRID.as_uvec3());
    }
}
