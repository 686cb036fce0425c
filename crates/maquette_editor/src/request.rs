//! What a panel can ask for. Drawing changes nothing: the editor carries requests out at the end of the frame.

use bevy_math::Vec3;
use maquette_document::{AssetPath, Edit, FieldPath, Place};

use crate::{Command, NodeHandle, SceneId, SelectMode};

/// A change that a panel asks of the editor.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Request {
    /// Applies an edit as one undo step, named `label` (`Move Troll`). Nodes that it makes become the selection. A
    /// refusal, and each note, is shown as a notice.
    Edit { scene: SceneId, label: String, edit: Edit },
    /// Applies an edit as part of the gesture under way, or starts one. All its edits to a scene make one undo step,
    /// named by the first. Any other edit or command ends it.
    Gesture { scene: SceneId, label: String, edit: Edit },
    /// Ends the gesture, if there is one.
    EndGesture,
    /// Takes back all that the gesture did, and leaves no step.
    CancelGesture,
    /// Changes the selection. No nodes with [`SelectMode::Replace`] selects nothing.
    Select { nodes: Vec<NodeHandle>, mode: SelectMode },
    /// Opens a node's ancestors in the Hierarchy and scrolls to it.
    Reveal(NodeHandle),
    /// Runs a command, if it is enabled.
    Command(Command),
    /// Opens a scene, or turns to it if it is open.
    Open(AssetPath),
    /// Adds an instance of a scene, or a `Model` of a model file. `position` is in world space.
    PlaceAsset { scene: SceneId, place: Place, asset: AssetPath, position: Option<Vec3> },
    /// Moves the override of one field of a node, or with no `field` all of its overrides, into its prefab.
    ApplyToPrefab { node: NodeHandle, field: Option<FieldPath> },
    /// Tells the user why something cannot be done.
    Warn(String),
}

impl Request {
    /// See [`Request::Edit`].
    pub fn edit(scene: SceneId, label: impl Into<String>, edit: Edit) -> Self {
        Self::Edit { scene, label: label.into(), edit }
    }

    /// See [`Request::Gesture`].
    pub fn gesture(scene: SceneId, label: impl Into<String>, edit: Edit) -> Self {
        Self::Gesture { scene, label: label.into(), edit }
    }

    /// Selects one node alone.
    pub fn select(node: NodeHandle) -> Self {
        Self::Select { nodes: vec![node], mode: SelectMode::Replace }
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}
