//! The rows that one scene's expanded nodes make, kept so that an edit costs only the levels above it.

use std::ops::Range;

use maquette_document::{Changes, NodeKey, NodeMap, Resolved};
use rustc_hash::FxHashMap;

/// A node, or the top level.
type Parent = Option<NodeKey>;

/// Which nodes are expanded, and the row of each that shows.
#[derive(Default)]
pub(super) struct Outline {
    expanded: NodeMap<()>,
    /// A level is here only while it is true, and then so are those of its expanded children.
    levels: FxHashMap<Parent, Level>,
    /// The level that last listed each node, and its index there. After an edit, only this tells its old parent.
    places: NodeMap<(Parent, u32)>,
}

#[derive(Default)]
struct Level {
    /// Each child, with the number of this level's rows above it.
    children: Vec<(NodeKey, u32)>,
    rows: u32,
}

impl Outline {
    pub fn is_expanded(&self, key: NodeKey) -> bool {
        self.expanded.get(key).is_some()
    }

    /// The expanded nodes. Some may have been removed.
    pub fn expanded(&self) -> impl Iterator<Item = NodeKey> {
        self.expanded.iter().map(|(key, ())| key)
    }

    pub fn set_expanded(&mut self, key: NodeKey, expanded: bool) {
        if std::mem::replace(self.expanded.entry(key), expanded.then_some(())).is_some() != expanded {
            self.forget_level_of(key);
        }
    }

    /// Forgets every row, but not what is expanded.
    pub fn forget_all(&mut self) {
        self.levels = FxHashMap::default();
    }

    /// Forgets the rows that `changes` may have altered.
    pub fn follow(&mut self, changes: &Changes) {
        let removed = changes.removed.iter().map(|&(key, _)| key);
        if changes.rekeyed.is_empty() {
            removed.clone().chain(changes.moved.iter().copied()).for_each(|key| self.forget_level_of(key));
            removed.for_each(|key| drop(self.levels.remove(&Some(key))));
            changes.reordered.iter().for_each(|&parent| self.forget_level(parent));
            return;
        }
        removed.for_each(|key| *self.expanded.entry(key) = None);
        let kept: Vec<_> = changes.rekeyed.iter().map(|&(old, new)| (new, self.expanded.entry(old).take())).collect();
        kept.into_iter().for_each(|(key, expanded)| *self.expanded.entry(key) = expanded);
        self.forget_all();
    }

    fn forget_level_of(&mut self, key: NodeKey) {
        if let Some(&(parent, _)) = self.places.get(key) {
            self.forget_level(parent);
        }
    }

    fn forget_level(&mut self, mut parent: Parent) {
        while self.levels.remove(&parent).is_some()
            && let Some(&(above, _)) = parent.and_then(|key| self.places.get(key))
        {
            parent = above;
        }
    }

    /// Works out the rows that were forgotten.
    pub fn lay_out(&mut self, scene: &Resolved) {
        if self.levels.contains_key(&None) {
            return;
        }
        let mut open = vec![(None, scene.roots(), Level::default())];
        while let Some((parent, children, level)) = open.last_mut() {
            let Some(key) = children.next_key() else {
                let (parent, done) = (*parent, std::mem::take(level));
                open.pop();
                open.last_mut().into_iter().for_each(|(_, _, above)| above.rows += done.rows);
                self.levels.insert(parent, done);
                continue;
            };
            *self.places.entry(key) = Some((*parent, level.children.len() as u32));
            level.children.push((key, level.rows));
            level.rows += 1;
            if self.is_expanded(key) {
                match self.levels.get(&Some(key)) {
                    Some(known) => level.rows += known.rows,
                    None => open.extend(scene.node(key).map(|node| (Some(key), node.children(), Level::default()))),
                }
            }
        }
    }

    pub fn row_count(&self) -> usize {
        self.levels.get(&None).map_or(0, |level| level.rows as usize)
    }

    fn level_under(&self, key: NodeKey) -> Option<&Level> {
        self.is_expanded(key).then(|| self.levels.get(&Some(key)))?
    }

    /// The nodes of some rows, each with its depth.
    pub fn rows(&self, range: Range<usize>) -> impl Iterator<Item = (NodeKey, usize)> {
        let mut open = Vec::new();
        let (mut level, mut row) = (self.levels.get(&None), range.start as u32);
        while let Some(Level { children, .. }) = level.filter(|level| row < level.rows) {
            let index = children.partition_point(|&(_, start)| start <= row).saturating_sub(1);
            let (key, start) = children[index];
            open.push(children[index + usize::from(start < row)..].iter());
            level = self.level_under(key).filter(|_| start < row);
            row = row.saturating_sub(start + 1);
        }
        let next = move || loop {
            if let Some(&(key, _)) = open.last_mut()?.next() {
                let depth = open.len() - 1;
                open.extend(self.level_under(key).map(|level| level.children.iter()));
                return Some((key, depth));
            }
            open.pop();
        };
        std::iter::from_fn(next).take(range.len())
    }

    /// The row of a node, if it shows.
    pub fn row_of(&self, mut key: NodeKey) -> Option<usize> {
        let mut row = 0;
        loop {
            let &(parent, index) = self.places.get(key)?;
            let level = parent.map_or(self.levels.get(&None), |parent| self.level_under(parent))?;
            row += level.children.get(index as usize).filter(|(own, _)| *own == key)?.1 as usize;
            let Some(parent) = parent else { return Some(row) };
            (key, row) = (parent, row + 1);
        }
    }
}
