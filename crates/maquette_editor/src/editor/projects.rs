//! Opening and closing projects and their scenes, and offering back what a crash left.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy_ecs::world::World;
use maquette_document::{
    Library, Project,
    file::{Fault, Stamp},
    project::{SETTINGS_FILE, scene_files, tidy},
};
use maquette_runtime::SceneWorld;

use super::Editor;
use crate::{
    Command, NodeHandle, SceneNode,
    action::Step,
    graph::resolved,
    panels::{Assets, Hierarchy},
    session::{Game, Leftover, Memory, ProjectMemory, Recovery, Watcher, project_folder},
    shell::Dialog,
};

/// How many expanded nodes of a scene are remembered.
const MAX_EXPANDED: usize = 2_000;

/// An open project, and all that the editor keeps for it.
pub(super) struct Workspace {
    pub project: Project,
    pub memory: Memory<ProjectMemory>,
    pub watcher: Watcher,
    /// Watched files that have changed, and wait for a drag or a save to end.
    pub changed: Vec<(PathBuf, Option<Stamp>)>,
    pub recovery: Recovery,
    leftovers: Vec<Leftover>,
}

impl Editor {
    /// Turns to the project of a folder or scene. If that cannot be opened, the present one stays.
    pub(super) fn open_project(&mut self, world: &mut World, path: &Path) {
        let path = tidy(path);
        let located = match path.exists() {
            true => Project::locate(&path),
            false => Err(Fault::NotFound.at(&path).into()),
        };
        let project = match located {
            Ok(project) => project,
            Err(error) => return self.notices.fail(error),
        };
        self.close_project(world);
        self.graph.reset(world, project.library().clone());
        self.memory.value.recent_projects.note(project.root());
        let folder = project_folder(&self.state_folder, &project);
        let (memory, recovery) = (Memory::<ProjectMemory>::read(folder.join("project.json")), Recovery::new(&folder));
        let (mut watcher, leftovers) = (Watcher::new(&project, &self.waker), recovery.leftovers());
        watcher.watch(&project.schema_path());
        self.dialogs.extend((!leftovers.is_empty()).then(|| Dialog::recover(&leftovers)));

        let asked = Some(path).filter(|path| path.is_file() && !path.ends_with(SETTINGS_FILE));
        let first_scene = || -> Vec<PathBuf> {
            scene_files(project.asset_root()).ok().into_iter().flatten().filter(|_| asked.is_none()).take(1).collect()
        };
        let ProjectMemory { open_scenes, active, expanded, .. } = memory.value.clone();
        let scenes: Vec<_> = open_scenes.unwrap_or_else(first_scene);
        if !project.has_settings()
            && leftovers.is_empty()
            && asked.is_none()
            && scenes.is_empty()
            && first_scene().is_empty()
        {
            self.dialogs.push_back(Dialog::not_a_project(project.root()));
        }
        self.workspace = Some(Workspace { project, memory, watcher, changed: Vec::new(), recovery, leftovers });
        self.follow_schema(world);
        for file in scenes.into_iter().chain(active).chain(asked).filter(|file| file.is_file()) {
            self.open_scene(world, &file);
        }
        for (file, addresses) in expanded {
            let Some(scene) = self.graph.scenes().find(|scene| scene.file() == Some(&*file)).map(SceneNode::id) else {
                continue;
            };
            let find = |address: &String| {
                Some(NodeHandle::new(scene, resolved(world, scene).ok()?.find(&address.parse().ok()?)?.key()))
            };
            let nodes: Vec<_> = addresses.iter().filter_map(find).collect();
            self.graph.set_expanded(world, nodes, true);
        }
    }

    /// Makes a folder a project, and starts a scene if it has none.
    pub(super) fn new_project(&mut self, world: &mut World, folder: &Path) {
        match Project::create(folder, world.scene_catalog()) {
            Ok(_) => self.open_project(world, folder),
            Err(error) => return self.notices.fail(error),
        }
        if self.graph.active().is_none() {
            self.ask(Command::NewScene);
        }
    }

    /// Closes every scene, saved or not, and waits until all that is to be remembered is written.
    pub(super) fn close_project(&mut self, world: &mut World) {
        self.finish_writes(world);
        let expanded_of = |scene: &SceneNode| {
            let data = resolved(world, scene.id()).ok()?;
            let addresses = scene.expanded().filter_map(|key| Some(data.node(key)?.address().to_string()));
            Some((scene.file()?.to_owned(), addresses.take(MAX_EXPANDED).collect::<Vec<_>>()))
        };
        if let Some(workspace) = &mut self.workspace {
            workspace.memory.value.expanded = self.graph.scenes().filter_map(expanded_of).collect();
        }
        self.remember();
        self.graph.reset(world, Library::default());
        self.write_aside(world, None);
        self.finish_writes(world);
        (self.workspace, self.game) = (None, Game::default());
        (self.assets, self.hierarchy) = (Assets::default(), Hierarchy::default());
        self.dialogs.clear();
        self.notices.status.clear();
    }

    /// Gives the scenes the types of the project's schema as it is now; without one, those of the world.
    pub(super) fn follow_schema(&mut self, world: &mut World) {
        let Some(project) = self.project().cloned() else { return };
        self.notices.withdraw(&project.schema_path().to_string_lossy());
        let catalog = match project.read_schema() {
            Ok(schema) => schema.map_or_else(|| world.scene_catalog(), Arc::new),
            Err(error) => {
                self.notices.fail(error);
                if project.catalog().complete { project.catalog() } else { world.scene_catalog() }
            }
        };
        if catalog != project.catalog() {
            project.library().set_catalog(catalog);
            self.graph.refresh(world);
        }
    }

    /// Opens a scene of any project.
    pub(super) fn open_file(&mut self, world: &mut World, file: &Path) {
        let file = tidy(file);
        let is_ours = |project: &Project| match Project::locate(&file) {
            Ok(own) if own.has_settings() => own.root() == project.root(),
            _ => file.starts_with(project.asset_root()),
        };
        match self.project().is_some_and(is_ours) {
            true => self.open_scene(world, &file),
            false => self.leave(world, Step::OpenProject(file)),
        }
    }

    /// Opens a scene with this project's types and assets.
    pub(super) fn open_scene(&mut self, world: &mut World, file: &Path) {
        match self.graph.open(world, file) {
            Ok(_) => self.note_recent(file),
            Err(error) => self.notices.fail(error),
        }
    }

    pub(super) fn note_recent(&mut self, file: &Path) {
        self.workspace.iter_mut().for_each(|workspace| workspace.memory.value.recent_scenes.note(file));
    }

    fn take_leftovers(&mut self) -> Vec<Leftover> {
        self.workspace.as_mut().map(|workspace| std::mem::take(&mut workspace.leftovers)).unwrap_or_default()
    }

    /// Opens what a crash left. Each old copy is deleted only once this editor has one of its own.
    pub(super) fn recover(&mut self, world: &mut World) {
        for leftover in self.take_leftovers() {
            match leftover.restore(&mut self.graph, world) {
                Ok(scene) => {
                    self.follow_scene(world, scene);
                    self.write_aside(world, None);
                    if self.finish_writes(world) {
                        leftover.discard().unwrap_or_else(|error| self.notices.warn(error));
                    }
                }
                Err(error) => {
                    self.notices.fail(format!("{} could not be recovered, and is kept. {error}", leftover.name))
                }
            }
        }
    }

    pub(super) fn discard_recovered(&mut self) {
        for leftover in self.take_leftovers() {
            leftover.discard().unwrap_or_else(|error| self.notices.warn(error));
        }
    }
}
