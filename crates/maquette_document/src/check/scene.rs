//! Finding the faults that a scene shows by itself, without looking at other files.

use rustc_hash::FxHashMap;

use super::{Diagnostic, Finding, Problem};
use crate::{
    asset_path::is_absolute,
    catalog::{Seen, Shape, near_name, repeated_keys},
    field::FieldPath,
    id::{Address, NodeId},
    json::{Json, Kind},
    resolve::{NodeKey, NodeRef, Resolved, is_removal},
    text::{Flags, Layout, Node, Slot},
};

const NODE_MEMBERS: [&str; 10] =
    ["type", "name", "enabled", "main", "transform", "props", "components", "children", "prefab", "overrides"];

impl Resolved {
    /// Every fault in the scene's own file, with its line.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.locate(self.findings())
    }

    /// Every fault in the scene's own file.
    pub fn findings(&self) -> Vec<Finding> {
        let mut checker = Checker::new(self);
        checker.file();
        self.nodes().for_each(|(node, _)| checker.node(node));
        checker.findings
    }

    /// Whether ids, hierarchy, instances or a merge have left faults. It does not look at values, and is quick.
    pub fn is_damaged(&self) -> bool {
        let document = &self.document;
        let is_broken = |node: NodeRef| node.unit.instance.is_some_and(|it| it.flat.is_err() || !it.orphans.is_empty());
        document.totals.damaged > 0
            || !document.shared_ids.is_empty()
            || document.strays.iter().any(|&slot| document.lost_parent(slot).is_some())
            || document.member("conflicts").is_some()
            || self.instances().any(is_broken)
    }
}

impl NodeRef<'_> {
    /// The faults in what the scene's file holds for this node.
    pub fn findings(&self) -> Vec<Finding> {
        let mut checker = Checker::new(self.scene());
        checker.node(*self);
        checker.findings
    }
}

struct Checker<'a> {
    scene: &'a Resolved,
    findings: Vec<Finding>,
    /// The near name of each unknown type: a level may have thousands of nodes of one.
    near_types: FxHashMap<(String, bool), Option<String>>,
}

pub(super) fn wrong(expected: &str, value: Json) -> Problem {
    let inline = value.to_inline().to_string();
    let cut = inline.floor_char_boundary(60);
    Problem::WrongValue {
        expected: expected.to_owned(),
        found: format!("{}{}", &inline[..cut], if cut < inline.len() { "…" } else { "" }),
    }
}

fn text_of(key: Json) -> String {
    key.as_str().unwrap_or_default().into_owned()
}

impl<'a> Checker<'a> {
    fn new(scene: &'a Resolved) -> Self {
        Self { scene, findings: Vec::new(), near_types: FxHashMap::default() }
    }

    fn file(&mut self) {
        let document = &**self.scene.document();
        let mut problems = Vec::new();
        for (key, value) in document.members() {
            match &*key.as_str().unwrap_or_default() {
                "conflicts" => problems.extend(value.items().map(|record| {
                    (record, Problem::Conflict { at: record.get("at").map(text_of).unwrap_or_default() })
                })),
                _ if document.layout() == Layout::Bare => {}
                "version" if value.kind() != Kind::Number => problems.push((value, wrong("a number", value))),
                _ => self.scene.catalog().walk(&Shape::Any, value, &mut |seen| problems.extend(self.problem_of(seen))),
            }
        }
        if document.layout() != Layout::Bare {
            let keys = document.members().map(|(key, _)| key);
            repeated_keys(keys, |key| problems.push((key, Problem::DuplicateKey { key: text_of(key) })));
        }
        self.findings
            .extend(problems.into_iter().map(|(value, problem)| Finding::in_file(document, Some(value), problem)));
        let slots = document.written.subtree(Slot::FILE).take(if document.totals.damaged > 0 { usize::MAX } else { 0 });
        for (slot, _) in slots.filter(|&(slot, _)| document.node(slot).has(Flags::JUNK)) {
            let problem = wrong("a node: an object", document.node(slot).to_json().as_json());
            self.findings.push(Finding::in_slot(document, slot, None, problem));
        }
    }

    fn node(&mut self, node: NodeRef<'a>) {
        let Some(own) = node.written() else { return };
        let mut problems = Vec::new();
        node.walk(|seen| problems.extend(self.problem_of(seen)));
        self.members(own, &mut problems);
        self.hierarchy(node, own, &mut problems);
        self.removals(node, own, &mut problems);
        for name in node.derived_names() {
            problems.push((name.token, Problem::UnwrittenId { target: name.target, prefab: name.prefab.clone() }));
        }
        self.findings.extend(problems.into_iter().map(|(value, problem)| Finding::new(node, Some(value), problem)));
    }

    fn problem_of<'j>(&mut self, seen: Seen<'j>) -> Option<(Json<'j>, Problem)> {
        // The key of an override names a whole path, of which the last part is what is unknown.
        let last_part =
            |key: Json| FieldPath::split_address(&text_of(key)).1.segments().last().cloned().unwrap_or_default();
        Some(match seen {
            Seen::Node(link) if self.scene.find(&link.address).is_none() => {
                let is_shared =
                    link.address.ids().first().is_some_and(|id| self.scene.document.shared_ids.contains_key(id));
                let target = link.address;
                (
                    link.value,
                    if is_shared {
                        Problem::AmbiguousReference { target }
                    } else {
                        Problem::DanglingReference { target }
                    },
                )
            }
            Seen::Asset(link) if is_absolute(&link.path) => {
                (link.token, Problem::AbsolutePath { path: link.path.into_owned() })
            }
            Seen::UnknownType { key: token, component } => {
                let (catalog, written) = (self.scene.catalog(), text_of(token));
                let key = if component && written.contains("components/") { last_part(token) } else { written };
                let known = if component { &catalog.components } else { &catalog.nodes };
                let near = self.near_types.entry((key.clone(), component));
                let near = near.or_insert_with(|| near_name(&key, known.keys().map(String::as_str))).clone();
                let has_schema = catalog.complete;
                (
                    token,
                    if component {
                        Problem::UnknownComponent { key, near, has_schema }
                    } else {
                        Problem::UnknownType { key, near, has_schema }
                    },
                )
            }
            Seen::UnknownField { key, near } => (key, Problem::UnknownField { name: text_of(key), near }),
            Seen::Repeated(key) => (key, Problem::DuplicateKey { key: text_of(key) }),
            Seen::Wrong { value, expected } => (value, wrong(&expected, value)),
            _ => return None,
        })
    }

    /// Checks the members that the format defines.
    fn members(&mut self, own: &'a Node, problems: &mut Vec<(Json<'a>, Problem)>) {
        let layout = self.scene.document.layout();
        repeated_keys(own.members().map(|(key, _)| key), |key| {
            problems.push((key, Problem::DuplicateKey { key: text_of(key) }))
        });
        for (key, value) in own.members() {
            let (name, kind) = (key.as_str().unwrap_or_default(), value.kind());
            let is_empty = || value.is_empty_object() || value.same_as(Json::EMPTY_ARRAY);
            let expected = match &*name {
                "type" | "props" | "components" | "main" if own.has(Flags::PREFAB) && !is_empty() => {
                    problems.push((key, Problem::IgnoredMember { member: name.into_owned() }));
                    continue;
                }
                "type" | "name" if kind != Kind::String => "a string",
                "enabled" | "main" if kind != Kind::Bool => "true or false",
                "components" if kind != Kind::Array => "an array",
                "children" if kind != Kind::Array && layout != Layout::List => "an array",
                "overrides" if kind != Kind::Object => "an object",
                "transform" if own.has(Flags::DAMAGED) => {
                    self.scene
                        .catalog()
                        .walk(&Shape::transform(), value, &mut |seen| problems.extend(self.problem_of(seen)));
                    continue;
                }
                id if id == layout.id_key() && NodeId::from_json(value).is_none() => "an integer from 0 to 2^53 - 1",
                "parentFileLocalId"
                    if layout == Layout::List
                        && NodeId::from_json(value).is_none()
                        && value.as_integer() != Some(-1) =>
                {
                    "an id, or -1"
                }
                known if NODE_MEMBERS.contains(&known) || layout.is_structure(known) => continue,
                other => {
                    // Engines and teams keep members of their own here, so only a likely slip is worth a word.
                    let near =
                        near_name(other, NODE_MEMBERS).filter(|near| own.member(near).is_none() && near.len() > 4);
                    problems.extend(
                        near.map(|near| (key, Problem::UnknownField { name: other.to_owned(), near: Some(near) })),
                    );
                    continue;
                }
            };
            problems.push((value, wrong(expected, value)));
        }
    }

    /// Finds the inherited references whose targets an instance removes. The prefab by itself is sound.
    fn removals(&self, node: NodeRef<'a>, own: &'a Node, problems: &mut Vec<(Json<'a>, Problem)>) {
        let unit = node.unit;
        let Some(flat) = unit.flat().filter(|_| unit.instance.is_some_and(|it| !it.removed.is_empty())) else { return };
        let removals = own.overrides().filter(|entry| entry.field.segments().is_empty() && is_removal(entry.value));
        let keys: FxHashMap<_, _> =
            removals.filter_map(|entry| Some((flat.find(entry.address.ids())?, entry.key))).collect();
        let is_reported = |problem: &Problem, target: &Address| matches!(problem, Problem::DanglingReference { target: own } if own == target);
        let mut found = Vec::new();
        for holder in unit.inners().filter_map(|inner| self.scene.node(NodeKey { inner, ..node.key() })) {
            let (data, is_shared) = unit.data(holder.key().inner);
            let inside = |address: &Address| match is_shared {
                true => flat.find(address.ids()),
                false => flat.find(self.scene.split(address.ids()).filter(|(slot, _)| *slot == node.key().slot)?.1),
            };
            self.scene.catalog().walk_node(data, holder.layout(), None, &mut |seen| {
                let Seen::Node(link) = seen else { return };
                let Some(lost) = inside(&link.address).filter(|&inner| !unit.has(inner)) else { return };
                let mut above =
                    std::iter::successors(Some(lost), |&inner| (inner > 0).then(|| flat.nodes[inner as usize].parent));
                let target = unit.address(lost);
                if is_shared || !problems.iter().any(|(_, problem)| is_reported(problem, &target)) {
                    let key = above.find_map(|inner| keys.get(&inner));
                    found.extend(key.map(|&key| (key, Problem::RemovedTarget { target, holder: holder.path() })));
                }
            });
        }
        problems.extend(found);
    }

    /// Checks a node's id, its parent, and its prefab.
    fn hierarchy(&self, node: NodeRef<'a>, own: &'a Node, problems: &mut Vec<(Json<'a>, Problem)>) {
        let (document, slot) = (&self.scene.document, node.key().slot);
        let mut report = |member: &str, problem| problems.push((own.member(member).unwrap_or(Json::NULL), problem));
        let base = self.scene.roots().next().filter(|root| root.unit.is_variant).and_then(|root| root.unit.flat());
        let in_base =
            base.and_then(|base| base.find(&[own.id()])).is_some_and(|inner| inner > 0 || !node.unit.is_variant);
        if in_base || document.shared_ids.contains_key(&own.id()) {
            report(document.layout().id_key(), Problem::DuplicateId { id: own.id() });
        }
        if let Some(id) = document.lost_parent(slot) {
            let problem =
                if document.slot_of(id).is_some() { Problem::ParentLoop { id } } else { Problem::MissingParent { id } };
            report(Layout::List.hierarchy_key(), problem);
        }
        if let Some(error) = node.prefab_error() {
            report("prefab", error.clone().into());
        }
        let is_placed = |parent: NodeRef| {
            let is_root =
                || parent.unit.flat().zip(own.under()).is_some_and(|(flat, under)| flat.find(under.ids()) == Some(0));
            parent.is_inherited() || parent.prefab_error().is_some() || is_root()
        };
        if own.has(Flags::UNDER) && !node.parent().is_some_and(is_placed) {
            report("under", Problem::OrphanedUnder { under: own.member("under").unwrap_or(Json::NULL).to_string() });
        }
        if let Some(instance) = node.unit.instance.filter(|instance| !instance.orphans.is_empty()) {
            let keys: Vec<_> = own.overrides().map(|entry| entry.key).collect();
            problems.extend(
                instance
                    .orphans
                    .iter()
                    .filter_map(|&(place, orphan)| Some((*keys.get(place)?, Problem::OrphanedOverride(orphan)))),
            );
        }
    }
}
