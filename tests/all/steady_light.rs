//! What is faint or out of sight does not change the light, and the light has no false features.

use crate::support::*;
use cloudmarch::glam::{UVec3, Vec3};
use cloudmarch::{Assets, Grid, Quality, Sky, Still};

#[test]
fn a_layer_fades_in_with_no_jump() {
    let heaps = scene("seed=8 layer.0.kind=cumulus");
    let brightness = |settings: &str| mean(&on_gpu(&with(&heaps, settings), Still::new(32, 24)));
    let alone = brightness("");
    for kind in ["cumulonimbus", "cirrus"] {
        assert_near(brightness(&format!("layer.1.kind={kind} layer.1.coverage=0.0001")), alone, 0.01);
    }
}

#[test]
fn a_grid_from_memory_is_lit_alike_in_any_company() {
    let cube = |south: f32| {
        let middle = Vec3::new(0.0, 1000.0, south);
        Grid { size: UVec3::ONE, low: middle - 100.0, high: middle + 100.0, values: vec![0.1] }
    };
    let assets =
        Assets::default().with_grid("far", cube(-12_000.0)).unwrap().with_grid("behind", cube(3000.0)).unwrap();
    let view = scene(
        "world.atmosphere=false camera.position=0,1000,0 camera.pitch=0 camera.fov=1.4 layer.0.kind=grid layer.0.file=far \
         layer.0.anisotropy=0.85",
    );
    let sky = |settings: &str| Sky::with_assets(&with(&view, settings), assets.clone()).unwrap();
    let brightness = |settings: &str| {
        let mut renderer = renderer();
        renderer.set_sky(sky(settings));
        mean(&renderer.still(&Still::new(24, 24), &mut go_on).unwrap())
    };
    let alone = brightness("");
    assert_near(alone, mean(&cloudmarch::trace::render(&sky(""), &Still::new(24, 24), &mut go_on).unwrap()), 0.2);
    assert_near(alone, mean(&cloudmarch::cpu::render(&sky(""), &Still::new(24, 24), &mut go_on).unwrap()), 0.02);
    assert_near(brightness("layer.1.kind=grid layer.1.file=behind"), alone, 0.03);
    assert_near(brightness("layer.1.kind=cirrus layer.1.density=0.001"), alone, 0.03);
}

#[test]
fn no_false_sun_shines_through_overcast() {
    let deck = scene(
        "camera.heading=160 camera.pitch=33 sun.azimuth=160 sun.elevation=33 layer.0.kind=uniform layer.0.optical_depth=11",
    );
    let [at_the_sun, round_it] =
        [3, 30].map(|fov| mean(&on_gpu(&with(&deck, &format!("camera.fov={fov}")), Still::new(16, 16))));
    assert_near(at_the_sun, round_it, 0.1);
}

/// The ray's optical depth rises through every stratum from the top row to the bottom.
#[test]
fn an_even_slab_has_no_rings() {
    let slab = scene(
        "world.atmosphere=false sun.azimuth=180 camera.pitch=45 camera.fov=70 layer.0.kind=uniform layer.0.optical_depth=2",
    );
    let rows = row_means(&on_gpu(&slab, Still { quality: Quality::Medium, ..Still::new(16, 160) }));
    let bends = rows.windows(5).map(|rows| (rows[0] + rows[4]) / (2.0 * rows[2]) - 1.0);
    let worst = bends.fold(0.0, |worst, bend| bend.abs().max(worst));
    assert!(worst < 0.01, "{worst}");
}
