//! Loading scenes into a world, and unloading them.

use bevy_app::App;
use bevy_ecs::{entity_disabling::Disabled, lifecycle::HookContext, prelude::*, world::DeferredWorld};
use bevy_math::{Quat, Vec3};
use bevy_reflect::Reflect;
use bevy_transform::prelude::*;
use maquette_document::{Document, Edit, Layout, Origin, Resolved, limits::MAX_DEPTH};
use maquette_runtime::*;

use crate::{game::*, support::*};

const KEEP: &str = r#"{
  "id": 0,
  "name": "Keep",
  "children": [
    {
      "id": 1,
      "type": "Enemy",
      "name": "Troll",
      "transform": {"position": [4, 0, -2]},
      "props": {"hp": 7, "home": {"$node": 3}},
      "components": [{"type": "Follow", "data": {"$node": 2}}],
      "children": [{"id": 2, "type": "Model", "name": "Club"}]
    },
    {"id": 3, "name": "Cave"}
  ]
}"#;

fn load(world: &mut World, text: &str) -> SceneId {
    world.load_scene(Resolved::standalone(text.parse::<Document>().unwrap()), SpawnOptions::default())
}

fn members(world: &mut World) -> usize {
    world.query_filtered::<&SceneId, Allow<Disabled>>().iter(world).count()
}

#[test]
fn a_missing_type_is_a_placeholder_and_comes_back_whole() {
    let mut stage = Stage::new(World::new(), KEEP);
    let props = json(r#"{"hp": 7, "home": {"$node": 3}}"#);
    assert_eq!(*stage.get::<Placeholder>("1"), Placeholder { key: "Enemy".into(), props });
    assert_eq!(stage.get::<Transform>("1").translation, Vec3::new(4.0, 0.0, -2.0));
    assert_eq!((stage.children("0"), stage.children("1")), (vec!["Troll", "Cave"], vec!["Club"]));
    assert_eq!(stage.codes(), ["unknown-type", "unknown-component"]);
    stage.entity("3").insert(Name::new("Den"));
    stage.check_save(&[("Cave", "Den")]);

    let stage = Stage::new(game(), &stage.text());
    assert_eq!(*stage.get::<Enemy>("1"), Enemy { hp: 7, home: Some(stage.find("/Keep/Den")), ..Enemy::default() });
    assert_eq!(stage.get::<Follow>("1").0, stage.find("/Keep/Troll/Club"));
    assert!(stage.has::<ModelNode>("2") && !stage.has::<Placeholder>("1"));
}

#[test]
fn a_scene_loaded_twice_refers_into_its_own_copy_and_unloads_alone() {
    let mut world = game();
    let bystanders: Vec<_> = (0..100).map(|_| world.spawn_empty().id()).collect();
    let [first, second] = [load(&mut world, KEEP), load(&mut world, KEEP)];
    assert_eq!(world.resource::<Scenes>().iter().map(LoadedScene::id).collect::<Vec<_>>(), [first, second]);
    for id in [first, second] {
        let [troll, club] = ["1", "2"].map(|node| world.scene(id).unwrap().find(node).unwrap());
        assert_eq!((world.get(troll), world.get(club)), (Some(&Follow(club)), Some(&id)));
    }

    let club = world.scene(first).unwrap().find("2").unwrap();
    let spark = world.spawn(ChildOf(club)).id();
    world.entity_mut(club).insert(ChildOf(bystanders[0]));
    assert_eq!(world.unload_scene(first).unwrap().document().to_text(), KEEP);
    assert_eq!(members(&mut world), 4);
    assert!(world.get_entity(spark).is_err() && world.get::<Children>(bystanders[0]).is_none());
    assert!(bystanders.iter().all(|&entity| world.get_entity(entity).is_ok()));
    assert!(world.capture(second).unwrap().is_empty());
    assert_eq!(world.capture(first).unwrap_err(), CaptureError::NoSuchScene(NoSuchScene(first)));
    assert!(world.unload_scene(first).is_none());
    assert_ne!(load(&mut world, KEEP), first);
}

#[test]
fn an_entity_has_no_name_unless_the_game_asks_and_is_found_by_path_all_the_same() {
    let mut world = game();
    let id = load(&mut world, KEEP);
    let scene = world.scene(id).unwrap();
    let club = scene.find("/Keep/Troll/Club").unwrap();
    assert_eq!((world.get::<Name>(club), scene.node_of(club).unwrap().address().to_string()), (None, "2".into()));
    assert!(scene.find("/Keep/Club").is_err() && scene.node_of(Entity::PLACEHOLDER).is_none());
}

#[derive(Component, Reflect)]
#[component(on_add = look)]
struct Watcher(Entity);

#[derive(Resource)]
struct Sightings(Vec<(Entity, bool)>);

fn look(mut world: DeferredWorld, context: HookContext) {
    let target = world.get::<Watcher>(context.entity).unwrap().0;
    let exists = world.get_entity(target).is_ok();
    world.resource_mut::<Sightings>().0.push((target, exists));
}

#[test]
fn an_on_add_hook_sees_a_live_reference_to_a_later_node() {
    let mut world = World::new().node(NodeType::<Watcher>::from_fields("Watcher", "Watcher"));
    world.insert_resource(Sightings(Vec::new()));
    let stage = Stage::new(world, r#"{"entities": [{"type": "Watcher", "props": 1}, {"name": "B"}]}"#);
    assert_eq!(stage.world.resource::<Sightings>().0, [(stage.find("/B"), true)]);
}

#[test]
fn a_list_loads_in_any_order_and_its_damage_is_repaired_in_the_world_alone() {
    let text = r#"{"version": 1, "sceneId": 7, "entities": [
        {"fileLocalId": 0, "name": "Child", "parentFileLocalId": 1, "components": [{"type": "Lock", "data": {"key": 2}}]},
        {"fileLocalId": 1, "name": "Parent", "parentFileLocalId": -1},
        {"fileLocalId": 2, "name": "Orphan", "parentFileLocalId": 50},
        {"fileLocalId": 3, "name": "Hen", "parentFileLocalId": 4},
        {"fileLocalId": 4, "name": "Egg", "parentFileLocalId": 3, "components": [{"type": "Follow", "data": 5}]},
        {"fileLocalId": 5, "name": "Twin"},
        {"fileLocalId": 5, "name": "Other twin"}]}"#;
    let mut stage = Stage::new(game(), text);
    let depths: Vec<_> = entities(&stage.world, stage.id).into_iter().map(|(_, depth)| depth).collect();
    assert_eq!(
        (depths, stage.children("1"), stage.children("3")),
        (vec![1, 2, 1, 1, 2, 1, 1], vec!["Child"], vec!["Egg"])
    );
    assert_eq!((stage.get::<Lock>("0").key, stage.get::<Follow>("4").0), (stage.find("2"), Entity::PLACEHOLDER));
    assert_eq!(stage.codes(), ["missing-parent", "parent-loop", "dangling-reference", "duplicate-id", "duplicate-id"]);
    stage.check_save(&[]);
}

/// A stage in an app that propagates transforms.
fn in_app(text: &str) -> (App, impl Fn(&App, &str) -> Entity + use<>) {
    let mut app = App::new();
    app.add_plugins((bevy_app::TaskPoolPlugin::default(), TransformPlugin));
    let id = load(app.world_mut(), text);
    (app, move |app: &App, node: &str| app.world().scene(id).unwrap().find(node).unwrap())
}

#[test]
fn a_pose_passes_through_a_plain_node_and_its_angles_are_zyx_degrees() {
    let (mut app, find) = in_app(
        r#"{"id": 0, "type": "Spatial", "transform": {"position": [10, 0, 0]}, "children": [{"id": 1, "children": [
            {"id": 2, "type": "Spatial", "transform": {"position": [1, 0, 0], "euler": [10, 20, 30]}}]}]}"#,
    );
    for _before_and_after_propagation in 0..2 {
        let global = app.world().get::<GlobalTransform>(find(&app, "2")).unwrap();
        assert_eq!(global.translation().x, 11.0);
        assert!(global.rotation().abs_diff_eq(Quat::from_xyzw(0.0381346, 0.1893079, 0.2392983, 0.9515485), 1e-6));
        app.update();
    }
}

const CELLAR: &str = r#"{"id": 0, "children": [{"id": 1, "enabled": false, "children": [
    {"id": 2, "type": "Light", "transform": {"position": [0, 1, 0]}}, {"id": 3, "enabled": false}]}]}"#;

#[test]
fn a_disabled_subtree_is_saved_like_any_other_and_each_node_keeps_its_flag() {
    let mut stage = Stage::new(World::new(), CELLAR);
    let disabled = |stage: &Stage| ["0", "1", "2", "3"].map(|node| stage.has::<Disabled>(node));
    assert_eq!(disabled(&stage), [false, true, true, true]);
    stage.change("2", |transform: &mut Transform| transform.translation.y = 2.0);
    stage.check_save(&[("[0, 1, 0]", "[0, 2, 0]")]);

    stage.world.set_node_enabled(stage.find("1"), true);
    assert_eq!(disabled(&stage), [false, false, false, true]);
    stage.check_save(&[(r#"1, "enabled": false"#, r#"1, "enabled": true"#)]);
}

#[test]
fn a_node_that_is_enabled_again_is_in_the_right_place() {
    let (mut app, find) = in_app(CELLAR);
    let [root, cellar, sun] = ["0", "1", "2"].map(|node| find(&app, node));
    app.update();
    app.world_mut().get_mut::<Transform>(root).unwrap().translation.x = 5.0;
    app.update();
    app.update();
    app.world_mut().set_node_enabled(cellar, true);
    app.update();
    assert_eq!(app.world().get::<GlobalTransform>(sun).unwrap().translation(), Vec3::new(5.0, 1.0, 0.0));
}

#[test]
fn the_main_camera_is_the_last_that_is_flagged_or_else_the_first() {
    for (flags, main) in [([false; 3], "0"), ([true, true, false], "1")] {
        let cameras = flags.map(|flag| format!(r#"{{"type": "Camera", "main": {flag}}}"#));
        let stage = Stage::new(World::new(), &format!(r#"{{"entities": [{}]}}"#, cameras.join(", ")));
        assert_eq!(stage.scene().main_camera(), Some(stage.find(main)));
        assert_eq!(["0", "1", "2"].map(|node| stage.has::<MainCamera>(node)), ["0", "1", "2"].map(|node| node == main));
    }
}

#[test]
fn the_deepest_scene_spawns_updates_saves_and_despawns_on_a_small_stack() {
    let run = |layout| {
        let mut world = game();
        let top = world.spawn(SpatialNode).id();
        let bottom = (1..MAX_DEPTH).fold(top, |parent, _| world.spawn((Follow(top), ChildOf(parent))).id());
        let text = world.capture_new(&[top], "Well", layout, &Origin::default()).unwrap().text;
        world.spawn(ChildOf(bottom));
        assert!(matches!(world.capture_new(&[top], "Well", layout, &Origin::default()), Err(CaptureError::Limit(_))));
        despawn_subtrees(&mut world, vec![top]);

        let (mut stage, last) = (Stage::new(world, &text), (MAX_DEPTH - 1).to_string());
        assert_eq!(stage.get::<Follow>(&last).0, stage.find("0"));
        stage.edit("1", |node| Edit::enable(node, false));
        assert!(stage.has::<Disabled>(&last));
        stage.entity(&last).insert(Health { max: 7.0 });
        stage.save();
        assert_eq!(stage.value(&last, "components/Health/max"), "7");
        stage.edit("1", Edit::remove);
        assert_eq!(members(&mut stage.world), 1);
        stage.reload(&text);
        assert_eq!(members(&mut stage.world), MAX_DEPTH);
        stage.world.unload_scene(stage.id).unwrap();
        assert_eq!(members(&mut stage.world), 0);
    };
    let both = move || [Layout::Tree, Layout::List].into_iter().for_each(run);
    std::thread::Builder::new().stack_size(1 << 20).spawn(both).unwrap().join().unwrap();
}
