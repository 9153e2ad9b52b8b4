//! A rig found from the shape, with whichever joints the pipeline corrects.

use super::legs::{self, Limb};
use super::{Joint, JointId, Rig};
use crate::anatomy::skeleton::{self, Skeleton};
use crate::anatomy::surface::Point;
use crate::anatomy::torso::Torso;
use crate::anatomy::{LEG_NAMES, is_front, limbs, weights};
use crate::diagnostics::{Error, Result};
use crate::math::{Vec3, mean};
use crate::pipeline::Pipeline;
use crate::prepare::place::Animal;
use crate::units::{Centimetres, round_to};

const BODY: usize = 0;
const PELVIS: usize = 1;
const SPINE: usize = 2;
const NECK: usize = 3;
const HEAD: usize = 4;
const TAIL: usize = 5;
/// Each leg's hip and knee follow.
const LEGS: usize = 8;

/// A surface point on each paw, from the pipeline where it says, or why there are none.
pub fn feet(animal: &Animal, pipeline: &Pipeline) -> Result<Result<Vec<Point>, String>> {
    let mut blank = Skeleton::default();
    let known = blank.named();
    if let Some(name) = pipeline.anatomy.keys().find(|name| known.iter().all(|(known, _)| known != *name)) {
        return Err(Error::unknown("joint", name, known.iter().map(|(name, _)| name.as_str()))
            .at_key(format!("anatomy.{name}")));
    }
    let foot = |leg: usize| match pipeline.anatomy.get(&format!("{}_paw", LEG_NAMES[leg])) {
        Some(paw) => Ok(animal.surface.nearest(paw.map(|value| value.0).into())),
        None => animal.feet.as_ref().map(|feet| feet[leg]).map_err(Clone::clone),
    };
    Ok((0..4).map(foot).collect())
}

pub fn back(animal: &Animal, feet: &[Point]) -> f32 {
    skeleton::hips(&animal.surface, &limbs::grow(&animal.surface, feet)).1.backs[0]
}

pub fn build(animal: &Animal, feet: &[Point], pipeline: &mut Pipeline) -> Result<Rig> {
    let surface = &animal.surface;
    let mut skeleton = Skeleton::find(surface, &limbs::grow(surface, feet));
    for (name, joint) in skeleton.named() {
        let settled = pipeline.anatomy.entry(name).or_insert(joint.map(|value| Centimetres(round_to(value, 2))).into());
        *joint = settled.map(|value| value.0).into();
    }
    for (leg, name) in LEG_NAMES.iter().enumerate() {
        if !(skeleton.hips[leg].z > skeleton.knees[leg].z && skeleton.knees[leg].z > skeleton.paws[leg].z) {
            let cause = format!("the hip, knee and paw of `{name}` do not lie one under the other");
            return Err(Error::new(cause, "correct those joints under `[anatomy]`, or set `ground.enabled = false`")
                .at_key(format!("anatomy.{name}")));
        }
    }
    let torso = Torso::measure(surface, skeleton.hips);
    let joints = joints(&skeleton);
    let order = (0..joints.len()).map(JointId).collect();
    let mut rig = Rig { joints, order, nose: Some(skeleton.nose), back: torso.backs[0], ..Rig::default() };
    let shares = weights::shares(surface, &skeleton, &torso);
    for point in surface.web.of_vertex.iter().map(|&point| point as Point) {
        let (leg, pull, lower) = shares.leg[point].unwrap_or_default();
        let ([neck, head], [tail, mid, tip]) = (shares.neck[point], shares.tail[point]);
        // A head held low may lie beside a leg, but it must stay rigid.
        let pull = if pull < 1.0 { pull * (1.0 - head) } else { pull };
        let (body, tail_share) = (1.0 - pull, (1.0 - pull) * (1.0 - neck));
        let trunk = tail_share * (1.0 - tail);
        let weights = [
            (PELVIS, trunk * (1.0 - shares.spine[point])),
            (SPINE, trunk * shares.spine[point]),
            (NECK, body * (neck - head)),
            (HEAD, body * head),
            (TAIL, tail_share * (tail - mid)),
            (TAIL + 1, tail_share * (mid - tip)),
            (TAIL + 2, tail_share * tip),
            (LEGS + 2 * leg, pull * (1.0 - lower)),
            (LEGS + 2 * leg + 1, pull * lower),
        ];
        rig.weights.push(weights.into_iter().filter(|w| w.1 > 0.0).map(|(bone, weight)| (bone as u32, weight)));
    }
    let limb = |leg: usize| Limb {
        hip: JointId(LEGS + 2 * leg),
        knee: JointId(LEGS + 2 * leg + 1),
        paw: Some(skeleton.paws[leg]),
    };
    legs::add(&mut rig, &[0, 1, 2, 3].map(limb), &animal.positions, &mut pipeline.ground)?;
    Ok(rig)
}

fn joints(skeleton: &Skeleton) -> Vec<Joint> {
    let joint =
        |name: &str, parent: usize, pivot: Vec3| Joint { name: name.into(), parent: Some(JointId(parent)), pivot };
    let mut joints = vec![
        Joint { name: "body".into(), parent: None, pivot: mean(skeleton.hips) },
        joint("pelvis", BODY, skeleton.pelvis),
        joint("spine", BODY, skeleton.spine),
        joint("neck", SPINE, skeleton.neck),
        joint("head", NECK, skeleton.head),
        joint("tail", PELVIS, skeleton.tail[0]),
        joint("tail_mid", TAIL, skeleton.tail[1]),
        joint("tail_tip", TAIL + 1, skeleton.tail[2]),
    ];
    for (leg, name) in LEG_NAMES.iter().enumerate() {
        joints.push(joint(name, if is_front(leg) { SPINE } else { PELVIS }, skeleton.hips[leg]));
        joints.push(joint(&format!("{name}_lower"), LEGS + 2 * leg, skeleton.knees[leg]));
    }
    joints
}
