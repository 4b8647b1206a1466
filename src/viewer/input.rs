//! Feeds a frame's events to egui.

use egui::{Context, Event, FullOutput, RawInput, Ui};

/// egui takes a pass's events as one moment. After a slow frame that would join a release to the next drag, or send
/// keys to a field not yet focused, or move the focus before a digit has arrived. So each click ends a pass, and each
/// key has one to itself.
pub fn run_in_order(context: &Context, mut input: RawInput, mut interface: impl FnMut(&mut Ui)) -> FullOutput {
    let events = std::mem::take(&mut input.events);
    let is_key = |event: &Event| matches!(event, Event::Key { pressed: true, .. });
    let mut moments =
        events.chunk_by(|one, next| !(matches!(one, Event::PointerButton { .. }) || is_key(one) || is_key(next)));
    let mut pass =
        |events: &[Event]| context.run_ui(RawInput { events: events.into(), ..input.take() }, &mut interface);
    let mut output = pass(moments.next().unwrap_or_default());
    moments.for_each(|events| output.append(pass(events)));
    output
}

#[test]
fn a_slider_stays_where_it_was_released_however_slow_the_frame() {
    let (context, mut value) = (Context::default(), 0.0);
    let button = |x, pressed| Event::PointerButton {
        pos: egui::pos2(x, 8.0),
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    };
    let moved = |x| Event::PointerMoved(egui::pos2(x, 8.0));
    for events in [vec![], vec![moved(10.0), button(10.0, true)], vec![moved(50.0), button(50.0, false), moved(400.0)]]
    {
        let slider = |ui: &mut Ui| drop(ui.add(egui::Slider::new(&mut value, 0.0..=100.0)));
        run_in_order(&context, RawInput { events, ..Default::default() }, slider).textures_delta.clear();
    }
    assert!((40.0..60.0).contains(&value), "{value}");
}

#[test]
fn a_digit_counts_though_tab_follows_it_in_the_same_frame() {
    let (context, mut values) = (Context::default(), [0.0; 2]);
    let key = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Default::default() };
    let digit = |digit: &str| [key(egui::Key::from_name(digit).unwrap()), Event::Text(digit.into())];
    let typed = [&digit("6")[..], &digit("4"), &[key(egui::Key::Tab)], &digit("9"), &[key(egui::Key::Enter)]].concat();
    for events in [vec![], vec![key(egui::Key::Tab)], vec![], typed, vec![]] {
        let fields = |ui: &mut Ui| values.iter_mut().for_each(|value| drop(ui.add(egui::DragValue::new(value))));
        run_in_order(&context, RawInput { events, ..Default::default() }, fields).textures_delta.clear();
    }
    assert_eq!(values, [64.0, 9.0]);
}
