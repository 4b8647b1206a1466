//! Geometry, random numbers, textures on the host, and what Rust shares with WGSL. It knows nothing of the sky.

pub mod curved_ray;
pub mod functions;
pub mod geometry;
pub mod layout;
pub mod random;
pub mod texture;
