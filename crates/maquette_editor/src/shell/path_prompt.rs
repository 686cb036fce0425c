//! Asking for a path inside the project.

use std::{collections::BTreeSet, path::PathBuf};

use egui::{
    Context, Id, Label, Margin, RichText, TextEdit, Ui,
    text::{CCursor, CCursorRange},
    text_edit::TextEditState,
};
use maquette_document::{AssetPath, project::is_scene_file};

use super::dialogs::modal;
use crate::{
    action::{Action, PathUse},
    theme::{THEME, icon},
    widgets,
};

/// A dialog with a field for a path from the asset root, and the project's folders to pick from.
pub(crate) struct PathPrompt {
    purpose: PathUse,
    text: String,
    asset_root: PathBuf,
    folders: Vec<String>,
    /// Whether the name is still to be selected, so that typing replaces it.
    is_fresh: bool,
    /// Why the last answer did not work.
    error: Option<String>,
}

impl PathPrompt {
    pub fn new(
        purpose: PathUse,
        text: String,
        asset_root: PathBuf,
        assets: &[AssetPath],
        error: Option<String>,
    ) -> Self {
        let is_kin =
            |asset: &&AssetPath| matches!(purpose, PathUse::MoveAsset(_)) || is_scene_file(asset.path().as_ref());
        let folders: BTreeSet<_> =
            assets.iter().filter(is_kin).filter_map(|asset| Some(asset.path().rsplit_once('/')?.0)).collect();
        let folders = folders.into_iter().take(12).map(String::from).collect();
        Self { purpose, text, asset_root, folders, is_fresh: true, error }
    }

    /// The path as it was typed on any system, with the ending that a scene needs.
    fn path(&self) -> Result<String, &'static str> {
        let path = self.text.trim().trim_start_matches("asset://").replace('\\', "/");
        let path = path.trim_start_matches('/');
        let is_scene = !matches!(self.purpose, PathUse::MoveAsset(_));
        match path {
            _ if path.is_empty() || path.ends_with('/') => Err("Give it a name."),
            _ if path.split('/').any(|part| part.starts_with('.')) => {
                Err("It must lie inside the assets, and no part of it may start with a dot.")
            }
            _ if path.contains(['#', ':', '*', '?', '"', '<', '>', '|']) || path.contains(char::is_control) => {
                Err("A path cannot hold any of # : * ? \" < > |")
            }
            _ if is_scene && !is_scene_file(path.as_ref()) => {
                Ok(format!("{}.scene.json", path.trim_end_matches(".json").trim_end_matches(".scene")))
            }
            _ => Ok(path.to_owned()),
        }
    }

    /// Returns whether it stays open.
    pub fn ui(&mut self, ctx: &Context, actions: &mut Vec<Action>) -> bool {
        let (title, verb, hint) = match self.purpose {
            PathUse::SaveAs(..) => {
                ("Save scene as", "Save", "A path from the project's assets. Missing folders are made.")
            }
            PathUse::MakePrefab => {
                ("Make prefab", "Make", "The selection moves to this new scene, and an instance takes its place.")
            }
            PathUse::NewVariant(_) => {
                ("New variant", "Create", "A variant follows its base, but for what you change in it.")
            }
            PathUse::MoveAsset(_) => {
                ("Rename or move", "Move", "Every scene and material that uses it is rewritten. This cannot be undone.")
            }
        };
        // Replacing is never what Enter does.
        let exists = self.path().is_ok_and(|path| self.asset_root.join(path).is_file());
        let can_replace = exists && self.error.is_some() && matches!(self.purpose, PathUse::SaveAs(..));
        let answers: &[&str] = if can_replace { &[verb, "Replace it", "Cancel"] } else { &[verb, "Cancel"] };
        let answer = modal(ctx, title, answers, |ui| {
            ui.add(Label::new(RichText::new(hint).color(THEME.text_weak)).wrap());
            self.fields(ui);
        });
        match (answer, self.path()) {
            (None, _) => true,
            (Some(index), _) if index + 1 == answers.len() => false,
            (Some(index), Ok(path)) => {
                actions.push(Action::UsePath { purpose: self.purpose.clone(), path, replaces: index > 0 });
                false
            }
            (Some(_), Err(cause)) => {
                self.error = Some(cause.to_owned());
                true
            }
        }
    }

    fn fields(&mut self, ui: &mut Ui) {
        let (id, start) = (Id::new("path prompt"), self.text.rfind('/').map_or(0, |slash| slash + 1));
        if std::mem::take(&mut self.is_fresh) {
            let end = self.text[start..].find('.').map_or(self.text.len(), |dot| start + dot);
            let [start, end] = [start, end].map(|at| CCursor::new(self.text[..at].chars().count()));
            let mut state = TextEditState::default();
            state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
            state.store(ui.ctx(), id);
        }
        if !ui.ctx().egui_wants_keyboard_input() {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let root = format!("{}/", self.asset_root.file_name().unwrap_or_default().to_string_lossy());
        let field = TextEdit::singleline(&mut self.text).id(id).prefix(RichText::new(root).color(THEME.text_faint));
        if widgets::named(ui.add(field.margin(Margin::symmetric(6, 5)).desired_width(f32::INFINITY)), "Path").changed()
        {
            self.error = None;
        }
        ui.horizontal_wrapped(|ui| {
            for folder in &self.folders {
                if widgets::button(ui, icon::FOLDER_SIMPLE, folder).clicked() {
                    self.text = format!("{folder}/{}", self.text.rsplit('/').next().unwrap_or_default());
                    self.is_fresh = true;
                }
            }
        });
        if let Some(error) = &self.error {
            ui.add(Label::new(RichText::new(error).color(THEME.error)).wrap());
        }
    }
}
