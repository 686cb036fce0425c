//! JSON values that stay text, so that they keep their spelling.

mod cursor;
mod owned;
mod splice;
mod style;
mod writer;

use std::{borrow::Cow, collections::BTreeMap, fmt, ops::Range, str::FromStr};

pub use cursor::Cursor;
pub(crate) use cursor::{quoted_key, take_value};
pub use owned::{InvalidJson, JsonBuf};
pub(crate) use splice::{Splicer, replaced};
pub(crate) use style::{MAX_INDENT, Style, line_indent, reindent};
pub use writer::{ArrayWriter, ObjectWriter, ValueWriter};

/// The six kinds of JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are JSON's own")]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    #[inline]
    fn of(first_byte: u8) -> Self {
        match first_byte {
            b'"' => Self::String,
            b'{' => Self::Object,
            b'[' => Self::Array,
            b't' | b'f' => Self::Bool,
            b'-' | b'0'..=b'9' => Self::Number,
            _ => Self::Null,
        }
    }
}

/// One valid JSON value, borrowed as it was written.
///
/// `==` compares spelling; [`Json::same_as`] compares meaning.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// `null`.
    pub const NULL: Json<'static> = Json("null");
    /// `{}`.
    pub const EMPTY_OBJECT: Json<'static> = Json("{}");
    /// `[]`.
    pub const EMPTY_ARRAY: Json<'static> = Json("[]");

    /// Wraps text that is known to be exactly one valid value.
    #[inline]
    pub(crate) const fn trusted(text: &'a str) -> Self {
        Self(text)
    }

    /// Wraps text if it is exactly one valid value.
    #[inline]
    pub(crate) fn checked(text: &'a str) -> Option<Self> {
        take_value(&mut jiter::Jiter::new(text.as_bytes()), text).ok().filter(|value| value.0.len() == text.len())
    }

    /// The value as it was written.
    #[inline]
    pub fn text(self) -> &'a str {
        self.0
    }

    /// What kind of value this is.
    #[inline]
    pub fn kind(self) -> Kind {
        Kind::of(self.0.bytes().next().unwrap_or_default())
    }

    /// Whether this is an object with no members.
    #[inline]
    pub fn is_empty_object(self) -> bool {
        self.0.strip_prefix('{').is_some_and(|rest| rest.trim_ascii_start() == "}")
    }

    /// The value, if it is `true` or `false`.
    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Bool).then(|| self.0 == "true")
    }

    /// The content of a string, with its escapes undone.
    #[inline]
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if inner.bytes().fold(false, |found, byte| found | (byte == b'\\')) {
            self.unescape()
        } else {
            Some(Cow::Borrowed(inner))
        }
    }

    #[cold]
    fn unescape(self) -> Option<Cow<'a, str>> {
        jiter::Jiter::new(self.0.as_bytes()).next_str().ok().map(|text| text.to_owned().into())
    }

    /// Whether this is the string `text`.
    #[inline]
    pub fn is(self, text: &str) -> bool {
        self.as_str().is_some_and(|own| own == text)
    }

    /// An exact integer in the range of `T`. `3.0` and `1e3` count, as they do in JSON Schema.
    #[inline]
    pub fn as_integer<T: FromStr + TryFrom<i64>>(self) -> Option<T> {
        self.0.parse().ok().or_else(|| {
            let float: f64 = self.0.parse().ok()?;
            let exact = float.fract() == 0.0 && float.abs() < EXACT_INTEGERS;
            T::try_from(exact.then_some(float as i64)?).ok()
        })
    }

    /// A number, or one of `"NaN"`, `"Infinity"` and `"-Infinity"`. A number too large is `None`.
    ///
    /// Parsed from its own text: going through `f64` would round twice.
    #[inline]
    pub fn as_f32(self) -> Option<f32> {
        if let [digit @ b'0'..=b'9'] = self.0.as_bytes() {
            return Some(f32::from(digit - b'0'));
        }
        let number = self.0.parse::<f32>().ok().filter(|number| number.is_finite());
        number.or_else(|| self.non_finite().map(|float| float as f32))
    }

    /// As [`Json::as_f32`], in double precision.
    #[inline]
    pub fn as_f64(self) -> Option<f64> {
        self.0.parse::<f64>().ok().filter(|number| number.is_finite()).or_else(|| self.non_finite())
    }

    fn non_finite(self) -> Option<f64> {
        match &*self.as_str()? {
            "NaN" => Some(f64::NAN),
            "Infinity" => Some(f64::INFINITY),
            "-Infinity" => Some(f64::NEG_INFINITY),
            _ => None,
        }
    }

    /// The members of an object as written: each key as a JSON string, equal keys included.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (Json<'a>, Json<'a>)> {
        let mut cursor = Cursor::new(self);
        let mut key = if self.kind() == Kind::Object { cursor.first_key() } else { None };
        std::iter::from_fn(move || {
            let member = (key?, cursor.value());
            key = cursor.next_key();
            Some(member)
        })
    }

    /// The members of an object by key. Of two equal keys, the last counts.
    pub fn to_map(self) -> BTreeMap<Cow<'a, str>, Json<'a>> {
        self.members().filter_map(|(key, value)| Some((key.as_str()?, value))).collect()
    }

    /// The items of an array.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = Json<'a>> {
        let mut cursor = Cursor::new(self);
        let mut more = self.kind() == Kind::Array && cursor.first_item();
        std::iter::from_fn(move || {
            let item = more.then(|| cursor.value())?;
            more = cursor.next_item();
            Some(item)
        })
    }

    /// The last member of an object with this key.
    pub fn get(self, key: &str) -> Option<Json<'a>> {
        self.members().filter(|(own, _)| own.is(key)).last().map(|(_, value)| value)
    }

    /// A member of an object, or an item of an array by its index.
    pub fn child(self, segment: &str) -> Option<Json<'a>> {
        match self.kind() {
            Kind::Array => self.items().nth(segment.parse().ok()?),
            _ => self.get(segment),
        }
    }

    /// The value that `segments` lead to.
    pub fn at(self, segments: &[String]) -> Option<Json<'a>> {
        segments.iter().try_fold(self, |value, segment| value.child(segment))
    }

    /// Whether both mean the same, whatever their spacing, key order and spelling.
    pub fn same_as(self, other: Json<'_>) -> bool {
        if self.0 == other.0 {
            return true;
        }
        match (self.kind(), other.kind()) {
            (Kind::String, Kind::String) => self.as_str() == other.as_str(),
            (Kind::Number, Kind::Number) => self.as_f64().zip(other.as_f64()).is_some_and(|(a, b)| {
                let distinct_integers = matches!(
                    (self.0.parse::<i128>(), other.0.parse::<i128>()), (Ok(a), Ok(b)) if a != b
                );
                a.to_bits() == b.to_bits() && !distinct_integers
            }),
            (Kind::Array, Kind::Array) => {
                let mut others = other.items();
                self.items().all(|a| others.next().is_some_and(|b| a.same_as(b))) && others.next().is_none()
            }
            (Kind::Object, Kind::Object) => {
                let (ours, theirs) = (self.to_map(), other.to_map());
                ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(a, b)| a.0 == b.0 && a.1.same_as(*b.1))
            }
            _ => false,
        }
    }

    /// The value on one line, in the house layout.
    pub fn to_inline(self) -> JsonBuf {
        JsonBuf::write_with(|out| Style::HOUSE.inline(out, self))
    }

    /// An owned copy.
    pub fn to_buf(self) -> JsonBuf {
        JsonBuf::write_with(|out| out.push_str(self.0))
    }

    /// This value with some inside it, which were borrowed from it, replaced.
    pub fn with_replacements(self, replacements: &[(Json, JsonBuf)]) -> JsonBuf {
        JsonBuf::write_with(|out| *out = replaced(self.0, replacements))
    }

    /// Where this value lies in `text`, if it was borrowed from there.
    #[inline]
    pub(crate) fn range_in(self, text: &str) -> Option<Range<usize>> {
        let start = self.0.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
        let end = start + self.0.len();
        (end <= text.len()).then_some(start..end)
    }

    /// The segments that lead from this value to `inner`, which was borrowed from it.
    pub(crate) fn path_to(self, inner: Json<'_>) -> Vec<String> {
        let holds = |value: Json| inner.range_in(value.0).is_some();
        let mut path = Vec::new();
        let mut value = self;
        loop {
            let member = value.members().find(|&(key, child)| holds(key) || holds(child));
            let member = member.map(|(key, child)| (key.as_str().unwrap_or_default().into_owned(), child));
            let item = || value.items().enumerate().find(|&(_, item)| holds(item));
            let Some((segment, child)) = member.or_else(|| item().map(|(i, item)| (i.to_string(), item))) else {
                return path;
            };
            path.push(segment);
            value = child;
        }
    }
}

/// Below this, an `f64` holds every integer.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl fmt::Debug for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
