//! Feeds a frame's events to egui.

use egui::{Context, Event, FullOutput, RawInput, Ui};

/// egui takes a pass's events as one moment. After a slow frame that would join a release to the next drag, or send
/// keys to a field not yet focused, so each click and key gets a pass of its own.
pub fn run_in_order(context: &Context, mut input: RawInput, mut interface: impl FnMut(&mut Ui)) -> FullOutput {
    let events = std::mem::take(&mut input.events);
    let ends_moment = |event: &Event| matches!(event, Event::PointerButton { .. } | Event::Key { pressed: true, .. });
    let mut moments = events.split_inclusive(ends_moment);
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
