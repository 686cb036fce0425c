//! A list with a search field, which drops from a control.

use std::sync::Arc;

use egui::{Key, Modifiers, Popup, PopupCloseBehavior, Response, RichText, ScrollArea};

use crate::{
    inspector::change::{Change, Spot},
    theme::{Badge, THEME},
    widgets,
};

/// How many matches are listed. A search stops there, however large the scene.
const MOST: usize = 100;

/// One thing that can be picked.
pub(super) struct Item {
    pub badge: Badge,
    pub label: String,
    pub detail: String,
    pub docs: String,
    pub spot: Spot,
    pub change: Change,
}

#[derive(Clone, Default)]
struct State {
    search: String,
    /// The item that Enter would pick.
    cursor: usize,
    /// The matches, and the revision of the scenes that they are from.
    found: Option<(u64, Arc<[Item]>)>,
}

/// Shows a picker under `control` after it is clicked, and gives what is picked. `find` lists the matches of a search,
/// and is asked again only when that or `revision` changes.
pub(super) fn picker<'a>(
    control: &Response,
    hint: &str,
    revision: u64,
    find: impl FnOnce(String) -> Box<dyn Iterator<Item = Item> + 'a>,
) -> Option<(Spot, Change)> {
    let (id, width) = (control.id.with("picker"), control.rect.width().clamp(260.0, 420.0));
    let popup = Popup::menu(control).close_behavior(PopupCloseBehavior::CloseOnClickOutside).gap(2.0).width(width);
    let shown = popup.show(|ui| {
        ui.set_width(width);
        let mut state =
            ui.data_mut(|data| data.remove_temp::<State>(id)).filter(|_| !control.clicked()).unwrap_or_default();
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| !control.clicked() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = widgets::search_field(ui, &mut state.search, hint);
        if !field.has_focus() {
            field.request_focus();
        }
        if field.changed() {
            (state.found, state.cursor) = (None, 0);
        }
        let found = state.found.take().filter(|(own, _)| *own == revision);
        let found = found.map_or_else(|| find(state.search.clone()).take(MOST + 1).collect(), |(_, found)| found);
        let listed = &found[..found.len().min(MOST)];
        state.cursor =
            (state.cursor + usize::from(down)).saturating_sub(usize::from(up)).min(listed.len().saturating_sub(1));

        let mut picked = listed.get(state.cursor).filter(|_| enter);
        let height = (listed.len().clamp(1, 12) as f32) * (THEME.row_height + 1.0);
        ui.add_space(THEME.gap);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (index, item) in listed.iter().enumerate() {
                let row = widgets::detailed_item(ui, item.badge, &item.label, &item.detail, index == state.cursor);
                if index == state.cursor && (up || down || field.changed()) {
                    row.scroll_to_me(None);
                }
                let row = if item.docs.is_empty() { row } else { row.on_hover_text(&item.docs) };
                picked = picked.or(row.clicked().then_some(item));
            }
            match found.len() {
                0 => _ = ui.label(RichText::new("Nothing matches.").color(THEME.text_weak)),
                1..=MOST => {}
                _ => _ = ui.label(RichText::new("There are more. Type to narrow the list.").color(THEME.text_weak)),
            }
        });
        let picked = picked.map(|item| (item.spot.clone(), item.change.clone()));
        if picked.is_some() {
            field.surrender_focus();
            ui.close();
        }
        state.found = Some((revision, found));
        ui.data_mut(|data| data.insert_temp(id, state));
        picked
    });
    shown?.inner
}
