//! The laws of merging, over random projects and random edits on two branches.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use maquette_document::{
    Address, Conversion, Document, Edit, EditError, FieldPath, Layout, NodeRef, Place, Problem, Resolved,
    merge::{Choice, Conflict, MergeError, Outcome, Subject, diff, merge_files},
};

use crate::{
    generate::{Faults, Project, Rng, for_each_seed, one_in, pick, random_edit},
    model::Model,
    support::text_of,
};

/// A scene, and what two branches made of it.
struct Fork {
    base: Resolved,
    ours: Resolved,
    theirs: Resolved,
}

fn with_text(scene: &Resolved, text: &str) -> Resolved {
    Resolved::new(text.parse::<Document>().unwrap(), scene.origin().clone(), scene.library()).unwrap()
}

/// A few edits, perhaps a migration or a new formatting, and perhaps a trip through a file.
fn branch(rng: &mut Rng, base: &Resolved) -> Resolved {
    let mut scene = base.clone();
    for _ in 0..rng.usize(1..6) {
        let _ = scene.apply(random_edit(rng, &scene));
    }
    match rng.u32(..8) {
        0 => scene.migrated().text.map_or(scene.clone(), |text| with_text(&scene, &text)),
        1 => with_text(&scene, &scene.document().to_house_text()),
        2 | 3 => scene,
        _ => with_text(&scene, &text_of(&scene)),
    }
}

impl Fork {
    fn random(rng: &mut Rng, faults: Faults) -> Self {
        let base = Project::random(rng, faults).open();
        let fork = Self { ours: branch(rng, &base), theirs: branch(rng, &base), base };
        if fork.is_recast() { Self::random(rng, faults) } else { fork }
    }

    /// Whether one side made a plain node of an instance that the other changed. That gets markers, and is no scene.
    fn is_recast(&self) -> bool {
        let is_plain = |id, side: &Resolved| side.document().nodes().any(|it| it.id() == id && it.prefab().is_none());
        let mut instances = self.base.document().nodes().filter(|node| node.prefab().is_some());
        instances.any(|node| is_plain(node.id(), &self.ours) || is_plain(node.id(), &self.theirs))
            && matches!(self.try_merge(), Err(MergeError::Recast { .. }))
    }

    fn swapped(&self) -> Self {
        Self { base: self.base.clone(), ours: self.theirs.clone(), theirs: self.ours.clone() }
    }

    /// The merged scene, as it is read from its file.
    fn try_merge(&self) -> Result<Resolved, MergeError> {
        let merged = self.ours.merged_with(self.base.document(), self.theirs.document())?;
        Ok(with_text(&self.ours, &merged.to_text()))
    }

    #[track_caller]
    fn merge(&self) -> Resolved {
        let merged = self.try_merge();
        assert!(merged.is_ok(), "{merged:?}\n{self}");
        merged.unwrap()
    }
}

impl fmt::Display for Fork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "base: {}", text_of(&self.base).split_whitespace().collect::<String>())?;
        for (name, side) in [("ours", &self.ours), ("theirs", &self.theirs)] {
            write!(f, "{name}:\n{}", changes(&self.base, side))?;
        }
        let merged = self.try_merge();
        merged.map_or(Ok(()), |merged| write!(f, "merged:\n{}", changes(&self.base, &merged)))
    }
}

fn changes(old: &Resolved, new: &Resolved) -> String {
    diff(Some(old.document()), Some(new.document()), new.library(), new.origin()).to_string()
}

fn settled(scene: &Resolved, choice: Choice) -> Result<Resolved, EditError> {
    let mut scene = scene.clone();
    scene.apply(Edit::Resolve { at: None, choice })?;
    Ok(with_text(&scene, &text_of(&scene)))
}

fn main_of(scene: &Resolved) -> Option<Address> {
    scene.main_camera().map(|camera| camera.address())
}

/// The same scene in other bytes, so that no merge can tell by them that it is unchanged.
fn respelled(rng: &mut Rng, scene: &Resolved) -> Resolved {
    let is_convertible = scene.document().layout() == Layout::Tree && rng.bool();
    let conversion = Conversion { layout: Some(Layout::List), renumber: false };
    match scene.convert(scene.origin(), conversion).ok().filter(|_| is_convertible) {
        Some(converted) => {
            let mut list = with_text(scene, &converted.document.to_text());
            let value = scene.document().member("sceneGuid").map(|guid| guid.to_buf());
            list.apply(Edit::SetFileMember { key: "sceneGuid".into(), value }).unwrap();
            list
        }
        None => with_text(scene, &format!("{}\n", scene.document().to_house_text())),
    }
}

#[test]
fn merging_with_an_unchanged_side_gives_the_other_side() {
    for_each_seed(60, |rng| {
        let Fork { base, ours: changed, .. } = Fork::random(rng, Faults::None);
        let fork = Fork { base: base.clone(), ours: changed.clone(), theirs: base.clone() };
        assert_eq!(text_of(&fork.merge()), text_of(&changed));
        assert_eq!(text_of(&fork.swapped().merge()), text_of(&changed));

        let fork = Fork { theirs: respelled(rng, &base), ..fork };
        assert_eq!(changes(&base, &fork.theirs), "");
        for fork in [fork.swapped(), fork] {
            let merged = fork.merge();
            assert_eq!(merged.document().conflicts(), [], "{fork}");
            assert_eq!(Model::of(&merged), Model::of(&changed), "{fork}");
            assert_eq!(main_of(&merged), main_of(&changed), "{fork}");
        }
    });
}

#[test]
fn edits_to_different_fields_both_arrive() {
    let fields = ["name", "enabled", "note", "transform/position", "transform/scale", "props/hp", "props/x", "props/y"];
    let components = ["components/Health/max", "components/Other/a", "components/Other/b"];
    for_each_seed(60, |rng| {
        let base = Project::random(rng, Faults::None).open();
        let nodes: Vec<_> = base.nodes().map(|(node, _)| node).collect();
        let mut places: Vec<(NodeRef, &str)> = Vec::new();
        for &node in nodes.iter().take(4) {
            // To give an inherited node a new component is one override, and so one field.
            let components = components.iter().filter(|_| node.instance().is_none());
            places.extend(fields.iter().chain(components).map(|&field| (node, field)));
        }
        rng.shuffle(&mut places);
        let (mut sides, mut both) = ([base.clone(), base.clone()], base.clone());
        for (node, field) in places.into_iter().take(10) {
            let edit = match field {
                "name" => Edit::rename(node, "Renamed"),
                "enabled" => Edit::enable(node, !node.enabled()),
                "transform/position" | "transform/scale" => Edit::set(node, field, [7.0, 8.0, rng.f32()]),
                _ => Edit::set(node, field, rng.u32(1000..9999)),
            };
            if sides[rng.usize(..2)].apply(edit.clone()).is_ok() {
                both.apply(edit).unwrap();
            }
        }
        let [ours, theirs] = sides;
        let fork = Fork { base: base.clone(), ours, theirs };
        let merged = fork.merge();
        assert_eq!(merged.document().conflicts(), [], "{fork}");
        assert_eq!(Model::of(&merged), Model::of(&both), "{fork}");
    });
}

#[test]
fn no_change_is_dropped_and_none_is_made_up() {
    for_each_seed(100, |rng| {
        let fork = Fork::random(rng, Faults::None);
        let merged = fork.merge();
        let contested: BTreeSet<_> = merged.document().conflicts().iter().map(|it| it.subject.id()).collect();
        let [base, ours, theirs] = [&fork.base, &fork.ours, &fork.theirs].map(Model::of);
        for (choice, winner, loser) in [(Choice::Ours, &ours, &theirs), (Choice::Theirs, &theirs, &ours)] {
            let result = settled(&merged, choice);
            assert!(result.is_ok(), "{choice:?}: {result:?}\n{fork}");
            let result = Model::of(&result.unwrap());
            for key in [&base, winner, loser, &result].into_iter().flat_map(|model| model.facts.keys()) {
                let [was, won, lost, found] = [&base, winner, loser, &result].map(|model| model.facts.get(key));
                // What only the other side changed may go with a conflict about its node, or with a deletion.
                let is_caught_up =
                    contested.contains(&key.0) || (!contested.is_empty() && winner.has(key.0) != loser.has(key.0));
                let is_right = found == if won == was { lost } else { won } || (is_caught_up && found == won);
                // Which name is today's depends on the type, so a change of that renames a field in the model.
                let is_retyped = ["type", "prefab"].map(|member| (key.0, vec![member.to_owned()]));
                let is_retyped = is_retyped.iter().any(|key| winner.facts.get(key) != loser.facts.get(key));
                let is_renamed =
                    is_retyped && key.1.iter().any(|part| part.ends_with("hp") || part.ends_with("health"));
                assert!(
                    is_right || is_renamed,
                    "{choice:?}: {key:?} is {found:?}, from {was:?}, {won:?} and {lost:?}\n{fork}"
                );
            }
        }
    });
}

#[test]
fn an_order_that_only_one_side_changed_is_kept() {
    for_each_seed(60, |rng| {
        let fork = Fork::random(rng, Faults::None);
        let models = [&fork.base, &fork.ours, &fork.theirs, &fork.merge()].map(Model::of);
        for parent in models[0].children.keys() {
            let lists = models.each_ref().map(|model| model.children.get(parent).cloned().unwrap_or_default());
            let common = |list: &Vec<_>| -> Vec<_> {
                list.iter().copied().filter(|id| lists.iter().all(|list| list.contains(id))).collect()
            };
            let [base, ours, theirs, merged] = lists.each_ref().map(common);
            if base == ours || base == theirs || ours == theirs {
                assert_eq!(merged, if base == ours { theirs } else { ours }, "{fork}");
            }
        }
    });
}

#[test]
fn swapping_the_sides_gives_the_same_conflicts() {
    for_each_seed(100, |rng| {
        let fork = Fork::random(rng, Faults::None);
        let by_place = |scene: Resolved| -> BTreeMap<String, Conflict> {
            scene.document().conflicts().into_iter().map(|conflict| (conflict.at.clone(), conflict)).collect()
        };
        let mut mirrored = by_place(fork.swapped().merge());
        mirrored.values_mut().for_each(|conflict| std::mem::swap(&mut conflict.ours, &mut conflict.theirs));
        assert_eq!(by_place(fork.merge()), mirrored, "{fork}");
    });
}

#[track_caller]
fn assert_is_one_hierarchy(scene: &Resolved, fork: &Fork) {
    let read = with_text(scene, &text_of(scene));
    let is_broken = |problem: &Problem| matches!(problem, Problem::ParentLoop { .. } | Problem::MissingParent { .. });
    assert!(!read.findings().iter().any(|finding| is_broken(&finding.problem)), "{}\n{fork}", text_of(scene));
    assert_eq!(Model::of(scene).children, Model::of(&read).children, "{fork}");
    assert_eq!(scene.nodes().count(), scene.node_count(), "{fork}");
    let ids: BTreeSet<_> = read.document().nodes().map(|node| node.id()).collect();
    assert_eq!(ids.len(), read.document().node_count(), "{fork}");
}

#[test]
fn no_merge_or_resolution_leaves_a_loop() {
    for_each_seed(80, |rng| {
        let mut fork = Fork::random(rng, Faults::None);
        for side in [&mut fork.ours, &mut fork.theirs] {
            let nodes: Vec<_> = side.nodes().map(|(node, _)| node.key()).collect();
            for _ in 0..nodes.len().min(4) {
                let _ = side.apply(Edit::move_to(pick(rng, &nodes), Place::under(pick(rng, &nodes))));
            }
        }
        let mut scene = fork.merge();
        assert_is_one_hierarchy(&scene, &fork);
        for _ in 0..scene.document().conflicts().len() {
            let (conflicts, before) = (scene.document().conflicts(), text_of(&scene));
            let Some(conflict) = rng.choice(&conflicts) else { break };
            let choice = pick(rng, &[Choice::Ours, Choice::Theirs, Choice::Theirs, Choice::Keep]);
            match scene.apply(Edit::Resolve { at: Some(conflict.at.clone()), choice }) {
                Ok(applied) => {
                    assert!(!scene.document().conflicts().contains(conflict), "{fork}");
                    let redo = scene.undo(applied.undo);
                    assert_eq!(text_of(&scene), before);
                    scene.undo(redo);
                }
                // An earlier choice for the other side can rule this one out.
                Err(EditError::Loop(_) | EditError::NoSuchNode(_)) => assert_eq!(text_of(&scene), before),
                Err(error) => assert_eq!(Some(error), None, "{} {choice:?}\n{fork}", conflict.at),
            }
            assert_is_one_hierarchy(&scene, &fork);
        }
    });
}

#[test]
fn a_merge_leaves_no_new_dangling_reference() {
    let dangling = |scene: &Resolved| -> BTreeSet<_> {
        let findings = scene.findings().into_iter();
        let is_in_record = |field: &FieldPath| field.member() == "conflicts";
        let findings = findings.filter(|finding| !finding.field.as_ref().is_some_and(is_in_record));
        let broken = findings.filter_map(|finding| match finding.problem {
            Problem::DanglingReference { target } => Some((finding.node.and_then(|key| scene.node(key)), target)),
            _ => None,
        });
        broken.map(|(node, target)| (node.map(|node| node.address()), target)).collect()
    };
    for_each_seed(120, |rng| {
        let mut fork = Fork::random(rng, Faults::None);
        let nodes: Vec<_> = fork.base.nodes().map(|(node, _)| node.address()).collect();
        if !nodes.is_empty() && rng.bool() {
            let _ = fork.ours.apply(Edit::remove(pick(rng, &nodes)));
            let _ = fork.theirs.apply(Edit::set(pick(rng, &nodes), "props/to", pick(rng, &nodes).to_reference()));
        }
        for fork in [fork.swapped(), fork].into_iter().filter(|fork| !fork.is_recast()) {
            let (merged, known) = (fork.merge(), &dangling(&fork.ours) | &dangling(&fork.theirs));
            if merged.document().conflicts().is_empty() {
                assert_eq!(&dangling(&merged) - &known, BTreeSet::new(), "{fork}");
            }
        }
    });
}

#[test]
fn a_merge_into_an_open_scene_is_one_step_of_undo() {
    for_each_seed(20, |rng| {
        let Fork { base, mut ours, theirs } = Fork::random(rng, Faults::None);
        let (before, merged) = (text_of(&ours), ours.merged_with(base.document(), theirs.document()).unwrap());
        let undo = ours.apply(Edit::Replace(merged.clone())).unwrap().undo;
        assert_eq!(text_of(&ours), merged.to_text());
        ours.undo(undo);
        assert_eq!(text_of(&ours), before);
    });
}

#[test]
fn records_survive_a_second_merge() {
    for_each_seed(40, |rng| {
        let fork = Fork::random(rng, Faults::None);
        let (first, later) = (fork.merge(), branch(rng, &fork.theirs));
        let second = Fork { base: fork.theirs.clone(), ours: first.clone(), theirs: later };
        for second in [second.swapped(), second] {
            let open = second.merge().document().conflicts();
            assert!(first.document().conflicts().iter().all(|conflict| open.contains(conflict)), "{second}");
        }
    });
}

#[test]
fn diff_names_exactly_the_nodes_that_changed() {
    for_each_seed(60, |rng| {
        let Fork { base, ours, .. } = Fork::random(rng, Faults::None);
        let found = diff(Some(base.document()), Some(ours.document()), ours.library(), ours.origin());
        let named: BTreeSet<_> = found.differences.iter().filter_map(|it| Some(it.node.as_ref()?.0)).collect();
        let [old, new] = [&base, &ours].map(Model::of);
        let keys = old.facts.keys().chain(new.facts.keys());
        let changed: BTreeSet<_> =
            keys.filter(|key| old.facts.get(key) != new.facts.get(key)).filter_map(|key| key.0).collect();
        assert!(changed.is_subset(&named), "{changed:?}\n{found}");
        // The model has no place for order, the main camera or an empty object.
        let is_unseen = |line: &String| ["reordered", "main", "{}"].iter().any(|word| line.contains(word));
        let others =
            found.differences.iter().filter(|it| it.node.as_ref().is_some_and(|(id, _)| !changed.contains(id)));
        assert!(others.map(ToString::to_string).all(|line| is_unseen(&line)), "{changed:?}\n{found}");
    });
}

#[test]
fn damaged_and_unrelated_files_merge_into_a_scene_or_get_markers() {
    for_each_seed(80, |rng| {
        let project = Project::any(rng);
        let base = project.open();
        let mut texts = [text_of(&base), text_of(&branch(rng, &base)), text_of(&branch(rng, &base))];
        if one_in(rng, 3) {
            texts[rng.usize(..3)] = project.random_scene(rng, base.origin().file().unwrap(), Faults::Some);
        }
        let read = |index: usize| Ok::<_, ()>(texts[index].clone().into_bytes());
        match merge_files(read, base.library(), base.origin()).unwrap() {
            Outcome::Markers(_, bytes) => assert!(String::from_utf8(bytes).unwrap().contains("<<<<<<< ours")),
            Outcome::Scene(merged) | Outcome::Lines(_, merged) => {
                let scene = with_text(&base, &merged.to_text());
                assert_eq!(scene.document().node_count(), merged.node_count());
                let is_field = |conflict: &&Conflict| matches!(conflict.subject, Subject::Field { .. });
                assert!(merged.conflicts().iter().filter(is_field).all(|conflict| conflict.ours != conflict.theirs));
                for choice in [Choice::Ours, Choice::Theirs, Choice::Keep] {
                    let left = settled(&scene, choice).map(|scene| scene.document().conflicts());
                    assert!(left.as_ref().map_or(choice != Choice::Keep, Vec::is_empty), "{choice:?}: {left:?}");
                }
            }
        }
    });
}
