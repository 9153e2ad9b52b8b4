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
    let (mut edges, mut is_inside) = (Vec::new(), vec![false; width]);
    for start in (0..known.len()).step_by(width) {
        let row = |start: usize| &known[start..start + width];
        let (above, below) = (row(start.saturating_sub(width)), row((start + width).min(known.len() - width)));
        // Whole rows at a time, which is vectorised.
        is_inside.copy_from_slice(above);
        for (first, neighbours) in [(0, below), (0, &row(start)[1..]), (1, row(start))] {
            is_inside[first..].iter_mut().zip(neighbours).for_each(|(inside, known)| *inside &= known);
        }
        let on_edge = row(start).iter().zip(&is_inside).enumerate().filter(|(_, (known, inside))| **known & !**inside);
        edges.extend(on_edge.map(|(x, _)| (start + x, x)));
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
