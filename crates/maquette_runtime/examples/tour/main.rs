//! Edits a level in a build that lacks one of its types, then loads it in a build that has the type.
//!
//! `cargo run --example tour [SCENE]` works on a copy, and leaves the scene as it is.

use std::{
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_transform::prelude::*;
use maquette_document::{
    Edit, Project,
    file::{self, Expect},
    printable,
};
use maquette_runtime::{LoadedScene, NodeType, NodeTypeRegistry, Placeholder, SceneId, SceneWorld, SpawnOptions};

const LEVEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/tour/assets/levels/keep.scene.json");
/// The most lines in any one listing.
const PAGE: usize = 24;

/// The game's own type. It has no serialization code.
#[derive(Component, Reflect, Default)]
struct Enemy {
    hp: u32,
    speed: f32,
    home: Option<Entity>,
    patrol: Vec<Entity>,
}

fn main() -> Result<()> {
    let source = std::env::args_os().nth(1).map_or(LEVEL.into(), PathBuf::from);
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("copy.scene.json");
    file::save_bytes(&file::read_bytes(&source)?, &copy, Expect::Absent)?;
    let before = file::open(&source)?.0.to_text();

    let mut tools = World::new();
    let id = load(&mut tools, &copy, &source)?;
    let name = source.file_name().unwrap_or_default().display();
    step(&format!("1. Open a copy of {name} in a build with only the built-in types"), tree(&tools, id)?)?;

    let done = edit(&mut tools, id)?;
    let document = scene(&tools, id)?.resolved().document();
    file::save(document, &copy, Expect::Anything)?;
    step(&format!("2. {done}, and save"), diff(&before, &file::read_text(&copy)?.0))?;

    let mut game = World::new();
    game.get_resource_or_init::<NodeTypeRegistry>().register_node(NodeType::<Enemy>::new("EnemyNode", "Enemy"))?;
    let id = load(&mut game, &copy, &source)?;
    step("3. Load the saved file in a build that registers EnemyNode", tree(&game, id)?)?;

    let faults: Vec<_> = scene(&game, id)?.diagnostics().iter().map(|found| found.message()).collect();
    ensure!(game.capture(id)?.is_empty(), "the world differs from its file");
    match faults.is_empty() {
        true => step("The world matches the file, and every reference has its target.", Vec::new()),
        false => step("The world matches the file. This build reports:", faults),
    }
}

/// Spawns the scene in `copy`, with the prefabs and paths that it has at `source`.
fn load(world: &mut World, copy: &Path, source: &Path) -> Result<SceneId> {
    let resolved = world.resolve_scene(file::open(copy)?.0, Project::locate(source)?.origin(source))?;
    Ok(world.load_scene(resolved, SpawnOptions::default()))
}

fn scene(world: &World, id: SceneId) -> Result<&LoadedScene> {
    world.scene(id).context("the scene is not loaded")
}

/// Renames the first node of a missing type, or else the last node, and lifts its entity. Tells what it did.
fn edit(world: &mut World, id: SceneId) -> Result<String> {
    let loaded = scene(world, id)?;
    let nodes = || loaded.resolved().nodes().filter_map(|(node, _)| Some((node, loaded.table().entity(node.key())?)));
    let missing = nodes().find(|&(_, entity)| world.get::<Placeholder>(entity).is_some());
    let (node, entity) = missing.or_else(|| nodes().last()).context("the scene has no node to edit")?;
    let (key, name) = (node.key(), node.name().unwrap_or(node.type_key()).into_owned());

    // As an editor does: change the document, and the world follows.
    world.edit_scene(id, |scene| scene.apply(Edit::rename(key, &format!("Old {name}"))))?.0?;

    // As a game does: change the world, and capture the difference.
    world.get_mut::<Transform>(entity).context("a node has a transform")?.translation.y += 1.0;
    let capture = world.capture(id)?;
    world.commit_capture(id, capture)?;
    Ok(format!("Rename {name} in the document, lift it in the world"))
}

/// A line for each entity, and under an enemy, one for its data.
fn tree(world: &World, id: SceneId) -> Result<Vec<String>> {
    let scene = scene(world, id)?;
    let path = |entity: &Entity| scene.node_of(*entity).map_or("nothing".to_owned(), |node| node.path());
    let mut lines = Vec::new();
    for (node, depth) in scene.resolved().nodes() {
        let entity = world.entity(scene.table().entity(node.key()).context("a node has an entity")?);
        let indent = "  ".repeat(depth);
        let kind = entity.get::<Placeholder>().map_or(node.type_key(), |it| format!("(Missing) {}", it.key).into());
        lines.push(format!("{:20} {kind}", format!("{indent}{}", node.name().unwrap_or_default())));
        if let Some(Enemy { hp, speed, home, patrol }) = entity.get() {
            let [home, patrol] = [home.as_slice(), patrol].map(|to| to.iter().map(path).collect::<Vec<_>>().join(", "));
            lines.push(format!("{:20}   hp {hp}, speed {speed}, home {home}, patrol [{patrol}]", ""));
        }
    }
    Ok(lines)
}

/// The lines that differ. Those that only give a node its id, as a file's first edit does, are counted.
fn diff(old: &str, new: &str) -> Vec<String> {
    let diff = similar::TextDiff::from_lines(old, new);
    let changes = diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
    let lines = changes.map(|change| format!("{} {}", change.tag(), change.value().trim()));
    let is_id = |line: &String| {
        line.strip_prefix("+ \"id\": ").is_some_and(|id| id.trim_end_matches(',').parse::<u64>().is_ok())
    };
    let (ids, mut lines): (Vec<_>, Vec<_>) = lines.partition(is_id);
    lines.extend((!ids.is_empty()).then(|| format!("+ an id for each of {} nodes, since they had none", ids.len())));
    lines
}

fn step(title: &str, mut lines: Vec<String>) -> Result<()> {
    if lines.len() > PAGE {
        let more = lines.split_off(PAGE).len();
        lines.push(format!("… and {more} more"));
    }
    let cut = |line: &str| match line.char_indices().nth(116) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    };
    let body: String = lines.iter().map(|line| format!("   {}\n", printable(&cut(line)))).collect();
    match write!(std::io::stdout(), "\n{}\n{body}", printable(title)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
