//! What reading and writing a value need to know of the scene around it.

use std::path::PathBuf;

use bevy_asset::{Asset, Handle};
use bevy_ecs::entity::Entity;
use maquette_document::{
    Address, Anchor, AssetPath, Json, JsonBuf, NodeId, NodeRef, Origin,
    json::{Kind, ValueWriter},
};
use rustc_hash::FxHashMap;

use super::{Loader, Plans};
use crate::{IdRemapTable, asset::scene_path};

/// What a type's [hooks](crate::NodeType::hooks) are given: the scene's folder, its references and its paths.
///
/// A reference or path that goes through it is followed by duplicate, paste and prefabs like any other.
pub struct NodeSerializeContext<'a> {
    pub(crate) plans: &'a Plans,
    pub(crate) origin: &'a Origin,
    pub(crate) loader: Option<&'a Loader>,
    /// The node whose data is being read, and the entities of its scene.
    pub(crate) source: Option<(NodeRef<'a>, &'a IdRemapTable)>,
    /// What the file being written calls an entity.
    pub(crate) address_of: &'a dyn Fn(Entity) -> Option<Address>,
    pub(crate) met: Met,
    pub(super) depth: usize,
    meanings: FxHashMap<String, AssetPath>,
    spellings: FxHashMap<AssetPath, String>,
}

/// What was met on the way. Callers take what they care for.
#[derive(Default)]
pub(crate) struct Met {
    /// Reading: the first id of each reference.
    pub links: Vec<NodeId>,
    /// Reading: a reference that has a target.
    pub has_target: bool,
    /// Reading: something that `check` would report.
    pub fault: bool,
    /// Reading: a name that today's type lacks.
    pub unknown_name: bool,
    /// Reading: a key that was given twice.
    pub repeated_key: bool,
    /// Reading: why values were not loaded, where the catalog cannot tell.
    pub failures: Vec<String>,
    /// Reading: the items that are left out of their lists, each on one line.
    pub skipped: Vec<JsonBuf>,
    /// Writing: entities that have no address, and were written as `null`.
    pub strays: Vec<Entity>,
    /// Writing: the types of values that could not be written.
    pub unwritten: Vec<&'static str>,
    /// Capturing: the game's components that are not registered.
    pub left_out: Vec<&'static str>,
    /// Writing: a value that no file could hold.
    pub too_deep: bool,
}

impl<'a> NodeSerializeContext<'a> {
    pub(crate) fn new(plans: &'a Plans, origin: &'a Origin, loader: Option<&'a Loader>) -> Self {
        let (met, meanings, spellings) = Default::default();
        Self { plans, origin, loader, source: None, address_of: &|_| None, met, depth: 0, meanings, spellings }
    }

    /// Where the scene lives.
    pub fn origin(&self) -> &Origin {
        self.origin
    }

    /// The scene's folder on disk, if that is known.
    pub fn scene_folder(&self) -> Option<PathBuf> {
        self.origin.to_disk(&self.origin.folder())
    }

    /// The live entity that a reference means. It exists, though its own data may not be loaded yet.
    pub fn read_entity(&mut self, json: Json) -> Option<Entity> {
        self.reference(json).flatten()
    }

    /// As [`Self::read_entity`], but `None` only for a value of the wrong type.
    #[inline]
    pub(super) fn reference(&mut self, json: Json) -> Option<Option<Entity>> {
        let token = match json.kind() {
            Kind::Object => json.get("$node")?,
            Kind::String => return None,
            Kind::Number if json.as_integer() == Some(-1) => Json::NULL,
            _ => json,
        };
        if token.kind() == Kind::Null {
            return Some(None);
        }
        let (address, (node, table)) = (Address::from_json(token)?, self.source?);
        self.met.links.push(node.first_id(&address));
        let entity = node.follow(&address).and_then(|key| table.entity(key));
        self.met.fault |= entity.is_none();
        self.met.has_target |= entity.is_some();
        Some(entity)
    }

    /// Writes a reference. One to an entity that is not saved with the scene is `null`, and is reported.
    #[inline]
    pub fn write_entity(&mut self, entity: Option<Entity>, out: ValueWriter) {
        let Some(entity) = entity.filter(|&entity| entity != Entity::PLACEHOLDER) else { return };
        match (self.address_of)(entity) {
            Some(address) => address.write(out.object().member("$node")),
            None => self.met.strays.push(entity),
        }
    }

    /// The file that a path in the scene means.
    pub fn read_path(&mut self, json: Json) -> Option<AssetPath> {
        self.path(json).flatten()
    }

    /// As [`Self::read_path`], but `None` only for a value of the wrong type.
    #[inline]
    pub(super) fn path(&mut self, json: Json) -> Option<Option<AssetPath>> {
        let written = match json.kind() {
            Kind::Null => return Some(None),
            Kind::Object => json.get("$asset")?.as_str()?,
            _ => json.as_str()?,
        };
        if let Some(path) = self.meanings.get(&*written) {
            return Some(Some(path.clone()));
        }
        let path = (!written.is_empty()).then(|| self.origin.resolve(&written));
        self.met.fault |= path.as_ref().is_some_and(|path| path.anchor() == Anchor::Absolute);
        self.meanings.extend(path.clone().map(|path| (written.into_owned(), path)));
        Some(path)
    }

    /// Writes a path as this scene must spell it.
    pub fn write_path(&mut self, path: Option<&AssetPath>, out: ValueWriter) {
        if let Some(path) = path {
            self.write_plain_path(path, out.object().member("$asset"));
        }
    }

    #[inline]
    pub(super) fn write_plain_path(&mut self, path: &AssetPath, out: ValueWriter) {
        match self.spellings.get(path) {
            Some(spelled) => out.string(spelled),
            None => out.string(self.spellings.entry(path.clone()).or_insert(self.origin.spell(path))),
        }
    }

    /// Starts to load the asset that a path means. `None` also where this build cannot load its type.
    pub fn read_handle<A: Asset>(&mut self, json: Json) -> Option<Handle<A>> {
        self.loader?.load(std::any::TypeId::of::<A>(), &self.read_path(json)?, self.origin)?.try_typed().ok()
    }

    /// Writes the path that a handle was loaded from.
    pub fn write_handle<A: Asset>(&mut self, handle: &Handle<A>, out: ValueWriter) {
        self.write_path(handle.path().map(|path| scene_path(path, self.origin)).as_ref(), out);
    }
}
