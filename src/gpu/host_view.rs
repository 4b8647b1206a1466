//! A host's camera and depth buffer.

use super::binding::{Bound, Slot, bind};
use super::marching::RayImages;
use super::pipelines::{compute_pipeline, screen_pipeline};
use super::recorder::Recorder;
use super::resources::Image;
use super::{Renderer, shaders};
use crate::lens::Lens;
use crate::{Error, Result};
use glam::{DMat4, DVec2, DVec3, DVec4, Mat4, UVec2, Vec3};

/// Cells across, down and in depth. Slice `z` lies `HAZE_NEAR * (2^(z HAZE_DOUBLINGS) - 1)` metres away.
pub const HAZE_GRID: Vec3 = Vec3::new(16.0, 16.0, 13.0);
pub const HAZE_NEAR: f32 = 300.0;
pub const HAZE_DOUBLINGS: f32 = 0.81;

/// A host's camera. View space is right-handed and looks along -Z, and depth runs from 0 to 1 either way round.
/// Infinite, off-centre and orthographic projections all work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HostCamera {
    /// From the host's world, whose origin is set by [`Renderer::set_host_origin`].
    pub view_from_world: DMat4,
    /// The projection.
    pub clip_from_view: DMat4,
}

/// A lens, and how to read a depth buffer that was drawn through it.
#[derive(Clone, Copy)]
pub struct Eye {
    pub lens: Lens,
    /// From clip space to a point's offset from where its ray starts.
    pub offset_from_clip: Mat4,
    /// The depth of a pixel with no geometry.
    pub far_depth: f32,
}

impl HostCamera {
    /// `shift` is the host's origin as the renderers address it.
    pub(super) fn eye(&self, shift: DVec3, size: UVec2) -> Result<Eye> {
        let (world_from_view, view_from_clip) = (self.view_from_world.inverse(), self.clip_from_view.inverse());
        let unproject = |at: DVec2, depth: f64| view_from_clip.project_point3(at.extend(depth));
        let reversed = unproject(DVec2::ZERO, 0.25).z < unproject(DVec2::ZERO, 0.75).z;
        let near = [DVec2::ZERO, DVec2::X, DVec2::Y].map(|at| unproject(at, f64::from(reversed)));
        let turned = |vector: DVec3| world_from_view.transform_vector3(vector).as_vec3();
        let placed = |point: DVec3| (world_from_view.transform_point3(point) + shift).as_vec3();
        let mut lens = Lens { width: size.x as f32, height: size.y as f32, ..Lens::default() };
        let mut offset_from_view = DMat4::IDENTITY;
        if self.clip_from_view.z_axis.w == 0.0 {
            (lens.origin, lens.forward) = (placed(near[0]), turned(DVec3::NEG_Z));
            (lens.origin_right, lens.origin_up) = (turned(near[1] - near[0]), turned(near[2] - near[0]));
            offset_from_view =
                DMat4::from_cols(DVec4::ZERO, DVec4::ZERO, DVec4::Z, DVec4::new(0.0, 0.0, -near[0].z, 1.0));
        } else {
            let [centre, right, up] = near.map(|point| point / -point.z);
            (lens.origin, lens.forward, lens.right, lens.up) =
                (placed(DVec3::ZERO), turned(centre), turned(right - centre), turned(up - centre));
        }
        let eye = Eye {
            lens: lens.measured(),
            offset_from_clip: (offset_from_view * view_from_clip).as_mat4(),
            far_depth: f32::from(!reversed),
        };
        let sound = eye.lens.image_from_point().is_finite() && eye.offset_from_clip.is_finite();
        sound
            .then_some(eye)
            .ok_or_else(|| Error::Input("the host's camera matrices are not finite and invertible".into()))
    }
}

/// The pipelines that composite with a depth buffer.
pub struct DepthPasses {
    pub haze: wgpu::ComputePipeline,
    pub resolve: wgpu::RenderPipeline,
    /// By day, and with the night sky.
    pub composite: [wgpu::RenderPipeline; 2],
}

/// Their textures. Each pair is indexed by the history being written.
pub struct DepthBuffers {
    haze: Bound,
    haze_slices: Image,
    haze_grid: Image,
    pub history: [[Image; 2]; 2],
    pub resolve: [Bound; 2],
    pub composite: [Bound; 2],
}

impl DepthBuffers {
    pub fn new(
        device: &wgpu::Device,
        frame: &wgpu::Buffer,
        marched: &RayImages,
        size: UVec2,
        depth: &wgpu::TextureView,
    ) -> Self {
        use Slot::{Depth, Input, Read, Write};
        let (haze_slices, haze_grid) =
            (Image::slices(device, HAZE_GRID.as_uvec3()), Image::volume(device, HAZE_GRID.as_uvec3()));
        let history =
            [(); 2].map(|()| [(); 2].map(|()| Image::drawn(device, (size + 1) / 2, wgpu::TextureFormat::Rgba16Float)));
        Self {
            haze: bind(device, &[Input(frame), Write(&haze_slices)]),
            resolve: [1, 0].map(|old: usize| {
                bind(device, &[&marched.front, &marched.strata, &history[old][0], &history[old][1]].map(Read))
            }),
            composite: history
                .each_ref()
                .map(|[front, strata]| bind(device, &[Depth(depth), Read(&haze_grid), Read(front), Read(strata)])),
            history,
            haze_slices,
            haze_grid,
        }
    }
}

impl DepthPasses {
    /// `resolve` and `present` are the bind groups of the passes that these extend.
    pub fn new(
        renderer: &Renderer,
        buffers: &DepthBuffers,
        resolve: &Bound,
        present: &Bound,
        format: wgpu::TextureFormat,
    ) -> Self {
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
            haze: compute_pipeline(
                device,
                shaders::host_haze(),
                &[&renderer.tables.bound, &renderer.light.volume, &buffers.haze],
            ),
            resolve: screen_pipeline(
                device,
                shaders::resolve_depth(),
                "in_depth",
                &[],
                &[resolve, &buffers.resolve[0]],
                &history,
            ),
            composite: [0.0, 1.0].map(|general| {
                let groups = [present, &buffers.composite[0]];
                screen_pipeline(
                    device,
                    shaders::composite(),
                    "composite",
                    &[("GENERAL", general)],
                    &groups,
                    &[Some(target.clone())],
                )
            }),
        }
    }

    pub fn record_haze(&self, recorder: &mut Recorder, sky: &Bound, volume: &Bound, buffers: &DepthBuffers) {
        recorder.compute("host haze", &self.haze, &[sky, volume, &buffers.haze], HAZE_GRID.as_uvec3());
        buffers.haze_slices.stack_into(recorder.encoder, &buffers.haze_grid, 0);
    }
}
