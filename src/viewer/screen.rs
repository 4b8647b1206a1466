//! The window's surface and device, and drawing a frame on them. All of it can be made again after a loss.

use super::editor::Editor;
use super::governor::Governor;
use super::input::run_in_order;
use cloudmarch::{Error, Gpu, Output, Quality, Renderer, Result, Viewport, ViewportSettings};
use std::sync::Arc;
use std::time::{Duration, Instant};
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::window::Window;

/// How long the scene must stand still before the window spends more on it.
const REST: Duration = Duration::from_millis(700);

pub struct Screen {
    pub input: egui_winit::State,
    configuration: wgpu::SurfaceConfiguration,
    pub gpu: Gpu,
    renderer: Renderer,
    viewport: Viewport,
    interface: egui_wgpu::Renderer,
    governor: Governor,
    has_timestamps: bool,
    /// Milliseconds: the device's work on the last frame that was timed, or else the time between frames.
    frame_time: f32,
    /// Whether the surface no longer suits the window, though it can still be drawn to.
    suboptimal: bool,
    last_frame: Instant,
    last_change: Instant,
    /// Dropped last, after the queue has let go of the frames that were drawn on it.
    surface: wgpu::Surface<'static>,
}

/// The milliseconds between the display's refreshes. One that does not say is taken to run at 60 Hz.
fn refresh_interval(window: &Window) -> f32 {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    1e6 / millihertz.filter(|&rate| rate > 0).unwrap_or(60_000) as f32
}

/// Gives up a frame on a device that has failed. Dropped plainly, the frame would stay with its surface, and wgpu would
/// panic when that is dropped. While a thread unwinds wgpu does release it, so it is dropped in a silent unwinding.
fn abandon(frame: wgpu::SurfaceTexture) {
    drop(std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || {
        let _dropped_while_unwinding = frame;
        std::panic::resume_unwind(Box::new(()))
    })));
}

impl Screen {
    pub fn new(instance: &wgpu::Instance, window: &Arc<Window>, editor: &Editor) -> Result<Self> {
        let surface = instance.create_surface(window.clone()).map_err(|_| Error::NoAdapter)?;
        let gpu = Gpu::for_surface(instance, Some(&surface))?;
        let mut configuration = surface.get_default_config(&gpu.adapter, 1, 1).ok_or(Error::NoAdapter)?;
        configuration.format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats)
            .map_err(|problem| Error::Device(problem.to_string()))?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        surface.configure(&gpu.device, &configuration);
        gpu.check()?;
        let mut renderer = Renderer::with_sky(&gpu.device, &gpu.queue, editor.sky.clone())?;
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        let longest = gpu.device.limits().max_texture_dimension_2d as usize;
        Ok(Self {
            input: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                window,
                Some(window.scale_factor() as f32),
                None,
                Some(longest),
            ),
            viewport: renderer.viewport(
                ViewportSettings::new(1, 1, Quality::Low),
                configuration.format,
                Output::Display,
            )?,
            interface: egui_wgpu::Renderer::new(&gpu.device, configuration.format, Default::default()),
            governor: Governor::new(gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu),
            has_timestamps: renderer.time_passes(),
            frame_time: 0.0,
            suboptimal: false,
            last_frame: Instant::now(),
            last_change: Instant::now(),
            surface,
            configuration,
            gpu,
            renderer,
        })
    }

    /// The next image to draw on, or `None` if this frame should be skipped.
    fn acquire(&mut self, width: u32, height: u32) -> Result<Option<wgpu::SurfaceTexture>> {
        if std::mem::take(&mut self.suboptimal)
            || (width, height) != (self.configuration.width, self.configuration.height)
        {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.configure(&self.gpu.device, &self.configuration);
        }
        self.gpu.check()?;
        match self.surface.get_current_texture() {
            Acquired::Success(texture) => Ok(Some(texture)),
            Acquired::Suboptimal(texture) => {
                self.suboptimal = true;
                Ok(Some(texture))
            }
            Acquired::Timeout | Acquired::Occluded => Ok(None),
            Acquired::Outdated => {
                self.surface.configure(&self.gpu.device, &self.configuration);
                Ok(None)
            }
            Acquired::Lost | Acquired::Validation => Err(Error::Device("the window's surface was lost".into())),
        }
    }

    fn record_interface(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        mut output: egui::FullOutput,
        scale: f32,
    ) {
        let (device, queue) = (&self.gpu.device, &self.gpu.queue);
        for (id, changes) in std::mem::take(&mut output.textures_delta.set) {
            changes.iter().for_each(|change| self.interface.update_texture(device, queue, id, change));
        }
        let shapes = self.input.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
        let size_in_pixels = [self.configuration.width, self.configuration.height];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point * scale };
        self.interface.update_buffers(device, queue, encoder, &shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops })];
        let mut pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
            .forget_lifetime();
        self.interface.render(&mut pass, &shapes, &screen);
    }

    /// Runs and draws one frame, and says how soon the next is wanted.
    pub fn frame(&mut self, window: &Window, editor: &mut Editor) -> Result<Duration> {
        let size = window.inner_size();
        if size.width == 0 || size.height == 0 || window.is_minimized() == Some(true) {
            return Ok(Duration::MAX);
        }
        let fit =
            (self.gpu.device.limits().max_texture_dimension_2d as f32 / size.width.max(size.height) as f32).min(1.0);
        let [width, height] = [size.width, size.height].map(|side| ((side as f32 * fit) as u32).max(1));
        let Some(texture) = self.acquire(width, height)? else { return Ok(Duration::from_millis(50)) };

        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        let mut step = if self.viewport.is_finished(&self.renderer) { 0.02 } else { seconds.min(0.5) };
        let input = self.input.take_egui_input(window);
        let mut output = run_in_order(self.input.egui_ctx(), input, |ui| editor.frame(ui, std::mem::take(&mut step)));
        self.input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        let wanted =
            output.viewport_output.values().map(|viewport| viewport.repaint_delay).min().unwrap_or(Duration::MAX);
        let freed = std::mem::take(&mut output.textures_delta.free);

        if editor.sky.scene() != self.renderer.sky().scene() {
            self.last_change = Instant::now();
        }
        let at_rest = self.last_change.elapsed() > REST;
        let (quality, scale) =
            editor.quality.map_or(self.governor.choice(at_rest), |quality| (quality, quality.render_scale()));
        self.renderer.set_sky(editor.sky.clone());
        self.renderer
            .resize(&mut self.viewport, ViewportSettings { scale, ..ViewportSettings::new(width, height, quality) })?;
        let target = texture.texture.create_view(&Default::default());
        let covered = editor.tracing.as_ref().is_some_and(|tracing| tracing.has_picture());
        let mut timings = None;
        // Nothing waits for the device here. The surface holds the CPU back once it is a frame or two ahead.
        let submitted = self.gpu.clone().submit(|encoder| {
            if !covered {
                self.renderer.prepare(encoder);
                self.renderer.draw(encoder, &mut self.viewport, &target, None)?;
            }
            timings = self.renderer.poll_timings(encoder)?;
            self.record_interface(encoder, &target, output, fit);
            Ok(())
        });
        if submitted.is_err() {
            abandon(texture);
            return submitted.map(|()| Duration::ZERO);
        }
        window.pre_present_notify();
        self.gpu.queue.present(texture);
        freed.iter().for_each(|id| self.interface.free_texture(id));

        let governs = !at_rest && editor.quality.is_none();
        if let Some(timings) = timings {
            self.frame_time = timings.iter().map(|(_, milliseconds)| milliseconds).sum::<f64>() as f32;
            governs.then(|| self.governor.record(self.frame_time));
        } else if !self.has_timestamps {
            self.frame_time = 1000.0 * seconds as f32;
            governs.then(|| self.governor.record_interval(self.frame_time, refresh_interval(window)));
        }
        let milliseconds = self.frame_time;
        editor.readout = format!("{milliseconds:.1} ms a frame, {} at {:.0}%", quality.name(), 100.0 * scale);
        let idle = covered || (at_rest && !editor.time_runs() && self.viewport.is_finished(&self.renderer));
        Ok(if idle { wanted } else { Duration::ZERO })
    }
}
