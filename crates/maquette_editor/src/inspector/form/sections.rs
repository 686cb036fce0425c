//! Reading the selected nodes into a form: its header, transform, props, components and overrides.

use std::{borrow::Cow, cell::LazyCell, collections::BTreeMap};

use maquette_document::{
    Address, FieldPath, Json, JsonBuf, Node, NodeRef, Override, Pose,
    catalog::{Shape, TypeEntry, is_engine_type},
    json::Kind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Control, Folds, Form, Header, Instance, Notice, OverrideLine, PAGE, Role, Row, Section, SectionKind, Typed,
    sample::{Sample, common, distinct},
    values::{Reader, Slot, common_kind},
};
use crate::{
    NodeHandle, PanelContext, SceneId,
    graph::{node_label, type_label},
    inspector::{
        change::{Change, Spot},
        syntax::{Syntax, excerpt, sentence_case, target_label},
    },
    theme::{Badge, THEME, icon},
};

/// A selected node.
type Subject<'a> = (SceneId, NodeRef<'a>);

/// The members of a node that have a place of their own in the form, or are structure.
const SHOWN_MEMBERS: [&str; 10] =
    ["type", "name", "enabled", "main", "transform", "props", "components", "prefab", "overrides", "under"];

impl Form {
    /// The form of the selection; `None` if that has no nodes.
    pub fn read(cx: &PanelContext, folds: &Folds) -> Option<Self> {
        let handles = cx.selection.nodes().iter().rev();
        let nodes: Vec<Subject> = handles.filter_map(|&node| Some((node.scene, cx.node(node)?))).collect();
        let &(_, primary) = nodes.first()?;
        let (catalog, overridden) = (&**primary.scene().catalog(), overridden(&nodes, cx));
        let mut reader = Reader { cx, catalog, folds, overridden, node_type: None, rows: Vec::new() };
        let (header, texts) = (reader.header(&nodes, primary), texts(&nodes));
        let mut sections = vec![reader.transform(&nodes), reader.props(&nodes, primary, &texts)];

        // In the order of the primary node, with the data of each text.
        let mut found: BTreeMap<&str, (usize, Vec<Sample>, usize)> = BTreeMap::new();
        let lists: Vec<Vec<_>> = texts.iter().map(|(_, text)| text.components().collect()).collect();
        for (index, (list, &(scene, _))) in lists.iter().zip(&texts).enumerate() {
            for (key, data) in list {
                let rank = found.len();
                let (_, samples, last) =
                    found.entry(catalog.component_key(key)).or_insert((rank, Vec::new(), usize::MAX));
                // Of two components of one type, the last counts.
                if std::mem::replace(last, index) == index {
                    samples.pop();
                }
                samples.push(Sample { scene, written: Some(*data), default: Json::NULL });
            }
        }
        let all = found.len();
        let mut shared: Vec<_> =
            found.into_iter().filter(|(_, (_, samples, _))| samples.len() == texts.len()).collect();
        shared.sort_by_key(|(_, (rank, ..))| *rank);
        let components = shared.iter().map(|(key, _)| (*key).to_owned()).collect();
        let unshared_components = all - shared.len();
        sections.extend(shared.into_iter().map(|(key, (_, samples, _))| reader.component(key, samples)));

        let single = if let [single] = nodes[..] { Some(single) } else { None };
        sections.extend(single.and_then(|single| reader.other_members(single)));
        let instance = single.and_then(|single| instance(single, folds));
        Some(Self { header, instance, sections, components, unshared_components })
    }
}

/// The text of each node, with its references as its scene means them.
fn texts<'a>(nodes: &[Subject<'a>]) -> Vec<(SceneId, Cow<'a, Node>)> {
    // Instances share their prefab's text and differ only in where its references lead, which any two of them show.
    let mut uses = FxHashMap::<_, usize>::default();
    let mut is_news = |scene, node: NodeRef| {
        let uses = uses.entry((scene, std::ptr::from_ref(node.data()))).or_default();
        *uses += 1;
        *uses <= 2
    };
    let news = nodes.iter().filter(|&&(scene, node)| node.instance().is_none() || is_news(scene, node));
    news.map(|&(scene, node)| (scene, node.to_node())).collect()
}

/// Each field of a selected node that is overridden, and each field around one.
fn overridden(nodes: &[Subject], cx: &PanelContext) -> FxHashSet<FieldPath> {
    let (mut instances, mut fields) = (FxHashSet::default(), FxHashSet::default());
    let roots = nodes.iter().filter_map(|&(scene, node)| Some((scene, node.instance()?)));
    for (scene, root) in roots.filter(|(scene, root)| instances.insert((*scene, root.key()))) {
        for entry in root.written().into_iter().flat_map(Node::overrides) {
            let selected =
                target(root, &entry).filter(|node| cx.selection.contains(NodeHandle::new(scene, node.key())));
            if let Some(node) = selected {
                let field = node.scene().catalog().canonical_path(node.data(), &entry.field);
                fields.extend((1..=field.segments().len()).map(|len| field.prefix(len)));
            }
        }
    }
    fields
}

/// The node that an override of the instance `root` is for.
fn target<'a>(root: NodeRef<'a>, entry: &Override) -> Option<NodeRef<'a>> {
    if entry.address.ids().is_empty() {
        Some(root)
    } else {
        root.scene().find(&root.address().join(entry.address.ids()))
    }
}

fn instance((scene, node): Subject, folds: &Folds) -> Option<Instance> {
    let root = node.instance()?;
    let is_root = root.key() == node.key();
    let all: Vec<_> = root.written()?.overrides().collect();
    let own: Vec<_> = if is_root { all.clone() } else { node.overrides().collect() };
    // A node that the instance removed has a name only in the prefab.
    let prefab = LazyCell::new(|| root.scene().library().open(&root.prefab()?).ok());
    let line = |entry: &Override| {
        let (found, is_node) = (target(root, entry), entry.field.segments().is_empty());
        let name = found.map(node_label).or_else(|| Some(node_label(prefab.as_ref()?.find(&entry.address)?)));
        let is_orphan = name.is_none() && root.prefab_error().is_none();
        let owner = name.unwrap_or_else(|| format!("Node {}", entry.address));
        let field = entry.field.segments().iter().skip(usize::from(entry.field.segments().len() > 1));
        let field = field.map(|segment| sentence_case(segment)).collect::<Vec<_>>().join(" ");
        let is_removal = entry.value.get("$removed").is_some();
        let key = entry.key.as_str().unwrap_or_default();
        OverrideLine {
            label: match found {
                _ if is_node => owner,
                Some(found) if found.key() == node.key() => field,
                _ => format!("{owner} › {field}"),
            },
            value: match Address::from_reference(entry.value).and_then(|address| root.scene().find(&address)) {
                Some(target) => target_label(target),
                None if is_removal => "Removed".to_owned(),
                None => excerpt(entry.value.to_inline().as_json().text()),
            },
            path: if all.len() == 1 { "overrides".into() } else { FieldPath::from_iter(["overrides", &key]) },
            is_orphan,
        }
    };
    let pages = folds.page(&"overrides".into(), own.len());
    Some(Instance {
        root: NodeHandle::new(scene, root.key()),
        is_root,
        prefab: root.prefab()?.file_name().to_owned(),
        is_placeholder: root.prefab_error().is_some(),
        override_count: own.len(),
        overrides: own[pages.shown.clone()].iter().map(line).collect(),
        pages: (own.len() > PAGE).then_some(pages),
    })
}

impl<'a> Reader<'a> {
    fn header(&self, nodes: &[Subject], primary: NodeRef) -> Header {
        let is_single = nodes.len() == 1;
        let name = common(nodes.iter().map(|(_, node)| node.name().unwrap_or_default()));
        let own = [Spot::new("name", "Name"), Spot::new("enabled", "Enabled")];
        let is_alike = self.common_type(nodes).is_some();
        Header {
            badge: if is_alike { Badge::of_node(primary) } else { Badge { icon: icon::STACK, color: THEME.text_weak } },
            name: Typed { text: name.map(String::from), syntax: Syntax::Name },
            enabled: common(nodes.iter().map(|(_, node)| node.enabled())),
            summary: if is_single { type_label(primary) } else { format!("{} nodes", nodes.len()) },
            address: is_single.then(|| (primary.address(), excerpt(&primary.path()))),
            overridden: own.into_iter().filter(|spot| self.overridden.contains(&spot.path)).collect(),
        }
    }

    /// Today's key for the type that all the nodes have, and their prefab if that is missing.
    fn common_type<'n>(&self, nodes: &[Subject<'n>]) -> Option<(Cow<'n, str>, Option<Cow<'n, str>>)> {
        let written = |&(_, node): &Subject<'n>| (node.type_key(), node.missing_prefab());
        let now = |(key, prefab): (Cow<'n, str>, _)| {
            (self.catalog.node(&key).map_or(key.clone(), |entry| entry.key.clone().into()), prefab)
        };
        common(nodes.iter().map(written)).map(now).or_else(|| common(nodes.iter().map(written).map(now)))
    }

    fn section(&mut self, spot: Spot, badge: Badge) -> Section {
        let (overridden, rows) = (self.overridden.contains(&spot.path), std::mem::take(&mut self.rows));
        let (kind, docs) = (SectionKind::Plain, String::new());
        Section { spot, kind, badge, docs, notice: None, overridden, reset: None, rows }
    }

    fn transform(&mut self, nodes: &[Subject]) -> Section {
        let identity = pose_json(Pose::IDENTITY);
        let texts: Vec<(Option<JsonBuf>, JsonBuf)> = match *nodes {
            [(_, node)] => {
                let own = node.written().unwrap_or(node.data()).member("transform").map(Json::to_buf);
                let is_root = node.instance().is_some() && !node.is_inherited() && node.prefab_error().is_none();
                vec![(own, if is_root { pose_json(node.data().pose()) } else { identity })]
            }
            _ => telling_poses(nodes).into_iter().map(|pose| (Some(pose_json(pose)), identity.clone())).collect(),
        };
        let samples = nodes.iter().zip(&texts).map(|(&(scene, _), (written, default))| Sample {
            scene,
            written: written.as_ref().map(JsonBuf::as_json),
            default: default.as_json(),
        });
        let spot = Spot::new("transform", "Transform");
        self.contents(&spot, &Shape::transform(), samples);
        let docs = [
            ("Position", "Where the node is, in its parent's space."),
            ("Rotation", "Degrees about X, then Y, then Z. They stay as you type them."),
            ("Scale", "The scale along each of the node's own axes."),
        ];
        for (row, (_, docs)) in self.rows.iter_mut().zip(docs).filter(|(row, (label, _))| row.label == *label) {
            docs.clone_into(&mut row.docs);
        }
        let section = self.section(spot, Badge { icon: icon::VECTOR_THREE, color: THEME.text_weak });
        Section { reset: Some(Change::Reset(None)), ..section }
    }

    fn props(&mut self, nodes: &[Subject], primary: NodeRef, texts: &[(SceneId, Cow<Node>)]) -> Section {
        let can_change = nodes.iter().all(|(_, node)| node.instance().is_none());
        let kind = if can_change { SectionKind::Type } else { SectionKind::Plain };
        let Some((key, missing_prefab)) = self.common_type(nodes) else {
            let badge = Badge { icon: icon::STACK, color: THEME.text_weak };
            let hint = "Select nodes of one type to edit their props together.".to_owned();
            let section = self.section(Spot::new("props", "Several types"), badge);
            return Section { kind, notice: Some(Notice::Hint(hint)), overridden: false, ..section };
        };
        let (spot, entry) = (Spot::new("props", type_label(primary)), self.catalog.node(&key));
        let entry = entry.filter(|_| missing_prefab.is_none());
        self.node_type = entry.map(|entry| entry.key.as_str());
        if let ([_], true) = (nodes, primary.is_camera()) {
            self.main_camera(primary);
        }
        let samples =
            texts.iter().map(|(scene, text)| Sample { scene: *scene, written: text.props(), default: Json::NULL });
        let mut section =
            Section { kind, ..self.data(spot, entry, Badge::of_type(self.node_type.unwrap_or_default()), samples) };
        self.node_type = None;
        let lack = match (missing_prefab, primary.prefab_error()) {
            (_, Some(error)) => format!("This is a placeholder: {error}. The instance and its overrides are safe"),
            (Some(prefab), _) => format!("The prefab {prefab} cannot be used. This node's data is safe"),
            (None, _) if entry.is_none() => format!("This build has no type {key}. The node's data is safe"),
            (None, _) => return section,
        };
        section.badge = Badge::MISSING;
        section.notice = Some(Notice::MissingType(format!("{lack}, and will be saved unchanged.")));
        section
    }

    fn main_camera(&mut self, camera: NodeRef) {
        let spot = Spot::new("main", "Main camera");
        let is_flagged = camera.value(&spot.path) == Some(true.into());
        let is_main = is_flagged && (camera.instance().is_none() || self.overridden.contains(&spot.path));
        let docs = "The camera that the scene looks through. If none is marked, it is a prefab's, or the first.";
        let row = Slot::new(spot, "Main camera").row(Control::Check(Some(is_main)));
        let off = if camera.instance().is_some() { Change::Revert } else { Change::Reset(None) };
        self.rows.push(Row { docs: docs.to_owned(), reset: is_main.then_some(off), ..row });
    }

    fn component(&mut self, key: &str, samples: Vec<Sample>) -> Section {
        let entry = self.catalog.component(key);
        let is_missing = entry.is_none() && !is_engine_type(key);
        let short = key.rsplit("::").next().filter(|_| !key.contains('<')).unwrap_or(key);
        let (title, badge) = match entry {
            _ if is_missing => (format!("(Missing) {key}"), Badge::MISSING),
            _ => (entry.map_or(short, |entry| &entry.label).to_owned(), Badge::COMPONENT),
        };
        let spot = Spot::new(FieldPath::from_iter(["components", key]), title);
        let mut section = Section { kind: SectionKind::Component, ..self.data(spot, entry, badge, samples) };
        if is_missing {
            let text = format!("This build has no component {key}. Its data is safe, and will be saved unchanged.");
            section.notice = Some(Notice::MissingComponent(text));
        }
        section
    }

    /// The section for the data of a node type or component.
    fn data<'s>(
        &mut self,
        spot: Spot,
        entry: Option<&'s TypeEntry>,
        badge: Badge,
        samples: impl IntoIterator<Item = Sample<'s>>,
    ) -> Section {
        let default = entry.map_or(Json::EMPTY_OBJECT, |entry| entry.default.as_json());
        // Whatever its shape, `{}` stands for the factory's value.
        let written = |sample: Sample<'s>| sample.written.filter(|data| !data.is_empty_object());
        let samples = samples.into_iter().map(|sample| Sample { written: written(sample), default, ..sample });
        self.contents(&spot, entry.map_or(&Shape::Any, |entry| &entry.shape), samples);
        let docs = entry.map(|entry| entry.docs.clone()).unwrap_or_default();
        let hint = Notice::Hint(if docs.is_empty() { "No fields.".to_owned() } else { docs.clone() });
        let blank = (spot.path.member() == "components").then(|| Json::EMPTY_OBJECT.to_buf());
        let section = self.section(spot, badge);
        let (notice, reset) = (section.rows.is_empty().then_some(hint), entry.map(|_| Change::Reset(blank)));
        Section { docs, notice, reset, ..section }
    }

    /// Adds the rows of a section: the value's fields if it has any, else the value itself.
    fn contents<'s>(&mut self, spot: &Spot, shape: &Shape, samples: impl IntoIterator<Item = Sample<'s>>) {
        let (samples, bare) = (distinct(samples), self.catalog.unnamed(shape));
        // Props go by their own names; those of a component might clash with them.
        let name = if spot.path.member() == "components" { spot.name.as_str() } else { "" };
        let slot = Slot::new(Spot::new(spot.path.clone(), name), "");
        let is_object = common_kind(&samples) == Some(Kind::Object);
        let has_own_members = |sample: &Sample| {
            let is_whole = sample.default.members().all(|(key, _)| {
                sample.written.zip(key.as_str()).is_some_and(|(written, key)| written.get(&key).is_some())
            });
            is_whole && ["$node", "$asset"].iter().all(|mark| sample.value().get(mark).is_none())
        };
        match bare {
            Shape::Struct { .. } if is_object => self.members(&slot, bare, &samples),
            Shape::Enum { variants, tag: Some(tag) } if is_object => {
                self.tagged(&slot, slot.row(Control::Summary(String::new())), bare, (variants, tag), &samples);
            }
            Shape::Any if is_object && samples.iter().all(has_own_members) => self.strangers(&slot, bare, &samples),
            _ => {
                // Taking a component's data out would take the component with it.
                let role = if name.is_empty() { Role::Field } else { Role::Fixed };
                self.value(&Slot { role, ..Slot::new(spot.clone(), "Value") }, shape, samples);
            }
        }
    }

    /// The section for the members of a node that mean nothing to Maquette, if it has any.
    fn other_members(&mut self, (scene, node): Subject) -> Option<Section> {
        let (text, layout) = (node.written()?, node.scene().document().layout());
        let others = text.members().filter_map(|(key, value)| Some((key.as_str()?, value)));
        let others: Vec<_> =
            others.filter(|(key, _)| !SHOWN_MEMBERS.contains(&&**key) && !layout.is_structure(key)).collect();
        let object = JsonBuf::object(others.iter().map(|(key, value)| (&**key, *value)));
        let sample = Sample { scene, written: Some(object.as_json()), default: Json::NULL };
        self.strangers(&Slot::new(Spot::new("", ""), ""), &Shape::Any, &[sample]);
        let section =
            self.section(Spot::new("", "Other data"), Badge { icon: icon::BRACKETS_CURLY, color: THEME.text_weak });
        let hint =
            Notice::Hint("Maquette does not use these members. They are safe: they stay in the file.".to_owned());
        (!others.is_empty()).then_some(Section { notice: Some(hint), ..section })
    }
}

fn pose_json(pose: Pose) -> JsonBuf {
    let parts = pose.parts().map(|part| JsonBuf::from(part.to_array()));
    JsonBuf::object(Pose::PARTS.into_iter().zip(parts.iter().map(JsonBuf::as_json)))
}

/// The first node's pose, and for each number that another has otherwise, one such pose.
fn telling_poses(nodes: &[Subject]) -> Vec<Pose> {
    let bits = |pose: &Pose| pose.parts().map(|part| part.to_array().map(f32::to_bits));
    let mut poses = nodes.iter().map(|(_, node)| node.pose());
    let Some(first) = poses.next() else { return Vec::new() };
    let (first_bits, mut told) = (bits(&first), 0u16);
    let others = poses.filter(|pose| {
        let own = bits(pose);
        let pairs = own.as_flattened().iter().zip(first_bits.as_flattened());
        let now = pairs.enumerate().fold(told, |told, (index, (own, first))| told | u16::from(own != first) << index);
        std::mem::replace(&mut told, now) != now
    });
    [first].into_iter().chain(others).collect()
}
