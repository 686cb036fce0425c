//! Putting a node's text into a file and taking it out, spaced like its neighbours. Only here do the layouts differ.

use std::sync::Arc;

use super::{EditError, apply::Editing};
use crate::{
    id::NodeId,
    json::{Json, JsonBuf, Kind, line_indent},
    text::{FieldError, Flags, Layout, Node, Op, Position, Slot, member_rank},
};

/// How text that goes to some position is spaced.
struct Spacing {
    /// The space before it.
    lead: String,
    /// The indentation of the line that it starts on.
    indent: String,
    /// Whether a new node there takes a line for each member.
    spread: bool,
}

impl Editing<'_> {
    /// Adds a node with these members, and its id, at `position` of the hierarchy.
    pub(crate) fn insert(
        &mut self,
        position: Position,
        id: NodeId,
        members: &[(Json, Json)],
    ) -> Result<Slot, EditError> {
        let layout = self.layout();
        let parent = self.parent_id(position.parent)?;
        let structure = [(layout.id_key(), Some(id.get().into())), (layout.hierarchy_key(), parent)];
        let structure: Vec<_> =
            structure.into_iter().filter_map(|(key, value)| Some((JsonBuf::string(key), value?))).collect();
        let mut members: Vec<_> = structure
            .iter()
            .map(|(key, value)| (key.as_json(), value.as_json()))
            .chain(members.iter().copied())
            .collect();
        members.sort_by_cached_key(|(key, _)| member_rank(&key.as_str().unwrap_or_default()));

        let (written, rank) = self.text_position(position);
        let Spacing { lead: mut text, indent, spread } = self.make_room(written, false)?;
        self.document().style.node(&mut text, &members, spread.then_some(&indent));
        let slot = Arc::make_mut(&mut self.scene.document).allocate(Node::from_text(text, layout)?);
        self.perform(Op::Alive(slot, true));
        self.perform(Op::Write(slot, Some(written), rank));
        self.perform(Op::Link(slot, Some(position)));
        Ok(slot)
    }

    /// Removes a node of the file and all beneath it.
    pub(crate) fn delete(&mut self, top: Slot) -> Result<(), EditError> {
        let is_list = self.layout() == Layout::List;
        let forest = if is_list { &self.document().tree } else { &self.document().written };
        let slots: Vec<_> = forest.subtree(top).map(|(slot, _)| slot).collect();
        for &slot in &slots {
            if is_list || slot == top {
                self.lift(slot)?;
            }
            self.perform(Op::Alive(slot, false));
        }
        self.perform(Op::Link(top, None));
        Ok(())
    }

    /// Moves a node of the file, and all beneath it, to `position` of the hierarchy.
    pub(crate) fn relocate(&mut self, slot: Slot, position: Position) -> Result<(), EditError> {
        let document = self.document();
        let is_stray = document.lost_parent(slot).is_some();
        if (position.before == Some(slot) || document.tree.position(slot) == Some(position)) && !is_stray {
            return Ok(());
        }
        let position = Position { before: position.before.filter(|&before| before != slot), ..position };
        let renames_parent = is_stray || document.tree.parent(slot) != Some(position.parent);
        if let Some(parent) = self.parent_id(position.parent)?.filter(|_| renames_parent) {
            self.set_own(slot, &Layout::List.hierarchy_key().into(), Some(parent.as_json()))?;
        }
        self.perform(Op::Link(slot, None));
        // An entity whose place in the list already puts it between its new siblings stays there.
        let document = self.document();
        let rank = |slot: Slot| document.ranks[slot.index()];
        let in_order = document.tree.preceding(position).is_none_or(|left| rank(left) < rank(slot))
            && position.before.is_none_or(|right| rank(slot) < rank(right));
        if self.layout() != Layout::List || !in_order {
            self.rewrite_at(slot, position)?;
        }
        self.perform(Op::Link(slot, Some(position)));
        Ok(())
    }

    fn rewrite_at(&mut self, top: Slot, position: Position) -> Result<(), EditError> {
        let from = self.indent_of(top);
        self.lift(top)?;
        let (written, rank) = self.text_position(position);
        let spacing = self.make_room(written, true)?;
        let moved = self.document().written.subtree(top).take(if from == spacing.indent { 1 } else { usize::MAX });
        for (slot, _) in moved.collect::<Vec<_>>() {
            let lead = (slot == top).then_some(spacing.lead.as_str());
            self.set_text(slot, self.document().node(slot).respaced(lead, [&from, &spacing.indent], self.layout())?);
        }
        self.perform(Op::Write(top, Some(written), rank));
        Ok(())
    }

    /// In a list, how a child names `parent`.
    fn parent_id(&self, parent: Slot) -> Result<Option<JsonBuf>, EditError> {
        let (document, node) = (self.document(), self.document().node(parent));
        let is_usable =
            document.slot_of(node.id()).is_some() && node.has(Flags::ID_VALID) == node.has(Flags::ID_MEMBER);
        match (self.layout(), parent.node()) {
            (Layout::List, None) => Ok(Some((-1).into())),
            (Layout::List, Some(_)) if is_usable => Ok(Some(node.id().get().into())),
            (Layout::List, Some(_)) => Err(EditError::UnusableId(self.node(crate::NodeKey::own(parent))?.path())),
            _ => Ok(None),
        }
    }

    /// Where the text of a node at `position` of the hierarchy goes, and its rank there.
    fn text_position(&self, position: Position) -> (Position, u32) {
        let document = self.document();
        if self.layout() != Layout::List {
            return (position, 0);
        }
        let written = Position { parent: Slot::FILE, before: position.before };
        let rank = |slot: Slot| document.ranks[slot.index()];
        let after_last = || document.written.preceding(written).map_or(1, |last| rank(last).saturating_add(1));
        (written, position.before.map_or_else(after_last, rank))
    }

    /// The indentation of the line that a slot's text starts on.
    fn indent_of(&self, slot: Slot) -> String {
        let document = self.document();
        let mut lineage = std::iter::successors(Some(slot), |&slot| document.written.parent(slot));
        let own = |slot: Slot| {
            document.node(slot).indent().or_else(|| document.node(document.written.parent(slot)?).last_indent())
        };
        lineage.find_map(own).unwrap_or_default().to_owned()
    }

    /// Makes the text around `position` ready for one more node, and tells how to space that.
    ///
    /// In a file on one line, finding an indentation climbs to the root. So for a node that goes on one line, it is
    /// found only if the node `has_lines` of its own already.
    fn make_room(&mut self, position: Position, has_lines: bool) -> Result<Spacing, EditError> {
        let (layout, parent) = (self.layout(), position.parent);
        let node = self.document().node(parent);
        if !node.has(Flags::HOLE) {
            if node.member("children").is_some_and(|children| children.kind() != Kind::Null) {
                return Err(FieldError::InsideScalar("children".into()).into());
            }
            self.set_own(parent, &"children".into(), Some(Json::EMPTY_ARRAY))?;
        }
        let (document, node) = (self.document(), self.document().node(parent));
        let (style, left) = (document.style.clone(), document.written.preceding(position));
        let Some(neighbour) = position.before.or(left) else {
            let Some(outer) = node.last_indent().filter(|_| node.is_spread()) else {
                let indent = if has_lines { self.indent_of(parent) } else { String::new() };
                return Ok(Spacing { lead: String::new(), indent, spread: false });
            };
            let indent = style.nested(outer);
            self.set_text(parent, node.with_closing_space(&style.line(outer)));
            return Ok(Spacing { lead: style.line(&indent), indent, spread: true });
        };
        let beside = document.node(neighbour);
        let needs_indent = has_lines || beside.is_spread() || line_indent(beside.lead()).is_some();
        let indent = if needs_indent { self.indent_of(neighbour) } else { String::new() };
        let (mut lead, spread) = (style.line(&indent), beside.is_spread());
        if line_indent(beside.lead()).is_none() {
            lead = style.space().to_owned();
            if left.is_none() {
                let (first, shifted) = (beside.lead().to_owned(), beside.respaced(Some(&lead), ["", ""], layout)?);
                self.set_text(neighbour, shifted);
                lead = first;
            }
        }
        Ok(Spacing { lead, indent, spread })
    }

    /// Takes a slot's text out of the file, and closes the gap.
    fn lift(&mut self, slot: Slot) -> Result<(), EditError> {
        let document = self.document();
        let Some(Position { parent, before: right }) = document.written.position(slot) else { return Ok(()) };
        let is_inline = |slot| line_indent(document.node(slot).lead()).is_none();
        match (document.written.prev(slot), right) {
            (None, None) => self.set_text(parent, document.node(parent).with_closing_space("")),
            (None, Some(right)) if is_inline(right) => {
                let shifted =
                    document.node(right).respaced(Some(document.node(slot).lead()), ["", ""], self.layout())?;
                self.set_text(right, shifted);
            }
            _ => {}
        }
        self.perform(Op::Write(slot, None, self.document().ranks[slot.index()]));
        Ok(())
    }

    /// In a list with a broken hierarchy, links each entity as reading the file again would.
    pub(super) fn relink_strays(&mut self) -> Result<(), EditError> {
        let document = self.document();
        if document.strays.is_empty() {
            return Ok(());
        }
        let entities: Vec<_> = document.written.children(Slot::FILE).filter(|&slot| document.is_node(slot)).collect();
        let named: Vec<_> = entities.iter().filter_map(|&slot| Some((slot, document.named_parent(slot)?))).collect();
        let (parents, strays) = document.list_parents(&named);
        let misplaced: Vec<_> = entities
            .iter()
            .copied()
            .filter(|slot| document.tree.parent(*slot) != Some(parents[slot.index()]))
            .collect();
        let known = &mut Arc::make_mut(&mut self.scene.document).strays;
        known.extend(strays);
        known.sort_unstable();
        known.dedup();
        misplaced.iter().for_each(|&slot| self.perform(Op::Link(slot, None)));
        let mut following = vec![None; parents.len()];
        for &slot in entities.iter().rev() {
            let parent = parents[slot.index()];
            let before = following[parent.index()].replace(slot);
            if self.document().tree.parent(slot).is_none() {
                self.perform(Op::Link(slot, Some(Position { parent, before })));
            }
        }
        self.scene.settle();
        misplaced.into_iter().try_for_each(|slot| self.check_depth(crate::NodeKey::own(slot)))
    }
}
