//! `cloudmarch render`

use super::drawing::{Job, Method, Painter};
use super::numbering::numbered;
use super::options::{self, SceneOptions};
use super::output::print;
use cloudmarch::export::{Destination, Existing, check_not_input, write_animation};
use cloudmarch::glam::UVec2;
use cloudmarch::scene::Projection;
use cloudmarch::{Error, Pass, Quality, Result, Scene, Sky, Still};
use std::ops::Range;
use std::path::PathBuf;

const MAX_FRAMES: u32 = 1_000_000;

#[derive(clap::Args)]
pub struct Options {
    /// The file: png, jpg, exr, hdr, ktx2 or gif. #### or %04d stands for a frame's number, and {face} for a cubemap's face
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// In pixels; for a cubemap, of one face [default: 1920x1080, or what suits the projection]
    #[arg(long, value_name = "WxH", value_parser = options::size)]
    size: Option<UVec2>,
    /// [default: gpu, or cpu if there is no adapter]
    #[arg(long)]
    renderer: Option<Method>,
    /// low, medium, high or ultra
    #[arg(long, default_value = "high")]
    quality: Quality,
    /// Paths per pixel for the tracer
    #[arg(long, value_name = "N", default_value_t = 64)]
    samples: u32,
    /// color, clouds, transmittance, depth or shadow
    #[arg(long, default_value = "color")]
    pass: Pass,
    /// Float formats hold cd/m², with no exposure
    #[arg(long)]
    absolute: bool,
    /// One ray through each pixel's centre, at full detail
    #[arg(long)]
    unfiltered: bool,
    /// Frames A up to but not including B; with no #### in FILE, an animated png or gif
    #[arg(long, value_name = "A..B", value_parser = frame_range)]
    frames: Option<Range<u32>>,
    /// Frames for each second of scene time
    #[arg(long, value_name = "F", default_value_t = 24.0, value_parser = rate, requires = "frames")]
    fps: f64,
    /// Frames a second at which an animation plays [default: --fps, or 24 if that is under 5]
    #[arg(long, value_name = "F", value_parser = rate, requires = "frames")]
    play_fps: Option<f64>,
    /// Leave numbered frames that are already finished; redraw damaged ones, and refuse those of another scene
    #[arg(long, requires = "frames")]
    skip_existing: bool,
    #[command(flatten)]
    scene: SceneOptions,
}

fn frame_range(text: &str) -> std::result::Result<Range<u32>, String> {
    let range =
        text.split_once("..").and_then(|(first, end)| Some(first.trim().parse().ok()?..end.trim().parse().ok()?));
    range
        .filter(|range| !range.is_empty() && range.end <= MAX_FRAMES)
        .ok_or(format!("expected A..B with A < B <= {MAX_FRAMES}"))
}

fn rate(text: &str) -> std::result::Result<f64, String> {
    text.parse()
        .ok()
        .filter(|rate| (1e-6..=1000.0).contains(rate))
        .ok_or("expected a number from 0.000001 to 1000".into())
}

fn describe_lamp(sky: &Sky) -> String {
    let (lamp, sun) = (sky.lamp(), &sky.scene().sun);
    let is_sun = lamp.direction.as_dvec3().distance(cloudmarch::geometry::direction(sun.azimuth, sun.elevation)) < 1e-4;
    format!(
        "{}: direction {:.4}, colour {:.3}, {:.digits$} lx, which is {:.4} in the exposed image",
        if is_sun { "sun" } else { "moon" },
        lamp.direction,
        lamp.color,
        lamp.illuminance,
        lamp.illuminance * sky.exposure(),
        digits = if lamp.illuminance < 100.0 { 4 } else { 0 }
    )
}

/// Whether a frame can be skipped. Another picture in its place may be somebody's work, so that is an error.
fn is_finished(destination: &Destination, scene: &Scene, still: &Still) -> Result<bool> {
    match destination.existing(scene, still) {
        Existing::Another => Err(Error::Input(format!(
            "{} is a picture of another scene, size or pass; move it, or leave out --skip-existing to replace it",
            destination.files()[0].display()
        ))),
        existing => Ok(existing == Existing::Finished),
    }
}

pub fn run(options: &Options) -> Result<()> {
    let scene = options.scene.load()?;
    let size = options.size.unwrap_or(scene.camera.projection.usual_size());
    let Options { quality, pass, unfiltered, samples, .. } = *options;
    let still = Still { quality, pass, unfiltered, samples, ..Still::new(size.x, size.y) };
    let frames = options.frames.clone().unwrap_or(0..1);
    let scene_at = |frame: u32| Scene { time: scene.time + f64::from(frame) / options.fps, ..scene.clone() };
    let name = |frame| options.frames.as_ref().and_then(|_| numbered(&options.output, frame));
    let destination =
        |frame| Destination::new(name(frame).unwrap_or(options.output.clone()), &scene, &still, options.absolute);
    let first = destination(frames.start)?;
    let still = first.suited(still);
    scene_at(frames.end - 1).validate()?;
    let check_spares_inputs = |destination: &Destination| {
        destination.files().iter().try_for_each(|file| check_not_input(file, options.scene.inputs(&scene)))
    };
    check_spares_inputs(&first)?;

    if options.frames.is_some() && name(0).is_none() {
        if options.skip_existing {
            return Err(Error::Input("--skip-existing needs #### in the file's name".into()));
        }
        let mut painter = Painter::new(options.renderer, &scene_at(frames.start))?;
        let mut job = Job::new(frames.len() as u32);
        let fps = options.play_fps.unwrap_or(if options.fps < 5.0 { 24.0 } else { options.fps });
        let pictures = frames.map(|frame| painter.paint_frame(scene_at, frame, &still, &mut job));
        return write_animation(&options.output, &scene, fps, pictures);
    }

    // Every frame is looked at before any is drawn, so that a refusal comes at once and changes nothing.
    let mut to_draw = Vec::new();
    for frame in frames.clone() {
        let destination = first.renamed(name(frame).unwrap_or(options.output.clone()));
        check_spares_inputs(&destination)?;
        if !(options.skip_existing && is_finished(&destination, &scene_at(frame), &still)?) {
            to_draw.push(frame);
        }
    }
    if options.skip_existing {
        eprintln!(
            "cloudmarch: skipped {} of {} frames, which were finished",
            frames.len() - to_draw.len(),
            frames.len()
        );
    }
    let Some(&first_frame) = to_draw.first() else { return Ok(()) };

    let mut painter = Painter::new(options.renderer, &scene_at(first_frame))?;
    let mut job = Job::new(to_draw.len() as u32);
    for frame in to_draw {
        let scene = scene_at(frame);
        destination(frame)?.write(&painter.paint_frame(scene_at, frame, &still, &mut job)?, &scene)?;
    }
    drop(job);
    let is_environment = !matches!(scene.camera.projection, Projection::Perspective | Projection::Orthographic);
    if options.frames.is_none() && pass.is_light() && (is_environment || !scene.sun.disc) {
        print(describe_lamp(&painter.sky))?;
    }
    Ok(())
}
