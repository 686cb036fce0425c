//! The 3D view's controls: its camera, picking, icons and gizmo. A [`Renderer`] supplies the picture behind them.

mod align;
mod gizmo;
mod guides;
mod icons;
mod landing;
mod navigator;
mod orbit;
mod pick;
mod renderer;
mod stage;
mod toolbar;
mod view;

use egui::{
    Align2, Color32, FontId, Key, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui, UiBuilder, WidgetInfo,
    WidgetType, pos2, vec2,
};
pub use renderer::{Hit, Renderer, Shot};
pub use view::{Ray, View};

use self::{
    gizmo::{Drag, Gizmo, Tool, snap::Steps},
    icons::Icons,
    navigator::Navigator,
    stage::Stage,
};
use crate::{
    Command, PanelContext, Request, SceneId,
    theme::{THEME, icon},
    widgets,
};

/// The panel that shows the open scenes in 3D.
#[derive(Default)]
pub struct Viewport {
    /// What the user chose in the toolbar.
    pub settings: Settings,
    renderer: Option<Box<dyn Renderer>>,
    navigator: Navigator,
    icons: Icons,
    gizmo: Gizmo,
    hold: Option<Hold>,
    /// The scenes that have selected nodes, at a revision of the selection.
    selected_scenes: (u64, Vec<SceneId>),
    revision: u64,
    has_new_shapes: bool,
    shot: Option<Shot>,
}

/// The choices in the Viewport's toolbar, to be kept from one run to the next.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Settings {
    tool: Tool,
    is_local: bool,
    is_snapping: bool,
    steps: Steps,
    shows_grid: bool,
    shows_icons: bool,
    has_work_light: bool,
    shows_all_scenes: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            is_local: false,
            is_snapping: false,
            steps: Steps::default(),
            shows_grid: true,
            shows_icons: true,
            has_work_light: true,
            shows_all_scenes: false,
        }
    }
}

/// What a drag with the left button is doing.
enum Hold {
    Gizmo(Box<Drag>),
    /// Selecting with a box, from this corner.
    Box(Pos2),
    /// Standing in for the middle button.
    Orbit,
}

impl Viewport {
    /// Gives the panel its picture, and the shapes to pick from.
    pub fn set_renderer(&mut self, renderer: impl Renderer + 'static) {
        self.renderer = Some(Box::new(renderer));
    }

    /// Tells the panel that models have loaded, so that it can fit a scene that was just opened into the view.
    pub fn shapes_arrived(&mut self) {
        self.has_new_shapes = true;
    }

    /// The picture that the panel wants, if it was drawn since this was last asked.
    pub fn take_shot(&mut self) -> Option<Shot> {
        self.shot.take()
    }

    /// Whether the keys are the panel's, so that shortcuts must rest: in flight, and in a drag.
    pub fn holds_keys(&self) -> bool {
        self.navigator.is_flying || self.hold.is_some()
    }

    /// Draws the panel, and turns its input into requests.
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let rect = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("viewport").max_rect(rect));
        ui.shrink_clip_rect(rect);
        ui.painter().rect_filled(rect, 0, THEME.backdrop);
        if cx.scenes.is_empty() {
            (self.hold, self.navigator) = (None, Navigator::default());
            return welcome(ui, cx);
        }
        let (scenes, renderer) = (self.shown_scenes(cx), self.renderer.take());
        let requests = self.show(ui, Stage { cx, renderer: renderer.as_deref(), scenes: &scenes }, rect);
        self.renderer = renderer;
        cx.requests.extend(requests);
    }

    /// The current scene and those with selected nodes, unless all are to show.
    fn shown_scenes(&mut self, cx: &PanelContext) -> Vec<SceneId> {
        let open = cx.scenes.iter().map(|&(scene, _)| scene);
        if self.selected_scenes.0 != cx.selection.revision() {
            let selected = open.clone().filter(|&scene| cx.selection.in_scene(scene).next().is_some());
            self.selected_scenes = (cx.selection.revision(), selected.collect());
        }
        let is_wanted = |scene: &SceneId| cx.active == Some(*scene) || self.selected_scenes.1.contains(scene);
        open.filter(|scene| self.settings.shows_all_scenes || is_wanted(scene)).collect()
    }

    fn show(&mut self, ui: &mut Ui, stage: Stage, rect: Rect) -> Vec<Request> {
        let response = ui.interact(rect, ui.id().with("view"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "3D view"));
        let mut requests = self.navigate(stage, &response);
        let view = match &self.hold {
            Some(Hold::Gizmo(drag)) => drag.view().clone(),
            _ => self.navigator.view(stage, rect),
        };
        for picture in stage.renderer.map(|renderer| renderer.pictures(stage.cx.world)).unwrap_or_default() {
            ui.painter().image(picture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }

        if !self.settings.shows_icons {
            self.icons.hide();
        } else if self.icons.update(stage, &view) {
            ui.ctx().request_repaint();
        }
        let is_free = response.contains_pointer() && !self.holds_keys() && ui.ctx().dragged_id().is_none();
        let pointer = ui.input(|input| input.pointer.hover_pos()).filter(|_| is_free);
        guides::paint(ui.painter(), stage, &view, self.navigator.through);
        self.icons.paint(ui, stage, pointer);
        requests.extend(self.interact(ui, stage, &view, &response));
        if !matches!(self.hold, Some(Hold::Gizmo(_))) {
            self.gizmo.paint(ui, stage, &view, (self.settings.tool, self.settings.is_local), pointer);
        }
        let step = self.steps(ui).map(|steps| steps.length);
        requests.extend(landing::receive(ui, &response, stage, (&view, &self.navigator.orbit), step));

        let through = self.navigator.through;
        if let Some(camera) = through.and_then(|camera| stage.cx.node(camera)) {
            let text = format!("Looking through {}", widgets::node_label(camera));
            caption(ui, rect.center_bottom() - vec2(0.0, THEME.padding.into()), Align2::CENTER_BOTTOM, &text);
        }
        toolbar::compass(ui, &view, &mut self.navigator);
        requests.extend(toolbar::tools(ui, stage.cx, &view, &mut self.settings, &mut self.navigator));
        self.shot = Some(Shot {
            view,
            through,
            scenes: stage.scenes.to_vec(),
            grid: self.settings.shows_grid.then(|| self.navigator.orbit.axis().map_or(1, |(axis, _)| axis)),
            work_light: self.settings.has_work_light,
        });
        requests
    }

    /// Moves the view as the commands, the mouse and the keys say.
    fn navigate(&mut self, stage: Stage, response: &Response) -> Vec<Request> {
        let (navigator, settings, rect) = (&mut self.navigator, &mut self.settings, response.rect);
        let is_edited = std::mem::replace(&mut self.revision, stage.cx.revision) != stage.cx.revision;
        navigator.is_untouched &= !is_edited && stage.cx.commands.is_empty() && !response.is_pointer_button_down_on();
        navigator.follow_scene(stage, rect, stage.scenes.len() > 1);
        if std::mem::take(&mut self.has_new_shapes) {
            navigator.refit(stage, rect);
        }
        let mut requests = Vec::new();
        for command in stage.cx.commands {
            match command {
                Command::MoveTool => settings.tool = Tool::Move,
                Command::RotateTool => settings.tool = Tool::Rotate,
                Command::ScaleTool => settings.tool = Tool::Scale,
                Command::ToggleLocal => settings.is_local ^= true,
                Command::ToggleSnap => settings.is_snapping ^= true,
                Command::FrameSelection => navigator.frame(stage, rect),
                Command::ViewRight => navigator.look_from(0, true),
                Command::ViewTop => navigator.look_from(1, true),
                Command::ViewFront => navigator.look_from(2, true),
                Command::LookThroughCamera if !navigator.toggle_camera(stage) => {
                    requests.push(Request::Warn("This scene has no camera to look through.".to_owned()));
                }
                _ => {}
            }
        }
        if response.drag_started_by(PointerButton::Primary) && response.ctx.input(|input| input.modifiers.alt) {
            self.hold = Some(Hold::Orbit);
        }
        if matches!(self.hold, None | Some(Hold::Orbit)) {
            navigator.steer(stage, response, self.hold.is_some());
        }
        requests
    }

    /// The steps to snap to. Holding Ctrl turns snapping on, or off.
    fn steps(&self, ui: &Ui) -> Option<Steps> {
        (self.settings.is_snapping != ui.input(|input| input.modifiers.command)).then_some(self.settings.steps)
    }

    /// Follows the left button: a click, or a drag of the gizmo or of a box.
    fn interact(&mut self, ui: &Ui, stage: Stage, view: &View, response: &Response) -> Vec<Request> {
        let (keys, origin, pointer, is_down, cancels) = ui.input(|input| {
            let pointer = &input.pointer;
            let cancels = input.key_pressed(Key::Escape) || pointer.secondary_pressed();
            (input.modifiers, pointer.press_origin(), pointer.interact_pos(), pointer.primary_down(), cancels)
        });
        if let Some(at) = pointer.filter(|_| response.clicked() && !keys.alt) {
            return pick::click(stage, view, &self.icons, at, keys);
        }
        if let Some(origin) = origin.filter(|_| self.hold.is_none() && response.drag_started_by(PointerButton::Primary))
        {
            let tool = (self.settings.tool, self.settings.is_local);
            let grabbed = self.gizmo.grab(stage, view, tool, origin);
            self.hold = Some(grabbed.map_or(Hold::Box(origin), |drag| Hold::Gizmo(Box::new(drag))));
        }
        let (steps, mut requests) = (self.steps(ui), Vec::new());
        match (&mut self.hold, pointer.filter(|_| !cancels)) {
            (Some(Hold::Gizmo(drag)), Some(pointer)) => {
                requests = drag.follow(pointer, steps);
                drag.paint(ui, pointer);
            }
            (Some(Hold::Box(corner)), Some(pointer)) => {
                let area = Rect::from_two_pos(*corner, pointer).intersect(view.rect);
                ui.painter().rect(area, 0, THEME.accent.gamma_multiply(0.15), (1.0, THEME.accent), StrokeKind::Inside);
                requests.extend((!is_down).then(|| pick::area(stage, view, self.settings.shows_icons, area, keys)));
            }
            _ => {}
        }
        if let Some(Hold::Gizmo(drag)) = self.hold.take_if(|_| cancels || !is_down) {
            requests.extend(if cancels { vec![Request::CancelGesture] } else { drag.finish() });
        }
        requests
    }
}

fn welcome(ui: &mut Ui, cx: &mut PanelContext) {
    let hint = "Start a scene, or double-click one in Assets.";
    widgets::empty_state(ui, icon::CUBE_TRANSPARENT, "Nothing to show yet", hint, |ui| {
        if widgets::primary_button(ui, "Start a scene").clicked() {
            cx.request(Command::NewScene);
        }
    });
}

/// A few words on a dark ground, with their `anchor` at `at`.
fn caption(ui: &Ui, at: Pos2, anchor: Align2, text: &str) {
    let (painter, margin) = (ui.painter(), vec2(6.0, 3.0));
    let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(THEME.font_size), THEME.text_strong);
    let ground = anchor.anchor_size(at, galley.size() + margin * 2.0);
    painter.rect_filled(ground, THEME.radius, THEME.chrome);
    painter.galley(ground.min + margin, galley, THEME.text_strong);
}
