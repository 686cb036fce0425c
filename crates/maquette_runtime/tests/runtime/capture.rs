//! Capturing what a game changed in a loaded scene.

use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_math::Quat;
use bevy_transform::prelude::*;
use maquette_document::Edit;
use maquette_runtime::*;

use crate::{game::*, support::*};

const TREE: &str = r#"{
  "id": 0,
  "name": "P",
  "children": [
    {"id": 1, "name": "a", "type": "Enemy", "props": {"hp": 1e1, "home": {"$node": 2}, "rage": 0.50}},
    {"id": 2, "name": "b", "components": [{"type": "Health", "data": {"max": 5}}, {"type": "Odd", "data": 1.0}]},
    {"id": 3, "name": "c", "transform": {"position": [1.0, 2.50, 0]}, "children": [{"id": 4, "name": "d"}]}
  ]
}"#;

const LIST: &str = r#"{"entities": [
  {"fileLocalId": 0, "name": "P"},
  {"fileLocalId": 1, "name": "a", "parentFileLocalId": 0},
  {"fileLocalId": 2, "name": "b", "parentFileLocalId": 0},
  {"fileLocalId": 3, "name": "c", "parentFileLocalId": 0},
  {"fileLocalId": 4, "name": "d", "parentFileLocalId": 3}
]}"#;

fn saved(stage: &mut Stage) -> Stage {
    assert_eq!(stage.save(), []);
    Stage::new(game(), &stage.text())
}

#[test]
fn a_changed_value_changes_its_token_alone() {
    let mut stage = Stage::new(game(), TREE);
    stage.change("1", |enemy: &mut Enemy| enemy.hp = 3);
    stage.change("2", |health: &mut Health| health.max = 0.1);
    stage.change("3", |transform: &mut Transform| transform.translation.z = -0.3);
    stage.check_save(&[("1e1", "3"), (r#""max": 5"#, r#""max": 0.1"#), ("2.50, 0]", "2.50, -0.3]")]);
}

#[test]
fn a_capture_changes_nothing_until_it_is_committed_and_can_be_undone() {
    let mut stage = Stage::new(game(), TREE);
    stage.change("1", |enemy: &mut Enemy| enemy.hp = 3);
    let capture = stage.world.capture(stage.id).unwrap();
    assert_eq!(stage.text(), TREE);
    let undo = stage.world.commit_capture(stage.id, capture).unwrap().undo;
    stage.world.edit_scene(stage.id, |scene| scene.undo(undo)).unwrap();
    assert_eq!((stage.text(), stage.get::<Enemy>("1").hp), (TREE.to_owned(), 10));
}

#[test]
fn angles_stay_as_they_were_typed_until_the_node_turns() {
    for angles in ["[90, 30, 0]", "[-30, 180, 0]", "[0, 450, 0]"] {
        let text = format!(r#"{{"id": 0, "type": "Node", "transform": {{"position": [7, 0, 0], "euler": {angles}}}}}"#);
        let mut stage = Stage::new(game(), &text);
        stage.change("0", |transform: &mut Transform| transform.translation.x = 8.0);
        stage.check_save(&[("7", "8")]);

        stage.change("0", |transform: &mut Transform| transform.rotate_y(0.25));
        let turned: Quat = stage.get::<Transform>("0").rotation;
        assert!(saved(&mut stage).get::<Transform>("0").rotation.dot(turned).abs() > 1.0 - 1e-6);
    }
}

#[test]
fn one_reordered_sibling_is_one_move_and_loads_in_order_among_recycled_entities() {
    for (text, (moved, index, order)) in [TREE, LIST]
        .into_iter()
        .flat_map(|text| [("3", 0, ["c", "a", "b"]), ("1", 2, ["b", "c", "a"])].map(|case| (text, case)))
    {
        let mut stage = Stage::new(game(), text);
        let moved = stage.find(moved);
        stage.entity("0").insert_child(index, moved);
        let Edit::Batch(edits) = stage.world.capture(stage.id).unwrap().edit else { panic!() };
        let key = stage.scene().table().key(moved).unwrap();
        assert!(matches!(&edits[..], [Edit::Move { node, .. }] if *node == key.into()), "{edits:?}");
        stage.save();

        let (mut world, text) = (game(), stage.text());
        let used: Vec<_> = (0..2000).map(|_| world.spawn_empty().id()).collect();
        used.into_iter().for_each(|entity| _ = world.despawn(entity));
        assert_eq!(Stage::new(world, &text).children("0"), order);
    }
}

#[test]
fn a_parent_and_its_child_can_change_places() {
    for text in [TREE, LIST] {
        let mut stage = Stage::new(game(), text);
        let [root, child] = ["0", "4"].map(|node| stage.find(node));
        stage.entity("4").insert(ChildOf(root));
        stage.entity("3").insert(ChildOf(child));
        let loaded = saved(&mut stage);
        assert_eq!((loaded.children("0"), loaded.children("4")), (vec!["a", "b", "d"], vec!["c"]));
        assert_eq!(loaded.get::<Transform>("3"), stage.get::<Transform>("3"));
    }
}

#[test]
fn a_despawned_node_is_removed_and_references_to_it_are_cleared_and_reported() {
    let mut stage = Stage::new(game(), TREE);
    stage.entity("2").despawn();
    let report = stage.save();
    let expected =
        "`Enemy` of /P/a of scene 0 refers to /P/b of scene 0, which is gone or not saved; it is saved as null";
    assert_eq!(report.iter().map(ToString::to_string).collect::<Vec<_>>(), [expected]);
    assert_eq!(stage.value("1", "props"), r#"{ "hp": 1e1, "home": null, "rage": 0.50 }"#);
    assert!(stage.scene().find("2").is_err());
}

#[test]
fn a_node_that_outlives_its_parent_is_kept_wherever_it_is() {
    let mut stage = Stage::new(game(), TREE);
    let hand = stage.world.spawn_empty().id();
    stage.entity("4").insert(ChildOf(hand));
    assert!(matches!(stage.save()[..], [CaptureNote::PlaceKept { .. }]));
    assert_eq!(stage.text(), TREE);
    stage.entity("3").despawn();
    stage.save();
    assert_eq!(stage.value("/P/d", "transform/position"), "[1, 2.5, 0]");
}

#[test]
fn a_tree_whose_root_is_despawned_is_refused() {
    let mut stage = Stage::new(game(), TREE);
    stage.entity("0").despawn();
    assert_eq!(stage.world.capture(stage.id).unwrap_err(), CaptureError::Despawned("/P".into()));
}

#[test]
fn components_come_and_go_and_unknown_ones_stay() {
    let mut stage = Stage::new(game(), TREE);
    let target = stage.find("4");
    stage.entity("2").remove::<Health>().insert(Follow(target));
    stage.save();
    let expected = r#"[{ "type": "Odd", "data": 1.0 }, { "type": "Follow", "data": { "$node": 4 } }]"#;
    assert_eq!(stage.value("2", "components"), expected);
}

#[test]
fn a_node_takes_the_type_that_its_entity_has_now() {
    let mut stage = Stage::new(game(), TREE);
    stage.entity("1").remove::<Enemy>().insert(SpatialNode);
    stage.entity("4").insert(Enemy { hp: 2, ..Enemy::default() });
    let loaded = saved(&mut stage);
    assert!(loaded.has::<SpatialNode>("1") && loaded.get::<Enemy>("4").hp == 2);
    assert_eq!(loaded.value("1", "props/rage"), "0.50");

    stage.entity("4").insert(CameraNode::default());
    assert!(matches!(&stage.save()[..], [CaptureNote::SecondType { key, .. }] if key == "Camera"));
}

#[test]
fn entities_made_in_code_join_the_scene_with_references_both_ways() {
    for text in [TREE, LIST] {
        let mut stage = Stage::new(game(), text);
        let [root, c] = ["0", "3"].map(|node| stage.find(node));
        let camp = stage.world.spawn((Name::new("Camp"), ChildOf(root))).id();
        let enemy = Enemy { home: Some(c), ..Enemy::default() };
        let orc = stage.world.spawn((Name::new("Orc"), enemy, Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(camp))).id();
        stage.world.spawn((Name::new("Health bar"), ChildOf(orc)));
        stage.entity("3").insert(Follow(orc));

        let loaded = saved(&mut stage);
        assert_eq!((stage.find("/P/Camp/Orc"), stage.world.get(orc)), (orc, Some(&stage.id)));
        assert_eq!(loaded.get::<Follow>("3").0, loaded.find("/P/Camp/Orc"));
        assert_eq!(loaded.get::<Enemy>("/P/Camp/Orc").home, Some(loaded.find("3")));
        assert_eq!(loaded.get::<Transform>("/P/Camp/Orc").translation.x, 1.0);
        assert_eq!(loaded.children("/P/Camp/Orc"), [""; 0]);

        stage.edit("3", Edit::remove);
        assert_eq!(stage.get::<Enemy>("/P/Camp/Orc").home, None);
    }
}

#[test]
fn an_entity_with_the_scenes_id_joins_the_top_level_of_a_list() {
    let mut stage = Stage::new(game(), LIST);
    let parent = ChildOf(stage.scene().options().parent.unwrap());
    stage.world.spawn((Name::new("Guest"), SpatialNode, parent.clone()));
    stage.world.spawn((Name::new("Member"), stage.id, parent));
    let loaded = saved(&mut stage);
    assert!(loaded.scene().find("/Member").is_ok() && loaded.scene().find("/Guest").is_err());
}

#[test]
fn a_node_that_is_not_saved_stays_as_it_is_written() {
    let mut stage = Stage::new(game(), TREE);
    let root = stage.find("0");
    stage.entity("3").insert((NotSaved, Transform::IDENTITY));
    stage.entity("4").insert(Health::default());
    stage.world.spawn((Enemy::default(), NotSaved, ChildOf(root)));
    stage.check_save(&[]);
}

#[test]
fn bevys_own_disabled_is_saved_on_the_topmost_node_that_has_it() {
    let mut stage = Stage::new(game(), TREE);
    stage.entity("3").insert_recursive::<Children>(Disabled);
    stage.save();
    assert_eq!([stage.value("3", "enabled"), stage.value("4", "enabled")], ["false", ""]);
}

#[test]
fn the_camera_that_the_world_looks_through_is_the_main_one() {
    let text = r#"{"id": 0, "children": [{"id": 1, "type": "Camera"}, {"id": 2, "type": "Camera"}]}"#;
    let mut stage = Stage::new(game(), text);
    let second = stage.find("2");
    stage.entity("0").insert_child(0, second);
    assert!(saved(&mut stage).has::<MainCamera>("1"));

    stage.entity("1").remove::<MainCamera>();
    stage.entity("2").insert(MainCamera);
    stage.save();
    assert_eq!([stage.value("1", "main"), stage.value("2", "main")], ["", "true"]);
    assert_eq!(stage.scene().main_camera(), Some(second));
}

#[test]
fn a_reference_into_another_scene_is_refused_naming_both_ends() {
    let other = Stage::new(game(), LIST);
    let (foreign, mut stage) = (other.find("4"), Stage::new(other.world, TREE));
    stage.entity("2").insert(Follow(foreign));
    let refusal = stage.world.capture(stage.id).unwrap_err().to_string();
    assert_eq!(refusal, "`Follow` of /P/b of scene 1 refers to /P/c/d of scene 0, which is in another scene");
}

#[test]
fn a_scene_that_is_loaded_beneath_a_node_is_no_part_of_it() {
    let mut stage = Stage::new(game(), TREE);
    let (scene, parent) = (stage.scene().resolved().clone(), Some(stage.find("4")));
    stage.world.load_scene(scene, SpawnOptions { parent, names: false });
    stage.check_save(&[]);
}

#[test]
fn a_change_that_a_damaged_file_cannot_take_is_reported_and_costs_no_other() {
    let mut stage = Stage::new(game(), &LIST.replace(r#""fileLocalId": 2"#, r#""fileLocalId": 1"#));
    let twin = stage.find("/P/b");
    stage.entity("4").insert((ChildOf(twin), Follow(twin), Name::new("e")));
    let report = stage.save();
    assert!(
        matches!(report[..], [CaptureNote::ChangeRefused { .. }, CaptureNote::ReferenceCleared { .. }]),
        "{report:?}"
    );
    assert_eq!(stage.value("/P/c/e", "components/Follow"), "null");
}
