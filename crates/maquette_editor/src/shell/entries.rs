//! What the Add menu and the command palette offer.

use std::path::Path;

use maquette_document::{
    AssetPath, Catalog,
    catalog::{BUILT_IN_TYPES, TypeEntry},
    project::is_scene_file,
};

use super::picker::Entry;
use crate::{
    Command, Request,
    action::{Action, Recipe},
    graph::{is_placeable, name_for},
    panels::{View, badge_of_file, built_in_shapes},
    theme::{Badge, THEME, icon},
};

/// Each `lightType`, and what it does.
const LIGHTS: [(&str, &str); 4] = [
    ("Point", "Shines in all directions, like a bulb."),
    ("Spot", "Shines in a cone."),
    ("Directional", "Shines from far away, like the sun."),
    ("Ambient", "Lights everything evenly."),
];

/// Every listed type by its label; then the kinds of light, the built-in shapes, and the project's scenes and models.
pub(crate) fn add_entries(catalog: &Catalog, assets: &[AssetPath]) -> Vec<Entry> {
    let mut types: Vec<_> = catalog.nodes.values().filter(|entry| entry.listed).collect();
    types.sort_by_key(|entry| {
        (BUILT_IN_TYPES.iter().position(|(key, _)| *key == entry.key).unwrap_or(usize::MAX), &entry.label)
    });
    let of_type = |TypeEntry { key, label, docs, .. }: &TypeEntry| Entry {
        badge: Badge::of_type(key),
        label: label.clone(),
        detail: if key == label { String::new() } else { key.clone() },
        help: docs.lines().next().unwrap_or_default().trim().to_owned(),
        action: Action::Add(Recipe::Type { key: key.clone(), name: label.clone() }),
    };
    let of_light = |(kind, help): (&'static str, &str)| Entry {
        badge: Badge::of_type("Light"),
        label: format!("{kind} Light"),
        detail: "Light".to_owned(),
        help: help.to_owned(),
        action: Action::Add(Recipe::Light(kind)),
    };
    let of_asset = |asset: &AssetPath| Entry {
        badge: badge_of_file(asset),
        label: name_for(asset),
        detail: asset.path().to_owned(),
        help: match is_scene_file(Path::new(asset.path())) {
            true => "An instance of this scene.".to_owned(),
            false => format!("A Model of {asset}."),
        },
        action: Action::Add(Recipe::Asset(asset.clone())),
    };
    let shapes = built_in_shapes();
    let placeable = shapes.iter().chain(assets).filter(|asset| is_placeable(asset));
    types.into_iter().map(of_type).chain(LIGHTS.map(of_light)).chain(placeable.map(of_asset)).collect()
}

/// Every command that can run now, and the project's scenes.
pub(crate) fn palette_entries(ctx: &egui::Context, view: &View, assets: &[AssetPath]) -> Vec<Entry> {
    let of_command = |&command: &Command| Entry {
        badge: Badge { icon: icon::CARET_RIGHT, color: THEME.text_faint },
        label: view.label_of(command),
        detail: command.shortcuts().first().map(|keys| ctx.format_shortcut(keys)).unwrap_or_default(),
        help: command.help().to_owned(),
        action: command.into(),
    };
    let of_scene = |scene: &AssetPath| Entry {
        badge: Badge::PREFAB,
        label: format!("Open {}", scene.path()),
        detail: String::new(),
        help: "Opens this scene, or turns to it.".to_owned(),
        action: Request::Open(scene.clone()).into(),
    };
    let commands = Command::ALL.iter().filter(|&&command| command != Command::Palette && view.can_run(command));
    let scenes = assets.iter().filter(|asset| is_scene_file(Path::new(asset.path())));
    commands.map(of_command).chain(scenes.map(of_scene)).collect()
}
