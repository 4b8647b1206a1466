//! Short ways to make buffers, samplers and textures.

use super::workarounds::Workarounds;
use crate::maths::texture::{Texel, Texture};
use glam::{UVec2, UVec3};
use wgpu::{BufferUsages, Device, TextureFormat, TextureUsages, TextureViewDimension};

pub fn buffer(device: &Device, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

/// Room for a shared struct, which can be bound as a uniform or as storage.
pub fn uniform<T: encase::ShaderType>(device: &Device, label: &str) -> wgpu::Buffer {
    let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    buffer(device, label, T::min_size().get().next_multiple_of(16), usage)
}

pub fn sampler(device: &Device, label: &str, mode: wgpu::AddressMode) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some(label),
        address_mode_u: mode,
        address_mode_v: mode,
        address_mode_w: mode,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    })
}

/// A texture and the one view of it that shaders get.
#[derive(Clone)]
pub struct Image {
    pub view: wgpu::TextureView,
    pub dimension: TextureViewDimension,
}

impl Image {
    pub fn new(
        device: &Device,
        label: &str,
        size: UVec3,
        dimension: TextureViewDimension,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Self {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
            mip_level_count: 1,
            sample_count: 1,
            dimension: dimension.compatible_texture_dimension(),
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        Self {
            view: texture.create_view(&wgpu::TextureViewDescriptor {
                label: Some(label),
                dimension: Some(dimension),
                ..Default::default()
            }),
            dimension,
        }
    }

    /// Half-float RGBA that a compute pass writes.
    pub fn computed(device: &Device, label: &str, size: UVec2) -> Self {
        Self::computed_as(device, label, size, TextureFormat::Rgba16Float)
    }

    pub fn computed_as(device: &Device, label: &str, size: UVec2, format: TextureFormat) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        Self::new(device, label, size.extend(1), TextureViewDimension::D2, format, usage)
    }

    /// Slices that one compute pass writes and another reads.
    pub fn slices(device: &Device, label: &str, size: UVec3, format: TextureFormat) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
        let size = size.with_z(Workarounds::of(device).array_slices(size.z));
        Self::new(device, label, size, TextureViewDimension::D2Array, format, usage)
    }

    /// Copies a rectangle of one slice into another image.
    pub fn copy(&self, encoder: &mut wgpu::CommandEncoder, from: UVec3, target: &Image, to: UVec3, size: UVec2) {
        let [source, target] = [(self, from), (target, to)].map(|(image, UVec3 { x, y, z })| {
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z }, ..image.view.texture().as_image_copy() }
        });
        encoder.copy_texture_to_texture(
            source,
            target,
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
    }

    /// One that a render pass writes, and that can be read back.
    pub fn drawn(device: &Device, label: &str, size: UVec2, format: TextureFormat) -> Self {
        Self::new(
            device,
            label,
            size.extend(1),
            TextureViewDimension::D2,
            format,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        )
    }

    /// A copy of a table on the host, in half floats.
    pub fn uploaded<T: Texel>(
        device: &Device,
        label: &str,
        queue: &wgpu::Queue,
        table: &Texture<T>,
        dimension: TextureViewDimension,
    ) -> Self {
        let format = match size_of::<T>() {
            4 => TextureFormat::R16Float,
            8 => TextureFormat::Rg16Float,
            _ => TextureFormat::Rgba16Float,
        };
        let image = Self::new(device, label, table.size, dimension, format, TextureUsages::COPY_DST);
        image.upload(queue, table);
        image
    }

    pub fn upload<T: Texel>(&self, queue: &wgpu::Queue, table: &Texture<T>) {
        let texture = self.view.texture();
        let row = table.size.x * size_of::<T>() as u32 / 2;
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: Some(table.size.y) };
        let size = wgpu::Extent3d { depth_or_array_layers: table.size.z, ..texture.size() };
        queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(&table.halves()), layout, size);
    }
}

/// A 3D texture that a compute pass writes, a box at a time, and others filter.
#[derive(Clone)]
pub struct Volume {
    pub image: Image,
    /// What the pass writes instead, where the driver needs that.
    staging: Option<Image>,
}

impl Volume {
    /// `largest` is the largest box that is written at once.
    pub fn new(device: &Device, label: &str, size: UVec3, largest: UVec3) -> Self {
        let staging = Workarounds::of(device)
            .staged_volumes
            .then(|| Image::slices(device, label, largest, TextureFormat::Rgba16Float));
        let usage = if staging.is_some() { TextureUsages::COPY_DST } else { TextureUsages::STORAGE_BINDING };
        Self {
            image: Image::new(device, label, size, TextureViewDimension::D3, TextureFormat::Rgba16Float, usage),
            staging,
        }
    }

    /// What the pass binds as its `VolumeOut`.
    pub fn written(&self) -> &Image {
        self.staging.as_ref().unwrap_or(&self.image)
    }

    /// Call it after the pass that writes a box.
    pub fn finish(&self, encoder: &mut wgpu::CommandEncoder, corner: UVec3, size: UVec3) {
        let Some(staging) = &self.staging else { return };
        for slice in (0..size.z).map(|slice| UVec3::Z * slice) {
            staging.copy(encoder, slice, &self.image, corner + slice, size.truncate());
        }
    }
}
