//! Merging the members of one node, or of the file, field by field.

use rustc_hash::FxHashMap;

use super::{
    table::{BASE, OURS, THEIRS, opposite},
    view::{Entries, Row, align, same, split},
};
use crate::{
    catalog::{Catalog, Shape},
    field::FieldPath,
    json::{Json, JsonBuf},
    resolve::is_removal,
    text::Node,
};

type Versions<'a> = [Option<Json<'a>>; 3];

/// What the hierarchy has to say about the fields of a node.
pub(super) struct Rules<'a> {
    pub catalog: &'a Catalog,
    /// Our version of the node, with today's names.
    pub node: &'a Node,
    /// Whether either side gave it another parent, and so another space for its transform.
    pub is_moved: bool,
    /// Whether its parent is a conflict.
    pub is_disputed: bool,
    /// Fields whose change takes away an inherited node that the other side needs.
    pub spared: &'a [FieldPath],
}

/// What to do to our members.
#[derive(Default)]
pub(super) struct Merged {
    /// Each field to write or, with no value, to take out.
    pub writes: Vec<(FieldPath, Option<JsonBuf>)>,
    pub clashes: Vec<(FieldPath, [Option<JsonBuf>; 3])>,
}

/// Merges the members of a node, or with no `rules`, of the file.
pub(super) fn merge_members(members: [Entries; 3], rules: Option<Rules>) -> Merged {
    let mut merger = Merger { rules, merged: Merged::default() };
    for (key, versions) in align(members).into_iter().filter(|(_, [_, ours, theirs])| ours != theirs) {
        merger.value(FieldPath::from_iter([key]), versions);
    }
    merger.merged
}

struct Merger<'a> {
    rules: Option<Rules<'a>>,
    merged: Merged,
}

impl Merger<'_> {
    /// Merges one value, and tells whether the result has it.
    fn value(&mut self, path: FieldPath, versions: Versions) -> bool {
        let [base, ours, theirs] = versions;
        if same(ours, theirs) {
            return ours.is_some();
        }
        if self.rules.as_ref().is_some_and(|rules| rules.spared.contains(&path)) {
            return self.spare(path, versions);
        }
        if self.rules.as_ref().is_some_and(|rules| rules.is_disputed && path.segments() == ["transform"]) {
            return self.clash(path, versions);
        }
        if same(base, theirs) && (path.segments() != ["overrides"] || self.rules.is_none()) {
            return ours.is_some();
        }
        let Some(rows) = split(&path, versions, self.rules.is_some()).filter(|_| !self.is_whole(&path, versions))
        else {
            return match (same(base, theirs), same(base, ours)) {
                (true, _) => ours.is_some(),
                (_, true) => self.write(path, theirs),
                _ => self.clash(path, versions),
            };
        };
        let first = self.merged.writes.len();
        let has_any = match path.segments() == ["overrides"] && self.rules.is_some() {
            true => self.overrides(&path, &rows),
            false => rows.iter().filter(|(key, versions)| self.value(path.join(key), *versions)).count() > 0,
        };
        if !has_any && theirs.is_none() && base.is_some() {
            self.merged.writes.truncate(first);
            return self.write(path, None);
        }
        has_any || ours.is_some()
    }

    fn write(&mut self, path: FieldPath, value: Option<Json>) -> bool {
        self.merged.writes.push((path, value.map(Json::to_buf)));
        value.is_some()
    }

    fn clash(&mut self, path: FieldPath, versions: Versions) -> bool {
        self.merged.clashes.push((path, versions.map(|value| value.map(Json::to_inline))));
        versions[OURS].is_some()
    }

    /// Records a removal as a conflict, and does not carry it out.
    fn spare(&mut self, path: FieldPath, versions: Versions) -> bool {
        let stays = self.clash(path.clone(), versions);
        if versions[OURS].is_some_and(is_removal) { self.write(path, versions[THEIRS]) } else { stays }
    }

    /// Whether an object must not be mixed from both sides: a transform in another space, or two variants.
    fn is_whole(&self, path: &FieldPath, [base, ours, theirs]: Versions) -> bool {
        if self.rules.as_ref().is_some_and(|rules| rules.is_moved && path.segments() == ["transform"]) {
            return !same(base, ours);
        }
        let only_key = |value: Option<Json>| {
            let mut members = value?.members();
            members.next().filter(|_| members.next().is_none())?.0.as_str().map(String::from)
        };
        let Some(keys) = only_key(ours).zip(only_key(theirs)).filter(|(ours, theirs)| ours != theirs) else {
            return false;
        };
        let shape = self.rules.as_ref().map(|rules| rules.catalog.bare(rules.catalog.shape_at(rules.node, path)));
        match shape.unwrap_or(&Shape::Any) {
            Shape::Any => [keys.0, keys.1].iter().all(|key| key.starts_with(char::is_uppercase)),
            shape => matches!(shape, Shape::Enum { tag: None, .. }),
        }
    }

    /// Merges overrides by key, and finds those that one side wrote inside a wider one of the other's.
    fn overrides(&mut self, path: &FieldPath, rows: &[Row<3>]) -> bool {
        let places: FxHashMap<&str, usize> = rows.iter().map(|(key, _)| &**key).zip(0..).collect();
        let (mut is_spared, mut overlaps) = (vec![false; rows.len()], FxHashMap::default());
        for (place, (key, narrow)) in rows.iter().enumerate() {
            let is_written = |&side: &usize| narrow[side].is_some() && !same(narrow[BASE], narrow[side]);
            let Some(side) = [OURS, THEIRS].into_iter().find(is_written) else { continue };
            let other = opposite(side);
            let outers = key.rmatch_indices('/').filter_map(|(end, _)| Some((*places.get(&key[..end])?, &key[end..])));
            let is_field = |outer: usize| !FieldPath::split_address(&rows[outer].0).1.segments().is_empty();
            let mut outers = outers.filter(|&(outer, _)| rows[outer].1[other].is_some() && is_field(outer));
            let Some((outer, rest)) = outers.next().filter(|_| narrow[other].is_none()) else { continue };
            let wide = rows[outer].1;
            if wide[other].is_some_and(is_removal) {
                is_spared[outer] |= !same(wide[BASE], wide[other]) && !same(wide[OURS], wide[THEIRS]);
                continue;
            }
            let inside = |side: usize| wide[side]?.at(FieldPath::from(rest).segments());
            let mut meant = [BASE, OURS, THEIRS].map(|side| narrow[side].or_else(|| inside(side)));
            meant[side] = narrow[side];
            let is_changed = wide[BASE].is_none() || narrow[BASE].is_some() || !same(meant[BASE], meant[other]);
            if is_changed && !same(meant[OURS], meant[THEIRS]) {
                overlaps.insert(place, meant);
            }
        }
        let mut has_any = false;
        for (place, (key, versions)) in rows.iter().enumerate() {
            has_any |= match overlaps.get(&place) {
                Some(&meant) => self.clash(path.join(key), meant),
                None if is_spared[place] => self.spare(path.join(key), *versions),
                None => self.value(path.join(key), *versions),
            };
        }
        has_any
    }
}
