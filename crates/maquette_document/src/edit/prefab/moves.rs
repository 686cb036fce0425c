//! Addresses that change when nodes enter or leave an instance, and the text that must follow them.

use rustc_hash::FxHashMap;

use crate::{
    asset_path::AssetPath,
    catalog::{Seen, Shape},
    convert::{Splice, spliced},
    edit::{EditError, Note},
    id::{Address, NodeId},
    json::{Json, JsonBuf},
    resolve::{NodeKey, NodeRef, PrefabError, Resolved},
    text::{Document, Layout, Slot},
};

/// The new start of each address that starts with one or two given ids.
pub(super) type Step = FxHashMap<Address, Address>;

/// What becomes of the addresses in one file, step by step.
#[derive(Clone, Debug, Default)]
pub(super) struct Moves(pub Vec<Step>);

fn take_step(step: &Step, address: &[NodeId]) -> Option<Address> {
    let after = |len| {
        let (start, rest) = address.split_at_checked(len)?;
        Some(step.get(start)?.join(rest))
    };
    after(2).or_else(|| after(1))
}

impl Moves {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Step::is_empty)
    }

    /// What `address` becomes.
    pub fn follow(&self, address: &Address) -> Address {
        self.0.iter().fold(address.clone(), |address, step| take_step(step, address.ids()).unwrap_or(address))
    }

    /// `user`, which holds `file` at some depth, with all that it says of that file's nodes made right.
    pub fn follow_in_user(&self, file: &AssetPath, user: &Resolved) -> Result<Option<Document>, EditError> {
        let mut tracer = Tracer { moves: self, file, user, between: FxHashMap::default() };
        let mut splices = reference_splices(user, |seen, _| {
            let Seen::Node(link) = seen else { return None };
            let (prefab, inside) = enter(user, link.address.ids())?;
            Some(link.retarget(Some(&tracer.follow(prefab, &link.address, inside)?)))
        });
        for (instance, prefab) in user.instances().filter_map(|node| Some((node, prefab_of(node)?))) {
            let slot = instance.key().slot;
            let mut follow = |address: &Address| tracer.follow(prefab.clone(), address, address.ids().len());
            for entry in user.document.node(slot).overrides() {
                let key = follow(&entry.address).map(|address| JsonBuf::string(&entry.field.after(address.ids())));
                splices.extend(key.and_then(|key| splice(user, slot, (entry.key, key))));
            }
            for child in user.document.tree.children(slot) {
                let guest = user.document.node(child);
                let under = guest.under().and_then(|address| follow(&address)).map(|address| address.to_json());
                splices.extend(guest.member("under").zip(under).and_then(|under| splice(user, child, under)));
            }
        }
        rewritten(user, splices)
    }
}

/// Makes the references in the scene whose addresses change take one step.
pub(super) fn follow_at_home(step: &Step, scene: &mut Resolved, notes: &mut Vec<Note>) -> Result<(), EditError> {
    let is_list = scene.document.layout() == Layout::List;
    let splices = reference_splices(scene, |seen, node| match seen {
        Seen::Node(link) => Some(link.retarget(Some(&take_step(step, link.address.ids())?))),
        Seen::Loose(value) if is_list => {
            let (id, node) = NodeId::from_json(value).filter(|id| step.contains_key(&[*id][..])).zip(node)?;
            notes.push(Note::MaybeReference { node: node.path(), field: node.written()?.field_of(value)?, id });
            None
        }
        _ => None,
    });
    match rewritten(scene, splices)? {
        Some(document) => Ok(scene.reload(document, scene.origin().clone())?),
        None => Ok(()),
    }
}

/// Follows addresses through the prefabs between one scene and the file whose addresses change.
struct Tracer<'a> {
    moves: &'a Moves,
    file: &'a AssetPath,
    user: &'a Resolved,
    between: FxHashMap<AssetPath, Option<Resolved>>,
}

impl Tracer<'_> {
    /// What `address` becomes, of which the last `inside` ids are an address in `prefab`; `None` if it stays.
    fn follow(&mut self, mut prefab: AssetPath, address: &Address, mut inside: usize) -> Option<Address> {
        let ids = address.ids();
        while prefab != *self.file {
            let scene = self.between.entry(prefab).or_insert_with_key(|path| self.user.library().open(path).ok());
            (prefab, inside) = enter(scene.as_ref()?, &ids[ids.len() - inside..])?;
        }
        let (outer, inner) = ids.split_at(ids.len() - inside);
        let moved = self.moves.follow(&inner.iter().copied().collect());
        (moved.ids() != inner).then(|| outer.iter().chain(moved.ids()).copied().collect())
    }
}

fn prefab_of(instance: NodeRef) -> Option<AssetPath> {
    instance.prefab().filter(|_| !matches!(instance.prefab_error(), Some(PrefabError::Loop(_))))
}

/// The prefab that an address enters first, and how many of its ids lie inside that.
fn enter(scene: &Resolved, address: &[NodeId]) -> Option<(AssetPath, usize)> {
    let (slot, inside) = scene.split(address).filter(|(_, inside)| !inside.is_empty())?;
    Some((prefab_of(scene.node(NodeKey::own(slot))?)?, inside.len()))
}

fn splice(scene: &Resolved, slot: Slot, (old, new): (Json, JsonBuf)) -> Option<Splice> {
    let range = old.range_in(&scene.document.node(slot).buffer).filter(|_| !old.same_as(new.as_json()))?;
    Some(((slot, range), new))
}

/// The replacements that `change` asks for, in the file's own members and in each of its nodes.
fn reference_splices<'a>(
    scene: &'a Resolved,
    mut change: impl FnMut(Seen<'a>, Option<NodeRef<'a>>) -> Option<(Json<'a>, JsonBuf)>,
) -> Vec<Splice> {
    let mut splices = Vec::new();
    let mut visit = |slot, seen, node| splices.extend(change(seen, node).and_then(|pair| splice(scene, slot, pair)));
    for (_, value) in scene.document.members().filter(|_| scene.document.layout() != Layout::Bare) {
        scene.catalog().walk(&Shape::Any, value, &mut |seen| visit(Slot::FILE, seen, None));
    }
    for node in scene.document.slots().filter_map(|slot| scene.node(NodeKey::own(slot))) {
        node.walk(|seen| visit(node.key().slot, seen, Some(node)));
    }
    splices
}

fn rewritten(scene: &Resolved, splices: Vec<Splice>) -> Result<Option<Document>, EditError> {
    Ok((!splices.is_empty()).then(|| Document::from_string(spliced(&scene.document, splices))).transpose()?)
}
