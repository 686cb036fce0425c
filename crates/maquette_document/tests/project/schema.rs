//! The exported schema, held against a real validator: it rejects just what `check` calls an error.

use std::sync::Arc;

use maquette_document::{
    Catalog, Document, Library, Origin, Resolved,
    catalog::{Field, Shape, TypeEntry, Variant},
};
use serde_json::{Value, json};

fn object(fields: Vec<Field>) -> Shape {
    Shape::Struct { fields, default: None, open: false }
}

fn variant(name: &str, shape: Option<Shape>) -> Variant {
    Variant { name: name.into(), former: vec![format!("Old{name}")], docs: String::new(), shape }
}

/// A type with a field of every shape, and a component that is a list.
fn catalog() -> Catalog {
    let (byte, float) = (|| Shape::Integer { min: 0, max: 255 }, || Shape::Float { double: true });
    let variants = || vec![variant("Idle", None), variant("Walk", Some(object(vec![Field::new("pace", float())])))];
    let shapes = [
        ("flag", Shape::Bool),
        ("byte", byte()),
        ("wide", Shape::Integer { min: i64::MIN.into(), max: u64::MAX.into() }),
        ("float", float()),
        ("text", Shape::Text),
        ("home", Shape::Node),
        ("icon", Shape::Asset { plain: false }),
        ("maybe", Shape::Option(byte().into())),
        ("list", Shape::List(byte().into())),
        ("pair", Shape::Array(float().into(), 2)),
        ("tuple", Shape::Tuple(vec![byte(), Shape::Text])),
        ("map", Shape::Map { key: Shape::Integer { min: -9, max: 9 }.into(), value: Shape::Text.into() }),
        ("mood", Shape::Enum { variants: variants(), tag: None }),
        ("tagged", Shape::Enum { variants: variants(), tag: Some("kind".into()) }),
        ("chain", Shape::Named("game::Link<a/b>".into())),
        ("any", Shape::Any),
    ];
    let field = |(name, shape)| Field { former: vec![format!("old_{name}")], ..Field::new(name, shape) };
    let mut catalog = Catalog::default();
    let enemy = TypeEntry { shape: object(shapes.map(field).into()), ..TypeEntry::opaque("Enemy", "Enemy") };
    catalog.nodes.insert("Enemy".into(), TypeEntry { former: vec!["Monster".into()], ..enemy });
    let tags = TypeEntry { shape: Shape::List(Shape::Text.into()), ..TypeEntry::opaque("Tags", "Tags") };
    catalog.components.insert("Tags".into(), tags);
    let next = Field::new("next", Shape::Option(Shape::Named("game::Link<a/b>".into()).into()));
    catalog.shapes.insert("game::Link<a/b>".into(), object(vec![Field::new("byte", byte()), next]));
    catalog
}

struct Judges {
    schemas: boon::Schemas,
    schema: boon::SchemaIndex,
    library: Library,
}

impl Judges {
    fn new() -> Self {
        let (text, mut compiler, mut schemas) = (catalog().to_schema(), boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("maquette.schema.json", serde_json::from_str(&text).unwrap()).unwrap();
        let schema = compiler.compile("maquette.schema.json", &mut schemas).unwrap();
        Self {
            schemas,
            schema,
            library: Library::new(Arc::new(Catalog::from_schema(&text).unwrap()), Origin::default()),
        }
    }

    /// Whether a node is valid, which both must agree on, in every layout.
    #[track_caller]
    fn accept(&self, node: Value) -> bool {
        let in_tree = json!({"version": 2, "root": {"id": 0, "children": [node]}});
        let in_list = json!({"version": 1, "entities": [{"fileLocalId": 0}, node]});
        let verdicts = [in_tree, in_list, json!({"id": 0, "children": [node]})].map(|scene| {
            let document: Document = scene.to_string().parse().unwrap();
            let found = Resolved::new(document, Origin::default(), &self.library).unwrap().diagnostics();
            let is_valid = self.schemas.validate(&scene, self.schema).is_ok();
            assert_eq!(is_valid, !found.iter().any(|it| it.is_error()), "{scene}: {found:?}");
            is_valid
        });
        assert_eq!(verdicts, [verdicts[0]; 3], "{node}");
        verdicts[0]
    }
}

#[test]
fn the_schema_carries_the_catalog() {
    let read = Catalog::from_schema(&catalog().to_schema()).unwrap();
    assert_eq!(read, Catalog { complete: true, ..catalog() });
}

#[test]
fn the_validator_and_check_agree_on_every_value_in_every_field() {
    let values = json!([
        null, true, 0, -1, 0.5, "NaN", "Idle", "OldIdle", "Walk", "", [], [1, 2], [1, "a"], [1, 2, 300], {},
        {"$node": 0}, {"$node": null}, {"$node": true}, {"$asset": "a.png"}, {"$asset": 1}, {"-3": "a"}, {"x": "a"},
        {"Walk": {"pace": 1}}, {"OldWalk": {"pace": "fast"}}, {"Idle": null, "Walk": {}}, {"kind": "Run"},
        {"kind": "Walk", "pace": 1}, {"kind": "Walk", "pace": []}, {"kind": "Idle", "pace": []},
        {"next": {"next": {"byte": 1}}}, {"next": {"next": {"byte": -1}}},
    ]);
    let (judges, catalog) = (Judges::new(), catalog());
    for field in catalog.fields(Some(&catalog.nodes["Enemy"].shape)) {
        // A schema cannot look for the format's marks inside data of which it knows nothing.
        let is_fair = |value: &&Value| {
            let is_bad_mark = value["$node"] == true || value["$asset"] == 1;
            !is_bad_mark || matches!(field.shape, Shape::Node | Shape::Asset { .. })
        };
        let verdicts = |key: &str, name: &str| -> Vec<_> {
            let values = values.as_array().unwrap().iter().filter(is_fair);
            values.map(|value| judges.accept(json!({"type": key, "props": {name: value}}))).collect()
        };
        let today = verdicts("Enemy", &field.name);
        assert!(today.contains(&true) && (today.contains(&false) || field.shape == Shape::Any), "{}", field.name);
        assert_eq!(verdicts("Monster", &field.former[0]), today);
    }
}

#[test]
fn they_agree_on_types_components_and_members() {
    let judges = Judges::new();
    let valid = json!([
        {}, {"type": "Light", "scripts": []}, {"type": "Enemy", "props": {"unknown": 1, "wide": u64::MAX, "byte": 255}},
        {"components": [{"type": "Tags", "data": ["a"]}]}, {"components": [{"type": "Tags", "data": {}}]},
        {"components": [{"type": "Tags"}]}, {"components": [{"type": "bevy_light::PointLight", "data": {}}]},
        {"transform": {"position": [1, "Infinity", 3]}, "enabled": false},
    ]);
    let invalid = json!([
        {"type": "Enemi"}, {"type": 1}, {"name": 1}, {"enabled": "yes"}, {"type": "Enemy", "props": []},
        {"type": "Enemy", "props": {"byte": 256}}, {"transform": {"scale": [1, 1]}}, {"transform": []},
        {"components": {}}, {"components": [{"data": {}}]}, {"components": [{"type": "Tag"}]},
        {"components": [{"type": "Tags", "data": [1]}]}, {"overrides": []},
    ]);
    valid.as_array().unwrap().iter().for_each(|node| assert!(judges.accept(node.clone()), "{node}"));
    invalid.as_array().unwrap().iter().for_each(|node| assert!(!judges.accept(node.clone()), "{node}"));
}
