//! What the tests share.

use cloudmarch::glam::{DVec3, Vec3};
use cloudmarch::{Gpu, Pass, Picture, Renderer, Scene, Sky, Still};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().expect("the GPU tests need an adapter"));

pub fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> =
        LazyLock::new(|| Mutex::new(Renderer::new(&GPU.device, &GPU.queue, &Scene::default()).unwrap()));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn go_on(_: f32) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// A CSV file's rows, without its header.
pub fn rows(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(data(name)).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(String::from).collect()).collect()
}

/// A scene from settings such as `layer.0.kind=cumulus sun.elevation=5`.
pub fn scene(settings: &str) -> Scene {
    with(&Scene::default(), settings)
}

pub fn with(scene: &Scene, settings: &str) -> Scene {
    let mut scene = scene.clone();
    for (key, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
        scene.set(key, value).unwrap();
    }
    scene
}

pub fn mask(width: u32, height: u32) -> Still {
    Still { pass: Pass::Transmittance, unfiltered: true, ..Still::new(width, height) }
}

pub fn on_gpu(scene: &Scene, still: Still) -> Picture {
    let mut renderer = renderer();
    renderer.set_scene(scene).unwrap();
    let picture = renderer.still(&still, &mut go_on).unwrap();
    GPU.check().unwrap();
    assert!(
        picture.pixels.iter().all(|pixel| pixel.is_finite() && pixel.min_element() >= 0.0),
        "bad pixels in\n{}",
        scene.to_toml()
    );
    picture
}

pub fn on_cpu(scene: &Scene, still: Still) -> Picture {
    cloudmarch::cpu::render(&Sky::new(scene).unwrap(), &still, &mut go_on).unwrap()
}

pub fn traced(scene: &Scene, still: Still, samples: u32) -> Picture {
    cloudmarch::trace::render(&Sky::new(scene).unwrap(), &Still { samples, ..still }, &mut go_on).unwrap()
}

pub fn luminance(pixel: Vec3) -> f32 {
    pixel.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

pub fn mean(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|&pixel| luminance(pixel)).sum::<f32>() / picture.pixels.len() as f32
}

pub fn row_means(picture: &Picture) -> Vec<f32> {
    let rows = picture.pixels.chunks(picture.size.x as usize);
    rows.map(|row| row.iter().map(|&pixel| luminance(pixel)).sum::<f32>() / row.len() as f32).collect()
}

/// The mean difference of two images' bytes.
pub fn byte_difference(a: &[u8], b: &[u8]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / a.len() as f32
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, share: f32) {
    assert!((value - expected).abs() <= share * expected.abs(), "{value} is not within {share} of {expected}");
}

pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cloudmarch"));
    command.current_dir(folder);
    command
}

/// The command with a Vulkan driver that resets at one submit. `tests/data/reset.c` is built into `loader_folder`.
#[cfg(target_os = "linux")]
pub fn command_with_reset(folder: &Path, loader_folder: &Path, submit: u32) -> Command {
    let system = Command::new("cc").arg("-print-file-name=libvulkan.so.1").output().expect("this test needs cc").stdout;
    let define = format!("-DSYSTEM_LOADER={:?}", String::from_utf8(system).unwrap().trim());
    let mut build = Command::new("cc");
    build.args(["-shared", "-fPIC", &define, "-o"]).args([loader_folder.join("libvulkan.so.1"), data("reset.c")]);
    assert!(build.status().unwrap().success());
    let mut command = command(folder);
    command.env("LD_LIBRARY_PATH", loader_folder).env("WGPU_BACKEND", "vulkan").env("RESET_AT", submit.to_string());
    command
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

pub fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

pub fn run(folder: &Path, arguments: &str) -> Output {
    command(folder).args(arguments.split_whitespace()).output().unwrap()
}

/// What a command prints, which must succeed.
#[track_caller]
pub fn output_of(folder: &Path, arguments: &str) -> String {
    let output = run(folder, arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// How many cases a random test tries. `CLOUDMARCH_ROUNDS` multiplies the usual number, for a long run.
pub fn cases(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("CLOUDMARCH_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.usize(..items.len())]
    }

    pub fn point(&mut self, reach: f64) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.between(-reach, reach)))
    }

    /// The text with a few characters replaced, dropped or doubled.
    pub fn mangle(&mut self, text: &str) -> String {
        let mut letters: Vec<char> = text.chars().collect();
        for _ in 0..self.0.usize(1..5) {
            let at = self.0.usize(..letters.len());
            let with = self.pick(&["", "9", "-", "/", " ", "\n", "é", "[", "\"", "=", "1e999", "nan", ".", "0"]);
            letters.splice(at..at + usize::from(self.0.bool()), with.chars());
        }
        letters.into_iter().collect()
    }
}
