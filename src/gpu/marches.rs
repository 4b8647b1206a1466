//! The pipelines that sample the medium. Each set is compiled when a sky first needs it, since that takes seconds on some drivers.

use super::binding::Bound;
use super::light::LightImages;
use super::pipelines::compute_pipeline;
use super::ray_images::RayImages;
use super::recorder::Recorder;
use super::uniforms::BUNDLE_SIDE;
use crate::medium::whole::Intricacy;
use glam::{UVec2, UVec3};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

/// The light volume's first pass, and those that draw a batch of rays, in their order.
#[derive(Clone)]
pub struct MarchPipelines {
    pub light_cells: wgpu::ComputePipeline,
    air_shade: wgpu::ComputePipeline,
    guide: wgpu::ComputePipeline,
    march: wgpu::ComputePipeline,
}

/// Those passes with the sky and its light volume, as they stand for one frame.
pub struct March {
    pub pipelines: MarchPipelines,
    pub sky: Bound,
    pub volume: Bound,
}

impl March {
    /// Works out the air's shade for the whole image.
    pub fn shade_air(&self, recorder: &mut Recorder, images: &RayImages) {
        let groups = [&self.sky, &self.volume, &images.for_air_shade];
        let nodes = images.air_shade.view.texture().size();
        recorder.compute("air shade", &self.pipelines.air_shade, &groups, UVec3::new(nodes.width, nodes.height, 2));
    }

    /// Finds the gaps for `count` rays. They hold wherever in their pixels the rays then lie.
    pub fn guide(&self, recorder: &mut Recorder, images: &RayImages, count: UVec2) {
        let bundles = count.map(|length| length.div_ceil(BUNDLE_SIDE)).extend(1);
        recorder.compute("guide", &self.pipelines.guide, &[&self.sky, &self.volume, &images.for_guide], bundles);
    }

    /// Marches them, under a name for their time.
    pub fn march(&self, recorder: &mut Recorder, name: &'static str, images: &RayImages, count: UVec2) {
        recorder.compute(name, &self.pipelines.march, &[&self.sky, &self.volume, &images.for_march], count.extend(1));
    }
}

/// What the threads that compile share with the renderer.
struct Compiler {
    device: wgpu::Device,
    /// Any bind groups with the passes' layouts.
    sky: Bound,
    volume: Bound,
    for_cells: Bound,
    job: Bound,
    images: RayImages,
    /// One for each `Intricacy`. A later one can draw whatever an earlier one can.
    pipelines: [OnceLock<MarchPipelines>; 4],
}

impl Compiler {
    fn compile(&self, intricacy: Intricacy) -> &MarchPipelines {
        self.pipelines[intricacy as usize].get_or_init(|| {
            let switches = [
                ("ONLY_GENERA", intricacy != Intricacy::Any),
                ("SEPARATE_GENERA", intricacy <= Intricacy::SeparateGenera),
                ("NO_OBSCURANTS", intricacy == Intricacy::DryGenera),
            ];
            let pass = |name, own| compute_pipeline(&self.device, name, &switches, &[&self.sky, &self.volume, own]);
            MarchPipelines {
                light_cells: compute_pipeline(
                    &self.device,
                    "light_cells",
                    &switches,
                    &[&self.sky, &self.for_cells, &self.job],
                ),
                air_shade: pass("air_shade", &self.images.for_air_shade),
                guide: pass("guide", &self.images.for_guide),
                march: pass("march", &self.images.for_march),
            }
        })
    }
}

pub struct Marches {
    compiler: Arc<Compiler>,
    threads: [Option<JoinHandle<()>>; 4],
}

impl Marches {
    /// The bind groups give only their layouts.
    pub fn new(device: &wgpu::Device, sky: Bound, light: &LightImages) -> Self {
        let (volume, for_cells, job) = (light.volume.clone(), light.for_cells.clone(), light.job(0).clone());
        let images = RayImages::new(device, UVec2::ONE, UVec2::ONE);
        let compiler =
            Compiler { device: device.clone(), sky, volume, for_cells, job, images, pipelines: Default::default() };
        Self { compiler: Arc::new(compiler), threads: Default::default() }
    }

    /// Starts compiling on another thread, unless that has been done.
    pub fn request(&mut self, intricacy: Intricacy) {
        let compiler = self.compiler.clone();
        let start = || std::thread::spawn(move || _ = compiler.compile(intricacy));
        self.threads[intricacy as usize].get_or_insert_with(start);
    }

    /// The quickest pipelines that are ready and can draw such a sky.
    pub fn ready(&self, intricacy: Intricacy) -> Option<MarchPipelines> {
        self.compiler.pipelines[intricacy as usize..].iter().find_map(OnceLock::get).cloned()
    }

    /// The pipelines for just such a sky, however long that takes.
    pub fn wait_for(&self, intricacy: Intricacy) -> MarchPipelines {
        self.compiler.compile(intricacy).clone()
    }
}

impl Drop for Marches {
    /// A program that exited while its driver was still compiling could crash.
    fn drop(&mut self) {
        self.threads.iter_mut().filter_map(Option::take).for_each(|thread| drop(thread.join()));
    }
}
