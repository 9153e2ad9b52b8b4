//! Carries a take over to another animal, body part by body part.
//!
//! The trunk, the neck and the tail turn as the lender's do. Legs differ too much for that, so they take over the path
//! and the roll of each paw and the fold of each wrist, and bend in their own way to match.

use crate::anatomy::is_front;
use crate::anatomy::landmarks::{NECK_NAMES, TAIL_NAMES};
use crate::body::reach::Base;
use crate::body::{Body, EAR_NAMES, Role, sole_centre};
use crate::clip::source::take;
use crate::clip::takes::Cut;
use crate::clip::track::Track;
use crate::clip::{Deformer, Posture, Subject};
use crate::lists::smallest;
use crate::math::{Quat, Rigid, Vec3, least_turn, mean, pitch, pitch_between};
use crate::skeleton::fit::Fitter;
use crate::skeleton::{JointId, LocalPose, ModelPose, PerJoint, carry};

/// The lender's joints are told from about this many vertices.
const WATCHED: usize = 3000;
const FITTING_ROUNDS: usize = 2;

/// What the lender does, at even phases from 0 to 1.
pub struct SampledClip<'a> {
    pub lender: &'a Body,
    poses: Vec<ModelPose>,
    /// Where its joints and soles are.
    bases: Vec<Base>,
}

/// What one paw does at one moment, in the lender's centimetres.
pub struct Paw {
    /// From where it rests.
    pub shift: Vec3,
    pub turn: Quat,
    /// In radians, beyond the bend that the wrist has at rest.
    pub fold: f32,
}

impl<'a> SampledClip<'a> {
    pub fn sample(lender: Subject<'a>, cut: &Cut) -> Self {
        let (body, count) = (lender.body, lender.animal.positions.len());
        let marks = body.each_leg().iter().flat_map(|leg| leg.marks.clone());
        let vertices: Vec<u32> = (0..count as u32).step_by(count / WATCHED + 1).chain(marks).collect();
        let (deformer, bases) = (Deformer::new(lender, &vertices), take::bases(lender, &take::tracker(lender), cut));
        let rest = deformer.positions(&Posture { is_flying: true, ..Posture::default() });
        let fitter = Fitter::new(&body.skeleton, &body.pivots, &body.skin.select(&vertices), &rest);
        let pose = |key: usize| {
            let take = Some(cut.pose(lender, key as f32 / (bases.len() - 1) as f32));
            fitter.fit(&deformer.positions(&Posture { take, ..Posture::default() }), FITTING_ROUNDS)
        };
        Self { lender: body, poses: (0..bases.len()).map(pose).collect(), bases }
    }

    pub fn spans(&self) -> usize {
        self.poses.len() - 1
    }

    /// Of the lender's `leg`th leg.
    pub fn paw(&self, leg: usize, key: usize) -> Paw {
        let (leg, base) = (&self.lender.each_leg()[leg], &self.bases[key]);
        let fold = leg.knee_bend(&base.pivots) - leg.knee_bend(&self.lender.pivots);
        Paw {
            shift: sole_centre(&base.soles[leg.index]) - leg.stand,
            turn: self.poses[key][leg.foot].rotation,
            fold: if is_front(leg.index) { fold.max(0.0) } else { 0.0 },
        }
    }

    /// How the lender's joint of this name is turned. One that it lacks has none.
    fn turn(&self, name: &str, key: usize) -> Option<Quat> {
        self.lender.skeleton.find(name).map(|joint| self.poses[key][joint].rotation)
    }

    /// How its trunk is turned, and how far the middle of that has moved.
    fn trunk(&self, key: usize) -> (Quat, Vec3) {
        let (pose, body) = (&self.poses[key], self.lender);
        let named: Vec<JointId> = ["spine", "loin"].iter().filter_map(|name| body.skeleton.find(name)).collect();
        let ends = if named.is_empty() { body.skeleton.roots().collect() } else { named };
        let [front, rear] = [ends[0], ends[ends.len() - 1]].map(|joint| pose[joint]);
        let middle = body.skeleton.roots().next().map_or(Vec3::zeros(), |root| body.pivots[root]);
        let turn = eased(front.rotation, rear.rotation, 0.5);
        let Some(legs) = body.four_legs() else {
            return (turn, carry(&front, middle).lerp(&carry(&rear, middle), 0.5) - middle);
        };
        // An arched back tips more in its middle than from end to end, and it is the ends that the legs must hold up.
        let [[shoulders, hips], at_rest] =
            [&self.bases[key].pivots, &body.pivots].map(|pivots| legs.girdles(|hip| pivots[hip]));
        let tipping = least_turn(turn * (at_rest[0] - at_rest[1]), shoulders - hips);
        (tipping * turn, mean([shoulders, hips]) - mean(at_rest))
    }

    /// The least that its back points upward, as a cosine.
    pub fn uprightness(&self) -> f32 {
        smallest((0..self.poses.len()).map(|key| (self.trunk(key).0 * Vec3::z()).z))
    }

    /// The lowest that its nose comes, in leg heights.
    pub fn lowest_nose(&self) -> Option<f32> {
        let (head, nose) = self.lender.head().zip(self.lender.nose)?;
        Some(smallest(self.poses.iter().map(|pose| carry(&pose[head], nose).z)) / self.lender.leg_height())
    }

    /// A part that the lender swings low or high is not swung past that by an animal that already carries it so. This
    /// is the pitch to take back, for the part from joint `from` to the point that `end` finds in a body.
    fn overshoot(&self, body: &Body, from: &str, end: impl Fn(&Body) -> Option<(JointId, Vec3)>) -> Option<f32> {
        let line =
            |body: &Body| Some(end(body)?.1 - body.pivots[body.skeleton.find(from)?]).filter(|line| line.norm() > 1e-3);
        let (root, (carrier, tip)) = (self.lender.skeleton.find(from)?, end(self.lender)?);
        let usual = mean(
            self.poses.iter().map(|pose| carry(&pose[carrier], tip) - carry(&pose[root], self.lender.pivots[root])),
        );
        let (swing, needed) = (pitch_between(line(self.lender)?, usual), pitch_between(line(body)?, usual));
        Some(swing - needed.clamp(swing.min(0.0), swing.max(0.0)))
    }

    /// The same motion on `body`, with each joint bent by this share of `effort`, at every `step`th key. Legs that are
    /// to be planted are left as they stand.
    pub fn on(&self, body: &Body, effort: f32, with_legs: bool, step: usize) -> Track {
        let joint =
            |name: &'static str| move |body: &Body| body.skeleton.find(name).map(|joint| (joint, body.pivots[joint]));
        let neck = self.overshoot(body, "neck", joint("head"));
        let head = self.overshoot(body, "head", |body| body.head().zip(body.nose));
        let tail = self.overshoot(body, "tail", joint("tail_tip"));
        let taken_back = |name: &str| match name {
            "head" | "jaw" => head,
            _ if EAR_NAMES.contains(&name) => head,
            _ if NECK_NAMES.contains(&name) => neck,
            _ if TAIL_NAMES.contains(&name) => tail,
            _ => None,
        };
        let is_leg = |id: JointId| body.each_leg().iter().any(|leg| leg.joints().any(|joint| joint == id));
        let pose = |key: usize| -> LocalPose {
            let ((trunk, shift), mut pose) = (self.trunk(key), body.skeleton.unposed());
            let own = |id: JointId| {
                let name = &body.skeleton.joints[id].name;
                let lent = || Some(pitch(-taken_back(name).unwrap_or(0.0)) * self.turn(name, key)?);
                body.skeleton.joints[id].parent.map_or(Some(trunk), |_| lent().filter(|_| with_legs || !is_leg(id)))
            };
            let turns = PerJoint((0..pose.0.len()).map(JointId).map(own).collect::<Vec<_>>());
            for (id, joint) in (0..).map(JointId).zip(&body.skeleton.joints) {
                let above =
                    std::iter::successors(joint.parent, |&up| body.skeleton.joints[up].parent).find_map(|up| turns[up]);
                pose[id].turn = match (turns[id], above) {
                    (Some(turn), Some(above)) => eased(Quat::identity(), above.inverse() * turn, effort),
                    (turn, _) => turn.unwrap_or_default(),
                };
            }
            body.skeleton.move_roots(&mut pose, &body.pivots, Rigid::from(shift * self.scale(body)));
            pose
        };
        Track { poses: (0..self.poses.len()).step_by(step).map(pose).collect(), bases: vec![body.base()] }
    }

    /// The beat of the lender's wings and the sway of its trunk, as `pass::fly` takes them. None unless both have wings.
    pub fn flight_on(&self, body: &Body, step: usize) -> Option<Track> {
        let (lent, own) = self.lender.wings.as_ref().zip(body.wings.as_ref())?;
        let wings = |body: &Body| Vec::from_iter(body.chains(Role::Wing).map(|wing| [wing[0], wing[wing.len() - 1]]));
        let (root, trunks) =
            (body.skeleton.roots().next()?, Vec::from_iter((0..=self.spans()).map(|key| self.trunk(key))));
        let usual = mean(trunks.iter().map(|trunk| trunk.1));
        let pose = |key: usize| {
            let (mut pose, (trunk, shift)) = (body.skeleton.unposed(), trunks[key]);
            // However the lender is held in the air, that is level flight.
            pose[root].turn = trunk * trunks[0].0.inverse();
            pose[root].shift = (shift - usual) * own.folding.span / lent.folding.span;
            for ((from, to), levelling) in wings(self.lender).into_iter().zip(wings(body)).zip(lent.folding.levelling) {
                let [arm, hand] = from.map(|joint| self.poses[key][joint].rotation);
                pose[to[0]].turn = lent.tipping * trunk.inverse() * arm * levelling.inverse();
                pose[to[1]].turn = levelling * arm.inverse() * hand * levelling.inverse();
            }
            pose
        };
        let mut poses: Vec<LocalPose> = (0..=self.spans()).step_by(step).map(pose).collect();
        // The lender's wings may be bent in its rest shape, so they are taken to be straight in the middle of the beat.
        for &joint in wings(body).as_flattened() {
            let usual = Quat::from_scaled_axis(mean(poses.iter().map(|pose| pose[joint].turn.scaled_axis())));
            poses.iter_mut().for_each(|pose| pose[joint].turn *= usual.inverse());
        }
        Some(Track { poses, bases: vec![body.base()] })
    }

    /// The borrower's centimetres for one of the lender's.
    pub fn scale(&self, body: &Body) -> f32 {
        body.leg_height() / self.lender.leg_height()
    }
}

/// The short way from one turn toward another.
pub fn eased(from: Quat, to: Quat, amount: f32) -> Quat {
    Quat::from_scaled_axis((to * from.inverse()).scaled_axis() * amount) * from
}
