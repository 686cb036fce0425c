//! Slow work off the frame's thread, and waking an idle editor when there is news.

use std::{
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

/// Locks a mutex, whatever became of the last thread that held it.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Asks for a frame, from any thread.
#[derive(Clone, Default)]
pub(crate) struct Waker(Arc<OnceLock<egui::Context>>);

impl Waker {
    pub fn attach(&self, ctx: &egui::Context) {
        self.0.get_or_init(|| ctx.clone());
    }

    pub fn wake(&self) {
        self.wake_after(0.0);
    }

    pub fn wake_after(&self, seconds: f64) {
        self.0.get().inspect(|ctx| ctx.request_repaint_after(Duration::from_secs_f64(seconds.max(0.0))));
    }
}

type Job<T> = Box<dyn FnOnce() -> T + Send>;

/// A thread that does jobs in the order in which they are given. Dropping it waits for them.
pub(crate) struct Worker<T> {
    jobs: Option<mpsc::Sender<Job<T>>>,
    results: Mutex<mpsc::Receiver<T>>,
    pending: usize,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Worker<T> {
    pub fn new(waker: &Waker) -> Self {
        let ((jobs, queue), (done, results)) = (mpsc::channel::<Job<T>>(), mpsc::channel());
        let waker = waker.clone();
        let thread = thread::spawn(move || {
            for job in queue {
                _ = done.send(job());
                waker.wake();
            }
        });
        Self { jobs: Some(jobs), results: Mutex::new(results), pending: 0, thread: Some(thread) }
    }

    pub fn start(&mut self, job: impl FnOnce() -> T + Send + 'static) {
        self.pending += usize::from(self.jobs.as_ref().is_some_and(|jobs| jobs.send(Box::new(job)).is_ok()));
    }

    /// The results that are in; with `wait`, those of all jobs.
    pub fn results(&mut self, wait: bool) -> Vec<T> {
        let receiver = locked(&self.results);
        let results: Vec<_> =
            if wait { receiver.iter().take(self.pending).collect() } else { receiver.try_iter().collect() };
        self.pending -= results.len();
        results
    }

    pub fn is_busy(&self) -> bool {
        self.pending > 0
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.jobs = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Tells when to act on something that keeps changing: once it has rested, or has waited long enough.
#[derive(Default)]
pub(crate) struct Debounce<R> {
    seen: Option<R>,
    /// When the first and the last change that are not acted on were seen.
    waiting: Option<(f64, f64)>,
}

impl<R: Copy + PartialEq> Debounce<R> {
    /// Whether it is time to act on `revision`. If it is too early, a frame is asked for when it will not be.
    pub fn is_due(&mut self, revision: R, now: f64, [rest, at_most]: [f64; 2], waker: &Waker) -> bool {
        if self.seen.replace(revision) != Some(revision) {
            self.waiting = Some((self.waiting.map_or(now, |(first, _)| first), now));
        }
        let Some((first, last)) = self.waiting else { return false };
        let left = (last + rest).min(first + at_most) - now;
        if left > 0.0 {
            waker.wake_after(left);
            return false;
        }
        self.waiting = None;
        true
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }
}
