//! Conflicts: what merges could not decide, with both values, each settled by a click.

use egui::{Align, Button, Label, Layout, RichText, ScrollArea, Sense, Ui, vec2};
use maquette_document::{
    Edit, Resolved,
    merge::{Choice, Conflict},
};

use super::View;
use crate::{
    NodeHandle, Request, SceneGraph, SceneId,
    graph::{counted, resolved},
    theme::{THEME, icon},
    widgets,
};

/// The Conflicts panel.
#[derive(Default)]
pub(crate) struct Conflicts {
    revision: Option<u64>,
    conflicts: Vec<(SceneId, Conflict)>,
}

impl Conflicts {
    /// Follows the open scenes, and tells whether they have just got their first conflict.
    pub fn update(&mut self, graph: &SceneGraph, world: &bevy_ecs::world::World) -> bool {
        let had_none = self.conflicts.is_empty();
        if self.revision.replace(graph.revision()) != Some(graph.revision()) {
            let of = |scene| {
                resolved(world, scene)
                    .into_iter()
                    .flat_map(|data| data.document().conflicts())
                    .map(move |own| (scene, own))
            };
            self.conflicts = graph.scenes().flat_map(|scene| of(scene.id())).collect();
        }
        had_none && !self.conflicts.is_empty()
    }

    pub fn count(&self) -> usize {
        self.conflicts.len()
    }

    pub fn ui(&self, ui: &mut Ui, view: &mut View) {
        if self.conflicts.is_empty() {
            return widgets::empty_state(
                ui,
                icon::GIT_MERGE,
                "No conflicts",
                "What a merge cannot decide shows here.",
                |_| {},
            );
        }
        widgets::padded(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(counted(self.conflicts.len(), "conflict")).color(THEME.text_weak));
                for (label, choice) in [("Keep all ours", Choice::Ours), ("Take all theirs", Choice::Theirs)] {
                    if ui.button(label).clicked() {
                        let mut scenes: Vec<_> = self.conflicts.iter().map(|&(scene, _)| scene).collect();
                        scenes.dedup();
                        scenes.into_iter().for_each(|scene| {
                            view.ask(Request::edit(scene, label, Edit::Resolve { at: None, choice }))
                        });
                    }
                }
            });
            let area = ScrollArea::vertical().id_salt("conflicts").auto_shrink(false).min_scrolled_height(0.0);
            area.show_rows(ui, THEME.row_height, self.conflicts.len(), |ui, range| {
                for (scene, conflict) in &self.conflicts[range] {
                    resolved(view.world, *scene).into_iter().for_each(|data| line(ui, view, (*scene, data), conflict));
                }
            });
        });
    }
}

fn line(ui: &mut Ui, view: &mut View, (scene, data): (SceneId, &Resolved), conflict: &Conflict) {
    let (title, [base, ours, theirs]) = (conflict.title(data), conflict.values(data));
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), THEME.row_height));
    let (left, right) = row.split_left_right_at_fraction(0.42);
    let (values, end) = right.split_left_right_at_x(right.right() - THEME.row_height);
    let (first, second) = values.split_left_right_at_fraction(0.5);
    let mut cell = |rect: egui::Rect| {
        widgets::row_ui(ui, rect.with_max_x(rect.right() - THEME.gap), Layout::left_to_right(Align::Center))
    };

    let label = cell(left)
        .add(Label::new(&title).truncate().sense(Sense::click()))
        .on_hover_text(format!("Before either change: {base}"));
    if label.clicked() {
        let node = conflict.node(data).and_then(|address| data.find(&address));
        node.into_iter().for_each(|node| view.ask(Request::select(NodeHandle::new(scene, node.key()))));
    }
    let mut choice = None;
    for (rect, side, value, own) in [(first, "Ours", &ours, Choice::Ours), (second, "Theirs", &theirs, Choice::Theirs)]
    {
        let mut cell = cell(rect);
        let button = Button::new((RichText::new(side).color(THEME.text_weak), value.as_str(), egui::Atom::grow()));
        let button = cell.add(button.truncate().min_size(cell.available_size()));
        choice = choice.or(widgets::named(button, &format!("{side}: {value}")).clicked().then_some(own));
    }
    let is_kept = widgets::icon_button(&mut cell(end), icon::CHECK, "Keep it as it is now").clicked();
    if let Some(choice) = choice.or(is_kept.then_some(Choice::Keep)) {
        view.ask(Request::edit(
            scene,
            format!("Settle {title}"),
            Edit::Resolve { at: Some(conflict.at.clone()), choice },
        ));
    }
}
