//! What a path in a scene means, and how another scene spells it.

use std::path::Path;

use maquette_document::{AssetPath, Origin};

fn origin(file: &str) -> Origin {
    Origin::unsaved(Some(Path::new("/game/assets"))).moved_to(AssetPath::rooted(file))
}

#[test]
#[cfg(unix)]
fn a_path_is_spelled_from_the_scenes_folder_else_the_asset_root_else_absolute() {
    let cases = [
        ("crate.glb", "asset://levels/crate.glb", "crate.glb"),
        (
            "./a//b/../門 é.glb#Mesh0/Primitive0",
            "asset://levels/a/門 é.glb#Mesh0/Primitive0",
            "a/門 é.glb#Mesh0/Primitive0",
        ),
        ("..\\props\\crate.glb", "asset://props/crate.glb", "asset://props/crate.glb"),
        ("asset://levels2/a.glb", "asset://levels2/a.glb", "asset://levels2/a.glb"),
        ("/game/assets/levels/a.glb", "asset://levels/a.glb", "a.glb"),
        ("../../art/a.glb", "/game/art/a.glb", "/game/art/a.glb"),
        ("C:\\art\\a.glb", "C:/art/a.glb", "C:/art/a.glb"),
        ("resource://cube.obj", "resource://cube.obj", "resource://cube.obj"),
        ("embedded://a/b.png", "embedded://a/b.png", "embedded://a/b.png"),
    ];
    let origin = origin("levels/keep.scene.json");
    for (written, meant, spelled) in cases {
        let path = origin.resolve(written);
        assert_eq!((path.to_string().as_str(), origin.spell(&path).as_str()), (meant, spelled));
    }
}

#[test]
fn rebasing_rewrites_only_a_path_that_would_lead_elsewhere() {
    let rebase = |written, to| origin("levels/keep.scene.json").rebase(written, &origin(to));
    assert_eq!(rebase("a.glb#Scene0", "b.scene.json").unwrap(), "levels/a.glb#Scene0");
    assert_eq!(rebase("a.glb", "props/b.scene.json").unwrap(), "asset://levels/a.glb");
    assert_eq!(rebase("old/a.glb", "levels/old/b.scene.json").unwrap(), "a.glb");
    for stays in ["", "asset://levels/a.glb", "../art/a.glb", "resource://cube.obj"] {
        assert_eq!(rebase(stays, "props/b.scene.json"), None);
    }
}
