//! The stock editor, which knows a game's types from its project's schema.

fn main() -> bevy::app::AppExit {
    maquette_studio::Studio::from_args().run()
}
