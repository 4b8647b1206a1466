//! `cloudmarch bench`

use super::options::{self, SceneOptions};
use super::output::{check_output, print};
use cloudmarch::export::write_whole;
use cloudmarch::glam::UVec2;
use cloudmarch::glam::dcamera::rh::{proj::directx, view};
use cloudmarch::scene::Camera;
use cloudmarch::{Gpu, HostCamera, Output, Quality, Renderer, Result, Scene, Sky, ViewportSettings, geometry, wgpu};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

const FRAME_SECONDS: f64 = 1.0 / 60.0;
const FLIGHT_SPEED: f64 = 100.0;
const TURN_RATE: f64 = 20.0;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Motion {
    /// Nothing moves
    Still,
    /// The clouds drift
    Wind,
    /// The camera also flies level at 100 m/s, turning 20°/s
    Fly,
}

#[derive(clap::Args)]
pub struct Options {
    /// How many frames, each 1/60 s of scene time
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// What moves
    #[arg(long, default_value = "fly")]
    motion: Motion,
    /// In pixels
    #[arg(long, value_name = "WxH", value_parser = options::size, default_value = "1920x1080")]
    size: UVec2,
    /// low, medium, high or ultra
    #[arg(long, default_value = "high")]
    quality: Quality,
    /// Time what a host engine runs: linear output over a depth buffer, and light for its own world
    #[arg(long, conflicts_with = "output")]
    embedded: bool,
    /// Save the last frame as a PNG
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scene: SceneOptions,
}

fn advance(scene: &mut Scene, motion: Motion) {
    if motion != Motion::Still {
        scene.time += FRAME_SECONDS;
    }
    if motion == Motion::Fly {
        let camera = &mut scene.camera;
        camera.position += geometry::direction(camera.heading, 0.0) * FLIGHT_SPEED * FRAME_SECONDS;
        camera.heading = (camera.heading + TURN_RATE * FRAME_SECONDS) % 360.0;
    }
}

fn host_camera(camera: &Camera, size: UVec2) -> HostCamera {
    let ahead = |pitch: f64| geometry::direction(camera.heading, camera.pitch + pitch);
    HostCamera {
        view_from_world: view::look_to_mat4(camera.position, ahead(0.0), ahead(90.0)),
        clip_from_view: directx::perspective_infinite_reverse(
            camera.fov.to_radians(),
            f64::from(size.x) / f64::from(size.y),
            0.1,
        ),
    }
}

pub fn run(options: &Options) -> Result<()> {
    let launched = Instant::now();
    let mut scene = options.scene.load()?;
    options.output.iter().try_for_each(|path| check_output(path, "png", options.scene.inputs(&scene)))?;
    let (sky, gpu) = (Sky::new(&scene)?, Gpu::new()?);
    let mut renderer = Renderer::with_sky(&gpu.device, &gpu.queue, sky)?;
    let (format, output) = match options.embedded {
        true => (wgpu::TextureFormat::Rgba16Float, Output::Linear),
        false => (wgpu::TextureFormat::Rgba8Unorm, Output::Display),
    };
    let depth = options.embedded.then(|| gpu.target(options.size, wgpu::TextureFormat::Depth32Float));
    let settings = ViewportSettings { depth, ..ViewportSettings::new(options.size.x, options.size.y, options.quality) };
    let mut viewport = renderer.viewport(settings, format, output)?;
    let mut lighting = options.embedded.then(|| renderer.host_lighting());
    let target = gpu.target(options.size, format);
    renderer.time_passes();

    let (mut times, mut passes, mut first_frame) = (Vec::new(), BTreeMap::new(), 0.0);
    for frame in 0..options.frames {
        let started = Instant::now();
        if frame > 0 {
            advance(&mut scene, options.motion);
        }
        renderer.set_scene(&scene)?;
        renderer.finish_compiling();
        gpu.run(|encoder| {
            renderer.prepare(encoder);
            lighting.iter_mut().for_each(|lighting| renderer.light_host(encoder, lighting));
            let camera = options.embedded.then(|| host_camera(&renderer.sky().scene().camera, options.size));
            renderer.draw(encoder, &mut viewport, &target, camera.as_ref())
        })?;
        let (milliseconds, timings) = (1000.0 * started.elapsed().as_secs_f64(), renderer.take_timings()?);
        if frame == 0 {
            first_frame = 1000.0 * launched.elapsed().as_secs_f64();
        }
        // The first frame has the driver's compiling in it, so it counts only when it is alone.
        if frame > 0 || options.frames == 1 {
            times.push(milliseconds);
            timings.into_iter().for_each(|(name, time)| *passes.entry(name).or_insert(0.0) += time);
        }
    }
    if let Some(path) = &options.output {
        let image = gpu.read_texture(target.texture())?;
        write_whole(path, |out| Ok(image.write_to(out, image::ImageFormat::Png)?))?;
    }

    passes.values_mut().for_each(|time| *time /= times.len() as f64);
    times.sort_by(f64::total_cmp);
    let (adapter, median, p99) = (gpu.adapter.get_info().name, times[times.len() / 2], times[times.len() * 99 / 100]);
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    let megabytes = gpu.device.generate_allocator_report().map(|report| report.total_allocated_bytes as f64 / 1e6);
    if options.json {
        return print(serde_json::json!({
            "adapter": adapter, "wall_ms_median": median, "wall_ms_mean": mean, "wall_ms_p99": p99, "first_frame_ms": first_frame,
            "gpu_memory_mb": megabytes, "passes": passes, "last_scene": scene.to_toml(),
        }));
    }
    print(format!(
        "{adapter}\nfirst frame {first_frame:.0} ms after launch\nframe: median {median:.2} ms, mean {mean:.2} ms, 99th percentile {p99:.2} ms"
    ))?;
    passes.iter().try_for_each(|(name, time)| print(format!("  {name:15}{time:9.3} ms")))?;
    megabytes.map_or(Ok(()), |megabytes| print(format!("GPU memory {megabytes:.0} MB")))
}
