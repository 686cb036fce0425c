//! The laws of the design, on generated scenes and edits.

use std::collections::{BTreeMap, HashMap};

use maquette_document::{
    Diagnostic, Document, Edit, History, JsonBuf, Layout, NodeKey, NodeRef, Place, Resolved, json::Kind,
};

use crate::{generate::*, meaning::*, support::*};

fn read_again(scene: &Resolved) -> Resolved {
    Resolved::new(text_of(scene).parse::<Document>().unwrap(), scene.origin().clone(), scene.library()).unwrap()
}

/// Calls `check` with a scene, a random edit that it accepts, and the scene after it.
fn for_each_edit(seeds: u64, check: impl Fn(&Resolved, &Edit, &Resolved)) {
    for_each_seed(seeds, |rng| {
        let mut scene = Project::any(rng).open();
        for _ in 0..8 {
            let (old, edit) = (scene.clone(), random_edit(rng, &scene));
            if scene.apply(edit.clone()).is_ok() {
                check(&old, &edit, &scene);
            }
        }
    });
}

fn is_in(diagnostic: &Diagnostic, member: &str) -> bool {
    diagnostic.field.as_ref().is_some_and(|field| field.member() == member)
}

fn story(old: &Resolved, edit: &Edit, new: &Resolved) -> String {
    format!("{edit:?}\nturned\n{}\ninto\n{}", text_of(old), text_of(new)).replace('\r', "\n")
}

#[test]
fn open_and_save_gives_the_same_bytes() {
    for_each_seed(50, |rng| {
        for (_, text) in Project::any(rng).files {
            let (document, mut bytes) = (Document::from_bytes(text.clone().into_bytes()).unwrap(), Vec::new());
            document.write_to(&mut bytes).unwrap();
            assert_eq!((document.to_text(), bytes), (text.clone(), text.into_bytes()));
        }
    });
}

#[test]
fn the_house_layout_keeps_the_meaning_and_is_stable() {
    for_each_seed(50, |rng| {
        let scene = Project::any(rng).open();
        let house = scene.document().to_house_text();
        let again = Resolved::new(house.parse::<Document>().unwrap(), scene.origin().clone(), scene.library()).unwrap();
        assert_same_lines(&outline(&scene), &outline(&again), || format!("{}\n{house}", text_of(&scene)));
        assert_eq!(again.document().to_house_text(), house);
    });
}

#[test]
fn changing_a_scalar_changes_its_token_alone() {
    for_each_seed(50, |rng| {
        let mut scene = Project::any(rng).open();
        let fields = ["name", "enabled", "props/x", "props/hp", "transform/position/1", "components/Health/max"];
        let keys: Vec<_> = scene.nodes().filter(|(node, _)| node.instance().is_none()).map(|(n, _)| n.key()).collect();
        for (key, field) in keys.into_iter().flat_map(|key| fields.map(|field| (key, field))) {
            let token = scene.node(key).unwrap().data().get(&field.into());
            let Some(token) = token.filter(|token| !matches!(token.kind(), Kind::Array | Kind::Object)) else {
                continue;
            };
            let (token, old, had_ids) = (token.to_string(), text_of(&scene), scene.document().has_ids());
            let marker = JsonBuf::from(rng.u32(1 << 30..)).to_string();
            scene.apply(Edit::set(key, field, json(&marker))).unwrap();
            assert!(scene.document().has_ids());
            assert!(!had_ids || text_of(&scene).replace(&marker, &token) == old, "{field}\n{old}\n{}", text_of(&scene));
        }
    });
}

/// The nodes of the file that an edit may rewrite, each with the members that may differ.
fn named_by(scene: &Resolved, edit: &Edit) -> Vec<(NodeKey, Vec<String>)> {
    let named = |target, members: &[&str]| {
        let node = scene.target(target).ok()?;
        let members = members.iter().copied().chain(node.instance().map(|_| "overrides"));
        Some((node.instance().unwrap_or(node).key(), members.map(String::from).collect()))
    };
    match edit {
        Edit::Set { node, field, .. } | Edit::Unset { node, field } => named(node, &[field.member()]),
        Edit::SetPose { node, .. } => named(node, &["transform"]),
        Edit::Move { node, .. } => named(node, &["transform", "under", "parentFileLocalId"]),
        Edit::Remove { node } => named(node, &[]),
        Edit::Revert { node, field } => named(node, &[field.as_ref().map_or("", |field| field.member())]),
        Edit::SetMain { .. } => {
            return scene.nodes().map(|(node, _)| (node.key(), vec!["main".into(), "overrides".into()])).collect();
        }
        Edit::SetFileMember { key, .. } => scene.roots().next().map(|root| (root.key(), vec![key.clone()])),
        Edit::Batch(edits) => return edits.iter().flat_map(|edit| named_by(scene, edit)).collect(),
        _ => None,
    }
    .into_iter()
    .collect()
}

#[test]
fn an_edit_keeps_every_member_that_it_does_not_name() {
    for_each_edit(50, |old, edit, new| {
        let (named, layout) = (named_by(old, edit), old.document().layout());
        let moves = matches!(edit, Edit::Move { .. } | Edit::Batch(_));
        for (node, _) in old.nodes() {
            let Some((was, is)) = node.written().zip(new.node(node.key()).and_then(|node| node.written())) else {
                continue;
            };
            let is_free = |key: &str| {
                let is_named =
                    named.iter().any(|(own, members)| *own == node.key() && members.iter().any(|m| m == key));
                let keeps_it_a_scene = layout == Layout::Bare && key == "type" && was.member(key).is_none();
                is_named
                    || keeps_it_a_scene
                    || key == "children"
                    || (key == layout.id_key() && was.member(key).is_none())
            };
            let [was, is] = [was, is].map(|node| {
                let kept = node.members().filter(|(key, _)| !is_free(&key.as_str().unwrap()));
                // A moved subtree is indented again.
                kept.map(|(key, value)| format!("{key}: {}", if moves { value.to_inline() } else { value.to_buf() }))
                    .collect::<Vec<_>>()
            });
            assert_same_lines(&was, &is, || story(old, edit, new));
        }
    });
}

#[test]
fn new_text_has_the_files_line_ends() {
    for_each_edit(50, |old, edit, new| {
        let line_ends = |scene| {
            let text = text_of(scene);
            let others = text.replace("\r\n", "");
            [text.contains("\r\n"), others.contains('\r'), others.contains('\n')]
        };
        let is_new = line_ends(old).into_iter().zip(line_ends(new)).any(|(was, is)| is && !was);
        assert!(!is_new || line_ends(old) == [false; 3], "{}", story(old, edit, new));
    });
}

#[test]
fn a_file_in_the_house_layout_keeps_its_indentation() {
    for_each_seed(50, |rng| {
        let mut scene = Project::random(rng, Faults::None).open();
        scene.reload(scene.document().to_house_text().parse::<Document>().unwrap(), scene.origin().clone()).unwrap();
        for _ in 0..8 {
            let _ = scene.apply(random_edit(rng, &scene));
        }
        let (text, mut open) = (text_of(&scene).replace("\r\n", "\n").replace('\r', "\n"), 0);
        for line in text.trim_start_matches('\u{feff}').lines() {
            open -= usize::from(line.trim_start().starts_with(['}', ']']));
            assert_eq!(line.len() - line.trim_start().len(), 2 * open, "{line}\n{text}");
            open += usize::from(line.ends_with(['{', '[']));
        }
    });
}

#[test]
fn undo_and_redo_give_the_bytes_back_and_a_refusal_changes_nothing() {
    for_each_seed(50, |rng| {
        let (mut scene, mut history) = (Project::any(rng).open(), History::default());
        let mut states = HashMap::from([(history.state(), (text_of(&scene), outline(&scene)))]);
        for _ in 0..16 {
            match rng.u32(..6) {
                0 => _ = history.undo(&mut scene),
                1 => _ = history.redo(&mut scene),
                _ => {
                    let (edit, apply) = (random_edit(rng, &scene), pick(rng, &[History::apply, History::amend]));
                    let _ = apply(&mut history, &mut scene, "Edit", edit);
                }
            }
            let now = (text_of(&scene), outline(&scene));
            assert_eq!(*states.entry(history.state()).or_insert_with(|| now.clone()), now);
        }
        while history.undo(&mut scene).is_some() {}
        assert_eq!(states[&0], (text_of(&scene), outline(&scene)));
    });
}

#[test]
fn an_edited_scene_equals_its_text_read_again() {
    for_each_edit(50, |old, edit, new| {
        // The id that stands in for a wrong one is never written, so it follows the node's name and parent.
        let id_key = new.document().layout().id_key();
        if new.diagnostics().iter().any(|found| found.problem.code() == "wrong-value" && is_in(found, id_key)) {
            return;
        }
        let again = read_again(new);
        assert_same_lines(&outline(&again), &outline(new), || story(old, edit, new));
        let [expected, found] =
            [&again, new].map(|scene| scene.diagnostics().iter().map(ToString::to_string).collect::<Vec<_>>());
        assert_same_lines(&expected, &found, || story(old, edit, new));
        assert_eq!(again.is_damaged(), new.is_damaged(), "{}", story(old, edit, new));
    });
}

#[test]
fn a_value_that_was_set_is_read_back_and_one_that_was_removed_is_gone() {
    for_each_edit(75, |old, edit, new| {
        let (target, field, expected) = match edit {
            Edit::Set { node, field, value } if !field.to_string().ends_with('-') => (node, field, Some(value)),
            Edit::Unset { node, field } if field.segments().last().unwrap() != "0" => (node, field, None),
            _ => return,
        };
        let node = new.node(old.target(target).unwrap().key()).unwrap();
        let is_roots_own = node.prefab().is_some() && !matches!(field.member(), "props" | "components");
        if node.prefab_error().is_some() || (expected.is_none() && (is_roots_own || field.member() == "type")) {
            return;
        }
        let found = node.value(field);
        let is_same = match (&found, expected) {
            (Some(found), Some(expected)) => found.as_json().same_as(expected.as_json()),
            (found, expected) => found.is_none() && expected.is_none(),
        };
        assert!(is_same, "found {found:?} in {node:?}\n{}", story(old, edit, new));
    });
}

#[test]
fn no_edit_makes_a_reference_mean_another_node() {
    for_each_edit(75, |old, edit, new| {
        if matches!(edit, Edit::Revert { .. } | Edit::Batch(_)) {
            return;
        }
        for (node, now) in old.nodes().filter_map(|(node, _)| Some((node, new.node(node.key())?))) {
            let is_named = matches!(edit, Edit::Set { node: named, .. } | Edit::Unset { node: named, .. }
                if old.target(named).unwrap().key() == node.key());
            let mut expected = references(node);
            expected.values_mut().for_each(|target| *target = target.filter(|&key| new.node(key).is_some()));
            // Removing all but one of the nodes that share an id is how a person repairs them.
            let is_repair = matches!(edit, Edit::Remove { .. }) && codes(old).contains(&"duplicate-id");
            assert!(is_named || is_repair || expected == references(now), "{node:?}\n{}", story(old, edit, new));
        }
    });
}

#[test]
fn a_copy_is_like_its_original_and_its_references_lead_to_the_other_copies() {
    for_each_seed(100, |rng| {
        let project = Project::random(rng, Faults::None);
        let old = project.open();
        let Some((top, _)) = rng.choice(old.nodes().collect::<Vec<_>>()) else { return };
        let (mut new, clip) = (old.clone(), old.copy([top.key()]));
        let edit = match rng.u32(..3) {
            0 => Edit::duplicate(top),
            1 => Edit::Paste { place: Place::default(), clip },
            _ => Edit::Paste { place: Place::default(), clip: clip.to_string().parse().unwrap() },
        };
        let Ok(applied) = new.apply(edit.clone()) else { return };
        let copy = new.node(applied.created[0]).unwrap();
        let pairs: Vec<(NodeRef, NodeRef)> = top.subtree().zip(copy.subtree()).map(|(a, b)| (a.0, b.0)).collect();
        let copies: BTreeMap<_, _> = pairs.iter().map(|(original, copy)| (original.key(), copy.key())).collect();
        assert_eq!(top.subtree().count(), copy.subtree().count());
        for (original, copy) in pairs {
            let facts = |node: NodeRef| format!("{:?}", (node.name(), node.type_key(), node.pose(), node.enabled()));
            assert_eq!(facts(original), facts(copy), "{}", story(&old, &edit, &new));
            let mut expected = references(original);
            expected.values_mut().flatten().for_each(|key| *key = *copies.get(key).unwrap_or(key));
            assert_eq!(expected, references(copy), "{original:?}\n{}", story(&old, &edit, &new));
        }
    });
}

#[test]
fn a_sound_scene_has_no_errors_and_each_fault_of_a_damaged_one_has_its_place() {
    for_each_seed(50, |rng| {
        let scene = Project::random(rng, Faults::None).open();
        let errors: Vec<_> = scene.diagnostics().into_iter().filter(|found| found.is_error()).collect();
        assert!(errors.is_empty(), "{}\n{}", errors[0], text_of(&scene));

        let scene = Project::random(rng, Faults::Some).open();
        let text = text_of(&scene).trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        assert!(!scene.is_damaged() || !scene.diagnostics().is_empty(), "{text}");
        for diagnostic in scene.diagnostics() {
            let place = diagnostic.line.as_ref().unwrap();
            let rest: String = text.lines().nth(place.line - 1).unwrap().chars().skip(place.column - 1).collect();
            let shown = &place.text[place.highlight.clone()];
            assert!(!shown.is_empty() && rest.starts_with(shown), "{diagnostic}\n{text}");
            assert!(diagnostic.render(false).contains(diagnostic.problem.code()));
        }
    });
}

#[test]
fn mangled_text_is_refused_or_opens_and_can_be_edited() {
    for_each_seed(250, |rng| {
        let project = Project::any(rng);
        let (path, text) = project.files.last().unwrap();
        let mut bytes = text.clone().into_bytes();
        let start = rng.usize(..bytes.len());
        let range = start..bytes.len().min(start + rng.usize(..4));
        let pieces = ["", "", "0", "-", "\"", ",", "{", "]", "\\", "\\ud800", "é", "null", "\"children\":[],", "\0"];
        bytes.splice(range, pick(rng, &pieces).bytes());
        let Ok(document) = Document::from_bytes(bytes.clone()) else { return };
        assert_eq!(document.to_text().as_bytes(), bytes);
        let library = project.library();
        let mut scene = Resolved::new(document, library.origin(Some(path)), &library).unwrap();
        let _ = scene.apply(random_edit(rng, &scene));
        assert_eq!(codes(&read_again(&scene)), codes(&scene));
    });
}
