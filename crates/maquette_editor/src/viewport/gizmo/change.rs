//! What a drag of the gizmo does to a node's pose.

use bevy_math::{DAffine3, DMat3, DVec3};
use maquette_document::{Pose, PoseLoss};

use super::{Frame, handles::AXIS_NAMES, snap};

/// All that a drag has done since it began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    None,
    /// By this much along each of the gizmo's axes.
    Move(DVec3),
    /// About an axis in world space, in degrees.
    Turn(DVec3, f64),
    /// By this factor along each of the gizmo's axes.
    Stretch(DVec3),
}

impl Change {
    /// This change, or `None` where it comes to nothing.
    pub fn simplified(self) -> Self {
        match self {
            Self::Move(DVec3::ZERO) | Self::Turn(_, 0.0) | Self::Stretch(DVec3::ONE) => Self::None,
            _ => self,
        }
    }

    /// What becomes of `pose`, under a parent with this place in the world.
    pub fn apply(self, frame: &Frame, parent: DAffine3, pose: Pose) -> (Pose, Option<PoseLoss>) {
        let axes = DMat3::from_cols(frame.axes[0], frame.axes[1], frame.axes[2]);
        let about_pivot = |map: DMat3| DAffine3::from_mat3_translation(map, frame.pivot - map * frame.pivot);
        match self {
            Self::None => (pose, None),
            Self::Move(by) => pose.changed_in_world(parent, DAffine3::from_translation(axes * by)),
            Self::Turn(axis, degrees) => {
                pose.changed_in_world(parent, about_pivot(DMat3::from_axis_angle(axis, degrees.to_radians())))
            }
            Self::Stretch(factors) => {
                // A pose cannot hold a shear, so each of the node's axes takes the factor of the nearest of the gizmo's.
                let own = axes.transpose() * parent.matrix3 * DMat3::from_quat(pose.rotation().as_dquat());
                let own_factors = DVec3::from_array([0, 1, 2].map(|axis| factors[own.col(axis).abs().max_position()]));
                let scale = [0, 1, 2].map(|axis| scaled(pose.scale[axis], own_factors[axis])).into();
                let from = parent.transform_point3(pose.position.as_dvec3());
                let to = about_pivot(axes * DMat3::from_diagonal(factors) * axes.transpose()).transform_point3(from);
                let (moved, loss) = pose.changed_in_world(parent, DAffine3::from_translation(to - from));
                (Pose { scale, ..moved }, loss)
            }
        }
    }

    /// The change in a few words, to show beside the pointer.
    pub fn caption(self) -> String {
        let number = |value: f64| format!("{}", snap::to(value, 1e-4) as f32);
        let parts = |values: DVec3, plain: f64, mark: &str| {
            let moved = (0..3).filter(|&axis| values[axis] != plain);
            moved
                .map(|axis| format!("{} {mark}{}", AXIS_NAMES[axis], number(values[axis])))
                .collect::<Vec<_>>()
                .join("   ")
        };
        match self {
            Self::None => "No change".to_owned(),
            Self::Move(by) => parts(by, 0.0, ""),
            Self::Turn(_, degrees) => format!("{}°", number(degrees)),
            Self::Stretch(factors) if factors == DVec3::splat(factors.x) => format!("×{}", number(factors.x)),
            Self::Stretch(factors) => parts(factors, 1.0, "×"),
        }
    }
}

/// The product to six digits: 0.1 × 3 is 0.3, whatever the bits of 0.1.
fn scaled(value: f32, factor: f64) -> f32 {
    let product = f64::from(value) * factor;
    let rounded = snap::to(product, 10f64.powf(product.abs().log10().floor() - 5.0)) as f32;
    if factor == 1.0 || !rounded.is_finite() { value } else { rounded }
}
