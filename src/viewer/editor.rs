//! Everything that the window knows, apart from the GPU.

use super::browse::Browser;
use super::dialog::{Dialog, Leaving};
use super::document::Document;
use super::export::Export;
use super::shot::Shot;
use super::tracing::Tracing;
use super::watch::Watch;
use cloudmarch::{Quality, Result, Scene, Sky};

pub struct Editor {
    pub document: Document,
    /// The last scene that could be drawn.
    pub sky: Sky,
    /// The scene that the sky was last brought up to date with.
    prepared: Option<Scene>,
    /// The maps and grids that the sky was made from.
    assets: Watch,
    pub browser: Browser,
    pub selected: usize,
    pub paused: bool,
    pub show_panel: bool,
    pub show_help: bool,
    /// Whether clicks add points to the selected layer's region, and the points so far.
    pub outlining: Option<Vec<glam::DVec2>>,
    pub shot: Option<Shot>,
    pub dialog: Option<Dialog>,
    pub export: Option<Export>,
    pub tracing: Option<Tracing>,
    /// `None` lets the window choose.
    pub quality: Option<Quality>,
    pub flight_speed: f64,
    pub metar: String,
    /// The last thing done, or the last thing that failed.
    pub notice: Option<Result<String>>,
    /// Why the scene as it stands cannot be drawn.
    pub fault: Option<String>,
    pub readout: String,
    pub quit: bool,
}

impl Editor {
    pub fn new(document: Document, quality: Option<Quality>) -> Result<Self> {
        let mut assets = Watch::default();
        assets.changed(document.scene.files());
        Ok(Self {
            assets,
            browser: Browser::default(),
            sky: Sky::new(&document.scene)?,
            prepared: None,
            document,
            selected: 0,
            paused: false,
            show_panel: true,
            show_help: false,
            outlining: None,
            shot: None,
            dialog: None,
            export: None,
            tracing: None,
            quality,
            flight_speed: 300.0,
            metar: String::new(),
            notice: None,
            fault: None,
            readout: String::new(),
            quit: false,
        })
    }

    pub fn start_export(&mut self, export: Result<Export>) {
        match export {
            Ok(export) => (self.export, self.notice) = (Some(export), None),
            Err(error) => self.notice = Some(Err(error)),
        }
    }

    pub fn time_runs(&self) -> bool {
        !self.paused && self.tracing.is_none()
    }

    /// One frame of the interface, `seconds` after the last.
    pub fn frame(&mut self, ui: &mut egui::Ui, seconds: f64) {
        let (context, screen) = (ui.ctx().clone(), ui.max_rect());
        if self.time_runs() {
            self.document.scene.time += seconds;
        }
        self.watch_files();
        if let Some(file) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.leave(Leaving::Open(file));
        }
        if self.dialog.is_none() && !context.text_edit_focused() {
            self.keys(&context, seconds);
        }
        self.tracing.iter_mut().for_each(|tracing| tracing.show(&self.sky, ui, screen));
        self.sky_pointer(ui, screen);
        self.overlay(ui, screen);
        if self.show_panel {
            self.panel(&context, screen);
        }
        self.help(&context);
        self.dialogs(&context);
        if let Some(cancel) = self.export.as_ref().and_then(|export| export.show(&context)) {
            self.notice = self.export.take().map(|export| export.finish(cancel));
        }
        self.messages(&context);

        self.selected = self.selected.min(self.document.scene.layers.len().saturating_sub(1));
        if !context.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
            self.document.settle();
        }
        // A fault may be a missing file, which can turn up at any time.
        if self.fault.is_some() || self.prepared.as_ref() != Some(&self.document.scene) {
            self.fault = self.sky.update(&self.document.scene).err().map(|error| error.to_string());
            self.prepared = Some(self.document.scene.clone());
        }
    }

    /// Takes in what has changed on disk: the scene file, or its maps and grids. True if anything has.
    pub fn watch_files(&mut self) -> bool {
        if self.dialog.is_some() {
            return false;
        }
        if self.assets.changed(self.document.scene.files()) {
            self.notice = Some(Sky::new(&self.document.scene).map(|sky| {
                self.replace_sky(sky);
                "Reloaded the maps and grids".into()
            }));
            return true;
        }
        match self.document.changed_on_disk() {
            None => return false,
            Some(Err(error)) => self.notice = Some(Err(error)),
            Some(Ok((version, _))) if self.document.is_edited() && self.document.is_news(&version) => {
                self.dialog = Some(Dialog::Conflict(Box::new(version)));
            }
            Some(Ok((version, _))) if self.document.is_edited() => {
                self.document.overrule(&version);
                self.notice = None;
            }
            Some(Ok((version, sky))) => {
                self.replace_sky(sky);
                self.document.reload(&version);
                self.notice = Some(Ok("Reloaded the file".into()));
            }
        }
        true
    }

    /// Takes a sky whose files may differ though its scene does not, and forgets what was worked out from the last.
    pub fn replace_sky(&mut self, sky: Sky) {
        (self.sky, self.prepared) = (sky, None);
        self.tracing.iter_mut().for_each(|tracing| *tracing = Tracing::default());
        self.shot.iter_mut().for_each(Shot::forget);
    }
}
