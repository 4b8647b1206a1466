//! Scenes that change: keyframes, and blends from one scene to another.

use super::keys::{Blend, Entry, Invalidates, blend_of};
use super::layer::Layer;
use super::limits::MAX_LAYERS;
use super::types::Scene;
use super::value::Value;
use crate::{Error, Result};
use std::collections::BTreeMap;

/// Metres that the clouds may drift in one frame before reprojection gives up on them. Set by eye.
const LONGEST_DRIFT: f64 = 500.0;

/// The keys that a date works out. A keyframe for one of them wins over the date.
const PLACED_BY_DATE: [&str; 7] = [
    "world.sidereal_time",
    "moon.size",
    "sun.azimuth",
    "sun.elevation",
    "moon.azimuth",
    "moon.elevation",
    "moon.phase",
];

/// One key's values, each with its time, from the earliest.
type Curve<'a> = Vec<(f64, &'a Value)>;

impl Scene {
    /// `copy` is this scene without its keyframes, on which each keyed value is tried.
    pub(super) fn validate_keyframes(&self, mut copy: Scene) -> Result<()> {
        for (index, keyframe) in self.keyframes.iter().enumerate() {
            if !keyframe.time.is_finite() {
                return Err(Error::key(format!("keyframe.{index}"), "needs a time in seconds"));
            }
            for (key, value) in &keyframe.values {
                let refuse = |problem: &str| Error::key(format!("keyframe.{index}.{key}"), problem);
                if blend_of(key) == Some(Blend::Never) {
                    return Err(refuse("cannot be animated"));
                }
                copy.assign(key, &value.to_toml()).and_then(|()| copy.validate()).map_err(|error| match error {
                    Error::Key { problem, .. } => refuse(&problem),
                    other => other,
                })?;
                if matches!(value, Value::Text(_)) {
                    return Err(refuse("a keyframe holds numbers"));
                }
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
        let mut curves = BTreeMap::<&str, Curve>::new();
        for keyframe in &self.keyframes {
            keyframe.values.iter().for_each(|(key, value)| curves.entry(key).or_default().push((keyframe.time, value)));
        }
        curves.values_mut().for_each(|curve| curve.sort_by(|a, b| a.0.total_cmp(&b.0)));
        let (after_date, before_date): (Vec<_>, Vec<_>) =
            curves.iter().partition(|(key, _)| PLACED_BY_DATE.contains(key));
        before_date.into_iter().try_for_each(|(key, curve)| scene.follow(key, curve))?;
        scene.place_by_date()?;
        after_date.into_iter().try_for_each(|(key, curve)| scene.follow(key, curve))?;
        Ok(scene)
    }

    /// Sets a key to its curve's value at the scene's time.
    fn follow(&mut self, key: &str, curve: &Curve) -> Result<()> {
        let next = curve.partition_point(|(time, _)| *time <= self.time);
        let ((start, from), (end, to)) = (curve[next.saturating_sub(1)], curve[next.min(curve.len() - 1)]);
        let share = if end > start { (self.time - start) / (end - start) } else { 0.0 };
        // One number stands for a grey, and blends with a colour as that grey.
        let grey = |value: &Value, other: &Value| match (value, other) {
            (Value::Number(grey), Value::Triple(_)) => Value::Triple(glam::DVec3::splat(*grey)),
            _ => value.clone(),
        };
        let value = grey(from, to).mix(&grey(to, from), share).unwrap_or_else(|| from.clone());
        self.assign(key, &value.to_toml())
    }

    /// Whether the sky differs from `earlier`'s by more than drift, flight and a slow change of weather explain.
    pub(crate) fn jumps_from(&self, earlier: &Scene) -> bool {
        let watched = |scene: &Scene| {
            let entries = scene.entries().into_iter();
            entries.filter(|entry| entry.invalidates != Invalidates::Nothing).collect::<Vec<_>>()
        };
        let jumps = |(now, then): (&Entry, &Entry)| match now.invalidates {
            Invalidates::HistoryPast(step) => now.key != then.key || now.value.distance(&then.value) > step,
            Invalidates::Nothing => false,
        };
        let (now, then) = (watched(self), watched(earlier));
        now.len() != then.len()
            || now.iter().zip(&then).any(jumps)
            || self.drift().distance(earlier.drift()) > LONGEST_DRIFT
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
        if from.world.visibility.is_some() != to.world.visibility.is_some() {
            let foggy = if from.world.visibility.is_some() { &from } else { &to }.world.obscuration;
            for scene in [&mut from, &mut to] {
                (scene.world.visibility, scene.world.obscuration) = (Some(scene.visibility()), foggy);
            }
        }

        let starts = from.entries();
        let mut scene = Scene { seed: from.seed, ..if share < 0.5 { from } else { to.clone() } };
        for end in to.entries() {
            let Some(start) = starts.iter().find(|start| start.key == end.key) else { continue };
            let mixed = match (end.blend, &start.value, &end.value) {
                (Blend::Never, ..) => None,
                (Blend::Bearing, Value::Number(from), Value::Number(to)) => {
                    let turn = (to - from + 180.0).rem_euclid(360.0) - 180.0;
                    Some(Value::Number(from % 360.0 + turn * share))
                }
                (Blend::Ratio, Value::Number(from), Value::Number(to)) => {
                    Some(Value::Number((from * (to / from).powf(share)).clamp(from.min(*to), from.max(*to))))
                }
                (_, from, to) => from.mix(to, share),
            };
            mixed.into_iter().try_for_each(|value| scene.assign(&end.key, &value.to_toml()))?;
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
