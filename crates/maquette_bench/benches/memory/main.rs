//! Peak memory of a load, beside Bevy's. Counting slows the allocator, so this is apart from the timings.

#[path = "../common/mod.rs"]
mod common;

use anyhow::Result;
use bevy_ecs::prelude::*;
use common::{
    game::{self, Content},
    ours, theirs,
};
use maquette_document::{Document, Layout};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The most that the heap grows while `job` runs, and how much of that its result keeps, in MB.
fn measure<R>(job: impl FnOnce() -> Result<R>) -> Result<[f64; 2]> {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let _kept = job()?;
    Ok([HEAP.peak_usage(), HEAP.current_usage()].map(|bytes| bytes.saturating_sub(before) as f64 / 1e6))
}

fn main() -> Result<()> {
    println!("MB of heap, the file's text included");
    println!("{:<24} {:>9} {:>9} {:>6}   {:>13}", "level", "Maquette", "Bevy", "share", "document/file");
    let levels = [
        ("standard", 100_000, Content::Standard, Layout::Tree, true),
        ("small", 200, Content::Standard, Layout::Tree, true),
        ("rich", 100_000, Content::Rich, Layout::Tree, true),
        ("list layout", 100_000, Content::Standard, Layout::List, true),
        ("half missing", 100_000, Content::Standard, Layout::Tree, false),
    ];
    for (name, nodes, content, layout, has_props) in levels {
        let (registry, mut source) = (theirs::registry(), ours::world(content, true)?);
        let root = game::spawn(&mut source, nodes, content);
        let (json, (ron, _)) = (ours::save(&mut source, root, layout)?, theirs::save_ron(&source, &registry)?);
        let (mut world, mut their_world) = (ours::world(content, has_props)?, World::new());
        let [our_peak, _] = measure(|| ours::load(&mut world, json.clone().into_bytes()))?;
        let [their_peak, _] = measure(|| theirs::load_ron(&mut their_world, &registry, &ron.clone()))?;
        let [_, document] = measure(|| Ok(json.parse::<Document>()?))?;
        let (share, growth) = (our_peak / their_peak, document * 1e6 / json.len() as f64);
        println!("{:<24} {our_peak:>9.2} {their_peak:>9.2} {share:>6.2}   {growth:>12.2}×", format!("{name}, {nodes}"));
    }
    Ok(())
}
