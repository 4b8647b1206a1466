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

// Each folder imports only from those before it in this order, which a test holds:
// maths, scene, camera and atmosphere, medium, lighting, frame, then cpu, trace and gpu, then export.
mod atmosphere;
mod camera;
pub mod cpu;
mod error;
#[cfg(feature = "export")]
pub mod export;
#[cfg(test)]
mod fit;
mod frame;
mod gpu;
mod lighting;
mod maths;
mod medium;
pub mod scene;
pub mod trace;

pub use error::{Error, Result};
pub use frame::difference::Difference;
pub use frame::picture::{Picture, Progress};
pub use frame::probe::{Hit, Line, Meeting, Passage, Probe};
pub use frame::settings::{Pass, Quality, Still, check_size};
pub use frame::sky::{Lamp, Sky};
pub use gpu::{
    Gpu, HostCamera, HostLighting, Output, Renderer, Viewport, ViewportSettings, adapters, is_caught_device_loss,
};
pub use maths::geometry;
pub use medium::assets::Assets;
pub use medium::grid_file::Grid;
pub use scene::Scene;
// The crates whose types are in this one's interface.
pub use {glam, image, toml, wgpu};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingManual;
