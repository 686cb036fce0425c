//! Giving a whole project today's names.

use std::sync::Mutex;

use maquette_document::refactor::Plan;

use crate::{branches::GATE, on_disk::Game};

const OLD: &str = "\u{feff}{\"root\": {\"type\": \"Monster\", \"name\": \"Monster\",\r
\t\"props\": {\"health\": 1.50, \"mood\": {\"Chasing\": null}, \"moods\": [\"Mad\"], \"say\": \"Mad\"},\r
\t\"components\": [{\"type\": \"Health\", \"data\": {\"maximum\": 3}}],\r
\t\"children\": [{\"type\": \"Mystery\", \"props\": {\"health\": 1, \"mood\": \"Mad\"}}]}}";

const NEW: &str = "\u{feff}{\"root\": {\"type\": \"Enemy\", \"name\": \"Monster\",\r
\t\"props\": {\"hp\": 1.50, \"mood\": {\"Hunting\": null}, \"moods\": [\"Angry\"], \"say\": \"Mad\"},\r
\t\"components\": [{\"type\": \"Life\", \"data\": {\"max\": 3}}],\r
\t\"children\": [{\"type\": \"Mystery\", \"props\": {\"health\": 1, \"mood\": \"Mad\"}}]}}";

fn plan(game: &Game) -> Plan {
    game.project().plan_migration(&|_, _| {}).unwrap()
}

/// What migrating makes of a level beside the prefabs `gate.scene.json` and `outer.scene.json`, which holds it as 5.
fn migrated(level: &str) -> String {
    let outer = r#"{"root": {"id": 0, "children": [{"id": 5, "prefab": "gate.scene.json"}]}}"#;
    let game = Game::new(&[("a.scene.json", level), ("gate.scene.json", GATE), ("outer.scene.json", outer)]);
    plan(&game).commit().unwrap();
    assert!(plan(&game).files.is_empty());
    game.read("a.scene.json")
}

#[test]
fn types_fields_and_variants_get_todays_names_and_no_other_byte_changes() {
    assert_eq!(migrated(OLD), NEW);
}

#[test]
fn overrides_get_todays_names_at_any_depth() {
    let level = |overrides| format!(r#"{{"entities": [{{"prefab": "outer.scene.json", "overrides": {overrides}}}]}}"#);
    let old = r#"{"5/props/health": 1, "5/7/props": {"mood": "Mad"}, "5/9/components/Health": {"maximum": 2}, "5/9/props/health": 3}"#;
    let new = r#"{"5/props/hp": 1, "5/7/props": {"mood": "Angry"}, "5/9/components/Life": {"max": 2}, "5/9/props/health": 3}"#;
    assert_eq!(migrated(&level(old)), level(new));
}

#[test]
fn open_conflicts_get_todays_names() {
    let level = |[key, field, mood]: [&str; 3]| {
        let records =
            format!(r#"[{{"at": "1/props/{field}", "theirs": 2}}, {{"at": "1/props/mood", "theirs": "{mood}"}}]"#);
        format!(r#"{{"conflicts": {records}, "root": {{"id": 1, "type": "{key}"}}}}"#)
    };
    assert_eq!(migrated(&level(["Monster", "health", "Mad"])), level(["Enemy", "hp", "Angry"]));
}

#[test]
fn a_former_name_beside_todays_is_left_alone() {
    let level = r#"{"type": "Enemy", "props": {"hp": 1, "health": 2}}"#;
    assert_eq!(migrated(level), level);
}

#[test]
fn a_prefab_of_any_name_is_migrated_and_other_data_is_not() {
    let game = Game::new(&[("a.vscene", r#"{"prefab": "troll.prefab"}"#), ("troll.prefab", OLD), ("data.json", OLD)]);
    plan(&game).commit().unwrap();
    assert_eq!([game.read("troll.prefab"), game.read("data.json")], [NEW, OLD]);
}

#[test]
fn a_baked_scene_is_passed_over() {
    let game = Game::new(&[("a.scene.json", OLD)]);
    let baked = game.project().open(&game.path("a.scene.json")).unwrap().0.bake().unwrap();
    std::fs::write(game.path("../baked.scene.json"), baked).unwrap();
    plan(&game).commit().unwrap();
    assert_eq!(game.read("a.scene.json"), NEW);
}

#[test]
fn planning_writes_nothing_and_both_steps_tell_their_progress() {
    let game = Game::new(&[("a.scene.json", OLD), ("b/scene.json", OLD), ("c.scene.json", NEW)]);
    let (before, told) = (game.files(), Mutex::new(Vec::new()));
    let progress = |done, total| told.lock().unwrap().push((total, done));
    let plan = game.project().plan_migration(&progress).unwrap();
    assert_eq!((plan.files.len(), game.files()), (2, before));
    plan.commit_with(&progress).unwrap();
    let mut told = told.into_inner().unwrap();
    told.sort_unstable();
    assert_eq!(told, [(2, 1), (2, 2), (3, 1), (3, 2), (3, 3)]);
}

#[test]
fn one_scene_that_does_not_open_or_has_changed_stops_it_all() {
    let game = Game::new(&[("a.scene.json", OLD), ("b.scene.json", OLD)]);
    let planned = plan(&game);
    game.write("b.scene.json", "{");
    assert!(planned.commit().unwrap_err().is_changed());
    assert!(game.project().plan_migration(&|_, _| {}).unwrap_err().to_string().contains("b.scene.json"));
    assert_eq!(game.read("a.scene.json"), OLD);
    assert_eq!(std::fs::read_dir(game.path("")).unwrap().count(), 2);
}
