//! One line of a tree or list that reaches across its panel, and a list that draws only the lines that show.

use std::ops::Range;

use egui::{
    Align2, Area, Color32, Context, FontId, Frame, Id, Order, Rect, Response, ScrollArea, Sense, TextFormat, Ui, Vec2,
    WidgetInfo, WidgetType, pos2,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use crate::theme::{Badge, THEME, icon};

/// How much of a name is laid out. No panel is wide enough for more.
const MAX_BYTES: usize = 600;

/// What a line shows.
pub(super) struct TreeRow<'a> {
    pub id: Id,
    pub depth: usize,
    /// Whether its children show; `None` if it has none.
    pub expanded: Option<bool>,
    pub badge: Badge,
    pub label: &'a str,
    pub color: Color32,
    /// A few words after the label.
    pub detail: (&'a str, Color32),
    /// Behind it while it is neither selected nor under the pointer.
    pub fill: Color32,
    pub is_selected: bool,
    /// The room to leave at its end, for buttons.
    pub end: f32,
}

/// A line that was drawn.
pub(super) struct Drawn {
    pub response: Response,
    /// Whether its caret was clicked.
    pub is_toggled: bool,
    /// Where its label is.
    pub text: Rect,
}

impl<'a> TreeRow<'a> {
    pub fn new(id: Id, badge: Badge, label: &'a str) -> Self {
        let (color, detail, fill) = (THEME.text, ("", THEME.text_faint), Color32::TRANSPARENT);
        Self { id, depth: 0, expanded: None, badge, label, color, detail, fill, is_selected: false, end: 0.0 }
    }

    /// Where the caret of a line at `depth` starts.
    pub fn left_of(row: Rect, depth: usize) -> f32 {
        row.left() + THEME.gap + (depth as f32 * THEME.indent).min(row.width() * 0.6)
    }

    pub fn show(self, ui: &mut Ui) -> Drawn {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), THEME.row_height));
        let response = ui.interact(rect, self.id, Sense::CLICK | Sense::DRAG);
        let (detail, detail_color) = self.detail;
        response.widget_info(|| {
            let label = if detail.is_empty() { self.label.to_owned() } else { format!("{} {detail}", self.label) };
            WidgetInfo::selected(WidgetType::SelectableLabel, true, self.is_selected, label)
        });
        let is_hot = response.context_menu_opened() || (is_pointed_at(&response) && ui.ctx().dragged_id().is_none());
        let fill = match (self.is_selected, is_hot) {
            (true, _) => THEME.selection,
            (false, true) => THEME.control,
            (false, false) => self.fill,
        };
        ui.painter().rect_filled(rect, 0, fill);

        let left = Self::left_of(rect, self.depth);
        let symbol = |x: f32, text: &str, size: f32, color| {
            ui.painter().text(
                pos2(left + x, rect.center().y),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(size),
                color,
            )
        };
        let is_toggled = self.expanded.is_some_and(|expanded| {
            let caret = ui.interact(
                rect.with_min_x(left - THEME.gap).with_max_x(left + 15.0),
                self.id.with("caret"),
                Sense::CLICK,
            );
            let (verb, arrow) = if expanded { ("Collapse", icon::CARET_DOWN) } else { ("Expand", icon::CARET_RIGHT) };
            caret.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{verb} {}", self.label)));
            symbol(
                7.0,
                arrow,
                THEME.font_size - 1.0,
                if caret.hovered() { THEME.text_strong } else { THEME.text_weak },
            );
            caret.clicked()
        });
        symbol(23.0, self.badge.icon, THEME.icon_size, self.badge.color);

        let text = rect.with_min_x(left + 35.0).with_max_x(rect.right() - self.end - THEME.gap);
        let mut job = LayoutJob {
            wrap: TextWrapping::truncate_at_width(text.width()),
            break_on_newline: false,
            ..LayoutJob::default()
        };
        let lit = |color, own, lit| if self.is_selected && color == own { lit } else { color };
        let colors =
            [lit(self.color, THEME.text, THEME.text_strong), lit(detail_color, THEME.text_faint, THEME.text_weak)];
        for ((words, gap), color) in [(self.label, 0.0), (detail, 8.0)].into_iter().zip(colors) {
            let format = TextFormat::simple(FontId::proportional(THEME.font_size), color);
            job.append(&words[..words.floor_char_boundary(MAX_BYTES)], gap, format);
        }
        let galley = ui.painter().layout_job(job);
        ui.painter().galley(pos2(text.left(), (rect.center().y - galley.size().y / 2.0).round()), galley, self.color);
        Drawn { response, is_toggled, text }
    }
}

/// Whether the pointer is on a line. egui also counts the lines that it is merely near.
pub(super) fn is_pointed_at(row: &Response) -> bool {
    row.contains_pointer()
        && row.ctx.pointer_latest_pos().is_some_and(|at| (row.rect.top()..row.rect.bottom()).contains(&at.y))
}

/// A small button over a line, in its `slot`th place from the end. It is drawn only if `shows`.
pub(super) fn row_button(
    ui: &Ui,
    row: &Response,
    slot: u8,
    (symbol, shows): (&str, bool),
    label: impl Fn() -> String,
) -> Response {
    // The scroll bar floats over the line's very end.
    let centre = pos2(row.rect.right() - 8.0 - (f32::from(slot) + 0.5) * THEME.row_height, row.rect.center().y);
    let button = ui.interact(
        Rect::from_center_size(centre, Vec2::splat(THEME.row_height)),
        row.id.with(("button", slot)),
        Sense::CLICK,
    );
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label()));
    if shows || (is_pointed_at(row) && ui.ctx().dragged_id().is_none()) {
        let color = if button.hovered() { THEME.text_strong } else { THEME.text_weak };
        ui.painter().text(centre, Align2::CENTER_CENTER, symbol, FontId::proportional(THEME.icon_size - 1.0), color);
    }
    button.on_hover_ui(|ui| _ = ui.label(label()))
}

/// A list of `count` lines that fills its panel. `draw` is given only those that show.
pub(super) fn rows(ui: &mut Ui, area: ScrollArea, count: usize, draw: impl FnOnce(&mut Ui, Range<usize>)) -> f32 {
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = area.auto_shrink(false).min_scrolled_height(0.0).animated(false);
    area.show_rows(ui, THEME.row_height, count, draw).state.offset.y
}

/// Names what is being dragged, beside the pointer.
pub(super) fn drag_label(ctx: &Context, badge: Badge, text: &str) {
    let Some(pointer) = ctx.pointer_latest_pos() else { return };
    Area::new(Id::new("dragged")).order(Order::Tooltip).interactable(false).fixed_pos(pointer + vec2(14.0, 10.0)).show(
        ctx,
        |ui| {
            Frame::popup(ui.style()).inner_margin(vec2(6.0, 1.0)).show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                ui.horizontal(|ui| (ui.label(badge.text()), ui.label(text)));
            });
        },
    );
}
