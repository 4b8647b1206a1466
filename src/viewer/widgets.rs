//! Controls whose names, units, ranges and tooltips come from the scene's keys.

use cloudmarch::scene::keys::{Blend, Key};
use egui::{Button, ComboBox, Slider, SliderClamping, Ui};

fn find<'a, T>(keys: &'a [Key<T>], name: &str) -> Option<&'a Key<T>> {
    keys.iter().find(|key| key.name == name)
}

/// A slider for each named key that the table has. Values past a slider's ends can be typed.
pub fn sliders<T>(ui: &mut Ui, keys: &[Key<T>], names: &[&str], table: &mut T) {
    for key in names.iter().filter_map(|name| find(keys, name)) {
        let Some(mut value) = key.number(table) else { continue };
        let mut slider = Slider::new(&mut value, key.usual.clone()).clamping(SliderClamping::Never);
        slider = slider.logarithmic(key.blend == Blend::Ratio);
        slider = slider.text(key.name.replace('_', " ")).suffix(format!(" {}", key.unit).trim_end().to_owned());
        slider = if matches!(key.name, "seed" | "octaves") { slider.integer() } else { slider.max_decimals(2) };
        if ui.add(slider).on_hover_text(key.help).changed() {
            // Only text that is no number at all is refused, and then the value stays.
            let _ = key.set_number(table, value.clamp(*key.range.start(), *key.range.end()));
        }
    }
}

pub fn switch<T>(ui: &mut Ui, keys: &[Key<T>], name: &str, value: &mut bool) {
    ui.checkbox(value, name).on_hover_text(find(keys, name).map_or("", |key| key.help));
}

pub fn chooser<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    value: &mut T,
    all: &[T],
    name: fn(T) -> &'static str,
) {
    let menu = ComboBox::from_label(label).selected_text(name(*value)).height(400.0);
    menu.show_ui(ui, |ui| all.iter().for_each(|&one| drop(ui.selectable_value(value, one, name(one)))))
        .response
        .on_hover_text(help);
}

pub fn button(ui: &mut Ui, enabled: bool, text: &str, help: &str) -> bool {
    ui.add_enabled(enabled, Button::new(text)).on_hover_text(help).clicked()
}
