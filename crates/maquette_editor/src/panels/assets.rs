//! Assets: the project's files, to open, place, rename and move.

use std::{collections::BTreeSet, path::Path};

use egui::{DragAndDrop, Id, Key, Modifiers, Response, ScrollArea, StrokeKind, Ui};
use maquette_document::{
    Anchor, AssetPath, BUILT_IN_SHAPES, Origin, Place,
    project::{is_material_file, is_scene_file},
};

use super::{
    View,
    tree_row::{self, TreeRow, drag_label, is_pointed_at},
};
use crate::{
    DraggedAsset, Request,
    action::{Action, PathUse},
    graph::is_placeable,
    theme::{Badge, THEME, icon},
    widgets,
};

/// A project with no more files than this starts with its folders open.
const SMALL_PROJECT: usize = 12;

/// The shapes that every project can use.
pub(crate) fn built_in_shapes() -> [AssetPath; 4] {
    BUILT_IN_SHAPES.map(built_in)
}

fn built_in(name: &str) -> AssetPath {
    Origin::default().resolve(&format!("resource://{name}"))
}

/// The icon of a file, by its ending.
pub(crate) fn badge_of_file(asset: &AssetPath) -> Badge {
    let path = Path::new(asset.path());
    let (icon, color) = match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        _ if is_scene_file(path) => return Badge::PREFAB,
        _ if is_placeable(asset) => return Badge::of_type("Model"),
        _ if is_material_file(path) => (icon::SPHERE, THEME.camera),
        "png" | "jpg" | "jpeg" | "hdr" | "ktx2" | "exr" | "tga" | "webp" => (icon::IMAGE, THEME.game_type),
        "ogg" | "wav" | "mp3" | "flac" => (icon::SPEAKER_HIGH, THEME.light),
        _ => (icon::FILE, THEME.text_weak),
    };
    Badge { icon, color }
}

struct Line {
    path: AssetPath,
    depth: usize,
    is_folder: bool,
}

/// The Assets panel.
#[derive(Default)]
pub(crate) struct Assets {
    /// Every file under the asset root, sorted.
    files: Vec<AssetPath>,
    is_listed: bool,
    search: String,
    expanded: BTreeSet<AssetPath>,
    /// `None` once the files, the search or the folders have changed.
    lines: Option<Vec<Line>>,
    /// The file that was clicked last, until there is a click outside the panel.
    selected: Option<AssetPath>,
}

/// The folders that hold `file`, outermost first.
fn folders_of(file: &AssetPath) -> impl Iterator<Item = &str> {
    file.path().match_indices('/').map(|(slash, _)| &file.path()[..slash])
}

impl Assets {
    pub fn files(&self) -> &[AssetPath] {
        &self.files
    }

    pub fn is_listed(&self) -> bool {
        self.is_listed
    }

    pub fn set_files(&mut self, files: Vec<AssetPath>) {
        // Folders of scenes start open, and so do those of any scene that is new.
        let is_wanted = |file: &&AssetPath| match self.is_listed {
            true => is_scene_file(file.path().as_ref()) && self.files.binary_search(file).is_err(),
            false => {
                is_scene_file(file.path().as_ref()) && folders_of(file).count() == 1 || files.len() <= SMALL_PROJECT
            }
        };
        let opened: BTreeSet<_> = files.iter().filter(is_wanted).flat_map(folders_of).collect();
        self.expanded.extend(opened.into_iter().map(AssetPath::rooted));
        (self.files, self.lines, self.is_listed) = (files, None, true);
    }

    fn lay_out(&self) -> Vec<Line> {
        let (shapes, file_line) =
            (built_in_shapes(), |file: &AssetPath, depth| Line { path: file.clone(), depth, is_folder: false });
        let mut files: Vec<_> = self.files.iter().filter(|file| !file.path().ends_with(".meta")).collect();
        if !self.search.trim().is_empty() {
            let found =
                files.into_iter().chain(&shapes).filter(|file| widgets::matches_search(file.path(), &self.search));
            return found.map(|file| file_line(file, 0)).collect();
        }
        // Folders before files, and no letter case before another.
        files.sort_by_cached_key(|file| {
            let parts = file.path().split_inclusive('/');
            parts.map(|part| (!part.ends_with('/'), part.to_lowercase(), part)).collect::<Vec<_>>()
        });
        let (mut lines, mut open) = (Vec::new(), Vec::<(&str, bool)>::new());
        for file in files {
            open.truncate(open.iter().zip(folders_of(file)).take_while(|((own, _), folder)| own == folder).count());
            for folder in folders_of(file).skip(open.len()) {
                let (path, shows) = (AssetPath::rooted(folder), open.last().is_none_or(|&(_, shows)| shows));
                open.push((folder, shows && self.expanded.contains(&path)));
                lines.extend(shows.then_some(Line { path, depth: open.len() - 1, is_folder: true }));
            }
            lines.extend(open.last().is_none_or(|&(_, shows)| shows).then(|| file_line(file, open.len())));
        }
        lines.push(Line { path: built_in(""), depth: 0, is_folder: true });
        lines.extend(shapes.iter().filter(|_| !self.expanded.contains(&built_in(""))).map(|shape| file_line(shape, 1)));
        lines
    }

    /// Takes F2 while a file is selected, before it can rename a node.
    pub fn take_keys(&self, ctx: &egui::Context, actions: &mut Vec<Action>) {
        if let Some(path) = self.selected.as_ref().filter(|path| path.anchor() == Anchor::Root)
            && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F2))
        {
            actions.push(Action::AskPath(PathUse::MoveAsset(path.clone())));
        }
    }

    /// Lets go of the selected file, so that keys act on nodes again.
    pub fn deselect(&mut self) {
        self.selected = None;
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        if widgets::padded(ui, |ui| widgets::search_field(ui, &mut self.search, "Search files")).changed() {
            self.lines = None;
        }
        ui.add_space(-ui.spacing().item_spacing.y);
        let lines = self.lines.take().unwrap_or_else(|| self.lay_out());
        if lines.is_empty() {
            widgets::empty_state(
                ui,
                icon::MAGNIFYING_GLASS,
                "No file matches",
                "Try a part of a name or a folder.",
                |_| {},
            );
        }
        let mut toggled = None;
        tree_row::rows(ui, ScrollArea::vertical().id_salt("assets"), lines.len(), |ui, range| {
            for line in &lines[range] {
                toggled = toggled.take().or(self.line(ui, view, line).then(|| line.path.clone()));
            }
        });
        match toggled {
            Some(folder) => {
                _ = self.expanded.remove(&folder) || self.expanded.insert(folder);
                ui.ctx().request_repaint();
            }
            None => self.lines = Some(lines),
        }
        if let Some(dragged) = DragAndDrop::payload::<DraggedAsset>(ui.ctx()) {
            drag_label(ui.ctx(), badge_of_file(&dragged.0), dragged.0.file_name());
        }
    }

    /// Returns whether a folder is to open or close.
    fn line(&mut self, ui: &mut Ui, view: &mut View, Line { path, depth, is_folder }: &Line) -> bool {
        let is_shapes = *is_folder && path.anchor() == Anchor::BuiltIn;
        // The built-in shapes start open, so for them the set holds the opposite.
        let expanded = is_folder.then(|| self.expanded.contains(path) != is_shapes);
        let badge = match expanded {
            Some(_) if is_shapes => Badge { icon: icon::SHAPES, color: THEME.text_weak },
            Some(open) => {
                Badge { icon: if open { icon::FOLDER_OPEN } else { icon::FOLDER_SIMPLE }, color: THEME.text_weak }
            }
            None => badge_of_file(path),
        };
        let folder = folders_of(path).last().filter(|_| !self.search.trim().is_empty());
        let row = TreeRow {
            depth: *depth,
            expanded,
            detail: (folder.unwrap_or_default(), THEME.text_faint),
            is_selected: self.selected.as_ref() == Some(path),
            ..TreeRow::new(
                Id::new(("asset", path)),
                badge,
                if is_shapes { "Built-in shapes" } else { path.file_name() },
            )
        };
        let drawn = row.show(ui);
        let response = drawn.response;
        if response.clicked() || response.secondary_clicked() {
            self.selected = Some(path.clone());
        }
        if response.double_clicked() && !is_folder {
            let open = is_scene_file(path.path().as_ref()).then(|| Request::Open(path.clone()));
            open.or_else(|| placing(view, path)).into_iter().for_each(|request| view.ask(request));
        }
        if !is_shapes {
            if response.drag_started_by(egui::PointerButton::Primary) {
                response.dnd_set_drag_payload(DraggedAsset(path.clone()));
            }
            response.context_menu(|ui| menu(ui, view, path, *is_folder));
        }
        if *is_folder && !is_shapes {
            take_drop(ui, view, &response, path);
        }
        drawn.is_toggled || (*is_folder && response.clicked())
    }
}

/// The request that puts a file into the current scene, if it is one that can be placed.
fn placing(view: &View, asset: &AssetPath) -> Option<Request> {
    let scene = view.graph.active().filter(|_| is_placeable(asset))?;
    Some(Request::PlaceAsset { scene, place: Place::default(), asset: asset.clone(), position: None })
}

fn menu(ui: &mut Ui, view: &mut View, path: &AssetPath, is_folder: bool) {
    ui.set_width(200.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let is_scene = !is_folder && is_scene_file(path.path().as_ref());
    let items = [
        ("Open", is_scene.then(|| Request::Open(path.clone()).into())),
        ("Place in the scene", placing(view, path).filter(|_| !is_folder).map(Action::from)),
        ("New variant…", is_scene.then(|| Action::AskPath(PathUse::NewVariant(path.clone())))),
        ("Rename or move…", (path.anchor() == Anchor::Root).then(|| Action::AskPath(PathUse::MoveAsset(path.clone())))),
    ];
    for (label, action) in items.into_iter().filter_map(|(label, action)| Some((label, action?))) {
        if ui.button(label).clicked() {
            view.ask(action);
        }
    }
    if ui.button("Copy path").clicked() {
        ui.ctx().copy_text(path.to_string());
    }
}

/// A file dropped on a folder is offered its new path: a slip of the mouse must not rewrite the project.
fn take_drop(ui: &Ui, view: &mut View, response: &Response, folder: &AssetPath) {
    let Some(dragged) = response.dnd_hover_payload::<DraggedAsset>().filter(|_| is_pointed_at(response)) else {
        return;
    };
    let (from, to) = (&dragged.0, format!("{}/{}", folder.path(), dragged.0.file_name()));
    if from.anchor() == Anchor::Root && to != from.path() && !folder.is_within(from) {
        ui.painter().rect_stroke(response.rect.shrink(1.0), THEME.radius, (1.5, THEME.accent), StrokeKind::Inside);
        if response.dnd_release_payload::<DraggedAsset>().is_some() {
            view.ask(Action::OfferPath(PathUse::MoveAsset(from.clone()), to));
        }
    }
}
