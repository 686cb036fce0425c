//! Extracting, unpacking and applying overrides change how scenes are written, and never what they mean.

use std::sync::atomic::{AtomicU32, Ordering};

use maquette_document::{AssetPath, EditError, NodeRef, Note, PrefabChange, Resolved};

use crate::{generate::*, meaning::*, support::*};

/// `project` after a change that was made from its file at `home`.
fn changed(project: &Project, home: &AssetPath, change: &PrefabChange) -> Project {
    let (mut after, library) = (project.clone(), project.library());
    for (path, text) in &mut after.files {
        let prefab = change.prefab.as_ref().filter(|prefab| prefab.path == *path).map(|prefab| prefab.document.clone());
        let own = (path == home).then(|| change.document.clone());
        if let Some(document) = prefab.or(own).or_else(|| change.follow(&library.open(path).unwrap()).unwrap()) {
            *text = document.to_text();
        }
    }
    let new = change.prefab.iter().filter(|prefab| prefab.before.is_none());
    after.files.splice(..0, new.map(|prefab| (prefab.path.clone(), prefab.document.to_text())));
    after
}

fn story(before: &Project, after: &Project) -> String {
    let is_new = |file: &&(AssetPath, String)| !before.files.contains(file);
    let files =
        before.files.iter().map(|file| ("was", file)).chain(after.files.iter().filter(is_new).map(|it| ("is", it)));
    files.map(|(verb, (path, text))| format!("{path} {verb}\n{}\n", open(text).document().to_house_text())).collect()
}

/// Makes a change from a random node of a random file, and checks that the files that `is_bound` names mean the same.
fn check_law(
    seeds: u64,
    make: impl Fn(&mut Rng, &Resolved, &[NodeRef]) -> Option<Result<PrefabChange, EditError>>,
    is_bound: impl Fn(&AssetPath, &AssetPath) -> bool,
) {
    let made = AtomicU32::new(0);
    for_each_seed(seeds, |rng| {
        let project = Project::random(rng, Faults::None);
        let (library, (home, _)) = (project.library(), pick(rng, &project.files));
        let scene = library.open(&home).unwrap();
        let nodes: Vec<_> = scene.nodes().map(|(node, _)| node).collect();
        let Some(Ok(change)) = make(rng, &scene, &nodes) else { return };
        made.fetch_add(1, Ordering::Relaxed);
        let after = changed(&project, &home, &change);
        for (path, _) in project.files.iter().filter(|(path, _)| is_bound(&home, path)) {
            let [old, new] = [&library, &after.library()].map(|library| library.open(path).unwrap());
            let [mut expected, mut found] = [&old, &new].map(picture);
            // Between cameras of two prefabs that a scene leaves to themselves, the shallower wins.
            if *path != home || change.prefab.as_ref().is_some_and(|prefab| prefab.before.is_some()) {
                let _ = (expected.pop(), found.pop());
            }
            let context = || format!("{path}, after {} of {home}\n{}", change.node, story(&project, &after));
            assert_same_lines(&expected, &found, context);
            let errors = |scene: &Resolved| scene.diagnostics().iter().filter(|found| found.is_error()).count();
            // A reference to a node that an instance removes has no target in either form.
            let removes =
                |(_, text): &(_, String)| text.contains("\"$remov") && codes(&new).contains(&"dangling-reference");
            assert!(
                errors(&old) > 0 || project.files.iter().any(removes) || errors(&new) == 0,
                "{:?} in {}",
                codes(&new),
                context()
            );
        }

        let mut scene = scene.clone();
        change.prefab.iter().for_each(|prefab| library.insert(&prefab.path, Ok(prefab.document.clone())));
        let old = text_of(&scene);
        let undo = scene.apply(change.edit()).unwrap().undo;
        assert_same_lines(&outline(&after.library().open(&home).unwrap()), &outline(&scene), || {
            story(&project, &after)
        });
        scene.undo(undo);
        assert_eq!(text_of(&scene), old);
    });
    assert!(made.into_inner() > 20 || std::env::var_os("MAQUETTE_SEEDS").is_some());
}

#[test]
fn extracting_a_node_changes_the_meaning_of_no_scene() {
    let extract = |rng: &mut Rng, scene: &Resolved, nodes: &[NodeRef]| {
        let node = rng.choice(nodes.iter().filter(|node| !node.is_inherited()).collect::<Vec<_>>())?;
        let to = AssetPath::rooted(pick(rng, &["new.scene.json", "props/new.scene.json", "levels/a/new.scene.json"]));
        Some(Ok(scene.extract([node.key()], &to).unwrap()))
    };
    check_law(50, extract, |_, _| true);
}

#[test]
fn unpacking_an_instance_changes_the_meaning_of_no_scene() {
    let unpack = |rng: &mut Rng, scene: &Resolved, nodes: &[NodeRef]| {
        let node = rng.choice(nodes.iter().filter(|node| node.prefab().is_some()).collect::<Vec<_>>())?;
        let result = scene.unpack(node.key());
        assert!(matches!(result, Ok(_) | Err(EditError::WouldBeLost { .. })), "{result:?}");
        Some(result)
    };
    check_law(100, unpack, |_, _| true);
}

#[test]
fn applying_overrides_leaves_their_instance_as_it_was() {
    let apply = |rng: &mut Rng, scene: &Resolved, nodes: &[NodeRef]| {
        let node = rng.choice(nodes.iter().filter(|node| node.overrides().next().is_some()).collect::<Vec<_>>())?;
        // Other instances of the prefab are meant to change.
        let prefab = node.instance()?.prefab()?;
        let holds_it = |it: &NodeRef| {
            let own = it.prefab().unwrap();
            own == prefab || scene.library().open(&own).unwrap().prefabs().contains(&prefab)
        };
        (scene.instances().filter(holds_it).count() == 1).then_some(())?;
        let field = rng.choice(node.overrides().collect::<Vec<_>>())?.field;
        let field = rng.bool().then(|| field.prefix(rng.usize(1..5)));
        let result = scene.apply_to_prefab(&(*node).into(), field.as_ref());
        if let Some(change) = result.as_ref().ok().filter(|_| field.is_none()) {
            let is_kept = |note: &Note| matches!(note, Note::OverrideKept { .. });
            assert!(change.document.to_text() != text_of(scene) || change.notes.iter().any(is_kept));
        }
        Some(result)
    };
    check_law(200, apply, |home, path| home == path);
}

#[test]
fn a_damaged_scene_is_refused_or_keeps_its_nodes() {
    for_each_seed(50, |rng| {
        let project = Project::random(rng, Faults::Some);
        let (scene, home) = (project.open(), &project.files.last().unwrap().0);
        let Some((node, _)) = rng.choice(scene.nodes().collect::<Vec<_>>()) else { return };
        let _ = scene.apply_to_prefab(&node.into(), None);
        let changes = [scene.extract([node.key()], &AssetPath::rooted("new")), scene.unpack(node.key())];
        for change in changes.into_iter().flatten() {
            let after = changed(&project, home, &change);
            let is_in_loop = codes(&scene).contains(&"prefab-loop");
            assert!(is_in_loop || scene.node_count() == after.open().node_count(), "{}", story(&project, &after));
        }
    });
}
