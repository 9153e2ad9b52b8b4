//! Parts that stand in for the animal in a game engine: collision shapes and lower levels of detail.

use crate::math::{Bounds, Vec3, area_vector, corners};
use crate::mesh::Mesh;
use crate::model::{Model, Part, Presence};
use crate::words::words;

const COLLIDER_WORDS: [&str; 6] = ["collider", "colliders", "collision", "colonly", "convcolonly", "hitbox"];
/// Unreal's, as in `UCX_Dog_01`.
const COLLIDER_PREFIXES: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];

/// A coarser copy has under this share of the triangles...
const COARSER: f32 = 0.75;
/// ...about the same area...
const SAME_AREA: std::ops::Range<f32> = 0.85..1.1;
/// ...and the same box, to within this share of its diagonal.
const SAME_BOX: f32 = 0.04;
/// Smaller parts than this share of the area are not compared.
const TELLING_AREA: f32 = 0.1;

/// For each part, whether it is named as a collision shape. One with most of the triangles is the animal all the same.
pub fn colliders(mesh: &Mesh, model: &Model) -> Vec<bool> {
    let mut counts = vec![0.0; model.parts.len()];
    for part in mesh.triangles.iter().map(|&triangle| mesh.part_of(triangle)) {
        counts[part.0] += f64::from(model.parts[part].thinned_by);
    }
    let total: f64 = counts.iter().sum();
    let is_minor = |count: f64| 2.0 * count <= total;
    model.parts.iter().zip(counts).map(|(part, count)| is_minor(count) && is_named_collider(part)).collect()
}

fn is_named_collider(part: &Part) -> bool {
    [&part.names.mesh, &part.names.node].into_iter().any(|name| {
        COLLIDER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || words(name).iter().any(|word| COLLIDER_WORDS.contains(&word.as_str()))
    })
}

/// For each part, whether its name or its file says that it is of another level than the one to show: that of a `kept`
/// part, or else the finest of those `present`.
pub fn named_levels(model: &Model, present: &[bool], kept: &[bool]) -> Vec<bool> {
    let levels: Vec<Option<(u32, Vec<String>)>> = model.parts.iter().map(|part| level(part, model)).collect();
    let named = || levels.iter().enumerate().filter(|(i, _)| present[*i]).filter_map(|(i, l)| Some((i, l.as_ref()?)));
    // Beside `Dog_LOD1`, a plain `Dog` is level 0.
    let subjects: std::collections::BTreeSet<&Vec<String>> = named().map(|(_, (_, subject))| subject).collect();
    let number = |(part, level): (&Part, &Option<(u32, Vec<String>)>)| {
        let is_plain = || [&part.names.mesh, &part.names.node].iter().any(|name| subjects.contains(&words(name)));
        level.as_ref().map(|level| level.0).or_else(|| (!subjects.is_empty() && is_plain()).then_some(0))
    };
    let numbers: Vec<Option<u32>> = model.parts.iter().zip(&levels).map(number).collect();
    let shown = (0..numbers.len()).filter(|&i| present[i]).filter_map(|i| Some((!kept[i], numbers[i]?))).min();
    let is_other = |(part, number): (&Part, &Option<u32>)| match number.zip(shown) {
        Some((number, (_, shown))) => number != shown,
        None => part.presence == Presence::LowerDetail,
    };
    model.parts.iter().zip(&numbers).map(is_other).collect()
}

/// The 1 and the `dog` of `Dog_LOD1`, from the part's names or from a node above it.
fn level(part: &Part, model: &Model) -> Option<(u32, Vec<String>)> {
    let nodes = std::iter::successors(Some(part.node), |&node| model.nodes[node].parent);
    nodes.map(|node| &model.nodes[node].name).chain([&part.names.mesh]).find_map(|name| {
        let mut words = words(name);
        let (at, number) =
            (1..words.len()).filter(|&at| words[at - 1] == "lod").find_map(|at| Some((at, words[at].parse().ok()?)))?;
        words.truncate(at - 1);
        Some((number, words))
    })
}

/// For each part, whether it has the material, the box and the area of another, but far fewer triangles.
pub fn coarser_copies(mesh: &Mesh, model: &Model, positions: &[Vec3]) -> Vec<bool> {
    let mut sizes = vec![(Bounds::of([]), 0.0, 0.0); model.parts.len()];
    for &triangle in mesh.triangles.iter().filter(|_| model.parts.len() > 1) {
        let (points, (bounds, area, count)) = (corners(positions, triangle), &mut sizes[mesh.part_of(triangle).0]);
        *bounds = Bounds { low: bounds.low.inf(&points[0]), high: bounds.high.sup(&points[0]) };
        (*area, *count) = (*area + area_vector(points).norm(), *count + model.parts[mesh.part_of(triangle)].thinned_by);
    }
    let total: f32 = sizes.iter().map(|size| size.1).sum();
    let large: Vec<usize> = (0..sizes.len()).filter(|&part| sizes[part].1 > TELLING_AREA * total).collect();
    let is_copy_of = |coarse: usize, fine: usize| {
        let ((own, own_area, own_count), (bounds, area, count)) = (sizes[coarse], sizes[fine]);
        model.parts[coarse].material == model.parts[fine].material
            && own_count < COARSER * count
            && SAME_AREA.contains(&(own_area / area))
            && (own.low - bounds.low).amax().max((own.high - bounds.high).amax()) < SAME_BOX * bounds.diagonal()
    };
    (0..sizes.len()).map(|part| large.iter().any(|&fine| is_copy_of(part, fine))).collect()
}
