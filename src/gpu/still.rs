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
use crate::frame::picture::{Picture, Progress, RayResult, Shot};
use crate::frame::sampling::{SQUARE, ray_offset};
use crate::frame::settings::Still;
use crate::lighting::shade_grid::{STILL_ROWS, node_count};
use crate::maths::layout::shader_bytes;
use glam::UVec2;

pub const TILE_SIDE: u32 = 48 * SQUARE;
/// The steps of the light volume in one submission, which keeps it short for the same reason.
const STEPS_AT_ONCE: usize = 8;

impl Renderer {
    /// Draws a finished picture of the current sky. It submits work and waits for it.
    pub fn still(&mut self, still: &Still, progress: Progress) -> Result<Picture> {
        self.still_in_tiles(still, TILE_SIDE, progress)
    }

    pub(crate) fn still_in_tiles(&mut self, still: &Still, side: u32, progress: Progress) -> Result<Picture> {
        Shot::new(self.sky(), still)?;
        self.finish_compiling();
        if still.pass.is_light() {
            self.solve_light()?;
        }
        self.paint(still, side, progress)
    }

    /// Makes the light volume exactly the current sky's, and waits for it.
    pub(super) fn solve_light(&mut self) -> Result<()> {
        self.finish_compiling();
        let (device, queue) = (self.device.clone(), self.queue.clone());
        for steps in self.schedule.finish().chunks(STEPS_AT_ONCE) {
            run(&device, &queue, |encoder| self.record_light(encoder, steps))?;
        }
        self.solved_for = Some(self.sky.scene().clone());
        Ok(())
    }

    /// Draws the current sky with the light as it stands, in tiles of `side` pixels.
    pub(super) fn paint(&self, still: &Still, side: u32, progress: Progress) -> Result<Picture> {
        let (device, queue, shot) = (&self.device, &self.queue, Shot::new(&self.sky, still)?);
        let largest = shot.size.min(UVec2::splat(side));
        let bytes = |size: UVec2| u64::from(size.element_product()) * size_of::<RayResult>() as u64;
        let images = RayImages::new(device, largest, node_count(shot.size, STILL_ROWS));
        let pixels = buffer(device, "tile", bytes(largest), wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let gathered = bind(
            device,
            "gather",
            &[
                Slot::Uniform(&images.rays),
                Slot::Read(&images.light),
                Slot::Read(&images.cloud),
                Slot::Storage(&pixels),
                Slot::Input(&images.squares),
            ],
        );
        let (march, gather) =
            (self.march(), self.gather.get_or_init(|| compute_pipeline(device, "gather", &[], &[&gathered])));
        if still.pass.is_light() {
            queue.write_buffer(&images.rays, 0, &shader_bytes(&Rays { lens: shot.lens, ..Rays::default() }));
            run(device, queue, |encoder| march.shade_air(&mut Recorder { encoder, timer: None }, &images))?;
        }
        shot.develop(side, progress, |tile, _| {
            let lattice = Rays {
                first: tile.corner,
                listed: 1,
                ..Rays::new(shot.lens, tile.size, still.quality.budget().still, still.pass)
            };
            shot.sample(tile, |squares, round| {
                queue.write_buffer(&images.squares, 0, bytemuck::cast_slice(squares));
                let row = UVec2::new(squares.len() as u32, 1) * SQUARE;
                for sequence in round {
                    let rays = Rays { offset: ray_offset(sequence), sequence, ..lattice };
                    queue.write_buffer(&images.rays, 0, &shader_bytes(&rays));
                    run(device, queue, |encoder| {
                        let mut recorder = Recorder { encoder, timer: None };
                        if sequence == 0 {
                            march.guide(&mut recorder, &images, tile.size);
                        }
                        march.march(&mut recorder, "march", &images, row);
                        recorder.compute("gather", gather, &[&gathered], row.extend(1));
                    })?;
                }
                read_back(device, queue, bytes(tile.size), |encoder, out| {
                    encoder.copy_buffer_to_buffer(&pixels, 0, out, 0, bytes(tile.size));
                })
            })
        })
    }
}
