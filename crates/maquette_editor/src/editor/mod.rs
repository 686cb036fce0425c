//! The editor as its host sees it: one call a frame, a title, and a way to close.

mod actions;
mod commands;
mod frame;
mod paths;
mod projects;
mod saving;
mod upkeep;

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use bevy_ecs::world::World;
use maquette_document::Project;

use self::{projects::Workspace, saving::Written};
use crate::{
    Command, PanelContext, Request, SceneGraph,
    action::{Action, Step},
    inspector::Inspector,
    panels::{Assets, Conflicts, Hierarchy},
    session::{Checks, EditorMemory, Game, Memory, Waker, Worker},
    shell::{Dialog, Dock, Notices},
    viewport::Viewport,
};

/// The whole editor, but for its window. Its scenes live in the host's [`World`], which each call must be given.
///
/// ```
/// use bevy_ecs::world::World;
/// use maquette_editor::{Command, Editor};
///
/// # let folder = tempfile::tempdir()?;
/// # let (game, state) = (folder.path(), folder.path().join(".state"));
/// let mut world = World::new();
/// let mut editor = Editor::new(&mut world, Some(game), state);
///
/// editor.request(Command::NewScene);
/// let _picture = egui::Context::default().run_ui(Default::default(), |ui| editor.ui(ui, &mut world));
/// # _picture.drop_without_applying_deltas();
/// assert!(editor.title().starts_with("Untitled"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Editor {
    graph: SceneGraph,
    /// Writes files, in order. It is dropped, and so finishes, before what it writes for.
    writer: Worker<Written>,
    /// How many of its jobs are saves.
    saves: usize,
    workspace: Option<Workspace>,
    state_folder: PathBuf,
    memory: Memory<EditorMemory>,
    waker: Waker,
    checks: Checks,
    game: Game,

    dock: Dock,
    hierarchy: Hierarchy,
    assets: Assets,
    inspector: Inspector,
    viewport: Viewport,
    conflicts: Conflicts,
    /// The first shows, and the others wait.
    dialogs: VecDeque<Dialog>,
    notices: Notices,

    actions: Vec<Action>,
    /// The commands that ran in the last frame, for the panels that act on them.
    commands: Vec<Command>,
    /// What was last copied, where the host gives no clipboard.
    copied: Option<String>,
    read_clipboard: Option<fn(&mut World) -> Option<String>>,
    has_quit: bool,
}

impl Editor {
    /// An editor over `world`, with the project or scene at `path` open. What cannot be opened is shown as a notice.
    ///
    /// The layout, the open scenes and unsaved work are kept under `state_folder`.
    pub fn new(world: &mut World, path: Option<&Path>, state_folder: PathBuf) -> Self {
        let (memory, waker) = (Memory::<EditorMemory>::read(state_folder.join("editor.json")), Waker::default());
        let mut editor = Self {
            graph: SceneGraph::default(),
            writer: Worker::new(&waker),
            saves: 0,
            workspace: None,
            state_folder,
            checks: Checks::new(&waker),
            game: Game::default(),
            dock: Dock::new(&memory.value.layout),
            memory,
            waker,
            hierarchy: Hierarchy::default(),
            assets: Assets::default(),
            inspector: Inspector::default(),
            viewport: Viewport::default(),
            conflicts: Conflicts::default(),
            dialogs: VecDeque::new(),
            notices: Notices::default(),
            actions: Vec::new(),
            commands: Vec::new(),
            copied: None,
            read_clipboard: None,
            has_quit: false,
        };
        editor.viewport.settings = editor.memory.value.viewport.clone();
        if let Some(path) = path {
            editor.open_project(world, path);
        }
        editor
    }

    /// Makes Paste read the system's clipboard with `read`. Without it, Paste takes what this editor last copied.
    pub fn with_clipboard(mut self, read: fn(&mut World) -> Option<String>) -> Self {
        self.read_clipboard = Some(read);
        self
    }

    /// The user's own folder for the editor's state, unless the system names no home.
    pub fn user_state_folder() -> Option<PathBuf> {
        use etcetera::BaseStrategy;
        let folders = etcetera::choose_base_strategy().ok()?;
        Some(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("maquette"))
    }

    /// The open scenes and the selection.
    pub fn graph(&self) -> &SceneGraph {
        &self.graph
    }

    /// The open scenes, for a game's own tools. What they change shows, and is kept safe, like any other edit.
    pub fn graph_mut(&mut self) -> &mut SceneGraph {
        self.waker.wake();
        &mut self.graph
    }

    /// Asks for a change as a panel would. It is made in the next frame.
    pub fn request(&mut self, request: impl Into<Request>) {
        self.ask(request.into());
    }

    fn ask(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
        self.waker.wake();
    }

    /// The Viewport panel.
    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// The Viewport panel, for the host that renders it.
    pub fn viewport_mut(&mut self) -> &mut Viewport {
        &mut self.viewport
    }

    /// Lends the Viewport and the editor's state between frames. Requests are carried out in the next frame.
    pub fn with_viewport<R>(&mut self, world: &World, visit: impl FnOnce(&mut Viewport, &mut PanelContext) -> R) -> R {
        let (scenes, mut requests) = (frame::scenes_of(&self.graph, world), Vec::new());
        let mut cx = frame::context(&self.graph, world, &scenes, self.assets.files(), &[], &mut requests);
        let result = visit(&mut self.viewport, &mut cx);
        requests.into_iter().for_each(|request| self.ask(request));
        result
    }

    /// The open project.
    pub fn project(&self) -> Option<&Project> {
        self.workspace.as_ref().map(|workspace| &workspace.project)
    }

    /// What the window's title bar should say: the current scene, with a `*` if it is unsaved, and the project.
    pub fn title(&self) -> String {
        let scene = self.graph.active().and_then(|scene| self.graph.scene_node(scene));
        let scene = scene.map(|scene| scene.name() + if scene.is_saved() { "" } else { "*" });
        let project =
            self.project().and_then(|project| Some(project.root().file_name()?.to_string_lossy().into_owned()));
        maquette_document::printable(
            &[scene, project, Some("Maquette".to_owned())].into_iter().flatten().collect::<Vec<_>>().join(" - "),
        )
        .into_owned()
    }

    /// Whether work is under way or waiting in the background: a save, a check, a listing, or writing work aside.
    pub fn is_busy(&self) -> bool {
        let is_waiting = |workspace: &Workspace| workspace.recovery.is_waiting() || !self.assets.is_listed();
        self.writer.is_busy() || self.checks.is_busy() || self.workspace.as_ref().is_some_and(is_waiting)
    }

    /// Asks to quit, as the window's close button does. With unsaved scenes, the user is asked first.
    pub fn request_quit(&mut self) {
        self.dialogs.clear();
        self.ask(Action::Leave(Step::Quit));
    }

    /// Whether the host should now exit. Every file has been written by then.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }
}
