//! The real window, on a virtual X display.

use crate::support::*;
use cloudmarch::Scene;
use std::io::{BufRead, BufReader};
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

#[test]
fn the_window_draws_answers_keys_saves_reloads_and_survives_resizing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sky.toml");
    let sky = scene("layer.0.kind=sheet wind.speed=0");
    std::fs::write(&file, sky.to_toml()).unwrap();
    let server = Command::new("Xvfb")
        .args("-displayfd 1 -screen 0 480x270x24 -nolisten tcp -fbdir".split(' '))
        .arg(folder.path())
        .stdout(Stdio::piped())
        .spawn();
    let mut server = Running(server.expect("this test needs Xvfb"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let xdotool = |arguments: &str| {
        let output = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &display)
            .output()
            .expect("this test needs xdotool");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    let mut app = Running(
        command(folder.path())
            .args(["sky.toml", "--quality", "high"])
            .env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .spawn()
            .unwrap(),
    );
    let find = || xdotool("search --onlyvisible --name ^cloudmarch");
    wait_until("the window opens", || !find().is_empty());
    let window = find();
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
