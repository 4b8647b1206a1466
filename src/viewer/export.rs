//! Writing an image on another thread.

use super::mailbox::{Mailbox, POLL, open, wanted};
use cloudmarch::export::Destination;
use cloudmarch::{Error, Gpu, Renderer, Result, Scene, Still};
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::Instant;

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
        let width = if scene.camera.projection == cloudmarch::scene::Projection::Cubemap { height } else { width };
        Self::new(free.unwrap_or_default(), scene.clone(), Still::new(width, height), false)
    }

    /// Waits for the file to be written, or for the worker to notice that it is cancelled.
    pub fn finish(self, cancel: bool) -> Result<String> {
        if cancel {
            drop(self.progress);
        }
        self.thread.join().unwrap_or_else(|_| Err(Error::Window("the export failed".into())))
    }

    /// Shows its progress. Once it is over, gives whether that is because it was cancelled.
    pub fn show(&self, context: &egui::Context) -> Option<bool> {
        let share = *open(&self.progress);
        let mut cancel = false;
        egui::Window::new("Exporting")
            .anchor(egui::Align2::CENTER_BOTTOM, [0.0, -8.0])
            .collapsible(false)
            .resizable(false)
            .show(context, |ui| {
                let left = (share > 0.0)
                    .then(|| format!("{:.0} s left", self.started.elapsed().as_secs_f32() * (1.0 / share - 1.0)));
                ui.add(egui::ProgressBar::new(share).text(left.unwrap_or_default()));
                cancel = ui.button("Stop").clicked();
            });
        context.request_repaint_after(POLL);
        (cancel || self.thread.is_finished()).then_some(cancel)
    }
}
