//! Nodes as diff and merge compare them: by meaning, under today's names, and apart from their layout.

use std::{borrow::Cow, cell::RefCell, sync::Arc};

use rustc_hash::FxHashMap;

use crate::{
    asset_path::Origin,
    catalog::{Catalog, Seen},
    field::FieldPath,
    id::{Address, NodeId},
    json::{Json, JsonBuf, Kind},
    resolve::{Flat, Library},
    text::{Document, Flags, Layout, Node, Slot, component_parts},
};

/// The members of an object, or the components of a node, by name.
pub(super) type Entries<'a> = Vec<(Cow<'a, str>, Json<'a>)>;

/// What turns former names into today's, in the keys of overrides too.
pub(super) struct Names<'a> {
    pub catalog: Arc<Catalog>,
    library: &'a Library,
    origin: &'a Origin,
    flats: RefCell<FxHashMap<String, Option<Arc<Flat>>>>,
}

impl<'a> Names<'a> {
    pub fn new(library: &'a Library, origin: &'a Origin) -> Self {
        Self { catalog: library.catalog(), library, origin, flats: RefCell::default() }
    }

    /// The prefab that `node` is an instance of, if it can be read.
    pub fn flat(&self, node: &Node) -> Option<Arc<Flat>> {
        let path = node.prefab()?;
        let read = || self.library.flat(self.origin, &path).ok();
        self.flats.borrow_mut().entry(path.to_string()).or_insert_with(read).clone()
    }

    /// The node at `slot`, with today's names.
    pub fn view<'d>(&self, document: &'d Document, slot: Slot) -> View<'d> {
        let written = document.node(slot);
        let flat = written.has(Flags::OVERRIDES).then(|| self.flat(written)).flatten();
        let modern = self.catalog.rewrite(written, document.layout, flat.as_deref(), Seen::renaming);
        View { document, slot, node: modern.unwrap_or_else(|_| written.clone()) }
    }

    /// `field` of `node`, or of the node at `inner` of that instance, with today's names.
    pub fn modern_path(&self, node: &Node, inner: &Address, field: &FieldPath) -> FieldPath {
        let flat = self.flat(node);
        let inherited = flat.as_ref().and_then(|flat| flat.nodes.get(flat.find(inner.ids())? as usize));
        self.catalog.canonical_path(inherited.map_or(node, |inherited| &inherited.node), field)
    }

    /// Whether two nodes mean the same, wherever they are in their hierarchies.
    pub fn same(&self, (a, a_slot): (&Document, Slot), (b, b_slot): (&Document, Slot)) -> bool {
        let (a, b) = (self.view(a, a_slot), self.view(b, b_slot));
        let mut same = true;
        differences([a.members(), b.members()], true, &mut |_, _| same = false);
        same
    }
}

/// A node of a document, with today's names.
pub(super) struct View<'a> {
    document: &'a Document,
    slot: Slot,
    pub node: Node,
}

impl View<'_> {
    pub fn members(&self) -> Entries<'_> {
        data_members(self.document, self.slot, &self.node)
    }

    /// Whether the file uses a former name in this node.
    pub fn has_former_names(&self) -> bool {
        !Arc::ptr_eq(&self.node.buffer, &self.document.node(self.slot).buffer)
    }

    /// `field` with the names that the file uses. Renaming moves no entry, so they are found by their places.
    pub fn spell(&self, field: &FieldPath) -> FieldPath {
        if !self.has_former_names() {
            return field.clone();
        }
        let mut spelled = field.prefix(1);
        for (len, segment) in field.segments().iter().enumerate().skip(1) {
            let keys = |node: &Node, path: &FieldPath| -> Vec<String> {
                let entries = entries(path, node.get(path), true).unwrap_or_default();
                entries.into_iter().map(|(key, _)| key.into_owned()).collect()
            };
            let place = keys(&self.node, &field.prefix(len)).iter().rposition(|key| key == segment);
            let written = keys(self.document.node(self.slot), &spelled);
            spelled = spelled.join(place.and_then(|place| written.get(place)).unwrap_or(segment));
        }
        spelled
    }
}

/// The members of `node`, which stands at `slot`, but for its id, its place and the scene's conflicts.
pub(super) fn data_members<'a>(document: &Document, slot: Slot, node: &'a Node) -> Entries<'a> {
    let is_data = |key: &str| match key {
        "under" => node.under().is_none(),
        "conflicts" => slot != document.header(),
        key => !document.layout.is_structure(key),
    };
    named(node.members()).filter(|(key, _)| is_data(key)).collect()
}

/// The members of the file itself, under the keys that a file of `layout` has for them.
pub(super) fn file_members(document: &Document, layout: Layout) -> Entries<'_> {
    let own = document.layout;
    let is_data = |key: &str| own != Layout::Bare && key != own.nodes_key() && key != "conflicts";
    let translated = |key| match key {
        key if key == own.name_key() => Cow::Borrowed(layout.name_key()),
        key if key == layout.name_key() => Cow::Borrowed(own.name_key()),
        key => key,
    };
    named(document.members()).filter(|(key, _)| is_data(key)).map(|(key, value)| (translated(key), value)).collect()
}

pub(super) fn named<'a>(
    members: impl Iterator<Item = (Json<'a>, Json<'a>)>,
) -> impl Iterator<Item = (Cow<'a, str>, Json<'a>)> {
    members.map(|(key, value)| (key.as_str().unwrap_or(Cow::Borrowed(key.text())), value))
}

pub(super) fn to_object(entries: &Entries) -> JsonBuf {
    JsonBuf::object(entries.iter().map(|(key, value)| (&**key, *value)))
}

/// Whether two nodes have the same text but for its spacing, and for an id that an edit has written in one.
#[inline]
pub(super) fn same_text(a: &Node, b: &Node) -> bool {
    let differ_in_id = a.has(Flags::ID_MEMBER) != b.has(Flags::ID_MEMBER);
    let [a, b] = [a, b].map(|node| if differ_in_id { after_id(node) } else { node.object_halves() });
    a.into_iter().zip(b).all(|(a, b)| a == b || same_tokens(a.as_bytes(), b.as_bytes()))
}

/// A node's text after its brace, and after its id if that comes first.
fn after_id(node: &Node) -> [&str; 2] {
    let [head, tail] = node.object_halves();
    let key = if node.has(Flags::IN_LIST) { Layout::List } else { Layout::Tree }.id_key();
    let members = head.get(1..).unwrap_or_default().trim_ascii_start();
    let value = || members.strip_prefix('"')?.strip_prefix(key)?.strip_prefix("\":");
    let rest = || Some(value().filter(|_| node.has(Flags::ID_VALID))?.split_once(',')?.1);
    [rest().unwrap_or(members), tail]
}

/// Whether two stretches of JSON text differ only in the space between their tokens.
fn same_tokens(mut a: &[u8], mut b: &[u8]) -> bool {
    let (mut in_string, mut escaped) = (false, false);
    loop {
        if !in_string {
            (a, b) = (a.trim_ascii_start(), b.trim_ascii_start());
        }
        let ([byte, a_rest @ ..], [other, b_rest @ ..]) = (a, b) else { return a.is_empty() && b.is_empty() };
        if byte != other {
            return false;
        }
        in_string ^= *byte == b'"' && !escaped;
        escaped = *byte == b'\\' && !escaped;
        (a, b) = (a_rest, b_rest);
    }
}

pub(super) fn same(a: Option<Json>, b: Option<Json>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| a.same_as(b))
}

/// The parts of the value at `path` that are compared one by one; `None` if it counts as a whole.
fn entries<'a>(path: &FieldPath, value: Option<Json<'a>>, in_node: bool) -> Option<Entries<'a>> {
    let member = (in_node && path.segments().len() == 1).then(|| path.member());
    let Some(value) = value else {
        return matches!(member, Some("transform" | "props" | "components" | "overrides")).then(Vec::new);
    };
    match (member, value.kind()) {
        (Some("components"), Kind::Array) => Some(value.items().filter_map(component_parts).collect()),
        (Some("components"), _) => None,
        (_, Kind::Object) => {
            let members: Entries = named(value.members()).collect();
            members.iter().all(|(key, _)| !matches!(&**key, "$node" | "$asset" | "$removed")).then_some(members)
        }
        _ => None,
    }
}

/// What a list of components holds besides one `data` for each `type`.
fn beside_components(list: Option<Json>) -> JsonBuf {
    let items: Vec<_> = list.into_iter().flat_map(Json::items).map(|item| (component_parts(item), item)).collect();
    let last: FxHashMap<_, _> =
        items.iter().enumerate().filter_map(|(index, (parts, _))| Some((&parts.as_ref()?.0, index))).collect();
    JsonBuf::write(|out| {
        let mut array = out.array();
        for (index, (parts, item)) in items.iter().enumerate() {
            let rest: Entries = named(item.members()).filter(|(key, _)| key != "data").collect();
            match parts {
                Some((key, _)) if last.get(key) == Some(&index) && rest.len() == 1 => {}
                Some((key, _)) if last.get(key) == Some(&index) => array.item().verbatim(&to_object(&rest)),
                _ => array.item().json(*item),
            }
        }
    })
}

/// One name, and its value in each version.
pub(super) type Row<'a, const N: usize> = (Cow<'a, str>, [Option<Json<'a>>; N]);

/// Lines entries up by name, in the order of the last version. Of equal names, the last counts.
pub(super) fn align<'a, const N: usize>(versions: [Entries<'a>; N]) -> Vec<Row<'a, N>> {
    let (mut rows, mut places) = (Vec::<Row<N>>::new(), FxHashMap::default());
    for (version, entries) in versions.into_iter().enumerate().rev() {
        for (key, value) in entries {
            let place = *places.entry(key.clone()).or_insert(rows.len());
            if place == rows.len() {
                rows.push((key, [None; N]));
            }
            rows[place].1[version] = Some(value);
        }
    }
    rows
}

/// The parts of the versions of one value, lined up; `None` if it counts as a whole.
///
/// Of three versions the first is the base, which may lack what both others added.
pub(super) fn split<'a, const N: usize>(
    path: &FieldPath,
    values: [Option<Json<'a>>; N],
    in_node: bool,
) -> Option<Vec<Row<'a, N>>> {
    let mut versions = [const { Vec::new() }; N];
    for (version, value) in values.into_iter().enumerate() {
        if value.is_some() || version + 2 >= N {
            versions[version] = entries(path, value, in_node)?;
        }
    }
    if in_node && path.segments() == ["components"] {
        let rests = values.map(beside_components);
        rests.windows(2).all(|pair| pair[0].as_json().same_as(pair[1].as_json())).then_some(())?;
    }
    Some(align(versions))
}

type Report<'r, 'a> = &'r mut dyn FnMut(FieldPath, [Option<Json<'a>>; 2]);

/// Reports each innermost field that differs between the members of two nodes or files.
pub(super) fn differences<'a>(members: [Entries<'a>; 2], in_node: bool, report: Report<'_, 'a>) {
    fn descend<'a>(outer: &FieldPath, rows: Vec<Row<'a, 2>>, in_node: bool, report: Report<'_, 'a>) {
        for (key, values) in rows.into_iter().filter(|(_, [old, new])| !same(*old, *new)) {
            let path = outer.join(key);
            match split(&path, values, in_node) {
                Some(rows) => descend(&path, rows, in_node, report),
                None => report(path, values),
            }
        }
    }
    descend(&FieldPath::default(), align(members), in_node, report);
}

impl Document {
    /// Whether both files have the same bytes.
    pub(super) fn has_text_of(&self, other: &Document) -> bool {
        fn pieces(document: &Document) -> impl Iterator<Item = ([&str; 2], usize)> {
            document.written.subtree(Slot::FILE).map(|(slot, depth)| {
                let node = document.node(slot);
                (node.halves().map(|half| &node.buffer[half]), depth)
            })
        }
        self.totals.bytes == other.totals.bytes && pieces(self).eq(pieces(other))
    }

    /// What the file calls the node at `inner` of the instance at `slot`.
    pub(super) fn address_of(&self, slot: Slot, inner: &[NodeId]) -> Address {
        let is_shared = !inner.is_empty() && self.is_variant_root(slot) && self.node(slot).has(Flags::PREFAB);
        (!is_shared).then_some(self.node(slot).id()).iter().chain(inner).copied().collect()
    }

    /// The parent that the file gives a node, though that may be inherited or missing; `None` at the top level.
    pub(super) fn parent_address(&self, slot: Slot) -> Option<Address> {
        let under = self.node(slot).under().unwrap_or_default();
        let parent = self.tree.parent(slot)?.node().map(|parent| self.address_of(parent, under.ids()));
        parent.or_else(|| self.lost_parent(slot).map(Address::from))
    }
}

/// A reference to a parent, or `null` for the top level.
pub(super) fn reference(address: Option<Address>) -> JsonBuf {
    address.map_or_else(JsonBuf::null, |address| address.to_reference())
}
