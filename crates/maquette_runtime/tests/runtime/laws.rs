//! The laws that concern a world, on generated projects and any subset of the game's types.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use maquette_document::{Address, Document, History, NodeRef, Resolved};
use maquette_runtime::{
    AssetRef, CameraNode, MainCamera, NodeDisabled, NodeTypeRegistry, Placeholder, SceneWorld, SpatialNode,
    SpawnOptions, despawn_subtrees,
};

use crate::{game::*, generate::*, support::*};

fn stage(project: &Project) -> Stage {
    let has = |key: &str| project.catalog.node(key).or(project.catalog.component(key)).is_some();
    Stage::of(build(has), project.open())
}

fn story(project: &Project, stage: &Stage) -> String {
    let files = project.files.iter().map(|(path, text)| format!("{path}\n{text}\n"));
    format!("{}now\n{}", files.collect::<String>(), stage.text()).replace(['\r', '\t'], " ").replace("\n", " ")
}

/// Checks that the stage's entities are like those of `scene`, loaded beside them.
#[track_caller]
fn assert_loads_as(stage: &mut Stage, scene: Resolved, project: &Project) {
    let parent = Some(stage.world.spawn_empty().id());
    let fresh = stage.world.load_scene(scene, SpawnOptions { parent, names: true });
    let [expected, found] = [fresh, stage.id].map(|id| snapshot(&stage.world, id));
    for (index, (expected, found)) in expected.iter().zip(&found).enumerate() {
        assert!(expected == found, "entity {index}\nloaded {expected}\nlive   {found}\n{}", story(project, stage));
    }
    assert_eq!(expected.len(), found.len(), "{}", story(project, stage));
    stage.world.unload_scene(fresh).unwrap();
}

/// The stage's scene, with `document` in place of its own.
fn reopened(stage: &Stage, document: Document) -> Resolved {
    let scene = stage.scene().resolved();
    Resolved::new(document, scene.origin().clone(), scene.library()).unwrap()
}

/// Changes the world as a game might, in a way that a sound scene can hold.
fn play(rng: &mut Rng, stage: &mut Stage) {
    let all: Vec<_> = entities(&stage.world, stage.id).into_iter().map(|(entity, _)| entity).collect();
    let (Some(&one), Some(&other)) = (rng.choice(&all), rng.choice(&all)) else { return };
    let node = stage.scene().node_of(one);
    let is_root = node.is_some_and(|node| node.parent().is_none()) && stage.scene().resolved().roots().count() == 1;
    let is_inherited = |entity| stage.scene().node_of(entity).is_some_and(|node| node.is_inherited());
    let siblings: Vec<_> = stage.world.get::<Children>(other).into_iter().flatten().copied().collect();
    let first_free = siblings.iter().filter(|&&sibling| is_inherited(sibling)).count();
    let mut lineage = std::iter::successors(Some(other), |&at| Some(stage.world.get::<ChildOf>(at)?.parent()));
    let can_move = !is_root && !is_inherited(one) && !lineage.any(|ancestor| ancestor == one);
    let has_data = node.is_none_or(|node| node.missing_prefab().is_none());
    let world = &mut stage.world;
    let registry = world.resource::<NodeTypeRegistry>().clone();
    let has = |key: &str| has_data && registry.components().iter().any(|info| info.key() == key);
    let place = |rng: &mut Rng, world: &mut World, entity: Entity| {
        world.entity_mut(entity).remove::<ChildOf>().insert(ChildOf(other));
        let list = world.get_mut::<Children>(other).unwrap().into_inner().collection_mut_risky();
        let at = rng.usize(first_free..list.len());
        list[at..].rotate_right(1);
        world.set_node_enabled(entity, world.get::<NodeDisabled>(entity).is_none());
    };
    match rng.u32(..16) {
        0 => world.get_mut::<Transform>(one).unwrap().translation.x += rng.f32(),
        1 => world.get_mut::<Transform>(one).unwrap().scale = Vec3::splat(rng.f32()),
        2 => _ = world.entity_mut(one).insert(Name::new(pick(rng, &["Z", "a/b", "門"]))),
        3 => world.set_node_enabled(one, rng.bool()),
        4 | 5 if can_move => place(rng, world, one),
        6 if !is_root && world.get::<MainCamera>(one).is_none() => despawn_subtrees(world, vec![one]),
        7 => {
            let mut new = world.spawn((stage.id, SpatialNode, Transform::from_xyz(rng.f32(), 0.0, 0.0)));
            if has("Follow") {
                new.insert(Follow(one));
            }
            let new = new.id();
            place(rng, world, new);
        }
        8 if has("Health") => _ = world.entity_mut(one).insert(Health { max: rng.f32() }),
        9 if has("Lock") => _ = world.entity_mut(one).insert(Lock { key: other }),
        10 if has("Follow") => _ = world.entity_mut(one).insert(Follow(other)),
        11 => _ = world.entity_mut(one).remove::<(Health, Follow)>(),
        12 if world.get::<CameraNode>(one).is_some() => {
            all.iter().for_each(|&entity| _ = world.entity_mut(entity).remove::<MainCamera>());
            world.entity_mut(one).insert(MainCamera);
        }
        _ => {
            let enemies = all.iter().filter(|&&entity| world.get::<Enemy>(entity).is_some());
            let Some(enemy) = rng.choice(enemies.copied().collect::<Vec<_>>()) else { return };
            let enemy = world.get_mut::<Enemy>(enemy).unwrap().into_inner();
            match rng.u32(..8) {
                0 => enemy.hp = rng.u32(..3),
                1 => enemy.home = rng.bool().then_some(other),
                2 => enemy.icon = AssetRef::new(pick(rng, &["", "levels/a.png", "art/b.png"])),
                3 => enemy.loot.insert(rng.usize(..=enemy.loot.len()), Loot { owner: other }),
                4 => _ = enemy.loot.pop(),
                5 => enemy.mood = pick(rng, &[Mood::Calm, Mood::Hunting(other)]),
                6 => _ = enemy.foes.insert(pick(rng, &["x", "7", "-", "a/b", "$node"]).into(), other),
                _ => _ = enemy.foes.pop_first(),
            }
        }
    }
}

/// A scene with cameras always has a main one, so a game that despawned it chooses another.
fn choose_camera(stage: &mut Stage) {
    let all = entities(&stage.world, stage.id).into_iter().map(|(entity, _)| stage.world.entity(entity));
    let cameras: Vec<_> = all.filter(|entity| entity.contains::<CameraNode>()).collect();
    if let Some(last) = cameras.last().filter(|_| !cameras.iter().any(|camera| camera.contains::<MainCamera>())) {
        let last = last.id();
        stage.world.entity_mut(last).insert(MainCamera);
    }
}

#[test]
fn spawn_then_capture_changes_nothing() {
    for_each_seed(200, |rng| stage(&Project::any(rng)).assert_unchanged());
}

#[test]
fn each_reference_leads_to_the_entity_of_the_node_that_it_names() {
    for_each_seed(200, |rng| {
        let stage = Stage::of(game(), Project::random(rng, Faults::None).open());
        let (scene, table) = (stage.scene().resolved(), stage.scene().table());
        for (node, _) in scene.nodes() {
            let entity = stage.world.entity(table.entity(node.key()).unwrap());
            assert_eq!(table.key(entity.id()), Some(node.key()));
            let live = [
                ("props/home", entity.get::<Enemy>().map(|enemy| enemy.home.unwrap_or(Entity::PLACEHOLDER))),
                ("props/loot/0/owner", entity.get::<Enemy>().and_then(|enemy| Some(enemy.loot.first()?.owner))),
                ("props/foes/x", entity.get::<Enemy>().and_then(|enemy| enemy.foes.get("x").copied())),
                ("components/Follow", entity.get::<Follow>().map(|follow| follow.0)),
                ("components/Lock/key", entity.get::<Lock>().map(|lock| lock.key)),
            ];
            for (field, live) in live.into_iter().filter_map(|(field, live)| Some((field, live?))) {
                let address = node.value(&field.into()).and_then(|value| Address::from_reference(value.as_json()));
                let named = address.and_then(|address| table.entity(scene.find(&address)?.key()));
                assert_eq!(live, named.unwrap_or(Entity::PLACEHOLDER), "{field} of {node:?}\n{}", stage.text());
            }
        }
    });
}

#[test]
fn a_captured_world_loads_as_it_was() {
    for_each_seed(150, |rng| {
        let mut project = Project::random(rng, Faults::None);
        // A level can name only the ids that its prefabs have written.
        for (_, text) in project.files.iter_mut().rev().skip(1) {
            let prefab: Document = text.parse().unwrap();
            if !prefab.has_ids() {
                *text = prefab.to_house_text();
            }
        }
        let mut stage = stage(&project);
        for _ in 0..2 {
            (0..6).for_each(|_| play(rng, &mut stage));
            choose_camera(&mut stage);
            stage.save();
            let saved = reopened(&stage, stage.text().parse().unwrap());
            assert_loads_as(&mut stage, saved, &project);
        }
    });
}

#[test]
fn a_capture_keeps_what_the_build_does_not_understand() {
    for_each_seed(150, |rng| {
        let project = Project::any(rng);
        let mut stage = stage(&project);
        let old = stage.scene().resolved().clone();
        let is_missing =
            |node: NodeRef| stage.world.get::<Placeholder>(stage.scene().table().entity(node.key()).unwrap()).is_some();
        let keys = ["Health", "Follow", "Lock", "mod::Odd~1One"];
        let unknown = keys.into_iter().filter(|key| old.catalog().component(key).is_none());
        let fields: Vec<_> = unknown.map(|key| format!("components/{key}")).collect();
        let mut kept = Vec::new();
        for (node, _) in old.nodes() {
            let props = if is_missing(node) { "props" } else { "props/x" };
            let fields = fields.iter().map(String::as_str).chain([props, "note", "components/Lock/x"]);
            kept.extend(fields.filter_map(|field| Some((node.key(), field, node.value(&field.into())?))));
        }

        (0..8).for_each(|_| play(rng, &mut stage));
        let capture = stage.world.capture(stage.id).unwrap();
        stage.world.commit_capture(stage.id, capture).unwrap();
        let new = stage.scene().resolved();
        for (node, field, was) in kept.into_iter().filter_map(|(key, field, was)| Some((new.node(key)?, field, was))) {
            let is = node.value(&field.into()).map(|value| value.as_json().to_inline());
            assert_eq!(is, Some(was.as_json().to_inline()), "{field} of {node:?}\n{}", story(&project, &stage));
        }
    });
}

#[test]
fn a_world_that_follows_edits_and_reloads_equals_one_freshly_loaded() {
    for_each_seed(120, |rng| {
        let mut project = Project::any(rng);
        let (mut stage, mut history) = (stage(&project), History::default());
        for _ in 0..6 {
            let change = |scene: &mut Resolved| match rng.u32(..12) {
                0 => _ = history.undo(scene),
                1 => _ = history.redo(scene),
                2 => {
                    let index = rng.usize(..project.files.len());
                    let path = project.files[index].0.clone();
                    let text = project.random_scene(rng, &path, Faults::None);
                    if index + 1 == project.files.len() {
                        scene.reload(text.parse::<Document>().unwrap(), scene.origin().clone()).unwrap();
                    } else {
                        put(scene.library(), path.path(), &text);
                        scene.refresh().unwrap();
                    }
                    (project.files[index].1, history) = (text, History::default());
                }
                _ => (0..rng.usize(1..3)).for_each(|_| _ = history.apply(scene, "Edit", random_edit(rng, scene))),
            };
            stage.world.edit_scene(stage.id, change).unwrap();
            let scene = stage.scene().resolved().clone();
            assert_loads_as(&mut stage, scene, &project);
        }
        stage.assert_unchanged();
    });
}

#[test]
fn a_baked_scene_and_its_source_give_the_same_world() {
    for_each_seed(200, |rng| {
        let project = Project::random(rng, Faults::None);
        let mut stage = stage(&project);
        let baked = Document::from_bytes(project.open().bake().unwrap()).unwrap();
        assert!(baked.is_baked());
        // It needs no prefab.
        let origin = stage.scene().resolved().origin().clone();
        let baked = Resolved::new(baked, origin, &Default::default()).unwrap();
        assert_loads_as(&mut stage, baked, &project);
    });
}
