//! Carrying a change in a live value over to the text that it was loaded from, and nothing else.
//!
//! There are three sides: the file's text, what loading it gives, and the live value. Only where the last two differ
//! does the first change. So numbers keep their spelling, defaults stay absent, and unknown fields stay.

use std::borrow::Cow;

use maquette_document::{
    Address, Catalog, FieldPath, Json, JsonBuf,
    catalog::{Part, Shape},
    json::Kind,
};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub written: Option<Json<'a>>,
    pub loaded: Json<'a>,
    pub live: Json<'a>,
    /// The items of lists that could not be loaded, and so are on no side but the written one.
    pub skipped: &'a [JsonBuf],
}

/// One member that differs between the loaded and the live value.
struct Differing<'a> {
    /// As the file spells it.
    key: Cow<'a, str>,
    shape: &'a Shape,
    /// `None` if the live value lacks it.
    sides: Option<Sides<'a>>,
}

/// The members that differ, if the value can be changed member by member. `is_data` is true of a type's whole data.
fn differing<'a>(
    catalog: &'a Catalog,
    shape: &'a Shape,
    sides: Sides<'a>,
    is_data: bool,
) -> Option<Vec<Differing<'a>>> {
    let Sides { written, loaded, live, skipped } = sides;
    if [Some(loaded), Some(live), written].into_iter().flatten().any(|side| side.kind() != Kind::Object) {
        return None;
    }
    let (mut before, after) = (loaded.to_map(), live.to_map());
    match catalog.bare(shape) {
        Shape::Struct { .. } => {}
        // The fields of the old variant stay in the file, so each of the new one must be written.
        Shape::Enum { tag: Some(tag), .. } if before.get(&**tag) != after.get(&**tag) => before.clear(),
        Shape::Enum { tag: Some(_), .. } => {}
        Shape::Enum { .. } if before.keys().eq(after.keys()) && written.is_some() => {}
        Shape::Map { .. } if written.is_some() => {}
        Shape::Any if (written.is_some() || is_data) && !after.keys().any(|key| key.starts_with('$')) => {}
        _ => return None,
    }
    let gone = before.keys().filter(|&key| !after.contains_key(key)).map(|key| (key.clone(), None));
    let changed =
        after.iter().filter(|&(key, live)| before.get(key) != Some(live)).map(|(key, &live)| (key.clone(), Some(live)));
    let member = |(key, live): (Cow<'a, str>, Option<Json<'a>>)| {
        let part = catalog.part(shape, Some(sides.live), &key);
        let spelled =
            part.zip(written).and_then(|(part, written)| part.name_in(written)).map_or(key.clone(), Cow::Borrowed);
        let loaded = before.get(&key).copied();
        let sides = live.map(|live| Sides {
            written: loaded.and(written).and_then(|written| written.get(&spelled)),
            loaded: loaded.unwrap_or(Json::NULL),
            live,
            skipped,
        });
        Differing { key: spelled, shape: part.map_or(&Shape::Any, |Part { shape, .. }| shape), sides }
    };
    Some(gone.chain(changed).map(member).collect())
}

/// Tells each field under `field` that must be set, or with no value removed.
pub(super) fn changes(
    catalog: &Catalog,
    shape: &Shape,
    sides: Sides,
    field: FieldPath,
    is_data: bool,
    emit: &mut dyn FnMut(FieldPath, Option<JsonBuf>),
) {
    let Some(members) = differing(catalog, shape, sides, is_data) else {
        return emit(field, Some(patched(catalog, shape, sides)));
    };
    for Differing { key, shape, sides } in members {
        match sides {
            Some(sides) => changes(catalog, shape, sides, field.join(key), false, emit),
            None => emit(field.join(key), None),
        }
    }
}

/// The text that loads as the live value, and is as near to the written one as can be.
fn patched(catalog: &Catalog, shape: &Shape, sides: Sides) -> JsonBuf {
    let Sides { written: Some(written), loaded, live, .. } = sides else { return sides.live.to_buf() };
    if loaded == live {
        return written.to_buf();
    }
    if let Some(members) = differing(catalog, shape, sides, false) {
        let value = |member: &Differing| member.sides.map(|sides| patched(catalog, member.shape, sides));
        let mut values: FxHashMap<_, _> = members.iter().map(|member| (&*member.key, (value(member), false))).collect();
        return JsonBuf::write(|out| {
            let mut object = out.object();
            for (key, own) in written.members().filter_map(|(key, value)| Some((key.as_str()?, value))) {
                let new = values
                    .get_mut(&*key)
                    .map(|(value, is_done)| (*is_done = true, value.as_ref().map(JsonBuf::as_json)).1);
                if let Some(value) = new.unwrap_or(Some(own)) {
                    object.member(&key).json(value);
                }
            }
            for member in &members {
                if let Some((Some(value), false)) = values.get(&*member.key) {
                    object.member(&member.key).verbatim(value);
                }
            }
        });
    }
    let are_arrays = [written, loaded, live].iter().all(|side| side.kind() == Kind::Array);
    match (catalog.bare(shape), written.kind()) {
        // A file that has bare ids or plain paths keeps to them.
        (Shape::Node, Kind::Number) => match Address::from_reference(live) {
            Some(address) if address.ids().len() > 1 => live.to_buf(),
            address => address.map_or((-1).into(), |address| address.to_json()),
        },
        (Shape::Asset { .. }, Kind::String) => live.get("$asset").unwrap_or(live).to_buf(),
        (Shape::Set(item), _) if are_arrays => patched_set(catalog, item, written, loaded, live),
        (shape, _) if are_arrays => patched_list(catalog, shape, written, sides),
        _ => live.to_buf(),
    }
}

/// Each live item takes the text of the loaded item that it equals, or else of the one after its neighbour's.
/// Items that could not be loaded stay, after the others.
fn patched_list(catalog: &Catalog, shape: &Shape, written: Json, sides: Sides) -> JsonBuf {
    let Sides { loaded, live, skipped, .. } = sides;
    let count = loaded.items().count();
    let has_more = written.items().count() > count;
    let skipped: FxHashSet<_> = skipped.iter().filter(|_| has_more).map(JsonBuf::as_json).collect();
    let (unread, mut read): (Vec<_>, Vec<_>) =
        written.items().partition(|item| has_more && skipped.contains(&item.to_inline().as_json()));
    if read.len() != count {
        read.clear();
    }
    let mut old: Vec<_> = read.into_iter().zip(loaded.items()).enumerate().map(Some).collect();
    let live: Vec<_> = live.items().collect();
    let in_place = |(index, &item)| old.get_mut::<usize>(index)?.take_if(|(_, (_, loaded))| *loaded == item);
    let mut pairs: Vec<_> = live.iter().enumerate().map(in_place).collect();
    if matches!(shape, Shape::List(_)) {
        let mut by_value: FxHashMap<Json, Vec<usize>> = FxHashMap::default();
        old.iter().flatten().rev().for_each(|&(index, (_, loaded))| by_value.entry(loaded).or_default().push(index));
        for (pair, item) in pairs.iter_mut().zip(&live).filter(|(pair, _)| pair.is_none()) {
            *pair = by_value.get_mut(item).and_then(Vec::pop).and_then(|index| old[index].take());
        }
    }
    JsonBuf::write(|out| {
        let (mut array, mut next) = (out.array(), 0);
        for (index, (pair, live)) in pairs.into_iter().zip(live).enumerate() {
            let pair = pair.or_else(|| old.get_mut(next)?.take()).inspect(|(index, _)| next = index + 1);
            let (written, loaded) = pair.map(|(_, texts)| texts).unzip();
            let sides = Sides { written, loaded: loaded.unwrap_or(Json::NULL), live, ..sides };
            let item = catalog.part(shape, None, &index.to_string()).map_or(&Shape::Any, |part| part.shape);
            array.item().json(patched(catalog, item, sides).as_json());
        }
        unread.into_iter().for_each(|item| array.item().json(item));
    })
}

/// A set is saved sorted, so its items are matched with the file's by what they say, not by their place.
fn patched_set(catalog: &Catalog, shape: &Shape, written: Json, loaded: Json, live: Json) -> JsonBuf {
    let plain = |item: Json| catalog.marked(shape, catalog.canonical(shape, item).as_json());
    let [before, after] = [loaded, live].map(|set| set.items().map(plain).collect::<FxHashSet<_>>());
    let own: Vec<_> = written.items().map(|item| (plain(item), item)).collect();
    let matched: FxHashSet<_> = own.iter().map(|(plain, _)| plain).collect();
    if before.difference(&after).any(|gone| !matched.contains(gone)) {
        return live.to_buf();
    }
    let kept = own.iter().filter(|(plain, _)| after.contains(plain) || !before.contains(plain)).map(|&(_, item)| item);
    JsonBuf::array(kept.chain(live.items().filter(|&item| !before.contains(&plain(item)))))
}
