//! A running world that follows edits: what changes in it, and what stays.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use maquette_document::{Edit, NodeId, Place};
use maquette_runtime::{Placeholder, SceneWorld, SpatialNode};

use crate::{game::*, support::*};

const YARD: &str = r#"{"id": 0, "name": "Yard", "children": [
    {"id": 1, "name": "Player"},
    {"id": 2, "name": "Door", "type": "Enemy", "transform": {"position": [1, 0, 0]},
     "props": {"hp": 7, "home": {"$node": 3}, "loot": [{"owner": {"$node": 3}}, {"owner": {"$node": 1}}],
               "foes": {"near": {"$node": 3}, "far": {"$node": 1}}},
     "components": [{"type": "Lock", "data": {"key": {"$node": 3}}}, {"type": "Follow", "data": {"$node": 1}}],
     "children": [{"id": 3, "name": "Hinge"}]}]}"#;

#[test]
fn a_duplicate_refers_to_its_own_children_and_to_the_same_outsiders_whichever_build_made_it() {
    for has_types in [true, false] {
        let mut stage = Stage::new(build(|_| has_types), YARD);
        stage.edit("2", Edit::duplicate);
        let stage = if has_types { stage } else { Stage::new(game(), &stage.text()) };
        let [player, _, door] = stage.get::<Children>("0")[..] else { panic!("{}", stage.text()) };
        let (door, hinge) = (stage.world.entity(door), stage.world.get::<Children>(door).unwrap()[0]);
        assert_ne!(hinge, stage.find("3"));
        let enemy = door.get::<Enemy>().unwrap();
        assert_eq!([enemy.home.unwrap(), enemy.loot[0].owner, enemy.foes["near"]], [hinge; 3]);
        assert_eq!([enemy.loot[1].owner, enemy.foes["far"]], [player; 2]);
        assert_eq!((door.get(), door.get()), (Some(&Lock { key: hinge }), Some(&Follow(player))));
    }
}

#[test]
fn a_reload_changes_only_what_changed_in_the_file() {
    let mut stage = Stage::new(game(), YARD);
    let door = stage.find("2");
    stage.change("2", |enemy: &mut Enemy| (enemy.hp, enemy.mood) = (1, Mood::Hunting(door)));
    stage.change("2", |transform: &mut Transform| transform.scale = Vec3::splat(2.0));
    stage.entity("2").insert(Health { max: 4.0 });
    stage.reload(&YARD.replace(r#""hp": 7"#, r#""hp": 9"#).replace("[1, 0, 0]", "[5, 0, 0]"));

    let enemy = stage.get::<Enemy>("2");
    assert_eq!((stage.find("2"), enemy.hp, &enemy.mood), (door, 9, &Mood::Hunting(door)));
    assert_eq!(*stage.get::<Transform>("2"), Transform::from_xyz(5.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)));
    assert!(stage.has::<Health>("2"));
}

#[test]
fn an_edit_marks_no_other_component_as_changed() {
    let mut stage = Stage::new(game(), YARD);
    stage.world.clear_trackers();
    stage.edit("2", |node| Edit::set(node, "props/hp", 8));
    let door = stage.world.entity(stage.find("2"));
    assert!(door.get_ref::<Enemy>().unwrap().is_changed());
    assert!(!door.get_ref::<Transform>().unwrap().is_changed() && !door.get_ref::<Lock>().unwrap().is_changed());
}

#[test]
fn a_reference_loses_its_target_with_a_removal_and_finds_it_again_with_undo() {
    let mut stage = Stage::new(game(), YARD);
    let remove = Edit::remove(NodeId::from(3));
    let undo = stage.world.edit_scene(stage.id, |scene| scene.apply(remove)).unwrap().0.unwrap().undo;
    assert_eq!((stage.get::<Enemy>("2").home, stage.get::<Lock>("2").key), (None, Entity::PLACEHOLDER));
    stage.check_save(&[]);
    stage.world.edit_scene(stage.id, |scene| scene.undo(undo)).unwrap();
    let hinge = stage.find("3");
    assert_eq!((stage.get::<Enemy>("2").home, stage.get::<Lock>("2").key), (Some(hinge), hinge));
}

#[test]
fn what_the_game_despawned_stays_gone_and_what_it_spawned_stays() {
    let mut stage = Stage::new(game(), YARD);
    let (yard, door) = (stage.find("0"), stage.find("2"));
    stage.world.spawn((Name::new("Smoke"), ChildOf(yard)));
    stage.world.despawn(door);
    stage.edit("2", |node| Edit::set(node, "props/hp", 8));
    stage.edit("2", |node| Edit::add(Place::under(node), "Spatial", "Knob"));
    stage.edit("0", |node| Edit::add(Place::under(node), "Spatial", "Well"));
    assert_eq!(stage.children("0"), ["Player", "Smoke", "Well"]);
    assert!(stage.world.get_entity(stage.find("/Yard/Door/Knob")).is_err());
}

#[test]
fn a_change_of_type_swaps_the_component_and_keeps_the_entity() {
    let mut stage = Stage::new(game(), YARD);
    let (door, enemy) = (stage.find("2"), stage.get::<Enemy>("2").clone());
    stage.edit("2", |node| Edit::change_type(node, "Ghost"));
    assert!(stage.has::<Placeholder>("2") && !stage.has::<Enemy>("2"));
    stage.edit("2", |node| Edit::change_type(node, "Enemy"));
    assert_eq!((stage.get::<Enemy>("2"), stage.has::<Placeholder>("2")), (&enemy, false));
    stage.edit("2", Edit::replace_with_spatial);
    assert!(stage.has::<SpatialNode>("2") && !stage.has::<Enemy>("2") && stage.find("2") == door);
}
