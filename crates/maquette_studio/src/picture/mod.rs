//! The picture behind the Viewport: the scenes as a game draws them, with a grid and the selection's outline.

mod cameras;
mod grid;
mod look;
mod outline;
mod surfaces;

use bevy::{
    asset::AssetEventSystems,
    camera::{CameraUpdateSystems, primitives::Aabb},
    prelude::*,
    transform::TransformSystems,
};
use maquette_editor::{Editor, viewport::Shot};
pub use surfaces::Surfaces;

use crate::pace::Pace;

/// The picture that the Viewport last asked for.
#[derive(Resource, Default)]
pub struct Wanted {
    shot: Option<Shot>,
    /// Whether the Viewport is on the screen now.
    is_shown: bool,
}

/// The systems that set the world up for the wanted picture, after scenes are drawn and before transforms spread.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Staging;

pub fn plugin(app: &mut App) {
    app.init_resource::<Wanted>()
        .configure_sets(
            PostUpdate,
            Staging.before(TransformSystems::Propagate).before(CameraUpdateSystems).before(AssetEventSystems),
        )
        .add_systems(PostUpdate, (take_shot, notice_changes).chain().before(Staging))
        .add_systems(First, notice_assets)
        .add_plugins((cameras::plugin, grid::plugin, look::plugin, outline::plugin));
}

fn take_shot(world: &mut World, mut seen: Local<(u64, u64)>) {
    let Some(mut editor) = world.remove_non_send::<Editor>() else { return };
    let (shot, revisions) =
        editor.with_viewport(world, |viewport, cx| (viewport.take_shot(), (cx.revision, cx.selection.revision())));
    if seen.1 != revisions.1 {
        let selected = editor.with_viewport(world, |_, cx| outline::Selected::of(cx));
        world.insert_resource(selected);
    }
    world.insert_non_send(editor);

    let mut wanted = world.resource_mut::<Wanted>();
    let is_new = shot.is_some() && (shot != wanted.shot || !wanted.is_shown);
    wanted.is_shown = shot.is_some();
    wanted.shot = shot.or(wanted.shot.take());
    if std::mem::replace(&mut *seen, revisions) != revisions || is_new {
        world.resource_mut::<Pace>().disturb();
    }
}

/// Notices the meshes that came, of the user's doing or by loading.
fn notice_changes(new_shapes: Query<(), Added<Aabb>>, mut editor: NonSendMut<Editor>, mut pace: ResMut<Pace>) {
    if !new_shapes.is_empty() {
        editor.viewport_mut().shapes_arrived();
        pace.disturb();
    }
}

/// Notices the files that loaded, or changed on disk.
fn notice_assets(
    server: Res<AssetServer>,
    mut meshes: MessageReader<AssetEvent<Mesh>>,
    mut materials: MessageReader<AssetEvent<StandardMaterial>>,
    mut images: MessageReader<AssetEvent<Image>>,
    mut pace: ResMut<Pace>,
) {
    // The panels' own textures are images too, but come from no file.
    let is_file = |event: &&AssetEvent<Image>| match event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => server.is_managed(*id),
        _ => false,
    };
    if meshes.read().count() + materials.read().count() + images.read().filter(is_file).count() > 0 {
        pace.disturb();
    }
}
