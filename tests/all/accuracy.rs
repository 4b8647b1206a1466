//! The tracer and the real-time light against DISORT, Mitsuba and each other.

use crate::support::*;
use cloudmarch::glam::{DVec3, Vec3};
use cloudmarch::{Difference, Picture, Scene, Still};

const VACUUM: &str = "world.atmosphere=false sun.disc=false sun.illuminance=100000";

/// The picture, the direction to the sun, the camera, its target and its field of view.
type Case = (&'static str, [f64; 3], [f64; 3], [f64; 3], f64);
const MITSUBA_CASES: [Case; 2] = [
    ("cumulus_b_side.exr", [-0.851651, 0.34202, 0.397131], [1346.0, 1559.0, 2332.0], [0.0, 1559.0, 0.0], 25.0),
    ("cumulus_b_back.exr", [-0.710264, 0.374607, -0.595982], [1333.0, 1184.0, 2309.0], [0.0, 1559.0, 0.0], 25.0),
];

fn aimed(settings: &str, to_sun: DVec3, position: DVec3, view: DVec3) -> Scene {
    let bearing = |to: DVec3| (to.x.atan2(-to.z).to_degrees(), to.normalize().y.asin().to_degrees());
    let mut scene = scene(&format!("{VACUUM} {settings}"));
    (scene.sun.azimuth, scene.sun.elevation) = bearing(to_sun);
    (scene.camera.heading, scene.camera.pitch) = bearing(view);
    scene.camera.position = position;
    scene
}

/// The median and the worst error over DISORT's slabs.
fn slab_errors(draw: impl Fn(&Scene) -> Picture) -> (f32, f32) {
    let errors = rows("slab.csv").into_iter().map(|row| {
        let vector = |first: usize| DVec3::from_array([0, 1, 2].map(|axis| row[first + axis].parse().unwrap()));
        let settings = format!(
            "camera.fov=1 layer.0.kind=uniform layer.0.optical_depth={} layer.0.albedo={} layer.0.anisotropy={} world.ground_albedo={}",
            row[0], row[1], row[2], row[3]
        );
        let scene = aimed(&settings, vector(4), DVec3::Y * if row[7] == "above" { 2000.0 } else { 500.0 }, vector(8));
        (mean(&draw(&scene)) / 1e5 / row[11].parse::<f32>().unwrap() - 1.0).abs()
    });
    let mut errors: Vec<f32> = errors.collect();
    errors.sort_by(f32::total_cmp);
    (errors[errors.len() / 2], errors[errors.len() - 1])
}

#[test]
fn the_tracer_matches_disort() {
    let (median, worst) = slab_errors(|scene| traced(scene, Still::new(8, 8), 1024));
    assert!(median < 0.015 && worst < 0.06, "{median} {worst}");
}

#[test]
fn real_time_light_matches_disort() {
    let (median, worst) = slab_errors(|scene| on_gpu(scene, Still::new(8, 8)));
    assert!(median < 0.1 && worst < 0.35, "{median} {worst}");
}

#[test]
fn both_match_mitsuba_on_a_cumulus() {
    for (name, to_sun, position, target, fov) in MITSUBA_CASES {
        let settings = format!("camera.fov={fov} world.ground_albedo=0 layer.0.kind=grid layer.0.anisotropy=0.85");
        let mut scene = aimed(&settings, to_sun.into(), position.into(), DVec3::from(target) - DVec3::from(position));
        scene.layers[0].file = Some(data("cumulus_b.vol"));
        let (real_time, path_traced) = (on_gpu(&scene, Still::new(64, 64)), traced(&scene, Still::new(64, 64), 256));
        let mut mitsuba = real_time.clone();
        mitsuba.pixels =
            crate::exports::read_exr(&data(name)).into_iter().map(|pixel| pixel * 1e5).collect::<Vec<Vec3>>();
        let [real_time, path_traced] =
            [real_time, path_traced].map(|picture| Difference::between(&picture, &mitsuba).blocks);
        assert!(real_time < 0.1 && path_traced < 0.035, "{name}: {real_time} {path_traced}");
    }
}

#[test]
fn real_time_light_matches_the_tracer_on_procedural_skies() {
    for view in [
        "camera.pitch=30 layer.0.kind=cumulus",
        "camera.position=0,5000,0 camera.pitch=-35 layer.0.kind=cumulus",
        "camera.pitch=40 layer.0.kind=sheet",
    ] {
        let scene = scene(&format!("{VACUUM} {view} camera.fov=40 layer.0.coverage=0.5 layer.0.anisotropy=0.85"));
        let error =
            Difference::between(&on_gpu(&scene, Still::new(32, 32)), &traced(&scene, Still::new(32, 32), 96)).blocks;
        assert!(error < 0.12, "{view}: {error}");
    }
}

#[test]
fn real_time_light_matches_the_tracer_with_air_and_droplets() {
    // Among heaps, the droplets' forward peak makes the tracer noisy, so it takes more paths.
    for (view, paths, bound) in [
        ("seed=41 layer.0.kind=cumulus camera.pitch=25 sun.elevation=55", 512, 0.1),
        ("seed=42 layer.0.kind=stratocumulus camera.position=0,4000,0 camera.pitch=-30 sun.elevation=30", 128, 0.12),
        ("seed=43 layer.0.kind=altocumulus camera.pitch=35 sun.elevation=20", 128, 0.1),
    ] {
        let scene = scene(&format!("{view} sun.disc=false sun.azimuth=110 camera.fov=40"));
        let error =
            Difference::between(&on_gpu(&scene, Still::new(32, 32)), &traced(&scene, Still::new(32, 32), paths)).blocks;
        assert!(error < bound, "{view}: {error}");
    }
}

#[test]
fn the_light_volume_keeps_a_low_suns_energy_under_a_deck_and_on_far_storms() {
    for (view, bound) in [
        ("seed=51 layer.0.kind=stratus camera.pitch=35 sun.elevation=14", 0.12),
        ("seed=52 layer.0.kind=cumulonimbus camera.pitch=20 sun.elevation=9", 0.25),
    ] {
        let scene = scene(&format!("{VACUUM} {view} sun.azimuth=140 camera.fov=40 layer.0.anisotropy=0.85"));
        assert_near(mean(&on_gpu(&scene, Still::new(32, 32))), mean(&traced(&scene, Still::new(32, 32), 32)), bound);
    }
}

/// With nothing to absorb it, all the sunlight that falls on cloud and ground comes back up.
#[test]
fn a_white_furnace_returns_all_its_light() {
    for layer in [
        "layer.0.kind=uniform layer.0.optical_depth=3",
        "layer.0.kind=sheet layer.0.scale=1 layer.0.coverage=1 layer.0.density=0.1",
    ] {
        let furnace = scene(&format!(
            "{VACUUM} {layer} layer.0.anisotropy=0.7 world.ground_albedo=1 camera.position=0,3000,0 camera.projection=equirect"
        ));
        let still = Still::new(32, 32);
        for (picture, tolerance) in [(traced(&furnace, still, 400), 0.02), (on_gpu(&furnace, still), 0.08)] {
            let step = std::f32::consts::PI / 32.0;
            let weight = |row: u32| ((2 * row + 1) as f32 * step).sin() * std::f32::consts::PI * step;
            let flux: f32 =
                row_means(&picture)[16..].iter().zip(0..).map(|(radiance, row)| radiance * weight(row)).sum();
            assert_near(flux, 1e5 * 45_f32.to_radians().sin(), tolerance);
        }
    }
}

#[test]
fn the_tracer_gives_one_picture_for_a_seed_on_any_number_of_threads() {
    let fair = Scene::preset("fair").unwrap();
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| traced(&fair, Still::new(16, 9), 4).pixels)
    };
    assert_eq!(on(1), on(3));
    assert_ne!(on(1), traced(&with(&fair, "seed=99"), Still::new(16, 9), 4).pixels);
}
