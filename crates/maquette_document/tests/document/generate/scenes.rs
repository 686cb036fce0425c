//! Random projects: a scene in any layout, and the prefabs that it uses.

use std::sync::Arc;

use maquette_document::{
    Address, AssetPath, Catalog, Layout, Library, NodeId, Origin, Resolved,
    catalog::{Seen, Shape},
};

use super::{
    Rng, catalog, one_in, pick,
    spelling::{Spelling, Value, object, string, token},
    values::Values,
};

/// What may be wrong with a generated project.
#[derive(Clone, Copy, PartialEq)]
pub enum Faults {
    /// Nothing that `check` calls an error. Types may be unknown, and overrides orphaned.
    None,
    /// Any damage that still lets the files open.
    Some,
}

/// Scene files, and the types of the build that opens them.
#[derive(Clone)]
pub struct Project {
    /// Each file uses only those before it, unless it is damaged. The last is the level.
    pub files: Vec<(AssetPath, String)>,
    pub catalog: Arc<Catalog>,
}

impl Project {
    pub fn random(rng: &mut Rng, faults: Faults) -> Self {
        let mut project = Self { files: Vec::new(), catalog: Arc::new(catalog(|| !one_in(rng, 3))) };
        let prefabs = ["props/lamp.scene.json", "gate.scene.json", "props/old/tower.scene.json"];
        for path in prefabs[..rng.usize(..=3)].iter().chain(&["levels/keep.scene.json"]) {
            let path = AssetPath::rooted(path);
            let text = project.random_scene(rng, &path, faults);
            project.files.push((path, text));
        }
        project
    }

    /// A project of either kind.
    pub fn any(rng: &mut Rng) -> Self {
        let faults = pick(rng, &[Faults::None, Faults::Some]);
        Self::random(rng, faults)
    }

    /// A new library that has every file.
    pub fn library(&self) -> Library {
        let library = Library::new(self.catalog.clone(), Origin::default());
        self.files.iter().for_each(|(path, text)| library.insert(path, Ok(Arc::new(text.parse().unwrap()))));
        library
    }

    /// The level, in a library of its own.
    pub fn open(&self) -> Resolved {
        self.library().open(&self.files.last().unwrap().0).unwrap()
    }

    /// The text of a scene for `path`, which uses the files before that one as prefabs.
    pub fn random_scene(&self, rng: &mut Rng, path: &AssetPath, faults: Faults) -> String {
        let library = self.library();
        let earlier = self.files.iter().map(|(path, _)| path).take_while(|own| *own != path);
        let prefabs: Vec<_> = earlier.map(|path| library.open(path).unwrap()).collect();
        let mut plan = Plan::random(rng, library.origin(Some(path)), &prefabs, faults == Faults::Some);
        let targets = plan.targets();
        let file = plan.file(&mut Values { rng, targets: &targets, damaged: faults == Faults::Some });
        Spelling::random(rng).file(rng, &file)
    }
}

/// The structure of a scene, which its values then refer to.
struct Plan {
    layout: Layout,
    origin: Origin,
    /// Parents first.
    nodes: Vec<Planned>,
}

struct Planned {
    id: u64,
    writes_id: bool,
    parent: Option<usize>,
    /// Its prefab, and the addresses in it that another file can use.
    prefab: Option<(AssetPath, Vec<Address>)>,
    /// Those of the addresses that it removes.
    removed: Vec<Address>,
}

impl Plan {
    fn random(rng: &mut Rng, origin: Origin, prefabs: &[Resolved], damaged: bool) -> Self {
        let layout = pick(rng, &[Layout::Tree, Layout::Tree, Layout::List, Layout::List, Layout::Bare]);
        let without_ids = pick(rng, &[0, 0, 0, 0, 3, 8]);
        // A variant shares its base's ids, so each file of a sound project has a range of its own.
        let is_variant = layout != Layout::List && !prefabs.is_empty() && one_in(rng, 4);
        let first = if is_variant && !damaged { 100 * prefabs.len() as u64 } else { 0 };
        let mut nodes = Vec::new();
        for index in 0..rng.usize(usize::from(layout != Layout::List)..9) {
            let is_instance = if index == 0 && layout != Layout::List { is_variant } else { one_in(rng, 3) };
            let source = rng.choice(prefabs).filter(|_| is_instance);
            let prefab = source.map(|scene| {
                let is_named = |node: &maquette_document::NodeRef| scene.find(&node.address()).is_some();
                let nodes = scene.nodes().map(|(node, _)| node).filter(is_named);
                (scene.origin().file().unwrap().clone(), nodes.map(|node| node.address()).collect::<Vec<_>>())
            });
            let removed = prefab.iter().flat_map(|(_, inside)| inside.iter().skip(1).last().cloned());
            let removed =
                removed.filter(|at| one_in(rng, 5) && (damaged || !is_referred_to(source.unwrap(), at))).collect();
            let writes_id = rng.u32(..8) >= without_ids;
            let id = match rng.u32(..8) {
                _ if !writes_id => index as u64,
                0 => rng.u64(1000..1 << 53),
                1 if damaged => rng.u64(..4),
                _ => first + index as u64,
            };
            let parent = (index > 0 && (layout != Layout::List || !one_in(rng, 3))).then(|| rng.usize(..index));
            nodes.push(Planned { id, writes_id, parent, prefab, removed });
        }
        Self { layout, origin, nodes }
    }

    /// Every address that the scene is sure to have.
    fn targets(&self) -> Vec<Address> {
        let mut targets = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let is_variant = index == 0 && self.layout != Layout::List;
            let own = Address::from(NodeId::new(node.id).unwrap());
            let outer = if is_variant { Address::default() } else { own.clone() };
            if node.writes_id || self.layout == Layout::List {
                targets.push(own);
                let inside = node.prefab.iter().flat_map(|(_, inside)| inside).filter(|at| !node.removed.contains(at));
                targets.extend(inside.map(|address| outer.join(address.ids())));
            }
        }
        targets
    }

    fn file(&mut self, values: &mut Values) -> Value {
        let mut members = values.some_of(&[self.layout.name_key(), "editor"], |values, key| match key {
            "editor" => values.unknown(2),
            _ => values.name(),
        });
        if values.rng.bool() {
            members.insert(0, ("version".into(), token(self.layout.version())));
            members.insert(1, ("sceneGuid".into(), string(&uuid::Uuid::from_u128(values.rng.u128(..)).to_string())));
        }
        let nodes = match self.layout {
            Layout::Bare => return self.node(values, 0),
            Layout::Tree => self.node(values, 0),
            Layout::List => {
                let mut entities: Vec<_> = (0..self.nodes.len()).map(|index| self.node(values, index)).collect();
                if self.nodes.iter().all(|node| node.writes_id) && values.rng.bool() {
                    values.rng.shuffle(&mut entities);
                }
                with_junk(values, entities)
            }
        };
        members.push((self.layout.nodes_key().into(), nodes));
        Value::Object(members)
    }

    fn node(&self, values: &mut Values, index: usize) -> Value {
        let node = &self.nodes[index];
        let mut members = Vec::new();
        if node.writes_id {
            let id = if values.fault() && values.rng.bool() { values.unknown(0) } else { token(node.id) };
            members.push((self.layout.id_key().to_owned(), id));
        }
        match &node.prefab {
            Some((path, inside)) => members.extend(self.instance(values, path, inside, &node.removed)),
            None => members.extend(values.node()),
        }
        let host = node.parent.and_then(|parent| self.nodes[parent].prefab.as_ref());
        if let Some(under) = host.and_then(|(_, inside)| values.rng.choice(inside)).filter(|_| values.rng.bool()) {
            members.push(("under".into(), token(under.to_json())));
        } else if values.fault() {
            members.push(("under".into(), token(values.rng.u32(..4))));
        }
        let key = self.layout.hierarchy_key().to_owned();
        if self.layout == Layout::List {
            match node.parent {
                _ if values.fault() => members.push((key, token(values.rng.u32(..10)))),
                Some(parent) => members.push((key, token(self.nodes[parent].id))),
                None => members.extend(values.rng.bool().then(|| (key, token(-1)))),
            }
            return Value::Object(members);
        }
        let children = (0..self.nodes.len()).filter(|&child| self.nodes[child].parent == Some(index));
        let children: Vec<_> = children.map(|child| self.node(values, child)).collect();
        if values.fault() {
            members.push((key.clone(), pick(values.rng, &[token("null"), token(3), Value::Array(vec![object([])])])));
        }
        if !children.is_empty() || index == 0 || one_in(values.rng, 4) {
            members.push((key, with_junk(values, children)));
        }
        Value::Object(members)
    }

    fn instance(
        &self,
        values: &mut Values,
        path: &AssetPath,
        inside: &[Address],
        removed: &[Address],
    ) -> Vec<(String, Value)> {
        let written = match values.rng.bool() {
            _ if values.fault() => pick(values.rng, &["missing.scene.json", "asset://levels/keep.scene.json"]).into(),
            true => self.origin.spell(path),
            false => path.to_string(),
        };
        let mut members = vec![("prefab".to_owned(), string(&written))];
        members.extend(values.own_members());
        let removal = || object([("$removed", token(true))]);
        let mut overrides: Vec<_> = removed.iter().map(|address| (address.to_string(), removal())).collect();
        for _ in 0..values.rng.usize(..4) {
            let (field, value) = values.field_and_value();
            let value = if one_in(values.rng, 8) { removal() } else { value };
            let key = match values.rng.choice(inside).filter(|_| !one_in(values.rng, 4)) {
                Some(address) => format!("{address}/{field}"),
                None => field,
            };
            if values.damaged || overrides.iter().all(|(own, _)| *own != key) {
                overrides.push((key, value));
            }
        }
        if values.fault() {
            overrides.push((pick(values.rng, &["777/name", "type", "1/children", "", "1"]).into(), values.unknown(1)));
        }
        members.extend((!overrides.is_empty()).then(|| ("overrides".to_owned(), Value::Object(overrides))));
        members
    }
}

/// Whether removing the node at `address` would leave a reference of `scene` without a target.
fn is_referred_to(scene: &Resolved, address: &Address) -> bool {
    let (doomed, mut found) = (scene.find(address).unwrap(), false);
    let is_doomed =
        |address| scene.find(&address).is_some_and(|node| node.lineage().any(|it| it.key() == doomed.key()));
    for (node, _) in scene.nodes() {
        for text in [Some(&*node.to_node()), node.written()].into_iter().flatten() {
            let mut visit = |seen: Seen| found |= matches!(seen, Seen::Node(link) if is_doomed(link.address.clone()));
            text.members().for_each(|(_, value)| scene.catalog().walk(&Shape::Any, value, &mut visit));
        }
    }
    found
}

/// An array of nodes, perhaps with something among them that is no node.
fn with_junk(values: &mut Values, mut nodes: Vec<Value>) -> Value {
    if values.fault() {
        let junk = pick(values.rng, &[token("null"), token(7), Value::Array(vec![object([])])]);
        nodes.insert(values.rng.usize(..=nodes.len()), junk);
    }
    Value::Array(nodes)
}
