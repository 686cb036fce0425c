//! Icons for the nodes that draw nothing: lights, cameras, empty nodes and the game's own types.

use std::any::TypeId;

use bevy_ecs::{archetype::Archetype, entity_disabling::Disabled, hierarchy::Children, world::World};
use bevy_math::DVec3;
use egui::{Align2, FontId, Pos2, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType};
use maquette_runtime::{EmptyNode, ModelNode, SpatialNode};

use super::{
    View,
    stage::{Poses, Stage},
};
use crate::{
    NodeHandle, SceneId,
    theme::{Badge, THEME},
    widgets::node_label,
};

/// More icons than this would hide the scene, so only the nearest show.
const MOST_SHOWN: usize = 150;
/// How many nodes one frame looks at, so that no edit costs more in a larger scene.
const SURVEYED_PER_FRAME: usize = 1024;
const RADIUS: f32 = 11.0;
/// Icons shrink with distance like a ball of this radius in the world, down to this radius in points.
const FAR_RADII: (f64, f32) = (0.4, 7.5);

#[derive(Default)]
pub(super) struct Icons {
    /// Every node that has an icon, with its place at the last whole survey.
    known: Vec<(NodeHandle, DVec3)>,
    survey: Option<Survey>,
    /// The revision and scenes at which the latest survey began.
    surveyed: Option<(u64, Vec<SceneId>)>,
    /// The nearest of `known` in a view.
    nearest: Option<(View, Vec<NodeHandle>)>,
    /// What is on the screen now with its radius, the nearest last.
    shown: Vec<(NodeHandle, Pos2, f32)>,
}

/// A walk over the world's entities that is spread over frames.
#[derive(Default)]
struct Survey {
    found: Vec<(NodeHandle, DVec3)>,
    poses: Poses,
    visited: usize,
    archetype: usize,
    row: usize,
}

impl Survey {
    /// Goes on for one frame, and tells whether that was all.
    fn advance(&mut self, stage: Stage) -> bool {
        let (world, limit) = (stage.cx.world, self.work() + SURVEYED_PER_FRAME);
        for archetype in world.archetypes().iter().skip(self.archetype) {
            let rest =
                archetype.entities().get(self.row..).filter(|rest| !rest.is_empty() && has_icon(world, archetype));
            for entity in rest.unwrap_or_default() {
                if self.work() >= limit {
                    return false;
                }
                let place = |node: NodeHandle| Some((node, self.poses.position(node.scene, stage.cx.node(node)?)));
                self.found.extend(stage.handle(entity.id()).and_then(place));
                (self.row, self.visited) = (self.row + 1, self.visited + 1);
            }
            (self.archetype, self.row) = (self.archetype + 1, 0);
        }
        true
    }

    /// The nodes looked at so far. In a deep scene most are ancestors.
    fn work(&self) -> usize {
        self.visited + self.poses.ancestors_known()
    }
}

/// Models show as themselves, and a node that only groups others shows as those.
fn has_icon(world: &World, archetype: &Archetype) -> bool {
    let has = |component| world.components().get_id(component).is_some_and(|id| archetype.contains(id));
    let is_plain = has(TypeId::of::<EmptyNode>()) || has(TypeId::of::<SpatialNode>());
    let is_group = is_plain && has(TypeId::of::<Children>());
    has(TypeId::of::<SceneId>()) && !(is_group || has(TypeId::of::<ModelNode>()) || has(TypeId::of::<Disabled>()))
}

/// Whether a node is of a kind that has an icon, be it among the nearest or not.
pub(super) fn is_iconic(stage: Stage, node: NodeHandle) -> bool {
    let entity = stage.entity(node).and_then(|entity| stage.cx.world.get_entity(entity).ok());
    entity.is_some_and(|entity| has_icon(stage.cx.world, entity.archetype()))
}

impl Icons {
    /// Finds the icons that are in view. Returns whether more frames are needed to find them all.
    pub fn update(&mut self, stage: Stage, view: &View) -> bool {
        let (mut poses, now) = (Poses::default(), Some((stage.cx.revision, stage.scenes.to_vec())));
        if self.survey.is_none() && self.surveyed != now {
            self.survey = Some(Survey::default());
            self.surveyed.clone_from(&now);
        }
        if let Some(survey) = self.survey.take_if(|survey| survey.advance(stage)) {
            (self.known, self.nearest) = (survey.found, None);
        }
        self.nearest.take_if(|(old, _)| old != view);
        let (_, nearest) = self.nearest.get_or_insert_with(|| (view.clone(), nearest(&self.known, view)));

        // The survey may lag, so the primary node does not wait for it, and all places are taken afresh.
        let primary = stage.cx.selection.primary();
        let nodes = nearest.iter().copied().filter(|&node| Some(node) != primary).chain(primary);
        let nodes = nodes.filter(|&node| stage.scenes.contains(&node.scene) && is_iconic(stage, node));
        self.shown = nodes
            .filter_map(|node| {
                let place = poses.position(node.scene, stage.cx.node(node)?);
                Some((
                    node,
                    view.project(place)?,
                    ((FAR_RADII.0 / view.unit_at(place)) as f32).clamp(FAR_RADII.1, RADIUS),
                ))
            })
            .collect();
        self.survey.is_some() || self.surveyed != now
    }

    pub fn hide(&mut self) {
        self.shown.clear();
    }

    /// The nodes whose icons lie at a place, the uppermost first.
    pub fn at(&self, place: Pos2) -> impl Iterator<Item = NodeHandle> {
        self.shown.iter().rev().filter(move |(_, at, radius)| at.distance(place) <= *radius).map(|&(node, ..)| node)
    }

    pub fn paint(&self, ui: &Ui, stage: Stage, pointer: Option<Pos2>) {
        let hovered = pointer.and_then(|pointer| self.at(pointer).next());
        for &(handle, at, radius) in &self.shown {
            let Some(node) = stage.cx.node(handle) else { continue };
            let (badge, is_hovered) = (Badge::of_node(node), hovered == Some(handle));
            let edge = if stage.cx.selection.contains(handle) { Stroke::new(1.5, THEME.outline) } else { Stroke::NONE };
            ui.painter().circle(at, radius, if is_hovered { THEME.hover } else { THEME.panel }, edge);
            let font = FontId::proportional((radius * 1.3).round());
            ui.painter().text(at, Align2::CENTER_CENTER, badge.icon, font, badge.color);

            let spot = Rect::from_center_size(at, Vec2::splat(radius * 2.0));
            let response = ui.interact(spot, ui.id().with(handle), Sense::hover());
            response
                .widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Icon of {}", node_label(node))));
            // The gizmo stands where the name of a selected node would.
            if is_hovered && edge.is_empty() {
                super::caption(ui, at + Vec2::X * (radius + THEME.gap), Align2::LEFT_CENTER, &node_label(node));
            }
        }
    }
}

/// The nearest nodes that are in view, the nearest of all last.
fn nearest(known: &[(NodeHandle, DVec3)], view: &View) -> Vec<NodeHandle> {
    let room = view.rect.expand(RADIUS);
    let in_view = known.iter().filter(|(_, place)| view.project(*place).is_some_and(|at| room.contains(at)));
    let mut in_view: Vec<_> = in_view.map(|&(node, place)| (view.eye.distance_squared(place), node)).collect();
    if in_view.len() > MOST_SHOWN {
        in_view.select_nth_unstable_by(MOST_SHOWN, |a, b| a.0.total_cmp(&b.0));
        in_view.truncate(MOST_SHOWN);
    }
    in_view.sort_by(|a, b| b.0.total_cmp(&a.0));
    in_view.into_iter().map(|(_, node)| node).collect()
}
