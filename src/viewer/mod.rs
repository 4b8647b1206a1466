//! The window. It is part of the command, so it has only the library's public interface.

mod controls;
mod dialogs;
mod document;
mod editor;
mod export;
mod governor;
mod input;
mod mailbox;
mod overlay;
mod panel;
mod screen;
#[cfg(test)]
mod tests;
mod tracing;
mod widgets;
mod window;

use cloudmarch::{Error, Quality, Result, Scene};
use std::path::PathBuf;

/// Opens the window and runs until it is closed.
///
/// `file` is where the scene came from. With no `quality`, the window picks one that keeps it fluid.
pub fn run(scene: Scene, file: Option<PathBuf>, quality: Option<Quality>) -> Result<()> {
    let editor = editor::Editor::new(document::Document::new(scene, file), quality)?;
    let events = winit::event_loop::EventLoop::new().map_err(|_| {
        Error::Window("cannot open a window, as there is no display; `cloudmarch render -o sky.png` needs none".into())
    })?;
    let mut app = window::App::new(editor);
    events.run_app(&mut app).map_err(|problem| Error::Window(problem.to_string()))?;
    app.outcome
}
