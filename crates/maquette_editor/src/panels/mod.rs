//! The editor's own panels, and what they are given to draw from.

mod assets;
mod conflicts;
mod hierarchy;
mod output;
mod problems;
mod tree_row;
mod welcome;

use bevy_ecs::world::World;
use maquette_document::Project;

pub(crate) use assets::{Assets, badge_of_file, built_in_shapes};
pub(crate) use conflicts::Conflicts;
pub(crate) use hierarchy::Hierarchy;
pub(crate) use output::output;
pub(crate) use problems::problems;
pub(crate) use welcome::welcome;

use crate::{Command, SceneGraph, action::Action, command::Needs, graph::node_ref};

/// The editor's state as its own panels and menus see it: all read-only, with a queue for their [`Action`]s.
pub(crate) struct View<'a> {
    pub graph: &'a SceneGraph,
    pub world: &'a World,
    pub project: Option<&'a Project>,
    pub is_playing: bool,
    /// Whether no dialog, menu, field or drag has the keyboard.
    pub has_keys: bool,
    /// The commands that ran since the last frame.
    pub commands: &'a [Command],
    pub actions: &'a mut Vec<Action>,
}

impl View<'_> {
    pub fn ask(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }

    /// The label of the step that Undo or Redo would turn.
    fn step_of(&self, command: Command) -> Option<&str> {
        let history = self.graph.scene_node(self.graph.active()?)?.history();
        match command {
            Command::Undo => history.undo_label(),
            Command::Redo => history.redo_label(),
            _ => None,
        }
    }

    /// What a menu calls a command now: `Undo Move Troll`.
    pub fn label_of(&self, command: Command) -> String {
        self.step_of(command).map_or_else(|| command.label().to_owned(), |step| format!("{} {step}", command.label()))
    }

    pub fn can_run(&self, command: Command) -> bool {
        let scene = self.graph.active().and_then(|scene| self.graph.scene_node(scene));
        let primary = self.graph.selection().primary();
        match command.needs() {
            Needs::Nothing => true,
            Needs::Project => self.project.is_some(),
            Needs::Scene => scene.is_some(),
            Needs::File => scene.is_some_and(|scene| scene.file().is_some()),
            Needs::Selection => primary.is_some(),
            Needs::Instance => primary.and_then(|node| node_ref(self.world, node).ok()?.instance()).is_some(),
            Needs::Undo | Needs::Redo => self.step_of(command).is_some(),
            Needs::Playing => self.is_playing,
        }
    }
}
