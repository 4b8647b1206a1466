//! One real-time view: a few rays a frame, gathered over time into a full image.

use super::marching::{RayImages, Rays};
use super::recorder::Recorder;
use super::resources::{Bound, Image, Slot, bind, compute_pipeline, screen_pipeline, uniform};
use super::{Renderer, shaders};
use crate::layout::shared_struct;
use crate::lens::{LENS_PLANAR, Lens};
use crate::light_grid::drifted_camera;
use crate::optics::discs::Discs;
use crate::settings::{Pass, Quality};
use crate::{Error, Result};
use glam::{DVec2, Mat4, UVec2, Vec2, Vec3Swizzles};
use wgpu::TextureFormat;

/// How many times each pixel is marched, once nothing moves, before the image is finished.
const FINISHING_ROUNDS: u32 = 6;
/// How much history a pixel keeps in motion, in rays of its own. More is smoother, and less is sharper.
const MOVING_WEIGHT: f32 = 2.5;

shared_struct! {
    Frame {
        /// From a point, as a direction and an inverse distance, to where the last frame saw it.
        previous_from_now: Mat4,
        rays: Rays,
        discs: Discs,
        /// The most weight that a pixel's history may have.
        history_limit: f32,
        /// 1 while history may be wrong, and is held to the colours of the new rays round it.
        moving: f32,
        /// From the renderers' unit of light to the target's.
        gain: f32,
        night: f32,
    }
}

/// What a viewport writes to its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    /// Exposed by the scene's camera, tone-mapped, and encoded for an sRGB display.
    Display,
    /// Linear Rec.709, in cd/m² times an exposure.
    Linear,
}

/// The parts of a viewport that its textures depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewportSettings {
    /// The target's size in pixels.
    pub size: UVec2,
    /// The cost of each frame.
    pub quality: Quality,
    /// The cloud image's size over the target's, from 0.1 to 1.
    pub scale: f32,
}

impl ViewportSettings {
    /// A quality with its own render scale.
    pub fn new(width: u32, height: u32, quality: Quality) -> Self {
        Self { size: UVec2::new(width, height), quality, scale: quality.render_scale() }
    }
}

/// A viewport's textures and what binds them. Each pair is indexed by the history being written.
struct Buffers {
    size: UVec2,
    count: UVec2,
    marched: RayImages,
    survey: Bound,
    history: [[Image; 2]; 2],
    resolve: [Bound; 2],
    present: [Bound; 2],
}

impl Buffers {
    fn new(renderer: &Renderer, frame: &wgpu::Buffer, settings: &ViewportSettings) -> Result<Self> {
        use Slot::{Read, Sampler, Uniform, Write};
        let (device, clamped) = (&renderer.device, &renderer.tables.clamped);
        let longest = device.limits().max_texture_dimension_2d;
        if settings.size.min_element() == 0 || settings.size.max_element() > longest || !(0.1..=1.0).contains(&settings.scale) {
            return Err(Error::Input(format!("a viewport's size is 1 to {longest} pixels a side, and its scale 0.1 to 1")));
        }
        let size = (settings.size.as_vec2() * settings.scale).round().as_uvec2().max(UVec2::ONE);
        let count = size.map(|length| length.div_ceil(settings.quality.block()));
        let marched = RayImages::new(device, count);
        let [low, high, motion] = [(); 3].map(|()| Image::computed(device, count));
        let history = [(); 2].map(|()| [TextureFormat::Rgba16Float, TextureFormat::R16Float].map(|format| Image::drawn(device, size, format)));
        let resolve = [1, 0].map(|old: usize| {
            let [light, weight] = &history[old];
            bind(device, &[Uniform(frame), Sampler(clamped), Read(&marched.light), Read(&low), Read(&high), Read(&motion), Read(light), Read(weight)])
        });
        Ok(Self {
            survey: bind(device, &[Uniform(frame), Read(&marched.light), Read(&marched.cloud), Write(&low), Write(&high), Write(&motion)]),
            present: [0, 1].map(|new: usize| bind(device, &[Uniform(frame), Sampler(clamped), Read(&history[new][0])])),
            size,
            count,
            marched,
            history,
            resolve,
        })
    }
}

/// What the last frame saw.
#[derive(Clone, Copy, PartialEq)]
struct Previous {
    lens: Lens,
    camera: DVec2,
    changes: u64,
    jumps: u64,
}

/// One view's history. Make one for each camera, with [`Renderer::viewport`].
pub struct Viewport {
    settings: ViewportSettings,
    frame: wgpu::Buffer,
    buffers: Buffers,
    survey: wgpu::ComputePipeline,
    resolve: wgpu::RenderPipeline,
    /// For a planar lens by day, and for anything.
    present: [wgpu::RenderPipeline; 2],
    previous: Option<Previous>,
    frames: u32,
    frames_at_rest: u32,
}

/// The pixel of a block that is marched on a frame: Bayer's order, which spreads any run of frames evenly.
fn marched_pixel(frame: u32, block: u32) -> UVec2 {
    (0..block.ilog2()).fold(UVec2::ZERO, |pixel, digit| {
        let pair = frame >> (2 * digit);
        pixel * 2 + UVec2::new((pair ^ pair >> 1) & 1, pair & 1)
    })
}

impl Viewport {
    /// The settings that its textures were made for.
    pub fn settings(&self) -> ViewportSettings {
        self.settings
    }

    /// Whether another frame would change nothing, as long as the scene stays as it is.
    pub fn is_finished(&self, renderer: &Renderer) -> bool {
        let current = self.previous.is_some_and(|previous| previous.changes == renderer.changes);
        current && renderer.schedule.is_settled() && self.frames_at_rest >= FINISHING_ROUNDS * self.settings.quality.block().pow(2)
    }

    /// Notes a new frame and works out its uniforms.
    fn next_frame(&mut self, renderer: &Renderer, lens: Lens, gain: f32) -> Frame {
        let now = Previous { lens, camera: drifted_camera(&renderer.sky), changes: renderer.changes, jumps: renderer.jumps };
        let previous = self.previous.replace(now);
        self.frames_at_rest = if previous == Some(now) { self.frames_at_rest + 1 } else { 0 };
        let travelled = |previous: &Previous| (now.camera - previous.camera).as_vec2().extend(0.0).xzy();
        let usable = previous.filter(|previous| {
            let followed = previous.lens == lens || (lens.kind == LENS_PLANAR && previous.lens.kind == LENS_PLANAR);
            let leap = (travelled(previous) + lens.origin - previous.lens.origin).length() > 1000.0 + 0.05 * lens.origin.y;
            previous.jumps == now.jumps && followed && !leap
        });

        let block = self.settings.quality.block();
        let round = self.frames / block.pow(2);
        // Each round of the block takes another place within the pixel, from the plastic number's sequence.
        let within = (0.5 + (round % 1024) as f32 * Vec2::new(0.754_877_7, 0.569_840_3)).fract();
        let at_rest = self.frames_at_rest > 0;
        let rays = Rays {
            lens,
            count: self.buffers.count,
            offset: marched_pixel(self.frames, block).as_vec2() + if at_rest { within } else { Vec2::splat(0.5) },
            spacing: block as f32,
            growth: self.settings.quality.step_growth(), daring: self.settings.quality.daring(),
            per_side: 1,
            sequence: round.wrapping_add(self.frames % block.pow(2) * 7),
            shows: Pass::Color as u32,
            ..Rays::default()
        };
        self.frames = self.frames.wrapping_add(1);
        let planar = usable.filter(|_| lens.kind == LENS_PLANAR && !at_rest);
        Frame {
            previous_from_now: planar.map_or(Mat4::ZERO, |previous| previous.lens.image_from_point() * Mat4::from_translation(travelled(&previous))),
            rays,
            discs: renderer.sky.discs,
            history_limit: match usable {
                None => 0.0,
                // The first round at rest forgets what motion left behind.
                Some(_) if self.frames_at_rest > block.pow(2) => 64.0,
                Some(_) if at_rest => 0.5,
                Some(_) => MOVING_WEIGHT,
            },
            moving: f32::from(self.frames_at_rest <= block.pow(2)),
            gain,
            night: renderer.sky.night,
        }
    }
}

impl Renderer {
    /// A view that draws to targets of one format.
    pub fn viewport(&self, settings: ViewportSettings, format: TextureFormat, output: Output) -> Result<Viewport> {
        let (device, frame) = (&self.device, uniform::<Frame>(&self.device));
        let buffers = Buffers::new(self, &frame, &settings)?;
        let history = buffers.history[0].each_ref().map(|image| Some(image.view.texture().format().into()));
        let present = [false, true].map(|general| {
            let switches = [("GENERAL", general), ("DISPLAY", output == Output::Display), ("TARGET_ENCODES", format.is_srgb())];
            let constants = switches.map(|(name, on)| (name, f64::from(on)));
            screen_pipeline(device, shaders::present(), "main", &constants, &[&buffers.present[0]], &[Some(format.into())])
        });
        Ok(Viewport {
            survey: compute_pipeline(device, shaders::survey(), &[&buffers.survey]),
            resolve: screen_pipeline(device, shaders::resolve(), "main", &[], &[&buffers.resolve[0]], &history),
            settings,
            frame,
            buffers,
            present,
            previous: None,
            frames: 0,
            frames_at_rest: 0,
        })
    }

    /// Gives a viewport other settings. If they differ it gets new textures, and starts its image afresh.
    pub fn resize(&self, viewport: &mut Viewport, settings: ViewportSettings) -> Result<()> {
        if settings != viewport.settings {
            viewport.buffers = Buffers::new(self, &viewport.frame, &settings)?;
            (viewport.settings, viewport.previous) = (settings, None);
        }
        Ok(())
    }

    /// Records one frame of the scene's own camera over the whole of `target`.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, viewport: &mut Viewport, target: &wgpu::TextureView) {
        let lens = Lens::new(&self.sky.scene().camera, viewport.buffers.size);
        let frame = (!viewport.is_finished(self)).then(|| viewport.next_frame(self, lens, self.sky.exposure() / self.sky.unit));
        let (buffers, new) = (&viewport.buffers, viewport.frames as usize % 2);
        let mut recorder = Recorder { encoder, timer: self.timer.as_mut() };
        if let Some(frame) = frame {
            self.queue.write_buffer(&viewport.frame, 0, bytemuck::bytes_of(&frame));
            self.queue.write_buffer(&buffers.marched.rays, 0, bytemuck::bytes_of(&frame.rays));
            recorder.compute("march", &self.march, &[&self.tables.bound, &self.light.volume, &buffers.marched.bound], buffers.count.extend(1));
            recorder.compute("survey", &viewport.survey, &[&buffers.survey], buffers.count.extend(1));
            recorder.draw("resolve", &viewport.resolve, &[&buffers.resolve[new]], &buffers.history[new].each_ref().map(|image| &image.view));
        }
        let general = lens.kind != LENS_PLANAR || self.sky.discs.has_night_sky();
        recorder.draw("present", &viewport.present[usize::from(general)], &[&buffers.present[new]], &[target]);
    }
}
