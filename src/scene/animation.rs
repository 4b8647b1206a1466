//! Scenes that change: keyframes, and blends from one scene to another.

use super::keys::{self, Key};
use super::value::number;
use super::{Layer, MAX_LAYERS, Scene};
use crate::{Error, Result};
use toml::Value as Toml;

/// Values that the scene passes through at one time. Between keyframes each value moves linearly.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframe {
    pub(super) time: f64,
    pub(super) values: Vec<(String, Toml)>,
}

/// Keys that name a pattern or a moment, so that a value between two means nothing.
fn is_discrete(key: &str) -> bool {
    matches!(key.rsplit('.').next(), Some("seed" | "time" | "octaves"))
}

fn is_bearing(key: &str) -> bool {
    matches!(key.rsplit('.').next(), Some("heading" | "azimuth" | "from"))
}

fn mix(from: &Toml, to: &Toml, share: f64) -> Option<Toml> {
    if let (Some(from), Some(to)) = (from.as_array(), to.as_array()) {
        let items = from.iter().zip(to).map(|(from, to)| mix(from, to, share));
        return items.collect::<Option<_>>().filter(|_| from.len() == to.len()).map(Toml::Array);
    }
    let (from, to) = (number(from)?, number(to)?);
    Some((from + (to - from) * share).max(from.min(to)).min(from.max(to)).into())
}

impl Keyframe {
    pub(super) fn read(key: &str, mut values: Vec<(String, Toml)>) -> Result<Self> {
        let time = values.iter().position(|(name, _)| name == "time").map(|at| values.remove(at).1);
        let time = time.as_ref().and_then(number).filter(|time| time.is_finite());
        Ok(Self { time: time.ok_or_else(|| Error::key(key, "needs a time in seconds"))?, values })
    }
}

impl Scene {
    pub(super) fn validate_keyframes(&self, mut copy: Scene) -> Result<()> {
        for (index, keyframe) in self.keyframes.iter().enumerate() {
            for (key, toml) in &keyframe.values {
                let refuse = |problem| Error::key(format!("keyframe.{index}.{key}"), problem);
                // Drift is the wind times the time, so a wind that changed would drag the clouds back and forth.
                if is_discrete(key) || key.starts_with("wind.") || mix(toml, toml, 0.0).is_none() {
                    return Err(refuse("cannot be animated".to_string()));
                }
                copy.assign(key, toml).and_then(|()| copy.validate()).map_err(|error| match error {
                    Error::Key { problem, .. } => refuse(problem),
                    other => other,
                })?;
            }
        }
        Ok(())
    }

    /// Removes a layer, and keeps keyframes pointing at the layers that they did.
    pub fn remove_layer(&mut self, index: usize) {
        if index >= self.layers.len() {
            return;
        }
        self.layers.remove(index);
        for keyframe in &mut self.keyframes {
            keyframe.values.retain_mut(|(key, _)| {
                let parts = key.strip_prefix("layer.").and_then(|rest| rest.split_once('.'));
                let Some((Ok(layer), name)) = parts.map(|(layer, name)| (layer.parse::<usize>(), name)) else {
                    return true;
                };
                *key = format!("layer.{}.{name}", layer - usize::from(layer > index));
                layer != index
            });
        }
    }

    /// The scene as it stands at its `time`: keyframes applied, and a dated sun and moon turned into angles.
    pub fn resolved(&self) -> Result<Scene> {
        self.validate()?;
        let mut scene = Scene { keyframes: Vec::new(), ..self.clone() };
        let mut tracks = std::collections::BTreeMap::<&str, Vec<(f64, &Toml)>>::new();
        for keyframe in &self.keyframes {
            keyframe.values.iter().for_each(|(key, toml)| tracks.entry(key).or_default().push((keyframe.time, toml)));
        }
        for (key, mut track) in tracks {
            track.sort_by(|a, b| a.0.total_cmp(&b.0));
            let next = track.partition_point(|(time, _)| *time <= self.time);
            let (before, after) = (track[next.saturating_sub(1)], track[next.min(track.len() - 1)]);
            let share = if after.0 > before.0 { (self.time - before.0) / (after.0 - before.0) } else { 0.0 };
            scene.assign(key, &mix(before.1, after.1, share).unwrap_or_else(|| before.1.clone()))?;
        }
        scene.place_by_date()?;
        Ok(scene)
    }

    /// Whether the sky differs from `earlier`'s by more than drift, flight and a slow change of weather explain.
    pub(crate) fn jumps_from(&self, earlier: &Scene) -> bool {
        fn differs<T>(keys: &[Key<T>], now: &T, then: &T) -> bool {
            keys.iter().any(|key| match (key.number(now), key.number(then)) {
                (Some(now), Some(then)) => (now - then).abs() > 0.003 * (key.usual.end() - key.usual.start()),
                _ => key.get(now) != key.get(then) && !matches!(key.name, "ground_albedo" | "offset"),
            })
        }
        self.seed != earlier.seed
            || (self.time - earlier.time).abs() > 20.0
            || self.drift().distance(earlier.drift()) > 500.0
            || self.world.ground_albedo.distance(earlier.world.ground_albedo) > 0.01
            || differs(keys::SUN, &self.sun, &earlier.sun)
            || differs(keys::MOON, &self.moon.clone().unwrap_or_default(), &earlier.moon.clone().unwrap_or_default())
            || differs(keys::WORLD, &self.world, &earlier.world)
            || differs(keys::WIND, &self.wind, &earlier.wind)
            || self.layers.len() != earlier.layers.len()
            || self.layers.iter().zip(&earlier.layers).any(|(now, then)| differs(keys::LAYER, now, then))
    }

    /// The weather `share` of the way from this scene to `other`.
    ///
    /// Numbers move, layers of one kind pair up in order, and the rest fade out or in. This scene's seed, time,
    /// wind and each paired layer's scale stay, since changing those would slide the clouds across the sky.
    ///
    /// ```
    /// use cloudmarch::Scene;
    ///
    /// let (fair, overcast) = (Scene::preset("fair")?, Scene::preset("overcast")?);
    /// assert_eq!(fair.blend(&overcast, 0.5)?.seed, fair.seed);
    /// # Ok::<(), cloudmarch::Error>(())
    /// ```
    pub fn blend(&self, other: &Scene, share: f64) -> Result<Scene> {
        if !(0.0..=1.0).contains(&share) {
            return Err(Error::Input(format!("a blend's share is from 0 to 1, not {share}")));
        }
        let mut from = self.resolved()?;
        let mut to = Scene { time: self.time, wind: from.wind.clone(), ..other.clone() }.resolved()?;
        pair_layers(&mut from.layers, &mut to.layers, share);
        from.moon = from.moon.or_else(|| Some(super::Moon { phase: 0.0, ..to.moon.clone()? }));
        to.moon = to.moon.or_else(|| Some(super::Moon { phase: 0.0, ..from.moon.clone()? }));

        let starts = from.entries();
        let mut scene = Scene { seed: from.seed, ..if share < 0.5 { from } else { to.clone() } };
        for (key, mut end) in to.entries().into_iter().filter(|(key, _)| !is_discrete(key)) {
            let Some((_, start)) = starts.iter().find(|(name, _)| *name == key) else { continue };
            let mut start = start.clone();
            if let (true, Some(a), Some(b)) = (is_bearing(&key), number(&start), number(&end)) {
                let near = a % 360.0;
                (start, end) = (near.into(), (near + (b - a + 180.0).rem_euclid(360.0) - 180.0).into());
            }
            if let Some(mixed) = mix(&start, &end, share) {
                scene.assign(&key, &mixed)?;
            }
        }
        Ok(scene)
    }
}

/// Makes the two lists alike in length and kinds, giving each unmatched layer an empty partner.
fn pair_layers(from: &mut Vec<Layer>, to: &mut Vec<Layer>, share: f64) {
    let faded = |layer: &Layer| Layer { coverage: 0.0, density: 0.0, ..layer.clone() };
    let mut waiting = std::mem::take(to);
    for layer in from.iter() {
        let alike = |other: &Layer| (other.kind, &other.file, &other.map) == (layer.kind, &layer.file, &layer.map);
        let partner = waiting.iter().position(alike).map(|at| waiting.remove(at));
        to.push(partner.map_or_else(|| faded(layer), |partner| Layer { scale: layer.scale, ..partner }));
    }
    for layer in waiting {
        // With no room left, a newcomer takes the place of a leaver half-way through.
        let leaver = to.iter().position(|layer| layer.density == 0.0).filter(|_| share >= 0.5);
        if from.len() < MAX_LAYERS {
            from.push(faded(&layer));
            to.push(layer);
        } else if let Some(at) = leaver {
            (from[at], to[at]) = (faded(&layer), layer);
        }
    }
}
