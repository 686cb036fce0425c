//! What a value of some type looks like in a file.

use serde::{Deserialize, Serialize};

use super::Catalog;
use crate::json::{Json, JsonBuf, ValueWriter};

/// The JSON that a type is read from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Shape {
    /// Anything: the data of hooks, of serde types and of unknown types.
    Any,
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer {
        /// The least that fits.
        min: i128,
        /// The greatest that fits.
        max: u128,
    },
    /// A number, `"NaN"`, `"Infinity"` or `"-Infinity"`.
    Float {
        /// `f64`, not `f32`.
        double: bool,
    },
    /// A string.
    Text,
    /// A reference to a node, or `null`.
    Node,
    /// A path, or `null`.
    Asset {
        /// Whether a new one is written as a plain string, as in the built-in types.
        plain: bool,
    },
    /// `null`, or the value.
    Option(Box<Shape>),
    /// An array of any length.
    List(Box<Shape>),
    /// An array whose order means nothing. A map with compound keys is a set of pairs.
    Set(Box<Shape>),
    /// An array of this length: also vectors and quaternions.
    Array(Box<Shape>, usize),
    /// An array with a shape for each place.
    Tuple(Vec<Shape>),
    /// An object whose keys are the user's.
    Map {
        /// Text, an integer or an enum.
        key: Box<Shape>,
        /// The shape of each value.
        value: Box<Shape>,
    },
    /// An object with known fields.
    Struct {
        /// The fields, in the order of their declaration.
        fields: Vec<Field>,
        /// The struct's own default, if it has one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        default: Option<JsonBuf>,
        /// Whether other fields are in order too.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        open: bool,
    },
    /// A variant's name, or `{"Name": data}`.
    Enum {
        /// The variants, in the order of their declaration.
        variants: Vec<Variant>,
        /// If given, the value is one object: the variant's name under this key, beside its fields.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tag: Option<String>,
    },
    /// An entry of [`Catalog::shapes`].
    Named(String),
}

/// One field of a struct.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// The name in files.
    pub name: String,
    /// Names that files may still use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former: Vec<String>,
    /// The field's documentation.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub docs: String,
    /// The shape of its value.
    pub shape: Shape,
    /// The least and greatest numbers that an editor offers. Others still load.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// Whether its three or four numbers are a linear colour.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub color: bool,
}

impl Field {
    /// A field with only a name and a shape.
    pub fn new(name: &str, shape: Shape) -> Self {
        Self { name: name.to_owned(), former: Vec::new(), docs: String::new(), shape, range: None, color: false }
    }
}

/// One variant of an enum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// The name in files.
    pub name: String,
    /// Names that files may still use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former: Vec<String>,
    /// The variant's documentation.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub docs: String,
    /// The shape of its data; none for a unit variant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
}

impl Variant {
    /// The one of `variants` that has this name, or once had it.
    pub fn find<'a>(variants: &'a [Variant], name: &str) -> Option<&'a Variant> {
        named(variants, name, |variant| (&variant.name, &variant.former))
    }
}

fn named<'a, T>(items: &'a [T], name: &str, names: impl Fn(&T) -> (&String, &Vec<String>)) -> Option<&'a T> {
    let formerly = || items.iter().find(|item| names(item).1.iter().any(|former| former == name));
    items.iter().find(|item| names(item).0 == name).or_else(formerly)
}

/// What a shape says about one member or item of its values.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// Today's name, if it is a field or variant.
    pub name: Option<&'a str>,
    /// Its former names.
    pub former: &'a [String],
    /// The shape of its value.
    pub shape: &'a Shape,
}

impl<'a> Part<'a> {
    pub(super) const UNKNOWN: Part<'static> = Part { name: None, former: &[], shape: &Shape::Any };

    fn item(shape: &'a Shape) -> Self {
        Self { shape, ..Part::UNKNOWN }
    }

    /// The name under which `object` holds this part: today's, before any former one.
    pub fn name_in(&self, object: Json) -> Option<&'a str> {
        self.name.into_iter().chain(self.former.iter().map(String::as_str)).find(|name| object.get(name).is_some())
    }
}

/// How many names are followed, or levels of a type made up. A schema may define a shape by itself.
const MAX_STEPS: usize = 16;

impl Catalog {
    /// What a [`Shape::Named`] stands for; any other shape itself.
    #[inline]
    pub fn unnamed<'a>(&'a self, shape: &'a Shape) -> &'a Shape {
        self.peel(shape, false)
    }

    /// The shape behind names and options.
    pub fn bare<'a>(&'a self, shape: &'a Shape) -> &'a Shape {
        self.peel(shape, true)
    }

    #[inline]
    fn peel<'a>(&'a self, mut shape: &'a Shape, options: bool) -> &'a Shape {
        for _ in 0..MAX_STEPS {
            shape = match shape {
                Shape::Named(name) => self.shapes.get(name).unwrap_or(&Shape::Any),
                Shape::Option(inner) if options => inner,
                _ => return shape,
            };
        }
        &Shape::Any
    }

    /// The fields of a struct; none for another shape.
    pub fn fields<'a>(&'a self, shape: Option<&'a Shape>) -> &'a [Field] {
        match shape.map(|shape| self.bare(shape)) {
            Some(Shape::Struct { fields, .. }) => fields,
            _ => &[],
        }
    }

    /// What `value`, of this shape, holds at `segment`; `None` if the shape has no such part.
    ///
    /// Under a tag, the fields of the other variants count too: changing the tag leaves them in the file.
    pub fn part<'a>(&'a self, shape: &'a Shape, value: Option<Json>, segment: &str) -> Option<Part<'a>> {
        let field = |fields: &'a [Field]| {
            let field = named(fields, segment, |field| (&field.name, &field.former))?;
            Some(Part { name: Some(&field.name), former: &field.former, shape: &field.shape })
        };
        match self.bare(shape) {
            Shape::Any => Some(Part::UNKNOWN),
            Shape::List(item) | Shape::Set(item) | Shape::Array(item, _) => Some(Part::item(item)),
            Shape::Tuple(items) => items.get(segment.parse::<usize>().ok()?).map(Part::item),
            Shape::Map { key, value } => {
                let names = self.part(key, None, segment).unwrap_or(Part::UNKNOWN);
                Some(Part { shape: value, ..names })
            }
            Shape::Struct { fields, open, .. } => field(fields).or(open.then_some(Part::UNKNOWN)),
            Shape::Enum { tag: Some(tag), .. } if tag == segment => Some(Part::item(&Shape::Text)),
            Shape::Enum { tag: Some(tag), variants } => {
                let chosen = value.and_then(|value| Variant::find(variants, &value.get(tag)?.as_str()?));
                chosen.into_iter().chain(variants).find_map(|variant| field(self.fields(variant.shape.as_ref())))
            }
            Shape::Enum { tag: None, variants } => Variant::find(variants, segment).map(|variant| Part {
                name: Some(&variant.name),
                former: &variant.former,
                shape: variant.shape.as_ref().unwrap_or(&Shape::Any),
            }),
            _ => None,
        }
    }

    /// The value that a new list item of this shape has: its struct's default, else zero, empty or the first variant.
    pub fn zero(&self, shape: &Shape) -> JsonBuf {
        JsonBuf::write(|out| self.write_zero(shape, out, 0))
    }

    fn write_zero(&self, shape: &Shape, out: ValueWriter, depth: usize) {
        let depth = depth + 1;
        match self.unnamed(shape) {
            _ if depth > MAX_STEPS => {}
            Shape::Bool => out.bool(false),
            Shape::Integer { min, .. } => out.integer((*min).max(0)),
            Shape::Float { .. } => out.integer(0),
            Shape::Text | Shape::Asset { plain: true } => out.string(""),
            Shape::List(_) | Shape::Set(_) => out.json(Json::EMPTY_ARRAY),
            Shape::Map { .. } => out.json(Json::EMPTY_OBJECT),
            Shape::Array(item, len) => {
                let mut array = out.array();
                (0..(*len).min(1 << 16)).for_each(|_| self.write_zero(item, array.item(), depth));
            }
            Shape::Tuple(items) => {
                let mut array = out.array();
                items.iter().for_each(|item| self.write_zero(item, array.item(), depth));
            }
            Shape::Struct { default: Some(default), .. } => out.verbatim(default),
            Shape::Struct { fields, .. } => {
                let mut object = out.object();
                fields.iter().for_each(|field| self.write_zero(&field.shape, object.member(&field.name), depth));
            }
            Shape::Enum { variants, tag } => match (variants.first(), tag) {
                (Some(first), Some(tag)) => out.object().member(tag).string(&first.name),
                (Some(Variant { name, shape: Some(data), .. }), None) => {
                    self.write_zero(data, out.object().member(name), depth);
                }
                (Some(first), None) => out.string(&first.name),
                (None, _) => {}
            },
            Shape::Any | Shape::Node | Shape::Asset { .. } | Shape::Option(_) | Shape::Named(_) => {}
        }
    }

    /// The values of a shape in words, to follow "must be".
    pub fn describe(&self, shape: &Shape) -> String {
        match self.bare(shape) {
            Shape::Bool => "true or false".to_owned(),
            Shape::Integer { min, max } => format!("an integer from {min} to {max}"),
            Shape::Float { .. } => "a number".to_owned(),
            Shape::Text => "a string".to_owned(),
            Shape::Node => "a reference such as {\"$node\": 7}, or null".to_owned(),
            Shape::Asset { .. } => "a path".to_owned(),
            Shape::List(_) | Shape::Set(_) => "an array".to_owned(),
            Shape::Array(_, len) => format!("an array of {len}"),
            Shape::Tuple(items) => format!("an array of {}", items.len()),
            Shape::Map { .. } | Shape::Struct { .. } | Shape::Enum { tag: Some(_), .. } => "an object".to_owned(),
            Shape::Enum { variants, .. } => one_of(variants),
            Shape::Any | Shape::Option(_) | Shape::Named(_) => "a value".to_owned(),
        }
    }
}

pub(super) fn one_of(variants: &[Variant]) -> String {
    format!("one of {}", variants.iter().map(|variant| variant.name.as_str()).collect::<Vec<_>>().join(", "))
}
