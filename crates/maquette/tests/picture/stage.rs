//! A game that draws into a small image, seen from straight above.

use std::{
    fs,
    path::PathBuf,
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use bevy::{
    app::TerminalCtrlCHandlerPlugin,
    camera::RenderTarget,
    log::{Level, LogPlugin, tracing_subscriber},
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
    winit::WinitPlugin,
};
use maquette::{document::file, prelude::*};
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};

const PIXELS: u32 = 64;
/// How many metres the picture spans, each way.
const SPAN: f32 = 8.0;
pub const SCENE: &str = "étage un/level.scene.json";

/// The warnings and errors of all tests.
static LOG: LazyLock<NamedTempFile> = LazyLock::new(|| {
    let log = NamedTempFile::new().unwrap();
    let writer = Arc::new(log.reopen().unwrap());
    tracing_subscriber::fmt().with_max_level(Level::WARN).with_ansi(false).with_writer(writer).init();
    log
});

pub fn log() -> String {
    fs::read_to_string(LOG.path()).unwrap()
}

/// How many lines of the log hold `word`.
pub fn logged(word: &str) -> usize {
    log().lines().filter(|line| line.contains(word)).count()
}

#[derive(Resource)]
pub struct Picture(Image);

/// What a person would call a colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    Black,
    Grey,
    Red,
    Green,
    Blue,
    Pink,
    Other,
}

impl Picture {
    fn rgb(&self, x: f32, z: f32) -> Vec3 {
        let [x, y] = [x, z].map(|metres| ((metres / SPAN + 0.5) * PIXELS as f32) as u32);
        self.0.get_color_at(x, y).unwrap().to_srgba().to_vec3()
    }

    /// How bright the ground is at `x` and `z`, from 0 to 1.
    pub fn light(&self, x: f32, z: f32) -> f32 {
        self.rgb(x, z).max_element()
    }

    pub fn tint(&self, x: f32, z: f32) -> Tint {
        let color = self.rgb(x, z);
        match color.to_array().map(|part| part > color.max_element() * 0.85) {
            _ if color.max_element() < 0.05 => Tint::Black,
            [true, true, true] => Tint::Grey,
            [true, false, false] => Tint::Red,
            [false, true, false] => Tint::Green,
            [false, false, true] => Tint::Blue,
            [true, false, true] => Tint::Pink,
            _ => Tint::Other,
        }
    }
}

pub struct Stage {
    pub app: App,
    pub holder: Entity,
    target: Handle<Image>,
    home: TempDir,
}

/// The scene of a stage: a camera with the id 1, and `nodes`.
pub fn scene(nodes: &[Value]) -> String {
    let camera = json!({
        "id": 1, "type": "Camera", "transform": {"position": [0, 10, 0], "euler": [-90, 0, 0]},
        "props": {"perspective": false, "orthographicSize": SPAN},
    });
    json!({"id": 0, "children": ([&[camera], nodes].concat())}).to_string()
}

pub fn model(id: u32, props: Value, position: [f32; 3], scale: [f32; 3]) -> Value {
    json!({"id": id, "type": "Model", "props": props, "transform": {"position": position, "scale": scale}})
}

pub fn light(id: u32, props: Value, position: [f32; 3], euler: [f32; 3]) -> Value {
    json!({"id": id, "type": "Light", "props": props, "transform": {"position": position, "euler": euler}})
}

/// A PNG with a column of each colour.
pub fn png(columns: &[Srgba]) -> Vec<u8> {
    let mut image = Image::new_target_texture(columns.len() as u32, 1, TextureFormat::Rgba8UnormSrgb, None);
    image.data = Some(columns.iter().flat_map(|color| color.to_u8_array()).collect());
    let file = NamedTempFile::with_suffix(".png").unwrap();
    image.try_into_dynamic().unwrap().save(file.path()).unwrap();
    fs::read(file.path()).unwrap()
}

impl Stage {
    pub fn new(nodes: &[Value], files: &[(&str, &[u8])]) -> Self {
        LazyLock::force(&LOG);
        let home = tempfile::Builder::new().prefix("jeu d'été ").tempdir().unwrap();
        let mut stage = Self { app: App::new(), holder: Entity::PLACEHOLDER, target: default(), home };
        stage.write(SCENE, scene(nodes));
        files.iter().for_each(|(name, bytes)| stage.write(name, bytes));
        let plugins = DefaultPlugins
            .set(AssetPlugin { file_path: stage.path("").to_str().unwrap().to_owned(), ..default() })
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let app = stage.app.add_plugins((plugins, MaquettePlugin));
        stage.target =
            app.world_mut().add_asset(Image::new_target_texture(PIXELS, PIXELS, TextureFormat::Rgba8UnormSrgb, None));
        let target = RenderTarget::from(stage.target.clone());
        app.add_observer(move |camera: On<Add, Camera3d>, mut commands: Commands| {
            commands.entity(camera.entity).insert((target.clone(), Msaa::Off));
        });
        app.finish();
        app.cleanup();
        let root = SceneRoot(app.world().load_asset(SCENE));
        stage.holder = app.world_mut().spawn(root).id();
        stage
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("assets").join(name)
    }

    /// Saves a file as the editor and the command line do.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        file::save_bytes(bytes.as_ref(), &self.path(name), file::Expect::Anything).unwrap();
    }

    /// Draws frames until one is right. The deadline only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&mut self, is_right: impl Fn(&Picture) -> bool) -> Picture {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            let keep = |shot: On<ScreenshotCaptured>, mut commands: Commands| {
                commands.insert_resource(Picture(shot.image.clone()));
            };
            self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(keep);
            while !self.app.world().contains_resource::<Picture>() {
                assert!(Instant::now() < deadline, "nothing was drawn:\n{}", log());
                self.app.update();
            }
            assert_eq!(self.app.should_exit(), None, "{}", log());
            let picture = self.app.world_mut().remove_resource::<Picture>().unwrap();
            if is_right(&picture) {
                return picture;
            }
            if Instant::now() + Duration::from_secs(30) > deadline {
                let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("wrong.png");
                picture.0.try_into_dynamic().unwrap().save(&path).unwrap();
                panic!("the picture stayed as in {}:\n{}", path.display(), log());
            }
        }
    }

    /// Waits for these tints, evenly spaced from left to right across the middle.
    #[track_caller]
    pub fn until_row(&mut self, tints: &[Tint]) -> Picture {
        self.until(|picture| {
            tints.iter().enumerate().all(|(at, &tint)| picture.tint(column(at, tints.len()), 0.0) == tint)
        })
    }

    pub fn scene(&self) -> SceneId {
        self.app.world().get::<SceneInstance>(self.holder).unwrap().id()
    }

    pub fn node(&mut self, id: u32) -> EntityWorldMut<'_> {
        let entity = self.app.world().scene(self.scene()).unwrap().find(&id.to_string()).unwrap();
        self.app.world_mut().entity_mut(entity)
    }

    pub fn enable(&mut self, id: u32, enabled: bool) {
        let entity = self.node(id).id();
        self.app.world_mut().set_node_enabled(entity, enabled);
    }
}

/// The x of one of `count` even columns.
pub fn column(at: usize, count: usize) -> f32 {
    ((at as f32 + 0.5) / count as f32 - 0.5) * SPAN
}
