//! Shapes, model files and materials, in a row under an even light.

use bevy::prelude::*;
use maquette::{Drawn, prelude::*};
use serde_json::{Value, json};

use crate::stage::{Tint::*, *};

/// A triangle that faces up and covers the origin.
const OBJ: &str = "mtllib paint.mtl\nusemtl Paint\nv -1 0 1\nv 1 0 1\nv 0 0 -1\nvn 0 1 0\nf 1//1 2//1 3//1\n";

/// A glTF of that triangle. Its first scene has it in red; its default one in green, with a camera.
fn gltf() -> (Value, Vec<u8>) {
    let corners: [f32; 9] = [-1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0, -1.0];
    let mesh = |material: u32| json!({"primitives": [{"attributes": {"POSITION": 0}, "material": material}]});
    let material = |color| json!({"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}});
    let file = json!({
        "asset": {"version": "2.0"},
        "scene": 1,
        "scenes": [{"name": "First", "nodes": [0]}, {"nodes": [1, 2, 3]}],
        "nodes": [{"mesh": 0}, {"mesh": 1}, {"camera": 0}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "meshes": [mesh(0), mesh(1)],
        "materials": [material([1, 0, 0, 1]), material([0, 1, 0, 1])],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 0, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "corners.bin", "byteLength": 36}],
    });
    (file, corners.iter().flat_map(|number| number.to_le_bytes()).collect())
}

fn colored(rgb: [u8; 3]) -> String {
    format!("{:#}", json!({"name": "色", "properties": {"diffuse": rgb}}))
}

/// Models with these props, and the ids from 10 up.
fn row(props: &[Value], files: &[(&str, &[u8])]) -> Stage {
    let place =
        |(at, own): (usize, &Value)| model(10 + at as u32, own.clone(), [column(at, props.len()), 0.0, 0.0], [0.4; 3]);
    let even = light(2, json!({"intensity": 0.5}), [0.0; 3], [0.0; 3]);
    Stage::new(&props.iter().enumerate().map(place).chain([even]).collect::<Vec<_>>(), files)
}

fn cube(material: &str) -> Value {
    json!({"path": "resource://cube.obj", "material": material})
}

#[test]
#[ignore = "needs a renderer"]
fn shapes_follow_their_nodes() {
    let shapes = ["cube", "plane", "sphere", "cylinder"].map(|name| json!({"path": format!("resource://{name}.obj")}));
    let mut stage = row(&shapes, &[("materials/Red.mat.json", colored([1, 0, 0]).as_bytes())]);
    stage.until_row(&[Grey; 4]);

    stage.node(10).get_mut::<ModelNode>().unwrap().material = Some("Red".into());
    stage.enable(11, false);
    stage.node(12).remove::<ModelNode>();
    stage.node(13).insert(Visibility::Hidden);
    stage.until_row(&[Red, Black, Black, Black]);
    stage.enable(11, true);
    stage.node(12).insert(ModelNode { path: AssetRef::new("resource://cube.obj"), ..default() });
    stage.until_row(&[Red, Grey, Grey, Black]);

    stage.app.world_mut().despawn(stage.holder);
    let world = stage.app.world_mut();
    assert_eq!(world.query::<&Drawn>().iter(world).count(), 0);
}

#[test]
#[ignore = "needs a renderer"]
fn model_files_are_drawn_without_their_equipment_and_are_never_captured() {
    let (gltf, corners) = gltf();
    let paths = ["Deux scènes.GLTF", "Deux scènes.GLTF#First", "三角.Obj"].map(|path| json!({"path": path}));
    let painted = json!({"path": "Deux scènes.GLTF", "material": "Blue"});
    let mut stage = row(
        &[&paths[..], &[painted]].concat(),
        &[
            ("étage un/Deux scènes.GLTF", gltf.to_string().as_bytes()),
            ("étage un/corners.bin", &corners),
            ("étage un/三角.Obj", OBJ.as_bytes()),
            ("étage un/paint.mtl", b"newmtl Paint\nKd 1 0 0\n"),
            ("materials/Blue.mat.json", colored([0, 0, 1]).as_bytes()),
        ],
    );
    stage.until_row(&[Green, Red, Red, Blue]);
    let scene = stage.scene();
    let world = stage.app.world_mut();
    assert_eq!(world.query::<AnyOf<(&Camera, &PointLight)>>().iter(world).count(), 1);
    let capture = world.capture(scene).unwrap();
    assert!(capture.is_empty() && capture.report.is_empty(), "{capture:?}");

    // Mirrored, they still face up. The last one tells that the frame is a new one.
    (10..13).for_each(|id| stage.node(id).get_mut::<Transform>().unwrap().scale.x *= -1.0);
    stage.enable(13, false);
    stage.until_row(&[Green, Red, Red, Black]);
    stage.write("étage un/三角.Obj", OBJ.replace("usemtl Paint\n", ""));
    stage.until_row(&[Green, Red, Grey, Black]);
}

#[test]
#[ignore = "needs a renderer"]
fn what_is_missing_or_broken_shows_a_stand_in_and_one_message() {
    let paths = ["absent.obj", "absent.obj", "torn.glb", "teapot.fbx", "resource://torus.obj"];
    let models = paths.map(|path| json!({"path": path}));
    let faded = br#"{"properties": {"diffuse": [0, 1, 0]}, "textures": {"diffuse": {"path": "faded.png"}}}"#;
    let mut stage = row(
        &[&models[..], &[cube("Unheard"), cube("Garbled"), cube("Faded")]].concat(),
        &[("étage un/torn.glb", b"glTF"), ("materials/Garbled.mat.json", b"{"), ("materials/Faded.mat.json", faded)],
    );
    stage.until_row(&[Pink, Pink, Pink, Pink, Pink, Grey, Grey, Green]);
    for name in ["absent.obj", "torn.glb", "teapot.fbx", "torus.obj", "Unheard", "Garbled", "faded.png"] {
        assert_eq!(logged(name), 1, "{name}:\n{}", log());
    }

    stage.write("étage un/absent.obj", OBJ.replace("usemtl Paint\n", ""));
    stage.write("materials/Garbled.mat.json", colored([0, 0, 1]));
    stage.write("materials/faded.png", png(&[Srgba::BLACK]));
    stage.until(|picture| picture.light(column(7, 8), 0.0) < 0.15);
    stage.until(|picture| [0, 1, 6].map(|at| picture.tint(column(at, 8), 0.0)) == [Grey, Grey, Blue]);
}

#[test]
#[ignore = "needs a renderer"]
fn materials_are_read_as_people_save_them() {
    let windows = format!("\u{feff}{}", colored([1, 0, 0]).replace('\n', "\r\n").replace("  ", "\t"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let textured = json!({"textures": {"diffuse": {"path": "asset://mes images/Herbe été.PNG", "colorSpace": "sRGB"}}});
    let mut stage = row(
        &["Brique brûlée", "壁/красный", "Grass", "Sign", "Lamp"].map(cube),
        &[
            ("materials/Brique brûlée.mat.json", windows.as_bytes()),
            ("materials/壁/красный.mat.json", &utf16),
            ("materials/Grass.mat.json", textured.to_string().as_bytes()),
            ("mes images/Herbe été.PNG", &png(&[Srgba::GREEN])),
            ("materials/Sign.mat.json", br#"{"properties": {"color": [0, 0, 1, 1]}, "type": "Unlit"}"#),
            ("materials/Lamp.mat.json", br#"{"properties": {"diffuse": [0, 0, 0], "emission": [0, 1, 0, 0.5]}}"#),
        ],
    );
    stage.until_row(&[Red, Red, Green, Blue, Green]);
    stage.enable(2, false);
    stage.until_row(&[Black, Black, Black, Blue, Green]);
}

#[test]
#[ignore = "needs a renderer"]
fn a_gltf_that_animates_a_material_is_drawn_and_reloads() {
    let (mut gltf, corners) = gltf();
    let pointer = json!({"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}});
    let channel = json!({"sampler": 0, "target": {"path": "pointer", "extensions": pointer}});
    gltf["animations"] = json!([{"channels": [channel], "samplers": [{"input": 0, "output": 0}]}]);
    let text = gltf.to_string();
    let text = format!("{text:<0$}", text.len().next_multiple_of(4));
    let [whole, chunk] = [text.len() + 20, text.len()].map(|length| (length as u32).to_le_bytes());
    let glb = [b"glTF\x02\0\0\0", &whole[..], &chunk, b"JSON", text.as_bytes()].concat();
    let files = [("étage un/a.gltf", text.as_bytes()), ("étage un/a.glb", &glb), ("étage un/corners.bin", &corners)];
    let mut stage = row(&[json!({"path": "a.gltf"}), json!({"path": "a.glb#First"})], &files);
    stage.until_row(&[Green, Red]);

    gltf["scene"] = 0.into();
    stage.write("étage un/a.gltf", gltf.to_string());
    stage.until_row(&[Red, Red]);
}

#[test]
#[ignore = "needs a renderer"]
fn a_part_is_plain_until_its_texture_comes() {
    let (mut gltf, corners) = gltf();
    gltf["images"] = json!([{"uri": "late.png"}]);
    gltf["textures"] = json!([{"source": 0}]);
    gltf["materials"][1]["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
    let text = gltf.to_string();
    let files = [("étage un/b.gltf", text.as_bytes()), ("étage un/corners.bin", &corners)];
    let mut stage = row(&[json!({"path": "b.gltf"}), json!({"path": "b.gltf#First"})], &files);
    stage.until_row(&[Grey, Red]);
    stage.write("étage un/late.png", png(&[Srgba::WHITE]));
    stage.until_row(&[Green, Red]);
}
