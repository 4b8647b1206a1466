//! The reference renderer: the shaders' model in plain Rust, with no skipping and no temporal reconstruction.

mod march;
pub(crate) mod still;

pub use still::render;
