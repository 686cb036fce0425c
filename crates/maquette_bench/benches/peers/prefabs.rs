//! Instances beside the same nodes written out, and spawning from code beside Bevy's.

use std::sync::Arc;

use anyhow::{Context, Result};
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::{entity::EntityHashMap, prelude::*};
use bevy_transform::prelude::*;
use maquette_document::{AssetPath, Document, JsonBuf, Layout, Library, NodeId, Origin, Resolved, SceneWriter};
use maquette_runtime::{
    NodeTypeRegistry, Prefab, PrefabWorld, SceneAssetPlugin, SceneSettings, SceneWorld, SpawnError, SpawnOptions,
};

use crate::{
    common::{
        game::{self, Content},
        ours, theirs,
    },
    race, report, timed, timed_load,
};

const INSTANCES: u32 = 10_000;
const NODES: usize = 10;
const FILE: &str = "prefab.scene.json";

pub fn compare() -> Result<()> {
    let world = || ours::world(Content::Standard, true);
    let mut source = world()?;
    let root = game::spawn(&mut source, NODES, Content::Standard);
    let prefab = ours::save(&mut source, root, Layout::Tree)?;
    let level = level()?;
    let load = |world: &mut World, level: String| {
        let library = Library::new(world.scene_catalog(), Origin::default());
        library.insert(&AssetPath::rooted(FILE), Ok(Arc::new(prefab.parse()?)));
        let scene = Resolved::new(Document::from_string(level)?, Origin::default(), &library)?;
        anyhow::Ok(world.load_scene(scene, SpawnOptions { names: true, parent: None }))
    };

    // Entities whose scene is forgotten are saved as if they were made in code.
    let mut expanded = world()?;
    let scene = load(&mut expanded, level.clone())?;
    let root = expanded.scene(scene).context("not loaded")?.find("0")?;
    expanded.remove_resource::<maquette_runtime::Scenes>();
    let written_out = ours::save(&mut expanded, root, Layout::Tree)?;

    let total = INSTANCES as usize * NODES + 1;
    let [instances, plain] = race([
        &mut || {
            let level = level.clone();
            timed_load(world()?, total, |world| load(world, level))
        },
        &mut || {
            let level = written_out.clone();
            timed_load(world()?, total, |world| load(world, level))
        },
    ])?;
    report("load 10,000 instances", instances, "the nodes written out", plain);

    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join(FILE), &prefab)?;
    let registry = theirs::registry();
    let parsed = theirs::load_ron(&mut World::new(), &registry, &theirs::save_ron(&source, &registry)?.0)?;
    let [from_code, dynamic] = race([&mut || spawn_from_code(&folder.path().to_string_lossy()), &mut || {
        timed_load(World::new(), total - 1, |world| {
            let mut spawn = || parsed.write_to_world_with(world, &mut EntityHashMap::default(), &registry);
            Ok((0..INSTANCES).try_for_each(|_| spawn())?)
        })
    }])?;
    report("spawn one from code", from_code / INSTANCES, "Bevy's DynamicWorld", dynamic / INSTANCES);
    Ok(())
}

/// A level of instances, each with its own name and place.
fn level() -> Result<String> {
    let (mut level, mut random) = (SceneWriter::new_scene("Level", Layout::Tree), fastrand::Rng::with_seed(2));
    level.node(0, NodeId::from(0), None);
    level.scalar("name").string("Level");
    for id in 1..=INSTANCES {
        level.node(1, id.into(), Some(0.into()));
        level.scalar("prefab").string(FILE);
        level.scalar("name").string(&format!("Instance {id}"));
        let position = JsonBuf::from([random.f32() * 100.0, 0.0, random.f32() * 100.0]);
        level.member("transform", JsonBuf::object([("position", position.as_json())]).as_json());
    }
    Ok(level.finish())
}

fn spawn_from_code(folder: &str) -> Result<std::time::Duration> {
    let registry = ours::world(Content::Standard, true)?.remove_resource::<NodeTypeRegistry>();
    let mut app = App::new();
    app.insert_resource(registry.context("no registry")?).insert_resource(SceneSettings { names: true });
    let assets = AssetPlugin { file_path: folder.to_owned(), ..AssetPlugin::default() };
    app.add_plugins((TaskPoolPlugin::default(), assets, SceneAssetPlugin));
    let file = app.world().resource::<AssetServer>().load(FILE);
    let instance = |x: u32| Prefab::new(file.clone()).at(Transform::from_xyz(x as f32 * 0.37, 0.0, 1.0));
    while let Err(SpawnError::Loading) = app.world_mut().spawn_prefab(instance(0)) {
        app.update();
    }
    timed(|| Ok((0..INSTANCES).try_for_each(|x| app.world_mut().spawn_prefab(instance(x)).map(drop))?))
}
