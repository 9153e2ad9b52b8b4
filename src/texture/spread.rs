//! Fills the gutters between UV islands, which filtering would otherwise show as seams.

/// Calls `copy(from, to)` to give every unknown pixel the value of the nearest known one.
pub fn spread(known: Vec<bool>, width: usize, copy: impl FnMut(usize, usize)) {
    spread_within(usize::MAX, known, width, copy);
}

/// As `spread`, but by no more than `steps` across and down.
pub fn spread_within(steps: usize, mut known: Vec<bool>, width: usize, mut copy: impl FnMut(usize, usize)) {
    let mut front = edges(&known, width);
    for _ in 0..steps {
        if front.is_empty() {
            break;
        }
        let mut reached = Vec::with_capacity(front.len());
        for &(pixel, x) in &front {
            let mut visit = |next: usize, x: usize| {
                if x < width && known.get(next) == Some(&false) {
                    known[next] = true;
                    copy(pixel, next);
                    reached.push((next, x));
                }
            };
            visit(pixel.wrapping_sub(1), x.wrapping_sub(1));
            visit(pixel + 1, x + 1);
            visit(pixel.wrapping_sub(width), x);
            visit(pixel + width, x);
        }
        front = reached;
    }
}

/// The known pixels that lie beside an unknown one. Each comes with its column, since dividing for it would take longer
/// than all the rest.
fn edges(known: &[bool], width: usize) -> Vec<(usize, usize)> {
    /// So many pixels are passed over at once, where none is on an edge.
    const RUN: usize = 8;
    let (mut edges, mut on_edge) = (Vec::new(), vec![false; width.next_multiple_of(RUN)]);
    for start in (0..known.len()).step_by(width) {
        let row = |start: usize| &known[start..start + width];
        let (above, below) = (row(start.saturating_sub(width)), row((start + width).min(known.len() - width)));
        // Whole rows at a time, which is vectorised.
        on_edge.fill(false);
        for (first, others) in [(0, above), (0, below), (0, &row(start)[1..]), (1, row(start))] {
            let pairs = row(start)[first..].iter().zip(others);
            on_edge[first..].iter_mut().zip(pairs).for_each(|(on_edge, (own, other))| *on_edge |= own & !other);
        }
        for (run, first) in
            on_edge.as_chunks().0.iter().zip((0..).step_by(RUN)).filter(|(run, _)| **run != [false; RUN])
        {
            edges.extend((first..).zip(run).filter(|(_, on_edge)| **on_edge).map(|(x, _)| (start + x, x)));
        }
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_spread_as_far_as_asked_and_not_round_the_side() {
        let filled = |steps| {
            let mut pixels = *b"...a....b...";
            spread_within(steps, pixels.map(|pixel| pixel != b'.').to_vec(), 4, |from, to| pixels[to] = pixels[from]);
            pixels
        };
        assert_eq!(&filled(1), b"..aab..abb..");
        assert_eq!(&filled(9), b"baaabbaabbba");
    }
}
