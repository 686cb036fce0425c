//! A scene file, held so that it can be written back byte for byte.

use std::{borrow::Cow, collections::VecDeque, convert::Infallible, fmt, io, ops::Range, str::FromStr, sync::Arc};

use rustc_hash::FxHashMap;
use uuid::Uuid;

use super::{
    Flags, Node, ReadError, Refusal, SceneWriter,
    forest::{Forest, Slot},
    read::read_file,
};
use crate::{
    id::NodeId,
    json::{Json, JsonBuf, Style},
    resolve::{Flat, is_baked, read_baked},
};

/// How a file arranges its nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One `root`, with `children` nested inside their parents.
    Tree,
    /// A flat array of `entities`, each naming its parent.
    List,
    /// A tree's root alone, with no file around it.
    Bare,
}

impl Layout {
    /// The `version` that this build writes, and the latest that it reads.
    pub fn version(self) -> u32 {
        if self == Self::List { 1 } else { 2 }
    }

    /// The member of a node that holds its id.
    pub fn id_key(self) -> &'static str {
        if self == Self::List { "fileLocalId" } else { "id" }
    }

    /// The member of a node that holds its place in the hierarchy.
    pub fn hierarchy_key(self) -> &'static str {
        if self == Self::List { "parentFileLocalId" } else { "children" }
    }

    /// The member of the file that holds the nodes.
    pub fn nodes_key(self) -> &'static str {
        if self == Self::List { "entities" } else { "root" }
    }

    /// The member of the file that holds the scene's name.
    pub fn name_key(self) -> &'static str {
        if self == Self::List { "name" } else { "scene" }
    }

    /// Whether `key` is a member that only this layout's structure may use.
    pub fn is_structure(self, key: &str) -> bool {
        key == self.id_key() || key == self.hierarchy_key()
    }
}

/// A scene file as it is written. [`Resolved`](crate::Resolved) gives it meaning and edits it.
///
/// Parse one with [`str::parse`] or [`Document::from_bytes`]. Cloning copies the index, not the text.
#[derive(Clone)]
pub struct Document {
    pub(crate) layout: Layout,
    pub(crate) style: Style,
    /// The file's own text, then every node that it has ever had.
    pub(crate) nodes: Vec<Node>,
    /// Whether each slot is part of the file now.
    pub(crate) alive: Vec<bool>,
    /// How the text nests. In a list, all is a child of the file.
    pub(crate) written: Forest,
    /// The hierarchy, with damage repaired and without junk.
    pub(crate) tree: Forest,
    /// Never decreases along a list, so that two different ranks tell which entity comes first.
    pub(crate) ranks: Vec<u32>,
    /// One node for each id.
    pub(crate) by_id: FxHashMap<NodeId, Slot>,
    /// The other nodes of ids that several share.
    pub(crate) shared_ids: FxHashMap<NodeId, Vec<Slot>>,
    /// Sorted: each entity that was ever put at the top level because its parent was missing or made a loop.
    pub(crate) strays: Vec<Slot>,
    pub(crate) totals: Totals,
    /// The nodes of a baked file. The text then has one hidden node, which inherits them.
    pub(crate) baked: Option<Arc<Flat>>,
}

/// Sums over the slots that are alive.
#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub nodes: usize,
    pub bytes: usize,
    pub without_id: usize,
    pub damaged: usize,
    pub instances: usize,
}

impl Document {
    /// A new scene with a fresh GUID: a tree has a root of the same name, and a list is empty.
    pub fn new(name: &str, layout: Layout) -> Result<Self, ReadError> {
        let mut writer = SceneWriter::new_scene(name, layout);
        if layout != Layout::List {
            writer.node(0, NodeId::from(0), None);
            writer.member("type", JsonBuf::string("Node").as_json());
            writer.member("name", JsonBuf::string(name).as_json());
        }
        Self::from_string(writer.finish())
    }

    /// Reads a file's bytes: UTF-8, UTF-16 with a BOM, or a [baked](crate::Resolved::bake) scene.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, ReadError> {
        if is_baked(&bytes) { Ok(read_baked(&bytes)?) } else { Self::from_string(decode(bytes)?) }
    }

    /// Reads a file's text without copying it.
    pub fn from_string(text: String) -> Result<Self, ReadError> {
        let style = Style::of(&text);
        Ok(Self::from_pieces(read_file(text)?, style)?)
    }

    /// The layout that the file came in, and is saved in.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Whether the file was baked. Such a scene loads like any other, but has no text to show or to save.
    pub fn is_baked(&self) -> bool {
        self.baked.is_some()
    }

    /// Whether a file that starts with these bytes is baked, whole or not. Four are enough to tell.
    pub fn is_baked_bytes(bytes: &[u8]) -> bool {
        is_baked(bytes)
    }

    /// The number of nodes that the file holds, without those of its prefabs.
    pub fn node_count(&self) -> usize {
        self.baked.as_ref().map_or(self.totals.nodes, |flat| flat.nodes.len() - 1)
    }

    /// Whether every node has its id written. The first edit sees to that.
    pub fn has_ids(&self) -> bool {
        self.totals.without_id == 0
    }

    /// The nodes written in the file, in hierarchy order.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.slots().map(|slot| self.node(slot))
    }

    /// The file's own members, with its nodes shown as `[]`. A bare node's are those of the node.
    pub fn members(&self) -> impl Iterator<Item = (Json<'_>, Json<'_>)> {
        self.node(self.header()).members()
    }

    /// The last member of the file with this key.
    pub fn member(&self, key: &str) -> Option<Json<'_>> {
        self.node(self.header()).member(key)
    }

    /// The scene's name.
    pub fn name(&self) -> Option<Cow<'_, str>> {
        self.member(if self.layout == Layout::Bare { "name" } else { self.layout.name_key() })?.as_str()
    }

    /// The file's `sceneGuid`.
    pub fn guid(&self) -> Option<Uuid> {
        self.member("sceneGuid")?.as_str()?.parse().ok()
    }

    /// The slot whose members are the file's.
    pub(crate) fn header(&self) -> Slot {
        self.tree.first(Slot::FILE).filter(|_| self.layout == Layout::Bare).unwrap_or(Slot::FILE)
    }

    #[inline]
    pub(crate) fn node(&self, slot: Slot) -> &Node {
        &self.nodes[slot.index()]
    }

    #[inline]
    pub(crate) fn is_node(&self, slot: Slot) -> bool {
        slot != Slot::FILE && self.alive.get(slot.index()) == Some(&true) && !self.node(slot).has(Flags::JUNK)
    }

    /// The slots of the nodes, in hierarchy order.
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.tree.subtree(Slot::FILE).skip(1).map(|(slot, _)| slot)
    }

    /// The slots of the nodes that have one of `flags`, in no useful order.
    pub(crate) fn slots_with(&self, flags: Flags) -> impl Iterator<Item = Slot> {
        let len = if flags == Flags::PREFAB && self.totals.instances == 0 { 0 } else { self.nodes.len() as u32 };
        (1..len).map(Slot).filter(move |&slot| self.node(slot).has(flags) && self.is_node(slot))
    }

    /// Whether an instance at `slot` would make this file a variant.
    #[inline]
    pub(crate) fn is_variant_root(&self, slot: Slot) -> bool {
        self.layout != Layout::List && self.tree.first(Slot::FILE) == Some(slot)
    }

    /// Matches this document's nodes with those of `other` that have the same id. Nodes that share one pair off in
    /// hierarchy order. Gives all of `other`'s in hierarchy order, then those that only this one has.
    pub(crate) fn pair_by_id(&self, other: &Document) -> Vec<(Option<Slot>, Option<Slot>)> {
        let mut shared: FxHashMap<NodeId, VecDeque<Slot>> = FxHashMap::default();
        if !self.shared_ids.is_empty() {
            let sharing = self.slots().filter(|&slot| self.shared_ids.contains_key(&self.node(slot).id()));
            sharing.for_each(|slot| shared.entry(self.node(slot).id()).or_default().push_back(slot));
        }
        let mut taken = vec![false; self.nodes.len()];
        let mut pair = |slot| {
            let id = other.node(slot).id();
            let own = self.slot_of(id).or_else(|| shared.get_mut(&id)?.pop_front());
            (own.filter(|own| !std::mem::replace(&mut taken[own.index()], true)), Some(slot))
        };
        let mut pairs: Vec<_> = other.slots().map(&mut pair).collect();
        pairs.extend(self.slots().filter(|slot| !taken[slot.index()]).map(|slot| (Some(slot), None)));
        pairs
    }

    /// The node with this id, unless several share it.
    #[inline]
    pub(crate) fn slot_of(&self, id: NodeId) -> Option<Slot> {
        self.by_id.get(&id).copied().filter(|_| self.shared_ids.is_empty() || !self.shared_ids.contains_key(&id))
    }

    /// Visits the text in order: each half of each slot, and with `None`, the commas between siblings.
    fn halves<E>(&self, mut visit: impl FnMut(Option<(Slot, Range<usize>)>) -> Result<(), E>) -> Result<(), E> {
        let mut slot = Slot::FILE;
        loop {
            let [head, _] = self.node(slot).halves();
            visit(Some((slot, head)))?;
            if let Some(first) = self.written.first(slot) {
                slot = first;
                continue;
            }
            loop {
                let [_, tail] = self.node(slot).halves();
                visit(Some((slot, tail)))?;
                if let Some(next) = self.written.next(slot) {
                    visit(None)?;
                    slot = next;
                    break;
                }
                let Some(parent) = self.written.parent(slot) else { return Ok(()) };
                slot = parent;
            }
        }
    }

    /// Hands over the file's text in as few pieces as there are edited places.
    fn chunks<E>(&self, mut write: impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
        let mut buffer: &Arc<String> = &self.node(Slot::FILE).buffer;
        let mut run = 0..0;
        self.halves(|half| {
            match half {
                Some((slot, range)) if Arc::ptr_eq(buffer, &self.node(slot).buffer) && range.start == run.end => {
                    run.end = range.end;
                }
                Some((slot, range)) => {
                    write(&buffer[std::mem::replace(&mut run, range)])?;
                    buffer = &self.node(slot).buffer;
                }
                None if buffer.as_bytes().get(run.end) == Some(&b',') => run.end += 1,
                None => {
                    write(&buffer[std::mem::take(&mut run)])?;
                    write(",")?;
                }
            }
            Ok(())
        })?;
        write(&buffer[run])
    }

    /// Writes the file's bytes. Refuses a baked scene.
    pub fn write_to(&self, out: &mut dyn io::Write) -> io::Result<()> {
        if self.is_baked() {
            return Err(io::Error::other(Refusal::Baked));
        }
        self.chunks(|chunk| out.write_all(chunk.as_bytes()))
    }

    /// The file's text.
    pub fn to_text(&self) -> String {
        let mut text = String::with_capacity(self.totals.bytes);
        let Ok(()) = self.chunks(|chunk| {
            text.push_str(chunk);
            Ok::<(), Infallible>(())
        });
        text
    }

    /// Turns ranges in the buffers of slots into ranges of the file's text.
    pub(crate) fn offsets(&self, places: &[(Slot, Range<usize>)]) -> Vec<Range<usize>> {
        let mut starts: FxHashMap<Slot, Vec<usize>> = places.iter().map(|(slot, _)| (*slot, Vec::new())).collect();
        let mut offset = 0;
        let Ok(()) = self.halves(|half| {
            if let Some(starts) = half.as_ref().and_then(|(slot, _)| starts.get_mut(slot)) {
                starts.push(offset);
            }
            offset += half.map_or(1, |(_, range)| range.len());
            Ok::<(), Infallible>(())
        });
        let find = |(slot, range): &(Slot, Range<usize>)| {
            let mut halves = self.node(*slot).halves().into_iter().zip(starts.get(slot)?);
            let (half, start) = halves.find(|(half, _)| half.contains(&range.start))?;
            let start = start + range.start - half.start;
            Some(start..start + range.len())
        };
        places.iter().map(|place| find(place).unwrap_or_default()).collect()
    }
}

/// Turns a file's bytes into text: UTF-8 with any BOM kept, or UTF-16 by its BOM.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, ReadError> {
    match encoding_rs::Encoding::for_bom(&bytes) {
        _ if is_baked(&bytes) => Err(Refusal::Baked.into()),
        Some((encoding, bom)) if encoding != encoding_rs::UTF_8 => {
            let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[bom..]);
            Ok(text.ok_or(Refusal::Encoding)?.into_owned())
        }
        _ => String::from_utf8(bytes).map_err(|error| {
            let text = String::from_utf8_lossy(error.as_bytes());
            ReadError::at(Refusal::Encoding, &text, error.utf8_error().valid_up_to())
        }),
    }
}

impl FromStr for Document {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::from_string(text.to_owned())
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("layout", &self.layout).field("nodes", &self.totals.nodes).finish()
    }
}
