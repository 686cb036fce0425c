//! Telling VS Code about a project's schema, leaving its other settings and their comments alone.

use std::path::PathBuf;

use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstRootNode},
};

use super::{Project, ProjectError};
use crate::file::{self, without_bom};

impl Project {
    /// Makes VS Code complete and validate scenes with the schema. Gives the settings file, if it had to change.
    pub fn set_up_vscode(&self) -> Result<Option<PathBuf>, ProjectError> {
        let path = self.root.join(".vscode").join("settings.json");
        let (old, stamp) = file::read_text_if_any(&path)?.unzip();
        let schema = self.schema_path();
        let url = match schema.strip_prefix(&self.root) {
            Ok(inside) => format!("./{}", inside.display()),
            Err(_) => schema.display().to_string(),
        };
        let new = with_schema(old.as_deref().unwrap_or_default(), &url.replace('\\', "/"))
            .map_err(|cause| ProjectError::Settings { path: path.clone(), cause })?;
        if old.as_ref() == Some(&new) {
            return Ok(None);
        }
        file::save_bytes(new.as_bytes(), &path, stamp)?;
        Ok(Some(path))
    }
}

fn with_schema(text: &str, url: &str) -> Result<String, String> {
    let (bom, body) = text.split_at(text.len() - without_bom(text).len());
    let root = CstRootNode::parse(body, &ParseOptions::default()).map_err(|error| error.to_string())?;
    let settings = root.object_value_or_create().ok_or("the settings must be an object")?;

    let schemas = settings.array_value_or_create("json.schemas").ok_or("`json.schemas` must be an array")?;
    let url_of = |entry: &CstNode| entry.as_object()?.get("url")?.value()?.as_string_lit()?.decoded_value().ok();
    if !schemas.elements().iter().any(|entry| url_of(entry).as_deref() == Some(url)) {
        let patterns = CstInputValue::Array(["*.scene.json", "scene.json", "*.vscene"].map(Into::into).into());
        schemas.append(CstInputValue::Object(vec![("fileMatch".into(), patterns), ("url".into(), url.into())]));
    }

    let languages =
        settings.object_value_or_create("files.associations").ok_or("`files.associations` must be an object")?;
    if languages.get("*.vscene").is_none() {
        languages.append("*.vscene", "json".into());
    }
    Ok(format!("{bom}{root}"))
}
