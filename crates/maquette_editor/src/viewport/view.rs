//! Between the world and the screen.

use bevy_math::{DQuat, DVec3};
use egui::{Pos2, Rect, vec2};
use maquette_runtime::CameraNode;

/// Where the Viewport looks from, and the part of the screen that it fills.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The eye, in world space.
    pub eye: DVec3,
    /// The eye's turn. It looks along its -Z.
    pub rotation: DQuat,
    /// The projection.
    pub lens: CameraNode,
    /// The panel, in points.
    pub rect: Rect,
}

/// A half-line in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Where it heads, with a length of one.
    pub direction: DVec3,
}

impl Ray {
    /// The point at `distance` from the origin.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the plane through `point`, unless it runs beside it or away from it.
    pub(super) fn meet(&self, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let slope = self.direction.dot(normal);
        let distance = (point - self.origin).dot(normal) / slope;
        (slope.abs() > 1e-3 && distance >= 0.0).then(|| self.at(distance))
    }
}

impl View {
    /// Where a point shows, unless it is behind the eye. The result may lie outside the panel.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let seen = self.seen(point);
        (-seen.z >= self.near()).then(|| self.flatten(seen)).filter(|at| at.is_finite())
    }

    /// All that shows at one place of the screen.
    pub fn ray(&self, at: Pos2) -> Ray {
        let offset = at - self.rect.center();
        let across = DVec3::new(offset.x.into(), (-offset.y).into(), 0.0);
        let at_depth = |depth: f64| across * self.unit_at_depth(depth) - DVec3::Z * depth;
        let direction = if self.lens.perspective { at_depth(1.0).normalize() } else { DVec3::NEG_Z };
        Ray { origin: self.eye + self.rotation * at_depth(self.near()), direction: self.rotation * direction }
    }

    /// The direction in which the eye looks.
    pub fn forward(&self) -> DVec3 {
        self.rotation * DVec3::NEG_Z
    }

    /// The direction from a point back along the ray that shows it.
    pub(super) fn toward_eye(&self, point: DVec3) -> DVec3 {
        if self.lens.perspective { (self.eye - point).normalize_or(-self.forward()) } else { -self.forward() }
    }

    /// How far in front of the eye a point is.
    pub(super) fn depth(&self, point: DVec3) -> f64 {
        (point - self.eye).dot(self.forward())
    }

    /// The length in the world that takes one point of the screen, at `point`.
    pub(super) fn unit_at(&self, point: DVec3) -> f64 {
        self.unit_at_depth(self.depth(point).max(self.near()))
    }

    /// The part of a line that is in front of the eye.
    pub(super) fn segment(&self, from: DVec3, to: DVec3) -> Option<[Pos2; 2]> {
        let (from, to, near) = (self.seen(from), self.seen(to), -self.near());
        let clip = |end: DVec3, other: DVec3| {
            if end.z > near { end.lerp(other, (near - end.z) / (other.z - end.z)) } else { end }
        };
        let ends = (from.z.min(to.z) < near).then(|| [clip(from, to), clip(to, from)].map(|end| self.flatten(end)));
        ends.filter(|ends| ends.iter().all(|end| end.is_finite()))
    }

    fn near(&self) -> f64 {
        f64::from(self.lens.near).max(if self.lens.perspective { 1e-4 } else { -1e12 })
    }

    fn seen(&self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.eye)
    }

    fn flatten(&self, seen: DVec3) -> Pos2 {
        let at = seen / self.unit_at_depth(-seen.z);
        self.rect.center() + vec2(at.x as f32, -at.y as f32)
    }

    fn unit_at_depth(&self, depth: f64) -> f64 {
        height_at(&self.lens, depth) / f64::from(self.rect.height().max(1.0))
    }
}

/// The height of what a lens takes in, at `depth`.
pub(super) fn height_at(lens: &CameraNode, depth: f64) -> f64 {
    if lens.perspective {
        2.0 * depth * (f64::from(lens.fov.clamp(0.1, 179.0)).to_radians() / 2.0).tan()
    } else {
        f64::from(lens.orthographic_size).max(1e-4)
    }
}
