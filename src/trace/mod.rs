//! A volumetric path tracer over the same medium: the ground truth for the real-time light.

mod path;
mod still;
mod tracking;

pub use still::{MAX_SAMPLES, render, render_batch};
