//! One real-time view: a few rays a frame, gathered over time into a full image.

use super::binding::{Bound, Slot, bind};
use super::edges::Edges;
use super::host_camera::{Eye, HostCamera};
use super::host_view::{DepthBuffers, DepthPasses};
use super::pipelines::screen_pipeline;
use super::ray_images::RayImages;
use super::reconstruction::{History, Reconstruction};
use super::recorder::Recorder;
use super::renderer::Renderer;
use super::resources::uniform;
use super::temporal::Temporal;
use super::uniforms::Frame;
use crate::camera::lens::{LENS_PLANAR, Lens};
use crate::frame::settings::Quality;
use crate::lighting::shade_grid::{REAL_TIME_ROWS, node_count};
use crate::maths::layout::shader_bytes;
use crate::{Error, Result};
use glam::{Mat4, UVec2};
use wgpu::{TextureFormat, TextureUsages};

/// What a viewport writes to its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    /// Exposed, tone-mapped, and encoded for an sRGB display.
    Display,
    /// Linear Rec.709: cd/m² times [`Renderer::exposure`].
    Linear,
}

/// The parts of a viewport that its textures depend on.
#[derive(Clone, Debug, PartialEq)]
pub struct ViewportSettings {
    /// The target's size in pixels.
    pub size: UVec2,
    /// The cost of each frame.
    pub quality: Quality,
    /// The cloud image's size over the target's, from 0.1 to 1.
    pub scale: f32,
    /// The depth aspect of a host's depth buffer: one sample a pixel, with `TEXTURE_BINDING`.
    /// Cloud and haze are then blended over the geometry in the target, which needs [`Output::Linear`].
    pub depth: Option<wgpu::TextureView>,
}

impl ViewportSettings {
    /// A quality with its own render scale, and no depth buffer.
    pub fn new(width: u32, height: u32, quality: Quality) -> Self {
        Self { size: UVec2::new(width, height), quality, scale: quality.render_scale(), depth: None }
    }

    fn check(&self, longest: u32, output: Output) -> Result<()> {
        if self.size.min_element() == 0 || self.size.max_element() > longest || !(0.1..=1.0).contains(&self.scale) {
            return Err(Error::Input(format!(
                "a viewport's size is 1 to {longest} pixels a side, and its scale 0.1 to 1"
            )));
        }
        let readable = |depth: &wgpu::Texture| {
            depth.format().has_depth_aspect()
                && depth.sample_count() == 1
                && depth.usage().contains(TextureUsages::TEXTURE_BINDING)
        };
        if self.depth.as_ref().is_some_and(|depth| !readable(depth.texture()) || output != Output::Linear) {
            return Err(Error::Input(
                "a depth buffer needs one sample a pixel, TEXTURE_BINDING, and Output::Linear".into(),
            ));
        }
        Ok(())
    }
}

/// A viewport's textures and what binds them. Each pair is indexed by the history being written.
struct Buffers {
    size: UVec2,
    count: UVec2,
    marched: RayImages,
    /// None at a quality that cannot spare the rays.
    edges: Option<Edges>,
    history: History,
    present: [Bound; 2],
    depth: Option<DepthBuffers>,
}

impl Buffers {
    fn new(renderer: &Renderer, frame: &wgpu::Buffer, settings: &ViewportSettings, output: Output) -> Result<Self> {
        use Slot::{Read, Sampler, Uniform};
        let (device, clamped) = (&renderer.device, &renderer.tables.clamped);
        settings.check(device.limits().max_texture_dimension_2d, output)?;
        let size = (settings.size.as_vec2() * settings.scale).round().as_uvec2().max(UVec2::ONE);
        let count = size.map(|length| length.div_ceil(settings.quality.budget().block));
        let marched = RayImages::new(device, count, node_count(size, REAL_TIME_ROWS));
        let history = History::new(renderer, frame, &marched, size, settings.quality.budget().block);
        Ok(Self {
            present: history
                .image
                .each_ref()
                .map(|new| bind(device, "present", &[Uniform(frame), Sampler(clamped), Read(new)])),
            depth: settings
                .depth
                .as_ref()
                .map(|depth| DepthBuffers::new(renderer, frame, &marched, &history, size, depth)),
            edges: settings.quality.budget().marches_new_sky.then(|| Edges::new(device, size, &marched)),
            size,
            count,
            marched,
            history,
        })
    }
}

/// One view's textures and history. Make one for each camera, with [`Renderer::viewport`].
pub struct Viewport {
    settings: ViewportSettings,
    format: TextureFormat,
    output: Output,
    frame: wgpu::Buffer,
    buffers: Buffers,
    reconstruction: Reconstruction,
    /// For a planar lens by day, and for anything.
    present: [wgpu::RenderPipeline; 2],
    depth: Option<DepthPasses>,
    history: Temporal,
}

impl Viewport {
    /// Whether another frame would change nothing, as long as the scene and camera stay as they are.
    pub fn is_finished(&self, renderer: &Renderer) -> bool {
        !renderer.is_compiling() && self.history.is_finished(renderer, None, self.settings.quality)
    }

    fn compile_for_depth(&mut self, renderer: &Renderer) {
        let Buffers { depth, present, .. } = &self.buffers;
        if self.depth.is_none() {
            self.depth = depth.as_ref().map(|depth| DepthPasses::new(renderer, depth, &present[0], self.format));
        }
    }
}

impl Renderer {
    /// A view that draws to targets of one format.
    pub fn viewport(&self, settings: ViewportSettings, format: TextureFormat, output: Output) -> Result<Viewport> {
        let device = &self.device;
        let frame = uniform::<Frame>(device, "frame");
        let features = format.guaranteed_format_features(device.features());
        let blends = features.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE);
        if !blends || !features.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT) || !format.has_color_aspect()
        {
            return Err(Error::Input(format!(
                "cannot draw to {format:?}; the target needs a colour format that blends"
            )));
        }
        let buffers = Buffers::new(self, &frame, &settings, output)?;
        let present = [false, true].map(|general| {
            let switches =
                [("GENERAL", general), ("DISPLAY", output == Output::Display), ("TARGET_ENCODES", format.is_srgb())];
            screen_pipeline(device, "present", &switches, &[&buffers.present[0]], &[Some(format.into())])
        });
        let mut viewport = Viewport {
            reconstruction: Reconstruction::new(device, &buffers.history),
            settings,
            format,
            output,
            frame,
            buffers,
            present,
            depth: None,
            history: Temporal::default(),
        };
        viewport.compile_for_depth(self);
        Ok(viewport)
    }

    /// Gives a viewport other settings. If they differ it gets new textures, and starts its image afresh.
    pub fn resize(&self, viewport: &mut Viewport, settings: ViewportSettings) -> Result<()> {
        if settings != viewport.settings {
            viewport.buffers = Buffers::new(self, &viewport.frame, &settings, viewport.output)?;
            (viewport.settings, viewport.history) = (settings, Temporal::default());
            viewport.compile_for_depth(self);
        }
        Ok(())
    }

    /// Records one frame over the whole of `target`, from a host's camera or else the scene's own.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        viewport: &mut Viewport,
        target: &wgpu::TextureView,
        camera: Option<&HostCamera>,
    ) -> Result<()> {
        let Viewport { buffers, history, settings, .. } = viewport;
        let eye = match camera {
            Some(camera) => {
                camera.eye(self.host_origin - self.sky.scene().camera.position.with_y(0.0), buffers.size)?
            }
            None if buffers.depth.is_some() => {
                return Err(Error::Input("a depth buffer needs the camera that drew it".into()));
            }
            None => Eye {
                lens: Lens::new(&self.sky.scene().camera, buffers.size),
                offset_from_clip: Mat4::ZERO,
                far_depth: 0.0,
            },
        };
        let marches = !history.is_finished(self, Some(eye.lens), settings.quality);
        let frame = history.next_frame(self, &eye, buffers.count, settings.quality);
        history.frames = history.frames.wrapping_add(marches.into());
        self.queue.write_buffer(&viewport.frame, 0, &shader_bytes(&frame));

        let (new, depth) = (history.frames as usize % 2, viewport.depth.as_ref().zip(buffers.depth.as_ref()));
        let march = self.march();
        let mut recorder = Recorder { encoder, timer: self.timer.as_mut() };
        if marches {
            self.queue.write_buffer(&buffers.marched.rays, 0, &shader_bytes(&frame.rays));
            march.shade_air(&mut recorder, &buffers.marched);
            march.guide(&mut recorder, &buffers.marched, buffers.count);
            march.march(&mut recorder, "march", &buffers.marched, buffers.count);
            viewport.reconstruction.record(&mut recorder, &buffers.history, new);
            if let Some(edges) = &buffers.edges {
                edges.record(&self.queue, &mut recorder, &march, &frame, &buffers.history.image[new]);
            }
            if let Some((passes, extra)) = depth {
                let written = extra.history[new].each_ref().map(|image| &image.view);
                passes.record_aerial(&mut recorder, &march.sky, &march.volume, extra);
                recorder.draw("resolve depth", &passes.resolve, &[&extra.resolve[new]], &written);
            }
        }
        let general = usize::from(eye.lens.kind != LENS_PLANAR || self.sky.discs.has_night_sky());
        match depth {
            Some((passes, extra)) => recorder.draw(
                "composite",
                &passes.composite[general],
                &[&buffers.present[new], &extra.composite[new]],
                &[target],
            ),
            None => recorder.draw("present", &viewport.present[general], &[&buffers.present[new]], &[target]),
        }
        Ok(())
    }
}
