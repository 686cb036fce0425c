//! The demo's exported schema, as a text editor would use it.

use std::path::Path;

use maquette_document::Project;
use serde_json::Value;

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_demos_schema_accepts_its_scenes_and_refuses_a_wrong_value() {
    let project = Project::locate(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../demo")).unwrap();
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("maquette.schema.json", json(&read(&project.schema_path()))).unwrap();
    let schema = compiler.compile("maquette.schema.json", &mut schemas).unwrap();

    let scenes = project.scene_files().unwrap();
    assert!(scenes.len() > 1);
    for scene in scenes {
        schemas.validate(&json(&read(&scene)), schema).unwrap_or_else(|error| panic!("{}: {error:#}", scene.display()));
    }
    let enemy = |speed| json(&format!(r#"{{"root": {{"type": "Enemy", "props": {{"speed": {speed}}}}}}}"#));
    assert!(schemas.validate(&enemy("2"), schema).is_ok());
    assert!(schemas.validate(&enemy("\"fast\""), schema).is_err());
}
