//! What the editor's own panels, menus and dialogs ask for, beyond the [`Request`]s that any panel can make.

use std::{path::PathBuf, sync::Arc};

use maquette_document::{Address, AssetPath, Place};

use crate::{Command, NodeHandle, Request, SceneId, shell::Tab};

/// Something for the editor to do at the end of the frame.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Request(Request),
    /// Makes a scene the current one.
    Activate(SceneId),
    /// Selects the current scene's node at an address; or where several share that, the one with a path of names.
    SelectAt(Address, String),
    Search(String),
    /// Shows or hides a node's children; if `is_deep`, theirs too.
    Expand {
        node: NodeHandle,
        expanded: bool,
        is_deep: bool,
    },
    ExpandScene(SceneId, bool),
    Move {
        nodes: Arc<[NodeHandle]>,
        scene: SceneId,
        place: Place,
    },
    /// Adds a node under the selected one.
    Add(Recipe),
    /// Asks for a path, and then acts on it.
    AskPath(PathUse),
    /// The same, with a path to suggest.
    OfferPath(PathUse, String),
    /// Acts on a path from the asset root. With `replaces`, a file that is there may be overwritten.
    UsePath {
        purpose: PathUse,
        path: String,
        replaces: bool,
    },
    /// Takes a step, after asking about the unsaved work that it would lose.
    Leave(Step),
    /// Saves what a step concerns, and takes it if all went well.
    SaveAndTake(Step),
    /// Takes a step, whatever it loses.
    Take(Step),
    /// Saves a scene over a file that has changed on disk.
    Overwrite(SceneId),
    /// Opens a scene of any project.
    OpenFile(PathBuf),
    /// Opens the work that an editor left behind when it crashed.
    Recover,
    /// Deletes that work.
    DiscardRecovered,
    Show(Tab),
}

/// What an entry of the Add menu makes.
#[derive(Clone, Debug)]
pub(crate) enum Recipe {
    /// A node of a type, with its defaults.
    Type { key: String, name: String },
    /// A `Light` of one `lightType`.
    Light(&'static str),
    /// An instance of a scene, or a `Model` of a file or built-in shape.
    Asset(AssetPath),
}

/// Something that unsaved work stands in the way of.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Close(SceneId),
    Quit,
    /// Turns to the project of a folder or scene.
    OpenProject(PathBuf),
    /// Makes a folder a project, and turns to it.
    NewProject(PathBuf),
    Play(SceneId),
    SaveAll,
}

/// Why a path is asked for.
#[derive(Clone, Debug)]
pub(crate) enum PathUse {
    /// To save a scene, and then perhaps to go on with a step.
    SaveAs(SceneId, Option<Step>),
    /// To make a prefab of the selection.
    MakePrefab,
    /// To make a variant of this scene.
    NewVariant(AssetPath),
    /// To rename or move this file or folder.
    MoveAsset(AssetPath),
}

impl From<Request> for Action {
    fn from(request: Request) -> Self {
        Self::Request(request)
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Request(command.into())
    }
}
