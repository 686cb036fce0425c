//! Moving the view: by mouse and keys, by command, and through a camera node.

use bevy_math::DVec3;
use egui::{Key, PointerButton, Rect, Response, Vec2};
use maquette_runtime::{CameraNode, SceneWorld};
use rustc_hash::FxHashMap;

use super::{
    View,
    orbit::Orbit,
    stage::{Poses, Stage, turn_of},
};
use crate::{NodeHandle, SceneId};

/// How far the wheel turns, in points, to double or halve a distance or a speed.
const POINTS_PER_DOUBLING: f32 = 180.0;
/// How much of the panel a whole scene is to fill, and a selection, which needs its surroundings too.
const WHOLE_SHARE: f64 = 0.95;
const SELECTION_SHARE: f64 = 0.65;
const ROOM_TO_BUILD: f64 = 8.0;

#[derive(Default)]
pub(super) struct Navigator {
    pub orbit: Orbit,
    /// The camera node that the view looks through.
    pub through: Option<NodeHandle>,
    /// Whether the right button is held, so that letters fly.
    pub is_flying: bool,
    /// How often the speed of flight was doubled.
    haste: f32,
    scene: Option<SceneId>,
    /// Where the view was in each scene that is not the current one.
    parked: FxHashMap<SceneId, Orbit>,
    /// Whether the view is still the one that it was given when its scene opened.
    pub is_untouched: bool,
}

impl Navigator {
    pub fn view(&self, stage: Stage, rect: Rect) -> View {
        self.camera_view(stage, rect).unwrap_or_else(|| self.orbit.view(rect))
    }

    fn camera_view(&self, stage: Stage, rect: Rect) -> Option<View> {
        let camera = self.through.filter(|camera| stage.scenes.contains(&camera.scene))?;
        let (node, lens) = (stage.cx.node(camera)?, stage.cx.world.get::<CameraNode>(stage.entity(camera)?)?);
        let eye = Some(node.world_affine().translation).filter(|eye| eye.is_finite())?;
        Some(View { eye, rotation: turn_of(node), lens: lens.clone(), rect })
    }

    /// Gives each scene a view of its own, which starts on the whole of it. Scenes that show together share one.
    pub fn follow_scene(&mut self, stage: Stage, rect: Rect, shows_all: bool) {
        self.through = self.through.filter(|_| self.camera_view(stage, rect).is_some());
        if stage.cx.active == self.scene {
            return;
        }
        let left = std::mem::replace(&mut self.scene, stage.cx.active);
        self.parked.extend(left.map(|scene| (scene, self.orbit)));
        self.parked.retain(|&scene, _| stage.cx.scene(scene).is_some());
        let parked = self.scene.and_then(|scene| self.parked.remove(&scene));
        if !shows_all || left.is_none() {
            (self.orbit, self.is_untouched) = (parked.unwrap_or_default(), parked.is_none());
            self.refit(stage, rect);
        }
    }

    /// Frames a scene that was just opened, unless the user has taken over.
    pub fn refit(&mut self, stage: Stage, rect: Rect) {
        if self.is_untouched
            && let Some(extent) = extent(stage, false).filter(|[least, greatest]| least != greatest)
        {
            self.orbit.frame(extent, rect, WHOLE_SHARE);
            // Around a small scene, leave room to build.
            self.orbit.distance = self.orbit.distance.max(ROOM_TO_BUILD);
        }
    }

    /// Frames the selection, or else all that is shown.
    pub fn frame(&mut self, stage: Stage, rect: Rect) {
        self.leave_camera(stage, rect);
        let of_selection = !stage.cx.selection.is_empty();
        self.orbit.frame(
            extent(stage, of_selection).unwrap_or_default(),
            rect,
            if of_selection { SELECTION_SHARE } else { WHOLE_SHARE },
        );
    }

    /// Looks along an axis; if the view already does, from the other end.
    pub fn look_from(&mut self, axis: usize, positive: bool) {
        let is_there = self.through.take().is_none() && self.orbit.axis() == Some((axis, positive));
        self.orbit.look_from(axis, positive != is_there);
    }

    /// Looks through the selected or the main camera, or goes back to where the view was. False if there is none.
    pub fn toggle_camera(&mut self, stage: Stage) -> bool {
        let cx = stage.cx;
        let selected = cx.selection.primary().filter(|&node| cx.node(node).is_some_and(|node| node.is_camera()));
        let main = || stage.handle(cx.world.scene(cx.active?)?.main_camera()?);
        let before = self.through;
        self.through = if before.is_some() { selected.filter(|_| selected != before) } else { selected.or_else(main) };
        before.or(self.through).is_some()
    }

    /// Goes on from where the camera node is. Moving the view never moves the node.
    fn leave_camera(&mut self, stage: Stage, rect: Rect) {
        if let Some(view) = self.camera_view(stage, rect) {
            self.orbit.adopt(&view);
        }
        self.through = None;
    }

    /// Follows the mouse and keys. `alt_drag` is whether the left button stands for the middle one.
    pub fn steer(&mut self, stage: Stage, response: &Response, alt_drag: bool) {
        let (rect, before) = (response.rect, self.orbit);
        let (shift, right_down, wheel, pinch, seconds, heading) = response.ctx.input(|input| {
            let axis = |less, more| f64::from(input.key_down(more)) - f64::from(input.key_down(less));
            let heading = DVec3::new(axis(Key::A, Key::D), axis(Key::Q, Key::E), axis(Key::W, Key::S));
            let (wheel, seconds) = (input.smooth_scroll_delta().y, input.stable_dt.min(0.1));
            (input.modifiers.shift, input.pointer.secondary_down(), wheel, input.zoom_delta(), seconds, heading)
        });
        self.is_flying = right_down && response.is_pointer_button_down_on();
        let circles = alt_drag || response.dragged_by(PointerButton::Middle);
        let drag = if circles || self.is_flying { response.drag_delta() } else { Vec2::ZERO };
        let heading = if self.is_flying { heading.normalize_or_zero() } else { DVec3::ZERO };
        let doublings = if response.contains_pointer() { wheel / POINTS_PER_DOUBLING + pinch.log2() } else { 0.0 };
        if drag != Vec2::ZERO || heading != DVec3::ZERO || doublings != 0.0 {
            self.leave_camera(stage, rect);
        }

        if self.is_flying {
            self.haste = (self.haste + doublings).clamp(-6.0, 6.0);
            let speed = self.orbit.distance.clamp(3.0, 200.0) * f64::from((self.haste + f32::from(shift) * 2.0).exp2());
            self.orbit.look(drag);
            self.orbit.fly(heading * speed * 0.6 * f64::from(seconds));
        } else if shift {
            self.orbit.pan(drag, rect);
        } else {
            self.orbit.circle(drag);
        }
        if doublings != 0.0 && !self.is_flying {
            let view = self.orbit.view(rect);
            let ray = view.ray(response.hover_pos().unwrap_or(rect.center()));
            let anchor = stage.cast(ray).map(|hit| hit.point).or_else(|| ray.meet(self.orbit.focus, view.forward()));
            self.orbit.zoom((-doublings).exp2().into(), anchor.unwrap_or(self.orbit.focus));
        }
        if self.orbit != before {
            self.is_untouched = false;
            response.ctx.request_repaint();
        }
    }
}

/// The box around the selection or all shown nodes: around what is drawn for them, or else around their origins.
fn extent(stage: Stage, of_selection: bool) -> Option<[DVec3; 2]> {
    let (mut poses, mut drawn, mut origins) = (Poses::default(), None, None);
    let grow = |all: &mut Option<[DVec3; 2]>, [least, greatest]: [DVec3; 2]| {
        if least.is_finite() && greatest.is_finite() {
            *all = Some(all.map_or([least, greatest], |[low, high]| [low.min(least), high.max(greatest)]));
        }
    };
    let mut visit = |handle: NodeHandle, node| match stage.bounds(handle) {
        Some(bounds) => grow(&mut drawn, bounds),
        None if drawn.is_none() => grow(&mut origins, [poses.position(handle.scene, node); 2]),
        None => {}
    };
    if of_selection {
        for (top, node) in stage.selected_tops() {
            node.subtree().for_each(|(node, _)| visit(NodeHandle::new(top.scene, node.key()), node));
        }
    } else {
        stage.nodes().for_each(|(handle, node)| visit(handle, node));
    }
    drawn.or(origins)
}
