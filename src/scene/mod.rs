//! What the sky is: the scene, its file, and its limits.
//!
//! Units are metres, seconds and degrees. +X is east, +Y up and -Z north.

mod almanac;
mod animation;
pub(crate) mod field;
mod file;
mod keyframe;
pub mod keys;
pub(crate) mod layer;
pub(crate) mod limits;
pub(crate) mod metar;
mod moment;
mod paths;
mod presets;
mod region;
mod revise;
pub(crate) mod types;
pub(crate) mod value;
pub(crate) mod visibility;

pub use keyframe::Keyframe;
pub use layer::{Kind, Layer, Precipitation};
pub use limits::{MAX_LAYERS, MAX_VERTICES};
pub use metar::Report;
pub use moment::Moment;
pub use presets::{PRESETS, Preset};
pub use types::{Camera, Moon, Obscuration, Projection, Scene, Sun, Wind, World};
pub use value::Value;
