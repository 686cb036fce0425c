//! Adding copies of nodes, with their references and paths made right for where they land.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Clip, EditError, Note, Place, Target, apply::Editing, clip::ClipNode};
use crate::{
    asset_path::Origin,
    catalog::Seen,
    id::{Address, NodeId},
    json::{Json, JsonBuf},
    resolve::NodeKey,
    text::{Flags, Layout, Node, Position, Slot},
};

/// What becomes of the references and paths in copied nodes.
struct Relinking<'a> {
    clip: &'a Clip,
    /// The id of the copy of each node.
    ids: FxHashMap<Address, NodeId>,
    is_same_file: bool,
    to: Origin,
}

/// A note that still lacks the path of its node.
type Remark = Box<dyn FnOnce(String) -> Note>;

impl Relinking<'_> {
    fn relink<'a>(&self, node: &Node, seen: Seen<'a>, remarks: &mut Vec<Remark>) -> Option<(Json<'a>, JsonBuf)> {
        let field_of = |value| node.field_of(value).unwrap_or_default();
        match seen {
            Seen::Node(link) => {
                // The target is a copied node, or lies in a copied instance.
                let ids = link.address.ids();
                let through = |len: usize| Some(Address::from(*self.ids.get(&ids[..len])?).join(&ids[len..]));
                let copy = (1..=ids.len()).rev().find_map(through);
                if copy.is_none() && !self.is_same_file {
                    let (field, target) = (field_of(link.value), link.address.clone());
                    remarks.push(Box::new(|node| Note::ReferenceCleared { node, field, target }));
                }
                (copy.is_some() || !self.is_same_file).then(|| link.retarget(copy.as_ref()))
            }
            Seen::Asset(link) => Some((link.token, JsonBuf::string(&self.clip.origin.rebase(&link.path, &self.to)?))),
            Seen::Loose(value) => {
                let changed =
                    |id: &NodeId| self.clip.from_list && self.ids.get(&[*id][..]).is_some_and(|new| new != id);
                if let Some(id) = NodeId::from_json(value).filter(changed) {
                    let field = field_of(value);
                    remarks.push(Box::new(move |node| Note::MaybeReference { node, field, id }));
                } else if let Some(now) = self.clip.origin.rebase_if_file(&value.as_str()?, &self.to) {
                    let field = field_of(value);
                    remarks.push(Box::new(|node| Note::MaybePath { node, field, now }));
                }
                None
            }
            _ => None,
        }
    }
}

impl Editing<'_> {
    pub(super) fn duplicate(&mut self, targets: &[Target]) -> Result<(), EditError> {
        let keys: Vec<_> = targets.iter().map(|target| self.key(target)).collect::<Result<_, _>>()?;
        let tops = self.scene.topmost(keys.iter().copied());
        tops.iter().try_for_each(|&top| self.check_not_root(top))?;
        let places: Vec<_> = tops.into_iter().map(Place::after).collect();
        self.graft(&self.scene.copy(keys), true, &mut places.iter())
    }

    pub(super) fn paste(&mut self, clip: &Clip, place: &Place) -> Result<(), EditError> {
        let has_identity = clip.guid.is_some() || clip.origin.file().is_some();
        let is_same_file = has_identity && clip.origin == *self.scene.origin() && clip.guid == self.document().guid();
        self.graft(clip, is_same_file, &mut std::iter::repeat(place))
    }

    /// Adds the subtrees of `clip`, each at the next of `places`.
    fn graft(
        &mut self,
        clip: &Clip,
        is_same_file: bool,
        places: &mut dyn Iterator<Item = &Place>,
    ) -> Result<(), EditError> {
        let mut taken = FxHashSet::default();
        let mut choose_id = |copied: &ClipNode| match copied.address.ids() {
            &[id] if is_same_file && self.scene.is_free(id) && taken.insert(id) => id,
            _ => std::iter::repeat_with(|| self.scene.fresh_id()).find(|&id| taken.insert(id)).unwrap_or_default(),
        };
        let new_ids: Vec<_> = clip.nodes.iter().map(&mut choose_id).collect();
        // A reference to an id that several nodes share has no target, and gains none.
        let mut copies = FxHashMap::default();
        for (copied, &id) in clip.nodes.iter().zip(&new_ids) {
            copies.entry(copied.address.clone()).and_modify(|copy| *copy = None).or_insert(Some(id));
        }
        let ids = copies.into_iter().filter_map(|(address, id)| Some((address, id?))).collect();
        let relinking = Relinking { clip, ids, is_same_file, to: self.scene.origin().clone() };

        let (catalog, library) = (self.scene.catalog().clone(), self.scene.library().clone());
        let (mut open, mut tops, mut flagged, mut remarks) = (Vec::<Slot>::new(), Vec::new(), Vec::new(), Vec::new());
        for (ClipNode { depth, node, .. }, id) in clip.nodes.iter().zip(new_ids) {
            let flat = node.prefab().and_then(|prefab| library.flat(&clip.origin, &prefab).ok());
            let mut own = Vec::new();
            let node =
                catalog.rewrite(node, Layout::Tree, flat.as_deref(), |seen| relinking.relink(node, seen, &mut own))?;
            let members: Vec<_> = node.members().collect();
            self.check_members(&members)?;
            open.truncate(*depth);
            let slot = match open.last() {
                Some(&parent) => self.insert(Position { parent, before: None }, id, &members)?,
                None => self.insert_at(&self.site(places.next().ok_or(EditError::Gone)?)?, id, &members)?,
            };
            tops.extend(open.is_empty().then_some(NodeKey::own(slot)));
            flagged.extend(node.has(Flags::MAIN | Flags::OVERRIDES).then_some(slot));
            remarks.extend(own.into_iter().map(|remark| (slot, remark)));
            open.push(slot);
        }
        self.scene.settle();
        tops.iter().try_for_each(|&top| self.check_placed(top))?;
        self.applied.created.extend(tops);
        for (slot, remark) in remarks {
            self.applied.notes.push(remark(self.node(NodeKey::own(slot))?.path()));
        }

        // A copy of the main camera does not take over from the one that the scene has.
        let mains: Vec<_> = flagged.into_iter().flat_map(|slot| self.scene.flagged_main(slot)).collect();
        if !mains.is_empty() && self.flagged_main().len() > mains.len() {
            mains.into_iter().try_for_each(|key| self.clear_main(key))?;
        }
        Ok(())
    }
}
