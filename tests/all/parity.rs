//! The GPU against the CPU reference, and both against closed forms.

use crate::support::*;
use cloudmarch::geometry::{Ray, Segment};
use cloudmarch::glam::DVec3;
use cloudmarch::{Difference, Line, Pass, Quality, Scene, Sky, Still};
use noise::NoiseFn;

#[track_caller]
fn assert_twins(name: &str, scene: &Scene, pass: Pass, mean: f32, p99: f32) {
    assert_stills_agree(name, scene, Still { quality: Quality::Ultra, pass, ..Still::new(49, 29) }, mean, p99);
}

/// The bounds are out of 255. On failure both pictures are left for a look.
#[track_caller]
fn assert_stills_agree(name: &str, scene: &Scene, still: Still, mean: f32, p99: f32) {
    let (gpu, cpu) = (on_gpu(scene, still), on_cpu(scene, still));
    let difference = Difference::between(&gpu, &cpu);
    if 255.0 * difference.mean > mean || 255.0 * difference.p99 > p99 + 0.5 {
        let folder = env!("CARGO_TARGET_TMPDIR");
        gpu.to_rgba8().save(format!("{folder}/{name}-gpu.png")).unwrap();
        cpu.to_rgba8().save(format!("{folder}/{name}-cpu.png")).unwrap();
        panic!("{name}: {difference:?}; the pictures are in {folder}");
    }
}

#[test]
fn sheets_agree_for_random_cameras_heights_and_densities() {
    let mut random = Random::new(3);
    for seed in 0..4 {
        let mut scene = scene(&format!("seed={seed} layer.0.kind=sheet layer.1.kind=sheet"));
        scene.camera.position = random.point(5000.0).with_y(random.pick(&[2.0, 3000.0, 9000.0]));
        (scene.camera.heading, scene.camera.pitch) = (random.between(0.0, 360.0), random.between(-40.0, 60.0));
        for layer in &mut scene.layers {
            (layer.height, layer.density) = (random.between(500.0, 6000.0), random.between(0.2, 4.0));
        }
        assert_twins(&format!("sheets-{seed}"), &scene, Pass::Color, 0.5, 2.0);
    }
}

#[test]
fn volumes_agree_from_below_inside_and_above() {
    let base = scene("layer.0.kind=cumulus layer.1.kind=cirrus");
    for (altitude, pitch, elevation) in [(2, 25, 50), (1600, 0, 20), (5000, -25, 6)] {
        let scene =
            with(&base, &format!("camera.position=0,{altitude},0 camera.pitch={pitch} sun.elevation={elevation}"));
        assert_twins(&format!("volumes-{altitude}"), &scene, Pass::Color, 1.0, 5.0);
        assert_twins(&format!("volumes-{altitude}-mask"), &scene, Pass::Transmittance, 0.75, 8.0);
    }
}

/// The GPU's heuristic steps are bolder at the lower qualities, and the CPU has none.
#[test]
fn every_quality_agrees() {
    let scene = scene("seed=5 layer.0.kind=cumulus layer.1.kind=cirrus camera.pitch=25");
    for (quality, mean, p99) in [(Quality::Low, 0.5, 8.0), (Quality::Medium, 0.4, 6.0), (Quality::High, 0.3, 4.0)] {
        assert_stills_agree(quality.name(), &scene, Still { quality, ..Still::new(49, 29) }, mean, p99);
    }
}

#[test]
fn a_grid_a_region_and_a_map_agree_in_every_pass() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = scene(
        "camera.position=0,3500,3000 camera.pitch=-30 layer.0.kind=grid layer.1.kind=stratocumulus layer.1.height=600 \
         layer.1.region=[[-4000,1000],[0,-6000],[0,1000]] layer.2.kind=sheet layer.2.height=400 layer.2.map_width=12000",
    );
    scene.layers[0].file = Some(data("cumulus_b.vol"));
    let map = scene.layers[2].map.insert(folder.path().join("map.png"));
    image::GrayImage::from_fn(8, 8, |x, _| [36 * x as u8].into()).save(map).unwrap();
    for &pass in Pass::ALL {
        assert_twins(&format!("masked-{}", pass.name()), &scene, pass, 0.5, 4.0);
    }
}

#[test]
fn weather_night_and_orbit_agree() {
    assert_twins(
        "orbit",
        &with(
            &Scene::preset("orbit").unwrap(),
            "layer.0.kind=stratocumulus layer.0.scale=16000 layer.0.thickness=2500",
        ),
        Pass::Color,
        1.0,
        5.0,
    );
    let misty_showers = "world.visibility=4000 layer.0.kind=cumulus layer.0.precipitation=8 layer.1.kind=cirrus";
    assert_twins("showers", &scene(misty_showers), Pass::Color, 1.0, 5.0);
    assert_twins("dust", &scene("world.visibility=900 world.obscuration=dust"), Pass::Color, 1.0, 5.0);
    for name in ["storm", "moonlight"] {
        assert_twins(name, &Scene::preset(name).unwrap(), Pass::Color, 1.0, 5.0);
    }
}

#[test]
fn both_probes_give_the_noise_crates_perlin_at_the_planes_distance() {
    let mut random = Random::new(4);
    for _ in 0..6 {
        let (seed, height) = (random.between(0.0, 4e9) as u32, random.between(300.0, 5000.0));
        let sky = Sky::new(&scene(&format!(
            "seed={seed} layer.0.kind=sheet layer.0.height={height} layer.0.scale=20 layer.0.octaves=1"
        )))
        .unwrap();
        let (origin, target) =
            (random.point(3000.0).with_y(random.pick(&[2.0, 9000.0])), random.point(4000.0).with_y(height));
        let line = Line::Ray(Ray { origin, direction: target - origin });
        let expected = noise::Perlin::new(seed).get([target.x / 20.0, target.z / 20.0]) as f32;
        for probe in [sky.probe(&line).unwrap(), GPU.probe(&sky, &line).unwrap()] {
            let hit = probe.layers[0].unwrap();
            assert_near(hit.t as f32, origin.distance(target) as f32, 1e-5);
            assert!((hit.noise - expected).abs() < 1e-3, "{} is not {expected}", hit.noise);
            assert_near(probe.transmittance, (-hit.density * (hit.t / (height - origin.y).abs()) as f32).exp(), 1e-3);
        }
    }
}

#[test]
fn every_renderer_follows_beers_law_through_a_slab() {
    let slab = scene("layer.0.kind=uniform layer.0.optical_depth=0.8 camera.pitch=30 sun.elevation=50");
    let expected = (-0.8_f32 / 0.5).exp();
    assert_near(mean(&on_gpu(&slab, mask(1, 1))), expected, 2e-3);
    assert_near(mean(&on_cpu(&slab, mask(1, 1))), expected, 1e-4);
    assert_near(mean(&traced(&slab, mask(1, 1), 200_000)), expected, 0.015);
    let sky = Sky::new(&slab).unwrap();
    let half_way = Line::Segment(Segment { from: DVec3::Y, to: DVec3::Y * 1250.0 });
    for probe in [sky.probe(&half_way).unwrap(), GPU.probe(&sky, &half_way).unwrap()] {
        assert_near(probe.transmittance, (-0.4_f32).exp(), 1e-3);
        assert_near(probe.sun_transmittance, (-0.8 / 50_f32.to_radians().sin()).exp(), 1e-3);
    }
}

#[test]
fn both_probes_say_where_a_line_meets_each_layers_cloud_and_how_deep_it_is() {
    let sky = Sky::new(&scene(
        "layer.0.kind=uniform layer.0.optical_depth=100 layer.1.kind=stratus layer.2.kind=sheet layer.2.coverage=1 \
         layer.3.kind=cumulus layer.3.coverage=0",
    ))
    .unwrap();
    let line = Line::Ray(Ray { origin: DVec3::ZERO, direction: DVec3::new(3.0, 4.0, 0.0) });
    let probes = [sky.probe(&line).unwrap(), GPU.probe(&sky, &line).unwrap()];
    for probe in &probes {
        let [slab, stratus, sheet, empty] = probe.passages[..] else { panic!("{probe:?}") };
        assert_near(slab.optical_depth, 125.0, 1e-3);
        assert_near(slab.meeting.unwrap().t as f32, 1250.5, 1e-4);
        assert_near(slab.meeting.unwrap().density, 0.2, 1e-4);
        let meeting = stratus.meeting.unwrap();
        assert!((300.0..500.0).contains(&meeting.point.y) && meeting.density > 1e-3, "{meeting:?}");
        assert_near(meeting.density, sky.density(meeting.point), 0.05);
        assert_near(stratus.optical_depth, probes[0].passages[1].optical_depth, 0.01);
        assert_near(sheet.optical_depth, probe.layers[2].unwrap().density / 0.8, 1e-3);
        assert_eq!((sheet.meeting.unwrap().t.round(), empty.meeting, empty.optical_depth), (2500.0, None, 0.0));
    }
}

/// The GPU's skips must not pass over an anvil that spreads far from its tower.
#[test]
fn no_ray_skips_an_anvil() {
    for seed in 1..=3 {
        let storms = scene(&format!("seed={seed} camera.pitch=25 camera.fov=50 layer.0.kind=cumulonimbus"));
        let still = Still { quality: Quality::Low, pass: Pass::Transmittance, ..Still::new(96, 48) };
        let (gpu, cpu) = (on_gpu(&storms, still), on_cpu(&storms, still));
        let missed = gpu.pixels.iter().zip(&cpu.pixels).filter(|(gpu, cpu)| gpu.x > cpu.x + 0.5).count();
        let hidden = cpu.pixels.iter().filter(|pixel| pixel.x < 0.5).count();
        assert!(hidden > 100 && 50 * missed < hidden, "seed {seed}: {missed} of {hidden}");
    }
}
