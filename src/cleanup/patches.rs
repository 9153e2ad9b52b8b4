//! Triangles that are joined along their edges.

use crate::lists::{Lists, Sets};
use crate::math::{Triangle, corners};

/// An edge that exactly two triangles share.
#[derive(Clone, Copy)]
pub struct Hinge {
    pub triangles: [u32; 2],
    /// Whether both have their fronts on the same side.
    pub agrees: bool,
}

/// `place` numbers vertices alike where they lie in one place.
pub fn hinges(triangles: &[Triangle], place: &[u32]) -> Vec<Hinge> {
    #[derive(Clone, Copy)]
    struct Side {
        higher_end: u32,
        triangle: u32,
        rises: bool,
    }
    let mut sides = Vec::with_capacity(3 * triangles.len());
    for (&triangle, index) in triangles.iter().zip(0..) {
        let [a, b, c] = corners(place, triangle);
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|_| a != b && b != c && c != a) {
            sides.push((from.min(to), Side { higher_end: from.max(to), triangle: index, rises: from < to }));
        }
    }
    let (mut hinges, mut sorted) = (Vec::with_capacity(sides.len() / 2), Vec::new());
    for from_one_place in Lists::grouped(place.len(), &sides).iter() {
        from_one_place.clone_into(&mut sorted);
        sorted.sort_by_key(|side| side.higher_end);
        for edge in sorted.chunk_by(|a, b| a.higher_end == b.higher_end) {
            if let [one, other] = edge {
                hinges.push(Hinge { triangles: [one.triangle, other.triangle], agrees: one.rises != other.rises });
            }
        }
    }
    hinges
}

/// The groups of the `chosen` triangles that are joined by their corners, as indices.
pub fn islands(triangles: &[Triangle], place: &[u32], chosen: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let members: Vec<usize> = (0..triangles.len()).filter(|&index| chosen(index)).collect();
    let mut sets = Sets::new(place.len());
    for [a, b, c] in members.iter().map(|&index| corners(place, triangles[index])) {
        sets.join(a, b);
        sets.join(a, c);
    }
    let mut islands = indexmap::IndexMap::<u32, Vec<usize>>::new();
    for index in members {
        islands.entry(sets.root(place[triangles[index][0] as usize])).or_default().push(index);
    }
    islands.into_values().collect()
}
