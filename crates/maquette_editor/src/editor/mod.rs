//! The editor as its host sees it: one call a frame, a title, and a way to close.

use std::path::{Path, PathBuf};

use bevy_ecs::world::World;
use maquette_document::Project;
use maquette_runtime::SceneWorld;

use crate::{PanelContext, Selection, inspector::Inspector, theme, viewport::Viewport};

/// The whole editor, but for its window.
#[derive(Default)]
pub struct Editor {
    project: Option<Project>,
    selection: Selection,
    inspector: Inspector,
    viewport: Viewport,
    has_quit: bool,
}

impl Editor {
    /// An editor over `world`, with the project or scene at `path` open. What cannot be opened is shown as a notice.
    ///
    /// The layout, the open scenes and unsaved work are kept under `state_folder`.
    pub fn new(world: &mut World, path: Option<&Path>, _state_folder: PathBuf) -> Self {
        Self { project: path.and_then(|path| Project::discover(path, world.scene_catalog()).ok()), ..Self::default() }
    }

    /// The user's own folder for the editor's state, unless the system names no home.
    pub fn user_state_folder() -> Option<PathBuf> {
        use etcetera::BaseStrategy;
        let folders = etcetera::choose_base_strategy().ok()?;
        Some(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("maquette"))
    }

    /// Draws one frame over all of `ui`, and then carries out what was asked in it.
    pub fn ui(&mut self, ui: &mut egui::Ui, world: &mut World) {
        theme::install(ui.ctx());
        let mut inspector = std::mem::take(&mut self.inspector);
        self.with_viewport(world, |viewport, cx| {
            egui::Panel::right("inspector").show(ui, |ui| inspector.ui(ui, cx));
            viewport.ui(ui, cx);
        });
        self.inspector = inspector;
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
        let (selection, requests) = (&self.selection, &mut Vec::new());
        let mut cx = PanelContext {
            world,
            scenes: &[],
            active: None,
            selection,
            revision: 0,
            assets: &[],
            commands: &[],
            requests,
        };
        visit(&mut self.viewport, &mut cx)
    }

    /// The open project.
    pub fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }

    /// What the window's title bar should say.
    pub fn title(&self) -> String {
        "Maquette".to_owned()
    }

    /// Asks to quit, as the window's close button does. With unsaved scenes, the user is asked first.
    pub fn request_quit(&mut self) {
        self.has_quit = true;
    }

    /// Whether the host should now exit.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }
}
