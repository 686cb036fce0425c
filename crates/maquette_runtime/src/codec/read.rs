//! Reading JSON into a value that exists. What is absent or wrong leaves the value as it was.

use bevy_asset::UntypedHandle;
use bevy_ecs::entity::Entity;
use bevy_reflect::{PartialReflect, Reflect, ReflectDeserialize, ReflectMut, enums::DynamicEnum, map::Map};
use maquette_document::{
    Json, JsonBuf,
    catalog::Shape,
    json::{Cursor, Kind},
};
use smallvec::SmallVec;

use super::{
    NodeSerializeContext,
    plan::{FieldPlan, Fields, Form, PlanId, VariantPlan, assign, field_mut, variant_index},
};
use crate::AssetRef;

type Target<'t> = &'t mut dyn PartialReflect;

pub(super) fn deserialize(serde: &ReflectDeserialize, json: Json) -> Result<Box<dyn Reflect>, serde_json::Error> {
    serde.deserialize(&mut serde_json::Deserializer::from_str(json.text()))
}

#[inline]
fn put<T: Reflect>(target: Target, value: T) -> Option<()> {
    target.try_downcast_mut().map(|target| *target = value)
}

impl NodeSerializeContext<'_> {
    /// Tells whether `json` was of the right kind, whatever faults lie inside it.
    #[inline]
    pub(crate) fn read(&mut self, plan: PlanId, target: Target, json: Json) -> bool {
        let was_read = match &self.plans[plan].form {
            Form::Scalar(scalar) => (scalar.read)(json, target),
            form => self.read_form(form, target, json).is_some(),
        };
        if !was_read {
            self.reject(plan, json);
        }
        was_read
    }

    /// Reads the next value. The common containers are stepped through, so that what nests is not skipped first.
    #[inline]
    fn read_next(&mut self, plan: PlanId, target: Target, cursor: &mut Cursor) {
        match (&self.plans[plan].form, cursor.kind()) {
            (Form::Fields(Fields::Named(fields)), Kind::Object) => _ = self.read_named(fields, target, cursor, None),
            (Form::List(item), Kind::Array) => _ = self.read_list(*item, target, cursor),
            _ => _ = self.read(plan, target, cursor.value()),
        }
    }

    #[cold]
    fn reject(&mut self, plan: PlanId, json: Json) {
        self.met.fault = true;
        if matches!(&self.plans[plan].form, Form::Scalar(scalar) if scalar.shape == Shape::Any) {
            self.fail(plan, json);
        }
    }

    /// Reports a value that does not load, for a cause that the catalog cannot see.
    #[cold]
    fn fail(&mut self, plan: PlanId, json: Json) {
        let name = self.plans[plan].info.map_or("value", |info| info.ty().short_path());
        self.met.failures.push(format!("no {name} can be made of {}", json.to_inline()));
    }

    fn read_form(&mut self, form: &Form, target: Target, json: Json) -> Option<()> {
        match form {
            Form::Scalar(_) | Form::Unsupported => {}
            Form::Entity => put(target, self.reference(json)?.unwrap_or(Entity::PLACEHOLDER))?,
            Form::OptionalEntity => put(target, self.reference(json)?)?,
            Form::AssetRef => put(target, AssetRef::from(self.path(json)?))?,
            Form::Handle(handle) => {
                let loaded = match self.path(json)? {
                    Some(path) => {
                        self.loader.and_then(|loader| loader.load(handle.asset_type_id(), &path, self.origin))
                    }
                    None => Some(UntypedHandle::default_for_type(handle.asset_type_id())),
                };
                loaded.map(|loaded| assign(target, handle.typed(loaded)));
            }
            Form::Serde(_, serde) => match deserialize(serde, json) {
                Ok(value) => _ = assign(target, value),
                Err(error) => {
                    self.met.failures.push(format!("{json} is no {}: {error}", target.reflect_short_type_path()))
                }
            },
            Form::Proxy(proxy, plan) => {
                let mut stand_in = (proxy.to)(target)?;
                self.read(*plan, &mut *stand_in, json);
                match (proxy.from)(&*stand_in) {
                    Some(value) => _ = assign(target, value),
                    None => self.met.failures.push(format!("{json} is no {}", target.reflect_short_type_path())),
                }
            }
            Form::Fields(fields) => self.read_fields(fields, target, json, None)?,
            Form::Option { .. } if json.kind() == Kind::Null => {
                if variant_index(target) != Some(0) {
                    target.try_apply(&DynamicEnum::new("None", ())).ok()?;
                }
            }
            Form::Option { some, inner, wrapped } => {
                let data = if *wrapped { json.get("Some")? } else { json };
                self.read_some(some, *inner, target, data)?;
            }
            Form::List(item) => self.read_list(*item, target, &mut Cursor::new(json))?,
            Form::Set(item) => self.read_set(*item, target, json)?,
            Form::Map { key, value, is_object } => self.read_map([*key, *value], *is_object, target, json)?,
            Form::Enum { variants, tag: Some(tag) } => {
                let named = (json.kind() == Kind::Object).then(|| json.get(tag))?;
                let chosen = named.and_then(|name| self.variant_named(variants, name));
                self.met.fault |= named.is_some() && chosen.is_none();
                let index = chosen.or(variant_index(target))?;
                self.read_variant(variants, index, target, Some(json), Some(tag))?;
            }
            Form::Enum { variants, tag: None } => {
                let (name, data) = match json.kind() {
                    Kind::Object => {
                        let members: SmallVec<[_; 2]> = json.members().collect();
                        self.met.repeated_key |= members.len() > 1;
                        let [(name, data)] = members[..] else { return None };
                        (name, Some(data))
                    }
                    _ => (json, None),
                };
                let index = self.variant_named(variants, name)?;
                self.read_variant(variants, index, target, data, None)?;
            }
        }
        Some(())
    }

    /// Reads the value of an option. A wrong one leaves `None` as it was; so does a handle that cannot load.
    fn read_some(&mut self, some: &VariantPlan, inner: PlanId, target: Target, data: Json) -> Option<()> {
        let was_none = variant_index(target) == Some(0);
        if was_none {
            self.switch(some, target, Some(data))?;
        }
        let value = field_mut(target, 0)?;
        let was_read = self.read(inner, value, data);
        let is_empty = match &self.plans[inner].form {
            Form::Handle(handle) => {
                let handle = value.try_as_reflect().and_then(|value| handle.downcast_handle_untyped(value.as_any()));
                handle.is_none_or(|handle| handle.path().is_none())
            }
            _ => false,
        };
        if was_none && (!was_read || is_empty) {
            target.try_apply(&DynamicEnum::new("None", ())).ok()?;
        }
        was_read.then_some(())
    }

    fn variant_named(&mut self, variants: &[VariantPlan], name: Json) -> Option<usize> {
        let name = name.as_str()?;
        let index = variants.iter().position(|variant| variant.info.name() == name);
        self.met.unknown_name |= index.is_none();
        index
    }

    fn switch(&mut self, variant: &VariantPlan, target: Target, data: Option<Json>) -> Option<()> {
        match variant.blank.get_or_init(|| self.plans.blank(variant, None)) {
            Some(blank) => target.try_apply(blank).ok(),
            None => {
                let blank = self.plans.blank(variant, data);
                if blank.is_none() {
                    let (name, data) = (target.reflect_short_type_path(), data.unwrap_or(Json::NULL).to_inline());
                    self.met.failures.push(format!("no {name} can be made of {data}"));
                }
                target.try_apply(&blank?).ok()
            }
        }
    }

    fn read_variant(
        &mut self,
        variants: &[VariantPlan],
        index: usize,
        target: Target,
        data: Option<Json>,
        tag: Option<&str>,
    ) -> Option<()> {
        let variant = variants.get(index)?;
        if variant_index(target) != Some(index) {
            self.switch(variant, target, data)?;
        }
        data.map_or(Some(()), |data| self.read_fields(&variant.fields, target, data, tag))
    }

    /// `tag` is a key that is not a field, and no fault.
    #[inline]
    fn read_fields(&mut self, fields: &Fields, target: Target, json: Json, tag: Option<&str>) -> Option<()> {
        match fields {
            Fields::None if tag.is_none() => {}
            Fields::None => self.read_named(&[], target, &mut Cursor::new(json), tag)?,
            Fields::Named(fields) => self.read_named(fields, target, &mut Cursor::new(json), tag)?,
            Fields::Single(plan) => match &self.plans[*plan].form {
                Form::Fields(fields) => self.read_fields(fields, field_mut(target, 0)?, json, tag)?,
                _ => self.read(*plan, field_mut(target, 0)?, json).then_some(())?,
            },
            Fields::Row(plans) => {
                let items: SmallVec<[_; 4]> = json.items().collect();
                if items.len() != plans.len() || json.kind() != Kind::Array {
                    return None;
                }
                for (index, (&plan, item)) in plans.iter().zip(items).enumerate() {
                    self.read(plan, field_mut(target, index)?, item);
                }
            }
        }
        Some(())
    }

    fn read_named(
        &mut self,
        fields: &[FieldPlan],
        target: Target,
        cursor: &mut Cursor,
        tag: Option<&str>,
    ) -> Option<()> {
        let mut next = (cursor.kind() == Kind::Object).then(|| cursor.first_key())?;
        // Fields beyond 128 share bits, which at worst takes the careful way for nothing.
        let mut seen = 0u128;
        while let Some(key) = next {
            let key = key.as_str()?;
            if let Some(index) = fields.iter().position(|field| field.name == key) {
                self.met.repeated_key |= seen & (1 << (index % 128)) != 0;
                seen |= 1 << (index % 128);
                self.read_next(fields[index].plan, field_mut(target, index)?, cursor);
            } else {
                self.met.unknown_name |= tag != Some(&key);
                self.met.fault |= tag != Some(&key);
                cursor.value();
            }
            next = cursor.next_key();
        }
        Some(())
    }

    /// A new item, to read `json` into.
    #[inline]
    fn new_item(&mut self, plan: PlanId, json: Json) -> Option<Box<dyn PartialReflect>> {
        let item = self.plans.zero(plan, Some(json));
        if item.is_none() {
            self.fail(plan, json);
        }
        item
    }

    /// Only a concrete value can be read into, and a dynamic one becomes concrete by entering its collection.
    fn read_list(&mut self, plan: PlanId, target: Target, cursor: &mut Cursor) -> Option<()> {
        let list = target.reflect_mut().as_list().ok()?;
        let mut more = (cursor.kind() == Kind::Array).then(|| cursor.first_item())?;
        if !list.is_empty() {
            list.drain();
        }
        while more {
            let json = cursor.value();
            match self.new_item(plan, json) {
                Some(item) => {
                    list.push(item);
                    self.read(plan, list.get_mut(list.len() - 1)?, json);
                }
                None => self.met.skipped.push(json.to_inline()),
            }
            more = cursor.next_item();
        }
        Some(())
    }

    fn read_set(&mut self, plan: PlanId, target: Target, json: Json) -> Option<()> {
        let items = (json.kind() == Kind::Array).then(|| json.items())?;
        let set = target.reflect_mut().as_set().ok()?;
        set.drain();
        let read = |json| {
            let mut item = self.new_item(plan, json)?;
            if item.is_dynamic() {
                set.insert_boxed(item);
                item = set.drain().pop()?;
            }
            self.read(plan, &mut *item, json).then_some(item)
        };
        let items: Vec<_> = items.filter_map(read).collect();
        items.into_iter().for_each(|item| _ = set.insert_boxed(item));
        Some(())
    }

    fn read_map(&mut self, plans: [PlanId; 2], is_object: bool, target: Target, json: Json) -> Option<()> {
        let ReflectMut::Map(map) = target.reflect_mut() else { return None };
        if json.kind() != if is_object { Kind::Object } else { Kind::Array } {
            return None;
        }
        map.drain();
        let is_numbered = matches!(self.plans.inner_form(plans[0]), Form::Scalar(key) if key.shape != Shape::Text);
        let mut entries = SmallVec::<[_; 8]>::new();
        for (key, value) in json.members() {
            let name = key.as_str()?;
            let number = is_numbered.then(|| name.parse().unwrap_or(JsonBuf::null()));
            let meant = number.or_else(|| name.starts_with("$$").then(|| JsonBuf::string(&name[1..])));
            entries.extend(self.entry(plans, map, [meant.as_ref().map_or(key, JsonBuf::as_json), value]));
        }
        for pair in json.items() {
            let sides = pair.items().collect::<SmallVec<[_; 2]>>().into_inner().ok();
            match sides.and_then(|sides| self.entry(plans, map, sides)) {
                Some(entry) => entries.push(entry),
                None => {
                    self.met.fault = true;
                    self.met.skipped.push(pair.to_inline());
                }
            }
        }
        entries.into_iter().for_each(|(key, value)| self.met.fault |= map.insert_boxed(key, value).is_some());
        Some(())
    }

    /// Reads an entry for `map`, which is empty. One whose key is wrong is left out: it must not displace another.
    fn entry(
        &mut self,
        [key_plan, value_plan]: [PlanId; 2],
        map: &mut dyn Map,
        [key_json, value_json]: [Json; 2],
    ) -> Option<(Box<dyn PartialReflect>, Box<dyn PartialReflect>)> {
        let (mut key, mut value) = (self.new_item(key_plan, key_json)?, self.new_item(value_plan, value_json)?);
        if key.is_dynamic() || value.is_dynamic() {
            map.insert_boxed(key, value);
            (key, value) = map.drain().pop()?;
        }
        let had_fault = std::mem::take(&mut self.met.fault);
        self.read(key_plan, &mut *key, key_json);
        let is_sound = !self.met.fault;
        self.met.fault |= had_fault;
        self.read(value_plan, &mut *value, value_json);
        is_sound.then_some((key, value))
    }
}
