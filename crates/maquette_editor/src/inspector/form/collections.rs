//! The rows of lists, sets, tuples and maps, a page at a time.

use std::borrow::Cow;

use maquette_document::{
    Json,
    catalog::{Shape, Variant},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Control, PAGE, Role, Row, Typed,
    sample::{Sample, common},
    structs::choice,
    values::{Reader, Slot},
};
use crate::inspector::{
    change::Change,
    number::Number,
    syntax::{Syntax, count, shown_key},
};

/// The items of a list this short start open.
const FEW: usize = 3;

impl Reader<'_> {
    /// Calls `add` with each index on the page that shows, after a row for turning pages if there are several.
    pub fn paged(&mut self, slot: &Slot, len: usize, mut add: impl FnMut(&mut Self, usize)) {
        let pages = self.folds.page(&slot.spot.path, len);
        if len > PAGE {
            let row = Row { label: String::new(), role: Role::Fixed, ..slot.row(Control::Pages(pages.clone())) };
            self.rows.push(row);
        }
        pages.shown.for_each(|index| add(self, index));
    }

    pub fn list(&mut self, slot: &Slot, mut row: Row, shape: &Shape, item: &Shape, samples: &[Sample]) {
        let lists: Vec<Vec<Json>> = samples.iter().map(|sample| sample.value().items().collect()).collect();
        let (len, zero) = (lists.iter().map(Vec::len).min().unwrap_or(0), self.catalog.zero(item));
        let is_set = matches!(shape, Shape::Set(_));
        if is_set && lists.iter().any(|items| has_repeats(items)) {
            row.fault = Some("Some items are equal. A set loads each only once.".to_owned());
        }
        row.control = Control::Collection {
            size: size(lists.iter().map(Vec::len), "item", "items"),
            add: (*shape != Shape::Any).then(|| Change::Append(zero.clone())),
            len,
            holds_nodes: *self.catalog.bare(item) == Shape::Node,
        };
        if !self.push_collection(slot, row, len) {
            return;
        }
        self.paged(slot, len, |reader, index| {
            let moves = [index.checked_sub(1), Some(index + 1).filter(|&next| next < len)];
            let part = slot.part(index, &index.to_string(), Role::Item(if is_set { [None; 2] } else { moves }));
            let parts = samples.iter().zip(&lists).map(|(sample, items)| sample.part(items[index], zero.as_json()));
            reader.value(&Slot { open: part.open && len <= FEW, ..part }, item, parts);
        });
    }

    /// Adds the first row of a list or map, and tells whether any follow.
    fn push_collection(&mut self, slot: &Slot, row: Row, len: usize) -> bool {
        if len == 0 {
            self.rows.push(row);
            return false;
        }
        self.push_group(slot, row)
    }

    /// Adds a tuple, or an array of a fixed length.
    pub fn tuple(&mut self, slot: &Slot, mut row: Row, shape: &Shape, samples: &[Sample]) {
        let len = samples.first().map_or(0, |sample| sample.value().items().count());
        row.control = Control::Summary(count(len, "value", "values"));
        if self.push_collection(slot, row, len) {
            self.places(slot, &[], shape, samples);
        }
    }

    /// Adds a row for each place of a tuple or array, under its label or else its index.
    pub fn places(&mut self, slot: &Slot, labels: &[&str], shape: &Shape, samples: &[Sample]) {
        let (catalog, len) = (self.catalog, samples.first().map_or(0, |sample| sample.value().items().count()));
        self.paged(slot, len, |reader, index| {
            let segment = index.to_string();
            let Some(item) = catalog.part(shape, None, &segment).map(|part| part.shape) else { return };
            let (zero, part) =
                (catalog.zero(item), slot.part(index, labels.get(index).unwrap_or(&&*segment), Role::Fixed));
            let parts = samples.iter().map(|sample| Sample {
                scene: sample.scene,
                written: sample.written.and_then(|written| written.items().nth(index)),
                default: sample.default.items().nth(index).unwrap_or(zero.as_json()),
            });
            reader.value(&Slot { open: part.open && len <= FEW, ..part }, item, parts);
        });
    }

    pub fn map(&mut self, slot: &Slot, mut row: Row, [key, value]: [&Shape; 2], samples: &[Sample]) {
        let (catalog, maps) = (self.catalog, || samples.iter().map(Sample::value));
        let (key, zero, entries) = (catalog.bare(key), catalog.zero(value), shared_members(maps(), |_| true));
        let taken: FxHashSet<_> = maps().flat_map(Json::members).filter_map(|(key, _)| key.as_str()).collect();
        row.control = Control::Collection {
            size: size(maps().map(|map| map.members().count()), "entry", "entries"),
            add: free_key(key, &taken).map(|key| Change::Insert { key, value: zero.clone() }),
            len: entries.len(),
            holds_nodes: false,
        };
        if !self.push_collection(slot, row, entries.len()) {
            return;
        }
        self.paged(slot, entries.len(), |reader, index| {
            let (name, values) = &entries[index];
            let mut part = slot.part(name, shown_key(name), Role::Fixed);
            let text = Some(part.label.clone());
            let mut control = Control::Typed(Typed { text, syntax: Syntax::Key(Number::of(key, None, None)) });
            if let Shape::Enum { variants, .. } = key {
                let free = variants.iter().filter(|variant| !is_taken(variant, &taken));
                let rename = |variant: &Variant| Change::Rename(variant.name.clone());
                control = choice(&part, Variant::find(variants, name), free, rename);
                if let Control::Choice(choice) = &mut control {
                    choice.current.get_or_insert_with(|| part.label.clone());
                }
            }
            (part.role, part.open) = (Role::Entry(Box::new(control)), part.open && entries.len() <= FEW);
            let parts = samples.iter().zip(values).map(|(sample, &value)| sample.part(value, zero.as_json()));
            reader.value(&part, value, parts);
        });
    }
}

/// The members that all of `objects` have and that are `wanted`, in the order of the first, with the value of each.
pub(super) fn shared_members<'a>(
    objects: impl Iterator<Item = Json<'a>>,
    wanted: impl Fn(&str) -> bool,
) -> Vec<(Cow<'a, str>, Vec<Json<'a>>)> {
    let (mut members, mut places) = (Vec::<(Cow<str>, Vec<Json>)>::new(), FxHashMap::default());
    let mut seen = 0;
    for object in objects {
        for (key, value) in object.members().filter_map(|(key, value)| Some((key.as_str()?, value))) {
            if seen == 0 && wanted(&key) && !places.contains_key(&key) {
                places.insert(key.clone(), members.len());
                members.push((key.clone(), Vec::new()));
            }
            if let Some((_, values)) = places.get(&key).map(|&place| &mut members[place]) {
                // Of two equal keys, the last counts.
                values.truncate(seen);
                values.push(value);
            }
        }
        seen += 1;
        if members.is_empty() {
            break;
        }
    }
    members.retain(|(_, values)| values.len() == seen);
    members
}

fn size(lens: impl Iterator<Item = usize> + Clone, one: &str, many: &str) -> String {
    let range = || format!("{} to {} {many}", lens.clone().min().unwrap_or(0), lens.clone().max().unwrap_or(0));
    common(lens.clone()).map_or_else(range, |len| count(len, one, many))
}

fn has_repeats(items: &[Json]) -> bool {
    let mut seen = FxHashSet::default();
    !items.iter().all(|item| seen.insert(item.to_inline()))
}

fn is_taken(variant: &Variant, taken: &FxHashSet<Cow<str>>) -> bool {
    [&variant.name].into_iter().chain(&variant.former).any(|name| taken.contains(name.as_str()))
}

/// A key of this shape that is not taken, if any is left.
fn free_key(shape: &Shape, taken: &FxHashSet<Cow<str>>) -> Option<String> {
    let is_free = |key: &String| !taken.contains(key.as_str());
    match *shape {
        Shape::Enum { ref variants, .. } => {
            variants.iter().find(|variant| !is_taken(variant, taken)).map(|variant| variant.name.clone())
        }
        Shape::Integer { min, max } => (min.max(0).unsigned_abs()..=max).map(|key| key.to_string()).find(is_free),
        _ => (1..).map(|rank: usize| if rank == 1 { "key".to_owned() } else { format!("key {rank}") }).find(is_free),
    }
}
