//! The editor without its window: what a frame costs, and the longest frame of each thing that a person does.
//!
//! A frame is egui's whole pass over every panel, with its shapes turned into triangles. The 3D picture is not in it.

use std::{error::Error, fs, time::Duration};

use bevy_ecs::world::World;
use egui::{Context, Event, Key, Modifiers, Pos2, RawInput, Rect, vec2};
use maquette_bench::{Shape, best_of, is_wanted, level, show, sizes, time};
use maquette_document::{AssetPath, Edit, Place, Pose, Project};
use maquette_editor::{Command, Editor, NodeHandle, Request, SceneId, SelectMode};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// How many nodes are dragged, pasted and deleted at once; in a small level, a tenth of it.
const MANY: usize = 10_000;

struct Desk {
    editor: Editor,
    world: World,
    ctx: Context,
    clock: f64,
}

impl Desk {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1600.0, 1000.0)));
        let input = RawInput { time: Some(self.clock), screen_rect, events, ..RawInput::default() };
        let (spent, _) = time(|| {
            let mut output = self.ctx.run_ui(input, |ui| self.editor.ui(ui, &mut self.world));
            let triangles = self.ctx.tessellate(std::mem::take(&mut output.shapes), 1.0);
            output.drop_without_applying_deltas();
            triangles
        });
        spent
    }

    /// The longest of the frame that has `events` and of those that show what came of them.
    fn longest_frame(&mut self, events: Vec<Event>) -> Duration {
        [events, Vec::new(), Vec::new()].map(|events| self.frame(events)).into_iter().max().unwrap_or_default()
    }

    fn ask(&mut self, request: impl Into<Request>) -> Duration {
        self.editor.request(request);
        self.longest_frame(Vec::new())
    }

    /// The longest frame until all work in the background is done.
    fn settle(&mut self) -> Duration {
        let mut longest = self.frame(Vec::new());
        while self.editor.is_busy() {
            std::thread::sleep(Duration::from_millis(5));
            self.clock += 0.5;
            longest = longest.max(self.frame(Vec::new()));
        }
        longest
    }

    fn node(&self, scene: SceneId, id: usize) -> Result<NodeHandle> {
        Ok(self.editor.graph().find(&self.world, scene, &id.to_string()).ok_or("no such node")?.handle())
    }

    fn select(&mut self, nodes: &[NodeHandle]) -> Duration {
        self.ask(Request::Select { nodes: nodes.to_vec(), mode: SelectMode::Replace })
    }

    /// Stops the benchmark unless the latest step is the one that was to be timed.
    fn expect_step(&self, scene: SceneId, start: &str) -> Result<()> {
        match self.editor.graph().scene_node(scene).and_then(|scene| scene.history().undo_label()) {
            Some(label) if label.starts_with(start) => Ok(()),
            other => Err(format!("the last step is {other:?}, not {start}").into()),
        }
    }

    /// An edit and its undo, each with the frame that carries it out and the one that shows it.
    fn edit_and_undo(&mut self, scene: SceneId, edit: &Edit) -> Result<Duration> {
        self.ask(Request::edit(scene, "Edit", edit.clone()));
        self.expect_step(scene, "Edit")?;
        self.ask(Command::Undo);
        Ok(best_of(30, || {
            for request in [Request::edit(scene, "Edit", edit.clone()), Command::Undo.into()] {
                self.editor.request(request);
                self.frame(Vec::new());
                self.frame(Vec::new());
            }
        }))
    }
}

fn key(key: Key) -> Vec<Event> {
    let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
    vec![event(true), event(false)]
}

fn measure(nodes: usize, shape: Shape) -> Result<Vec<(&'static str, Duration)>> {
    let (folder, mut world) = (tempfile::tempdir()?, World::new());
    let project = Project::create(&folder.path().join("game"), Default::default())?;
    let editor = Editor::new(&mut world, Some(project.root()), folder.path().join("state"));
    fs::write(project.asset_root().join("level.scene.json"), level(nodes, shape))?;
    let desk = &mut Desk { editor, world, ctx: Context::default(), clock: 0.0 };
    desk.settle();

    let mut times = vec![("open", desk.ask(Request::Open(AssetPath::rooted("level.scene.json"))))];
    let scene = desk.editor.graph().active().ok_or("the level did not open")?;
    desk.settle();
    times.push(("expand all", desk.ask(Command::ExpandAll)));
    let (root, last) = (desk.node(scene, 0)?, desk.node(scene, nodes - 1)?);
    desk.select(&[desk.node(scene, nodes / 2)?]);
    times.push(("select one", desk.select(&[last])));
    times.push(("frame *", best_of(100, || desk.frame(Vec::new()))));
    let position = |x: f32| Edit::set(last.key, "transform/position", [x, 0.0, 0.0]);
    times.push(("first edit", desk.ask(Request::edit(scene, "First", position(1.0)))));
    times.push(("set a field + undo *", desk.edit_and_undo(scene, &position(2.0))?));
    let add = Edit::add(Place::under(root.key), "Spatial", "New");
    times.push(("add a node + undo *", desk.edit_and_undo(scene, &add)?));
    times.push(("autosave and check", desk.settle()));

    desk.ask(Request::edit(scene, "Second", position(3.0)));
    desk.clock += 2.0;
    desk.frame(Vec::new());
    times.push(("edit during autosave", desk.ask(Request::edit(scene, "Third", position(4.0)))));
    desk.settle();
    times.push(("save", desk.ask(Command::Save).max(desk.settle())));

    desk.ask(Command::Find);
    let typed = "node 77".chars().map(|letter| desk.longest_frame(vec![Event::Text(letter.into())])).max();
    times.push(("search, a key", typed.unwrap_or_default()));
    desk.longest_frame(key(Key::Escape));
    times.push(("select all", desk.ask(Command::SelectAll)));
    times.push(("frame, all selected", best_of(10, || desk.frame(Vec::new()))));

    let count = MANY.min(nodes / 10);
    let many = (nodes - count..nodes).map(|id| desk.node(scene, id)).collect::<Result<Vec<_>>>()?;
    desk.select(&many);
    let gizmo = [1.0, 2.0, 3.0].map(|x| {
        let pose = Pose { position: [x, 0.0, 0.0].into(), ..Pose::IDENTITY };
        let poses = many.iter().map(|node| Edit::SetPose { node: node.key.into(), pose }).collect();
        desk.ask(Request::gesture(scene, "Gizmo", Edit::Batch(poses)))
    });
    desk.expect_step(scene, "Gizmo")?;
    times.push(("move many, a frame", gizmo.into_iter().max().unwrap_or_default()));
    let target = Place::under(desk.node(scene, 1)?.key);
    let (spent, moved) = time(|| desk.editor.graph_mut().move_entities(&mut desk.world, &many, scene, target));
    moved?;
    times.push(("reparent many", spent + desk.longest_frame(Vec::new())));
    times.push(("undo that", desk.ask(Command::Undo)));
    times.push(("copy many", desk.ask(Command::Copy)));
    desk.select(&[root]);
    times.push(("paste many", desk.ask(Command::PasteAsChild)));
    desk.expect_step(scene, "Paste")?;
    times.push(("delete many", desk.ask(Command::Delete)));
    desk.expect_step(scene, "Delete")?;
    times.push(("undo that", desk.ask(Command::Undo)));
    desk.select(&[last]);
    times.push(("duplicate one", desk.ask(Command::Duplicate)));
    desk.expect_step(scene, "Duplicate")?;
    Ok(times)
}

fn main() -> Result<()> {
    println!("The longest frame of each; * is the best of many rounds. \"Many\" is a tenth, at most {MANY}.");
    for shape in Shape::ALL.into_iter().filter(|shape| is_wanted(&format!("{shape:?}").to_lowercase())) {
        let columns = sizes().into_iter().map(|nodes| measure(nodes, shape)).collect::<Result<Vec<_>>>()?;
        let heads: String = sizes().iter().map(|nodes| format!("{nodes:>11}")).collect();
        println!("\n{:<24}{heads}{:>9}", format!("{shape:?}"), "ratio");
        for (row, (name, first)) in columns[0].iter().enumerate() {
            let cells: String = columns.iter().map(|column| format!("{:>11}", show(column[row].1))).collect();
            println!("{name:<24}{cells}{:>8.1}x", columns[1][row].1.as_secs_f64() / first.as_secs_f64());
        }
    }
    Ok(())
}
