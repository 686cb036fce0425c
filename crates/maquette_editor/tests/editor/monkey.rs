//! Random commands on nested prefabs, with the promises that must hold after each.

use egui::Key;
use fastrand::Rng;
use maquette_document::{AssetPath, Edit, JsonBuf, Library, Place, Resolved};
use maquette_editor::{Command, Request, SceneNode, SelectMode};
use maquette_runtime::SceneWorld;

use crate::rig::{LEVEL, Rig, outline, scene};

const FILES: [&str; 3] = [LEVEL, "prefabs/gate.scene.json", "prefabs/lamp.scene.json"];
const COMMANDS: [Command; 20] = {
    use Command::*;
    [
        Undo,
        Undo,
        Undo,
        Redo,
        Redo,
        Cut,
        Copy,
        Paste,
        PasteAsChild,
        Duplicate,
        Delete,
        Group,
        MakePrefab,
        OpenPrefab,
        ApplyOverrides,
        RevertOverrides,
        Unpack,
        Save,
        CloseScene,
        ReloadScene,
    ]
};

fn data<'a>(rig: &'a Rig, scene: &SceneNode) -> &'a Resolved {
    rig.world().scene(scene.id()).unwrap().resolved()
}

fn act(rig: &mut Rig, random: &mut Rng) {
    let file = FILES[random.usize(..FILES.len())];
    let graph = rig.editor().graph();
    let nodes: Vec<_> = graph.scenes().flat_map(|scene| graph.found(rig.world(), scene.id())).collect();
    let Some(&node) = random.choice(&nodes) else { return rig.open(file) };
    let name = format!("n{}", random.u32(..));
    match random.u32(..16) {
        0 => rig.open(file),
        1 => rig.request(Request::edit(node.scene, "Rename", Edit::rename(node.key, &name))),
        2 => rig.request(Request::edit(node.scene, "Set", Edit::set(node.key, "props/tag", JsonBuf::string(&name)))),
        3 => {
            let (place, asset) = (Place::under(node.key), AssetPath::rooted(file));
            rig.request(Request::PlaceAsset { scene: node.scene, place, asset, position: None });
        }
        4 => {
            let (editor, world) = rig.harness.state_mut();
            _ = editor.graph_mut().set_entity_parent(world, node, nodes[random.usize(..nodes.len())]);
        }
        _ => {
            let mode = if random.u32(..4) == 0 { SelectMode::Add } else { SelectMode::Replace };
            rig.harness.state_mut().0.request(Request::Select { nodes: vec![node], mode });
            rig.request(COMMANDS[random.usize(..COMMANDS.len())]);
        }
    }
    if rig.has("Make prefab") {
        rig.enter(&format!("made/{name}"));
        rig.key(Key::Escape);
    } else if rig.has("Don't save") {
        rig.click(if random.bool() { "Save" } else { "Don't save" });
    }
    rig.settle();
}

fn check(rig: &Rig) {
    let (graph, project) = (rig.editor().graph(), rig.editor().project().unwrap());
    let fresh = Library::on_disk(project.catalog(), project.library().origin(None));
    graph.scenes().for_each(|scene| fresh.insert(scene.path().unwrap(), Ok(data(rig, scene).document().clone())));
    for scene in graph.scenes() {
        let path = scene.path().unwrap();
        assert_eq!(outline(data(rig, scene)), outline(&fresh.open(path).unwrap()), "{path} shows stale prefabs");
        if scene.is_saved() {
            assert_eq!(data(rig, scene).document().to_text(), rig.on_disk(path.path()), "{path} is marked as saved");
        }
    }
    assert!(graph.selection().nodes().iter().all(|&node| graph.entity_node(rig.world(), node).is_some()));
}

fn texts(rig: &Rig) -> Vec<String> {
    let mut texts: Vec<_> = rig.editor().graph().scenes().map(|scene| data(rig, scene).document().to_text()).collect();
    texts.sort();
    texts
}

#[test]
fn instances_stay_live_marks_stay_true_and_a_crash_loses_nothing() {
    let seeds = std::env::var("MAQUETTE_SEEDS").unwrap_or("0..1".to_owned());
    let (start, end) = seeds.split_once("..").unwrap();
    for seed in start.parse().unwrap()..end.parse::<u64>().unwrap() {
        eprintln!("MAQUETTE_SEEDS={seed}..{}", seed + 1);
        fastrand::seed(seed);
        let holding = |file| {
            scene(&format!(
                r#"{{"id": 1, "prefab": "asset://{file}", "name": "a", "overrides": {{"2/props/tag": 1}}}},
                {{"id": 2, "type": "GuardNode", "name": "b", "props": {{"post": {{"$node": "1/2"}}}}}}"#
            ))
        };
        let lamp = scene(r#"{"id": 2, "name": "Bulb"}"#);
        let mut rig = Rig::with(&[(FILES[0], &holding(FILES[1])), (FILES[1], &holding(FILES[2])), (FILES[2], &lamp)]);
        let mut random = Rng::with_seed(seed);
        for _ in 0..30 {
            act(&mut rig, &mut random);
            check(&rig);
        }
        let before = texts(&rig);
        let mut rig = rig.restart();
        if rig.has("Recover") {
            rig.click("Recover");
        }
        assert_eq!(texts(&rig), before);
        check(&rig);
    }
}
