//! The way down from standing to lying, between the first poses of two other clips.

use super::{Proposal, Source, needs_legs};
use crate::body::reach::{Base, Step};
use crate::body::{Body, Leg, Legs, sole_centre};
use crate::clip::driver::Animator;
use crate::clip::pass::retarget::eased;
use crate::clip::recipe::Detail;
use crate::clip::track::Track;
use crate::clip::{Clip, Deformer, Subject};
use crate::clip_names;
use crate::diagnostics::{Error, Result};
use crate::lists::{largest, smallest};
use crate::math::{Quat, Rigid, Vec3, smoothstep};
use crate::pipeline::{ClipKeys, Foot};
use crate::skeleton::fit::Fitter;
use crate::skeleton::{JointId, LocalPose, ModelPose, PerJoint, Pivots, carry};

const SPANS: usize = 48;
const TRIAL_SPANS: usize = 16;
/// A pose is told from about this many vertices.
const WATCHED: usize = 1500;
const FITTING_ROUNDS: usize = 4;
/// The share of the clip by which one end of the animal is ahead of the other.
const LEAD: f32 = 0.3;
/// In shares of its end's way down: when a paw leaves its stand, and when the leg gives up bearing weight.
const PAW_LEAVES: (f32, f32) = (0.25, 1.0);
const LEG_LETS_GO: (f32, f32) = (0.4, 1.0);
/// From this share of the way down, legs press into the ground as far as they will lie.
const PRESSES_IN: f32 = 0.8;
/// A leg that hovers for a moment shows less than one that is flattened.
const CLEARING: f32 = 0.7;
/// The share of the trunk's tipping that the neck and the tail take back.
const LEVELLING: f32 = 0.8;

pub struct LyingDown {
    standing: LocalPose,
    lying: LocalPose,
}

/// Whether the clip is made here, and so must wait for the others.
pub fn is_meant(keys: &ClipKeys) -> bool {
    keys.name == clip_names::LIE_DOWN && keys.takes.is_empty() && keys.motions.is_empty() && keys.file.is_none()
}

pub fn propose(
    animator: &Animator,
    others: &[&Clip],
    keys: &ClipKeys,
    key: &str,
) -> Result<(Source<'static>, Proposal)> {
    let subject = animator.subject;
    if subject.body.legs.is_none() {
        return Err(needs_legs(key, &keys.name));
    }
    let named = |name: &str| others.iter().copied().find(|clip| clip.name == name);
    let lying = clip_names::RESTS.into_iter().find_map(named).ok_or_else(|| {
        Error::new("`lie_down` has no `rest` or `sleep` to lead to", "list one of those too")
            .at_key(format!("{key}.name"))
    })?;
    let standing = named("idle").map_or(subject.body.skeleton.unposed(), |idle| first_pose(subject, idle));
    let proposal = Proposal {
        looping: keys.looping.unwrap_or(false),
        lying: true,
        is_posed: true,
        may_ease: true,
        ..Proposal::default()
    };
    Ok((Source::LyingDown(LyingDown { standing, lying: first_pose(subject, lying) }), proposal))
}

/// As the body's own skeleton takes it, and on the ground.
fn first_pose(subject: Subject, clip: &Clip) -> LocalPose {
    let (body, count) = (subject.body, subject.animal.positions.len());
    let marks = body.each_leg().iter().flat_map(|leg| leg.marks.clone());
    let vertices: Vec<u32> = (0..count as u32).step_by(count / WATCHED + 1).chain(marks).collect();
    let (deformer, posture) = (Deformer::new(subject, &vertices), clip.posture(subject, 0.0));
    let shape = deformer.positions(&posture);
    let model = match posture.joints.filter(|_| clip.take.is_none()) {
        Some(joints) => joints,
        None => {
            let rest = deformer.positions(&Default::default());
            Fitter::new(&body.skeleton, &body.pivots, &body.skin.select(&vertices), &rest).fit(&shape, FITTING_ROUNDS)
        }
    };
    let joints = (0..body.skeleton.joints.len()).map(JointId);
    let mut pose = PerJoint(joints.map(|joint| body.skeleton.local(joint, &model, &body.pivots)).collect());
    let in_tail = body.share_of("tail", subject.animal);
    let heights = vertices.iter().zip(&shape).filter(|(vertex, _)| in_tail[**vertex as usize] < 0.5);
    let gap = smallest(heights.map(|(_, point)| point.z)).max(0.0);
    body.skeleton.move_roots(&mut pose, &body.pivots, Rigid::translation(0.0, 0.0, -gap));
    pose
}

impl LyingDown {
    /// A hoofed animal kneels first, and any other sits first. With less `effort`, both ends come down more alike,
    /// and the legs fold sooner.
    pub fn track(&self, body: &Body, effort: f32, detail: Detail) -> Track {
        let spans = if detail == Detail::Full { SPANS } else { TRIAL_SPANS };
        let mut track = Track::unposed(&body.skeleton, spans, vec![body.base()]);
        let Some(legs) = &body.legs else { return track };
        let mut heights = Vec::new();
        for (phase, pose, base) in track.keys_mut() {
            let first = smoothstep(phase, 0.0, 1.0 - LEAD * effort);
            let second = smoothstep(phase, LEAD * effort, 1.0);
            let down = if legs.foot == Foot::Hoof { [first, second] } else { [second, first] };
            *pose = self.pose(body, legs, base, down, effort);
            heights.push(self.heights(body, legs, pose, down));
        }
        for (key, (_, pose, base)) in track.keys_mut().enumerate() {
            let drops = [0, 1].map(|end| heights[key][end].now - descending(&heights, key, end));
            let lowering = legs.lowering(&body.skeleton.model_pose(pose, &base.pivots), &base.pivots, drops);
            body.skeleton.move_roots(pose, &base.pivots, lowering);
        }
        track
    }

    /// `down` is how far the shoulders and the haunches have come, from 0 to 1.
    fn pose(&self, body: &Body, legs: &Legs, base: &Base, down: [f32; 2], effort: f32) -> LocalPose {
        let (skeleton, pivots) = (&body.skeleton, &base.pivots);
        let ends = [&self.standing, &self.lying].map(|pose| skeleton.model_pose(pose, pivots));
        // The trunk settles last, or it would roll over while its legs still stand.
        let settled = down[0] * down[1];
        let mut pose =
            PerJoint(self.standing.0.iter().zip(&self.lying.0).map(|(from, to)| from.blend(to, settled)).collect());

        let girdles = |model: &ModelPose| legs.girdles(|hip| carry(&model[hip], pivots[hip]));
        let model = skeleton.model_pose(&pose, pivots);
        let (now, [from, to]) = (girdles(&model), ends.each_ref().map(girdles));
        let drops = [0, 1].map(|end| now[end].z - from[end].lerp(&to[end], down[end]).z);
        let lowering = legs.lowering(&model, pivots, drops);
        skeleton.move_roots(&mut pose, pivots, lowering);
        let levelling = eased(Quat::identity(), lowering.rotation.inverse(), LEVELLING);
        for joint in ["neck", "tail"].into_iter().filter_map(|name| skeleton.find(name)) {
            pose[joint].turn = levelling * pose[joint].turn;
        }

        let step = |leg: &Leg| {
            let [from, to] = ends.each_ref().map(|model| model[leg.foot]);
            let sole = |foot: Rigid| {
                sole_centre(&Vec::<Vec3>::from_iter(leg.marks_at_rest.iter().map(|&mark| carry(&foot, mark))))
            };
            let (down, gone) = (down[leg.index / 2], smoothstep(down[leg.index / 2], PAW_LEAVES.0, PAW_LEAVES.1));
            // A kneeling leg gives at the wrist, which otherwise locks under weight.
            let swing = if legs.foot == Foot::Hoof { smoothstep(down, 0.0, PAW_LEAVES.0) } else { 0.0 };
            Step {
                sole: sole(from).lerp(&sole(to), gone),
                turn: eased(from.rotation, to.rotation, gone),
                swing,
                fold: 0.0,
            }
        };
        for joint in legs.each.iter().flat_map(Leg::joints) {
            pose[joint] = self.standing[joint];
        }
        legs.take_steps(body, &mut pose, base, &legs.each.each_ref().map(step));

        for leg in &legs.each {
            let let_go = smoothstep(
                down[leg.index / 2],
                LEG_LETS_GO.0 * (2.0 * effort - 1.0).max(0.0),
                LEG_LETS_GO.1 * (0.5 + 0.5 * effort),
            );
            leg.joints().for_each(|joint| pose[joint] = pose[joint].blend(&self.lying[joint], let_go));
        }
        pose
    }

    /// How high the shoulders and the haunches are, and how high they would be with their legs just on the ground.
    fn heights(&self, body: &Body, legs: &Legs, pose: &LocalPose, down: [f32; 2]) -> [Height; 2] {
        let pivots = &body.pivots;
        let [model, standing, lying] =
            [pose, &self.standing, &self.lying].map(|pose| body.skeleton.model_pose(pose, pivots));
        [0, 1].map(|end| {
            let girdle = |model: &ModelPose| legs.girdles(|hip| carry(&model[hip], pivots[hip]))[end].z;
            let gap =
                |model: &ModelPose| smallest(legs.each[2 * end..][..2].iter().map(|leg| clearance(leg, model, pivots)));
            let usual_gap = gap(&standing) + (gap(&lying) - gap(&standing)) * smoothstep(down[end], PRESSES_IN, 1.0);
            let touching = girdle(&model) + usual_gap - gap(&model);
            Height { now: girdle(&model), touching: touching.max(girdle(&lying)) }
        })
    }
}

#[derive(Clone, Copy)]
struct Height {
    now: f32,
    touching: f32,
}

/// A leg that folds grows now shorter and now longer, but the body must not bob. This lies between the height that
/// never lets a leg sink and the one that never leaves it in the air.
fn descending(heights: &[[Height; 2]], key: usize, end: usize) -> f32 {
    let touching = |height: &[Height; 2]| height[end].touching;
    let (clear, pressed) =
        (largest(heights[key..].iter().map(touching)), smallest(heights[..=key].iter().map(touching)));
    pressed + (clear - pressed) * CLEARING
}

/// How high the lowest part of a leg is.
fn clearance(leg: &Leg, model: &ModelPose, pivots: &Pivots) -> f32 {
    let bends =
        leg.middle.into_iter().chain([leg.lower]).map(|joint| carry(&model[joint], pivots[joint]).z - leg.radius);
    smallest(leg.marks_at_rest.iter().map(|&mark| carry(&model[leg.foot], mark).z).chain(bends))
}

#[test]
fn it_sits_first_on_paws_that_stay_put_and_ends_as_it_will_lie() {
    use crate::clip::pass::lie;
    let (_, _, mut body) = crate::body::specimen::standing();
    body.legs.as_mut().unwrap().foot = Foot::Toe;
    let legs = body.legs.as_ref().unwrap();
    let mut rest = Track::unposed(&body.skeleton, 1, vec![body.base()]);
    lie::lie(&body, legs, lie::folds(legs).next().unwrap(), &mut rest);
    let source = LyingDown { standing: body.skeleton.unposed(), lying: rest.poses[0].clone() };
    let track = source.track(&body, 1.0, Detail::Full);
    let moved = |track: &Track, key: usize, joint: JointId| {
        carry(&track.model_pose(&body.skeleton, key)[joint], body.pivots[joint]) - body.pivots[joint]
    };
    let [front, rear] = [0, 2].map(|leg| &legs.each[leg]);
    assert!(moved(&track, SPANS / 3, rear.upper).z < -8.0 && moved(&track, SPANS / 3, front.upper).z > -2.0);
    assert!(moved(&track, SPANS / 3, front.foot).norm() < 0.5);
    for joint in (0..body.skeleton.joints.len()).map(JointId) {
        assert!(
            moved(&track, 0, joint).norm() < 1.0 && (moved(&track, SPANS, joint) - moved(&rest, 0, joint)).norm() < 0.1
        );
    }
}
