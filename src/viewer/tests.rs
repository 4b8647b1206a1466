//! The interface, driven as a user would, with no GPU.

use super::dialog::Leaving;
use super::document::Document;
use super::editor::Editor;
use super::governor::Governor;
use cloudmarch::scene::Kind;
use cloudmarch::{Quality, Scene};
use egui::accesskit::Role;
use egui::{Key, Modifiers, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use std::path::PathBuf;

type Window = Harness<'static, Editor>;

fn open(scene: Scene, file: Option<PathBuf>) -> Window {
    let editor = Editor::new(Document::new(scene, file), None).unwrap();
    Harness::builder()
        .with_size([1280.0, 720.0])
        .build_ui_state(|ui, editor: &mut Editor| editor.frame(ui, 0.1), editor)
}

fn fair() -> Window {
    open(Scene::preset("fair").unwrap(), None)
}

fn click(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(4);
}

fn press(window: &mut Window, modifiers: Modifiers, key: Key) {
    window.key_press_modifiers(modifiers, key);
    window.run_steps(3);
}

fn click_sky(window: &mut Window, x: f32, y: f32) {
    let at = Pos2::new(x, y);
    window.hover_at(at);
    window.drag_at(at);
    window.drop_at(at);
    window.run_steps(4);
}

fn scene(window: &Window) -> &Scene {
    &window.state().document.scene
}

#[test]
fn sliders_act_at_once_and_undo_takes_them_back() {
    let mut window = fair();
    let before = scene(&window).layers.clone();
    for (name, value) in [("height", 2500.0), ("density", 2.0), ("coverage", 0.75)] {
        window.get_by_role_and_label(Role::Slider, name).set_value_accesskit(value);
        window.step();
    }
    let layer = &window.state().sky.scene().layers[0];
    assert_eq!((layer.height, layer.density, layer.coverage), (2500.0, 2.0, 0.75));
    (0..3).for_each(|_| press(&mut window, Modifiers::COMMAND, Key::Z));
    assert!(scene(&window).layers == before && !window.state().document.is_edited());
    click(&mut window, "Redo");
    assert_eq!(scene(&window).layers[0].height, 2500.0);
}

#[test]
fn a_new_wind_leaves_the_clouds_where_they_are() {
    let mut window = open(Scene { time: 900.0, ..Scene::default() }, None);
    press(&mut window, Modifiers::NONE, Key::Space);
    let before = scene(&window).drift();
    window.get_by_role_and_label(Role::Slider, "speed").set_value_accesskit(30.0);
    window.run_steps(2);
    assert!(scene(&window).wind.speed == 30.0 && scene(&window).drift().distance(before) < 1e-6);
}

#[test]
fn a_dropped_file_opens() {
    #[derive(Debug)]
    struct Dropped(PathBuf);

    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }

        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|problem| problem.to_string())
        }
    }

    let (folder, mut window) = (tempfile::tempdir().unwrap(), fair());
    let file = folder.path().join("dropped.toml");
    std::fs::write(&file, "seed = 31").unwrap();
    window.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(file)));
    window.run_steps(2);
    assert_eq!(scene(&window).seed, 31);
}

#[test]
fn showing_a_preset_does_not_edit_it() {
    for preset in cloudmarch::scene::PRESETS {
        let mut window = open(Scene::preset(preset.name).unwrap(), None);
        ["More of this layer", "Camera", "Air, ground and moon"]
            .iter()
            .for_each(|section| window.get_by_label(section).click_accesskit());
        window.run_steps(4);
        assert!(!window.state().document.is_edited(), "{}", preset.name);
    }
}

#[test]
fn layers_are_added_selected_changed_by_key_and_removed() {
    let mut window = fair();
    click(&mut window, "Add layer");
    click(&mut window, "sheet");
    press(&mut window, Modifiers::NONE, Key::PageUp);
    press(&mut window, Modifiers::NONE, Key::Equals);
    click(&mut window, "0 cumulus");
    click(&mut window, "Remove");
    let layers: Vec<_> = scene(&window).layers.iter().map(|layer| (layer.kind, layer.height, layer.density)).collect();
    assert_eq!(layers, [(Kind::Sheet, 2100.0, 1.25)]);
}

#[test]
fn space_pauses_and_w_flies_forward() {
    let mut window = fair();
    press(&mut window, Modifiers::NONE, Key::Space);
    let before = scene(&window).clone();
    window.key_down(Key::W);
    window.run_steps(3);
    assert!(
        before.time > 0.0
            && scene(&window).time == before.time
            && scene(&window).camera.position.z < before.camera.position.z
    );
}

#[test]
fn the_probe_reports_hits_misses_and_a_region_drawn_with_the_mouse() {
    let mut window = fair();
    click_sky(&mut window, 800.0, 715.0);
    window.get_by_label("no intersection");
    click(&mut window, "More of this layer");
    click(&mut window, "Draw region");
    [(600.0, 200.0), (1000.0, 200.0), (800.0, 500.0)].into_iter().for_each(|(x, y)| click_sky(&mut window, x, y));
    click(&mut window, "Finish region");
    click_sky(&mut window, 800.0, 300.0);
    window.get_by_label_contains("inside the region");
    click_sky(&mut window, 1100.0, 300.0);
    window.get_by_label_contains("outside the region");
}

#[test]
fn a_pasted_report_makes_layers() {
    let mut window = fair();
    window.get_by_label("Weather report").click_accesskit();
    window.state_mut().metar = "eddm 25012kt 9999 sct035 bkn090".into();
    window.run_steps(4);
    window.get_by_label("Apply").click_accesskit();
    window.run_steps(2);
    assert_eq!(scene(&window).layers.len(), 2);
}

#[test]
fn unsaved_edits_are_dropped_only_when_the_user_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = fair();
    press(&mut window, Modifiers::NONE, Key::PageUp);
    window.state_mut().leave(Leaving::Preset("fog"));
    window.run_steps(3);
    click(&mut window, "Cancel");
    assert_eq!(scene(&window).layers[0].height, 1300.0);

    window.state_mut().leave(Leaving::Quit);
    window.run_steps(3);
    click(&mut window, "Save them");
    assert!(!window.state().quit);
    let file = folder.path().join("kept.toml");
    press(&mut window, Modifiers::COMMAND, Key::A);
    window.get_by_role_and_label(Role::TextInput, "File").type_text(file.to_str().unwrap());
    window.run_steps(2);
    click(&mut window, "Save the file");
    assert!(window.state().quit && Scene::load(file).unwrap().layers[0].height == 1300.0);
}

#[test]
fn a_file_edited_elsewhere_reloads_unless_it_is_broken_or_there_are_edits() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sky.toml");
    let rewrite =
        |height: &str| std::fs::write(&file, format!("[[layer]]\nkind = 'sheet'\nheight = {height}")).unwrap();
    rewrite("900");
    let mut window = open(Scene::load(&file).unwrap(), Some(file.clone()));
    rewrite("1500");
    window.run_steps(2);
    rewrite("'high'");
    window.run_steps(3);
    window.get_by_label_contains("sky.toml:3: layer.0.height");
    assert_eq!(window.state().sky.scene().layers[0].height, 1500.0);

    press(&mut window, Modifiers::NONE, Key::PageUp);
    rewrite("50");
    window.run_steps(3);
    click(&mut window, "Keep my edits");
    assert_eq!(scene(&window).layers[0].height, 1600.0);
}

#[test]
fn the_export_dialog_writes_an_image_and_the_tracer_refines_one() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, file) = (open(Scene::default(), None), folder.path().join("sky.exr"));
    click(&mut window, "Export");
    ["wide", "high"]
        .iter()
        .for_each(|side| window.get_by_role_and_label(Role::SpinButton, side).set_value_accesskit(16.0));
    press(&mut window, Modifiers::COMMAND, Key::A);
    window.get_by_role_and_label(Role::TextInput, "File").type_text(file.to_str().unwrap());
    window.run_steps(2);
    click(&mut window, "Write the image");
    press(&mut window, Modifiers::NONE, Key::T);
    while window.state().export.is_some() || !window.state().tracing.as_ref().unwrap().has_picture() {
        std::thread::sleep(std::time::Duration::from_millis(50));
        window.step();
    }
    assert!(cloudmarch::export::open_scene(&file).is_ok());
    assert!(!window.state().tracing.as_ref().unwrap().readout().contains(" 0 paths"));
}

#[test]
fn the_governor_finds_the_best_rung_within_its_budget() {
    for (full_cost, expected) in [(1.0, Quality::Ultra), (10.0, Quality::High), (60.0, Quality::Low)] {
        let mut governor = Governor::new(false);
        for _ in 0..200 {
            let (quality, scale) = governor.choice(false);
            governor.record(full_cost * scale * scale * if quality == Quality::Ultra { 4.0 } else { 1.0 });
        }
        assert_eq!((governor.choice(false).0, governor.choice(true).1), (expected, 1.0));
    }
}

#[test]
fn with_no_timestamps_waiting_for_the_display_does_not_lower_the_quality() {
    let mut governor = Governor::new(false);
    let mut after = |frames: u32, interval: f32| {
        (0..frames).for_each(|_| governor.record_interval(interval, 16.7));
        governor.choice(false).0
    };
    assert_eq!([after(1000, 16.7), after(36, 33.3), after(1300, 16.7)], [Quality::High, Quality::Low, Quality::High]);
}

/// A window on a file with this text.
fn on_file(text: &str) -> (tempfile::TempDir, PathBuf, Window) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sky.toml");
    std::fs::write(&file, text).unwrap();
    let window = open(Scene::load(&file).unwrap(), Some(file.clone()));
    (folder, file, window)
}

#[test]
fn save_keeps_comments_and_the_start_of_a_keyframed_move() {
    let text = "# A film.\n[[layer]]\nkind = 'cumulus'\nheight = 900 # low\n[[keyframe]]\ntime = 9\ncamera.pitch = 3\n";
    let (_folder, file, mut window) = on_file(text);
    press(&mut window, Modifiers::NONE, Key::PageUp);
    press(&mut window, Modifiers::COMMAND, Key::S);
    assert!(scene(&window).time > 0.0 && !window.state().document.has_unsaved());
    assert_eq!(std::fs::read_to_string(file).unwrap(), text.replace("900", "1000"));
}

#[test]
fn save_asks_before_it_replaces_an_outside_edit_that_is_broken_or_was_dismissed() {
    for (outside, dismissed) in [("# An hour's work.\nsede = 3", false), ("# An hour's work.\nseed = 3", true)] {
        let (_folder, file, mut window) = on_file("[[layer]]\nkind = 'sheet'");
        press(&mut window, Modifiers::NONE, Key::PageUp);
        std::fs::write(&file, outside).unwrap();
        window.run_steps(3);
        if dismissed {
            click(&mut window, "Cancel");
        }
        press(&mut window, Modifiers::COMMAND, Key::S);
        click(&mut window, "Cancel");
        assert_eq!(std::fs::read_to_string(&file).unwrap(), outside);
        press(&mut window, Modifiers::COMMAND, Key::S);
        click(&mut window, "Replace the file");
        assert_eq!(Scene::load(file).unwrap().layers[0].height, 2100.0);
    }
}

#[test]
fn the_quit_key_asks_about_unsaved_edits() {
    let mut window = fair();
    press(&mut window, Modifiers::NONE, Key::PageUp);
    press(&mut window, Modifiers::COMMAND, Key::Q);
    assert!(!window.state().quit);
    click(&mut window, "Discard them");
    assert!(window.state().quit);
}

#[test]
fn a_repainted_map_reloads() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("map.png");
    let paint = |side: u32, grey: u8| image::GrayImage::from_pixel(side, side, [grey].into()).save(&map).unwrap();
    paint(2, 0);
    let layer = cloudmarch::scene::Layer { map: Some(map.clone()), ..cloudmarch::scene::Layer::new(Kind::Stratus) };
    let mut window = open(Scene { layers: vec![layer], ..Scene::default() }, None);
    let sun = |window: &Window| window.state().sky.sun_transmittance(glam::DVec3::Y);
    assert_eq!(sun(&window), 1.0);
    paint(64, 255);
    window.run_steps(2);
    assert!(sun(&window) < 0.01);
}
