//! The renderer: one sky on one device, with the light volume that all its views share.

use super::light::{LightImages, LightPasses};
use super::light_schedule::{LightSchedule, Step};
use super::marches::{March, Marches};
use super::recorder::Recorder;
use super::sky_tables::SkyTables;
use super::timer::{Timer, Timings};
use super::workarounds::Workarounds;
use crate::frame::sky::Sky;
use crate::maths::layout::shader_bytes;
use crate::scene::Scene;
use crate::{Error, Result};
use glam::DVec3;
use std::sync::OnceLock;

/// Draws one sky, into any number of [`Viewport`]s or as finished stills.
///
/// Each frame, call [`set_scene`](Self::set_scene) if the scene has changed, [`prepare`](Self::prepare) once, and
/// [`draw`](Self::draw) for each view. Those write uniforms through the queue, so submit once a frame.
pub struct Renderer {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) sky: Sky,
    pub(super) tables: SkyTables,
    pub(super) light: LightPasses,
    pub(super) schedule: LightSchedule,
    /// The scene whose finished light the volume holds, if it holds any one's.
    pub(super) solved_for: Option<Scene>,
    pub(super) marches: Marches,
    /// The pass that sums a still's rays, once one has been drawn.
    pub(super) gather: OnceLock<wgpu::ComputePipeline>,
    /// A sky whose march is still being compiled. Until it is, `sky` is this one with the layers that it had before.
    awaited: Option<Sky>,
    pub(super) timer: Option<Timer>,
    pub(super) host_origin: DVec3,
    pub(super) host_exposure: Option<f32>,
    /// Counts every change to the sky or its light, and the sudden ones.
    pub(super) changes: u64,
    pub(super) jumps: u64,
}

impl Renderer {
    /// Compiles the shaders and uploads the sky. The device needs no features, and only WebGPU's default limits.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, scene: &Scene) -> Result<Self> {
        Self::with_sky(device, queue, Sky::new(scene)?)
    }

    /// The same, for a sky that is already prepared.
    pub fn with_sky(device: &wgpu::Device, queue: &wgpu::Queue, sky: Sky) -> Result<Self> {
        let limits = device.limits();
        if limits.max_storage_textures_per_shader_stage < 4 || limits.max_texture_dimension_3d < 2048 {
            return Err(Error::device("it needs WebGPU's default limits"));
        }
        let tables = SkyTables::new(device, queue, &sky);
        let images = LightImages::new(device, queue);
        let mut marches = Marches::new(device, tables.bound.clone(), &images);
        marches.request(sky.medium.intricacy());
        let light = LightPasses::new(device, &tables.bound, images);
        marches.wait_for(sky.medium.intricacy());
        let is_software = Workarounds::of(device).slow_light;
        let (device, queue, schedule) = (device.clone(), queue.clone(), LightSchedule::new(&sky, is_software));
        Ok(Self {
            device,
            queue,
            sky,
            tables,
            light,
            schedule,
            solved_for: None,
            marches,
            gather: OnceLock::new(),
            awaited: None,
            timer: None,
            host_origin: DVec3::ZERO,
            host_exposure: None,
            changes: 0,
            jumps: 0,
        })
    }

    /// The sky being drawn.
    pub fn sky(&self) -> &Sky {
        self.awaited.as_ref().unwrap_or(&self.sky)
    }

    /// Moves on to another scene. After an error the sky is as it was.
    pub fn set_scene(&mut self, scene: &Scene) -> Result<()> {
        let mut sky = self.sky().clone();
        sky.update(scene)?;
        self.set_sky(sky);
        Ok(())
    }

    /// The same, for a sky that is already prepared.
    pub fn set_sky(&mut self, sky: Sky) {
        let intricacy = sky.medium.intricacy();
        self.marches.request(intricacy);
        if self.marches.ready(intricacy).is_some() {
            self.awaited = None;
            return self.show(sky);
        }
        // The camera, the sun and time go on meanwhile.
        let mut stand_in = self.sky.clone();
        if stand_in.update(&Scene { layers: self.sky.scene().layers.clone(), ..sky.scene().clone() }).is_ok() {
            self.show(stand_in);
        }
        self.awaited = Some(sky);
    }

    /// Whether frames still show earlier layers, while a shader that the new ones need is compiled on another thread.
    /// That happens at most once for each of these: fog or precipitation, overlaps or many layers, and more than plain
    /// genera.
    pub fn is_compiling(&self) -> bool {
        self.awaited.is_some()
    }

    /// Waits for that shader, for a program that wants the very next frame to show the new layers.
    pub fn finish_compiling(&mut self) {
        self.marches.wait_for(self.sky().medium.intricacy());
        self.awaited.take().into_iter().for_each(|sky| self.show(sky));
    }

    fn show(&mut self, sky: Sky) {
        let same_files = sky.medium.shares_files_with(&self.sky.medium);
        if same_files && sky.scene() == self.sky.scene() {
            return;
        }
        self.solved_for.take_if(|_| !same_files);
        let jumped = !same_files || sky.scene().jumps_from(self.sky.scene());
        self.tables.update(&self.device, &self.queue, &sky, Some(&self.sky));
        self.schedule.sky_changed(&sky, &self.sky, jumped);
        (self.sky, self.changes, self.jumps) = (sky, self.changes + 1, self.jumps + u64::from(jumped));
    }

    /// Says where the origin of a host's world is in the scene. It can shift at any time with no visible change.
    pub fn set_host_origin(&mut self, origin: DVec3) {
        self.host_origin = origin;
    }

    /// Sets what viewports multiply cd/m² by. `None`, or anything but a positive number, is the scene's own exposure.
    pub fn set_exposure(&mut self, exposure: Option<f32>) {
        self.host_exposure = exposure.filter(|exposure| exposure.is_finite() && *exposure > 0.0);
    }

    /// What viewports multiply cd/m² by.
    pub fn exposure(&self) -> f32 {
        self.host_exposure.unwrap_or(self.sky.exposure())
    }

    /// Records this frame's share of the work on the light volume, which all views use.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let is_ready = |sky: &mut Sky| self.marches.ready(sky.medium.intricacy()).is_some();
        self.awaited.take_if(is_ready).into_iter().for_each(|sky| self.show(sky));
        let steps = self.schedule.advance();
        self.record_light(encoder, &steps);
    }

    pub(super) fn march(&self) -> March {
        let intricacy = self.sky.medium.intricacy();
        let pipelines = self.marches.ready(intricacy).unwrap_or_else(|| self.marches.wait_for(intricacy));
        March { pipelines, sky: self.tables.bound.clone(), volume: self.light.images.volume.clone() }
    }

    /// Tells the shaders where the light volume's cascades lie, as the camera now sees them.
    pub(super) fn place_light(&self) {
        self.queue.write_buffer(&self.tables.grid, 0, &shader_bytes(&self.schedule.grid()));
    }

    pub(super) fn record_light(&mut self, encoder: &mut wgpu::CommandEncoder, steps: &[Step]) {
        self.place_light();
        self.solved_for.take_if(|_| !steps.is_empty());
        let march = self.march();
        let mut recorder = Recorder { encoder, timer: self.timer.as_mut() };
        steps.iter().for_each(|&step| self.light.record(&mut recorder, &march.sky, &march.pipelines.light_cells, step));
        self.changes += u64::from(!steps.is_empty());
    }

    /// Starts timing passes on the device. False if it lacks `TIMESTAMP_QUERY`.
    pub fn time_passes(&mut self) -> bool {
        self.timer = Timer::new(&self.device);
        self.timer.is_some()
    }

    /// The name and milliseconds of each pass submitted since the last call. It waits for the device.
    pub fn take_timings(&mut self) -> Result<Timings> {
        self.timer.as_mut().map_or(Ok(Vec::new()), |timer| timer.take(&self.device, &self.queue))
    }

    /// The same with no waiting. Call it last in each frame; it gives the timings of a frame or two before.
    pub fn poll_timings(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<Option<Timings>> {
        let Some(timer) = &mut self.timer else { return Ok(None) };
        timer.end_frame(&self.device, encoder);
        timer.latest(&self.queue)
    }
}
