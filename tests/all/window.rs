//! The real window, on a virtual X display.

use crate::support::*;
use cloudmarch::Scene;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[track_caller]
fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !done() {
        assert!(started.elapsed() < Duration::from_secs(180), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(300));
    }
}

/// An X server, whose screen is a file in a folder.
struct Display {
    name: String,
    _server: Running,
}

impl Display {
    fn new(folder: &Path) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 480x270x24 -nolisten tcp -fbdir".split(' ')).arg(folder);
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("this test needs Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), _server: server }
    }

    fn start(&self, command: &mut Command) -> Running {
        Running(command.env("DISPLAY", &self.name).env_remove("WAYLAND_DISPLAY").spawn().unwrap())
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.name).output();
        String::from_utf8(output.expect("this test needs xdotool").stdout).unwrap().trim().to_owned()
    }

    fn window(&self) -> String {
        let find = || self.xdotool("search --onlyvisible --name ^cloudmarch");
        wait_until("the window opens", || !find().is_empty());
        find()
    }
}

#[test]
fn unsaved_edits_are_recovered_when_the_driver_keeps_resetting_or_a_signal_comes() {
    for resets_forever in [true, false] {
        let [folder, loader] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        std::fs::write(folder.path().join("sky.toml"), "# Mine.\n").unwrap();
        let display = Display::new(loader.path());
        let mut command = command_with_reset(folder.path(), loader.path(), 2);
        command.args(["sky.toml", "--seed", "41"]).envs(resets_forever.then_some(("RESET_ALWAYS", "1")));
        let mut app = display.start(&mut command);
        if !resets_forever {
            display.xdotool(&format!("windowsize {} 480 270", display.window()));
            // The reset comes by the second frame, so any after that are from a new device.
            let mut frames = std::collections::HashSet::new();
            wait_until("it draws on", || {
                frames.insert(std::fs::read(loader.path().join("Xvfb_screen0")).unwrap());
                frames.len() > 5
            });
            signal(&app.0, "TERM");
        }
        wait_until("it exits", || app.0.try_wait().unwrap().is_some());
        assert_eq!(app.0.wait().unwrap().code(), Some(1));
        let recovered = std::fs::read_to_string(folder.path().join("cloudmarch-recovered-1.toml")).unwrap();
        assert!(recovered.contains("# Mine.") && recovered.contains("seed = 41"), "{recovered}");
    }
}

#[test]
fn the_window_draws_answers_keys_saves_reloads_and_survives_resizing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sky.toml");
    let sky = scene("layer.0.kind=sheet wind.speed=0");
    std::fs::write(&file, sky.to_toml()).unwrap();
    let display = Display::new(folder.path());
    let xdotool = |arguments: &str| display.xdotool(arguments);
    let mut app = display.start(command(folder.path()).args(["sky.toml", "--quality", "high"]));
    let window = display.window();
    let shows = |what: &str, scene: &Scene| {
        let expected: Vec<u8> = on_gpu(scene, cloudmarch::Still::new(480, 270))
            .to_rgba8()
            .pixels()
            .flat_map(|pixel| [pixel[2], pixel[1], pixel[0]])
            .collect();
        wait_until(what, || {
            let screen = std::fs::read(folder.path().join("Xvfb_screen0")).unwrap();
            let shown: Vec<u8> =
                screen[screen.len() - 480 * 270 * 4..].chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
            byte_difference(&shown, &expected) < 1.5
        });
    };

    xdotool(&format!("windowsize {window} 480 270 windowmove {window} 0 0 windowfocus --sync {window} key space Tab"));
    shows("the sky is drawn", &sky);
    xdotool("key Prior Prior Prior minus");
    let edited = with(&sky, "layer.0.height=2300 layer.0.density=0.8");
    shows("the keys take effect", &edited);
    xdotool("keydown ctrl key s keyup ctrl");
    wait_until("the file is saved", || Scene::load(&file).unwrap().layers == edited.layers);

    for size in ["1 1", "9000 40", "480 270"] {
        xdotool(&format!("windowsize {window} {size} sleep 0.7"));
    }
    let rewritten = with(&edited, "seed=99");
    std::fs::write(&file, rewritten.to_toml()).unwrap();
    shows("the file is reloaded", &rewritten);
    assert!(app.0.try_wait().unwrap().is_none());
}
