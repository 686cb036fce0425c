//! A project in a temporary folder.

use std::{collections::BTreeMap, fs, path::PathBuf, sync::Arc};

use maquette_document::{Project, project::files_under};

use crate::branches::catalog;

pub struct Game(tempfile::TempDir);

impl Game {
    /// A project with these files, each named from the asset root.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let game = Self(tempfile::Builder::new().prefix("my game ").tempdir().unwrap());
        Project::create(game.0.path(), Arc::default()).unwrap();
        files.iter().for_each(|(name, text)| game.write(name, text));
        game
    }

    /// The project, with nothing of it read yet.
    pub fn project(&self) -> Project {
        Project::discover(self.0.path(), Arc::new(catalog())).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("assets").join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The text of every asset, by its name.
    pub fn files(&self) -> BTreeMap<String, String> {
        let name = |path: PathBuf| path.strip_prefix(self.path("")).unwrap().to_str().unwrap().replace('\\', "/");
        files_under(&self.path(""))
            .unwrap()
            .into_iter()
            .map(name)
            .map(|name| (name.clone(), self.read(&name)))
            .collect()
    }
}
