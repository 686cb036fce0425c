//! Telling the user what happened: quietly in the status bar, or in a card over the panels.

use std::{fmt::Display, time::Duration};

use egui::{Align, Align2, Area, Context, Frame, Id, Label, Layout, Order, vec2};

use crate::{
    theme::{Badge, THEME, icon},
    widgets,
};

/// How many cards show at once.
const MAX_CARDS: usize = 4;
const WIDTH: f32 = 310.0;

struct Card {
    badge: Badge,
    text: String,
    /// How many seconds it shows; an error stays until it is dismissed.
    life: Option<f64>,
    since: Option<f64>,
}

/// The notices that show.
#[derive(Default)]
pub(crate) struct Notices {
    cards: Vec<Card>,
    /// What was last done.
    pub status: String,
}

impl Notices {
    /// Something that the user did not ask for, and need not act on.
    pub fn inform(&mut self, text: impl Display) {
        self.push(Badge { icon: icon::INFO, color: THEME.accent }, text, Some(6.0));
    }

    /// Something that was refused, or done with a loss.
    pub fn warn(&mut self, text: impl Display) {
        self.push(Badge { icon: icon::WARNING, color: THEME.warning }, text, Some(12.0));
    }

    /// Something that failed, and must not be missed.
    pub fn fail(&mut self, text: impl Display) {
        tracing::warn!("{}", maquette_document::printable(&text.to_string()));
        self.push(Badge { icon: icon::X_CIRCLE, color: THEME.error }, text, None);
    }

    /// Warns of several things in one card.
    pub fn warn_of_all(&mut self, notes: &[String]) {
        match notes.split_at_checked(5) {
            Some((first, rest @ [_, _, ..])) => self.warn(format!("{}\n…and {} more", first.join("\n"), rest.len())),
            _ if notes.is_empty() => {}
            _ => self.warn(notes.join("\n")),
        }
    }

    /// Takes down the cards that start with `start`, since what they say is over.
    pub fn withdraw(&mut self, start: &str) {
        self.cards.retain(|card| !card.text.starts_with(start));
    }

    fn push(&mut self, badge: Badge, text: impl Display, life: Option<f64>) {
        let text = text.to_string();
        self.cards.retain(|card| card.text != text);
        if self.cards.len() == MAX_CARDS {
            self.cards.remove(self.cards.iter().position(|card| card.life.is_some()).unwrap_or_default());
        }
        self.cards.push(Card { badge, text, life, since: None });
    }

    pub fn ui(&mut self, ctx: &Context) {
        if self.cards.is_empty() {
            return;
        }
        let now = ctx.input(|input| input.time);
        let area = Area::new(Id::new("notices")).order(Order::Tooltip).anchor(Align2::RIGHT_BOTTOM, vec2(-12.0, -34.0));
        area.show(ctx, |ui| {
            ui.set_width(WIDTH);
            self.cards.retain_mut(|card| {
                let frame = Frame::popup(ui.style())
                    .inner_margin(THEME.padding)
                    .stroke((1.0, card.badge.color.gamma_multiply(0.5)));
                let shown = frame.show(ui, |ui| card.ui(ui));
                card.since = card.since.filter(|_| !shown.response.contains_pointer()).or(Some(now));
                let left = card.life.zip(card.since).map(|(life, since)| since + life - now);
                left.inspect(|left| ctx.request_repaint_after(Duration::from_secs_f64(left.max(0.0))));
                !shown.inner && left.is_none_or(|left| left > 0.0)
            });
        });
    }
}

impl Card {
    /// Returns whether it was dismissed.
    fn ui(&self, ui: &mut egui::Ui) -> bool {
        ui.horizontal_top(|ui| {
            ui.label(self.badge.text());
            ui.allocate_ui_with_layout(vec2(WIDTH - 72.0, 0.0), Layout::top_down(Align::Min), |ui| {
                ui.take_available_width();
                ui.add_space(1.0);
                ui.add(Label::new(&self.text).wrap().selectable(true));
            });
            widgets::icon_button(ui, icon::X, "Dismiss").clicked()
        })
        .inner
    }
}
