//! Input and edits past a limit are refused quickly, and all up to it works.

use std::{fs::File, process::Command};

use maquette_document::{
    AssetPath, Catalog, Conversion, Document, Edit, Layout, Library, Limit, Place, PrefabError, Refusal, Resolved,
    file::{self, Fault},
    limits::{MAX_DEPTH, MAX_FILE_BYTES, MAX_NODES, MAX_VALUE_DEPTH},
    merge::diff,
};

use crate::support::*;

/// Runs the calling test again, in a process that the system ends if it takes more memory or processor time.
fn capped(megabytes: u32, seconds: u32, test: impl FnOnce()) {
    const INSIDE: &str = "MAQUETTE_CAPPED";
    if std::env::var_os(INSIDE).is_some() || !cfg!(target_os = "linux") {
        return test();
    }
    let script = format!(r#"ulimit -d {} && ulimit -t {seconds} && exec "$0" --exact "$1""#, megabytes * 1024);
    let mut command = Command::new("sh");
    command.args(["-c", &script]).arg(std::env::current_exe().unwrap()).arg(std::thread::current().name().unwrap());
    let output = command.env(INSIDE, "1").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
}

#[track_caller]
fn assert_refused(text: &str, limit: Limit) {
    assert_eq!(text.parse::<Document>().unwrap_err().refusal, Refusal::Limit(limit));
}

/// A chain of nodes with the ids 0, 1, 2…, of which the last has these further members.
fn chain(levels: usize, layout: Layout, last: &str) -> String {
    if layout == Layout::List {
        let entities: Vec<_> =
            (-1..levels as i64 - 1).map(|parent| format!(r#"{{"parentFileLocalId": {parent}"#)).collect();
        return format!(r#"{{"entities": [{}{last}}}]}}"#, entities.join("}, "));
    }
    let nodes: Vec<_> = (0..levels).map(|id| format!(r#"{{"id": {id}"#)).collect();
    format!(r#"{{"root": {}{last}}}{}}}"#, nodes.join(r#", "children": ["#), "]}".repeat(levels - 1))
}

fn nested(levels: usize) -> String {
    ["[", "]"].map(|bracket| bracket.repeat(levels)).concat()
}

#[test]
fn a_file_past_a_gibibyte_is_refused_unread() {
    capped(64, 5, || {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("huge.scene.json");
        File::create(&path).unwrap().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
        let fault = file::open(&path).unwrap_err().fault;
        assert!(matches!(fault, Fault::Refused(error) if error.refusal == Limit::FileSize.into()));
    });
}

#[test]
fn a_file_of_too_many_nodes_is_refused() {
    capped(1536, 30, || assert_refused(&format!(r#"{{"entities": [{}{{}}]}}"#, "{},".repeat(MAX_NODES)), Limit::Nodes));
}

/// Files `1` to `levels`, each with ten instances of the one before.
fn tenfold(levels: usize) -> Library {
    let library = library_of(Catalog::default(), &[("0", r#"{"id": 0, "type": "Node"}"#)]);
    for level in 1..=levels {
        let instances: Vec<_> = (1..=10).map(|id| format!(r#"{{"id": {id}, "prefab": "{}"}}"#, level - 1)).collect();
        put(&library, &level.to_string(), &format!(r#"{{"id": 0, "children": [{}]}}"#, instances.join(", ")));
    }
    library
}

#[test]
fn prefabs_that_multiply_past_the_limit_are_refused_without_being_expanded() {
    capped(64, 5, || {
        let library = tenfold(40);
        for file in ["7", "40"] {
            assert_eq!(library.open(&AssetPath::rooted(file)).unwrap_err(), PrefabError::Limit(Limit::Nodes));
            put(&library, "level", r#"{"id": 0, "type": "Node"}"#);
            let level = library.open(&AssetPath::rooted("level")).unwrap();
            assert_eq!(
                refusal(level, Edit::add_instance(Place::default(), file, "")).to_string(),
                Limit::Nodes.to_string()
            );
        }
    });
}

#[test]
fn an_edit_that_would_pass_the_limit_on_nodes_is_refused() {
    capped(64, 5, || {
        let (library, instances) = (tenfold(3), vec![r#"{"prefab": "3"}"#; MAX_NODES / 1111].join(", "));
        put(&library, "level", &format!(r#"{{"entities": [{instances}]}}"#));
        let scene = library.open(&AssetPath::rooted("level")).unwrap();
        assert_eq!(refusal(scene, Edit::duplicate(id(0))), Limit::Nodes.into());
    });
}

#[test]
fn a_hierarchy_past_the_limit_is_refused_in_a_file_and_through_prefabs() {
    capped(128, 10, || {
        for layout in [Layout::Tree, Layout::List] {
            [MAX_DEPTH + 1, 100_000]
                .into_iter()
                .for_each(|levels| assert_refused(&chain(levels, layout, ""), Limit::Depth));
            let open = |inner| {
                let files = [chain(500, layout, r#", "prefab": "inner""#), chain(inner, layout, "")];
                let library = library_of(Catalog::default(), &[("level", &files[0]), ("inner", &files[1])]);
                library.open(&AssetPath::rooted("level")).map(|scene| scene.node_count())
            };
            assert_eq!([501, 502].map(open), [Ok(MAX_DEPTH), Err(Limit::Depth.into())]);
        }
    });
}

#[test]
fn an_edit_that_would_go_too_deep_is_refused() {
    for layout in [Layout::Tree, Layout::List] {
        let mut scene = open_among(&[("level", &chain(MAX_DEPTH, layout, "")), ("pair", &chain(2, layout, ""))]);
        scene.apply(add(Place::under(id(0)), 5000, "{}")).unwrap();
        let (bottom, clip) = (Place::under(id(999)), scene.copy([scene.select("5000").unwrap().key()]));
        let edits = [
            Edit::add(bottom.clone(), "Node", ""),
            Edit::move_to(id(5000), bottom.clone()),
            Edit::move_to(id(1), Place::under(id(5000))),
            Edit::Paste { place: bottom, clip },
            Edit::add_instance(Place::under(id(998)), "pair", ""),
            Edit::set(id(999), "prefab", json("\"pair\"")),
        ];
        edits.into_iter().for_each(|edit| assert_eq!(refusal(scene.clone(), edit), Limit::Depth.into()));
    }
}

#[test]
fn a_value_past_the_limit_is_refused_in_a_file_and_in_an_edit() {
    capped(64, 5, || {
        let node = |levels| format!(r#"{{"id": 0, "type": "Node", "note": {}}}"#, nested(levels));
        for levels in [MAX_VALUE_DEPTH + 1, 1_000_000] {
            assert_refused(&node(levels), Limit::ValueDepth);
            assert_refused(&format!(r#"{{"note": {}, "root": {{}}}}"#, nested(levels)), Limit::ValueDepth);
        }
        let scene = open(&node(MAX_VALUE_DEPTH));
        let edits = [
            Edit::set(id(0), "note/0", json(&nested(MAX_VALUE_DEPTH))),
            Edit::set(id(0), ["a"; 100_000].join("/").as_str(), 1),
        ];
        edits
            .into_iter()
            .for_each(|edit| assert_eq!(refusal(scene.clone(), edit).to_string(), Limit::ValueDepth.to_string()));
    });
}

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn the_deepest_scene_is_handled_on_a_small_stack() {
    on_a_small_stack(|| {
        for (layout, other) in [(Layout::Tree, Layout::List), (Layout::List, Layout::Tree)] {
            let text = chain(MAX_DEPTH, layout, &format!(r#", "props": {}"#, nested(MAX_VALUE_DEPTH)));
            let base = open_among(&[("level", &text)]);
            assert_eq!(base.nodes().last().unwrap().1, MAX_DEPTH - 1);
            assert!(base.diagnostics().len() < 2);
            let converted = base.convert(base.origin(), Conversion { layout: Some(other), renumber: true }).unwrap();
            assert_eq!(converted.document.node_count(), MAX_DEPTH);

            let (mut ours, mut theirs) = (base.clone(), base.clone());
            let edits = vec![Edit::duplicate(id(1)), Edit::move_to(id(500), Place::under(id(0))), Edit::remove(id(2))];
            let undo = ours.apply(Edit::Batch(edits)).unwrap().undo;
            let differences =
                diff(Some(base.document()), Some(ours.document()), base.library(), base.origin()).differences;
            assert!(!ours.take_changes().is_empty() && !differences.is_empty());
            theirs.apply(Edit::rename(id(999), "Last")).unwrap();
            let merged = Resolved::standalone(ours.merged_with(base.document(), theirs.document()).unwrap());
            assert_eq!(merged.select("999").unwrap().name().unwrap(), "Last");
            ours.undo(undo);
            assert_eq!(text_of(&ours), text);

            if layout == Layout::Tree {
                continue;
            }
            let key = ours.select("1").unwrap().key();
            let change = ours.extract([key], &AssetPath::rooted("deep")).unwrap();
            put(ours.library(), "deep", &change.prefab.as_ref().unwrap().document.to_text());
            ours.apply(change.edit()).unwrap();
            assert_eq!(ours.unpack(ours.select("1").unwrap().key()).unwrap().document.node_count(), MAX_DEPTH);
        }
    });
}

#[test]
fn a_long_chain_of_variants_is_resolved_on_a_small_stack() {
    capped(128, 10, || {
        on_a_small_stack(|| {
            let library = library_of(Catalog::default(), &[("0", &chain(2, Layout::Tree, ""))]);
            (1..=300).for_each(|n| put(&library, &n.to_string(), &format!(r#"{{"id": 0, "prefab": "{}"}}"#, n - 1)));
            assert!(library.open(&AssetPath::rooted("300")).unwrap().select("1").unwrap().is_inherited());
        });
    });
}
