//! A folder to run the binary in, and a small project to put there.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use maquette_runtime::{ComponentType, NodeType, NodeTypeRegistry};
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_maquette");

pub const KEEP: &str = r#"{
  "version": 2,
  "sceneGuid": "6f1c2a0e-5b7d-4c39-9a51-0d8e7f3b2c14",
  "scene": "Keep",
  "root": {
    "id": 0,
    "type": "Node",
    "name": "Keep",
    "children": [
      {
        "id": 7,
        "type": "Spatial",
        "name": "Gate",
        "transform": { "position": [10, 0, 0], "euler": [0, 90, 0] }
      },
      {
        "id": 8,
        "type": "EnemyNode",
        "name": "Troll",
        "transform": { "position": [4, 0, -2] },
        "props": { "hp": 100, "speed": 1.50, "home": { "$node": 7 } },
        "components": [{ "type": "Health", "data": { "max": 5 } }]
      },
      {
        "id": 41,
        "prefab": "prefabs/gate.scene.json",
        "name": "North",
        "overrides": {
          "7/props/intensity": 2
        }
      }
    ]
  }
}
"#;

pub const GATE: &str = r#"{
  "version": 2,
  "sceneGuid": "09b73dc7-4211-432d-90e4-11d41996c54a",
  "scene": "Gate",
  "root": {
    "id": 0,
    "type": "Spatial",
    "name": "Gate",
    "children": [
      {
        "id": 7,
        "type": "Light",
        "name": "Lamp",
        "transform": { "position": [0, 3, 0] },
        "props": { "lightType": "Point", "intensity": 1 }
      },
      {
        "id": 9,
        "type": "EnemyNode",
        "name": "Guard",
        "props": { "home": { "$node": 7 } }
      }
    ]
  }
}
"#;

#[derive(Component, Reflect, Default)]
pub struct Enemy {
    pub hp: u32,
    pub speed: f32,
    pub home: Option<Entity>,
}

#[derive(Component, Reflect, Default)]
pub struct Health {
    pub max: u32,
}

/// The types of the game that [`KEEP`] belongs to.
pub fn registry() -> NodeTypeRegistry {
    let mut registry = NodeTypeRegistry::default();
    registry.register_node(NodeType::<Enemy>::new("EnemyNode", "Enemy").formerly("Monster")).unwrap();
    registry.register_component(ComponentType::<Health>::new("Health")).unwrap();
    registry
}

/// A working folder, whose name has a space and an accent.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::Builder::new().prefix("mes scènes ").tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::empty();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// [`KEEP`] and its prefab, in a project that has no schema and is its own asset root.
    pub fn keep() -> Self {
        Self::with(&[
            ("maquette.toml", "assets = \".\"\n"),
            ("keep.scene.json", KEEP),
            ("prefabs/gate.scene.json", GATE),
        ])
    }

    pub fn with_schema(self) -> Self {
        self.write("maquette.schema.json", registry().catalog().to_schema());
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every regular file, hidden ones too, by its path with forward slashes.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.0.path()).into_iter().map(Result::unwrap);
        let name = |file: &Path| file.strip_prefix(self.0.path()).unwrap().to_string_lossy().replace('\\', "/");
        entries
            .filter(|it| it.file_type().is_file())
            .map(|it| (name(it.path()), fs::read(it.path()).unwrap()))
            .collect()
    }

    /// A program to run here, which finds this build of `maquette` and none of the user's settings for git or colour.
    pub fn program(&self, program: &str) -> Command {
        let others = std::env::var_os("PATH").unwrap_or_default();
        let folders = Path::new(BINARY).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&others));
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("PATH", std::env::join_paths(folders).unwrap());
        for name in ["CLICOLOR_FORCE", "NO_COLOR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            command.env_remove(name);
        }
        command.env("GIT_CONFIG_GLOBAL", self.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("GIT_CEILING_DIRECTORIES", self.0.path().parent().unwrap());
        command
    }

    /// `maquette` with the arguments in `line`, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// What a command that succeeds prints, without the last line break.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "{line}: {}", ran.err);
        ran.out.trim_end().to_owned()
    }

    /// What a command prints as JSON, whatever its status.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let ran = self.run(line);
        serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{line}: {}{}", ran.out, ran.err))
    }

    /// Asserts that a command cannot be done, says `why`, prints no result and changes no file.
    #[track_caller]
    pub fn refuses(&self, line: &str, why: &str) {
        let before = self.files();
        let ran = self.run(line);
        assert_eq!((ran.status, &*ran.out), (Some(2), ""), "{line}: {}", ran.err);
        assert!(ran.err.contains(why), "{line}: {}", ran.err);
        assert!(before == self.files(), "{line} changed a file");
    }
}

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

/// One member of each object of an array.
pub fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

/// The row of `tree --json` that has this path.
#[track_caller]
pub fn row<'a>(rows: &'a Value, path: &str) -> &'a Value {
    rows.as_array().unwrap().iter().find(|row| row["path"] == path).unwrap_or_else(|| panic!("no {path} in {rows}"))
}

#[track_caller]
pub fn assert_near(numbers: &Value, expected: &[f64]) {
    let found: Vec<_> = numbers.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect();
    let is_near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(is_near, "{found:?} is not {expected:?}");
}
