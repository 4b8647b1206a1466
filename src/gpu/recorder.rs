//! Records passes into an encoder, timing them on the device if asked to.

use super::context::read_back;
use super::resources::{Bound, buffer};
use crate::Result;
use glam::UVec3;

const MAX_TIMED_PASSES: u32 = 256;

/// Device timestamps round each pass.
pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    passes: Vec<&'static str>,
}

impl Timer {
    /// `None` on a device without timestamps.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        let count = 2 * MAX_TIMED_PASSES;
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count }),
            resolved: buffer(device, 8 * u64::from(count), wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC),
            passes: Vec::new(),
        })
    }

    /// The milliseconds of each pass since the last call. It waits for the device.
    pub fn take(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Vec<(&'static str, f64)>> {
        let passes = std::mem::take(&mut self.passes);
        let ticks: Vec<[u64; 2]> = read_back(device, queue, self.resolved.size(), |encoder, out| {
            encoder.resolve_query_set(&self.queries, 0..2 * passes.len() as u32, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, out, 0, None);
        })?;
        let milliseconds = |[start, end]: [u64; 2]| end.saturating_sub(start) as f64 * f64::from(queue.get_timestamp_period()) / 1e6;
        Ok(passes.into_iter().zip(ticks.into_iter().map(milliseconds)).collect())
    }
}

pub struct Recorder<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub timer: Option<&'a mut Timer>,
}

/// The query set and the first of two slots for a pass.
fn stamp<'a>(timer: &'a mut Option<&mut Timer>, name: &'static str) -> Option<(&'a wgpu::QuerySet, u32)> {
    let timer = timer.as_mut().filter(|timer| timer.passes.len() < MAX_TIMED_PASSES as usize)?;
    timer.passes.push(name);
    Some((&timer.queries, 2 * timer.passes.len() as u32 - 2))
}

impl Recorder<'_> {
    /// Runs a shader whose workgroups cover 8 x 8 x 1 over at least `size`.
    pub fn compute(&mut self, name: &'static str, pipeline: &wgpu::ComputePipeline, groups: &[&Bound], size: UVec3) {
        let timestamp_writes = stamp(&mut self.timer, name).map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        let mut pass = self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes });
        pass.set_pipeline(pipeline);
        groups.iter().zip(0..).for_each(|(bound, index)| pass.set_bind_group(index, &bound.group, &[]));
        pass.dispatch_workgroups(size.x.div_ceil(8), size.y.div_ceil(8), size.z);
    }

    /// Runs a fragment shader over whole targets.
    pub fn draw(&mut self, name: &'static str, pipeline: &wgpu::RenderPipeline, groups: &[&Bound], targets: &[&wgpu::TextureView]) {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let attachments: Vec<_> = targets.iter().map(|&view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })).collect();
        let timestamp_writes = stamp(&mut self.timer, name).map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        let descriptor = wgpu::RenderPassDescriptor { label: Some(name), color_attachments: &attachments, timestamp_writes, ..Default::default() };
        let mut pass = self.encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(pipeline);
        groups.iter().zip(0..).for_each(|(bound, index)| pass.set_bind_group(index, &bound.group, &[]));
        pass.draw(0..3, 0..1);
    }
}
