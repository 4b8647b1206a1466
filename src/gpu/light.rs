//! The passes that build the light volume.

use super::binding::{Bound, Slot, bind};
use super::light_schedule::{Stage, Step};
use super::pipelines::compute_pipeline;
use super::recorder::Recorder;
use super::resources::{Image, Volume, uniform};
use super::uniforms::{LightJob, ORDINATE_SLICES, PARTIAL_SLICES, SOURCE_SLICES};
use crate::lighting::cascades::{CASCADES, COLUMNS, LEVELS, VOLUME_SIZE, cascade_columns, cascade_texel};
use crate::lighting::light_solver::Sweep;
use crate::maths::layout::shader_bytes;
use glam::{UVec2, UVec3};
use rayon::prelude::*;

const CELLS: UVec3 = UVec3::new(COLUMNS, COLUMNS, LEVELS);

pub struct LightPasses {
    /// Those of `PASSES`, each with its own bind group.
    passes: Vec<(wgpu::ComputePipeline, Bound)>,
    /// Each cascade's six combinations of parity and sweep.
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

const PASSES: [&str; 5] = ["light_cells", "light_sources", "light_eliminate", "light_substitute", "light_store"];

impl LightPasses {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, sky: &Bound) -> Self {
        use Slot::{Read, Write};
        let [cells, radiance, flux] =
            ["light cells", "light radiance", "light flux"].map(|label| Volume::new(device, label, VOLUME_SIZE, CELLS));
        let packed = |label, across: u32, slices: u32| {
            Image::slices(device, label, UVec3::new(across, COLUMNS, slices * LEVELS), wgpu::TextureFormat::Rgba32Uint)
        };
        let sources = packed("cell sources", COLUMNS, SOURCE_SLICES);
        let ordinates = packed("ordinates", COLUMNS, ORDINATE_SLICES);
        let partial = packed("partial ordinates", COLUMNS / 2, PARTIAL_SLICES);
        let job = |index: u32| {
            let data = uniform::<LightJob>(device, "light job");
            let sweep = [Sweep::Alone, Sweep::Whole, Sweep::Middle][index as usize / 2 % 3];
            let job = LightJob { cascade: index / 6, parity: index % 2, margin: sweep.margin() };
            queue.write_buffer(&data, 0, &shader_bytes(&job));
            bind(device, "light job", &[Slot::uniform_or_storage(device, &data)])
        };
        let jobs: Vec<_> = (0..6 * CASCADES).map(job).collect();
        let volume = bind(device, "light volume", &[Read(&radiance.image), Read(&flux.image)]);
        let slots = [
            vec![Write(cells.written())],
            vec![Write(&sources), Write(&ordinates), Read(&cells.image)],
            vec![Read(&sources), Read(&ordinates), Write(&partial)],
            vec![Read(&partial), Write(&ordinates)],
            vec![Read(&sources), Read(&ordinates), Write(radiance.written()), Write(flux.written())],
        ];
        let passes = slots.into_par_iter().enumerate().map(|(pass, slots)| {
            let own = bind(device, PASSES[pass], &slots);
            (compute_pipeline(device, PASSES[pass], &[], &groups(pass, sky, &volume, &jobs[0], &own)), own)
        });
        Self { passes: passes.collect(), jobs, volume, radiance, flux, cells }
    }

    pub fn record(&self, recorder: &mut Recorder, sky: &Bound, step: Step) {
        let cells = CELLS.min(UVec2::splat(cascade_columns(step.cascade)).extend(LEVELS));
        let (name, passes, job, size, written): (_, _, _, _, &[&Volume]) = match step.stage {
            Stage::Cells => ("light cells", 0..1, 0, cells, &[&self.cells]),
            Stage::Sources => ("light sources", 1..2, 0, cells, &[]),
            Stage::Relax { parity, sweep } => {
                let side = cells.x - 2 * sweep.margin();
                ("light relax", 2..4, parity + 2 * sweep as usize, UVec3::new(side / 2, side, 1), &[])
            }
            Stage::Store => ("light store", 4..5, 0, cells, &[&self.radiance, &self.flux]),
        };
        for pass in passes {
            let ((pipeline, own), job) = (&self.passes[pass], &self.jobs[6 * step.cascade as usize + job]);
            recorder.compute(name, pipeline, &groups(pass, sky, &self.volume, job, own), size);
        }
        written.iter().for_each(|volume| volume.finish(recorder.encoder, cascade_texel(step.cascade), cells));
    }
}
