//! Bind groups, with layouts worked out from what they hold.

use super::resources::Image;
use super::workarounds::Workarounds;
use wgpu::{Device, TextureViewDimension};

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
    /// A buffer that the shader declares by the flag `STORAGE_FOR_UNIFORMS`.
    pub fn uniform_or_storage(device: &Device, data: &'a wgpu::Buffer) -> Self {
        if Workarounds::of(device).storage_for_uniforms { Self::Input(data) } else { Self::Uniform(data) }
    }

    fn describe(self) -> (wgpu::BindingType, wgpu::BindingResource<'a>) {
        use wgpu::{BindingResource as Resource, BindingType as Type, TextureSampleType};
        let buffer = |ty| Type::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type, view_dimension| Type::Texture { sample_type, view_dimension, multisampled: false };
        match self {
            Self::Uniform(data) => (buffer(wgpu::BufferBindingType::Uniform), data.as_entire_binding()),
            Self::Storage(data) => {
                (buffer(wgpu::BufferBindingType::Storage { read_only: false }), data.as_entire_binding())
            }
            Self::Input(data) => {
                (buffer(wgpu::BufferBindingType::Storage { read_only: true }), data.as_entire_binding())
            }
            Self::Sampler(sampler) => (Type::Sampler(wgpu::SamplerBindingType::Filtering), Resource::Sampler(sampler)),
            Self::Read(Image { view, dimension }) => {
                let sample_type = view.texture().format().sample_type(None, None).expect("a colour format");
                (texture(sample_type, *dimension), Resource::TextureView(view))
            }
            Self::Depth(view) => (
                texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2),
                Resource::TextureView(view),
            ),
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
pub fn bind(device: &Device, label: &str, slots: &[Slot]) -> Bound {
    let (layouts, entries): (Vec<_>, Vec<_>) = (slots.iter().zip(0..))
        .map(|(slot, binding)| {
            let (ty, resource) = slot.describe();
            let visibility = wgpu::ShaderStages::COMPUTE
                | match slot {
                    Slot::Storage(_) | Slot::Write(_) => wgpu::ShaderStages::NONE,
                    Slot::Uniform(_) => wgpu::ShaderStages::VERTEX_FRAGMENT,
                    _ => wgpu::ShaderStages::FRAGMENT,
                };
            (
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                wgpu::BindGroupEntry { binding, resource },
            )
        })
        .unzip();
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &layouts });
    Bound {
        group: device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout: &layout,
            entries: &entries,
        }),
        layout,
    }
}
