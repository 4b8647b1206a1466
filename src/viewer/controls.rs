//! The keyboard, and the mouse over the sky.

use super::dialog::{Dialog, Leaving};
use super::editor::Editor;
use super::export::Export;
use super::shot::Shot;
use super::tracing::Tracing;
use cloudmarch::geometry::{Plane, direction};
use cloudmarch::glam::{DVec3, Vec2, Vec3Swizzles};
use cloudmarch::scene::{MAX_VERTICES, keys};
use egui::{Event, Key, Modifiers, Rect};

const HEIGHT_STEP: f64 = 100.0;
const DENSITY_STEP: f64 = 1.25;

pub const HELP: [(&str, &str); 14] = [
    ("Drag", "Look round"),
    ("Click", "Fire a probe ray at the selected layer"),
    ("W A S D", "Fly; Shift is ten times as fast"),
    ("E, Q", "Climb and sink"),
    ("Wheel", "Change the speed of flight"),
    ("PageUp, PageDown", "Raise and lower the selected layer"),
    ("=, -", "Raise and lower its density"),
    ("Space", "Pause"),
    ("T", "Switch to the path tracer and back"),
    ("F12", "Save a screenshot"),
    ("Ctrl+O, Ctrl+S, Ctrl+Q", "Open, save and quit"),
    ("Ctrl+Z, Ctrl+Y", "Undo and redo"),
    ("Tab", "Hide the panel"),
    ("F1, Esc", "Show this help; clear it and the probe"),
];

impl Editor {
    fn change_layer(&mut self, name: &str, change: impl Fn(f64) -> f64) {
        let layer = self.document.scene.layers.get_mut(self.selected);
        let Some((layer, key)) = layer.zip(keys::LAYER.iter().find(|key| key.name == name)) else { return };
        if let Some(value) = key.number(layer) {
            let value = ((1000.0 * change(value)).round() / 1000.0).clamp(*key.range.start(), *key.range.end());
            self.notice = Some(key.set_number(layer, value).map(|()| format!("{name} {value} {}", key.unit)));
        }
    }

    pub fn toggle_tracing(&mut self) {
        self.tracing = self.tracing.is_none().then(Tracing::default);
    }

    fn press(&mut self, key: Key, modifiers: Modifiers, context: &egui::Context) {
        match (key, modifiers.command) {
            (Key::Z, true) => self.document.step(!modifiers.shift),
            (Key::Y, true) => self.document.step(false),
            (Key::S, true) => self.save(None),
            (Key::O, true) => self.dialog = Some(Dialog::Open(String::new())),
            (Key::Q, true) => self.leave(Leaving::Quit),
            (_, true) => {}
            (Key::PageUp, _) => self.change_layer("height", |height| height + HEIGHT_STEP),
            (Key::PageDown, _) => self.change_layer("height", |height| height - HEIGHT_STEP),
            (Key::Equals | Key::Plus, _) => self.change_layer("density", |density| (density * DENSITY_STEP).max(0.01)),
            (Key::Minus, _) => self.change_layer("density", |density| density / DENSITY_STEP),
            (Key::Space, _) => self.paused ^= true,
            (Key::T, _) => self.toggle_tracing(),
            (Key::F1 | Key::H, _) => self.show_help ^= true,
            (Key::F12, _) if self.export.is_none() => {
                let size = context.content_rect().size() * context.pixels_per_point();
                self.start_export(Export::screenshot(&self.document.scene, size.x as u32, size.y as u32));
            }
            (Key::Escape, _) => (self.show_help, self.shot, self.outlining) = (false, None, None),
            _ => {}
        }
    }

    pub fn keys(&mut self, context: &egui::Context, seconds: f64) {
        for event in context.input(|input| input.events.clone()) {
            if let Event::Key { key, pressed: true, modifiers, .. } = event {
                self.press(key, modifiers, context);
            }
        }
        let (held, modifiers) = context.input(|input| (input.keys_down.clone(), input.modifiers));
        let axis = |more, less| f64::from(held.contains(&more)) - f64::from(held.contains(&less));
        let camera = &mut self.document.scene.camera;
        let course = direction(camera.heading, camera.pitch) * axis(Key::W, Key::S)
            + direction(camera.heading + 90.0, 0.0) * axis(Key::D, Key::A)
            + DVec3::Y * axis(Key::E, Key::Q);
        if course != DVec3::ZERO && !modifiers.command {
            let moved =
                camera.position + course * self.flight_speed * seconds * if modifiers.shift { 10.0 } else { 1.0 };
            camera.position = moved.clamp(DVec3::new(-1e8, 1.0, -1e8), DVec3::new(1e8, 2e6, 1e8));
            context.request_repaint();
        }
    }

    pub fn sky_pointer(&mut self, ui: &mut egui::Ui, screen: Rect) {
        let response = ui.interact(screen, egui::Id::unique("sky"), egui::Sense::CLICK | egui::Sense::DRAG);
        let camera = &mut self.document.scene.camera;
        if response.dragged() {
            let turn = response.drag_delta() * camera.fov as f32 / screen.height();
            camera.heading = (camera.heading + f64::from(turn.x)).rem_euclid(360.0);
            camera.pitch = (camera.pitch - f64::from(turn.y)).clamp(-90.0, 90.0);
        }
        if response.hovered() {
            let scroll = f64::from(ui.input(|input| input.smooth_scroll_delta.y));
            self.flight_speed = (self.flight_speed * (scroll / 200.0).exp()).clamp(1.0, 100_000.0);
        }
        let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) else { return };
        let ray = self.sky.scene().camera.ray(Vec2::new(at.x, at.y), Vec2::new(screen.width(), screen.height()));
        let (Some(points), Some(layer)) = (&mut self.outlining, self.document.scene.layers.get(self.selected)) else {
            self.shot = Some(Shot::new(ray));
            return;
        };
        match ray.hit_plane(&Plane::horizontal(layer.height)).filter(|_| points.len() < MAX_VERTICES) {
            Some(t) => points.push(ray.at(t).xz().round()),
            None => self.notice = Some(Ok("no intersection: click where the layer's plane is".into())),
        }
    }
}
