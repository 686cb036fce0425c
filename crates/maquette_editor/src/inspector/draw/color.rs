//! The swatch and picker of a linear colour.

use egui::{
    Color32, Id, Popup, PopupCloseBehavior, Rect, Response, Rgba, Sense, Ui, WidgetType,
    color_picker::{Alpha, color_picker_hsva_2d, show_color_at},
    ecolor::{Hsva, HsvaGamma},
    vec2,
};
use maquette_document::JsonBuf;

use super::{
    Panel,
    cell::{self, INSET, MIXED},
};
use crate::{
    inspector::change::{Change, Spot},
    theme::THEME,
    widgets,
};

const PICKER_WIDTH: f32 = 240.0;

impl Panel<'_, '_> {
    /// `channels` are the three or four numbers of the first node, and all the nodes have them unless `is_mixed`.
    pub(super) fn color(&mut self, ui: &Ui, rect: Rect, spot: &Spot, channels: &[f32], is_mixed: bool) -> Response {
        let response = ui.interact(rect, Id::new(("inspector color", &spot.path)), Sense::click());
        let (brightness, [r, g, b, a]) = displayable(channels);
        let opaque = Color32::from(Rgba::from_rgb(r, g, b));
        let mut text = format!("#{:02X}{:02X}{:02X}", opaque.r(), opaque.g(), opaque.b());
        text.extend((brightness > 1.0).then(|| format!(" × {brightness}")));
        text.extend((a < 1.0).then(|| format!("  {:.0}%", a * 100.0)));
        let (text, color) = if is_mixed { (MIXED, THEME.text_faint) } else { (&*text, THEME.text) };
        cell::describe(&response, WidgetType::ColorButton, &spot.name, text);

        cell::paint_box(ui, &response, rect, THEME.field);
        let mut inner = rect.shrink2(vec2(INSET, 0.0));
        if !is_mixed {
            inner.min.x -= 2.0;
            let swatch = cell::take_left(&mut inner, (rect.width() - 110.0).clamp(14.0, 64.0)).shrink2(vec2(0.0, 4.0));
            if a < 1.0 {
                show_color_at(ui.painter(), opaque.gamma_multiply(a), swatch);
            } else {
                ui.painter().rect_filled(swatch, THEME.radius / 2, opaque);
            }
            inner.min.x += 2.0;
        }
        widgets::paint_text(ui, inner, text, cell::font(), color);

        Popup::from_toggle_button_response(&response)
            .gap(2.0)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                if let Some(picked) = pick(ui, response.id, channels) {
                    self.act_in_gesture(spot, &Change::Set(JsonBuf::write(|out| out.floats(&picked))));
                }
                // The picker's own number fields change the colour at each key.
                self.holds_gesture = ui.ctx().text_edit_focused();
            });
        response
    }
}

/// A colour as a screen can show it: how many times brighter it really is, and RGBA from 0 to 1.
fn displayable(channels: &[f32]) -> (f32, [f32; 4]) {
    let channel =
        |index: usize| channels.get(index).map_or(1.0, |&own| if own.is_finite() { own.max(0.0) } else { 0.0 });
    let brightness = (0..3).map(channel).fold(1.0, f32::max);
    (brightness, [channel(0) / brightness, channel(1) / brightness, channel(2) / brightness, channel(3).min(1.0)])
}

/// Shows the picker, and gives the channels if the user changed them.
fn pick(ui: &mut Ui, id: Id, channels: &[f32]) -> Option<Vec<f32>> {
    let (brightness, [r, g, b, a]) = displayable(channels);
    // Grey and black have no hue, so the picker's own is kept for as long as the colour is the one that it gave.
    let kept = ui.data(|data| data.get_temp::<(Vec<f32>, Hsva, f32)>(id)).filter(|(own, ..)| own == channels);
    let (mut hsva, brightness) =
        kept.map_or((Hsva::from_rgba_unmultiplied(r, g, b, a), brightness), |kept| (kept.1, kept.2));
    // The picker goes through gamma space, which changes the last bits of a colour that nobody touched.
    let untouched = Hsva::from(HsvaGamma::from(hsva));
    ui.spacing_mut().slider_width = PICKER_WIDTH;
    color_picker_hsva_2d(ui, &mut hsva, if channels.len() == 4 { Alpha::OnlyBlend } else { Alpha::Opaque });
    if hsva == untouched {
        return None;
    }

    let (mut picked, tidy) = (channels.to_vec(), |channel: f32| (channel * 1e4).round() / 1e4);
    if (Hsva { a: untouched.a, ..hsva }) != untouched {
        picked.iter_mut().zip(hsva.to_rgb()).for_each(|(channel, new)| *channel = tidy(new * brightness));
    }
    if let Some(alpha) = picked.get_mut(3).filter(|_| hsva.a != untouched.a) {
        *alpha = tidy(hsva.a);
    }
    ui.data_mut(|data| data.insert_temp(id, (picked.clone(), hsva, brightness)));
    Some(picked)
}
