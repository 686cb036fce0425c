//! Every job of the library, on a loaded scene, at growing sizes and in three shapes.

use std::time::Duration;

use anyhow::{Context, Result};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_transform::prelude::*;
use maquette_bench::{Shape, is_wanted, level, show, sizes, time};
use maquette_document::{Document, Edit, JsonBuf, NodeId, Origin, Place, Pose, Resolved};
use maquette_runtime::{NodeType, NodeTypeRegistry, SceneId, SceneWorld, SpawnOptions};

#[derive(Component, Reflect, Default)]
struct Enemy {
    hp: u32,
    speed: f32,
    target: Option<Entity>,
}

/// The best time of each job, in the order in which they first ran.
#[derive(Default)]
struct Times(Vec<(String, Duration)>);

impl Times {
    fn of<R>(&mut self, job: &str, run: impl FnOnce() -> R) -> R {
        let (elapsed, result) = time(run);
        match self.0.iter_mut().find(|(own, _)| own == job) {
            Some((_, best)) => *best = elapsed.min(*best),
            None => self.0.push((job.to_owned(), elapsed)),
        }
        result
    }
}

fn main() -> Result<()> {
    for shape in Shape::ALL.into_iter().filter(|shape| is_wanted(&format!("{shape:?}"))) {
        let mut columns = Vec::new();
        for nodes in sizes() {
            let (text, mut times) = (level(nodes, shape), Times::default());
            (0..3).try_for_each(|_| run(&text, nodes as u32, &mut times))?;
            columns.push(times.0);
        }
        println!(
            "\n{:<26}{}",
            format!("{shape:?}"),
            sizes().iter().map(|nodes| format!("{nodes:>11}")).collect::<String>()
        );
        for (row, (job, _)) in columns[0].iter().enumerate() {
            println!(
                "{job:<26}{}",
                columns.iter().map(|times| format!("{:>11}", show(times[row].1))).collect::<String>()
            );
        }
    }
    Ok(())
}

fn resolved(world: &World, id: SceneId) -> Result<&Resolved> {
    Ok(world.scene(id).context("not loaded")?.resolved())
}

fn run(text: &str, nodes: u32, times: &mut Times) -> Result<()> {
    let mut world = World::new();
    world.get_resource_or_init::<NodeTypeRegistry>().register_node(NodeType::<Enemy>::new("EnemyNode", "Enemy"))?;
    let bytes = text.as_bytes().to_vec();
    let document = times.of("open", || Document::from_bytes(bytes))?;
    let scene = world.resolve_scene(document, Origin::default())?;
    let id = times.of("spawn", || world.load_scene(scene, SpawnOptions { names: true, parent: None }));

    let scene = resolved(&world, id)?;
    let leaves = scene.nodes().map(|(node, _)| node).filter(|node| node.children().next().is_none());
    let leaf = leaves.last().context("no leaf")?;
    let (node, first, top) = (leaf.key(), NodeId::from(1), scene.roots().next().context("no root")?);
    let all: Vec<_> = top.children().map(|child| child.key()).collect();
    let (clip, everything) = (scene.copy([node]), times.of("copy all", || scene.copy(all.iter().copied())));
    let pose = Pose { position: [1.0, 2.0, 3.0].into(), ..Pose::IDENTITY };
    let edits = [
        ("rename", Edit::rename(node, "Renamed")),
        ("set a pose", Edit::SetPose { node: node.into(), pose }),
        ("add a component", Edit::set(node, "components/Tag", JsonBuf::object([]))),
        ("change type", Edit::change_type(node, "Camera")),
        ("disable", Edit::enable(node, false)),
        ("add", Edit::add(Place::default(), "Spatial", "New")),
        ("remove", Edit::remove(node)),
        ("move", Edit::move_to(node, Place { parent: Some(top.into()), before: Some(first.into()) })),
        ("duplicate", Edit::duplicate(node)),
        ("paste", Edit::Paste { place: Place::default(), clip }),
        ("disable all", Edit::enable(top, false)),
        ("remove all", Edit::Batch(all.iter().map(|&key| Edit::remove(key)).collect())),
        ("paste all", Edit::Paste { place: Place::default(), clip: everything }),
    ];
    for (job, edit) in edits {
        let applied = times.of(job, || world.edit_scene(id, |scene| scene.apply(edit)))?.0?;
        times.of(&format!("  undo {job}"), || world.edit_scene(id, |scene| scene.undo(applied.undo)))?;
    }

    let scene = resolved(&world, id)?;
    times.of("write", || scene.document().to_text());
    times.of("check", || scene.diagnostics());
    times.of("bake", || scene.bake())?;
    let changed = Document::from_string(text.replace(&format!("\"Node {}\"", nodes / 2), "\"Changed\""))?;
    times
        .of("hot reload of one change", || world.edit_scene(id, |scene| scene.reload(changed, Origin::default())))?
        .0?;
    let entity = world.scene(id).context("not loaded")?.find(&(nodes / 3).to_string())?;
    world.get_mut::<Transform>(entity).context("no transform")?.translation.x += 1.0;
    times.of("capture of one change", || world.capture(id).map(|capture| world.commit_capture(id, capture)))??;
    times.of("unload", || world.unload_scene(id)).map(drop).context("not loaded")
}
