//! Renders a sunset to `sky.png`, with no window.

use cloudmarch::{Gpu, Renderer, Scene, Still};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = Gpu::new()?;
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, &Scene::preset("sunset")?)?;
    let picture = renderer.still(&Still::new(960, 540), &mut |_| std::ops::ControlFlow::Continue(()))?;
    Ok(picture.to_rgba8().save("sky.png")?)
}
