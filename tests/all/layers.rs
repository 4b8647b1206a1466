//! Coverage, regions, maps, grids and motion.

use crate::support::*;
use cloudmarch::glam::{DVec3, UVec3, Vec3};
use cloudmarch::scene::Kind;
use cloudmarch::{Difference, Grid, Pass, Picture, Quality, Scene, Sky, Still};

const FROM_ABOVE: &str = "camera.position=0,20000,0 camera.pitch=-90 camera.projection=orthographic";

fn cloudy_share(picture: &Picture) -> f32 {
    picture.pixels.iter().filter(|pixel| pixel.y < (-0.1_f32).exp()).count() as f32 / picture.pixels.len() as f32
}

#[test]
fn coverage_is_the_share_of_sky_for_every_genus() {
    for kind in Kind::ALL.iter().filter(|kind| kind.is_procedural()) {
        for coverage in [0.0, 0.25, 0.7, 1.0] {
            let settings =
                format!("{FROM_ABOVE} camera.extent=2000000 layer.0.kind={} layer.0.coverage={coverage}", kind.name());
            let share = cloudy_share(&on_gpu(&scene(&settings), mask(64, 64)));
            let tolerance = if coverage % 1.0 == 0.0 { 0.0 } else { 0.06 };
            assert!((share - coverage).abs() <= tolerance, "{} at {coverage} covers {share}", kind.name());
        }
    }
}

#[test]
fn cloud_stays_inside_a_concave_region_and_fills_it() {
    let region = "layer.0.region=[[-8000,-8000],[8000,-8000],[8000,0],[0,0],[0,8000],[-8000,8000]]";
    for kind in ["sheet", "stratocumulus", "uniform"] {
        let mut scene = scene(&format!("{FROM_ABOVE} camera.extent=20000 layer.0.kind={kind} {region}"));
        scene.layers[0].coverage = 1.0;
        for (pixel, index) in on_gpu(&scene, mask(20, 20)).pixels.iter().zip(0..) {
            let (x, z) = (index % 20, index / 20);
            if x.min(z) < 2 || x.max(z) >= 18 || x.min(z) >= 10 {
                assert!(pixel.y > 0.999, "{kind} at {x}, {z}");
            } else if x.min(z) >= 3 && x.max(z) < 17 && x.min(z) < 9 {
                assert!(pixel.y < 0.9, "{kind} at {x}, {z}");
            }
        }
    }
}

#[test]
fn a_map_paints_where_the_cloud_is_with_north_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = scene(&format!("{FROM_ABOVE} camera.extent=20000 layer.0.kind=stratocumulus layer.0.coverage=1"));
    let map = scene.layers[0].map.insert(folder.path().join("map.png"));
    image::GrayImage::from_fn(64, 64, |x, y| [if x >= 32 && y < 32 { 255 } else { 0 }].into()).save(map).unwrap();
    let cloudy: Vec<bool> = on_gpu(&scene, mask(2, 2)).pixels.iter().map(|pixel| pixel.y < 0.5).collect();
    assert_eq!(cloudy, [false, true, false, false]);
}

#[test]
fn an_exported_volume_draws_as_the_sky_that_it_came_from() {
    let folder = tempfile::tempdir().unwrap();
    let sky = scene(&format!(
        "{FROM_ABOVE} camera.extent=1800 layer.0.kind=cumulus layer.0.coverage=0.5 layer.0.density=0.05 seed=3"
    ));
    let grid = Sky::new(&sky)
        .unwrap()
        .sample_grid(Vec3::new(-1000.0, 1200.0, -1000.0), Vec3::new(1000.0, 2200.0, 1000.0), UVec3::splat(96))
        .unwrap();
    let mut copy = with(&sky, "layer.0.kind=grid layer.0.density=1");
    let file = copy.layers[0].file.insert(folder.path().join("box.vol"));
    grid.write(std::io::BufWriter::new(std::fs::File::create(&file).unwrap())).unwrap();
    assert_eq!(Grid::load(file).unwrap(), grid);
    let [original, copied] =
        [sky, copy].map(|scene| on_gpu(&scene, Still { unfiltered: false, quality: Quality::Ultra, ..mask(32, 32) }));
    assert!(cloudy_share(&original) > 0.05);
    assert!(Difference::between(&copied, &original).mean < 0.01);
}

#[test]
fn damaged_grids_are_refused_by_name() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(5));
    let mut good = Vec::new();
    Grid { size: UVec3::splat(2), low: Vec3::ZERO, high: Vec3::splat(100.0), values: vec![0.01; 8] }
        .write(&mut good)
        .unwrap();
    let file = folder.path().join("damaged.vol");
    let mut refused = 0;
    for _ in cases(500) {
        let mut bytes = good.clone();
        bytes[random.between(0.0, 80.0) as usize] = random.pick(&[0, 1, 127, 128, 255]);
        bytes.truncate(random.between(40.0, 400.0) as usize);
        std::fs::write(&file, bytes).unwrap();
        match Grid::load(&file) {
            Ok(grid) => assert!(grid.values.iter().all(|value| value.is_finite()) && grid.high.cmpgt(grid.low).all()),
            Err(error) => refused += usize::from(error.is_bad_input() && error.to_string().contains("damaged.vol")),
        }
    }
    assert!(refused > 150);
}

#[test]
fn clouds_drift_with_the_wind_and_change_slowly() {
    let start = scene(&format!("{FROM_ABOVE} layer.0.kind=cumulus wind.speed=20"));
    let later = |seconds: f64, followed: f64| {
        let mut scene = Scene { time: seconds, ..start.clone() };
        scene.camera.position += DVec3::X * 20.0 * seconds * followed;
        Difference::between(&on_gpu(&scene, mask(64, 64)), &on_gpu(&start, mask(64, 64))).mean
    };
    assert_eq!(later(0.0, 0.0), 0.0);
    assert!(later(20.0, 1.0) < 0.3 * later(20.0, 0.0));
    assert!(later(1200.0, 1.0) > 4.0 * later(20.0, 1.0));
}

#[test]
fn ground_shadows_match_the_probe() {
    let scene = scene(&format!(
        "{FROM_ABOVE} camera.position=0,500,0 camera.extent=5000 layer.0.kind=cumulus layer.0.anisotropy=0 world.atmosphere=false"
    ));
    let sky = Sky::new(&scene).unwrap();
    let (shadows, ground) = (
        on_gpu(&scene, Still { pass: Pass::Shadow, ..mask(20, 20) }),
        on_gpu(&scene, Still { pass: Pass::Color, ..mask(20, 20) }),
    );
    let sunlit = 0.15 * 133_500.0 * 45_f32.to_radians().sin() / std::f32::consts::PI;
    let (mut error, mut misplaced, mut shaded) = (0.0, 0, 0);
    for index in 0..400 {
        let place = (DVec3::new((index % 20) as f64, 9.5, (index / 20) as f64) - 9.5) * 250.0;
        let probed = sky.sun_transmittance(place);
        error += (probed - shadows.pixels[index].y).abs() / 400.0;
        misplaced += usize::from(if ground.pixels[index].y > sunlit { probed < 0.2 } else { probed > 0.95 });
        shaded += usize::from(probed < 0.2);
    }
    assert!(error < 0.01 && misplaced < 20 && shaded > 40, "{error} {misplaced} {shaded}");
}

/// The ground gets the forward peak too, so a shadow has 1 - g² of the optical depth that the probe gives.
#[test]
fn droplets_cast_a_delta_scaled_shadow() {
    let slab = scene(&format!(
        "{FROM_ABOVE} camera.position=0,500,0 world.atmosphere=false layer.0.kind=uniform layer.0.optical_depth=2 \
         layer.0.anisotropy=0.85"
    ));
    let unscattered = (-2.0 / 45_f32.to_radians().sin()).exp();
    assert_near(
        mean(&on_gpu(&slab, Still { pass: Pass::Shadow, ..mask(2, 2) })),
        unscattered.powf(1.0 - 0.85 * 0.85),
        0.01,
    );
    assert_near(Sky::new(&slab).unwrap().sun_transmittance(DVec3::Y), unscattered, 0.01);
    assert_near(mean(&on_gpu(&slab, Still::new(2, 2))), mean(&traced(&slab, Still::new(8, 8), 1024)), 0.05);
}

#[test]
fn the_depth_pass_finds_the_base_and_the_clouds_pass_has_alpha() {
    let deck = scene("camera.pitch=30 camera.fov=1 layer.0.kind=uniform layer.0.optical_depth=200");
    assert_near(mean(&on_gpu(&deck, Still { pass: Pass::Depth, ..Still::new(2, 2) })), 2005.0, 0.01);
    let clouds = on_gpu(&Scene::preset("fair").unwrap(), Still { pass: Pass::Clouds, ..Still::new(48, 27) });
    assert!(clouds.alpha.contains(&0.0) && clouds.alpha.iter().any(|&alpha| alpha > 0.99));
    assert!(clouds.pixels.iter().zip(&clouds.alpha).all(|(pixel, &alpha)| alpha > 0.0 || *pixel == Vec3::ZERO));
}

#[test]
fn eight_raining_layers_all_count_from_any_height() {
    let settings =
        (0..8).map(|layer| format!("layer.{layer}.kind=nimbostratus layer.{layer}.height={} ", 500 + 370 * layer));
    let mut stack = scene(&(settings.collect::<String>() + "camera.pitch=90"));
    // Faint enough that a ray gets through them all.
    stack.layers.iter_mut().for_each(|layer| layer.density = 0.001);
    let depth =
        |scene: &Scene, from: f64| -Sky::new(scene).unwrap().transmittance(DVec3::Y * from, DVec3::Y * 2.0).ln();
    let whole = depth(&stack, 20_000.0);
    // Each layer counts for at least half of an even share.
    for left_out in 0..8 {
        let mut rest = stack.clone();
        rest.layers[left_out].density = 0.0;
        assert!(whole - depth(&rest, 20_000.0) > whole / 16.0, "{left_out}");
    }
    assert_near(depth(&stack, 400_000.0), whole, 0.03);
    // Half of one layer's share, which leaves room for the skips.
    assert_near(-mean(&on_gpu(&stack, mask(1, 1))).ln(), whole, 1.0 / 16.0);
    assert_eq!(Sky::new(&scene("sun.elevation=-20")).unwrap().sun_transmittance(DVec3::Y), 0.0);
}

#[test]
fn the_depth_pass_resolves_centimetres() {
    let depth = |height: f64| {
        let sheet = scene(&format!("camera.pitch=90 layer.0.kind=sheet layer.0.coverage=1 layer.0.height={height}"));
        mean(&on_gpu(&sheet, Still { pass: Pass::Depth, ..mask(1, 1) }))
    };
    assert!([9001.25, 9001.5].into_iter().all(|height| (depth(height) + 2.0 - height as f32).abs() < 0.02));
}

#[test]
fn exposure_follows_what_a_map_leaves_overhead() {
    let folder = tempfile::tempdir().unwrap();
    let deck = scene("layer.0.kind=nimbostratus");
    let exposure = |grey: u8| {
        let mut mapped = with(&deck, "layer.0.map_width=100000");
        let map = mapped.layers[0].map.insert(folder.path().join("map.png"));
        image::GrayImage::from_pixel(4, 4, [grey].into()).save(map).unwrap();
        Sky::new(&mapped).unwrap().exposure()
    };
    assert_near(exposure(0), Sky::new(&Scene::default()).unwrap().exposure(), 1e-3);
    assert_near(exposure(255), Sky::new(&deck).unwrap().exposure(), 1e-3);
}

#[test]
fn long_thin_grids_along_every_axis_share_a_scene() {
    let (folder, mut rods) = (tempfile::tempdir().unwrap(), Scene::default());
    let corner = |axis: usize| Vec3::new(2000.0 * axis as f32, 1000.0, 0.0);
    for (axis, along) in UVec3::AXES.into_iter().enumerate() {
        let size = along * 1022 + 2;
        let cell = |index: u32| UVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y);
        let values = (0..4096).map(|index| cell(index)[axis] as f32 / 1024.0).collect();
        let file = folder.path().join(format!("{axis}.vol"));
        let grid = Grid { size, low: corner(axis), high: corner(axis) + size.as_vec3(), values };
        grid.write(std::fs::File::create(&file).unwrap()).unwrap();
        rods.layers.push(cloudmarch::scene::Layer { file: Some(file), ..cloudmarch::scene::Layer::new(Kind::Grid) });
    }
    let sky = Sky::new(&rods).unwrap();
    for (axis, along) in Vec3::AXES.into_iter().enumerate() {
        assert_near(sky.density((corner(axis) + 1.0 + 255.5 * along).as_dvec3()), 0.25, 1e-3);
    }
}

#[test]
fn a_box_that_could_not_be_read_back_is_not_written() {
    let dense = "layer.0.kind=uniform layer.0.height=0 layer.0.thickness=1 layer.0.optical_depth=1000";
    for (settings, high) in [("", Vec3::splat(60_000.0)), ("", Vec3::new(9.0, 0.001, 9.0)), (dense, Vec3::ONE)] {
        assert!(
            Sky::new(&scene(settings)).unwrap().sample_grid(Vec3::ZERO, high, UVec3::ONE).unwrap_err().is_bad_input()
        );
    }
}

#[test]
fn grey_scales_the_coverage_and_a_fine_map_keeps_its_detail() {
    let folder = tempfile::tempdir().unwrap();
    let mapped = |settings: &str, name: &str, image: image::GrayImage| {
        let mut scene = scene(&format!("{FROM_ABOVE} {settings}"));
        image.save(scene.layers[0].map.insert(folder.path().join(name))).unwrap();
        scene
    };
    for (kind, coverage, grey) in
        [("stratocumulus", 1.0, 143), ("cumulus", 0.6, 80), ("sheet", 1.0, 200), ("cirrus", 0.8, 128)]
    {
        let settings =
            format!("camera.extent=1000000 layer.0.kind={kind} layer.0.coverage={coverage} layer.0.map_width=2000000");
        let scene = mapped(&settings, &format!("{grey}.png"), image::GrayImage::from_pixel(8, 8, [grey].into()));
        let share = cloudy_share(&on_gpu(&scene, mask(64, 64)));
        assert!((share - coverage * f32::from(grey) / 255.0).abs() < 0.06, "{kind}: {share}");
    }
    let stripes = image::GrayImage::from_fn(2048, 16, |x, _| [if x % 2 == 0 { 255 } else { 0 }].into());
    let scene = mapped(
        "camera.extent=80 layer.0.kind=sheet layer.0.coverage=1 layer.0.map_width=20480",
        "stripes.png",
        stripes,
    );
    let cloudy: Vec<bool> = on_gpu(&scene, mask(8, 8)).pixels[..8].iter().map(|pixel| pixel.y < 0.9).collect();
    assert_eq!(cloudy, [true, false].repeat(4));
}
