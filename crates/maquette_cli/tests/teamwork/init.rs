//! What `init` does to a repository.

use crate::folder::{Folder, LEVEL};

fn drivers(folder: &Folder, path: &str) -> Vec<String> {
    let listed = folder.git(&["check-attr", "merge", "diff", "--", path]).ends(0).out;
    listed.lines().map(|line| line.rsplit(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn a_second_run_changes_nothing() {
    let repository = Folder::repository();
    let config = repository.read(".git/config");
    repository.maquette(&["init"]).ends(0);
    assert_eq!(repository.read(".git/config"), config);
    assert_eq!(repository.git(&["status", "--porcelain"]).out, "");
    for scene in [LEVEL, "a/scene.json", "b.vscene"] {
        assert_eq!(drivers(&repository, scene), ["maquette"; 2]);
    }
    assert_eq!(drivers(&repository, "package.json"), ["unspecified"; 2]);
}

#[test]
fn what_gitattributes_holds_is_kept() {
    let folder = Folder::new();
    let old = "\u{feff}# Art\r\n*.glb filter=lfs -text\r\n*.json merge=union\r\n*.vscene -diff";
    folder.git(&["init"]).ends(0);
    folder.write(".gitattributes", old);
    assert!(folder.maquette(&["init"]).ends(0).err.contains("`*.vscene -diff`, which is kept"));

    let new = folder.read(".gitattributes");
    assert!(new.starts_with(&format!("{old}\r\n")) && !new.replace("\r\n", "").contains('\n'), "{new}");
    assert_eq!(drivers(&folder, "a.scene.json"), ["maquette"; 2]);
    assert_eq!(drivers(&folder, "a.vscene"), ["maquette", "unset"]);
}

#[test]
fn a_project_may_be_a_folder_of_its_repository() {
    let folder = Folder::new();
    folder.git(&["init"]).ends(0);
    folder.maquette(&["init", "games/the keep"]).ends(0);
    assert_eq!(drivers(&folder, "games/the keep/assets/a.scene.json"), ["maquette"; 2]);
    folder.git(&["config", "merge.maquette.driver"]).ends(0);
}

#[test]
fn outside_a_repository_it_says_what_is_left_to_do() {
    assert!(Folder::new().maquette(&["init"]).ends(0).err.contains("run this again in a repository"));
}
