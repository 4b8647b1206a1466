//! Opening, saving and exporting, and the questions that guard unsaved edits.

use super::browse::Browser;
use super::document::{self, Document, Version};
use super::editor::Editor;
use super::export::Export;
use super::widgets::{button, chooser};
use cloudmarch::scene::Projection;
use cloudmarch::{Pass, Quality, Scene, Still};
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
    path: String,
    projection: Projection,
    still: Still,
    absolute: bool,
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
    fn title(&self) -> &'static str {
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

    fn show(&mut self, ui: &mut Ui) {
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
fn path_field(ui: &mut Ui, browser: &mut Browser, path: &mut String, verb: &str, writes: bool) -> bool {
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

impl Editor {
    /// Goes ahead, after asking if that would lose anything.
    pub fn leave(&mut self, leaving: Leaving) {
        if matches!(self.dialog, Some(Dialog::Conflict(_))) {
            return;
        }
        if self.document.has_unsaved() {
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.go(leaving);
        }
    }

    fn go(&mut self, leaving: Leaving) {
        let opened = match leaving {
            Leaving::Quit => return self.quit = true,
            Leaving::Open(path) => document::read(&path).map(|(scene, sky)| {
                self.replace_sky(sky);
                Document::new(scene, Some(path))
            }),
            Leaving::Preset(name) => Scene::preset(name).map(|scene| Document::new(scene, None)),
        };
        match opened {
            Ok(document) => (self.document, self.notice, self.shot, self.outlining) = (document, None, None, None),
            Err(error) => self.notice = Some(Err(error)),
        }
    }

    pub fn save(&mut self, then: Option<Leaving>) {
        match self.document.path.clone() {
            Some(_) if self.document.file_has_diverged() => self.dialog = Some(Dialog::Diverged(then)),
            Some(path) => self.save_as(&path, then),
            None => self.dialog = Some(Dialog::SaveAs("sky.toml".into(), then)),
        }
    }

    fn save_as(&mut self, path: &Path, then: Option<Leaving>) {
        let saved = self.document.save(path).map(|()| format!("Saved {}", path.display()));
        let then = then.filter(|_| saved.is_ok());
        self.notice = Some(saved);
        then.into_iter().for_each(|leaving| self.go(leaving));
    }

    /// Shows a dialog's contents. True once it has been answered.
    fn dialog_contents(&mut self, ui: &mut Ui, dialog: &mut Dialog) -> bool {
        match dialog {
            Dialog::Open(path) => path_field(ui, &mut self.browser, path, "Open the file", false)
                .then(|| self.leave(Leaving::Open(path.trim().into()))),
            Dialog::SaveAs(path, then) => path_field(ui, &mut self.browser, path, "Save the file", true)
                .then(|| self.save_as(Path::new(path.trim()), then.take())),
            Dialog::Export(form) => {
                form.show(ui);
                ui.label("The extension picks the format: png, jpg, exr, hdr or ktx2.");
                let confirmed = path_field(ui, &mut self.browser, &mut form.path, "Write the image", true);
                let mut scene = self.document.scene.clone();
                scene.camera.projection = form.projection;
                confirmed
                    .then(|| self.start_export(Export::new(form.path.trim().into(), scene, form.still, form.absolute)))
                    .filter(|()| self.export.is_some())
            }
            Dialog::Unsaved(leaving) => {
                ui.label("This sky has changes that are not saved.");
                let saved = ui.button("Save them").clicked().then(|| self.save(Some(leaving.clone())));
                saved.or(ui.button("Discard them").clicked().then(|| self.go(leaving.clone())))
            }
            Dialog::Conflict(version) => {
                ui.label("The file was changed elsewhere, and you have edits that are not saved.");
                let loaded = ui.button("Load the file").clicked().then(|| self.document.reload(version));
                loaded.or(ui.button("Keep my edits").clicked().then(|| self.document.overrule(version)))
            }
            Dialog::Diverged(then) => {
                ui.label("The file was changed elsewhere. Saving over it would lose that change.");
                let elsewhere = ui.button("Save under another name").clicked();
                let path = self.document.path.clone().filter(|_| ui.button("Replace the file").clicked());
                let renamed = elsewhere.then(|| self.dialog = Some(Dialog::SaveAs("sky.toml".into(), then.take())));
                renamed.or(path.map(|path| self.save_as(&path, then.take())))
            }
        }
        .is_some()
    }

    pub fn dialogs(&mut self, context: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let modal = egui::Modal::new(egui::Id::unique("dialog")).show(context, |ui| {
            ui.heading(dialog.title());
            let answered = self.dialog_contents(ui, &mut dialog);
            if let Some(Err(error)) = self.notice.as_ref().filter(|_| matches!(dialog, Dialog::Export(_))) {
                ui.colored_label(ui.visuals().error_fg_color, error.to_string());
            }
            answered | ui.button("Cancel").clicked()
        });
        if !modal.inner && !modal.should_close() {
            self.dialog = Some(dialog);
        } else {
            // A chooser that is still open has nothing left to answer.
            self.browser = Browser::default();
        }
    }
}
