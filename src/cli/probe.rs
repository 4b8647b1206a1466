//! `cloudmarch probe`

use super::options::{self, SceneOptions};
use super::output::print;
use cloudmarch::geometry::{Ray, Segment};
use cloudmarch::glam::DVec3;
use cloudmarch::{Gpu, Line, Meeting, Result, Sky};
use serde_json::json;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    Cpu,
    Gpu,
}

#[derive(clap::Args)]
pub struct Options {
    /// Where the line starts
    #[arg(long, value_name = "X,Y,Z", value_parser = options::vector, allow_hyphen_values = true)]
    from: DVec3,
    /// A ray's direction
    #[arg(long, value_name = "X,Y,Z", value_parser = options::vector, allow_hyphen_values = true, required_unless_present = "to")]
    dir: Option<DVec3>,
    /// A segment's end
    #[arg(long, value_name = "X,Y,Z", value_parser = options::vector, allow_hyphen_values = true, conflicts_with = "dir")]
    to: Option<DVec3>,
    /// Which twin answers
    #[arg(long, default_value = "cpu")]
    renderer: Method,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scene: SceneOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let sky = Sky::new(&options.scene.load()?)?;
    let line = match options.to {
        Some(to) => Line::Segment(Segment { from: options.from, to }),
        None => Line::Ray(Ray { origin: options.from, direction: options.dir.unwrap_or_default() }),
    };
    let probe = match options.renderer {
        Method::Cpu => sky.probe(&line)?,
        Method::Gpu => Gpu::new()?.probe(&sky, &line)?,
    };
    let sun = &sky.scene().sun;
    if options.json {
        let layers = probe.layers.iter().zip(&probe.passages).map(|(hit, passage)| {
            let mut layer = hit.map_or(json!({"hit": false}), |hit| {
                json!({
                    "hit": true, "t": hit.t, "point": hit.point.to_array(), "inside_region": hit.inside_region,
                    "noise": hit.noise, "density": hit.density,
                })
            });
            let meeting = |at: Meeting| json!({"t": at.t, "point": at.point.to_array(), "density": at.density});
            layer["cloud"] = passage.meeting.map(meeting).into();
            layer["optical_depth"] = passage.optical_depth.into();
            layer
        });
        return print(json!({
            "transmittance": probe.transmittance,
            "air_transmittance": probe.air_transmittance,
            "sun": {"azimuth": sun.azimuth, "elevation": sun.elevation, "transmittance": probe.sun_transmittance},
            "layers": layers.collect::<Vec<_>>(),
        }));
    }
    print(format!("transmittance {:.4}, and {:.4} of the air", probe.transmittance, probe.air_transmittance))?;
    print(format!(
        "sun: azimuth {:.2}°, elevation {:.2}°, transmittance {:.4}",
        sun.azimuth, sun.elevation, probe.sun_transmittance
    ))?;
    for (index, (hit, layer)) in probe.layers.iter().zip(&sky.scene().layers).enumerate() {
        let found = hit.map_or("no intersection".into(), |hit| hit.describe(layer));
        print(format!("layer {index} ({}): {found}\n  {}", layer.kind.name(), probe.passages[index].describe(layer)))?;
    }
    Ok(())
}
