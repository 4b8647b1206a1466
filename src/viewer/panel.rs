//! The panel of controls.

use super::dialog::{Dialog, ExportForm, Leaving};
use super::editor::Editor;
use super::widgets::{button, chooser, sliders, switch};
use cloudmarch::Quality;
use cloudmarch::scene::keys;
use cloudmarch::scene::{Kind, Layer, MAX_LAYERS, Obscuration, PRESETS, Precipitation, Projection, Report, Scene, Sun};
use egui::{Slider, SliderClamping, Ui};

pub const WIDTH: f32 = 296.0;

fn sun_controls(ui: &mut Ui, sun: &mut Sun, resolved: &Sun, time: f64) {
    let mut dated = sun.at.is_some();
    if ui
        .checkbox(&mut dated, "by time of day")
        .on_hover_text("Places the sun and moon by date and position.")
        .changed()
    {
        (sun.azimuth, sun.elevation) = (resolved.azimuth, resolved.elevation);
        sun.at = "2027-06-21T16:00+02:00".parse().ok().filter(|_| dated);
        (sun.latitude, sun.longitude) = (sun.latitude.or(Some(48.1)), sun.longitude.or(Some(11.6)));
    }
    let Some(at) = &mut sun.at else { return sliders(ui, keys::SUN, &["elevation", "azimuth"], sun) };
    let mut hour = (at.hour() + time / 3600.0).rem_euclid(24.0);
    let clock = |hour: f64, _| format!("{:02}:{:02}", hour as u32, (hour.fract() * 60.0) as u32);
    let read_clock = |text: &str| {
        let (hours, minutes) = text.split_once(':').unwrap_or((text, "0"));
        Some(hours.trim().parse::<f64>().ok()? + minutes.trim().parse::<f64>().ok()? / 60.0)
    };
    let slider = Slider::new(&mut hour, 0.0..=24.0).custom_formatter(clock).custom_parser(read_clock).smart_aim(false);
    if ui
        .add(slider.clamping(SliderClamping::Edits).text("time of day"))
        .on_hover_text(format!("Local time. The scene starts at {at}."))
        .changed()
    {
        *at = at.with_hour((hour - time / 3600.0).rem_euclid(24.0));
    }
    sliders(ui, keys::SUN, &["latitude", "longitude"], sun);
}

fn visibility_controls(ui: &mut Ui, scene: &mut Scene) {
    let mut limited = scene.world.visibility.is_some();
    if ui.checkbox(&mut limited, "set the visibility").on_hover_text("Adds fog, mist, smoke or dust.").changed() {
        scene.world.visibility = limited.then(|| scene.visibility().round());
    }
    if limited {
        let world = &mut scene.world;
        sliders(ui, keys::WORLD, &["visibility"], world);
        chooser(
            ui,
            "obscuration",
            "What cuts the visibility down.",
            &mut world.obscuration,
            Obscuration::ALL,
            Obscuration::name,
        );
    }
}

impl Editor {
    pub fn panel(&mut self, context: &egui::Context, screen: egui::Rect) {
        egui::Area::new(egui::Id::unique("panel")).fixed_pos([8.0, 8.0]).default_size([WIDTH, screen.height()]).show(
            context,
            |ui| {
                let fill = ui.visuals().panel_fill.gamma_multiply(0.94);
                egui::Frame::window(ui.style()).fill(fill).show(ui, |ui| {
                    ui.set_width(WIDTH);
                    ui.spacing_mut().slider_width = 118.0;
                    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
                    ui.spacing_mut().interact_size.x = 76.0;
                    ui.style_mut().visuals.override_text_color = Some(egui::Color32::from_gray(215));
                    self.toolbar(ui);
                    ui.separator();
                    let room = (screen.height() - 130.0).max(40.0);
                    egui::ScrollArea::vertical()
                        .max_height(room)
                        .min_scrolled_height(room)
                        .auto_shrink([false, true])
                        .show(ui, |ui| {
                            self.layer_controls(ui);
                            ui.separator();
                            self.sky_controls(ui);
                        });
                    ui.separator();
                    ui.label(self.tracing.as_ref().map_or(self.readout.clone(), |tracing| tracing.readout()));
                    if let Some(Ok(notice)) = &self.notice {
                        ui.label(notice);
                    }
                });
            },
        );
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let presets = ui.menu_button("Presets", |ui| {
                egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 60.0).show(ui, |ui| {
                    for preset in PRESETS {
                        if button(ui, true, preset.name, preset.description()) {
                            self.leave(Leaving::Preset(preset.name));
                        }
                    }
                });
            });
            presets.response.on_hover_text("Start from a built-in sky.");
            if button(ui, true, "Open", "Open a scene file, or a PNG or EXR that holds one (Ctrl+O).") {
                self.dialog = Some(Dialog::Open(String::new()));
            }
            if button(ui, true, "Save", "Save the scene (Ctrl+S).") {
                self.save(None);
            }
            if button(ui, true, "Save as", "Save the scene under another name.") {
                self.dialog = Some(Dialog::SaveAs("sky.toml".into(), None));
            }
            if button(ui, self.export.is_none(), "Export", "Write a finished image or panorama.") {
                self.dialog = Some(Dialog::Export(ExportForm::new(self.document.scene.camera.projection)));
            }
        });
        ui.horizontal(|ui| {
            for (back, text, help) in
                [(true, "Undo", "Undo the last edit (Ctrl+Z)."), (false, "Redo", "Redo it (Ctrl+Y).")]
            {
                if button(ui, self.document.can_step(back), text, help) {
                    self.document.step(back);
                }
            }
            ui.toggle_value(&mut self.paused, "Pause").on_hover_text("Stop the scene's time (Space).");
            if ui
                .selectable_label(self.tracing.is_some(), "Path tracer")
                .on_hover_text("Show the ground truth (T).")
                .clicked()
            {
                self.toggle_tracing();
            }
            ui.toggle_value(&mut self.show_help, "Help").on_hover_text("List the keys (F1).");
        });
    }

    fn layer_controls(&mut self, ui: &mut Ui) {
        let scene = &mut self.document.scene;
        let procedural: Vec<Kind> = Kind::ALL.iter().copied().filter(|&kind| kind != Kind::Grid).collect();
        ui.horizontal_wrapped(|ui| {
            for (index, layer) in scene.layers.iter().enumerate() {
                ui.selectable_value(&mut self.selected, index, format!("{index} {}", layer.kind.name()))
                    .on_hover_text("Select this layer.");
            }
        });
        ui.horizontal(|ui| {
            ui.add_enabled_ui(scene.layers.len() < MAX_LAYERS, |ui| {
                let menu = ui.menu_button("Add layer", |ui| {
                    if let Some(&kind) = procedural.iter().filter(|kind| ui.button(kind.name()).clicked()).last() {
                        self.selected = scene.layers.len();
                        scene.layers.push(Layer::new(kind));
                    }
                });
                menu.response.on_hover_text(format!("A scene has up to {MAX_LAYERS} layers."));
            });
            if button(ui, self.selected < scene.layers.len(), "Remove", "Remove the selected layer.") {
                scene.remove_layer(self.selected);
            }
        });
        let Some(layer) = scene.layers.get_mut(self.selected) else { return };
        sliders(
            ui,
            keys::LAYER,
            &["height", "density", "coverage", "thickness", "optical_depth", "precipitation"],
            layer,
        );
        if layer.precipitates() {
            chooser(
                ui,
                "falls as",
                "What falls from the layer.",
                &mut layer.falls_as,
                Precipitation::ALL,
                Precipitation::name,
            );
        }
        ui.collapsing("More of this layer", |ui| {
            let mut kind = layer.kind;
            chooser(ui, "kind", "What the layer is made of.", &mut kind, &procedural, Kind::name);
            layer.set_kind(kind);
            sliders(ui, keys::LAYER, &["scale", "octaves", "albedo", "anisotropy", "map_width"], layer);
            ui.horizontal(|ui| match self.outlining.take() {
                Some(points)
                    if button(
                        ui,
                        points.len() >= 3,
                        "Finish region",
                        "Click three or more points in the sky first.",
                    ) =>
                {
                    layer.region = points
                }
                Some(points) => {
                    self.outlining = (!button(ui, true, "Cancel", "Keep the old region.")).then_some(points)
                }
                None => {
                    self.outlining =
                        button(ui, true, "Draw region", "Click its corners on the layer's plane.").then(Vec::new);
                    if button(ui, !layer.region.is_empty(), "Clear region", "Let the layer fill the sky.") {
                        layer.region.clear();
                    }
                }
            });
        });
    }

    fn sky_controls(&mut self, ui: &mut Ui) {
        let scene = &mut self.document.scene;
        sliders(ui, keys::SCENE, &["seed"], scene);
        ui.strong("Wind");
        let mut wind = scene.wind.clone();
        sliders(ui, keys::WIND, &["speed", "from"], &mut wind);
        scene.change_wind(wind.from, wind.speed);
        ui.strong("Sun");
        sun_controls(ui, &mut scene.sun, &self.sky.scene().sun, scene.time);
        sliders(ui, keys::CAMERA, &["exposure"], &mut scene.camera);
        ui.collapsing("Camera", |ui| {
            let camera = &mut scene.camera;
            chooser(
                ui,
                "projection",
                "How directions map to pixels.",
                &mut camera.projection,
                Projection::ALL,
                Projection::name,
            );
            sliders(
                ui,
                keys::CAMERA,
                &[if camera.projection == Projection::Orthographic { "extent" } else { "fov" }, "ev100"],
                camera,
            );
            let altitude = Slider::new(&mut camera.position.y, 0.0..=2e6).logarithmic(true).smallest_positive(1.0);
            ui.add(altitude.clamping(SliderClamping::Edits).max_decimals(0).suffix(" m").text("altitude"))
                .on_hover_text("The camera's height.");
            let mut manual = camera.ev100.is_some();
            if ui
                .checkbox(&mut manual, "manual exposure")
                .on_hover_text("Hold the exposure as the light changes.")
                .changed()
            {
                camera.ev100 = manual.then_some(14.5);
            }
            let qualities: Vec<_> = [None].into_iter().chain(Quality::ALL.iter().copied().map(Some)).collect();
            let help = "Automatic keeps the window fluid.";
            chooser(ui, "quality", help, &mut self.quality, &qualities, |quality| {
                quality.map_or("automatic", Quality::name)
            });
            sliders(ui, keys::SCENE, &["time"], scene);
        });
        ui.collapsing("Air, ground and moon", |ui| {
            sliders(ui, keys::WORLD, &["haze"], &mut scene.world);
            visibility_controls(ui, scene);
            ui.horizontal(|ui| {
                let mut albedo = scene.world.ground_albedo.as_vec3().to_array();
                if ui
                    .color_edit_button_rgb(&mut albedo)
                    .on_hover_text("The share of light that the ground reflects.")
                    .changed()
                {
                    scene.world.ground_albedo =
                        glam::Vec3::from(albedo).as_dvec3().clamp(glam::DVec3::ZERO, glam::DVec3::ONE);
                }
                ui.label("ground albedo");
            });
            switch(ui, keys::WORLD, "atmosphere", &mut scene.world.atmosphere);
            switch(ui, keys::WORLD, "curvature", &mut scene.world.curvature);
            switch(ui, keys::SUN, "disc", &mut scene.sun.disc);
            let mut moon = scene.moon.is_some();
            if ui
                .checkbox(&mut moon, "place the moon")
                .on_hover_text("A moon of your own, in place of the date's.")
                .changed()
            {
                scene.moon = moon.then(Default::default);
            }
            scene
                .moon
                .iter_mut()
                .for_each(|moon| sliders(ui, keys::MOON, &["elevation", "azimuth", "phase", "size"], moon));
        });
        ui.collapsing("Weather report", |ui| {
            let label = ui.label("METAR");
            let field = egui::TextEdit::multiline(&mut self.metar)
                .desired_rows(2)
                .hint_text("EDDM 211650Z 25012KT 9999 SCT035 BKN090");
            ui.add(field).labelled_by(label.id).on_hover_text("Paste an airport's report.");
            if button(ui, true, "Apply", "Replace the layers, precipitation, visibility and wind by the report's.") {
                self.notice = Some(Report::read(&self.metar).and_then(|report| {
                    scene.apply_report(&report);
                    // A file's camera is somebody's choice. A preset's may be above the fog.
                    if self.document.path.is_none() {
                        scene.stand_on_the_ground();
                    }
                    scene.bring_reported_shower(&report)?;
                    Ok(report
                        .assumptions()
                        .map_or("Applied the report".into(), |line| format!("Applied the report, and {line}")))
                }));
            }
        });
        if !scene.keyframes.is_empty()
            && button(ui, true, "Remove keyframes", "Keyframes override the controls for the values that they set.")
        {
            *scene = Scene { sun: scene.sun.clone(), moon: scene.moon.clone(), ..self.sky.scene().clone() };
        }
    }
}
