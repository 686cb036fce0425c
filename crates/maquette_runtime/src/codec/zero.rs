//! Making a value from nothing: its type's default, else zero, empty or the first variant.

use bevy_asset::UntypedHandle;
use bevy_ecs::entity::Entity;
use bevy_reflect::{
    PartialReflect, TypeInfo,
    array::DynamicArray,
    enums::{DynamicEnum, DynamicVariant},
    list::DynamicList,
    map::DynamicMap,
    set::DynamicSet,
    structs::DynamicStruct,
    tuple::DynamicTuple,
    tuple_struct::DynamicTupleStruct,
};
use maquette_document::Json;

use super::plan::{Factory, Fields, Form, PlanId, Plans, VariantPlan};
use crate::AssetRef;

type Value = Box<dyn PartialReflect>;

impl Plans {
    /// A new value, to read `json` into. That is looked at only for parts that have no zero, such as a `NonZeroU8`.
    ///
    /// It is a complete dynamic one for a tuple or array, and for a type that is not registered for reflection.
    pub fn zero(&self, id: PlanId, json: Option<Json>) -> Option<Value> {
        let plan = &self[id];
        if let Some(default) = plan.default.as_ref().filter(|_| !matches!(plan.form, Form::Entity)) {
            return default();
        }
        let dynamic: Value = match &plan.form {
            Form::Entity => return Some(Box::new(Entity::PLACEHOLDER)),
            Form::OptionalEntity => return Some(Box::new(None::<Entity>)),
            Form::AssetRef => return Some(Box::new(AssetRef::default())),
            Form::Handle(handle) => {
                return Some(
                    handle.typed(UntypedHandle::default_for_type(handle.asset_type_id())).into_partial_reflect(),
                );
            }
            Form::Serde(_, deserialize) => {
                return Some(super::read::deserialize(deserialize, json?).ok()?.into_partial_reflect());
            }
            Form::Proxy(proxy, stand_in) => {
                let unit = || (proxy.from)(&bevy_math::Vec3::Y).or_else(|| (proxy.from)(&bevy_math::Vec2::Y));
                return Some((proxy.from)(&*self.zero(*stand_in, None)?).or_else(unit)?.into_partial_reflect());
            }
            // The one scalar that does not reflect its `Default`.
            Form::Scalar(_) => Box::new(std::borrow::Cow::Borrowed("")),
            Form::Unsupported => return None,
            Form::Option { .. } => Box::new(DynamicEnum::new("None", ())),
            Form::List(_) => Box::new(DynamicList::default()),
            Form::Set(_) => Box::new(DynamicSet::default()),
            Form::Map { .. } => Box::new(DynamicMap::default()),
            Form::Enum { variants, .. } => Box::new(variants.iter().find_map(|variant| {
                self.blank(variant, json.map(|json| json.get(variant.info.name()).unwrap_or(json)))
            })?),
            Form::Fields(fields) => {
                let values = self.zeros(fields, json)?;
                match plan.info? {
                    TypeInfo::Struct(info) => {
                        Box::new(DynamicStruct::from_iter(info.field_names().iter().copied().zip(values)))
                    }
                    TypeInfo::TupleStruct(_) => Box::new(DynamicTupleStruct::from_iter(values)),
                    TypeInfo::Tuple(_) => return Some(Box::new(DynamicTuple::from_iter(values))),
                    _ => return Some(Box::new(DynamicArray::new(values.into()))),
                }
            }
        };
        match &plan.from_reflect {
            Some(concrete) => Some(concrete.from_reflect(&*dynamic)?.into_partial_reflect()),
            None => Some(dynamic),
        }
    }

    /// The `Default` of a map's values, where only the map is registered: `BTreeMap` does not register what it holds.
    /// A struct that reflects its `Default` is the only kind that can be made of no fields at all.
    pub(super) fn default_within(&self, map: PlanId, key: PlanId) -> Option<Factory> {
        let concrete = self[map].from_reflect.clone()?;
        let key = self.zero(key, None).filter(|key| key.reflect_hash().is_some())?;
        let sample = DynamicMap::from_iter([(key, Box::new(DynamicStruct::default()) as Value)]);
        let make = move || Some(concrete.from_reflect(&sample)?.reflect_mut().as_map().ok()?.drain().pop()?.1);
        make().is_some().then(|| Box::new(make) as Factory)
    }

    fn zeros(&self, fields: &Fields, json: Option<Json>) -> Option<Vec<Value>> {
        match fields {
            Fields::None => Some(Vec::new()),
            Fields::Single(plan) => Some(vec![self.zero(*plan, json)?]),
            Fields::Named(fields) => {
                let zero = |field: &super::plan::FieldPlan| {
                    self.zero(field.plan, None).or_else(|| self.zero(field.plan, json?.get(&field.name)))
                };
                fields.iter().map(zero).collect()
            }
            Fields::Row(plans) => {
                let mut items = json.into_iter().flat_map(Json::items);
                plans.iter().map(|&plan| self.zero(plan, items.next())).collect()
            }
        }
    }

    /// A variant with new fields. `json` is the variant's data.
    pub(super) fn blank(&self, variant: &VariantPlan, json: Option<Json>) -> Option<DynamicEnum> {
        let values = self.zeros(&variant.fields, json)?;
        let data = match &variant.fields {
            Fields::None => DynamicVariant::Unit,
            Fields::Named(fields) => {
                DynamicStruct::from_iter(fields.iter().map(|field| field.info.name()).zip(values)).into()
            }
            Fields::Single(_) | Fields::Row(_) => DynamicTuple::from_iter(values).into(),
        };
        Some(DynamicEnum::new(variant.info.name(), data))
    }
}
