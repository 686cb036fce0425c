//! Lights and shadows on a grey floor.

use bevy::prelude::*;
use maquette::prelude::*;
use serde_json::{Value, json};

use crate::stage::*;

/// A floor, and a block three metres above its middle.
fn floor_and_block() -> Vec<Value> {
    vec![
        model(2, json!({"path": "resource://plane.obj"}), [0.0; 3], [4.0; 3]),
        model(3, json!({"path": "resource://cube.obj"}), [0.0, 3.0, 0.0], [0.4; 3]),
    ]
}

fn no_ambient() -> Value {
    light(4, json!({"intensity": 0}), [0.0; 3], [0.0; 3])
}

/// Whether the floor is lit at each corner of a rectangle about its middle, but for the one at `x` and `z`.
fn is_shadow_at(picture: &Picture, x: f32, z: f32) -> bool {
    picture.light(x, z) < 0.05 && [(-x, z), (x, -z), (-x, -z)].iter().all(|&(x, z)| picture.light(x, z) > 0.4)
}

#[test]
#[ignore = "needs a renderer"]
fn a_suns_shadow_falls_along_its_z_and_a_disabled_sun_is_dark() {
    // These angles turn +Z to (-0.344, -0.788, 0.510), which from the block meets the floor at (-1.31, 1.94).
    let sun = light(
        5,
        json!({"lightType": "Directional", "intensity": 3, "castShadows": true}),
        [0.0; 3],
        [52.0, -34.0, 0.0],
    );
    let group = json!({"id": 6, "children": [sun]});
    let mut stage = Stage::new(&[floor_and_block(), vec![no_ambient(), group]].concat(), &[]);
    let picture = stage.until(|picture| is_shadow_at(picture, -1.31, 1.94));
    assert!(picture.light(3.0, 3.0) < 0.9, "a sun of 3 must not burn out a grey floor");

    stage.enable(6, false);
    stage.until_row(&[Tint::Black; 5]);
    stage.node(6).insert(Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI)));
    stage.until_row(&[Tint::Black; 5]);
    stage.enable(6, true);
    stage.until(|picture| is_shadow_at(picture, 1.31, -1.94));

    if let LightNode::Directional(sun) = &mut *stage.node(5).get_mut().unwrap() {
        (sun.cast_shadows, sun.color) = (false, [1.0, 0.0, 0.0]);
    }
    stage.until(|picture| picture.tint(1.31, -1.94) == Tint::Red);
}

#[test]
#[ignore = "needs a renderer"]
fn each_kind_of_light_shines_as_the_file_is_saved() {
    let with = |lamp| [floor_and_block(), vec![no_ambient(), lamp]].concat();
    let mut stage = Stage::new(&with(light(5, json!({"color": [0, 1, 0], "intensity": 0.5}), [0.0; 3], [0.0; 3])), &[]);
    stage.until_row(&[Tint::Green; 5]);
    stage.node(5).insert(Visibility::Hidden);
    stage.until_row(&[Tint::Black; 5]);
    stage.node(5).insert(Visibility::Inherited);
    let floor = stage.node(2).id();

    // From twice the block's height, its shadow falls as far beyond it as the lamp stands before it.
    for (kind, x) in [("Point", 1.5), ("Spot", -1.5)] {
        let props = json!({"lightType": kind, "intensity": 150, "range": 50, "castShadows": true, "spotAngle": 1});
        stage.write(SCENE, scene(&with(light(5, props, [x, 6.0, 1.5], [90.0, 0.0, 0.0]))));
        stage.until(|picture| is_shadow_at(picture, -x, -1.5));
    }
    let narrow = json!({"lightType": "Spot", "color": [0, 0, 1], "intensity": 5, "spotAngle": 0.3});
    stage.write(SCENE, scene(&with(light(5, narrow, [3.2, 2.0, 0.0], [90.0, 0.0, 0.0]))));
    stage.until_row(&[Tint::Black, Tint::Black, Tint::Black, Tint::Black, Tint::Blue]);
    stage.enable(5, false);
    stage.until_row(&[Tint::Black; 5]);
    assert_eq!(stage.node(2).id(), floor);
}

#[test]
#[ignore = "needs a renderer"]
fn numbers_that_no_renderer_could_take_do_not_stop_the_game() {
    let mut stage = Stage::new(&floor_and_block(), &[]);
    stage.until_row(&[Tint::Grey]);
    let floats = ["intensity", "range", "shadowBias", "spotAngle", "spotSoftness", "splitLambda", "fov", "near", "far"];
    for (round, odd) in [json!(0), json!(-1e30), json!("NaN"), json!("Infinity")].into_iter().enumerate() {
        let kinds = [("Light", "Directional"), ("Light", "Point"), ("Light", "Spot"), ("Model", ""), ("Camera", "")];
        let nodes = kinds.into_iter().flat_map(|(key, kind)| {
            let plain =
                json!({"lightType": kind, "castShadows": true, "path": "resource://cube.obj", "shadowMapSize": 1});
            let mut props = plain.clone();
            floats.iter().for_each(|&field| props[field] = odd.clone());
            let posed = |part: &str| json!({"type": key, "props": plain, "transform": {part: [odd, odd, odd]}});
            [json!({"type": key, "props": props}), posed("position"), posed("euler"), posed("scale")]
        });
        for (at, mut node) in nodes.enumerate() {
            let id = (100 * (round + 1) + at) as u32;
            (node["id"], node["main"]) = (id.into(), true.into());
            let (scene, text) = (stage.scene(), scene(&[floor_and_block(), vec![node]].concat()));
            let replace = maquette::document::Edit::Replace(std::sync::Arc::new(text.parse().unwrap()));
            stage.app.world_mut().edit_scene(scene, |scene| scene.apply(replace)).unwrap().0.unwrap();
            (0..2).for_each(|_| stage.app.update());
        }
    }
    stage.write(
        SCENE,
        scene(&[floor_and_block(), vec![light(5, json!({"color": [0, 1, 0]}), [0.0; 3], [0.0; 3])]].concat()),
    );
    stage.until_row(&[Tint::Green; 3]);
}
