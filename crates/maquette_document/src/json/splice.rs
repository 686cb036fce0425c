//! Changing JSON text in place, leaving every other byte alone.

use std::ops::Range;

use super::{Json, JsonBuf, Kind, Style, line_indent};

/// Collects changes to separate parts of one text. Every `Json` that names a place is borrowed from that text.
pub(crate) struct Splicer<'a> {
    text: &'a str,
    style: &'a Style,
    splices: Vec<(Range<usize>, String)>,
}

impl<'a> Splicer<'a> {
    pub fn new(text: &'a str, style: &'a Style) -> Self {
        Self { text, style, splices: Vec::new() }
    }

    /// The changed text, or `None` if nothing was asked for.
    pub fn finish(mut self) -> Option<String> {
        self.splices.first()?;
        self.splices.sort_by_key(|(range, _)| range.start);
        let mut out = String::with_capacity(self.text.len() + 32);
        let mut done = 0;
        for (range, text) in &self.splices {
            out.extend([self.text.get(done..range.start)?, text]);
            done = range.end;
        }
        out.push_str(self.text.get(done..)?);
        Some(out)
    }

    /// Makes `old` read as `new`. Where both have the same structure, only the tokens that differ change.
    pub fn assign(&mut self, old: Json, new: Json) {
        let pairs: Option<Vec<_>> = match (old.kind(), new.kind()) {
            (Kind::Array, Kind::Array) if old.items().count() == new.items().count() => {
                Some(old.items().zip(new.items()).collect())
            }
            (Kind::Object, Kind::Object) if old.members().count() == new.members().count() => {
                let pairs = old.members().zip(new.members());
                pairs.map(|(old, new)| old.0.same_as(new.0).then_some((old.1, new.1))).collect()
            }
            _ => None,
        };
        match pairs {
            Some(pairs) => pairs.into_iter().filter(|(a, b)| !a.same_as(*b)).for_each(|(a, b)| self.assign(a, b)),
            None if old == new => {}
            None => self.replace(old, new),
        }
    }

    /// Puts `new` in the place of `old`.
    pub fn replace(&mut self, old: Json, new: Json) {
        let Some(range) = old.range_in(self.text) else { return };
        let is_container = matches!(new.kind(), Kind::Array | Kind::Object);
        let mut text = String::new();
        self.style.value(&mut text, new, is_container.then(|| self.indent_of(range.start)).flatten());
        self.splices.push((range, text));
    }

    /// The indentation of the value at `offset`, if nothing but its key comes before it on its line.
    fn indent_of(&self, offset: usize) -> Option<&'a str> {
        let before = self.text.get(..offset)?;
        let line = before.get(before.rfind(['\n', '\r', '{', '[', ','])?..)?.strip_prefix(['\n', '\r'])?;
        line.get(..line.len() - line.trim_start().len())
    }

    /// The extent of each member or item of `container`.
    fn entries(&self, container: Json) -> Vec<Range<usize>> {
        let members = container.members();
        let members = members.filter_map(|(k, v)| Some(k.range_in(self.text)?.start..v.range_in(self.text)?.end));
        members.chain(container.items().filter_map(|item| item.range_in(self.text))).collect()
    }

    /// Adds an entry before the one at `index`, or last. Objects need a `key`.
    pub fn insert(&mut self, container: Json, index: usize, key: Option<&str>, value: Json) {
        let entries = self.entries(container);
        let Some(last) = entries.last() else {
            let filled = key.map_or_else(|| JsonBuf::array([value]), |key| JsonBuf::object([(key, value)]));
            return self.replace(container, filled.as_json());
        };
        let neighbour = entries.get(index).unwrap_or(last);
        let indent = self.text.get(..neighbour.start).and_then(line_indent);
        let gap = indent.map_or(self.style.space().to_owned(), |indent| self.style.line(indent));
        let mut entry = String::new();
        match key {
            Some(key) => self.style.member(&mut entry, JsonBuf::string(key).as_json(), value, indent),
            None => self.style.value(&mut entry, value, indent),
        }
        self.splices.push(match entries.get(index) {
            Some(next) => (next.start..next.start, format!("{entry},{gap}")),
            None => (last.end..last.end, format!(",{gap}{entry}")),
        });
    }

    /// Drops the entries that `doomed` picks by their index, key and value.
    pub fn remove(&mut self, container: Json, mut doomed: impl FnMut(usize, Option<Json>, Json) -> bool) {
        let members = container.members().map(|(key, value)| (Some(key), value));
        let contents = members.chain(container.items().map(|item| (None, item)));
        let doomed: Vec<bool> = contents.enumerate().map(|(index, (key, value))| doomed(index, key, value)).collect();
        let entries = self.entries(container);
        let Some(last) = entries.last() else { return };
        let Some(last_kept) = doomed.iter().rposition(|&doomed| !doomed) else {
            let empty = if container.kind() == Kind::Object { Json::EMPTY_OBJECT } else { Json::EMPTY_ARRAY };
            return self.replace(container, empty);
        };
        for (index, (entry, doomed)) in entries.iter().zip(doomed).enumerate() {
            match entries.get(index + 1) {
                Some(next) if doomed && index < last_kept => {
                    self.splices.push((entry.start..next.start, String::new()))
                }
                Some(_) if index == last_kept => self.splices.push((entry.end..last.end, String::new())),
                _ => {}
            }
        }
    }
}

/// `text` with those of `replacements` that were borrowed from it. Of two that overlap, the outer counts.
pub(crate) fn replaced(text: &str, replacements: &[(Json, JsonBuf)]) -> String {
    let mut places: Vec<_> = replacements.iter().filter_map(|(old, new)| Some((old.range_in(text)?, new))).collect();
    places.sort_by_key(|(range, _)| range.start);
    let (mut out, mut done) = (String::with_capacity(text.len() + 32), 0);
    for (range, new) in places {
        if let Some(kept) = text.get(done..range.start) {
            out.extend([kept, new.as_json().text()]);
            done = range.end;
        }
    }
    out + &text[done..]
}
