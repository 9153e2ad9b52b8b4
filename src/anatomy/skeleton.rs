//! Places joints in a surface that stands on four limbs and faces +X.

use super::limbs::Limb;
use super::surface::{Point, Surface};
use super::torso::Torso;
use super::{LEG_NAMES, bend_sign, is_front, partner};
use crate::lists::{Lists, largest, least, quantile, smallest};
use crate::math::{Vec3, mean, unit_or};

#[derive(Debug, Clone, Default)]
pub struct Skeleton {
    pub hips: [Vec3; 4],
    /// The joint that bends the game's way: the wrist in front, the hock behind.
    pub knees: [Vec3; 4],
    pub paws: [Vec3; 4],
    pub pelvis: Vec3,
    pub spine: Vec3,
    pub neck: Vec3,
    pub head: Vec3,
    pub nose: Vec3,
    /// The root, and the pivots at one and two thirds.
    pub tail: [Vec3; 3],
}

impl Skeleton {
    /// Every joint under its pipeline name.
    pub fn named(&mut self) -> Vec<(String, &mut Vec3)> {
        let Self { hips, knees, paws, pelvis, spine, neck, head, nose, tail: [tail, mid, tip] } = self;
        let axial = [
            ("pelvis", pelvis),
            ("spine", spine),
            ("neck", neck),
            ("head", head),
            ("nose", nose),
            ("tail", tail),
            ("tail_mid", mid),
            ("tail_tip", tip),
        ];
        let legs = LEG_NAMES.iter().zip(hips).zip(knees).zip(paws).flat_map(|(((leg, hip), knee), paw)| {
            [(leg.to_string(), hip), (format!("{leg}_lower"), knee), (format!("{leg}_paw"), paw)]
        });
        axial.into_iter().map(|(name, joint)| (name.to_owned(), joint)).chain(legs).collect()
    }

    pub fn find(surface: &Surface, limbs: &[Limb]) -> Self {
        let (hips, torso) = hips(surface, limbs);
        let paws = [0, 1, 2, 3].map(|leg| limbs[leg].along(surface, 0.0));
        let knees = [0, 1, 2, 3].map(|leg| knee(surface, &limbs[leg], hips[leg], paws[leg], leg));
        let (shoulders, haunches) = (mean([hips[0], hips[1]]), mean([hips[2], hips[3]]));
        let on_spine = |share: f32| {
            let back = torso.backs[0] + (torso.backs[1] - torso.backs[0]) * share;
            shoulders.lerp(&haunches, share).xy().push(back - 0.8 * torso.radius)
        };
        let mut is_leg = vec![false; surface.points.len()];
        limbs.iter().flat_map(|limb| &limb.members).for_each(|&point| is_leg[point] = true);
        let neck = on_spine(0.0) + Vec3::new(0.35, 0.0, -0.1) * torso.radius;
        let (head, nose) = head(surface, &is_leg, neck, &torso);
        let tail = tail(surface, &is_leg, on_spine(1.0), &torso);
        Self { hips, knees, paws, pelvis: on_spine(0.9), spine: on_spine(0.35), neck, head, nose, tail }
    }
}

/// The hips lie inside the body, above where the legs leave it. A pair is level and square, even in mid-stride.
pub fn hips(surface: &Surface, limbs: &[Limb]) -> ([Vec3; 4], Torso) {
    let roots = [0, 1, 2, 3].map(|leg| limbs[leg].root(surface));
    let torso = Torso::measure(surface, roots);
    let ground = smallest(limbs.iter().map(|limb| limb.bottom));
    let hips = [0, 1, 2, 3].map(|leg| {
        let top = (limbs[leg].top + limbs[partner(leg)].top) / 2.0;
        let (back, share) = if is_front(leg) { (torso.backs[0], 0.42) } else { (torso.backs[1], 0.5) };
        // A stubby leg that swung from high in the body would drag the whole flank along.
        let z = (top + share * (back - top).max(0.0)).min(ground + 2.15 * (top - ground));
        Vec3::new((roots[leg].x + roots[partner(leg)].x) / 2.0, roots[leg].y, z)
    });
    (hips, torso)
}

/// The point of the leg's middle that juts farthest the way that the game bends it.
fn knee(surface: &Surface, limb: &Limb, hip: Vec3, paw: Vec3, leg: usize) -> Vec3 {
    let height = hip.z - paw.z;
    let jut = |knee: &Vec3| (knee.x - paw.lerp(&hip, (knee.z - paw.z) / height).x) * bend_sign(leg);
    let shares = if is_front(leg) { [0.44, 0.47, 0.5] } else { [0.34, 0.4, 0.46] };
    let choices = shares.map(|share| limb.centre_at(surface, paw.z + (share * height).min(0.75 * limb.length())));
    least(choices, |knee| -jut(knee)).unwrap_or(paw)
}

fn head(surface: &Surface, is_leg: &[bool], neck: Vec3, torso: &Torso) -> (Vec3, Vec3) {
    // Horns and tusks may reach farther forward, but not on the midline, and antlers are higher.
    let forwardness = |p: Vec3| p.x - 0.8 * (p.y - neck.y).abs() - 0.15 * p.z;
    let nose =
        least(surface.all().filter(|&point| !is_leg[point]), |&point| -forwardness(surface.points[point])).unwrap_or(0);
    let from_nose = surface.distances([nose], |point| !is_leg[point]);
    let collar = surface
        .all()
        .filter(|&point| from_nose[point].is_finite() && (surface.points[point] - neck).norm() < 1.2 * torso.radius);
    let to_neck = quantile(collar.map(|point| from_nose[point]), 0.4).max((surface.points[nose] - neck).norm());
    let length = (0.5 * to_neck).min(2.0 * torso.radius);
    let ring = surface.all().filter(|&point| (from_nose[point] - length).abs() < surface.step);
    let head = surface.centre(ring).unwrap_or(neck.lerp(&surface.points[nose], 0.5));
    let head = throat(surface, is_leg, neck, head)
        .filter(|throat| (throat - neck).norm() < (head - neck).norm())
        .unwrap_or(head);
    (head, surface.points[nose])
}

/// The way that a neck leaves the body.
pub fn outward(neck: Vec3, head: Vec3) -> Vec3 {
    unit_or(unit_or(head - neck, Vec3::x()) + 0.7 * Vec3::x(), Vec3::x())
}

/// Where the neck is narrowest, if the head beyond is clearly wider. A toy's head is larger than any skull.
fn throat(surface: &Surface, is_leg: &[bool], neck: Vec3, head: Vec3) -> Option<Vec3> {
    const SLICES: usize = 40;
    let (along, thickness) = (outward(neck, head), 1.5 * surface.step);
    let slice = |point: Point| {
        let past = (surface.points[point] - neck).dot(&along) / thickness;
        (!is_leg[point] && (0.0..SLICES as f32).contains(&past)).then_some((past as u32, point))
    };
    let slices = Lists::grouped(SLICES, &surface.all().filter_map(slice).collect::<Vec<_>>());
    // By the median, which ears and horns do not sway.
    let width = |slice: &[Point]| quantile(slice.iter().map(|&point| (surface.points[point].y - neck.y).abs()), 0.5);
    let widths: Vec<f32> = slices.iter().map(width).collect();
    let before_head = (((head - neck).dot(&along) / thickness) as usize).min(SLICES - 2);
    let narrowest = least(0..before_head, |&slice| widths[slice])?;
    let swells = widths[narrowest..=before_head + 1].iter().any(|&width| width > 1.12 * widths[narrowest]);
    surface.centre(slices.of(narrowest).iter().copied()).filter(|_| swells)
}

/// Follows rings from the tip inward, until they reach the rump. Without a tail the three joints coincide.
fn tail(surface: &Surface, is_leg: &[bool], rump: Vec3, torso: &Torso) -> [Vec3; 3] {
    let waist = surface.all().filter(|&point| {
        let offset = surface.points[point] - torso.centre;
        offset.x.abs() < surface.step && offset.norm() < 1.3 * torso.radius
    });
    let from_waist = surface.distances(waist, |point| !is_leg[point]);
    // Reached by way of the rump, which rules out antlers that sweep back over it.
    let behind = |point: Point| {
        !is_leg[point] && (surface.points[point].x < torso.centre.x || from_waist[point] > 1.5 * torso.radius)
    };
    let start = least(surface.all().filter(|&point| !is_leg[point]), |&point| (surface.points[point] - rump).norm());
    let from_rump = surface.distances(start, |point| behind(point) && from_waist[point] > surface.step);
    let reached = || surface.all().filter(|&point| from_rump[point].is_finite() && from_waist[point].is_finite());
    let tip = least(reached(), |&point| (surface.points[point].y - rump.y).abs() - from_waist[point]);
    let from_tip = surface.distances(tip, |point| !is_leg[point]);
    let band = 1.5 * surface.step;
    let banded: Vec<(u32, Point)> =
        reached().map(|point| ((from_tip[point] / band) as u32, point)).filter(|pair| pair.0 < 200).collect();
    let mut path: Vec<Vec3> = Vec::new();
    for ring in Lists::grouped(200, &banded).iter() {
        let Some(centre) = surface.centre(ring.iter().copied()) else { continue };
        let width = largest(ring.iter().map(|&point| (surface.points[point] - centre).norm()));
        let from_rump = (centre - rump).norm();
        if from_rump < 0.9 * torso.radius || from_rump < 1.7 * torso.radius && width > 0.75 * torso.radius {
            break;
        }
        path.push(centre);
    }
    match path.len() {
        0..3 => [rump - Vec3::x() * torso.radius; 3],
        count => [count - 1, 2 * (count - 1) / 3, (count - 1) / 3].map(|ring| path[ring]),
    }
}
