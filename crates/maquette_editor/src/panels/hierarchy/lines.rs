//! Drawing one line of the Hierarchy, and what a click on it does.

use bevy_ecs::entity_disabling::Disabled;
use egui::{
    Id, Key, Margin, Rect, Response, TextEdit, Ui,
    text::{CCursor, CCursorRange},
    text_edit::TextEditState,
};
use maquette_document::{Edit, NodeRef};

use super::{Hierarchy, dropping};
use crate::{
    Command::{self, *},
    DraggedNodes, EntityNode, NodeHandle, Request, Row, SceneNode, SelectMode,
    action::{Action, Step},
    graph::{is_missing, type_label},
    panels::{
        View,
        tree_row::{TreeRow, row_button},
    },
    shell::command_items,
    theme::{Badge, THEME, icon},
    widgets,
};

impl Hierarchy {
    /// `shift` is how many levels of indentation to leave out.
    pub(super) fn line(&mut self, ui: &mut Ui, view: &mut View, row: &Row, index: usize, shift: usize) {
        let graph = view.graph;
        match (graph.scene_node(row.scene), row.node().and_then(|node| graph.entity_node(view.world, node))) {
            (_, Some(node)) => self.node_line(ui, view, node, row, (index, row.depth - shift)),
            (Some(scene), None) => scene_line(ui, view, scene),
            (None, None) => {}
        }
    }

    fn node_line(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        entity: EntityNode,
        row: &Row,
        (index, depth): (usize, usize),
    ) {
        let (node, handle, name) = (entity.node(), entity.handle(), entity.name());
        let is_searching = !view.graph.search().is_empty();
        let has_children = node.children().next_key().is_some();
        let is_dim = row.is_context || entity.entity().is_some_and(|own| view.world.get::<Disabled>(own).is_some());
        let missing = Some(node).filter(|&node| is_missing(node)).map(type_label).filter(|label| *label != name);
        let mut badge = Badge::of_node(node);
        badge.color = badge.color.gamma_multiply(if is_dim { 0.45 } else { 1.0 });
        let line = TreeRow {
            depth,
            expanded: (has_children && !is_searching).then(|| entity.is_expanded()),
            color: if is_dim { THEME.text_faint } else { color_of(node) },
            detail: (missing.as_deref().unwrap_or_default(), THEME.missing_type),
            is_selected: entity.is_selected(),
            end: THEME.row_height + 4.0,
            ..TreeRow::new(Id::new(("node", handle)), badge, &name)
        };
        let (expanded, drawn) = (line.expanded, line.show(ui));
        let response = drawn.response;
        let has_some_inside =
            node.written().and_then(|own| own.member("overrides")).is_some_and(|all| !all.is_empty_object());
        if has_some_inside || node.overrides().next().is_some() {
            ui.painter().rect_filled(response.rect.with_max_x(response.rect.left() + 2.0), 0, THEME.prefab);
        }
        if drawn.is_toggled {
            let is_deep = ui.input(|input| input.modifiers.alt || input.modifiers.shift);
            view.ask(Action::Expand { node: handle, expanded: !entity.is_expanded(), is_deep });
        }
        let (verb, eye) = if node.enabled() { ("Disable", icon::EYE) } else { ("Enable", icon::EYE_SLASH) };
        if row_button(ui, &response, 0, (eye, !node.enabled()), || format!("{verb} {name}")).clicked() {
            view.ask(Request::edit(handle.scene, format!("{verb} {name}"), Edit::enable(node, !node.enabled())));
        }
        self.take_clicks(view, &response, entity, index);
        self.take_drops(ui, view, &response, entity, (depth, expanded));
        self.name_field(ui, view, entity, drawn.text);
        response.context_menu(|ui| node_menu(ui, view, node));
        if is_missing(node) {
            response
                .on_hover_text("This build lacks the node's type or prefab. Its data is safe, and is saved as it is.");
        }
    }

    fn take_clicks(&mut self, view: &mut View, response: &Response, entity: EntityNode, index: usize) {
        let (node, modifiers) = (entity.handle(), response.ctx.input(|input| input.modifiers));
        if response.clicked() && modifiers.shift {
            self.select_range(view, index, if modifiers.command { SelectMode::Add } else { SelectMode::Replace });
        } else if response.clicked() && modifiers.command {
            self.anchor = Some(node);
            view.ask(Request::Select { nodes: vec![node], mode: SelectMode::Toggle });
        } else if response.double_clicked() && entity.is_selected() {
            view.ask(FrameSelection);
        } else if response.clicked() || (response.secondary_clicked() && !entity.is_selected()) {
            self.anchor = Some(node);
            view.ask(Request::select(node));
        }
        // A drag leaves the selection alone, so that a node can be dropped on a field of the selected one.
        if response.drag_started_by(egui::PointerButton::Primary) {
            let nodes = if entity.is_selected() { view.graph.selection().nodes().into() } else { [node].into() };
            response.dnd_set_drag_payload(DraggedNodes { grabbed: node, nodes });
        }
    }

    fn name_field(&mut self, ui: &mut Ui, view: &mut View, entity: EntityNode, rect: Rect) {
        let NodeHandle { scene, key } = entity.handle();
        let Some(renaming) = self.renaming.as_mut().filter(|renaming| renaming.node == entity.handle()) else { return };
        let id = Id::new("node name");
        if std::mem::take(&mut renaming.is_fresh) {
            let mut state = TextEditState::default();
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(renaming.text.chars().count()))));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut renaming.text).id(id).margin(Margin::symmetric(4, 2));
        let field =
            widgets::named(ui.place(rect.with_min_x(rect.left() - 4.0).shrink2([0.0, 1.0].into()), field), "New name");
        if !field.has_focus() && !ui.memory(|memory| memory.has_focus(id)) {
            let name = renaming.text.trim();
            let is_kept = name.is_empty() || entity.node().name().is_some_and(|old| old == name);
            if !is_kept && !ui.input(|input| input.key_pressed(Key::Escape)) {
                view.ask(Request::edit(scene, format!("Rename {}", entity.name()), Edit::rename(key, name)));
            }
            self.renaming = None;
            ui.ctx().request_repaint();
        }
    }
}

fn color_of(node: NodeRef) -> egui::Color32 {
    match (is_missing(node) && node.name().is_none(), node.instance()) {
        (true, _) => THEME.missing_type,
        (false, Some(_)) if node.is_inherited() => THEME.prefab.lerp_to_gamma(THEME.text_weak, 0.5),
        (false, Some(_)) => THEME.prefab,
        (false, None) => THEME.text,
    }
}

fn node_menu(ui: &mut Ui, view: &mut View, node: NodeRef) {
    let mut groups: Vec<&[Command]> = Vec::new();
    groups.extend(is_missing(node).then_some(&[ReplaceWithSpatial][..]));
    groups.extend([
        &[AddNode, Rename, Duplicate, Group, ToggleEnabled, FrameSelection][..],
        &[Cut, Copy, Paste, PasteAsChild],
    ]);
    groups.push(match node.instance() {
        Some(_) => &[OpenPrefab, ApplyOverrides, RevertOverrides, Unpack, MakePrefab],
        None => &[MakePrefab],
    });
    groups.push(&[Delete]);
    command_items(ui, view, &groups);
}

fn scene_line(ui: &mut Ui, view: &mut View, scene: &SceneNode) {
    let (id, is_active) = (scene.id(), view.graph.active() == Some(scene.id()));
    // A file that is merely called `scene` goes by its folder.
    let own_name = scene.path().map(|path| path.file_name()).filter(|file| file.starts_with(&scene.name()));
    let name = own_name.map_or_else(|| scene.name(), String::from);
    let badge = Badge { icon: icon::STACK, color: if is_active { THEME.accent } else { THEME.text_weak } };
    let line = TreeRow {
        expanded: view.graph.search().is_empty().then(|| scene.is_expanded()),
        color: if is_active { THEME.text_strong } else { THEME.text_weak },
        detail: (if scene.is_saved() { "" } else { "(unsaved)" }, THEME.warning),
        fill: THEME.raised,
        end: THEME.row_height + 4.0,
        ..TreeRow::new(Id::new(("scene", id)), badge, &name)
    };
    let drawn = line.show(ui);
    let response = drawn.response;
    if drawn.is_toggled {
        view.ask(Action::ExpandScene(id, !scene.is_expanded()));
    }
    if response.clicked() || response.secondary_clicked() {
        view.ask(Action::Activate(id));
    }
    if row_button(ui, &response, 0, (icon::X, false), || format!("Close {name}")).clicked() || response.middle_clicked()
    {
        view.ask(Action::Leave(Step::Close(id)));
    }
    dropping::into_scene(ui, view, &response, id, false);
    response.context_menu(|ui| {
        command_items(
            ui,
            view,
            &[&[Save, SaveAs, ReloadScene], &[AddNode, Paste], &[ExpandAll, CollapseAll], &[Play], &[CloseScene]],
        );
    });
    if let Some(file) = scene.file() {
        response.on_hover_ui(|ui| _ = ui.label(file.to_string_lossy()));
    }
}
