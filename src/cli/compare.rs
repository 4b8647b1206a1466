//! `cloudmarch compare`

use super::drawing::{Job, Method, Painter};
use super::options::{self, SceneOptions};
use super::output::{check_output, print};
use cloudmarch::export::write_whole;
use cloudmarch::glam::UVec2;
use cloudmarch::{Difference, Pass, Picture, Quality, Result, Scene, Still};
use image::{GenericImage, RgbaImage};
use std::path::PathBuf;
use std::process::ExitCode;

/// Under this mean difference of transmittance between blocks, two renderers have drawn the same clouds.
const SAME_CLOUDS: f32 = 0.05;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Against {
    Cpu,
    Trace,
}

#[derive(clap::Args)]
pub struct Options {
    /// The other renderer
    #[arg(long, default_value = "cpu")]
    against: Against,
    /// A PNG of the GPU's picture, the other, and their difference times 8
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// In pixels [default: 320x180 against cpu, 160x96 against trace]
    #[arg(long, value_name = "WxH", value_parser = options::size)]
    size: Option<UVec2>,
    /// low, medium, high or ultra
    #[arg(long, default_value = "high")]
    quality: Quality,
    /// Paths per pixel for the tracer
    #[arg(long, value_name = "N", default_value_t = 128)]
    samples: u32,
    /// The error past which the exit status is 1 [default: a mean of 1/255 against cpu, 15% in blocks against trace]
    #[arg(long, value_parser = fraction)]
    tolerance: Option<f32>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scene: SceneOptions,
}

fn fraction(text: &str) -> std::result::Result<f32, String> {
    let spelled = text.replace('%', "/100");
    let (over, under) = spelled.split_once('/').unwrap_or((&spelled, "1"));
    let value = over.trim().parse::<f32>().ok().zip(under.trim().parse::<f32>().ok()).map(|(over, under)| over / under);
    value
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("expected a share from 0 to 1, such as 0.1, 10% or 2/255".into())
}

fn contact_sheet(ours: &Picture, theirs: &Picture) -> image::ImageResult<RgbaImage> {
    let (ours, theirs) = (ours.to_rgba8(), theirs.to_rgba8());
    let difference = RgbaImage::from_fn(ours.width(), ours.height(), |x, y| {
        let apart = |channel: usize| ours[(x, y)][channel].abs_diff(theirs[(x, y)][channel]).saturating_mul(8);
        image::Rgba([apart(0), apart(1), apart(2), 255])
    });
    let mut sheet = RgbaImage::new(3 * ours.width(), ours.height());
    [&ours, &theirs, &difference]
        .into_iter()
        .zip(0..)
        .try_for_each(|(panel, index)| sheet.copy_from(panel, index * ours.width(), 0))?;
    Ok(sheet)
}

/// The tracer's picture, and the block error that its noise alone would give.
fn trace_in_halves(tracer: &mut Painter, scene: &Scene, still: &Still, job: &mut Job) -> Result<(Picture, f32)> {
    let half = Still { samples: still.samples.div_ceil(2), ..*still };
    let mut picture = tracer.paint(scene, &half, job)?;
    tracer.batch += 1;
    let second = tracer.paint(scene, &half, job)?;
    let noise = 0.5 * Difference::between(&picture, &second).blocks;
    picture.pixels.iter_mut().zip(second.pixels).for_each(|(pixel, second)| *pixel = pixel.midpoint(second));
    Ok((picture, noise))
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let mut scene = options.scene.load()?;
    options.output.iter().try_for_each(|path| check_output(path, "png", options.scene.inputs(&scene)))?;
    let traced = options.against == Against::Trace;
    // The disc would outweigh the whole sky in a sum of luminance.
    scene.sun.disc &= !traced;
    let size = options.size.unwrap_or(if traced { UVec2::new(160, 96) } else { UVec2::new(320, 180) });
    let still = Still { quality: options.quality, samples: options.samples, ..Still::new(size.x, size.y) };
    let mut gpu = Painter::new(Some(Method::Gpu), &scene)?;
    let mut other = Painter::new(Some(if traced { Method::Trace } else { Method::Cpu }), &scene)?;
    let mut job = Job::new(4 + u32::from(traced));
    let ours = gpu.paint(&scene, &still, &mut job)?;
    let (theirs, noise) = if traced {
        trace_in_halves(&mut other, &scene, &still, &mut job)?
    } else {
        (other.paint(&scene, &still, &mut job)?, 0.0)
    };
    let mask = Still { pass: Pass::Transmittance, ..still };
    let masks = [gpu.paint(&scene, &mask, &mut job)?, other.paint(&scene, &mask, &mut job)?];
    let shape = Difference::between(&masks[0], &masks[1]).absolute_blocks;
    drop(job);
    let light = Difference::between(&ours, &theirs);
    if let Some(path) = &options.output {
        write_whole(path, |out| Ok(contact_sheet(&ours, &theirs)?.write_to(out, image::ImageFormat::Png)?))?;
    }

    let (error, tolerance) = if traced {
        (light.blocks, options.tolerance.unwrap_or(0.15))
    } else {
        (light.mean, options.tolerance.unwrap_or(1.0 / 255.0))
    };
    let passed = error <= tolerance;
    if options.json {
        print(serde_json::json!({
            "passed": passed, "error": error, "tolerance": tolerance, "mean": light.mean, "p99": light.p99,
            "block_error": light.blocks, "brightness": light.brightness, "worst_block": light.worst_block.to_array(),
            "transmittance_error": shape, "noise": noise,
        }))?;
    } else {
        print(format!(
            "displayed pixels: mean {:.2}/255, 99th percentile {:.0}/255",
            255.0 * light.mean,
            255.0 * light.p99
        ))?;
        print(format!(
            "luminance: block error {:.1}%, worst at pixel {}; the GPU is {:.3} times as bright",
            100.0 * light.blocks,
            light.worst_block,
            light.brightness
        ))?;
        if traced {
            let advice = if 2.0 * noise > light.blocks { ", so much of that is noise; raise --samples" } else { "" };
            print(format!("the tracer's noise alone gives about {:.1}%{advice}", 100.0 * noise))?;
        }
        let cause = if shape < SAME_CLOUDS { "agree, so any difference is in their light" } else { "differ in shape" };
        print(format!("transmittance: blocks differ by {shape:.3}; the clouds {cause}"))?;
        print(if passed { "within tolerance" } else { "past tolerance" })?;
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
