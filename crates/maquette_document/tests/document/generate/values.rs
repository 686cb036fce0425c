//! A small game's types, and random values of them and of types that no build knows.

use maquette_document::{
    Address, Catalog,
    catalog::{Field, Shape, TypeEntry, Variant},
};

use super::{
    Rng, one_in, pick,
    spelling::{Value, object, string, token},
};

pub const TYPES: [&str; 8] = ["Node", "Spatial", "Camera", "Light", "Enemy", "Enemy", "Monster", "Mystery"];
pub const COMPONENTS: [&str; 4] = ["Health", "Follow", "Lock", "mod::Odd/One"];

fn record(fields: Vec<Field>) -> Shape {
    Shape::Struct { fields, default: None, open: false }
}

fn renamed(name: &str, former: &str, shape: Shape) -> Field {
    Field { former: vec![former.to_owned()], ..Field::new(name, shape) }
}

/// The game's types, of which the build has those that `has` picks.
pub fn catalog(mut has: impl FnMut() -> bool) -> Catalog {
    let count = || Shape::Integer { min: 0, max: u32::MAX.into() };
    let variant = |name: &str, shape| Variant { name: name.into(), former: Vec::new(), docs: String::new(), shape };
    let moods = vec![variant("Calm", None), variant("Hunting", Some(Shape::Node))];
    let enemy = record(vec![
        renamed("hp", "health", count()),
        Field::new("home", Shape::Option(Box::new(Shape::Node))),
        Field::new("icon", Shape::Asset { plain: false }),
        Field::new("loot", Shape::List(Box::new(record(vec![Field::new("owner", Shape::Node)])))),
        Field::new("mood", Shape::Enum { variants: moods, tag: None }),
        Field::new("foes", Shape::Map { key: Box::new(Shape::Text), value: Box::new(Shape::Node) }),
    ]);
    let mut catalog = Catalog::default();
    let entry = |key: &str, shape| {
        let default = Catalog::default().zero(&shape);
        (key.to_owned(), TypeEntry { shape, default, ..TypeEntry::opaque(key, key) })
    };
    let (key, enemy) = entry("Enemy", enemy);
    catalog.nodes.extend(has().then(|| (key, TypeEntry { former: vec!["Monster".into()], ..enemy })));
    let components = [
        entry("Health", record(vec![renamed("max", "maximum", Shape::Float { double: false })])),
        entry("Follow", Shape::Node),
        entry("Lock", record(vec![Field::new("key", Shape::Node)])),
    ];
    catalog.components.extend(components.into_iter().filter(|_| has()));
    catalog
}

/// Makes values whose references lead to `targets`.
pub struct Values<'a> {
    pub rng: &'a mut Rng,
    pub targets: &'a [Address],
    /// Whether some values are wrong, repeated, or refer to nothing.
    pub damaged: bool,
}

impl Values<'_> {
    pub fn fault(&mut self) -> bool {
        self.damaged && one_in(self.rng, 12)
    }

    /// Each of `keys` or not, with what `make` gives for it.
    pub fn some_of(&mut self, keys: &[&str], make: impl Fn(&mut Self, &str) -> Value) -> Vec<(String, Value)> {
        let mut members = Vec::new();
        for &key in keys {
            for _ in 0..usize::from(self.rng.bool()) + usize::from(self.fault()) {
                members.push((key.to_owned(), if self.fault() { self.unknown(1) } else { make(self, key) }));
            }
        }
        members
    }

    pub fn name(&mut self) -> Value {
        string(pick(self.rng, &["A", "B", "Gate", "Tür", "門", "a/b~", "say \"hi\"", "", "🙂"]))
    }

    pub fn number(&mut self) -> Value {
        token(pick(self.rng, &["0", "1", "1.0", "2.50", "-3", "1e1", "0.1", "-0.0", "4E-1", "0.30000001192092896"]))
    }

    pub fn vector(&mut self, part: &str) -> Value {
        let scale = token(pick(self.rng, &["1", "1.0", "2", "0.5"]));
        Value::Array((0..3).map(|_| if part == "scale" { scale.clone() } else { self.number() }).collect())
    }

    pub fn transform(&mut self) -> Value {
        Value::Object(self.some_of(&["position", "euler", "scale"], Self::vector))
    }

    pub fn reference(&mut self) -> Value {
        match self.rng.choice(self.targets) {
            _ if self.fault() => object([("$node", token(pick(self.rng, &["777", "\"777/1\"", "\"1/777\"", "[]"])))]),
            Some(target) if !one_in(self.rng, 8) => object([("$node", token(target.to_json()))]),
            _ => token("null"),
        }
    }

    fn path(&mut self) -> Value {
        string(pick(self.rng, &["a.png", "art/b.png", "asset://c.glb#Scene0", "resource://cube.obj"]))
    }

    /// Data of no known shape, at most `depth` levels deep.
    pub fn unknown(&mut self, depth: usize) -> Value {
        match self.rng.u32(..if depth == 0 { 5 } else { 8 }) {
            0 => self.number(),
            1 => self.name(),
            2 => token(pick(self.rng, &["null", "true", "18446744073709551615", "1e999", r#""\u00e9\/""#])),
            3 => self.reference(),
            4 => object([("$asset", self.path())]),
            5 => Value::Array((0..self.rng.usize(..3)).map(|_| self.unknown(depth - 1)).collect()),
            _ => Value::Object(self.some_of(&["x", "y", "a/b", "id"], |values, _| values.unknown(depth - 1))),
        }
    }

    /// A value for the prop, or the field of a component, with this name.
    pub fn field(&mut self, name: &str) -> Value {
        match name {
            "hp" | "health" => token(pick(self.rng, &["0", "7", "250", "3.0"])),
            "max" | "maximum" => self.number(),
            "home" | "key" | "owner" => self.reference(),
            "icon" => object([("$asset", self.path())]),
            "environment" => self.path(),
            "loot" => Value::Array((0..self.rng.usize(..3)).map(|_| object([("owner", self.reference())])).collect()),
            "mood" if self.rng.bool() => string("Calm"),
            "mood" => object([("Hunting", self.reference())]),
            "foes" => Value::Object(self.some_of(&["x", "y"], |values, _| values.reference())),
            _ => self.unknown(2),
        }
    }

    pub fn props(&mut self, type_key: &str) -> Value {
        let hp = pick(self.rng, &["hp", "health"]);
        let keys: &[&str] = match type_key {
            "Enemy" | "Monster" => &[hp, "home", "icon", "loot", "mood", "foes", "x"],
            "Camera" => &["environment", "x"],
            _ => &["x", "y"],
        };
        Value::Object(self.some_of(keys, Self::field))
    }

    pub fn component(&mut self, key: &str) -> Value {
        let max = pick(self.rng, &["max", "maximum"]);
        match key {
            "Health" => Value::Object(self.some_of(&[max], Self::field)),
            "Follow" => self.reference(),
            "Lock" => Value::Object(self.some_of(&["key", "x"], Self::field)),
            _ => self.unknown(2),
        }
    }

    /// The members of a node that is no instance, without those of structure.
    pub fn node(&mut self) -> Vec<(String, Value)> {
        let type_key = pick(self.rng, &TYPES);
        let mut members = vec![("type".to_owned(), string(type_key))];
        members.truncate(usize::from(type_key != "Node" || self.rng.bool()));
        members.extend(self.own_members());
        members.extend(self.some_of(&["props", "components"], |values, key| {
            if key == "props" {
                return values.props(type_key);
            }
            let components = values.some_of(&COMPONENTS, Self::component).into_iter();
            Value::Array(components.map(|(key, data)| object([("type", string(&key)), ("data", data)])).collect())
        }));
        members.extend((type_key == "Camera" && self.rng.bool()).then(|| ("main".to_owned(), token(true))));
        members
    }

    /// The members that an instance holds itself.
    pub fn own_members(&mut self) -> Vec<(String, Value)> {
        self.some_of(&["name", "enabled", "transform", "note"], |values, key| match key {
            "name" => values.name(),
            "enabled" => token(values.rng.bool()),
            "transform" => values.transform(),
            _ => values.unknown(2),
        })
    }

    /// A field that any node can have or override, and a value for it.
    pub fn field_and_value(&mut self) -> (String, Value) {
        let props = ["hp", "health", "home", "icon", "loot", "mood", "foes", "x"];
        match self.rng.u32(..12) {
            0 => ("name".into(), self.name()),
            1 => ("enabled".into(), token(self.rng.bool())),
            2 => {
                let part = pick(self.rng, &["position", "euler", "scale"]);
                (format!("transform/{part}"), self.vector(part))
            }
            3 | 4 => {
                let key = pick(self.rng, &COMPONENTS);
                (format!("components/{}", key.replace('/', "~1")), self.component(key))
            }
            5 => ("components/Health/max".into(), self.number()),
            6 => ("components/Lock/key".into(), self.reference()),
            7 => ("props/foes/x".into(), self.reference()),
            _ => {
                let name = pick(self.rng, &props);
                (format!("props/{name}"), self.field(name))
            }
        }
    }
}
