//! A day's work on a large level in a build that lacks one of its types, from the first edit to the shipped game.

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_transform::prelude::*;
use maquette_document::{Document, Edit, History, JsonBuf, Origin, Place, Project, Resolved, file};
use maquette_runtime::{LightNode, NodeType, NodeTypeRegistry, Placeholder, SceneWorld, SpawnOptions};
use serde_json::json;

use crate::support::{Enemy, Folder, GATE, Ran, registry};

const LEVEL: &str = "assets/keep.scene.json";

#[derive(Component, Reflect, Default)]
struct Switch {
    door: Option<Entity>,
}

#[derive(Component, Reflect, Default)]
struct Door {
    open: bool,
}

fn world_with(mut registry: NodeTypeRegistry) -> World {
    registry.register_node(NodeType::<Switch>::new("Switch", "Switch")).unwrap();
    registry.register_node(NodeType::<Door>::new("Door", "Door")).unwrap();
    let mut world = World::new();
    world.insert_resource(registry);
    world
}

/// 2,000 nodes: a gate, a switch and a door that are not wired yet, and 997 enemies that each have a post.
fn level() -> String {
    let pair = json!([{"id": 2, "type": "Switch", "name": "Switch"}, {"id": 3, "type": "Door", "name": "Door"}]);
    let mut nodes = vec![
        json!({"id": 1, "name": "Pair", "children": pair}),
        json!({"id": 4, "name": "North", "prefab": "prefabs/gate.scene.json"}),
        json!({"id": 5, "name": "Crates"}),
    ];
    nodes.extend((1000..1997).map(|id| {
        let post = json!({"id": id + 1000, "name": "Post"});
        let props = json!({"hp": id, "home": {"$node": id + 1000}});
        json!({"id": id, "type": "EnemyNode", "name": format!("Troll {id}"), "props": props, "children": [post]})
    }));
    let text = json!({"version": 2, "root": {"id": 0, "name": "Keep", "children": nodes}}).to_string();
    text.parse::<Document>().unwrap().to_house_text()
}

fn git(folder: &Folder, line: &str) {
    let mut git = folder.program("git");
    git.args(["-c", "user.name=Ana", "-c", "user.email=ana@example.com"]).args(line.split(' '));
    let ran = Ran::from(git.output().unwrap());
    assert_eq!(ran.status, Some(0), "git {line}: {ran:?}");
}

/// Edits the level in a world without `EnemyNode`, as the editor does, and saves it.
fn edit(folder: &Folder) {
    let mut world = world_with(NodeTypeRegistry::default());
    let project = Project::discover(&folder.path(LEVEL), world.scene_catalog()).unwrap();
    let (scene, stamp) = project.open(&folder.path(LEVEL)).unwrap();
    let id = world.load_scene(scene, SpawnOptions::default());
    assert_eq!(world.query::<&Placeholder>().iter(&world).count(), 998);

    let mut history = History::default();
    let mut texts = Vec::new();
    let mut apply = |edit: &dyn Fn(&Resolved) -> Edit| {
        let apply = |scene: &mut Resolved| {
            history.apply(scene, "Edit", edit(scene)).unwrap();
            texts.push(scene.document().to_text());
        };
        world.edit_scene(id, apply).unwrap();
    };
    let value = |value: serde_json::Value| value.to_string().parse::<JsonBuf>().unwrap();
    for index in 0..10 {
        let (transform, props) = (json!({"position": [index, 0, 0.5]}), json!({"path": "resource://cube.obj"}));
        let node =
            value(json!({"type": "Model", "name": format!("Crate {index}"), "transform": transform, "props": props}));
        apply(&|scene| Edit::Add { place: Place::under(scene.select("5").unwrap()), id: None, node: node.clone() });
    }
    apply(&|scene| Edit::set(scene.select("2").unwrap(), "props/door", value(json!({"$node": 3}))));
    apply(&|scene| Edit::duplicate(scene.select("1").unwrap()));
    apply(&|scene| Edit::set(scene.select("/Keep/North/Lamp").unwrap(), "props/intensity", value(json!(4))));

    let there_and_back = |scene: &mut Resolved| {
        (0..5).for_each(|_| _ = history.undo(scene));
        assert!(scene.document().to_text() == texts[texts.len() - 6]);
        (0..5).for_each(|_| _ = history.redo(scene));
        assert!(Some(&scene.document().to_text()) == texts.last());
    };
    world.edit_scene(id, there_and_back).unwrap();
    file::save(world.scene(id).unwrap().resolved().document(), &folder.path(LEVEL), stamp).unwrap();
}

/// Loads the baked level, alone, in the build that has every type.
fn play(folder: &Folder) {
    let mut world = world_with(registry());
    let baked = Document::from_bytes(file::read_bytes(&folder.path("dist/keep.scene.json")).unwrap()).unwrap();
    let scene = world.resolve_scene(baked, Origin::default()).unwrap();
    let id = world.load_scene(scene, SpawnOptions::default());
    assert_eq!(world.query::<&Placeholder>().iter(&world).count(), 0);

    let switches: Vec<_> = world.query::<(&Switch, &ChildOf)>().iter(&world).map(|(it, up)| (it.door, up.0)).collect();
    assert!(switches.len() == 2 && switches[0].1 != switches[1].1);
    for (door, pair) in switches {
        let door = world.entity(door.unwrap());
        assert!(door.contains::<Door>() && door.get::<ChildOf>().unwrap().0 == pair);
    }
    let find = |node: &str| world.entity(world.scene(id).unwrap().find(node).unwrap());
    for id in 1000..1997 {
        let enemy = find(&id.to_string()).get::<Enemy>().unwrap();
        let hp = if id == 1500 { 7 } else { id };
        assert_eq!((enemy.hp, enemy.home), (hp, Some(find(&(id + 1000).to_string()).id())));
    }
    assert!(matches!(find("/Keep/North/Lamp").get(), Some(LightNode::Point(lamp)) if lamp.intensity == 4.0));
    assert_eq!(
        find("/Keep/Crates/Crate 9").get::<GlobalTransform>().unwrap().translation().to_array(),
        [9.0, 0.0, 0.5]
    );
    assert_eq!(find("/Keep/Crates").get::<Children>().unwrap().len(), 11);
}

#[test]
fn nothing_is_lost_and_the_diff_shows_only_the_edits() {
    let level = level();
    let folder = Folder::with(&[(LEVEL, &level), ("assets/prefabs/gate.scene.json", GATE), ("old.json", &level)]);
    git(&folder, "init -q -b main");
    folder.ok("init");
    git(&folder, "add -A");
    git(&folder, "commit -qm Start");

    git(&folder, "checkout -qb other");
    folder.ok(&format!("set {LEVEL} 1500 props/hp 7"));
    folder.ok(&format!("add {LEVEL} /Keep/Crates Spatial --name Barrel"));
    git(&folder, "commit -qam Theirs");
    git(&folder, "checkout -q main");
    edit(&folder);
    git(&folder, "commit -qam Ours");
    git(&folder, "merge -q --no-edit other");

    let diff = folder.ok(&format!("diff old.json {LEVEL}"));
    let about = |name: &str| diff.lines().filter(|line| line.contains(name)).count();
    assert_eq!(["/Crate ", "/Barrel", "props/door", "intensity", "Troll"].map(about), [10, 1, 1, 1, 1], "{diff}");
    let copies = diff.lines().filter(|line| line.starts_with("added") && line.contains("/Keep/Pair")).count();
    assert_eq!((copies, diff.lines().count()), (3, 17), "{diff}");

    folder.write("maquette.schema.json", world_with(registry()).scene_catalog().to_schema());
    folder.ok("check --strict");
    folder.ok("bake assets dist");
    play(&folder);
}
