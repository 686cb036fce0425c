//! Opening the window, and saying plainly why when that cannot be done.

use std::{panic, process};

use bevy::{
    asset::UnapprovedPathMode,
    log::{Level, LogPlugin},
    prelude::*,
    render::pipelined_rendering::PipelinedRenderingPlugin,
    window::WindowResizeConstraints,
    winit::WinitPlugin,
};
use maquette::document::Project;

use crate::{CANNOT_START, refuse};

/// Leaves out the warnings that ask nothing of the user. `RUST_LOG` overrides it.
const LOG_FILTER: &str = "wgpu=error,naga=error,winit=error,bevy_egui=error";

/// An app with a window and a renderer, whose asset server watches the project's files.
pub fn open(project: Option<&Project>) -> App {
    let root = project.map(Project::asset_root).filter(|root| root.is_dir()).and_then(|root| root.to_str());
    let assets = AssetPlugin {
        file_path: root.unwrap_or_default().to_owned(),
        watch_for_changes_override: Some(root.is_some()),
        // The user may turn to another project, and a scene may name a model that lies outside its own.
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    };
    let window = Window {
        title: "Maquette".to_owned(),
        name: Some("maquette-studio".to_owned()),
        resolution: (1440, 900).into(),
        resize_constraints: WindowResizeConstraints { min_width: 640.0, min_height: 400.0, ..default() },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(assets)
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(WinitPlugin { run_on_any_thread: true })
        .set(LogPlugin { level: Level::WARN, filter: LOG_FILTER.to_owned(), ..default() })
        // The picture would trail the pointer by a frame.
        .disable::<PipelinedRenderingPlugin>();

    // Bevy has no way but a panic to tell that it found no display or no GPU.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|panic| {
        _ = refuse(&explain(panic.payload_as_str().unwrap_or_default()));
        process::exit(CANNOT_START.into());
    }));
    let mut app = App::new();
    app.add_plugins(plugins);
    panic::set_hook(usual_hook);
    app
}

fn explain(cause: &str) -> String {
    let trouble = if cause.contains("find a GPU") {
        "no GPU was found. It needs a driver for Vulkan, Metal or DirectX 12; on Linux, Mesa's will do"
    } else if cause.contains("event loop") {
        "there is no display to open its window on. On Linux, DISPLAY must name an X11 or XWayland server"
    } else {
        cause
    };
    format!("the editor cannot start: {trouble}. The `maquette` command edits scenes without a window.")
}
