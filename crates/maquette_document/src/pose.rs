//! The mathematics of poses: right-handed, Y up, angles in degrees.

use glam::{DAffine3, DMat3, DQuat, DVec3, EulerRot, Quat, Vec3};

use crate::json::ValueWriter;

/// A node's `transform`, relative to its parent, with its angles as they were typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Where the node is.
    pub position: Vec3,
    /// Degrees about X, then Y, then Z.
    pub euler: Vec3,
    /// The scale along each of the node's own axes.
    pub scale: Vec3,
}

/// What a pose could not keep when it moved to another parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PoseLoss {
    /// A parent is scaled to zero, so the local pose was kept in place of the one in world space.
    #[error("a parent is scaled to zero, so its pose in the world could not be kept")]
    Flattened,
    /// The position was kept, but the shape would need a shear.
    #[error("a parent is scaled unevenly, so it keeps its position but loses the shear that its shape needs")]
    Shear,
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Pose {
    /// At the parent's origin, unturned, at full size.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, euler: Vec3::ZERO, scale: Vec3::ONE };
    /// The members of a `transform`, in the order of [`Pose::parts`].
    pub const PARTS: [&str; 3] = ["position", "euler", "scale"];

    /// Position, angles and scale.
    #[inline]
    pub fn parts(&self) -> [Vec3; 3] {
        [self.position, self.euler, self.scale]
    }

    #[inline]
    pub(crate) fn parts_mut(&mut self) -> [&mut Vec3; 3] {
        [&mut self.position, &mut self.euler, &mut self.scale]
    }

    /// For each of [`Pose::parts`], whether any bit of it differs in `other`.
    #[inline]
    pub fn differing_parts(&self, other: &Pose) -> [bool; 3] {
        let bits = |pose: &Pose, part: usize| pose.parts()[part].to_array().map(f32::to_bits);
        [0, 1, 2].map(|part| bits(self, part) != bits(other, part))
    }

    /// The turn that the angles describe.
    #[inline]
    pub fn rotation(&self) -> Quat {
        if self.euler == Vec3::ZERO {
            return Quat::IDENTITY;
        }
        let [x, y, z] = self.euler.to_array().map(f32::to_radians);
        Quat::from_euler(EulerRot::ZYX, z, y, x)
    }

    fn precise_rotation(&self) -> DQuat {
        let [x, y, z] = self.euler.as_dvec3().to_array().map(f64::to_radians);
        DQuat::from_euler(EulerRot::ZYX, z, y, x)
    }

    /// The map from the node's space to its parent's.
    pub fn to_affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(
            self.scale.as_dvec3(),
            self.precise_rotation(),
            self.position.as_dvec3(),
        )
    }

    /// This pose with another turn. Of the angles that describe it, takes those nearest the present ones.
    pub fn with_rotation(self, rotation: Quat) -> Self {
        if rotation == self.rotation() { self } else { self.turned_to(rotation.as_dquat()) }
    }

    fn turned_to(self, rotation: DQuat) -> Self {
        let Some(rotation) = glam::DVec4::from(rotation).try_normalize().map(DQuat::from_vec4) else { return self };
        let now = if self.euler.is_finite() { self.euler.as_dvec3() } else { DVec3::ZERO };
        let mut angles = angles_of(DMat3::from_quat(rotation), now.x);
        let other = DVec3::new(angles.x + 180.0, 180.0 - angles.y, angles.z + 180.0);
        let near = |angles: DVec3| angles + ((now - angles) / 360.0).round() * 360.0;
        if near(other).distance_squared(now) + 1e-3 < near(angles).distance_squared(now) {
            angles = other;
        }
        Self { euler: tidy(near(angles), DVec3::splat(3e-5), self.euler), ..self }
    }

    /// The pose that looks under the parent `to` as this one does under `from`. Both are in world space.
    pub fn reparented(self, from: DAffine3, to: DAffine3) -> (Self, Option<PoseLoss>) {
        if from == to {
            return (self, None);
        }
        let inverse = to.inverse();
        let reach = from.translation.abs().max(to.translation.abs()).max_element();
        let size = inverse.matrix3.to_cols_array().into_iter().fold(0.0, |max: f64, x| max.max(x.abs()));
        self.mapped(inverse * from, reach * size)
    }

    /// This pose after `change`, which acts in world space; `parent` is in world space too.
    pub fn changed_in_world(self, parent: DAffine3, change: DAffine3) -> (Self, Option<PoseLoss>) {
        self.reparented(change * parent, parent)
    }

    /// Applies `map` in the parent's space. `reach` is the size of the numbers that it was computed from.
    fn mapped(self, map: DAffine3, reach: f64) -> (Self, Option<PoseLoss>) {
        let position = map.transform_point3(self.position.as_dvec3());
        if !position.as_vec3().is_finite() {
            return (self, Some(PoseLoss::Flattened));
        }
        let noise = reach.max(position.abs().max_element()) * f64::from(f32::EPSILON) / 2.0;
        let moved = Self { position: tidy(position, DVec3::splat(noise), self.position), ..self };
        if map.matrix3.abs_diff_eq(DMat3::IDENTITY, 1e-9) {
            return (moved, None);
        }

        let old_axes = DMat3::from_quat(self.precise_rotation());
        let axes = map.matrix3 * old_axes;
        let mut stretch = DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        if axes.determinant() < 0.0 {
            // One axis must flip: the one that is turned furthest round.
            let agreement = DVec3::from_array([0, 1, 2].map(|i| axes.col(i).dot(old_axes.col(i)))) / stretch;
            stretch[agreement.min_position()] *= -1.0;
        }
        let [x, y, z] = [0, 1, 2].map(|i| axes.col(i) / stretch[i]);
        let scale = self.scale.as_dvec3() * stretch;
        let Some(normal) = x.cross(y).try_normalize().filter(|_| z.is_finite() && scale.as_vec3().is_finite()) else {
            return (moved, Some(PoseLoss::Flattened));
        };
        let sheared = [x.dot(y), y.dot(z), z.dot(x)].iter().any(|dot| dot.abs() > 1e-5);
        let turned = moved.turned_to(DQuat::from_mat3(&DMat3::from_cols(x, normal.cross(x), normal)));
        let scale = tidy(scale, scale.abs() * f64::from(f32::EPSILON), self.scale);
        (Self { scale, ..turned }, sheared.then_some(PoseLoss::Shear))
    }

    /// Writes the parts that differ from the identity's.
    pub fn write(&self, out: ValueWriter) {
        let mut object = out.object();
        for ((name, part), identity) in Self::PARTS.iter().zip(self.parts()).zip(Self::IDENTITY.parts()) {
            if part.to_array().map(f32::to_bits) != identity.to_array().map(f32::to_bits) {
                object.member(name).floats(&part.to_array());
            }
        }
    }
}

/// The angles of a turn. Looking straight along Y leaves one of them free: `x` then stays `free_x`.
fn angles_of(axes: DMat3, free_x: f64) -> DVec3 {
    let level = axes.x_axis.truncate().length_squared().sqrt();
    if level < 1e-6 {
        let rest = axes * DMat3::from_rotation_x(-free_x.to_radians());
        return DVec3::new(free_x, 90f64.copysign(-axes.x_axis.z), (-rest.y_axis.x).atan2(rest.y_axis.y).to_degrees());
    }
    let radians =
        [axes.y_axis.z.atan2(axes.z_axis.z), (-axes.x_axis.z).atan2(level), axes.x_axis.y.atan2(axes.x_axis.x)];
    DVec3::from_array(radians.map(f64::to_degrees))
}

/// Within `noise` of each value, takes the old number, else one with few decimals: 0.1, not 0.10000038.
fn tidy(values: DVec3, noise: DVec3, old: Vec3) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|i| {
        let round = [1.0, 1e1, 1e2, 1e3, 1e4].map(|unit| (values[i] * unit).round() / unit + 0.0);
        let mut candidates = [f64::from(old[i])].into_iter().chain(round);
        candidates.find(|near| (near - values[i]).abs() <= noise[i]).unwrap_or(values[i]) as f32
    }))
}
