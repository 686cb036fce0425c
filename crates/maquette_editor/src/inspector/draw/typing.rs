//! Fields that are typed in, and numbers that are dragged.
//!
//! What is typed is a draft until Enter, Tab or a press elsewhere, so that it makes one edit. The press comes before
//! whatever it selects, so a draft always goes to the nodes that it was typed for.

use egui::{
    Align, Color32, CursorIcon, FontId, Frame, Id, Key, KeyboardShortcut, Layout, Margin, Modifiers, Rect, Response,
    Sense, TextEdit, Ui, WidgetType,
    text::{CCursor, CCursorRange},
    vec2,
};

use super::{
    Panel,
    cell::{self, INSET, MIXED},
};
use crate::{
    Request,
    inspector::{
        change::{Change, Spot},
        form::Typed,
        number::Number,
        syntax::{Syntax, excerpt},
    },
    theme::THEME,
    widgets,
};

/// Text that is being typed.
pub(super) struct Draft {
    pub id: Id,
    spot: Spot,
    syntax: Syntax,
    text: String,
    /// Merely visiting a field must not write what it showed: that may be a default, or nothing for mixed values.
    is_touched: bool,
}

/// A number that is being dragged.
pub(super) struct Drag {
    id: Id,
    start: String,
    points: f64,
}

/// The letter and colour of one axis of a vector.
pub(super) type Axis = (&'static str, Color32);

impl Panel<'_, '_> {
    /// Makes the draft's edit, if there is a draft.
    pub(super) fn commit_draft(&mut self) {
        let Some(draft) = self.input.draft.take().filter(|draft| draft.is_touched) else { return };
        match draft.syntax.parse(&draft.text) {
            Ok(change) => self.act(&draft.spot, &change),
            Err(_) if draft.text.trim().is_empty() => {}
            Err(expected) => {
                let why = format!("{} must be {expected}, not “{}”.", draft.spot.name, excerpt(&draft.text));
                self.cx.request(Request::Warn(why));
            }
        }
    }

    /// A field in `rect`. While long text is typed, the response reaches below it.
    pub(super) fn typed(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        spot: &Spot,
        typed: &Typed,
        axis: Option<Axis>,
    ) -> Response {
        let is_key = matches!(typed.syntax, Syntax::Key(_));
        let id = Id::new(("inspector field", &spot.path, is_key));
        let name = if is_key { format!("Key of {}", spot.name) } else { spot.name.clone() };
        if ui.memory(|memory| memory.has_focus(id)) {
            return widgets::named(self.editor(ui, rect, id, spot, typed), &name);
        }

        let number = typed.number();
        let draggable = number.zip(typed.text.as_deref());
        let response =
            ui.interact(rect, id, if draggable.is_some() { Sense::click_and_drag() } else { Sense::click() });
        let text = typed.text.as_deref().map_or(MIXED.to_owned(), excerpt);
        let kind = if number.is_some() { WidgetType::DragValue } else { WidgetType::TextEdit };
        cell::describe(&response, kind, &name, &text);
        if response.clicked() || response.has_focus() {
            response.request_focus();
            ui.ctx().request_repaint();
        }
        cell::paint_box(ui, &response, rect, THEME.field);
        let mut inner = rect.shrink2(vec2(INSET, 0.0));
        if let Some(axis) = axis {
            paint_axis(ui, rect, &mut inner, axis);
        }
        let Some((number, shown)) = draggable else {
            let (text, color) = match (&typed.text, typed.syntax) {
                (None, _) if inner.width() < 36.0 => ("—", THEME.text_faint),
                (None, _) => (MIXED, THEME.text_faint),
                (_, Syntax::Name) if text.is_empty() => ("No name", THEME.text_faint),
                (_, Syntax::Name) => (&*text, THEME.text_strong),
                _ => (&*text, THEME.text),
            };
            widgets::paint_text(ui, inner, text, font(typed.syntax), color);
            return response.on_hover_cursor(CursorIcon::Text);
        };

        if let Some(fraction) = number.fraction(shown) {
            let filled = rect.with_max_x(rect.left() + rect.width() * fraction);
            ui.painter_at(filled).rect_filled(
                rect.shrink(1.0),
                THEME.radius,
                THEME.field.lerp_to_gamma(THEME.selection, 0.6),
            );
        }
        let is_outside = number.is_outside(shown);
        let fitted = fit_number(ui, shown, inner.width());
        widgets::paint_text(ui, inner, &fitted, cell::font(), if is_outside { THEME.warning } else { THEME.text });
        self.drag(&response, spot, number, shown);
        let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        match number.range_in_words() {
            Some(range) if is_outside => {
                response.on_hover_text(format!("{shown} is outside the usual range, {range}."))
            }
            _ if fitted != shown => response.on_hover_text(shown),
            _ => response,
        }
    }

    fn drag(&mut self, response: &Response, spot: &Spot, number: Number, shown: &str) {
        if response.drag_started() {
            self.input.drag = Some(Drag { id: response.id, start: shown.to_owned(), points: 0.0 });
        }
        let moved = f64::from(response.drag_delta().x);
        let Some(drag) = self.input.drag.as_mut().filter(|drag| drag.id == response.id && moved != 0.0) else { return };
        drag.points += if response.ctx.input(|input| input.modifiers.shift) { moved / 10.0 } else { moved };
        if let Some(value) =
            number.dragged(&drag.start, drag.points).filter(|value| number.show(value.as_json()) != shown)
        {
            self.act_in_gesture(spot, &Change::Set(value));
        }
    }

    fn editor(&mut self, ui: &mut Ui, rect: Rect, id: Id, spot: &Spot, typed: &Typed) -> Response {
        let is_new = self.input.draft.as_ref().is_none_or(|draft| draft.id != id);
        if is_new {
            self.commit_draft();
            ui.scroll_to_rect(rect, None);
        }
        let draft = self.input.draft.get_or_insert_with(|| {
            let text = typed.text.clone().unwrap_or_default();
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            state.clear_undoer();
            state.store(ui.ctx(), id);
            Draft { id, spot: spot.clone(), syntax: typed.syntax, text, is_touched: false }
        });

        let field = match typed.syntax {
            Syntax::Text | Syntax::Json => TextEdit::multiline(&mut draft.text)
                .desired_rows(1)
                .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter)),
            _ => TextEdit::singleline(&mut draft.text).return_key(None),
        };
        let frame = Frame::new().fill(THEME.field).stroke((1.0, THEME.accent)).corner_radius(THEME.radius);
        let field = field
            .id(id)
            .frame(frame.inner_margin(Margin::symmetric(INSET as i8 - 1, 2)))
            .font(font(typed.syntax))
            .hint_text(if typed.text.is_none() { MIXED } else { "" })
            .vertical_align(Align::Center)
            .desired_width(rect.width())
            .min_size(rect.size());
        let response = widgets::row_ui(ui, rect, Layout::top_down(Align::Min)).add(field);
        draft.is_touched |= response.changed();

        let is_done = ui.input_mut(|input| {
            let is_outside = input.pointer.interact_pos().is_none_or(|at| !response.rect.contains(at));
            (input.pointer.any_pressed() && is_outside)
                || (!input.modifiers.shift && input.consume_key(Modifiers::NONE, Key::Enter))
        });
        if is_done || !ui.memory(|memory| memory.has_focus(id)) {
            response.surrender_focus();
            self.commit_draft();
            ui.ctx().request_repaint();
        } else {
            self.is_typing = true;
        }
        response
    }
}

fn font(syntax: Syntax) -> FontId {
    match syntax {
        Syntax::Json => FontId::monospace(THEME.font_size - 1.0),
        Syntax::Name => FontId::proportional(THEME.font_size + 1.0),
        _ => cell::font(),
    }
}

/// Marks a box with its axis: by letter, or where the number needs the room, by a stripe of colour.
fn paint_axis(ui: &Ui, rect: Rect, inner: &mut Rect, (letter, color): Axis) {
    inner.max.x += INSET / 2.0;
    if rect.width() < 54.0 {
        ui.painter_at(rect.with_max_x(rect.left() + 2.0)).rect_filled(rect, THEME.radius, color);
    } else {
        cell::paint_icon(ui, cell::take_left(inner, 7.0), letter, THEME.font_size - 2.0, color);
    }
}

/// The number with as many decimals as there is room for.
fn fit_number(ui: &Ui, text: &str, width: f32) -> String {
    let fits = |text: &String| !widgets::text_line(ui, text, cell::font(), THEME.text, width).elided;
    let number = text.parse::<f64>().ok().filter(|_| text.contains('.'));
    let rounded =
        number.into_iter().flat_map(|number| (0..6).rev().map(move |decimals| format!("{number:.decimals$}")));
    let tidy = |text: String| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    };
    [text.to_owned()].into_iter().chain(rounded.map(tidy)).find(fits).unwrap_or_else(|| text.to_owned())
}
