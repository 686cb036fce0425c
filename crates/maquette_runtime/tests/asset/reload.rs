//! When a file changes, only what changed in it changes in the world.

use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_transform::prelude::*;
use maquette_runtime::*;

use crate::support::*;

const FILE: &str = "keep.scene.json";

#[derive(Component)]
struct Burning;

#[test]
fn one_changed_field_is_all_that_changes() {
    let (mut game, holder) = Game::playing(&[(FILE, KEEP)]);
    let [troll, imp] = ["1", "3"].map(|node| game.find(holder, node));
    game.enemy(holder, "1").hp = 17;
    game.world().entity_mut(troll).insert((Burning, Transform::from_xyz(5.0, 5.0, 5.0)));
    let written = |game: &mut Game| game.world().entity(imp).get_change_ticks::<Enemy>().unwrap().changed;
    let (scene, before) = (game.scene(holder), written(&mut game));

    game.edit(FILE, "grim", "merry");
    let troll = game.app.world().entity(troll);
    assert_eq!(troll.get::<Enemy>(), Some(&Enemy { hp: 17, mood: "merry".into(), friend: Some(imp) }));
    assert!(troll.contains::<Burning>() && troll.get::<Transform>().unwrap().translation.y == 5.0);
    assert_eq!(written(&mut game), before);
    assert!(matches!(game.heard().reloaded[..], [it] if (it.entity, it.scene) == (holder, scene)));
    assert_eq!(game.heard().ready.len(), 1);
}

#[test]
fn a_holder_whose_index_is_an_id_in_the_file_stays_the_parent() {
    let mut game = Game::with(&[]);
    let holder = game.world().spawn_empty().id();
    let id = holder.index_u32();
    let list = |name: &str| {
        let child = format!(r#"{{"fileLocalId": {}, "parentFileLocalId": {id}}}"#, id + 1);
        format!(r#"{{"version": 1, "entities": [{{"fileLocalId": {id}, "name": "{name}"}}, {child}]}}"#)
    };
    game.write(FILE, list("Old"));
    let root = SceneRoot(game.handle(FILE));
    game.world().entity_mut(holder).insert(root);
    game.wait_for(holder);
    let [top, child] = [id, id + 1].map(|id| game.find(holder, &id.to_string()));

    game.reload(FILE, list("New"));
    assert_eq!(game.find(holder, "/New"), top);
    assert_eq!(game.world().get::<Children>(holder).unwrap()[..], [top]);
    assert_eq!((game.parent(top), game.parent(child), game.nodes()), (Some(holder), Some(top), 2));
}

#[test]
fn nodes_come_go_and_move_and_the_rest_keep_their_entities() {
    let (mut game, holder) = Game::playing(&[(FILE, KEEP)]);
    let [root, troll, yard, imp] = ["0", "1", "2", "3"].map(|node| game.find(holder, node));
    let moved = r#"{"id": 3, "type": "Enemy", "name": "Imp", "props": {"hp": 5}}"#;
    let added = r#"{"id": 9, "type": "Enemy", "props": {"friend": {"$node": 3}}}"#;
    game.reload(FILE, level(&format!(r#"{moved}, {added}, {{"id": 1, "type": "Spatial", "enabled": false}}"#)));

    let new = game.find(holder, "9");
    assert_eq!(game.world().get::<Children>(root).unwrap()[..], [imp, new, troll]);
    assert_eq!(game.enemy(holder, "9").friend, Some(imp));
    assert!(game.world().get_entity(yard).is_err());
    let troll = game.world().entity(troll);
    assert!(troll.contains::<SpatialNode>() && troll.contains::<Disabled>() && !troll.contains::<Enemy>());
}

#[test]
fn what_the_game_despawned_stays_gone() {
    let (mut game, holder) = Game::playing(&[(FILE, KEEP)]);
    let yard = game.find(holder, "2");
    game.world().despawn(yard);
    game.edit(FILE, r#"{"hp": 5}}"#, r#"{"hp": 6}}, {"id": 4}"#);
    game.edit(FILE, "Yard", "Court");
    assert_eq!(game.nodes(), 2);
}

#[test]
fn a_file_without_ids_keeps_its_entities_too() {
    let text = r#"{"name": "Keep", "children": [{"type": "Enemy", "name": "Troll", "props": {"hp": 1}}]}"#;
    let (mut game, holder) = Game::playing(&[(FILE, text)]);
    let troll = game.find(holder, "/Keep/Troll");
    game.edit(FILE, r#"[{"type""#, r#"[{"name": "Gate"}, {"type""#);
    assert_eq!((game.find(holder, "/Keep/Troll"), game.nodes()), (troll, 3));
}

#[test]
fn a_broken_file_leaves_the_world_as_it_is_until_it_is_mended() {
    let name = "half-saved.scene.json";
    let (mut game, holder) = Game::playing(&[(name, KEEP)]);
    let troll = game.find(holder, "1");
    game.change(name, KEEP.replace("250", "2 5"));
    let line = game.logged(name);
    assert!(line.starts_with("ERROR") && line.contains(&format!("{name}:3:22")), "{line}");
    game.settle();
    assert_eq!((game.nodes(), game.enemy(holder, "1").hp), (4, 250));
    assert!(game.heard().reloaded.is_empty() && game.heard().failed.is_empty());

    game.reload(name, KEEP.replace("250", "25"));
    assert_eq!((game.find(holder, "1"), game.enemy(holder, "1").hp), (troll, 25));
}

#[test]
fn a_fault_that_a_reload_brings_is_reported() {
    let (mut game, _) = Game::playing(&[(FILE, KEEP)]);
    game.edit(FILE, r#"{"$node": 3}"#, r#"{"$node": 30}"#);
    assert_eq!(game.faults(), ["dangling-reference"]);
}

#[test]
fn every_copy_of_the_file_follows_and_no_other_scene_is_told() {
    let (mut game, first) = Game::playing(&[(FILE, KEEP), ("orc.scene.json", ORC)]);
    let second = game.load(FILE);
    game.load("orc.scene.json");
    game.edit(FILE, "250", "7");
    game.settle();
    assert_eq!([first, second].map(|holder| game.enemy(holder, "1").hp), [7, 7]);
    assert_eq!(game.heard().reloaded.iter().map(|it| it.entity).collect::<Vec<_>>(), [first, second]);
}
