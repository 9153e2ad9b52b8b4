//! Poses every section in every frame, and keeps the frames off the floor.

use rayon::prelude::*;

use super::follower::Follower;
use super::{aim, hidden};
use crate::figure::skinning::Pose;
use crate::fit::mesh::Mesh;
use crate::fit::{Fitted, Inputs};
use crate::lists::{quantile, smallest};
use crate::math::{Triangle, Vec2, Vec3, area_vector, corners, unit_or};
use crate::motion::rigged::Rigged;
use crate::motion::{Clip, Motion, Puppet};
use crate::payload::skan::{self, Sample, Skan};
use crate::pipeline::Pipeline;

/// How far a toe may sink, as a share of the animal's diagonal, and be flattened rather than lift the whole frame.
const GRAZE: f32 = 0.01;

pub struct Baked {
    pub skan: Skan,
    /// With legs, for each clip and frame: each leg's hip and knee.
    pub anchors: Vec<Vec<Vec<Vec3>>>,
}

/// A section's vertices: those of a mesh, and then some that only follow.
struct Actor {
    puppet: Puppet,
    extras: Vec<Extras>,
    uvs: Vec<Vec2>,
    triangles: Vec<Triangle>,
}

struct Extras {
    follower: Follower,
    at_rest: Vec<Vec3>,
    /// Makes the vertices from the followed points and their places at rest.
    shape: fn(&[Vec3], &[Vec3]) -> Vec<Vec3>,
}

pub struct Stage<'a> {
    inputs: &'a Inputs<'a>,
    fitted: &'a Fitted,
    actors: Vec<Actor>,
    /// For a clip from the source: each leg's hip and knee.
    joints: Vec<Follower>,
    /// Vertices of the coat.
    soles: Vec<usize>,
    is_tail: Vec<bool>,
}

/// A millimetre across, facing up.
fn speck(points: &[Vec3], _: &[Vec3]) -> Vec<Vec3> {
    [Vec3::zeros(), Vec3::y() * 0.1, Vec3::x() * 0.1].map(|offset| points[0] + offset).to_vec()
}

impl<'a> Stage<'a> {
    pub fn new(inputs: &'a Inputs<'a>, fitted: &'a Fitted, pipeline: &Pipeline) -> Self {
        let (animal, rig) = (inputs.animal, inputs.rig);
        let actor = |mesh: &Mesh| Actor {
            puppet: mesh.puppet(animal, rig),
            extras: Vec::new(),
            uvs: mesh.uvs(),
            triangles: mesh.triangles.clone(),
        };
        let mut actors: Vec<Actor> = fitted.sections.iter().map(|section| actor(&section.mesh)).collect();
        if let Some(eyes) = fitted.eyes.as_ref().filter(|eyes| eyes.markers) {
            for (side, ball) in eyes.balls.iter().enumerate() {
                let mut sources = fitted.sections[eyes.section].mesh.sources();
                sources.retain(|&vertex| aim::side_of(eyes, animal.positions[vertex as usize]) == side);
                let at_rest = aim::markers(ball);
                actors[eyes.section].extras.push(Extras {
                    follower: Follower::new(inputs, &sources, &at_rest),
                    at_rest,
                    shape: aim::steadied,
                });
                actors[eyes.section].uvs.extend([Vec2::zeros(); 4]);
            }
        }
        if fitted.snowfall.is_some() {
            let core = std::cell::LazyCell::new(|| hidden::core(inputs, fitted));
            let speck = || {
                let (point, follower) = (core.0, Follower::new(inputs, &core.1, &[core.0]));
                let extras = vec![Extras { follower, at_rest: vec![point], shape: speck }];
                Actor { extras, uvs: vec![Vec2::repeat(0.5); 3], triangles: vec![[0, 1, 2]], ..actor(&Mesh::default()) }
            };
            if actors.len() == 1 {
                actors.push(speck());
            }
            let mut shell = fitted.shell.as_ref().map_or_else(speck, actor);
            shell.puppet.inflate(pipeline.snow.shell_offset.0);
            actors.push(shell);
        }
        let (coat, in_tail) = (fitted.sections[0].mesh.sources(), rig.share_of("tail", animal.positions.len()));
        let legs = || rig.legs.iter().flat_map(|legs| legs.each.iter().map(move |leg| (leg, legs.height)));
        let soles = (0..coat.len())
            .filter(|&vertex| legs().any(|(leg, _)| leg.sole.binary_search(&coat[vertex]).is_ok()))
            .collect();
        let mut joints = Vec::new();
        for (leg, height) in legs().filter(|_| inputs.clips.iter().any(|clip| matches!(clip.motion, Motion::Takes(_))))
        {
            let in_other_leg = |vertex| legs().any(|(other, _)| other.hip != leg.hip && other.pull(rig, vertex) > 0.3);
            joints.push(Follower::around(inputs, rig.joints[leg.hip].pivot, 0.25 * height, |vertex| {
                !in_other_leg(vertex)
            }));
            joints.push(Follower::around(inputs, rig.joints[leg.knee].pivot, 0.12 * height, |vertex| {
                leg.pull(rig, vertex) > 0.5
            }));
        }
        Self {
            inputs,
            fitted,
            actors,
            joints,
            soles,
            is_tail: coat.iter().map(|&vertex| in_tail[vertex as usize] > 0.3).collect(),
        }
    }

    pub fn bake(&self) -> Baked {
        let clips = self.inputs.clips.par_iter().zip(&self.fitted.timings);
        let frames = |(clip, timing): (&Clip, &crate::fit::Timing)| {
            (0..timing.frames)
                .into_par_iter()
                .map(|frame| self.frame(clip, clip.phase(frame as f32, timing.frames)))
                .unzip()
        };
        let (mut frames, anchors): (Vec<Vec<Vec<Vec<Sample>>>>, _) = clips.map(frames).unzip();
        let section = |(index, (actor, rest)): (usize, (&Actor, Vec<Sample>))| {
            let clip = |(clip, frames): (&Clip, &mut Vec<Vec<Vec<Sample>>>)| skan::Clip {
                name: clip.name.clone(),
                seconds: clip.seconds,
                looping: clip.looping,
                frames: frames.iter_mut().map(|frame| std::mem::take(&mut frame[index])).collect(),
            };
            let clips = self.inputs.clips.iter().zip(&mut frames).map(clip).collect();
            with_faces_agreeing(skan::Section {
                rest,
                uvs: actor.uvs.clone(),
                triangles: actor.triangles.clone(),
                clips,
            })
        };
        Baked {
            skan: Skan { sections: self.actors.iter().zip(self.rest()).enumerate().map(section).collect() },
            anchors,
        }
    }

    /// The game lays each paw flat by its shape in the rest pose, so an animal caught in mid-stride is squared up.
    fn rest(&self) -> Vec<Vec<Sample>> {
        let rig = self.inputs.rig;
        let squared = rig.legs.as_ref().filter(|legs| legs.striding).map(|_| Rigged::standing().pose(rig, 0.0));
        let mut rest: Vec<Vec<Sample>> =
            self.actors.iter().map(|actor| actor.samples(None, squared.as_ref())).collect();
        rest.iter_mut().flatten().for_each(|sample| sample.position *= self.inputs.enlargement);
        rest
    }

    fn frame(&self, clip: &Clip, phase: f32) -> (Vec<Vec<Sample>>, Vec<Vec3>) {
        let Inputs { rig, enlargement, .. } = *self.inputs;
        let pose = clip.pose(rig, phase);
        let mut sections: Vec<Vec<Sample>> =
            self.actors.iter().map(|actor| actor.samples(Some(clip), Some(&pose))).collect();
        let (rise, anchors): (f32, Vec<Vec3>) = match &clip.motion {
            Motion::Rigged(rigged) => {
                let joints = rig.legs.iter().flat_map(|legs| &legs.each).flat_map(|leg| [leg.hip, leg.knee]);
                // Waves know nothing of the ground, so the animal is let down until a sole touches.
                let lowest = smallest(self.soles.iter().map(|&vertex| sections[0][vertex].position.z));
                let rise = if rigged.planted || self.soles.is_empty() { 0.0 } else { -lowest.max(0.0) };
                (rise, joints.map(|joint| pose.bones[joint.0].point(rig.joints[joint].pivot)).collect())
            }
            _ => (
                self.lift(&sections[0]),
                self.joints.iter().flat_map(|joint| joint.points(Some(clip), &pose)).collect(),
            ),
        };
        let floor = if rig.legs.is_some() { 0.0 } else { f32::NEG_INFINITY };
        for sample in sections.iter_mut().flatten() {
            sample.position.z = (sample.position.z + rise).max(floor);
            sample.position *= enlargement;
        }
        (sections, anchors.into_iter().map(|anchor| (anchor + Vec3::z() * rise) * enlargement).collect())
    }

    /// How far a frame of a take must rise so that only a grazing toe or tail is left under the ground.
    fn lift(&self, coat: &[Sample]) -> f32 {
        let heights = || coat.iter().map(|sample| sample.position.z);
        let lowest = smallest(heights().zip(&self.is_tail).filter(|(_, is_tail)| !**is_tail).map(|(z, _)| z));
        let graze = GRAZE * self.inputs.animal.bounds.diagonal();
        let sunken: Vec<f32> = heights().filter(|&z| z < -0.1 * graze).collect();
        let few = coat.len() as f32 * 0.05;
        let bulk = if sunken.len() as f32 > few {
            -quantile(sunken.iter().copied(), few / sunken.len() as f32) - 0.1 * graze
        } else {
            0.0
        };
        (-lowest - graze).max(bulk).max(0.0)
    }
}

impl Actor {
    /// With neither a clip nor a pose, at rest.
    fn samples(&self, clip: Option<&Clip>, pose: Option<&Pose>) -> Vec<Sample> {
        let shape = clip.map_or(self.puppet.at_rest(), |clip| self.puppet.driven_by(clip));
        let mut samples = pose.map_or_else(|| shape.samples.clone(), |pose| shape.samples(pose));
        for Extras { follower, at_rest, shape } in &self.extras {
            let points = pose.map_or_else(|| at_rest.clone(), |pose| follower.points(clip, pose).collect());
            samples.extend(shape(&points, at_rest).into_iter().map(|position| Sample { position, normal: Vec3::z() }));
        }
        samples
    }
}

/// Simplifying, or a bone that mirrors, can leave faces whose normals point behind them. A few do no harm. Past that,
/// those faces are turned over.
fn with_faces_agreeing(mut section: skan::Section) -> skan::Section {
    let facing = |&triangle: &Triangle| {
        let corners = corners(&section.rest, triangle);
        let normal: Vec3 = corners.iter().map(|corner| unit_or(corner.normal, Vec3::z())).sum();
        area_vector(corners.map(|corner| corner.position)).dot(&normal)
    };
    let facings: Vec<f32> = section.triangles.iter().map(facing).collect();
    if facings.iter().map(|facing| facing.max(0.0)).sum::<f32>()
        > 0.025 * facings.iter().map(|facing| facing.abs()).sum::<f32>()
    {
        section
            .triangles
            .iter_mut()
            .zip(facings)
            .filter(|(_, facing)| *facing > 0.0)
            .for_each(|(triangle, _)| triangle.swap(1, 2));
    }
    section
}
