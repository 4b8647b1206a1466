//! Compute and full-screen pipelines from WGSL.

use super::binding::Bound;
use wgpu::Device;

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
