//! Every command, defined once: menus, shortcuts and the palette all read this table.

use egui::{Key, KeyboardShortcut, Modifiers};

/// What must be so for a command to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Needs {
    Nothing,
    Project,
    Scene,
    Selection,
    /// The primary node is an instance, or inside one.
    Instance,
    /// The current scene has a file.
    File,
    Undo,
    Redo,
    Playing,
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);
const CTRL_ALT: Modifiers = CTRL.plus(Modifiers::ALT);

macro_rules! commands {
    ($($name:ident: $label:literal, $needs:ident, [$($modifiers:ident + $key:ident),*], $help:literal;)*) => {
        /// Something that the user can ask for by menu, shortcut or palette.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Command {
            $(#[doc = $help] $name,)*
        }

        impl Command {
            /// Every command.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its name in menus.
            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label,)* }
            }

            /// What it does, in a sentence.
            pub fn help(self) -> &'static str {
                match self { $(Self::$name => $help,)* }
            }

            /// The keys that run it. Menus show the first.
            pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self { $(Self::$name => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },)* }
            }

            pub(crate) fn needs(self) -> Needs {
                match self { $(Self::$name => Needs::$needs,)* }
            }
        }
    };
}

commands! {
    NewScene: "New scene", Project, [CTRL + N], "Starts an empty scene.";
    OpenScene: "Open scene…", Nothing, [CTRL + O], "Opens a scene beside those that are open.";
    NewProject: "New project…", Nothing, [], "Makes a folder into a project, and opens it.";
    OpenProject: "Open project…", Nothing, [CTRL_SHIFT + O], "Closes this project and opens another.";
    Save: "Save", Scene, [CTRL + S], "Writes the current scene to its file.";
    SaveAs: "Save as…", Scene, [CTRL_SHIFT + S], "Writes the current scene to another file, with its paths rebased.";
    SaveAll: "Save all", Scene, [CTRL_ALT + S], "Saves every scene that has unsaved changes.";
    ReloadScene: "Reload from disk", File, [], "Takes the file as it is on disk, as a step that can be undone.";
    CloseScene: "Close scene", Scene, [CTRL + W], "Closes the current scene.";
    Quit: "Quit", Nothing, [CTRL + Q], "Closes the editor.";

    Undo: "Undo", Undo, [CTRL + Z], "Takes back the current scene's last step.";
    Redo: "Redo", Redo, [CTRL_SHIFT + Z, CTRL + Y], "Takes the step that was undone again.";
    Cut: "Cut", Selection, [CTRL + X], "Copies the selected nodes, then deletes them.";
    Copy: "Copy", Selection, [CTRL + C], "Puts the selected nodes on the clipboard, as text.";
    Paste: "Paste", Scene, [CTRL + V], "Adds the clipboard's nodes after the selected one.";
    PasteAsChild: "Paste as child", Selection, [CTRL_SHIFT + V], "Adds the clipboard's nodes under the selected one.";
    Duplicate: "Duplicate", Selection, [CTRL + D], "Puts a copy after each selected node.";
    Delete: "Delete", Selection, [NONE + Delete], "Removes the selected nodes and all beneath them.";
    SelectAll: "Select all", Scene, [CTRL + A], "Selects every node of the current scene, or all that a search finds.";
    SelectNone: "Select none", Selection, [CTRL_SHIFT + A], "Clears the selection.";
    Find: "Find node", Scene, [CTRL + F], "Searches the Hierarchy by name or type.";

    AddNode: "Add node…", Scene, [SHIFT + A], "Adds a node of any type under the selected one.";
    Rename: "Rename", Selection, [NONE + F2], "Renames the selected node.";
    Group: "Group", Selection, [CTRL + G], "Puts the selected nodes under a new one.";
    ToggleEnabled: "Enable or disable", Selection, [NONE + H], "Switches the selected nodes off, or on again.";
    ReplaceWithSpatial: "Replace with Spatial Node", Selection, [], "Drops the selected nodes' type and props. If some of their types are missing, only those.";
    MakePrefab: "Make prefab…", Selection, [], "Moves the selection to a new scene, and leaves an instance of it.";
    OpenPrefab: "Open prefab", Instance, [], "Opens the scene that the selected instance comes from.";
    ApplyOverrides: "Apply overrides to prefab", Instance, [], "Moves the selected node's overrides into its prefab.";
    RevertOverrides: "Revert overrides", Instance, [], "Makes the selected nodes what their prefab says.";
    Unpack: "Unpack instance", Instance, [], "Turns the selected instance into plain nodes.";

    MoveTool: "Move tool", Nothing, [NONE + W], "Makes the gizmo move.";
    RotateTool: "Rotate tool", Nothing, [NONE + E], "Makes the gizmo rotate.";
    ScaleTool: "Scale tool", Nothing, [NONE + R], "Makes the gizmo scale.";
    ToggleLocal: "Local or world axes", Nothing, [NONE + T], "Turns the gizmo with the node, or with the world.";
    ToggleSnap: "Snapping", Nothing, [NONE + Y], "Makes the gizmo go in steps, or freely.";
    FrameSelection: "Frame selection", Scene, [NONE + F], "Points the view at the selection, or at the whole scene.";
    ViewFront: "View from front", Nothing, [NONE + Num1], "Looks along -Z.";
    ViewRight: "View from right", Nothing, [NONE + Num3], "Looks along -X.";
    ViewTop: "View from top", Nothing, [NONE + Num7], "Looks along -Y.";
    LookThroughCamera: "Look through camera", Scene, [NONE + Num0], "Shows what the selected or main camera sees.";
    ExpandAll: "Expand all", Scene, [], "Opens every row of the current scene.";
    CollapseAll: "Collapse all", Scene, [], "Closes every row of the current scene.";
    ResetLayout: "Reset layout", Nothing, [], "Puts the panels back where they began.";
    Palette: "Command palette…", Nothing, [CTRL + P, CTRL_SHIFT + P], "Finds any command or scene by name.";

    Play: "Play scene", Scene, [NONE + F5], "Saves, then runs the project's play command on the current scene.";
    Stop: "Stop playing", Playing, [SHIFT + F5], "Ends the game that was started from here.";
    RefreshAssets: "Refresh assets", Project, [], "Lists the project's files again, and checks the open scenes against them.";
}
