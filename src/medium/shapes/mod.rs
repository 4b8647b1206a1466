//! One file for each kind of shape. A shape answers two questions: its extinction at a point, and how far a ray can
//! safely step from there. The march and the light know nothing else of it.
//!
//! A new shape is a file here and its twin in `shaders/medium/shapes`, a `FORM_` in `cloud.rs`, and a line each in
//! `whole.rs`, which stores and samples it, and `from_scene.rs`, which builds it.

pub mod fibres;
pub mod fog;
pub mod genera;
pub mod genus;
pub mod grid;
pub mod perlin;
pub mod precipitation;
pub mod sample;
pub mod sheet;
pub mod uniform;
pub mod weather_field;
