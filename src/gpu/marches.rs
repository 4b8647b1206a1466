//! The march's pipelines. Each is compiled when a sky first needs it, since that takes seconds on some drivers.

use super::binding::Bound;
use super::pipelines::compute_pipeline;
use crate::medium::whole::Intricacy;
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

/// What the threads that compile share with the renderer.
struct Compiler {
    device: wgpu::Device,
    groups: [Bound; 3],
    /// One for each `Intricacy`. A later one can draw whatever an earlier one can.
    pipelines: [OnceLock<wgpu::ComputePipeline>; 3],
}

impl Compiler {
    fn compile(&self, intricacy: Intricacy) -> &wgpu::ComputePipeline {
        self.pipelines[intricacy as usize].get_or_init(|| {
            let switches = [
                ("ONLY_GENERA", intricacy != Intricacy::Any),
                ("SEPARATE_GENERA", intricacy == Intricacy::SeparateGenera),
            ];
            compute_pipeline(&self.device, "march", &switches, &self.groups.each_ref())
        })
    }
}

pub struct Marches {
    compiler: Arc<Compiler>,
    threads: [Option<JoinHandle<()>>; 3],
}

impl Marches {
    /// `groups` are any bind groups with the march's layouts.
    pub fn new(device: &wgpu::Device, groups: [Bound; 3]) -> Self {
        let compiler = Compiler { device: device.clone(), groups, pipelines: Default::default() };
        Self { compiler: Arc::new(compiler), threads: Default::default() }
    }

    /// Starts compiling on another thread, unless that has been done.
    pub fn request(&mut self, intricacy: Intricacy) {
        let compiler = self.compiler.clone();
        let start = || std::thread::spawn(move || _ = compiler.compile(intricacy));
        self.threads[intricacy as usize].get_or_insert_with(start);
    }

    /// The quickest pipeline that is ready and can draw such a sky.
    pub fn ready(&self, intricacy: Intricacy) -> Option<wgpu::ComputePipeline> {
        self.compiler.pipelines[intricacy as usize..].iter().find_map(OnceLock::get).cloned()
    }

    /// The pipeline for just such a sky, however long that takes.
    pub fn wait_for(&self, intricacy: Intricacy) -> wgpu::ComputePipeline {
        self.compiler.compile(intricacy).clone()
    }
}

impl Drop for Marches {
    /// A program that exited while its driver was still compiling could crash.
    fn drop(&mut self) {
        self.threads.iter_mut().filter_map(Option::take).for_each(|thread| drop(thread.join()));
    }
}
