//! Records passes into an encoder, timing them on the device if asked to.

use super::binding::Bound;
use super::timer::Timer;
use glam::UVec3;

pub struct Recorder<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub timer: Option<&'a mut Timer>,
}

impl Recorder<'_> {
    /// Runs a shader whose workgroups cover 8 x 8 x 1 over at least `size`.
    pub fn compute(&mut self, name: &'static str, pipeline: &wgpu::ComputePipeline, groups: &[&Bound], size: UVec3) {
        let timestamp_writes = self.timer.as_mut().and_then(|timer| timer.stamp(self.encoder, name)).map(Into::into);
        let mut pass =
            self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes });
        pass.set_pipeline(pipeline);
        groups.iter().zip(0..).for_each(|(bound, index)| pass.set_bind_group(index, &bound.group, &[]));
        pass.dispatch_workgroups(size.x.div_ceil(8), size.y.div_ceil(8), size.z);
    }

    /// Runs a fragment shader over whole targets.
    pub fn draw(
        &mut self,
        name: &'static str,
        pipeline: &wgpu::RenderPipeline,
        groups: &[&Bound],
        targets: &[&wgpu::TextureView],
    ) {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let attachments: Vec<_> = targets
            .iter()
            .map(|&view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }))
            .collect();
        let timestamp_writes = self.timer.as_mut().and_then(|timer| timer.stamp(self.encoder, name)).map(Into::into);
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: &attachments,
            timestamp_writes,
            ..Default::default()
        };
        let mut pass = self.encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(pipeline);
        groups.iter().zip(0..).for_each(|(bound, index)| pass.set_bind_group(index, &bound.group, &[]));
        pass.draw(0..3, 0..1);
    }
}
