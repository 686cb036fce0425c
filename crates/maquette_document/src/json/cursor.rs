//! Reading a value from front to back, each byte once.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::{Json, Kind};
use crate::limits::MAX_VALUE_DEPTH;

/// A position inside a [`Json`] value.
///
/// After each key or item that it announces, take exactly one value: with [`Cursor::value`], or by stepping
/// through it to its end.
pub struct Cursor<'a> {
    text: &'a str,
    jiter: Jiter<'a>,
}

// The text is valid, so the tokeniser fails only when a caller steps out of turn. That reads as the end.
impl<'a> Cursor<'a> {
    /// A cursor before `json`.
    #[inline]
    pub fn new(json: Json<'a>) -> Self {
        Self::resume(json.text())
    }

    /// A cursor in the middle of a valid value, of which `text` is the rest.
    #[inline]
    pub(crate) fn resume(text: &'a str) -> Self {
        Self { text, jiter: Jiter::new(text.as_bytes()) }
    }

    /// The kind of the next value.
    #[inline]
    pub fn kind(&mut self) -> Kind {
        self.jiter.peek().map_or(Kind::Null, |peek| Kind::of(peek.into_inner()))
    }

    /// The text from the next value on.
    #[inline]
    pub(crate) fn rest(&mut self) -> &'a str {
        self.kind();
        self.text.get(self.jiter.current_index()..).unwrap_or_default()
    }

    /// Takes the next value whole.
    #[inline]
    pub fn value(&mut self) -> Json<'a> {
        skip(&mut self.jiter, self.text).unwrap_or(Json::NULL)
    }

    /// Enters an object and gives its first key.
    #[inline]
    pub fn first_key(&mut self) -> Option<Json<'a>> {
        Some(quoted_key(self.text, self.jiter.next_object_bytes().ok()??))
    }

    /// Gives the next key of an object, or leaves it.
    #[inline]
    pub fn next_key(&mut self) -> Option<Json<'a>> {
        Some(quoted_key(self.text, self.jiter.next_key_bytes().ok()??))
    }

    /// Enters an array and tells whether it has an item.
    #[inline]
    pub fn first_item(&mut self) -> bool {
        matches!(self.jiter.next_array(), Ok(Some(_)))
    }

    /// Tells whether an array has another item, or leaves it.
    #[inline]
    pub fn next_item(&mut self) -> bool {
        matches!(self.jiter.array_step(), Ok(Some(_)))
    }

    /// Takes the next value and counts its levels.
    fn depth(&mut self) -> usize {
        let step: fn(&mut Self) -> bool;
        let mut more = match self.kind() {
            Kind::Array => {
                step = Self::next_item;
                self.first_item()
            }
            Kind::Object => {
                step = |cursor| cursor.next_key().is_some();
                self.first_key().is_some()
            }
            _ => {
                self.value();
                return 0;
            }
        };
        let mut deepest = 0;
        while more {
            deepest = deepest.max(self.depth());
            more = step(self);
        }
        deepest + 1
    }
}

impl Json<'_> {
    /// Whether arrays and objects nest more than `levels` deep.
    #[inline]
    pub fn is_deeper_than(self, levels: usize) -> bool {
        // Few values have enough brackets to be worth a second look.
        let bytes = self.text().as_bytes();
        bytes.len() > 2 * levels
            && memchr::memchr2_iter(b'[', b'{', bytes).nth(levels).is_some()
            && Cursor::new(self).depth() > levels
    }
}

/// Widens a key that the tokeniser borrowed from `text` to take in its quotes.
#[inline]
pub(crate) fn quoted_key<'a>(text: &'a str, key: &[u8]) -> Json<'a> {
    let start = key.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    Json::trusted(text.get(start.wrapping_sub(1)..start.wrapping_add(key.len() + 1)).unwrap_or("\"\""))
}

#[inline]
fn skip<'a>(jiter: &mut Jiter<'a>, text: &'a str) -> Result<Json<'a>, JiterError> {
    let peek: Peek = jiter.peek()?;
    let start = jiter.current_index();
    jiter.known_skip(peek)?;
    Ok(Json::trusted(text.get(start..jiter.current_index()).unwrap_or("null")))
}

/// Takes the next value of unchecked `text`, holding it to the limit on depth.
#[inline]
pub(crate) fn take_value<'a>(jiter: &mut Jiter<'a>, text: &'a str) -> Result<Json<'a>, JiterError> {
    let value = skip(jiter, text)?;
    if value.is_deeper_than(MAX_VALUE_DEPTH) {
        let error_type = JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded);
        return Err(JiterError { error_type, index: jiter.current_index() - value.text().len() });
    }
    Ok(value)
}
