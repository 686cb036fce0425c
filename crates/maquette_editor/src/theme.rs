//! The editor's look: colours and sizes by role, fonts, icons, and the styles that egui and the dock take from them.

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Id, Margin, Shadow, Stroke, Style,
    TextStyle, Visuals,
    style::{ScrollStyle, WidgetVisuals},
    vec2,
};
/// The Phosphor icons, each a one-letter string.
pub use egui_phosphor::regular as icon;
use maquette_document::NodeRef;

/// Every colour and size of the editor, by role.
#[derive(Clone, Copy, Debug)]
pub struct Theme {
    /// Behind the panels: the menu bar, tab bars and the status bar.
    pub chrome: Color32,
    /// A panel's body.
    pub panel: Color32,
    /// What stands out of a panel: section headers, menus and dialogs.
    pub raised: Color32,
    /// The inside of a text field.
    pub field: Color32,
    /// A button or number at rest.
    pub control: Color32,
    /// A row or control under the pointer.
    pub hover: Color32,
    /// Hairlines between things.
    pub border: Color32,
    /// Ordinary text.
    pub text: Color32,
    /// Titles and selected rows.
    pub text_strong: Color32,
    /// Labels, hints and icons at rest.
    pub text_weak: Color32,
    /// What is disabled.
    pub text_faint: Color32,
    /// Focus, links and insertion lines.
    pub accent: Color32,
    /// Behind a selected row or text.
    pub selection: Color32,
    /// Around what is selected in the viewport.
    pub outline: Color32,
    /// What went wrong.
    pub error: Color32,
    /// What may be wrong.
    pub warning: Color32,
    /// What went well.
    pub success: Color32,
    /// A type that this build lacks.
    pub missing_type: Color32,
    /// Instances of prefabs, and their overrides.
    pub prefab: Color32,
    /// The icon of a light.
    pub light: Color32,
    /// The icon of a camera.
    pub camera: Color32,
    /// The icon of one of the game's own types.
    pub game_type: Color32,
    /// X, Y and Z.
    pub axes: [Color32; 3],
    /// The viewport's sky.
    pub backdrop: Color32,
    /// Behind controls and icons that float over the viewport.
    pub overlay: Color32,
    /// The height of a row in any list, and of a control.
    pub row_height: f32,
    /// How far each level of a tree is set in.
    pub indent: f32,
    /// The space between neighbours.
    pub gap: f32,
    /// The space inside a panel's edge.
    pub padding: i8,
    /// The rounding of controls.
    pub radius: u8,
    /// The size of ordinary text.
    pub font_size: f32,
    /// The size of an icon that stands alone.
    pub icon_size: f32,
}

/// The one theme.
pub const THEME: Theme = Theme {
    chrome: rgb(0x15171b),
    panel: rgb(0x1e2126),
    raised: rgb(0x282c33),
    field: rgb(0x15171b),
    control: rgb(0x2e333b),
    hover: rgb(0x383e48),
    border: rgb(0x333841),
    text: rgb(0xd3d7de),
    text_strong: rgb(0xf4f6f9),
    text_weak: rgb(0x99a1ad),
    text_faint: rgb(0x666e7a),
    accent: rgb(0x62a0ff),
    selection: rgb(0x2b4a7a),
    outline: rgb(0xffa63d),
    error: rgb(0xf47570),
    warning: rgb(0xe8b657),
    success: rgb(0x74c68d),
    missing_type: rgb(0xe8985a),
    prefab: rgb(0x6fc3f0),
    light: rgb(0xf0d479),
    camera: rgb(0xbfa1f2),
    game_type: rgb(0x7fd1b0),
    axes: [rgb(0xee5f66), rgb(0x86cb54), rgb(0x559af7)],
    backdrop: rgb(0x2a2e35),
    overlay: Color32::from_rgba_premultiplied(17, 19, 22, 210),
    row_height: 22.0,
    indent: 14.0,
    gap: 4.0,
    padding: 8,
    radius: 4,
    font_size: 12.5,
    icon_size: 15.0,
};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// Gives `ctx` the theme and its fonts, which show from the next pass. Only the first call does anything.
pub fn install(ctx: &Context) {
    let installed = Id::new("maquette theme");
    if ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default::<bool>(installed), true)) {
        return;
    }
    let mut fonts = FontDefinitions::default();
    let inter = FontData::from_static(include_bytes!("../fonts/Inter-Regular.otf"));
    fonts.font_data.insert("Inter".to_owned(), inter.into());
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "Inter".to_owned());
    egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    ctx.style_mut_of(egui::Theme::Dark, apply);
    ctx.request_repaint();
}

fn apply(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(THEME.font_size - 1.5)),
        (TextStyle::Body, FontId::proportional(THEME.font_size)),
        (TextStyle::Button, FontId::proportional(THEME.font_size)),
        (TextStyle::Heading, FontId::proportional(THEME.font_size + 3.5)),
        (TextStyle::Monospace, FontId::monospace(THEME.font_size - 1.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
    style.compact_menu_style = false;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(THEME.gap + 2.0, THEME.gap);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(THEME.row_height, THEME.row_height);
    spacing.indent = THEME.indent;
    spacing.window_margin = Margin::same(THEME.padding * 2);
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 340.0;
    spacing.combo_height = 320.0;
    // Narrow enough to stay in a panel's padding, clear of the buttons at the end of its rows.
    spacing.scroll = ScrollStyle {
        bar_width: 6.0,
        floating_width: 3.0,
        dormant_handle_opacity: 0.22,
        active_handle_opacity: 0.35,
        interact_handle_opacity: 0.55,
        active_background_opacity: 0.0,
        ..ScrollStyle::floating()
    };
    style.visuals = visuals();
}

fn visuals() -> Visuals {
    let widget = |fill, outline, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, outline),
        corner_radius: THEME.radius.into(),
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    let shadow = Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(110) };
    let mut visuals = Visuals {
        weak_text_color: Some(THEME.text_weak),
        hyperlink_color: THEME.accent,
        faint_bg_color: THEME.raised,
        extreme_bg_color: THEME.field,
        code_bg_color: THEME.field,
        warn_fg_color: THEME.warning,
        error_fg_color: THEME.error,
        panel_fill: THEME.panel,
        window_fill: THEME.raised,
        window_stroke: Stroke::new(1.0, THEME.hover),
        window_corner_radius: (THEME.radius * 2).into(),
        window_shadow: shadow,
        window_highlight_topmost: false,
        menu_corner_radius: (THEME.radius + 2).into(),
        popup_shadow: shadow,
        indent_has_left_vline: false,
        slider_trailing_fill: true,
        ..Visuals::dark()
    };
    visuals.selection.bg_fill = THEME.selection;
    visuals.selection.stroke = Stroke::new(1.0, THEME.text_strong);
    visuals.text_cursor.stroke = Stroke::new(1.5, THEME.accent);
    // A blinking cursor would redraw the whole window twice a second.
    visuals.text_cursor.blink = false;
    visuals.widgets.noninteractive = widget(THEME.panel, THEME.border, THEME.text);
    visuals.widgets.inactive = widget(THEME.control, Color32::TRANSPARENT, THEME.text);
    visuals.widgets.hovered = widget(THEME.hover, Color32::TRANSPARENT, THEME.text_strong);
    visuals.widgets.active = widget(THEME.selection, THEME.accent, THEME.text_strong);
    visuals.widgets.open = widget(THEME.hover, Color32::TRANSPARENT, THEME.text_strong);
    visuals
}

/// The style of the dock's tabs and separators.
pub fn dock_style(style: &Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    let tab = |bg_fill, text_color| egui_dock::TabInteractionStyle {
        outline_color: Color32::TRANSPARENT,
        corner_radius: CornerRadius { nw: THEME.radius, ne: THEME.radius, sw: 0, se: 0 },
        bg_fill,
        text_color,
    };
    dock.dock_area_padding = None;
    dock.main_surface_border_stroke = Stroke::NONE;
    dock.separator.width = 3.0;
    dock.separator.extra = 120.0;
    dock.separator.color_idle = THEME.chrome;
    dock.separator.color_hovered = THEME.hover;
    dock.separator.color_dragged = THEME.accent;
    dock.tab_bar.bg_fill = THEME.chrome;
    dock.tab_bar.height = THEME.row_height + 4.0;
    dock.tab_bar.corner_radius = CornerRadius::ZERO;
    dock.tab_bar.hline_color = THEME.panel;
    dock.tab.active = tab(THEME.panel, THEME.text);
    dock.tab.active_with_kb_focus = tab(THEME.panel, THEME.accent);
    dock.tab.focused = tab(THEME.panel, THEME.text_strong);
    dock.tab.focused_with_kb_focus = tab(THEME.panel, THEME.accent);
    dock.tab.inactive = tab(THEME.chrome, THEME.text_weak);
    dock.tab.inactive_with_kb_focus = tab(THEME.chrome, THEME.accent);
    dock.tab.hovered = tab(THEME.raised, THEME.text_strong);
    dock.tab.tab_body.bg_fill = THEME.panel;
    dock.tab.tab_body.stroke = Stroke::NONE;
    dock.tab.tab_body.corner_radius = CornerRadius::ZERO;
    // Panels pad themselves, so that rows and the viewport can reach the edge.
    dock.tab.tab_body.inner_margin = Margin::ZERO;
    dock.overlay.selection_color = THEME.accent.gamma_multiply(0.3);
    dock
}

/// An icon with its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Badge {
    /// One of [`icon`].
    pub icon: &'static str,
    /// Its colour.
    pub color: Color32,
}

impl Badge {
    /// A node whose type, or prefab, is missing.
    pub const MISSING: Self = Self { icon: icon::SEAL_QUESTION, color: THEME.missing_type };
    /// An instance of a prefab, or a scene file.
    pub const PREFAB: Self = Self { icon: icon::PACKAGE, color: THEME.prefab };
    /// A component.
    pub const COMPONENT: Self = Self { icon: icon::PLUGS_CONNECTED, color: THEME.game_type };

    /// The badge of a node type that this build knows.
    pub fn of_type(key: &str) -> Self {
        let (icon, color) = match key {
            "Node" => (icon::CIRCLE_DASHED, THEME.text_weak),
            "Spatial" => (icon::ARROWS_OUT_CARDINAL, THEME.text_weak),
            "Camera" => (icon::VIDEO_CAMERA, THEME.camera),
            "Light" => (icon::LIGHTBULB, THEME.light),
            "Model" => (icon::CUBE, THEME.text),
            _ => (icon::PUZZLE_PIECE, THEME.game_type),
        };
        Self { icon, color }
    }

    /// The badge of a node: missing, an instance, or its type's.
    pub fn of_node(node: NodeRef) -> Self {
        match node.scene().catalog().node(&node.type_key()).filter(|_| node.missing_prefab().is_none()) {
            None => Self::MISSING,
            Some(_) if node.instance().is_some() && !node.is_inherited() => Self::PREFAB,
            Some(entry) => Self::of_type(&entry.key),
        }
    }

    /// The icon as text in its colour.
    pub fn text(self) -> egui::RichText {
        egui::RichText::new(self.icon).color(self.color).size(THEME.icon_size)
    }
}
