//! A JSON value that owns its text.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Json, ValueWriter, take_value};
use crate::text::Refusal;

/// One valid JSON value, owned. Parse one from text, convert a scalar, or [write](JsonBuf::write) one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct JsonBuf(String);

/// Why text is not one JSON value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(transparent)]
pub struct InvalidJson(pub Refusal);

impl JsonBuf {
    /// Builds a value piece by piece.
    pub fn write(write: impl FnOnce(ValueWriter<'_>)) -> Self {
        // Most values are short, and would otherwise grow several times.
        let mut value = Self(String::with_capacity(24));
        value.rewrite(write);
        value
    }

    /// As [`JsonBuf::write`], reusing this value's memory.
    pub fn rewrite(&mut self, write: impl FnOnce(ValueWriter<'_>)) {
        self.0.clear();
        write(ValueWriter::new(&mut self.0));
    }

    /// Takes text that `write` promises is one valid value.
    pub(crate) fn write_with(write: impl FnOnce(&mut String)) -> Self {
        let mut text = String::new();
        write(&mut text);
        Self(text)
    }

    /// `null`.
    pub fn null() -> Self {
        Json::NULL.to_buf()
    }

    /// A JSON string that holds `text`.
    pub fn string(text: &str) -> Self {
        Self::write(|out| out.string(text))
    }

    /// An object with these members.
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Json<'a>)>) -> Self {
        Self::write(|out| {
            let mut object = out.object();
            members.into_iter().for_each(|(key, value)| object.member(key).json(value));
        })
    }

    /// An array of these items.
    pub fn array<'a>(items: impl IntoIterator<Item = Json<'a>>) -> Self {
        Self::write(|out| {
            let mut array = out.array();
            items.into_iter().for_each(|item| array.item().json(item));
        })
    }

    /// Borrows the value.
    #[inline]
    pub fn as_json(&self) -> Json<'_> {
        Json::trusted(&self.0)
    }
}

impl FromStr for JsonBuf {
    type Err = InvalidJson;

    fn from_str(text: &str) -> Result<Self, InvalidJson> {
        let mut jiter = jiter::Jiter::new(text.as_bytes());
        let value = take_value(&mut jiter, text).and_then(|value| jiter.finish().map(|()| value));
        value.map(Json::to_buf).map_err(|error| InvalidJson(Refusal::of_syntax(text, &error).0))
    }
}

macro_rules! from_scalar {
    ($($scalar:ty => $method:ident),*) => {$(
        impl From<$scalar> for JsonBuf {
            fn from(value: $scalar) -> Self {
                Self::write(|out| out.$method(value))
            }
        }
    )*};
}
from_scalar!(bool => bool, f32 => f32, f64 => f64, i32 => integer, u32 => integer, i64 => integer, u64 => integer);

impl<const N: usize> From<[f32; N]> for JsonBuf {
    fn from(numbers: [f32; N]) -> Self {
        Self::write(|out| out.floats(&numbers))
    }
}

impl From<Json<'_>> for JsonBuf {
    fn from(json: Json<'_>) -> Self {
        json.to_buf()
    }
}

impl fmt::Display for JsonBuf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for JsonBuf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Serialize for JsonBuf {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let raw: &RawValue = serde_json::from_str(&self.0).map_err(serde::ser::Error::custom)?;
        raw.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for JsonBuf {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value: Self =
            Box::<RawValue>::deserialize(deserializer)?.get().parse().map_err(serde::de::Error::custom)?;
        Ok(value.as_json().to_inline())
    }
}
