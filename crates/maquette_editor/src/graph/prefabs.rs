//! Changes that concern a scene and a prefab together: making one, applying overrides, and unpacking.

use std::path::Path;

use bevy_ecs::world::World;
use maquette_document::{
    AssetPath, Edit, EditError, FieldPath, PrefabChange, Project,
    file::{self, Expect},
};
use maquette_runtime::SceneId;
use rustc_hash::FxHashSet;

use super::{GraphError, SceneGraph, node_label, node_ref, resolved, stem_of};
use crate::{NodeHandle, SelectMode};

impl SceneGraph {
    /// Makes the library hold a prefab as it is now, and all that it holds: a loop may close through unsaved edits.
    pub(super) fn lend_prefab(&mut self, world: &World, prefab: &AssetPath) {
        let (mut queue, mut seen) = (vec![prefab.with_label(None)], FxHashSet::default());
        while let Some(path) = queue.pop() {
            let open = self.scene_at(&path).and_then(|scene| resolved(world, scene).ok());
            if let Some(open) = open.filter(|_| !self.library.contains(&path)) {
                self.library.insert(&path, Ok(open.document().clone()));
            }
            let Ok(document) = self.library.document(&path) else { continue };
            let origin = self.library.origin(Some(&path));
            let held = document.nodes().filter_map(|node| Some(origin.resolve(&node.prefab()?).with_label(None)));
            queue.extend(held.filter(|held| seen.insert(held.clone())));
        }
    }

    /// Moves nodes of `scene` to a new file, and leaves an instance of it in their place.
    ///
    /// Undo brings the nodes back, and leaves the file.
    pub fn make_prefab(
        &mut self,
        world: &mut World,
        project: &Project,
        scene: SceneId,
        nodes: &[NodeHandle],
        file: &Path,
    ) -> Result<(), GraphError> {
        let path = self.origin_at(file).file().cloned().ok_or(GraphError::Untitled)?;
        if self.scene_at(&path).is_some() {
            return Err(GraphError::OpenElsewhere(path));
        }
        let keys = Self::topmost(world, nodes).into_iter().filter(|node| node.scene == scene).map(|node| node.key);
        let change = resolved(world, scene)?.extract(keys, &path)?;
        self.carry_out(world, project, scene, &format!("Make prefab {}", stem_of(&path)), &change)
    }

    /// Turns the instance that `node` is, or is part of, into plain nodes.
    pub fn unpack(&mut self, world: &mut World, project: &Project, node: NodeHandle) -> Result<(), GraphError> {
        let node_data = node_ref(world, node)?;
        let instance = node_data.instance().unwrap_or(node_data);
        let (label, change) = (format!("Unpack {}", node_label(instance)), instance.scene().unpack(instance.key())?);
        self.carry_out(world, project, node.scene, &label, &change)
    }

    /// Moves the override of one field of a node, or with no `field` all of its overrides, into its prefab.
    ///
    /// The prefab is opened, so that its side can be undone too, and saved unless it has other unsaved changes.
    pub fn apply_to_prefab(
        &mut self,
        world: &mut World,
        project: &Project,
        node: NodeHandle,
        field: Option<&FieldPath>,
    ) -> Result<(), GraphError> {
        let own = node_ref(world, node)?;
        let prefab = own.instance().and_then(|instance| own.scene().origin().to_disk(&instance.prefab()?));
        let (prefab, address) = (prefab.ok_or_else(|| EditError::NotAnInstance(own.path()))?, own.address());
        let label = format!("Apply {} to its prefab", node_label(own));
        let source = self.open_beside(world, &prefab)?;
        self.follow_disk(world, source)?;
        let change = resolved(world, node.scene)?.apply_to_prefab(&address.into(), field)?;
        self.carry_out(world, project, node.scene, &label, &change)
    }

    /// Applies a change to its scene, to its prefab, and to the scenes that name the nodes which it moves. Those are
    /// opened if need be and left unsaved, so that no file names an address which this scene's file lacks.
    fn carry_out(
        &mut self,
        world: &mut World,
        project: &Project,
        scene: SceneId,
        label: &str,
        change: &PrefabChange,
    ) -> Result<(), GraphError> {
        for follower in project.followers(change)? {
            self.open_beside(world, &follower.path)?;
        }
        let mut edits = vec![(scene, change.edit())];
        for &other in self.scenes.keys().filter(|&&other| other != scene) {
            edits.extend(change.follow(resolved(world, other)?)?.map(|document| (other, Edit::Replace(document))));
        }
        let followers: Vec<_> = edits.iter().skip(1).filter_map(|(other, _)| self.scene_node(*other)).collect();
        let followers: Vec<_> = followers.into_iter().map(|other| other.name()).collect();

        let source = change.prefab.as_ref().map(|prefab| (prefab, self.scene_at(&prefab.path)));
        self.as_one_step(world, |graph, world| {
            match source {
                Some((prefab, Some(source))) => {
                    let was_saved = graph.scene(source)?.is_saved();
                    graph.apply_in_gesture(world, source, label, Edit::Replace(prefab.document.clone()))?;
                    if was_saved {
                        graph.mark_saved(graph.snapshot(world, source)?.save(false)?);
                    }
                }
                Some((prefab, None)) => {
                    let file = project.library().origin(None).to_disk(&prefab.path).ok_or(GraphError::Untitled)?;
                    file::save(&prefab.document, &file, Expect::Absent)?;
                    graph.library.insert(&prefab.path, Ok(prefab.document.clone()));
                }
                None => {}
            }
            edits.into_iter().try_for_each(|(scene, edit)| graph.apply_in_gesture(world, scene, label, edit).map(drop))
        })?;

        self.notes.extend(change.notes.iter().map(ToString::to_string));
        if !followers.is_empty() {
            self.notes
                .push(format!("These scenes refer to the nodes, and must be saved too: {}", followers.join(", ")));
        }
        let is_applied = source.is_some_and(|(prefab, _)| prefab.before.is_some());
        let instance = resolved(world, scene)?.find(&change.node).filter(|_| !is_applied);
        if let Some(instance) = instance.map(|node| NodeHandle::new(scene, node.key())) {
            self.select([instance], SelectMode::Replace);
            self.reveal(world, instance);
        }
        Ok(())
    }
}
