//! How a file is spaced, and how new text is laid out to match.

use std::borrow::Cow;

use super::{Cursor, Json, JsonBuf, Kind};

/// A value wider than this, not counting its indentation, is spread over several lines.
const WIDTH: usize = 100;
/// New lines go no further in than this, or a deep hierarchy would be nearly all indentation.
pub(crate) const MAX_INDENT: usize = 128;

/// A file's line ends and spacing.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub newline: &'static str,
    /// One level of indentation.
    pub unit: Cow<'static, str>,
    /// Whether a space follows colons and commas.
    pub spaced: bool,
}

impl Style {
    pub const HOUSE: Style = Style { newline: "\n", unit: Cow::Borrowed("  "), spaced: true };
    pub const COMPACT: Style = Style { newline: "\n", unit: Cow::Borrowed(""), spaced: false };

    /// The style that a file's first lines show.
    pub fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).peekable();
        let newline = match breaks.peek().and_then(|&at| bytes.get(at..)) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        };
        let mut indents = breaks.take(64).filter_map(|at| {
            let line = text.get(at + 1..)?;
            let content = line.trim_start_matches([' ', '\t']);
            let indent = line.get(..line.len() - content.len())?;
            (!indent.is_empty() && !content.starts_with(['\n', '\r'])).then_some(indent)
        });
        let unit = indents.next().map_or(Self::HOUSE.unit, |indent| indent.to_owned().into());
        let after_colon = memchr::memchr(b':', bytes).and_then(|at| bytes.get(at + 1));
        Self { newline, unit, spaced: after_colon.is_none_or(u8::is_ascii_whitespace) }
    }

    pub fn space(&self) -> &'static str {
        if self.spaced { " " } else { "" }
    }

    /// The indentation for a node's first child, given that of the line that opens its children.
    pub fn nested(&self, indent: &str) -> String {
        let mut inner = self.deeper(indent);
        if inner.len() > MAX_INDENT {
            inner.truncate(indent.len().saturating_sub(self.unit.len()));
        }
        inner
    }

    /// Starts a new line.
    pub fn line(&self, indent: &str) -> String {
        [self.newline, indent].concat()
    }

    /// One level further in.
    pub fn deeper(&self, indent: &str) -> String {
        [indent, &self.unit].concat()
    }

    /// Writes `value` on one line.
    pub fn inline(&self, out: &mut String, value: Json) {
        self.inline_next(out, &mut Cursor::new(value));
    }

    fn inline_next(&self, out: &mut String, cursor: &mut Cursor) {
        match cursor.kind() {
            Kind::Array => {
                out.push('[');
                let mut more = cursor.first_item();
                while more {
                    self.inline_next(out, cursor);
                    more = cursor.next_item();
                    if more {
                        out.extend([",", self.space()]);
                    }
                }
                out.push(']');
            }
            Kind::Object => {
                out.push('{');
                let mut next = cursor.first_key();
                while let Some(key) = next {
                    out.extend([self.space(), key.text(), ":", self.space()]);
                    self.inline_next(out, cursor);
                    next = cursor.next_key();
                    out.push_str(if next.is_some() { "," } else { self.space() });
                }
                out.push('}');
            }
            _ => out.push_str(cursor.value().text()),
        }
    }

    /// Writes `value`. With an `indent`, it has a line of its own and may spread over more.
    pub fn value(&self, out: &mut String, value: Json, indent: Option<&str>) {
        let start = out.len();
        self.inline(out, value);
        if let Some(indent) = indent.filter(|_| out.len() - start > WIDTH) {
            let inline = out.split_off(start);
            self.lay_out(out, Json::trusted(&inline), indent);
        }
    }

    /// As [`Style::value`], for one that is already on one line in this style.
    #[inline]
    pub fn lay_out(&self, out: &mut String, inline: Json, indent: &str) {
        let is_row = || inline.items().all(|item| matches!(item.kind(), Kind::Number | Kind::Bool));
        match inline.kind() {
            _ if inline.text().len() <= WIDTH => out.push_str(inline.text()),
            Kind::Array if inline.text()[1..].starts_with(['{', '[']) || !is_row() => self.spread(out, inline, indent),
            Kind::Object => self.spread(out, inline, indent),
            _ => out.push_str(inline.text()),
        }
    }

    /// Writes an array or object, which is on one line in this style, with one entry a line.
    fn spread(&self, out: &mut String, inline: Json, indent: &str) {
        let (text, inner) = (inline.text(), self.deeper(indent));
        let members = inline.members().map(|(key, value)| (Some(key), value));
        let mut before = text.get(..1);
        for (key, value) in members.chain(inline.items().map(|item| (None, item))) {
            out.extend([before.take().unwrap_or(","), self.newline, &inner]);
            if let Some(key) = key {
                out.extend([key.text(), ":", self.space()]);
            }
            self.lay_out(out, value, &inner);
        }
        match before {
            Some(_) => out.push_str(text),
            None => out.extend([self.newline, indent, &text[text.len() - 1..]]),
        }
    }

    /// Writes a member of a node or file. A transform keeps to one line; overrides and conflicts take one each.
    pub fn member(&self, out: &mut String, key: Json, value: Json, indent: Option<&str>) {
        out.extend([key.text(), ":", self.space()]);
        match (key.text(), indent) {
            ("\"transform\"", _) => self.inline(out, value),
            ("\"overrides\"" | "\"conflicts\"", Some(indent)) => {
                self.spread(out, JsonBuf::write_with(|line| self.inline(line, value)).as_json(), indent);
            }
            _ => self.value(out, value, indent),
        }
    }

    /// Writes a node's own members: one a line if it has an `indent`.
    pub fn node(&self, out: &mut String, members: &[(Json, Json)], indent: Option<&str>) {
        let inner = indent.map(|indent| self.deeper(indent));
        let gap = |indent: Option<&str>| indent.map_or(self.space().to_owned(), |indent| self.line(indent));
        let (between, last) = (gap(inner.as_deref()), gap(indent));
        out.push('{');
        for (index, &(key, value)) in members.iter().enumerate() {
            out.push_str(&between);
            self.member(out, key, value, inner.as_deref());
            out.push_str(if index + 1 < members.len() { "," } else { &last });
        }
        out.push('}');
    }
}

/// The indentation of the last line of `text`, if that line holds nothing else yet.
pub(crate) fn line_indent(text: &str) -> Option<&str> {
    let before = text.trim_end_matches([' ', '\t']);
    before.ends_with(['\n', '\r']).then(|| text.get(before.len()..))?
}

/// Swaps the indentation `from` for `to` on every line of `text` but the first. No JSON string spans lines.
pub(crate) fn reindent(text: &str, from: &str, to: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (index, line) in text.split_inclusive(['\n', '\r']).enumerate() {
        match line.strip_prefix(from).filter(|_| index > 0 && !line.starts_with(['\n', '\r'])) {
            Some(rest) => out.extend([to, rest]),
            None => out.push_str(line),
        }
    }
    out
}
