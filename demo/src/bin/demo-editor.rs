//! The demo's own editor, with its types compiled in: `demo-editor [PATH]`.

fn main() -> bevy::app::AppExit {
    maquette_studio::run(env!("CARGO_MANIFEST_DIR"), maquette_demo::DemoTypes)
}
