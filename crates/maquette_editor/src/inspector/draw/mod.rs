//! Drawing a form, and turning what the user does to it into requests.

mod cell;
mod color;
mod links;
mod picker;
mod rows;
mod sections;
mod typing;

use egui::{Context, Key, Ui};

use self::typing::{Draft, Drag};
use super::{
    change::{Change, Spot},
    form::Folds,
};
use crate::{Command, PanelContext, Request, theme::icon, widgets};

/// What the user is in the middle of.
#[derive(Default)]
pub(super) struct Input {
    draft: Option<Draft>,
    drag: Option<Drag>,
    /// Whether the editor's gesture under way is this panel's.
    in_gesture: bool,
    /// The numbers of the vector or colour that was last copied.
    copied: Vec<String>,
}

impl Input {
    /// Gives up all that was meant for nodes that may no longer be the selected ones.
    pub fn let_go(&mut self, ctx: &Context, cx: &mut PanelContext) {
        if let Some(draft) = self.draft.take() {
            ctx.memory_mut(|memory| memory.surrender_focus(draft.id));
        }
        self.end_gesture(cx, Request::EndGesture);
    }

    fn end_gesture(&mut self, cx: &mut PanelContext, end: Request) {
        self.drag = None;
        if std::mem::take(&mut self.in_gesture) {
            cx.request(end);
        }
    }
}

/// One frame of the panel.
pub(super) struct Panel<'p, 'c> {
    cx: &'p mut PanelContext<'c>,
    folds: &'p mut Folds,
    input: &'p mut Input,
    /// Whether the field that is being typed in still has the keyboard.
    is_typing: bool,
    /// Whether the gesture goes on although no button is down.
    holds_gesture: bool,
}

impl<'p, 'c> Panel<'p, 'c> {
    pub fn begin(ctx: &Context, cx: &'p mut PanelContext<'c>, folds: &'p mut Folds, input: &'p mut Input) -> Self {
        if input.in_gesture && ctx.input(|input| input.key_pressed(Key::Escape)) {
            input.end_gesture(cx, Request::CancelGesture);
            ctx.stop_dragging();
        } else if ctx.input(|input| input.pointer.any_pressed()) {
            input.end_gesture(cx, Request::EndGesture);
        }
        Self { cx, folds, input, is_typing: false, holds_gesture: false }
    }

    pub fn end(mut self, ctx: &Context) {
        if !self.is_typing && ctx.input(|input| input.key_pressed(Key::Escape)) {
            self.input.draft = None;
        } else if !self.is_typing {
            self.commit_draft();
        }
        if !self.holds_gesture && !ctx.input(|input| input.pointer.any_down()) {
            self.input.end_gesture(self.cx, Request::EndGesture);
        }
    }

    /// Changes a field of every selected node, as one undo step.
    fn act(&mut self, spot: &Spot, change: &Change) {
        self.commit_draft();
        self.ask(spot, change, Request::edit);
    }

    /// Changes a field of every selected node, as part of a step that ends when the button is let go.
    fn act_in_gesture(&mut self, spot: &Spot, change: &Change) {
        self.input.in_gesture = true;
        self.ask(spot, change, Request::gesture);
    }

    fn ask(
        &mut self,
        spot: &Spot,
        change: &Change,
        request: fn(crate::SceneId, String, maquette_document::Edit) -> Request,
    ) {
        match change.edits(&spot.path, self.cx) {
            Ok(edits) => {
                edits.into_iter().for_each(|(scene, edit)| self.cx.request(request(scene, change.label(spot), edit)))
            }
            Err(why) => self.cx.request(Request::Warn(why)),
        }
    }
}

/// Fills the panel while nothing is selected.
pub(super) fn nothing_selected(ui: &mut Ui, cx: &mut PanelContext) {
    let hint = match cx.active {
        Some(_) => "Click a node in the Hierarchy or the viewport to see and change its properties.",
        None => "Open a scene, then select a node to see and change its properties.",
    };
    widgets::empty_state(ui, icon::CURSOR_CLICK, "Nothing selected", hint, |ui| {
        if cx.active.is_some() && widgets::button(ui, icon::PLUS, "Add a node").clicked() {
            cx.request(Command::AddNode);
        }
    });
}
