//! What all the renderers share: the prepared sky, settings, pictures and the probe.

pub mod difference;
pub mod picture;
pub mod probe;
pub mod rays;
pub mod sampling;
pub mod settings;
pub mod sky;
pub mod station;
