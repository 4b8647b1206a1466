//! Finished pictures on the GPU, in tiles small enough for any driver's watchdog.

use super::binding::{Slot, bind};
use super::context::{read_back, run};
use super::pipelines::compute_pipeline;
use super::ray_images::RayImages;
use super::recorder::Recorder;
use super::renderer::Renderer;
use super::resources::buffer;
use super::uniforms::Rays;
use crate::Result;
use crate::frame::picture::{Picture, Progress, RayResult, Shot, Tile};
use crate::frame::settings::Still;
use crate::maths::layout::shader_bytes;
use glam::UVec2;

/// A multiple of 8, so that the squares which share a count of rays do not depend on the tiles.
const TILE_SIDE: u32 = 384;

impl Renderer {
    /// Draws a finished picture of the current sky. It submits work and waits for it.
    pub fn still(&mut self, still: &Still, progress: Progress) -> Result<Picture> {
        self.still_in_tiles(still, TILE_SIDE, progress)
    }

    pub(crate) fn still_in_tiles(&mut self, still: &Still, side: u32, progress: Progress) -> Result<Picture> {
        self.finish_compiling();
        let (sky, device, queue) = (self.sky.clone(), self.device.clone(), self.queue.clone());
        let shot = Shot::new(&sky, still)?;
        if still.pass.is_light() {
            for steps in self.schedule.finish().chunks(8) {
                run(&device, &queue, |encoder| self.record_light(encoder, steps))?;
            }
        }

        let bytes = |size: UVec2| u64::from(size.element_product()) * size_of::<RayResult>() as u64;
        let images = RayImages::new(&device, UVec2::splat(side));
        let pixels = buffer(
            &device,
            "tile",
            bytes(UVec2::splat(side)),
            wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        );
        let gathered = bind(
            &device,
            "gather",
            &[
                Slot::Uniform(&images.rays),
                Slot::Read(&images.light),
                Slot::Read(&images.cloud),
                Slot::Storage(&pixels),
                Slot::Storage(&images.disagreement),
            ],
        );
        let (march, gather) = (self.march(), compute_pipeline(&device, "gather", &[], &[&gathered]));
        let tolerance = if still.pass.is_light() { still.quality.budget().ray_tolerance } else { 0 };
        shot.develop(side, progress, |Tile { corner, size }, _| {
            for (sequence, offset) in (0..).zip(shot.ray_offsets()) {
                let rays = Rays {
                    first: corner,
                    offset,
                    sequence,
                    tolerance: if sequence < 2 { 0 } else { tolerance },
                    ..Rays::new(shot.lens, size, still.quality, still.pass)
                };
                queue.write_buffer(&images.rays, 0, &shader_bytes(&rays));
                run(&device, &queue, |encoder| {
                    if sequence == 0 {
                        encoder.clear_buffer(&pixels, 0, None);
                        encoder.clear_buffer(&images.disagreement, 0, None);
                    }
                    let mut recorder = Recorder { encoder, timer: None };
                    let groups = [&self.tables.bound, &self.light.volume, &images.bound];
                    recorder.compute("march", &march, &groups, size.extend(1));
                    recorder.compute("gather", &gather, &[&gathered], size.extend(1));
                })?;
            }
            read_back(&device, &queue, bytes(size), |encoder, out| {
                encoder.copy_buffer_to_buffer(&pixels, 0, out, 0, bytes(size));
            })
        })
    }
}
