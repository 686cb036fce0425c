//! A temporary folder in which `maquette` and `git` run, apart from the user's own settings.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

const BINARY: &str = env!("CARGO_BIN_EXE_maquette");

/// A scene of the repository. The shell would make something else of its name.
pub const LEVEL: &str = "assets/my levels/Bob's $HOME.scene.json";

pub const KEEP: &str = r#"{
  "version": 2,
  "root": {
    "id": 0,
    "name": "Keep",
    "children": [
      { "id": 1, "name": "Troll", "props": { "hp": 100, "speed": 1 } },
      { "id": 2, "name": "Gate" }
    ]
  }
}
"#;

pub struct Folder {
    temporary: tempfile::TempDir,
    pub has_binary: bool,
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// The output of a command that must end with `status`.
    #[track_caller]
    pub fn ends(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        self
    }
}

impl Folder {
    pub fn new() -> Self {
        Self { temporary: tempfile::Builder::new().prefix("my game ").tempdir().unwrap(), has_binary: true }
    }

    /// A repository that is set up, with [`KEEP`] committed on `main` and an equal branch `other`.
    pub fn repository() -> Self {
        let folder = Self::new();
        folder.git(&["init", "-b", "main"]).ends(0);
        folder.maquette(&["init"]).ends(0);
        folder.commit(KEEP);
        folder.git(&["branch", "other"]).ends(0);
        folder
    }

    /// A [repository](Folder::repository) in which each branch has committed its text, with `main` checked out.
    pub fn forked(main: &str, other: &str) -> Self {
        let folder = Self::repository();
        for (branch, text) in [("other", other), ("main", main)] {
            folder.git(&["switch", branch]).ends(0);
            folder.commit(text);
        }
        folder
    }

    /// Commits all files, with `text` as the [`LEVEL`].
    pub fn commit(&self, text: &str) {
        self.write(LEVEL, text);
        self.git(&["add", "--all"]).ends(0);
        self.git(&["commit", "-m", "Work"]).ends(0);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.temporary.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, program: &str, args: &[&str]) -> Command {
        let inherited = env::var_os("PATH").unwrap();
        let binary = Path::new(BINARY);
        let others = env::split_paths(&inherited).filter(|folder| !folder.join(binary.file_name().unwrap()).exists());
        let own = binary.parent().filter(|_| self.has_binary).map(Path::to_owned);
        let mut command = Command::new(program);
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            command.env_remove(name);
        }
        command.args(args).current_dir(self.temporary.path());
        command.env("PATH", env::join_paths(own.into_iter().chain(others)).unwrap());
        command.env("GIT_CEILING_DIRECTORIES", self.temporary.path().parent().unwrap());
        command.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_EDITOR", "true")]);
        command.envs([("GIT_AUTHOR_NAME", "A"), ("GIT_COMMITTER_NAME", "A"), ("EMAIL", "a@example.com")]);
        command.envs([("LC_ALL", "C"), ("NO_COLOR", "1")]);
        command
    }

    pub fn maquette_command(&self, args: &[&str]) -> Command {
        self.command(BINARY, args)
    }

    pub fn maquette(&self, args: &[&str]) -> Ran {
        run(self.maquette_command(args))
    }

    pub fn git(&self, args: &[&str]) -> Ran {
        run(self.command("git", args))
    }
}

fn run(mut command: Command) -> Ran {
    let ran = command.output().unwrap();
    let [out, err] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: ran.status.code(), out, err }
}

/// [`KEEP`] with other props for the troll.
pub fn troll(hp: u32, speed: u32) -> String {
    KEEP.replace(r#""hp": 100, "speed": 1"#, &format!(r#""hp": {hp}, "speed": {speed}"#))
}
