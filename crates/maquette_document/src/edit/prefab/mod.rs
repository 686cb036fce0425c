//! Changes that concern a scene and a prefab together: making one, dissolving an instance, and applying overrides.

mod commit;
mod extract;
mod moves;
mod nested;
mod promote;
mod unpack;

use std::sync::Arc;

pub use commit::{Follower, PrefabChangeError};
use moves::Moves;
pub(super) use nested::NestedInstances;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{Edit, EditError, Note};
use crate::{
    asset_path::{AssetPath, Origin},
    catalog::Seen,
    field::FieldPath,
    id::{Address, NodeId},
    json::{Json, JsonBuf},
    resolve::Resolved,
    text::{Document, Layout},
};

/// What [`Resolved::extract`], [`Resolved::unpack`] or [`Resolved::apply_to_prefab`] would do. Nothing is done yet.
///
/// For files, [`Project::commit_prefab_change`](crate::Project::commit_prefab_change) does it all. For open scenes,
/// first ask [`PrefabChange::follow`] about each of the others, then give the library the prefab, and then apply
/// [`PrefabChange::edit`].
///
/// ```
/// use maquette_document::{AssetPath, Document, Resolved};
///
/// let text = r#"{"id": 0, "props": {"opens": {"$node": 2}}, "children": [{"id": 1, "children": [{"id": 2}]}]}"#;
/// let mut scene = Resolved::standalone(text.parse::<Document>()?);
///
/// let change = scene.extract([scene.select("1")?.key()], &AssetPath::rooted("gate.scene.json"))?;
/// if let Some(prefab) = &change.prefab {
///     scene.library().insert(&prefab.path, Ok(prefab.document.clone()));
/// }
/// scene.apply(change.edit())?;
/// assert!(scene.document().to_text().contains(r#"{"$node": "1/2"}"#));
/// assert!(scene.select("1/2")?.is_inherited());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PrefabChange {
    /// The scene after the change.
    pub document: Arc<Document>,
    /// The instance that the change made or concerns, or the node that was one.
    pub node: Address,
    /// The prefab's file, if it is new or changes.
    pub prefab: Option<PrefabFile>,
    /// What the user should be told.
    pub notes: Vec<Note>,
    /// The scene's own file.
    file: Option<AssetPath>,
    moves: Moves,
}

/// A prefab's file as a [`PrefabChange`] leaves it.
#[derive(Clone, Debug)]
pub struct PrefabFile {
    /// Where it is.
    pub path: AssetPath,
    /// What it holds after the change.
    pub document: Arc<Document>,
    /// What it held; `None` if it is new.
    pub before: Option<Arc<Document>>,
}

impl PrefabChange {
    fn new(after: &Resolved, node: Address, prefab: Option<PrefabFile>, notes: Vec<Note>, moves: Moves) -> Self {
        Self { document: after.document.clone(), node, prefab, notes, file: after.origin().file().cloned(), moves }
    }

    /// The edit for the scene that the change was made from.
    pub fn edit(&self) -> Edit {
        Edit::Replace(self.document.clone())
    }

    /// Another scene, with its references, overrides and `under`s following the nodes whose addresses change.
    ///
    /// Gives `None` if it names none of them. Ask while `other` still has the changed scene as it was.
    pub fn follow(&self, other: &Resolved) -> Result<Option<Arc<Document>>, EditError> {
        let file = self.file.as_ref().filter(|file| !self.moves.is_empty() && other.origin().file() != Some(file));
        let Some(file) = file.filter(|file| other.prefabs().contains(file)) else { return Ok(None) };
        other.check_no_conflicts()?;
        Ok(self.moves.follow_in_user(file, other)?.map(Arc::new))
    }
}

impl Resolved {
    /// Records of conflicts name nodes by address, and nothing makes them follow.
    fn check_no_conflicts(&self) -> Result<(), EditError> {
        if self.document.conflicts().is_empty() { Ok(()) } else { Err(EditError::Conflicts) }
    }

    /// A copy to work on: in step with the library, and with every id written.
    fn draft(&self) -> Result<Resolved, EditError> {
        let mut draft = self.clone();
        draft.refresh()?;
        draft.edit_with(|editing| editing.write_ids())?;
        Ok(draft)
    }
}

/// A new id for `node` of `instance`. It is the same each time, so that a change that was cut short can be repeated.
fn derived_id(
    [instance, node]: [NodeId; 2],
    layout: Layout,
    taken: &mut FxHashSet<NodeId>,
    is_free: impl Fn(NodeId) -> bool,
) -> NodeId {
    let attempt = |salt: u64| xxh3_64([instance.get(), node.get(), salt].map(u64::to_le_bytes).as_flattened());
    let mut ids = (0..).map(|salt| NodeId::from_bits(attempt(salt), if layout == Layout::List { 31 } else { 48 }));
    ids.find(|&id| is_free(id) && taken.insert(id)).unwrap_or(node)
}

/// Whether `key` belongs to the file, where the file is a bare node.
fn is_file_member(key: &str) -> bool {
    matches!(key, "version" | "sceneGuid" | "conflicts" | "$schema")
}

/// Whether an instance can give `field` of its root as a member of its own.
fn is_placement(field: &FieldPath) -> bool {
    matches!(field.member(), "name" | "enabled" | "transform")
}

/// Paths on their way from one file to another.
struct Crossing<'a> {
    from: &'a Origin,
    to: &'a Origin,
    notes: Vec<Note>,
}

impl Crossing<'_> {
    /// The replacement that `seen` needs if it is a path. `place` gives the node and field of a value, for a note.
    fn carry<'j>(
        &mut self,
        seen: &Seen<'j>,
        place: impl FnOnce(Json<'j>) -> (String, FieldPath),
    ) -> Option<(Json<'j>, JsonBuf)> {
        match seen {
            Seen::Asset(link) => Some((link.token, JsonBuf::string(&self.from.rebase(&link.path, self.to)?))),
            Seen::Loose(value) => {
                let now = self.from.rebase_if_file(&value.as_str()?, self.to)?;
                let (node, field) = place(*value);
                self.notes.push(Note::MaybePath { node, field, now });
                None
            }
            _ => None,
        }
    }
}

/// As much of `field` as an override can name: it does not enter the arrays that `get` shows.
fn outside_arrays<'a>(field: &FieldPath, get: impl Fn(&FieldPath) -> Option<Json<'a>>) -> FieldPath {
    let first = if field.member() == "components" { 2 } else { 1 };
    let is_array = |prefix: &FieldPath| get(prefix).is_some_and(|value| value.kind() == crate::json::Kind::Array);
    (first..field.segments().len()).map(|len| field.prefix(len)).find(is_array).unwrap_or_else(|| field.clone())
}
