//! Reading, writing, animating and blending scenes.

use crate::support::*;
use cloudmarch::scene::{Kind, PRESETS};
use cloudmarch::{Scene, Sky};

fn parse(text: &str) -> cloudmarch::Result<Scene> {
    Scene::parse(text, "sky.toml")
}

/// Every value of `original` is in `saved`, which may have newer keys too.
fn assert_holds(saved: &toml::Value, original: &toml::Value) {
    match original {
        toml::Value::Table(table) => table.iter().for_each(|(key, value)| assert_holds(&saved[key], value)),
        toml::Value::Array(items) => {
            assert_eq!(saved.as_array().unwrap().len(), items.len());
            items.iter().enumerate().for_each(|(index, item)| assert_holds(&saved[index], item));
        }
        _ => assert_eq!(saved, original),
    }
}

#[test]
fn a_version_1_file_opens_whole() {
    let path = data("version-1.toml");
    let saved: toml::Table = Scene::load(&path).unwrap().to_toml_at(&path).parse().unwrap();
    let original: toml::Table = std::fs::read_to_string(&path).unwrap().parse().unwrap();
    assert_holds(&saved.into(), &original.into());
}

#[test]
fn every_preset_survives_printing_and_has_a_description() {
    for preset in PRESETS {
        let scene = Scene::preset(preset.name).unwrap();
        assert_eq!(parse(&scene.to_toml()).unwrap(), scene);
        assert!(preset.description().len() > 10 && Sky::new(&scene).is_ok());
    }
}

#[test]
fn errors_name_the_file_line_key_and_remedy() {
    for (text, expected) in [
        (
            "[[layer]]\nkind = 'cumulus'\nhieght = 900",
            "sky.toml:3: layer.0.hieght: unknown key; did you mean `height`?",
        ),
        (
            "[[layer]]\nkind = 'sheet'\n[[layer]]\ncoverage = 40\nkind = 'cirrus'",
            "sky.toml:4: layer.1.coverage: expected a number from 0 to 1, found 40",
        ),
        ("\n[[layer]]\nkind = 'cumulous'", "sky.toml:3: layer.0.kind: `cumulous` is unknown; did you mean `cumulus`?"),
        ("[[layer]]\nheight = 1", "sky.toml:1: layer.0: needs a kind"),
        ("[layer]\nkind = 'cumulus'", "[[layer]]"),
        ("[camra]\nfov = 3", "did you mean `camera`?"),
        ("[camera]\nfov = 1,5", "sky.toml:2:"),
        ("[camera]\nfov = 20\nFOV = 30", "given twice"),
        ("[camera]\nposition = [0, -5, 0]", "sky.toml:2: camera.position: expected an altitude"),
        ("[sun]\nat = '2027-06-21 19:30'", "UTC offset"),
        ("[sun]\nat = '01/02/2027 10:00Z'", "such as 2027-06-21"),
        ("[sun]\nat = 2027-06-21T19:30:00Z", "needs sun.latitude"),
        ("[[layer]]\nkind = 'cumulus'\noctaves = 3", "a cumulus layer has no octaves"),
        ("[[keyframe]]\ntime = 1\nseed = 4", "sky.toml:3: keyframe.0.seed: cannot be animated"),
        ("version = 2", "reads version 1"),
        (&"[[layer]]\nkind = 'cumulus'\n".repeat(9), "at most 8 layers"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn other_spellings_are_the_same_scene() {
    let clean = "[sun]\nat = \"2027-06-21T19:30:00+02:00\"\nlatitude = 48.0\nlongitude = 11.0\n[[layer]]\nkind = \"cumulus\"\nheight = 900.0\n";
    for text in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace(".0\n", "\n"),
        clean.to_uppercase(),
        clean.replace(" = ", "\t=  "),
        clean.replace("\"2027-06-21T19:30:00+02:00\"", "2027-06-21T19:30:00+02:00"),
        clean.replace("21T19:30:00+02:00", "21 19:30+0200"),
        clean.replace("21T19:30:00+02:00", "21 19:30:00 +02:00"),
    ] {
        assert_eq!(parse(&text).unwrap(), parse(clean).unwrap(), "{text}");
    }
}

#[test]
fn mangled_files_and_settings_are_read_rightly_or_refused() {
    let (mut random, text) = (Random::new(6), std::fs::read_to_string(data("version-1.toml")).unwrap());
    for _ in cases(1500) {
        match parse(&random.mangle(&text)) {
            Ok(scene) => assert_eq!(parse(&scene.to_toml()).unwrap(), scene),
            Err(error) => assert!(error.is_bad_input()),
        }
        let (key, value) = random.pick(&[
            ("layer.0.region", "[[0,0],[9,0],[0,9]]"),
            ("camera.position", "1,2,3"),
            ("sun.at", "2027-06-21T19:30Z"),
        ]);
        let result = scene("layer.0.kind=sheet")
            .set(&random.mangle(key), value)
            .and(scene("layer.0.kind=sheet").set(key, &random.mangle(value)));
        assert!(result.err().is_none_or(|error| error.is_bad_input()));
    }
}

#[test]
fn keyframes_interpolate_hold_their_ends_and_follow_their_layer() {
    let text = "[[layer]]\nkind = 'cirrus'\n[[layer]]\nkind = 'cumulus'\n\
        [[keyframe]]\ntime = 20\nlayer.1.height = 3000\ncamera.position = [10, 30, 0]\n\
        [[keyframe]]\ntime = 10\nlayer.1.height = 1000\ncamera.position = [0, 10, 0]";
    let mut scene = parse(text).unwrap();
    let at = |scene: &Scene, time| Scene { time, ..scene.clone() }.resolved().unwrap();
    assert_eq!([0.0, 15.0, 99.0].map(|time| at(&scene, time).layers[1].height), [1000.0, 2000.0, 3000.0]);
    assert_eq!(at(&scene, 15.0).camera.position.to_array(), [5.0, 20.0, 0.0]);
    scene.remove_layer(0);
    assert_eq!(at(&scene, 15.0).layers[0].height, 2000.0);
}

#[test]
fn a_blend_moves_values_and_fades_unmatched_layers() {
    let from = scene("seed=1 sun.azimuth=350 layer.0.kind=cumulus layer.0.height=1000 layer.1.kind=cirrus");
    let to = scene("seed=2 sun.azimuth=30 layer.0.kind=stratus layer.1.kind=cumulus layer.1.height=2000");
    let blend = from.blend(&to, 0.25).unwrap();
    assert_eq!((blend.seed, blend.sun.azimuth % 360.0, blend.layers[0].height), (1, 0.0, 1250.0));
    let layers: Vec<_> = blend.layers.iter().map(|layer| (layer.kind, layer.density)).collect();
    assert_eq!(layers, [(Kind::Cumulus, 1.0), (Kind::Cirrus, 0.75), (Kind::Stratus, 0.25)]);
}

#[test]
fn a_setting_wins_over_keyframes_and_the_date() {
    let flight = with(&Scene::preset("fly-through").unwrap(), "camera.position=1,2,3");
    assert_eq!(flight.resolved().unwrap().camera.position.y, 2.0);
    assert_eq!(with(&Scene::preset("sunset").unwrap(), "sun.elevation=80").resolved().unwrap().sun.elevation, 80.0);
}

fn between_keys(head: &str, key: &str, [from, to]: [&str; 2], share: f64) -> Scene {
    let text =
        format!("time = {share}\n{head}\n[[keyframe]]\ntime = 0\n{key} = {from}\n[[keyframe]]\ntime = 1\n{key} = {to}");
    parse(&text).unwrap().resolved().unwrap()
}

#[test]
fn a_grey_blends_with_a_colour_and_a_keyed_angle_wins_over_the_date() {
    let albedo = between_keys("", "world.ground_albedo", ["0.25", "[0.75, 0.25, 0]"], 0.5).world.ground_albedo;
    assert_eq!(albedo.to_array(), [0.5, 0.25, 0.125]);
    let dated = "sun = { at = '2027-06-21T12:00+02:00', latitude = 48, longitude = 11 }";
    let by_date = parse(dated).unwrap().resolved().unwrap();
    let sun = between_keys(dated, "sun.elevation", ["5", "15"], 0.0).sun;
    assert_eq!((sun.azimuth, sun.elevation), (by_date.sun.azimuth, 5.0));
    let moon = between_keys(dated, "moon.elevation", ["5", "15"], 0.0).moon.unwrap();
    assert_eq!((moon.azimuth, moon.elevation), (by_date.moon.unwrap().azimuth, 5.0));
}

#[test]
fn regions_morph_whatever_their_winding_and_count() {
    let square = "[[-2, -2], [2, -2], [2, 2], [-2, 2]]";
    let half_way = |to| between_keys("[[layer]]\nkind = 'sheet'", "layer.0.region", [square, to], 0.5).layers.remove(0);
    for to in ["[[-4, -4], [-4, 4], [4, 4], [4, -4]]", "[[-4, -4], [0, -4], [4, -4], [4, 4], [-4, 4]]"] {
        let outline = half_way(to).outline().unwrap();
        let holds = |x: f64| outline.contains([x, outline.plane().point.y, -2.5].into());
        assert!(holds(2.5) && holds(-2.5) && !holds(3.5), "{to}: {outline:?}");
    }
    // Half a turn takes every corner through the centre at once.
    assert!(half_way("[[2, 2], [-2, 2], [-2, -2], [2, -2]]").outline().is_some());
}
