//! Lines that show what a selected camera sees, and where a selected light reaches.

use std::f64::consts::TAU;

use bevy_math::DVec3;
use egui::{Painter, Stroke};
use maquette_runtime::{CameraNode, LightNode};

use super::{
    View,
    stage::{Stage, turn_of},
    view::height_at,
};
use crate::{NodeHandle, theme::THEME};

/// Only the nodes that were selected last get guides.
const MOST_GUIDED: usize = 16;

/// Draws lines that are given in world space.
pub(super) struct Pen<'a> {
    pub painter: &'a Painter,
    pub view: &'a View,
    pub stroke: Stroke,
}

impl Pen<'_> {
    pub fn line(&self, from: DVec3, to: DVec3) {
        if let Some(ends) = self.view.segment(from, to) {
            self.painter.line_segment(ends, self.stroke);
        }
    }

    pub fn circle(&self, center: DVec3, normal: DVec3, radius: f64) {
        let points: Vec<_> = circle(normal).map(|point| center + point * radius).collect();
        points.windows(2).for_each(|pair| self.line(pair[0], pair[1]));
    }
}

/// Points on the unit circle around `normal`. The last is the first again.
pub(super) fn circle(normal: DVec3) -> impl Iterator<Item = DVec3> {
    const SIDES: u8 = 64;
    let (x, y) = normal.any_orthonormal_pair();
    (0..=SIDES)
        .map(|side| (f64::from(side) / f64::from(SIDES) * TAU).sin_cos())
        .map(move |(sin, cos)| x * cos + y * sin)
}

pub(super) fn paint(painter: &Painter, stage: Stage, view: &View, through: Option<NodeHandle>) {
    let latest = stage.cx.selection.nodes().iter().rev().take(MOST_GUIDED).filter(|&&node| Some(node) != through);
    for (entity, node) in latest.filter_map(|&node| stage.entity(node).zip(stage.cx.node(node))) {
        let pen = |color: egui::Color32| Pen { painter, view, stroke: Stroke::new(1.5, color) };
        let pose = || (node.world_affine().translation, DVec3::AXES.map(|axis| turn_of(node) * axis));
        if let Some(lens) = stage.cx.world.get::<CameraNode>(entity) {
            frustum(&pen(THEME.camera), pose(), lens);
        } else if let Some(light) = stage.cx.world.get::<LightNode>(entity) {
            reach(&pen(THEME.light), pose(), light);
        }
    }
}

fn frustum(pen: &Pen, (eye, [x, y, z]): (DVec3, [DVec3; 3]), lens: &CameraNode) {
    let corners = |depth: f64| {
        let (middle, half) = (eye - z * depth, height_at(lens, depth) / 2.0);
        let aspect = f64::from(pen.view.rect.aspect_ratio());
        [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|(u, v)| middle + (x * u * aspect + y * v) * half)
    };
    let (near, far) = (corners(0.0), corners(pen.view.unit_at(eye) * 130.0));
    for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        pen.line(near[this], far[this]);
        [near, far].iter().for_each(|side| pen.line(side[this], side[next]));
    }
    // A roof shows which way is up.
    let peak = far[0].midpoint(far[1]) + (far[0] - far[3]) * 0.2;
    [0.35, 0.65].into_iter().for_each(|part| pen.line(far[0].lerp(far[1], part), peak));
}

fn reach(pen: &Pen, (origin, [x, y, z]): (DVec3, [DVec3; 3]), light: &LightNode) {
    match light {
        LightNode::Ambient(_) => {}
        LightNode::Directional(_) => {
            let radius = pen.view.unit_at(origin) * 22.0;
            pen.circle(origin, z, radius);
            for start in [x, y, -x, -y].map(|side| origin + side * radius) {
                pen.line(start, start + z * radius * 6.0);
            }
        }
        LightNode::Point(props) => {
            DVec3::AXES.into_iter().for_each(|axis| pen.circle(origin, axis, props.range.into()))
        }
        LightNode::Spot(props) => {
            let (range, (sin, cos)) = (f64::from(props.range), f64::from(props.spot_angle).sin_cos());
            let end = origin + z * range * cos;
            pen.circle(end, z, range * sin);
            [x, y, -x, -y].into_iter().for_each(|side| pen.line(origin, end + side * range * sin));
        }
    }
}
