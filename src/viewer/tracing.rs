//! The path tracer's picture, refined on other threads.

use super::mailbox::{Mailbox, POLL, open, wanted};
use cloudmarch::{Picture, Result, Scene, Sky, Still, trace};

/// The picture is at most this wide.
const TRACED_WIDTH: f32 = 640.0;
/// Before it come previews with this many times fewer pixels each way, so that something shows at once.
const PREVIEW_SHRINKS: [u32; 4] = [16, 8, 4, 2];

#[derive(Default)]
pub struct Tracing {
    /// The scene and size being traced.
    subject: Option<(Scene, [u32; 2])>,
    latest: Mailbox<Option<(u32, image::RgbaImage)>>,
    texture: Option<egui::TextureHandle>,
    paths: u32,
}

fn refine(sky: &Sky, [width, height]: [u32; 2], latest: &Mailbox<Option<(u32, image::RgbaImage)>>) -> Result<()> {
    for shrink in PREVIEW_SHRINKS {
        let still = Still { samples: 1, ..Still::new(width.div_ceil(shrink), height.div_ceil(shrink)) };
        let preview = trace::render(sky, &still, &mut |_| wanted(latest))?;
        *open(latest) = Some((0, preview.to_rgba8()));
    }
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
        match self.paths {
            0 => "path tracer: a coarse preview".into(),
            paths => format!("path tracer: {paths} paths a pixel"),
        }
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

    /// Paints the latest picture of this sky over the screen.
    pub fn show(&mut self, sky: &Sky, ui: &egui::Ui, screen: egui::Rect) {
        let size = screen.size() * (TRACED_WIDTH / screen.width()).min(1.0);
        let cubemap = sky.scene().camera.projection == cloudmarch::scene::Projection::Cubemap;
        let size = if cubemap { [size.x / 6.0; 2] } else { [size.x, size.y] }.map(|side| (side as u32).max(1));
        if self.subject.as_ref().is_none_or(|(scene, traced)| (scene, *traced) != (sky.scene(), size)) {
            self.restart(sky, size);
        }
        if let Some((paths, image)) = open(&self.latest).take() {
            let image =
                egui::ColorImage::from_rgba_premultiplied([image.width() as usize, image.height() as usize], &image);
            (self.texture, self.paths) =
                (Some(ui.ctx().load_texture("traced", image, egui::TextureOptions::LINEAR)), paths);
        }
        if let Some(texture) = &self.texture {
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
