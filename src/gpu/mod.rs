//! The real-time renderer: WGSL passes on a borrowed device.

mod binding;
mod context;
mod edges;
mod host_camera;
mod host_lighting;
mod host_view;
mod light;
mod light_schedule;
mod marches;
mod pipelines;
mod probe;
mod ray_images;
mod reconstruction;
mod recorder;
mod renderer;
mod resources;
mod sequence;
mod shaders;
mod sky_tables;
mod still;
mod temporal;
#[cfg(test)]
mod tests;
mod timer;
mod uniforms;
mod viewport;
mod workarounds;

pub use context::{Gpu, adapters, is_caught_device_loss};
pub use host_camera::HostCamera;
pub use host_lighting::HostLighting;
pub use renderer::Renderer;
pub use viewport::{Output, Viewport, ViewportSettings};
