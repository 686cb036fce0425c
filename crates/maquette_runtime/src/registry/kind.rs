//! One type, ready for a world: loading, saving and updating its components, by reflection or by its hooks.

use std::{
    any::TypeId,
    sync::{Arc, OnceLock},
};

use bevy_ecs::prelude::*;
use maquette_document::{
    Catalog, Json, JsonBuf,
    catalog::Shape,
    json::{Kind as JsonKind, ValueWriter},
};

use super::{
    registration::Hooks,
    storage::{Destination, Storage, ValueMut, ValueRef},
};
use crate::{
    NodeSerializeContext,
    codec::{PlanId, Revision},
};

#[derive(Clone)]
pub(crate) struct Kind {
    pub key: String,
    pub type_id: TypeId,
    /// [`Shape::Any`] where the catalog does not describe the type.
    pub shape: Shape,
    /// Whether a capture adds it to nodes that did not have it.
    pub is_registered: bool,
    /// The components that Bevy adds with it.
    pub requires: Vec<TypeId>,
    /// The registered types among those, each with the data that Bevy gives it, once a load has shown that.
    pub(super) brings: Vec<(Kind, OnceLock<JsonBuf>)>,
    /// Whether it may be a relationship, or bring one, whose hooks must run.
    pub relates: bool,
    /// Whether it is a relationship, which no entity can have without a target.
    pub needs_target: bool,
    /// Whether any name inside it has a former one.
    pub(super) has_former_names: bool,
    pub(super) plan: Option<PlanId>,
    pub(super) hooks: Option<Hooks>,
    pub(super) storage: Arc<dyn Storage>,
}

impl Kind {
    /// Makes the value that `data` describes, shows it to `inspect`, and sends it `to` an entity. Tells whether it could.
    #[inline]
    fn create(
        &self,
        data: Option<Json>,
        catalog: &Catalog,
        context: &mut NodeSerializeContext,
        mut inspect: impl FnMut(ValueRef, &mut NodeSerializeContext),
        mut to: Option<Destination>,
    ) -> bool {
        let had_fault = std::mem::take(&mut context.met.fault);
        let mut attempt = |data: Option<Json>, is_last: bool, context: &mut NodeSerializeContext| {
            let seed =
                self.plan.filter(|_| !self.storage.has_factory()).and_then(|plan| context.plans.zero(plan, data));
            let (mut is_done, failures) = (false, context.met.failures.len());
            (context.met.unknown_name, context.met.repeated_key, context.met.has_target) = (false, false, false);
            let mut fill = |mut value: ValueMut| {
                self.read(&mut value, data, context);
                is_done = is_last || !(context.met.repeated_key || (context.met.unknown_name && self.has_former_names));
                match is_done {
                    true => inspect(value.as_ref(), context),
                    false => context.met.failures.truncate(failures),
                }
                // Bevy panics on a relationship to `Entity::PLACEHOLDER`.
                is_done && (context.met.has_target || !self.needs_target)
            };
            let to = to.as_mut().map(|(entity, common)| (&mut **entity, &mut **common));
            self.storage.create(seed, &mut fill, to).then_some(is_done)
        };
        // The reader knows only today's names, each once. Anything else is put into that form and read again.
        let mut outcome = attempt(data, false, context);
        if outcome == Some(false) {
            context.met.fault = context.met.repeated_key;
            outcome = attempt(
                data.map(|data| catalog.canonical(&self.shape, data)).as_ref().map(JsonBuf::as_json),
                true,
                context,
            );
        }
        match outcome {
            None => context.met.failures.push(format!("no `{}` can be made without a factory", self.key)),
            Some(_) if context.met.fault && self.shape == Shape::Any && self.hooks.is_none() => {
                context.met.failures.push(format!("some of the data of `{}` does not fit the type", self.key));
            }
            Some(_) => {}
        }
        context.met.fault |= had_fault;
        outcome.is_some()
    }

    #[inline]
    fn read(&self, value: &mut ValueMut, data: Option<Json>, context: &mut NodeSerializeContext) {
        match (value, self.plan, &self.hooks) {
            (ValueMut::Opaque(value), _, Some(hooks)) => {
                let failure = (hooks.load)(*value, data.unwrap_or(Json::EMPTY_OBJECT), context).err();
                context.met.failures.extend(failure.map(|error| error.to_string()));
            }
            (ValueMut::Reflect(value), Some(plan), _) => {
                if let Some(data) = data.filter(|data| !data.is_empty_object() || context.plans.is_map(plan)) {
                    context.read(plan, *value, data);
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn write(&self, value: ValueRef, context: &mut NodeSerializeContext, out: ValueWriter) {
        match (value, self.plan, &self.hooks) {
            (ValueRef::Opaque(value), _, Some(hooks)) => (hooks.save)(value, &mut out.object(), context),
            (ValueRef::Reflect(value), Some(plan), _) => context.write(plan, value, out),
            _ => out.json(Json::EMPTY_OBJECT),
        }
    }

    /// Puts on an entity the component that `data` describes. Tells whether it could.
    #[inline]
    pub fn load(
        &self,
        data: Option<Json>,
        catalog: &Catalog,
        context: &mut NodeSerializeContext,
        to: Destination,
    ) -> bool {
        let (entity, common) = to;
        let is_new =
            |(kind, data): &&(Kind, OnceLock<_>)| data.get().is_none() && !entity.contains_type_id(kind.type_id);
        let unseen: Vec<_> = self.brings.iter().filter(is_new).collect();
        let is_loaded = self.create(data, catalog, context, |_, _| {}, Some((&mut *entity, common)));
        for (kind, data) in unseen {
            let mut brought = JsonBuf::null();
            if !entity.is_despawned() && kind.save(entity.as_readonly(), context, &mut brought) {
                _ = data.set(brought);
            }
        }
        is_loaded
    }

    /// The data that `other` has when it comes with this type, and not from the file.
    pub fn brought(&self, other: &Kind) -> Option<&JsonBuf> {
        self.brings.iter().find(|(kind, _)| kind.type_id == other.type_id)?.1.get()
    }

    /// What loading `data` and saving it at once would write.
    pub fn reloaded(
        &self,
        data: Option<Json>,
        catalog: &Catalog,
        context: &mut NodeSerializeContext,
    ) -> Option<JsonBuf> {
        let mut written = None;
        self.create(
            data,
            catalog,
            context,
            |value, context| written = Some(JsonBuf::write(|out| self.write(value, context, out))),
            None,
        );
        written
    }

    /// Writes an entity's component into `buffer`. Tells whether it has one.
    #[inline]
    pub fn save(&self, entity: EntityRef, context: &mut NodeSerializeContext, buffer: &mut JsonBuf) -> bool {
        self.storage.get(entity).map(|value| buffer.rewrite(|out| self.write(value, context, out))).is_some()
    }

    /// Changes in an entity's component what `revision` changes. `data` is the new data as `context` can read it.
    pub fn update(
        &self,
        entity: &mut EntityWorldMut,
        revision: Revision,
        data: Option<Json>,
        catalog: &Catalog,
        context: &mut NodeSerializeContext,
    ) {
        if self.needs_target {
            self.remove(entity);
            self.load(data, catalog, context, (entity, &mut None));
            return;
        }
        if self.hooks.is_some() {
            return self.update_by_hooks(entity, revision, data, catalog, context);
        }
        let copy = |fresh: ValueRef, context: &mut NodeSerializeContext| {
            self.storage.modify(entity, &mut |live| {
                if let (ValueMut::Reflect(live), ValueRef::Reflect(fresh), Some(plan)) = (live, &fresh, self.plan) {
                    context.plans.update(plan, revision, live, *fresh);
                }
            });
        };
        self.create(data, catalog, context, copy, None);
    }

    /// A hook reads all its members at once, so it is given the live ones, but for those that changed.
    fn update_by_hooks(
        &self,
        entity: &mut EntityWorldMut,
        revision: Revision,
        data: Option<Json>,
        catalog: &Catalog,
        context: &mut NodeSerializeContext,
    ) {
        let mut live = JsonBuf::null();
        let fresh =
            self.reloaded(data, catalog, context).filter(|_| self.save(entity.as_readonly(), context, &mut live));
        let Some(fresh) = fresh.filter(|fresh| fresh.as_json().kind() == JsonKind::Object) else { return };
        let (mut members, fresh) = (revision.new.unwrap_or(Json::EMPTY_OBJECT).to_map(), fresh.as_json().to_map());
        members.extend(fresh.clone());
        // A change to a member that `save` never writes may bear on any of those that it does.
        let mut written = [revision.old, revision.new].into_iter().flatten().flat_map(Json::to_map);
        if written.all(|(key, _)| fresh.contains_key(&key) || !revision.member(&key).differs()) {
            members.extend(live.as_json().to_map().into_iter().filter(|(key, _)| !revision.member(key).differs()));
        }
        let merged = JsonBuf::object(members.iter().map(|(key, value)| (&**key, *value)));
        // What was saved has the addresses of the scene's own file, whichever file the node comes from.
        let source = context.source;
        context.source = source.map(|(node, table)| (node.in_holder_space(), table));
        self.storage.modify(entity, &mut |mut value| self.read(&mut value, Some(merged.as_json()), context));
        context.source = source;
    }

    /// Whether its data is a map, for which `{}` is not the factory's value.
    #[inline]
    pub fn is_map(&self, plans: &crate::codec::Plans) -> bool {
        self.plan.is_some_and(|plan| self.hooks.is_none() && plans.is_map(plan))
    }

    pub fn remove(&self, entity: &mut EntityWorldMut) {
        let id = entity.world_scope(|world| self.storage.register(world));
        entity.remove_by_id(id);
    }
}
