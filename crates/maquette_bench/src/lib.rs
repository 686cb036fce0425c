//! What the benchmarks share: levels of any size and shape, and timing.

use std::{
    fmt::Write,
    time::{Duration, Instant},
};

use maquette_document::Document;

/// How the nodes of a level hang together. Node 0 is the root, and a parent comes before its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Each node has eight children.
    Bushy,
    /// All nodes are children of the root.
    Wide,
    /// Chains that come near the limit on depth, leaving a few levels for edits.
    Deep,
}

impl Shape {
    /// Every shape.
    pub const ALL: [Self; 3] = [Self::Bushy, Self::Wide, Self::Deep];

    /// The parent of a node other than the root.
    pub fn parent(self, node: usize) -> usize {
        match self {
            Self::Bushy => (node - 1) / 8,
            Self::Deep if !(node - 1).is_multiple_of(990) => node - 1,
            Self::Wide | Self::Deep => 0,
        }
    }
}

/// A level in the tree layout. Node `n` has the id `n` and the name `Node n`, and a random position and turn.
///
/// Half are `Model`s, a quarter `EnemyNode`s with `hp`, `speed` and a `target`, a tenth `Light`s, and the rest plain.
/// A deep level has a line for each node, since it would otherwise be nearly all indentation.
pub fn level(nodes: usize, shape: Shape) -> String {
    let mut children = vec![Vec::new(); nodes];
    (1..nodes).rev().for_each(|node| children[shape.parent(node)].push(node));
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = r#"{"version": 2, "scene": "Level", "root": "#.to_owned();
    // Each node to write, or with `None`, the end of a list of children.
    let mut open = vec![Some(0)];
    while let Some(next) = open.pop() {
        let Some(node) = next else {
            text.push_str("]}");
            continue;
        };
        let (kind, props) = match if node == 0 { 19 } else { random.u32(..20) } {
            0..10 => ("Model", format!(r#""path": "resource://cube.obj", "layer": {}"#, random.u32(..4))),
            10..15 => {
                let (hp, speed, target) = (random.u32(1..500), random.f32() * 5.0, random.usize(..nodes));
                ("EnemyNode", format!(r#""hp": {hp}, "speed": {speed}, "target": {{"$node": {target}}}"#))
            }
            15..17 => ("Light", format!(r#""lightType": "Point", "intensity": {}"#, random.f32() * 3.0)),
            _ => ("Spatial", String::new()),
        };
        let [x, y, z, turn] = [100.0, 10.0, 100.0, 360.0].map(|size| (random.f32() - 0.5) * size);
        text.push_str(if text.ends_with('}') { ",\n" } else { "\n" });
        _ = write!(text, r#"{{"id": {node}, "type": "{kind}", "name": "Node {node}", "#);
        _ = write!(text, r#""transform": {{"position": [{x}, {y}, {z}], "euler": [0, {turn}, 0]}}"#);
        if !props.is_empty() {
            _ = write!(text, r#", "props": {{{props}}}"#);
        }
        if children[node].is_empty() {
            text.push('}');
        } else {
            text.push_str(r#", "children": ["#);
            open.push(None);
            open.extend(children[node].iter().copied().map(Some));
        }
    }
    text.push_str("}\n");
    let house = (shape != Shape::Deep).then(|| text.parse::<Document>().ok()).flatten();
    house.map_or(text, |document| document.to_house_text())
}

/// How long `run` takes, not counting the dropping of its result.
pub fn time<R>(run: impl FnOnce() -> R) -> (Duration, R) {
    let start = Instant::now();
    let result = std::hint::black_box(run());
    (start.elapsed(), result)
}

/// The shortest [`time`] of several runs.
pub fn best_of<R>(rounds: usize, mut run: impl FnMut() -> R) -> Duration {
    (0..rounds).map(|_| time(&mut run).0).min().unwrap_or_default()
}

/// The numbers of nodes to measure at: a thousand and a hundred thousand, and with `--full`, a million.
pub fn sizes() -> Vec<usize> {
    let full = std::env::args().any(|argument| argument == "--full");
    [1_000, 100_000].into_iter().chain(full.then_some(1_000_000)).collect()
}

/// Whether the command line asks for the case with this name: it names none, or a part of this one.
pub fn is_wanted(name: &str) -> bool {
    let mut filters = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).peekable();
    filters.peek().is_none() || filters.any(|filter| name.contains(&filter))
}

/// A time in three or so digits, with its unit.
pub fn show(time: Duration) -> String {
    match time.as_secs_f64() * 1e3 {
        ms if ms < 0.01 => format!("{:.1} µs", ms * 1e3),
        ms if ms < 1.0 => format!("{:.0} µs", ms * 1e3),
        ms if ms < 100.0 => format!("{ms:.1} ms"),
        ms => format!("{ms:.0} ms"),
    }
}
