//! When the next frame is due. An idle editor sleeps, and does not render the scene when it wakes.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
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
/// The least and greatest wait for files that load in the background, which cannot wake the window.
const PATIENCE: [Duration; 2] = [Duration::from_millis(50), Duration::from_secs(2)];

#[derive(Resource)]
pub struct Pace {
    /// How soon the panels want another frame.
    pub panels_due: Option<Duration>,
    unsettled_frames: u8,
    changed_at: Instant,
    is_compiling: Arc<AtomicBool>,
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
    let is_compiling = Arc::new(AtomicBool::new(true));
    let shared = is_compiling.clone();
    let watch = move |cache: Res<PipelineCache>| shared.store(cache.waiting_pipelines().count() > 0, Ordering::Relaxed);
    app.sub_app_mut(RenderApp).add_systems(Render, watch.in_set(RenderSystems::Cleanup));

    let mode = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    app.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode })
        .insert_resource(Pace {
            panels_due: None,
            unsettled_frames: 0,
            changed_at: Instant::now(),
            is_compiling,
            alarm,
        })
        .add_systems(Last, set_alarm);
}

fn set_alarm(mut pace: ResMut<Pace>, mut redraws: ResMut<Messages<RequestRedraw>>) {
    // `bevy_egui` asks for a frame at once even when egui wants one much later.
    redraws.clear();
    pace.unsettled_frames = pace.unsettled_frames.saturating_sub(1);
    let is_compiling = pace.is_compiling.load(Ordering::Relaxed);
    if is_compiling {
        pace.disturb();
    }
    let is_urgent = pace.is_unsettled() && !is_compiling;
    let wait = if is_urgent { Duration::ZERO } else { pace.changed_at.elapsed().clamp(PATIENCE[0], PATIENCE[1]) };
    _ = pace.alarm.send(wait.min(pace.panels_due.unwrap_or(Duration::MAX)));
}
