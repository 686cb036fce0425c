//! Giving new entities their nodes' data: first all entities, so that every reference has a target, then each whole.

use std::{any::TypeId, borrow::Cow};

use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_transform::prelude::*;
use maquette_document::{Json, Node, NodeKey, NodeRef, Pose, catalog::is_engine_type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    IdRemapTable, LoadedScene,
    hierarchy::{despawn_subtrees, list_children},
    loaded::Notes,
};
use crate::{
    CameraNode, MainCamera, NodeDisabled, NodeSerializeContext, Placeholder, SceneId,
    codec::Loader,
    registry::{Common, Kind, Types},
};

#[inline]
pub(crate) fn transform_of(pose: Pose) -> Transform {
    Transform { translation: pose.position, rotation: pose.rotation(), scale: pose.scale }
}

pub(super) fn name_of(node: NodeRef) -> Option<Name> {
    node.name().map(|name| Name::new(name.into_owned()))
}

/// A node's components that this build has, with their data. Of two of one type, the last counts.
pub(crate) type Components<'a> = SmallVec<[(&'a Kind, Json<'a>); 4]>;

impl Types {
    /// The node type of this text; none for a placeholder.
    #[inline]
    pub(crate) fn type_of(&self, node: &Node) -> Option<&Kind> {
        self.nodes.get(&node.type_key()).filter(|_| node.prefab().is_none())
    }

    /// The components of a node. `other` is told the key of each that is unknown or repeated.
    #[inline]
    pub(crate) fn components_of<'a>(&'a self, node: &'a Node, mut other: impl FnMut(Cow<str>, bool)) -> Components<'a> {
        let mut found = Components::new();
        for (key, data) in node.components().filter(|_| node.prefab().is_none()) {
            match self
                .components
                .get(&key)
                .map(|kind| (kind, found.iter().position(|(own, _)| own.type_id == kind.type_id)))
            {
                Some((kind, None)) => found.push((kind, data)),
                Some((kind, Some(earlier))) => {
                    found[earlier] = (kind, data);
                    other(key, true);
                }
                None => other(key, false),
            }
        }
        found
    }
}

/// Loads the data of nodes onto entities.
pub(super) struct Filler<'a> {
    pub scene: SceneId,
    pub names: bool,
    pub types: &'a Types,
    pub table: &'a IdRemapTable,
    pub notes: &'a mut Notes,
    pub context: NodeSerializeContext<'a>,
}

/// What a node takes from its parent.
#[derive(Clone, Copy)]
struct Above {
    entity: Option<Entity>,
    global: GlobalTransform,
    disabled: bool,
}

/// What a node's text says, as far as that is the same in every instance which shares it.
struct Mold<'a> {
    kind: Option<&'a Kind>,
    components: Components<'a>,
    transform: Transform,
}

/// A node that is yet to be filled.
struct Visit {
    key: NodeKey,
    entity: Entity,
    /// Below the first of those being filled.
    depth: usize,
}

impl<'a> Filler<'a> {
    /// Fills the entities of `tops`, which go under `parent`, and of the nodes beneath them that are new too.
    pub fn fill(
        &mut self,
        world: &mut World,
        parent: Option<Entity>,
        tops: Vec<NodeRef<'a>>,
        is_new: impl Fn(NodeKey) -> bool,
    ) {
        let outer = parent.and_then(|parent| world.get_entity(parent).ok());
        let global = outer.and_then(|outer| outer.get().copied()).unwrap_or_default();
        let above = Above { entity: parent, global, disabled: outer.is_some_and(|outer| outer.contains::<Disabled>()) };
        let table = self.table;
        let at = |key, depth| Some(Visit { key, entity: table.entity(key)?, depth });
        let Some(scene) = tops.first().map(NodeRef::scene) else { return };
        let mut open: Vec<_> = tops.into_iter().filter_map(|top| at(top.key(), 0)).collect();
        let mut lost = Vec::new();
        match (parent, outer) {
            (Some(parent), Some(_)) => list_children(world, parent, open.iter().map(|top| top.entity).collect()),
            (Some(_), None) => lost.extend(open.drain(..).filter_map(|top| scene.node(top.key))),
            (None, _) => {}
        }
        open.reverse();
        let (mut lineage, mut molds) = (vec![above], FxHashMap::default());
        // A small scene is mostly one instance, and a baked one gives each node text of its own.
        let has_repeats = scene.node_count() > 64 && !scene.document().is_baked();
        while let Some(Visit { key, entity, depth }) = open.pop() {
            let Some(node) = scene.node(key) else { continue };
            let Ok(mut entity) = world.get_entity_mut(entity) else {
                lost.push(node);
                continue;
            };
            let single;
            let mold = if has_repeats && node.is_inherited() {
                &*molds.entry(std::ptr::from_ref(node.data())).or_insert_with(|| self.mold(node))
            } else {
                single = self.mold(node);
                &single
            };
            let (transform, above) = (mold.transform, &lineage[depth]);
            let parent = above.entity.map(ChildOf);
            let own = Above {
                entity: Some(entity.id()),
                global: above.global * transform,
                disabled: above.disabled || !node.enabled(),
            };
            let (first_child, mut below) = (open.len(), node.children());
            while let Some(child) = below.next_key() {
                open.extend(at(child, depth + 1).filter(|_| is_new(child)));
            }
            let mut children: Vec<Entity> = open[first_child..].iter().map(|child| child.entity).collect();
            if !children.is_empty() {
                open[first_child..].reverse();
                lineage.truncate(depth + 1);
                lineage.push(own);
            }
            // A hook of an earlier node may have given this one children already.
            if entity.archetype().component_count() > 0 {
                children.extend(entity.get::<Children>().into_iter().flatten());
            }
            if own.disabled {
                _ = if node.enabled() { entity.insert(Disabled) } else { entity.insert((Disabled, NodeDisabled)) };
            }
            let common = Common {
                scene: self.scene,
                transform,
                global: own.global,
                parent,
                children: (!children.is_empty()).then(|| Children::from_collection_risky(children)),
                name: self.names.then(|| name_of(node)).flatten(),
            };
            self.fill_one(&mut entity, node, mold, &mut Some(common));
        }
        // What the game despawned stays gone, and with it all that would go beneath it.
        let beneath = lost.iter().flat_map(NodeRef::subtree).filter(|(node, _)| is_new(node.key()));
        despawn_subtrees(world, beneath.filter_map(|(node, _)| self.table.entity(node.key())).collect());
    }

    #[inline]
    fn mold(&mut self, node: NodeRef<'a>) -> Mold<'a> {
        let (kind, transform) = (self.types.type_of(node.data()), transform_of(node.pose()));
        let components = if node.data().component_list().is_some() { self.components(node) } else { Components::new() };
        Mold { kind, components, transform }
    }

    #[inline]
    fn fill_one(&mut self, entity: &mut EntityWorldMut, node: NodeRef<'a>, mold: &Mold, common: &mut Option<Common>) {
        let (id, &Mold { kind, ref components, .. }) = (entity.id(), mold);
        self.context.source = Some((node, self.table));
        let is_required = |component: &Kind| kind.is_some_and(|kind| kind.requires.contains(&component.type_id));
        // A component that the type requires goes first, so that no hook sees a default in place of the file's value.
        if kind.is_some_and(|kind| kind.relates) || components.iter().any(|(component, _)| is_required(component)) {
            if let Some(common) = common.take() {
                common.insert_with(entity, ());
            }
            components
                .iter()
                .filter(|(component, _)| is_required(component))
                .for_each(|&(kind, data)| self.load(entity, kind, data));
        }
        self.load_type(entity, node, kind, common);
        components
            .iter()
            .filter(|(component, _)| !is_required(component))
            .for_each(|&(kind, data)| self.load(entity, kind, data));
        self.notes.take_from(&mut self.context, id);
    }

    /// Makes `node` the one being read, and gives its components.
    #[inline]
    pub fn components(&mut self, node: NodeRef<'a>) -> Components<'a> {
        self.context.source = Some((node, self.table));
        let (met, lacking) = (&mut self.context.met, &mut self.notes.lacking);
        self.types.components_of(node.data(), |key, is_known| {
            met.fault = true;
            if !is_known && is_engine_type(&key) {
                lacking.entry(key.into_owned()).or_insert(node.key());
            }
        })
    }

    #[inline]
    pub fn load(&mut self, entity: &mut EntityWorldMut, kind: &Kind, data: Json) {
        if !entity.is_despawned() {
            kind.load(Some(data), &self.types.catalog, &mut self.context, (entity, &mut None));
        }
    }

    /// Gives an entity its node's type, or a placeholder for it.
    #[inline]
    pub fn load_type(
        &mut self,
        entity: &mut EntityWorldMut,
        node: NodeRef,
        kind: Option<&Kind>,
        common: &mut Option<Common>,
    ) {
        let data = node.data();
        if kind.map_or_else(|| node.is_camera(), |kind| kind.type_id == TypeId::of::<CameraNode>()) {
            self.notes.cameras.insert(node.key());
        }
        if entity.is_despawned()
            || kind
                .is_some_and(|kind| kind.load(data.props(), &self.types.catalog, &mut self.context, (entity, common)))
        {
            return;
        }
        self.context.met.fault = true;
        let key = data.prefab().unwrap_or_else(|| data.type_key()).into_owned();
        let placeholder = Placeholder { key, props: data.props().unwrap_or(Json::EMPTY_OBJECT).to_buf() };
        match common.take() {
            Some(common) => common.insert_with(entity, placeholder),
            None => _ = entity.insert(placeholder),
        }
    }
}

impl LoadedScene {
    /// Lends the parts that fill entities.
    pub(super) fn with_filler<R>(
        &mut self,
        world: &mut World,
        fill: impl for<'a> FnOnce(&mut World, &'a maquette_document::Resolved, Filler<'a>) -> R,
    ) -> R {
        let Self { id, resolved, table, types, options, notes, .. } = self;
        let (loader, table) = (Loader::of(world), &*table);
        let address_of = |entity| Some(resolved.node(table.key(entity)?)?.address());
        let mut context = NodeSerializeContext::new(&types.plans, resolved.origin(), loader.as_ref());
        context.address_of = &address_of;
        fill(world, resolved, Filler { scene: *id, names: options.names, types, table, notes, context })
    }

    pub(super) fn spawn_all(&mut self, world: &mut World) {
        let entities = world.spawn_batch(std::iter::repeat_n((), self.resolved.node_count()));
        self.resolved.keys().zip(entities).for_each(|(key, entity)| self.table.insert(key, entity));
        let parent = self.options.parent;
        self.with_filler(world, |world, scene, mut filler| {
            filler.fill(world, parent, scene.roots().collect(), |_| true)
        });
        self.mark_main_camera(world);
    }

    /// Moves [`MainCamera`] if the scene's main camera is another now.
    pub(super) fn mark_main_camera(&mut self, world: &mut World) {
        let main = self.choose_main_camera();
        if main != self.main_camera {
            let old = std::mem::replace(&mut self.main_camera, main);
            if let Some(mut old) = old.and_then(|old| world.get_entity_mut(old).ok()) {
                old.remove::<MainCamera>();
            }
            if let Some(mut main) = main.and_then(|main| world.get_entity_mut(main).ok()) {
                main.insert(MainCamera);
            }
        }
    }

    pub(super) fn choose_main_camera(&mut self) -> Option<Entity> {
        let Self { notes, table, resolved, .. } = self;
        notes.cameras.retain(|&key| resolved.node(key).is_some_and(|node| node.is_camera()));
        table.entity(resolved.main_camera_among(notes.cameras.iter().copied())?.key())
    }
}
