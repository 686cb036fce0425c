//! The catalog as a JSON Schema for text editors, which carries the catalog itself under `x-maquette`.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Catalog, Field, Shape, TypeEntry, Variant};
use crate::{file::without_bom, json::JsonBuf};

/// The parts of the schema that are the same for every game.
const FORMAT: &str = include_str!("format.schema.json");

impl Catalog {
    /// Reads the text of a `maquette.schema.json`. The result is [complete](Catalog::complete).
    pub fn from_schema(text: &str) -> Result<Self, serde_json::Error> {
        #[derive(Deserialize)]
        struct Schema {
            #[serde(rename = "x-maquette")]
            catalog: Catalog,
        }
        Ok(Self { complete: true, ..serde_json::from_str::<Schema>(without_bom(text))?.catalog })
    }

    /// The text of `maquette.schema.json`: a JSON Schema (draft 7) of scenes with these types, in either layout.
    ///
    /// It rejects what `check` calls a wrong value or an unknown type. Unknown fields pass, as they only warn.
    pub fn to_schema(&self) -> String {
        #[derive(serde::Serialize)]
        struct Schema<'a> {
            #[serde(flatten)]
            keywords: Value,
            #[serde(rename = "x-maquette")]
            catalog: &'a Catalog,
        }
        let mut keywords: Value = serde_json::from_str(FORMAT).unwrap_or_default();
        let definitions = &mut keywords["definitions"];
        let of_engine = json!({ "type": "string", "pattern": "^bevy_.*::" });
        definitions["typedNode"] = self.typed(self.nodes.values(), None, "props");
        definitions["typedComponent"] = self.typed(self.components.values(), Some(of_engine), "data");
        for (index, shape) in self.shapes.values().enumerate() {
            definitions[format!("shape{index}")] = self.schema_of(shape, None);
        }
        serde_json::to_string_pretty(&Schema { keywords, catalog: self }).unwrap_or_default() + "\n"
    }

    /// An object whose `type` is one of `entries` or fits `other`, and decides what its member `data` holds.
    fn typed<'a>(&self, entries: impl Iterator<Item = &'a TypeEntry>, other: Option<Value>, data: &str) -> Value {
        let (mut keys, mut cases) = (Vec::from_iter(other), vec![json!(true)]);
        for entry in entries {
            keys.extend(names(
                &entry.key,
                &entry.former,
                if entry.docs.is_empty() { &entry.label } else { &entry.docs },
            ));
            let mut schema = self.schema_of(&entry.shape, Some(&to_value(&entry.default)));
            if !matches!(self.unnamed(&entry.shape), Shape::Struct { .. } | Shape::Enum { tag: Some(_), .. }) {
                schema = json!({ "anyOf": [schema, { "const": {} }] });
            }
            cases.push(case("type", &entry.key, &entry.former, json!({ "properties": { data: schema } })));
        }
        json!({ "properties": { "type": any_of(keys) }, "allOf": cases })
    }

    fn schema_of(&self, shape: &Shape, default: Option<&Value>) -> Value {
        let of = |shape| self.schema_of(shape, None);
        let defined = |name: &str| json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] });
        match shape {
            Shape::Any => json!({}),
            Shape::Bool => json!({ "type": "boolean" }),
            Shape::Integer { min, max } => {
                let min = i64::try_from(*min).map_or(json!(*min as f64), Value::from);
                let max = u64::try_from(*max).map_or(json!(*max as f64), Value::from);
                json!({ "type": "integer", "minimum": min, "maximum": max })
            }
            Shape::Float { .. } => defined("float"),
            Shape::Text => json!({ "type": "string" }),
            Shape::Node => defined("reference"),
            Shape::Asset { .. } => defined("path"),
            Shape::Option(inner) => json!({ "anyOf": [{ "type": "null" }, of(inner)] }),
            Shape::List(item) | Shape::Set(item) => json!({ "type": "array", "items": of(item) }),
            Shape::Array(item, len) => json!({ "type": "array", "items": of(item), "minItems": len, "maxItems": len }),
            Shape::Tuple(items) if items.is_empty() => json!({ "const": [] }),
            Shape::Tuple(items) => {
                let (len, items) = (items.len(), items.iter().map(of).collect::<Value>());
                json!({ "type": "array", "items": items, "minItems": len, "maxItems": len })
            }
            Shape::Map { key, value } => {
                let keys = match self.bare(key) {
                    Shape::Integer { .. } => json!({ "pattern": "^-?[0-9]+$" }),
                    Shape::Enum { variants, .. } => variant_names(variants),
                    _ => json!({}),
                };
                json!({ "type": "object", "propertyNames": keys, "additionalProperties": of(value) })
            }
            Shape::Struct { fields, default: own, .. } => {
                let own = own.as_ref().map(to_value);
                json!({ "type": "object", "properties": self.properties(fields, default.or(own.as_ref())) })
            }
            Shape::Enum { variants, tag: Some(tag) } => {
                let data = |variant: &Variant| self.tagged_data(variant, variants);
                let cases = variants.iter().map(|variant| case(tag, &variant.name, &variant.former, data(variant)));
                let untagged = default.and_then(|default| Variant::find(variants, default.get(tag)?.as_str()?));
                let untagged = untagged.or(variants.first()).map_or(json!({}), data);
                let cases: Value = cases.chain([json!({ "if": { "required": [tag] }, "else": untagged })]).collect();
                json!({ "type": "object", "properties": { tag: variant_names(variants) }, "allOf": cases })
            }
            Shape::Enum { variants, tag: None } => {
                let field = |variant: &Variant| Field {
                    former: variant.former.clone(),
                    docs: variant.docs.clone(),
                    ..Field::new(&variant.name, variant.shape.clone().unwrap_or(Shape::Any))
                };
                let with_data = json!({
                    "type": "object",
                    "properties": self.properties(&variants.iter().map(field).collect::<Vec<_>>(), None),
                    "additionalProperties": false,
                    "minProperties": 1,
                    "maxProperties": 1,
                });
                json!({ "anyOf": [variant_names(variants), with_data] })
            }
            // A type's own fields are written out, so that an editor shows the factory's values for them.
            Shape::Named(_) if default.is_some() => self.schema_of(self.unnamed(shape), default),
            Shape::Named(name) => match self.shapes.keys().position(|known| known == name) {
                Some(index) => defined(&format!("shape{index}")),
                None => json!({}),
            },
        }
    }

    /// The fields of one variant under a tag. Changing the tag leaves those of the others, so they count too.
    fn tagged_data(&self, variant: &Variant, variants: &[Variant]) -> Value {
        let own = self.properties(self.fields(variant.shape.as_ref()), None);
        let mut others = Map::new();
        for (name, mut schema) in
            variants.iter().flat_map(|other| self.properties(self.fields(other.shape.as_ref()), None))
        {
            if !own.contains_key(&name) {
                schema["doNotSuggest"] = json!(true);
                schema.as_object_mut().map(|keywords| keywords.remove("description"));
                others.entry(name).or_insert(schema);
            }
        }
        let own = variant.shape.as_ref().map_or(json!({}), |data| self.schema_of(data, None));
        json!({ "allOf": [own], "properties": others })
    }

    fn properties(&self, fields: &[Field], defaults: Option<&Value>) -> Map<String, Value> {
        let mut properties = Map::new();
        for field in fields {
            let mut schema = self.schema_of(&field.shape, None);
            properties
                .extend(field.former.iter().map(|former| (former.clone(), formerly(schema.clone(), &field.name))));
            if !field.docs.is_empty() {
                schema["description"] = json!(field.docs);
            }
            if let Some(default) = defaults.and_then(|defaults| defaults.get(&field.name)) {
                schema["default"] = default.clone();
            }
            properties.insert(field.name.clone(), schema);
        }
        properties
    }
}

fn to_value(json: &JsonBuf) -> Value {
    serde_json::from_str(json.as_json().text()).unwrap_or_default()
}

/// Applies `then` to an object whose member `key` is this name, or a former one.
fn case(key: &str, name: &str, former: &[String], then: Value) -> Value {
    let names: Value = [name].into_iter().chain(former.iter().map(String::as_str)).collect();
    json!({ "if": { "properties": { key: { "enum": names } }, "required": [key] }, "then": then })
}

fn names(name: &str, former: &[String], docs: &str) -> Vec<Value> {
    let former = former.iter().map(|former| formerly(json!({ "const": former }), name));
    [json!({ "const": name, "description": docs })].into_iter().chain(former).collect()
}

fn variant_names(variants: &[Variant]) -> Value {
    any_of(variants.iter().flat_map(|variant| names(&variant.name, &variant.former, &variant.docs)).collect())
}

fn any_of(choices: Vec<Value>) -> Value {
    if choices.is_empty() { json!({ "not": {} }) } else { json!({ "anyOf": choices }) }
}

/// Marks a name as one that an editor should accept, but not offer.
fn formerly(mut schema: Value, now: &str) -> Value {
    schema["deprecationMessage"] = json!(format!("Now `{now}`: `maquette migrate` renames it."));
    schema["doNotSuggest"] = json!(true);
    schema
}
