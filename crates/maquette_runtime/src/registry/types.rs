//! A registry made ready for one world: with plans, a catalog, and the world's other reflected components.

use std::{
    any::TypeId,
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use bevy_ecs::{
    component::ComponentId,
    entity_disabling::Disabled,
    prelude::*,
    reflect::{AppTypeRegistry, ReflectComponent, ReflectResource},
};
use bevy_reflect::{ReflectFromReflect, TypeInfo, TypeRegistry};
use bevy_transform::{components::TransformTreeChanged, prelude::*};
use maquette_document::{
    Catalog, Origin,
    catalog::{Shape, TypeEntry, is_engine_type},
};
use rustc_hash::FxHashMap;

use super::{Kind, NodeTypeInfo, NodeTypeRegistry, storage::ReflectedStorage};
use crate::{
    NodeSerializeContext,
    codec::{Compiler, Plans, tidy_docs},
};

pub(crate) struct Types {
    pub plans: Plans,
    pub catalog: Arc<Catalog>,
    pub nodes: Kinds,
    pub components: Kinds,
    /// What these were made from: the registry, and the number of reflected types.
    source: (NodeTypeRegistry, usize),
}

/// Types by their keys, former ones included.
#[derive(Default)]
pub(crate) struct Kinds {
    pub all: Vec<Kind>,
    by_key: FxHashMap<String, usize>,
}

impl Kinds {
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Kind> {
        self.all.get(*self.by_key.get(key)?)
    }
}

/// A type on its way to being a [`Kind`].
struct Draft {
    info: NodeTypeInfo,
    reflected: Option<&'static TypeInfo>,
    is_registered: bool,
}

#[derive(Resource)]
struct Cached(Arc<Types>);

fn reflected_count(world: &World) -> usize {
    world.get_resource::<AppTypeRegistry>().map_or(0, |types| types.read().iter().size_hint().0)
}

impl Types {
    /// The types of a world as they are now.
    pub fn of(world: &mut World) -> Arc<Self> {
        let registry = world.get_resource_or_init::<NodeTypeRegistry>().clone();
        let is_current = |Cached(types): &&Cached| {
            Arc::ptr_eq(&types.source.0.0, &registry.0) && types.source.1 == reflected_count(world)
        };
        if let Some(Cached(types)) = world.get_resource().filter(is_current) {
            return types.clone();
        }
        let types = Arc::new(Self::new(&registry, world));
        world.insert_resource(Cached(types.clone()));
        types
    }

    pub fn new(registry: &NodeTypeRegistry, world: &mut World) -> Self {
        let source = (registry.clone(), reflected_count(world));
        let shared = world.get_resource::<AppTypeRegistry>().cloned();
        let app = shared.as_ref().map(|types| types.read());
        let mut compiler = Compiler::new(app.as_deref());
        let mut registered = |infos: &[NodeTypeInfo]| -> Vec<Draft> {
            let draft = |info: &NodeTypeInfo| Draft {
                info: info.clone(),
                reflected: info.reflect.map(|register| register(&mut compiler.own)),
                is_registered: true,
            };
            infos.iter().map(draft).collect()
        };
        let (nodes, mut components) = (registered(registry.node_types()), registered(registry.components()));
        components
            .extend(shared.iter().zip(app.as_deref()).flat_map(|(shared, app)| unregistered(shared, app, registry)));
        let former: Vec<_> =
            nodes.iter().chain(&components).flat_map(|draft| draft.info.former_parts.clone()).collect();
        let drafts = [nodes, components].map(|drafts| {
            let plan = |draft: Draft| {
                (draft.reflected.map(|info| compiler.root(info, draft.info.spelling, draft.info.tag.as_deref())), draft)
            };
            drafts.into_iter().map(plan).collect::<Vec<_>>()
        });

        let (plans, origin, mut shapes) = (compiler.plans, Origin::default(), BTreeMap::new());
        let mut context = NodeSerializeContext::new(&plans, &origin, None);
        let empty = Catalog::default();
        let [(mut nodes, node_entries), (mut components, component_entries)] = drafts.map(|drafts| {
            let (mut kinds, mut entries) = (Kinds::default(), BTreeMap::new());
            for (plan, Draft { info, reflected, is_registered }) in drafts {
                let Some(storage) = info.storage.clone() else { continue };
                // Bevy's own components come and go with its plugins, and would swamp a schema.
                let is_described = is_registered || !is_engine_type(&info.key);
                let described = plan.filter(|_| is_described && info.hooks.is_none());
                let shape = described.map_or(Shape::Any, |plan| context.shape(plan, &mut shapes, &former));
                let (requires, relates) =
                    if is_described { requirements(storage.register(world), world) } else { Default::default() };
                let could_relate =
                    storage.is_relationship().unwrap_or(plan.is_some_and(|plan| plans.holds_entity(plan)));
                let needs_target = could_relate && is_immutable(storage.register(world), world);
                let (key, hooks, has_former_names) = (info.key.clone(), info.hooks.clone(), !former.is_empty());
                let kind = Kind {
                    key,
                    type_id: info.type_id,
                    shape,
                    is_registered,
                    requires,
                    brings: Vec::new(),
                    relates,
                    needs_target,
                    has_former_names,
                    plan,
                    hooks,
                    storage,
                };
                if is_described {
                    let opaque = TypeEntry::opaque(&info.key, &info.label);
                    let default = kind.reloaded(None, &empty, &mut context).unwrap_or(opaque.default.clone());
                    let (docs, former) = (tidy_docs(reflected.and_then(TypeInfo::docs)), info.former.clone());
                    entries.insert(
                        info.key.clone(),
                        TypeEntry { former, docs, shape: kind.shape.clone(), default, listed: is_registered, ..opaque },
                    );
                }
                info.keys().for_each(|key| _ = kinds.by_key.entry(key.to_owned()).or_insert(kinds.all.len()));
                kinds.all.push(kind);
            }
            (kinds, entries)
        });
        let registered: Vec<_> =
            nodes.all.iter().chain(&components.all).filter(|kind| kind.is_registered).cloned().collect();
        for kind in nodes.all.iter_mut().chain(&mut components.all) {
            let brought = registered.iter().filter(|other| kind.requires.contains(&other.type_id));
            kind.brings = brought.map(|other| (other.clone(), OnceLock::new())).collect();
        }
        let catalog = Arc::new(Catalog { nodes: node_entries, components: component_entries, shapes, complete: false });
        Self { plans, catalog, nodes, components, source }
    }
}

/// The components that Bevy adds with one, and whether it or any of them may be a relationship.
fn requirements(id: ComponentId, world: &World) -> (Vec<TypeId>, bool) {
    let own = world.components().get_info(id);
    let required: Vec<_> = own.iter().flat_map(|info| info.required_components().iter_ids()).collect();
    let relates = required.iter().chain([&id]).any(|&id| is_immutable(id, world));
    (required.into_iter().filter_map(|id| world.components().get_info(id)?.type_id()).collect(), relates)
}

/// Every relationship is immutable. Bevy tells no more of one until its other side is in use.
fn is_immutable(id: ComponentId, world: &World) -> bool {
    world.components().get_info(id).is_some_and(|info| !info.mutable())
}

/// Whether scenes hold this component as a node's pose, place, name or flag, or Bevy derives it from those.
pub(super) fn is_managed(id: TypeId) -> bool {
    [
        TypeId::of::<Transform>(),
        TypeId::of::<GlobalTransform>(),
        TypeId::of::<TransformTreeChanged>(),
        TypeId::of::<ChildOf>(),
        TypeId::of::<Children>(),
        TypeId::of::<Name>(),
        TypeId::of::<Disabled>(),
    ]
    .contains(&id)
}

/// The reflected components that scenes may use under their full type paths.
fn unregistered(shared: &AppTypeRegistry, app: &TypeRegistry, registry: &NodeTypeRegistry) -> Vec<Draft> {
    let usable = app.iter_with_data::<ReflectComponent>().filter(|(registration, _)| {
        let id = registration.type_id();
        let is_taken = is_managed(id) || registry.key_of(id).is_some();
        !is_taken && registration.contains::<ReflectFromReflect>() && !registration.contains::<ReflectResource>()
    });
    let mut drafts: Vec<_> = usable
        .map(|(registration, component)| {
            let reflected = registration.type_info();
            let storage = Arc::new(ReflectedStorage { component: component.clone(), types: shared.clone() });
            let info = NodeTypeInfo::bare(
                reflected.type_path(),
                reflected.ty().short_path(),
                reflected.type_id(),
                reflected.type_path(),
            );
            Draft {
                info: NodeTypeInfo { storage: Some(storage), ..info },
                reflected: Some(reflected),
                is_registered: false,
            }
        })
        .collect();
    drafts.sort_by(|a, b| a.info.key.cmp(&b.info.key));
    drafts
}
