//! Weather reports. These were written for the tests.

use crate::support::{Random, cases};
use cloudmarch::Scene;
use cloudmarch::scene::Kind::{self, *};

const MUNICH: &str = "EDDM 211650Z 25012KT 9999 SCT035 BKN090 22/12 Q1015";

fn read(report: &str) -> Scene {
    let mut scene = Scene::default();
    scene.apply_metar(report).unwrap();
    scene
}

fn layers(report: &str) -> Vec<(Kind, f64)> {
    read(report).layers.iter().map(|layer| (layer.kind, layer.height.round())).collect()
}

#[test]
fn amounts_are_cumulative_and_heights_are_hundreds_of_feet() {
    let scene = read(MUNICH);
    assert_eq!(layers(MUNICH), [(Cumulus, 1067.0), (Altocumulus, 2743.0)]);
    assert!(((1.0 - scene.layers[0].coverage) * (1.0 - scene.layers[1].coverage) - 0.25).abs() < 1e-9);
    assert_eq!((scene.wind.from, (100.0 * scene.wind.speed).round()), (250.0, 617.0));
}

#[test]
fn a_report_as_sent_or_pasted_is_the_same_sky() {
    for report in [
        format!("METAR COR {MUNICH}="),
        format!("{MUNICH}\nEGLL 211650Z 09003KT RA OVC008"),
        MUNICH.to_lowercase().replace(" sct", "\r\n      sct"),
        format!("2027/06/21 16:50\n{MUNICH} TEMPO 3000 TSRA BKN010CB RMK OVC001"),
        format!("{MUNICH}=\nEDDF 211650Z 09003KT 0200 FG VV001="),
        MUNICH.replace("12KT", "12G25KT 220V280").replace("BKN090", "BKN090///"),
    ] {
        assert_eq!(read(&report), read(MUNICH), "{report}");
    }
}

#[test]
fn the_genus_follows_from_height_amount_and_weather() {
    assert_eq!(layers("XXXX 05005MPS CAVOK"), []);
    assert_eq!(layers("XXXX /////KT 4000 -RA BKN005 OVC020"), [(Stratus, 152.0), (Nimbostratus, 610.0)]);
    assert_eq!(layers("XXXX VRB02KT BKN030 OVC120"), [(Stratocumulus, 914.0), (Altostratus, 3658.0)]);
    assert_eq!(layers("XXXX 00000KT FEW030CB SCT250"), [(Cumulonimbus, 914.0), (Cirrus, 7620.0)]);
    assert_eq!(layers("XXXX 00000KT M1/4SM FG VV///"), [(Stratus, 0.0)]);
    assert!(read("XXXX 00000KT FEW030TCU").layers[0].thickness > 3000.0);
}

#[test]
fn visibility_sets_the_haze_in_metres_or_miles() {
    let haze = |visibility: &str| read(&format!("XXXX 18005KT {visibility} CLR")).world.haze;
    assert!((haze("2 1/2SM") / haze("4000") - 1.0).abs() < 0.01);
    assert!(haze("4000") > haze("8000") && haze("8000") > haze("9999") && haze("9999") == haze("10SM"));
}

#[test]
fn mangled_reports_give_a_valid_scene_or_change_nothing() {
    assert!(Scene::default().apply_metar("hello there").is_err());
    let mut random = Random::new(7);
    for _ in cases(5000) {
        let mut scene = Scene::default();
        let report = random.pick(&[MUNICH, "VV002 1 1/2SM", "36099MPS OVC999CB"]);
        match scene.apply_metar(&random.mangle(report)) {
            Ok(()) => scene.validate().unwrap(),
            Err(_) => assert_eq!(scene, Scene::default()),
        }
    }
}
