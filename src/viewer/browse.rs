//! The desktop's file chooser, which is open while the window goes on drawing.
//!
//! A blocking chooser would run a second event loop inside winit's callback, which aborts on macOS.

use super::mailbox::POLL;
use std::path::PathBuf;
use std::thread::JoinHandle;

#[derive(Default)]
pub struct Browser(Option<JoinHandle<Option<PathBuf>>>);

impl Browser {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    /// Opens it for a file to write, under a suggested name, or else for one to read.
    pub fn open(&mut self, to_write: Option<&str>) {
        let chooser = rfd::AsyncFileDialog::new();
        match to_write {
            Some(name) => self.await_choice(chooser.set_file_name(name).save_file()),
            None => self.await_choice(chooser.pick_file()),
        }
    }

    /// macOS wants the chooser begun on the main thread, and lets any thread wait for it.
    fn await_choice(&mut self, choice: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static) {
        self.0 = Some(std::thread::spawn(|| pollster::block_on(choice).map(|file| file.path().into())));
    }

    /// The file, once one has been chosen.
    pub fn chosen(&mut self, context: &egui::Context) -> Option<PathBuf> {
        if self.is_open() {
            context.request_repaint_after(POLL);
        }
        self.0.take_if(|thread| thread.is_finished())?.join().ok()?
    }
}
