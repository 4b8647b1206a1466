//! Procedural clouds on wgpu, with real-time light that is measured against a path tracer.
//!
//! A [`Scene`] says what the sky is. A [`Renderer`] draws it on your device, in real time or as a finished
//! [`Picture`]; [`cpu`] draws the same picture without one, and [`trace`] is the ground truth.
//!
//! ```
//! use cloudmarch::{Gpu, Renderer, Scene, Still};
//! use std::ops::ControlFlow;
//!
//! let gpu = Gpu::new()?;
//! let mut renderer = Renderer::new(&gpu.device, &gpu.queue, &Scene::preset("fair")?)?;
//! let picture = renderer.still(&Still::new(64, 36), &mut |_| ControlFlow::Continue(()))?;
//! assert_eq!(picture.to_rgba8().dimensions(), (64, 36));
//! # Ok::<(), cloudmarch::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod cpu;
mod difference;
mod error;
#[cfg(feature = "export")]
pub mod export;
pub mod geometry;
mod gpu;
mod layout;
mod lens;
mod light_grid;
mod maths;
mod medium;
mod optics;
mod picture;
mod probe;
pub mod scene;
mod settings;
mod sky;
mod station;
mod texture;
pub mod trace;
mod track;

pub use difference::Difference;
pub use error::{Error, Result};
pub use gpu::{
    Gpu, HostCamera, HostLighting, Output, Renderer, Viewport, ViewportSettings, adapters, is_caught_device_loss,
};
pub use medium::grid::Grid;
pub use picture::{Picture, Progress};
pub use probe::{Hit, Line, Meeting, Passage, Probe};
pub use scene::Scene;
pub use settings::{Pass, Quality, Still, check_size};
pub use sky::{Lamp, Sky};
pub use {glam, wgpu};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingManual;
