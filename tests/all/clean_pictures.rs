//! Stills have no grain or steps, and the frames of a sequence are the stills that they stand for.

use crate::support::*;
use cloudmarch::glam::{UVec3, Vec3};
use cloudmarch::{Assets, Difference, Grid, Pass, Picture, Quality, Renderer, Scene, Sky, Still};

/// The root mean square by which displayed pixels differ from the mean of their four neighbours, out of 255.
fn roughness(picture: &Picture) -> f32 {
    let image = picture.to_rgba8();
    let green = |x: u32, y: u32| f32::from(image.get_pixel(x, y)[1]);
    let bump = |(x, y)| green(x, y) - 0.25 * (green(x - 1, y) + green(x + 1, y) + green(x, y - 1) + green(x, y + 1));
    let inner: Vec<_> = (1..image.height() - 1).flat_map(|y| (1..image.width() - 1).map(move |x| (x, y))).collect();
    (inner.iter().map(|&at| bump(at).powi(2)).sum::<f32>() / inner.len() as f32).sqrt()
}

#[test]
fn one_ray_finds_shadowed_haze_smooth_and_more_rays_clean_a_deck() {
    let shafts = scene(
        "layer.0.kind=stratocumulus layer.0.coverage=0.7 world.haze=1 sun.elevation=15 sun.azimuth=0 camera.heading=0 \
         camera.position=0,2,0 camera.pitch=1.5 camera.fov=2",
    );
    let grain = |scene: &Scene, quality| roughness(&on_gpu(scene, Still { quality, ..Still::new(64, 48) }));
    assert!(grain(&shafts, Quality::Low) < 0.7, "{}", grain(&shafts, Quality::Low));

    let deck = with(&shafts, "world.haze=0.1 layer.0.coverage=1 camera.position=0,2200,0 camera.pitch=-20");
    // Seventeen rays should leave a quarter of the noise of one.
    let [low, high] = [Quality::Low, Quality::High].map(|quality| grain(&deck, quality));
    assert!(high < 0.25 * low, "{low} {high}");
}

#[test]
fn the_horizon_rises_through_a_pixel_in_many_steps() {
    let clear = Scene { layers: Vec::new(), ..scene("world.ground_albedo=0 camera.pitch=0 camera.fov=20") };
    let brightness = |step: u8| {
        let pitched = with(&clear, &format!("camera.pitch={}", 0.25 * f64::from(step)));
        (1000.0 * row_means(&on_cpu(&pitched, Still { pass: Pass::Color, ..Still::new(2, 16) }))[8]) as u32
    };
    let rising: Vec<_> = (0..5).map(brightness).collect();
    let whole = rising[4] - rising[0];
    assert!(rising.windows(2).all(|pair| pair[1] > pair[0] + whole / 8), "{rising:?}");
}

#[test]
fn skipping_a_grids_empty_space_loses_no_speck() {
    let (size, mut random) = (UVec3::splat(96), Random::new(7));
    let values = (0..size.element_product()).map(|_| if random.between(0.0, 1.0) < 2e-4 { 0.2 } else { 0.0 }).collect();
    let grid = Grid { size, low: Vec3::new(-500.0, 1000.0, -500.0), high: Vec3::new(500.0, 2000.0, 500.0), values };
    let view =
        scene("layer.0.kind=grid layer.0.file=specks camera.position=0,1500,1500 camera.heading=0 camera.pitch=0");
    let sky = Sky::with_assets(&view, Assets::default().with_grid("specks", grid).unwrap()).unwrap();
    let cpu = cloudmarch::cpu::render(&sky, &mask(128, 128), &mut go_on).unwrap();
    let mut renderer = renderer();
    renderer.set_sky(sky);
    let gpu = renderer.still(&mask(128, 128), &mut go_on).unwrap();
    assert!(cpu.pixels.iter().filter(|pixel| pixel.y < 0.8).count() > 50);
    assert!(cpu.pixels.iter().zip(&gpu.pixels).all(|(cpu, gpu)| (cpu.y - gpu.y).abs() < 0.02));
}

#[test]
fn frames_share_their_light_only_while_it_suits_them_and_in_any_order() {
    let windy = scene("layer.0.kind=cumulus wind.speed=15 camera.pitch=20");
    let at = |number: u32| {
        let mut scene = Scene { time: f64::from(number) / 24.0, ..windy.clone() };
        scene.sun.elevation -= f64::from(number.saturating_sub(40));
        scene
    };
    // Timing cannot be switched off again, so this is not the shared renderer.
    let (mut renderer, still) = (Renderer::new(&GPU.device, &GPU.queue, &windy).unwrap(), Still::new(48, 27));
    let timed = renderer.time_passes();
    let mut frame = |number| {
        let picture = renderer.frame(at, number, &still, &mut go_on).unwrap();
        (picture, !renderer.take_timings().unwrap().is_empty())
    };
    let [(first, _), (_, solved_again), (_, solved_for_new_sun), (again, _)] = [23, 24, 41, 23].map(&mut frame);
    assert!(!timed || (!solved_again && solved_for_new_sun));
    assert!(first.pixels == again.pixels);
    let alone = renderer.still(&still, &mut go_on).unwrap();
    assert!(255.0 * Difference::between(&first, &alone).mean < 0.3, "{:?}", Difference::between(&first, &alone));
}
