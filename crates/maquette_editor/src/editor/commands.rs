//! What each command does.

use bevy_ecs::world::World;
use egui::Context;
use maquette_document::{Clip, Edit, EditError, FieldPath, Place};

use super::Editor;
use crate::{
    Command, GraphError, NodeHandle, SceneGraph, SceneId, SelectMode,
    action::{Action, PathUse, Step},
    graph::{counted, is_missing, node_ref, resolved},
    shell::{Dialog, Dock, Layout, Picker, Tab, add_entries, palette_entries},
};

impl Editor {
    /// Runs a command, if it is enabled.
    pub(super) fn run(&mut self, ctx: &Context, world: &mut World, command: Command) -> Result<(), GraphError> {
        if !self.with_view(world, |view| view.can_run(command)) {
            return Ok(());
        }
        self.graph.end_gesture(world);
        self.commands.push(command);
        let mut browse = |title, is_folder: bool, then| {
            let start = self
                .project()
                .and_then(|project| if is_folder { project.root().parent() } else { Some(project.asset_root()) });
            self.dialogs.push_back(Dialog::files(title, start.map(Into::into), is_folder, then));
        };
        match command {
            Command::OpenScene => browse("Open scene", false, Action::OpenFile),
            Command::NewProject => {
                browse("Choose the new project's folder", true, |folder| Action::Leave(Step::NewProject(folder)))
            }
            Command::OpenProject => browse("Open project", true, |folder| Action::Leave(Step::OpenProject(folder))),
            Command::NewScene => _ = self.graph.new_scene(world)?,
            Command::Quit => self.leave(world, Step::Quit),
            Command::ResetLayout => self.dock = Dock::new(&Layout::default()),
            Command::Palette => {
                let entries = self.with_view(world, |view| palette_entries(ctx, view, self.assets.files()));
                self.dialogs.push_back(Dialog::Picker(Picker::new("Search commands and scenes", entries)));
            }
            Command::Stop => self.game.stop(),
            Command::RefreshAssets => {
                self.workspace.iter().for_each(|workspace| workspace.watcher.list());
                self.checks.start_over();
            }
            _ => return self.graph.active().map_or(Ok(()), |scene| self.run_on_scene(ctx, world, command, scene)),
        }
        Ok(())
    }

    fn run_on_scene(
        &mut self,
        ctx: &Context,
        world: &mut World,
        command: Command,
        scene: SceneId,
    ) -> Result<(), GraphError> {
        match command {
            Command::Save => self.save(world, scene),
            Command::SaveAs => self.ask_path(world, PathUse::SaveAs(scene, None)),
            Command::SaveAll => self.save_and_take(world, Step::SaveAll),
            Command::Play => self.save_and_take(world, Step::Play(scene)),
            Command::CloseScene => self.leave(world, Step::Close(scene)),
            Command::ReloadScene => {
                self.finish_writes(world);
                self.graph.reload(world, scene)?;
                self.withdraw_failures(scene);
            }
            Command::Undo => {
                self.notices.status = format!("Undid {}", self.graph.undo(world, scene)?.unwrap_or_default())
            }
            Command::Redo => {
                self.notices.status = format!("Redid {}", self.graph.redo(world, scene)?.unwrap_or_default())
            }
            Command::Paste | Command::PasteAsChild => self.paste(world, scene, command == Command::PasteAsChild)?,
            Command::SelectAll => self.graph.select(self.graph.found(world, scene), SelectMode::Replace),
            Command::Find => self.dock.show(Tab::Hierarchy),
            Command::AddNode => {
                let entries = add_entries(resolved(world, scene)?.catalog(), self.assets.files());
                self.dialogs.push_back(Dialog::Picker(Picker::new("Search types, shapes and scenes", entries)));
            }
            Command::ExpandAll => self.graph.set_all_expanded(world, scene, None, true),
            Command::CollapseAll => {
                self.graph.set_all_expanded(world, scene, None, false);
                let mut roots = resolved(world, scene)?.roots().map(|root| NodeHandle::new(scene, root.key()));
                self.graph.set_expanded(world, roots.next().filter(|_| roots.next().is_none()), true);
            }
            _ => {
                return self
                    .graph
                    .selection()
                    .primary()
                    .map_or(Ok(()), |node| self.run_on_nodes(ctx, world, command, node));
            }
        }
        Ok(())
    }

    fn run_on_nodes(
        &mut self,
        ctx: &Context,
        world: &mut World,
        command: Command,
        primary: NodeHandle,
    ) -> Result<(), GraphError> {
        let nodes = self.graph.selection().nodes().to_vec();
        match command {
            Command::Copy | Command::Cut => {
                let nodes: Vec<_> = self.graph.selection().in_scene(primary.scene).collect();
                let tops = SceneGraph::topmost(world, &nodes);
                let clip = resolved(world, primary.scene)?.copy(tops.iter().map(|node| node.key));
                if command == Command::Cut {
                    self.graph.edit_each(world, &tops, "Cut", |node| Edit::remove(node))?;
                } else {
                    self.notices.status = format!("Copied {}", counted(clip.len(), "node"));
                }
                ctx.copy_text(self.copied.insert(clip.to_string()).clone());
            }
            Command::Duplicate => self.graph.duplicate(world, &nodes)?,
            Command::Delete => self.graph.remove_entities(world, &nodes)?,
            Command::SelectNone => self.graph.select([], SelectMode::Replace),
            Command::Rename => {
                self.dock.show(Tab::Hierarchy);
                self.graph.reveal(world, primary);
                self.hierarchy.rename(primary, node_ref(world, primary)?.name().unwrap_or_default().into_owned());
            }
            Command::Group => _ = self.graph.group(world, primary.scene, &nodes)?,
            Command::ToggleEnabled => {
                let enabled = !node_ref(world, primary)?.enabled();
                self.graph.edit_each(world, &nodes, if enabled { "Enable" } else { "Disable" }, |node| {
                    Edit::enable(node, enabled)
                })?;
            }
            Command::ReplaceWithSpatial => {
                // Among missing types, a node that is sound is selected by accident.
                let is_lost = |node: &NodeHandle| node_ref(world, *node).is_ok_and(is_missing);
                let missing: Vec<_> = nodes.iter().copied().filter(is_lost).collect();
                let nodes = if missing.is_empty() { nodes } else { missing };
                self.graph.edit_each(world, &nodes, "Replace", |node| Edit::replace_with_spatial(node))?;
            }
            Command::MakePrefab => self.ask_path(world, PathUse::MakePrefab),
            Command::OpenPrefab => self.open_prefab(world, primary)?,
            Command::ApplyOverrides => self.apply_to_prefab(world, primary, None)?,
            Command::RevertOverrides => {
                let inside: Vec<_> = nodes
                    .into_iter()
                    .filter(|&node| node_ref(world, node).is_ok_and(|node| node.instance().is_some()))
                    .collect();
                self.graph
                    .edit_each(world, &inside, "Revert", |node| Edit::Revert { node: node.into(), field: None })?;
            }
            Command::Unpack => {
                self.finish_writes(world);
                self.workspace
                    .iter()
                    .try_for_each(|workspace| self.graph.unpack(world, &workspace.project, primary))?;
            }
            // The others are the Viewport's, which finds them in its next frame.
            _ => {}
        }
        Ok(())
    }

    fn paste(&mut self, world: &mut World, scene: SceneId, as_child: bool) -> Result<(), GraphError> {
        let text = self.read_clipboard.map_or_else(|| self.copied.clone(), |read| read(world));
        let text = text.filter(|text| text.contains('{')).ok_or(GraphError::NothingCopied)?;
        let clip = text.parse::<Clip>()?;
        let selected = self.graph.selection().in_scene(scene).last().and_then(|node| node_ref(world, node).ok());
        let place = selected.map(|node| match as_child {
            true => Place::under(node),
            false => Place::after(node),
        });
        self.graph.paste(world, scene, place.unwrap_or_default(), clip)
    }

    /// Opens the prefab of an instance, and selects there the node that `node` comes from.
    fn open_prefab(&mut self, world: &mut World, node: NodeHandle) -> Result<(), GraphError> {
        let node = node_ref(world, node)?;
        let file = node.instance().and_then(|instance| node.scene().origin().to_disk(&instance.prefab()?));
        let (file, address) = (file.ok_or_else(|| EditError::NotAnInstance(node.path()))?, node.address_in_prefab());
        let prefab = self.graph.open(world, &file)?;
        self.note_recent(&file);
        let data = resolved(world, prefab)?;
        if let Some(source) =
            data.find(&address).or(data.roots().next()).map(|source| NodeHandle::new(prefab, source.key()))
        {
            self.graph.select([source], SelectMode::Replace);
            self.reveal(world, source);
        }
        Ok(())
    }

    pub(super) fn apply_to_prefab(
        &mut self,
        world: &mut World,
        node: NodeHandle,
        field: Option<&FieldPath>,
    ) -> Result<(), GraphError> {
        self.finish_writes(world);
        let prefab = node_ref(world, node)?.instance().and_then(|instance| instance.prefab());
        self.workspace
            .iter()
            .try_for_each(|workspace| self.graph.apply_to_prefab(world, &workspace.project, node, field))?;
        if let Some(prefab) = prefab.and_then(|prefab| self.graph.scene_node(self.graph.scene_at(&prefab)?)) {
            let state = if prefab.is_saved() { "which is open and saved" } else { "which has other unsaved changes" };
            self.notices.inform(format!("Applied to {}, {state}.", prefab.name()));
        }
        Ok(())
    }
}
