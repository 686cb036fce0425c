//! Ids that a prefab has not written. They follow names and order, so no other file may rely on them.

use std::sync::Arc;

use super::{Flat, NodeRef, Resolved};
use crate::{
    asset_path::AssetPath,
    catalog::Seen,
    id::{Address, NodeId},
    json::Json,
    text::{Flags, Layout},
};

/// An override, `under` or reference that names a node by an id which its prefab has not written.
pub(crate) struct DerivedName<'a> {
    /// Where it is written.
    pub token: Json<'a>,
    /// The node, as the scene's file calls it.
    pub target: Address,
    /// The file that lacks the id.
    pub prefab: &'a AssetPath,
}

impl Flat {
    /// The file that has not written one of the ids of `address`.
    pub fn derived_in(&self, address: &[NodeId]) -> Option<&AssetPath> {
        let node = self.nodes.get(self.find(address)? as usize)?;
        node.derived_in.as_deref().filter(|_| address.starts_with(node.address.ids()))
    }
}

impl Resolved {
    fn has_prefab_with_derived_ids(&self) -> bool {
        self.plain.values().any(|plain| plain.flat.as_ref().is_ok_and(|flat| flat.has_derived_ids))
    }
}

impl<'a> NodeRef<'a> {
    /// A file that has not written its id in this node's address. `own_file` is the scene's.
    pub(super) fn derived_in(&self, own_file: Option<&'a Arc<AssetPath>>) -> Option<&'a Arc<AssetPath>> {
        let (own, is_list) = (self.unit.node, self.scene().document.layout() == Layout::List);
        // In a list, an entity without an id has its index.
        let is_derived = !own.has(Flags::ID_VALID) && (!is_list || own.has(Flags::ID_MEMBER));
        let is_in_address = !(self.is_inherited() && self.unit.is_variant);
        let shared = self.unit.flat().filter(|_| self.is_inherited());
        let deeper = shared.and_then(|flat| flat.nodes.get(self.key().inner as usize)?.derived_in.as_ref());
        deeper.or(own_file.filter(|_| is_derived && is_in_address))
    }

    /// All in this node's own text that relies on an id which a prefab has not written.
    pub(crate) fn derived_names(&self) -> Vec<DerivedName<'a>> {
        let (scene, mut found) = (self.scene(), Vec::new());
        let Some(own) = self.written().filter(|_| scene.has_prefab_with_derived_ids()) else { return found };
        let mut note = |token, slot, inside: &[NodeId]| {
            let unit = scene.unit(slot);
            let prefab = unit.flat().and_then(|flat| flat.derived_in(inside));
            found.extend(prefab.map(|prefab| DerivedName { token, target: unit.outer_address(inside), prefab }));
        };
        own.overrides().for_each(|entry| note(entry.key, self.key().slot, entry.address.ids()));
        if let Some((under, parent)) = own.under().zip(self.parent()) {
            note(own.member("under").unwrap_or(Json::NULL), parent.key().slot, under.ids());
        }
        self.walk(|seen| {
            if let Seen::Node(link) = seen
                && let Some((slot, inside)) = scene.split(link.address.ids())
            {
                note(link.value, slot, inside);
            }
        });
        found
    }
}
