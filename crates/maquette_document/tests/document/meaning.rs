//! What a scene means, as plain data that tests can compare.

use std::{borrow::Cow, collections::BTreeMap};

use maquette_document::{
    Address, FieldPath, Json, JsonBuf, Node, NodeKey, NodeRef, Resolved,
    catalog::{Seen, Shape, TypeEntry},
};

/// All that loading takes from a node's members, except its props and components.
pub fn facts(node: &Node) -> String {
    format!("{:?} {} {} {:?} {}", node.name(), node.type_key(), node.enabled(), node.pose(), node.prefab().is_some())
}

/// One line for each node, and one for the main camera.
pub fn outline(scene: &Resolved) -> Vec<String> {
    let line = |(node, depth): (NodeRef, usize)| {
        let whole = node.to_node();
        assert_eq!((node.name(), node.enabled(), node.pose()), (whole.name(), whole.enabled(), whole.pose()));
        let data = [whole.props(), whole.component_list()].map(|json| json.map(|json| json.to_inline()));
        format!("{}{} {} {data:?}", "  ".repeat(depth), node.address(), facts(&whole))
    };
    let lines: Vec<_> = scene.nodes().map(line).collect();
    assert_eq!(lines.len(), scene.node_count());
    lines.into_iter().chain([format!("main: {:?}", scene.main_camera())]).collect()
}

/// All that a world gets from a scene, with nothing of ids, files or spelling: a reference is its target's place in
/// hierarchy order, and a path is rooted.
pub fn picture(scene: &Resolved) -> Vec<String> {
    let places: BTreeMap<_, _> = scene.nodes().map(|(node, _)| node.key()).zip(0..).collect();
    let catalog = scene.catalog();
    let read = |node: NodeRef, entry: Option<&TypeEntry>, value: Json| {
        let (shape, mut replacements) = (entry.map_or(&Shape::Any, |entry| &entry.shape), Vec::new());
        catalog.walk(shape, value, &mut |seen| match seen {
            Seen::Node(link) => {
                let place = node.follow(&link.address).map(|key| JsonBuf::string(&format!("node {}", places[&key])));
                replacements.push((link.value, place.unwrap_or_else(JsonBuf::null)));
            }
            Seen::Asset(link) => {
                replacements.push((link.value, JsonBuf::string(&scene.origin().resolve(&link.path).to_string())));
            }
            _ => {}
        });
        let value = catalog.canonical(shape, value.with_replacements(&replacements).as_json());
        serde_json::from_str::<serde_json::Value>(&value.to_string()).map_or(value.to_string(), |it| it.to_string())
    };
    let line = |(node, depth): (NodeRef, usize)| {
        let data = node.data();
        let props = read(node, catalog.node(&node.type_key()), data.props().unwrap_or(Json::EMPTY_OBJECT));
        let component = |(key, value): (Cow<str>, _)| {
            (catalog.component_key(&key).to_owned(), read(node, catalog.component(&key), value))
        };
        let components: BTreeMap<_, _> = data.components().map(component).collect();
        format!("{}{} {props} {components:?}", "  ".repeat(depth), facts(&node.to_node()))
    };
    let main = scene.main_camera().map(|camera| places[&camera.key()]);
    scene.nodes().map(line).chain([format!("main: {main:?}")]).collect()
}

/// The references in a node's props and components that loading reads, and where each leads.
pub fn references(node: NodeRef) -> BTreeMap<FieldPath, Option<NodeKey>> {
    let (data, catalog) = (node.data(), node.scene().catalog());
    let mut found = BTreeMap::new();
    for value in data.props().into_iter().chain(data.components().map(|(_, data)| data)) {
        catalog.walk(&Shape::Any, value, &mut |seen| {
            let Seen::Node(link) = seen else { return };
            let field = data.field_of(link.value).unwrap();
            if let Some(address) = data.get(&field).and_then(Address::from_reference) {
                found.insert(field, node.follow(&address));
            }
        });
    }
    found
}

/// Fails with the first line that differs, and `context`.
#[track_caller]
pub fn assert_same_lines(expected: &[String], found: &[String], context: impl FnOnce() -> String) {
    let differs = (0..expected.len().max(found.len())).find(|&index| expected.get(index) != found.get(index));
    if let Some(index) = differs {
        let [expected, found] = [expected, found].map(|lines| lines.get(index).map_or("nothing", String::as_str));
        assert!(expected == found, "line {index}\nexpected {expected}\nfound    {found}\n{}", context());
    }
}
