//! Runs the editor in a process of its own, and works it through `xdotool`.
//!
//! That process is this test program again. It prints each frame's labels with their places, as a screen reader gets
//! them, so that a test finds widgets by name and waits for states, never for times.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{self, Child, Command, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiOutput};
use maquette::document::project::files_under;
use maquette_studio::Studio;
use tempfile::TempDir;

const PROJECT_VARIABLE: &str = "MAQUETTE_TEST_PROJECT";
const SCENE: &str = "assets/level.scene.json";
/// Long enough for a software renderer on a busy machine to compile its shaders.
const PATIENCE: Duration = Duration::from_secs(240);

/// Prints the window's title, the pointer's place, and each label with its place, on one line.
fn report(panels: Single<(&mut EguiContext, &EguiOutput)>, window: Single<&Window>) {
    let (mut context, output) = panels.into_inner();
    context.get_mut().enable_accesskit();
    let pointer = window.physical_cursor_position().unwrap_or_default();
    let mut line = format!("FRAME\t{} {} {}", pointer.x, pointer.y, window.title);
    for (_, node) in output.platform_output.accesskit_update.iter().flat_map(|tree| &tree.nodes) {
        if let Some((label, place)) = node.label().or(node.value()).zip(node.bounds()) {
            let [x, y] =
                [place.x0 + place.x1, place.y0 + place.y1].map(|sum| sum as f32 / 2.0 * output.pixels_per_point);
            line += &format!("\t{x} {y} {}", label.replace(char::is_control, " "));
        }
    }
    println!("\n{line}");
}

#[derive(Clone, Default)]
struct Frame {
    number: usize,
    /// The title and the pointer first, then the widgets.
    labels: Vec<(String, Vec2)>,
}

pub struct Desk {
    folder: TempDir,
    editor: Child,
    window: String,
    frame: Arc<Mutex<Frame>>,
}

fn xdotool(arguments: &[&str]) -> String {
    let output = Command::new("xdotool").args(arguments).output().expect("xdotool is not installed");
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

fn start(folder: &Path, frame: Arc<Mutex<Frame>>) -> Child {
    let mut editor = Command::new(env::current_exe().unwrap())
        .args([thread::current().name().unwrap(), "--exact", "--ignored", "--nocapture"])
        .env(PROJECT_VARIABLE, folder)
        .env("XDG_STATE_HOME", folder.join("state"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(editor.stdout.take().unwrap()).lines().map_while(Result::ok);
    thread::spawn(move || {
        for line in lines.filter(|line| line.starts_with("FRAME\t")) {
            let parse = |entry: &str| {
                let [x, y, label] = entry.splitn(3, ' ').collect::<Vec<_>>()[..] else { return None };
                Some((label.to_owned(), vec2(x.parse().ok()?, y.parse().ok()?)))
            };
            let mut frame = frame.lock().unwrap();
            *frame = Frame { number: frame.number + 1, labels: line.split('\t').filter_map(parse).collect() };
        }
    });
    editor
}

impl Desk {
    /// Opens a project with one scene. In the editor's own process, this runs the editor and does not return.
    pub fn open(level: &str) -> Self {
        if let Some(project) = env::var_os(PROJECT_VARIABLE).map(PathBuf::from) {
            let studio = Studio { path: Some(project.join(SCENE)) };
            process::exit(
                studio.run_with(project, |app: &mut App| _ = app.add_systems(Last, report)).is_error().into(),
            );
        }
        let (folder, frame) = (TempDir::with_prefix("project").unwrap(), Arc::default());
        fs::create_dir(folder.path().join("assets")).unwrap();
        fs::write(folder.path().join("maquette.toml"), "").unwrap();
        fs::write(folder.path().join(SCENE), level).unwrap();
        let editor = start(folder.path(), Arc::clone(&frame));
        let mut desk = Self { folder, editor, window: String::new(), frame };
        desk.focus();
        assert!(desk.folder.path().join("maquette.schema.json").exists(), "a game's own editor writes its schema");
        desk
    }

    fn focus(&mut self) {
        self.wait_for("3D view");
        let process = self.editor.id().to_string();
        self.window = self.until("a window", |_| {
            Some(xdotool(&["search", "--onlyvisible", "--pid", &process])).filter(|window| !window.is_empty())
        });
        xdotool(&["windowfocus", "--sync", &self.window]);
        let view = self.find("3D view");
        self.point(view);
    }

    fn until<R>(&mut self, what: &str, mut found: impl FnMut(&Frame) -> Option<R>) -> R {
        let start = Instant::now();
        loop {
            let frame = self.frame.lock().unwrap().clone();
            if let Some(result) = found(&frame) {
                return result;
            }
            let is_alive = self.editor.try_wait().unwrap().is_none();
            assert!(is_alive && start.elapsed() < PATIENCE, "waited in vain for {what}, and saw {:?}", frame.labels);
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// The place of the leftmost widget with this label, once there is one.
    pub fn wait_for(&mut self, label: &str) -> Vec2 {
        self.until(label, |frame| frame.place(label))
    }

    /// As [`Desk::wait_for`], after the editor has answered all input so far.
    pub fn find(&mut self, label: &str) -> Vec2 {
        self.catch_up();
        self.wait_for(label)
    }

    /// Input keeps its order, so the editor has seen it all when it has seen the pointer move.
    fn catch_up(&mut self) {
        let pointer = self.until("a frame", |frame| Some(frame.labels.first()?.1));
        self.point(pointer + Vec2::X);
        let number = self.until("a frame", |frame| Some(frame.number));
        self.until("another frame", |frame| (frame.number > number).then_some(()));
    }

    fn point(&mut self, at: Vec2) {
        let at = at.round();
        xdotool(&["mousemove", "--window", &self.window, &at.x.to_string(), &at.y.to_string()]);
        self.until("the pointer", |frame| (frame.labels.first()?.1.distance(at) < 0.5).then_some(()));
    }

    /// Presses keys, which are set apart by spaces.
    pub fn keys(&mut self, keys: &str) {
        xdotool(&["key"].into_iter().chain(keys.split(' ')).collect::<Vec<_>>());
        self.catch_up();
    }

    pub fn type_text(&mut self, text: &str) {
        xdotool(&["type", &text.replace('\n', "\r")]);
        self.catch_up();
    }

    pub fn click(&mut self, label: &str) {
        let at = self.find(label);
        self.point(at);
        xdotool(&["click", "1"]);
        self.catch_up();
    }

    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        self.point(from);
        xdotool(&["mousedown", "1"]);
        [0.5, 1.0].into_iter().for_each(|part| self.point(from.lerp(to, part)));
        xdotool(&["mouseup", "1"]);
        self.catch_up();
    }

    /// Presses Ctrl+S, and gives the file once it has changed.
    pub fn save(&mut self) -> String {
        let file = self.folder.path().join(SCENE);
        let before = fs::read_to_string(&file).unwrap();
        self.keys("ctrl+s");
        self.until("the file to change", |_| fs::read_to_string(&file).ok().filter(|text| *text != before))
    }

    /// Waits until the editor, left alone, has written `text` into its own folder.
    pub fn wait_until_set_aside(&mut self, text: &str) {
        let state = self.folder.path().join("state");

        let holds = |file: &PathBuf| fs::read_to_string(file).is_ok_and(|own| own.contains(text));
        self.until("unsaved work to be set aside", |_| files_under(&state).ok()?.iter().any(holds).then_some(()));
    }

    pub fn kill_and_restart(&mut self) {
        self.kill();
        self.frame = Arc::default();
        self.editor = start(self.folder.path(), self.frame.clone());
        self.focus();
    }

    pub fn quit(mut self) {
        xdotool(&["key", "ctrl+q"]);
        let start = Instant::now();
        while self.editor.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(20));
        }
        assert!(self.editor.try_wait().unwrap().is_some_and(|status| status.success()));
    }

    fn kill(&mut self) {
        _ = self.editor.kill();
        _ = self.editor.wait();
    }
}

impl Frame {
    fn place(&self, label: &str) -> Option<Vec2> {
        let places = self.labels.iter().skip(1).filter(|(own, _)| own == label).map(|&(_, place)| place);
        places.min_by(|a, b| a.x.total_cmp(&b.x))
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.kill();
    }
}
