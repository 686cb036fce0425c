//! The time of `diff` and `merge` on one thread, from files to text, beside that of opening one of those files.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use fastrand::Rng;
use maquette_bench::{Shape, is_wanted, level, show, sizes, time};
use maquette_document::{
    Conversion, Document, Layout, Library, Origin, Resolved, file,
    merge::{diff, merge},
};

use crate::{Outcome, branch::branch};

/// What the branches do, besides editing one node in a thousand each.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Case {
    Tree,
    /// The scene is a list.
    List,
    /// Their side has other indentation and line ends throughout.
    Respaced,
    /// The base has no ids, so each side's first edit wrote them all.
    Idless,
    /// Each side edits one node in a hundred.
    Busy,
}

/// The base, ours and theirs.
fn versions(nodes: usize, shape: Shape, case: Case) -> Outcome<[String; 3]> {
    let mut text = level(nodes, shape);
    if case == Case::Idless {
        text = text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("\"id\"")).collect();
    }
    let mut base = Resolved::standalone(text.parse::<Document>()?);
    if case == Case::List {
        let conversion = Conversion { layout: Some(Layout::List), renumber: false };
        base = Resolved::standalone(base.convert(base.origin(), conversion)?.document);
    }
    fastrand::seed(0);
    let edits = nodes / if case == Case::Busy { 100 } else { 1000 };
    let [ours, theirs] = [1, 2].map(|seed| branch(&mut Rng::with_seed(seed), &base, edits).document().to_text());
    let theirs = if case == Case::Respaced { theirs.replace("  ", "\t").replace('\n', "\r\n") } else { theirs };
    Ok([base.document().to_text(), ours, theirs])
}

/// The best times of opening, diffing and merging. They take turns, so that a busy moment spoils all alike.
fn measure([base, ours, theirs]: &[PathBuf; 3], rounds: usize) -> Outcome<[Duration; 3]> {
    let (library, origin) = (Library::default(), Origin::default());
    let open = |path| -> Outcome<_> { Ok(Arc::new(file::open(path)?.0)) };
    let compare = || -> Outcome<_> {
        let (old, new) = (open(base)?, open(theirs)?);
        Ok((diff(Some(&old), Some(&new), &library, &origin).to_string(), old, new))
    };
    let join = || -> Outcome<_> {
        let (base, ours, theirs) = (open(base)?, open(ours)?, open(theirs)?);
        let merged = merge(Some(&base), &ours, &theirs, &library, &origin)?;
        Ok((merged.to_text(), base, ours, theirs, merged))
    };
    fn taken<T>((time, result): (Duration, Outcome<T>)) -> Outcome<Duration> {
        result.map(|_| time)
    }
    let mut best = [Duration::MAX; 3];
    for _ in 0..rounds {
        let times = [taken(time(|| open(base)))?, taken(time(compare))?, taken(time(join))?];
        best = std::array::from_fn(|index| best[index].min(times[index]));
    }
    Ok(best)
}

pub fn run() -> Outcome {
    let folder = tempfile::tempdir()?;
    let paths = ["base", "ours", "theirs"].map(|name| folder.path().join(name));
    let others = [
        (Shape::Bushy, Case::List),
        (Shape::Wide, Case::List),
        (Shape::Bushy, Case::Respaced),
        (Shape::Bushy, Case::Idless),
    ];
    let busy = Shape::ALL.map(|shape| (shape, Case::Busy));
    let cases = Shape::ALL.map(|shape| (shape, Case::Tree)).into_iter().chain(others).chain(busy);
    let cases = cases.map(|(shape, case)| (format!("{shape:?} {case:?}").to_lowercase(), shape, case));
    for (index, (name, shape, case)) in cases.filter(|(name, ..)| is_wanted(&format!("cost {name}"))).enumerate() {
        if index == 0 {
            println!("{:<16}{:>9}{:>10}{:>10}{:>7}{:>10}{:>7}", "", "nodes", "open", "diff", "", "merge", "");
        }
        for nodes in sizes().into_iter().map(|nodes| nodes.max(10_000)) {
            paths.iter().zip(versions(nodes, shape, case)?).try_for_each(|(path, text)| fs::write(path, text))?;
            let [open, diff, merge] = measure(&paths, if nodes > 100_000 { 2 } else { 7 })?;
            let [diff, merge] =
                [diff, merge].map(|time| format!("{:>10}{:>6.1}x", show(time), time.div_duration_f64(open)));
            println!("{name:<16}{nodes:>9}{:>10}{diff}{merge}", show(open));
        }
    }
    Ok(())
}
