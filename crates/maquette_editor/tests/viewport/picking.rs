//! Clicks, boxes, icons and drops.

use bevy_math::{DVec3, vec3};
use egui::{DragAndDrop, Key, Modifiers, PointerButton, Pos2, vec2};
use maquette_document::AssetPath;
use maquette_editor::{DraggedAsset, Request};

use crate::rig::{Rig, at, node, scene};

const FLOOR: &str = r#""transform": {"position": [0, -2, 0], "scale": [12, 1, 12]}"#;

fn room() -> Rig {
    let group = format!(r#""children": [{}]"#, node(6, "Spatial", "Marker", &at([0, 0, 8])));
    Rig::new(&[
        node(1, "Model", "A", &at([-3, 0, 0])),
        node(2, "Model", "B", &at([3, 0, 0])),
        node(3, "Model", "Floor", FLOOR),
        node(4, "Light", "Lamp", &at([0, 6, 0])),
        node(5, "Node", "Group", &group),
        node(7, "Camera", "Off", r#""enabled": false"#),
        node(8, "Troll", "Missing", &at([8, 0, -8])),
    ])
}

fn click_on(rig: &mut Rig, point: [f64; 3]) -> Vec<String> {
    let at = rig.screen(point);
    rig.click(at);
    rig.selected()
}

#[test]
fn a_click_selects_the_nearest_surface_and_shift_toggles() {
    let mut rig = room();
    assert_eq!(click_on(&mut rig, [-3.0, 0.0, 0.0]), ["A"]);
    rig.hold(Modifiers::SHIFT);
    assert_eq!(click_on(&mut rig, [3.0, 0.0, 0.0]), ["A", "B"]);
    assert_eq!(click_on(&mut rig, [-3.0, 0.0, 0.0]), ["B"]);
    rig.hold(Modifiers::NONE);
    assert_eq!(click_on(&mut rig, [9.0, -1.0, 9.0]), ["Floor"]);
    let sky = rig.view().rect.left_top() + vec2(20.0, 90.0);
    rig.click(sky);
    assert!(rig.selected().is_empty());
}

#[test]
fn what_draws_nothing_has_an_icon_to_click() {
    let mut rig = room();
    let has_icon = ["Lamp", "Marker", "Missing", "Group", "A", "Off"].map(|name| rig.shows(&format!("Icon of {name}")));
    assert_eq!(has_icon, [true, true, true, false, false, false]);
    rig.click(rig.spot("Icon of Marker"));
    assert_eq!(rig.selected(), ["Marker"]);

    rig.click(rig.spot("View options"));
    rig.click(rig.spot("Icons"));
    assert!(!rig.shows("Icon of"));
}

#[test]
fn clicks_reach_each_of_several_icons_in_one_place() {
    let mut rig = Rig::new(&["A", "B", "C"].map(|name| node(name.as_bytes()[0].into(), "Light", name, "")));
    let mut reached = [0; 3].map(|_| click_on(&mut rig, [0.0; 3]).remove(0));
    reached.sort();
    assert_eq!(reached, ["A", "B", "C"]);
}

#[test]
fn a_crowd_shows_only_its_nearest_icons() {
    let row = |id| node(id, "Spatial", &format!("N{id}."), &at([0, 0, id as i32]));
    let mut rig = Rig::new(&(1..=2500).map(row).collect::<Vec<_>>());
    rig.harness.run_steps(3);
    let eye = rig.view().eye;
    let nearest = eye.z.round().clamp(1.0, 2500.0);
    assert!(rig.shows(&format!("Icon of N{nearest}.")));
    assert!(!rig.shows("Icon of N1."));
}

#[test]
fn a_box_takes_what_is_in_it_but_not_the_floor() {
    let mut rig = room();
    rig.key(Key::Num7);
    let around = |rig: &mut Rig, from: [f64; 3], to: [f64; 3]| {
        let (from, to) = (rig.screen(from), rig.screen(to));
        rig.drag(from, to);
        rig.selected()
    };
    assert_eq!(around(&mut rig, [-5.0, 0.0, -2.0], [5.0, 0.0, 2.0]), ["A", "B", "Lamp"]);
    rig.hold(Modifiers::SHIFT);
    assert_eq!(around(&mut rig, [-2.0, 0.0, 10.0], [2.0, 0.0, 7.0]), ["A", "B", "Lamp", "Marker"]);
}

#[test]
fn a_click_picks_the_instance_and_another_picks_inside_it() {
    let lamp = scene(&[node(1, "Model", "Bulb", "")]);
    let gate = scene(&[
        r#"{"id": 1, "prefab": "lamp.scene.json", "name": "Lamp"}"#.into(),
        node(2, "Model", "Post", &at([5, 0, 0])),
    ]);
    let level = scene(&[r#"{"id": 9, "prefab": "gate.scene.json", "name": "Gate"}"#.into()]);
    let mut rig = Rig::with_files(&level, &[("lamp.scene.json", &lamp), ("gate.scene.json", &gate)]);
    let clicks = [0; 4].map(|_| click_on(&mut rig, [0.0; 3]).remove(0));
    assert_eq!(clicks, ["Gate", "Lamp", "Bulb", "Gate"]);
    assert_eq!(click_on(&mut rig, [0.0; 3]), ["Lamp"]);
    assert_eq!(click_on(&mut rig, [5.0, 0.0, 0.0]), ["Post"], "inside an instance, a click stays inside");

    let all = rig.view().rect.shrink(60.0);
    rig.drag(all.left_bottom(), all.right_top());
    assert_eq!(rig.selected(), ["Gate"]);
}

#[test]
fn only_the_current_scene_shows_unless_all_are_asked_for() {
    let other = scene(&[node(1, "Light", "Theirs", &at([1, 0, 0]))]);
    let mut rig = Rig::with_files(&scene(&[node(1, "Light", "Ours", "")]), &[("other.scene.json", &other)]);
    rig.request(Request::Open(AssetPath::rooted("other.scene.json")));
    assert_eq!([rig.shows("Icon of Ours"), rig.shows("Icon of Theirs")], [false, true]);
    rig.click(rig.spot("View options"));
    rig.click(rig.spot("All open scenes"));
    assert_eq!([rig.shows("Icon of Ours"), rig.shows("Icon of Theirs")], [true, true]);
}

fn drop_file(rig: &mut Rig, file: &str, at: Pos2) -> bevy_math::Vec3 {
    rig.button(Pos2::new(700.0, 899.0), PointerButton::Primary, true);
    DragAndDrop::set_payload(&rig.harness.ctx, DraggedAsset(AssetPath::rooted(file)));
    rig.button(at, PointerButton::Primary, false);
    rig.with(|cx| cx.node(cx.selection.primary().unwrap()).unwrap().world_affine().translation.as_vec3())
}

#[test]
fn a_dropped_file_lands_on_the_surface_under_the_pointer() {
    let level = scene(&[node(1, "Model", "Table", &at([2, 3, 0])), node(2, "Model", "Far", &at([-6, 0, 0]))]);
    let mut rig = Rig::with_files(&level, &[("cup.scene.json", &scene(&[])), ("cup.obj", "")]);
    let top = rig.screen([2.4, 4.0, 0.3]);
    assert!(drop_file(&mut rig, "cup.scene.json", top).abs_diff_eq(vec3(2.4, 4.0, 0.3), 0.006));
    assert!(rig.text().contains("cup.scene.json"));

    rig.key(Key::Y);
    let ground = rig.screen(DVec3::new(-1.1, 0.0, 2.4));
    assert_eq!(drop_file(&mut rig, "cup.obj", ground), vec3(-1.0, 0.0, 2.5));
}
