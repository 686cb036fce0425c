//! Describing plans as the catalog's shapes.

use std::{any::TypeId, collections::BTreeMap, ops::RangeInclusive};

use bevy_reflect::{NamedField, Reflect, TypeInfo};
use maquette_document::catalog::{Field, Shape, Variant};

use super::{
    NodeSerializeContext,
    plan::{FieldPlan, Fields, Form, PlanId},
};
use crate::LinearColor;

/// Each former name of a field or variant: its type, its name today, and the former one.
type FormerNames = [(TypeId, String, String)];

/// Where the shapes of structs and enums are collected, and the former names to give them.
struct Shelf<'a> {
    shapes: &'a mut BTreeMap<String, Shape>,
    former: &'a FormerNames,
}

impl Shelf<'_> {
    fn former(&self, owner: Option<&TypeInfo>, name: &str) -> Vec<String> {
        let own = self.former.iter().filter(|(id, now, _)| Some(*id) == owner.map(TypeInfo::type_id) && now == name);
        own.map(|(.., former)| former.clone()).collect()
    }
}

impl NodeSerializeContext<'_> {
    /// The shape of a plan. Those of the structs and enums in it are added to `shapes`.
    pub(crate) fn shape(&mut self, id: PlanId, shapes: &mut BTreeMap<String, Shape>, former: &FormerNames) -> Shape {
        self.shape_of(id, &mut Shelf { shapes, former })
    }

    fn shape_of(&mut self, id: PlanId, shelf: &mut Shelf) -> Shape {
        let plan = &self.plans[id];
        let is_declared = matches!(plan.info, Some(TypeInfo::Struct(_) | TypeInfo::TupleStruct(_) | TypeInfo::Enum(_)));
        let is_vector = matches!((&plan.form, plan.info), (Form::Fields(Fields::Row(_)), Some(TypeInfo::Struct(_))));
        let is_named = is_declared && !is_vector && matches!(plan.form, Form::Fields(_) | Form::Enum { tag: None, .. });
        let Some(info) = plan.info.filter(|_| is_named) else { return self.unnamed_shape(id, shelf) };
        let name = format!("{}{}", info.type_path(), if plan.spelling.camel_case { " in camel case" } else { "" });
        // Its place is taken first, since a type may hold itself.
        if !shelf.shapes.contains_key(&name) {
            shelf.shapes.insert(name.clone(), Shape::Any);
            let shape = self.unnamed_shape(id, shelf);
            shelf.shapes.insert(name.clone(), shape);
        }
        Shape::Named(name)
    }

    fn unnamed_shape(&mut self, id: PlanId, shelf: &mut Shelf) -> Shape {
        let plan = &self.plans[id];
        let mut inner = |id: &PlanId| Box::new(self.shape_of(*id, shelf));
        match &plan.form {
            Form::Scalar(scalar) => scalar.shape.clone(),
            Form::Entity => Shape::Node,
            Form::OptionalEntity => Shape::Option(Box::new(Shape::Node)),
            Form::AssetRef | Form::Handle(_) => Shape::Asset { plain: plan.spelling.plain_paths },
            Form::Serde(..) | Form::Unsupported => Shape::Any,
            Form::Proxy(_, stand_in) => match *inner(stand_in) {
                Shape::List(item) => Shape::Set(item),
                shape => shape,
            },
            Form::Option { inner: some, wrapped: false, .. } => Shape::Option(inner(some)),
            Form::Option { inner: some, wrapped: true, .. } => Shape::Option(Box::new(Shape::Struct {
                fields: vec![Field::new("Some", *inner(some))],
                default: None,
                open: false,
            })),
            Form::List(item) => Shape::List(inner(item)),
            Form::Set(item) => Shape::Set(inner(item)),
            Form::Map { key, value, is_object: true } => Shape::Map { key: inner(key), value: inner(value) },
            Form::Map { key, value, .. } => Shape::Set(Box::new(Shape::Tuple(vec![*inner(key), *inner(value)]))),
            Form::Fields(fields) => {
                let mut shape = self.fields_shape(fields, plan.info, shelf).unwrap_or(Shape::Any);
                if let (Shape::Struct { default, .. }, Some(make)) = (&mut shape, &plan.default) {
                    *default = make().map(|value| self.written(id, &*value));
                }
                shape
            }
            Form::Enum { variants, tag } => {
                let variants = variants.iter().map(|variant| Variant {
                    name: variant.info.name().to_owned(),
                    former: shelf.former(plan.info, variant.info.name()),
                    docs: tidy_docs(variant.info.docs()),
                    shape: self.fields_shape(&variant.fields, plan.info, shelf),
                });
                Shape::Enum { variants: variants.collect(), tag: tag.clone() }
            }
        }
    }

    fn fields_shape(&mut self, fields: &Fields, owner: Option<&TypeInfo>, shelf: &mut Shelf) -> Option<Shape> {
        Some(match fields {
            Fields::None => return None,
            Fields::Single(plan) => self.shape_of(*plan, shelf),
            Fields::Row(plans) => match plans[..] {
                [first, ..] if plans.iter().all(|&plan| plan == first) => {
                    Shape::Array(Box::new(self.shape_of(first, shelf)), plans.len())
                }
                _ => Shape::Tuple(plans.iter().map(|&plan| self.shape_of(plan, shelf)).collect()),
            },
            Fields::Named(fields) => {
                let field = |FieldPlan { name, info, plan }: &FieldPlan| Field {
                    former: shelf.former(owner, info.name()),
                    docs: tidy_docs(info.docs()),
                    range: range_of(info),
                    color: info.has_attribute::<LinearColor>(),
                    ..Field::new(name, self.shape_of(*plan, shelf))
                };
                Shape::Struct { fields: fields.iter().map(field).collect(), default: None, open: false }
            }
        })
    }
}

/// A doc comment without the space after each `///`.
pub(crate) fn tidy_docs(docs: Option<&str>) -> String {
    docs.unwrap_or_default().lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

/// The bounds in `#[reflect(@0.0..=1.0)]`. Attributes are found by their exact type.
fn range_of(field: &NamedField) -> Option<[f64; 2]> {
    fn of<T: Clone + ToString>(field: &NamedField) -> Option<[f64; 2]>
    where
        RangeInclusive<T>: Reflect,
    {
        // By way of text, so that an `f32` bound of 0.1 is not 0.10000000149.
        let (range, number) =
            (field.get_attribute::<RangeInclusive<T>>()?, |bound: &T| bound.to_string().parse::<f64>().ok());
        Some([number(range.start())?.max(f64::MIN), number(range.end())?.min(f64::MAX)])
    }
    let kinds = [
        of::<f64>,
        of::<f32>,
        of::<i32>,
        of::<u32>,
        of::<i64>,
        of::<u64>,
        of::<u8>,
        of::<u16>,
        of::<i8>,
        of::<i16>,
        of::<usize>,
    ];
    kinds.into_iter().find_map(|of| of(field))
}
