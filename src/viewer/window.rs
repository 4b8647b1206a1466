//! The event loop.

use super::dialog::Leaving;
use super::editor::Editor;
use super::screen::Screen;
use cloudmarch::{Error, Result};
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

/// How often an idle window looks at its scene file.
const WATCH_INTERVAL: Duration = Duration::from_millis(300);
/// Devices that may fail in a row before the window gives up.
const MAX_FAILURES: u32 = 3;
/// A device has not failed "in a row" if it drew this many frames. Frames are not waited for, so a loss shows late.
const FRAMES_TO_TRUST: u32 = 10;

pub struct App {
    editor: Editor,
    screen: Option<Screen>,
    window: Option<(wgpu::Instance, Arc<Window>)>,
    title: String,
    next_frame: Option<Instant>,
    failures: u32,
    frames_since_failure: u32,
    /// Set when a signal asks the program to stop.
    pub stop: Arc<AtomicBool>,
    pub outcome: Result<()>,
}

impl App {
    pub fn new(editor: Editor) -> Self {
        Self {
            title: editor.document.title(),
            editor,
            screen: None,
            window: None,
            next_frame: None,
            failures: 0,
            frames_since_failure: 0,
            stop: Arc::default(),
            outcome: Ok(()),
        }
    }

    fn redraw(&mut self) -> Result<()> {
        let Some((instance, window)) = &self.window else { return Ok(()) };
        let mut screen = self.screen.take().map_or_else(|| Screen::new(instance, window, &self.editor), Ok)?;
        self.next_frame = Instant::now().checked_add(screen.frame(window, &mut self.editor)?);
        (self.screen, self.frames_since_failure) = (Some(screen), self.frames_since_failure.saturating_add(1));
        if self.frames_since_failure >= FRAMES_TO_TRUST {
            self.failures = 0;
        }
        if self.title != self.editor.document.title() {
            self.title = self.editor.document.title();
            window.set_title(&self.title);
        }
        Ok(())
    }

    fn give_up(&mut self, events: &ActiveEventLoop, error: Error) {
        self.outcome = Err(match error {
            Error::NoAdapter => Error::Window(format!("{error}; `cloudmarch render` needs none")),
            error => error,
        });
        events.exit();
    }

    /// Keeps unsaved edits in a file of their own, unless the user chose to quit without them.
    fn rescue_edits(&mut self) {
        if std::mem::replace(&mut self.editor.quit, true) {
            return;
        }
        let message = match self.editor.document.recover() {
            Some(Ok(path)) => format!("your unsaved edits are in {}", path.display()),
            Some(Err(error)) => format!("{error}; your unsaved scene was:\n{}", self.editor.document.scene.to_toml()),
            None => return,
        };
        // The terminal may be gone, and then `eprintln` would panic.
        drop(writeln!(std::io::stderr(), "cloudmarch: {message}"));
    }
}

/// A panic unwinds through here.
impl Drop for App {
    fn drop(&mut self) {
        self.rescue_edits();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes()
            .with_title(&self.title)
            .with_inner_size(winit::dpi::LogicalSize::new(1280, 720));
        match events.create_window(attributes) {
            Ok(window) => {
                let id = window.id();
                let descriptor =
                    wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(events.owned_display_handle()));
                (self.window, self.screen) = (Some((wgpu::Instance::new(descriptor), Arc::new(window))), None);
                // Keys typed while the window opens are queued, and need a screen to arrive at.
                self.window_event(events, id, WindowEvent::RedrawRequested);
            }
            Err(problem) => self.give_up(events, Error::Window(format!("cannot open a window: {problem}"))),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::RedrawRequested {
            if let Err(error) = self.redraw() {
                (self.failures, self.next_frame) = (self.failures + 1, Some(Instant::now() + WATCH_INTERVAL));
                self.frames_since_failure = 0;
                if self.failures >= MAX_FAILURES {
                    self.give_up(events, error);
                }
            }
            return;
        }
        match (&event, &mut self.screen, &self.window) {
            (WindowEvent::CloseRequested, ..) => self.editor.leave(Leaving::Quit),
            // egui would take Tab for moving the focus, which only dialogs need.
            (WindowEvent::KeyboardInput { event, is_synthetic, .. }, ..)
                if event.logical_key == NamedKey::Tab && self.editor.dialog.is_none() =>
            {
                self.editor.show_panel ^= event.state.is_pressed() && !event.repeat && !is_synthetic;
            }
            (_, Some(screen), Some((_, window))) => _ = screen.input.on_window_event(window, &event),
            _ => {}
        }
        self.next_frame = Some(Instant::now());
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.editor.quit {
            return events.exit();
        }
        if self.stop.load(Ordering::Relaxed) {
            return self.give_up(events, Error::Interrupted);
        }
        let now = Instant::now();
        let due = self.next_frame.take_if(|next| *next <= now).is_some() || self.editor.watch_files();
        if let Some((_, window)) = self.window.as_ref().filter(|_| due) {
            window.request_redraw();
        }
        events.set_control_flow(ControlFlow::WaitUntil(
            self.next_frame.map_or(now + WATCH_INTERVAL, |next| next.min(now + WATCH_INTERVAL)),
        ));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // On macOS, Quit in the Dock and logging out come straight here, and the program ends with no unwinding.
        self.rescue_edits();
        // The surface and the clipboard must go before the display does.
        (self.screen, self.window) = (None, None);
        if let Some(Err(error)) =
            self.editor.export.take().map(|export| export.finish(self.stop.load(Ordering::Relaxed)))
        {
            self.outcome = Err(error);
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::viewer::document::Document;
    use winit::platform::pump_events::EventLoopExtPumpEvents;
    use winit::platform::x11::EventLoopBuilderExtX11;

    #[test]
    fn a_lost_device_is_replaced_and_the_edits_stay() {
        // winit takes its display from the environment, so the test runs itself again inside one.
        if std::env::var_os("CLOUDMARCH_IN_XVFB").is_none() {
            let mut again = std::process::Command::new("xvfb-run");
            again.arg("-a").arg(std::env::current_exe().unwrap()).arg("a_lost_device").env("CLOUDMARCH_IN_XVFB", "1");
            return assert!(again.status().expect("this test needs xvfb-run").success());
        }
        let mut events = winit::event_loop::EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
        let document = Document::new(cloudmarch::Scene::preset("sheet").unwrap(), None);
        let mut app = App::new(Editor::new(document, None).unwrap());
        let mut run_until = |app: &mut App, done: fn(&App) -> bool| {
            let started = Instant::now();
            while !done(app) {
                events.pump_app_events(Some(WATCH_INTERVAL), app);
                assert!(app.outcome.is_ok() && started.elapsed().as_secs() < 180, "{:?}", app.outcome);
            }
        };
        run_until(&mut app, |app| app.screen.is_some());
        app.editor.document.scene.layers[0].height = 3456.0;
        app.screen.as_ref().unwrap().gpu.device.destroy();
        run_until(&mut app, |app| app.screen.is_none());
        run_until(&mut app, |app| app.screen.is_some());
        assert!(app.editor.document.has_unsaved() && app.editor.sky.scene().layers[0].height == 3456.0);
        app.editor.quit = true;
    }
}
