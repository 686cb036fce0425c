//! Maquette beside `bevy_world_serialization`, on the same levels in the same run.

#[path = "../common/mod.rs"]
mod common;
mod prefabs;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bevy_ecs::prelude::*;
use bevy_world_serialization::serde::DynamicWorldSerializer;
use common::{
    game::{self, Content},
    ours, theirs,
};
use maquette_bench::{is_wanted, show, time};
use maquette_document::{Document, Edit, Layout, NodeId, Origin};
use maquette_runtime::SceneWorld;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
enum Twist {
    None,
    List,
    /// As the Vienna engine writes: keys sorted, one array element a line, floats with 17 digits.
    Sorted,
    /// Half of the nodes are of a type that Maquette's build lacks. Bevy's must have it.
    Missing,
}

fn main() -> Result<()> {
    let levels = [
        ("standard, 100,000 nodes", 100_000, Content::Standard, Twist::None),
        ("standard, 1,000 nodes", 1_000, Content::Standard, Twist::None),
        ("small, 200 nodes", 200, Content::Standard, Twist::None),
        ("rich, 100,000 nodes", 100_000, Content::Rich, Twist::None),
        ("list layout, 100,000 nodes", 100_000, Content::Standard, Twist::List),
        ("sorted keys, 100,000 nodes", 100_000, Content::Standard, Twist::Sorted),
        ("half missing, 100,000 nodes", 100_000, Content::Standard, Twist::Missing),
    ];
    for (name, nodes, content, twist) in levels.into_iter().filter(|(name, ..)| is_wanted(name)) {
        println!("\n{name}");
        compare(nodes, content, twist)?;
    }
    if is_wanted("prefabs") {
        println!("\nprefabs of 10 nodes");
        prefabs::compare()?;
    }
    Ok(())
}

type Job<'a> = &'a mut dyn FnMut() -> Result<Duration>;

/// Runs the jobs in turn, at least five times and for at least two seconds, and gives the best time of each.
fn race<const N: usize>(mut jobs: [Job; N]) -> Result<[Duration; N]> {
    let (start, mut best) = (Instant::now(), [Duration::MAX; N]);
    for _ in (0..).take_while(|&round| round < 5 || start.elapsed() < Duration::from_secs(2)) {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            *best = job()?.min(*best);
        }
    }
    Ok(best)
}

fn report(job: &str, ours: Duration, peer: &str, theirs: Duration) {
    let ratio = theirs.as_secs_f64() / ours.as_secs_f64();
    println!("  {job:<22} {:>9}   {peer:<24} {:>9}  {ratio:>6.1}×", show(ours), show(theirs));
}

/// Times filling a world, and checks that it then has `nodes` named entities.
fn timed_load<R>(mut world: World, nodes: usize, load: impl FnOnce(&mut World) -> Result<R>) -> Result<Duration> {
    let (elapsed, kept) = time(|| load(&mut world));
    kept?;
    ensure!(world.query::<&Name>().iter(&world).count() == nodes, "the level did not load whole");
    Ok(elapsed)
}

fn timed<R>(job: impl FnOnce() -> Result<R>) -> Result<Duration> {
    let (elapsed, result) = time(job);
    result.map(|_| elapsed)
}

fn compare(nodes: usize, content: Content, twist: Twist) -> Result<()> {
    let (registry, layout) = (theirs::registry(), if twist == Twist::List { Layout::List } else { Layout::Tree });
    let (mut source, mut their_source) = (ours::world(content, true)?, World::new());
    let root = game::spawn(&mut source, nodes, content);
    game::spawn(&mut their_source, nodes, content);
    let json = ours::save(&mut source, root, layout)?;
    let json = if twist == Twist::Sorted { as_vienna_writes(&json)? } else { json };
    let baked = source.resolve_scene(json.parse::<Document>()?, Origin::default())?.bake()?;
    let (ron, scene) = theirs::save_ron(&their_source, &registry)?;
    let packed = postcard::to_allocvec(&DynamicWorldSerializer::new(&scene, &registry))?;
    drop(scene);

    let world = || ours::world(content, twist != Twist::Missing);
    let load = |bytes: Vec<u8>| timed_load(world()?, nodes, |world| ours::load(world, bytes));
    let [our_text, their_text, our_binary, their_binary, typed] = race([
        &mut || load(json.clone().into_bytes()),
        &mut || timed_load(World::new(), nodes, |world| theirs::load_ron(world, &registry, &ron)),
        &mut || load(baked.clone()),
        &mut || {
            let from = &mut postcard::Deserializer::from_bytes(&packed);
            timed_load(World::new(), nodes, |world| theirs::load(world, &registry, from))
        },
        &mut || timed_load(World::new(), nodes, |world| Ok(game::spawn(world, nodes, content))),
    ])?;
    report("load JSON", our_text, "Bevy loads RON", their_text);
    report("load baked", our_binary, "Bevy loads postcard", their_binary);

    let mut loaded = world()?;
    let (scene, mut edits) = (ours::load(&mut loaded, json.clone().into_bytes())?, 0);
    let [first, again, their_save] = race([
        &mut || timed(|| ours::save(&mut source, root, layout)),
        &mut || {
            edits += 1;
            let edit = Edit::set(NodeId::from(nodes as u32 / 2), "transform/position/0", edits);
            timed(|| {
                loaded.edit_scene(scene, |scene| scene.apply(edit))?.0?;
                Ok(loaded.scene(scene).context("not loaded")?.resolved().document().to_text())
            })
        },
        &mut || timed(|| theirs::save_ron(&their_source, &registry)),
    ])?;
    report("first save", first, "Bevy saves RON", their_save);
    report("save after one edit", again, "Bevy saves RON", their_save);
    println!("  {:<22} {:>9}", "spawn from typed code", show(typed));
    let [json, ron, baked, packed] = [json.len(), ron.len(), baked.len(), packed.len()].map(|bytes| bytes / 1000);
    println!("  kB: JSON {json}, RON {ron}, baked {baked}, postcard {packed}");
    Ok(())
}

fn as_vienna_writes(json: &str) -> Result<String> {
    let mut file: Value = serde_json::from_str(json)?;
    file.sort_all_objects();
    let mut open = vec![&mut file];
    while let Some(value) = open.pop() {
        match value {
            Value::Number(number) if number.is_f64() => *value = number.as_f64().map(|own| own as f32).into(),
            Value::Array(items) => open.extend(items),
            Value::Object(members) => open.extend(members.values_mut()),
            _ => {}
        }
    }
    Ok(serde_json::to_string_pretty(&file)?)
}
