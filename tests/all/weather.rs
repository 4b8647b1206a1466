//! Visibility, precipitation, and the night sky.

use crate::support::*;
use cloudmarch::geometry::{Segment, direction};
use cloudmarch::glam::{DVec3, Vec3};
use cloudmarch::{Difference, Line, Picture, Scene, Sky, Still};

#[test]
fn five_percent_passes_over_the_visibility_whatever_makes_it() {
    let mut random = Random::new(8);
    for _ in cases(12) {
        let metres = 25.0 * 3000_f64.powf(random.between(0.0, 1.0));
        let settings = format!(
            "world.visibility={metres} world.obscuration={} world.haze={} world.curvature=false",
            random.pick(&["fog", "haze", "smoke", "dust"]),
            random.pick(&[0.0, 0.1, 2.0])
        );
        let sky = Sky::new(&scene(&settings)).unwrap();
        // An eighth of the way, since a longer level line climbs out of the round Earth's haze.
        let line = Line::Segment(Segment { from: DVec3::Y * 2.0, to: DVec3::new(metres / 8.0, 2.0, 0.0) });
        for probe in [sky.probe(&line).unwrap(), GPU.probe(&sky, &line).unwrap()] {
            assert_near((probe.transmittance * probe.air_transmittance).powi(8), 0.05, 0.03);
        }
    }
}

#[test]
fn steady_rain_follows_its_rate_and_counts_toward_the_visibility() {
    let mean_extinction = |settings: &str| {
        let sky = Sky::new(&scene(&format!("layer.0.kind=nimbostratus {settings}"))).unwrap();
        let densities =
            (0..900).map(|at| sky.density(DVec3::new(f64::from(at % 30) * 997.0, 2.0, f64::from(at / 30) * 997.0)));
        let densities: Vec<f32> = densities.collect();
        assert!(densities.iter().all(|&density| density > 0.0) || densities.iter().all(|&density| density == 0.0));
        densities.iter().sum::<f32>() / 900.0
    };
    assert_eq!(mean_extinction("layer.0.precipitation=0"), 0.0);
    assert_near(mean_extinction("layer.0.precipitation=1"), 3.65e-4, 0.05);
    assert_near(mean_extinction("layer.0.precipitation=10"), 3.65e-4 * 10_f32.powf(0.63), 0.05);
    assert!(mean_extinction("layer.0.precipitation=1 layer.0.falls_as=snow") > 2e-3);
    assert_near(mean_extinction("world.atmosphere=false world.visibility=3000"), 1e-3, 0.05);
}

#[test]
fn heaps_rain_in_shafts_that_the_wind_slants() {
    let sky = Sky::new(&scene("layer.0.kind=cumulus layer.0.precipitation=10 wind.speed=10")).unwrap();
    let wet = |altitude: f64, shift: f64| -> Vec<bool> {
        let place = |at: u32| DVec3::new(f64::from(at % 60) * 211.0 + shift, altitude, f64::from(at / 60) * 211.0);
        (0..3600).map(|at| sky.density(place(at)) > 0.0).collect()
    };
    let (aloft, count) = (wet(1100.0, 0.0), |places: &[bool]| places.iter().filter(|&&wet| wet).count());
    let moved = |shift: f64| wet(100.0, shift).iter().zip(&aloft).filter(|(low, high)| low != high).count();
    assert!((200..1400).contains(&count(&aloft)), "{}", count(&aloft));
    // The wind is from the west, and the foot of a shaft lags half a metre for each metre that it has fallen.
    assert!(4 * moved(-500.0) < moved(0.0));
}

#[test]
fn fog_is_grey_and_hides_the_horizon_and_dust_is_ochre() {
    let view = |settings: &str| on_gpu(&scene(&format!("camera.pitch=0 camera.fov=0.2 {settings}")), Still::new(8, 8));
    let (fog, dust) = (view("world.visibility=150"), view("world.visibility=800 world.obscuration=dust"));
    let rows = row_means(&fog);
    assert_near(rows[7], rows[0], 0.03);
    assert_near(fog.pixels[0].z, fog.pixels[0].x, 0.12);
    assert!(dust.pixels[0].x > 1.5 * dust.pixels[0].z);
}

#[test]
fn fog_dust_and_rain_are_as_bright_as_the_tracer_says() {
    for settings in [
        "world.visibility=500",
        "world.visibility=2000 world.obscuration=dust",
        "layer.0.kind=cumulus layer.0.anisotropy=0.85 layer.0.precipitation=2 layer.0.falls_as=snow",
    ] {
        let scene = scene(&format!("sun.disc=false camera.heading=70 camera.fov=30 {settings}"));
        let (real_time, truth) = (on_gpu(&scene, Still::new(16, 16)), traced(&scene, Still::new(16, 16), 200));
        let colour = |picture: &Picture| picture.pixels.iter().sum::<Vec3>().normalize();
        assert!(
            Difference::between(&real_time, &truth).blocks < 0.15,
            "{settings}: {} {}",
            mean(&real_time),
            mean(&truth)
        );
        assert!(colour(&real_time).distance(colour(&truth)) < 0.04, "{settings}");
    }
}

#[test]
fn a_sunlit_shower_has_its_rainbow() {
    let shower = scene(
        "sun.azimuth=180 sun.elevation=15 camera.pitch=27 camera.fov=8 layer.0.kind=nimbostratus layer.0.height=1500 \
         layer.0.precipitation=10 layer.0.region=[[-9000,-300],[9000,-300],[9000,-9000],[-9000,-9000]]",
    );
    for picture in [on_gpu(&shower, Still::new(4, 16)), traced(&shower, Still::new(4, 16), 600)] {
        // The bow is 42° from the point opposite the sun, with red outside and a dark band beyond.
        let rows = row_means(&picture);
        assert!(rows[9].max(rows[10]) > 1.3 * rows[2] && rows[9].max(rows[10]) > rows[15], "{rows:?}");
        let redness = |row: usize| picture.pixels[4 * row..][..4].iter().map(|pixel| pixel.x / pixel.z).sum::<f32>();
        assert!(
            redness(7).max(redness(8)) > 1.2 * redness(10).min(redness(11)),
            "{:?}",
            [6, 7, 8, 9, 10, 11].map(redness)
        );
    }
}

/// The place of the brightest pixel.
fn brightest(picture: &Picture) -> usize {
    (0..picture.pixels.len()).max_by(|&a, &b| picture.pixels[a].y.total_cmp(&picture.pixels[b].y)).unwrap()
}

#[test]
fn stars_turn_about_the_pole_with_the_date_the_time_and_the_place() {
    let at = |settings: &str| {
        let night =
            "sun.at=2027-01-10T23:00Z sun.latitude=50 sun.longitude=0 moon.elevation=-50 camera.pitch=50 camera.fov=30";
        let picture = on_gpu(&scene(&format!("{night} {settings}")), sharp(201));
        let from_centre = |index: usize| Vec3::new((index % 201) as f32 - 100.0, 100.0 - (index / 201) as f32, 0.0);
        let mut within = picture.clone();
        within
            .pixels
            .iter_mut()
            .enumerate()
            .for_each(|(index, pixel)| *pixel *= f32::from(from_centre(index).length() < 95.0));
        from_centre(brightest(&within))
    };
    let start = at("");
    let quarter_turn = start.with_x(-start.y).with_y(start.x);
    // Facing north they turn anticlockwise: a quarter turn in six sidereal hours, or from 90° further east.
    for later in ["time=21541", "sun.longitude=90", "sun.at=2027-04-11T23:01Z"] {
        assert!(start.length() > 10.0 && at(later).distance(quarter_turn) < 2.5, "{later}: {start} {}", at(later));
    }
}

fn sharp(side: u32) -> Still {
    Still { unfiltered: true, ..Still::new(side, side) }
}

#[test]
fn the_moon_hides_the_stars_behind_it() {
    let night = scene("sun.elevation=-40 camera.pitch=50 camera.fov=10");
    let open = on_gpu(&night, sharp(101));
    let star = brightest(&open);
    let toward =
        night.camera.ray([(star % 101) as f32 + 0.5, (star / 101) as f32 + 0.5].into(), [101.0; 2].into()).direction;
    let (azimuth, elevation) = (toward.x.atan2(-toward.z).to_degrees(), toward.y.asin().to_degrees());
    let hidden =
        on_gpu(&with(&night, &format!("moon.phase=0 moon.azimuth={azimuth} moon.elevation={elevation}")), sharp(101));
    assert!(open.pixels[star].y > 5.0 * mean(&open) && hidden.pixels[star].y < 1.1 * mean(&open));
}

#[test]
fn an_eclipse_takes_a_bite_from_the_sun_and_dims_the_day() {
    let kentucky = scene("sun.at=2017-08-21T18:26:00Z sun.latitude=36.97 sun.longitude=-87.67");
    let lux = |time: f64| Sky::new(&Scene { time, ..kentucky.clone() }).unwrap().lamp().illuminance;
    assert!(lux(0.0) < 20.0 && (0.3..0.7).contains(&(lux(-2200.0) / lux(-6000.0))) && lux(-6000.0) > 90_000.0);

    let partial = Scene { time: -2200.0, ..with(&kentucky, "world.atmosphere=false camera.fov=1") }.resolved().unwrap();
    let aimed =
        with(&partial, &format!("camera.heading={} camera.pitch={}", partial.sun.azimuth, partial.sun.elevation));
    assert!(direction(aimed.camera.heading, aimed.camera.pitch).y > 0.8);
    let disc = mean(&on_gpu(&aimed, sharp(200))) * 1_f32.to_radians().powi(2);
    assert_near(disc, Sky::new(&aimed).unwrap().lamp().illuminance, 0.03);
}
