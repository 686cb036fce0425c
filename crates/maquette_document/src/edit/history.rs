//! Undo and redo for one scene, and whether it differs from its file.

use super::{Applied, Edit, EditError, Undo};
use crate::resolve::Resolved;

/// The named steps of one scene. Every edit to that scene must go through it.
#[derive(Debug)]
pub struct History {
    done: Vec<Entry>,
    undone: Vec<Entry>,
    /// The state that the file has, if any that this history knows.
    saved: Option<u64>,
    last_state: u64,
}

#[derive(Debug)]
struct Entry {
    label: String,
    inverse: Undo,
    /// Names the scene as this step leaves it. The scene as it was opened is 0.
    state: u64,
}

impl Default for History {
    /// The history of a scene that was just opened, and so is saved.
    fn default() -> Self {
        Self { done: Vec::new(), undone: Vec::new(), saved: Some(0), last_state: 0 }
    }
}

impl History {
    /// Applies an edit as one step. One that is refused, or changes nothing, leaves no step.
    ///
    /// The history keeps the result's `undo`.
    pub fn apply(&mut self, scene: &mut Resolved, label: &str, edit: Edit) -> Result<Applied, EditError> {
        let mut applied = scene.apply(edit)?;
        self.record(label, std::mem::take(&mut applied.undo));
        Ok(applied)
    }

    /// Makes a step of an edit that was just applied.
    pub fn record(&mut self, label: &str, inverse: Undo) {
        if !inverse.is_empty() {
            self.undone.clear();
            self.last_state += 1;
            self.done.push(Entry { label: label.to_owned(), inverse, state: self.last_state });
        }
    }

    /// Applies an edit as part of the latest step, so that a whole gesture is undone at once.
    pub fn amend(&mut self, scene: &mut Resolved, label: &str, edit: Edit) -> Result<Applied, EditError> {
        let steps = self.done.len();
        let applied = self.apply(scene, label, edit)?;
        if steps > 0
            && let Some(new) = self.done.split_off(steps).pop()
            && let Some(latest) = self.done.last_mut()
        {
            latest.inverse.absorb(new.inverse);
            latest.state = new.state;
        }
        Ok(applied)
    }

    /// Takes back the latest step, and gives its label.
    pub fn undo(&mut self, scene: &mut Resolved) -> Option<&str> {
        turn(scene, &mut self.done, &mut self.undone)
    }

    /// Takes again the step that was last undone, and gives its label.
    pub fn redo(&mut self, scene: &mut Resolved) -> Option<&str> {
        turn(scene, &mut self.undone, &mut self.done)
    }

    /// Takes back the latest step for good, as when a gesture is cancelled.
    pub fn cancel(&mut self, scene: &mut Resolved) {
        turn(scene, &mut self.done, &mut Vec::new());
        self.undone.clear();
    }

    /// The label of the step that [`History::undo`] would take back.
    pub fn undo_label(&self) -> Option<&str> {
        self.done.last().map(|entry| entry.label.as_str())
    }

    /// The label of the step that [`History::redo`] would take.
    pub fn redo_label(&self) -> Option<&str> {
        self.undone.last().map(|entry| entry.label.as_str())
    }

    /// A number for the scene as it is now. Undo and redo bring earlier numbers back; no edit does.
    pub fn state(&self) -> u64 {
        self.done.last().map_or(0, |entry| entry.state)
    }

    /// Notes which [state](History::state) the file has; `None` if it has none of them.
    pub fn mark_saved(&mut self, state: Option<u64>) {
        self.saved = state;
    }

    /// Whether the scene is as its file has it.
    pub fn is_saved(&self) -> bool {
        self.saved == Some(self.state())
    }
}

fn turn<'a>(scene: &mut Resolved, from: &mut Vec<Entry>, to: &'a mut Vec<Entry>) -> Option<&'a str> {
    let entry = from.pop()?;
    to.push(Entry { inverse: scene.undo(entry.inverse), ..entry });
    to.last().map(|entry| entry.label.as_str())
}
