//! Finished pictures on the GPU, in tiles small enough for any driver's watchdog.

use super::binding::{Slot, bind};
use super::context::{read_back, run};
use super::marching::{RayImages, Rays};
use super::pipelines::compute_pipeline;
use super::recorder::Recorder;
use super::resources::buffer;
use super::{Renderer, shaders};
use crate::picture::{Seen, Shot, Tile};
use crate::{Picture, Progress, Result, Still};
use glam::{UVec2, Vec2};

const TILE_RAYS: u32 = 384;

impl Renderer {
    /// Draws a finished picture of the current sky. It submits work and waits for it.
    pub fn still(&mut self, still: &Still, progress: Progress) -> Result<Picture> {
        self.still_in_tiles(still, TILE_RAYS, progress)
    }

    pub(crate) fn still_in_tiles(&mut self, still: &Still, tile_rays: u32, progress: Progress) -> Result<Picture> {
        let (sky, device, queue) = (self.sky.clone(), self.device.clone(), self.queue.clone());
        let shot = Shot::new(&sky, still)?;
        if still.pass.is_light() {
            for steps in self.schedule.finish().chunks(8) {
                run(&device, &queue, |encoder| self.record_light(encoder, steps))?;
            }
        }

        let per_side = shot.rays_per_side();
        let bytes = |size: UVec2| u64::from(size.element_product()) * size_of::<Seen>() as u64;
        let images = RayImages::new(&device, UVec2::splat(tile_rays));
        let pixels = buffer(
            &device,
            bytes(UVec2::splat(tile_rays / per_side)),
            wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        );
        let gathered = bind(
            &device,
            &[
                Slot::Uniform(&images.rays),
                Slot::Read(&images.light),
                Slot::Read(&images.cloud),
                Slot::Storage(&pixels),
            ],
        );
        let gather = compute_pipeline(&device, shaders::gather(), &[&gathered]);
        shot.develop(tile_rays / per_side, progress, |Tile { corner, size }| {
            let rays = Rays {
                first: corner * per_side,
                offset: Vec2::splat(0.5 / per_side as f32),
                spacing: 1.0 / per_side as f32,
                per_side,
                ..Rays::new(shot.lens, size * per_side, still.quality, still.pass)
            };
            queue.write_buffer(&images.rays, 0, bytemuck::bytes_of(&rays));
            read_back(&device, &queue, bytes(size), |encoder, out| {
                let mut recorder = Recorder { encoder, timer: None };
                recorder.compute(
                    "march",
                    &self.march(),
                    &[&self.tables.bound, &self.light.volume, &images.bound],
                    rays.count.extend(1),
                );
                recorder.compute("gather", &gather, &[&gathered], size.extend(1));
                encoder.copy_buffer_to_buffer(&pixels, 0, out, 0, bytes(size));
            })
        })
    }
}
