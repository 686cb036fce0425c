//! What `maquette.toml` says.

use std::path::Path;

use serde::Deserialize;

use super::ProjectError;
use crate::{file::without_bom, source::SourceLine};

/// The `maquette.toml` of a new project. `{assets}` stands for a TOML string.
const TEMPLATE: &str = r#"# This file makes its folder a Maquette project. Paths start from here.

# The folder that `asset://` stands for.
assets = {assets}

# The game's types, once the game has exported them.
schema = "maquette.schema.json"

# What the editor's Play button runs.
# play = "cargo run"
"#;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    pub assets: Option<String>,
    pub schema: Option<String>,
    pub play: Option<String>,
}

impl Settings {
    pub fn parse(text: &str, path: &Path) -> Result<Self, ProjectError> {
        let text = without_bom(text);
        let invalid = |cause| ProjectError::Settings { path: path.to_owned(), cause };
        let settings: Self = toml::from_str(text).map_err(|error| {
            let at = SourceLine::find_all(text, error.span().as_slice()).pop().unwrap_or_default();
            let hint = match &at.text {
                line if line.starts_with("<<<<<<<") => "the file holds git conflict markers: ",
                line if line.contains(['“', '”', '‘', '’']) => "strings need straight quotes: ",
                line if line.contains('\\') => "write paths with forward slashes: ",
                _ => "",
            };
            invalid(format!("{hint}{} (line {}, column {})", error.message(), at.line, at.column))
        })?;
        // "game\new" is valid TOML, and holds a line break.
        let escaped = settings.assets.iter().chain(&settings.schema).find(|path| path.contains(char::is_control));
        match escaped {
            Some(path) => Err(invalid(format!("a backslash starts an escape: write {path:?} with forward slashes"))),
            None => Ok(settings),
        }
    }

    pub fn template(assets: &str) -> String {
        TEMPLATE.replace("{assets}", &toml::Value::from(assets).to_string())
    }
}
