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

/// The sweeps, each of which has a job for both parities.
const SWEEPS: [Sweep; 3] = [Sweep::Alone, Sweep::Whole, Sweep::Middle];

/// The passes after the first, which are the same for every sky.
const PASSES: [&str; 4] = ["light_sources", "light_eliminate", "light_substitute", "light_store"];

/// The light volume's textures, and what binds them.
pub struct LightImages {
    /// The finished volume, as the march reads it.
    pub volume: Bound,
    pub radiance: Volume,
    pub flux: Volume,
    cells: Volume,
    /// The first pass's own bind group, and those of `PASSES`.
    pub for_cells: Bound,
    for_passes: [Bound; 4],
    /// By cascade, sweep and parity.
    jobs: Vec<[[Bound; 2]; 3]>,
}

impl LightImages {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        use Slot::{Read, Write};
        let [cells, radiance, flux] =
            ["light cells", "light radiance", "light flux"].map(|label| Volume::new(device, label, VOLUME_SIZE, CELLS));
        let packed = |label, across: u32, slices: u32| {
            Image::slices(device, label, UVec3::new(across, COLUMNS, slices * LEVELS), wgpu::TextureFormat::Rgba32Uint)
        };
        let sources = packed("cell sources", COLUMNS, SOURCE_SLICES);
        let ordinates = packed("ordinates", COLUMNS, ORDINATE_SLICES);
        let partial = packed("partial ordinates", COLUMNS / 2, PARTIAL_SLICES);
        let job = |cascade: u32, sweep: Sweep, parity: u32| {
            let data = uniform::<LightJob>(device, "light job");
            queue.write_buffer(&data, 0, &shader_bytes(&LightJob { cascade, parity, margin: sweep.margin() }));
            bind(device, "light job", &[Slot::uniform_or_storage(device, &data)])
        };
        let slots: [&[Slot]; 4] = [
            &[Write(&sources), Write(&ordinates), Read(&cells.image)],
            &[Read(&sources), Read(&ordinates), Write(&partial)],
            &[Read(&partial), Write(&ordinates)],
            &[Read(&sources), Read(&ordinates), Write(radiance.written()), Write(flux.written())],
        ];
        Self {
            volume: bind(device, "light volume", &[Read(&radiance.image), Read(&flux.image)]),
            for_cells: bind(device, "light cells", &[Write(cells.written())]),
            for_passes: std::array::from_fn(|pass| bind(device, PASSES[pass], slots[pass])),
            jobs: (0..CASCADES)
                .map(|cascade| SWEEPS.map(|sweep| [0, 1].map(|parity| job(cascade, sweep, parity))))
                .collect(),
            radiance,
            flux,
            cells,
        }
    }

    /// A job for the passes that need only their cascade.
    pub fn job(&self, cascade: u32) -> &Bound {
        &self.jobs[cascade as usize][0][0]
    }

    /// A pass's bind groups. Only the sources read the finished volume, which the store writes.
    fn groups<'a>(&'a self, pass: usize, sky: &'a Bound, job: &'a Bound) -> Vec<&'a Bound> {
        let own = &self.for_passes[pass];
        if PASSES[pass] == "light_sources" { vec![sky, &self.volume, job, own] } else { vec![sky, own, job] }
    }
}

pub struct LightPasses {
    pub images: LightImages,
    /// Those of `PASSES`.
    pipelines: Vec<wgpu::ComputePipeline>,
}

impl LightPasses {
    pub fn new(device: &wgpu::Device, sky: &Bound, images: LightImages) -> Self {
        let pipeline = |pass| compute_pipeline(device, PASSES[pass], &[], &images.groups(pass, sky, images.job(0)));
        Self { pipelines: (0..PASSES.len()).into_par_iter().map(pipeline).collect(), images }
    }

    /// `find_cells` is the first pass, which is compiled for each kind of sky.
    pub fn record(&self, recorder: &mut Recorder, sky: &Bound, find_cells: &wgpu::ComputePipeline, step: Step) {
        let (images, plain) = (&self.images, self.images.job(step.cascade));
        let cells = CELLS.min(UVec2::splat(cascade_columns(step.cascade)).extend(LEVELS));
        let (name, passes, job, size, written): (_, _, _, _, &[&Volume]) = match step.stage {
            Stage::Cells => {
                recorder.compute("light cells", find_cells, &[sky, &images.for_cells, plain], cells);
                return images.cells.finish(recorder.encoder, cascade_texel(step.cascade), cells);
            }
            Stage::Sources => ("light sources", 0..1, plain, cells, &[]),
            Stage::Relax { parity, sweep } => {
                let (side, job) =
                    (cells.x - 2 * sweep.margin(), &images.jobs[step.cascade as usize][sweep as usize][parity]);
                ("light relax", 1..3, job, UVec3::new(side / 2, side, 1), &[])
            }
            Stage::Store => ("light store", 3..4, plain, cells, &[&images.radiance, &images.flux]),
        };
        for pass in passes {
            recorder.compute(name, &self.pipelines[pass], &images.groups(pass, sky, job), size);
        }
        written.iter().for_each(|volume| volume.finish(recorder.encoder, cascade_texel(step.cascade), cells));
    }
}
