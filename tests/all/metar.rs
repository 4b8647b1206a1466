//! Weather reports. These were written for the tests.

use crate::support::*;
use cloudmarch::glam::DVec3;
use cloudmarch::scene::Kind::{self, *};
use cloudmarch::scene::{Obscuration, Precipitation, Report};
use cloudmarch::{Scene, Sky};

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
fn amounts_are_summed_in_north_america_alone_and_heights_are_hundreds_of_feet() {
    let (scene, denver) = (read(MUNICH), read("KDEN 211653Z 25012KT 10SM SCT035 BKN090 22/12 A2997"));
    assert_eq!(layers(MUNICH), [(Cumulus, 1067.0), (Altocumulus, 2743.0)]);
    assert_eq!(scene.layers[1].coverage, 0.75);
    assert!(((1.0 - denver.layers[0].coverage) * (1.0 - denver.layers[1].coverage) - 0.25).abs() < 1e-9);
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
        MUNICH.replace("EDDM", "TSRA").replace("22/12", "22/12 RETSRA"),
        MUNICH.replace("EDDM 211650Z", "SNBR"),
        MUNICH.replace("EDDM 211650Z", "TAF AMD EDDM 211650Z 2117/2218") + " FM212000 18015KT 2000 RA OVC008",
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
    assert_eq!(layers("XXXX 00000KT M1/4SM FG VV///"), [(Stratus, 60.0)]);
    assert!(read("XXXX 00000KT FEW030TCU").layers[0].thickness > 3000.0);
}

#[test]
fn visibility_is_read_in_every_unit_and_a_better_one_is_never_hazier() {
    let metres = |visibility: &str| read(&format!("XXXX 18005KT {visibility} NSC")).visibility();
    let spellings = ["2 1/2SM", "11/2SM", "M1/4SM", "5KM", "0800 0300NE", "4000NDV", "0000", "50SM"];
    assert_eq!(spellings.map(metres), [4023.0, 2414.0, 402.0, 5000.0, 800.0, 4000.0, 25.0, 80_467.0]);
    let rising = ["8000", "9SM", "P6SM", "9999", "CAVOK", "12KM", "10SM", "12SM", "15SM", "30KM"];
    assert!(rising.map(metres).is_sorted());
}

#[test]
fn weather_groups_combine_intensity_descriptor_and_types() {
    let falls = |weather: &str| {
        let scene = read(&format!("XXXX 18005KT 1000 {weather} SCT010 OVC025"));
        scene.layers.iter().find(|layer| layer.precipitation > 0.0).map(|layer| (layer.kind, layer.falls_as))
    };
    use Precipitation::{Drizzle, Rain, Snow};
    assert_eq!(
        ["-RADZ", "FZDZ", "+TSRA", "SHSN", "VCSH", "SN BLSN"].map(|weather| falls(weather).unwrap()),
        [
            (Nimbostratus, Rain),
            (Stratocumulus, Drizzle),
            (Cumulonimbus, Rain),
            (Cumulus, Snow),
            (Cumulus, Rain),
            (Nimbostratus, Snow)
        ]
    );
    assert_eq!(["RERA", "BLSN", "FZFG", "NSW", "TS", "FEW030CB"].map(falls), [None; 6]);
    let rate = |weather: &str| read(&format!("XXXX 18005KT 1000 {weather} OVC025")).layers[0].precipitation;
    assert!(rate("-RA") < rate("RA") && rate("RA") < rate("+RA"));
    let cause = |weather: &str| read(&format!("XXXX 18005KT 2000 {weather} NSC")).world.obscuration;
    use Obscuration::{Dust, Fog, Haze, Smoke};
    assert_eq!(["FZFG", "BR", "HZ", "FU", "BLDU", "+SS"].map(cause), [Fog, Fog, Haze, Smoke, Dust, Dust]);
}

#[test]
fn what_was_not_measured_is_assumed_and_said() {
    let assumed = |groups: &str| Report::read(&format!("XXXX 18005KT {groups}")).unwrap().assumptions();
    assert_eq!(assumed("9999 SCT030/// ///// Q////"), None);
    for (groups, word, layer) in [
        ("9999 OVC///", "OVC///", Some((Stratocumulus, 600.0))),
        ("9999 ///030///", "///030///", Some((Cumulus, 914.0))),
        ("9999 TS NSC", "thunder", Some((Cumulonimbus, 1000.0))),
        ("4000 RA NCD", "rain", Some((Nimbostratus, 1000.0))),
        ("//// FG NSC", "visibility", None),
    ] {
        assert!(assumed(groups).unwrap().contains(word), "{groups}");
        assert_eq!(layers(&format!("XXXX 18005KT {groups}")).first().copied(), layer);
    }
}

#[test]
fn from_the_station_a_shower_falls_where_it_is_reported_and_vv_hides_the_sky() {
    let folder = tempfile::tempdir().unwrap();
    let seen = |report: &str, seed: u32| {
        let printed =
            command(folder.path()).args(["scene", "--seed", &seed.to_string(), "--metar", report]).output().unwrap();
        Sky::new(&Scene::parse(&String::from_utf8(printed.stdout).unwrap(), "sky.toml").unwrap()).unwrap()
    };
    for seed in 0..3 {
        let (here, nearby) = (seen("18005KT 9999 SHRA FEW030CB", seed), seen("18005KT 9999 VCSH SCT030", seed));
        assert!(here.density(DVec3::Y) > 1e-4 && here.scene().camera.position.y == 2.0);
        assert!(nearby.density(DVec3::Y) == 0.0 && nearby.density(DVec3::new(0.0, 1.0, -9000.0)) > 1e-4);
        assert!(seen("18005KT 1SM HZ VV020", seed).transmittance(DVec3::Y, DVec3::Y * 9000.0) < 0.01);
    }
}

#[test]
fn mangled_reports_give_a_valid_scene_or_change_nothing() {
    assert!(Scene::default().apply_metar("hello there").is_err());
    let mut random = Random::new(7);
    for _ in cases(5000) {
        let mut scene = Scene::default();
        let report = random.pick(&[
            MUNICH,
            "VV002 1 1/2SM",
            "18005KT 11/2SM +TSRAGR VCSH ///030/// OVC///",
            "36099MPS OVC999CB",
        ]);
        match scene.apply_metar(&random.mangle(report)) {
            Ok(()) => scene.validate().unwrap(),
            Err(_) => assert_eq!(scene, Scene::default()),
        }
    }
}
