//! Keys and buttons for egui, in the order in which they came.
//!
//! `bevy_egui` gives a whole frame's events the modifiers that are held at its end, and egui sees one press in a pass.
//! In a slow frame, that makes an `S` of a quick Ctrl+S and loses a quick drag.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
    window::WindowEvent,
};
use bevy_egui::{
    EguiClipboard, EguiInputSystemSettings, EguiZoomFactor,
    egui::{self, Event, PointerButton, Pos2, RawInput},
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key, vec2_into_egui_pos2},
    input::ModifierKeysState,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Events>().add_systems(PreUpdate, read);
}

/// Leaves `bevy_egui` the wheel, touches, dropped files and input methods.
pub fn take_over(settings: &mut EguiInputSystemSettings) {
    settings.run_write_window_pointer_moved_messages = false;
    settings.run_write_pointer_button_messages = false;
    settings.run_write_keyboard_input_messages_system = false;
}

/// The events that egui has yet to see.
#[derive(Resource, Default)]
pub struct Events {
    queue: Vec<Event>,
    held: ModifierKeysState,
    pointer: Pos2,
}

impl Events {
    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.queue)
    }

    fn key(&mut self, input: &KeyboardInput, clipboard: &mut EguiClipboard) {
        let (pressed, modifiers) = (input.state.is_pressed(), self.held.to_egui_modifiers());
        match input.logical_key {
            Key::Shift => self.held.shift = pressed,
            Key::Control => self.held.ctrl = pressed,
            Key::Alt => self.held.alt = pressed,
            Key::Super | Key::Meta => self.held.win = pressed,
            _ => {}
        }
        if modifiers != self.held.to_egui_modifiers() {
            return self.queue.push(Event::ModifiersChanged(self.held.to_egui_modifiers()));
        }
        // The key's place stands in for its letter on a keyboard without Latin ones.
        let physical_key = bevy_to_egui_physical_key(&input.key_code);
        let key = bevy_to_egui_key(&input.logical_key).or(physical_key);
        self.queue.extend(key.map(|key| Event::Key { key, physical_key, pressed, repeat: false, modifiers }));
        let text = input.text.as_ref().filter(|text| !text.contains(char::is_control));
        self.queue.extend(match key {
            _ if !pressed => None,
            _ if self.held.text_input_is_allowed() => text.map(|text| Event::Text(text.to_string())),
            Some(egui::Key::C) if modifiers.command => Some(Event::Copy),
            Some(egui::Key::X) if modifiers.command => Some(Event::Cut),
            Some(egui::Key::V) if modifiers.command => clipboard.get_text().map(Event::Paste),
            _ => None,
        });
    }
}

fn read(
    mut window: MessageReader<WindowEvent>,
    mut events: ResMut<Events>,
    mut clipboard: ResMut<EguiClipboard>,
    zoom: Single<&EguiZoomFactor>,
) {
    for event in window.read() {
        let event = match event {
            WindowEvent::CursorMoved(moved) => {
                events.pointer = vec2_into_egui_pos2(moved.position / zoom.zoom_factor);
                Event::PointerMoved(events.pointer)
            }
            WindowEvent::CursorLeft(_) => Event::PointerGone,
            WindowEvent::MouseButtonInput(input) => {
                let button = match input.button {
                    MouseButton::Left => PointerButton::Primary,
                    MouseButton::Right => PointerButton::Secondary,
                    MouseButton::Middle => PointerButton::Middle,
                    _ => continue,
                };
                let (pressed, modifiers) = (input.state.is_pressed(), events.held.to_egui_modifiers());
                Event::PointerButton { pos: events.pointer, button, pressed, modifiers }
            }
            WindowEvent::KeyboardInput(input) => {
                events.key(input, &mut clipboard);
                continue;
            }
            WindowEvent::KeyboardFocusLost(_) => {
                events.held = default();
                Event::ModifiersChanged(default())
            }
            _ => continue,
        };
        events.queue.push(event);
    }
}

/// Splits a frame's events into passes with at most one press or release each. The last pass has `rest`.
///
/// A pass without events follows each press or release, in which what that opened is laid out and takes the focus.
pub fn passes(events: Vec<Event>, mut rest: RawInput) -> Vec<RawInput> {
    // `bevy_egui` sends this in every frame, and egui answers any event by asking for another frame.
    rest.events.retain(|event| !matches!(event, Event::ModifiersChanged(_)));
    let blank = RawInput { events: Vec::new(), dropped_files: Vec::new(), ..rest.clone() };
    let is_press = |event: &Event| matches!(event, Event::PointerButton { .. } | Event::Key { pressed: true, .. });
    let mut groups: Vec<Vec<Event>> = Vec::new();
    for event in events {
        // The text of a key belongs with it.
        let is_echo = matches!(event, Event::Text(_) | Event::Copy | Event::Cut | Event::Paste(_));
        match groups.last_mut() {
            Some(group) if is_echo || !(is_press(&event) || group.iter().take(1).any(is_press)) => group.push(event),
            _ => groups.push(vec![event]),
        }
    }
    let mut passes = Vec::new();
    for events in groups {
        let settles = events.iter().any(is_press);
        passes.push(RawInput { events, ..blank.clone() });
        passes.extend(settles.then(|| blank.clone()));
    }
    rest.events.splice(..0, passes.pop().into_iter().flat_map(|last| last.events));
    passes.push(rest);
    passes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_within_one_frame_is_seen_step_by_step() {
        let moved = |x| Event::PointerMoved(Pos2::new(x, 0.0));
        let button = |pressed| Event::PointerButton {
            pos: Pos2::ZERO,
            button: PointerButton::Primary,
            pressed,
            modifiers: default(),
        };
        let events = vec![moved(1.0), button(true), moved(2.0), moved(3.0), button(false)];
        let rest = RawInput { events: vec![Event::Zoom(2.0), Event::ModifiersChanged(default())], ..default() };
        let seen: Vec<_> = passes(events, rest).into_iter().map(|pass| pass.events).collect();
        let (press, release) = (vec![button(true)], vec![button(false)]);
        assert_eq!(
            seen,
            [vec![moved(1.0)], press, vec![], vec![moved(2.0), moved(3.0)], release, vec![Event::Zoom(2.0)]]
        );
    }
}
