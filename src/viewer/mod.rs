//! The window. It is part of the command, so it has only the library's public interface.

mod browse;
mod controls;
mod dialog;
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
mod shot;
pub mod signals;
#[cfg(test)]
mod tests;
mod tracing;
mod watch;
mod widgets;
mod window;

use cloudmarch::{Error, Quality, Result, Scene};
use std::path::PathBuf;

/// Opens the window and runs until it is closed.
///
/// `file` is where the scene came from. With no `quality`, the window picks one that keeps it fluid.
pub fn run(scene: Scene, file: Option<PathBuf>, quality: Option<Quality>) -> Result<()> {
    let editor = editor::Editor::new(document::Document::new(scene, file), quality)?;
    let mut builder = winit::event_loop::EventLoop::builder();
    // The default menu's Quit ends the program with no chance to ask about unsaved edits. Cmd+Q is a key like any other.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let events = builder.build().map_err(|_| {
        Error::Window("cannot open a window, as there is no display; `cloudmarch render -o sky.png` needs none".into())
    })?;
    let mut app = window::App::new(editor);
    let stop = app.stop.clone();
    // The window answers within a frame. If it has hung, a second signal ends it.
    signals::on_stop(move || {
        if stop.swap(true, std::sync::atomic::Ordering::Relaxed) {
            signals::exit_at_once();
        }
    });
    events.run_app(&mut app).map_err(|problem| Error::Window(problem.to_string()))?;
    std::mem::replace(&mut app.outcome, Ok(()))
}
