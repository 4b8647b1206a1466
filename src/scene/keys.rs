//! Every scene key, declared once for the file, the flags, the panel and the errors.

use super::value::{Parsed, Range, Value, number, suggest};
use super::{Camera, Kind, Layer, MAX_LAYERS, Moon, Scene, Sun, Wind, World};
use crate::{Error, Result};
use toml::Value as Toml;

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
    read: fn(&mut T, &Toml, &Range) -> Parsed<()>,
    write: fn(&T) -> Option<Toml>,
}

impl<T> Key<T> {
    /// Its value, if that is one number.
    pub fn number(&self, table: &T) -> Option<f64> {
        number(&self.get(table)?)
    }

    /// Sets it to one number.
    pub fn set_number(&self, table: &mut T, value: f64) -> Result<()> {
        (self.read)(table, &value.into(), &self.range).map_err(|problem| Error::key(self.name, problem))
    }

    pub(super) fn get(&self, table: &T) -> Option<Toml> {
        (self.applies)(table).then(|| (self.write)(table))?
    }
}

macro_rules! key {
    ($field:ident, $help:literal $(, if $applies:expr)?) => { key!($field, "", 0.0..=0.0, 0.0..=0.0, $help $(, if $applies)?) };
    ($field:ident, $unit:literal, $range:expr, $usual:expr, $help:literal) => { key!($field, $unit, $range, $usual, $help, if |_| true) };
    ($field:ident, $unit:literal, $range:expr, $usual:expr, $help:literal, if $applies:expr) => {
        Key {
            name: stringify!($field),
            unit: $unit,
            help: $help,
            range: $range,
            usual: $usual,
            applies: $applies,
            read: |table, toml, range| Value::read(toml, range).map(|value| table.$field = value),
            write: |table| table.$field.write(),
        }
    };
}

const SHARE: Range = 0.0..=1.0;
const BEARING: Range = -3600.0..=3600.0;
const COMPASS: Range = 0.0..=360.0;
const TILT: Range = -90.0..=90.0;
const PLACE: Range = -1e8..=1e8;
const MAX_ALTITUDE: f64 = 2_000_000.0;

/// The keys outside any table.
#[rustfmt::skip]
pub const SCENE: &[Key<Scene>] = &[
    key!(seed, "", 0.0..=u32::MAX as f64, 0.0..=1000.0, "Picks the clouds."),
    key!(time, "s", -1e9..=1e9, 0.0..=3600.0, "Seconds of drift and growth."),
];

/// The keys of `[camera]`.
#[rustfmt::skip]
pub const CAMERA: &[Key<Camera>] = &[
    key!(position, "m", PLACE, PLACE, "East, up and south. The altitude is 0 to 2000 km."),
    key!(heading, "°", BEARING, COMPASS, "Where the camera faces, clockwise from north."),
    key!(pitch, "°", TILT, TILT, "How far it looks above the horizon."),
    key!(fov, "°", 0.01..=170.0, 10.0..=120.0, "The vertical field of view."),
    key!(projection, "One of perspective, orthographic, equirect, cubemap and fisheye."),
    key!(extent, "m", 1.0..=4e6, 1000.0..=4e5, "The height of an orthographic view."),
    key!(exposure, "stops", -20.0..=20.0, -4.0..=4.0, "Brightens or darkens the picture."),
    key!(ev100, "EV", -12.0..=24.0, -6.0..=18.0, "A manual exposure value at ISO 100, in place of the automatic one."),
];

/// The keys of `[sun]`.
#[rustfmt::skip]
pub const SUN: &[Key<Sun>] = &[
    key!(azimuth, "°", BEARING, COMPASS, "The sun's bearing, clockwise from north."),
    key!(elevation, "°", TILT, -18.0..=90.0, "The sun's height above the horizon, as seen."),
    key!(at, "A date and time with its UTC offset. With latitude and longitude it places the sun and moon."),
    key!(latitude, "°", TILT, TILT, "North positive."),
    key!(longitude, "°", -180.0..=180.0, -180.0..=180.0, "East positive."),
    key!(illuminance, "lx", 0.0..=1e7, 0.0..=2e5, "Sunlight above the atmosphere."),
    key!(disc, "Whether the sun's disc is drawn."),
];

/// The keys of `[moon]`.
#[rustfmt::skip]
pub const MOON: &[Key<Moon>] = &[
    key!(azimuth, "°", BEARING, COMPASS, "The moon's bearing, clockwise from north."),
    key!(elevation, "°", TILT, -10.0..=90.0, "The moon's height above the horizon."),
    key!(phase, "", SHARE, SHARE, "The share of the disc that is lit: 0 is new and 1 is full."),
];

/// The keys of `[world]`.
#[rustfmt::skip]
pub const WORLD: &[Key<World>] = &[
    key!(atmosphere, "Off is a vacuum, with a white sun and a black sky."),
    key!(haze, "", 0.0..=5.0, SHARE, "Aerosol optical depth at 500 nm."),
    key!(ground_albedo, "", SHARE, SHARE, "The share of light that the ground reflects: one number or [r, g, b]."),
    key!(curvature, "Bends the layers round the Earth, for flight and orbit."),
];

/// The keys of `[wind]`.
#[rustfmt::skip]
pub const WIND: &[Key<Wind>] = &[
    key!(from, "°", BEARING, COMPASS, "Where the wind blows from, clockwise from north."),
    key!(speed, "m/s", 0.0..=200.0, 0.0..=40.0, "How fast the clouds drift."),
    key!(offset, "m", -1e12..=1e12, PLACE, "How far east and south the clouds have already drifted at time 0."),
];

/// The keys of each `[[layer]]`.
#[rustfmt::skip]
pub const LAYER: &[Key<Layer>] = &[
    Key {
        read: |layer, toml, range| Kind::read(toml, range).map(|kind| layer.set_kind(kind)),
        ..key!(kind, "One of the ten genera, sheet, uniform or grid.")
    },
    key!(height, "m", 0.0..=30_000.0, 0.0..=12_000.0, "The altitude of the layer's base.", if |layer| layer.kind != Kind::Grid),
    key!(density, "×", 0.0..=100.0, 0.0..=4.0, "Multiplies the kind's natural extinction."),
    key!(coverage, "", SHARE, SHARE, "The share of columns whose optical depth is over 0.1, at density 1.", if |layer| layer.kind.is_procedural()),
    key!(thickness, "m", 0.0..=20_000.0, 0.0..=10_000.0, "From base to top. Sheets and the cirrus genera have none.", if |layer| layer.kind != Kind::Grid && !layer.kind.is_thin()),
    key!(scale, "m", 1.0..=100_000.0, 100.0..=10_000.0, "The size of the cells or heaps.", if |layer| layer.kind.is_procedural()),
    key!(octaves, "", 1.0..=10.0, 1.0..=10.0, "A sheet's octaves of Perlin noise.", if |layer| layer.kind == Kind::Sheet),
    key!(optical_depth, "", 0.0..=1000.0, 0.0..=100.0, "A uniform slab's vertical optical depth.", if |layer| layer.kind == Kind::Uniform),
    key!(file, "A grid's Mitsuba .vol file, relative to the scene file.", if |layer| layer.kind == Kind::Grid),
    key!(albedo, "", SHARE, 0.9..=1.0, "The share of light that a droplet scatters rather than absorbs."),
    key!(anisotropy, "", -0.95..=0.95, -0.95..=0.95, "A Henyey-Greenstein g, in place of the droplets' or crystals' phase function."),
    key!(region, "m", PLACE, PLACE, "A polygon of [x, z] points that holds the cloud."),
    key!(map, "A greyscale PNG, white where there is cloud, centred on the origin with north up."),
    key!(map_width, "m", 1.0..=4e6, 1000.0..=2e5, "The map's width, east to west.", if |layer| layer.map.is_some()),
];

const TABLES: [&str; 7] = ["camera", "sun", "moon", "world", "wind", "layer", "keyframe"];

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
    pub(super) fn entries(&self) -> Vec<(String, Toml)> {
        fn list<T>(prefix: &str, keys: &[Key<T>], table: &T) -> Vec<(String, Toml)> {
            keys.iter().filter_map(|key| Some((format!("{prefix}{}", key.name), key.get(table)?))).collect()
        }
        let mut entries =
            [list("", SCENE, self), list("camera.", CAMERA, &self.camera), list("sun.", SUN, &self.sun)].concat();
        entries.extend(self.moon.iter().flat_map(|moon| list("moon.", MOON, moon)));
        entries.extend(list("world.", WORLD, &self.world));
        entries.extend(list("wind.", WIND, &self.wind));
        for (index, layer) in self.layers.iter().enumerate() {
            entries.extend(list(&format!("layer.{index}."), LAYER, layer));
        }
        entries
    }

    /// Checks every value against its range, and the keys against each other.
    pub fn validate(&self) -> Result<()> {
        let mut copy = Scene::default();
        for (key, toml) in self.entries() {
            copy.assign(&key, &toml)?;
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
