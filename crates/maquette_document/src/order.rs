//! The fewest moves that turn one order of siblings into another.

/// Given each item's rank in the old order, if it had one, tells which can stay: the longest run whose ranks rise.
pub fn longest_run(ranks: &[Option<usize>]) -> Vec<bool> {
    // For each length, the run with the lowest last rank: that rank, and its item.
    let mut ends: Vec<(usize, usize)> = Vec::new();
    let mut previous = vec![None; ranks.len()];
    for (item, rank) in ranks.iter().enumerate().filter_map(|(item, rank)| Some((item, (*rank)?))) {
        // Most siblings are in order, and lengthen the longest run.
        let is_in_order = ends.last().is_none_or(|&(end, _)| end < rank);
        let length = if is_in_order { ends.len() } else { ends.partition_point(|&(end, _)| end < rank) };
        previous[item] = length.checked_sub(1).map(|shorter| ends[shorter].1);
        match ends.get_mut(length) {
            Some(end) => *end = (rank, item),
            None => ends.push((rank, item)),
        }
    }
    let mut stays = vec![false; ranks.len()];
    std::iter::successors(ends.last().map(|&(_, item)| item), |&item| previous[item])
        .for_each(|item| stays[item] = true);
    stays
}
