//! Every kind of value, from Rust to a file and back.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque},
    fmt::Debug,
    num::NonZeroU8,
    ops::Range,
    path::PathBuf,
    time::Duration,
};

use bevy_ecs::{entity::EntityHashMap, prelude::*};
use bevy_math::{Dir3, IVec2, Quat, Vec3};
use bevy_reflect::{Reflect, std_traits::ReflectDefault};
use maquette_document::{Catalog, Limit};
use maquette_runtime::{AssetRef, CaptureError, CaptureNote, NodeType, Reflected, SceneWorld};

use crate::support::*;

fn world_with<T: Reflected>() -> World {
    World::new().node(NodeType::<T>::from_fields("T", "T"))
}

/// A scene whose node 0 is a `T` with these props, and has the children 1 and 2.
fn load<T: Reflected>(props: &str) -> Stage {
    let text = format!(r#"{{"id": 0, "type": "T", "props": {props}, "children": [{{"id": 1}}, {{"id": 2}}]}}"#);
    let mut stage = Stage::new(world_with::<T>(), &text);
    stage.assert_unchanged();
    stage
}

/// Checks that `value` is written as `props`, which load as `value` and are right by the type's schema.
#[track_caller]
fn check<T: Reflected + Clone + PartialEq + Debug>(value: T, props: &str) {
    let mut world = world_with::<T>();
    let entity = world.spawn(value.clone()).id();
    let new = capture_tree(&mut world, &[entity]);
    assert_eq!(new.report, []);
    let stage = Stage::new(world, &new.text);
    assert_eq!(stage.value("0", "props"), json(props).as_json().to_inline().to_string());
    assert_eq!((stage.get::<T>("0"), stage.codes()), (&value, vec![]));

    let catalog = stage.scene().resolved().catalog();
    let (schema, mut schemas, mut compiler) = (catalog.to_schema(), boon::Schemas::new(), boon::Compiler::new());
    assert_eq!(Catalog::from_schema(&schema).unwrap().nodes, catalog.nodes);
    compiler.add_resource("urn:schema", serde_json::from_str(&schema).unwrap()).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    schemas.validate(&serde_json::from_str(&new.text).unwrap(), index).unwrap();
}

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
struct Scalars {
    flag: bool,
    big: u64,
    low: i64,
    byte: u8,
    single: f32,
    double: f64,
    text: String,
    letter: char,
    r#type: i8,
}

#[test]
fn integers_are_exact_and_floats_are_short() {
    let text = "Tür \"門\"\n".into();
    check(
        Scalars {
            flag: true,
            big: u64::MAX,
            low: i64::MIN,
            byte: 7,
            single: 0.1,
            double: 2.0,
            text,
            letter: 'é',
            r#type: -1,
        },
        r#"{"flag": true, "big": 18446744073709551615, "low": -9223372036854775808, "byte": 7, "single": 0.1,
            "double": 2, "text": "Tür \"門\"\n", "letter": "é", "type": -1}"#,
    );
}

#[test]
fn a_wrong_value_takes_the_default_and_is_reported_and_kept() {
    let wrong =
        [("byte", "256"), ("byte", "-1"), ("byte", "1.5"), ("flag", "1"), ("single", "1e99"), ("letter", "\"ab\"")];
    for (field, value) in wrong {
        let mut stage = load::<Scalars>(&format!(r#"{{"{field}": {value}, "low": 3.0}}"#));
        assert_eq!(stage.codes(), ["wrong-value"], "{field}: {value}");
        assert_eq!(*stage.get::<Scalars>("0"), Scalars { low: 3, ..load::<Scalars>("{}").get::<Scalars>("0").clone() });
        stage.change("0", |it: &mut Scalars| it.low = 4);
        stage.check_save(&[("3.0", "4")]);
    }
}

#[test]
fn of_two_equal_keys_the_last_is_read_and_changed() {
    let mut stage = load::<Scalars>(r#"{"byte": 5, "byte": 6, "low": 7, "low": "x"}"#);
    assert_eq!((stage.get::<Scalars>("0").byte, stage.get::<Scalars>("0").low), (6, 0));
    assert_eq!(stage.codes(), ["duplicate-key", "duplicate-key", "wrong-value"]);
    stage.change("0", |it: &mut Scalars| it.byte = 9);
    stage.check_save(&[("6", "9")]);
}

#[derive(Component, Reflect, Clone, Debug)]
struct Floats {
    double: f64,
    singles: Vec<f32>,
    vector: Vec3,
    maybe: Option<f32>,
}

#[test]
fn floats_keep_their_bits_and_bytes_over_ten_rounds() {
    let singles = vec![0.1, 16777216.0, 1e-40, -0.0, f32::INFINITY, f32::NAN];
    let vector = Vec3::new(f32::NEG_INFINITY, f32::NAN, f32::MAX);
    let value = Floats { double: 0.1234567890123, singles, vector, maybe: Some(f32::NAN) };
    let mut world = world_with::<Floats>();
    let entity = world.spawn(value.clone()).id();
    let text = capture_tree(&mut world, &[entity]).text;
    let mut stage = Stage::new(world, &text);
    let first = stage.value("0", "props");
    assert!(
        first.contains(r#"0.1234567890123, "singles": [0.1, 16777216, 1e-40, -0.0, "Infinity", "NaN"]"#),
        "{first}"
    );
    for _ in 0..10 {
        let loaded = stage.get::<Floats>("0").clone();
        assert_eq!((format!("{loaded:?}"), stage.codes()), (format!("{value:?}"), vec![]));
        stage.check_save(&[]);
        let entity = stage.world.spawn(loaded).id();
        let text = capture_tree(&mut stage.world, &[entity]).text;
        stage = Stage::new(stage.world, &text);
        assert_eq!(stage.value("0", "props"), first);
    }
    stage.change("0", |it: &mut Floats| it.singles[3] = 0.0);
    stage.check_save(&[("-0.0", "0")]);
}

#[derive(Reflect, Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Meters(u32);

#[derive(Reflect, Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Side {
    Left,
    Right,
}

#[derive(Reflect, Clone, Debug, PartialEq)]
enum Action {
    Wait,
    Walk(Meters),
    Turn(Side, f32),
    Say { text: String, then: Vec<Action> },
}

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
struct Compound {
    length: Meters,
    pair: (u8, String),
    grid: [[u8; 2]; 2],
    queue: VecDeque<(bool, Option<u8>)>,
    actions: Vec<Action>,
    options: Vec<Option<Option<u8>>>,
    cell: IVec2,
    turn: Quat,
    facing: Dir3,
}

#[test]
fn structs_tuples_enums_options_and_vectors_have_their_forms() {
    let say = Action::Say { text: "hi".into(), then: vec![Action::Wait] };
    check(
        Compound {
            length: Meters(3),
            pair: (1, "a".into()),
            grid: [[1, 2], [3, 4]],
            queue: [(true, Some(1)), (false, None)].into(),
            actions: vec![Action::Walk(Meters(2)), Action::Turn(Side::Right, 0.5), say],
            options: vec![None, Some(None), Some(Some(4))],
            cell: IVec2::new(-1, 2),
            turn: Quat::from_xyzw(0.0, 1.0, 0.0, 0.0),
            facing: Dir3::NEG_Z,
        },
        r#"{"length": 3, "pair": [1, "a"], "grid": [[1, 2], [3, 4]], "queue": [[true, 1], [false, null]],
            "actions": [{"Walk": 2}, {"Turn": ["Right", 0.5]}, {"Say": {"text": "hi", "then": ["Wait"]}}],
            "options": [null, {"Some": null}, {"Some": 4}], "cell": [-1, 2], "turn": [0, 1, 0, 0],
            "facing": [0, 0, -1]}"#,
    );
}

#[test]
fn a_direction_is_normalized_and_one_of_no_length_is_reported() {
    assert_eq!(load::<Compound>(r#"{"facing": [3, 0, 0]}"#).get::<Compound>("0").facing, Dir3::X);
    let stage = load::<Compound>(r#"{"facing": [0, 0, 0], "actions": ["Fly", {"Say": {}}]}"#);
    assert_eq!(stage.codes(), ["wrong-value", "wrong-value"]);
    let (value, say) = (stage.get::<Compound>("0"), Action::Say { text: String::new(), then: Vec::new() });
    assert_eq!((value.facing, value.turn, &value.actions), (Dir3::Y, Quat::IDENTITY, &vec![Action::Wait, say]));
}

#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Default)]
struct Drop {
    count: u32,
    action: Option<Action>,
    tags: Vec<Meters>,
}

impl Default for Drop {
    fn default() -> Self {
        Self { count: 1, action: None, tags: Vec::new() }
    }
}

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
struct Hashed {
    names: HashMap<String, u8>,
    numbers: HashMap<i32, Drop>,
    cells: HashMap<(u8, u8), bool>,
    set: HashSet<u32>,
    drops: Vec<Drop>,
}

/// Nothing inside these is registered for reflection, since `BTreeMap` does not register what it holds.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
struct Sorted {
    numbers: BTreeMap<i64, Drop>,
    sides: BTreeMap<Side, Vec<Action>>,
    lengths: BTreeMap<Meters, Duration>,
    pairs: BTreeMap<(Side, u8), BTreeMap<u8, Option<Side>>>,
    set: BTreeSet<String>,
}

#[test]
fn maps_are_objects_or_pairs_and_are_written_sorted() {
    check(
        Hashed {
            names: [("b".into(), 1), ("$node".into(), 2), ("a".into(), 3)].into(),
            numbers: [(10, Drop::default()), (-2, Drop { count: 0, ..Drop::default() })].into(),
            cells: [((2, 0), false), ((1, 5), true)].into(),
            set: [10, 9, 100].into(),
            drops: Vec::new(),
        },
        r#"{"names": {"$$node": 2, "a": 3, "b": 1},
            "numbers": {"-2": {"count": 0, "action": null, "tags": []}, "10": {"count": 1, "action": null, "tags": []}},
            "cells": [[[1, 5], true], [[2, 0], false]], "set": [9, 10, 100], "drops": []}"#,
    );
    let drop = Drop { count: 2, action: Some(Action::Turn(Side::Right, 1.0)), tags: vec![Meters(5)] };
    check(
        Sorted {
            numbers: [(-7, drop)].into(),
            sides: [(Side::Right, vec![Action::Walk(Meters(1))])].into(),
            lengths: [(Meters(4), Duration::from_secs(2))].into(),
            pairs: [((Side::Right, 1), [(2, Some(Side::Right))].into())].into(),
            set: ["b".into(), "a".into()].into(),
        },
        r#"{"numbers": {"-7": {"count": 2, "action": {"Turn": ["Right", 1]}, "tags": [5]}},
            "sides": {"Right": [{"Walk": 1}]}, "lengths": {"4": {"secs": 2, "nanos": 0}},
            "pairs": [[["Right", 1], {"2": "Right"}]], "set": ["a", "b"]}"#,
    );
}

#[test]
fn an_absent_field_of_an_item_takes_its_structs_default() {
    let stage = load::<Hashed>(r#"{"drops": [{}], "numbers": {"3": {}}}"#);
    let value = stage.get::<Hashed>("0");
    assert_eq!([&value.drops[0], &value.numbers[&3]], [&Drop::default(); 2]);
    assert_eq!(load::<Sorted>(r#"{"numbers": {"3": {}}}"#).get::<Sorted>("0").numbers[&3], Drop::default());
}

#[test]
fn a_wrong_key_or_member_of_a_set_is_left_out_and_kept() {
    let mut stage = load::<Hashed>(r#"{"numbers": {"0": {"count": 5}, "x": {"count": 6}}, "set": [7, "y", 3]}"#);
    let value = stage.get::<Hashed>("0");
    assert_eq!((value.numbers.len(), value.numbers[&0].count, &value.set), (1, 5, &[3, 7].into()));
    assert_eq!(stage.codes(), ["wrong-value", "wrong-value"]);
    stage.change("0", |it: &mut Hashed| {
        it.numbers.get_mut(&0).unwrap().count = 8;
        it.set = [7, 4].into();
    });
    stage.check_save(&[("5", "8"), ("3]", "4]")]);
}

#[test]
fn a_changed_list_keeps_the_text_of_its_other_items() {
    let mut stage =
        load::<Hashed>(r#"{"drops": [{"count": 2, "cursed": true}, {"count": 4e0}, {"count": 3, "rare": true}]}"#);
    stage.change("0", |it: &mut Hashed| {
        it.drops.remove(0);
        it.drops[1].count = 9;
        it.drops.push(Drop::default());
    });
    stage.save();
    assert_eq!(
        stage.value("0", "props/drops"),
        r#"[{ "count": 4e0 }, { "count": 9, "rare": true }, { "count": 1, "action": null, "tags": [] }]"#
    );
}

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
struct Opaque {
    wait: Duration,
    file: PathBuf,
    span: Range<f32>,
    lives: Vec<Option<NonZeroU8>>,
    icon: AssetRef,
    shape: AssetRef,
    none: AssetRef,
}

#[test]
fn opaque_types_go_through_their_serde_data_and_paths_are_marked() {
    check(
        Opaque {
            wait: Duration::from_millis(1500),
            file: "a/b.txt".into(),
            span: 0.5..2.0,
            lives: vec![NonZeroU8::new(3), None],
            icon: AssetRef::new("art/troll.png#Layer0"),
            shape: AssetRef::new("resource://cube.obj"),
            none: AssetRef::default(),
        },
        r#"{"wait": {"secs": 1, "nanos": 500000000}, "file": "a/b.txt", "span": [0.5, 2], "lives": [3, null],
            "icon": {"$asset": "asset://art/troll.png#Layer0"}, "shape": {"$asset": "resource://cube.obj"}, "none": null}"#,
    );
}

#[test]
fn a_value_that_only_the_type_can_judge_is_reported_when_it_is_wrong() {
    for props in [r#"{"lives": [1, 0]}"#, r#"{"lives": [1, "x"]}"#, r#"{"lives": [1, null], "wait": 3}"#] {
        let stage = load::<Opaque>(props);
        assert_eq!(stage.codes(), ["wrong-value"], "{props}");
        assert_eq!(stage.get::<Opaque>("0").lives, [NonZeroU8::new(1), None]);
    }
}

#[derive(Component, Reflect)]
struct Counts {
    counts: Vec<NonZeroU8>,
}

#[test]
fn an_item_that_cannot_be_loaded_stays_when_the_game_changes_its_list() {
    let mut stage = load::<Counts>(r#"{"counts": [1, "many", 2]}"#);
    stage.change("0", |it: &mut Counts| it.counts.extend(NonZeroU8::new(3)));
    stage.save();
    assert_eq!(stage.value("0", "props/counts"), r#"[1, 2, 3, "many"]"#);
}

#[test]
fn a_path_is_read_from_the_scenes_folder_and_keeps_its_form() {
    let mut stage = load::<Opaque>(r#"{"icon": "a.png", "shape": {"$asset": "asset://b.glb"}}"#);
    let value = stage.get::<Opaque>("0");
    assert_eq!([&value.icon, &value.shape], [&AssetRef::new("levels/a.png"), &AssetRef::new("b.glb")]);
    stage.change("0", |it: &mut Opaque| std::mem::swap(&mut it.icon, &mut it.shape));
    stage.save();
    assert_eq!(stage.value("0", "props"), r#"{ "icon": "asset://b.glb", "shape": { "$asset": "a.png" } }"#);
}

#[derive(Reflect, Clone, Debug, PartialEq)]
enum Goal {
    None,
    Guard { posts: Vec<(u8, Option<Entity>)> },
}

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
struct Links {
    goal: Goal,
    set: BTreeSet<Entity>,
    keys: EntityHashMap<u8>,
    named: HashMap<String, [Entity; 1]>,
    bare: Entity,
    lost: Entity,
}

#[test]
fn references_are_remapped_at_any_depth() {
    let mut stage = load::<Links>(
        r#"{"goal": {"Guard": {"posts": [[5, {"$node": 1}], [6, -1], [7, {"$node": 99}]]}}, "set": [{"$node": 2}],
            "keys": [[{"$node": 1}, 4]], "named": {"a": [{"$node": 0}]}, "bare": 2, "lost": {"$node": 98}}"#,
    );
    let [zero, one, two] = ["0", "1", "2"].map(|node| stage.find(node));
    let expected = Links {
        goal: Goal::Guard { posts: vec![(5, Some(one)), (6, None), (7, None)] },
        set: [two].into(),
        keys: [(one, 4)].into(),
        named: [("a".into(), [zero])].into(),
        bare: two,
        lost: Entity::PLACEHOLDER,
    };
    assert_eq!((stage.get::<Links>("0"), stage.codes()), (&expected, vec!["dangling-reference"; 2]));
    stage.change("0", |it: &mut Links| (it.bare, it.named) = (one, [("a".into(), [two])].into()));
    stage.check_save(&[(r#""bare": 2"#, r#""bare": 1"#), (r#"{"$node": 0}"#, r#"{"$node": 2}"#)]);
}

#[derive(Reflect, Clone, Default)]
#[reflect(opaque, Default)]
struct Socket;

#[derive(Component, Reflect)]
struct Wired {
    port: u16,
    socket: Socket,
    #[reflect(ignore)]
    retries: u8,
    host: String,
}

#[test]
fn a_field_that_cannot_be_loaded_is_kept_and_one_that_is_ignored_is_not_saved() {
    let mut stage = load::<Wired>(r#"{"port": 80, "socket": {"fd": 3}, "host": "a"}"#);
    stage.change("0", |it: &mut Wired| (it.port, it.retries) = (81, it.retries + 1));
    assert!(matches!(stage.save()[..], [CaptureNote::ValueLeftOut { type_path }] if type_path.ends_with("Socket")));
    assert_eq!(stage.value("0", "props"), r#"{ "port": 81, "socket": { "fd": 3 }, "host": "a" }"#);
}

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
struct Scores(BTreeMap<String, u8>);

#[test]
fn a_types_data_need_not_be_a_struct() {
    check(Scores([("a".into(), 1)].into()), r#"{"a": 1}"#);
    let world = World::new().node(NodeType::with_factory("T", "T", || Scores([("a".into(), 1)].into())));
    let mut stage = Stage::new(world, r#"{"id": 0, "type": "T"}"#);
    stage.change("0", |it: &mut Scores| it.0.clear());
    stage.save();
    let text = stage.text();
    assert!(Stage::new(stage.world, &text).get::<Scores>("0").0.is_empty());
}

#[test]
fn a_value_past_the_depth_limit_is_refused() {
    let mut stage = load::<Compound>("{}");
    let nest = |inner, _| Action::Say { text: String::new(), then: vec![inner] };
    stage.change("0", |it: &mut Compound| it.actions = vec![(0..40).fold(Action::Wait, nest)]);
    stage.save();
    stage.change("0", |it: &mut Compound| it.actions = vec![(0..50).fold(Action::Wait, nest)]);
    assert_eq!(stage.world.capture(stage.id).unwrap_err(), CaptureError::Limit(Limit::ValueDepth));
}
