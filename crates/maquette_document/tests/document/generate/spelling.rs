//! JSON as people and their tools write it: any spacing, line ends, key order and BOM.

use super::{Rng, one_in, pick};

/// A value whose objects may repeat keys.
#[derive(Clone, Debug)]
pub enum Value {
    /// One token, as it is written.
    Token(String),
    Array(Vec<Value>),
    Object(Vec<(String, Value)>),
}

pub fn token(text: impl ToString) -> Value {
    Value::Token(text.to_string())
}

pub fn string(text: &str) -> Value {
    token(serde_json::Value::from(text))
}

pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

/// The habits of one file's writer.
pub struct Spelling {
    newline: &'static str,
    unit: &'static str,
    space: &'static str,
    /// Of eight arrays and objects, how many take a line for each entry.
    spread: u32,
    /// Whether space turns up anywhere, and keys have needless escapes.
    untidy: bool,
    shuffled: bool,
}

impl Spelling {
    pub const PLAIN: Self = Self { newline: "\n", unit: "", space: " ", spread: 0, untidy: false, shuffled: false };

    pub fn random(rng: &mut Rng) -> Self {
        Self {
            newline: pick(rng, &["\n", "\n", "\r\n", "\r\n", "\r"]),
            unit: pick(rng, &["  ", "  ", "    ", "\t", " ", ""]),
            space: pick(rng, &[" ", " ", ""]),
            spread: pick(rng, &[0, 6, 8, 8]),
            untidy: one_in(rng, 4),
            shuffled: one_in(rng, 3),
        }
    }

    pub fn file(&self, rng: &mut Rng, value: &Value) -> String {
        let mut out = String::from(if one_in(rng, 5) { "\u{feff}" } else { "" });
        self.stray(rng, &mut out);
        self.write(rng, &mut out, value, Some(0));
        out + pick(rng, &["", self.newline])
    }

    pub fn line(&self, rng: &mut Rng, value: &Value) -> String {
        let mut out = String::new();
        self.write(rng, &mut out, value, None);
        out
    }

    fn stray(&self, rng: &mut Rng, out: &mut String) {
        if self.untidy && one_in(rng, 5) {
            out.push_str(pick(rng, &[" ", "\t", "  ", self.newline]));
        }
    }

    /// Writes `value`; without a `depth`, on one line.
    fn write(&self, rng: &mut Rng, out: &mut String, value: &Value, depth: Option<usize>) {
        let (brackets, mut entries): (_, Vec<_>) = match value {
            Value::Token(text) => return out.push_str(text),
            Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Value::Object(members) => (['{', '}'], members.iter().map(|(key, value)| (Some(key), value)).collect()),
        };
        if self.shuffled && matches!(value, Value::Object(_)) {
            rng.shuffle(&mut entries);
        }
        let depth = depth.filter(|_| !entries.is_empty() && rng.u32(..8) < self.spread);
        let line = |depth: usize| [self.newline, &self.unit.repeat(depth)].concat();
        out.push(brackets[0]);
        for (index, (key, value)) in entries.into_iter().enumerate() {
            out.push_str(if index > 0 { "," } else { "" });
            out.push_str(&depth.map_or(if index > 0 { self.space } else { "" }.to_owned(), |depth| line(depth + 1)));
            self.stray(rng, out);
            if let Some(key) = key {
                let key = serde_json::Value::from(key.as_str()).to_string();
                out.push_str(&if self.untidy && one_in(rng, 8) { key.replacen('e', "\\u0065", 1) } else { key });
                self.stray(rng, out);
                out.extend([":", self.space]);
            }
            self.write(rng, out, value, depth.map(|depth| depth + 1));
            self.stray(rng, out);
        }
        out.extend(depth.map(line));
        self.stray(rng, out);
        out.push(brackets[1]);
    }
}
