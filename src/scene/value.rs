//! A scene key's value, whatever its type.

use super::region;
use glam::{DVec2, DVec3};
use toml::Value as Toml;

/// The value of a scene key. Those that hold numbers can go in a [`Keyframe`](super::Keyframe).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// One number.
    Number(f64),
    /// A count or a seed.
    Whole(u32),
    /// True or false.
    Flag(bool),
    /// A word, a date or a file's name.
    Text(String),
    /// East and south.
    Pair(DVec2),
    /// A position or a colour.
    Triple(DVec3),
    /// A region's corners. With none, the region is everywhere.
    Points(Vec<DVec2>),
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<DVec3> for Value {
    fn from(triple: DVec3) -> Self {
        Self::Triple(triple)
    }
}

impl From<Vec<DVec2>> for Value {
    fn from(points: Vec<DVec2>) -> Self {
        Self::Points(points)
    }
}

impl Value {
    /// The value, if it is one number.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Whole(whole) => Some(whole.into()),
            _ => None,
        }
    }

    pub(super) fn to_toml(&self) -> Toml {
        match self {
            Self::Number(number) => (*number).into(),
            Self::Whole(whole) => (*whole).into(),
            Self::Flag(flag) => (*flag).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Pair(pair) => pair.to_array().to_vec().into(),
            Self::Triple(triple) => triple.to_array().to_vec().into(),
            Self::Points(points) => Toml::Array(points.iter().map(|&point| Self::Pair(point).to_toml()).collect()),
        }
    }

    /// The value `share` of the way to `other`. `None` if nothing lies between the two.
    pub(super) fn mix(&self, other: &Self, share: f64) -> Option<Self> {
        // Rounding must not carry a value past the end of its key's range.
        let between = |from: f64, to: f64| (from + (to - from) * share).max(from.min(to)).min(from.max(to));
        Some(match (self, other) {
            (Self::Number(from), Self::Number(to)) => Self::Number(between(*from, *to)),
            (Self::Triple(from), Self::Triple(to)) => {
                Self::Triple([0, 1, 2].map(|axis| between(from[axis], to[axis])).into())
            }
            (Self::Points(from), Self::Points(to)) => Self::Points(region::morph(from, to, share)?),
            _ => return None,
        })
    }

    /// How far apart two values are, in their own unit. Values with nothing between them are infinitely far apart.
    pub(super) fn distance(&self, other: &Self) -> f64 {
        match (self, other) {
            (Self::Number(from), Self::Number(to)) => (from - to).abs(),
            (Self::Triple(from), Self::Triple(to)) => from.distance(*to),
            _ if self == other => 0.0,
            _ => f64::INFINITY,
        }
    }
}
