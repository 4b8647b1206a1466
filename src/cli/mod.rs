//! The command line. Results go to standard output, and progress and errors to standard error.

mod bench;
mod compare;
mod drawing;
mod numbering;
mod options;
mod output;
mod probe;
mod render;

use clap::{CommandFactory, Parser, Subcommand};
use cloudmarch::export::write_whole;
use cloudmarch::glam::{DVec3, UVec3};
use cloudmarch::scene::PRESETS;
use cloudmarch::{Error, Quality, Result, Sky};
use options::SceneOptions;
use output::{check_output, print};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  cloudmarch --preset sunset
  cloudmarch render --preset storm -o storm.png
  cloudmarch render --metar 'EDDM 211650Z 25012KT 9999 SCT035' --set camera.projection=equirect -o sky.exr
  cloudmarch probe --from 0,2,0 --dir 0,1,-2
  cloudmarch scene --preset mackerel > sky.toml";

/// Procedural clouds. With no command, opens a window.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    scene: SceneOptions,
    /// low, medium, high or ultra [default: whatever keeps the window fluid]
    #[arg(long)]
    quality: Option<Quality>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a finished image, with no display
    Render(render::Options),
    /// Follow one ray or segment through the layers
    Probe(probe::Options),
    /// Measure the GPU's picture against the CPU reference or the path tracer
    Compare(compare::Options),
    /// Time the window's frame path, with no display
    Bench(bench::Options),
    /// Print the complete scene as TOML
    Scene {
        #[command(flatten)]
        scene: SceneOptions,
        /// Print JSON instead
        #[arg(long)]
        json: bool,
    },
    /// Write a box of the scene's extinction as a Mitsuba .vol grid
    ExportVolume {
        #[command(flatten)]
        scene: SceneOptions,
        /// The .vol file
        #[arg(short, long)]
        output: PathBuf,
        /// The box's lowest corner, in metres
        #[arg(long, value_name = "X,Y,Z", value_parser = options::vector, allow_hyphen_values = true)]
        from: DVec3,
        /// The box's highest corner
        #[arg(long, value_name = "X,Y,Z", value_parser = options::vector, allow_hyphen_values = true)]
        to: DVec3,
        /// Cells along x, y and z
        #[arg(long, value_name = "XxYxZ", value_parser = options::sides::<3>, default_value = "128x64x128")]
        size: [u32; 3],
    },
    /// List the built-in skies
    Presets,
    /// List the graphics adapters
    Adapters,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let Some(command) = arguments.command else {
        crate::viewer::run(arguments.scene.load()?, arguments.scene.file, arguments.quality)?;
        return Ok(ExitCode::SUCCESS);
    };
    crate::viewer::signals::on_stop(|| {
        // The terminal may be gone, and then `eprintln` would panic.
        drop(writeln!(std::io::stderr(), "\ncloudmarch: {}", Error::Interrupted));
        crate::viewer::signals::exit_at_once();
    });
    match command {
        Command::Render(options) => render::run(&options)?,
        Command::Probe(options) => probe::run(&options)?,
        Command::Compare(options) => return compare::run(&options),
        Command::Bench(options) => bench::run(&options)?,
        Command::Scene { scene, json: true } => print(serde_json::json!(scene.load()?.to_table()))?,
        Command::Scene { scene, json: false } => print(scene.load()?.to_toml().trim_end())?,
        Command::ExportVolume { scene: source, output, from, to, size } => {
            let scene = source.load()?;
            check_output(&output, "vol", source.inputs(&scene))?;
            let grid = Sky::new(&scene)?.sample_grid(from.as_vec3(), to.as_vec3(), UVec3::from(size))?;
            write_whole(&output, |out| Ok(grid.write(out)?))?;
        }
        Command::Presets => {
            PRESETS.iter().try_for_each(|preset| print(format!("{:13}{}", preset.name, preset.description())))?
        }
        Command::Adapters => {
            let adapters = cloudmarch::adapters();
            adapters.first().ok_or(Error::NoAdapter)?;
            adapters
                .iter()
                .try_for_each(|info| print(format!("{} ({}, {:?})", info.name, info.backend, info.device_type)))?;
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "cloudmarch", &mut script);
            print(String::from_utf8_lossy(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub fn main() -> ExitCode {
    // wgpu reports a device that is lost during a wait by panicking. The library returns that as an error, which is
    // reported in its turn.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !cloudmarch::is_caught_device_loss(panic) {
            report(panic);
        }
    }));
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("cloudmarch: {error}");
        ExitCode::from(if error.is_bad_input() { 2 } else { 1 })
    })
}
