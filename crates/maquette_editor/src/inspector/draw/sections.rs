//! Drawing what is around the rows: the header, the prefab's banner, each section, and the button that adds one.

use egui::{Align, Button, FontId, Frame, Id, Label, Layout, Margin, Popup, Response, RichText, Sense, Ui, vec2};
use maquette_document::{Edit, FieldPath, Json, JsonBuf, catalog::TypeEntry};

use super::{
    Panel, cell,
    picker::{Item, picker},
    rows::{Columns, REVERT, note, paint_override},
};
use crate::{
    Command, Request,
    inspector::{
        change::{Change, Spot},
        form::{Form, Header, Instance, Notice, Section, SectionKind},
        syntax::count,
    },
    theme::{Badge, THEME, icon},
    widgets,
};

impl Panel<'_, '_> {
    pub fn header(&mut self, ui: &mut Ui, header: &Header) {
        let top = ui.cursor().top();
        widgets::padded(ui, |ui| {
            let (_, mut rect) = ui.allocate_space(vec2(ui.available_width(), THEME.row_height + 4.0));
            let badge = cell::take_left(&mut rect, THEME.row_height + 2.0);
            cell::paint_icon(ui, badge, header.badge.icon, THEME.icon_size + 5.0, header.badge.color);
            let mut check = cell::take_right(&mut rect, THEME.row_height);
            check.min.x += 6.0;
            let (name, enabled) = (Spot::new("name", "Name"), Spot::new("enabled", "Enabled"));
            let field = self.typed(ui, rect, &name, &header.name, None);
            let check = cell::checkbox(ui, check, Id::new("inspector enabled"), &enabled.name, header.enabled)
                .on_hover_text("Enabled. A node that is not takes all beneath it out of the game.");
            if check.clicked() {
                self.act(&enabled, &Change::Set((header.enabled != Some(true)).into()));
            }
            for (response, spot) in [(field, name), (check, enabled)] {
                let overridden = header.overridden.iter().any(|own| own.path == spot.path);
                response.context_menu(|ui| self.field_menu(ui, &spot, overridden));
            }

            let (_, line) = ui.allocate_space(vec2(ui.available_width(), THEME.font_size + 3.0));
            let mut line =
                widgets::row_ui(ui, line.with_min_x(rect.left() + cell::INSET), Layout::right_to_left(Align::Center));
            if let Some((address, path)) = &header.address {
                let id = Label::new(RichText::new(format!("id {address}")).small().color(THEME.text_faint)).truncate();
                if line.add(id.sense(Sense::CLICK)).on_hover_text(format!("{path}\nClick to copy the id.")).clicked() {
                    line.copy_text(address.to_string());
                }
            }
            let color = if header.badge == Badge::MISSING { THEME.missing_type } else { THEME.text_weak };
            let rest = line.available_rect_before_wrap();
            widgets::paint_text(&line, rest, &header.summary, FontId::proportional(THEME.font_size - 1.5), color);
            let response = line.interact(rest, Id::new("inspector summary"), Sense::hover());
            cell::describe(&response, egui::WidgetType::Other, "Selection", &header.summary);
        });
        if !header.overridden.is_empty() {
            paint_override(ui, ui.max_rect().with_min_y(top + 6.0).with_max_y(top + THEME.row_height + 10.0));
        }
        ui.add_space(-ui.spacing().item_spacing.y);
    }

    pub fn body(&mut self, ui: &mut Ui, form: &Form) {
        ui.spacing_mut().item_spacing.y = 3.0;
        if let Some(instance) = form.instance.as_ref().filter(|instance| !instance.is_placeholder) {
            self.instance(ui, instance);
        }
        // The transform's nine numbers need the room more than its labels need to line up with long ones.
        let shared = Columns::label_width(ui, form.sections.iter().flat_map(|section| &section.rows));
        for section in &form.sections {
            let is_transform = section.spot.path.member() == "transform";
            self.section(ui, section, if is_transform { Columns::label_width(ui, &section.rows) } else { shared });
        }
        if form.unshared_components > 0 {
            let others = count(form.unshared_components, "component is", "components are");
            hint(ui, &format!("{others} on only some of these nodes."));
        }
        if let Some(instance) = form.instance.as_ref().filter(|instance| instance.override_count > 0) {
            self.overrides(ui, instance);
        }
        widgets::padded(ui, |ui| self.add_component(ui, form));
    }

    fn instance(&mut self, ui: &mut Ui, instance: &Instance) {
        let text = format!("{} {}", if instance.is_root { "Instance of" } else { "Inherited from" }, instance.prefab);
        let has_overrides = instance.override_count > 0;
        inset(ui, |ui| {
            widgets::banner(ui, Badge::PREFAB, &text, |ui| {
                self.command(ui, "Open", Command::OpenPrefab, true);
                self.command(ui, "Apply", Command::ApplyOverrides, has_overrides);
                self.command(ui, "Revert", Command::RevertOverrides, has_overrides);
                if instance.is_root {
                    self.command(ui, "Unpack", Command::Unpack, true);
                } else if ui
                    .button("Instance")
                    .on_hover_text("Selects the instance that this node is part of.")
                    .clicked()
                {
                    self.cx.request(Request::select(instance.root));
                }
            });
        });
    }

    /// A button that runs a command on the selection.
    fn command(&mut self, ui: &mut Ui, text: &str, command: Command, enabled: bool) {
        let button = widgets::named(ui.add_enabled(enabled, Button::new(text)), command.label());
        if button.on_hover_text(command.help()).clicked() {
            self.cx.request(command);
        }
    }

    fn section(&mut self, ui: &mut Ui, section: &Section, label_width: f32) {
        let (spot, id) = (&section.spot, Id::new(("inspector section", &section.spot.path)));
        let bar = widgets::section_header(ui, id, section.badge, &spot.name, |ui| {
            let more = widgets::icon_button(ui, icon::DOTS_THREE, &format!("More for {}", spot.name));
            Popup::menu(&more).show(|ui| self.section_menu(ui, section));
            match section.kind {
                SectionKind::Type => self.change_type(&widgets::icon_button(ui, icon::SWAP, "Change type")),
                SectionKind::Component
                    if widgets::icon_button(ui, icon::TRASH, &Change::Remove.label(spot)).clicked() =>
                {
                    self.act(spot, &Change::Remove);
                }
                SectionKind::Component | SectionKind::Plain => {}
            }
        });
        if section.overridden {
            paint_override(ui, bar.response.rect);
        }
        bar.response.context_menu(|ui| self.section_menu(ui, section));
        if !section.docs.is_empty() {
            bar.response.on_hover_text(widgets::reflowed(&section.docs));
        }
        if !bar.inner {
            return ui.add_space(-2.0);
        }
        ui.add_space(2.0);
        match &section.notice {
            Some(Notice::MissingType(text)) => inset(ui, |ui| {
                widgets::banner(ui, Badge::MISSING, text, |ui| {
                    for command in [Command::ReplaceWithSpatial, Command::Delete] {
                        self.command(ui, command.label(), command, true);
                    }
                });
            }),
            Some(Notice::MissingComponent(text)) => inset(ui, |ui| widgets::banner(ui, Badge::MISSING, text, |_| {})),
            Some(Notice::Hint(text)) => hint(ui, text),
            None => {}
        }
        section.rows.iter().for_each(|row| self.row(ui, row, label_width));
        ui.add_space(THEME.gap + 1.0);
    }

    fn section_menu(&mut self, ui: &mut Ui, section: &Section) {
        self.menu_item(ui, "Reset to default", &section.spot, section.reset.as_ref());
        if section.kind == SectionKind::Component {
            self.menu_item(ui, "Remove component", &section.spot, Some(&Change::Remove));
        }
        self.field_menu(ui, &section.spot, section.overridden);
    }

    /// Every override in one list. It is the only place where removed nodes and orphans can show.
    fn overrides(&mut self, ui: &mut Ui, instance: &Instance) {
        let (id, title) = (Id::new("inspector overrides"), format!("Overrides ({})", instance.override_count));
        if !widgets::section_header(ui, id, Badge::PREFAB, &title, |_| {}).inner {
            return;
        }
        if let Some(pages) = &instance.pages {
            self.pages(ui, &Spot::new("overrides", "Overrides"), pages);
        }
        for (index, line) in instance.overrides.iter().enumerate() {
            let columns = Columns::next(ui, 0.0, 0);
            let mut rect = columns.label.union(columns.control);
            rect.min.x += THEME.indent + 2.0;
            let value =
                widgets::text_line(ui, &line.value, cell::font(), THEME.text_faint, rect.width() * 0.5).size().x;
            let response = ui.interact(rect, id.with(("override", index)), Sense::hover());
            cell::describe(&response, egui::WidgetType::Other, &format!("Override of {}", line.label), &line.value);
            widgets::paint_text(
                ui,
                cell::take_right(&mut rect, value + 2.0),
                &line.value,
                cell::font(),
                THEME.text_faint,
            );
            widgets::paint_text(
                ui,
                rect,
                &line.label,
                cell::font(),
                if line.is_orphan { THEME.warning } else { THEME.text_weak },
            );
            let orphan = if line.is_orphan {
                "\nThe prefab has no such node now. The override is kept, in case it returns."
            } else {
                ""
            };
            response.on_hover_text(format!("{}: {}{orphan}", line.label, line.value));

            let label = format!("Drop override of {}", line.label);
            if cell::tool(ui, columns.end, id.with((index, "drop")), REVERT, &label).clicked() {
                self.cx.request(Request::edit(
                    instance.root.scene,
                    label,
                    Edit::unset(instance.root.key, line.path.clone()),
                ));
            }
        }
        ui.add_space(THEME.gap);
    }

    fn change_type(&mut self, button: &Response) {
        self.pick_type(button, "Search types", false, |entry| {
            Some((Badge::of_type(&entry.key), Spot::new("type", "Type"), Change::Set(JsonBuf::string(&entry.key))))
        });
    }

    fn add_component(&mut self, ui: &mut Ui, form: &Form) {
        let button = Button::new((egui::Atom::grow(), icon::PLUS, "Add component", egui::Atom::grow()));
        let button = widgets::named(
            ui.add(button.min_size(vec2(ui.available_width(), THEME.row_height + 2.0))),
            "Add component",
        );
        self.pick_type(&button, "Search components", true, |entry| {
            let spot = Spot::new(FieldPath::from_iter(["components", &entry.key]), &entry.label);
            // With no data of its own, a component follows its factory.
            let add = Change::Fill(Json::EMPTY_OBJECT.to_buf());
            (!form.components.contains(&entry.key)).then_some((Badge::COMPONENT, spot, add))
        });
    }

    /// Offers the catalog's listed node types, or its components, by label.
    fn pick_type(
        &mut self,
        button: &Response,
        hint: &str,
        components: bool,
        offer: impl Fn(&TypeEntry) -> Option<(Badge, Spot, Change)>,
    ) {
        let Some(scene) = self.cx.selection.primary().and_then(|node| self.cx.scene(node.scene)) else { return };
        let entries = if components { &scene.catalog().components } else { &scene.catalog().nodes };
        let picked = picker(button, hint, self.cx.revision, |search| {
            let is_match =
                |entry: &&TypeEntry| widgets::matches_search(&format!("{} {}", entry.label, entry.key), &search);
            let mut found: Vec<_> = entries.values().filter(|entry| entry.listed).filter(is_match).collect();
            found.sort_by_cached_key(|entry| (widgets::search_rank(&entry.label, &search), entry.label.to_lowercase()));
            Box::new(found.into_iter().filter_map(|entry| {
                let ((badge, spot, change), docs) = (offer(entry)?, widgets::reflowed(&entry.docs));
                Some(Item { badge, label: entry.label.clone(), detail: String::new(), docs, spot, change })
            }))
        });
        picked.inspect(|(spot, change)| self.act(spot, change));
    }
}

/// Lays a banner out between the panel's margins.
fn inset(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let margin = Margin { left: THEME.padding, right: THEME.padding, top: 0, bottom: THEME.padding / 2 };
    Frame::new().inner_margin(margin).show(ui, contents);
}

fn hint(ui: &mut Ui, text: &str) {
    let left = ui.max_rect().left() + f32::from(THEME.padding) + THEME.indent - 2.0;
    note(ui, left, RichText::new(widgets::reflowed(text)).color(THEME.text_faint));
}
