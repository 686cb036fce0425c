//! When the next frame is due. An idle editor sleeps, and does not render the scene when it wakes.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::PipelineCache},
    window::RequestRedraw,
    winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent},
};

/// How many frames a change takes to reach the picture, through loading, extraction and the shadow maps.
const SETTLING_FRAMES: u8 = 3;
/// The least and greatest wait for files and shaders that load in the background, which cannot wake the window.
const PATIENCE: [Duration; 2] = [Duration::from_millis(50), Duration::from_secs(2)];

#[derive(Resource)]
pub struct Pace {
    /// How soon the panels want another frame.
    pub panels_due: Option<Duration>,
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

pub fn plugin(app: &mut App) {
    let (alarm, waits) = mpsc::channel();
    let window = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    thread::spawn(move || {
        let mut wait = Duration::MAX;
        loop {
            wait = match waits.recv_timeout(wait) {
                Ok(wait) => wait,
                Err(RecvTimeoutError::Timeout) if window.send_event(WinitUserEvent::WakeUp).is_ok() => Duration::MAX,
                Err(_) => return,
            }
        }
    });
    let compiled = Arc::new(AtomicUsize::new(0));
    let shared = compiled.clone();
    let count = move |cache: Res<PipelineCache>| {
        shared.store(cache.pipelines().count() - cache.waiting_pipelines().count(), Ordering::Relaxed);
    };
    app.sub_app_mut(RenderApp).add_systems(Render, count.in_set(RenderSystems::Cleanup));
    // Shaders compile in the background, and what needs one is left out of the picture until then.
    let notice_shaders = move |mut pace: ResMut<Pace>, mut seen: Local<usize>| {
        let now = compiled.load(Ordering::Relaxed);
        if std::mem::replace(&mut *seen, now) != now {
            pace.disturb();
        }
    };

    let mode = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    app.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode })
        .insert_resource(Pace { panels_due: None, unsettled_frames: 0, changed_at: Instant::now(), alarm })
        .add_systems(First, notice_shaders)
        .add_systems(Last, set_alarm);
}

fn set_alarm(mut pace: ResMut<Pace>, mut redraws: ResMut<Messages<RequestRedraw>>) {
    // `bevy_egui` asks for a frame at once even when egui wants one much later.
    redraws.clear();
    pace.unsettled_frames = pace.unsettled_frames.saturating_sub(1);
    let wait =
        if pace.is_unsettled() { Duration::ZERO } else { pace.changed_at.elapsed().clamp(PATIENCE[0], PATIENCE[1]) };
    let wait = wait.min(pace.panels_due.unwrap_or(Duration::MAX));
    trace!("the next frame is due in {wait:?}");
    _ = pace.alarm.send(wait);
}
