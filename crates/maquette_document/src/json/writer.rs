//! Writing new values, on one line, in the house layout.

use std::fmt::Write;

use super::{Json, JsonBuf, Style};

/// The place for exactly one value. Dropped unused, it writes `null`.
pub struct ValueWriter<'a>(Option<&'a mut String>);

impl<'a> ValueWriter<'a> {
    #[inline]
    pub(crate) fn new(out: &'a mut String) -> Self {
        Self(Some(out))
    }

    #[inline]
    fn put(mut self, write: impl FnOnce(&mut String)) {
        if let Some(out) = self.0.take() {
            write(out);
        }
    }

    /// Writes `null`.
    #[inline]
    pub fn null(self) {}

    /// Writes `true` or `false`.
    #[inline]
    pub fn bool(self, value: bool) {
        self.put(|out| out.push_str(if value { "true" } else { "false" }));
    }

    /// Writes an integer exactly.
    #[inline]
    pub fn integer(self, value: impl itoa::Integer) {
        self.put(|out| out.push_str(itoa::Buffer::new().format(value)));
    }

    /// Writes a float in the shortest form that reads back the same; a non-finite one as a string.
    #[inline]
    pub fn f32(self, value: f32) {
        self.float(zmij::Buffer::new().format(value));
    }

    /// As [`ValueWriter::f32`], in double precision.
    #[inline]
    pub fn f64(self, value: f64) {
        self.float(zmij::Buffer::new().format(value));
    }

    #[inline]
    fn float(self, digits: &str) {
        let text = match digits {
            "NaN" => "\"NaN\"",
            "inf" => "\"Infinity\"",
            "-inf" => "\"-Infinity\"",
            // Other tools read `-0` as the integer 0.
            "-0.0" => digits,
            _ => digits.strip_suffix(".0").unwrap_or(digits),
        };
        self.put(|out| out.push_str(text));
    }

    /// Writes an array of floats.
    #[inline]
    pub fn floats(self, values: &[f32]) {
        let mut array = self.array();
        values.iter().for_each(|&value| array.item().f32(value));
    }

    /// Writes a string.
    #[inline]
    pub fn string(self, text: &str) {
        self.put(|out| write_string(out, text));
    }

    /// Writes a value that exists, keeping the spelling of its numbers and strings.
    pub fn json(self, value: Json<'_>) {
        self.put(|out| Style::HOUSE.inline(out, value));
    }

    /// Copies a value that another writer made.
    #[inline]
    pub fn verbatim(self, value: &JsonBuf) {
        self.put(|out| out.push_str(value.as_json().text()));
    }

    /// Starts an array, which ends when the result is dropped.
    #[inline]
    pub fn array(mut self) -> ArrayWriter<'a> {
        ArrayWriter { out: self.0.take(), empty: true }
    }

    /// Starts an object, which ends when the result is dropped.
    #[inline]
    pub fn object(mut self) -> ObjectWriter<'a> {
        ObjectWriter { out: self.0.take(), empty: true }
    }
}

impl Drop for ValueWriter<'_> {
    #[inline]
    fn drop(&mut self) {
        append(&mut self.0, "null");
    }
}

/// An array being written.
pub struct ArrayWriter<'a> {
    out: Option<&'a mut String>,
    empty: bool,
}

impl ArrayWriter<'_> {
    /// The place for one more item.
    #[inline]
    pub fn item(&mut self) -> ValueWriter<'_> {
        append(&mut self.out, if std::mem::take(&mut self.empty) { "[" } else { ", " });
        ValueWriter(self.out.as_deref_mut())
    }
}

impl Drop for ArrayWriter<'_> {
    #[inline]
    fn drop(&mut self) {
        append(&mut self.out, if self.empty { "[]" } else { "]" });
    }
}

/// An object being written.
pub struct ObjectWriter<'a> {
    out: Option<&'a mut String>,
    empty: bool,
}

impl ObjectWriter<'_> {
    /// The place for one more member.
    #[inline]
    pub fn member(&mut self, key: &str) -> ValueWriter<'_> {
        append(&mut self.out, if std::mem::take(&mut self.empty) { "{ " } else { ", " });
        ValueWriter(self.out.as_deref_mut()).string(key);
        append(&mut self.out, ": ");
        ValueWriter(self.out.as_deref_mut())
    }
}

impl Drop for ObjectWriter<'_> {
    #[inline]
    fn drop(&mut self) {
        append(&mut self.out, if self.empty { "{}" } else { " }" });
    }
}

#[inline]
fn append(out: &mut Option<&mut String>, text: &str) {
    if let Some(out) = out {
        out.push_str(text);
    }
}

#[inline]
fn write_string(out: &mut String, text: &str) {
    if text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
        let _ = write!(out, "{}", serde_json::Value::from(text));
    } else {
        out.push('"');
        out.push_str(text);
        out.push('"');
    }
}
