//! Moving, rotating and scaling.

use bevy_math::{DMat3, DVec3, Vec3, vec3};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};

use crate::rig::{Rig, assert_near, at, node};

/// Where a handle is, and where it is after `change` is made to its place in the plane through `pivot`.
fn way(rig: &mut Rig, handle: &str, pivot: DVec3, normal: DVec3, change: impl Fn(DVec3) -> DVec3) -> (Pos2, Pos2) {
    let from = rig.spot(handle);
    let ray = rig.view().ray(from);
    let grabbed = ray.at((pivot - ray.origin).dot(normal) / ray.direction.dot(normal));
    (from, rig.screen(pivot + change(grabbed - pivot)))
}

fn drag(rig: &mut Rig, handle: &str, pivot: DVec3, normal: DVec3, change: impl Fn(DVec3) -> DVec3) {
    let (from, to) = way(rig, handle, pivot, normal, change);
    rig.drag(from, to);
}

/// A selected model with this `transform`, under a parent with that one.
fn crate_under(parent: &str, own: &str) -> Rig {
    let child = node(2, "Model", "Crate", &format!(r#""transform": {{{own}}}"#));
    let floor = node(3, "Model", "Floor", r#""transform": {"position": [0, -4, 0], "scale": [8, 1, 8]}"#);
    let mut rig = Rig::new(&[
        node(1, "Spatial", "Shelf", &format!(r#""transform": {{{parent}}}, "children": [{child}]"#)),
        floor,
    ]);
    rig.select(&[CRATE]);
    rig
}

const CRATE: &str = "Shelf/Crate";
const PARENTS: [&str; 4] = [
    "",
    r#""position": [1, 2, -1], "euler": [20, 70, -35], "scale": [2, 2, 2]"#,
    r#""euler": [0, 30, 0], "scale": [-1, 1, 1]"#,
    r#""euler": [10, 45, 0], "scale": [3, 1, 0.5]"#,
];

#[test]
fn a_move_follows_the_pointer_under_any_parent() {
    for parent in PARENTS {
        let mut rig = crate_under(parent, r#""position": [0.5, 0, 0], "euler": [0, 450, 0]"#);
        let (start, pose) = (rig.place(CRATE).translation, rig.pose(CRATE));
        drag(&mut rig, "Move along X", start, DVec3::Y, |arm| arm + DVec3::X * 3.0);
        assert_near(rig.place(CRATE).translation - start, [3.0, 0.0, 0.0], 0.011);
        drag(&mut rig, "Move along X and Z", start + DVec3::X * 3.0, DVec3::Y, |arm| arm + DVec3::new(-1.0, 0.0, 2.0));
        assert_near(rig.place(CRATE).translation - start, [2.0, 0.0, 2.0], 0.021);
        assert_eq!((rig.pose(CRATE).euler, rig.pose(CRATE).scale), (pose.euler, pose.scale), "under {parent}");
    }
}

#[test]
fn a_turn_is_about_the_worlds_axis_under_any_even_parent() {
    for parent in &PARENTS[..3] {
        let mut rig = crate_under(parent, r#""position": [0.5, 0, 0], "euler": [10, 0, 0]"#);
        let (before, turn) = (rig.place(CRATE), DMat3::from_rotation_y(60f64.to_radians()));
        rig.key(Key::E);
        rig.key(Key::Y);
        drag(&mut rig, "Rotate about Y", before.translation, DVec3::Y, |arm| turn * arm);
        let after = rig.place(CRATE);
        assert!(after.matrix3.abs_diff_eq(turn * before.matrix3, 1e-4), "under {parent}: {after}");
        assert_eq!((rig.pose(CRATE).position, rig.pose(CRATE).scale), (vec3(0.5, 0.0, 0.0), Vec3::ONE));
    }
}

#[test]
fn what_a_parent_forbids_is_told() {
    let mut rig = crate_under(PARENTS[3], "");
    rig.key(Key::E);
    drag(&mut rig, "Rotate about Y", DVec3::ZERO, DVec3::Y, |arm| DMat3::from_rotation_y(0.6) * arm);
    assert!(rig.shows("scaled unevenly"));

    let mut rig = crate_under(r#""scale": [0, 1, 1]"#, "");
    let before = rig.text();
    drag(&mut rig, "Move along X", DVec3::ZERO, DVec3::Y, |arm| arm + DVec3::X);
    assert!(rig.shows("scaled to zero"));
    assert_eq!(rig.text(), before);
}

#[test]
fn local_axes_turn_with_the_node() {
    let mut rig = crate_under("", r#""euler": [0, 90, 0]"#);
    rig.key(Key::T);
    rig.key(Key::Y);
    drag(&mut rig, "Move along X", DVec3::ZERO, DVec3::Y, |arm| arm - DVec3::Z * 2.1);
    assert_eq!(rig.pose(CRATE).position, vec3(0.0, 0.0, -2.0));
}

#[test]
fn snapping_lands_on_the_grid_and_ctrl_inverts_it() {
    let mut rig = crate_under("", r#""position": [0.13, 0.27, 0]"#);
    rig.hold(Modifiers::COMMAND);
    drag(&mut rig, "Move along X", DVec3::new(0.13, 0.27, 0.0), DVec3::Y, |arm| arm + DVec3::X * 2.3);
    assert_eq!(rig.pose(CRATE).position, vec3(2.5, 0.27, 0.0));

    rig.hold(Modifiers::NONE);
    rig.click(rig.spot("Snapping"));
    rig.hold(Modifiers::COMMAND);
    drag(&mut rig, "Move along X", DVec3::new(2.5, 0.27, 0.0), DVec3::Y, |arm| arm + DVec3::X * 1.23);
    assert_eq!(rig.pose(CRATE).position, vec3(3.73, 0.27, 0.0));
}

#[test]
fn a_scale_is_along_the_nodes_own_axes_and_never_reaches_zero() {
    let mut rig = crate_under("", r#""euler": [0, 90, 0], "scale": [0.1, 1, -2]"#);
    rig.key(Key::R);
    rig.key(Key::Y);
    drag(&mut rig, "Scale along X", DVec3::ZERO, DVec3::Y, |arm| arm * 3.0);
    assert_eq!((rig.pose(CRATE).scale, rig.pose(CRATE).euler), (vec3(0.3, 1.0, -2.0), vec3(0.0, 90.0, 0.0)));
    drag(&mut rig, "Scale along Z", DVec3::ZERO, DVec3::Y, |arm| -arm);
    assert_eq!(rig.pose(CRATE).scale, vec3(0.3, 1.0, -0.5));
    let middle = rig.spot("Scale evenly");
    rig.drag(middle, middle + vec2(126.0, 0.0));
    assert_eq!(rig.pose(CRATE).scale, vec3(0.6, 2.0, -1.0));
}

#[test]
fn many_nodes_go_about_their_middle_and_a_selected_child_goes_once() {
    let left = format!(r#"{}, "children": [{}]"#, at([-2, 0, 0]), node(3, "Model", "Lid", &at([0, 2, 0])));
    let mut rig = Rig::new(&[node(1, "Model", "A", &left), node(2, "Model", "B", &at([4, 0, 0]))]);
    let (before, pivot) = (rig.text(), DVec3::X);
    rig.select(&["A", "A/Lid", "B"]);
    [Key::Y, Key::E].into_iter().for_each(|key| rig.key(key));
    drag(&mut rig, "Rotate about Y", pivot, DVec3::Y, |arm| DMat3::from_rotation_y(90f64.to_radians()) * arm);
    let positions = |rig: &mut Rig| ["A", "A/Lid", "B"].map(|name| rig.pose(name).position.to_array());
    assert_eq!(positions(&mut rig), [[1.0, 0.0, 3.0], [0.0, 2.0, 0.0], [1.0, 0.0, -3.0]]);
    assert_eq!([rig.pose("B").euler, rig.pose("A/Lid").euler], [vec3(0.0, 90.0, 0.0), Vec3::ZERO]);

    rig.key(Key::R);
    drag(&mut rig, "Scale along X", pivot, DVec3::Y, |arm| arm * 2.0);
    assert_eq!(positions(&mut rig), [[1.0, 0.0, 6.0], [0.0, 2.0, 0.0], [1.0, 0.0, -6.0]]);
    assert_eq!([rig.pose("A").scale, rig.pose("A/Lid").scale], [vec3(2.0, 1.0, 1.0), Vec3::ONE]);
    rig.undo();
    rig.undo();
    assert_eq!(rig.text(), before);
}

#[test]
fn escape_or_coming_back_leaves_no_step() {
    let mut rig = crate_under("", "");
    let first = rig.text();
    drag(&mut rig, "Move along Z", DVec3::ZERO, DVec3::Y, |arm| arm + DVec3::Z);
    let (second, pivot) = (rig.text(), rig.place(CRATE).translation);

    let (from, to) = way(&mut rig, "Move along X", pivot, DVec3::Y, |arm| arm + DVec3::X * 2.0);
    rig.pull(from, to);
    assert_ne!(rig.text(), second);
    rig.key(Key::Delete);
    rig.key(Key::Escape);
    rig.button(to + vec2(9.0, 0.0), PointerButton::Primary, false);
    assert_eq!((rig.text(), rig.selected()), (second.clone(), vec!["Crate".to_owned()]));

    rig.pull(from, to);
    rig.send(Event::PointerMoved(from));
    rig.button(from, PointerButton::Primary, false);
    assert_eq!(rig.text(), second);
    rig.undo();
    assert_eq!(rig.text(), first);
}

#[test]
fn a_ring_seen_from_its_edge_still_turns() {
    let mut rig = crate_under("", "");
    [Key::Num1, Key::E, Key::Y].into_iter().for_each(|key| rig.key(key));
    let from = rig.screen(DVec3::ZERO) + vec2(20.0, 0.0);
    rig.drag(from, from + vec2(44.0, 0.0));
    assert_eq!(rig.pose(CRATE).euler, vec3(0.0, 30.0, 0.0));
}

#[test]
fn a_node_at_no_place_has_no_gizmo() {
    let mut rig = crate_under("", r#""position": [1e999, 0, 0], "scale": [0, 0, 0]"#);
    rig.key(Key::F);
    assert!(rig.view().eye.is_finite());
    assert_eq!(rig.shows("Move along"), rig.place(CRATE).translation.is_finite());
}
