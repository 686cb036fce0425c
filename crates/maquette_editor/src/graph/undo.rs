//! Undo and redo. Each scene has its own steps, but one that changed several scenes is turned in all of them.

use bevy_ecs::world::World;
use maquette_document::{Changes, History, NodeKey, Resolved};
use maquette_runtime::SceneId;
use rustc_hash::FxHashSet;

use super::{GraphError, SceneGraph, resolved};

/// The steps that one gesture left: each scene, with the state of its history after it.
pub(super) type Tie = Vec<(SceneId, u64)>;

impl SceneGraph {
    /// Notes that the latest steps of these scenes belong together.
    pub(super) fn tie_steps(&mut self, scenes: &[SceneId]) {
        if scenes.len() > 1 {
            let tie =
                scenes.iter().filter_map(|&scene| Some((scene, self.scene_node(scene)?.history.state()))).collect();
            self.ties.push(tie);
        }
    }

    /// Forgets a scene's part in them, since its history is gone.
    pub(super) fn untie(&mut self, scene: SceneId) {
        self.ties.iter_mut().for_each(|tie| tie.retain(|&(own, _)| own != scene));
    }

    /// The steps of other scenes that belong with the latest of `scene`.
    fn tied_to(&self, scene: SceneId) -> Result<Tie, GraphError> {
        let step = (scene, self.scene(scene)?.history.state());
        Ok(self
            .ties
            .iter()
            .rfind(|tie| tie.contains(&step))
            .into_iter()
            .flatten()
            .copied()
            .filter(|&own| own != step)
            .collect())
    }

    /// Takes back a scene's latest step, and gives its label. Nodes that come back become the selection.
    ///
    /// What the same gesture did to other scenes goes too, unless they have later steps.
    pub fn undo(&mut self, world: &mut World, scene: SceneId) -> Result<Option<String>, GraphError> {
        self.end_gesture(world);
        let others = self.tied_to(scene)?;
        let label = self.turn(world, scene, History::undo)?;
        for (other, state) in others {
            let node = self.scene(other)?;
            if node.history.state() == state {
                self.turn(world, other, History::undo)?;
            } else if node.history.state() > state {
                let note = format!("{} has later steps, so its part of this one is not undone.", node.name());
                self.notes.push(note);
            }
        }
        self.active = Some(scene);
        self.share_prefabs(world);
        Ok(label)
    }

    /// Takes again the step that was last undone, in every scene that it changed, and gives its label.
    pub fn redo(&mut self, world: &mut World, scene: SceneId) -> Result<Option<String>, GraphError> {
        self.end_gesture(world);
        let label = self.turn(world, scene, History::redo)?;
        for (other, state) in self.tied_to(scene)?.into_iter().filter(|_| label.is_some()) {
            let has_turned =
                self.scene(other)?.history.state() < state && self.turn(world, other, History::redo)?.is_some();
            if has_turned && self.scene(other)?.history.state() != state {
                self.turn(world, other, History::undo)?;
            }
        }
        self.active = Some(scene);
        self.share_prefabs(world);
        Ok(label)
    }

    fn turn(
        &mut self,
        world: &mut World,
        scene: SceneId,
        turn: for<'a> fn(&'a mut History, &mut Resolved) -> Option<&'a str>,
    ) -> Result<Option<String>, GraphError> {
        let (label, Changes { added, .. }) =
            self.change(world, scene, |history, data| turn(history, data).map(String::from))?;
        let (data, all) = (resolved(world, scene)?, added.iter().collect::<FxHashSet<_>>());
        let is_top =
            |key: &NodeKey| data.node(*key).and_then(|node| node.parent()).is_none_or(|up| !all.contains(&up.key()));
        let tops = added.iter().copied().filter(is_top).collect();
        self.select_new(world, scene, tops);
        Ok(label)
    }
}
