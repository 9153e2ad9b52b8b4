//! Places joints in a surface that stands on four limbs and faces +X.

use super::limbs::Limb;
use super::torso::Torso;
use super::{LEG_NAMES, axis, bend_sign, is_front, partner, raised};
use crate::lists::{min_by_key, smallest};
use crate::math::{Bounds, Vec3, mean};
use crate::mesh::surface::{Point, Surface};
use crate::pipeline::Foot;

/// How far the shoulder and the hip lie from the top of the free leg toward the back.
const SHOULDER_DEPTH: f32 = 0.42;
const HIP_DEPTH: f32 = 0.5;
/// In lengths of the free leg. A stubby leg that swung from high in the body would drag the whole flank along.
const HIGHEST_HIP: f32 = 2.15;
/// From the shoulders (0) to the haunches (1): the chest, the spine, the loin and the pelvis.
const TRUNK_STATIONS: [f32; 4] = [0.1, 0.35, 0.62, 0.9];
/// The spine's depth under the back, and the base of the neck from the spine over the shoulders, in body radii.
const SPINE_DEPTH: f32 = 0.8;
const NECK_BASE: Vec3 = Vec3::new(0.35, 0.0, -0.1);
/// In leg heights: a leg's joints zigzag about its middle, which is what lets it lengthen in a stride.
const SHOULDER_AHEAD: f32 = 0.07;
const ELBOW_BEHIND: f32 = 0.04;
const STIFLE_AHEAD: f32 = 0.08;
/// The elbow's and the stifle's least and greatest height, as shares of the leg's.
const MIDDLE_HEIGHTS: (f32, f32) = (0.58, 0.74);
/// The wrist and the hock lie no higher than these shares of the way up to them.
const KNEE_UNDER_MIDDLE: [f32; 2] = [0.56, 0.66];
/// How far the top of the shoulder blade lies from the shoulder toward the back.
const BLADE_RISE: f32 = 0.75;
/// A paw's length in leg heights, under which it is a hoof and over which it is a flat foot.
const HOOF_LENGTH: f32 = 0.15;
const FLAT_FOOT_LENGTH: f32 = 0.36;

/// From the top down. A hind leg has no blade, so there that is the hip again.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LegLandmarks {
    pub blade: Vec3,
    /// The shoulder or the hip.
    pub upper: Vec3,
    /// The elbow or the stifle.
    pub middle: Vec3,
    /// The wrist or the hock, which the game takes for the knee.
    pub lower: Vec3,
    /// The fetlock, or the root of the toes.
    pub foot: Vec3,
    /// The middle of the sole.
    pub paw: Vec3,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Landmarks {
    pub legs: [LegLandmarks; 4],
    /// The chest, the spine, the loin and the pelvis.
    pub trunk: [Vec3; 4],
    /// The base of the neck, two joints along it, and the head.
    pub neck: [Vec3; 4],
    pub nose: Vec3,
    pub jaw: Option<Vec3>,
    /// The root, and the pivots at one and two thirds. Without a tail they coincide.
    pub tail: [Vec3; 3],
}

pub const TRUNK_NAMES: [&str; 4] = ["chest", "spine", "loin", "pelvis"];
pub const NECK_NAMES: [&str; 4] = ["neck", "neck_mid", "neck_top", "head"];
pub const TAIL_NAMES: [&str; 3] = ["tail", "tail_mid", "tail_tip"];
/// What follows a leg's name, in the order of `LegLandmarks::chain`.
pub const LEG_SUFFIXES: [&str; 5] = ["_blade", "", "_middle", "_lower", "_foot"];

impl LegLandmarks {
    pub fn chain(&self) -> [Vec3; 5] {
        [self.blade, self.upper, self.middle, self.lower, self.foot]
    }

    pub fn chain_mut(&mut self) -> [&mut Vec3; 5] {
        [&mut self.blade, &mut self.upper, &mut self.middle, &mut self.lower, &mut self.foot]
    }

    pub fn height(&self) -> f32 {
        self.upper.z - self.paw.z
    }

    /// Puts the lesser joints back in line where the hip, the knee or the paw has moved past them.
    pub fn tidy(&mut self, leg: usize) {
        let between = |joint: Vec3, top: Vec3, bottom: Vec3, share: f32| {
            let along = (joint - top).dot(&(bottom - top)) / (bottom - top).norm_squared();
            if (0.12..0.92).contains(&along) { joint } else { top.lerp(&bottom, share) }
        };
        self.middle = between(self.middle, self.upper, self.lower, 0.45);
        self.foot = between(self.foot, self.lower, self.paw, 0.7);
        if !is_front(leg) || self.blade.z < self.upper.z {
            self.blade = self.upper;
        }
    }
}

impl Landmarks {
    /// Every joint but the jaw, under its pipeline name.
    pub fn named(&mut self) -> Vec<(String, &mut Vec3)> {
        let Self { legs, trunk, neck, nose, tail, .. } = self;
        let axial = TRUNK_NAMES.iter().zip(trunk).chain(NECK_NAMES.iter().zip(neck)).chain([(&"nose", nose)]);
        let mut named: Vec<_> =
            axial.chain(TAIL_NAMES.iter().zip(tail)).map(|(name, at)| (name.to_string(), at)).collect();
        for (leg, LegLandmarks { blade, upper, middle, lower, foot, paw }) in legs.iter_mut().enumerate() {
            let joints = LEG_SUFFIXES.iter().chain(&["_paw"]).zip([blade, upper, middle, lower, foot, paw]);
            let own = joints.skip(usize::from(!is_front(leg)));
            named.extend(own.map(|(suffix, at)| (format!("{}{suffix}", LEG_NAMES[leg]), at)));
        }
        named
    }

    pub fn hips(&self) -> [Vec3; 4] {
        self.legs.map(|leg| leg.upper)
    }

    pub fn head(&self) -> Vec3 {
        self.neck[3]
    }

    /// Spaces the neck's inner joints evenly.
    pub fn respace_neck(&mut self) {
        self.neck = [0.0, 1.0, 2.0, 3.0].map(|third| self.neck[0].lerp(&self.head(), third / 3.0));
    }

    pub fn find(surface: &Surface, limbs: &[Limb], foot: Foot) -> Self {
        let (hips, torso) = hips(surface, limbs);
        let by_height = [0, 1, 2, 3].map(|leg| leg_joints(surface, &limbs[leg], hips[leg], &torso, foot, leg));
        let legs = [0, 1, 2, 3].map(|leg| {
            let [own, other] = [leg, partner(leg)].map(|leg| (&limbs[leg], &by_height[leg]));
            raised::joints(surface, own, other).unwrap_or(by_height[leg])
        });
        let (shoulders, haunches) = (mean([hips[0], hips[1]]), mean([hips[2], hips[3]]));
        let on_spine = |share: f32| {
            let back = torso.backs[0] + (torso.backs[1] - torso.backs[0]) * share;
            shoulders.lerp(&haunches, share).xy().push(back - SPINE_DEPTH * torso.radius)
        };
        let mut is_leg = vec![false; surface.points.len()];
        limbs.iter().flat_map(|limb| &limb.members).for_each(|&point: &Point| is_leg[point] = true);
        let base = on_spine(0.0) + NECK_BASE * torso.radius;
        let ((head, nose), tail) = rayon::join(
            || axis::head(surface, &is_leg, base, &torso),
            || axis::tail(surface, &is_leg, on_spine(1.0), &torso),
        );
        let mut found =
            Self { legs, trunk: TRUNK_STATIONS.map(on_spine), neck: [base, base, head, head], nose, jaw: None, tail };
        found.respace_neck();
        found
    }
}

/// The hips lie inside the body, above where the legs leave it. A pair is level and square, even in mid-stride.
pub fn hips(surface: &Surface, limbs: &[Limb]) -> ([Vec3; 4], Torso) {
    let roots = [0, 1, 2, 3].map(|leg| limbs[leg].root(surface));
    let torso = Torso::measure(surface, roots);
    let ground = smallest(limbs.iter().map(|limb| limb.bottom));
    let hips = [0, 1, 2, 3].map(|leg| {
        let top = (limbs[leg].top + limbs[partner(leg)].top) / 2.0;
        let (back, share) = if is_front(leg) { (torso.backs[0], SHOULDER_DEPTH) } else { (torso.backs[1], HIP_DEPTH) };
        let z = (top + share * (back - top).max(0.0)).min(ground + HIGHEST_HIP * (top - ground));
        Vec3::new((roots[leg].x + roots[partner(leg)].x) / 2.0, roots[leg].y, z)
    });
    (hips, torso)
}

/// By the length of the hind paws, for an animal whose species does not tell.
pub fn foot(surface: &Surface, limbs: &[Limb]) -> Foot {
    let hips = hips(surface, limbs).0;
    let length = |leg: usize| {
        let (limb, height) = (&limbs[leg], hips[leg].z - limbs[leg].bottom);
        let low = limb.members.iter().map(|&point| surface.points[point]).filter(|p| p.z < limb.bottom + 0.05 * height);
        Bounds::of(low).size().x / height
    };
    match length(2).max(length(3)) {
        ..HOOF_LENGTH => Foot::Hoof,
        FLAT_FOOT_LENGTH.. => Foot::Flat,
        _ => Foot::Toe,
    }
}

/// The usual heights of the wrist, the hock and the foot's joint, as shares of the leg's.
fn proportions(foot: Foot) -> [f32; 3] {
    match foot {
        Foot::Hoof => [0.41, 0.42, 0.12],
        Foot::Toe => [0.3, 0.33, 0.1],
        Foot::Flat => [0.3, 0.28, 0.13],
    }
}

fn leg_joints(surface: &Surface, limb: &Limb, hip: Vec3, torso: &Torso, foot: Foot, leg: usize) -> LegLandmarks {
    /// A joint stays this far down the free leg, clear of where it flares into the body.
    const FREE: f32 = 0.75;
    let paw = limb.along(surface, 0.0);
    let (height, [wrist, hock, ankle]) = (hip.z - paw.z, proportions(foot));
    let middle_z = limb.top.clamp(paw.z + MIDDLE_HEIGHTS.0 * height, paw.z + MIDDLE_HEIGHTS.1 * height);
    let highest = (FREE * limb.length()).min(KNEE_UNDER_MIDDLE[leg / 2] * (middle_z - paw.z));
    let centre = |share: f32| limb.centre_at(surface, paw.z + (share * height).min(highest));
    // The hock is the point that juts farthest back, and a wrist that is bent juts forward.
    let jut = |knee: &Vec3| (knee.x - paw.lerp(&hip, (knee.z - paw.z) / height).x) * bend_sign(leg);
    let choices = if is_front(leg) {
        [-0.02, 0.0, 0.02].map(|off| wrist + off)
    } else {
        [-0.06, 0.0, 0.06].map(|off| hock + off)
    };
    let lower = min_by_key(choices.map(centre), |knee| -jut(knee)).unwrap_or(paw);
    let (upper_ahead, middle_ahead) = if is_front(leg) { (SHOULDER_AHEAD, -ELBOW_BEHIND) } else { (0.0, STIFLE_AHEAD) };
    let mut joints = LegLandmarks {
        blade: hip + Vec3::z() * (BLADE_RISE * (torso.backs[0] - hip.z)).min(0.35 * height),
        upper: hip + Vec3::x() * upper_ahead * height,
        middle: limb.root(surface).xy().push(middle_z) + Vec3::x() * middle_ahead * height,
        lower,
        foot: centre(ankle),
        paw,
    };
    joints.tidy(leg);
    joints
}
