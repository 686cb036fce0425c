//! Seeded generators of projects, scenes and edits.
//!
//! ```ignore
//! for_each_seed(200, |rng| {
//!     let mut scene = Project::random(rng, Faults::None).open();
//!     let _ = scene.apply(random_edit(rng, &scene));
//! });
//! ```

mod edits;
mod scenes;
mod spelling;
mod values;

pub use edits::random_edit;
pub use fastrand::Rng;
pub use scenes::{Faults, Project};
pub use values::catalog;

/// Runs `test` with each of `count` seeds, and names the one that fails.
///
/// `MAQUETTE_SEEDS=7..8` runs other seeds: one that failed, or many more.
pub fn for_each_seed(count: u64, test: impl Fn(&mut Rng)) {
    struct Seed(u64);
    impl Drop for Seed {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("to repeat this: MAQUETTE_SEEDS={}..{}", self.0, self.0 + 1);
            }
        }
    }
    let asked = std::env::var("MAQUETTE_SEEDS").ok().map(|range| {
        let (start, end) = range.split_once("..").unwrap();
        start.parse().unwrap()..end.parse().unwrap()
    });
    for seed in asked.unwrap_or(0..count).map(Seed) {
        // New nodes take their ids from the thread's generator.
        fastrand::seed(!seed.0);
        test(&mut Rng::with_seed(seed.0));
    }
}

/// True once in `times`.
pub fn one_in(rng: &mut Rng, times: u32) -> bool {
    rng.u32(..times) == 0
}

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    rng.choice(items).unwrap().clone()
}
