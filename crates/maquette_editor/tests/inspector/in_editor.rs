//! What the Inspector does together with the rest of the editor.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::fs;

use bevy_ecs::world::World;
use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use maquette_editor::{Command, Editor, Request};
use maquette_runtime::NodeTypeRegistry;
use tempfile::TempDir;

use crate::rig::scene;

const LEVEL: &str = "assets/level.scene.json";
const PREFAB: &str = "assets/guard.scene.json";

struct Window {
    harness: Harness<'static, (Editor, World)>,
    folder: TempDir,
}

impl Window {
    /// Opens a level whose root has these children, with the node at `selected` selected.
    fn new(children: &str, selected: &str) -> Self {
        let (folder, mut world) = (TempDir::new().unwrap(), World::new());
        fs::create_dir(folder.path().join("assets")).unwrap();
        fs::write(folder.path().join(LEVEL), scene(children)).unwrap();
        fs::write(folder.path().join(PREFAB), scene(r#"{"id": 7, "type": "EnemyNode", "props": {"hp": 50}}"#)).unwrap();
        crate::types::register(&mut world.get_resource_or_init::<NodeTypeRegistry>()).unwrap();
        let mut editor = Editor::new(&mut world, Some(&folder.path().join(LEVEL)), folder.path().join(".state"));
        let node = editor.graph().find(&world, editor.graph().active().unwrap(), selected).unwrap().handle();
        editor.request(Request::select(node));
        editor.request(Request::Reveal(node));
        let builder = Harness::builder().with_size(vec2(1400.0, 1000.0));
        let mut harness = builder.build_ui_state(|ui, (editor, world)| Editor::ui(editor, ui, world), (editor, world));
        harness.run_steps(4);
        Self { harness, folder }
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(3);
    }

    /// The text of a file, once the saves that were asked for are done.
    fn saved(&mut self, file: &str) -> String {
        self.harness.run_steps(2);
        while self.harness.state().0.graph().scenes().any(|scene| !scene.is_saved()) {
            assert!(self.harness.state().0.is_busy(), "a scene is not being saved");
            self.harness.step();
        }
        fs::read_to_string(self.folder.path().join(file)).unwrap()
    }

    fn save_all(&mut self, file: &str) -> String {
        self.harness.state_mut().0.request(Command::SaveAll);
        self.saved(file)
    }
}

#[test]
fn a_missing_type_is_replaced_or_deleted() {
    let turret = r#"{"id": 1, "type": "Turret", "props": {"range": 7}, "children": [{"id": 2}]}"#;
    let mut window = Window::new(turret, "1");
    window.click("Replace with Spatial Node");
    assert_eq!(window.save_all(LEVEL), scene(r#"{"id": 1, "type": "Spatial", "children": [{"id": 2}]}"#));

    let mut window = Window::new(turret, "1");
    window.click("Delete");
    assert_eq!(window.save_all(LEVEL), scene(""));
}

#[test]
fn saving_takes_what_is_still_being_typed() {
    let mut window = Window::new(r#"{"id": 1, "name": "Troll"}"#, "1");
    window.click("Name");
    window.harness.event(Event::Text("Ogre".into()));
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::S);
    assert_eq!(window.saved(LEVEL), scene(r#"{"id": 1, "name": "Ogre"}"#));
}

#[test]
fn a_click_on_another_node_hands_in_what_was_typed_for_this_one() {
    let mut window = Window::new(r#"{"id": 1, "name": "Troll"}, {"id": 2, "name": "Cave"}"#, "1");
    window.click("Name");
    window.harness.event(Event::Text("Ogre".into()));
    window.click("Cave");
    assert_eq!(window.harness.get_by_label("Name").value().unwrap(), "Cave");
    assert_eq!(window.save_all(LEVEL), scene(r#"{"id": 1, "name": "Ogre"}, {"id": 2, "name": "Cave"}"#));
}

#[test]
fn a_row_of_the_hierarchy_is_dragged_onto_a_reference() {
    let mut window = Window::new(r#"{"id": 1, "type": "EnemyNode"}, {"id": 2, "name": "Cave"}"#, "1");
    let [from, to] = ["Cave", "Home"].map(|label| window.harness.get_by_label(label).rect().center());
    window.harness.hover_at(from);
    window.harness.drag_at(from);
    [0.1, 0.5, 1.0].into_iter().for_each(|share| window.harness.hover_at(from.lerp(to, share)));
    window.harness.drop_at(to);
    window.harness.run_steps(3);
    assert_eq!(window.harness.get_by_label("Home").value().unwrap(), "Cave");
}

#[test]
fn one_override_is_applied_to_the_prefab() {
    let guard = |overrides| format!(r#"{{"id": 41, "prefab": "guard.scene.json", "overrides": {{{overrides}}}}}"#);
    let mut window = Window::new(&guard(r#""7/props/speed": 2, "7/props/hp": 60"#), "41/7");
    window.harness.get_by_label("Hp").click_secondary();
    window.harness.run_steps(3);
    window.click("Apply to prefab");
    assert_eq!(window.save_all(PREFAB), scene(r#"{"id": 7, "type": "EnemyNode", "props": {"hp": 60}}"#));
    assert_eq!(window.saved(LEVEL), scene(&guard(r#""7/props/speed": 2"#)));
}
