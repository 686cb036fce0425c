//! The view-model by itself, with no egui.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;
use maquette_document::{Document, Edit, EditError, Place, Resolved};
use maquette_editor::{EntityNode, GraphError, NodeHandle, SceneGraph, SceneId, SelectMode};
use maquette_runtime::SceneWorld;

use crate::rig::{self, Guard, abc, outline, scene};

fn open(graph: &mut SceneGraph, world: &mut World, text: &str) -> SceneId {
    graph.add_scene(world, Resolved::standalone(text.parse::<Document>().unwrap()))
}

fn with(text: &str) -> (SceneGraph, World, SceneId) {
    let (mut graph, mut world) = (SceneGraph::default(), rig::world());
    let scene = open(&mut graph, &mut world, text);
    (graph, world, scene)
}

fn names<'a>(nodes: impl Iterator<Item = EntityNode<'a>>) -> Vec<String> {
    nodes.map(EntityNode::name).collect()
}

fn nested() -> String {
    scene(r#"{"id": 1, "name": "A", "children": [{"id": 2, "name": "B", "children": [{"id": 3, "name": "C"}]}]}"#)
}

#[test]
fn scenes_share_one_world_and_leave_it_alone() {
    let (mut graph, mut world, first) = with(&abc());
    let second = open(
        &mut graph,
        &mut world,
        &abc().replace("\"version\"", r#""sceneGuid": "6f1c2a0e-5b7d-4c39-9a51-0d8e7f3b2c14", "version""#),
    );
    assert_eq!(graph.scene_node(second).unwrap().guid(), Some("6f1c2a0e-5b7d-4c39-9a51-0d8e7f3b2c14"));
    let [gone, kept] = [first, second].map(|scene| graph.find(&world, scene, "2").unwrap().entity().unwrap());
    assert_eq!([gone, kept].map(|entity| *world.get::<SceneId>(entity).unwrap()), [first, second]);

    graph.select([graph.node_of(&world, gone).unwrap().handle()], SelectMode::Replace);
    assert_eq!(graph.active(), Some(first));
    graph.remove_scene(&mut world, first);
    assert!(graph.scene_node(first).is_none() && world.get_entity(gone).is_err() && graph.selection().is_empty());
    assert_eq!((graph.active(), graph.node_of(&world, kept).unwrap().name()), (Some(second), "b".to_owned()));
    assert!(matches!(graph.undo(&mut world, first), Err(GraphError::NoSuchScene(_))));
}

#[test]
fn a_node_knows_its_place_and_its_entity() {
    let (graph, world, scene) = with(&nested());
    let [a, b, c] = ["/Keep/A", "2", "3"].map(|node| graph.find(&world, scene, node).unwrap());
    assert_eq!(
        (c.depth(), c.file_local_id().to_string(), c.parent().unwrap().name()),
        (3, "3".to_owned(), "B".to_owned())
    );
    assert_eq!(names(a.children()), ["B"]);
    assert_eq!(names(a.descendants()), ["B", "C"]);
    assert_eq!(names(graph.entities_in_scene(&world, scene)), ["Keep", "A", "B", "C"]);
    assert_eq!(a.find_recursive(c.entity().unwrap()).unwrap().handle(), c.handle());
    assert!(b.find_recursive(a.entity().unwrap()).is_none());
    assert_eq!(world.get::<ChildOf>(c.entity().unwrap()).unwrap().parent(), b.entity().unwrap());
}

#[test]
fn names_selection_and_expansion_reach_neither_the_world_nor_the_file() {
    let (mut graph, world, scene) = with(&nested());
    let b = graph.find(&world, scene, "2").unwrap().handle();
    graph.select([b], SelectMode::Replace);
    graph.set_expanded(&world, [b], true);
    let b = graph.entity_node(&world, b).unwrap();
    assert!(b.is_selected() && b.is_expanded() && !b.parent().unwrap().is_selected());
    assert!(world.get::<Name>(b.entity().unwrap()).is_none());
    assert_eq!(b.node().scene().document().to_text(), nested());
    assert!(graph.scene_node(scene).unwrap().is_saved());
}

#[test]
fn entities_are_added_reparented_and_removed_in_the_world_too() {
    let (mut graph, mut world, scene) = with(&abc());
    let a = graph.find(&world, scene, "1").unwrap().handle();
    let guard = graph.add_entity(&mut world, scene, Place::default(), "GuardNode", "a").unwrap();
    graph.set_entity_parent(&mut world, guard, a).unwrap();
    assert_eq!(outline(world.scene(scene).unwrap().resolved()), "Keep(a(a 2) b c)");
    let entity = graph.entity_node(&world, guard).unwrap().entity().unwrap();
    assert!(world.get::<Guard>(entity).is_some());

    assert!(matches!(graph.set_entity_parent(&mut world, a, guard), Err(GraphError::Edit(EditError::Loop(_)))));
    graph.remove_entities(&mut world, &[guard, a]).unwrap();
    assert!(world.get_entity(entity).is_err() && graph.entity_node(&world, guard).is_none());
    assert_eq!(graph.scene_node(scene).unwrap().history().undo_label(), Some("Delete a"));
}

#[test]
fn what_code_does_to_the_world_is_rebuilt_as_one_step() {
    let (mut graph, mut world, scene) = with(&abc());
    let [a, b, c] = ["1", "2", "3"].map(|node| graph.find(&world, scene, node).unwrap());
    let (selected, [a, b, c]) = (c.handle(), [a, b, c].map(|node| node.entity().unwrap()));
    graph.select([selected], SelectMode::Replace);
    let made = world.spawn((Guard { hp: 7, post: Some(b), ..Guard::default() }, Name::new("Made"), ChildOf(a))).id();
    world.entity_mut(b).insert((ChildOf(a), Transform::from_xyz(1.0, 2.0, 3.0)));
    world.despawn(c);

    graph.rebuild_from_world(&mut world, scene).unwrap();
    assert_eq!(outline(world.scene(scene).unwrap().resolved()), "Keep(a(Made b))");
    let made = graph.node_of(&world, made).unwrap();
    assert_eq!(made.node().value(&"props/post".into()).unwrap().as_json().to_inline().to_string(), r#"{ "$node": 2 }"#);
    assert_eq!(graph.node_of(&world, b).unwrap().node().pose().position.to_array(), [1.0, 2.0, 3.0]);
    assert!(graph.selection().is_empty());
    assert_eq!(graph.row_count(), 3);

    graph.undo(&mut world, scene).unwrap();
    assert_eq!(world.scene(scene).unwrap().resolved().document().to_text(), abc());
}

#[test]
fn a_reference_into_another_scene_is_refused() {
    let (mut graph, mut world, first) = with(&scene(r#"{"id": 1, "type": "GuardNode", "name": "Guard"}"#));
    let second = open(&mut graph, &mut world, &abc());
    let [guard, far] = [first, second].map(|scene| graph.find(&world, scene, "1").unwrap().entity().unwrap());
    world.get_mut::<Guard>(guard).unwrap().post = Some(far);
    let refusal = graph.rebuild_from_world(&mut world, first).unwrap_err().to_string();
    assert!(refusal.contains("in another scene"), "{refusal}");
    assert!(graph.scene_node(first).unwrap().is_saved());
}

#[test]
fn a_list_with_a_missing_parent_and_a_loop_shows_every_node() {
    let list = r#"{"entities": [{"name": "Lost", "parentFileLocalId": 9}, {"name": "X", "parentFileLocalId": 2}, {"name": "Y", "parentFileLocalId": 1}]}"#;
    let (graph, world, scene) = with(list);
    assert_eq!(names(graph.entities_in_scene(&world, scene)), ["Lost", "X", "Y"]);
}

#[test]
fn a_gesture_is_one_step_and_a_cancelled_one_is_none() {
    let (mut graph, mut world, scene) = with(&abc());
    let key = graph.find(&world, scene, "1").unwrap().handle().key;
    graph.apply(&mut world, scene, "First", Edit::rename(key, "first")).unwrap();
    for is_cancelled in [true, false] {
        // The first edit changes nothing, so the gesture must not join the step before it.
        for name in ["first", "x", "y"] {
            graph.apply_in_gesture(&mut world, scene, "Drag", Edit::rename(key, name)).unwrap();
        }
        if is_cancelled { graph.cancel_gesture(&mut world) } else { graph.end_gesture(&mut world) }
    }
    let steps: Vec<_> = std::iter::from_fn(|| graph.undo(&mut world, scene).unwrap()).collect();
    assert_eq!(steps, ["Drag", "First"]);
    assert_eq!(world.scene(scene).unwrap().resolved().document().to_text(), abc());
}

#[test]
fn a_deep_scene_has_a_row_for_every_level() {
    let open: String = (0..1000).map(|id| format!(r#"{{"id": {id}, "children": ["#)).collect();
    let (mut graph, world, scene) = with(&(open + &"]}".repeat(1000)));
    let last = graph.find(&world, scene, "999").unwrap().handle();
    graph.reveal(&world, last);
    assert_eq!((graph.row_count(), graph.row_of(last), graph.rows(1000..1001)[0].depth), (1001, Some(1000), 999));
}

#[test]
fn the_rows_are_always_those_that_a_walk_would_find() {
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut graph, mut world, first) = with(&nested());
        let second = open(&mut graph, &mut world, r#"{"entities": [{"name": "x"}, {"name": "y"}]}"#);
        for _ in 0..60 {
            let all = [first, second].into_iter().flat_map(|scene| graph.entities_in_scene(&world, scene));
            let all: Vec<_> = all.map(EntityNode::handle).collect();
            let [one, other] = [(); 2].map(|()| all[random.usize(..all.len())]);
            let data = |node: NodeHandle| world.scene(node.scene).unwrap().resolved();
            let (before, text) = (Place::before(data(other).node(other.key).unwrap()), data(one).document().to_text());
            // Many of these are refused, which must leave the rows true as well.
            match random.u32(..12) {
                0 | 1 => _ = graph.add_entity(&mut world, one.scene, Place::under(one.key), "Node", "n"),
                2 => _ = graph.remove_entities(&mut world, &[one]),
                3 => _ = graph.set_entity_parent(&mut world, one, other),
                4 => _ = graph.move_entities(&mut world, &[one], other.scene, before),
                5 => _ = graph.duplicate(&mut world, &[one, other]),
                6 => _ = graph.undo(&mut world, one.scene),
                7 => _ = graph.redo(&mut world, one.scene),
                8 => {
                    _ = graph.apply(
                        &mut world,
                        one.scene,
                        "Reload",
                        Edit::Replace(text.parse::<Document>().unwrap().into()),
                    )
                }
                9 => graph.set_all_expanded(&world, one.scene, Some(one.key), random.bool()),
                _ => graph.set_expanded(&world, [one], random.bool()),
            }

            let mut expected = Vec::new();
            for scene in [first, second] {
                let shows = |node: &EntityNode| {
                    std::iter::successors(node.parent(), |up| up.parent()).all(EntityNode::is_expanded)
                };
                expected.push((None, 0));
                expected.extend(
                    graph
                        .entities_in_scene(&world, scene)
                        .filter(shows)
                        .map(|node| (Some(node.handle()), node.depth())),
                );
            }
            assert_eq!(graph.row_count(), expected.len(), "seed {seed}");
            let start = random.usize(..expected.len());
            let rows: Vec<_> = graph.rows(start..usize::MAX).iter().map(|row| (row.node(), row.depth)).collect();
            assert_eq!(rows, expected[start..], "seed {seed}");
            for node in [first, second].into_iter().flat_map(|scene| graph.entities_in_scene(&world, scene)) {
                let row = expected.iter().position(|(own, _)| *own == Some(node.handle()));
                assert_eq!(graph.row_of(node.handle()), row, "seed {seed}");
            }
            assert!(
                graph.selection().nodes().iter().all(|&node| graph.entity_node(&world, node).is_some()),
                "seed {seed}"
            );
        }
    }
}
