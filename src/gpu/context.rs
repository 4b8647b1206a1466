//! Finding a device, for programs that have none of their own, and waiting on it.

use super::resources::{Image, buffer};
use crate::{Error, Result};
use std::cell::Cell;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

/// An adapter with a device on it, within WebGPU's default limits.
#[derive(Clone)]
pub struct Gpu {
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// Its device.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    failure: Arc<Mutex<Option<String>>>,
}

fn headless() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

/// Every adapter that wgpu's environment variables allow.
pub fn adapters() -> Vec<wgpu::AdapterInfo> {
    pollster::block_on(headless().enumerate_adapters(wgpu::Backends::all()))
        .iter()
        .map(wgpu::Adapter::get_info)
        .collect()
}

impl Gpu {
    /// The fastest adapter, or the one that `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` pick.
    pub fn new() -> Result<Self> {
        Self::for_surface(&headless(), None)
    }

    /// The same, among those that can draw to a surface.
    pub fn for_surface(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let adapter = match std::env::var("WGPU_ADAPTER_NAME") {
            Ok(name) => pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()))
                .into_iter()
                .find(|adapter| adapter.get_info().name.to_lowercase().contains(&name.to_lowercase())),
            Err(_) => pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
                compatible_surface: surface,
                ..Default::default()
            }))
            .ok(),
        };
        let can_compute = |adapter: &wgpu::Adapter| {
            adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        };
        let adapter = adapter.filter(can_compute).ok_or(Error::NoAdapter)?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("cloudmarch"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: wgpu::Limits::default().or_worse_values_from(&adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .map_err(Error::device)?;

        let failure = Arc::new(Mutex::new(None));
        let record = |failure: &Mutex<Option<String>>, text| {
            failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(text);
        };
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| record(&on_error, error.to_string())));
        device.set_device_lost_callback(move |_, message| record(&on_loss, format!("it was lost: {message}")));
        Ok(Self { adapter, device, queue, failure })
    }

    /// The first error that the device has met, if any. A device that has failed stays failed.
    pub fn check(&self) -> Result<()> {
        self.failure
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
            .map_or(Ok(()), |text| Err(Error::Device(text)))
    }

    /// Records commands and submits them, without waiting. A real-time loop uses this, so that CPU and GPU overlap.
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>) -> Result<()> {
        let mut encoder =
            self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("cloudmarch") });
        let recorded = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        recorded.and(self.check())
    }

    /// Records commands, submits them, and waits for them to finish.
    pub fn run(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>) -> Result<()> {
        self.submit(record).and_then(|()| wait(&self.device)).and(self.check())
    }

    /// A texture to draw to with no window, which can be read back.
    pub fn target(&self, size: glam::UVec2, format: wgpu::TextureFormat) -> wgpu::TextureView {
        Image::drawn(&self.device, "target", size, format).view
    }

    /// Reads back a texture of four bytes a pixel.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Result<image::RgbaImage> {
        let (width, height) = (texture.width(), texture.height());
        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let padded: Vec<u8> = read_back(&self.device, &self.queue, u64::from(row * height), |encoder, buffer| {
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        })?;
        self.check()?;
        let bytes = padded.chunks(row as usize).flat_map(|row| &row[..4 * width as usize]).copied().collect();
        Ok(image::RgbaImage::from_vec(width, height, bytes).unwrap_or_default())
    }
}

pub fn run(device: &wgpu::Device, queue: &wgpu::Queue, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
    let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("cloudmarch") });
    record(&mut encoder);
    queue.submit([encoder.finish()]);
    wait(device)
}

thread_local! {
    /// Whether this thread is inside [`wait`].
    static WAITING: Cell<bool> = const { Cell::new(false) };
}

/// Waits for all that has been submitted. wgpu panics if the device is lost meanwhile, and has no wait that does not.
fn wait(device: &wgpu::Device) -> Result<()> {
    WAITING.set(true);
    let polled = std::panic::catch_unwind(AssertUnwindSafe(|| device.poll(wgpu::PollType::wait_indefinitely())));
    WAITING.set(false);
    polled.map_err(|_| Error::device("it was lost, as happens when a driver resets"))?.map(drop).map_err(Error::device)
}

/// For a panic hook: whether this panic is wgpu's report of a lost device, which this crate is about to catch and
/// return as [`Error::Device`]. Such a one need not be printed.
pub fn is_caught_device_loss(panic: &std::panic::PanicHookInfo) -> bool {
    WAITING.get() && panic.payload_as_str().is_some_and(|message| message.contains("Device::poll"))
}

/// Runs commands that fill a buffer of `bytes`, and returns what they put there.
pub fn read_back<T: bytemuck::Pod>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    bytes: u64,
    fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Result<Vec<T>> {
    let buffer = buffer(device, "read back", bytes, wgpu::BufferUsages::MAP_READ);
    run(device, queue, |encoder| {
        fill(encoder, &buffer);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    })?;
    Ok(bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..).map_err(Error::device)?))
}
