//! Makes a clip from motions, and suits a planted one to the animal's build.

use super::rigged::Rigged;
use super::{Clip, Motion, Puppet, gait, standard_names};
use crate::anatomy::LEG_NAMES;
use crate::diagnostics::{Error, Result};
use crate::lists::{largest, quantile, smallest};
use crate::math::{Vec3, mean, spread_out};
use crate::payload::rigs::Gait;
use crate::pipeline::builtin::LIBRARY;
use crate::pipeline::{ClipKeys, GaitKeys, Pipeline, Wave};
use crate::prepare::place::Animal;
use crate::rig::{Legs, Rig};

/// The most that edges may stretch or shrink, as the 99th percentile of the absolute log of the change. Artists' rigs
/// reach 0.65 to 1.4.
const MOST_STRAIN: f32 = 0.85;
/// A clip that strains the skin is tried at each of these strengths.
const EFFORTS: [f32; 7] = [1.0, 0.85, 0.7, 0.55, 0.4, 0.28, 0.18];
/// In leg heights. Any less looks like shuffling.
const LEAST_STRIDE: f32 = 0.82;
const LEAST_LIFT: f32 = 0.06;
/// A gait that needs the body lower than this, in leg heights, looks like crawling.
const DEEPEST_CROUCH: f32 = 0.16;
/// A lowered muzzle points no more steeply than this, in degrees, or it would tuck under the neck.
const STEEPEST_MUZZLE: f32 = 72.0;

pub struct Generator<'a, 'b> {
    animal: &'a Animal,
    rig: &'b Rig,
    enlargement: f32,
    motions: indexmap::IndexMap<String, Vec<[Option<Wave>; 6]>>,
    /// Both ends of some edges.
    edges: Puppet,
    head: Puppet,
    tail: Puppet,
}

pub fn needs_legs(key: &str, name: &str) -> Error {
    let remedy = "remove it, or give the animal a ground rig: see `ground.enabled` and `ground.legs`";
    Error::new(format!("`{name}` needs an animal with four legs"), remedy).at_key(format!("{key}.{name}"))
}

impl<'a, 'b> Generator<'a, 'b> {
    pub fn new(animal: &'a Animal, rig: &'b Rig, enlargement: f32, pipeline: &Pipeline) -> Result<Self> {
        let paws = rig.legs.iter().flat_map(|_| LEG_NAMES.map(|leg| format!("{leg}_paw")));
        let bones: Vec<String> = rig.joints.iter().map(|joint| joint.name.clone()).chain(paws).collect();
        let mut motions = indexmap::IndexMap::new();
        // The library serves any rig, so it may name joints that this one lacks.
        for (strict, (name, motion)) in
            LIBRARY.motions.iter().map(|m| (false, m)).chain(pipeline.motions.iter().map(|m| (true, m)))
        {
            let mut waves = vec![[None; 6]; bones.len()];
            for (joint, keys) in motion {
                match bones.iter().position(|bone| bone == joint) {
                    Some(bone) => waves[bone] = keys.waves(),
                    None if strict => {
                        return Err(Error::unknown("joint", joint, bones.iter().map(String::as_str))
                            .at_key(format!("motion.{name}.{joint}")));
                    }
                    None => {}
                }
            }
            motions.insert(name.clone(), waves);
        }
        let triangles = if rig.legs.is_some() { &animal.figure.triangles[..] } else { &[] };
        let edges: Vec<u32> =
            triangles.iter().step_by(triangles.len() / 1200 + 1).flat_map(|&[a, b, c]| [a, b, b, c]).collect();
        let [head, tail] = ["head", "tail"].map(|joint| {
            let shares = rig.share_of(joint, animal.positions.len());
            let members: Vec<u32> = (0..shares.len() as u32).filter(|&vertex| shares[vertex as usize] > 0.5).collect();
            Puppet::new(animal, rig, &spread_out(&animal.positions, &members, 48))
        });
        Ok(Self { animal, rig, enlargement, motions, edges: Puppet::new(animal, rig, &edges), head, tail })
    }

    /// Settles the clip's gait.
    pub fn clip(&self, keys: &mut ClipKeys, key: &str) -> Result<Clip<'a>> {
        let standard =
            LIBRARY.listed_clips.iter().find(|clip| clip.name == keys.name).filter(|_| keys.motions.is_empty());
        let own = ClipKeys::default();
        let base = match standard {
            Some(standard) => standard,
            None if !keys.motions.is_empty() => &own,
            None => {
                let known = standard_names().collect::<Vec<_>>().join(", ");
                let error = Error::new(
                    format!("the clip `{}` has neither `takes` nor `motions`", keys.name),
                    format!("give it one of them, or a standard name: {known}"),
                );
                return Err(error.at_key(format!("{key}.name")));
            }
        };
        let missing = || {
            Error::new(format!("the clip `{}` has no `duration`", keys.name), "give it in seconds")
                .at_key(format!("{key}.name"))
        };
        let (name, seconds) = (keys.name.clone(), keys.duration.or(base.duration).ok_or_else(missing)?.0);
        let looping = keys.looping.or(base.looping).unwrap_or(true);
        if standard.is_some() && self.rig.legs.is_none() {
            let still =
                Clip { name, seconds, looping, gait: None, motion: Motion::Still(self.animal.rest_pose.clone()) };
            return if still.name == "idle" { Ok(still) } else { Err(needs_legs(key, &keys.name)) };
        }
        let mut rigged = Rigged { planted: keys.planted.or(base.planted).unwrap_or(false), ..Rigged::default() };
        for (i, motion) in keys.motions.iter().chain(&base.motions).enumerate() {
            let unknown = || {
                Error::unknown("motion", motion, self.motions.keys().map(String::as_str))
                    .at_key(format!("{key}.motions.{i}"))
            };
            let waves = self.motions.get(motion).ok_or_else(unknown)?;
            rigged.waves.resize(waves.len(), [None; 6]);
            rigged
                .waves
                .as_flattened_mut()
                .iter_mut()
                .zip(waves.as_flattened())
                .for_each(|(slot, wave)| *slot = wave.or(*slot));
        }
        if self.rig.joints.is_empty() || self.rig.legs.is_none() && (rigged.planted || keys.gait.is_some()) {
            return Err(needs_legs(
                key,
                if keys.gait.is_some() {
                    "gait"
                } else if rigged.planted {
                    "planted"
                } else {
                    "motions"
                },
            ));
        }
        if let Some(legs) = &self.rig.legs {
            if keys.gait.is_some() || base.gait.is_some() {
                let defaults = base.gait.as_ref().map(|gait| gait::guess(gait, None, legs.height, key)).transpose()?;
                self.suit_gait(&mut rigged, legs, keys.gait.get_or_insert_default(), defaults, key)?;
            } else if let Some(nose_height) = keys.nose_height.or(base.nose_height).filter(|_| rigged.planted) {
                rigged = self.lower_nose(&rigged, nose_height.0 * legs.height);
            }
            if standard.is_some() && rigged.planted {
                rigged = self.eased(&rigged, legs);
                self.raise(&mut rigged, &self.head, "neck", -1.0, !looping);
                self.raise(&mut rigged, &self.tail, "tail", 1.0, !looping);
            }
        }
        Ok(Clip { name, seconds, looping, gait: rigged.gait, motion: Motion::Rigged(rigged) })
    }

    /// Takes the longest stride that the skin bears.
    fn suit_gait(
        &self,
        rigged: &mut Rigged,
        legs: &Legs,
        keys: &mut GaitKeys,
        defaults: Option<Gait>,
        key: &str,
    ) -> Result<()> {
        let (given, full) = (keys.clone(), gait::guess(keys, defaults, legs.height, key)?);
        // A longer stride would bring the hind paws past the front ones.
        let room = 0.9 * (legs.each[0].stand.x - legs.each[2].stand.x) / full.stance;
        for effort in EFFORTS {
            let eased = |length: f32, least: f32| (length * effort).max(length.min(least * legs.height));
            let stride = eased(full.stride, LEAST_STRIDE).min(room.max(LEAST_STRIDE * legs.height));
            *keys = given.clone();
            rigged.gait = Some(gait::settle(
                keys,
                Gait { stride, lift: eased(full.lift, LEAST_LIFT), ..full },
                self.enlargement,
                key,
            )?);
            if !rigged.planted {
                break;
            }
            rigged.settle_crouch(self.rig, legs);
            if largest(rigged.crouch) < DEEPEST_CROUCH * legs.height && self.strain(rigged, legs) < MOST_STRAIN {
                break;
            }
        }
        Ok(())
    }

    /// The strongest version of the motions that the skin bears. A gait's legs strain it whatever the body does, so
    /// there the body gives way only as a last resort.
    fn eased(&self, full: &Rigged, legs: &Legs) -> Rigged {
        let bearable = if full.gait.is_some() { 1.25 * MOST_STRAIN } else { MOST_STRAIN };
        let mut eased = full.clone();
        for effort in &EFFORTS[1..] {
            if self.strain(&eased, legs) < bearable {
                break;
            }
            eased = scaled(full, *effort, *effort);
            eased.settle_crouch(self.rig, legs);
        }
        eased
    }

    /// Applies as much of the holds as brings the head down to `height`, and no more.
    fn lower_nose(&self, full: &Rigged, height: f32) -> Rigged {
        let mut best = scaled(full, 0.0, 1.0);
        for step in 1..=20 {
            let next = self.with_muzzle_out(scaled(full, step as f32 / 20.0, 1.0));
            if self.lowest(&self.head, &next) < height || self.is_tucked_in(&next) {
                break;
            }
            best = next;
        }
        best
    }

    /// Whether the head has swung back into the chest, as one on a short neck does before it reaches the ground.
    fn is_tucked_in(&self, rigged: &Rigged) -> bool {
        let Some(neck) = self.rig.joint("neck") else { return false };
        let (pivot, pose, head) = (self.rig.joints[neck].pivot, rigged.pose(self.rig, 0.0), self.head.at_rest());
        let at_rest = mean(head.samples.iter().map(|sample| sample.position)).x - pivot.x;
        mean(head.positions(&pose)).x - pose.bones[neck.0].point(pivot).x < 0.42 * at_rest
    }

    /// The least height of `part` during a clip.
    fn lowest(&self, part: &Puppet, rigged: &Rigged) -> f32 {
        let points = (0..9).flat_map(|i| part.at_rest().positions(&rigged.pose(self.rig, i as f32 / 9.0 + 0.05)));
        smallest(points.map(|point| point.z))
    }

    /// Pitches `joint`, by the `sign` that lifts it, until a low head or tail no longer ploughs the ground.
    fn raise(&self, rigged: &mut Rigged, part: &Puppet, joint: &str, sign: f32, fade: bool) {
        let Some(joint) = self.rig.joint(joint) else { return };
        let floor = smallest(part.at_rest().samples.iter().map(|sample| sample.position.z)).min(0.0);
        for _ in 0..10 {
            if self.lowest(part, rigged) >= floor {
                break;
            }
            rigged.waves[joint.0][1].get_or_insert(Wave { fade, ..Wave::default() }).hold += 3.0 * sign;
        }
    }

    fn with_muzzle_out(&self, mut rigged: Rigged) -> Rigged {
        if let (Some(nose), Some(head)) = (self.rig.nose, self.rig.joint("head")) {
            let at_rest = nose - self.rig.joints[head].pivot;
            let steepness = |muzzle: Vec3| libm::atan2f(-muzzle.z, muzzle.x).to_degrees();
            let posed = rigged.pose(self.rig, 0.0).bones[head.0].linear * at_rest;
            rigged.waves[head.0][1].get_or_insert_default().hold -=
                (steepness(posed) - STEEPEST_MUZZLE.max(steepness(at_rest))).max(0.0);
        }
        rigged
    }

    fn strain(&self, rigged: &Rigged, legs: &Legs) -> f32 {
        let shape = self.edges.at_rest();
        let lengths = |ends: Vec<Vec3>| {
            // Baking flattens what sinks into the ground, and that strains the skin too.
            let floored = |end: Vec3| end.xy().push(end.z.max(0.0));
            ends.chunks(2)
                .map(|edge| (floored(edge[0]) - floored(edge[1])).norm() + 0.01 * legs.height)
                .collect::<Vec<_>>()
        };
        let at_rest = lengths(if legs.striding {
            shape.positions(&Rigged::standing().pose(self.rig, 0.0))
        } else {
            crate::figure::skinning::positions_of(&shape.samples)
        });
        let mut worst = vec![1.0f32; at_rest.len()];
        for i in 0..11 {
            for ((worst, now), then) in
                worst.iter_mut().zip(lengths(shape.positions(&rigged.pose(self.rig, i as f32 / 11.0)))).zip(&at_rest)
            {
                *worst = worst.max(now / then).max(then / now);
            }
        }
        libm::logf(quantile(worst, 0.99))
    }
}

fn scaled(rigged: &Rigged, holds: f32, swings: f32) -> Rigged {
    let mut scaled = rigged.clone();
    for wave in scaled.waves.as_flattened_mut().iter_mut().flatten() {
        (wave.hold, wave.swing) = (wave.hold * holds, wave.swing * swings);
    }
    scaled
}
