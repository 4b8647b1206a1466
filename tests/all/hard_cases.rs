//! Where cloud renderers are known to break.

use crate::support::*;
use cloudmarch::scene::{Kind, Layer, Projection, keys};
use cloudmarch::{Difference, Pass, Picture, Quality, Scene, Sky, Still};

fn small(scene: &Scene) -> Picture {
    on_gpu(scene, Still::new(32, 18))
}

#[test]
fn passing_through_a_base_or_top_changes_the_picture_continuously() {
    let deck = scene("camera.pitch=0 layer.0.kind=uniform layer.0.optical_depth=3");
    for boundary in [1000.0, 1500.0] {
        let pictures =
            [-0.3, 0.0, 0.3].map(|offset| small(&with(&deck, &format!("camera.position=0,{},0", boundary + offset))));
        assert!(pictures.windows(2).all(|pair| Difference::between(&pair[0], &pair[1]).mean < 0.01));
    }
}

#[test]
fn a_level_look_from_inside_has_no_line_at_eye_level() {
    for curvature in [false, true] {
        let inside = scene(&format!(
            "camera.position=0,1250,0 camera.pitch=0 camera.fov=2 layer.0.kind=uniform world.curvature={curvature}"
        ));
        let rows = row_means(&on_gpu(&inside, Still { quality: Quality::Low, ..Still::new(32, 9) }));
        rows.iter().for_each(|&row| assert_near(row, rows[4], 0.03));
    }
}

#[test]
fn overcast_fades_into_haze_with_no_bright_gap() {
    let rows = row_means(&on_gpu(&scene("layer.0.kind=stratus camera.pitch=2.02 camera.fov=4"), Still::new(16, 64)));
    assert!(rows.windows(2).all(|pair| (pair[1] / pair[0] - 1.0).abs() < 0.08), "{rows:?}");
    assert!(rows[63] < 1.1 * rows[0]);
}

#[test]
fn there_are_clouds_at_every_altitude_up_to_orbit() {
    for (altitude, curvature) in [(3000, false), (40_000, false), (400_000, false), (40_000, true), (400_000, true)] {
        let view = scene(&format!(
            "layer.0.kind=cumulus layer.0.coverage=0.5 camera.pitch=-90 camera.position=0,{altitude},0 world.curvature={curvature}"
        ));
        assert!(mean(&on_gpu(&view, mask(32, 32))) < 0.9);
        assert!(mean(&small(&view)) > 1.1 * mean(&small(&Scene { layers: Vec::new(), ..view })));
    }
}

#[test]
fn empty_layers_are_a_clear_sky_and_every_direction_is_finite() {
    let clear = small(&scene("camera.pitch=90 sun.elevation=90"));
    for empty in ["density", "coverage", "thickness"] {
        assert_eq!(
            small(&scene(&format!("camera.pitch=90 sun.elevation=90 layer.0.kind=cumulus layer.0.{empty}=0"))).pixels,
            clear.pixels
        );
    }
    for view in [
        "camera.pitch=90 sun.elevation=90",
        "camera.pitch=-90 camera.position=0,0,0",
        "camera.pitch=0 sun.elevation=0 sun.azimuth=0",
    ] {
        assert!(
            mean(&on_gpu(
                &scene(&format!("layer.0.kind=cumulus layer.1.kind=sheet {view}")),
                Still { unfiltered: true, ..Still::new(3, 3) }
            )) > 0.0
        );
    }
}

#[test]
fn no_disc_leaks_through_thick_cloud() {
    let covered = scene(
        "camera.pitch=45 camera.heading=160 camera.fov=3 layer.0.kind=uniform layer.0.optical_depth=15 layer.0.anisotropy=0",
    );
    assert_eq!(small(&covered).pixels, small(&with(&covered, "sun.disc=false")).pixels);
}

#[test]
fn dusk_falls_smoothly_and_high_cloud_stays_lit() {
    let dusk = scene("camera.pitch=40 moon.azimuth=180 layer.0.kind=cumulus layer.1.kind=cirrus sun.disc=false");
    let exposures = (0..=230).map(|step| {
        Sky::new(&with(&dusk, &format!("sun.elevation={}", 5.0 - 0.1 * f64::from(step)))).unwrap().exposure()
    });
    assert!(exposures.collect::<Vec<_>>().windows(2).all(|pair| (0.98..1.2).contains(&(pair[1] / pair[0]))));
    // The moon takes over as the key light at -6 degrees.
    let [before, after] = [-6.03, -6.07].map(|elevation| small(&with(&dusk, &format!("sun.elevation={elevation}"))));
    assert!(Difference::between(&before, &after).mean < 0.01);
    let veil_at = |height| {
        mean(&small(&scene(&format!(
            "camera.pitch=80 camera.fov=5 sun.elevation=-1.5 layer.0.kind=cirrostratus layer.0.height={height}"
        ))))
    };
    assert!(veil_at(11_000) > 1.5 * veil_at(1000));
}

#[test]
fn the_night_has_a_moon_that_lights_the_clouds_and_stars() {
    let night = scene("sun.elevation=-30 camera.pitch=50");
    let stars = on_gpu(&night, Still { quality: Quality::Low, ..Still::new(320, 320) });
    assert!(stars.pixels.iter().filter(|&&pixel| luminance(pixel) > 4.0 * mean(&stars)).count() > 20);
    let deck = |moon: &str| mean(&small(&with(&night, &format!("layer.0.kind=stratus {moon}"))));
    assert!(deck("moon.phase=1") > 5.0 * deck("moon.phase=0.5") && deck("moon.phase=0.5") > 2.0 * deck(""));
}

#[test]
fn far_places_and_late_times_keep_their_detail_and_move_smoothly() {
    for kind in ["cumulus", "sheet", "cirrus"] {
        let change = |x: f64, time: f64| {
            let at = |seconds: f64| {
                on_gpu(
                    &scene(&format!("layer.0.kind={kind} camera.pitch=40 camera.position={x},2,{x} time={seconds}")),
                    mask(96, 96),
                )
            };
            Difference::between(&at(time), &at(time + 0.25)).mean
        };
        let (near, far) = (change(0.0, 0.0), change(9e6, 3e6));
        assert!(far > 0.1 * near && far < 0.01, "{kind}: {near} {far}");
    }
}

#[test]
fn nothing_tiles_from_high_above() {
    let field = scene(
        "layer.0.kind=cumulus camera.position=0,40000,0 camera.pitch=-90 camera.projection=orthographic camera.extent=128000",
    );
    let picture = on_gpu(&field, mask(128, 128));
    let clear = mean(&picture);
    let values: Vec<f32> = picture.pixels.iter().map(|pixel| pixel.y - clear).collect();
    let correlation = |dx: usize, dy: usize| {
        (0..128 * 128).map(|at| values[at] * values[(at / 128 + dy) % 128 * 128 + (at + dx) % 128]).sum::<f32>()
    };
    let shifts =
        (0..64).flat_map(|dy| (0..128).map(move |dx| (dx, dy))).filter(|&(dx, dy)| dy > 8 || (8..120).contains(&dx));
    assert!(shifts.map(|(dx, dy)| correlation(dx, dy)).fold(0.0, f32::max) < 0.25 * correlation(0, 0));
}

#[test]
fn layers_add_up_as_one_medium_in_any_order() {
    let whole = small(&scene("layer.0.kind=uniform layer.0.optical_depth=6 layer.1.kind=cirrus"));
    let halves = small(&scene(
        "layer.0.kind=cirrus layer.1.kind=uniform layer.1.optical_depth=2 layer.2.kind=uniform layer.2.optical_depth=4",
    ));
    assert!(Difference::between(&whole, &halves).mean < 1.0 / 255.0);
}

#[test]
fn quality_does_not_change_brightness() {
    let fair = Scene::preset("fair").unwrap();
    let brightness = |quality| mean(&on_gpu(&fair, Still { quality, ..Still::new(128, 72) }));
    Quality::ALL.iter().for_each(|&quality| assert_near(brightness(quality), brightness(Quality::Ultra), 0.03));
}

fn randomise<T>(random: &mut Random, keys: &[keys::Key<T>], table: &mut T) {
    for key in keys {
        let usual = random.between(*key.usual.start(), *key.usual.end());
        let value = random.pick(&[*key.range.start(), *key.range.end(), usual, usual, usual, usual, usual, usual]);
        if key.number(table).is_some() && key.set_number(table, value).is_err() {
            key.set_number(table, value.round()).unwrap();
        }
    }
}

#[test]
fn random_scenes_with_extremes_give_finite_pictures() {
    let kinds: Vec<Kind> = Kind::ALL.iter().copied().filter(|&kind| kind != Kind::Grid).collect();
    for seed in cases(100) {
        let (mut random, mut scene) = (Random::new(seed), Scene::default());
        scene.layers = (0..random.pick(&[1, 2, 3, 8])).map(|_| Layer::new(random.pick(&kinds))).collect();
        scene.layers.iter_mut().for_each(|layer| randomise(&mut random, keys::LAYER, layer));
        randomise(&mut random, keys::SCENE, &mut scene);
        randomise(&mut random, keys::CAMERA, &mut scene.camera);
        randomise(&mut random, keys::SUN, &mut scene.sun);
        randomise(&mut random, keys::WORLD, &mut scene.world);
        randomise(&mut random, keys::WIND, &mut scene.wind);
        scene.moon = random.pick(&[false, true]).then(Default::default);
        scene.camera.position = random.point(1e8).with_y(random.pick(&[0.0, 2.0, scene.layers[0].height, 8000.0, 2e6]));
        scene.camera.projection = random.pick(Projection::ALL);
        (scene.world.curvature, scene.world.atmosphere) =
            (random.pick(&[false, true]), random.pick(&[false, true, true]));
        // The light volume costs a hundred times what the rest does, so one scene in ten gets one.
        let pass =
            if seed % 10 == 0 { Pass::Color } else { random.pick(&[Pass::Transmittance, Pass::Depth, Pass::Shadow]) };
        assert!(!on_gpu(&scene, Still { pass, ..Still::new(9, 9) }).pixels.is_empty());
    }
}
