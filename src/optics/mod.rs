//! How light behaves: phase functions, the air, the sun and moon, and the camera's response.

pub mod air;
pub mod air_tables;
pub mod discs;
pub mod exposure;
pub mod haze;
pub mod lights;
pub mod phase;
mod raindrops;
pub mod tone;
