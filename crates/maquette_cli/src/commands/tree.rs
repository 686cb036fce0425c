//! `maquette tree`.

use std::{borrow::Cow, path::PathBuf};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_transform::prelude::*;
use maquette_document::{
    Document, FieldPath, Finding, JsonBuf, NodeRef, Project, Resolved,
    file::{self, Fault},
};
use maquette_runtime::{MainCamera, Placeholder, SceneWorld, SpawnOptions};
use serde::Serialize;

use crate::{
    Status, arguments,
    output::{self, Output},
};

/// Spawn a scene into a world, and show its hierarchy
///
/// Each line has a node's name, type and id. A type that neither the project's schema nor Maquette has is marked as
/// (Missing).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette tree keep.scene.json
  maquette tree keep.scene.json --json")]
pub struct Args {
    /// The scene, as text or baked
    #[arg(value_parser = arguments::path())]
    file: PathBuf,
    /// Print an array of {id, parent, path, type, missing, enabled, position, rotation}, with poses in world space
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let document = Document::from_bytes(file::read_bytes(&self.file)?);
        let document = document.map_err(|error| Fault::Refused(error).at(&self.file))?;
        let mut world = World::new();
        let scene = Project::discover(&self.file, world.scene_catalog())?.resolve(document, &self.file)?;
        let id = world.load_scene(scene, SpawnOptions::default());
        let loaded = world.scene(id).context("the scene did not load")?;
        let rows = loaded.resolved().nodes().filter_map(|(node, depth)| {
            Some(Row { node, depth, entity: world.get_entity(loaded.table().entity(node.key())?).ok()? })
        });
        let mut faults = Vec::new();
        rayon::in_place_scope(|scope| {
            if !loaded.is_clean() {
                scope.spawn(|_| faults = faults_of(loaded.resolved()));
            }
            self.show(rows, out)
        })?;
        out.flush();
        faults.into_iter().for_each(|(findings, scene)| output::findings(&scene, findings));
        // The process ends next, which frees a large world much faster than dropping it.
        std::mem::forget(world);
        Ok(Status::Done)
    }

    fn show<'a>(&self, rows: impl Iterator<Item = Row<'a>>, out: &mut Output) -> Result<()> {
        if self.json {
            let mut above = Vec::new();
            return out.json_array(rows.map(|row| row.to_json(&mut above)));
        }
        rows.for_each(|row| row.show(out));
        Ok(())
    }
}

/// The faults of the scene, and of each of its prefabs.
fn faults_of(scene: &Resolved) -> Vec<(Vec<Finding>, Resolved)> {
    let prefabs = scene.prefabs().into_iter().filter(|path| Some(path) != scene.origin().file());
    let scenes = [scene.clone()].into_iter().chain(prefabs.filter_map(|path| scene.library().open(&path).ok()));
    scenes.map(|scene| (scene.findings(), scene)).collect()
}

/// A node, with the entity that it became.
struct Row<'a> {
    node: NodeRef<'a>,
    depth: usize,
    entity: EntityRef<'a>,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    id: JsonBuf,
    parent: Option<JsonBuf>,
    path: String,
    #[serde(rename = "type")]
    type_key: Cow<'a, str>,
    missing: bool,
    enabled: bool,
    position: JsonBuf,
    rotation: JsonBuf,
}

/// What a node takes from its parent's row.
struct Above {
    id: JsonBuf,
    path: String,
    /// Its rotation in world space, and the signs of its scale there. A matrix does not tell either where a scale is
    /// zero or negative.
    turned: Transform,
}

impl<'a> Row<'a> {
    /// The node's type or missing prefab, and whether the game would lack it too, as far as its schema tells.
    fn type_key(&self) -> (Cow<'a, str>, bool) {
        let known = self.node.scene().catalog().node(&self.node.type_key());
        match (self.entity.get::<Placeholder>(), known.filter(|_| self.node.missing_prefab().is_none())) {
            (_, Some(entry)) => (entry.key.as_str().into(), false),
            (Some(placeholder), None) => (placeholder.key.as_str().into(), true),
            (None, None) => (self.node.type_key(), false),
        }
    }

    fn show(&self, out: &mut Output) {
        let dim = Style::new().dimmed();
        let is_disabled = self.entity.contains::<Disabled>();
        out.indent(2 * self.depth);
        let name = self.node.name().filter(|name| !name.is_empty());
        out.styled(if is_disabled { dim } else { Style::new().bold() }, name.as_deref().unwrap_or("(unnamed)"));
        match self.type_key() {
            (key, true) => out.styled(AnsiColor::Yellow.on_default(), format_args!("  (Missing) {key}")),
            (key, false) => out.styled(AnsiColor::Cyan.on_default(), format_args!("  {key}")),
        }
        out.styled(dim, format_args!("  {}", self.node.address()));
        if let Some(prefab) = self.node.prefab().filter(|_| self.node.missing_prefab().is_none()) {
            out.styled(AnsiColor::Blue.on_default(), format_args!("  {prefab}"));
        }
        let marks = [(self.entity.contains::<MainCamera>(), "  main"), (is_disabled, "  disabled")];
        marks.iter().filter(|(applies, _)| *applies).for_each(|(_, mark)| out.styled(dim, mark));
        out.line("");
    }

    /// `above` holds the rows of the last node's ancestors, and of itself.
    fn to_json(&self, above: &mut Vec<Above>) -> JsonRow<'a> {
        above.truncate(self.depth);
        let parent = above.last();
        let name = FieldPath::from_iter([self.node.name().unwrap_or_default()]);
        let path = format!("{}/{name}", parent.map_or("", |parent| &parent.path));
        let outer = parent.map(|parent| parent.turned).unwrap_or_default();
        let turned = turned(outer, self.entity.get().copied().unwrap_or_default());
        let global: GlobalTransform = self.entity.get().copied().unwrap_or_default();
        let (id, (type_key, missing)) = (self.node.address().to_json(), self.type_key());
        let row = JsonRow {
            id: id.clone(),
            parent: parent.map(|parent| parent.id.clone()),
            path: path.clone(),
            type_key,
            missing,
            enabled: !self.entity.contains::<Disabled>(),
            position: numbers(&global.translation().to_array()),
            rotation: numbers(&turned.rotation.to_array()),
        };
        above.push(Above { id, path, turned });
        row
    }
}

/// The [`Above::turned`] of a node with the transform `own`.
fn turned(outer: Transform, mut own: Transform) -> Transform {
    // Seen in a mirror, a turn has its axis mirrored and goes the other way.
    [own.rotation.x, own.rotation.y, own.rotation.z] =
        (own.rotation.xyz() * outer.scale * outer.scale.element_product()).into();
    Transform::from_rotation((outer.rotation * own.rotation).normalize()).with_scale(outer.scale * own.scale.signum())
}

fn numbers(numbers: &[f32]) -> JsonBuf {
    JsonBuf::write(|out| {
        let mut array = out.array();
        // Adding zero turns -0 into 0.
        numbers.iter().for_each(|number| array.item().f32(number + 0.0));
    })
}
