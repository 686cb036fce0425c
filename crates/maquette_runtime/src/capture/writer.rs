//! Writing entities as nodes, and keeping the report.

use std::{any::TypeId, rc::Rc};

use bevy_ecs::{
    archetype::ArchetypeId, component::ComponentInfo, prelude::*, reflect::AppTypeRegistry,
    relationship::RelationshipAccessor,
};
use bevy_transform::prelude::*;
use maquette_document::{
    Json, JsonBuf, Limit, Pose,
    catalog::{Seen, Shape, is_engine_type},
    limits::MAX_VALUE_DEPTH,
};
use rustc_hash::FxHashMap;

use super::{
    CaptureError, CaptureNote,
    survey::{describe, is_enabled, is_foreign},
};
use crate::{
    EmptyNode, MainCamera, NodeSerializeContext, Placeholder, SceneId, SpatialNode,
    registry::{Kind, Types},
};

/// What all entities with the same components have for a scene.
pub(super) struct Makeup<'a> {
    /// Of several, the one registered last that no other requires.
    pub node_type: Option<&'a Kind>,
    /// All its node types that hold anything.
    node_types: Vec<&'a Kind>,
    pub components: Vec<&'a Kind>,
    /// The game's reflected components that are not registered.
    others: Vec<(TypeId, &'static str)>,
}

pub(super) struct NodeWriter<'a> {
    pub world: &'a World,
    pub types: &'a Types,
    pub context: NodeSerializeContext<'a>,
    scene: Option<SceneId>,
    report: Vec<CaptureNote>,
    makeups: FxHashMap<ArchetypeId, Rc<Makeup<'a>>>,
    /// The data that was last saved.
    pub data: JsonBuf,
    member: JsonBuf,
}

/// `pose` as `transform` has it, with the angles kept if they still describe the turn.
#[inline]
pub(super) fn pose_of(transform: &Transform, pose: Pose) -> Pose {
    Pose { position: transform.translation, scale: transform.scale, ..pose }.with_rotation(transform.rotation)
}

/// Whether a node type says nothing that a node of any other type does not.
pub(super) fn is_plain(kind: &Kind) -> bool {
    [TypeId::of::<EmptyNode>(), TypeId::of::<SpatialNode>()].contains(&kind.type_id)
}

impl<'a> NodeWriter<'a> {
    pub fn new(world: &'a World, types: &'a Types, scene: Option<SceneId>, context: NodeSerializeContext<'a>) -> Self {
        let (report, makeups) = Default::default();
        Self { world, types, context, scene, report, makeups, data: JsonBuf::null(), member: JsonBuf::null() }
    }

    #[inline]
    pub fn makeup(&mut self, entity: EntityRef) -> Rc<Makeup<'a>> {
        let make = || Rc::new(Makeup::of(self.world, self.types, entity));
        self.makeups.entry(entity.archetype().id()).or_insert_with(make).clone()
    }

    pub fn note(&mut self, note: CaptureNote) {
        self.report.push(note);
    }

    /// Reports the game's components that an entity has and its node will not.
    #[inline]
    pub fn note_left_out(&mut self, makeup: &Makeup, is_saved: impl Fn(TypeId) -> bool) {
        for &(_, type_path) in makeup.others.iter().filter(|&&(id, _)| !is_saved(id)) {
            if !self.context.met.left_out.contains(&type_path) {
                self.context.met.left_out.push(type_path);
            }
        }
    }

    /// Whether loading `owners` gives an entity its component of this `kind`, as it is now.
    pub fn is_brought(&mut self, entity: EntityRef, kind: &Kind, owners: &[&Kind]) -> Result<bool, CaptureError> {
        let Some(owner) = owners.iter().find(|owner| owner.requires.contains(&kind.type_id)) else { return Ok(false) };
        let catalog = &self.types.catalog;
        let entry = || catalog.component(&kind.key).or(catalog.node(&kind.key)).map(|entry| &entry.default);
        // Its references are reported when it is saved, if it is.
        let notes = self.report.len();
        self.save(entity, kind)?;
        self.report.truncate(notes);
        Ok(owner.brought(kind).or_else(entry) == Some(&self.data))
    }

    /// Reports the node types that an entity has besides `owners`, which are those that its node will have.
    #[inline]
    pub fn note_second_types(
        &mut self,
        entity: EntityRef,
        makeup: &Makeup,
        owners: &[&Kind],
    ) -> Result<(), CaptureError> {
        for kind in makeup.node_types.iter().filter(|kind| owners.iter().all(|own| own.type_id != kind.type_id)) {
            if !self.is_brought(entity, kind, owners)? {
                self.note(CaptureNote::SecondType { node: describe(self.world, entity.id()), key: kind.key.clone() });
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Vec<CaptureNote> {
        self.report.extend(self.context.met.left_out.iter().map(|&type_path| CaptureNote::TypeLeftOut { type_path }));
        self.report.extend(self.context.met.unwritten.iter().map(|&type_path| CaptureNote::ValueLeftOut { type_path }));
        self.report
    }

    /// Writes an entity's component into [`NodeWriter::data`]. Tells whether it has one.
    #[inline]
    pub fn save(&mut self, entity: EntityRef, kind: &Kind) -> Result<bool, CaptureError> {
        self.context.met.strays.clear();
        let has = kind.save(entity, &mut self.context, &mut self.data);
        // A component's data lies two levels down in its member.
        let is_long = has && self.data.as_json().text().len() > 2 * (MAX_VALUE_DEPTH - 2);
        if self.context.met.too_deep || (is_long && self.data.as_json().is_deeper_than(MAX_VALUE_DEPTH - 2)) {
            return Err(Limit::ValueDepth.into());
        }
        for stray in std::mem::take(&mut self.context.met.strays) {
            let (holder, component, target) =
                (describe(self.world, entity.id()), kind.key.clone(), describe(self.world, stray));
            if self.world.get_entity(stray).is_ok_and(|stray| is_foreign(self.world, stray, self.scene)) {
                return Err(CaptureError::LeavesScene { holder, component, target });
            }
            self.report.push(CaptureNote::ReferenceCleared { holder, component, target });
        }
        Ok(has)
    }

    /// Hands over the members of the node that an entity made in code becomes, in the house order.
    #[inline]
    pub fn new_node(&mut self, entity: EntityRef, mut emit: impl FnMut(&str, &JsonBuf)) -> Result<(), CaptureError> {
        let makeup = self.makeup(entity);
        let placeholder = makeup.node_type.is_none().then(|| entity.get::<Placeholder>()).flatten();
        let mut member = |buffer: &mut JsonBuf, key: &str, write: &dyn Fn(maquette_document::json::ValueWriter)| {
            buffer.rewrite(write);
            emit(key, buffer);
        };
        let key = makeup.node_type.map(|kind| &kind.key).or(placeholder.map(|placeholder| &placeholder.key));
        member(&mut self.member, "type", &|out| out.string(key.map_or("Node", String::as_str)));
        entity.get::<Name>().inspect(|name| member(&mut self.member, "name", &|out| out.string(name)));
        if !is_enabled(self.world, entity) {
            member(&mut self.member, "enabled", &|out| out.bool(false));
        }
        if self.scene.is_none() && key.is_some_and(|key| key == "Camera") && entity.contains::<MainCamera>() {
            member(&mut self.member, "main", &|out| out.bool(true));
        }
        let pose = entity.get::<Transform>().map(|transform| pose_of(transform, Pose::IDENTITY));
        if let Some(pose) = pose.filter(|pose| pose.differing_parts(&Pose::IDENTITY).contains(&true)) {
            member(&mut self.member, "transform", &|out| pose.write(out));
        }
        match (makeup.node_type, placeholder) {
            (Some(kind), _) => _ = self.save(entity, kind)?,
            (None, Some(placeholder)) => self.data = self.carried_props(entity, placeholder),
            (None, None) => self.data = Json::EMPTY_OBJECT.to_buf(),
        }
        if !self.data.as_json().is_empty_object() || makeup.node_type.is_some_and(|kind| kind.is_map(&self.types.plans))
        {
            emit("props", &self.data);
        }
        if !makeup.components.is_empty() {
            let (mut list, mut outcome) = (std::mem::replace(&mut self.member, JsonBuf::null()), Ok(()));
            list.rewrite(|out| {
                let mut array = out.array();
                outcome = makeup.components.iter().try_for_each(|kind| {
                    self.save(entity, kind)?;
                    let mut entry = array.item().object();
                    entry.member("type").string(&kind.key);
                    entry.member("data").verbatim(&self.data);
                    Ok::<(), CaptureError>(())
                });
            });
            outcome?;
            emit("components", &list);
            self.member = list;
        }
        self.note_left_out(&makeup, |_| false);
        self.note_second_types(entity, &makeup, makeup.node_type.as_slice())
    }

    /// A placeholder's props. Their references are ids of the scene that it was loaded in, and mean nothing elsewhere.
    fn carried_props(&mut self, entity: EntityRef, placeholder: &Placeholder) -> JsonBuf {
        let (props, mut cleared) = (placeholder.props.as_json(), Vec::new());
        if self.scene.is_none() || entity.get::<SceneId>() != self.scene.as_ref() {
            self.types.catalog.walk(&Shape::Any, props, &mut |seen| {
                if let Seen::Node(link) = seen {
                    let (holder, component) = (describe(self.world, entity.id()), placeholder.key.clone());
                    self.report.push(CaptureNote::ReferenceCleared {
                        holder,
                        component,
                        target: format!("node {}", link.address),
                    });
                    cleared.push(link.retarget(None));
                }
            });
        }
        props.with_replacements(&cleared).as_json().to_inline()
    }
}

impl<'a> Makeup<'a> {
    fn of(world: &World, types: &'a Types, entity: EntityRef) -> Self {
        let has = |kind: &&Kind| kind.is_registered && entity.contains_type_id(kind.type_id);
        let [mut node_types, components] =
            [&types.nodes, &types.components].map(|kinds| kinds.all.iter().filter(has).collect::<Vec<_>>());
        let is_required = |kind: &Kind| node_types.iter().any(|other| other.requires.contains(&kind.type_id));
        let node_type = node_types.iter().copied().rfind(|kind| !is_required(kind));
        node_types.retain(|kind| !is_plain(kind));
        let reflected = world.get_resource::<AppTypeRegistry>().map(|types| types.read());
        // Bevy rebuilds the far side of a relationship from the near one.
        let is_derived = |info: &&ComponentInfo| {
            matches!(info.relationship_accessor(), Some(RelationshipAccessor::RelationshipTarget { .. }))
        };
        let infos = entity.archetype().iter_components().filter_map(|id| world.components().get_info(id));
        let ids = infos.filter(|info| !is_derived(info)).filter_map(ComponentInfo::type_id);
        let is_registered =
            |id: &TypeId| types.nodes.all.iter().chain(components.iter().copied()).any(|kind| kind.type_id == *id);
        let others = ids
            .filter(|id| !is_registered(id))
            .filter_map(|id| Some((id, reflected.as_ref()?.get_type_info(id)?.type_path())));
        let others = others.filter(|(_, path)| !is_engine_type(path) && !path.starts_with("maquette::")).collect();
        Self { node_type, node_types, components, others }
    }

    /// Whether an entity that was made in code has anything for a scene.
    pub fn is_typed(&self) -> bool {
        self.node_type.is_some() || !self.components.is_empty()
    }
}
