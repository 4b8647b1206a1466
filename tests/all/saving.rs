//! Saving a scene into a file that somebody wrote by hand.

use crate::support::*;
use cloudmarch::Scene;
use cloudmarch::scene::{Keyframe, Kind, Layer, MAX_LAYERS};

const BY_HAND: &str = "\
# The opening shot.
seed = 3   # the director's pick
camera = { position = [0, 160, 0], FOV = 40 }
sun.elevation = 20

[World]
ground_albedo = 0.2  # dry grass

# Low cloud.
[[layer]]
kind = 'Cumulus'
height = 900.0  # from the report

# High cloud.
[[layer]]
kind = 'cirrus'
thickness = 50

[[keyframe]]
time = 5
layer.1.coverage = 0.2  # fades in
";

fn revised(text: &str, edit: impl FnOnce(&mut Scene)) -> String {
    let mut scene = Scene::parse(text, "sky.toml").unwrap();
    edit(&mut scene);
    let revised = scene.revise(text, "sky.toml".as_ref()).unwrap();
    let reopened = Scene::parse(&revised, "sky.toml").unwrap_or_else(|error| panic!("{error} in\n{revised}"));
    assert_eq!(reopened.to_table(), scene.to_table(), "{revised}");
    revised
}

#[test]
fn only_the_values_that_changed_are_touched() {
    for text in [BY_HAND.into(), format!("\u{feff}{}", BY_HAND.replace('\n', "\r\n"))] {
        assert_eq!(revised(&text, |_| {}), text);
        let edited = revised(&text, |scene| *scene = with(scene, "seed=4 camera.fov=41.5 layer.0.height=950"));
        assert_eq!(edited, text.replace("= 3 ", "= 4 ").replace("40", "41.5").replace("900.0", "950"));
    }
    let added = revised(BY_HAND, |scene| *scene = with(scene, "camera.pitch=5 layer.0.density=2"));
    assert_eq!(added, BY_HAND.replace("40 }", "40, pitch = 5 }").replace("report\n", "report\ndensity = 2\n"));
}

#[test]
fn a_layer_takes_its_own_comments_with_it_and_no_others() {
    let text = revised(BY_HAND, |scene| scene.remove_layer(0));
    assert!(!text.contains("Low cloud") && text.contains("# High cloud.\n[[layer]]\nkind = 'cirrus'"), "{text}");
    let text = revised(BY_HAND, |scene| scene.layers.swap(0, 1));
    assert!(text.find("High cloud") < text.find("Low cloud"), "{text}");
}

#[test]
fn random_edits_to_any_layout_are_saved_as_they_were_made() {
    let inline = "layer = [\n  { kind = 'sheet', octaves = 3 }, # one\n  { kind = 'uniform' },\n]\n\"sun.azimuth\" = 9\n[moon]\n";
    let complete = std::fs::read_to_string(data("version-1.toml")).unwrap();
    let settings = [
        "moon.phase=1",
        "camera.ev100=3",
        "camera.ev100=none",
        "world.ground_albedo=0.3,0.2,0.1",
        "wind.speed=3 time=77",
        "sun.at=2027-01-01T10:00Z sun.latitude=5 sun.longitude=6",
        "sun.azimuth=77",
    ];
    for seed in cases(400) {
        let mut random = Random::new(seed);
        let mut text = random.pick(&[BY_HAND, inline, &complete, ""]).to_owned();
        for _ in 0..4 {
            text = revised(&text, |scene| {
                let kind = random.pick(&[Kind::Sheet, Kind::Stratus, Kind::Cirrus, Kind::Nimbostratus]);
                let layer = random.between(0.0, scene.layers.len() as f64) as usize;
                match random.pick(&[0, 1, 2, 3, 4, 5, 6, 7]) {
                    0 => scene.remove_layer(layer),
                    1 if scene.layers.len() < MAX_LAYERS => scene.layers.push(Layer::new(kind)),
                    2 => scene.layers.iter_mut().skip(layer).take(1).for_each(|layer| layer.set_kind(kind)),
                    3 => scene.layers.iter_mut().for_each(|layer| layer.density = random.between(0.0, 3.0)),
                    4 => (scene.moon, scene.keyframes) = (None, Vec::new()),
                    5 => scene.keyframes.insert(0, Keyframe::at(random.between(0.0, 9.0)).with("camera.pitch", 3.0)),
                    _ => *scene = with(scene, random.pick(&settings)),
                }
            });
        }
    }
}

#[test]
fn a_utf_16_file_is_refused_with_the_remedy() {
    let folder = tempfile::tempdir().unwrap();
    for text in ["\u{feff}seed = 3", "seed = 3"] {
        let (file, bytes) = (folder.path().join("sky.toml"), text.encode_utf16().flat_map(u16::to_le_bytes));
        std::fs::write(&file, bytes.collect::<Vec<_>>()).unwrap();
        assert!(Scene::load(file).unwrap_err().to_string().contains("save it with the encoding UTF-8"));
    }
}
