//! Records passes into an encoder, timing them on the device if asked to.

use super::binding::Bound;
use super::context::read_back;
use super::resources::buffer;
use crate::Result;
use glam::UVec3;

const MAX_TIMED_PASSES: u32 = 256;

/// A device timestamp after each pass. Mesa's software driver takes a compute pass's opening one too late, so a
/// pass is timed from the end of the one before.
pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    passes: Vec<&'static str>,
    /// A software driver takes its timestamps only when one is asked for.
    lazy: bool,
}

impl Timer {
    /// `None` on a device without timestamps.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        let count = MAX_TIMED_PASSES;
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count,
            }),
            resolved: buffer(
                device,
                8 * u64::from(count),
                wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            ),
            passes: Vec::new(),
            lazy: device.adapter_info().device_type == wgpu::DeviceType::Cpu,
        })
    }

    /// The milliseconds of each pass since the last call. It waits for the device.
    pub fn take(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Vec<(&'static str, f64)>> {
        let passes = std::mem::take(&mut self.passes);
        let ticks: Vec<u64> = read_back(device, queue, self.resolved.size(), |encoder, out| {
            encoder.resolve_query_set(&self.queries, 0..passes.len() as u32, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, out, 0, None);
        })?;
        let milliseconds =
            |pair: &[u64]| pair[1].saturating_sub(pair[0]) as f64 * f64::from(queue.get_timestamp_period()) / 1e6;
        Ok(passes.into_iter().skip(1).zip(ticks.windows(2).map(milliseconds)).collect())
    }
}

pub struct Recorder<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub timer: Option<&'a mut Timer>,
}

/// The query set and the slot for a pass's end. A frame's first pass gets an empty one before it, to start from.
fn stamp<'a>(
    encoder: &mut wgpu::CommandEncoder,
    timer: &'a mut Option<&mut Timer>,
    name: &'static str,
) -> Option<(&'a wgpu::QuerySet, u32)> {
    let timer = timer.as_mut().filter(|timer| timer.passes.len() < MAX_TIMED_PASSES as usize)?;
    if timer.passes.is_empty() {
        let timestamp_writes = Some(compute_stamp((&timer.queries, 0)));
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        timer.passes.push("start");
    }
    if timer.lazy {
        let last = timer.passes.len() as u32 - 1;
        encoder.resolve_query_set(&timer.queries, last..last + 1, &timer.resolved, 0);
    }
    timer.passes.push(name);
    Some((&timer.queries, timer.passes.len() as u32 - 1))
}

fn compute_stamp((query_set, slot): (&wgpu::QuerySet, u32)) -> wgpu::ComputePassTimestampWrites<'_> {
    wgpu::ComputePassTimestampWrites {
        query_set,
        beginning_of_pass_write_index: None,
        end_of_pass_write_index: Some(slot),
    }
}

impl Recorder<'_> {
    /// Runs a shader whose workgroups cover 8 x 8 x 1 over at least `size`.
    pub fn compute(&mut self, name: &'static str, pipeline: &wgpu::ComputePipeline, groups: &[&Bound], size: UVec3) {
        let timestamp_writes = stamp(self.encoder, &mut self.timer, name).map(compute_stamp);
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
        let timestamp_writes =
            stamp(self.encoder, &mut self.timer, name).map(|(query_set, slot)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(slot),
            });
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
