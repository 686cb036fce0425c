//! The one walk over a value with its shape. Checking, relinking and renaming all listen to it.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{Catalog, Part, Shape, Variant, near_name, shape::one_of};
use crate::{
    id::Address,
    json::{Json, JsonBuf, Kind},
};

/// Something of note in a value. Each `Json` is borrowed from the text that was walked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Seen<'a> {
    /// A reference to a node.
    Node(NodeLink<'a>),
    /// A path.
    Asset(AssetLink<'a>),
    /// A string or number in unknown data, which might be a path or an id.
    Loose(Json<'a>),
    /// A string, as key or value, that uses a former name.
    Former {
        /// The string.
        written: Json<'a>,
        /// What it should read today.
        now: String,
    },
    /// The key of a type that the catalog lacks.
    UnknownType {
        /// The key.
        key: Json<'a>,
        /// Whether it names a component, not a node type.
        component: bool,
    },
    /// The key of a field that its struct lacks.
    UnknownField {
        /// The key.
        key: Json<'a>,
        /// The field that it may be a slip for.
        near: Option<String>,
    },
    /// A key, or a component's type, that another takes precedence over.
    Repeated(Json<'a>),
    /// A value of the wrong type.
    Wrong {
        /// The value.
        value: Json<'a>,
        /// What it must be, in words.
        expected: String,
    },
}

impl<'a> Seen<'a> {
    /// The replacement that gives a former name today's spelling.
    pub(crate) fn renaming(self) -> Option<(Json<'a>, JsonBuf)> {
        let Self::Former { written, now } = self else { return None };
        Some((written, JsonBuf::string(&now)))
    }
}

/// A reference to a node, where it is written.
#[derive(Clone, Debug)]
pub struct NodeLink<'a> {
    /// The whole reference.
    pub value: Json<'a>,
    /// The id or address in it; the same as `value` for a bare integer.
    pub token: Json<'a>,
    /// What it names.
    pub address: Address,
}

impl<'a> NodeLink<'a> {
    /// The smallest replacement that makes this name `target`, or nothing.
    pub fn retarget(&self, target: Option<&Address>) -> (Json<'a>, JsonBuf) {
        match target {
            Some(target) if self.value != self.token || target.ids().len() == 1 => (self.token, target.to_json()),
            Some(target) => (self.value, target.to_reference()),
            None => (self.value, JsonBuf::null()),
        }
    }
}

/// A path, where it is written.
#[derive(Clone, Debug)]
pub struct AssetLink<'a> {
    /// The whole value.
    pub value: Json<'a>,
    /// The string in it; the same as `value` for a plain string.
    pub token: Json<'a>,
    /// The path as written. Never empty.
    pub path: Cow<'a, str>,
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Seen<'a>);

impl Catalog {
    /// Reports all that is of note in `value`. What does not fit `shape` is then walked as unknown data.
    pub fn walk<'a>(&self, shape: &Shape, value: Json<'a>, visit: Visit<'_, 'a>) {
        let kind = value.kind();
        if kind == Kind::Null && matches!(self.unnamed(shape), Shape::Option(_)) {
            return;
        }
        let shape = self.bare(shape);
        let fits = match (shape, kind) {
            (Shape::Any, Kind::Number | Kind::String) => return visit(Seen::Loose(value)),
            (Shape::Any, Kind::Object) if walk_marked(value, visit) => true,
            (Shape::Any, Kind::Null | Kind::Bool) | (Shape::Node | Shape::Asset { .. }, Kind::Null) => true,
            (Shape::Bool, Kind::Bool) | (Shape::Text, Kind::String) => true,
            (Shape::Integer { min, max }, _) => fits_range(value, *min, *max),
            (Shape::Float { double: true }, _) => value.as_f64().is_some(),
            (Shape::Float { double: false }, _) => value.as_f32().is_some(),
            (Shape::Node, Kind::Number) => value.as_integer() == Some(-1) || walk_node(value, value, visit),
            (Shape::Node, Kind::Object) => value.get("$node").is_some_and(|token| walk_node(value, token, visit)),
            (Shape::Asset { .. }, _) => walk_asset(value, value.get("$asset").unwrap_or(value), visit),
            (Shape::Array(_, len), Kind::Array) if value.items().count() != *len => false,
            (Shape::Tuple(items), Kind::Array) if value.items().count() == items.len() => {
                return items.iter().zip(value.items()).for_each(|(shape, item)| self.walk(shape, item, visit));
            }
            (Shape::List(item) | Shape::Set(item) | Shape::Array(item, _), Kind::Array) => {
                return value.items().for_each(|value| self.walk(item, value, visit));
            }
            (Shape::Any, Kind::Array) => return value.items().for_each(|item| self.walk(shape, item, visit)),
            (Shape::Enum { variants, tag: None }, Kind::String) => walk_variant(variants, value, visit),
            (Shape::Enum { variants, tag: None }, Kind::Object) if chosen_variant(variants, value).is_none() => false,
            (Shape::Any | Shape::Map { .. } | Shape::Struct { .. } | Shape::Enum { .. }, Kind::Object) => {
                return self.walk_members(shape, value, visit);
            }
            _ => false,
        };
        if !fits {
            visit(Seen::Wrong { value, expected: self.describe(shape) });
            self.walk(&Shape::Any, value, &mut |seen| {
                if !matches!(seen, Seen::Wrong { .. }) {
                    visit(seen);
                }
            });
        }
    }

    fn walk_members<'a>(&self, shape: &Shape, object: Json<'a>, visit: Visit<'_, 'a>) {
        let members: SmallVec<[_; 8]> = object.members().collect();
        repeated_keys(members.iter().map(|&(key, _)| key), |key| visit(Seen::Repeated(key)));
        for (key, value) in members {
            let name = key.as_str().unwrap_or_default();
            if self.walk_tag(shape, &name, value, visit) {
                continue;
            }
            if let Shape::Map { key: keys, .. } = shape
                && !self.is_key(keys, &name)
            {
                visit(Seen::Wrong { value: key, expected: self.describe(keys) });
            }
            let part = self.part(shape, Some(object), &name).unwrap_or_else(|| {
                visit(Seen::UnknownField { key, near: self.near_field(shape, &name) });
                Part::UNKNOWN
            });
            match part.name.filter(|&now| now != name) {
                Some(_) if part.name_in(object) != Some(&name) => visit(Seen::Repeated(key)),
                Some(now) => visit(Seen::Former { written: key, now: now.to_owned() }),
                None => {}
            }
            self.walk(part.shape, value, visit);
        }
    }

    /// Walks the member `key` of a value of the shape `outer` if it is an enum's tag, and tells whether it was.
    pub(crate) fn walk_tag<'a>(&self, outer: &Shape, key: &str, value: Json<'a>, visit: Visit<'_, 'a>) -> bool {
        let Shape::Enum { variants, tag: Some(tag) } = self.bare(outer) else { return false };
        if tag == key && !walk_variant(variants, value, visit) {
            visit(Seen::Wrong { value, expected: one_of(variants) });
        }
        tag == key
    }

    fn is_key(&self, shape: &Shape, key: &str) -> bool {
        match self.bare(shape) {
            Shape::Integer { min, max } => key.parse().is_ok_and(|key: JsonBuf| fits_range(key.as_json(), *min, *max)),
            Shape::Enum { variants, .. } => Variant::find(variants, key).is_some(),
            _ => true,
        }
    }

    pub(crate) fn near_field(&self, shape: &Shape, name: &str) -> Option<String> {
        let (variants, tag) = match self.bare(shape) {
            Shape::Enum { variants, tag } => (&variants[..], tag.as_deref()),
            _ => (&[][..], None),
        };
        let shapes = variants.iter().map(|variant| variant.shape.as_ref()).chain([Some(shape)]);
        near_name(name, shapes.flat_map(|shape| self.fields(shape)).map(|field| field.name.as_str()).chain(tag))
    }

    /// `value` with its references and paths marked, so that they can be followed without knowing its type.
    pub fn marked(&self, shape: &Shape, value: Json) -> JsonBuf {
        let mut replacements = Vec::new();
        self.walk(shape, value, &mut |seen| match seen {
            Seen::Node(link) if link.value == link.token => {
                replacements.push((link.value, link.address.to_reference()))
            }
            Seen::Asset(link) if link.value == link.token => {
                replacements.push((link.value, JsonBuf::object([("$asset", link.token)])))
            }
            _ => {}
        });
        value.with_replacements(&replacements)
    }

    /// `value` as it is read: with today's names, and of equal keys only the one that counts.
    pub fn canonical(&self, shape: &Shape, value: Json) -> JsonBuf {
        JsonBuf::write(|out| self.write_canonical(shape, value, out))
    }

    fn write_canonical(&self, shape: &Shape, value: Json, out: crate::json::ValueWriter) {
        let write_name = |variants, value: Json, out: crate::json::ValueWriter| match value
            .as_str()
            .and_then(|name| Variant::find(variants, &name))
        {
            Some(variant) => out.string(&variant.name),
            None => out.json(value),
        };
        match (self.bare(shape), value.kind()) {
            (Shape::Enum { variants, tag: None }, Kind::String) => write_name(variants, value, out),
            (shape, Kind::Array) => {
                let mut array = out.array();
                for (index, item) in value.items().enumerate() {
                    let part = self.part(shape, None, itoa::Buffer::new().format(index)).unwrap_or(Part::UNKNOWN);
                    self.write_canonical(part.shape, item, array.item());
                }
            }
            (shape, Kind::Object) => {
                let mut object = out.object();
                for (key, member) in value.to_map() {
                    let part = self.part(shape, Some(value), &key).unwrap_or(Part::UNKNOWN);
                    match (shape, part.name) {
                        (Shape::Enum { variants, tag: Some(tag) }, _) if *tag == key => {
                            write_name(variants, member, object.member(tag));
                        }
                        (_, Some(now)) if now != key && part.name_in(value) != Some(&key) => {}
                        (_, now) => self.write_canonical(part.shape, member, object.member(now.unwrap_or(&key))),
                    }
                }
            }
            _ => out.json(value),
        }
    }
}

fn fits_range(value: Json, min: i128, max: u128) -> bool {
    match value.as_integer::<i128>() {
        Some(number) => number >= min && !u128::try_from(number).is_ok_and(|number| number > max),
        None => value.as_integer::<u128>().is_some_and(|number| number <= max),
    }
}

fn chosen_variant<'v>(variants: &'v [Variant], object: Json) -> Option<&'v Variant> {
    let members = object.to_map();
    Variant::find(variants, members.keys().next().filter(|_| members.len() == 1)?)
}

fn walk_variant<'a>(variants: &[Variant], written: Json<'a>, visit: Visit<'_, 'a>) -> bool {
    let variant = written.as_str().and_then(|name| Variant::find(variants, &name));
    if let Some(variant) = variant.filter(|variant| !written.is(&variant.name)) {
        visit(Seen::Former { written, now: variant.name.clone() });
    }
    variant.is_some()
}

fn walk_node<'a>(value: Json<'a>, token: Json<'a>, visit: Visit<'_, 'a>) -> bool {
    let link = Address::from_json(token).map(|address| visit(Seen::Node(NodeLink { value, token, address })));
    link.is_some() || token.kind() == Kind::Null
}

fn walk_asset<'a>(value: Json<'a>, token: Json<'a>, visit: Visit<'_, 'a>) -> bool {
    if let Some(path) = token.as_str().filter(|path| !path.is_empty()) {
        visit(Seen::Asset(AssetLink { value, token, path }));
    }
    token.kind() == Kind::String
}

/// Reports an object of unknown data if it is a reference or a path, and tells whether it was.
fn walk_marked<'a>(object: Json<'a>, visit: Visit<'_, 'a>) -> bool {
    if !object.text().contains(['$', '\\']) {
        return false;
    }
    let (token, fits, expected) = match (object.get("$node"), object.get("$asset")) {
        (Some(token), _) => (token, walk_node(object, token, visit), "an id, or an address such as \"41/9\""),
        (_, Some(token)) => (token, walk_asset(object, token, visit), "a path"),
        _ => return false,
    };
    if !fits {
        visit(Seen::Wrong { value: token, expected: expected.to_owned() });
    }
    fits
}

/// Reports each of these JSON strings that an equal one follows.
pub(crate) fn repeated_keys<'a>(keys: impl Iterator<Item = Json<'a>>, mut report: impl FnMut(Json<'a>)) {
    let mut keys: SmallVec<[_; 8]> = keys.map(|key| (key.as_str(), key)).collect();
    keys.sort_by(|a, b| a.0.cmp(&b.0));
    keys.windows(2).filter(|pair| pair[0].0 == pair[1].0).for_each(|pair| report(pair[0].1));
}
