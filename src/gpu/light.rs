//! The passes that build the light volume.

use super::binding::{Bound, Slot, bind};
use super::light_schedule::{Stage, Step};
use super::pipelines::compute_pipeline;
use super::recorder::Recorder;
use super::resources::{Image, Volume, buffer, uniform};
use super::uniforms::LightJob;
use crate::lighting::cascades::{CASCADES, COLUMNS, LEVELS, VOLUME_SIZE, cascade_columns, cascade_texel};
use crate::maths::layout::shader_bytes;
use glam::{UVec2, UVec3};
use rayon::prelude::*;

const CELLS: UVec3 = UVec3::new(COLUMNS, COLUMNS, LEVELS);

/// Each cell has a word of four for each colour's ordinates, and one for the line solver.
const SOLVER_BYTES: u64 = 64;

pub struct LightPasses {
    /// Cells, sources, relaxation and store, each with its own bind group.
    passes: Vec<(wgpu::ComputePipeline, Bound)>,
    /// Each cascade's four combinations of parity and coupling.
    jobs: Vec<Bound>,
    /// The finished volume, as the march reads it.
    pub volume: Bound,
    pub radiance: Volume,
    pub flux: Volume,
    cells: Volume,
}

/// A pass's bind groups. Only the sources read the finished volume, which the store writes.
fn groups<'a>(pass: usize, sky: &'a Bound, volume: &'a Bound, job: &'a Bound, own: &'a Bound) -> Vec<&'a Bound> {
    if PASSES[pass] == "light_sources" { vec![sky, volume, job, own] } else { vec![sky, own, job] }
}

const PASSES: [&str; 4] = ["light_cells", "light_sources", "light_relax", "light_store"];

impl LightPasses {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, sky: &Bound) -> Self {
        use Slot::{Read, Storage, Write};
        let [cells, radiance, flux] =
            ["light cells", "light radiance", "light flux"].map(|label| Volume::new(device, label, VOLUME_SIZE, CELLS));
        let sources = ["cell sunlight", "cell faces", "cell closure", "cell appearance"]
            .map(|label| Image::slices(device, label, CELLS));
        let ordinates =
            buffer(device, "ordinates", SOLVER_BYTES * u64::from(CELLS.element_product()), wgpu::BufferUsages::STORAGE);
        let job = |index: u32| {
            let data = uniform::<LightJob>(device, "light job");
            let job = LightJob { cascade: index / 4, parity: index % 2, coupled: index / 2 % 2 };
            queue.write_buffer(&data, 0, &shader_bytes(&job));
            bind(device, "light job", &[Slot::uniform_or_storage(device, &data), Storage(&ordinates)])
        };
        let jobs: Vec<_> = (0..4 * CASCADES).map(job).collect();
        let volume = bind(device, "light volume", &[Read(&radiance.image), Read(&flux.image)]);
        let (read, written) = (sources.each_ref().map(Read), sources.each_ref().map(Write));
        let slots = [
            vec![Write(cells.written())],
            [&written[..], &[Read(&cells.image)]].concat(),
            read.to_vec(),
            [&read[..], &[Write(radiance.written()), Write(flux.written())]].concat(),
        ];
        let passes = slots.into_par_iter().enumerate().map(|(pass, slots)| {
            let own = bind(device, PASSES[pass], &slots);
            (compute_pipeline(device, PASSES[pass], &[], &groups(pass, sky, &volume, &jobs[0], &own)), own)
        });
        Self { passes: passes.collect(), jobs, volume, radiance, flux, cells }
    }

    pub fn record(&self, recorder: &mut Recorder, sky: &Bound, step: Step) {
        let cells = CELLS.min(UVec2::splat(cascade_columns(step.cascade)).extend(LEVELS));
        let (name, pass, job, size, written): (_, _, _, _, &[&Volume]) = match step.stage {
            Stage::Cells => ("light cells", 0, 0, cells, &[&self.cells]),
            Stage::Sources => ("light sources", 1, 0, cells, &[]),
            Stage::Relax { parity, coupled } => {
                ("light relax", 2, parity + 2 * usize::from(coupled), UVec3::new(cells.x / 2, cells.y, 1), &[])
            }
            Stage::Store => ("light store", 3, 0, cells, &[&self.radiance, &self.flux]),
        };
        let (pipeline, own) = &self.passes[pass];
        recorder.compute(
            name,
            pipeline,
            &groups(pass, sky, &self.volume, &self.jobs[4 * step.cascade as usize + job], own),
            size,
        );
        written.iter().for_each(|volume| volume.finish(recorder.encoder, cascade_texel(step.cascade), cells));
    }
}
