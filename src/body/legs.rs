//! A body's legs, and the soles that they stand on.

use super::Body;
use super::square::Flattening;
use crate::anatomy::torso::Torso;
use crate::anatomy::{LEG_NAMES, bend_sign};
use crate::diagnostics::{Error, Result};
use crate::lists::{largest, min_by_key, smallest};
use crate::math::{Bounds, Vec3, mean, ramp, spread_out};
use crate::mesh::pick;
use crate::pipeline::Foot;
use crate::pipeline::GroundKeys;
use crate::skeleton::JointId;
use crate::skeleton::skin::Skin;
use crate::units::{Centimetres, round_to_digits};

/// A vertex that follows a leg less than this is the flank's.
pub const FAINT_PULL: f32 = 0.2;
/// In leg heights.
const SOLE_HEIGHT: f32 = 0.04;
/// A lower leg's width in leg heights, from a deer's to a hippo's.
const GIRTHS: (f32, f32) = (0.15, 0.42);
/// The ways, as ahead, aside and down, in which a sole's marks lie farthest. A paw rolls over its toe.
const MARK_DIRECTIONS: [[f32; 3]; 7] = [
    [0.0, 0.0, 1.0],
    [0.5, 0.0, 1.0],
    [1.0, 0.0, 0.6],
    [1.0, 0.0, -0.1],
    [-1.0, 0.0, 1.0],
    [0.0, 1.0, 1.0],
    [0.0, -1.0, 1.0],
];

#[derive(Debug)]
pub struct Legs<const COUNT: usize = 4> {
    pub each: [Leg; COUNT],
    /// Of the highest hip.
    pub height: f32,
    /// The heights of the back and of the belly, midway between the legs.
    pub back: f32,
    pub belly: f32,
    /// Of the haunches.
    pub half_width: f32,
    pub spacing: Option<f32>,
    pub foot: Foot,
    /// From 0 for legs like a deer's to 1 for legs like a hippo's, which are too thick to fold.
    pub stoutness: f32,
    /// None show, and the belly stands in for them.
    pub are_hidden: bool,
    /// Each is one box, which swings whole.
    pub are_rigid: bool,
    /// They carry a shell or a ball of fleece, which can neither twist nor lie on its side.
    pub carry_shell: bool,
    /// Whether the game holds them from the hip down.
    pub game_plants: bool,
}

#[derive(Debug)]
pub struct Leg {
    /// In the game's order. A biped's are hind legs.
    pub index: usize,
    pub blade: Option<JointId>,
    pub upper: JointId,
    /// A declared leg has no elbow or stifle.
    pub middle: Option<JointId>,
    pub lower: JointId,
    pub foot: JointId,
    /// Vertices of the mesh, in order.
    pub sole: Vec<u32>,
    /// The few vertices that a rolling paw can stand on. Simplifying keeps them, and paws are planted by them.
    pub marks: Vec<u32>,
    /// Where they lie in the rest shape.
    pub marks_at_rest: Vec<Vec3>,
    /// Where their centre goes when the animal stands square.
    pub stand: Vec3,
    /// Half the width of the lower leg.
    pub radius: f32,
}

/// The mean X, mean Y and lowest Z, as the game has it.
pub fn sole_centre(points: &[Vec3]) -> Vec3 {
    mean(points.iter().copied()).xy().push(smallest(points.iter().map(|point| point.z)))
}

/// Where a leg ends and its paw begins.
#[derive(Debug, Clone, Copy, Default)]
pub struct Paws {
    pub sole_height: Centimetres,
    /// The heights at which a leg starts to follow its paw, and follows it wholly.
    pub ramp: [Centimetres; 2],
}

impl Paws {
    pub fn settle(given: &GroundKeys, hips: [Vec3; 4], guessed_ramp: [f32; 2]) -> Result<Self> {
        let length = |centimetres: f32| Centimetres(round_to_digits(centimetres.max(0.001), 3));
        let ramp = given.paw_ramp.unwrap_or(guessed_ramp.map(length));
        if ramp[0] < ramp[1] {
            return Err(
                Error::new("`paw_ramp_cm` runs upward", "give the greater height first").at_key("ground.paw_ramp_cm")
            );
        }
        let sole_height = given.sole_height.unwrap_or(length(SOLE_HEIGHT * largest(hips.map(|hip| hip.z))));
        Ok(Self { sole_height, ramp })
    }
}

/// The game takes Z = 0 for the ground, and tells front legs from rear ones by the sign of X.
pub fn check_placement(hips: [Vec3; 4], lowest_paw: Option<f32>) -> Result<()> {
    let height = largest(hips.map(|hip| hip.z));
    let cause = if height <= 0.0 {
        "the hips would be under the ground".into()
    } else if let Some(ground) = lowest_paw.filter(|ground| ground.abs() > 0.3 * (height - ground)) {
        format!("the paws would stand at a height of {ground:.1} cm, not on the ground")
    } else if (0..4).any(|leg| hips[leg].x * bend_sign(leg) <= 0.0) {
        "the front hips must lie ahead of the origin, and the rear hips behind it".into()
    } else {
        return Ok(());
    };
    Err(Error::new(cause, "correct `orient.origin`, or leave it out; or correct the legs' joints")
        .at_key("orient.origin"))
}

impl<const COUNT: usize> Legs<COUNT> {
    /// Finds the soles of legs that have only their joints so far.
    pub fn measure(
        body: &Body,
        mut each: [Leg; COUNT],
        flattenings: [Flattening; COUNT],
        positions: &[Vec3],
        torso: &Torso,
        foot: Foot,
        Centimetres(sole_height): Centimetres,
    ) -> Result<Self> {
        for (leg, flattening) in each.iter_mut().zip(flattenings) {
            let flat = |vertex: u32| flattening.by.rotation * positions[vertex as usize];
            let level = |vertex: u32| flattening.level(positions[vertex as usize]);
            let mut own: Vec<u32> =
                (0..positions.len() as u32).filter(|&vertex| leg.pull(&body.skin, vertex as usize) > 0.5).collect();
            own.sort_by_cached_key(|&vertex| (level(vertex) * 1e4) as i64);
            leg.sole = sole(&own, positions, level, sole_height).ok_or_else(|| {
                let cause = format!("the leg `{}` has too few vertices for a sole", LEG_NAMES[leg.index]);
                Error::new(cause, "correct its joints or regions, or set `ground.enabled = false`")
                    .at_key("ground.legs")
            })?;
            let farthest = |[ahead, aside, down]: [f32; 3]| {
                min_by_key(leg.sole.iter().copied(), |&vertex| -flat(vertex).dot(&Vec3::new(ahead, aside, -down)))
            };
            let outermost = MARK_DIRECTIONS.into_iter().filter_map(farthest).chain(spread_out(positions, &leg.sole, 3));
            for vertex in outermost.collect::<Vec<_>>() {
                if leg.marks.iter().all(|&mark| (flat(mark) - flat(vertex)).norm() > 0.05 * sole_height) {
                    leg.marks.push(vertex);
                }
            }
            leg.marks_at_rest = pick(positions, &leg.marks);
            leg.stand = sole_centre(&leg.marks_at_rest).xy().push(0.0);
            let shank = own.iter().filter(|&&vertex| {
                body.skin.share(vertex as usize, |joint| joint == leg.lower || joint == leg.foot) > 0.5
            });
            leg.radius = Bounds::of(shank.map(|&vertex| positions[vertex as usize])).size().xy().min().max(0.0) / 2.0;
        }
        let height = largest(each.iter().map(|leg| body.pivots[leg.upper].z));
        let stoutness =
            ramp(each.iter().map(|leg| leg.radius).sum::<f32>() * 2.0 / COUNT as f32 / height, GIRTHS.0, GIRTHS.1);
        let (back, belly) = (torso.centre.z + torso.radius, torso.centre.z - torso.radius);
        let hips = body.pivots[each[COUNT - 2].upper].lerp(&body.pivots[each[COUNT - 1].upper], 0.5);
        let haunches = positions.iter().filter(|position| (*position - hips).xz().norm() < torso.radius);
        let half_width = largest(haunches.map(|position| (position.y - hips.y).abs())).max(0.3 * torso.radius);
        Ok(Self {
            each,
            height,
            back,
            belly,
            half_width,
            spacing: None,
            foot,
            stoutness,
            are_hidden: false,
            are_rigid: false,
            carry_shell: torso.shell.is_some(),
            game_plants: false,
        })
    }

    /// The skin with each sole following its foot alone, so that planting the foot plants the sole.
    pub fn with_rigid_soles(&self, skin: &Skin) -> Skin {
        let mut rigid = Skin { blending: skin.blending, ..Skin::default() };
        for (weights, vertex) in skin.weights.iter().zip(0u32..) {
            match self.each.iter().find(|leg| leg.sole.binary_search(&vertex).is_ok()) {
                Some(leg) => rigid.weights.push([(leg.foot, 1.0)]),
                None => rigid.weights.push(weights.iter().copied()),
            }
        }
        rigid
    }
}

/// The vertices within `height` of the lowest; on a pointed leg, as many more as it takes to have three corners.
fn sole(lowest_first: &[u32], positions: &[Vec3], level: impl Fn(u32) -> f32, height: f32) -> Option<Vec<u32>> {
    let mut corners: Vec<Vec3> = Vec::new();
    let is_third = |&&vertex: &&u32| {
        let position = positions[vertex as usize];
        if corners.iter().all(|corner| (corner - position).norm() > 0.1 * height) {
            corners.push(position);
        }
        corners.len() == 3
    };
    let third = level(*lowest_first.iter().find(is_third)?);
    let ceiling = level(lowest_first[0]) + height;
    let mut sole: Vec<u32> =
        lowest_first.iter().copied().filter(|&v| level(v) < ceiling || level(v) <= third).collect();
    sole.sort_unstable();
    Some(sole)
}

impl Leg {
    pub fn new(index: usize, upper: JointId, lower: JointId, foot: JointId) -> Self {
        let (sole, marks, marks_at_rest) = Default::default();
        Self {
            index,
            blade: None,
            upper,
            middle: None,
            lower,
            foot,
            sole,
            marks,
            marks_at_rest,
            stand: Vec3::zeros(),
            radius: 0.0,
        }
    }

    /// From the top down.
    pub fn joints(&self) -> impl Iterator<Item = JointId> + use<> {
        [self.blade, Some(self.upper), self.middle, Some(self.lower), Some(self.foot)].into_iter().flatten()
    }

    /// How much `vertex` follows this leg, from the shoulder or the hip down.
    pub fn pull(&self, skin: &Skin, vertex: usize) -> f32 {
        skin.share(vertex, |joint| {
            joint == self.upper || Some(joint) == self.middle || joint == self.lower || joint == self.foot
        })
    }
}
