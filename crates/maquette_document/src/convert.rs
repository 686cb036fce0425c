//! Save As: a scene for another place, in another layout or with other ids, that means what it meant.

use std::ops::Range;

use rustc_hash::FxHashMap;
use uuid::Uuid;

use crate::{
    asset_path::Origin,
    catalog::{Seen, Shape},
    edit::{Edit, EditError, Note},
    id::{Address, NodeId},
    json::{Json, JsonBuf, Kind},
    resolve::{NodeKey, Resolved},
    text::{Document, Flags, Layout, Node, ReadError, SceneWriter, Slot, sorted_members},
};

/// What [`Resolved::convert`] changes, besides the place. The default is a plain Save As.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conversion {
    /// The layout to write: a tree or a list. `None` keeps the scene's.
    pub layout: Option<Layout>,
    /// Whether to number the nodes 0, 1, 2… in hierarchy order. Other files that name them do not follow.
    pub renumber: bool,
}

/// What [`Resolved::convert`] makes.
#[derive(Debug)]
pub struct Converted {
    /// The scene for the new place. [`Resolved::reload`] makes an open scene follow.
    pub document: Document,
    /// What the user should be told.
    pub notes: Vec<Note>,
}

/// Why a conversion would lose data or change its meaning.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what the variant and its fields are")]
pub enum ConvertError {
    #[error("{holder} has a member `{member}`, which the other layout needs for its structure: rename it first")]
    Clash { holder: String, member: String },
    #[error("a variant shares the ids of its base, so it can be neither renumbered nor written as a list")]
    Variant,
    #[error("the scene has merge conflicts, which depend on its ids and layout: settle them first")]
    Conflicts,
    #[error("{0} has a damaged id or place in the hierarchy, which would be lost: see `maquette check`")]
    Damaged(String),
    #[error("the scene holds that file as a prefab, so it cannot be saved over it")]
    OwnPrefab,
    #[error("a bare node has no place for a file's members: choose a tree or a list")]
    Bare,
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Read(#[from] ReadError),
}

const THE_FILE: &str = "the file";

impl Resolved {
    /// This scene as a file at `to` must have it: with a new GUID, and with paths that lead where they led.
    ///
    /// Its formatting is kept unless the layout changes. As a tree, several top-level nodes go under a new `Node`.
    pub fn convert(&self, to: &Origin, conversion: Conversion) -> Result<Converted, ConvertError> {
        let from = self.document.layout();
        let layout = conversion.layout.unwrap_or(from);
        self.check_convertible(to, layout, conversion.renumber)?;

        let mut scene = self.clone();
        scene.edit_with(|editing| editing.write_ids())?;
        let has_guid = self.document.member("sceneGuid").is_some();
        let is_new = to != self.origin() || !has_guid;
        let guid = JsonBuf::string(&Uuid::new_v4().to_string());
        if is_new && (from != Layout::Bare || has_guid) {
            scene.apply(Edit::SetFileMember { key: "sceneGuid".to_owned(), value: Some(guid.clone()) })?;
        }

        // An instance that became the root would make the file a variant, in which addresses mean other nodes.
        let is_one_plain_root = self.roots().take(2).count() == 1 && self.roots().all(|root| root.prefab().is_none());
        let needs_root = from == Layout::List && layout != from && !is_one_plain_root;
        let numbering = conversion.renumber.then(|| Numbering::of(&scene, u32::from(needs_root)));
        let root = needs_root.then(|| if conversion.renumber { NodeId::from(0) } else { scene.fresh_id() });

        let mut relinking = Relinking { scene: &scene, to, numbering, splices: Vec::new(), notes: Vec::new() };
        relinking.all();
        let mut document = Document::from_string(spliced(&scene.document, relinking.splices))?;
        if layout != from {
            document = Document::from_string(relaid(&document, layout, root, &guid))?;
        }
        Ok(Converted { document, notes: relinking.notes })
    }

    /// A new variant of this scene, for a file at `to`. Its root has this scene's root id, as the two are one node.
    pub fn new_variant(&self, name: &str, to: &Origin) -> Result<Document, ReadError> {
        let mut writer = SceneWriter::new_scene(name, Layout::Tree);
        let root = self.roots().next().filter(|_| self.roots().take(2).count() == 1).and_then(|root| root.written());
        writer.node(0, root.map_or_else(|| self.fresh_id(), Node::id), None);
        let base = self.origin().file().map(|file| self.origin().spell(file)).unwrap_or_default();
        writer.member("prefab", JsonBuf::string(&self.origin().rebase(&base, to).unwrap_or(base)).as_json());
        writer.member("name", JsonBuf::string(name).as_json());
        Document::from_string(writer.finish())
    }

    fn check_convertible(&self, to: &Origin, layout: Layout, renumber: bool) -> Result<(), ConvertError> {
        let (document, from) = (&self.document, self.document.layout());
        if to != self.origin() && to.file().is_some() {
            let file = to.file().and_then(|file| to.to_disk(file)).map(|file| self.origin().path_of(&file));
            if file.as_ref().or(to.file()).is_some_and(|file| self.prefabs().contains(file)) {
                return Err(ConvertError::OwnPrefab);
            }
        }
        let is_variant = from != Layout::List && self.roots().any(|root| root.prefab().is_some());
        match layout {
            _ if layout == from && !renumber => return Ok(()),
            Layout::Bare if from != layout => return Err(ConvertError::Bare),
            _ if is_variant && (renumber || layout == Layout::List) => return Err(ConvertError::Variant),
            _ if document.member("conflicts").is_some_and(|conflicts| conflicts.items().next().is_some()) => {
                return Err(ConvertError::Conflicts);
            }
            _ => {}
        }
        for (slot, _) in document.written.subtree(Slot::FILE) {
            let node = document.node(slot);
            let holder = || self.node(NodeKey::own(slot)).map_or(THE_FILE.to_owned(), |node| node.path());
            if node.has(Flags::ID_MEMBER) && !node.has(Flags::ID_VALID) {
                return Err(ConvertError::Damaged(holder()));
            }
            if layout == from || (slot == Slot::FILE && from == Layout::Bare) {
                continue;
            }
            let is_shared = || !renumber && document.slot_of(node.id()).is_none();
            let loses_children = layout == Layout::List && slot != Slot::FILE && document.tree.first(slot).is_some();
            if node.has(Flags::JUNK)
                || (slot != Slot::FILE && document.lost_parent(slot).is_some())
                || (loses_children && is_shared())
                || !has_plain_structure(node, slot, from)
            {
                return Err(ConvertError::Damaged(holder()));
            }
            let taken = match slot {
                Slot::FILE => [layout.nodes_key(), layout.name_key()],
                _ => [layout.id_key(), layout.hierarchy_key()],
            };
            let clash = taken.into_iter().find(|&key| !from.is_structure(key) && node.member(key).is_some());
            if let Some(member) = clash {
                return Err(ConvertError::Clash { holder: holder(), member: member.to_owned() });
            }
        }
        Ok(())
    }
}

/// Whether the members that another layout replaces say nothing that the hierarchy does not.
pub(crate) fn has_plain_structure(node: &Node, slot: Slot, layout: Layout) -> bool {
    let is_once = |key| node.members().filter(|(own, _)| own.is(key)).count() < 2;
    if slot == Slot::FILE {
        return is_once(layout.nodes_key());
    }
    let is_place = |value: Json| match layout {
        Layout::List => NodeId::from_json(value).is_some() || value.as_integer() == Some(-1),
        _ => value.kind() == Kind::Array,
    };
    !node.has(Flags::DAMAGED)
        || (is_once(layout.id_key())
            && is_once(layout.hierarchy_key())
            && node.member(layout.hierarchy_key()).is_none_or(is_place))
}

/// The new id of each node, and of each id that names none.
struct Numbering {
    by_slot: Vec<NodeId>,
    /// One past the last node's new id.
    end: u64,
    /// Ids without a node that would have come to name one.
    displaced: FxHashMap<NodeId, NodeId>,
}

impl Numbering {
    fn of(scene: &Resolved, first: u32) -> Self {
        let mut by_slot = vec![NodeId::default(); scene.document.nodes.len()];
        let written = scene.nodes().filter(|(node, _)| !node.is_inherited());
        (first..).zip(written).for_each(|(id, (node, _))| by_slot[node.key().slot.index()] = id.into());
        Self { by_slot, end: u64::from(first) + scene.document.node_count() as u64, displaced: FxHashMap::default() }
    }

    fn id(&mut self, scene: &Resolved, old: NodeId) -> NodeId {
        match scene.document.slot_of(old) {
            Some(slot) => self.by_slot[slot.index()],
            None if old.get() >= self.end => old,
            None => *self.displaced.entry(old).or_insert_with(|| {
                std::iter::repeat_with(|| scene.fresh_id()).find(|id| id.get() >= self.end).unwrap_or(old)
            }),
        }
    }
}

/// A token in the buffer of a slot, and what replaces it.
pub(crate) type Splice = ((Slot, Range<usize>), JsonBuf);

/// Collects the tokens that must change: paths, ids and references.
struct Relinking<'a> {
    scene: &'a Resolved,
    to: &'a Origin,
    numbering: Option<Numbering>,
    splices: Vec<Splice>,
    notes: Vec<Note>,
}

impl Relinking<'_> {
    fn all(&mut self) {
        let (scene, layout) = (self.scene, self.scene.document.layout());
        if self.numbering.is_none() && self.to == scene.origin() {
            return;
        }
        let is_data = |key: Json| layout != Layout::Bare && !key.is("version") && !key.is(layout.name_key());
        for (_, value) in scene.document.members().filter(|(key, _)| is_data(*key) && !key.is("sceneId")) {
            scene.catalog().walk(&Shape::Any, value, &mut |seen| self.relink(Slot::FILE, seen));
        }
        for (node, own) in scene.nodes().filter_map(|(node, _)| Some((node, node.written()?))) {
            let slot = node.key().slot;
            node.walk(|seen| self.relink(slot, seen));
            let Some(numbering) = &mut self.numbering else { continue };
            let id = own.member(layout.id_key()).map(|token| (token, numbering.by_slot[slot.index()]));
            let parent = own.member(layout.hierarchy_key()).filter(|_| layout == Layout::List);
            let parent = parent.and_then(|token| Some((token, numbering.id(scene, NodeId::from_json(token)?))));
            id.into_iter().chain(parent).for_each(|(token, id)| self.replace(slot, token, id.get().into()));
        }
    }

    fn relink(&mut self, slot: Slot, seen: Seen) {
        let scene = self.scene;
        let node = || scene.node(NodeKey::own(slot)).map_or(THE_FILE.to_owned(), |node| node.path());
        let field = |value| scene.document.node(slot).field_of(value).unwrap_or_default();
        match (seen, &mut self.numbering) {
            (Seen::Asset(link), _) => {
                if let Some(path) = scene.origin().rebase(&link.path, self.to) {
                    self.replace(slot, link.token, JsonBuf::string(&path));
                }
            }
            (Seen::Node(link), Some(numbering)) => {
                let Some((&old, inside)) = link.address.ids().split_first() else { return };
                let new = numbering.id(scene, old);
                if new != old && scene.document.slot_of(old).is_none() {
                    self.notes.push(Note::DanglingRenumbered { node: node(), field: field(link.value), old, new });
                }
                let (token, value) = link.retarget(Some(&Address::from(new).join(inside)));
                self.replace(slot, token, value);
            }
            (Seen::Loose(value), Some(numbering)) if value.kind() == Kind::Number => {
                let has_changed = |id: &NodeId| {
                    scene.document.slot_of(*id).is_some_and(|slot| numbering.by_slot[slot.index()] != *id)
                };
                let id = NodeId::from_json(value).filter(|_| scene.document.layout() == Layout::List);
                if let Some(id) = id.filter(has_changed) {
                    self.notes.push(Note::MaybeReference { node: node(), field: field(value), id });
                }
            }
            (Seen::Loose(value), _) => {
                if let Some(now) = value.as_str().and_then(|text| scene.origin().rebase_if_file(&text, self.to)) {
                    self.notes.push(Note::MaybePath { node: node(), field: field(value), now });
                }
            }
            _ => {}
        }
    }

    fn replace(&mut self, slot: Slot, old: Json, new: JsonBuf) {
        let range = old.range_in(&self.scene.document.node(slot).buffer).filter(|_| !old.same_as(new.as_json()));
        self.splices.extend(range.map(|range| ((slot, range), new)));
    }
}

/// The text of `document` with some tokens replaced.
pub(crate) fn spliced(document: &Document, splices: Vec<Splice>) -> String {
    let text = document.to_text();
    let (places, values): (Vec<_>, Vec<_>) = splices.into_iter().unzip();
    let tokens = document.offsets(&places).into_iter().map(|range| Json::trusted(&text[range]));
    crate::json::replaced(&text, &tokens.zip(values).collect::<Vec<_>>())
}

/// The text of `document` in another layout, with its top-level nodes under a new `root` if one is given.
fn relaid(document: &Document, layout: Layout, root: Option<NodeId>, guid: &JsonBuf) -> String {
    let from = document.layout();
    let mut writer = document.house_writer(layout);
    writer.member("version", JsonBuf::from(layout.version()).as_json());
    writer.member("sceneGuid", document.member("sceneGuid").unwrap_or(guid.as_json()));
    let name = JsonBuf::string(&document.name().unwrap_or_default());
    if from == Layout::Bare {
        writer.member(layout.name_key(), name.as_json());
    } else {
        let written = ["version", "sceneGuid", from.nodes_key()];
        for (key, value) in sorted_members(document.node(Slot::FILE)) {
            match &*key.as_str().unwrap_or_default() {
                key if written.contains(&key) => {}
                key if key == from.name_key() => writer.member(layout.name_key(), value),
                _ => writer.raw_member(key, value),
            }
        }
    }
    if let Some(root) = root {
        writer.node(0, root, None);
        writer.member("type", JsonBuf::string("Node").as_json());
        writer.member("name", name.as_json());
    }
    for (slot, depth) in document.tree.subtree(Slot::FILE).skip(1) {
        let parent = document.tree.parent(slot).and_then(Slot::node).map(|parent| document.node(parent).id());
        writer.node(depth - usize::from(root.is_none()), document.node(slot).id(), parent);
        let is_kept = |key: &str| !from.is_structure(key) && (slot != document.header() || key != "sceneGuid");
        for (key, value) in sorted_members(document.node(slot)) {
            if is_kept(&key.as_str().unwrap_or_default()) {
                writer.raw_member(key, value);
            }
        }
    }
    writer.finish()
}
