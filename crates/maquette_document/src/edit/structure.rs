//! Edits of the hierarchy: adding, removing and moving nodes, in and out of instances.

use glam::DAffine3;

use super::{EditError, KeepPose, Note, Place, apply::Editing, fields::usable_address};
use crate::{
    id::{Address, NodeId},
    json::{Json, JsonBuf, Kind},
    limits::{Limit, MAX_DEPTH},
    resolve::{NodeKey, NodeRef, PrefabError},
    text::{Layout, Position, Slot},
};

/// A [`Place`] as the file has it.
pub(crate) struct Site {
    pub position: Position,
    /// The inherited node that is the parent, as an address in its prefab.
    pub under: Option<Address>,
}

impl Editing<'_> {
    fn parent_at(&self, place: &Place) -> Result<Option<NodeRef<'_>>, EditError> {
        match &place.parent {
            Some(parent) => self.scene.target(parent).map(Some),
            None => Ok(self.scene.roots().next().filter(|_| self.layout() != Layout::List)),
        }
    }

    pub(crate) fn site(&self, place: &Place) -> Result<Site, EditError> {
        let parent = self.parent_at(place)?;
        let mut before = place.before.as_ref().map(|before| self.scene.target(before)).transpose()?;
        if before.is_some_and(|before| before.parent().map(|own| own.key()) != parent.map(|parent| parent.key())) {
            return Err(EditError::NotASibling);
        }
        if before.is_some_and(|before| before.is_inherited()) {
            before = parent.and_then(|parent| parent.children().find(|child| !child.is_inherited()));
        }
        let position = Position {
            parent: parent.map_or(Slot::FILE, |parent| parent.key().slot),
            before: before.map(|node| node.key().slot),
        };
        Ok(Site { position, under: parent.filter(NodeRef::is_inherited).map(usable_address).transpose()? })
    }

    /// Adds a node whose `under` is the site's.
    pub(crate) fn insert_at(&mut self, site: &Site, id: NodeId, members: &[(Json, Json)]) -> Result<Slot, EditError> {
        let under = site.under.as_ref().map(|address| (JsonBuf::string("under"), address.to_json()));
        let members = members.iter().copied().filter(|(key, _)| !key.is("under"));
        let members: Vec<_> =
            members.chain(under.iter().map(|(key, value)| (key.as_json(), value.as_json()))).collect();
        self.insert(site.position, id, &members)
    }

    /// Refuses members that would be taken for this file's structure.
    pub(crate) fn check_members(&self, members: &[(Json, Json)]) -> Result<(), EditError> {
        let clash = members.iter().filter_map(|(key, _)| key.as_str()).find(|key| self.layout().is_structure(key));
        clash.map_or(Ok(()), |key| Err(EditError::Structure([key].into_iter().collect())))
    }

    pub(super) fn add(&mut self, place: &Place, id: Option<NodeId>, node: Json) -> Result<(), EditError> {
        let members: Vec<_> = node.members().collect();
        self.check_members(&members)?;
        match id {
            _ if node.kind() != Kind::Object => return Err(EditError::NotAnObject),
            Some(id) if !self.scene.is_free(id) => return Err(EditError::IdTaken(id)),
            _ => {}
        }
        let slot = self.insert_at(&self.site(place)?, id.unwrap_or_else(|| self.scene.fresh_id()), &members)?;
        self.applied.created.push(NodeKey::own(slot));
        self.scene.settle();
        self.check_placed(NodeKey::own(slot))
    }

    /// Refuses a new subtree that is too deep, or has a prefab that holds this scene or is too large.
    pub(crate) fn check_placed(&self, key: NodeKey) -> Result<(), EditError> {
        let mut errors = self.node(key)?.subtree().filter_map(|(node, _)| node.prefab_error());
        match errors.find(|error| matches!(error, PrefabError::Loop(_) | PrefabError::Limit(_))) {
            Some(error) => Err(error.clone().into()),
            None => self.check_depth(key),
        }
    }

    pub(super) fn check_depth(&self, key: NodeKey) -> Result<(), EditError> {
        let node = self.node(key)?;
        let levels = node.lineage().count();
        if node.subtree().any(|(_, below)| levels + below > MAX_DEPTH) { Err(Limit::Depth.into()) } else { Ok(()) }
    }

    /// Refuses the root of a tree.
    pub(super) fn check_not_root(&self, node: NodeRef) -> Result<(), EditError> {
        if self.layout() != Layout::List && node.parent().is_none() { Err(EditError::Root) } else { Ok(()) }
    }

    pub(super) fn remove(&mut self, key: NodeKey) -> Result<(), EditError> {
        let node = self.node(key)?;
        self.check_not_root(node)?;
        if !node.is_inherited() {
            return self.delete(key.slot);
        }
        let beneath = node.subtree().map(|(node, _)| node.key().slot);
        let guests: Vec<_> = beneath.filter(|&slot| self.document().tree.parent(slot) == Some(key.slot)).collect();
        let guests: rustc_hash::FxHashSet<_> = guests.into_iter().collect();
        self.remove_inherited(key)?;
        guests.into_iter().try_for_each(|slot| self.delete(slot))
    }

    pub(super) fn move_node(&mut self, key: NodeKey, place: &Place, keep: KeepPose) -> Result<(), EditError> {
        let (node, parent) = (self.node(key)?, self.parent_at(place)?);
        if node.is_inherited() {
            return Err(EditError::Inherited(node.path()));
        }
        let ancestors = || parent.iter().flat_map(NodeRef::lineage);
        if ancestors().any(|ancestor| ancestor.key() == key) {
            return Err(EditError::Loop(node.path()));
        }
        let changes_parent = node.parent().map(|old| old.key()) != parent.map(|new| new.key());
        let sinks = changes_parent && ancestors().count() >= node.lineage().count();
        let pose = (changes_parent && keep == KeepPose::World).then(|| {
            node.pose()
                .reparented(node.parent_affine(), parent.map_or(DAffine3::IDENTITY, |parent| parent.world_affine()))
        });
        let Site { position, under } = self.site(place)?;
        self.relocate(key.slot, position)?;
        if changes_parent {
            self.set_own(key.slot, &"under".into(), under.map(|under| under.to_json()).as_ref().map(JsonBuf::as_json))?;
        }
        self.scene.settle();
        if let Some((pose, loss)) = pose {
            self.set_pose(key, pose)?;
            if let Some(loss) = loss {
                self.applied.notes.push(Note::Pose { node: self.node(key)?.path(), loss });
            }
        }
        if sinks { self.check_depth(key) } else { Ok(()) }
    }
}
