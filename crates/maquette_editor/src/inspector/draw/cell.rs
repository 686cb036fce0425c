//! Painting the boxes that values sit in. All are as high as a row, and none can widen the panel.

use egui::{
    Align2, Color32, FontId, Id, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType,
    accesskit::Toggled, pos2, vec2,
};

use crate::{
    theme::{Badge, THEME, icon},
    widgets::paint_text,
};

/// The space between a box's edge and its text.
pub(super) const INSET: f32 = 6.0;

/// What shows in place of a value that differs among the nodes.
pub(super) const MIXED: &str = "Mixed";

pub(super) fn font() -> FontId {
    FontId::proportional(THEME.font_size)
}

/// Takes `width` off the left of `rect`, with a gap after it.
pub(super) fn take_left(rect: &mut Rect, width: f32) -> Rect {
    let taken = rect.with_max_x((rect.left() + width).min(rect.right()));
    rect.min.x = (taken.right() + THEME.gap).min(rect.right());
    taken
}

/// Takes `width` off the right of `rect`, with a narrow gap before it.
pub(super) fn take_right(rect: &mut Rect, width: f32) -> Rect {
    let taken = rect.with_min_x((rect.right() - width).max(rect.left()));
    rect.max.x = (taken.left() - 2.0).max(rect.left());
    taken
}

pub(super) fn paint_icon(ui: &Ui, rect: Rect, icon: &str, size: f32, color: Color32) {
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, FontId::proportional(size), color);
}

/// Paints a box, with an outline while it is under the pointer or has the keyboard.
pub(super) fn paint_box(ui: &Ui, response: &Response, rect: Rect, fill: Color32) {
    let outline = match () {
        () if response.has_focus() || response.dragged() => THEME.accent,
        () if response.hovered() => THEME.text_faint,
        () => Color32::TRANSPARENT,
    };
    ui.painter().rect(rect, THEME.radius, fill, (1.0, outline), StrokeKind::Inside);
}

/// Marks a box as the place where what is being dragged would land.
pub(super) fn paint_drop_target(ui: &Ui, rect: Rect, is_over: bool) {
    let (width, strength) = if is_over { (1.5, 1.0) } else { (1.0, 0.4) };
    let fill = THEME.accent.gamma_multiply(if is_over { 0.15 } else { 0.0 });
    let stroke = Stroke::new(width, THEME.accent.gamma_multiply(strength));
    ui.painter().rect(rect, THEME.radius, fill, stroke, StrokeKind::Inside);
}

/// Tells screen readers what a control is called and what it holds.
pub(super) fn describe(response: &Response, kind: WidgetType, name: &str, value: &str) {
    response.widget_info(|| WidgetInfo::labeled(kind, true, name));
    response.ctx.accesskit_node_builder(response.id, |node| node.set_value(value));
}

/// A box that shows a choice and opens a list when it is clicked.
pub(super) fn dropdown(
    ui: &Ui,
    rect: Rect,
    id: Id,
    name: &str,
    badge: Option<Badge>,
    (text, color): (&str, Color32),
) -> Response {
    let response = ui.interact(rect, id, Sense::click());
    describe(&response, WidgetType::ComboBox, name, text);
    ui.painter().rect_filled(rect, THEME.radius, if response.hovered() { THEME.hover } else { THEME.control });
    if response.has_focus() {
        paint_box(ui, &response, rect, Color32::TRANSPARENT);
    }
    let mut inner = rect.shrink2(vec2(INSET, 0.0));
    paint_icon(ui, take_right(&mut inner, 10.0), icon::CARET_DOWN, THEME.font_size - 2.0, THEME.text_weak);
    if let Some(badge) = badge {
        paint_icon(ui, take_left(&mut inner, THEME.icon_size), badge.icon, THEME.icon_size - 1.0, badge.color);
    }
    paint_text(ui, inner, text, font(), color);
    response
}

/// A checkbox at the left of `rect`, all of which can be clicked. `None` is mixed.
pub(super) fn checkbox(ui: &Ui, rect: Rect, id: Id, name: &str, on: Option<bool>) -> Response {
    const SIZE: f32 = 16.0;
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, on == Some(true), name));
    let square = Rect::from_center_size(pos2(rect.left() + SIZE / 2.0, rect.center().y), Vec2::splat(SIZE));
    paint_box(ui, &response, square, if on == Some(true) { THEME.accent } else { THEME.field });
    let at = |x: f32, y: f32| square.min + vec2(x, y);
    match on {
        Some(true) => {
            _ = ui.painter().line(vec![at(4.0, 8.5), at(7.0, 11.5), at(12.0, 5.0)], Stroke::new(1.8, THEME.field))
        }
        Some(false) if response.hovered() || response.has_focus() => {}
        Some(false) => _ = ui.painter().rect_stroke(square, THEME.radius, (1.0, THEME.hover), StrokeKind::Inside),
        None => {
            ui.painter().line_segment([at(4.0, 8.0), at(12.0, 8.0)], (1.8, THEME.text_weak));
            response.ctx.accesskit_node_builder(id, |node| node.set_toggled(Toggled::Mixed));
        }
    }
    response
}

/// A button that shows only an icon. Tab passes it by: each is in the row's menu too.
pub(super) fn tool(ui: &Ui, rect: Rect, id: Id, badge: Badge, name: &str) -> Response {
    let response = ui.interact(rect, id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    if response.hovered() {
        ui.painter().rect_filled(rect, THEME.radius, THEME.hover);
    }
    let color = if response.hovered() { THEME.text_strong } else { badge.color };
    paint_icon(ui, rect, badge.icon, THEME.icon_size - 1.5, color);
    response.on_hover_text(name)
}

/// An icon in the colour of a control at rest.
pub(super) fn plain(icon: &'static str) -> Badge {
    Badge { icon, color: THEME.text_weak }
}
