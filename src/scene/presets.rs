//! The built-in skies.

use super::field::suggest;
use super::types::Scene;
use crate::{Error, Result};

/// A built-in sky.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    /// What [`Scene::preset`] takes.
    pub name: &'static str,
    text: &'static str,
}

impl Preset {
    /// One line on what it shows.
    pub fn description(&self) -> &'static str {
        self.text.lines().next().unwrap_or("").trim_start_matches("# ")
    }
}

macro_rules! presets {
    ($($name:literal),*) => { &[$(Preset { name: $name, text: include_str!(concat!("presets/", $name, ".toml")) }),*] };
}

/// Every built-in sky.
pub const PRESETS: &[Preset] = presets![
    "fair",
    "sheet",
    "towers",
    "overcast",
    "rain",
    "sunset",
    "storm",
    "mackerel",
    "cirrus",
    "halo",
    "fog",
    "moonlight",
    "above",
    "fly-through",
    "orbit"
];

impl Scene {
    /// One of [`PRESETS`], by name.
    pub fn preset(name: &str) -> Result<Self> {
        let preset = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            Error::Input(format!("no preset is called `{name}`; {}", suggest(name, PRESETS.iter().map(|p| p.name))))
        })?;
        Self::parse(preset.text, preset.name)
    }
}
