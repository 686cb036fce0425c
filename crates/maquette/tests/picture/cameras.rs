//! Which camera draws, and what it sees.

use bevy::prelude::*;
use maquette::{document::Document, prelude::*};
use serde_json::json;

use crate::stage::*;

#[test]
#[ignore = "needs a renderer"]
fn only_the_main_camera_draws_and_it_follows_its_node() {
    let other = json!({"id": 2, "type": "Camera", "props": {"background": [0, 0, 1, 1]}});
    let block = model(3, json!({"path": "resource://cube.obj"}), [0.0; 3], [1.0; 3]);
    let mut stage = Stage::new(&[other, block], &[]);
    stage.until_row(&[Tint::Black, Tint::Grey, Tint::Black]);

    stage.node(1).get_mut::<Transform>().unwrap().scale = Vec3::splat(0.01);
    stage.node(1).get_mut::<CameraNode>().unwrap().background = [1.0, 0.0, 0.0, 1.0];
    stage.until_row(&[Tint::Red, Tint::Grey, Tint::Red]);
    let mut camera = stage.node(1).into_mut::<CameraNode>().unwrap();
    (camera.perspective, camera.fov) = (true, 5.0);
    stage.until_row(&[Tint::Grey; 3]);

    stage.node(2).insert((MainCamera, Transform::from_xyz(0.0, 50.0, 0.0)));
    stage.until_row(&[Tint::Blue; 3]);
    let world = stage.app.world_mut();
    assert_eq!(world.query::<&Camera>().iter(world).filter(|camera| camera.is_active).count(), 1);
}

#[test]
#[ignore = "needs a renderer"]
fn a_scene_without_a_camera_says_so() {
    let mut stage = Stage::new(&[], &[]);
    let empty = SceneAsset::new(r#"{"type": "Node"}"#.parse::<Document>().unwrap());
    let world = stage.app.world_mut();
    let root = SceneRoot(world.add_asset(empty));
    world.entity_mut(stage.holder).insert(root);
    stage.app.update();
    assert_eq!(logged("nothing shows until"), 1);
}

#[test]
#[ignore = "needs a renderer"]
fn an_environment_map_is_the_sky_and_lights_the_scene() {
    let (red, green, blue) = (Srgba::RED, Srgba::GREEN, Srgba::BLUE);
    let panorama = png(&[blue, blue, red, green, green, blue, blue, blue].map(|color| [color; 8]).concat());
    let props = json!({"environment": "Ciel d'été.PNG", "skybox": true, "fov": 120});
    let camera = json!({"id": 2, "type": "Camera", "main": true, "props": props});
    let ball = model(3, json!({"path": "resource://sphere.obj"}), [0.0, 0.0, -3.0], [1.0; 3]);
    let dark = light(4, json!({"intensity": 0}), [0.0; 3], [0.0; 3]);
    let mut stage = Stage::new(&[camera, ball, dark], &[("étage un/Ciel d'été.PNG", &panorama)]);
    stage.until_row(&[Tint::Red, Tint::Green, Tint::Black, Tint::Green, Tint::Blue]);

    let mut camera = stage.node(2).into_mut::<CameraNode>().unwrap();
    (camera.skybox, camera.irradiance) = (false, true);
    stage.until_row(&[Tint::Black, Tint::Blue, Tint::Black]);
}
