//! When the next frame is due. An idle editor sleeps, and does not render the scene when it wakes.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use bevy::{
    asset::io::AssetSourceId,
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::PipelineCache},
    window::RequestRedraw,
    winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent},
};
use bevy_egui::{EguiContext, EguiPreUpdateSet};

/// How many frames a change takes to reach the picture, through loading, extraction and the shadow maps.
const SETTLING_FRAMES: u8 = 3;
/// The first wait for what loads in the background, which cannot wake the window. Each wait is longer than the last.
const FIRST_WAIT: Duration = Duration::from_millis(50);
/// How often a sleeping window looks whether a model, material or texture has changed on disk.
const GLANCE: Duration = Duration::from_millis(250);

#[derive(Resource)]
pub struct Pace {
    unsettled_frames: u8,
    changed_at: Instant,
    alarm: Sender<Duration>,
}

impl Pace {
    /// Notes that the picture is out of date.
    pub fn disturb(&mut self) {
        (self.unsettled_frames, self.changed_at) = (SETTLING_FRAMES, Instant::now());
    }

    /// Whether the scene must be rendered in this frame.
    pub fn is_unsettled(&self) -> bool {
        self.unsettled_frames > 0
    }
}

/// Wakes the window when the first of `waits` is over, or a file has changed, until `wake` fails.
fn keep_watch(waits: Receiver<Duration>, has_news: impl Fn() -> bool, wake: impl Fn() -> bool) {
    let mut due: Option<Instant> = None;
    loop {
        let left = due.map_or(GLANCE, |due| due.saturating_duration_since(Instant::now()));
        match waits.recv_timeout(left.min(GLANCE)) {
            Ok(wait) => due = due.into_iter().chain(Instant::now().checked_add(wait)).min(),
            Err(RecvTimeoutError::Timeout) if due.is_none_or(|due| due > Instant::now()) && !has_news() => {}
            Err(RecvTimeoutError::Timeout) if wake() => due = None,
            Err(_) => return,
        }
    }
}

/// Takes the place of `bevy_egui`'s callback, which drops each request for a later frame.
fn listen(pace: Res<Pace>, mut panels: Single<&mut EguiContext, Added<EguiContext>>) {
    let alarm = pace.alarm.clone();
    panels.get_mut().set_request_repaint_callback(move |request| _ = alarm.send(request.delay));
}

/// Whether the asset server has yet to hear of a file that changed.
fn has_news(server: &AssetServer) -> bool {
    let changes = server.get_source(AssetSourceId::Default).ok().and_then(|source| source.event_receiver());
    changes.is_some_and(|changes| !changes.is_empty())
}

pub fn plugin(app: &mut App) {
    let (alarm, waits) = mpsc::channel();
    let window = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    let server = app.world().resource::<AssetServer>().clone();
    thread::spawn(move || {
        keep_watch(waits, || has_news(&server), || window.send_event(WinitUserEvent::WakeUp).is_ok())
    });

    let compiled = Arc::new(AtomicUsize::new(0));
    let shared = compiled.clone();
    let count = move |cache: Res<PipelineCache>| {
        shared.store(cache.pipelines().count() - cache.waiting_pipelines().count(), Ordering::Relaxed);
    };
    app.sub_app_mut(RenderApp).add_systems(Render, count.in_set(RenderSystems::Cleanup));
    // Shaders compile in the background, and what needs one is left out of the picture until then.
    let notice_progress = move |mut pace: ResMut<Pace>, server: Res<AssetServer>, mut seen: Local<usize>| {
        let now = compiled.load(Ordering::Relaxed);
        if std::mem::replace(&mut *seen, now) != now {
            pace.disturb();
        }
        if has_news(&server) {
            pace.changed_at = Instant::now();
        }
    };

    let mode = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    app.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode })
        .insert_resource(Pace { unsettled_frames: 0, changed_at: Instant::now(), alarm })
        .add_systems(First, notice_progress)
        .add_systems(PreUpdate, listen.after(EguiPreUpdateSet::InitContexts))
        .add_systems(Last, set_alarm);
}

fn set_alarm(mut pace: ResMut<Pace>, mut redraws: ResMut<Messages<RequestRedraw>>) {
    // `bevy_egui` asks for a frame at once even when egui wants one much later.
    redraws.clear();
    pace.unsettled_frames = pace.unsettled_frames.saturating_sub(1);
    let wait = if pace.is_unsettled() { Duration::ZERO } else { (pace.changed_at.elapsed() / 2).max(FIRST_WAIT) };

    trace!("the picture's next frame is due in {wait:?}");
    _ = pace.alarm.send(wait);
}
