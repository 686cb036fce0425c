//! What a click or a box selects.

use bevy_math::DVec3;
use egui::{Modifiers, Pos2, Rect};
use maquette_document::{Layout, NodeRef};
use rustc_hash::FxHashSet;

use super::{
    View,
    icons::{Icons, is_iconic},
    stage::{Poses, Stage},
};
use crate::{NodeHandle, Request, SceneId, SelectMode};

/// The nodes that clicks on `node` select in turn: its instance, and so on down to itself.
fn steps(scene: SceneId, node: NodeRef) -> Vec<NodeHandle> {
    let mut steps = vec![node];
    steps.extend(node.lineage().take_while(NodeRef::is_inherited).filter_map(|inner| inner.parent()));
    // The root of a variant is the whole scene, which nobody means by a click on a part of it.
    let is_whole = |top: &mut NodeRef| top.parent().is_none() && top.scene().document().layout() != Layout::List;
    steps.pop_if(|top| top.key() != node.key() && is_whole(top));
    steps.iter().rev().map(|step| NodeHandle::new(scene, step.key())).collect()
}

pub(super) fn click(stage: Stage, view: &View, icons: &Icons, at: Pos2, keys: Modifiers) -> Vec<Request> {
    let (cx, adds) = (stage.cx, keys.shift || keys.command);
    // An icon is aimed at, so it selects its very node. Where several lie in one place, clicks take them in turn.
    let (primary, mut pile) = (cx.selection.primary(), icons.at(at).collect::<Vec<_>>());
    let uppermost = pile.first().copied();
    pile.sort_by_key(|node| (node.scene, node.key));
    let next = pile.iter().position(|&node| !adds && Some(node) == primary).map(|index| pile[(index + 1) % pile.len()]);
    let icon = next.or(uppermost);
    let surface = || {
        let hit = stage.handle(stage.cast(view.ray(at))?.node)?;
        let steps = steps(hit.scene, cx.node(hit)?);
        let lineage = primary.filter(|primary| primary.scene == hit.scene).and_then(|primary| cx.node(primary));
        let entered: FxHashSet<_> = lineage.iter().flat_map(NodeRef::lineage).map(|node| node.key()).collect();
        let selected = steps.iter().find(|&&step| adds && cx.selection.contains(step));
        selected.or_else(|| steps.iter().find(|step| !entered.contains(&step.key))).or(steps.first()).copied()
    };
    let mode = if adds { SelectMode::Toggle } else { SelectMode::Replace };
    let node = icon.or_else(surface);
    let select = Request::Select { nodes: node.into_iter().collect(), mode };
    [select].into_iter().chain(node.map(Request::Reveal)).collect()
}

/// Selects what has its middle in `area`, but not what is far larger, such as the floor.
pub(super) fn area(stage: Stage, view: &View, with_icons: bool, area: Rect, keys: Modifiers) -> Request {
    let (mut poses, mut seen) = (Poses::default(), FxHashSet::default());
    let is_inside = |point: DVec3| view.project(point).is_some_and(|at| area.contains(at));
    let room = f64::from(area.size().length()) * 2.0;
    let caught = stage.nodes().filter(|&(handle, node)| match stage.bounds(handle) {
        Some([least, greatest]) => {
            let middle = least.midpoint(greatest);
            is_inside(middle) && least.distance(greatest) <= room * view.unit_at(middle)
        }
        None => with_icons && is_iconic(stage, handle) && is_inside(poses.position(handle.scene, node)),
    });
    let wholes = caught.map(|(handle, node)| if node.is_inherited() { steps(handle.scene, node)[0] } else { handle });
    let mode = match keys {
        Modifiers { command: true, .. } => SelectMode::Toggle,
        Modifiers { shift: true, .. } => SelectMode::Add,
        _ => SelectMode::Replace,
    };
    Request::Select { nodes: wholes.filter(|&node| seen.insert(node)).collect(), mode }
}
