//! The frame path: first frames, flight, edits and rest, against finished stills.

use crate::support::*;
use cloudmarch::geometry::direction;
use cloudmarch::{Output, Quality, Renderer, Scene, Still, Viewport, ViewportSettings, wgpu};

/// A size that the block of four does not divide.
const SIZE: (u32, u32) = (333, 187);

struct View {
    renderer: Renderer,
    viewport: Viewport,
    target: wgpu::TextureView,
}

impl View {
    fn new(scene: &Scene, format: wgpu::TextureFormat) -> Self {
        let renderer = Renderer::new(&GPU.device, &GPU.queue, scene).unwrap();
        let viewport =
            renderer.viewport(ViewportSettings::new(SIZE.0, SIZE.1, Quality::High), format, Output::Display).unwrap();
        Self { renderer, viewport, target: GPU.target(SIZE.into(), format) }
    }

    fn frame(&mut self, scene: &Scene) {
        self.renderer.set_scene(scene).unwrap();
        GPU.run(|encoder| {
            self.renderer.prepare(encoder);
            self.renderer.draw(encoder, &mut self.viewport, &self.target, None)
        })
        .unwrap();
    }

    /// Draws the last frame again, with the same light, in a new viewport.
    fn frame_with_no_history(&mut self) {
        let settings = ViewportSettings::new(SIZE.0, SIZE.1, Quality::High);
        let mut fresh = self.renderer.viewport(settings, self.target.texture().format(), Output::Display).unwrap();
        GPU.run(|encoder| self.renderer.draw(encoder, &mut fresh, &self.target, None)).unwrap();
    }

    /// The mean error of the last frame's colour, out of 255.
    fn error(&self, scene: &Scene) -> f32 {
        let still = on_gpu(scene, Still { quality: Quality::Ultra, ..Still::new(SIZE.0, SIZE.1) });
        byte_difference(&GPU.read_texture(self.target.texture()).unwrap(), &still.to_rgba8()) * 4.0 / 3.0
    }
}

fn narrow(preset: &str) -> Scene {
    with(&Scene::preset(preset).unwrap(), "camera.fov=20")
}

#[test]
fn the_first_frame_is_plausible_and_rest_converges_to_the_still_and_stops() {
    for (scene, format) in
        [(narrow("fair"), wgpu::TextureFormat::Rgba8Unorm), (narrow("moonlight"), wgpu::TextureFormat::Rgba8UnormSrgb)]
    {
        let mut view = View::new(&scene, format);
        view.frame(&scene);
        let first = view.error(&scene);
        (0..244).for_each(|_| view.frame(&scene));
        assert!(view.viewport.is_finished(&view.renderer));
        assert!(first < 10.0 && view.error(&scene) < 1.0, "{format:?}: {first} {}", view.error(&scene));
        if view.renderer.time_passes() {
            view.frame(&scene);
            assert_eq!(
                view.renderer.take_timings().unwrap().iter().map(|pass| pass.0).collect::<Vec<_>>(),
                ["present"]
            );
        }
    }
}

#[test]
fn flight_turns_edits_and_cuts_leave_no_trails() {
    let mut scene = narrow("fair");
    let mut view = View::new(&scene, wgpu::TextureFormat::Rgba8Unorm);
    for _ in 0..40 {
        scene.time += 1.0 / 60.0;
        scene.camera.heading += 0.1;
        scene.camera.position += direction(scene.camera.heading, 0.0) * 100.0 / 60.0;
        view.frame(&scene);
    }
    assert!(view.error(&scene) < 2.0, "in flight: {}", view.error(&scene));
    for change in ["camera.heading=20", "layer.0.height=1500", "seed=5", "camera.position=30000,160,0"] {
        let before = view.error(&with(&scene, change));
        scene = with(&scene, change);
        view.frame(&scene);
        let at_once = view.error(&scene);
        (0..11).for_each(|_| view.frame(&scene));
        assert!(
            at_once < 0.5 * before && view.error(&scene) < 2.5,
            "{change}: {before}, {at_once}, {}",
            view.error(&scene)
        );
    }
}

#[test]
fn a_dragged_slider_keeps_the_detail_that_a_first_frame_lacks() {
    let mut scene = narrow("fair");
    let mut view = View::new(&scene, wgpu::TextureFormat::Rgba8Unorm);
    (0..48).for_each(|_| view.frame(&scene));
    for _ in 0..4 {
        scene.layers[0].density += 0.015;
        view.frame(&scene);
    }
    let dragged = view.error(&scene);
    view.frame_with_no_history();
    assert!(dragged < 0.7 * view.error(&scene), "{dragged} {}", view.error(&scene));
}

#[test]
fn sky_that_a_turn_brings_into_view_is_sharp_at_once() {
    // The turn uncovers about four pixels at the right.
    const STRIP: u32 = 4;
    let mut scene = narrow("mackerel");
    let mut view = View::new(&scene, wgpu::TextureFormat::Rgba8Unorm);
    (0..8).for_each(|_| view.frame(&scene));
    scene.camera.heading += 0.4;
    view.frame(&scene);
    let strip =
        |image: &image::RgbaImage| image::imageops::crop_imm(image, SIZE.0 - STRIP, 0, STRIP, SIZE.1).to_image();
    let still = strip(&on_gpu(&scene, Still::new(SIZE.0, SIZE.1)).to_rgba8());
    let error = |view: &View| byte_difference(&strip(&GPU.read_texture(view.target.texture()).unwrap()), &still);
    let turned = error(&view);
    view.frame_with_no_history();
    assert!(turned < 0.5 * error(&view), "{turned} {}", error(&view));
}

#[test]
fn bad_sizes_and_scenes_are_errors_that_leave_the_renderer_working() {
    let mut renderer = renderer();
    for (width, height) in [(0, 10), (100_000, 10)] {
        assert!(
            renderer
                .viewport(
                    ViewportSettings::new(width, height, Quality::Low),
                    wgpu::TextureFormat::Rgba8Unorm,
                    Output::Display
                )
                .is_err()
        );
    }
    assert!(renderer.set_scene(&Scene { time: f64::NAN, ..Scene::default() }).unwrap_err().is_bad_input());
    assert!(renderer.still(&mask(4, 4), &mut go_on).is_ok());
}

#[test]
fn frames_go_on_while_a_new_kind_of_layer_compiles_and_are_timed_with_no_waiting() {
    let (fair, sheet) = (narrow("fair"), narrow("sheet"));
    let mut view = View::new(&fair, wgpu::TextureFormat::Rgba8Unorm);
    let has_timestamps = view.renderer.time_passes();
    view.renderer.set_scene(&sheet).unwrap();
    assert!(view.renderer.is_compiling() && view.renderer.sky().scene().layers == sheet.layers);
    let mut timings = None;
    while view.renderer.is_compiling() || (has_timestamps && timings.is_none()) {
        GPU.submit(|encoder| {
            view.renderer.prepare(encoder);
            view.renderer.draw(encoder, &mut view.viewport, &view.target, None)?;
            timings = view.renderer.poll_timings(encoder)?.or(timings.take());
            Ok(())
        })
        .unwrap();
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    assert!(timings.is_none_or(|timings| timings.iter().any(|&(name, time)| name == "march" && time > 0.0)));
    (0..16).for_each(|_| view.frame(&sheet));
    assert!(view.error(&sheet) < 2.5);
}
