//! Daylight, twilight, and the places of the sun and moon.

use crate::support::*;
use cloudmarch::geometry::direction;
use cloudmarch::{Difference, Picture, Quality, Scene, Sky, Still};
use std::f32::consts::PI;

fn panorama(settings: &str, height: u32) -> Picture {
    on_gpu(
        &scene(&format!("camera.projection=equirect world.ground_albedo=0.1 {settings}")),
        Still { quality: Quality::Low, ..Still::new(2 * height, height) },
    )
}

/// Luminance summed over solid angle, weighted by a function of the elevation's sine.
fn lux(picture: &Picture, weight: impl Fn(f32) -> f32) -> f32 {
    let step = PI / picture.size.y as f32;
    let rows = row_means(picture).into_iter().zip(0..).map(|(mean, row)| (mean, (row as f32 + 0.5) * step));
    rows.map(|(mean, zenith)| mean * weight(zenith.cos()) * zenith.sin() * 2.0 * PI * step).sum()
}

#[test]
fn clear_daylight_matches_spectrl2() {
    for row in rows("clear_sky.csv") {
        let settings = format!("world.haze={} sun.elevation={} sun.disc=false", row[0], row[1]);
        assert_near(Sky::new(&scene(&settings)).unwrap().lamp().illuminance, row[2].parse().unwrap(), 0.1);
        assert_near(lux(&panorama(&settings, 64), |sine| sine.max(0.0)), row[3].parse().unwrap(), 0.3);
    }
}

#[test]
fn the_suns_disc_keeps_its_energy_at_any_size() {
    for height in [16, 100, 900] {
        assert_near(
            lux(&panorama("world.atmosphere=false world.ground_albedo=0 sun.elevation=33", height), |_| 1.0),
            133_500.0,
            0.03,
        );
    }
}

#[test]
fn the_clear_sky_matches_the_tracer() {
    let clear = scene("sun.disc=false sun.elevation=25 camera.pitch=25");
    let error =
        Difference::between(&on_gpu(&clear, Still::new(32, 32)), &traced(&clear, Still::new(32, 32), 256)).blocks;
    assert!(error < 0.08, "{error}");
}

#[test]
fn civil_twilight_ends_at_a_few_lux() {
    let lux = lux(&panorama("sun.elevation=-6", 32), |sine| sine.max(0.0));
    assert!((1.0..12.0).contains(&lux), "{lux}");
}

#[test]
fn the_sun_is_where_spa_puts_it() {
    for row in rows("sun.csv") {
        let sun = scene(&format!("sun.latitude={} sun.longitude={} sun.at={}", row[0], row[1], row[2]))
            .resolved()
            .unwrap()
            .sun;
        let elevation: f64 = row[4].parse().unwrap();
        let off = direction(sun.azimuth, sun.elevation).angle_between(direction(row[3].parse().unwrap(), elevation));
        assert!(off.to_degrees() < if elevation > 1.0 { 0.05 } else { 0.7 }, "{row:?}");
    }
}

#[test]
fn a_dated_sun_sets_with_no_jump() {
    let evening = scene("sun.latitude=48.35 sun.longitude=11.79 sun.at=2027-06-21T19:00Z");
    let elevation =
        |step: u32| Scene { time: f64::from(20 * step), ..evening.clone() }.resolved().unwrap().sun.elevation;
    assert!(elevation(0) > 1.0 && elevation(300) < -9.0);
    assert!((0..300).all(|step| (0.01..0.06).contains(&(elevation(step) - elevation(step + 1)))));
}

#[test]
fn the_moon_covers_the_sun_in_an_eclipse_and_is_full_a_fortnight_later() {
    let dallas = |at: &str| scene(&format!("sun.latitude=32.78 sun.longitude=-96.8 sun.at={at}")).resolved().unwrap();
    let Scene { sun, moon: Some(moon), .. } = dallas("2024-04-08T18:42:30Z") else { panic!("no moon") };
    assert!(
        direction(sun.azimuth, sun.elevation).angle_between(direction(moon.azimuth, moon.elevation)).to_degrees() < 0.1
    );
    assert!(moon.phase < 0.001 && dallas("2024-04-23T23:49:00Z").moon.unwrap().phase > 0.995);
}

#[test]
fn the_air_under_overcast_is_grey() {
    let blueness = |settings: &str| {
        let sum: cloudmarch::glam::Vec3 =
            on_gpu(&scene(&format!("camera.pitch=2 camera.fov=2 {settings}")), Still::new(8, 8)).pixels.iter().sum();
        sum.z / sum.x
    };
    assert!(blueness("world.haze=0.02") > 1.3);
    assert!((0.85..1.15).contains(&blueness("world.haze=0.02 layer.0.kind=stratus")));
}
