//! The steps in which the gizmo goes.

use bevy_math::DVec3;

use crate::viewport::View;

/// One step of each tool: a length, degrees, and a share of the size.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Steps {
    pub length: f64,
    pub degrees: f64,
    pub scale: f64,
}

impl Default for Steps {
    fn default() -> Self {
        Self { length: 0.5, degrees: 15.0, scale: 0.25 }
    }
}

impl Steps {
    /// Steps too small to see, which keep the numbers of a free drag short.
    pub fn fine(view: &View, at: DVec3) -> Self {
        Self { length: fine_step(view, at), degrees: 0.1, scale: 0.01 }
    }
}

/// The largest power of ten that takes no more than a point of the screen.
pub fn fine_step(view: &View, at: DVec3) -> f64 {
    10f64.powf(view.unit_at(at).log10().floor())
}

/// The nearest multiple of `step`.
pub fn to(value: f64, step: f64) -> f64 {
    (value / step).round() * step + 0.0
}
