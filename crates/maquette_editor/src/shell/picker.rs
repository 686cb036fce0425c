//! A searchable list over the window, driven by keys or the mouse: the Add menu and the command palette.

use egui::{Align2, Color32, Context, Frame, Id, Key, Label, Modal, Modifiers, RichText, ScrollArea, Ui, vec2};

use crate::{
    action::Action,
    theme::{Badge, THEME},
    widgets,
};

const ROWS: f32 = 14.0;

/// One choice.
pub(crate) struct Entry {
    pub badge: Badge,
    pub label: String,
    /// A few words at the end of its row. A search looks at them too.
    pub detail: String,
    /// Shown under the list while it is the one that Enter picks.
    pub help: String,
    pub action: Action,
}

/// An open picker.
pub(crate) struct Picker {
    hint: &'static str,
    entries: Vec<Entry>,
    search: String,
    /// The entries that the search leaves, the best first.
    shown: Vec<usize>,
    cursor: usize,
}

impl Picker {
    pub fn new(hint: &'static str, entries: Vec<Entry>) -> Self {
        Self { hint, shown: (0..entries.len()).collect(), entries, search: String::new(), cursor: 0 }
    }

    fn filter(&mut self) {
        let (entries, search) = (&self.entries, &self.search);
        let matches = |entry: &Entry| widgets::matches_search(&format!("{} {}", entry.label, entry.detail), search);
        self.shown = (0..entries.len()).filter(|&index| matches(&entries[index])).collect();
        self.shown.sort_by_cached_key(|&index| widgets::search_rank(&entries[index].label, search));
        self.cursor = 0;
    }

    /// Returns whether it stays open.
    pub fn ui(&mut self, ctx: &Context, actions: &mut Vec<Action>) -> bool {
        let id = Id::new("picker");
        let modal = Modal::new(id)
            .area(Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 72.0)))
            .backdrop_color(Color32::from_black_alpha(60))
            .frame(Frame::popup(&ctx.global_style()).inner_margin(THEME.padding));
        let shown = modal.show(ctx, |ui| self.contents(ui));
        let picked = shown.inner.and_then(|row| self.entries.get(*self.shown.get(row)?));
        actions.extend(picked.map(|entry| entry.action.clone()));
        picked.is_none() && !shown.should_close()
    }

    /// Returns the row that was picked.
    fn contents(&mut self, ui: &mut Ui) -> Option<usize> {
        ui.set_width(460.0);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let field = widgets::search_field(ui, &mut self.search, self.hint);
        if !field.has_focus() {
            field.request_focus();
        }
        if field.changed() {
            self.filter();
        }
        self.cursor = (self.cursor + down).saturating_sub(up).min(self.shown.len().saturating_sub(1));
        let mut picked = (enter > 0).then_some(self.cursor);

        let height = ROWS * THEME.row_height;
        let mut list = ScrollArea::vertical().auto_shrink(false).max_height(height).min_scrolled_height(height);
        if up + down > 0 || field.changed() {
            list = list.vertical_scroll_offset(
                ((self.cursor as f32 + 2.0).min(self.shown.len() as f32) - ROWS).max(0.0) * THEME.row_height,
            );
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            list.show_rows(ui, THEME.row_height, self.shown.len(), |ui, rows| {
                ui.spacing_mut().button_padding.y = 0.0;
                for row in rows {
                    let Entry { badge, label, detail, .. } = &self.entries[self.shown[row]];
                    let item = widgets::detailed_item(ui, *badge, label, detail, row == self.cursor);
                    picked = picked.or(item.clicked().then_some(row));
                }
            });
        });
        ui.separator();
        let help = self.shown.get(self.cursor).map_or("Nothing matches.", |&index| &self.entries[index].help);
        ui.add(Label::new(RichText::new(help).color(THEME.text_weak)).truncate());
        picked
    }
}
