//! The way up and the way forward, which follow from the labelled body.

use super::branches::roundness_of;
use super::figure::Figure;
use super::mirror::Mirror;
use crate::lists::{largest, min_by_key, smallest};
use crate::math::{Vec3, mean, perpendicular, unit_or};
use crate::mesh::surface::Point;

/// Cosines. A back that is rolled or pitched farther from the way up was not made to stand that way.
const ROLLED: f32 = 0.82;
const PITCHED: f32 = 0.2;
/// Cosines: a direction this near to an axis of the source is that axis. Most models were made along one.
const SAME_UP: f32 = 0.997;
const SAME_FORWARD: f32 = 0.9993;
/// In lengths of a leg: paws lie in one plane if they are this near to it.
const FLAT_GROUND: f32 = 0.04;
/// A cosine: legs that lean farther from that plane's normal only lie in it by chance.
const SQUARE_LEGS: f32 = 0.96;
/// As `Mirror::cost`: the advantage of a mirror plane that is upright, and of one that lies along the source's axes.
const UPRIGHT_PLANE: f32 = 0.25;
const AS_MADE: f32 = 0.1;
/// Likewise for one that passes through the nose. That counts for less, since an ear or a talon may have been taken for it.
const THROUGH_NOSE: f32 = 0.12;
/// How much the way that toes point counts, against the way that the head lies.
const TOES: f32 = 0.25;
/// With no legs to tell by, a tail is easily labelled the nose. So that counts this little, and roundness this much.
const LEGLESS_HEAD: f32 = 0.4;
const ROUND_END: f32 = 3.0;
/// The share of the midline's length that is one end of the animal.
const END: f32 = 0.2;

/// The way that the back of a four-legged figure faces, if that is not roughly `hint`.
pub fn contrary_back(figure: &Figure, hint: Vec3) -> Option<Vec3> {
    let trunk = figure.trunk?;
    let across = unit_or(trunk.planes[0].normal + trunk.planes[1].normal, figure.across());
    let back = unit_or((trunk.spine[2] - trunk.spine[0]).cross(&across), hint);
    let over_legs = trunk.spine[1] - mean(figure.legs.iter().flat_map(|leg| [leg.root(), leg.tip()]));
    let back = back * over_legs.dot(&back).signum();
    let suits = across.cross(&hint).norm() > ROLLED && back.dot(&hint) > PITCHED;
    (!suits).then_some(back)
}

/// `hint` is the way up under which the figure was labelled.
pub fn up(figure: &Figure, hint: Vec3) -> Vec3 {
    if figure.trunk.is_none() {
        return hint;
    }
    let up = contrary_back(figure, hint).unwrap_or(hint);
    let up = ground(figure, ground(figure, up).unwrap_or(up)).unwrap_or(up);
    if up.dot(&hint) > SAME_UP { hint } else { snapped(up, SAME_UP) }
}

/// The normal of the plane through the paws, if there is one, and the legs stand more squarely on it than by `up`.
fn ground(figure: &Figure, up: Vec3) -> Option<Vec3> {
    let [a, b, c, d] = [0, 1, 2, 3].map(|leg| figure.surface.points[figure.sole(leg, up)]);
    let normal = (a - d).cross(&(b - c)).try_normalize(1e-30)?;
    let normal = normal * normal.dot(&up).signum();
    let heights = [a, b, c, d].map(|sole| sole.dot(&normal));
    let is_flat = largest(heights) - smallest(heights) < FLAT_GROUND * figure.legs[0].length;
    let rise = mean(figure.legs.iter().map(|leg| leg.root() - leg.points[3]));
    (is_flat && rise.dot(&normal) >= (rise.dot(&up) - 1e-3 * rise.norm()).max(SQUARE_LEGS * rise.norm()))
        .then_some(normal)
}

fn snapped(direction: Vec3, cosine: f32) -> Vec3 {
    let axis = Vec3::ith(direction.iamax(), direction[direction.iamax()].signum());
    if axis.dot(&direction) > cosine { axis } else { direction }
}

pub struct Heading {
    pub forward: Vec3,
    /// Near 0 when the nose is hardly ahead of the body, as on a ball or an upright owl.
    pub clarity: f32,
}

/// `hint` is where other evidence has the animal face, and is 1 long if that is as good as a clear head.
pub fn heading(figure: &Figure, up: Vec3, hint: Vec3) -> Heading {
    let level = |direction: Vec3| unit_or(direction - up * direction.dot(&up), perpendicular(up));
    let (line, vote) = if let Some(trunk) = figure.trunk {
        let line = level(up.cross(&(trunk.planes[0].normal + trunk.planes[1].normal)));
        // A rearing animal's belly faces forward.
        let spine = unit_or(trunk.spine[2] - trunk.spine[0], up);
        let belly = unit_or(mean(figure.legs.iter().map(|leg| leg.root())) - trunk.spine[1], -up);
        (line, (spine + belly * spine.dot(&up)).dot(&line).signum())
    } else {
        let line = level(up.cross(&sideways(figure, up)));
        let by_head = if figure.legs.is_empty() { LEGLESS_HEAD } else { 1.0 };
        let by_ends = if figure.legs.is_empty() { ROUND_END * rounder_end(figure, line, up) } else { 0.0 };
        (line, (by_head * head_vote(figure) + hint).dot(&line) + by_ends)
    };
    Heading { forward: level(snapped(line * vote.signum(), SAME_FORWARD)), clarity: vote.abs() }
}

/// The normal of the whole animal's mirror plane.
fn sideways(figure: &Figure, up: Vec3) -> Vec3 {
    let mirror = Mirror::new(&figure.surface, &figure.surface.all().collect::<Vec<_>>());
    let nose = figure.graph.points[figure.nose];
    let own = [0, 1, 2].map(|axis| Vec3::ith(axis, 1.0));
    let guesses = mirror.principal_axes().into_iter().chain([figure.across(), up.cross(&(nose - mirror.centre))]);
    let guesses: Vec<Vec3> = guesses.filter_map(|guess| (guess - up * guess.dot(&up)).try_normalize(1e-9)).collect();
    let off_nose = |normal: Vec3| unit_or(nose - mirror.centre, up).dot(&normal).abs();
    let handicap = |normal: Vec3| UPRIGHT_PLANE * normal.dot(&up).abs() + THROUGH_NOSE * off_nose(normal);
    let found = mirror.best(&guesses, |plane| handicap(plane.normal));
    let choices = own.into_iter().filter(|axis| axis.dot(&up).abs() < 0.1).map(|axis| (mirror.across(axis), -AS_MADE));
    let best = min_by_key(choices.chain([(found, 0.0)]), |&(plane, bonus)| {
        mirror.cost(plane) + handicap(plane.normal) + bonus
    });
    best.map_or(found, |best| best.0).normal
}

/// From -1 to 1, as the end toward `line` is rounder than the other. A bird's or a fish's tail is a plate.
fn rounder_end(figure: &Figure, line: Vec3, up: Vec3) -> f32 {
    let (graph, side) = (&figure.graph, up.cross(&line));
    let centre = graph.centre(graph.all()).unwrap_or_default();
    let along = |node: Point| (graph.points[node] - centre).dot(&line);
    let aside = |node: Point| (graph.points[node] - centre).dot(&side).abs();
    let midline = || graph.all().filter(|&node| aside(node) < 2.0 * graph.step).map(along);
    let (back, front) = (smallest(midline()), largest(midline()));
    let reach = END * (front - back);
    // Wings may reach as far forward as the beak, but not near the midline.
    let [ahead, behind] = [front, back].map(|end| {
        roundness_of(graph, graph.all().filter(|&node| (along(node) - end).abs() < reach && aside(node) < reach))
    });
    (ahead - behind) / (ahead + behind).max(1e-6)
}

/// The nose is ahead of the body and of the head, and toes point forward.
fn head_vote(figure: &Figure) -> Vec3 {
    let graph = &figure.graph;
    let nose = graph.points[figure.nose];
    let from = |reach: f32| {
        let centre = graph.centre(graph.all().filter(|&node| figure.from_nose[node] < reach));
        unit_or(nose - centre.unwrap_or(nose), Vec3::zeros())
    };
    let toes = mean(figure.legs.iter().map(|leg| unit_or(leg.tip() - leg.root(), Vec3::zeros())));
    from(f32::INFINITY) + 0.5 * from(1.5 * figure.radius) + 2.0 * TOES * toes
}
