//! The controls that float over the view: tools, snapping, what is shown, and the compass.

use bevy_math::DVec3;
use egui::{
    Align, Align2, DragValue, FontId, Frame, Grid, Layout, Popup, PopupCloseBehavior, Rect, Sense, Ui, UiBuilder, Vec2,
    WidgetInfo, WidgetType, vec2,
};

use super::{Settings, View, align, gizmo::Tool, navigator::Navigator, orbit::sign};
use crate::{
    Command, PanelContext, Request,
    theme::{THEME, icon},
    widgets::{icon_toggle, named},
};

/// What the view is called when it looks from the negative and the positive end of each axis.
const SIDES: [[&str; 2]; 3] = [["Left", "Right"], ["Bottom", "Top"], ["Back", "Front"]];

/// Shows the bar of tools, and gives what a click on it asks for.
pub(super) fn tools(
    ui: &mut Ui,
    cx: &PanelContext,
    view: &View,
    settings: &mut Settings,
    navigator: &mut Navigator,
) -> Option<Request> {
    let (mut clicked, mut aligns) = (None, false);
    let mut command = |ui: &mut Ui, icon: &str, command: Command, on: bool| {
        let keys = command.shortcuts().first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default();
        let hint = format!("{} ({keys})\n{}", command.label(), command.help());
        if icon_toggle(ui, icon, command.label(), on).on_hover_text(hint).clicked() {
            clicked = Some(command);
        }
    };
    let room = view.rect.shrink(THEME.padding.into());
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(room).layout(Layout::left_to_right(Align::Min)));
    group(ui, |ui| {
        command(ui, icon::ARROWS_OUT_CARDINAL, Command::MoveTool, settings.tool == Tool::Move);
        command(ui, icon::ARROWS_CLOCKWISE, Command::RotateTool, settings.tool == Tool::Rotate);
        command(ui, icon::RESIZE, Command::ScaleTool, settings.tool == Tool::Scale);
    });
    group(ui, |ui| {
        let axes = if settings.is_local { icon::CUBE } else { icon::GLOBE_SIMPLE };
        command(ui, axes, Command::ToggleLocal, settings.is_local);
        command(ui, icon::MAGNET, Command::ToggleSnap, settings.is_snapping);
        menu(ui, icon::RULER, "Snapping steps", |ui| steps(ui, settings));
    });
    group(ui, |ui| {
        command(ui, icon::FRAME_CORNERS, Command::FrameSelection, false);
        command(ui, icon::VIDEO_CAMERA, Command::LookThroughCamera, navigator.through.is_some());
        if cx.selection.is_empty() {
            ui.multiply_opacity(0.4);
        }
        let hint = "Puts the selected node at the eye, facing the same way. It aims a camera or a light.";
        aligns = icon_toggle(ui, icon::CROSSHAIR, "Move to the view", false).on_hover_text(hint).clicked();
        ui.set_opacity(1.0);
        menu(ui, icon::EYE, "View options", |ui| {
            ui.checkbox(&mut navigator.orbit.is_orthographic, "Orthographic");
            ui.checkbox(&mut settings.shows_grid, "Grid");
            ui.checkbox(&mut settings.shows_icons, "Icons");
            ui.checkbox(&mut settings.has_work_light, "Work light").on_hover_text("Lights a scene that has no sun.");
            ui.checkbox(&mut settings.shows_all_scenes, "All open scenes");
        });
    });
    if aligns { align::to_view(cx, view) } else { clicked.map(Request::from) }
}

fn group(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(THEME.chrome).corner_radius(THEME.radius + 2).inner_margin(3).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        contents(ui);
    });
}

fn menu(ui: &mut Ui, icon: &str, label: &str, contents: impl FnOnce(&mut Ui)) {
    let button = icon_toggle(ui, icon, label, false).on_hover_text(label);
    Popup::from_toggle_button_response(&button)
        .gap(THEME.gap * 2.0)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(contents);
}

fn steps(ui: &mut Ui, settings: &mut Settings) {
    let steps = &mut settings.steps;
    let rows = [
        ("Move step", &mut steps.length, 0.001..=1000.0, 0.01, " m"),
        ("Rotate step", &mut steps.degrees, 0.1..=180.0, 0.25, "°"),
        ("Scale step", &mut steps.scale, 0.01..=10.0, 0.01, "×"),
    ];
    Grid::new("steps").show(ui, |ui| {
        for (label, value, range, speed, unit) in rows {
            ui.weak(label.trim_end_matches(" step"));
            named(
                ui.add_sized([72.0, THEME.row_height], DragValue::new(value).range(range).speed(speed).suffix(unit)),
                label,
            );
            ui.end_row();
        }
    });
}

/// Shows the world's axes in the corner, with the view's name under them. A click on an end looks from there.
pub(super) fn compass(ui: &mut Ui, view: &View, navigator: &mut Navigator) {
    const ARM: f32 = 28.0;
    const BALL: f32 = 8.0;
    let center = view.rect.right_top() + vec2(-1.0, 1.0) * (ARM + BALL + f32::from(THEME.padding) + 2.0);
    ui.painter().circle_filled(center, ARM + BALL + 2.0, THEME.overlay);
    let seen = |axis: usize, positive| view.rotation.conjugate() * DVec3::AXES[axis] * sign(positive);
    let mut ends: Vec<_> = (0..6).map(|end| (end / 2, end % 2 == 1)).collect();
    ends.sort_by(|a, b| seen(a.0, a.1).z.total_cmp(&seen(b.0, b.1).z));
    for (axis, positive) in ends {
        let (way, color) = (seen(axis, positive), THEME.axes[axis]);
        let (at, side) = (center + vec2(way.x as f32, -way.y as f32) * ARM, SIDES[axis][usize::from(positive)]);
        let spot = Rect::from_center_size(at, Vec2::splat(BALL * 2.0));
        let response = ui.interact(spot, ui.id().with(side), Sense::CLICK).on_hover_text(side);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{side} view")));
        let edge = if response.hovered() { THEME.text_strong } else { color };
        if positive {
            ui.painter().line_segment([center, at], (2.0, color));
            ui.painter().circle(at, BALL - 0.5, color, (1.0, edge));
            let font = FontId::proportional(THEME.font_size - 2.0);
            ui.painter().text(at, Align2::CENTER_CENTER, ["X", "Y", "Z"][axis], font, THEME.chrome);
        } else {
            ui.painter().circle(at, BALL - 2.0, THEME.chrome, (1.0, edge));
        }
        if response.clicked() {
            navigator.look_from(axis, positive);
        }
    }
    let side = navigator.orbit.axis().map(|(axis, positive)| SIDES[axis][usize::from(positive)]);
    if let Some(side) = side.filter(|_| navigator.through.is_none()) {
        super::caption(ui, center + Vec2::Y * (ARM + BALL + THEME.gap * 2.0), Align2::CENTER_TOP, side);
    }
}
