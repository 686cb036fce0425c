//! Describing one type to the registry.

use std::{
    any::{Any, TypeId, type_name},
    sync::Arc,
};

use bevy_ecs::component::Component;
use bevy_reflect::{FromReflect, GetTypeRegistration, TypeInfo, TypeRegistry, Typed, enums::VariantInfo};
use maquette_document::{Json, json::ObjectWriter};

use super::{
    RegistryError,
    storage::{Storage, TypedStorage, ValueMut, ValueRef},
};
use crate::{NodeSerializeContext, codec::Spelling};

/// A component that derives `Reflect`.
pub trait Reflected: Component + FromReflect + Typed + GetTypeRegistration {}

impl<T: Component + FromReflect + Typed + GetTypeRegistration> Reflected for T {}

/// Why a load hook could not read its data. It becomes a diagnostic, and the data stays in the file.
pub type HookError = Box<dyn std::error::Error + Send + Sync>;

/// A component that is a node's type: its data is the node's `props`.
pub type NodeType<T> = Registration<T, true>;

/// A component that any node may have among its `components`.
pub type ComponentType<T> = Registration<T, false>;

/// A type to register: a [`NodeType`] or a [`ComponentType`].
#[must_use]
pub struct Registration<T, const IS_NODE: bool> {
    info: NodeTypeInfo,
    storage: TypedStorage<T>,
}

/// A registered node type or component.
#[derive(Clone)]
pub struct NodeTypeInfo {
    pub(super) key: String,
    pub(super) label: String,
    pub(super) former: Vec<String>,
    pub(super) type_id: TypeId,
    pub(super) type_name: &'static str,
    /// Registers the type for reflection, and describes it.
    pub(super) reflect: Option<fn(&mut TypeRegistry) -> &'static TypeInfo>,
    pub(super) spelling: Spelling,
    pub(super) tag: Option<String>,
    /// For fields and variants: the type that has them, today's name, and the former one.
    pub(super) former_parts: Vec<(TypeId, String, String)>,
    pub(super) hooks: Option<Hooks>,
    pub(super) storage: Option<Arc<dyn Storage>>,
    /// What was asked of the type that it cannot do.
    pub(super) mistake: Option<RegistryError>,
}

#[derive(Clone)]
pub(super) struct Hooks {
    pub save: Arc<dyn Fn(&dyn Any, &mut ObjectWriter, &mut NodeSerializeContext) + Send + Sync>,
    pub load: Arc<dyn Fn(&mut dyn Any, Json, &mut NodeSerializeContext) -> Result<(), HookError> + Send + Sync>,
}

impl NodeTypeInfo {
    pub(super) fn bare(key: &str, label: &str, type_id: TypeId, type_name: &'static str) -> Self {
        let (key, label, (former, former_parts, spelling)) = (key.to_owned(), label.to_owned(), Default::default());
        Self {
            key,
            label,
            former,
            type_id,
            type_name,
            reflect: None,
            spelling,
            tag: None,
            former_parts,
            hooks: None,
            storage: None,
            mistake: None,
        }
    }

    /// The name in files.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The name in menus.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The Rust type.
    pub fn type_id(&self) -> TypeId {
        self.type_id
    }

    /// Today's key, then the former ones.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        [&self.key].into_iter().chain(&self.former).map(String::as_str)
    }
}

impl<T: Component> NodeType<T> {
    /// A node type that starts from its `Default`. `key` is written in files: choose it to last.
    pub fn new(key: &str, label: &str) -> Self
    where
        T: Reflected + Default,
    {
        Self::with_factory(key, label, T::default)
    }

    /// A node type that starts from what `factory` makes.
    pub fn with_factory(key: &str, label: &str, factory: impl Fn() -> T + Send + Sync + 'static) -> Self
    where
        T: Reflected,
    {
        Self::opaque(key, label, Some(Arc::new(factory))).reflected()
    }

    /// A node type with no default of its own: each field starts from its type's, else zero or empty.
    pub fn from_fields(key: &str, label: &str) -> Self
    where
        T: Reflected,
    {
        Self::opaque(key, label, None).reflected()
    }

    /// A node type that does not derive `Reflect`. It has no data, unless it is given [hooks](Self::hooks).
    pub fn unreflected(key: &str, label: &str, factory: impl Fn() -> T + Send + Sync + 'static) -> Self {
        Self::opaque(key, label, Some(Arc::new(factory)))
    }
}

impl<T: Component> ComponentType<T> {
    /// A component that starts from its `Default`. `key` is written in files: choose it to last.
    pub fn new(key: &str) -> Self
    where
        T: Reflected + Default,
    {
        Self::with_factory(key, T::default)
    }

    /// A component that starts from what `factory` makes.
    pub fn with_factory(key: &str, factory: impl Fn() -> T + Send + Sync + 'static) -> Self
    where
        T: Reflected,
    {
        Self::opaque(key, key, Some(Arc::new(factory))).reflected()
    }

    /// A component with no default of its own: each field starts from its type's, else zero or empty.
    pub fn from_fields(key: &str) -> Self
    where
        T: Reflected,
    {
        Self::opaque(key, key, None).reflected()
    }

    /// A component that does not derive `Reflect`. It has no data, unless it is given [hooks](Self::hooks).
    pub fn unreflected(key: &str, factory: impl Fn() -> T + Send + Sync + 'static) -> Self {
        Self::opaque(key, key, Some(Arc::new(factory)))
    }
}

impl<T: Component, const IS_NODE: bool> Registration<T, IS_NODE> {
    fn opaque(key: &str, label: &str, factory: Option<Arc<dyn Fn() -> T + Send + Sync>>) -> Self {
        let info = NodeTypeInfo::bare(key, label, TypeId::of::<T>(), type_name::<T>());
        Self { info, storage: TypedStorage::opaque(factory) }
    }

    fn reflected(mut self) -> Self
    where
        T: Reflected,
    {
        self.info.reflect = Some(|registry| {
            registry.register::<T>();
            T::type_info()
        });
        self.storage.from_seed = |seed| T::take_from_reflect(seed).ok();
        self.storage.view = |value| ValueRef::Reflect(value);
        self.storage.view_mut = |value| ValueMut::Reflect(value);
        self
    }

    /// Also reads the key that the type once had. Files keep that key until `maquette migrate` rewrites it.
    pub fn formerly(mut self, key: &str) -> Self {
        self.info.former.push(key.to_owned());
        self
    }

    /// Also reads `field`, named as in Rust, under the name that files once had for it.
    pub fn field_formerly(self, field: &str, former: &str) -> Self
    where
        T: Typed,
    {
        self.nested_formerly::<T>(field, former)
    }

    /// Also reads `variant` under the name that it once had.
    pub fn variant_formerly(self, variant: &str, former: &str) -> Self
    where
        T: Typed,
    {
        self.nested_formerly::<T>(variant, former)
    }

    /// Also reads a field or variant of `Inner`, a type inside this one, under the name that it once had.
    pub fn nested_formerly<Inner: Typed>(mut self, name: &str, former: &str) -> Self {
        if !has_part(Inner::type_info(), name) {
            self.info.mistake = Some(RegistryError::NoSuchName { type_name: type_name::<Inner>(), name: name.into() });
        }
        self.info.former_parts.push((TypeId::of::<Inner>(), name.to_owned(), former.to_owned()));
        self
    }

    /// Spells all fields in camel case: `degrees_per_second` is `degreesPerSecond` in files.
    pub fn camel_case(mut self) -> Self {
        self.info.spelling.camel_case = true;
        self
    }

    /// Writes an enum as one object: the variant's name under `tag`, beside its fields.
    ///
    /// Each variant must have named fields, no fields, or one struct.
    pub fn tagged(mut self, tag: &str) -> Self
    where
        T: Typed,
    {
        if !T::type_info().as_enum().is_ok_and(|info| info.iter().all(has_members)) {
            self.info.mistake = Some(RegistryError::NotTaggable(type_name::<T>()));
        }
        self.info.tag = Some(tag.to_owned());
        self
    }

    pub(crate) fn plain_paths(mut self) -> Self {
        self.info.spelling.plain_paths = true;
        self
    }

    /// Reads and writes the data with these functions, in place of reflection.
    ///
    /// `load` is given the factory's value, or on a hot reload the live one. Members that `save` does not write
    /// stay in the file.
    pub fn hooks(
        mut self,
        save: impl Fn(&T, &mut ObjectWriter, &mut NodeSerializeContext) + Send + Sync + 'static,
        load: impl Fn(&mut T, Json, &mut NodeSerializeContext) -> Result<(), HookError> + Send + Sync + 'static,
    ) -> Self {
        self.info.hooks = Some(Hooks {
            save: Arc::new(move |value, out, context| _ = value.downcast_ref().map(|value| save(value, out, context))),
            load: Arc::new(move |value, data, context| {
                value.downcast_mut().map_or(Ok(()), |value| load(value, data, context))
            }),
        });
        self.storage = TypedStorage { from_seed: self.storage.from_seed, ..TypedStorage::opaque(self.storage.factory) };
        self
    }
}

impl<T: Component, const IS_NODE: bool> From<Registration<T, IS_NODE>> for NodeTypeInfo {
    fn from(Registration { info, storage }: Registration<T, IS_NODE>) -> Self {
        Self { storage: Some(Arc::new(storage)), ..info }
    }
}

/// Whether a type has a field or variant of this name, or a variant with such a field.
fn has_part(info: &TypeInfo, name: &str) -> bool {
    let in_variant = |variant: &VariantInfo| variant.as_struct_variant().is_ok_and(|info| info.field(name).is_some());
    match info {
        TypeInfo::Struct(info) => info.field(name).is_some(),
        TypeInfo::Enum(info) => info.contains_variant(name) || info.iter().any(in_variant),
        _ => false,
    }
}

/// Whether a variant's data is written as an object.
fn has_members(variant: &VariantInfo) -> bool {
    let VariantInfo::Tuple(fields) = variant else { return true };
    let is_struct = |info: &TypeInfo| info.as_struct().is_ok() && info.ty().module_path() != Some("glam");
    fields.field_len() == 1 && fields.iter().all(|field| field.type_info().is_some_and(is_struct))
}
