//! One frame of the editor, inside one frame of Bevy.

use std::path::PathBuf;

use bevy::{
    asset::AssetEventSystems,
    camera::visibility::RenderLayers,
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested},
};
use bevy_egui::{
    EguiClipboard, EguiContext, EguiContextSettings, EguiFullOutput, EguiGlobalSettings, EguiInput, EguiPlugin,
    EguiPostUpdateSet, PrimaryEguiContext,
    egui::{self, FullOutput},
};
use maquette::DrawSettings;
use maquette_editor::Editor;

use crate::{input, picture};

pub fn install(app: &mut App, path: Option<PathBuf>, state_folder: PathBuf) {
    let mut settings = EguiGlobalSettings { auto_create_primary_context: false, ..default() };
    input::take_over(&mut settings.input_system_settings);
    let start = move |world: &mut World| {
        let editor = Editor::new(world, path.as_deref(), state_folder.clone());
        let mut editor = editor.with_clipboard(|world| world.resource_mut::<EguiClipboard>().get_text());
        editor.viewport_mut().set_renderer(picture::Surfaces);
        world.insert_non_send(editor);
    };
    app.insert_resource(settings)
        .add_plugins(EguiPlugin::default())
        // Or else a letter is blank in the first frame that uses it.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(Startup, (spawn_panels, start))
        .add_systems(Update, (ask_to_quit, frame, follow).chain());
}

fn spawn_panels(mut commands: Commands) {
    let mut context = EguiContext::default();
    context.get_mut().options_mut(|options| {
        // A slow frame between press and release must not turn a click into a drag.
        options.input_options.max_click_duration = f64::INFINITY;
        // After a drag in the Viewport, keys are shortcuts again.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    let camera = (Camera2d, Msaa::Off, Tonemapping::None, RenderLayers::none());
    commands.spawn((camera, context, PrimaryEguiContext, EguiContextSettings { run_manually: true, ..default() }));
}

fn ask_to_quit(mut closes: MessageReader<WindowCloseRequested>, mut editor: NonSendMut<Editor>) {
    if closes.read().count() > 0 {
        editor.request_quit();
    }
}

/// Runs before scenes are drawn, so that an edit shows in the frame that made it.
fn frame(
    world: &mut World,
    panels: &mut QueryState<(&mut EguiContext, &mut EguiInput, &mut EguiFullOutput)>,
) -> Result {
    let mut editor = world.remove_non_send::<Editor>().ok_or("the editor did not start")?;
    let events = world.resource_mut::<input::Events>().take();
    let (mut context, mut rest, _) = panels.single_mut(world)?;
    let (context, mut output) = (context.get_mut().clone(), FullOutput::default());

    for pass in input::passes(events, rest.take()) {
        output.append(context.run_ui(pass, |ui| editor.ui(ui, world)));
    }

    world.insert_non_send(editor);
    panels.single_mut(world)?.2.0 = Some(output);
    Ok(())
}

/// Makes the window and the renderer follow the editor.
fn follow(
    editor: NonSend<Editor>,
    window: Single<&mut Window, With<PrimaryWindow>>,
    mut settings: ResMut<DrawSettings>,
    mut exit: MessageWriter<AppExit>,
) {
    window.into_inner().map_unchanged(|window| &mut window.title).set_if_neq(editor.title());
    let asset_root = editor.project().map(|project| project.asset_root().to_owned());
    settings.set_if_neq(DrawSettings { asset_root, activate_cameras: false });
    if editor.has_quit() {
        exit.write(AppExit::Success);
    }
}
