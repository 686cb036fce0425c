//! Applying an edit whole or not at all, and taking it back.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Edit, EditError, Note, Target, fields::check_names};
use crate::{
    field::FieldPath,
    json::{Json, JsonBuf},
    limits::{Limit, MAX_FILE_BYTES, MAX_NODES},
    resolve::{NodeKey, NodeRef, Resolved, Step},
    text::{Document, Flags, Layout, Node, Op, Slot, set_field, unset_field},
};

/// What came of an edit.
#[derive(Debug, Default)]
pub struct Applied {
    /// Takes the edit back.
    pub undo: Undo,
    /// The topmost of the nodes that it made.
    pub created: Vec<NodeKey>,
    /// What the user should be told.
    pub notes: Vec<Note>,
}

/// The inverse of an edit. It applies only to the scene as that edit left it.
#[derive(Clone, Debug, Default)]
pub struct Undo(Vec<Step>);

impl Undo {
    /// Whether the edit changed nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The nodes of the file that the edit touched. An inherited node counts as its instance.
    pub fn touched(&self) -> impl Iterator<Item = NodeKey> {
        self.0.iter().filter_map(|step| match step {
            Step::Op(op) => op.slot().node().map(NodeKey::own),
            Step::Document(_) => None,
        })
    }

    /// Makes this take back the next edit too. A drag rewrites the same nodes each frame, and keeps no more for it.
    pub fn absorb(&mut self, later: Undo) {
        let text_of = |step: &Step| if let Step::Op(Op::Text(slot, _)) = step { Some(*slot) } else { None };
        let restored: FxHashSet<_> = self.0.iter().rev().map_while(text_of).collect();
        let is_covered = later.0.iter().all(|step| text_of(step).is_some_and(|slot| restored.contains(&slot)));
        self.0.extend(later.0.into_iter().filter(|_| !is_covered));
    }
}

impl Resolved {
    /// Applies an edit, or changes nothing. The first edit to a file without ids also writes them.
    pub fn apply(&mut self, edit: Edit) -> Result<Applied, EditError> {
        self.edit_with(|editing| editing.apply(edit))
    }

    /// Takes back the latest edit, byte for byte, and gives what does it again.
    pub fn undo(&mut self, undo: Undo) -> Undo {
        let redo = undo.0.into_iter().rev().map(|step| self.perform(step)).collect();
        self.settle();
        Undo(redo)
    }

    pub(crate) fn edit_with(
        &mut self,
        edit: impl FnOnce(&mut Editing) -> Result<(), EditError>,
    ) -> Result<Applied, EditError> {
        let mut editing = Editing { scene: self, applied: Applied::default() };
        let result = edit(&mut editing).and_then(|()| editing.finish());
        let applied = editing.applied;
        match result {
            Ok(()) => Ok(applied),
            Err(error) => {
                self.undo(applied.undo);
                Err(error)
            }
        }
    }

    /// The node that `target` names.
    pub fn target(&self, target: &Target) -> Result<NodeRef<'_>, EditError> {
        match target {
            Target::Key(key) => self.node(*key).ok_or(EditError::Gone),
            Target::Address(address) => self.find(address).ok_or_else(|| EditError::NoSuchNode(address.clone())),
        }
    }
}

/// An edit under way. Each step that it takes is logged, so that a refusal can take all back.
pub(crate) struct Editing<'a> {
    pub scene: &'a mut Resolved,
    pub applied: Applied,
}

impl Editing<'_> {
    pub fn apply(&mut self, edit: Edit) -> Result<(), EditError> {
        let earlier = self.applied.created.len();
        match edit {
            Edit::Add { place, id, node } => self.add(&place, id, node.as_json())?,
            Edit::Remove { node } => self.remove(self.key(&node)?)?,
            Edit::Set { node, field, value } if field == "main".into() && value == true.into() => {
                self.set_main(self.key(&node)?)?;
            }
            Edit::Set { node, field, value } => self.set(self.key(&node)?, &field, value.as_json())?,
            Edit::Unset { node, field } => self.write_field(self.key(&node)?, &field, None)?,
            Edit::SetPose { node, pose } => self.set_pose(self.key(&node)?, pose)?,
            Edit::SetMain { node } => self.set_main(self.key(&node)?)?,
            Edit::Move { node, place, keep } => self.move_node(self.key(&node)?, &place, keep)?,
            Edit::Duplicate { nodes } => self.duplicate(&nodes)?,
            Edit::Paste { place, clip } => self.paste(&clip, &place)?,
            Edit::Revert { node, field } => self.revert(&node, field.as_ref())?,
            Edit::SetFileMember { key, value } => self.set_file_member(&key, value.as_ref().map(JsonBuf::as_json))?,
            Edit::Replace(document) => self.replace(document)?,
            Edit::Resolve { at, choice } => self.resolve(at.as_deref(), choice)?,
            Edit::Batch(edits) => edits.into_iter().try_for_each(|edit| self.apply(edit))?,
        }
        self.scene.settle();
        for top in self.applied.created.iter().skip(earlier).filter_map(|&key| self.scene.node(key)) {
            top.subtree().try_for_each(|(node, _)| check_names(node, &FxHashSet::default()))?;
        }
        if self.scene.node_count() > MAX_NODES {
            return Err(Limit::Nodes.into());
        }
        if self.document().totals.bytes > MAX_FILE_BYTES { Err(Limit::FileSize.into()) } else { Ok(()) }
    }

    fn finish(&mut self) -> Result<(), EditError> {
        if self.applied.undo.0.iter().any(|step| matches!(step, Step::Op(_))) {
            self.keep_bare()?;
            self.write_ids()?;
            self.relink_strays()?;
        }
        self.scene.settle();
        Ok(())
    }

    /// A bare node's members are all that tell a reader what the file is, so it must keep the right ones.
    fn keep_bare(&mut self) -> Result<(), EditError> {
        let document = self.document();
        if document.layout() != Layout::Bare {
            return Ok(());
        }
        let is_newer = |version: Json| version.as_f64().is_some_and(|found| found > Layout::Bare.version().into());
        let clash = ["root", "entities"].into_iter().find(|key| document.member(key).is_some());
        if let Some(key) = clash.or(document.member("version").is_some_and(is_newer).then_some("version")) {
            return Err(EditError::Structure(key.into()));
        }
        if ["type", "prefab", "children"].iter().all(|key| document.member(key).is_none()) {
            self.set_own(document.header(), &"type".into(), Some(JsonBuf::string("Node").as_json()))?;
        }
        Ok(())
    }

    pub fn write_ids(&mut self) -> Result<(), EditError> {
        if self.document().has_ids() {
            return Ok(());
        }
        let field = FieldPath::from(self.layout().id_key());
        for slot in self.document().slots().collect::<Vec<_>>() {
            let node = self.document().node(slot);
            if !node.has(Flags::ID_MEMBER) {
                self.set_own(slot, &field, Some(JsonBuf::from(node.id().get()).as_json()))?;
            }
        }
        Ok(())
    }

    fn set_file_member(&mut self, key: &str, value: Option<Json>) -> Result<(), EditError> {
        let field = FieldPath::from_iter([key]);
        if matches!(key, "root" | "entities" | "version")
            || (self.layout() == Layout::Bare && Layout::Bare.is_structure(key))
        {
            return Err(EditError::Structure(field));
        }
        self.set_in_file(&field, value)
    }

    /// Writes a field of the file's own text, or takes it out.
    pub fn set_in_file(&mut self, field: &FieldPath, value: Option<Json>) -> Result<(), EditError> {
        if self.layout() == Layout::Bare {
            return self.set_own(self.document().header(), field, value);
        }
        let file = self.document().spliced_file(|splicer, object| {
            let Some(value) = value else {
                unset_field(splicer, object, field);
                return Ok(());
            };
            set_field(splicer, object, field, value)
        })?;
        self.set_text(Slot::FILE, file);
        Ok(())
    }

    fn replace(&mut self, document: Arc<Document>) -> Result<(), EditError> {
        if document.totals.instances > 0 {
            Resolved::new(document.clone(), self.scene.origin().clone(), self.scene.library())?;
        }
        self.applied.undo.0.push(self.scene.perform(Step::Document(document)));
        Ok(())
    }

    pub fn document(&self) -> &Document {
        &self.scene.document
    }

    pub fn layout(&self) -> Layout {
        self.document().layout()
    }

    pub fn key(&self, target: &Target) -> Result<NodeKey, EditError> {
        Ok(self.scene.target(target)?.key())
    }

    pub fn node(&self, key: NodeKey) -> Result<NodeRef<'_>, EditError> {
        self.scene.node(key).ok_or(EditError::Gone)
    }

    pub fn perform(&mut self, op: Op) {
        self.applied.undo.0.push(self.scene.perform(Step::Op(op)));
    }

    /// Gives a slot other text, if it differs.
    pub fn set_text(&mut self, slot: Slot, node: Node) {
        if !Arc::ptr_eq(&node.buffer, &self.document().node(slot).buffer) {
            self.perform(Op::Text(slot, node));
        }
    }

    /// Writes a field of a slot's own text exactly as it is named, or takes it out.
    pub fn set_own(&mut self, slot: Slot, field: &FieldPath, value: Option<Json>) -> Result<(), EditError> {
        let Document { layout, style, .. } = self.document();
        let node = self.document().node(slot);
        let node = match value {
            Some(value) => node.with_field(field, value, *layout, style)?,
            None => node.without_field(field, *layout, style)?,
        };
        self.set_text(slot, node);
        Ok(())
    }
}
