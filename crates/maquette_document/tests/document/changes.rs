//! `take_changes` tells exactly how a scene changed: a mirror that follows nothing else stays equal to it.

use std::{collections::BTreeMap, sync::Arc};

use maquette_document::{Changes, Document, Edit, History, NodeKey, NodeRef, Resolved};

use crate::{generate::*, meaning::*, support::*};

#[derive(Debug, Default, PartialEq)]
struct Mirror {
    /// What each node loads as, and its parent.
    nodes: BTreeMap<NodeKey, (String, Option<NodeKey>)>,
    children: BTreeMap<Option<NodeKey>, Vec<NodeKey>>,
}

fn parent_of(node: NodeRef) -> Option<NodeKey> {
    node.parent().map(|parent| parent.key())
}

/// What a node loads as, with its references as its data spells them.
fn state_of(node: NodeRef) -> String {
    let data = [node.data().props(), node.data().component_list()].map(|json| json.map(|json| json.to_inline()));
    format!("{} {data:?}", facts(&node.to_node()))
}

impl Mirror {
    fn of(scene: &Resolved) -> Self {
        let mut mirror = Self::default();
        for (node, _) in scene.nodes() {
            mirror.nodes.insert(node.key(), (state_of(node), parent_of(node)));
            mirror.children.entry(parent_of(node)).or_default().push(node.key());
        }
        mirror
    }

    fn follow(&mut self, scene: &Resolved, changes: Changes) {
        let mut fates: BTreeMap<_, _> = changes.rekeyed.iter().map(|&(old, new)| (old, Some(new))).collect();
        for (key, _) in changes.removed {
            assert!(self.nodes.remove(&key).is_some() && fates.insert(key, None).is_none());
            self.children.remove(&Some(key));
        }
        let fate = |key: NodeKey| fates.get(&key).copied().unwrap_or(Some(key));
        let Self { nodes, children } = std::mem::take(self);
        for (key, (data, parent)) in nodes {
            assert!(self.nodes.insert(fate(key).unwrap(), (data, parent.and_then(fate))).is_none());
        }
        for (parent, keys) in children {
            let stay = keys.into_iter().filter_map(fate).filter(|key| !changes.moved.contains(key));
            self.children.insert(parent.and_then(fate), stay.collect());
        }
        let node = |key| scene.node(key).unwrap();
        for key in changes.added {
            assert!(self.nodes.insert(key, (state_of(node(key)), parent_of(node(key)))).is_none());
        }
        for (key, before) in changes.changed {
            let data = &mut self.nodes.get_mut(&key).unwrap().0;
            assert!(std::mem::replace(data, state_of(node(key))).starts_with(&facts(&before)));
        }
        changes.moved.iter().for_each(|&key| self.nodes.get_mut(&key).unwrap().1 = parent_of(node(key)));
        for parent in changes.reordered {
            let children = parent.map_or(scene.roots(), |parent| node(parent).children());
            self.children.insert(parent, children.map(|child| child.key()).collect());
        }
        self.children.retain(|_, children| !children.is_empty());
    }

    fn lines(&self) -> Vec<String> {
        let nodes = self.nodes.iter().map(|node| format!("{node:?}"));
        nodes.chain(self.children.iter().map(|children| format!("{children:?}"))).collect()
    }
}

/// `scene`'s text after a few edits that it does not see.
fn edited_elsewhere(rng: &mut Rng, mut scene: Resolved) -> Arc<Document> {
    for _ in 0..3 {
        let _ = scene.apply(random_edit(rng, &scene));
    }
    Arc::new(text_of(&scene).parse().unwrap())
}

#[test]
fn a_mirror_follows_edits_undo_reloads_and_changed_prefabs() {
    for_each_seed(50, |rng| {
        let project = Project::any(rng);
        let (mut scene, mut history) = (project.open(), History::default());
        let (mut mirror, mut log) = (Mirror::of(&scene), Vec::new());
        for _ in 0..16 {
            let (path, _) = pick(rng, &project.files);
            let is_level = Some(&path) == scene.origin().file();
            let other = |rng: &mut Rng, scene| match one_in(rng, 4) {
                true => Arc::new(project.random_scene(rng, &path, Faults::Some).parse().unwrap()),
                false => edited_elsewhere(rng, scene),
            };
            let step = match rng.u32(..10) {
                0 | 1 => format!("undo {:?}", history.undo(&mut scene)),
                2 => format!("redo {:?}", history.redo(&mut scene)),
                3 if is_level => {
                    scene.reload(other(rng, scene.clone()), scene.origin().clone()).unwrap();
                    history = History::default();
                    "reload".to_owned()
                }
                4 if is_level => {
                    let edit = Edit::Replace(other(rng, scene.clone()));
                    history.apply(&mut scene, "Replace", edit).unwrap();
                    "replace".to_owned()
                }
                3..=5 if !is_level => {
                    scene.library().insert(&path, Ok(other(rng, scene.library().open(&path).unwrap())));
                    scene.refresh().unwrap();
                    format!("refresh {path}")
                }
                _ => {
                    let edit = random_edit(rng, &scene);
                    format!("{edit:?}: {}", history.apply(&mut scene, "Edit", edit.clone()).is_ok())
                }
            };
            log.push(format!("{step}\n{}", text_of(&scene).replace('\r', "\n")));
            if rng.bool() {
                let changes = scene.take_changes();
                mirror.follow(&scene, changes);
                assert_same_lines(&Mirror::of(&scene).lines(), &mirror.lines(), || log.join("\n"));
                assert!(scene.take_changes().is_empty());
                log.drain(..log.len() - 1);
            }
        }
    });
}

#[test]
fn a_change_names_only_what_it_touched() {
    let text = r#"{"id": 0, "children": [{"id": 1}, {"id": 2, "prefab": "p"}]}"#;
    let mut scene = open_among(&[("level", text), ("p", r#"{"id": 0, "children": [{"id": 1}, {"id": 2}]}"#)]);
    let mut changed_by = |change: &dyn Fn(&mut Resolved)| {
        change(&mut scene);
        let Changes { removed, rekeyed, added, changed, moved, reordered, .. } = scene.take_changes();
        assert_eq!(removed.len() + rekeyed.len() + added.len() + moved.len() + reordered.len(), 0);
        changed.iter().map(|&(key, _)| scene.node(key).unwrap().address()).collect::<Vec<_>>()
    };
    assert_eq!(changed_by(&|scene| drop(scene.apply(Edit::rename(id(1), "A")))), [at("1")]);
    assert_eq!(changed_by(&|scene| drop(scene.apply(Edit::rename(at("2/1"), "A")))), [at("2/1")]);
    let respace = |scene: &mut Resolved| {
        scene.reload(scene.document().to_house_text().parse::<Document>().unwrap(), scene.origin().clone()).unwrap();
    };
    assert_eq!(changed_by(&respace), []);
}
