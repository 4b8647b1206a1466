//! Every scene key, declared once for the file, the flags, the panel and the errors.

use super::field::{Field, Parsed, Range, suggest};
use super::layer::{Kind, Layer};
use super::limits::MAX_LAYERS;
use super::types::{Camera, Moon, Scene, Sun, Wind, World};
use super::value::Value;
use crate::{Error, Result};
use toml::Value as Toml;

/// How a key gets from one value to another, between keyframes or in a [blend](Scene::blend).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    /// In a straight line.
    Linear,
    /// The same, but a blend of two scenes turns the short way round.
    Bearing,
    /// The same, but a blend of two scenes moves it by equal ratios.
    Ratio,
    /// It cannot be keyed, and a blend switches it half-way.
    Never,
}

/// What a change to a key does to the frames that a real-time view has gathered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Invalidates {
    /// Nothing: reprojection follows it, or it is applied after the frames are gathered.
    Nothing,
    /// They are dropped if it moves by more than this in one frame. The steps are set by eye, to be hardly seen.
    HistoryPast(f64),
}

/// One key of a table whose values live in a `T`.
pub struct Key<T> {
    /// Its name in the file.
    pub name: &'static str,
    /// Its unit, or nothing.
    pub unit: &'static str,
    /// One sentence on what it does.
    pub help: &'static str,
    /// The numbers that it allows.
    pub range: Range,
    /// The part of the range that a slider covers.
    pub usual: Range,
    /// Whether this `T` has the key: not every kind of layer has them all.
    pub applies: fn(&T) -> bool,
    /// How it moves between two values.
    pub blend: Blend,
    /// What a change to it makes stale.
    pub invalidates: Invalidates,
    read: fn(&mut T, &Toml, &Range) -> Parsed<()>,
    value: fn(&T) -> Option<Value>,
}

impl<T> Key<T> {
    /// Its value, unless it is unset or does not apply.
    pub fn get(&self, table: &T) -> Option<Value> {
        (self.applies)(table).then(|| (self.value)(table))?
    }

    /// Its value, if that is one number.
    pub fn number(&self, table: &T) -> Option<f64> {
        self.get(table)?.number()
    }

    /// Sets it to one number.
    pub fn set_number(&self, table: &mut T, value: f64) -> Result<()> {
        (self.read)(table, &value.into(), &self.range).map_err(|problem| Error::key(self.name, problem))
    }

    const fn numbers(self, unit: &'static str, range: Range, usual: Range) -> Self {
        Self { unit, range, usual, blend: Blend::Linear, ..self }
    }

    const fn bearing(self) -> Self {
        self.numbers("°", -3600.0..=3600.0, 0.0..=360.0).blends(Blend::Bearing).smooth_within(1.0)
    }

    const fn blends(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    const fn smooth_within(self, step: f64) -> Self {
        Self { invalidates: Invalidates::HistoryPast(step), ..self }
    }

    const fn keeps_history(self) -> Self {
        Self { invalidates: Invalidates::Nothing, ..self }
    }

    const fn only(self, applies: fn(&T) -> bool) -> Self {
        Self { applies, ..self }
    }
}

/// The key for a field. Until more is said of it, it holds no numbers and any change to it drops the history.
macro_rules! key {
    ($table:ident . $field:ident, $help:literal) => {
        Key::<$table> {
            name: stringify!($field),
            unit: "",
            help: $help,
            range: 0.0..=0.0,
            usual: 0.0..=0.0,
            applies: |_| true,
            blend: Blend::Never,
            invalidates: Invalidates::HistoryPast(0.0),
            read: |table, toml, range| Field::read(toml, range).map(|value| table.$field = value),
            value: |table| table.$field.value(),
        }
    };
}

const SHARE: Range = 0.0..=1.0;
const TILT: Range = -90.0..=90.0;
const PLACE: Range = -1e8..=1e8;
const SEEDS: Range = 0.0..=u32::MAX as f64;
const MAX_ALTITUDE: f64 = 2_000_000.0;

/// The keys outside any table.
#[rustfmt::skip]
pub const SCENE: &[Key<Scene>] = &[
    key!(Scene.seed, "Picks the clouds.")
        .numbers("", SEEDS, 0.0..=1000.0).blends(Blend::Never),
    key!(Scene.time, "Seconds of drift and growth.")
        .numbers("s", -1e9..=1e9, 0.0..=3600.0).blends(Blend::Never).smooth_within(20.0),
];

/// The keys of `[camera]`.
#[rustfmt::skip]
pub const CAMERA: &[Key<Camera>] = &[
    key!(Camera.position, "East, up and south. The altitude is 0 to 2000 km.")
        .numbers("m", PLACE, PLACE).keeps_history(),
    key!(Camera.heading, "Where the camera faces, clockwise from north.")
        .bearing().keeps_history(),
    key!(Camera.pitch, "How far it looks above the horizon.")
        .numbers("°", TILT, TILT).keeps_history(),
    key!(Camera.fov, "The vertical field of view.")
        .numbers("°", 0.01..=170.0, 10.0..=120.0).keeps_history(),
    key!(Camera.projection, "One of perspective, orthographic, equirect, cubemap and fisheye.")
        .keeps_history(),
    key!(Camera.extent, "The height of an orthographic view.")
        .numbers("m", 1.0..=4e6, 1000.0..=4e5).keeps_history(),
    key!(Camera.exposure, "Brightens or darkens the picture.")
        .numbers("stops", -20.0..=20.0, -4.0..=4.0).keeps_history(),
    key!(Camera.ev100, "A manual exposure value at ISO 100, in place of the automatic one.")
        .numbers("EV", -12.0..=24.0, -6.0..=18.0).keeps_history(),
];

/// The keys of `[sun]`.
#[rustfmt::skip]
pub const SUN: &[Key<Sun>] = &[
    key!(Sun.azimuth, "The sun's bearing, clockwise from north.")
        .bearing(),
    key!(Sun.elevation, "The sun's height above the horizon, as seen.")
        .numbers("°", TILT, -18.0..=90.0).smooth_within(0.3),
    key!(Sun.at, "A date and time with its UTC offset. With latitude and longitude it places the sun and moon."),
    key!(Sun.latitude, "North positive.")
        .numbers("°", TILT, TILT).smooth_within(0.5),
    key!(Sun.longitude, "East positive.")
        .numbers("°", -180.0..=180.0, -180.0..=180.0).smooth_within(1.0),
    key!(Sun.illuminance, "Sunlight above the atmosphere.")
        .numbers("lx", 0.0..=1e7, 0.0..=2e5).smooth_within(600.0),
    key!(Sun.disc, "Whether the sun's disc is drawn."),
];

/// The keys of `[moon]`.
#[rustfmt::skip]
pub const MOON: &[Key<Moon>] = &[
    key!(Moon.azimuth, "The moon's bearing, clockwise from north.")
        .bearing(),
    key!(Moon.elevation, "The moon's height above the horizon.")
        .numbers("°", TILT, -10.0..=90.0).smooth_within(0.3),
    key!(Moon.phase, "The share of the disc that is lit: 0 is new and 1 is full.")
        .numbers("", SHARE, SHARE).smooth_within(0.003),
    key!(Moon.size, "The width of its disc over that of the sun's. Under 1, an eclipse leaves a ring.")
        .numbers("×", 0.5..=10.0, 0.85..=1.15).smooth_within(0.01),
];

/// The keys of `[world]`.
#[rustfmt::skip]
pub const WORLD: &[Key<World>] = &[
    key!(World.atmosphere, "Off is a vacuum, with a white sun and a black sky."),
    key!(World.haze, "Aerosol optical depth at 500 nm.")
        .numbers("", 0.0..=5.0, SHARE).smooth_within(0.003),
    key!(World.visibility, "The distance over which 5% of the contrast is left at the ground.")
        .numbers("m", 25.0..=1e9, 25.0..=50_000.0).blends(Blend::Ratio).smooth_within(20.0),
    key!(World.obscuration, "What cuts the visibility down: fog, haze, smoke or dust. Thin fog is mist."),
    key!(World.ground_albedo, "The share of light that the ground reflects: one number or [r, g, b].")
        .numbers("", SHARE, SHARE).smooth_within(0.01),
    key!(World.curvature, "Bends the layers round the Earth, for flight and orbit."),
    key!(World.sidereal_time, "The local sidereal time at time 0, which turns the stars. A date sets it.")
        .numbers("h", -2400.0..=2400.0, 0.0..=24.0).keeps_history(),
];

/// The keys of `[wind]`. Drift is the wind times the time, so a wind that was keyed would drag the clouds back and forth.
#[rustfmt::skip]
pub const WIND: &[Key<Wind>] = &[
    key!(Wind.from, "Where the wind blows from, clockwise from north.")
        .bearing().blends(Blend::Never),
    key!(Wind.speed, "How fast the clouds drift.")
        .numbers("m/s", 0.0..=200.0, 0.0..=40.0).blends(Blend::Never).smooth_within(0.12),
    key!(Wind.offset, "How far east and south the clouds have already drifted at time 0.")
        .numbers("m", -1e12..=1e12, PLACE).blends(Blend::Never).keeps_history(),
];

/// The keys of each `[[layer]]`.
#[rustfmt::skip]
pub const LAYER: &[Key<Layer>] = &[
    Key {
        read: |layer, toml, range| Kind::read(toml, range).map(|kind| layer.set_kind(kind)),
        ..key!(Layer.kind, "One of the ten genera, sheet, uniform or grid.")
    },
    key!(Layer.height, "The altitude of the layer's base.")
        .numbers("m", 0.0..=30_000.0, 0.0..=12_000.0).smooth_within(36.0).only(|layer| layer.kind != Kind::Grid),
    key!(Layer.density, "Multiplies the kind's natural extinction.")
        .numbers("×", 0.0..=100.0, 0.0..=4.0).smooth_within(0.012),
    key!(Layer.coverage, "The share of columns whose optical depth is over 0.1, at density 1.")
        .numbers("", SHARE, SHARE).smooth_within(0.003).only(|layer| layer.kind.is_procedural()),
    key!(Layer.thickness, "From base to top. Sheets and the cirrus genera have none.")
        .numbers("m", 0.0..=20_000.0, 0.0..=10_000.0).smooth_within(30.0)
        .only(|layer| layer.kind != Kind::Grid && !layer.kind.is_thin()),
    key!(Layer.scale, "The size of the cells or heaps.")
        .numbers("m", 1.0..=100_000.0, 100.0..=10_000.0).smooth_within(30.0).only(|layer| layer.kind.is_procedural()),
    key!(Layer.precipitation, "Millimetres of water an hour that fall from a low or middle genus; 0 is dry.")
        .numbers("mm/h", 0.0..=500.0, 0.0..=30.0).smooth_within(0.1).only(|layer| layer.kind.can_precipitate()),
    key!(Layer.falls_as, "One of rain, drizzle and snow.")
        .only(|layer| layer.kind.can_precipitate()),
    key!(Layer.octaves, "A sheet's octaves of Perlin noise.")
        .numbers("", 1.0..=10.0, 1.0..=10.0).blends(Blend::Never).only(|layer| layer.kind == Kind::Sheet),
    key!(Layer.optical_depth, "A uniform slab's vertical optical depth.")
        .numbers("", 0.0..=1000.0, 0.0..=100.0).smooth_within(0.3).only(|layer| layer.kind == Kind::Uniform),
    key!(Layer.file, "A grid's Mitsuba .vol file, relative to the scene file.")
        .only(|layer| layer.kind == Kind::Grid),
    key!(Layer.albedo, "The share of light that a droplet scatters rather than absorbs.")
        .numbers("", SHARE, 0.9..=1.0).smooth_within(0.0003),
    key!(Layer.anisotropy, "A Henyey-Greenstein g, in place of the droplets' or crystals' phase function.")
        .numbers("", -0.95..=0.95, -0.95..=0.95).smooth_within(0.006),
    key!(Layer.region, "A polygon of [x, z] points that holds the cloud.")
        .numbers("m", PLACE, PLACE),
    key!(Layer.map, "A greyscale PNG that scales the coverage from place to place, centred on the origin with north up."),
    key!(Layer.map_width, "The map's width, east to west.")
        .numbers("m", 1.0..=4e6, 1000.0..=2e5).smooth_within(600.0).only(|layer| layer.map.is_some()),
];

const TABLES: [&str; 7] = ["camera", "sun", "moon", "world", "wind", "layer", "keyframe"];

/// A dotted key with its value in one scene, and what the key declares.
pub(super) struct Entry {
    pub key: String,
    pub value: Value,
    pub blend: Blend,
    pub invalidates: Invalidates,
}

/// The keys of one table that have values, each named after `prefix`.
pub(super) fn entries_of<T>(prefix: &str, keys: &[Key<T>], table: &T) -> Vec<Entry> {
    let entry = |key: &Key<T>| {
        let (value, name) = (key.get(table)?, key.name);
        Some(Entry { key: format!("{prefix}{name}"), value, blend: key.blend, invalidates: key.invalidates })
    };
    keys.iter().filter_map(entry).collect()
}

/// How a dotted key blends, if there is such a key.
pub(super) fn blend_of(key: &str) -> Option<Blend> {
    fn find<T>(keys: &[Key<T>], name: &str) -> Option<Blend> {
        keys.iter().find(|key| key.name == name).map(|key| key.blend)
    }
    match key.split('.').collect::<Vec<_>>()[..] {
        [name] => find(SCENE, name),
        ["camera", name] => find(CAMERA, name),
        ["sun", name] => find(SUN, name),
        ["moon", name] => find(MOON, name),
        ["world", name] => find(WORLD, name),
        ["wind", name] => find(WIND, name),
        ["layer", _, name] => find(LAYER, name),
        _ => None,
    }
}

fn assign<T>(keys: &[Key<T>], table: &mut T, name: &str, toml: &Toml, others: &[&'static str]) -> Parsed<()> {
    let key = keys.iter().find(|key| key.name == name).ok_or_else(|| {
        format!("unknown key; {}", suggest(name, keys.iter().map(|key| key.name).chain(others.iter().copied())))
    })?;
    (key.read)(table, toml, &key.range)
}

fn assign_layer(layers: &mut Vec<Layer>, index: &str, name: &str, toml: &Toml) -> Parsed<()> {
    let count = layers.len();
    let index: usize = index.parse().map_err(|_| "expected a layer's number, as in layer.0.height".to_string())?;
    if index >= MAX_LAYERS {
        return Err(format!("a scene has at most {MAX_LAYERS} layers"));
    }
    if index == count && name == "kind" {
        layers.push(Layer::new(Kind::read(toml, &SHARE)?));
    }
    let layer = layers.get_mut(index).ok_or(format!("there is no such layer; layer.{count}.kind adds one"))?;
    // A thin kind takes a thickness and ignores it, so that one file serves every genus.
    let tolerated = name == "map_width" || (name == "thickness" && layer.kind.is_thin());
    if !tolerated && LAYER.iter().any(|key| key.name == name && !(key.applies)(layer)) {
        return Err(format!("a {} layer has no {name}", layer.kind.name()));
    }
    assign(LAYER, layer, name, toml, &[])
}

impl Scene {
    /// Sets a dotted key from text, as `--set` does. Setting the `kind` of the layer after the last adds one.
    ///
    /// ```
    /// let mut scene = cloudmarch::Scene::preset("fair")?;
    /// scene.set("layer.0.thickness", "600")?;
    /// assert_eq!(scene.layers[0].thickness, 600.0);
    /// # Ok::<(), cloudmarch::Error>(())
    /// ```
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let text = text.trim();
        let toml = (text.parse().ok())
            .or_else(|| text.parse().ok().map(Toml::Float))
            .or_else(|| text.contains(',').then(|| format!("[{text}]").parse().ok())?)
            .unwrap_or_else(|| text.into());
        let key = key.trim().to_lowercase();
        self.assign(&key, &toml)?;
        // Whatever would override the value gives way to it.
        self.keyframes.iter_mut().for_each(|keyframe| keyframe.values.retain(|(name, _)| *name != key));
        if matches!(key.as_str(), "sun.azimuth" | "sun.elevation") && self.sun.at.is_some() {
            self.place_by_date()?;
            self.assign(&key, &toml)?;
        }
        Ok(())
    }

    pub(super) fn assign(&mut self, key: &str, toml: &Toml) -> Result<()> {
        let key = key.to_lowercase();
        match key.split('.').collect::<Vec<_>>()[..] {
            ["camera", name] => assign(CAMERA, &mut self.camera, name, toml, &[]),
            ["sun", name] => assign(SUN, &mut self.sun, name, toml, &[]),
            ["moon", name] => assign(MOON, self.moon.get_or_insert_default(), name, toml, &[]),
            ["world", name] => assign(WORLD, &mut self.world, name, toml, &[]),
            ["wind", name] => assign(WIND, &mut self.wind, name, toml, &[]),
            ["layer", index, name] => assign_layer(&mut self.layers, index, name, toml),
            ["layer", ..] => Err("write each layer as [[layer]], or name one as in layer.0.height".into()),
            [table, ..] if TABLES.contains(&table) => Err(format!("expected a key inside [{table}]")),
            [name] => assign(SCENE, self, name, toml, &TABLES),
            _ => Err(format!("unknown table; {}", suggest(key.split('.').next().unwrap_or(""), TABLES))),
        }
        .map_err(|problem| Error::key(key, problem))
    }

    /// Every dotted key that has a value, in the file's order. Keyframes are not among them.
    pub(super) fn entries(&self) -> Vec<Entry> {
        let mut entries = entries_of("", SCENE, self);
        entries.extend(entries_of("camera.", CAMERA, &self.camera));
        entries.extend(entries_of("sun.", SUN, &self.sun));
        entries.extend(self.moon.iter().flat_map(|moon| entries_of("moon.", MOON, moon)));
        entries.extend(entries_of("world.", WORLD, &self.world));
        entries.extend(entries_of("wind.", WIND, &self.wind));
        for (index, layer) in self.layers.iter().enumerate() {
            entries.extend(entries_of(&format!("layer.{index}."), LAYER, layer));
        }
        entries
    }

    /// Checks every value against its range, and the keys against each other.
    pub fn validate(&self) -> Result<()> {
        let mut copy = Scene::default();
        for Entry { key, value, .. } in self.entries() {
            copy.assign(&key, &value.to_toml())?;
        }
        if !(0.0..=MAX_ALTITUDE).contains(&self.camera.position.y) {
            return Err(Error::key("camera.position", format!("expected an altitude from 0 to {MAX_ALTITUDE}")));
        }
        let sun = &self.sun;
        if sun.at.is_some() && (sun.latitude.is_none() || sun.longitude.is_none()) {
            return Err(Error::key("sun.at", "needs sun.latitude and sun.longitude too"));
        }
        if let Some(index) = self.layers.iter().position(|layer| layer.kind == Kind::Grid && layer.file.is_none()) {
            return Err(Error::key(format!("layer.{index}.kind"), "a grid needs a file"));
        }
        self.validate_keyframes(copy)
    }
}
