//! Walking a whole node with its types, and rewriting what the walk finds.

use super::{Flat, is_removal};
use crate::{
    catalog::{Catalog, Seen, Shape, TypeEntry, is_engine_type, repeated_keys},
    json::{Json, JsonBuf, Kind},
    text::{FieldError, Flags, Layout, Node, component_parts},
};

type Visit<'v, 'a> = &'v mut dyn FnMut(Seen<'a>);

impl Catalog {
    /// Walks the values of `node`, which is from a file of `layout`. `flat` gives the types that overrides are for.
    pub(crate) fn walk_node<'a>(&self, node: &'a Node, layout: Layout, flat: Option<&Flat>, visit: Visit<'_, 'a>) {
        let is_instance = node.has(Flags::PREFAB);
        for (key, value) in node.members() {
            match &*key.as_str().unwrap_or_default() {
                member if layout.is_structure(member) => {}
                "name" | "enabled" | "main" | "transform" | "under" => {}
                "type" if is_instance => {}
                "type" => _ = walk_type(value, false, |key| self.node(key), visit),
                "prefab" => self.walk(&Shape::Asset { plain: true }, value, visit),
                "props" if !is_instance => {
                    self.walk_data(self.node(&node.type_key()).map_or(&Shape::Any, |entry| &entry.shape), value, visit);
                }
                "components" if value.kind() == Kind::Array => self.walk_components(value, visit),
                "overrides" if value.kind() == Kind::Object => {
                    repeated_keys(value.members().map(|(key, _)| key), |key| visit(Seen::Repeated(key)));
                }
                _ => self.walk(&Shape::Any, value, visit),
            }
        }
        for entry in node.overrides() {
            let target = flat.and_then(|flat| flat.nodes.get(flat.find(entry.address.ids())? as usize));
            let Some(target) = target.map(|target| &target.node) else {
                self.walk(&Shape::Any, entry.value, visit);
                continue;
            };
            let steps = self.trace(target, &entry.field);
            if let Some(unknown) = steps.iter().position(|step| step.shape.is_none()) {
                let near = steps[unknown - 1].shape.and_then(|outer| self.near_field(outer, &steps[unknown].now));
                visit(Seen::UnknownField { key: entry.key, near });
            }
            let now: crate::FieldPath = steps.iter().map(|step| &step.now).collect();
            if now != entry.field {
                visit(Seen::Former { written: entry.key, now: now.after(entry.address.ids()) });
            }
            let shape = steps.last().and_then(|step| step.shape).unwrap_or(&Shape::Any);
            match now.segments().iter().map(String::as_str).collect::<Vec<_>>()[..] {
                _ if is_removal(entry.value) => {}
                ["name"] => self.walk(&Shape::Text, entry.value, visit),
                ["enabled" | "main"] => self.walk(&Shape::Bool, entry.value, visit),
                ["transform", _] => self.walk(&Shape::vector(), entry.value, visit),
                ["transform"] => self.walk(&Shape::transform(), entry.value, visit),
                ["components"] if entry.value.kind() == Kind::Array => self.walk_components(entry.value, visit),
                ["components", key] if self.component(key).is_none() && !is_engine_type(key) => {
                    visit(Seen::UnknownType { key: entry.key, component: true });
                    self.walk(shape, entry.value, visit);
                }
                _ if let [.., outer, last] = &steps[..]
                    && self.walk_tag(outer.shape.unwrap_or(&Shape::Any), &last.now, entry.value, visit) => {}
                ["props"] | ["components", _] => self.walk_data(shape, entry.value, visit),
                _ => self.walk(shape, entry.value, visit),
            }
        }
    }

    /// Walks the data of a type. Whatever its shape, `{}` stands for the factory's value.
    fn walk_data<'a>(&self, shape: &Shape, data: Json<'a>, visit: Visit<'_, 'a>) {
        if !data.is_empty_object() {
            self.walk(shape, data, visit);
        }
    }

    fn walk_components<'a>(&self, list: Json<'a>, visit: Visit<'_, 'a>) {
        let mut keys = Vec::new();
        for item in list.items() {
            let Some((key, (_, data))) = item.get("type").zip(component_parts(item)) else {
                visit(Seen::Wrong { value: item, expected: "an object with a `type` and its `data`".to_owned() });
                self.walk(&Shape::Any, item, visit);
                continue;
            };
            let entry = walk_type(key, true, |key| self.component(key), visit);
            keys.push((entry.map_or(key.as_str(), |entry| Some(entry.key.as_str().into())), key));
            self.walk_data(entry.map_or(&Shape::Any, |entry| &entry.shape), data, visit);
            repeated_keys(item.members().map(|(key, _)| key), |key| visit(Seen::Repeated(key)));
            for (_, other) in item.members().filter(|&(key, _)| !key.is("type") && !key.is("data")) {
                self.walk(&Shape::Any, other, visit);
            }
        }
        keys.sort_by(|a, b| a.0.cmp(&b.0));
        keys.windows(2).filter(|pair| pair[0].0 == pair[1].0).for_each(|pair| visit(Seen::Repeated(pair[0].1)));
    }

    /// `node` with the replacements that `change` asks for: each a value that it was shown, and the new one.
    ///
    /// This is the one way in which references, paths and former names are rewritten.
    pub(crate) fn rewrite<'a>(
        &self,
        node: &'a Node,
        layout: Layout,
        flat: Option<&Flat>,
        mut change: impl FnMut(Seen<'a>) -> Option<(Json<'a>, JsonBuf)>,
    ) -> Result<Node, FieldError> {
        let mut replacements = Vec::new();
        self.walk_node(node, layout, flat, &mut |seen| replacements.extend(change(seen)));
        node.with_replacements(replacements)
    }
}

fn walk_type<'a, 'c>(
    key: Json<'a>,
    component: bool,
    find: impl Fn(&str) -> Option<&'c TypeEntry>,
    visit: Visit<'_, 'a>,
) -> Option<&'c TypeEntry> {
    let name = key.as_str()?;
    let entry = find(&name);
    match entry {
        Some(entry) if entry.key != name => visit(Seen::Former { written: key, now: entry.key.clone() }),
        Some(_) => {}
        None if component && is_engine_type(&name) => {}
        None => visit(Seen::UnknownType { key, component }),
    }
    entry
}

impl Shape {
    fn vector() -> Self {
        Self::Array(Box::new(Self::Float { double: false }), 3)
    }

    /// The shape of a node's `transform`.
    pub fn transform() -> Self {
        let fields = crate::Pose::PARTS.map(|part| crate::catalog::Field::new(part, Self::vector())).into();
        Self::Struct { fields, default: None, open: false }
    }
}
