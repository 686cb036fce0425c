//! What changed between two versions of a scene, by node id.

use std::fmt;

use super::view::{Names, data_members, differences, file_members, reference, same_text, to_object};
use crate::{
    asset_path::Origin,
    check::printable,
    field::FieldPath,
    id::{Address, NodeId},
    json::{Json, JsonBuf, ObjectWriter},
    order::longest_run,
    resolve::Library,
    text::{Document, Slot},
};

/// Every difference between two versions. It displays as one line for each, fit for a terminal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diff {
    /// The file's own members first, then the new version's nodes in hierarchy order, then those removed.
    pub differences: Vec<Difference>,
}

/// One change to one node, or to the file itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// The node's id, and its path in the last version that has it; `None` for the file.
    pub node: Option<(NodeId, String)>,
    /// What happened to it.
    pub change: Change,
}

/// What happened to a node.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Change {
    /// It is new, with these members.
    Added(JsonBuf),
    /// It is gone, and had these members.
    Removed(JsonBuf),
    /// It has another parent. Each is an address, or `None` for the top level, and a path.
    Moved { from: (Option<Address>, String), to: (Option<Address>, String) },
    /// It has another place among its siblings: after the one with this id and path, or first.
    Reordered { after: Option<(NodeId, String)> },
    /// A field differs, the name included. A value that is `None` is absent. Names are today's.
    Field { field: FieldPath, old: Option<JsonBuf>, new: Option<JsonBuf> },
}

/// Compares two versions of a scene. Spacing, key order, spelling, layout and former names are no difference.
///
/// A version that is `None` is an empty scene. `library` and `origin` tell the former names of types and fields.
pub fn diff(old: Option<&Document>, new: Option<&Document>, library: &Library, origin: &Origin) -> Diff {
    let mut diff = Diff::default();
    let names = &Names::new(library, origin);
    diff.file(old, new);
    match (old, new) {
        (Some(old), Some(new)) => diff.nodes(old, new, names),
        (Some(old), None) => old.slots().for_each(|slot| diff.whole(names, old, slot, Change::Removed)),
        (None, Some(new)) => new.slots().for_each(|slot| diff.whole(names, new, slot, Change::Added)),
        (None, None) => {}
    }
    diff
}

fn name(names: &Names, document: &Document, slot: Slot) -> (NodeId, String) {
    (document.node(slot).id(), names.path_of(document, slot))
}

fn field_change(field: FieldPath, values: [Option<Json>; 2]) -> Change {
    let [old, new] = values.map(|value| value.map(Json::to_inline));
    Change::Field { field, old, new }
}

impl Diff {
    /// Whether both versions mean the same.
    pub fn is_empty(&self) -> bool {
        self.differences.is_empty()
    }

    fn push(&mut self, names: &Names, document: &Document, slot: Slot, change: Change) {
        self.differences.push(Difference { node: Some(name(names, document, slot)), change });
    }

    fn whole(&mut self, names: &Names, document: &Document, slot: Slot, change: fn(JsonBuf) -> Change) {
        self.push(names, document, slot, change(to_object(&data_members(document, slot, document.node(slot)))));
    }

    fn file(&mut self, old: Option<&Document>, new: Option<&Document>) {
        let Some(layout) = new.or(old).map(Document::layout) else { return };
        let has_one_layout = old.is_none_or(|old| old.layout == layout);
        let members = [old, new].map(|document| {
            let mut members = document.map(|document| file_members(document, layout)).unwrap_or_default();
            members.retain(|(key, _)| has_one_layout || key != "version");
            members.extend(document.and_then(|document| Some(("conflicts".into(), document.member("conflicts")?))));
            members
        });
        differences(members, false, &mut |field, values| {
            self.differences.push(Difference { node: None, change: field_change(field, values) });
        });
    }

    fn nodes(&mut self, old: &Document, new: &Document, names: &Names) {
        let pairs = old.pair_by_id(new);
        let mut earlier = vec![None; new.nodes.len()];
        earlier[Slot::FILE.index()] = Some(Slot::FILE);
        pairs.iter().for_each(|&(old, new)| _ = new.inspect(|new| earlier[new.index()] = old));
        let stays = |slot: Slot| {
            let was = earlier[slot.index()]?;
            (old.tree.parent(was) == earlier[new.tree.parent(slot)?.index()]).then_some(was)
        };
        let is_reordered = reordered(old, new, stays);
        for pair in pairs {
            let (was, slot) = match pair {
                (Some(was), Some(slot)) => (was, slot),
                (was, slot) => {
                    was.inspect(|&was| self.whole(names, old, was, Change::Removed));
                    slot.inspect(|&slot| self.whole(names, new, slot, Change::Added));
                    continue;
                }
            };
            let is_same_text = same_text(old.node(was), new.node(slot));
            if stays(slot).is_none() || (!is_same_text && old.parent_address(was) != new.parent_address(slot)) {
                let [from, to] = [(old, was), (new, slot)]
                    .map(|(document, slot)| (document.parent_address(slot), names.parent_path(document, slot)));
                self.push(names, new, slot, Change::Moved { from, to });
            } else if is_reordered[slot.index()] {
                self.push(
                    names,
                    new,
                    slot,
                    Change::Reordered { after: new.tree.prev(slot).map(|left| name(names, new, left)) },
                );
            }
            if !is_same_text {
                let (before, after) = (names.view(old, was), names.view(new, slot));
                differences([before.members(), after.members()], true, &mut |field, values| {
                    self.push(names, new, slot, field_change(field, values));
                });
            }
        }
    }

    /// An array with an object for each difference, one a line: `change`, `id`, `path`, and what that change has.
    pub fn to_json(&self) -> JsonBuf {
        JsonBuf::write_with(|out| {
            out.push('[');
            for (index, difference) in self.differences.iter().enumerate() {
                let object = JsonBuf::write(|out| difference.write(out.object()));
                out.extend([if index == 0 { "\n  " } else { ",\n  " }, object.as_json().text()]);
            }
            out.push_str(if self.is_empty() { "]" } else { "\n]" });
        })
    }
}

/// Marks the fewest slots of `new` that must have moved among the siblings that they kept.
fn reordered(old: &Document, new: &Document, stays: impl Fn(Slot) -> Option<Slot>) -> Vec<bool> {
    let (mut ranks, mut marks) = (vec![0; old.nodes.len()], vec![false; new.nodes.len()]);
    old.slots().enumerate().for_each(|(rank, slot)| ranks[slot.index()] = rank);
    for (parent, _) in new.tree.subtree(Slot::FILE) {
        let ranked = new.tree.children(parent).filter_map(|slot| Some((slot, Some(ranks[stays(slot)?.index()]))));
        if !ranked.clone().is_sorted_by_key(|(_, rank)| rank) {
            let (slots, ranks): (Vec<_>, Vec<_>) = ranked.unzip();
            slots.into_iter().zip(longest_run(&ranks)).for_each(|(slot, stays)| marks[slot.index()] = !stays);
        }
    }
    marks
}

impl Difference {
    /// The kind of change in one word.
    pub fn verb(&self) -> &'static str {
        match &self.change {
            Change::Added(_) => "added",
            Change::Removed(_) => "removed",
            Change::Moved { .. } => "moved",
            Change::Reordered { .. } => "reordered",
            Change::Field { field, .. } if self.node.is_some() && field.segments() == ["name"] => "renamed",
            Change::Field { .. } => "changed",
        }
    }

    fn write(&self, mut object: ObjectWriter) {
        object.member("change").string(self.verb());
        if let Some((id, path)) = &self.node {
            object.member("id").integer(id.get());
            object.member("path").string(path);
        }
        let (old, new) = match &self.change {
            Change::Added(members) => (None, Some(members.clone())),
            Change::Removed(members) => (Some(members.clone()), None),
            Change::Moved { from, to } => (Some(reference(from.0.clone())), Some(reference(to.0.clone()))),
            Change::Reordered { after } => {
                return object.member("after").verbatim(&reference(after.as_ref().map(|(id, _)| (*id).into())));
            }
            Change::Field { field, old, new } => {
                object.member("field").string(&field.to_string());
                (old.clone(), new.clone())
            }
        };
        old.inspect(|old| object.member("old").verbatim(old));
        new.inspect(|new| object.member("new").verbatim(new));
    }
}

/// One line that holds the user's text as it is.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<9} ", self.verb())?;
        match &self.node {
            Some((id, path)) => write!(f, "{path} ({id}): ")?,
            None => f.write_str("the file: ")?,
        }
        let parent = |(address, path): &(Option<Address>, String)| match address {
            Some(address) => format!("{path} ({address})"),
            None => "the top level".to_owned(),
        };
        match &self.change {
            Change::Added(members) | Change::Removed(members) => members.fmt(f),
            Change::Moved { from, to } => write!(f, "from {} to {}", parent(from), parent(to)),
            Change::Reordered { after: Some((id, path)) } => write!(f, "now after {path} ({id})"),
            Change::Reordered { after: None } => f.write_str("now first"),
            Change::Field { field, old, new } => {
                match field.segments() {
                    _ if self.verb() == "renamed" => {}
                    [member, key, rest @ ..] if member == "overrides" && self.node.is_some() => {
                        write!(
                            f,
                            "override {} ",
                            FieldPath::from(&**key).segments().iter().chain(rest).collect::<FieldPath>()
                        )?;
                    }
                    _ => write!(f, "{field} ")?,
                }
                let [old, new] =
                    [old, new].map(|value| value.as_ref().map_or("(none)", |value| value.as_json().text()));
                write!(f, "{old} -> {new}")
            }
        }
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.differences.iter().try_for_each(|difference| writeln!(f, "{}", printable(&difference.to_string())))
    }
}
