//! Changing in a live value only the fields that changed in the file, so that the others keep their play state.

use bevy_reflect::PartialReflect;
use maquette_document::{Json, json::Kind};

use super::plan::{Fields, Form, PlanId, Plans, assign, field, field_mut, variant_index};

/// What a file had for a value, and what it has now, both with today's names.
#[derive(Clone, Copy)]
pub(crate) struct Revision<'a> {
    pub old: Option<Json<'a>>,
    pub new: Option<Json<'a>>,
    /// Whether a value holds a reference that means another entity now, though it reads the same.
    pub is_stale: &'a dyn Fn(Json) -> bool,
}

impl Revision<'_> {
    pub fn differs(&self) -> bool {
        match (self.old, self.new) {
            (Some(old), Some(new)) => !old.same_as(new) || (self.is_stale)(new),
            (old, new) => old.is_some() != new.is_some(),
        }
    }

    pub fn member(&self, key: &str) -> Self {
        Self { old: self.old.and_then(|old| old.get(key)), new: self.new.and_then(|new| new.get(key)), ..*self }
    }

    fn is_of_objects(&self) -> bool {
        [self.old, self.new].into_iter().flatten().all(|value| value.kind() == Kind::Object)
    }
}

impl Plans {
    /// Copies from `fresh`, which was read from the new JSON, each field that the revision changes.
    pub fn update(&self, id: PlanId, revision: Revision, live: &mut dyn PartialReflect, fresh: &dyn PartialReflect) {
        if !revision.differs() {
            return;
        }
        let by_field = match &self[id].form {
            Form::Fields(fields) => self.update_fields(fields, revision, live, fresh),
            Form::Option { inner, wrapped: false, .. } if revision.old.is_some() && revision.is_of_objects() => {
                self.update_fields(&Fields::Single(*inner), revision, live, fresh)
            }
            Form::Enum { variants, tag } if variant_index(live) == variant_index(fresh) => {
                variant_index(fresh).and_then(|index| variants.get(index)).and_then(|variant| {
                    let (name, data) =
                        (variant.info.name(), tag.as_ref().map_or(revision.member(variant.info.name()), |_| revision));
                    let was_same =
                        tag.as_ref().map_or(data.old.is_some() || revision.old.is_none_or(|old| old.is(name)), |tag| {
                            !revision.member(tag).differs()
                        });
                    was_same.then(|| self.update_fields(&variant.fields, data, live, fresh))?
                })
            }
            _ => None,
        };
        if by_field.is_none() {
            let rebuilt = || self[id].from_reflect.as_ref()?.from_reflect(fresh);
            if !fresh.reflect_clone().ok().or_else(rebuilt).is_some_and(|copy| assign(live, copy)) {
                _ = live.try_apply(fresh);
            }
        }
    }

    fn update_fields(
        &self,
        fields: &Fields,
        revision: Revision,
        live: &mut dyn PartialReflect,
        fresh: &dyn PartialReflect,
    ) -> Option<()> {
        match fields {
            Fields::Single(plan) => self.update(*plan, revision, field_mut(live, 0)?, field(fresh, 0)?),
            Fields::Named(fields) if revision.is_of_objects() => {
                for (index, named) in fields.iter().enumerate() {
                    self.update(
                        named.plan,
                        revision.member(&named.name),
                        field_mut(live, index)?,
                        field(fresh, index)?,
                    );
                }
            }
            _ => return None,
        }
        Some(())
    }
}
