//! Timing passes on the device.

use super::context::run;
use super::resources::buffer;
use super::workarounds::Workarounds;
use crate::{Error, Result};
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

const MAX_TIMESTAMPS: u32 = 256;

/// The name and milliseconds of each pass of a frame.
pub type Timings = Vec<(&'static str, f64)>;

/// Where a pass writes its timestamps.
pub struct Stamps<'a> {
    pub query_set: &'a wgpu::QuerySet,
    pub beginning: Option<u32>,
    pub end: Option<u32>,
}

/// A frame's timestamps on their way back from the device.
struct Reading {
    passes: Vec<&'static str>,
    ticks: wgpu::Buffer,
    mapped: Arc<OnceLock<std::result::Result<(), wgpu::BufferAsyncError>>>,
}

/// Takes a timestamp at the start of a frame's first pass, and at the end of each. Pass `n` runs from `n` to `n + 1`.
pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    passes: Vec<&'static str>,
    readings: VecDeque<Reading>,
    spare: Vec<wgpu::Buffer>,
    /// See [`Workarounds::lazy_timestamps`].
    lazy: bool,
}

impl Timer {
    /// `None` on a device without timestamps.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("timestamps"),
            ty: wgpu::QueryType::Timestamp,
            count: MAX_TIMESTAMPS,
        };
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&descriptor),
            resolved: buffer(device, "timestamps", u64::from(wgpu::QUERY_SIZE * MAX_TIMESTAMPS), usage),
            passes: Vec::new(),
            readings: VecDeque::new(),
            spare: Vec::new(),
            lazy: Workarounds::of(device).lazy_timestamps,
        })
    }

    /// The timestamps for the pass that is about to begin. `None` once a frame has too many.
    pub fn stamp(&mut self, encoder: &mut wgpu::CommandEncoder, name: &'static str) -> Option<Stamps<'_>> {
        let start = Some(self.passes.len() as u32).filter(|start| start + 1 < MAX_TIMESTAMPS)?;
        self.passes.push(name);
        let query_set = &self.queries;
        if self.lazy {
            // The end of an empty pass stands for the start. Metal gives such a pass a timestamp of 0.
            if start == 0 {
                let timestamp_writes = Some(Stamps { query_set, beginning: None, end: Some(0) }.into());
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("start"), timestamp_writes });
            }
            encoder.resolve_query_set(query_set, start..start + 1, &self.resolved, 0);
        }
        Some(Stamps { query_set, beginning: (start == 0 && !self.lazy).then_some(0), end: Some(start + 1) })
    }

    /// Ends a frame: its timestamps start back once the encoder is submitted.
    pub fn end_frame(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        let passes = std::mem::take(&mut self.passes);
        if passes.is_empty() {
            return;
        }
        let ticks = self
            .spare
            .pop()
            .unwrap_or_else(|| buffer(device, "timestamps", self.resolved.size(), wgpu::BufferUsages::MAP_READ));
        encoder.resolve_query_set(&self.queries, 0..passes.len() as u32 + 1, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &ticks, 0, None);
        let mapped = Arc::new(OnceLock::new());
        let report = mapped.clone();
        encoder.map_buffer_on_submit(&ticks, wgpu::MapMode::Read, .., move |outcome| drop(report.set(outcome)));
        self.readings.push_back(Reading { passes, ticks, mapped });
    }

    /// The latest frame whose timestamps have come back since the last call.
    pub fn latest(&mut self, queue: &wgpu::Queue) -> Result<Option<Timings>> {
        let milliseconds = f64::from(queue.get_timestamp_period()) / 1e6;
        let mut latest = None;
        while let Some(reading) = self.readings.pop_front_if(|reading| reading.mapped.get().is_some()) {
            let ticks: Vec<u64> =
                bytemuck::pod_collect_to_vec(&reading.ticks.get_mapped_range(..).map_err(Error::device)?);
            let times = ticks.windows(2).map(|pair| pair[1].saturating_sub(pair[0]) as f64 * milliseconds);
            latest = Some(reading.passes.into_iter().zip(times).collect());
            reading.ticks.unmap();
            self.spare.push(reading.ticks);
        }
        Ok(latest)
    }

    /// Ends a frame that has been submitted, and waits for its timings.
    pub fn take(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Timings> {
        run(device, queue, |encoder| self.end_frame(device, encoder))?;
        Ok(self.latest(queue)?.unwrap_or_default())
    }
}

impl<'a> From<Stamps<'a>> for wgpu::ComputePassTimestampWrites<'a> {
    fn from(Stamps { query_set, beginning, end }: Stamps<'a>) -> Self {
        Self { query_set, beginning_of_pass_write_index: beginning, end_of_pass_write_index: end }
    }
}

impl<'a> From<Stamps<'a>> for wgpu::RenderPassTimestampWrites<'a> {
    fn from(Stamps { query_set, beginning, end }: Stamps<'a>) -> Self {
        Self { query_set, beginning_of_pass_write_index: beginning, end_of_pass_write_index: end }
    }
}
