//! Writing a value as JSON, whole.

use std::cmp::Ordering;

use bevy_ecs::entity::Entity;
use bevy_reflect::{PartialReflect, ReflectRef};
use maquette_document::{
    Json, JsonBuf,
    json::{Kind, ObjectWriter, ValueWriter},
    limits::MAX_VALUE_DEPTH,
};
use smallvec::SmallVec;

use super::{
    NodeSerializeContext,
    plan::{Fields, Form, PlanId, field, variant_index},
};
use crate::AssetRef;

type Value<'v> = &'v dyn PartialReflect;

impl NodeSerializeContext<'_> {
    /// Writes `value`; `null` if it cannot.
    #[inline]
    pub(crate) fn write(&mut self, plan: PlanId, value: Value, out: ValueWriter) {
        if let Form::Scalar(scalar) = &self.plans[plan].form {
            return (scalar.write)(value, out);
        }
        // This counts some steps that add no bracket, so only the reader knows the depth exactly.
        self.depth += 1;
        if self.depth > 4 * MAX_VALUE_DEPTH {
            self.met.too_deep = true;
        } else if self.write_form(plan, value, out).is_none() {
            self.unwritten(plan);
        }
        self.depth -= 1;
    }

    fn unwritten(&mut self, plan: PlanId) {
        let name = self.plans[plan].info.map_or("a dynamic value", |info| info.type_path());
        if !self.met.unwritten.contains(&name) {
            self.met.unwritten.push(name);
        }
    }

    fn write_form(&mut self, plan: PlanId, value: Value, out: ValueWriter) -> Option<()> {
        let plan = &self.plans[plan];
        match &plan.form {
            Form::Scalar(_) | Form::Unsupported => return None,
            Form::Entity => self.write_entity(value.try_downcast_ref().copied(), out),
            Form::OptionalEntity => self.write_entity(*value.try_downcast_ref::<Option<Entity>>()?, out),
            Form::AssetRef => match value.try_downcast_ref::<AssetRef>()?.path() {
                Some(path) if plan.spelling.plain_paths => self.write_plain_path(path, out),
                path => self.write_path(path, out),
            },
            Form::Handle(handle) => {
                let handle = handle.downcast_handle_untyped(value.try_as_reflect()?.as_any())?;
                // An asset that was made in code has no path to write.
                if handle != bevy_asset::UntypedHandle::default_for_type(handle.type_id()) {
                    self.write_path(Some(&crate::asset::scene_path(handle.path()?, self.origin)), out);
                }
            }
            Form::Serde(serde, _) => {
                let text = serde_json::to_string(&*serde.get_serializable(value.try_as_reflect()?)).ok()?;
                out.json(text.parse::<JsonBuf>().ok()?.as_json());
            }
            Form::Proxy(proxy, stand_in) => self.write(*stand_in, &*(proxy.to)(value)?, out),
            Form::Fields(fields) => self.write_fields(fields, value, out)?,
            Form::Option { inner, wrapped, .. } => match field(value, 0) {
                Some(some) if *wrapped => self.write(*inner, some, out.object().member("Some")),
                Some(some) => self.write(*inner, some, out),
                None => {}
            },
            Form::List(item) => {
                let mut array = out.array();
                value.reflect_ref().as_list().ok()?.iter().for_each(|value| self.write(*item, value, array.item()));
            }
            Form::Set(item) => {
                let mut items: Vec<_> =
                    value.reflect_ref().as_set().ok()?.iter().map(|value| self.written(*item, value)).collect();
                items.sort_by(|a, b| order(a.as_json(), b.as_json()));
                let mut array = out.array();
                items.iter().for_each(|item| array.item().verbatim(item));
            }
            Form::Map { key, value: item, is_object } => self.write_map([*key, *item], *is_object, value, out)?,
            Form::Enum { variants, tag } => {
                let variant = variants.get(variant_index(value)?)?;
                match (tag, &variant.fields) {
                    (None, Fields::None) => out.string(variant.info.name()),
                    (None, fields) => self.write_fields(fields, value, out.object().member(variant.info.name()))?,
                    (Some(tag), fields) => {
                        let mut object = out.object();
                        object.member(tag).string(variant.info.name());
                        self.write_members(fields, value, &mut object)?;
                    }
                }
            }
        }
        Some(())
    }

    pub(super) fn written(&mut self, plan: PlanId, value: Value) -> JsonBuf {
        JsonBuf::write(|out| self.write(plan, value, out))
    }

    #[inline]
    fn write_fields(&mut self, fields: &Fields, value: Value, out: ValueWriter) -> Option<()> {
        match fields {
            Fields::None | Fields::Named(_) => self.write_members(fields, value, &mut out.object())?,
            Fields::Single(plan) => self.write(*plan, field(value, 0)?, out),
            Fields::Row(plans) => {
                let mut array = out.array();
                for (index, &plan) in plans.iter().enumerate() {
                    self.write(plan, field(value, index)?, array.item());
                }
            }
        }
        Some(())
    }

    fn write_members(&mut self, fields: &Fields, value: Value, object: &mut ObjectWriter) -> Option<()> {
        match fields {
            Fields::None => {}
            Fields::Named(fields) => {
                for (index, named) in fields.iter().enumerate() {
                    match self.plans[named.plan].form {
                        Form::Unsupported => self.unwritten(named.plan),
                        _ => self.write(named.plan, field(value, index)?, object.member(&named.name)),
                    }
                }
            }
            Fields::Single(plan) => match &self.plans[*plan].form {
                Form::Fields(fields) => self.write_members(fields, field(value, 0)?, object)?,
                _ => return None,
            },
            Fields::Row(_) => return None,
        }
        Some(())
    }

    fn write_map(
        &mut self,
        [key_plan, value_plan]: [PlanId; 2],
        is_object: bool,
        value: Value,
        out: ValueWriter,
    ) -> Option<()> {
        let ReflectRef::Map(map) = value.reflect_ref() else { return None };
        let mut entries: SmallVec<[_; 8]> =
            map.iter().map(|(key, value)| (self.written(key_plan, key), value)).collect();
        entries.sort_by(|a, b| order(a.0.as_json(), b.0.as_json()));
        if is_object {
            let mut object = out.object();
            for (key, value) in entries {
                let name = key.as_json().as_str().unwrap_or(key.as_json().text().into());
                let name = if name.starts_with('$') { format!("${name}").into() } else { name };
                self.write(value_plan, value, object.member(&name));
            }
        } else {
            let mut array = out.array();
            for (key, value) in entries {
                let mut pair = array.item().array();
                pair.item().verbatim(&key);
                self.write(value_plan, value, pair.item());
            }
        }
        Some(())
    }
}

/// The order of a set's items and a map's keys: integers by size, all else by its text.
fn order(a: Json, b: Json) -> Ordering {
    let key = |json: Json| (json.kind() == Kind::Number).then(|| json.text().parse::<i128>().ok()).flatten();
    key(a).cmp(&key(b)).then_with(|| a.text().cmp(b.text()))
}
