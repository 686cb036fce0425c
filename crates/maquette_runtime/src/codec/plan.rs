//! How each type is read and written.

use std::{ops::Index, sync::OnceLock};

use bevy_asset::ReflectHandle;
use bevy_reflect::{
    PartialReflect, ReflectDeserialize, ReflectFromReflect, ReflectMut, ReflectRef, ReflectSerialize, TypeInfo,
    enums::DynamicEnum,
};

use super::{
    Spelling,
    leaves::{Proxy, Scalar},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlanId(pub(super) usize);

/// The plans of all the types that a build's scenes can hold.
#[derive(Default)]
pub(crate) struct Plans(pub(super) Vec<Plan>);

impl Index<PlanId> for Plans {
    type Output = Plan;

    #[inline]
    fn index(&self, id: PlanId) -> &Plan {
        &self.0[id.0]
    }
}

/// Makes a type's `Default`.
pub(super) type Factory = Box<dyn Fn() -> Option<Box<dyn PartialReflect>> + Send + Sync>;

pub(crate) struct Plan {
    pub(super) form: Form,
    pub(super) info: Option<&'static TypeInfo>,
    pub(super) spelling: Spelling,
    pub(super) default: Option<Factory>,
    pub(super) from_reflect: Option<ReflectFromReflect>,
}

pub(super) enum Form {
    Scalar(Scalar),
    Entity,
    /// Common enough to be spared the general way of changing a variant.
    OptionalEntity,
    AssetRef,
    Handle(ReflectHandle),
    Serde(ReflectSerialize, ReflectDeserialize),
    /// Read and written as a value of another type.
    Proxy(Proxy, PlanId),
    /// Reflection cannot see inside, and there is no serde data.
    Unsupported,
    Fields(Fields),
    Option {
        some: Box<VariantPlan>,
        inner: PlanId,
        /// Whether the inner value can be `null` too, and so is written as `{"Some": …}`.
        wrapped: bool,
    },
    List(PlanId),
    Set(PlanId),
    Map {
        key: PlanId,
        value: PlanId,
        is_object: bool,
    },
    Enum {
        variants: Vec<VariantPlan>,
        tag: Option<String>,
    },
}

/// The fields of a struct, tuple, array or variant.
pub(super) enum Fields {
    /// A unit variant.
    None,
    /// An object.
    Named(Vec<FieldPlan>),
    /// The one field itself.
    Single(PlanId),
    /// An array.
    Row(Vec<PlanId>),
}

pub(super) struct FieldPlan {
    /// As files spell it.
    pub name: String,
    pub info: &'static bevy_reflect::NamedField,
    pub plan: PlanId,
}

pub(super) struct VariantPlan {
    pub info: &'static bevy_reflect::enums::VariantInfo,
    pub fields: Fields,
    /// The variant with empty fields, to switch a value over to it.
    pub blank: OnceLock<Option<DynamicEnum>>,
}

impl Plans {
    /// The form behind one-field tuple structs.
    pub(super) fn inner_form(&self, mut id: PlanId) -> &Form {
        while let Form::Fields(Fields::Single(inner)) = self[id].form {
            id = inner;
        }
        &self[id].form
    }

    /// Whether values of this plan are maps, for which `{}` is a value like any other.
    pub fn is_map(&self, id: PlanId) -> bool {
        matches!(self.inner_form(id), Form::Map { is_object: true, .. })
    }

    /// Whether this is a struct with an `Entity` among its own fields, as every relationship is.
    pub fn holds_entity(&self, id: PlanId) -> bool {
        let is_entity = |plan: PlanId| matches!(self[plan].form, Form::Entity);
        match &self[id].form {
            Form::Fields(Fields::Single(plan)) => is_entity(*plan),
            Form::Fields(Fields::Row(plans)) => plans.iter().copied().any(is_entity),
            Form::Fields(Fields::Named(fields)) => fields.iter().any(|field| is_entity(field.plan)),
            _ => false,
        }
    }
}

/// A field of anything that has fields, by its place.
#[inline]
pub(super) fn field(value: &dyn PartialReflect, index: usize) -> Option<&dyn PartialReflect> {
    match value.reflect_ref() {
        ReflectRef::Struct(value) => value.field_at(index),
        ReflectRef::TupleStruct(value) => value.field(index),
        ReflectRef::Tuple(value) => value.field(index),
        ReflectRef::Array(value) => value.get(index),
        ReflectRef::Enum(value) => value.field_at(index),
        _ => None,
    }
}

/// As [`field`], to change it.
#[inline]
pub(super) fn field_mut(value: &mut dyn PartialReflect, index: usize) -> Option<&mut dyn PartialReflect> {
    match value.reflect_mut() {
        ReflectMut::Struct(value) => value.field_at_mut(index),
        ReflectMut::TupleStruct(value) => value.field_mut(index),
        ReflectMut::Tuple(value) => value.field_mut(index),
        ReflectMut::Array(value) => value.get_mut(index),
        ReflectMut::Enum(value) => value.field_at_mut(index),
        _ => None,
    }
}

/// The place of an enum's variant among all.
#[inline]
pub(super) fn variant_index(value: &dyn PartialReflect) -> Option<usize> {
    Some(value.reflect_ref().as_enum().ok()?.variant_index())
}

/// Puts `value` in the place of `target`, which is of the same type. Tells whether it was.
pub(super) fn assign(target: &mut dyn PartialReflect, value: Box<dyn bevy_reflect::Reflect>) -> bool {
    target.try_as_reflect_mut().is_some_and(|target| target.set(value).is_ok())
}
