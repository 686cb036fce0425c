//! Collects warnings and errors. Assets load on Bevy's own threads, so there is one log for all tests, and each test
//! looks for a name that only it uses.

use std::{
    fmt::Debug,
    sync::{Mutex, Once},
};

use tracing::{Event, Level, Metadata, Subscriber, field::Field, span};

static LINES: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub fn start() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| tracing::subscriber::set_global_default(Collector).unwrap());
}

/// The lines that hold `word`, each starting with its level.
pub fn lines_with(word: &str) -> Vec<String> {
    LINES.lock().unwrap().iter().filter(|line| line.contains(word)).cloned().collect()
}

struct Collector;

impl Subscriber for Collector {
    fn enabled(&self, metadata: &Metadata) -> bool {
        *metadata.level() <= Level::WARN
    }

    fn event(&self, event: &Event) {
        let mut line = event.metadata().level().to_string();
        event.record(&mut |_: &Field, value: &dyn Debug| line += &format!(" {value:?}"));
        LINES.lock().unwrap().push(line);
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
