//! The Hierarchy: a tree for each open scene.

mod dropping;
mod keys;
mod lines;

use egui::{Align, DragAndDrop, Layout, Rect, ScrollArea, Sense, Ui, vec2};

use super::{
    View,
    tree_row::{self, drag_label},
};
use crate::{
    Command, DraggedNodes, NodeHandle, Request, Row, SceneId, SelectMode,
    action::Action,
    graph::{counted, node_label, node_ref},
    shell::command_items,
    theme::{Badge, THEME, icon},
    widgets,
};

/// A name that is being typed into its line.
struct Renaming {
    node: NodeHandle,
    text: String,
    is_fresh: bool,
}

/// The Hierarchy panel.
#[derive(Default)]
pub(crate) struct Hierarchy {
    search: String,
    renaming: Option<Renaming>,
    /// Where a range that is selected with Shift starts.
    anchor: Option<NodeHandle>,
    scroll_to: Option<NodeHandle>,
    /// The primary node as it was last seen, to notice when another panel selects.
    primary: Option<NodeHandle>,
    /// The current scene as it was last seen.
    active: Option<SceneId>,
    offset: f32,
    /// The folded node that a drag rests on, and since when.
    resting: Option<(NodeHandle, f64)>,
}

impl Hierarchy {
    /// Scrolls to a node in the next frame, if it has a line by then.
    pub fn scroll_to(&mut self, node: NodeHandle) {
        self.scroll_to = Some(node);
    }

    /// Starts renaming a node.
    pub fn rename(&mut self, node: NodeHandle, name: String) {
        self.renaming = Some(Renaming { node, text: name, is_fresh: true });
        self.scroll_to(node);
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        if view.graph.scenes().next().is_none() {
            return widgets::empty_state(
                ui,
                icon::TREE_VIEW,
                "No scene is open",
                "Double-click one in Assets.",
                |ui| {
                    if widgets::button(ui, icon::PLUS, "New scene").clicked() {
                        view.ask(Command::NewScene);
                    }
                },
            );
        }
        self.toolbar(ui, view);
        if view.has_keys {
            self.take_keys(ui, view);
        }
        let primary = view.graph.selection().primary();
        if std::mem::replace(&mut self.primary, primary) != primary && view.graph.selection().len() == 1 {
            (self.anchor, self.scroll_to) = (primary, primary);
        }

        let (body, count) = (ui.available_rect_before_wrap(), view.graph.row_count());
        let rest = body.with_min_y((body.top() + count as f32 * THEME.row_height).min(body.bottom()));
        self.free_space(ui, view, rest);
        let mut area = ScrollArea::vertical().id_salt("hierarchy");
        if let Some(offset) = self.wanted_offset(ui, view, body) {
            area = area.vertical_scroll_offset(offset.min(count as f32 * THEME.row_height - body.height()).max(0.0));
        }
        let renamed = self.renaming.as_ref().map(|renaming| renaming.node);
        self.offset = tree_row::rows(ui, area, count, |ui, range| {
            let rows = view.graph.rows(range.clone());
            let shift = depth_shift(&rows, body.width());
            range.zip(&rows).for_each(|(index, row)| self.line(ui, view, row, index, shift));
            self.renaming
                .take_if(|renaming| Some(renaming.node) == renamed && rows.iter().all(|row| row.node() != renamed));
        });
        if let Some(dragged) = DragAndDrop::payload::<DraggedNodes>(ui.ctx())
            && let Ok(node) = node_ref(view.world, dragged.grabbed)
        {
            let count = dragged.nodes.len();
            drag_label(
                ui.ctx(),
                Badge::of_node(node),
                &if count > 1 { counted(count, "node") } else { node_label(node) },
            );
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, view: &mut View) {
        widgets::padded(ui, |ui| {
            ui.allocate_ui_with_layout(
                vec2(ui.available_width(), THEME.row_height),
                Layout::right_to_left(Align::Center),
                |ui| {
                    if widgets::icon_button(ui, icon::PLUS, "Add node").clicked() {
                        view.ask(Command::AddNode);
                    }
                    if !self.search.is_empty() && widgets::icon_button(ui, icon::X, "Clear the search").clicked() {
                        self.search.clear();
                    }
                    let field = ui.scope_builder(egui::UiBuilder::new().id(egui::Id::new("node search")), |ui| {
                        widgets::search_field(ui, &mut self.search, "Search by name or type")
                    });
                    if view.commands.contains(&Command::Find) {
                        field.inner.request_focus();
                    }
                    if field.inner.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                        self.search.clear();
                    }
                },
            );
        });
        if self.search.trim() != view.graph.search() {
            view.ask(Action::Search(self.search.clone()));
        }
        ui.add_space(-ui.spacing().item_spacing.y);
    }

    /// The room under the last line.
    fn free_space(&mut self, ui: &mut Ui, view: &mut View, rect: Rect) {
        let response = ui.interact(rect, ui.id().with("free space"), Sense::CLICK);
        if response.clicked() || response.secondary_clicked() {
            view.ask(Request::Select { nodes: Vec::new(), mode: SelectMode::Replace });
        }
        response.context_menu(|ui| {
            command_items(ui, view, &[&[Command::AddNode, Command::Paste], &[Command::NewScene, Command::OpenScene]])
        });
        if let Some(last) = view.graph.scenes().last() {
            dropping::into_scene(ui, view, &response, last.id(), true);
        }
        if !view.graph.search().is_empty() && view.graph.row_count() == view.graph.scenes().count() {
            let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rect));
            widgets::empty_state(
                &mut ui,
                icon::MAGNIFYING_GLASS,
                "No node matches",
                "Try a part of a name, or a type.",
                |_| {},
            );
        }
    }

    /// Where to scroll: to a node, or on while a drag is near an edge.
    fn wanted_offset(&mut self, ui: &Ui, view: &View, body: Rect) -> Option<f32> {
        let active = view.graph.active();
        let is_news = std::mem::replace(&mut self.active, active) != active && view.graph.selection().is_empty();
        let title = active.filter(|_| is_news).map(|scene| view.graph.row_of_scene(scene));
        if let Some(row) = self.scroll_to.take().and_then(|node| view.graph.row_of(node)).or(title) {
            let (top, room) = (row as f32 * THEME.row_height, body.height() - THEME.row_height);
            let nearest = self.offset.min(top).max(top - room);
            return Some(if (nearest - self.offset).abs() > THEME.row_height * 2.0 {
                top - room / 2.0
            } else {
                nearest
            });
        }
        let pointer =
            ui.ctx().pointer_latest_pos().filter(|&at| body.contains(at) && DragAndDrop::has_any_payload(ui.ctx()))?;
        let inner = body.shrink(THEME.row_height.min(body.height() / 3.0));
        let push = Some(pointer.y - pointer.y.max(inner.top()).min(inner.bottom())).filter(|push| *push != 0.0)?;
        let end = (view.graph.row_count() as f32 * THEME.row_height - body.height()).max(0.0);
        let offset = (self.offset + push * 30.0 * ui.input(|input| input.stable_dt.min(0.1))).clamp(0.0, end);
        (offset != self.offset).then(|| ui.ctx().request_repaint()).map(|()| offset)
    }

    /// Selects the nodes from the anchor's line to the line at `index`, which becomes the primary one.
    fn select_range(&self, view: &mut View, index: usize, mode: SelectMode) {
        let start = self.anchor.and_then(|anchor| view.graph.row_of(anchor)).unwrap_or(index);
        let rows = view.graph.rows(start.min(index)..start.max(index) + 1);
        let is_meant = |row: &&Row| !row.is_context || start == index;
        let mut nodes: Vec<_> = rows.iter().filter(is_meant).filter_map(Row::node).collect();
        if index < start {
            nodes.reverse();
        }
        view.ask(Request::Select { nodes, mode });
    }
}

/// How many levels of indentation to leave out, so that lines deep in a tree still show their names.
fn depth_shift(rows: &[Row], width: f32) -> usize {
    let depths = rows.iter().filter(|row| row.key.is_some()).map(|row| row.depth);
    let fitting = (width * 0.5 / THEME.indent) as usize;
    depths.clone().max().unwrap_or_default().saturating_sub(fitting).min(depths.min().unwrap_or_default())
}
