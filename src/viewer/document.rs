//! The scene being edited: its file, its undo history, and changes made to the file elsewhere.

use super::watch::Watch;
use cloudmarch::export::{Format, check_not_input, open_scene, write_whole};
use cloudmarch::{Error, Result, Scene, Sky};
use std::io::Write;
use std::path::{Path, PathBuf};

const UNDO_STEPS: usize = 200;

/// A scene file as it stood at one moment.
pub struct Version {
    pub text: String,
    pub scene: Scene,
}

impl Version {
    fn read(path: &Path) -> Result<Self> {
        let text = Scene::read_text(path)?;
        Ok(Self { scene: Scene::parse(&text, path)?, text })
    }
}

pub struct Document {
    pub scene: Scene,
    /// The scene file. A scene from a preset or an image has none.
    pub path: Option<PathBuf>,
    /// The scene as it was last opened or saved, and the file's text then, which Save revises.
    saved: Scene,
    text: Option<String>,
    /// Where a keyframed scene's move starts. The window's clock runs on from there, and is not saved.
    start: f64,
    watch: Watch,
    /// The scene at the last finished edit.
    settled: Scene,
    undo: Vec<Scene>,
    redo: Vec<Scene>,
}

/// `scene`, seen from where and when `view` is. Flying and the passing of time are not edits.
fn seen_from(scene: &Scene, view: &Scene) -> Scene {
    let mut scene = Scene { time: view.time, ..scene.clone() };
    (scene.camera.position, scene.camera.heading, scene.camera.pitch) =
        (view.camera.position, view.camera.heading, view.camera.pitch);
    scene
}

/// A scene that opens, and whose grids and maps do too.
pub fn read(path: &Path) -> Result<(Scene, Sky)> {
    open_scene(path).and_then(|scene| Sky::new(&scene).map(|sky| (scene, sky)))
}

impl Document {
    pub fn new(scene: Scene, path: Option<PathBuf>) -> Self {
        let path = path.filter(|path| Format::of(path).is_err());
        let mut watch = Watch::default();
        watch.changed(path.as_deref());
        // Flags may have changed the scene since it was read, and those changes are unsaved.
        let version = path.as_deref().and_then(|path| Version::read(path).ok());
        let (text, saved) = version.map_or((None, scene.clone()), |version| (Some(version.text), version.scene));
        Self {
            saved,
            text,
            start: scene.time,
            settled: scene.clone(),
            scene,
            path,
            watch,
            undo: Vec::new(),
            redo: Vec::new(),
        }
    }

    pub fn is_edited(&self) -> bool {
        seen_from(&self.saved, &self.scene) != self.scene
    }

    /// Whether closing would lose something: an edit, or a new view of a scene that has a file.
    pub fn has_unsaved(&self) -> bool {
        self.is_edited() || (self.path.is_some() && self.saved.camera != self.scene.camera)
    }

    pub fn title(&self) -> String {
        let name =
            self.path.as_deref().and_then(Path::file_name).map_or("untitled".into(), |name| name.to_string_lossy());
        format!("cloudmarch: {name}{}", if self.is_edited() { " *" } else { "" })
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        if Format::of(path).is_ok() {
            return Err(Error::Input("a scene is saved as .toml; Export writes images".into()));
        }
        check_not_input(path, self.scene.files())?;
        let time = if self.scene.keyframes.is_empty() { self.scene.time } else { self.start };
        let scene = Scene { time, ..self.scene.clone() };
        scene.validate()?;
        let text = self.text.as_ref().map_or_else(|| Ok(scene.to_toml_at(path)), |text| scene.revise(text, path))?;
        write_whole(path, |out| Ok(out.write_all(text.as_bytes())?))?;
        (self.saved, self.text, self.path, self.watch) = (scene, Some(text), Some(path.into()), Watch::default());
        self.watch.changed([path]);
        Ok(())
    }

    /// Writes unsaved edits under the first free name in the working folder, for when there is no way left to ask.
    pub fn recover(&mut self) -> Option<Result<PathBuf>> {
        let free = |folder: PathBuf| {
            (1..).map(|number| folder.join(format!("cloudmarch-recovered-{number}.toml"))).find(|path| !path.exists())
        };
        if !self.has_unsaved() {
            return None;
        }
        // A program started from a desktop may have a working folder that cannot be written.
        let folders = [PathBuf::new()].into_iter().chain(std::env::home_dir());
        let mut attempts = folders.filter_map(free).map(|path| self.save(&path).map(|()| path));
        attempts.next().map(|first| first.or_else(|error| attempts.next().unwrap_or(Err(error))))
    }

    /// Whether the file holds something that the window has not taken in, which saving would destroy.
    pub fn file_has_diverged(&self) -> bool {
        self.path.as_deref().is_some_and(|path| path.exists() && Scene::read_text(path).ok() != self.text)
    }

    /// The file's new version, or its error, once each time it changes on disk.
    pub fn changed_on_disk(&mut self) -> Option<Result<(Version, Sky)>> {
        let path = self.path.as_deref()?;
        let read = || Version::read(path).and_then(|version| Sky::new(&version.scene).map(|sky| (version, sky)));
        self.watch.changed([path]).then(read)
    }

    /// Whether a version differs from the last one by more than its comments and layout.
    pub fn is_news(&self, version: &Version) -> bool {
        version.scene != self.saved
    }

    /// Keeps the scene as it is being edited. The next Save revises this version of the file.
    pub fn overrule(&mut self, version: &Version) {
        (self.saved, self.text) = (version.scene.clone(), Some(version.text.clone()));
    }

    /// Takes the file's new scene. The view stays, unless the file moved it.
    pub fn reload(&mut self, version: &Version) {
        self.settle();
        let scene = &version.scene;
        let file_moved_view = seen_from(scene, &self.saved) != *scene;
        self.scene = if file_moved_view { scene.clone() } else { seen_from(scene, &self.scene) };
        self.start = scene.time;
        self.overrule(version);
    }

    /// Ends an edit, making all that changed since the last one a single undo step.
    pub fn settle(&mut self) {
        if seen_from(&self.settled, &self.scene) != self.scene {
            self.undo.push(std::mem::replace(&mut self.settled, self.scene.clone()));
            self.undo.drain(..self.undo.len().saturating_sub(UNDO_STEPS));
            self.redo.clear();
        }
    }

    /// Undoes the last edit, or redoes the last one undone.
    pub fn step(&mut self, back: bool) {
        self.settle();
        let (from, to) = if back { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        if let Some(scene) = from.pop() {
            self.scene = seen_from(&scene, &self.scene);
            to.push(std::mem::replace(&mut self.settled, scene));
        }
    }

    pub fn can_step(&self, back: bool) -> bool {
        !if back { &self.undo } else { &self.redo }.is_empty()
    }
}
