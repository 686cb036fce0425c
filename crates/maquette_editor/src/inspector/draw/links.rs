//! The controls for references to nodes and for paths: pick, drop, and go to.

use std::sync::Arc;

use egui::{DragAndDrop, Id, Rect, Response, Ui};
use maquette_document::{
    Anchor, AssetPath, BUILT_IN_SHAPES, JsonBuf, NodeRef, Origin,
    project::{is_scene_file, material_name, material_path},
};

use super::{
    Panel,
    cell::{self, MIXED},
    picker::{Item, picker},
};
use crate::{
    DraggedAsset, DraggedNodes, NodeHandle, Request,
    graph::is_model,
    graph::{node_label, type_label},
    inspector::{
        change::{Change, Spot},
        form::{AssetKind, Reference},
        syntax::{excerpt, target_label},
    },
    theme::{Badge, THEME, icon},
    widgets::{matches_search, search_rank},
};

const BROKEN: Badge = Badge { icon: icon::LINK_BREAK, color: THEME.error };

/// What is dropped on a control in this frame. While something that it `takes` is being dragged, it is outlined.
pub(super) fn dropped<T: Send + Sync + 'static>(ui: &Ui, rect: Rect, takes: impl Fn(&T) -> bool) -> Option<Arc<T>> {
    let (payload, is_over) = (DragAndDrop::payload::<T>(ui.ctx())?, ui.rect_contains_pointer(rect));
    if takes(&payload) {
        cell::paint_drop_target(ui, rect, is_over);
    }
    (is_over && ui.input(|input| input.pointer.any_released())).then(|| DragAndDrop::take_payload(ui.ctx()))?
}

impl Panel<'_, '_> {
    pub(super) fn reference(
        &mut self,
        ui: &Ui,
        mut rect: Rect,
        spot: &Spot,
        reference: Option<&Reference>,
    ) -> Response {
        let id = Id::new(("inspector reference", &spot.path));
        let target = if let Some(&Reference::To(node)) = reference { self.cx.node(node).zip(Some(node)) } else { None };
        let (badge, text, color, tip) = match (reference, target) {
            (_, Some((node, _))) => (Some(Badge::of_node(node)), target_label(node), THEME.text, None),
            (Some(Reference::Broken(address)), _) => {
                let tip = "The scene has no node with this id, or several. The reference stays in the file.";
                (Some(BROKEN), format!("Missing node {address}"), THEME.error, Some(tip))
            }
            (Some(_), _) => {
                (None, "None".to_owned(), THEME.text_weak, Some("Pick a node, or drag one here from the Hierarchy."))
            }
            (None, _) => (None, MIXED.to_owned(), THEME.text_faint, None),
        };
        if let Some((_, handle)) = target {
            let (button, name) = (cell::take_right(&mut rect, THEME.row_height), format!("Go to {}", spot.name));
            if cell::tool(ui, button, id.with("go"), cell::plain(icon::CROSSHAIR), &name).clicked() {
                self.cx.request(Request::select(handle));
                self.cx.request(Request::Reveal(handle));
            }
        }
        let response = cell::dropdown(ui, rect, id, &spot.name, badge, (&text, color));
        let response = match (target, tip) {
            (Some((node, _)), _) => response.on_hover_ui(|ui| _ = ui.label(excerpt(&node.path()))),
            (_, Some(tip)) => response.on_hover_text(tip),
            _ => response,
        };

        let Some((home, scene)) =
            self.cx.selection.primary().and_then(|node| Some((node.scene, self.cx.scene(node.scene)?)))
        else {
            return response;
        };
        if let Some(dragged) = dropped(ui, rect, |dragged: &DraggedNodes| dragged.grabbed.scene == home) {
            self.act(spot, &Change::Refer(dragged.grabbed));
        }
        let item = move |node: NodeRef| Item {
            badge: Badge::of_node(node),
            label: excerpt(&node_label(node)),
            detail: whereabouts(node),
            docs: excerpt(&node.path()),
            spot: spot.clone(),
            change: Change::Refer(NodeHandle::new(home, node.key())),
        };
        let picked = picker(&response, "Search nodes", self.cx.revision, |search| {
            let nodes = scene.nodes().map(|(node, _)| node);
            if search.is_empty() {
                return Box::new([none(spot)].into_iter().chain(nodes.map(item)));
            }
            let words = |node: NodeRef| format!("{} {} {}", node_label(node), type_label(node), whereabouts(node));
            let mut found: Vec<_> = nodes.filter(|&node| matches_search(&words(node), &search)).collect();
            found.sort_by_cached_key(|&node| search_rank(&node_label(node), &search));
            Box::new(found.into_iter().map(item))
        });
        picked.inspect(|(spot, change)| self.act(spot, change));
        response
    }

    pub(super) fn asset(
        &mut self,
        ui: &Ui,
        mut rect: Rect,
        spot: &Spot,
        path: Option<&Option<AssetPath>>,
        kind: AssetKind,
    ) -> Response {
        let id = Id::new(("inspector asset", &spot.path));
        let origin = self.cx.selection.primary().and_then(|node| self.cx.scene(node.scene)).map(|scene| scene.origin());
        let (origin, assets) = (origin.cloned().unwrap_or_default(), self.cx.assets);
        let (badge, text, color, tip) = match path {
            Some(Some(path)) if is_missing(path, assets, &origin) => {
                let tip = format!("There is no file {path}. The path stays in the scene.");
                (Some(BROKEN), format!("(Missing) {}", kind.label(path)), THEME.error, tip)
            }
            Some(Some(path)) => {
                if is_scene_file(path.file_name().as_ref()) {
                    let (button, name) = (cell::take_right(&mut rect, THEME.row_height), format!("Open {}", spot.name));
                    if cell::tool(ui, button, id.with("open"), cell::plain(icon::ARROW_SQUARE_OUT), &name).clicked() {
                        self.cx.request(Request::Open(path.with_label(None)));
                    }
                }
                (Some(kind.badge()), kind.label(path), THEME.text, path.to_string())
            }
            Some(None) => {
                (None, "None".to_owned(), THEME.text_weak, "Pick a file, or drag one here from Assets.".to_owned())
            }
            None => (None, MIXED.to_owned(), THEME.text_faint, "The selected nodes name different files.".to_owned()),
        };
        let response = cell::dropdown(ui, rect, id, &spot.name, badge, (&text, color)).on_hover_text(excerpt(&tip));

        match dropped(ui, rect, |DraggedAsset(path)| kind.takes(path)).as_deref() {
            Some(DraggedAsset(path)) if kind.takes(path) => self.act(spot, &kind.change(path)),
            Some(DraggedAsset(path)) => {
                self.cx.request(Request::Warn(format!(
                    "{} needs {}, not {}.",
                    spot.name,
                    kind.words(),
                    path.file_name()
                )));
            }
            None => {}
        }
        let item = move |path: &AssetPath| Item {
            badge: kind.badge(),
            label: kind.label(path),
            detail: match path.anchor() {
                Anchor::BuiltIn => "built in".to_owned(),
                _ => path.path().rsplit_once('/').map_or("", |(folder, _)| folder).to_owned(),
            },
            docs: String::new(),
            spot: spot.clone(),
            change: kind.change(path),
        };
        let picked = picker(&response, "Search files, or type a path", self.cx.revision, |search| {
            let shapes = BUILT_IN_SHAPES.iter().filter(move |_| kind == AssetKind::Model);
            let shapes: Vec<_> = shapes.map(|shape| origin.resolve(&format!("resource://{shape}"))).collect();
            let typed = Some(search.trim()).filter(|typed| !typed.is_empty()).map(|typed| {
                let path = if kind == AssetKind::Material { material_path(typed) } else { origin.resolve(typed) };
                Item {
                    badge: cell::plain(icon::PENCIL_SIMPLE),
                    label: format!("Use “{typed}”"),
                    detail: String::new(),
                    ..item(&path)
                }
            });
            let files = shapes.into_iter().chain(assets.iter().filter(|path| kind.takes(path)).cloned());
            let mut found: Vec<_> = files.filter(|path| matches_search(path.path(), &search)).collect();
            found.sort_by_cached_key(|path| search_rank(&kind.label(path), &search));
            let none = search.is_empty().then(|| none(spot));
            Box::new(none.into_iter().chain(found.into_iter().map(move |path| item(&path))).chain(typed))
        });
        picked.inspect(|(spot, change)| self.act(spot, change));
        response
    }
}

/// The item that clears a field.
fn none(spot: &Spot) -> Item {
    Item {
        badge: cell::plain(icon::PROHIBIT),
        label: "None".to_owned(),
        detail: String::new(),
        docs: String::new(),
        spot: spot.clone(),
        change: Change::Set(JsonBuf::null()),
    }
}

/// What tells a node from others of its name: its parent, and the instance that it is in.
fn whereabouts(node: NodeRef) -> String {
    let instance =
        node.instance().filter(|root| node.is_inherited() && node.parent().is_some_and(|own| own.key() != root.key()));
    excerpt(&instance.into_iter().chain(node.parent()).map(node_label).collect::<Vec<_>>().join(" › "))
}

fn is_missing(path: &AssetPath, assets: &[AssetPath], origin: &Origin) -> bool {
    match path.anchor() {
        Anchor::Root => assets.binary_search(&path.with_label(None)).is_err(),
        Anchor::BuiltIn => !BUILT_IN_SHAPES.contains(&path.path()),
        Anchor::Absolute => origin.to_disk(path).is_some_and(|file| !file.is_file()),
        Anchor::Foreign => false,
    }
}

impl AssetKind {
    fn takes(self, path: &AssetPath) -> bool {
        let extension = path.file_name().rsplit('.').next().unwrap_or_default();
        let is_one_of = |known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(extension));
        match self {
            Self::Any { .. } => true,
            Self::Model => is_model(path),
            Self::Image => is_one_of(&["hdr", "ktx2", "png", "jpg", "jpeg"]),
            Self::Material => material_name(path).is_some(),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Any { .. } => "a file",
            Self::Model => "a model",
            Self::Image => "an image",
            Self::Material => "a material from the folder materials",
        }
    }

    fn badge(self) -> Badge {
        cell::plain(match self {
            Self::Any { .. } => icon::FILE,
            Self::Model => icon::CUBE,
            Self::Image => icon::IMAGE,
            Self::Material => icon::PALETTE,
        })
    }

    fn label(self, path: &AssetPath) -> String {
        let name = material_name(path).filter(|_| self == Self::Material).unwrap_or(path.file_name());
        excerpt(&path.label().map_or(name.to_owned(), |label| format!("{name}#{label}")))
    }

    fn change(self, path: &AssetPath) -> Change {
        match material_name(path).filter(|_| self == Self::Material) {
            Some(name) => Change::Set(JsonBuf::string(name)),
            None => Change::Asset { path: path.clone(), plain: self != Self::Any { plain: false } },
        }
    }
}
