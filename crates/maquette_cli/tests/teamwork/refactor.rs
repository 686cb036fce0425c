//! `migrate` and `move-asset`.

use std::process::Stdio;

use maquette_document::{Catalog, catalog::TypeEntry};

use crate::folder::Folder;

const SCENE: &str = r#"{"type": "Monster", "name": "Troll", "props": {"icon": {"$asset": "art/troll.png"}}}"#;

/// A project in which `Enemy` was `Monster`, with this many scenes.
fn game(scenes: usize) -> Folder {
    let (folder, mut catalog) = (Folder::new(), Catalog::default());
    catalog
        .nodes
        .insert("Enemy".into(), TypeEntry { former: vec!["Monster".into()], ..TypeEntry::opaque("Enemy", "Enemy") });
    folder.write("maquette.toml", "");
    folder.write("maquette.schema.json", &catalog.to_schema());
    folder.write("assets/art/troll.png", "");
    (0..scenes).for_each(|index| folder.write(&format!("assets/{index}.scene.json"), SCENE));
    folder
}

const RUNS: [(&[&str], [&str; 2]); 2] =
    [(&["migrate"], ["Monster", "Enemy"]), (&["move-asset", "assets/art", "assets/new art"], ["art/", "new art/"])];

#[test]
fn a_dry_run_prints_what_the_run_then_does() {
    for (args, [old, new]) in RUNS {
        let game = game(1);
        let dry = game.maquette(&[args, &["--dry-run"]].concat()).ends(0);
        assert!(dry.out.starts_with(&format!("assets/0.scene.json: /Troll: {old}")), "{dry:?}");
        assert_eq!(game.read("assets/0.scene.json"), SCENE);
        assert!(game.path("assets/art/troll.png").exists());

        let wet = game.maquette(args).ends(0);
        assert_eq!((wet.out, &*wet.err), (dry.out, "made 1 change in 1 file\n"));
        assert_eq!(game.read("assets/0.scene.json"), SCENE.replace(old, new));
        game.maquette(&["check", "assets"]).ends(0);
    }
}

#[test]
fn a_run_that_is_killed_is_finished_by_the_next() {
    const SCENES: usize = 60;
    for (args, [old, new]) in RUNS {
        let game = game(SCENES);
        let entries = || std::fs::read_dir(game.path("assets")).unwrap().count();
        let is_staging = || entries() > SCENES + 1;
        let is_writing = || game.read("assets/0.scene.json") != SCENE;
        for has_begun in [&is_staging as &dyn Fn() -> bool, &is_writing] {
            let mut child = game.maquette_command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            while !has_begun() && child.try_wait().unwrap().is_none() {
                std::thread::yield_now();
            }
            child.kill().unwrap();
            child.wait().unwrap();
        }
        let last = game.maquette(args);
        assert!(last.status == Some(0) || last.err.contains("that move is complete"), "{last:?}");
        assert!((0..SCENES).all(|index| game.read(&format!("assets/{index}.scene.json")) == SCENE.replace(old, new)));
        assert_eq!(entries(), SCENES + 1);
        game.maquette(&["check", "assets"]).ends(0);
    }
}

#[test]
fn the_new_place_may_be_a_folder_or_start_from_the_asset_root() {
    for (from, to, now) in [
        ("assets/art/troll.png", "assets", "troll.png"),
        ("assets/art/troll.png", "assets/icons/", "icons/troll.png"),
        ("asset://art/troll.png", "asset://art/Troll.png", "art/Troll.png"),
    ] {
        let game = game(1);
        game.maquette(&["move-asset", from, to]).ends(0);
        assert!(game.path("assets").join(now).is_file());
        assert_eq!(game.read("assets/0.scene.json"), SCENE.replace("art/troll.png", now));
    }
}

#[test]
fn migrating_without_a_schema_says_that_no_former_name_is_known() {
    let game = game(1);
    std::fs::remove_file(game.path("maquette.schema.json")).unwrap();
    assert!(game.maquette(&["migrate"]).ends(0).err.contains("none of the game's former names is known"));
}
