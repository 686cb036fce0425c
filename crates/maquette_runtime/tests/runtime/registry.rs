//! Registering types: keys, factories, former names, spellings, the catalog, and the built-in types.

use std::any::TypeId;

use bevy_app::App;
use bevy_ecs::{prelude::*, reflect::AppTypeRegistry};
use bevy_reflect::Reflect;
use bevy_transform::prelude::*;
use maquette_document::{Edit, catalog::Shape};
use maquette_runtime::*;

use crate::{game::*, support::*};

#[test]
fn the_listing_has_the_built_in_types_and_then_the_games() {
    let world = game();
    let listed: Vec<_> = world.resource::<NodeTypeRegistry>().node_types().iter().map(NodeTypeInfo::label).collect();
    assert_eq!(listed, ["Empty Node", "Spatial Node", "Camera", "Light", "Model", "Enemy"]);
}

#[test]
fn a_key_gives_its_type_and_a_live_type_gives_its_key() {
    let mut world = game();
    let (enemy, bare) = (world.spawn(Enemy::default()).id(), world.spawn(Health::default()).id());
    let registry = world.resource::<NodeTypeRegistry>();
    assert_eq!(registry.get("Monster").map(NodeTypeInfo::type_id), Some(TypeId::of::<Enemy>()));
    assert!(registry.get("Health").is_none());
    assert_eq!(registry.key_of(TypeId::of::<Health>()), Some("Health"));
    assert_eq!(registry.type_of(world.entity(enemy)).map(NodeTypeInfo::key), Some("Enemy"));
    assert!(registry.type_of(world.entity(bare)).is_none());
}

/// A heavy door.
#[derive(Component, Reflect, Debug, Default, PartialEq)]
struct Door {
    is_locked: bool,
    /// Degrees a second.
    #[reflect(@0.1f32..=90.0f32)]
    swing_speed: f32,
    #[reflect(@Spelled("tintRGB"), @LinearColor)]
    tint: [f32; 3],
    latches: Vec<Latch>,
}

#[derive(Component, Reflect, Debug, Default, PartialEq)]
enum Latch {
    #[default]
    Open,
    Bolt {
        length: u8,
    },
}

#[test]
fn a_mistaken_registration_is_refused_with_its_cause() {
    let mut registry = game().remove_resource::<NodeTypeRegistry>().unwrap();
    let mut refusal = |node_type| registry.register_node(node_type).err().unwrap().to_string();
    let door = |key| NodeType::<Door>::new(key, "Door");
    let twice = "the key `Enemy` is registered twice: for runtime::game::Enemy and for runtime::registry::Door";
    assert_eq!(refusal(door("Enemy")), twice);
    assert!(refusal(door("Monster")).contains("`Monster` is registered twice"));
    assert!(refusal(door("Door").formerly("Camera")).contains("`Camera` is registered twice"));
    assert!(refusal(door("Door").field_formerly("locked", "is_locked")).contains("no field or variant `locked`"));
    assert!(refusal(door("Door").tagged("kind")).contains("cannot be tagged"));

    let again = registry.register_component(ComponentType::<Enemy>::new("Foe")).err();
    assert!(matches!(again, Some(RegistryError::TypeTaken { key, .. }) if key == "Enemy"));
    let managed = registry.register_component(ComponentType::<Transform>::new("Transform")).err();
    assert!(matches!(managed, Some(RegistryError::Managed(_))));
    assert_eq!((registry.node_types().len(), registry.components().len()), (6, 3));
}

#[test]
#[should_panic(expected = "the key `Light` is registered twice")]
fn an_app_panics_at_once_on_a_key_that_is_taken() {
    App::new().register_node(NodeType::<Door>::new("Light", "Door"));
}

#[test]
fn an_absent_field_takes_the_factorys_value_and_stays_absent() {
    let door = || Door { swing_speed: 30.0, ..Door::default() };
    let world = World::new().node(NodeType::with_factory("Door", "Door", door));
    let mut stage = Stage::new(world, r#"{"id": 0, "type": "Door", "props": {"is_locked": true}}"#);
    assert_eq!(*stage.get::<Door>("0"), Door { is_locked: true, ..door() });
    stage.change("0", |door: &mut Door| door.is_locked = false);
    stage.check_save(&[("true", "false")]);
}

const OLD_DOOR: &str = r#"{"id": 0, "type": "Gate", "props": {"locked": true, "swing_speed": 5}}"#;

#[test]
fn a_renamed_field_with_no_former_name_is_a_warning_and_is_kept() {
    let mut stage = Stage::new(World::new().node(NodeType::<Door>::new("Gate", "Door")), OLD_DOOR);
    assert_eq!((stage.get::<Door>("0").is_locked, stage.codes()), (false, vec!["unknown-field"]));
    assert!(!stage.scene().diagnostics()[0].is_error());
    stage.change("0", |door: &mut Door| door.swing_speed = 6.0);
    stage.check_save(&[("5", "6")]);
}

#[test]
fn former_names_are_read_and_the_file_keeps_its_spelling() {
    let door = NodeType::<Door>::new("Door", "Door").formerly("Gate").field_formerly("is_locked", "locked");
    let door = door.nested_formerly::<Latch>("Bolt", "Bar").nested_formerly::<Latch>("length", "size");
    let latch = ComponentType::<Latch>::new("Latch").formerly("Catch").variant_formerly("Open", "Free");
    let text = r#"{"id": 0, "type": "Gate", "props": {"locked": true, "latches": ["Free", {"Bar": {"size": 2}}]},
                   "components": [{"type": "Catch", "data": {"Bar": {"size": 3}}}]}"#;
    let mut stage = Stage::new(World::new().node(door).part(latch), text);
    let latches = vec![Latch::Open, Latch::Bolt { length: 2 }];
    assert_eq!(*stage.get::<Door>("0"), Door { is_locked: true, latches, ..Door::default() });
    assert_eq!((stage.get::<Latch>("0"), stage.codes()), (&Latch::Bolt { length: 3 }, vec![]));

    stage.change("0", |door: &mut Door| door.is_locked = false);
    stage.entity("0").insert(Latch::Bolt { length: 4 });
    stage.check_save(&[("true", "false"), ("3", "4")]);
}

#[test]
fn fields_can_be_in_camel_case_and_an_enum_flattened_under_a_tag() {
    let door = NodeType::<Door>::new("Door", "Door").camel_case();
    let mut world = World::new().node(door).part(ComponentType::<Latch>::new("Latch").tagged("kind"));
    let entity = world.spawn((Door { swing_speed: 2.0, ..Door::default() }, Latch::Bolt { length: 3 })).id();
    let text = capture_tree(&mut world, &[entity]).text;
    let stage = Stage::new(world, &text);
    assert_eq!(
        stage.value("0", "props"),
        r#"{ "isLocked": false, "swingSpeed": 2, "tintRGB": [0, 0, 0], "latches": [] }"#
    );
    assert_eq!(stage.value("0", "components/Latch"), r#"{ "kind": "Bolt", "length": 3 }"#);
    assert_eq!((stage.get::<Door>("0").swing_speed, stage.get::<Latch>("0")), (2.0, &Latch::Bolt { length: 3 }));
}

#[test]
fn the_catalog_has_labels_docs_defaults_ranges_and_former_names() {
    let door = NodeType::with_factory("Door", "Heavy door", || Door { swing_speed: 30.0, ..Door::default() });
    let catalog = World::new().node(door.formerly("Gate").field_formerly("is_locked", "locked")).scene_catalog();
    let entry = catalog.node("Gate").unwrap();
    assert_eq!([&entry.key, &entry.label, &entry.docs], ["Door", "Heavy door", "A heavy door."]);
    assert_eq!(entry.default.as_json().get("swing_speed").unwrap().text(), "30");
    let [locked, speed, tint, _] = catalog.fields(Some(&entry.shape)) else { panic!("{entry:?}") };
    assert_eq!((&locked.shape, &locked.former), (&Shape::Bool, &vec!["locked".to_owned()]));
    assert_eq!((speed.range, speed.docs.as_str()), (Some([0.1, 90.0]), "Degrees a second."));
    assert_eq!((tint.name.as_str(), tint.color), ("tintRGB", true));
}

#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component)]
struct Burning {
    seconds: u8,
}

#[test]
fn any_reflected_component_loads_under_its_type_path_and_is_saved_where_the_file_has_it() {
    let mut world = World::new();
    world.get_resource_or_init::<AppTypeRegistry>().write().register::<(Burning, Transform)>();
    let text = r#"{"id": 0, "components": [{"type": "runtime::registry::Burning", "data": {"seconds": 3}},
        {"type": "bevy_transform::components::transform::Transform", "data": {"scale": [2, 2, 2]}}],
        "children": [{"id": 1}]}"#;
    let mut stage = Stage::new(world, text);
    assert_eq!((stage.get("0"), stage.get("0")), (&Burning { seconds: 3 }, &Transform::IDENTITY));
    assert_eq!(stage.codes(), ["wrong-value"]);

    let field = "components/runtime::registry::Burning/seconds";
    stage.edit("0", |node| Edit::set(node, field, 4));
    stage.change("0", |burning: &mut Burning| burning.seconds += 1);
    stage.check_save(&[(r#""seconds": 4"#, r#""seconds": 5"#)]);
    stage.entity("1").insert(Burning { seconds: 1 });
    assert_eq!(stage.save(), [CaptureNote::TypeLeftOut { type_path: "runtime::registry::Burning" }]);
    assert_eq!(stage.value("1", "components"), "");
}

#[test]
fn the_built_in_types_have_their_props_and_defaults() {
    let mut world = World::new();
    let lights = [
        LightNode::default(),
        LightNode::Directional(default()),
        LightNode::Point(default()),
        LightNode::Spot(default()),
    ];
    let mut roots = vec![world.spawn(CameraNode::default()).id()];
    roots.push(world.spawn(ModelNode { path: AssetRef::new("levels/a.glb"), ..default() }).id());
    roots.extend(lights.map(|light| world.spawn(light).id()));
    let text = capture_tree(&mut world, &roots).text;
    let stage = Stage::new(world, &text);
    let shadows = |range, bias, size, kernel| {
        format!(
            r#""color": [1, 1, 1], "intensity": 1, "range": {range}, "castShadows": false, "shadowBias": {bias},
               "shadowNormalBias": 0.3, "shadowMapSize": {size}, "shadowPCFKernel": {kernel}"#
        )
    };
    let expected = [
        r#"{"fov": 45, "near": 0.1, "far": 100, "perspective": true, "orthographicSize": 5, "background": [0, 0, 0, 1],
            "skybox": false, "irradiance": false, "irradianceIntensity": 1, "environment": null}"#
            .to_owned(),
        r#"{"path": "a.glb", "layer": 0, "material": null}"#.to_owned(),
        r#"{"lightType": "Ambient", "color": [1, 1, 1], "intensity": 0.1}"#.to_owned(),
        format!(
            r#"{{"lightType": "Directional", {}, "cascadeCount": 4, "splitLambda": 0.7}}"#,
            shadows(50, 0.002, 2048, 2)
        ),
        format!(r#"{{"lightType": "Point", {}}}"#, shadows(10, 0.005, 1024, 1)),
        format!(r#"{{"lightType": "Spot", {}, "spotAngle": 0.5, "spotSoftness": 0.2}}"#, shadows(10, 0.002, 2048, 1)),
    ];
    for (id, props) in (1..).zip(expected) {
        assert_eq!(stage.value(&format!("{id}"), "props"), json(&props).as_json().to_inline().to_string());
    }
}

fn default<T: Default>() -> T {
    T::default()
}

#[test]
fn a_light_keeps_the_props_of_its_other_kinds() {
    let text = r#"{"id": 0, "type": "Light", "props": {"spotAngle": 1.0, "lightType": "Point", "range": 3}}"#;
    let mut stage = Stage::new(World::new(), text);
    assert_eq!(*stage.get::<LightNode>("0"), LightNode::Point(PointProps { range: 3.0, ..default() }));
    stage.edit("0", |node| Edit::set(node, "props/lightType", json("\"Spot\"")));
    assert_eq!(*stage.get::<LightNode>("0"), LightNode::Spot(SpotProps { range: 3.0, spot_angle: 1.0, ..default() }));

    let sun = LightNode::Directional(default());
    stage.entity("0").insert(sun.clone());
    stage.save();
    assert_eq!(stage.value("0", "props/spotAngle"), "1.0");
    assert_eq!(*Stage::new(World::new(), &stage.text()).get::<LightNode>("0"), sun);
}

#[derive(Component, Reflect, Default)]
#[require(Health { max: 50.0 }, ModelNode)]
struct Boss;

#[test]
fn a_required_component_is_saved_only_where_it_differs_from_what_loading_gives() {
    let text = r#"{"id": 0, "type": "Boss", "children": [
        {"id": 1, "type": "Boss", "components": [{"type": "Health", "data": {"max": 7}}]}]}"#;
    let mut stage = Stage::new(game().node(NodeType::<Boss>::new("Boss", "Boss")), text);
    assert_eq!([stage.get::<Health>("0").max, stage.get::<Health>("1").max], [50.0, 7.0]);
    stage.check_save(&[]);

    stage.entity("0").insert(Health::default());
    stage.change("1", |model: &mut ModelNode| model.layer = 2);
    assert!(matches!(&stage.save()[..], [CaptureNote::SecondType { key, .. }] if key == "Model"));
    assert_eq!(stage.value("0", "components/Health"), r#"{ "max": 0 }"#);
}
