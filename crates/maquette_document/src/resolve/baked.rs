//! Baked scenes: a flattened scene in binary.
//!
//! After the header, all is postcard: a [`Head`], then a [`Record`] for each node in hierarchy order, each followed by
//! its ids and the parts of its pose. Values stay JSON, each distinct one stored once, so they describe themselves and
//! are decoded by the code that decodes a text file.

use std::sync::Arc;

use glam::Vec3;
use postcard::{Deserializer, de_flavors::Slice};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Flat, Resolved, flat::FlatNode, home::Home};
use crate::{
    id::{Address, NodeId},
    json::{Json, JsonBuf, Kind, Style},
    limits::{Limit, MAX_DEPTH, MAX_FILE_BYTES, MAX_NODES},
    pose::Pose,
    text::{Document, Flags, Index, Layout, Node, Refusal, Span},
};

/// No text starts so, and a tool that changes line ends would spoil it.
const MAGIC: &[u8; 8] = b"\x89MAQ\r\n\x1a\n";
const VERSION: u32 = 1;
/// The flags that a record keeps.
const KEPT: Flags = Flags::POSE.union(Flags::ENABLED).union(Flags::DISABLED);

/// A value's place in the table, from 1; 0 is none.
type ValueId = u32;

#[derive(Serialize, Deserialize)]
struct Head<'a> {
    /// All values, one after another.
    text: &'a str,
    lengths: Vec<u32>,
    name: &'a str,
    nodes: u32,
    main: Option<(u32, u32)>,
    aliases: Vec<(Vec<u64>, u32)>,
    homes: Vec<StoredHome>,
}

#[derive(Serialize, Deserialize)]
struct StoredHome {
    node: u32,
    field: Vec<String>,
    scope: Vec<u64>,
    file: ValueId,
}

#[derive(Serialize, Deserialize)]
struct Record {
    depth: u32,
    /// Type, name, props and components.
    values: [ValueId; 4],
    flags: u16,
    /// The length of the node's address.
    ids: u32,
}

/// Whether a file's bytes are a baked scene, whole or not.
pub(crate) fn is_baked(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC[..4])
}

#[derive(Default)]
struct Values {
    text: String,
    lengths: Vec<u32>,
    known: FxHashMap<String, ValueId>,
}

impl Values {
    fn add(&mut self, value: Option<Json>) -> ValueId {
        let Some(value) = value else { return 0 };
        let start = self.text.len();
        Style::COMPACT.inline(&mut self.text, value);
        if let Some(&id) = self.known.get(&self.text[start..]) {
            self.text.truncate(start);
            return id;
        }
        self.lengths.push((self.text.len() - start) as u32);
        self.known.insert(self.text[start..].to_owned(), self.lengths.len() as u32);
        self.lengths.len() as u32
    }
}

fn put(out: &mut Vec<u8>, value: &impl Serialize) {
    // Only a sequence of unknown length can fail, and there is none.
    *out = postcard::to_extend(value, std::mem::take(out)).unwrap_or_default();
}

fn numbers(address: &Address) -> Vec<u64> {
    address.ids().iter().map(|id| id.get()).collect()
}

impl Resolved {
    /// The scene in binary, with its prefabs expanded, for [`Document::from_bytes`] to read at the same relative path.
    ///
    /// No defaults are filled in, so the game's types need not be known, and may change afterwards.
    pub fn bake(&self) -> Result<Vec<u8>, Limit> {
        let flat = Flat::for_baking(self)?;
        let (mut values, mut body, mut depths) = (Values::default(), Vec::new(), vec![0]);
        for FlatNode { node, address, parent, .. } in flat.nodes.iter().skip(1) {
            let depth = depths[*parent as usize];
            depths.push(depth + 1);
            let [kind, name, props, components] = node.values();
            // A prefab that is missing stays a placeholder, under its path.
            let missing = node.prefab().map(|path| JsonBuf::string(&path));
            let own = missing
                .as_ref()
                .map_or([kind, name, props, components], |path| [Some(path.as_json()), name, props, None]);
            let (values, flags) = (own.map(|value| values.add(value)), (node.index.flags & KEPT).bits());
            put(&mut body, &Record { depth, values, flags, ids: address.ids().len() as u32 });
            address.ids().iter().for_each(|id| put(&mut body, &id.get()));
            node.written_parts().for_each(|(_, part)| put(&mut body, &part.to_array()));
        }
        let homes = flat.homes.iter().map(|home| StoredHome {
            node: home.node,
            field: home.field.segments().to_vec(),
            scope: numbers(&home.scope),
            file: values.add(Some(JsonBuf::string(&home.file).as_json())),
        });
        let head = Head {
            homes: homes.collect(),
            text: &values.text,
            lengths: values.lengths,
            name: &self.document().name().unwrap_or_default(),
            nodes: flat.nodes.len() as u32 - 1,
            main: flat.main,
            aliases: flat.aliases.iter().map(|(alias, node)| (numbers(alias), *node)).collect(),
        };
        let mut payload = Vec::new();
        put(&mut payload, &head);
        payload.append(&mut body);
        let file = [MAGIC, &VERSION.to_le_bytes()[..], &xxh3_64(&payload).to_le_bytes(), &payload].concat();
        if file.len() > MAX_FILE_BYTES { Err(Limit::FileSize) } else { Ok(file) }
    }
}

/// Reads a baked file as a document with one hidden node, which inherits all the others.
pub(crate) fn read_baked(bytes: &[u8]) -> Result<Document, Refusal> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Limit::FileSize.into());
    }
    let (version, rest) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or(Refusal::DamagedBake)?;
    let version = u32::from_le_bytes(*version);
    if version > VERSION {
        return Err(Refusal::NewerVersion { found: version.to_string(), known: VERSION });
    }
    let intact = |&(sum, payload): &(&[u8; 8], &[u8])| version > 0 && u64::from_le_bytes(*sum) == xxh3_64(payload);
    let (_, payload) = rest.split_first_chunk().filter(intact).ok_or(Refusal::DamagedBake)?;
    read_payload(Reader(Deserializer::from_bytes(payload)), payload.len()).ok_or(Refusal::DamagedBake)
}

struct Reader<'a>(Deserializer<'a, Slice<'a>>);

impl<'a> Reader<'a> {
    #[inline]
    fn next<T: Deserialize<'a>>(&mut self) -> Option<T> {
        T::deserialize(&mut self.0).ok()
    }
}

fn address_of(numbers: Vec<u64>) -> Option<Address> {
    numbers.into_iter().map(NodeId::new).collect()
}

/// The checksum only catches accidents, so nothing in the payload is trusted.
fn read_payload(mut reader: Reader, len: usize) -> Option<Document> {
    let head: Head = reader.next()?;
    let count = Some(head.nodes as usize).filter(|&count| count <= MAX_NODES.min(len / 7))?;
    let mut spans = Vec::with_capacity(head.lengths.len() + 1);
    spans.push((Span::default(), Kind::Null));
    let mut end = 0usize;
    for length in head.lengths {
        let range = end..end.checked_add(length as usize)?;
        end = range.end;
        spans.push((Span::new(range.clone()), Json::checked(head.text.get(range)?)?.kind()));
    }
    let span = |id: ValueId, kind: Option<Kind>| {
        spans.get(id as usize).filter(|(_, own)| id == 0 || kind.is_none_or(|kind| kind == *own)).map(|(span, _)| *span)
    };

    let buffer = Arc::new(head.text.to_owned());
    let mut nodes = Vec::with_capacity(count + 1);
    let flat_node = |index, address, parent| {
        let node = Node { buffer: buffer.clone(), index };
        FlatNode { node, layout: Layout::List, address, derived_in: None, parent, end: count as u32 + 1 }
    };
    nodes.push(flat_node(Index { flags: Flags::BAKED, ..Index::default() }, Address::default(), 0));
    let (mut open, mut height) = (vec![0u32], 0);
    for place in 1..=count as u32 {
        let record: Record = reader.next()?;
        let depth = Some(record.depth as usize).filter(|&depth| depth < open.len().min(MAX_DEPTH))?;
        open.drain(depth + 1..).for_each(|done| nodes[done as usize].end = place);
        let mut ids = (0..record.ids).map(|_| NodeId::new(reader.next()?));
        let address = if record.ids == 1 { Address::from(ids.next()??) } else { ids.collect::<Option<_>>()? };
        let [type_key, name, props, components] = record.values;
        let mut index = Index {
            type_key: span(type_key, Some(Kind::String))?,
            name: span(name, Some(Kind::String))?,
            props: span(props, None)?,
            components: span(components, Some(Kind::Array))?,
            id: *address.ids().last()?,
            flags: Flags::from_bits_retain(record.flags) & KEPT | Flags::BAKED,
            pose: Pose::IDENTITY,
            ..Index::default()
        };
        for (part, flag) in index.pose.parts_mut().into_iter().zip(Flags::PARTS) {
            if index.flags.contains(flag) {
                *part = Vec3::new(reader.next()?, reader.next()?, reader.next()?);
            }
        }
        nodes.push(flat_node(index, address, open[depth]));
        open.push(place);
        height = height.max(depth + 1);
    }

    let node = |index: u32| Some(index).filter(|index| (1..=head.nodes).contains(index));
    let aliases = head.aliases.into_iter().map(|(alias, index)| address_of(alias).zip(node(index)));
    let mut files: FxHashMap<ValueId, Arc<str>> = FxHashMap::default();
    let homes = head.homes.into_iter().map(|home| {
        let Span { start, end } = span(home.file, Some(Kind::String))?;
        let path = Json::trusted(&buffer[start as usize..end as usize]).as_str()?;
        let file = files.entry(home.file).or_insert_with(|| path.into()).clone();
        let field = home.field.into_iter().collect();
        Some(Home { node: node(home.node)?, field, scope: address_of(home.scope)?, file })
    });
    let main = head.main.filter(|&(index, level)| node(index).is_some() && level < u32::MAX / 2);
    let mut flat = Flat::new(nodes, aliases.collect::<Option<_>>()?, main, height);
    flat.homes = homes.collect::<Option<Vec<_>>>().filter(|homes| homes.is_sorted_by_key(|home| home.node))?;

    let id = (0..).map(|less| NodeId::from_bits(u64::MAX - less, 53)).find(|&id| !flat.has_id(id))?;
    let text = format!(r#"{{"scene": {}, "root": {{"id": {id}}}}}"#, JsonBuf::string(head.name));
    Some(Document { baked: Some(Arc::new(flat)), ..Document::from_string(text).ok()? })
}

impl Node {
    /// This node with text of its own. A baked one has only its values.
    pub(super) fn unbaked(&self) -> Option<Node> {
        let text = JsonBuf::write(|out| {
            let mut object = out.object();
            for (key, value) in ["type", "name", "props", "components"].into_iter().zip(self.values()) {
                value.inspect(|&value| object.member(key).json(value));
            }
            if self.has(Flags::ENABLED | Flags::DISABLED) {
                object.member("enabled").bool(self.enabled());
            }
            if self.has(Flags::POSE) {
                let mut transform = object.member("transform").object();
                self.written_parts().for_each(|(key, part)| transform.member(key).floats(&part.to_array()));
            }
        });
        self.with_text(text.to_string(), Layout::List).ok()
    }
}
