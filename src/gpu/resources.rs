//! Short ways to make buffers, samplers and textures.

use crate::texture::{Texel, Texture};
use glam::{UVec2, UVec3};
use wgpu::{BufferUsages, Device, TextureFormat, TextureUsages, TextureViewDimension};

pub fn buffer(device: &Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

pub fn uniform<T>(device: &Device) -> wgpu::Buffer {
    buffer(device, size_of::<T>() as u64, BufferUsages::UNIFORM)
}

pub fn sampler(device: &Device, mode: wgpu::AddressMode) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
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
        size: UVec3,
        dimension: TextureViewDimension,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Self {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
            mip_level_count: 1,
            sample_count: 1,
            dimension: dimension.compatible_texture_dimension(),
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        Self {
            view: texture
                .create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() }),
            dimension,
        }
    }

    /// Half-float RGBA that a compute pass writes.
    pub fn computed(device: &Device, size: UVec2) -> Self {
        Self::computed_as(device, size, TextureFormat::Rgba16Float)
    }

    pub fn computed_as(device: &Device, size: UVec2, format: TextureFormat) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
        Self::new(device, size.extend(1), TextureViewDimension::D2, format, usage)
    }

    /// Slices that a compute pass writes. wgpu's GL backend can write only the first slice of a 3D texture,
    /// so whatever is filtered in 3D is written as slices and copied to a volume.
    pub fn slices(device: &Device, size: UVec3) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
        // One spare slice: that backend takes square slices in a multiple of six for cubemaps.
        Self::new(device, size + UVec3::Z, TextureViewDimension::D2Array, TextureFormat::Rgba16Float, usage)
    }

    pub fn volume(device: &Device, size: UVec3) -> Self {
        Self::new(device, size, TextureViewDimension::D3, TextureFormat::Rgba16Float, TextureUsages::COPY_DST)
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

    /// Copies every slice into a volume, from its slice `first` on.
    pub fn stack_into(&self, encoder: &mut wgpu::CommandEncoder, volume: &Image, first: u32) {
        let size = self.view.texture().size();
        for slice in 0..size.depth_or_array_layers - 1 {
            self.copy(
                encoder,
                UVec3::Z * slice,
                volume,
                UVec3::Z * (first + slice),
                UVec2::new(size.width, size.height),
            );
        }
    }

    /// One that a render pass writes, and that can be read back.
    pub fn drawn(device: &Device, size: UVec2, format: TextureFormat) -> Self {
        Self::new(
            device,
            size.extend(1),
            TextureViewDimension::D2,
            format,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        )
    }

    /// A copy of a table on the host, in half floats.
    pub fn uploaded<T: Texel>(
        device: &Device,
        queue: &wgpu::Queue,
        table: &Texture<T>,
        dimension: TextureViewDimension,
    ) -> Self {
        let format = match size_of::<T>() {
            4 => TextureFormat::R16Float,
            8 => TextureFormat::Rg16Float,
            _ => TextureFormat::Rgba16Float,
        };
        let image = Self::new(device, table.size, dimension, format, TextureUsages::COPY_DST);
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
