//! Making a plan from what reflection says of a type.

use std::{any::TypeId, path::PathBuf, sync::OnceLock, time::Duration};

use bevy_ecs::entity::Entity;
use bevy_math::Quat;
use bevy_reflect::{
    NamedField, TypeData, TypeInfo, TypeRegistry, UnnamedField, enums::VariantInfo, std_traits::ReflectDefault,
};
use rustc_hash::FxHashMap;

use super::{
    leaves,
    plan::{Factory, FieldPlan, Fields, Form, Plan, PlanId, Plans, VariantPlan},
};
use crate::AssetRef;

/// How a registration spells all the types inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Spelling {
    pub camel_case: bool,
    /// Whether paths are written as plain strings, as in the built-in types.
    pub plain_paths: bool,
}

pub(crate) struct Compiler<'a> {
    /// The registered types, and all inside them.
    pub own: TypeRegistry,
    /// The world's, which may have more data for the same types.
    pub app: Option<&'a TypeRegistry>,
    pub plans: Plans,
    known: FxHashMap<(TypeId, Spelling), PlanId>,
}

impl<'a> Compiler<'a> {
    pub fn new(app: Option<&'a TypeRegistry>) -> Self {
        // The primitives and these may lie inside a collection that does not register what it holds.
        let mut own = TypeRegistry::new();
        own.register::<(Duration, PathBuf, Quat)>();
        Self { own, app, plans: Plans::default(), known: FxHashMap::default() }
    }

    fn data<D: TypeData + Clone>(&self, id: TypeId) -> Option<D> {
        self.app.into_iter().chain([&self.own]).find_map(|registry| registry.get_type_data(id)).cloned()
    }

    /// The plan of a registered type. With a `tag`, an enum is flattened under it.
    pub fn root(&mut self, info: &'static TypeInfo, spelling: Spelling, tag: Option<&str>) -> PlanId {
        let id = self.plan(Some(info), spelling);
        let (Some(tag), TypeInfo::Enum(enumeration)) = (tag, info) else { return id };
        let variants = enumeration.iter().map(|variant| self.variant(variant, spelling)).collect();
        let tagged = self.reserve(Some(info), spelling);
        self.plans.0[tagged.0].form = Form::Enum { variants, tag: Some(tag.to_owned()) };
        tagged
    }

    fn reserve(&mut self, info: Option<&'static TypeInfo>, spelling: Spelling) -> PlanId {
        let id = info.map(TypeInfo::type_id);
        let (default, from_reflect) = (id.and_then(|id| self.data(id)), id.and_then(|id| self.data(id)));
        let default = default
            .map(|make: ReflectDefault| Box::new(move || Some(make.default().into_partial_reflect())) as Factory);
        self.plans.0.push(Plan { form: Form::Unsupported, info, spelling, default, from_reflect });
        PlanId(self.plans.0.len() - 1)
    }

    fn plan(&mut self, info: Option<&'static TypeInfo>, spelling: Spelling) -> PlanId {
        if let Some(&id) = info.and_then(|info| self.known.get(&(info.type_id(), spelling))) {
            return id;
        }
        // Its place is taken first, since a type may hold itself.
        let id = self.reserve(info, spelling);
        if let Some(info) = info {
            self.known.insert((info.type_id(), spelling), id);
            self.plans.0[id.0].form = self.leaf(info.type_id(), spelling).unwrap_or_else(|| self.form(info, spelling));
            if let Form::Map { key, value, .. } = self.plans[id].form
                && self.plans[value].from_reflect.is_none()
                && self.plans[value].default.is_none()
                && matches!(self.plans[value].form, Form::Fields(Fields::Named(_)))
            {
                self.plans.0[value.0].default = self.plans.default_within(id, key);
            }
        }
        id
    }

    fn leaf(&mut self, id: TypeId, spelling: Spelling) -> Option<Form> {
        if let Some(proxy) = leaves::proxy(id) {
            let stand_in = (proxy.stand_in)(&mut self.own);
            return Some(Form::Proxy(proxy, self.plan(Some(stand_in), spelling)));
        }
        let known = [
            (TypeId::of::<Entity>(), Form::Entity),
            (TypeId::of::<Option<Entity>>(), Form::OptionalEntity),
            (TypeId::of::<AssetRef>(), Form::AssetRef),
        ];
        let known = known.into_iter().find(|&(own, _)| own == id).map(|(_, form)| form);
        known.or_else(|| leaves::scalar(id).map(Form::Scalar)).or_else(|| self.data(id).map(Form::Handle))
    }

    fn form(&mut self, info: &'static TypeInfo, spelling: Spelling) -> Form {
        let (module, ident) = (info.ty().module_path().unwrap_or_default(), info.ty().ident().unwrap_or_default());
        match info {
            TypeInfo::Struct(fields) if module == "glam" && (ident.contains("Vec") || ident.contains("Quat")) => {
                Form::Fields(Fields::Row(fields.iter().map(|field| self.plan(field.type_info(), spelling)).collect()))
            }
            TypeInfo::Struct(fields) => Form::Fields(self.named(fields.iter(), spelling)),
            TypeInfo::TupleStruct(fields) => Form::Fields(self.unnamed(fields.iter(), spelling)),
            TypeInfo::Tuple(fields) => {
                Form::Fields(Fields::Row(fields.iter().map(|field| self.plan(field.type_info(), spelling)).collect()))
            }
            TypeInfo::Array(array) => {
                Form::Fields(Fields::Row(vec![self.plan(array.item_info(), spelling); array.capacity()]))
            }
            TypeInfo::List(list) => Form::List(self.plan(list.item_info(), spelling)),
            TypeInfo::Set(set) => {
                let id = set.value_ty().id();
                let item = self.app.into_iter().chain([&self.own]).find_map(|registry| registry.get_type_info(id));
                Form::Set(self.plan(item, spelling))
            }
            TypeInfo::Map(map) => {
                let (key, value) = (self.plan(map.key_info(), spelling), self.plan(map.value_info(), spelling));
                Form::Map { key, value, is_object: self.is_name(key) }
            }
            TypeInfo::Enum(variants) => {
                let mut variants: Vec<_> = variants.iter().map(|variant| self.variant(variant, spelling)).collect();
                match variants.pop_if(|_| (module, ident) == ("core::option", "Option")) {
                    Some(some @ VariantPlan { fields: Fields::Single(inner), .. }) => Form::Option {
                        some: Box::new(some),
                        inner,
                        wrapped: self.plans[inner].info.is_some_and(is_nullable),
                    },
                    _ => Form::Enum { variants, tag: None },
                }
            }
            TypeInfo::Opaque(_) => {
                let serde = self.data(info.type_id()).zip(self.data(info.type_id()));
                serde.map_or(Form::Unsupported, |(serialize, deserialize)| Form::Serde(serialize, deserialize))
            }
        }
    }

    /// Whether values of a plan can be the keys of an object.
    fn is_name(&self, key: PlanId) -> bool {
        use maquette_document::catalog::Shape;
        match self.plans.inner_form(key) {
            Form::Scalar(scalar) => matches!(scalar.shape, Shape::Text | Shape::Integer { .. }),
            Form::Enum { variants, .. } => variants.iter().all(|variant| matches!(variant.fields, Fields::None)),
            _ => false,
        }
    }

    fn variant(&mut self, info: &'static VariantInfo, spelling: Spelling) -> VariantPlan {
        let fields = match info {
            VariantInfo::Struct(fields) => self.named(fields.iter(), spelling),
            VariantInfo::Tuple(fields) => self.unnamed(fields.iter(), spelling),
            VariantInfo::Unit(_) => Fields::None,
        };
        VariantPlan { info, fields, blank: OnceLock::new() }
    }

    fn named(&mut self, fields: impl Iterator<Item = &'static NamedField>, spelling: Spelling) -> Fields {
        let field = |info: &'static NamedField| {
            let name = info.name().trim_start_matches("r#");
            let spelled = info.get_attribute::<crate::Spelled>().map(|spelled| spelled.0.to_owned());
            let name = spelled.unwrap_or_else(|| if spelling.camel_case { camel_case(name) } else { name.to_owned() });
            FieldPlan { name, info, plan: self.plan(info.type_info(), spelling) }
        };
        Fields::Named(fields.map(field).collect())
    }

    fn unnamed(&mut self, fields: impl Iterator<Item = &'static UnnamedField>, spelling: Spelling) -> Fields {
        let plans: Vec<_> = fields.map(|field| self.plan(field.type_info(), spelling)).collect();
        if let [only] = plans[..] { Fields::Single(only) } else { Fields::Row(plans) }
    }
}

/// Whether a type is an option, or a one-field tuple struct of one.
fn is_nullable(info: &TypeInfo) -> bool {
    match info {
        TypeInfo::TupleStruct(fields) if fields.field_len() == 1 => {
            fields.iter().filter_map(UnnamedField::type_info).any(is_nullable)
        }
        _ => info.type_path().starts_with("core::option::Option<"),
    }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_').filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default().chars();
    first
        .chain(words.flat_map(|word| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1))))
        .collect()
}
