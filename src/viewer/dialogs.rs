//! Opening, saving and exporting, and the questions that guard unsaved edits.

use super::browse::Browser;
use super::dialog::{Dialog, Leaving, path_field};
use super::document::{self, Document};
use super::editor::Editor;
use super::export::Export;
use cloudmarch::Scene;
use egui::Ui;
use std::path::Path;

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
