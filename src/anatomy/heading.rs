//! Finds which way an upright surface faces: first the line of the spine, then the end with the head.

use super::limbs::Limb;
use crate::lists::{largest, least, quantile, smallest};
use crate::math::{Mat3, Vec3, mean, unit_or};
use crate::mesh::surface::{Point, Surface};

/// What the file knows beyond the shape, in the surface's space.
#[derive(Default)]
pub struct Hints {
    /// Places with names such as `Head` or `Eye`.
    pub heads: Vec<Vec3>,
    pub tails: Vec<Vec3>,
    /// Where the takes carry the animal, as a vector that is 1 long for a clear stride.
    pub walk: Vec3,
    /// The format's customary forward.
    pub custom: Vec3,
    /// The source's own axes, which a heading close to one of them snaps to.
    pub axes: [Vec3; 3],
}

pub struct Heading {
    pub forward: Vec3,
    /// Whether the cues agreed well.
    pub sure: bool,
}

/// `limbs` are two pairs, or none.
pub fn find(surface: &Surface, limbs: &[Limb], hints: &Hints) -> Heading {
    let mirror = Mirror::new(surface);
    let line = match limbs {
        [] => mirror.best_line(hints),
        _ => line_of_legs(surface, limbs, &mirror),
    };
    let snapped = hints.axes.iter().map(|axis| axis.xy().push(0.0)).find(|axis| axis.dot(&line).abs() > 0.996);
    let line = snapped.unwrap_or(line).normalize();
    let vote = shape_vote(surface, limbs, line) + hint_vote(surface, hints, line);
    Heading { forward: if vote < 0.0 { -line } else { line }, sure: vote.abs() > 0.8 }
}

/// Four legs pair up along the body as well as across it; the body is the longer and more symmetric way.
fn line_of_legs(surface: &Surface, limbs: &[Limb], mirror: &Mirror) -> Vec3 {
    let [a, b, c, d] = [0, 1, 2, 3].map(|i| limbs[i].root(surface).xy().push(0.0));
    let lines = [a + b - c - d, a + c - b - d, a + d - b - c];
    let longest = largest(lines.map(|line| line.norm()));
    let merit = |line: &Vec3| line.norm() / longest + 2.0 * mirror.symmetry(unit_or(*line, Vec3::x()));
    let plausible = lines.into_iter().filter(|line| line.norm() > 0.5 * longest);
    unit_or(least(plausible, |line| -merit(line)).unwrap_or_default(), Vec3::x())
}

/// Measures how well the surface matches its mirror image.
struct Mirror {
    centre: Vec3,
    cell: f32,
    filled: rustc_hash::FxHashSet<[i32; 3]>,
    samples: Vec<(Vec3, f32)>,
}

impl Mirror {
    fn new(surface: &Surface) -> Self {
        let centre = surface.centre(surface.all()).unwrap_or_default();
        let some = surface.all().step_by(surface.points.len() / 800 + 1);
        let samples = some.map(|point| (surface.points[point] - centre, surface.web.areas[point])).collect();
        let mut mirror = Self { centre, cell: 1.5 * surface.step, filled: Default::default(), samples };
        mirror.filled = surface.points.iter().map(|point| mirror.cell_of(point - mirror.centre)).collect();
        mirror
    }

    fn cell_of(&self, offset: Vec3) -> [i32; 3] {
        offset.map(|value| (value / self.cell + 1000.3) as i32).into()
    }

    /// The share of the surface that lands on itself when mirrored in the upright plane along `line`.
    fn symmetry(&self, line: Vec3) -> f32 {
        let side = Vec3::z().cross(&line);
        let lands =
            |(offset, _): &&(Vec3, f32)| self.filled.contains(&self.cell_of(offset - side * 2.0 * offset.dot(&side)));
        self.samples.iter().filter(lands).map(|s| s.1).sum::<f32>() / self.samples.iter().map(|s| s.1).sum::<f32>()
    }

    fn best_line(&self, hints: &Hints) -> Vec3 {
        let turned = (0..90)
            .map(|step| libm::sincosf((2.0 * step as f32).to_radians()))
            .map(|(y, x)| (Vec3::new(x, y, 0.0), 0.0));
        // Most models lie along an axis, and a shape with several symmetries should stay as it was made.
        let own =
            hints.axes.iter().filter(|axis| axis.z.abs() < 0.1).map(|axis| (axis.xy().push(0.0).normalize(), 0.06));
        let length = |line: Vec3| largest(self.samples.iter().map(|(offset, _)| offset.dot(&line).abs())) / self.cell;
        let merit = |&(line, bonus): &(Vec3, f32)| {
            self.symmetry(line) + bonus + 0.01 * line.dot(&hints.custom).abs() + 0.002 * length(line)
        };
        least(own.chain(turned), |choice| -merit(choice)).map_or(Vec3::x(), |(line, _)| line)
    }
}

/// From -1 to 1, as `ahead` outweighs `behind`.
fn contrast(ahead: f32, behind: f32) -> f32 {
    (ahead - behind) / (ahead.abs() + behind.abs()).max(1e-20)
}

/// Positive when the head is toward `line`. Each cue fails on some animal, so they vote.
fn shape_vote(surface: &Surface, limbs: &[Limb], line: Vec3) -> f32 {
    let along = |point: Point| surface.points[point].dot(&line);
    let mut is_leg = vec![false; surface.points.len()];
    limbs.iter().flat_map(|limb| &limb.members).for_each(|&point| is_leg[point] = true);
    let body = || surface.all().filter(|&point| !is_leg[point]);
    let (back, front) = (smallest(body().map(along)), largest(body().map(along)));
    let middle = if limbs.is_empty() {
        (back + front) / 2.0
    } else {
        mean(limbs.iter().map(|limb| limb.root(surface))).dot(&line)
    };
    let centre = surface.centre(body()).unwrap_or_default();
    let side = Vec3::z().cross(&line);
    let [ahead, behind] = [(1.0, front), (-1.0, back)].map(|(sign, end)| {
        let outer: Vec<Point> =
            body().filter(|&point| (along(point) - middle) * sign > 0.4 * (end - middle) * sign).collect();
        let tip = outer.iter().filter(|&&point| (end - along(point)) * sign < 0.18 * (front - back));
        let offsets = || tip.clone().map(|&point| surface.points[point].dot(&side));
        let top = largest(outer.iter().map(|&point| surface.points[point].z).chain([centre.z]));
        let width = (largest(offsets()) - smallest(offsets())).max(0.0);
        [
            outer.iter().map(|&point| surface.web.detail[point]).sum::<f32>(),
            top - centre.z + 0.05 * (front - back),
            width,
            roundness(surface, tip.copied().collect()),
        ]
    });
    let [detail, height, width, round] = [0, 1, 2, 3].map(|i| contrast(ahead[i], behind[i]));
    if limbs.is_empty() {
        // A bird's or a fish's tail is a plate, and may be as wide and as detailed as its head.
        return 1.2 * detail + 0.7 * height + 0.3 * width + 3.0 * round;
    }
    // Toes point forward, and hind legs slope forward from the hock to the body while forelegs stand straight.
    let (mut toes, mut thighs) = (0.0, 0.0);
    for limb in limbs {
        let offset = |from: f32, to: f32| {
            (limb.along(surface, to) - limb.along(surface, from)).dot(&line) / limb.length().max(1e-20)
        };
        toes += offset(0.25, 0.0) / 4.0;
        thighs += offset(0.45, 0.9) / 4.0;
    }
    // More of the body hangs out past the forelegs than past the hind legs, unless the tail is a brush.
    let [ahead, behind] = [1.0, -1.0].map(|sign| {
        let legs = largest(limbs.iter().map(|limb| sign * limb.root(surface).dot(&line)));
        body().filter(|&point| sign * along(point) > legs).map(|point| surface.web.areas[point]).sum::<f32>()
    });
    2.0 * contrast(ahead, behind)
        + 2.0 * detail
        + 0.7 * height
        + 0.7 * width
        + (8.0 * toes).clamp(-0.8, 0.8)
        + (3.0 * thighs).clamp(-0.3, 0.3)
}

/// Near 0 for a plate, and near 1 for a ball or a rod.
fn roundness(surface: &Surface, points: Vec<Point>) -> f32 {
    let centre = surface.centre(points.iter().copied()).unwrap_or_default();
    let moment = |&point: &Point| {
        let offset = (surface.points[point] - centre) / surface.step;
        offset * offset.transpose() * surface.web.areas[point]
    };
    let spread: Mat3 = points.iter().map(moment).sum();
    let spread = spread / spread.trace().max(1e-20);
    // With spreads a >= b >= c that total 1, this is about ab, and the determinant is abc.
    let pairs = (1.0 - (spread * spread).trace()) / 2.0;
    (spread.determinant().max(0.0) / (pairs * pairs).max(1e-12)).sqrt() * 3f32.sqrt()
}

fn hint_vote(surface: &Surface, hints: &Hints, line: Vec3) -> f32 {
    let bounds = surface.bounds();
    // A name far outside the shape is that of a control or a target, not of a body part.
    let within = |place: &&Vec3| (**place - bounds.centre()).norm() < 0.6 * bounds.diagonal();
    let along = || surface.points.iter().map(|point| point.dot(&line));
    let length = (largest(along()) - smallest(along())).max(0.1 * bounds.diagonal());
    // One that spans the body, as a material shared by the head and the tail does, tells nothing either.
    let place = |places: &[Vec3]| {
        let along = || places.iter().filter(within).map(|place| place.dot(&line));
        let compact = (0.0..0.6 * length).contains(&(largest(along()) - smallest(along())));
        if compact { quantile(along(), 0.5) } else { bounds.centre().dot(&line) }
    };
    let names = (place(&hints.heads) - place(&hints.tails)) / (0.25 * length);
    1.5 * names.clamp(-1.0, 1.0) + 2.0 * hints.walk.dot(&line).clamp(-1.0, 1.0) + 0.25 * hints.custom.dot(&line)
}
