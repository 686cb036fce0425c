//! Runs the demo: `maquette-demo [SCENE]`, or `maquette-demo --export-schema` after changing its types.

use bevy::prelude::*;
use maquette::prelude::*;
use maquette_demo::{DemoPlugin, DemoTypes, LEVEL};

fn main() -> Result<AppExit> {
    let scene = std::env::args().nth(1).unwrap_or_else(|| LEVEL.to_owned());
    if scene == "--export-schema" {
        let schema = concat!(env!("CARGO_MANIFEST_DIR"), "/maquette.schema.json");
        App::new().add_plugins(DemoTypes).world_mut().export_schema(schema)?;
        return Ok(AppExit::Success);
    }
    let window = Window { title: "Maquette demo: walk with WASD".into(), ..default() };
    Ok(App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((MaquettePlugin, DemoPlugin))
        .add_systems(Startup, move |mut commands: Commands, assets: Res<AssetServer>, folder: Res<AssetFolder>| {
            commands.spawn(SceneRoot(assets.load(folder.asset_path(&scene))));
        })
        .run())
}
