//! How much a scene may hold.

/// The most layers in a scene.
pub const MAX_LAYERS: usize = 8;
/// The most vertices in a layer's region.
pub const MAX_VERTICES: usize = 256;
