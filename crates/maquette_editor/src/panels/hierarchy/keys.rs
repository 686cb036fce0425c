//! Walking the Hierarchy with the arrow keys.

use egui::{Key, Modifiers, Ui};

use super::Hierarchy;
use crate::{Request, Row, SelectMode, action::Action, panels::View};

const PAGE: usize = 20;

impl Hierarchy {
    pub(super) fn take_keys(&mut self, ui: &Ui, view: &mut View) {
        let pressed = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
        let primary = view.graph.selection().primary().and_then(|node| view.graph.entity_node(view.world, node));
        let last = view.graph.row_count() - 1;
        for modifiers in [Modifiers::SHIFT, Modifiers::NONE] {
            let steps = |[line, page, end]: [Key; 3]| {
                pressed(modifiers, line) + pressed(modifiers, page) * PAGE + pressed(modifiers, end) * last
            };
            let [up, down] =
                [[Key::ArrowUp, Key::PageUp, Key::Home], [Key::ArrowDown, Key::PageDown, Key::End]].map(steps);
            if up != down {
                let from = primary.and_then(|node| view.graph.row_of(node.handle())).unwrap_or_default();
                self.go_to(view, (from + down).saturating_sub(up).min(last), down > up, modifiers.shift);
            }

            let [left, right] = [Key::ArrowLeft, Key::ArrowRight].map(|key| pressed(modifiers, key) > 0);
            let Some(node) = primary.filter(|_| left != right) else { continue };
            let first_child = node.children().next();
            if first_child.is_some() && (node.is_expanded() == left || modifiers.shift) {
                view.ask(Action::Expand { node: node.handle(), expanded: right, is_deep: modifiers.shift });
            } else if let Some(next) = if left { node.parent() } else { first_child } {
                view.ask(Request::select(next.handle()));
            }
        }
    }

    /// Selects the node of the line at `index`. From a scene's own line it goes on, or else back, to the nearest node.
    fn go_to(&mut self, view: &mut View, index: usize, is_down: bool, extends: bool) {
        let reach = view.graph.scenes().count() + 1;
        let start = index.saturating_sub(reach);
        let near = view.graph.rows(start..index + reach);
        let nodes = (start..).zip(&near).filter_map(|(at, row)| Some((at, Row::node(row)?)));
        let nearest = nodes.min_by_key(|&(at, _)| (at != index && (at > index) != is_down, at.abs_diff(index)));
        let Some((index, node)) = nearest else { return };
        self.scroll_to(node);
        if extends {
            self.select_range(view, index, SelectMode::Replace);
        } else {
            view.ask(Request::select(node));
        }
    }
}
