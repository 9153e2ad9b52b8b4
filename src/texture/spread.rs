//! Fills the gutters between UV islands, which filtering would otherwise show as seams.

/// Calls `copy(from, to)` to give every unknown pixel the value of the nearest known one.
pub fn spread(mut known: Vec<bool>, width: usize, mut copy: impl FnMut(usize, usize)) {
    let count = known.len();
    let neighbours = |pixel: usize| {
        let x = pixel % width;
        let sides = [x.checked_sub(1).map(|_| pixel - 1), (x + 1 < width).then_some(pixel + 1)];
        let ends = [pixel.checked_sub(width), (pixel + width < count).then_some(pixel + width)];
        sides.into_iter().chain(ends).flatten()
    };
    let on_edge = |pixel: usize| {
        let unknown = |other: usize| known.get(other) == Some(&false);
        known[pixel]
            && [pixel.wrapping_sub(1), pixel + 1, pixel.wrapping_sub(width), pixel + width].into_iter().any(unknown)
    };
    let mut front: std::collections::VecDeque<u32> = (0..count).filter(|&p| on_edge(p)).map(|p| p as u32).collect();
    while let Some(pixel) = front.pop_front() {
        for next in neighbours(pixel as usize) {
            if !known[next] {
                known[next] = true;
                copy(pixel as usize, next);
                front.push_back(next as u32);
            }
        }
    }
}
