//! Following a field's path through a node and its types together: spellings, shapes and defaults.

use super::{Catalog, Part, Shape, TypeEntry, Variant};
use crate::{
    field::FieldPath,
    json::{Json, JsonBuf},
    text::Node,
};

/// One segment of a path, as a node and the catalog see it.
pub(crate) struct Step<'a> {
    /// As the node spells it; today's name if the node lacks it.
    pub written: String,
    /// Today's name.
    pub now: String,
    /// `None` if the shape before it has no such part.
    pub shape: Option<&'a Shape>,
    pub value: Option<Json<'a>>,
}

impl Catalog {
    /// The type whose data `field` lies in, and how many segments lead to that data.
    pub fn entry_at(&self, node: &Node, field: &FieldPath) -> Option<(&TypeEntry, usize)> {
        match field.segments() {
            [member, ..] if member == "props" => Some((self.node(&node.type_key())?, 1)),
            [member, key, ..] if member == "components" => Some((self.component(key)?, 2)),
            _ => None,
        }
    }

    pub(crate) fn trace<'a>(&'a self, node: &'a Node, field: &FieldPath) -> Vec<Step<'a>> {
        let entry = self.entry_at(node, field);
        let mut steps: Vec<Step> = Vec::new();
        for (index, segment) in field.segments().iter().enumerate() {
            let data = entry.filter(|&(_, len)| len == index + 1).map(|(entry, _)| &entry.shape);
            let shape = data.or(Some(&Shape::Any));
            let step = match steps.last() {
                None => {
                    let value = node.get(&field.prefix(1));
                    Step { written: segment.clone(), now: segment.clone(), shape, value }
                }
                Some(_) if index == 1 && field.member() == "components" => {
                    let now = self.component_key(segment);
                    let found = node.components().filter(|(key, _)| self.component_key(key) == now).last();
                    let written = found.as_ref().map_or(now, |(key, _)| key).to_owned();
                    Step { written, now: now.to_owned(), shape, value: found.map(|(_, data)| data) }
                }
                Some(outer) => {
                    let known = self.part(outer.shape.unwrap_or(&Shape::Any), outer.value, segment);
                    let part = known.unwrap_or(Part::UNKNOWN);
                    let now = part.name.unwrap_or(segment);
                    let written = outer.value.and_then(|object| part.name_in(object)).unwrap_or(now);
                    let value = outer.value.and_then(|value| value.child(written));
                    Step {
                        written: written.to_owned(),
                        now: now.to_owned(),
                        shape: known.map(|part| part.shape),
                        value,
                    }
                }
            };
            steps.push(step);
        }
        steps
    }

    /// `field` with the names that `node` uses, which may be former ones.
    pub fn spell(&self, node: &Node, field: &FieldPath) -> FieldPath {
        self.trace(node, field).into_iter().map(|step| step.written).collect()
    }

    /// `field` with today's names.
    pub fn canonical_path(&self, node: &Node, field: &FieldPath) -> FieldPath {
        self.trace(node, field).into_iter().map(|step| step.now).collect()
    }

    /// The shape of the value at `field` of `node`; [`Shape::Any`] if it is unknown.
    pub fn shape_at<'a>(&'a self, node: &'a Node, field: &FieldPath) -> &'a Shape {
        self.trace(node, field).last().and_then(|step| step.shape).unwrap_or(&Shape::Any)
    }

    /// What loading gives at `field`, a place in `node`'s props or components, if the file has nothing there.
    pub fn default_at(&self, node: &Node, field: &FieldPath) -> Option<JsonBuf> {
        let (entry, start) = self.entry_at(node, field)?;
        let mut default = entry.default.clone();
        for pair in self.trace(node, field)[start - 1..].windows(2) {
            let [outer, step] = pair else { continue };
            let inherited = match self.bare(outer.shape?) {
                // What the file has replaces the factory's items; it does not change them one by one.
                Shape::List(_) | Shape::Set(_) | Shape::Map { .. } if outer.value.is_some() => None,
                Shape::Enum { variants, tag: Some(tag) } if *tag != step.now => {
                    let variant = |value: Json| Variant::find(variants, &value.get(tag)?.as_str()?);
                    if let Some(chosen) =
                        outer.value.and_then(variant).filter(|&v| Some(v) != variant(default.as_json()))
                    {
                        default = self.zero(chosen.shape.as_ref()?);
                    }
                    default.as_json().child(&step.now).map(Json::to_buf)
                }
                shape @ Shape::Struct { .. } if default.as_json() == Json::NULL => {
                    self.zero(shape).as_json().child(&step.now).map(Json::to_buf)
                }
                _ => default.as_json().child(&step.now).map(Json::to_buf),
            };
            let known = step.shape.filter(|&shape| *shape != Shape::Any);
            default = inherited.or_else(|| Some(self.zero(known?)))?;
        }
        Some(default)
    }
}
