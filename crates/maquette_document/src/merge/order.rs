//! Merging the order of one node's children.

use rustc_hash::{FxHashMap, FxHashSet};

use super::table::{BASE, OURS, RowId, THEIRS, Table};
use crate::order::longest_run;

/// Marks the items that are in every longest rising run. Of two that swapped, either may be the one that was moved.
fn surely_in_order(ranks: &[usize]) -> Vec<bool> {
    if ranks.is_sorted() {
        return vec![true; ranks.len()];
    }
    // The run that is found lies as far to the right as any, so its mirror image's lies as far to the left.
    let right = longest_run(&ranks.iter().copied().map(Some).collect::<Vec<_>>());
    let left = longest_run(&ranks.iter().rev().map(|rank| Some(usize::MAX - rank)).collect::<Vec<_>>());
    right.into_iter().zip(left.into_iter().rev()).map(|(right, left)| right && left).collect()
}

/// The children of `parent` after the merge, and whether the sides' orders clash, so that ours was kept.
///
/// `stays` tells whether a child of either side ends up under `parent`.
pub(super) fn merge_order(table: &Table, parent: RowId, stays: impl Fn(RowId) -> bool) -> (Vec<RowId>, bool) {
    let lists = [OURS, THEIRS].map(|side| table.children(parent, side).filter(|&row| stays(row)).collect::<Vec<_>>());
    let is_common = |row: RowId| table.parent(row, OURS) == table.parent(row, THEIRS);
    let common = lists.each_ref().map(|list| only(list, is_common));
    let merged = (common[0] != common[1]).then(|| merge_moves(table, parent, &common));
    let clashes = merged.as_ref().is_some_and(Option::is_none);
    let [ours, _] = common;
    (weave(merged.flatten().unwrap_or(ours), &lists, is_common), clashes)
}

fn only(list: &[RowId], keep: impl Fn(RowId) -> bool) -> Vec<RowId> {
    list.iter().copied().filter(|&row| keep(row)).collect()
}

/// One order for two lists of the same nodes, unless they put a node that both moved in different places.
fn merge_moves(table: &Table, parent: RowId, lists: &[Vec<RowId>; 2]) -> Option<Vec<RowId>> {
    let moved = lists.each_ref().map(|list| {
        // Rows are numbered in the base's order.
        let (old, new): (Vec<_>, Vec<_>) = list.iter().partition(|&&row| table.parent(row, BASE) == Some(parent));
        let shifted = old.iter().zip(surely_in_order(&old)).filter(|(_, stays)| !stays).map(|(&row, _)| row);
        shifted.chain(new).collect::<FxHashSet<RowId>>()
    });
    let is_agreed = |row: RowId| moved[0].contains(&row) == moved[1].contains(&row);
    let [ours, theirs] = lists.each_ref().map(|list| only(list, is_agreed));
    let placed = [0, 1].map(|side| only(&lists[side], |row| is_agreed(row) || moved[side].contains(&row)));
    (ours == theirs).then(|| weave(ours, &placed, is_agreed))
}

/// `spine`, with each list's other nodes beside the neighbours that they have in that list. Ours come first.
fn weave(spine: Vec<RowId>, lists: &[Vec<RowId>; 2], in_spine: impl Fn(RowId) -> bool) -> Vec<RowId> {
    if lists.iter().all(|list| list.len() == spine.len()) {
        return spine;
    }
    let mut place_of: Option<FxHashMap<RowId, usize>> = None;
    // Each newcomer, with the number of nodes of the spine that come before it.
    let mut newcomers = Vec::new();
    for list in lists.iter().filter(|list| list.len() > spine.len()) {
        let own = only(list, &in_spine);
        let places: Vec<_> = if own == spine {
            (0..own.len()).collect()
        } else {
            let place_of = place_of.get_or_insert_with(|| spine.iter().copied().zip(0..).collect());
            own.iter().map(|row| place_of[row]).collect()
        };
        let (steady, mut passed) = (surely_in_order(&places), 0);
        for &row in list {
            if in_spine(row) {
                passed += 1;
                continue;
            }
            // A newcomer does not follow a neighbour that the other side moved away.
            let gap = match passed {
                0 => 0,
                _ if passed == places.len() => passed,
                _ if !steady[passed - 1] && steady[passed] => places[passed],
                _ => places[passed - 1] + 1,
            };
            newcomers.push((gap, row));
        }
    }
    newcomers.sort_by_key(|&(gap, _)| gap);
    let (mut woven, mut done) = (Vec::with_capacity(spine.len() + newcomers.len()), 0);
    for (gap, row) in newcomers {
        woven.extend(&spine[std::mem::replace(&mut done, gap)..gap]);
        woven.push(row);
    }
    woven.extend(&spine[done..]);
    woven
}
