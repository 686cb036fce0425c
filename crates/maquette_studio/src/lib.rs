//! Maquette's level editor: its window and 3D viewport.
//!
//! The `maquette-studio` binary opens any project, and knows a game's types from its schema. A game can also have an
//! editor of its own, with its types compiled in, which keeps that schema up to date:
//!
//! ```no_run
//! use bevy::prelude::*;
//! use maquette::prelude::*;
//!
//! #[derive(Component, Reflect, Default)]
//! struct Enemy {
//!     hp: u32,
//! }
//!
//! fn types(app: &mut App) {
//!     app.register_node(NodeType::<Enemy>::new("Enemy", "Enemy"));
//! }
//!
//! fn main() -> AppExit {
//!     maquette_studio::run(env!("CARGO_MANIFEST_DIR"), types)
//! }
//! ```
//!
//! The panels are `maquette_editor`'s. This crate gives them a window, input and a picture, and lets them sleep.

mod host;
mod input;
mod pace;
mod picture;
mod window;

use std::path::{Path, PathBuf};

use bevy::{app::Plugins, prelude::*};
use clap::Parser;
use maquette::{
    MaquettePlugin, SaveWorld,
    document::{Project, ProjectError, printable},
};
use maquette_editor::Editor;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/viewport.md")]
struct Manual;

/// Runs a game's own editor until it is closed: [`Studio::run_with`], with the process's arguments.
pub fn run<M>(project: impl AsRef<Path>, types: impl Plugins<M>) -> AppExit {
    Studio::from_args().run_with(project, types)
}

/// The level editor for Bevy games that use Maquette.
#[derive(Clone, Debug, Default, Parser)]
#[command(name = "maquette-studio", version)]
pub struct Studio {
    /// The project folder or scene file to open
    pub path: Option<PathBuf>,
}

impl Studio {
    /// Reads the process's arguments. After `--help`, `--version` or a mistake, it prints and exits.
    pub fn from_args() -> Self {
        Self::parse()
    }

    /// Runs the editor until it is closed, with the types of the project's schema.
    ///
    /// Without a display or a graphics driver, it says so and ends the process with status 2.
    pub fn run(self) -> AppExit {
        launch(self.path.as_deref(), |_| {})
    }

    /// As [`Studio::run`], for the game whose folder is `project`, which opens unless [`Studio::path`] is set.
    ///
    /// `types` should register the game's types and run none of its rules. They are written to the project's schema.
    pub fn run_with<M>(self, project: impl AsRef<Path>, types: impl Plugins<M>) -> AppExit {
        let project = project.as_ref();
        launch(Some(self.path.as_deref().unwrap_or(project)), |app| {
            if let Err(error) = export_schema(app.add_plugins(types).world_mut(), project) {
                warn!("the schema was not refreshed: {}", printable(&error.to_string()));
            }
        })
    }
}

fn export_schema(world: &mut World, project: &Path) -> Result<(), ProjectError> {
    Ok(world.export_schema(Project::locate(project)?.schema_path())?)
}

fn launch(path: Option<&Path>, add_types: impl FnOnce(&mut App)) -> AppExit {
    if let Some(path) = path
        && let Err(error) = path.metadata()
    {
        return refuse(&format!("{} cannot be opened: {error}", path.display()));
    }
    let Some(state_folder) = Editor::user_state_folder() else {
        return refuse("there is no home folder to keep unsaved work in: set HOME");
    };
    // What is wrong with a project is for the editor to tell.
    let project = Project::locate(path.unwrap_or(Path::new("."))).ok();
    let mut app = window::open(project.filter(|project| path.is_some() || project.has_settings()).as_ref());
    app.add_plugins((MaquettePlugin, input::plugin, pace::plugin, picture::plugin));
    add_types(&mut app);
    host::install(&mut app, path.map(Path::to_owned), state_folder);
    app.run()
}

/// The exit status when the editor cannot start.
const CANNOT_START: u8 = 2;

fn refuse(cause: &str) -> AppExit {
    eprintln!("error: {}", printable(cause));
    AppExit::from_code(CANNOT_START)
}
