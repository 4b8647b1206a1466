//! The sky on the device: bind group 0 of `shaders/bindings.wgsl`.

use super::binding::{Bound, Slot, bind};
use super::resources::{Image, sampler, uniform};
use super::workarounds::Workarounds;
use crate::frame::sky::Sky;
use crate::lighting::light_grid::LightGrid;
use crate::lighting::lights::Lighting;
use crate::maths::layout::shader_bytes;
use crate::medium::noise::patterns::PATTERNS;
use crate::medium::phase::TABLE;
use crate::medium::whole::MediumData;
use glam::UVec3;
use std::sync::Arc;
use wgpu::TextureViewDimension::{D2, D2Array, D3};
use wgpu::{AddressMode, Device, Queue};

pub struct SkyTables {
    pub medium: wgpu::Buffer,
    pub lighting: wgpu::Buffer,
    pub grid: wgpu::Buffer,
    tiled: wgpu::Sampler,
    pub clamped: wgpu::Sampler,
    patterns: [Image; 5],
    air_depth: Image,
    air_glow: Image,
    masks: Image,
    grids: Image,
    pub bound: Bound,
}

/// Room for a sky's masks, of which there may be none.
fn mask_size(sky: &Sky) -> UVec3 {
    sky.medium.masks.texture.size.max(UVec3::ONE)
}

fn mask_image(device: &Device, sky: &Sky) -> Image {
    let size = mask_size(sky).with_z(Workarounds::of(device).array_slices(mask_size(sky).z));
    Image::new(device, "masks", size, D2Array, wgpu::TextureFormat::Rg16Float, wgpu::TextureUsages::COPY_DST)
}

impl SkyTables {
    pub fn new(device: &Device, queue: &Queue, sky: &Sky) -> Self {
        let mut tables = Self {
            medium: uniform::<MediumData>(device, "medium"),
            lighting: uniform::<Lighting>(device, "lighting"),
            grid: uniform::<LightGrid>(device, "light grid"),
            tiled: sampler(device, "tiled", AddressMode::Repeat),
            clamped: sampler(device, "clamped", AddressMode::ClampToEdge),
            patterns: [
                Image::uploaded(device, "climate", queue, &PATTERNS.climate, D2),
                Image::uploaded(device, "weather", queue, &PATTERNS.weather, D2),
                Image::uploaded(device, "billows", queue, &PATTERNS.billows, D3),
                Image::uploaded(device, "fibres", queue, &PATTERNS.fibres, D2),
                Image::uploaded(device, "phase table", queue, &TABLE.texture, D2),
            ],
            air_depth: Image::uploaded(device, "air depth", queue, &sky.air.depth, D2),
            air_glow: Image::uploaded(device, "air glow", queue, &sky.air.glow, D2),
            masks: mask_image(device, sky),
            grids: Image::uploaded(device, "grids", queue, &sky.medium.grids.atlas, D3),
            bound: bind(device, "sky", &[]),
        };
        tables.update(device, queue, sky, None);
        tables
    }

    /// Uploads what differs from `previous`. Only a new grid, or masks of another size, make a new texture.
    pub fn update(&mut self, device: &Device, queue: &Queue, sky: &Sky, previous: Option<&Sky>) {
        queue.write_buffer(&self.medium, 0, &shader_bytes(&sky.medium.data));
        queue.write_buffer(&self.lighting, 0, &shader_bytes(&sky.lighting));
        if previous.is_some_and(|previous| !Arc::ptr_eq(&previous.air, &sky.air)) {
            self.air_depth.upload(queue, &sky.air.depth);
            self.air_glow.upload(queue, &sky.air.glow);
        }
        let resized = previous.is_some_and(|previous| mask_size(previous) != mask_size(sky));
        if resized {
            self.masks = mask_image(device, sky);
        }
        let masks = &sky.medium.masks;
        if !masks.texture.texels.is_empty()
            && previous.is_none_or(|previous| !Arc::ptr_eq(&previous.medium.masks, masks))
        {
            self.masks.upload(queue, &masks.texture);
        }
        let new_grids = previous.is_some_and(|previous| !Arc::ptr_eq(&previous.medium.grids, &sky.medium.grids));
        if new_grids {
            self.grids = Image::uploaded(device, "grids", queue, &sky.medium.grids.atlas, D3);
        }
        if previous.is_none() || resized || new_grids {
            let images = self.patterns.iter().chain([&self.air_depth, &self.air_glow, &self.masks, &self.grids]);
            let slots = [&self.medium, &self.lighting, &self.grid].map(Slot::Uniform).into_iter();
            let slots = slots.chain([&self.tiled, &self.clamped].map(Slot::Sampler)).chain(images.map(Slot::Read));
            self.bound = bind(device, "sky", &slots.collect::<Vec<_>>());
        }
    }
}
