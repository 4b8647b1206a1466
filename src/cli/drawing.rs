//! Drawing stills with any of the three renderers, with a progress bar.

use cloudmarch::{Error, Gpu, Picture, Renderer, Result, Scene, Sky, Still};
use indicatif::{ProgressBar, ProgressStyle};
use std::ops::ControlFlow;

const BAR_STEPS: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Method {
    /// The shaders
    Gpu,
    /// The same model in plain Rust
    Cpu,
    /// The path tracer
    Trace,
}

/// The progress of a job of several pictures.
pub struct Job {
    bar: ProgressBar,
    done: u32,
}

impl Job {
    pub fn new(pictures: u32) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(BAR_STEPS * u64::from(pictures)).with_style(style);
        Self { bar: bar.with_finish(indicatif::ProgressFinish::AndClear), done: 0 }
    }

    fn report(&self, share: f32) -> ControlFlow<()> {
        self.bar.set_position(((f64::from(self.done) + f64::from(share)) * BAR_STEPS as f64) as u64);
        ControlFlow::Continue(())
    }
}

pub struct Painter {
    method: Method,
    pub sky: Sky,
    /// Which set of paths the tracer draws.
    pub batch: u32,
    gpu: Option<(Gpu, Renderer)>,
}

impl Painter {
    /// With no method named: the GPU, or the CPU if there is no adapter.
    pub fn new(method: Option<Method>, scene: &Scene) -> Result<Self> {
        let sky = Sky::new(scene)?;
        let gpu = match method.is_none_or(|method| method == Method::Gpu).then(Gpu::new) {
            Some(Err(error @ Error::NoAdapter)) if method.is_none() => {
                eprintln!("cloudmarch: drawing on the CPU, since {error}");
                None
            }
            Some(gpu) => {
                let gpu = gpu?;
                let renderer = Renderer::with_sky(&gpu.device, &gpu.queue, sky.clone())?;
                Some((gpu, renderer))
            }
            None => None,
        };
        Ok(Self { method: method.unwrap_or(Method::Cpu), sky, batch: 0, gpu })
    }

    /// One picture, which stands alone.
    pub fn paint(&mut self, scene: &Scene, still: &Still, job: &mut Job) -> Result<Picture> {
        self.paint_frame(|_| scene.clone(), 0, still, job)
    }

    /// Frame `number` of a sequence.
    pub fn paint_frame(
        &mut self,
        scene_at: impl Fn(u32) -> Scene,
        number: u32,
        still: &Still,
        job: &mut Job,
    ) -> Result<Picture> {
        self.sky.update(&scene_at(number))?;
        let progress = &mut |share| job.report(share);
        let picture = if let Some((gpu, renderer)) = &mut self.gpu {
            let picture = renderer.frame(scene_at, number, still, progress);
            gpu.check().and(picture)
        } else if self.method == Method::Trace {
            cloudmarch::trace::render_batch(&self.sky, still, self.batch, progress)
        } else {
            cloudmarch::cpu::render(&self.sky, still, progress)
        };
        job.done += 1;
        picture
    }
}
