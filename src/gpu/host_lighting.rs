//! Lets a host light its own world from the sky.

use super::binding::{Bound, Slot, bind};
use super::ray_images::RayImages;
use super::recorder::Recorder;
use super::renderer::Renderer;
use super::resources::{Image, uniform};
use super::shaders::host_source;
use super::uniforms::{HostLight, Rays};
use crate::camera::lens::Lens;
use crate::frame::settings::{Pass, Quality};
use crate::maths::layout::shader_bytes;
use crate::scene::{Camera, Projection};
use glam::{UVec2, UVec3, Vec2};

const FACE: u32 = 64;
/// The rows of all six faces that are refreshed each frame.
const SLICE: u32 = 2;
/// The nodes of the air's shade round the camera, which is worked out once for each round of rows.
const NODES: UVec2 = UVec2::new(48, 24);

/// A bind group and WGSL functions that give a host's shaders cloud shadow, sunlight, ambient light and reflections.
pub struct HostLighting {
    uniform: wgpu::Buffer,
    marched: RayImages,
    cube: Image,
    bound: Bound,
    next_row: u32,
    /// The renderer's count of sudden changes when the whole cube was last drawn.
    drawn_at: Option<u64>,
}

impl HostLighting {
    /// WGSL to put before the host's own, with the bind group at index `group`. It declares:
    ///
    /// ```text
    /// cloudmarch_sun_direction() -> vec3f
    /// cloudmarch_sun_light() -> vec3f
    /// cloudmarch_shadow(point: vec3f) -> f32
    /// cloudmarch_ambient_light(point: vec3f, normal: vec3f) -> vec3f
    /// cloudmarch_environment(direction: vec3f) -> vec3f
    /// ```
    pub fn wgsl(group: u32) -> String {
        host_source(group)
    }

    /// The bind group's layout, for fragment and compute shaders.
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.bound.layout
    }

    /// The bind group. It stays the same from frame to frame.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.bound.group
    }
}

impl Renderer {
    /// Makes the resources that light a host's world.
    pub fn host_lighting(&self) -> HostLighting {
        let (device, tables) = (&self.device, &self.tables);
        let (format, usage) = (wgpu::TextureFormat::Rgba16Float, wgpu::TextureUsages::COPY_DST);
        let cube = Image::new(
            device,
            "environment",
            UVec3::new(FACE, FACE, 6),
            wgpu::TextureViewDimension::Cube,
            format,
            usage,
        );
        let uniform = uniform::<HostLight>(device, "host light");
        let uniforms = [&uniform, &tables.lighting, &tables.grid].map(Slot::Uniform);
        let images = [&self.light.images.radiance.image, &self.light.images.flux.image, &cube].map(Slot::Read);
        let bound =
            bind(device, "host lighting", &[&uniforms[..], &[Slot::Sampler(&tables.clamped)], &images].concat());
        HostLighting {
            uniform,
            marched: RayImages::new(device, UVec2::new(6 * FACE, FACE), NODES),
            cube,
            bound,
            next_row: 0,
            drawn_at: None,
        }
    }

    /// Brings it up to date, and redraws a slice of the environment. Call it after [`prepare`](Self::prepare).
    pub fn light_host(&mut self, encoder: &mut wgpu::CommandEncoder, lighting: &mut HostLighting) {
        let (lamp, exposure) = (self.sky.lamp(), self.exposure());
        let illuminance = lamp.color * lamp.illuminance * exposure;
        let light =
            HostLight { origin: self.sky.relative(self.host_origin), gain: exposure / self.sky.unit, illuminance };
        self.queue.write_buffer(&lighting.uniform, 0, &shader_bytes(&light));

        let is_current = lighting.drawn_at.replace(self.jumps) == Some(self.jumps);
        let (first, rows) = if is_current { (lighting.next_row, SLICE) } else { (0, FACE) };
        lighting.next_row = (first + rows) % FACE;
        let camera = Camera { projection: Projection::Cubemap, ..self.sky.scene().camera.clone() };
        let rays = Rays {
            first: UVec2::new(0, first),
            offset: Vec2::splat(0.5),
            ..Rays::new(
                Lens::new(&camera, UVec2::new(6 * FACE, FACE)),
                UVec2::new(6 * FACE, rows),
                Quality::Low.budget().moving,
                Pass::Color,
            )
        };
        let (march, marched) = (self.march(), &lighting.marched);
        self.queue.write_buffer(&marched.rays, 0, &shader_bytes(&rays));
        let mut recorder = Recorder { encoder, timer: self.timer.as_mut() };
        if first == 0 {
            march.shade_air(&mut recorder, marched);
        }
        // These rays are too far apart to share a guide, and their gaps stay empty.
        march.march(&mut recorder, "environment", marched, rays.count);
        for face in 0..6 {
            marched.light.copy(
                encoder,
                UVec3::X * face * FACE,
                &lighting.cube,
                UVec3::new(0, first, face),
                UVec2::new(FACE, rows),
            );
        }
    }
}
