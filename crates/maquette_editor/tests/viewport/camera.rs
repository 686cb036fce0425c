//! Moving the view.

use bevy_math::DVec3;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};

use crate::rig::{Rig, assert_near, at, node};

fn yard() -> Rig {
    let camera = r#""transform": {"position": [0, 5, 9], "euler": [0, 90, 0]}, "props": {"fov": 70}"#;
    Rig::new(&[
        node(1, "Model", "A", &at([-20, 0, 0])),
        node(2, "Model", "B", &at([20, 0, 0])),
        node(3, "Camera", "Eye", camera),
    ])
}

#[test]
fn a_scene_opens_in_full_view_and_f_frames_the_selection() {
    let mut rig = yard();
    let rect = rig.view().rect;
    assert!([-21.0, 21.0].iter().all(|&x| rect.contains(rig.screen([x, 1.0, 1.0]))));
    rig.select(&["B"]);
    rig.key(Key::F);
    assert!(rig.screen([20.0, 0.0, 0.0]).distance(rect.center()) < 0.01);
    assert!((4.0..8.0).contains(&rig.view().eye.distance(DVec3::X * 20.0)));
}

#[test]
fn the_middle_button_orbits_and_with_shift_pans() {
    let mut rig = yard();
    let (before, middle) = (rig.view().eye, rig.view().rect.center());
    rig.drag_with(PointerButton::Middle, middle, middle + vec2(120.0, 40.0));
    let after = rig.view().eye;
    assert!(after.distance(before) > 10.0 && (after.length() - before.length()).abs() < 1e-6);

    rig.hold(Modifiers::ALT | Modifiers::SHIFT);
    rig.drag(middle, middle + vec2(80.0, -30.0));
    assert!(rig.screen(DVec3::ZERO).distance(middle + vec2(80.0, -30.0)) < 0.01);
    assert!(rig.selected().is_empty());
}

#[test]
fn the_wheel_zooms_toward_what_is_under_the_pointer() {
    let mut rig = yard();
    let (target, before) = (DVec3::X * 20.0, rig.view().eye);
    let at = rig.screen(target);
    rig.send(Event::PointerMoved(at));
    let (unit, delta, phase) = (MouseWheelUnit::Point, vec2(0.0, 180.0), TouchPhase::Move);
    rig.send(Event::MouseWheel { unit, delta, phase, modifiers: Modifiers::NONE });
    rig.harness.run_steps(20);
    assert!(rig.screen(target).distance(at) < 0.1);
    assert!((0.5..0.55).contains(&(rig.view().eye.distance(target) / before.distance(target))));
}

#[test]
fn letters_fly_while_the_right_button_is_held() {
    let mut rig = yard();
    rig.select(&["A"]);
    rig.key(Key::R);
    let before = rig.view();
    rig.button(before.rect.center(), PointerButton::Secondary, true);
    rig.harness.key_down(Key::W);
    rig.settle();
    rig.harness.key_up(Key::W);
    rig.button(before.rect.center(), PointerButton::Secondary, false);
    assert_near((rig.view().eye - before.eye).normalize(), before.forward(), 1e-9);
    assert!(rig.shows("Scale evenly"), "W is no shortcut in flight");
}

#[test]
fn axis_views_are_orthographic_and_flip_when_asked_twice() {
    let mut rig = yard();
    for (key, forward) in
        [(Key::Num1, DVec3::NEG_Z), (Key::Num3, DVec3::NEG_X), (Key::Num7, DVec3::NEG_Y), (Key::Num7, DVec3::Y)]
    {
        rig.key(key);
        assert_near(rig.view().forward(), forward, 1e-9);
        assert!(!rig.view().lens.perspective);
    }
    rig.click(rig.spot("Left view"));
    assert_near(rig.view().forward(), DVec3::X, 1e-9);
    assert_eq!(rig.shot().grid, Some(0));
    let middle = rig.view().rect.center();
    rig.drag_with(PointerButton::Middle, middle, middle + vec2(50.0, 0.0));
    assert!(rig.view().lens.perspective);
}

#[test]
fn looking_through_a_camera_changes_nothing_in_the_scene() {
    let mut rig = yard();
    let (text, before) = (rig.text(), rig.view());
    rig.key(Key::Num0);
    let view = rig.view();
    assert_eq!((view.eye, view.lens.fov), (DVec3::new(0.0, 5.0, 9.0), 70.0));
    assert_near(view.forward(), DVec3::NEG_X, 1e-6);
    rig.key(Key::Num0);
    assert_eq!(rig.view(), before);

    rig.key(Key::Num0);
    rig.drag_with(PointerButton::Secondary, view.rect.center(), view.rect.center() + vec2(60.0, 0.0));
    assert_eq!((rig.shot().through, rig.text()), (None, text));
    assert_near(rig.view().eye, view.eye, 1e-6);

    let mut rig = Rig::new(&[]);
    rig.key(Key::Num0);
    assert!(rig.shows("no camera"));
}

#[test]
fn a_camera_or_a_light_is_aimed_by_the_view() {
    let pair = [node(2, "Camera", "Eye", ""), node(3, "Light", "Sun", "")].join(", ");
    let crane = format!(r#""transform": {{"position": [1, 2, 3], "euler": [20, 50, 0]}}, "children": [{pair}]"#);
    let mut rig = Rig::new(&[node(1, "Spatial", "Crane", &crane)]);
    let view = rig.view();
    for (path, front) in [("Crane/Eye", DVec3::NEG_Z), ("Crane/Sun", DVec3::Z)] {
        rig.select(&[path]);
        rig.click(rig.spot("Move to the view"));
        assert_near(rig.place(path).translation, view.eye, 1e-3);
        assert_near(rig.place(path).transform_vector3(front), view.forward(), 1e-5);
    }
}
