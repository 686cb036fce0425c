//! A scene as a flat table of facts. The laws compare these, so that they do not lean on `diff`.

use std::{collections::BTreeMap, fmt};

use maquette_document::{Document, Json, JsonBuf, NodeId, Resolved, json::Kind};

/// A value that equals any other spelling of itself.
#[derive(Clone)]
pub struct Value(JsonBuf);

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_json().same_as(other.0.as_json())
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A node, or the file, and a path in it. The empty path says that the node is there.
pub type Key = (Option<NodeId>, Vec<String>);

#[derive(Debug, Default, PartialEq)]
pub struct Model {
    /// Each innermost value under today's names, and each node's parent. The main camera is left out.
    pub facts: BTreeMap<Key, Value>,
    /// The written children of each node, and of the top level.
    pub children: BTreeMap<Option<NodeId>, Vec<NodeId>>,
}

impl Model {
    pub fn of(scene: &Resolved) -> Self {
        let document = scene.migrated().text.map_or_else(|| (**scene.document()).clone(), |text| text.parse().unwrap());
        let (layout, scene) = (document.layout(), Resolved::standalone(document));
        let mut model = Self::default();
        for (node, _) in scene.nodes() {
            let (own, parent) = (node.written().unwrap(), node.parent().map(|parent| parent.written().unwrap().id()));
            let id = Some(own.id());
            model.children.entry(parent).or_default().push(own.id());
            model.facts.insert((id, Vec::new()), Value(true.into()));
            model
                .facts
                .insert((id, vec!["$parent".into()]), Value(JsonBuf::string(&format!("{parent:?} {:?}", own.under()))));
            for (key, value) in own.members() {
                match &*key.as_str().unwrap() {
                    "under" | "main" | "conflicts" => {}
                    key if layout.is_structure(key) => {}
                    "components" => own.components().for_each(|(key, data)| {
                        model
                            .facts
                            .insert((id, vec!["components".into(), key.to_string(), "$is".into()]), Value(true.into()));
                        model.add((id, vec!["components".into(), key.into_owned()]), data);
                    }),
                    key => model.add((id, vec![key.to_owned()]), value),
                }
            }
        }
        model.add_file(scene.document());
        model
    }

    fn add_file(&mut self, document: &Document) {
        if document.layout() != maquette_document::Layout::Bare {
            for key in ["editor", "layers"] {
                document.member(key).into_iter().for_each(|value| self.add((None, vec![key.into()]), value));
            }
        }
    }

    fn add(&mut self, (id, path): Key, value: Json) {
        if value.kind() == Kind::Object && !value.to_map().keys().any(|key| key.starts_with('$')) {
            for (key, value) in value.to_map() {
                self.add((id, [&path[..], &[key.into_owned()]].concat()), value);
            }
        } else if !path.last().is_some_and(|last| last == "main" || last.ends_with("/main")) {
            self.facts.insert((id, path), Value(value.to_inline()));
        }
    }

    pub fn has(&self, id: Option<NodeId>) -> bool {
        id.is_none() || self.facts.contains_key(&(id, Vec::new()))
    }
}
