//! Values that a scene passes through.

use super::field::{Field, Range, number};
use super::value::Value;
use crate::{Error, Result};
use glam::{DVec2, DVec3};
use toml::Value as Toml;

/// Values that the scene passes through at one time. Between keyframes each value moves linearly.
///
/// ```
/// use cloudmarch::Scene;
/// use cloudmarch::scene::Keyframe;
///
/// let mut scene = Scene::preset("fair")?;
/// scene.keyframes = vec![Keyframe::at(0.0).with("sun.elevation", 10.0), Keyframe::at(60.0).with("sun.elevation", 20.0)];
/// scene.time = 30.0;
/// assert_eq!(scene.resolved()?.sun.elevation, 15.0);
/// # Ok::<(), cloudmarch::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframe {
    /// Seconds of scene time.
    pub time: f64,
    /// Dotted keys in lower case, such as `layer.0.coverage`, with their values.
    pub values: Vec<(String, Value)>,
}

/// TOML as the value that it looks like. Whether that suits its key is checked with the rest of the scene.
fn untyped(toml: &Toml) -> Value {
    const ANY: Range = f64::MIN..=f64::MAX;
    (number(toml).map(Value::Number))
        .or_else(|| DVec3::read(toml, &ANY).ok().map(Value::Triple))
        .or_else(|| DVec2::read(toml, &ANY).ok().map(Value::Pair))
        .or_else(|| {
            toml.as_array()?.iter().map(|point| DVec2::read(point, &ANY).ok()).collect::<Option<_>>().map(Value::Points)
        })
        .unwrap_or_else(|| Value::Text(toml.as_str().map_or_else(|| toml.to_string(), String::from)))
}

impl Keyframe {
    /// A keyframe with no values yet.
    pub fn at(time: f64) -> Self {
        Self { time, values: Vec::new() }
    }

    /// The same with a value for a dotted key, in place of any that it had.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        let key = key.to_lowercase();
        self.values.retain(|(name, _)| *name != key);
        self.values.push((key, value.into()));
        self
    }

    /// Reads the entries of a `[[keyframe]]` table, which `key` names in errors.
    pub(super) fn read(key: &str, entries: &[(String, Toml)]) -> Result<Self> {
        let time = entries.iter().find(|(name, _)| name == "time").and_then(|(_, toml)| number(toml));
        let values = entries.iter().filter(|(name, _)| name != "time");
        Ok(Self {
            time: time.ok_or_else(|| Error::key(key, "needs a time in seconds"))?,
            values: values.map(|(name, toml)| (name.clone(), untyped(toml))).collect(),
        })
    }
}
