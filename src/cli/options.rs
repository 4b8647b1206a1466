//! The options that every command shares, and how their values are read.

use cloudmarch::glam::{DVec3, UVec2};
use cloudmarch::{Error, Result, Scene};
use std::path::{Path, PathBuf};

type Parsed<T> = std::result::Result<T, String>;

#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct SceneOptions {
    /// A scene file, or a PNG or EXR that cloudmarch wrote [default: the preset fair]
    #[arg(value_name = "SCENE")]
    pub file: Option<PathBuf>,
    /// A built-in sky, in place of a file
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    preset: Option<String>,
    /// A weather report, which sets the layers, precipitation, visibility and wind
    #[arg(long, value_name = "TEXT")]
    metar: Option<String>,
    /// Picks the clouds
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    /// Seconds of drift and growth
    #[arg(long, allow_hyphen_values = true)]
    time: Option<String>,
    /// The first layer's base, in metres
    #[arg(long, allow_hyphen_values = true)]
    height: Option<String>,
    /// Multiplies the first layer's extinction
    #[arg(long, allow_hyphen_values = true)]
    density: Option<String>,
    /// The first layer's share of the sky, from 0 to 1
    #[arg(long, allow_hyphen_values = true)]
    coverage: Option<String>,
    /// Any scene key, such as layer.0.thickness=600; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl SceneOptions {
    /// Every file that a loaded scene was read from.
    pub fn inputs<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = &'a Path> {
        self.file.as_deref().into_iter().chain(scene.files())
    }

    pub fn load(&self) -> Result<Scene> {
        let mut scene = match &self.file {
            Some(file) => cloudmarch::export::open_scene(file)?,
            None => Scene::preset(self.preset.as_deref().unwrap_or("fair"))?,
        };
        let report = self.metar.as_deref().map(cloudmarch::scene::Report::read).transpose()?;
        if let Some(report) = &report {
            scene.apply_report(report);
            report.assumptions().iter().for_each(|assumptions| eprintln!("cloudmarch: {assumptions}"));
            if self.file.is_none() && self.preset.is_none() {
                scene.stand_on_the_ground();
            }
        }
        let flags = [
            ("seed", &self.seed),
            ("time", &self.time),
            ("layer.0.height", &self.height),
            ("layer.0.density", &self.density),
            ("layer.0.coverage", &self.coverage),
        ];
        flags.iter().try_for_each(|(key, value)| value.as_ref().map_or(Ok(()), |value| scene.set(key, value)))?;
        let offset = scene.wind.offset;
        for setting in &self.set {
            let (key, value) = setting
                .split_once('=')
                .ok_or_else(|| Error::Input(format!("--set takes KEY=VALUE, not `{setting}`")))?;
            scene.set(key, value)?;
        }
        scene.validate()?;
        if let Some(report) = report.filter(|_| scene.wind.offset == offset) {
            scene.bring_reported_shower(&report)?;
        }
        Ok(scene)
    }
}

fn numbers<T: std::str::FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    text.split(separators).map(|part| part.trim().parse().ok()).collect::<Option<Vec<T>>>()?.try_into().ok()
}

pub fn vector(text: &str) -> Parsed<DVec3> {
    numbers(text, &[','])
        .map(DVec3::from)
        .filter(|vector| vector.is_finite())
        .ok_or("expected three numbers, such as 0,2,-100".into())
}

pub fn sides<const N: usize>(text: &str) -> Parsed<[u32; N]> {
    numbers(text, &['x', 'X', '×']).ok_or(format!("expected {N} whole numbers joined by x"))
}

pub fn size(text: &str) -> Parsed<UVec2> {
    let size = sides(text)?.into();
    cloudmarch::check_size(size).map(|()| size).map_err(|error| error.to_string())
}
