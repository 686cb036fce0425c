//! Adding, removing, moving, grouping and copying nodes, each as one named step.

use std::path::Path;

use bevy_ecs::world::World;
use bevy_math::{DAffine3, DVec3, Vec3};
use maquette_document::{
    AssetPath, Clip, Edit, EditError, JsonBuf, Layout, NodeKey, NodeRef, Note, Place, Pose, Resolved, Target,
    project::is_scene_file,
};
use maquette_runtime::SceneId;
use rustc_hash::FxHashSet;

use super::{GraphError, SceneGraph, name_for, naming::tell_apart, node_ref, resolved, subject};
use crate::{NodeHandle, SelectMode};

/// Whether a `Model` can draw this file.
pub(crate) fn is_model(asset: &AssetPath) -> bool {
    let ending = Path::new(asset.path()).extension().unwrap_or_default();
    ["glb", "gltf", "obj"].iter().any(|model| ending.eq_ignore_ascii_case(model))
}

/// Whether [`SceneGraph::place_asset`] takes this file.
pub(crate) fn is_placeable(asset: &AssetPath) -> bool {
    is_model(asset) || is_scene_file(Path::new(asset.path()))
}

/// The scenes that `nodes` are in, each with those of them that it holds.
fn by_scene(nodes: &[NodeHandle]) -> Vec<(SceneId, Vec<NodeKey>)> {
    let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
    nodes.iter().for_each(|node| groups.entry(node.scene).or_default().push(node.key));
    groups.into_iter().collect()
}

/// `place`, but before none of the nodes that are about to go there.
fn clear_of(scene: &Resolved, mut place: Place, moving: &[NodeRef]) -> Place {
    let moving: FxHashSet<_> = moving.iter().map(NodeRef::key).collect();
    while let Some(next) = place.before.as_ref().and_then(|before| scene.target(before).ok())
        && moving.contains(&next.key())
    {
        place.before = Place::after(next).before;
    }
    place
}

impl SceneGraph {
    /// Adds a node of a type, and selects it. A name that a sibling has gets a number.
    pub fn add_entity(
        &mut self,
        world: &mut World,
        scene: SceneId,
        place: Place,
        type_key: &str,
        name: &str,
    ) -> Result<NodeHandle, GraphError> {
        self.add_node(world, scene, name, Edit::add(place, type_key, name), |_| Vec::new())
    }

    /// Applies an edit that adds one node, and then those that `finish` has for it, as one step.
    pub(crate) fn add_node(
        &mut self,
        world: &mut World,
        scene: SceneId,
        name: &str,
        add: Edit,
        finish: impl FnOnce(NodeRef) -> Vec<Edit>,
    ) -> Result<NodeHandle, GraphError> {
        self.as_one_step(world, |graph, world| {
            let label = format!("Add {name}");
            let node = graph.create(world, scene, &label, add)?.pop().ok_or(EditError::Gone)?;
            let edits = finish(node_ref(world, node)?);
            graph.apply_in_gesture(world, scene, &label, Edit::Batch(edits))?;
            Ok(node)
        })
    }

    /// Applies an edit in the gesture under way, and gives the nodes that it makes names of their own.
    fn create(
        &mut self,
        world: &mut World,
        scene: SceneId,
        label: &str,
        edit: Edit,
    ) -> Result<Vec<NodeHandle>, GraphError> {
        let created = self.apply_in_gesture(world, scene, label, edit)?;
        let renames = tell_apart(resolved(world, scene)?, &created.iter().map(|node| node.key).collect::<Vec<_>>());
        self.apply_in_gesture(world, scene, label, renames)?;
        Ok(created)
    }

    /// Adds an instance of a scene, or a `Model` of a model file. `position` is in world space.
    pub fn place_asset(
        &mut self,
        world: &mut World,
        scene: SceneId,
        place: Place,
        asset: &AssetPath,
        position: Option<Vec3>,
    ) -> Result<NodeHandle, GraphError> {
        let written = resolved(world, scene)?.origin().spell(asset);
        let name = name_for(asset);
        let add = match (is_model(asset), is_placeable(asset)) {
            (true, _) => Edit::add(place, "Model", &name),
            (false, true) => {
                self.lend_prefab(world, asset);
                Edit::add_instance(place, &written, &name)
            }
            (false, false) => return Err(GraphError::NotPlaceable(asset.clone())),
        };
        self.add_node(world, scene, &name, add, |node| {
            let local = position.map(|at| node.parent_affine().inverse().transform_point3(at.as_dvec3()).as_vec3());
            let pose = local.filter(|local| local.is_finite()).map(|position| Pose { position, ..node.pose() });
            let path = is_model(asset).then(|| Edit::set(node, "props/path", JsonBuf::string(&written)));
            pose.map(|pose| Edit::SetPose { node: node.into(), pose }).into_iter().chain(path).collect()
        })
    }

    /// Edits some nodes as one step in each of their scenes, or not at all. The step is named `verb` and the nodes.
    pub(crate) fn edit_each(
        &mut self,
        world: &mut World,
        nodes: &[NodeHandle],
        verb: &str,
        edit: impl Fn(NodeRef) -> Edit,
    ) -> Result<(), GraphError> {
        self.as_one_step(world, |graph, world| {
            by_scene(nodes).into_iter().try_for_each(|(scene, keys)| {
                let data = resolved(world, scene)?;
                let nodes: Vec<_> = keys.into_iter().filter_map(|key| data.node(key)).collect();
                let (label, edits) = (format!("{verb} {}", subject(&nodes)), nodes.into_iter().map(&edit).collect());
                graph.apply_in_gesture(world, scene, &label, Edit::Batch(edits)).map(drop)
            })
        })
    }

    /// Of `nodes`, those that lie beneath none of the others, in the Hierarchy's order.
    ///
    /// The root of a tree can be neither moved nor removed, so among other nodes it is passed over.
    pub(crate) fn topmost(world: &World, nodes: &[NodeHandle]) -> Vec<NodeHandle> {
        let mut tops = Vec::new();
        for (scene, mut keys) in by_scene(nodes) {
            let Ok(data) = resolved(world, scene) else { continue };
            if let Some(root) =
                data.roots().next().filter(|_| keys.len() > 1 && data.document().layout() != Layout::List)
            {
                keys.retain(|&key| key != root.key());
            }
            tops.extend(data.topmost(keys).iter().map(|node| NodeHandle::new(scene, node.key())));
        }
        tops
    }

    /// Removes nodes and all beneath them.
    pub fn remove_entities(&mut self, world: &mut World, nodes: &[NodeHandle]) -> Result<(), GraphError> {
        self.edit_each(world, &Self::topmost(world, nodes), "Delete", |node| Edit::remove(node))
    }

    /// Puts a node last under another, of any open scene, keeping its pose in world space.
    ///
    /// Fails, leaving no step, when `parent` lies inside the subtree of `node`.
    pub fn set_entity_parent(
        &mut self,
        world: &mut World,
        node: NodeHandle,
        parent: NodeHandle,
    ) -> Result<(), GraphError> {
        self.move_entities(world, &[node], parent.scene, Place::under(parent.key))
    }

    /// Moves nodes to a place in `scene`, keeping their poses in world space, and selects them.
    ///
    /// Nodes of another scene leave a step in both. Their references to nodes that stay behind are cleared, with a note.
    pub fn move_entities(
        &mut self,
        world: &mut World,
        nodes: &[NodeHandle],
        scene: SceneId,
        place: Place,
    ) -> Result<(), GraphError> {
        let moved = self.as_one_step(world, |graph, world| {
            let (mut moved, mut place) = (Vec::new(), place);
            for (source, keys) in by_scene(&Self::topmost(world, nodes)) {
                let data = resolved(world, source)?;
                let tops: Vec<_> = keys.iter().filter_map(|&key| data.node(key)).collect();
                let label = format!("Move {}", subject(&tops));
                if source == scene {
                    place = clear_of(data, place, &tops);
                    let moves = tops.iter().map(|&node| Edit::move_to(node, place.clone())).collect();
                    graph.apply_in_gesture(world, scene, &label, Edit::Batch(moves))?;
                    moved.extend(keys.into_iter().map(|key| NodeHandle::new(scene, key)));
                } else {
                    moved.extend(graph.carry(world, (source, keys), (scene, place.clone()), &label)?);
                }
            }
            Ok(moved)
        })?;
        moved.last().inspect(|&&last| self.reveal(world, last));
        self.select(moved, SelectMode::Replace);
        Ok(())
    }

    /// Moves topmost nodes from one scene to another, in the gesture under way.
    fn carry(
        &mut self,
        world: &mut World,
        (source, keys): (SceneId, Vec<NodeKey>),
        (scene, place): (SceneId, Place),
        label: &str,
    ) -> Result<Vec<NodeHandle>, GraphError> {
        let data = resolved(world, source)?;
        let tops = keys.iter().filter_map(|&key| data.node(key));
        if let Some(inherited) = tops.clone().find(NodeRef::is_inherited) {
            return Err(EditError::Inherited(inherited.path()).into());
        }
        let spaces: Vec<DAffine3> = tops.map(|node| node.parent_affine()).collect();
        let clip = data.copy(keys.iter().copied());
        self.apply_in_gesture(world, source, label, Edit::Batch(keys.into_iter().map(Edit::remove).collect()))?;
        let arrived = self.apply_in_gesture(world, scene, label, Edit::Paste { place, clip })?;
        let mut poses = Vec::new();
        for (&handle, from) in arrived.iter().zip(spaces) {
            let node = node_ref(world, handle)?;
            let (pose, loss) = node.pose().reparented(from, node.parent_affine());
            self.notes.extend(loss.map(|loss| Note::Pose { node: node.path(), loss }.to_string()));
            poses.push(Edit::SetPose { node: node.into(), pose });
        }
        self.apply_in_gesture(world, scene, label, Edit::Batch(poses))?;
        Ok(arrived)
    }

    /// Puts a copy after each node, and selects the copies. References among the copied nodes lead to the copies.
    pub fn duplicate(&mut self, world: &mut World, nodes: &[NodeHandle]) -> Result<(), GraphError> {
        let copies = self.as_one_step(world, |graph, world| {
            let mut copies = Vec::new();
            for (scene, keys) in by_scene(&Self::topmost(world, nodes)) {
                let data = resolved(world, scene)?;
                let label = subject(&keys.iter().filter_map(|&key| data.node(key)).collect::<Vec<_>>());
                let edit = Edit::Duplicate { nodes: keys.into_iter().map(Target::from).collect() };
                copies.extend(graph.create(world, scene, &format!("Duplicate {label}"), edit)?);
            }
            Ok(copies)
        })?;
        self.select(copies, SelectMode::Replace);
        Ok(())
    }

    /// Adds copied nodes, and selects them.
    pub fn paste(&mut self, world: &mut World, scene: SceneId, place: Place, clip: Clip) -> Result<(), GraphError> {
        let label = format!("Paste {}", super::counted(clip.len(), "node"));
        self.as_one_step(world, |graph, world| {
            graph.create(world, scene, &label, Edit::Paste { place, clip }).map(drop)
        })
    }

    /// Puts nodes of `scene` under a new `Spatial` at their centre, where the first of them was, and selects it.
    pub fn group(&mut self, world: &mut World, scene: SceneId, nodes: &[NodeHandle]) -> Result<NodeHandle, GraphError> {
        self.as_one_step(world, |graph, world| graph.group_in_gesture(world, scene, nodes))
    }

    fn group_in_gesture(
        &mut self,
        world: &mut World,
        scene: SceneId,
        nodes: &[NodeHandle],
    ) -> Result<NodeHandle, GraphError> {
        let data = resolved(world, scene)?;
        let tops = Self::topmost(world, nodes).into_iter().filter(|node| node.scene == scene);
        let tops: Vec<_> = tops.filter_map(|node| data.node(node.key)).collect();
        let first = *tops.first().ok_or(EditError::Gone)?;
        if first.parent().is_none() && data.document().layout() != Layout::List {
            return Err(EditError::Root.into());
        }
        let centre = tops.iter().map(|node| node.world_affine().translation).sum::<DVec3>() / tops.len() as f64;
        // A round pivot leaves the round numbers of the nodes round.
        let position = ((first.parent_affine().inverse().transform_point3(centre) * 4.0).round() / 4.0).as_vec3() + 0.0;
        let pose = Pose { position: if position.is_finite() { position } else { Vec3::ZERO }, ..Pose::IDENTITY };
        let (label, add) = (format!("Group {}", subject(&tops)), Edit::add(Place::before(first), "Spatial", "Group"));
        let keys: Vec<_> = tops.iter().map(NodeRef::key).collect();

        let group = self.create(world, scene, &label, add)?.pop().ok_or(EditError::Gone)?;
        let moves = keys.into_iter().map(|key| Edit::move_to(key, Place::under(group.key)));
        let edits = [Edit::SetPose { node: group.key.into(), pose }].into_iter().chain(moves).collect();
        self.apply_in_gesture(world, scene, &label, Edit::Batch(edits))?;
        self.set_expanded(world, [group], true);
        Ok(group)
    }
}
