//! Compute and full-screen pipelines, each named for its file in `shaders/gpu/passes`.

use super::binding::Bound;
use super::shaders::pass_source;
use super::workarounds::Workarounds;
use wgpu::Device;

/// Values for a shader's `override` switches.
pub type Switches<'a> = &'a [(&'a str, bool)];

/// Linking drops a switch that a shader does not use, and wgpu refuses a value for one that is not there.
fn constants<'a>(switches: Switches<'a>, source: &str) -> Vec<(&'a str, f64)> {
    switches.iter().filter(|(name, _)| source.contains(name)).map(|&(name, on)| (name, on.into())).collect()
}

fn module(device: &Device, label: &str, source: &str) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(label),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

fn layout(device: &Device, label: &str, groups: &[&Bound]) -> wgpu::PipelineLayout {
    let layouts: Vec<_> = groups.iter().map(|bound| Some(&bound.layout)).collect();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some(label),
        bind_group_layouts: &layouts,
        immediate_size: 0,
    })
}

pub fn compute_pipeline(device: &Device, pass: &str, switches: Switches, groups: &[&Bound]) -> wgpu::ComputePipeline {
    pipeline_from_source(device, pass, pass_source(pass, Workarounds::of(device)), switches, groups)
}

pub fn pipeline_from_source(
    device: &Device,
    label: &str,
    source: String,
    switches: Switches,
    groups: &[&Bound],
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(label),
        layout: Some(&layout(device, label, groups)),
        module: &module(device, label, &source),
        entry_point: None,
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &constants(switches, &source),
            ..Default::default()
        },
        cache: None,
    })
}

/// A pipeline that runs a fragment shader over its whole targets.
pub fn screen_pipeline(
    device: &Device,
    pass: &str,
    switches: Switches,
    groups: &[&Bound],
    targets: &[Option<wgpu::ColorTargetState>],
) -> wgpu::RenderPipeline {
    let sources = ["screen", pass].map(|pass| pass_source(pass, Workarounds::of(device)));
    let [vertex, fragment] = sources.each_ref().map(|source| module(device, pass, source));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(pass),
        layout: Some(&layout(device, pass, groups)),
        vertex: wgpu::VertexState {
            module: &vertex,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &fragment,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants(switches, &sources[1]),
                ..Default::default()
            },
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
