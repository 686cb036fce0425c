//! The selection as rows, ready to draw. Wherever a value is an `Option`, `None` means that the nodes differ.

mod collections;
mod sample;
mod sections;
mod structs;
mod values;

use std::{collections::BTreeSet, ops::Range};

use maquette_document::{Address, AssetPath, FieldPath, JsonBuf};
use rustc_hash::FxHashMap;

use super::{
    change::{Change, Spot},
    number::Number,
    syntax::Syntax,
};
use crate::{NodeHandle, theme::Badge};

/// How many items of a list, or members of an object, show at once.
pub(super) const PAGE: usize = 25;

/// All that the panel shows.
pub(super) struct Form {
    pub header: Header,
    /// Set if the selection is one instance, or one node inside one.
    pub instance: Option<Instance>,
    pub sections: Vec<Section>,
    /// The components that every node has.
    pub components: BTreeSet<String>,
    /// How many others only some have.
    pub unshared_components: usize,
}

/// What stays at the top while the rest scrolls.
pub(super) struct Header {
    pub badge: Badge,
    pub name: Typed,
    pub enabled: Option<bool>,
    /// The type, or how many nodes there are.
    pub summary: String,
    /// The address and path of a single node.
    pub address: Option<(Address, String)>,
    /// The header's own fields that are overridden.
    pub overridden: Vec<Spot>,
}

/// Where a node comes from.
pub(super) struct Instance {
    pub root: NodeHandle,
    pub is_root: bool,
    pub prefab: String,
    /// Whether the prefab cannot be used.
    pub is_placeholder: bool,
    pub override_count: usize,
    /// One page of the overrides of the node; of a root, of the whole instance.
    pub overrides: Vec<OverrideLine>,
    pub pages: Option<Pages>,
}

/// One entry of an instance's `overrides`.
pub(super) struct OverrideLine {
    pub label: String,
    pub value: String,
    /// What to take out of the instance to be rid of it.
    pub path: FieldPath,
    pub is_orphan: bool,
}

/// The transform, the props or one component.
pub(super) struct Section {
    pub spot: Spot,
    pub kind: SectionKind,
    pub badge: Badge,
    pub docs: String,
    pub notice: Option<Notice>,
    pub overridden: bool,
    /// What puts all of it back to its defaults, if they are known.
    pub reset: Option<Change>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SectionKind {
    Plain,
    /// The props of nodes whose type can be changed.
    Type,
    Component,
}

/// What is said above a section's rows.
pub(super) enum Notice {
    /// The nodes' type or prefab is missing.
    MissingType(String),
    MissingComponent(String),
    Hint(String),
}

pub(super) struct Row {
    pub spot: Spot,
    pub label: String,
    pub docs: String,
    pub depth: usize,
    pub role: Role,
    pub control: Control,
    /// Of an option: whether it has a value, and the one that it would get.
    pub optional: Option<(Option<bool>, JsonBuf)>,
    /// Whether the rows beneath it show, if it has any.
    pub fold: Option<bool>,
    /// What goes back to the default, unless every node has that.
    pub reset: Option<Change>,
    pub overridden: bool,
    /// What is wrong with the value, to be said under it.
    pub fault: Option<String>,
}

/// What a value is to the one that holds it.
#[derive(Clone, Default)]
pub(super) enum Role {
    /// A field, which has its default when the file leaves it out.
    #[default]
    Field,
    /// A place in a tuple, or a variant's data: it cannot be left out.
    Fixed,
    /// An item of a list, with the indices that it can move up and down to.
    Item([Option<usize>; 2]),
    /// An entry of a map, with the control for its key.
    Entry(Box<Control>),
    /// A field that this build lacks, with the one that it may be a slip for.
    Unknown(Option<String>),
}

#[derive(Clone)]
pub(super) enum Control {
    Check(Option<bool>),
    Typed(Typed),
    Vector(Vec<Typed>),
    /// The channels are the primary node's.
    Color {
        channels: Vec<f32>,
        is_mixed: bool,
    },
    Choice(Choice),
    Node(Option<Reference>),
    Asset(Option<Option<AssetPath>>, AssetKind),
    /// A few words in place of a value.
    Summary(String),
    /// The size of a list or map, and what adds to it.
    Collection {
        size: String,
        add: Option<Change>,
        len: usize,
        holds_nodes: bool,
    },
    Pages(Pages),
}

/// A value that is edited as text.
#[derive(Clone)]
pub(super) struct Typed {
    pub text: Option<String>,
    pub syntax: Syntax,
}

impl Typed {
    pub fn number(&self) -> Option<Number> {
        if let Syntax::Number(number) = self.syntax { Some(number) } else { None }
    }
}

/// One of a few variants.
#[derive(Clone)]
pub(super) struct Choice {
    /// Where the choice is written: for a tagged enum, its tag.
    pub path: FieldPath,
    pub current: Option<String>,
    /// Each with its label and docs.
    pub options: Vec<(String, String, Change)>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Reference {
    None,
    To(NodeHandle),
    Broken(Address),
}

/// Which files a path may name, and how it is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AssetKind {
    Any {
        plain: bool,
    },
    Model,
    Image,
    /// Written as a name, not a path.
    Material,
}

/// The part of a long list that shows.
#[derive(Clone)]
pub(super) struct Pages {
    pub shown: Range<usize>,
    pub len: usize,
}

/// Which rows the user opened or closed, and which pages they turned to. It lasts from one selection to the next.
#[derive(Default)]
pub(super) struct Folds {
    open: FxHashMap<FieldPath, bool>,
    /// An index on the page that shows.
    at: FxHashMap<FieldPath, usize>,
    revision: u64,
}

impl Folds {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn set_open(&mut self, path: &FieldPath, open: bool) {
        self.open.insert(path.clone(), open);
        self.revision += 1;
    }

    /// Opens a list at the page with this index, or else at its last.
    pub fn turn_to(&mut self, path: &FieldPath, index: usize) {
        self.at.insert(path.clone(), index);
        self.set_open(path, true);
    }

    fn page(&self, path: &FieldPath, len: usize) -> Pages {
        let start = self.at.get(path).map_or(0, |&index| index.min(len.saturating_sub(1)) / PAGE * PAGE);
        Pages { shown: start..len.min(start + PAGE), len }
    }
}
