//! The passes that build the light volume.

use super::binding::{Bound, Slot, bind};
use super::light_schedule::{Stage, Step};
use super::pipelines::compute_pipeline;
use super::recorder::Recorder;
use super::resources::{Image, buffer};
use super::shaders;
use crate::layout::shared_struct;
use crate::light_grid::{CASCADES, COLUMNS, LEVELS};
use glam::UVec3;
use rayon::prelude::*;

shared_struct! {
    LightJob {
        cascade: u32,
        /// Which colour of the chessboard of columns is solved.
        parity: u32,
        /// 0 solves each column as if it were an endless slab.
        coupled: u32,
        unused: u32,
    }
}

const CELLS: UVec3 = UVec3::new(COLUMNS, COLUMNS, LEVELS);

pub struct LightPasses {
    /// Cells, sources, relaxation and store.
    passes: Vec<(wgpu::ComputePipeline, Bound)>,
    /// Each cascade's four combinations of parity and coupling.
    jobs: Vec<Bound>,
    /// The finished volume, as the march reads it.
    pub volume: Bound,
    pub radiance: Image,
    pub flux: Image,
    cells: Image,
    staging: [Image; 2],
}

impl LightPasses {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, sky: &Bound) -> Self {
        use Slot::{Read, Storage, Write};
        let [cells, radiance, flux] = [(); 3].map(|()| Image::volume(device, CELLS * UVec3::new(1, 1, CASCADES)));
        let [light, faces, closure] = [(); 3].map(|()| Image::slices(device, CELLS));
        // The faces are not needed before the sources or after the relaxation.
        let staging = [faces.clone(), Image::slices(device, CELLS)];
        let streams = buffer(device, 64 * u64::from(CELLS.element_product()), wgpu::BufferUsages::STORAGE);
        let job = |index: u32| {
            // Not a uniform: Mesa 22's software driver crashes when it specialises some shaders on one.
            let data = buffer(device, size_of::<LightJob>() as u64, wgpu::BufferUsages::STORAGE);
            let job = LightJob { cascade: index / 4, parity: index % 2, coupled: index / 2 % 2, unused: 0 };
            queue.write_buffer(&data, 0, bytemuck::bytes_of(&job));
            bind(device, &[Slot::Input(&data)])
        };
        let jobs: Vec<_> = (0..4 * CASCADES).map(job).collect();
        let passes: [(String, &[Slot]); 4] = [
            (shaders::light_cells(), &[Write(&staging[0])]),
            (
                shaders::light_sources(),
                &[
                    Read(&cells),
                    Read(&radiance),
                    Read(&flux),
                    Write(&light),
                    Write(&faces),
                    Write(&closure),
                    Storage(&streams),
                ],
            ),
            (shaders::light_relax(), &[Read(&light), Read(&faces), Read(&closure), Storage(&streams)]),
            (
                shaders::light_store(),
                &[Read(&light), Storage(&streams), Write(&staging[0]), Write(&staging[1]), Read(&closure)],
            ),
        ];
        let passes = passes.into_par_iter().map(|(source, slots)| {
            let bound = bind(device, slots);
            (compute_pipeline(device, source, &[sky, &bound, &jobs[0]]), bound)
        });
        Self {
            passes: passes.collect(),
            jobs,
            volume: bind(device, &[Read(&radiance), Read(&flux)]),
            radiance,
            flux,
            cells,
            staging,
        }
    }

    pub fn record(&self, recorder: &mut Recorder, sky: &Bound, step: Step) {
        let (name, pass, job, size) = match step.stage {
            Stage::Cells => ("light cells", 0, 0, CELLS),
            Stage::Sources => ("light sources", 1, 0, CELLS),
            Stage::Relax { parity, coupled } => {
                ("light relax", 2, parity + 2 * usize::from(coupled), UVec3::new(COLUMNS / 2, COLUMNS, 1))
            }
            Stage::Store => ("light store", 3, 0, CELLS),
        };
        let (pipeline, bound) = &self.passes[pass];
        recorder.compute(name, pipeline, &[sky, bound, &self.jobs[4 * step.cascade + job]], size);
        let volumes: &[&Image] = match step.stage {
            Stage::Cells => &[&self.cells],
            Stage::Store => &[&self.radiance, &self.flux],
            _ => &[],
        };
        for (slices, volume) in self.staging.iter().zip(volumes) {
            slices.stack_into(recorder.encoder, volume, step.cascade as u32 * LEVELS);
        }
    }
}
