//! The clouds as a medium: its extinction at any point, how it scatters, and marching through it.

pub mod assets;
pub mod atlas;
pub mod cloud;
pub mod coverage;
pub mod empty_space;
pub mod from_scene;
pub mod grid_file;
pub mod mask;
pub mod noise;
pub mod obscurant_march;
pub mod opacity_march;
pub mod optics;
pub mod phase;
pub mod raindrops;
pub mod shapes;
pub mod slabs;
pub mod whole;
