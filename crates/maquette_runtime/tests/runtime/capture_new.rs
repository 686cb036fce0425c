//! Writing entities that were made in code as a new scene.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use maquette_document::{Layout, Origin};
use maquette_runtime::*;

use crate::{game::*, support::*};

#[test]
fn a_first_capture_numbers_its_nodes_in_hierarchy_order() {
    for layout in [Layout::Tree, Layout::List] {
        let mut world = game();
        let [c, b, a] = ["C", "B", "A"].map(|name| world.spawn(Name::new(name)).id());
        world.entity_mut(a).insert((Follow(b), Transform::from_xyz(1.0, 2.0, 3.0))).add_children(&[b, c]);
        world.entity_mut(c).insert((CameraNode::default(), MainCamera));
        world.set_node_enabled(b, false);
        let new = world.capture_new(&[a], "Camp", layout, &Origin::default()).unwrap();
        assert_eq!(new.report, []);

        let mut stage = Stage::new(game(), &new.text);
        let document = stage.scene().resolved().document();
        assert_eq!((document.layout(), document.name().unwrap()), (layout, "Camp".into()));
        assert!(document.guid().is_some());
        assert_eq!(document.to_house_text(), new.text);
        assert_eq!(["0", "1", "2"].map(|id| stage.get::<Name>(id).as_str()), ["A", "B", "C"]);
        assert_eq!(stage.value("0", "components/Follow"), r#"{ "$node": 1 }"#);
        assert_eq!(*stage.get::<Transform>("0"), Transform::from_xyz(1.0, 2.0, 3.0));
        assert_eq!([stage.value("1", "enabled"), stage.value("2", "main")], ["false", "true"]);
        stage.check_save(&[]);
    }
}

#[test]
fn several_top_level_entities_go_under_a_new_root_in_a_tree_and_each_is_written_once() {
    let mut world = game();
    let [a, b] = ["A", "B"].map(|name| world.spawn(Name::new(name)).id());
    let inner = world.spawn((Name::new("Inner"), ChildOf(a))).id();
    let stage = Stage::new(game(), &capture_tree(&mut world, &[inner, a, b, a]).text);
    assert_eq!((stage.children("/New"), stage.children("/New/A")), (vec!["A", "B"], vec!["Inner"]));
}

#[test]
fn a_reference_to_an_entity_that_is_not_saved_is_null_and_is_reported() {
    let mut world = game();
    let p = world.spawn(Name::new("P")).id();
    let y = world.spawn((Name::new("Y"), NotSaved, ChildOf(p))).id();
    world.spawn((Name::new("X"), Follow(y), ChildOf(p)));
    let new = capture_tree(&mut world, &[p]);
    let [CaptureNote::ReferenceCleared { holder, target, .. }] = &new.report[..] else { panic!("{:?}", new.report) };
    assert!(holder.contains('X') && target.contains('Y'));

    let stage = Stage::new(world, &new.text);
    assert_eq!((stage.children("/P"), stage.get("/P/X")), (vec!["X"], &Follow(Entity::PLACEHOLDER)));
}

#[test]
fn what_belongs_to_a_loaded_scene_or_is_gone_is_refused() {
    let stage = Stage::new(game(), r#"{"id": 0, "type": "Node"}"#);
    let (node, mut world) = (stage.find("0"), stage.world);
    let (follower, gone) = (world.spawn(Follow(node)).id(), world.spawn_empty().id());
    world.despawn(gone);
    let mut refusal = |root| world.capture_new(&[root], "New", Layout::Tree, &Origin::default()).unwrap_err();
    assert!(matches!(refusal(node), CaptureError::AlreadyInScene(_)));
    assert!(matches!(refusal(follower), CaptureError::LeavesScene { .. }));
    assert!(matches!(refusal(gone), CaptureError::Despawned(_)));
}

#[test]
fn a_placeholder_carries_its_props_but_not_the_ids_of_its_old_scene() {
    let mut world = World::new();
    let props = json(r#"{"hp": 1.50, "home": {"$node": 0}}"#);
    let entity = world.spawn(Placeholder { key: "Enemy".into(), props }).id();
    let new = capture_tree(&mut world, &[entity]);
    assert!(matches!(new.report[..], [CaptureNote::ReferenceCleared { .. }]));
    let stage = Stage::new(world, &new.text);
    assert_eq!([stage.value("0", "type"), stage.value("0", "props")], ["\"Enemy\"", r#"{ "hp": 1.50, "home": null }"#]);
}
