//! The commands to measure, and the projects that they run in.

use std::{fmt, fs, path::Path};

use maquette_bench::{Shape, level};
use maquette_document::{Catalog, catalog::TypeEntry};

use crate::{
    Result,
    process::{Cost, measure},
};

/// How many nodes each scene of [`Kind::ManyFiles`] has.
const NODES_A_FILE: usize = 200;

/// What a project holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Level(Shape),
    ManyFiles,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(shape) => f.write_str(&format!("{shape:?}").to_lowercase()),
            Self::ManyFiles => f.write_str("many files"),
        }
    }
}

/// Command lines, in which `@` is the level. The last is measured, and the others prepare for it.
pub struct Case {
    pub name: &'static str,
    lines: &'static [&'static str],
}

const fn case(name: &'static str, lines: &'static [&'static str]) -> Case {
    Case { name, lines }
}

/// In a bushy level, node 1 holds an eighth of the nodes or more.
pub const CASES: &[Case] = &[
    case("tree", &["tree @"]),
    case("tree --json", &["tree @ --json"]),
    case("tree of baked", &["bake @ out/level", "tree out/level"]),
    case("get", &["get @ 150 name"]),
    case("set", &["set @ 150 transform/position/0 1"]),
    case("add", &["add @ 0 Light"]),
    case("duplicate", &["duplicate @ 1"]),
    case("rm", &["rm @ 1"]),
    case("mv", &["mv @ 2 0 --index 0"]),
    case("new --prefab", &["new assets/variant.scene.json --prefab @"]),
    case("add --prefab", &["new assets/world.scene.json", "add assets/world.scene.json / --prefab @"]),
    case("extract", &["extract @ 1 assets/part.scene.json"]),
    case("unpack", &["extract @ 1 assets/part.scene.json", "unpack @ 1"]),
    case("revert", &["extract @ 2 assets/part.scene.json", "set @ 2 props/layer 9", "revert @ 2"]),
    case("convert", &["convert @ assets/levels/copy.scene.json"]),
    case("convert to list", &["convert @ assets/list.scene.json --layout list --renumber"]),
    case("fmt", &["fmt assets"]),
    case("check", &["check"]),
    case("check, no schema", &["check bare/level.scene.json"]),
    case("uses", &["uses assets/box.glb"]),
    case("bake", &["bake assets out"]),
    case("diff", &["set @ 150 enabled false", "diff bare/level.scene.json @"]),
    case("merge", &["set @ 9 enabled false", "merge bare/base.json @ bare/level.scene.json"]),
    case("resolve", &["resolve @ --list"]),
    case("migrate", &["migrate"]),
    case("move-asset", &["move-asset assets/box.glb assets/props/crate.glb"]),
];

impl Case {
    /// Only the commands that read a whole project are run on many files.
    pub fn suits(&self, kind: Kind) -> bool {
        kind != Kind::ManyFiles || ["fmt", "check", "uses", "bake", "migrate", "move-asset"].contains(&self.name)
    }
}

/// A project whose schema has renamed `EnemyNode`, and whose models all use one file.
pub struct Project {
    pub nodes: usize,
    scenes: usize,
    text: String,
}

impl Project {
    pub fn new(kind: Kind, nodes: usize) -> Self {
        let (scenes, text) = match kind {
            Kind::Level(shape) => (1, level(nodes, shape)),
            Kind::ManyFiles => (nodes / NODES_A_FILE, level(NODES_A_FILE, Shape::Bushy)),
        };
        // The missing line break at the end gives `fmt` something to write.
        Self { nodes, scenes, text: text.trim_end().replace("resource://cube.obj", "box.glb") }
    }

    /// Runs a case on fresh files.
    pub fn run(&self, case: &Case, binary: &Path) -> Result<Cost> {
        let folder = tempfile::tempdir()?;
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text))
        };
        write("maquette.toml", "")?;
        write("maquette.schema.json", &schema())?;
        write("assets/box.glb", "")?;
        write("assets/level.scene.json", &self.text)?;
        (1..self.scenes).try_for_each(|index| write(&format!("assets/{index}.scene.json"), &self.text))?;
        if case.lines.iter().any(|line| line.contains("bare/")) {
            write("bare/maquette.toml", "assets = '.'")?;
            write("bare/box.glb", "")?;
            write("bare/base.json", &self.text)?;
            write("bare/level.scene.json", &self.text.replace("Node 7\"", "Seven\""))?;
        }
        let run = |line: &&str| measure(binary, folder.path(), &line.replace('@', "assets/level.scene.json"));
        case.lines.iter().map(run).collect::<Result<Vec<_>>>()?.pop().ok_or_else(|| "no command".into())
    }
}

fn schema() -> String {
    let mut catalog = Catalog::clone(&maquette_runtime::NodeTypeRegistry::default().catalog());
    let enemy = TypeEntry { former: vec!["EnemyNode".to_owned()], ..TypeEntry::opaque("Enemy", "Enemy") };
    catalog.nodes.insert(enemy.key.clone(), enemy);
    catalog.to_schema()
}
