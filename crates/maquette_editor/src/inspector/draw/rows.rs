//! Drawing one row: its label, its control, and the button at its end.

use egui::{
    Button, FontId, Id, Label, Popup, Rect, Response, RichText, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};
use maquette_document::JsonBuf;

use super::{
    Panel,
    cell::{self, MIXED},
    links::dropped,
    typing::Axis,
};
use crate::{
    DraggedNodes, Request,
    inspector::{
        change::{Change, Spot},
        form::{Choice, Control, PAGE, Pages, Role, Row},
        number::Number,
        syntax::excerpt,
    },
    theme::{Badge, THEME, icon},
    widgets,
};

const AXES: [Axis; 4] = [("X", THEME.axes[0]), ("Y", THEME.axes[1]), ("Z", THEME.axes[2]), ("W", THEME.text_weak)];

/// The room before a label for the caret that opens it.
const CARET: f32 = 16.0;

pub(super) const REVERT: Badge = Badge { icon: icon::ARROW_U_UP_LEFT, color: THEME.prefab };

/// A row's place, in three columns that line up down the whole panel.
pub(super) struct Columns {
    pub whole: Rect,
    pub label: Rect,
    pub control: Rect,
    pub end: Rect,
}

impl Columns {
    /// The width of a column that fits these rows' labels, as far as the panel allows.
    pub fn label_width<'r>(ui: &Ui, rows: impl IntoIterator<Item = &'r Row>) -> f32 {
        let needed = |row: &Row| {
            let text = widgets::text_line(ui, &excerpt(&row.label), cell::font(), THEME.text, f32::INFINITY).size().x;
            let key = if matches!(row.role, Role::Entry(_)) { 32.0 } else { 2.0 };
            indent(row.depth) + CARET + text + key
        };
        let panel = ui.available_width();
        let least = (panel * 0.27).max(72.0);
        rows.into_iter().map(needed).fold(least, f32::max).min(least.max(panel * 0.47)).ceil()
    }

    pub fn next(ui: &mut Ui, label_width: f32, depth: usize) -> Self {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), THEME.row_height));
        let mut control = whole.with_min_x(whole.left() + f32::from(THEME.padding) / 2.0);
        control.max.x = (control.right() - f32::from(THEME.padding) + 2.0).max(control.left());
        let end = cell::take_right(&mut control, THEME.row_height - 2.0);
        let mut label = cell::take_left(&mut control, label_width);
        label.min.x += indent(depth).min(label.width() / 2.0).round();
        Self { whole, label, control, end }
    }
}

fn indent(depth: usize) -> f32 {
    depth as f32 * THEME.indent * 0.75
}

/// Marks a row or section as overridden.
pub(super) fn paint_override(ui: &Ui, row: Rect) {
    ui.painter().rect_filled(row.with_max_x(row.left() + 2.0), 0, THEME.prefab);
}

impl Panel<'_, '_> {
    pub(super) fn row(&mut self, ui: &mut Ui, row: &Row, label_width: f32) {
        if let Control::Pages(pages) = &row.control {
            return self.pages(ui, &row.spot, pages);
        }
        let (id, columns) = (Id::new(("inspector row", &row.spot.path)), Columns::next(ui, label_width, row.depth));
        if row.overridden {
            paint_override(ui, columns.whole);
        }
        let mut responses = self.label(ui, columns.label, id, row);

        let mut rect = columns.control;
        if let Some((is_some, value)) = &row.optional {
            let name = format!("Has {}", row.spot.name);
            let check = cell::checkbox(ui, cell::take_left(&mut rect, 18.0), id.with("some"), &name, *is_some);
            if check.on_hover_text("Whether there is a value").clicked() {
                let change =
                    if *is_some == Some(true) { Change::Set(JsonBuf::null()) } else { Change::Fill(value.clone()) };
                self.act(&row.spot, &change);
            }
        }
        responses.extend(self.control(ui, rect, id, row, &row.control));
        self.end_button(ui, columns.end, id, row);
        for response in &responses {
            if response.rect.bottom() > columns.whole.bottom() + 1.0 {
                ui.add_space(response.rect.bottom() - columns.whole.bottom());
            }
            Popup::context_menu(response).id(response.id.with("menu")).show(|ui| self.row_menu(ui, row));
        }
        if let Some(fault) = &row.fault {
            let color = if matches!(row.role, Role::Unknown(_)) { THEME.missing_type } else { THEME.warning };
            note(ui, columns.label.left() + CARET, RichText::new(fault).color(color).small());
        }
    }

    fn label(&mut self, ui: &mut Ui, mut rect: Rect, id: Id, row: &Row) -> Vec<Response> {
        let caret = rect.with_max_x(rect.left() + CARET);
        rect.min.x = caret.right().min(rect.right());
        let key = if let Role::Entry(key) = &row.role { Some(key) } else { None };
        let response = ui.interact(if key.is_some() { caret } else { caret.union(rect) }, id, Sense::CLICK);
        if let Some(is_open) = row.fold {
            let (icon, verb) = if is_open { (icon::CARET_DOWN, "Collapse") } else { (icon::CARET_RIGHT, "Expand") };
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{verb} {}", row.spot.name)));
            let color = if response.hovered() { THEME.text_strong } else { THEME.text_weak };
            cell::paint_icon(ui, caret, icon, THEME.font_size - 2.0, color);
            if response.clicked() {
                self.folds.set_open(&row.spot.path, !is_open);
            }
        }
        if let Some(key) = key {
            return self.control(ui, rect, id.with("key"), row, key);
        }
        let color = match row.role {
            Role::Unknown(_) => THEME.missing_type,
            _ if row.fault.is_some() => THEME.warning,
            _ if row.overridden => THEME.prefab,
            _ if row.reset.is_some() => THEME.text,
            _ => THEME.text_weak,
        };
        widgets::paint_text(ui, rect, &excerpt(&row.label), cell::font(), color);
        vec![response.on_hover_ui(|ui| tooltip(ui, row))]
    }

    /// Draws a control, and gives the responses of its parts.
    fn control(&mut self, ui: &mut Ui, mut rect: Rect, id: Id, row: &Row, control: &Control) -> Vec<Response> {
        let (spot, id) = (&row.spot, id.with("control"));
        let response = match control {
            Control::Check(on) => {
                let response = cell::checkbox(ui, rect, id, &spot.name, *on);
                if response.clicked() {
                    // A scene that has no main camera says so by leaving the flag out.
                    let off = row.reset.clone().filter(|_| spot.path.member() == "main");
                    self.act(spot, &off.unwrap_or(Change::Set((*on != Some(true)).into())));
                }
                response
            }
            Control::Typed(typed) => self.typed(ui, rect, spot, typed, None),
            Control::Vector(axes) => {
                let step = (rect.width() + 3.0) / axes.len() as f32;
                let part = |(index, (typed, axis)): (usize, (_, Axis))| {
                    let edge = |index: usize| (rect.left() + step * index as f32).round();
                    let cell =
                        Rect::from_x_y_ranges(edge(index)..=(edge(index + 1) - 3.0).max(edge(index)), rect.y_range());
                    self.typed(ui, cell, &spot.part(index, axis.0), typed, Some(axis))
                };
                return axes.iter().zip(AXES).enumerate().map(part).collect();
            }
            Control::Color { channels, is_mixed } => self.color(ui, rect, spot, channels, *is_mixed),
            Control::Choice(choice) => {
                let is_key = !std::ptr::eq(control, &row.control);
                self.choice(
                    ui,
                    rect,
                    id,
                    &if is_key { format!("Key of {}", spot.name) } else { spot.name.clone() },
                    choice,
                )
            }
            Control::Node(reference) => self.reference(ui, rect, spot, reference.as_ref()),
            Control::Asset(path, kind) => self.asset(ui, rect, spot, path.as_ref(), *kind),
            Control::Summary(text) => summary(ui, rect, id, spot, text),
            Control::Collection { size, add, len, holds_nodes } => {
                let (whole, button) = (rect, cell::take_right(&mut rect, THEME.row_height));
                let response = summary(ui, rect, id, spot, size);
                let name = format!("Add to {}", spot.name);
                let added = add
                    .clone()
                    .filter(|_| cell::tool(ui, button, id.with("add"), cell::plain(icon::PLUS), &name).clicked());
                let nodes = holds_nodes.then(|| dropped(ui, whole, |_: &DraggedNodes| true)).flatten();
                if let Some(change) = added.or(nodes.map(|dragged| Change::AppendNodes(dragged.nodes.clone()))) {
                    self.act(spot, &change);
                    self.folds.turn_to(&spot.path, *len);
                }
                response
            }
            Control::Pages(_) => return Vec::new(),
        };
        vec![response]
    }

    fn choice(&mut self, ui: &Ui, rect: Rect, id: Id, name: &str, choice: &Choice) -> Response {
        let shown = choice.current.as_deref().map_or((MIXED, THEME.text_faint), |current| (current, THEME.text));
        let response = cell::dropdown(ui, rect, id, name, None, shown);
        Popup::menu(&response).gap(2.0).show(|ui| {
            ui.set_min_width(rect.width() - ui.spacing().menu_margin.sum().x);
            egui::ScrollArea::vertical().max_height(ui.spacing().combo_height).show(ui, |ui| {
                for (label, docs, change) in &choice.options {
                    let option = ui.selectable_label(choice.current.as_ref() == Some(label), label);
                    if (if docs.is_empty() { option } else { option.on_hover_text(docs) }).clicked() {
                        self.act(&Spot::new(choice.path.clone(), name), change);
                    }
                }
            });
        });
        response
    }

    fn end_button(&mut self, ui: &Ui, rect: Rect, id: Id, row: &Row) {
        let (badge, change) = match (&row.role, &row.reset) {
            (Role::Item(_) | Role::Entry(_) | Role::Unknown(_), _) => (cell::plain(icon::X), Change::Remove),
            _ if row.overridden => (REVERT, Change::Revert),
            (_, Some(reset)) if !self.is_inherited(row) => (cell::plain(icon::ARROW_COUNTER_CLOCKWISE), reset.clone()),
            _ => return,
        };
        if cell::tool(ui, rect, id.with("end"), badge, &change.label(&row.spot)).clicked() {
            self.act(&row.spot, &change);
        }
    }

    /// Whether the row shows a prefab's value. Resetting that would be an override, so only its menu offers it.
    fn is_inherited(&self, row: &Row) -> bool {
        let node = self.cx.selection.primary().and_then(|node| self.cx.node(node));
        node.is_some_and(|node| {
            node.is_inherited() || (node.instance().is_some() && row.spot.path.member() != "transform")
        })
    }

    fn row_menu(&mut self, ui: &mut Ui, row: &Row) {
        let mut items = vec![("Reset to default".to_owned(), row.reset.clone())];
        let mut add = |label: &str, change| items.push((label.to_owned(), change));
        if let Control::Collection { add: change, .. } = &row.control {
            add("Add item", change.clone());
        }
        match &row.role {
            Role::Item([None, None]) | Role::Entry(_) | Role::Field | Role::Fixed | Role::Unknown(None) => {}
            Role::Item([up, down]) => {
                add("Move up", up.map(Change::Swap));
                add("Move down", down.map(Change::Swap));
            }
            Role::Unknown(Some(near)) => add(&format!("Rename to {near}"), Some(Change::Rename(near.clone()))),
        }
        if !matches!(row.role, Role::Field | Role::Fixed) {
            add("Remove", Some(Change::Remove));
        }
        for (label, change) in items {
            self.menu_item(ui, &label, &row.spot, change.as_ref());
        }
        self.copy_and_paste(ui, row);
        self.field_menu(ui, &row.spot, row.overridden);
    }

    /// Carries the numbers of a vector or colour to another with as many, which would else be typed one by one.
    fn copy_and_paste(&mut self, ui: &mut Ui, row: &Row) {
        let numbers: Vec<(Option<String>, Number)> = match &row.control {
            Control::Vector(axes) => axes.iter().filter_map(|axis| Some((axis.text.clone(), axis.number()?))).collect(),
            Control::Color { channels, is_mixed } => {
                channels.iter().map(|channel| ((!is_mixed).then(|| channel.to_string()), Number::CHANNEL)).collect()
            }
            _ => return,
        };
        let own: Option<Vec<_>> = numbers.iter().map(|(text, _)| text.clone()).collect();
        if ui.add_enabled(own.is_some(), Button::new("Copy values")).clicked() {
            self.input.copied = own.unwrap_or_default();
        }
        let parsed = numbers.iter().zip(&self.input.copied).map(|((_, number), text)| number.parse(text).ok());
        let parsed = parsed.collect::<Option<Vec<_>>>().filter(|_| numbers.len() == self.input.copied.len());
        let paste = parsed.map(|parsed| Change::Set(JsonBuf::array(parsed.iter().map(JsonBuf::as_json))));
        self.menu_item(ui, "Paste values", &row.spot, paste.as_ref());
    }

    /// An item of a menu, which is greyed out if there is no change to make.
    pub(super) fn menu_item(&mut self, ui: &mut Ui, label: &str, spot: &Spot, change: Option<&Change>) {
        let clicked = ui.add_enabled(change.is_some(), Button::new(label)).clicked();
        change.filter(|_| clicked).inspect(|change| self.act(spot, change));
    }

    /// The items that the menu of every field ends with.
    pub(super) fn field_menu(&mut self, ui: &mut Ui, spot: &Spot, overridden: bool) {
        let single = self.cx.selection.primary().filter(|_| self.cx.selection.len() == 1);
        if overridden {
            ui.separator();
            self.menu_item(ui, "Revert to prefab", spot, Some(&Change::Revert));
            if let Some(node) = single.filter(|_| ui.button("Apply to prefab").clicked()) {
                self.cx.request(Request::ApplyToPrefab { node, field: Some(spot.path.clone()) });
            }
        }
        ui.separator();
        if ui.button("Copy field path").on_hover_text("As the command line names this field").clicked() {
            ui.copy_text(spot.path.to_string());
        }
    }

    /// The row that turns the pages of a long list.
    pub(super) fn pages(&mut self, ui: &mut Ui, spot: &Spot, Pages { shown, len }: &Pages) {
        let (id, mut rect) = (Id::new(("inspector pages", &spot.path)), Columns::next(ui, 0.0, 0).whole);
        rect = rect.shrink2(vec2(((rect.width() - 270.0) / 2.0).max(THEME.padding.into()), 0.0));
        // With leaps of the square root of the number of pages, every page is as few clicks away as can be.
        let leap = (len / PAGE).isqrt().max(2) * PAGE;
        let turns = [
            (icon::CARET_LINE_LEFT, "First page", 0),
            (icon::CARET_DOUBLE_LEFT, "Leap back", shown.start.saturating_sub(leap)),
            (icon::CARET_LEFT, "Previous page", shown.start.saturating_sub(PAGE)),
            (icon::CARET_LINE_RIGHT, "Last page", *len),
            (icon::CARET_DOUBLE_RIGHT, "Leap ahead", shown.start + leap),
            (icon::CARET_RIGHT, "Next page", shown.end),
        ];
        for (place, (icon, label, index)) in turns.into_iter().enumerate() {
            let button = if place < 3 { cell::take_left(&mut rect, 18.0) } else { cell::take_right(&mut rect, 20.0) };
            if cell::tool(ui, button, id.with(("page", place)), cell::plain(icon), &format!("{label} of {}", spot.name))
                .clicked()
            {
                self.folds.turn_to(&spot.path, index);
            }
        }
        let text = format!("{}–{} of {len}", shown.start, shown.end - 1);
        cell::paint_icon(ui, rect, &text, THEME.font_size - 1.5, THEME.text_weak);
    }
}

fn summary(ui: &Ui, rect: Rect, id: Id, spot: &Spot, text: &str) -> Response {
    let response = ui.interact(rect, id, Sense::CLICK);
    cell::describe(&response, WidgetType::Other, &spot.name, text);
    widgets::paint_text(ui, rect.shrink2(vec2(cell::INSET, 0.0)), text, cell::font(), THEME.text_faint);
    response
}

/// Wrapped text across the panel, from `left`.
pub(super) fn note(ui: &mut Ui, left: f32, text: RichText) {
    let mut room = ui.available_rect_before_wrap();
    room.min.x = left;
    room.max.x = (room.right() - f32::from(THEME.padding)).max(left);
    ui.scope_builder(UiBuilder::new().max_rect(room), |ui| ui.add(Label::new(text).wrap()));
    ui.add_space(2.0);
}

fn tooltip(ui: &mut Ui, row: &Row) {
    ui.label(RichText::new(excerpt(&row.label)).color(THEME.text_strong));
    if !row.docs.is_empty() {
        ui.label(widgets::reflowed(&row.docs));
    }
    if let Control::Typed(typed) = &row.control
        && let Some(range) = typed.number().and_then(|number| number.range_in_words())
    {
        ui.label(RichText::new(format!("A number {range}.")).color(THEME.text_weak));
    }
    let path = RichText::new(excerpt(&row.spot.path.to_string())).font(FontId::monospace(THEME.font_size - 2.0));
    ui.label(path.color(THEME.text_faint));
}
