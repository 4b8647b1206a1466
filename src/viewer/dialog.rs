//! Which dialog is open, and what it holds.

use super::browse::Browser;
use super::document::Version;
use super::widgets::{button, chooser};
use cloudmarch::scene::Projection;
use cloudmarch::{Pass, Quality, Still};
use egui::Ui;
use std::path::{Path, PathBuf};

/// Something that would drop the scene being edited.
#[derive(Clone)]
pub enum Leaving {
    Quit,
    Open(PathBuf),
    Preset(&'static str),
}

pub struct ExportForm {
    pub path: String,
    pub projection: Projection,
    pub still: Still,
    pub absolute: bool,
}

pub enum Dialog {
    Open(String),
    /// The path typed, and what to go on to once it is saved.
    SaveAs(String, Option<Leaving>),
    Export(ExportForm),
    Unsaved(Leaving),
    /// The file has changed to this while there are edits.
    Conflict(Box<Version>),
    /// Saving would destroy a change made elsewhere. It holds what to go on to afterwards.
    Diverged(Option<Leaving>),
}

impl Dialog {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open(_) => "Open a sky",
            Self::SaveAs(..) => "Save the sky",
            Self::Export(_) => "Export an image",
            Self::Unsaved(_) => "Unsaved changes",
            Self::Conflict(_) | Self::Diverged(_) => "The file has changed",
        }
    }
}

impl ExportForm {
    pub fn new(projection: Projection) -> Self {
        let size = projection.usual_size();
        Self { path: "sky.png".into(), projection, still: Still::new(size.x, size.y), absolute: false }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let before = self.projection;
        chooser(
            ui,
            "projection",
            "How directions map to pixels.",
            &mut self.projection,
            Projection::ALL,
            Projection::name,
        );
        if self.projection != before {
            self.still.size = self.projection.usual_size();
        }
        ui.horizontal(|ui| {
            let (usual, size) = (self.projection.usual_size(), &mut self.still.size);
            let free = matches!(self.projection, Projection::Perspective | Projection::Orthographic);
            for (side, name) in ["wide", "high"].into_iter().enumerate() {
                let field = ui.add(egui::DragValue::new(&mut size[side]).range(1..=16_384).suffix(" px"));
                if field.changed() && !free {
                    size[1 - side] = (size[side] * usual[1 - side] / usual[side]).max(1);
                }
                field
                    .labelled_by(ui.label(name).id)
                    .on_hover_text("A panorama keeps its shape. A cubemap's size is one face's.");
            }
        });
        chooser(ui, "pass", "What the pixels hold.", &mut self.still.pass, Pass::ALL, Pass::name);
        chooser(ui, "quality", "More is smoother and slower.", &mut self.still.quality, Quality::ALL, Quality::name);
        ui.checkbox(&mut self.absolute, "absolute").on_hover_text("EXR and HDR files hold cd/m², with no exposure.");
    }
}

/// A field for a path. True once the user has confirmed it; a file that would be lost takes a click on Replace.
pub fn path_field(ui: &mut Ui, browser: &mut Browser, path: &mut String, verb: &str, writes: bool) -> bool {
    let field = ui.horizontal(|ui| {
        let label = ui.label("File");
        let field = ui.text_edit_singleline(path).labelled_by(label.id);
        if button(ui, !browser.is_open(), "Browse", "Use the desktop's file chooser, if it has one.") {
            browser.open(writes.then_some(path));
        }
        if let Some(chosen) = browser.chosen(ui.ctx()) {
            *path = chosen.display().to_string();
        }
        field
    });
    if let Ok(whole) = std::path::absolute(path.trim()) {
        ui.weak(whole.display().to_string());
    }
    let replaces =
        writes && [path.trim(), &path.trim().replace("{face}", "px")].iter().any(|path| Path::new(path).exists());
    let entered = field.inner.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if !entered && ui.memory(|memory| memory.focused().is_none()) {
        field.inner.request_focus();
    }
    ui.button(if replaces { "Replace the file" } else { verb }).clicked() || (entered && !replaces)
}
