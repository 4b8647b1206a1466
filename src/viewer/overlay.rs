//! What is drawn over the sky: the probe's ray, the region's outline, messages and help.

use super::controls::HELP;
use super::editor::Editor;
use cloudmarch::Line;
use cloudmarch::geometry::Segment;
use cloudmarch::glam::{DVec3, Vec2};
use cloudmarch::scene::Camera;
use egui::{Align2, Color32, Pos2, Rect, Stroke};

const INSIDE: Color32 = Color32::from_rgb(70, 230, 110);
const OUTSIDE: Color32 = Color32::from_rgb(255, 165, 40);
const MISSED: Color32 = Color32::from_rgb(255, 90, 80);
const OUTLINE: Color32 = Color32::from_rgb(255, 235, 90);
const MISS_LENGTH: f64 = 20_000.0;

struct Sketch<'a> {
    painter: &'a egui::Painter,
    camera: &'a Camera,
    screen: Rect,
}

impl Sketch<'_> {
    fn place(&self, point: DVec3) -> Option<Pos2> {
        let size = Vec2::new(self.screen.width(), self.screen.height());
        self.camera.project(point, size).filter(|at| at.abs().max_element() < 1e5).map(|at| Pos2::new(at.x, at.y))
    }

    /// In short pieces, so that the part in front of the camera is drawn.
    fn line(&self, Segment { from, to }: Segment, colour: Color32) {
        let places: Vec<_> = (0..=64).map(|step| self.place(from.lerp(to, f64::from(step) / 64.0))).collect();
        for (width, colour) in [(3.5, Color32::from_black_alpha(110)), (2.0, colour)] {
            for (a, b) in places.windows(2).filter_map(|pair| pair[0].zip(pair[1])) {
                self.painter.line_segment([a, b], Stroke::new(width, colour));
            }
        }
    }

    fn dot(&self, point: DVec3, colour: Color32) {
        self.place(point).map(|at| self.painter.circle(at, 4.0, colour, Stroke::new(1.0, Color32::BLACK)));
    }
}

fn banner(context: &egui::Context, name: &str, anchor: Align2, offset: [f32; 2], contents: impl FnOnce(&mut egui::Ui)) {
    egui::Area::new(egui::Id::unique(name)).anchor(anchor, offset).show(context, |ui| {
        ui.set_max_width((context.content_rect().width() - super::panel::WIDTH - 40.0).clamp(200.0, 620.0));
        egui::Frame::popup(ui.style()).show(ui, contents);
    });
}

impl Editor {
    pub fn overlay(&mut self, ui: &egui::Ui, screen: Rect) {
        let scene = self.sky.scene();
        let sketch = Sketch { painter: ui.painter(), camera: &scene.camera, screen };
        let layer = scene.layers.get(self.selected);
        let outline = layer.and_then(|layer| layer.outline()).filter(|_| self.show_panel || self.shot.is_some());
        outline.iter().flat_map(|outline| outline.edges()).for_each(|edge| sketch.line(edge, OUTLINE));
        if let Some((points, layer)) = self.outlining.as_ref().zip(layer) {
            let points: Vec<_> = points.iter().map(|point| DVec3::new(point.x, layer.height, point.y)).collect();
            points.windows(2).for_each(|pair| sketch.line(Segment { from: pair[0], to: pair[1] }, Color32::WHITE));
            points.iter().for_each(|&point| sketch.dot(point, Color32::WHITE));
            banner(ui.ctx(), "outline", Align2::RIGHT_BOTTOM, [-8.0, -8.0], |ui| {
                ui.label("Click three or more corners in the sky, then press Finish region.");
            });
        }

        let Some(shot) = &mut self.shot else { return };
        if shot.found.as_ref().is_none_or(|(asked, _)| asked != scene) {
            shot.found = self.sky.probe(&Line::Ray(shot.ray)).ok().map(|probe| (scene.clone(), probe));
        }
        let Some((_, probe)) = &shot.found else { return };
        let hit = probe.layers.get(self.selected).copied().flatten();
        let (end, colour, text) = match hit.zip(layer) {
            Some((hit, layer)) => (hit.point, if hit.inside_region { INSIDE } else { OUTSIDE }, hit.describe(layer)),
            None => (shot.ray.at(MISS_LENGTH), MISSED, "no intersection".into()),
        };
        sketch.line(Segment { from: shot.ray.origin, to: end }, colour);
        [shot.ray.origin, end].into_iter().for_each(|point| sketch.dot(point, colour));
        let passage = probe.passages.get(self.selected).zip(layer);
        if let Some(meeting) = passage.and_then(|(passage, _)| passage.meeting) {
            sketch.line(Segment { from: shot.ray.origin, to: meeting.point }, colour);
            sketch.dot(meeting.point, Color32::WHITE);
        }
        banner(ui.ctx(), "probe", Align2::RIGHT_TOP, [-8.0, 8.0], |ui| {
            ui.colored_label(colour, text);
            passage.map(|(passage, layer)| ui.label(passage.describe(layer)));
            ui.label(format!("the clouds pass {:.0}% of the light along the ray", 100.0 * probe.transmittance));
        });
    }

    pub fn messages(&mut self, context: &egui::Context) {
        let failure =
            self.fault.clone().or(self.notice.as_ref().and_then(|notice| Some(notice.as_ref().err()?.to_string())));
        if let Some(failure) = failure {
            banner(context, "failure", Align2::RIGHT_BOTTOM, [-8.0, -8.0], |ui| {
                ui.colored_label(MISSED, failure);
                if self.fault.is_none() && ui.button("Dismiss").clicked() {
                    self.notice = None;
                }
            });
        }
    }

    pub fn help(&mut self, context: &egui::Context) {
        let window = egui::Window::new("Keys").open(&mut self.show_help).collapsible(false).resizable(false);
        let room = context.content_rect().height() - 60.0;
        window.vscroll(room < 320.0).max_height(room).anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
            egui::Grid::new("keys").striped(true).show(ui, |ui| {
                for (keys, action) in HELP {
                    ui.strong(keys);
                    ui.label(action);
                    ui.end_row();
                }
            });
        });
    }
}
