//! Long work on other threads: exports, and the path tracer's refining picture.

use super::editor::Editor;
use crate::export::Destination;
use crate::{Error, Gpu, Picture, Renderer, Result, Scene, Sky, Still, trace};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The tracer's picture is at most this wide.
const TRACED_WIDTH: f32 = 640.0;
const POLL: Duration = Duration::from_millis(150);

/// What a worker reports. When the window drops its handle, the worker stops.
type Mailbox<T> = Arc<Mutex<T>>;

fn open<T>(mailbox: &Mailbox<T>) -> MutexGuard<'_, T> {
    mailbox.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wanted<T>(mailbox: &Mailbox<T>) -> ControlFlow<()> {
    if Arc::strong_count(mailbox) > 1 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

pub struct Export {
    progress: Mailbox<f32>,
    started: Instant,
    thread: JoinHandle<Result<String>>,
}

impl Export {
    pub fn new(path: PathBuf, scene: Scene, still: Still, absolute: bool) -> Result<Self> {
        let destination = Destination::new(&path, &scene, &still, absolute)?;
        let progress = Mailbox::default();
        let report = progress.clone();
        let thread = std::thread::spawn(move || {
            let gpu = Gpu::new()?;
            let picture =
                Renderer::new(&gpu.device, &gpu.queue, &scene)?.still(&destination.suited(still), &mut |share| {
                    *open(&report) = share;
                    wanted(&report)
                })?;
            gpu.check()?;
            destination.write(&picture, &scene).map(|()| format!("Wrote {}", path.display()))
        });
        Ok(Self { progress, started: Instant::now(), thread })
    }

    /// A finished picture of the view, under the first free name in the working folder.
    pub fn screenshot(scene: &Scene, width: u32, height: u32) -> Result<Self> {
        let free = (1..).map(|number| PathBuf::from(format!("cloudmarch-{number:03}.png"))).find(|path| !path.exists());
        let width = if scene.camera.projection == crate::scene::Projection::Cubemap { height } else { width };
        Self::new(free.unwrap_or_default(), scene.clone(), Still::new(width, height), false)
    }

    /// Waits for the file to be written, or for the worker to notice that it is cancelled.
    pub fn finish(self, cancel: bool) -> Result<String> {
        if cancel {
            drop(self.progress);
        }
        self.thread.join().unwrap_or_else(|_| Err(Error::Window("the export failed".into())))
    }
}

#[derive(Default)]
pub struct Tracing {
    /// The scene and size being traced.
    subject: Option<(Scene, [u32; 2])>,
    latest: Mailbox<Option<(u32, image::RgbaImage)>>,
    texture: Option<egui::TextureHandle>,
    paths: u32,
}

fn refine(sky: &Sky, [width, height]: [u32; 2], latest: &Mailbox<Option<(u32, image::RgbaImage)>>) -> Result<()> {
    let (mut mean, mut paths): (Option<Picture>, u32) = (None, 0);
    while paths < 1 << 14 {
        let still = Still { samples: (paths / 2).clamp(1, 16), ..Still::new(width, height) };
        let mut batch = trace::render_batch(sky, &still, paths, &mut |_| wanted(latest))?;
        let kept = paths as f32 / (paths + still.samples) as f32;
        batch
            .pixels
            .iter_mut()
            .zip(mean.iter().flat_map(|mean| &mean.pixels))
            .for_each(|(new, old)| *new = new.lerp(*old, kept));
        paths += still.samples;
        *open(latest) = Some((paths, batch.to_rgba8()));
        mean = Some(batch);
    }
    Ok(())
}

impl Tracing {
    pub fn readout(&self) -> String {
        format!("path tracer: {} paths a pixel", self.paths)
    }

    pub fn has_picture(&self) -> bool {
        self.texture.is_some()
    }

    fn restart(&mut self, sky: &Sky, size: [u32; 2]) {
        *self = Self { subject: Some((sky.scene().clone(), size)), ..Self::default() };
        let (sky, latest) = (sky.clone(), self.latest.clone());
        // A pool of its own, a core short, leaves the interface one.
        let threads = rayon::current_num_threads().saturating_sub(1).max(1);
        std::thread::spawn(move || {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .map(|pool| pool.install(|| refine(&sky, size, &latest)))
        });
    }
}

impl Editor {
    pub fn start_export(&mut self, export: Result<Export>) {
        match export {
            Ok(export) => (self.export, self.notice) = (Some(export), None),
            Err(error) => self.notice = Some(Err(error)),
        }
    }

    pub fn follow_export(&mut self, context: &egui::Context) {
        let Some(export) = &self.export else { return };
        let share = *open(&export.progress);
        let mut cancel = false;
        egui::Window::new("Exporting")
            .anchor(egui::Align2::CENTER_BOTTOM, [0.0, -8.0])
            .collapsible(false)
            .resizable(false)
            .show(context, |ui| {
                let left = (share > 0.0)
                    .then(|| format!("{:.0} s left", export.started.elapsed().as_secs_f32() * (1.0 / share - 1.0)));
                ui.add(egui::ProgressBar::new(share).text(left.unwrap_or_default()));
                cancel = ui.button("Stop").clicked();
            });
        context.request_repaint_after(POLL);
        if let Some(export) = self.export.take_if(|export| cancel || export.thread.is_finished()) {
            self.notice = Some(export.finish(cancel));
        }
    }

    pub fn show_tracing(&mut self, ui: &egui::Ui, screen: egui::Rect) {
        let Some(tracing) = &mut self.tracing else { return };
        let size = screen.size() * (TRACED_WIDTH / screen.width()).min(1.0);
        let cubemap = self.sky.scene().camera.projection == crate::scene::Projection::Cubemap;
        let size = if cubemap { [size.x / 6.0; 2] } else { [size.x, size.y] }.map(|side| (side as u32).max(1));
        if tracing.subject.as_ref().is_none_or(|(scene, traced)| (scene, *traced) != (self.sky.scene(), size)) {
            tracing.restart(&self.sky, size);
        }
        if let Some((paths, image)) = open(&tracing.latest).take() {
            let image =
                egui::ColorImage::from_rgba_premultiplied([image.width() as usize, image.height() as usize], &image);
            (tracing.texture, tracing.paths) =
                (Some(ui.ctx().load_texture("traced", image, egui::TextureOptions::LINEAR)), paths);
        }
        if let Some(texture) = &tracing.texture {
            ui.painter().image(
                texture.id(),
                screen,
                egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
                egui::Color32::WHITE,
            );
        }
        ui.ctx().request_repaint_after(POLL);
    }
}
