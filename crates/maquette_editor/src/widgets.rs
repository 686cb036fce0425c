//! The pieces that every panel is made of. Each has a label that a screen reader, or a test, can find it by.

use std::sync::Arc;

use egui::{
    Align, Align2, Button, Color32, FontId, Frame, Galley, Id, InnerResponse, Label, Layout, Margin, Rect, Response,
    RichText, Sense, TextEdit, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType, pos2,
    text::{LayoutJob, TextWrapping},
    vec2,
};

pub(crate) use crate::graph::node_label;
use crate::theme::{Badge, THEME, icon};

/// A doc comment with each paragraph on one line, to be wrapped where it is shown.
pub fn reflowed(docs: &str) -> String {
    docs.split("\n\n").map(|paragraph| paragraph.replace('\n', " ")).collect::<Vec<_>>().join("\n")
}

/// Gives a widget the name that a screen reader says, in place of its text.
pub fn named(response: Response, label: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}

/// A square button that shows only an icon. `label` is its tooltip and its name.
pub fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    icon_toggle(ui, icon, label, false).on_hover_text(label)
}

/// An [`icon_button`] that is lit while `on`, and has no tooltip yet.
pub fn icon_toggle(ui: &mut Ui, icon: &str, label: &str, on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(THEME.row_height), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), on, label));
    let (fill, color) = match (on, response.hovered() || response.has_focus()) {
        (true, _) => (THEME.selection, THEME.text_strong),
        (false, true) => (THEME.hover, THEME.text_strong),
        (false, false) => (Color32::TRANSPARENT, THEME.text_weak),
    };
    ui.painter().rect_filled(rect, THEME.radius, fill);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, FontId::proportional(THEME.icon_size), color);
    response
}

/// A button with an icon before its text, named by the text alone.
pub fn button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    named(ui.add(Button::new((icon, label))), label)
}

/// The button of a dialog or an empty state that most people want.
pub fn primary_button(ui: &mut Ui, label: &str) -> Response {
    ui.add(Button::new(RichText::new(label).color(THEME.text_strong)).fill(THEME.selection))
}

/// A row of a menu or picker, as wide as the list and named by its label alone, with a few faint words at its end.
pub fn detailed_item(ui: &mut Ui, badge: Badge, label: &str, detail: &str, selected: bool) -> Response {
    let detail = RichText::new(detail).color(if selected { THEME.text_weak } else { THEME.text_faint });
    let row = Button::selectable(selected, (badge.text(), label, egui::Atom::grow(), detail));
    named(ui.add(row.truncate().min_size(vec2(ui.available_width(), THEME.row_height))), label)
}

/// Lays `contents` out inside a panel's padding.
pub fn padded<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    Frame::new().inner_margin(Margin::symmetric(THEME.padding, THEME.padding - 2)).show(ui, contents).inner
}

/// A field for a search, as wide as there is room. `hint` shows while it is empty, and is its name.
pub fn search_field(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    let field = TextEdit::singleline(text)
        .prefix(RichText::new(icon::MAGNIFYING_GLASS).color(THEME.text_weak))
        .hint_text(RichText::new(hint).color(THEME.text_faint))
        .margin(Margin::symmetric(6, 3))
        .vertical_align(Align::Center)
        .min_size(vec2(0.0, THEME.row_height))
        .desired_width(f32::INFINITY);
    let in_accent = ui.scope(|ui| {
        ui.visuals_mut().selection.stroke.color = THEME.accent;
        ui.add(field)
    });
    named(in_accent.inner, hint)
}

/// Whether every word of `search` is in `text`, in any letter case.
pub fn matches_search(text: &str, search: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// Sorts the labels that match a search: an equal one first, then those that start with it, then those that hold it.
pub fn search_rank(label: &str, search: &str) -> impl Ord + use<> {
    let (label, search) = (label.to_lowercase(), search.trim().to_lowercase());
    (label != search, !label.starts_with(&search), !label.contains(&search))
}

/// One line of text, cut short with an ellipsis if it is wider than `width`.
pub fn text_line(ui: &Ui, text: &str, font: FontId, color: Color32, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    ui.painter().layout_job(job)
}

/// Paints a [`text_line`] from the left of `rect`.
pub fn paint_text(ui: &Ui, rect: Rect, text: &str, font: FontId, color: Color32) {
    let galley = text_line(ui, text, font, color, rect.width());
    let top = (rect.center().y - galley.size().y / 2.0).round();
    ui.painter_at(rect).galley(pos2(rect.left(), top), galley, color);
}

/// A `Ui` over `rect` that takes no room in `ui`, so that nothing in it can widen the panel.
pub fn row_ui(ui: &mut Ui, rect: Rect, layout: Layout) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    child.spacing_mut().item_spacing.x = THEME.gap;
    child
}

/// A bar across the panel that folds the section under it. Returns whether the section is open, and the bar.
///
/// `buttons` are laid out from its right end.
pub fn section_header(
    ui: &mut Ui,
    id: Id,
    badge: Badge,
    title: &str,
    buttons: impl FnOnce(&mut Ui),
) -> InnerResponse<bool> {
    let (bar, response) = ui.allocate_exact_size(vec2(ui.available_width(), THEME.row_height + 4.0), Sense::click());
    let clicked = response.clicked();
    let open = ui.data_mut(|data| {
        let open = data.get_temp_mut_or(id, true);
        *open ^= clicked;
        *open
    });
    response.widget_info(|| WidgetInfo::selected(WidgetType::CollapsingHeader, true, open, title));
    ui.painter().rect_filled(bar, 0, if response.hovered() { THEME.control } else { THEME.raised });

    let inner = bar.shrink2(vec2(THEME.padding.into(), 0.0));
    let mut right = row_ui(ui, inner, Layout::right_to_left(Align::Center));
    buttons(&mut right);
    let text = |x: f32, text: &str, size: f32, color| {
        let room = inner.with_min_x(inner.left() + x).with_max_x(right.min_rect().left());
        paint_text(ui, room, text, FontId::proportional(size), color);
    };
    text(0.0, if open { icon::CARET_DOWN } else { icon::CARET_RIGHT }, THEME.font_size - 1.0, THEME.text_weak);
    text(16.0, badge.icon, THEME.icon_size, badge.color);
    text(37.0, title, THEME.font_size, THEME.text_strong);
    InnerResponse::new(open, response)
}

/// Fills a panel that has nothing to show with what it is for, and `actions` that would give it something.
pub fn empty_state(ui: &mut Ui, icon: &str, title: &str, hint: &str, actions: impl FnOnce(&mut Ui)) {
    padded(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.add_space(((ui.available_height() - 110.0) * 0.4).clamp(0.0, 320.0).round());
            ui.label(RichText::new(icon).size(28.0).color(THEME.text_faint));
            ui.label(RichText::new(title).size(THEME.font_size + 1.0));
            ui.label(RichText::new(hint).color(THEME.text_weak));
            ui.add_space(THEME.gap);
            actions(ui);
        });
    });
}

/// A tinted notice across the panel, with `actions` in a row beneath its text.
pub fn banner(ui: &mut Ui, badge: Badge, text: &str, actions: impl FnOnce(&mut Ui)) {
    // Opaque, since Bevy blends in linear light, where a faint tint all but vanishes.
    let tint = |strength| THEME.panel.lerp_to_gamma(badge.color, strength);
    let frame =
        Frame::new().fill(tint(0.08)).stroke((1.0, tint(0.3))).corner_radius(THEME.radius).inner_margin(THEME.padding);
    frame.show(ui, |ui| {
        ui.take_available_width();
        ui.horizontal_top(|ui| {
            ui.label(badge.text());
            ui.vertical(|ui| {
                ui.add(Label::new(text).wrap());
                let buttons = &mut ui.visuals_mut().widgets;
                buttons.inactive.weak_bg_fill = tint(0.2);
                buttons.hovered.weak_bg_fill = tint(0.33);
                ui.spacing_mut().item_spacing.x = THEME.gap;
                // No height until there is an action, so that a plain notice has no empty row.
                let layout = Layout::left_to_right(Align::Min).with_main_wrap(true);
                ui.allocate_ui_with_layout(vec2(ui.available_width(), 0.0), layout, actions);
            });
        });
    });
}
