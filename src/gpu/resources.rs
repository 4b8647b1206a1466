//! Short ways to make buffers, textures, bind groups and pipelines.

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
    dimension: TextureViewDimension,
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
        Self::new(
            device,
            size.extend(1),
            TextureViewDimension::D2,
            TextureFormat::Rgba16Float,
            TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC,
        )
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
        queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(&table.halves()), layout, texture.size());
    }
}

#[derive(Clone, Copy)]
pub enum Slot<'a> {
    Uniform(&'a wgpu::Buffer),
    Input(&'a wgpu::Buffer),
    Storage(&'a wgpu::Buffer),
    Sampler(&'a wgpu::Sampler),
    Read(&'a Image),
    Write(&'a Image),
    Depth(&'a wgpu::TextureView),
}

/// A bind group with its layout.
#[derive(Clone)]
pub struct Bound {
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
}

impl<'a> Slot<'a> {
    fn describe(self) -> (wgpu::BindingType, wgpu::BindingResource<'a>) {
        use wgpu::{BindingResource as Resource, BindingType as Type, TextureSampleType};
        let buffer = |ty| Type::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |filterable, view_dimension| Type::Texture {
            sample_type: TextureSampleType::Float { filterable },
            view_dimension,
            multisampled: false,
        };
        match self {
            Self::Uniform(data) => (buffer(wgpu::BufferBindingType::Uniform), data.as_entire_binding()),
            Self::Storage(data) => {
                (buffer(wgpu::BufferBindingType::Storage { read_only: false }), data.as_entire_binding())
            }
            Self::Input(data) => {
                (buffer(wgpu::BufferBindingType::Storage { read_only: true }), data.as_entire_binding())
            }
            Self::Sampler(sampler) => (Type::Sampler(wgpu::SamplerBindingType::Filtering), Resource::Sampler(sampler)),
            Self::Read(image) => (texture(true, image.dimension), Resource::TextureView(&image.view)),
            Self::Depth(view) => (texture(false, TextureViewDimension::D2), Resource::TextureView(view)),
            Self::Write(Image { view, dimension }) => (
                Type::StorageTexture {
                    access: wgpu::StorageTextureAccess::WriteOnly,
                    format: view.texture().format(),
                    view_dimension: *dimension,
                },
                Resource::TextureView(view),
            ),
        }
    }
}

/// Binds the slots in order. wgpu shares equal layouts, so any group of the same shape fits the same pipeline.
pub fn bind(device: &Device, slots: &[Slot]) -> Bound {
    let (layouts, entries): (Vec<_>, Vec<_>) = (slots.iter().zip(0..))
        .map(|(slot, binding)| {
            let (ty, resource) = slot.describe();
            let writes = matches!(slot, Slot::Storage(_) | Slot::Write(_));
            let visibility = wgpu::ShaderStages::COMPUTE
                | if writes { wgpu::ShaderStages::NONE } else { wgpu::ShaderStages::FRAGMENT };
            (
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                wgpu::BindGroupEntry { binding, resource },
            )
        })
        .unzip();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &layouts });
    Bound {
        group: device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries }),
        layout,
    }
}

fn compile(device: &Device, source: String, groups: &[&Bound]) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
    let layouts: Vec<_> = groups.iter().map(|bound| Some(&bound.layout)).collect();
    (
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        }),
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts,
            immediate_size: 0,
        }),
    )
}

pub fn compute_pipeline(device: &Device, source: String, groups: &[&Bound]) -> wgpu::ComputePipeline {
    specialised_pipeline(device, source, &[], groups)
}

pub fn specialised_pipeline(
    device: &Device,
    source: String,
    constants: &[(&str, f64)],
    groups: &[&Bound],
) -> wgpu::ComputePipeline {
    let (module, layout) = compile(device, source, groups);
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&layout),
        module: &module,
        entry_point: Some("main"),
        compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
        cache: None,
    })
}

/// A pipeline that runs the fragment shader `entry` over its whole targets.
pub fn screen_pipeline(
    device: &Device,
    source: String,
    entry: &str,
    constants: &[(&str, f64)],
    groups: &[&Bound],
    targets: &[Option<wgpu::ColorTargetState>],
) -> wgpu::RenderPipeline {
    let (module, layout) = compile(device, source, groups);
    let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("cover_screen"),
            compilation_options: options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(entry),
            compilation_options: options(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
