//! The editor's own camera, which circles a point.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use bevy_math::{DQuat, DVec3, EulerRot};
use egui::{Rect, Vec2};
use maquette_runtime::CameraNode;

use super::{View, view::height_at};

const FOV: f32 = 50.0;
/// The least and greatest distance from the focus.
const REACH: [f64; 2] = [0.01, 1e6];
const RADIANS_PER_POINT: f64 = 0.006;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Orbit {
    pub focus: DVec3,
    pub distance: f64,
    yaw: f64,
    pitch: f64,
    pub is_orthographic: bool,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { focus: DVec3::ZERO, distance: 14.0, yaw: 0.6, pitch: -0.5, is_orthographic: false }
    }
}

impl Orbit {
    pub fn view(&self, rect: Rect) -> View {
        let mut lens =
            CameraNode { fov: FOV, near: (self.distance * 0.01).min(0.1) as f32, far: 1e7, ..Default::default() };
        if self.is_orthographic {
            // What is behind the eye shows too, since zooming in does not bring it nearer.
            let (size, depth) = (height_at(&lens, self.distance) as f32, (self.distance * 20.0).max(1000.0) as f32);
            lens = CameraNode { perspective: false, orthographic_size: size, near: -depth, far: depth, ..lens };
        }
        View { eye: self.eye(), rotation: self.rotation(), lens, rect }
    }

    fn rotation(&self) -> DQuat {
        DQuat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    fn eye(&self) -> DVec3 {
        self.focus + self.rotation() * DVec3::Z * self.distance
    }

    /// Goes to where another view is.
    pub fn adopt(&mut self, view: &View) {
        (self.yaw, self.pitch, _) = view.rotation.to_euler(EulerRot::YXZ);
        self.is_orthographic = false;
        self.focus = view.eye + view.forward() * self.distance;
    }

    /// Circles the focus, by a drag in points.
    pub fn circle(&mut self, drag: Vec2) {
        if drag != Vec2::ZERO {
            self.is_orthographic &= self.axis().is_none();
            self.yaw = (self.yaw - f64::from(drag.x) * RADIANS_PER_POINT) % TAU;
            self.pitch = (self.pitch - f64::from(drag.y) * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
        }
    }

    /// Turns the eye where it stands.
    pub fn look(&mut self, drag: Vec2) {
        let eye = self.eye();
        self.circle(drag * 0.6);
        self.focus += eye - self.eye();
    }

    /// Slides, so that the focus follows a drag.
    pub fn pan(&mut self, drag: Vec2, rect: Rect) {
        let unit = self.view(rect).unit_at(self.focus);
        self.focus += self.rotation() * DVec3::new((-drag.x).into(), drag.y.into(), 0.0) * unit;
    }

    /// Moves by `step` in the eye's own space, but for its Y, which is the world's.
    pub fn fly(&mut self, step: DVec3) {
        self.is_orthographic &= step == DVec3::ZERO;
        self.focus += self.rotation() * step.with_y(0.0) + DVec3::Y * step.y;
    }

    /// Multiplies the distance to `anchor`, which stays where it is on the screen, and takes its depth for the focus.
    pub fn zoom(&mut self, factor: f64, anchor: DVec3) {
        let back = self.rotation() * DVec3::Z;
        let depth = (self.eye() - anchor).dot(back);
        if !self.is_orthographic && (REACH[0]..REACH[1]).contains(&depth) {
            self.focus += back * (self.distance - depth);
            self.distance = depth;
        }
        let distance = (self.distance * factor).clamp(REACH[0], REACH[1]);
        self.focus = anchor.lerp(self.focus, distance / self.distance);
        self.distance = distance;
    }

    /// Fits a box into this share of the panel's width and height.
    pub fn frame(&mut self, [least, greatest]: [DVec3; 2], rect: Rect, share: f64) {
        let (half, turn) = ((greatest - least) / 2.0, self.rotation().conjugate());
        let rise = (f64::from(FOV).to_radians() / 2.0).tan() * share;
        let run = rise * f64::from(rect.aspect_ratio().clamp(0.2, 5.0));
        let corners = (0..8).map(|bits| turn * (half * DVec3::from_array([1, 2, 4].map(|bit| sign(bits & bit > 0)))));
        let depth = |corner: DVec3| if self.is_orthographic { 0.0 } else { corner.z };
        let needed =
            corners.map(|corner| (corner.x.abs() / run).max(corner.y.abs() / rise) + depth(corner)).fold(0.0, f64::max);
        self.focus = least + half;
        // A lone point has no size to fit.
        self.distance = if needed > 0.0 { needed.max(half.length() * 1.2).clamp(REACH[0], REACH[1]) } else { 8.0 };
    }

    /// Looks at the focus from the positive or negative end of an axis.
    pub fn look_from(&mut self, axis: usize, positive: bool) {
        (self.yaw, self.pitch) = match axis {
            0 => (FRAC_PI_2 * sign(positive), 0.0),
            1 => (0.0, -FRAC_PI_2 * sign(positive)),
            _ => (if positive { 0.0 } else { PI }, 0.0),
        };
        self.is_orthographic = true;
    }

    /// The axis that the view looks along, and whether from its positive end.
    pub fn axis(&self) -> Option<(usize, bool)> {
        let back = self.rotation() * DVec3::Z;
        let axis = back.abs().max_position();
        (self.is_orthographic && back[axis].abs() > 1.0 - 1e-9).then_some((axis, back[axis] > 0.0))
    }
}

pub(super) fn sign(positive: bool) -> f64 {
    if positive { 1.0 } else { -1.0 }
}
