//! The scene being edited: its file, its undo history, and changes made to the file elsewhere.

use cloudmarch::export::{Format, open_scene, write_whole};
use cloudmarch::{Error, Result, Scene, Sky};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const UNDO_STEPS: usize = 200;

pub struct Document {
    pub scene: Scene,
    /// The scene file. A scene from a preset or an image has none.
    pub path: Option<PathBuf>,
    /// The scene as it was last opened or saved.
    saved: Scene,
    stamp: Option<(SystemTime, u64)>,
    /// The scene at the last finished edit.
    settled: Scene,
    undo: Vec<Scene>,
    redo: Vec<Scene>,
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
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
        let stamp = path.as_deref().and_then(stamp);
        // Flags may have changed the scene since it was read, and those changes are unsaved.
        let saved = path.as_deref().and_then(|path| open_scene(path).ok()).unwrap_or_else(|| scene.clone());
        Self { saved, settled: scene.clone(), scene, path, stamp, undo: Vec::new(), redo: Vec::new() }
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
        self.scene.validate()?;
        write_whole(path, |out| Ok(out.write_all(self.scene.to_toml_at(path).as_bytes())?))?;
        (self.saved, self.path, self.stamp) = (self.scene.clone(), Some(path.into()), stamp(path));
        Ok(())
    }

    /// The file's new scene, or its error, once each time it changes on disk.
    pub fn changed_on_disk(&mut self) -> Option<Result<(Scene, Sky)>> {
        let path = self.path.as_deref()?;
        let now = Some(stamp(path)?);
        (std::mem::replace(&mut self.stamp, now) != now).then(|| read(path))
    }

    /// Takes the file's new scene. The view stays, unless the file moved it.
    pub fn reload(&mut self, scene: Scene) {
        self.settle();
        let file_moved_view = seen_from(&scene, &self.saved) != scene;
        self.scene = if file_moved_view { scene.clone() } else { seen_from(&scene, &self.scene) };
        self.saved = scene;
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
