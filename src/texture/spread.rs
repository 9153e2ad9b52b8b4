//! Fills the gutters between UV islands, which filtering would otherwise show as seams.

/// Calls `copy(from, to)` to give every unknown pixel the value of the nearest known one.
pub fn spread(known: Vec<bool>, width: usize, copy: impl FnMut(usize, usize)) {
    spread_within(usize::MAX, known, width, copy);
}

/// As `spread`, but by no more than `steps` across and down.
pub fn spread_within(steps: usize, mut known: Vec<bool>, width: usize, mut copy: impl FnMut(usize, usize)) {
    let on_edge = |pixel: usize| {
        let unknown = |other: usize| known.get(other) == Some(&false);
        known[pixel]
            && [pixel.wrapping_sub(1), pixel + 1, pixel.wrapping_sub(width), pixel + width].into_iter().any(unknown)
    };
    // Each pixel with its column, since dividing for it would take longer than all the rest.
    let mut front: Vec<(usize, usize)> = (0..known.len()).filter(|&p| on_edge(p)).map(|p| (p, p % width)).collect();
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
