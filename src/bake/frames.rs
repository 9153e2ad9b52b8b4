//! Poses every section in every frame.

use rayon::prelude::*;

use super::{Inputs, Settings, aim, hidden, sides};
use crate::body::{Plan, Role};
use crate::clip::pass::floor::Floor;
use crate::clip::{Clip, Deformer, Follower, Posture};
use crate::fit::Fitted;
use crate::fit::section_mesh::SectionMesh;
use crate::math::{Triangle, Vec2, Vec3};
use crate::payload::skan::{self, Sample, Skan};
use crate::skeleton::{JointId, carry};

/// An animal sits on what is this near the ground, as a share of its diagonal. Its tail may have been lower still.
const SEAT: f32 = 0.02;

pub struct Baked {
    pub skan: Skan,
    /// With legs, for each clip and frame: each leg's hip and knee.
    pub anchors: Vec<Vec<Vec<Vec3>>>,
}

/// A section's vertices: those of a mesh, and then some that only follow.
struct Section {
    deformer: Deformer,
    extras: Vec<Extras>,
    uvs: Vec<Vec2>,
    triangles: Vec<Triangle>,
}

struct Extras {
    follower: Follower,
    at_rest: Vec<Vec3>,
    shape: Shape,
}

/// Makes vertices from some followed points and their places at rest.
type Shape = fn(&[Vec3], &[Vec3]) -> Vec<Vec3>;

struct Baker<'a> {
    inputs: &'a Inputs<'a>,
    sections: Vec<Section>,
    /// Each leg's hip and knee, and what follows them through a take.
    anchors: Vec<JointId>,
    anchors_in_takes: Option<Follower>,
    floor: Floor,
}

/// A millimetre across, facing up.
fn speck(points: &[Vec3], _: &[Vec3]) -> Vec<Vec3> {
    [Vec3::zeros(), Vec3::y() * 0.1, Vec3::x() * 0.1].map(|offset| points[0] + offset).to_vec()
}

/// With a fourth vertex, as `aim::placeholder` needs. It lies to the side, where the ground cannot flatten it away.
fn speck_with_axes(points: &[Vec3], at_rest: &[Vec3]) -> Vec<Vec3> {
    [speck(points, at_rest), vec![points[0] - Vec3::y() * 0.1]].concat()
}

fn sections(inputs: &Inputs, fitted: &Fitted, settings: &Settings) -> Vec<Section> {
    let subject = inputs.subject();
    let section = |mesh: &SectionMesh| Section {
        deformer: Deformer::with_normals(subject, &mesh.sources(), mesh.normals()),
        extras: Vec::new(),
        uvs: mesh.uvs(),
        triangles: mesh.triangles.clone(),
    };
    let extras = |at_rest: Vec<Vec3>, vertices: &[u32], shape| Extras {
        follower: Follower::new(subject, at_rest.iter().map(|&point| (point, vertices.to_vec()))),
        at_rest,
        shape,
    };
    let mut sections: Vec<Section> = fitted.sections.iter().map(|fitted| section(&fitted.mesh)).collect();
    if let Some(eyes) = fitted.eyes.as_ref().filter(|eyes| eyes.markers) {
        for (side, ball) in eyes.balls.iter().enumerate() {
            let mut sources = fitted.sections[eyes.section].mesh.sources();
            sources.retain(|&vertex| aim::side_of(eyes, inputs.animal.positions[vertex as usize]) == side);
            sections[eyes.section].extras.push(extras(aim::markers(ball), &sources, aim::steadied));
            sections[eyes.section].uvs.extend([Vec2::zeros(); 4]);
        }
    }
    let core = std::cell::LazyCell::new(|| hidden::core(inputs, fitted));
    let unseen = |shape: Shape| {
        let uvs = vec![Vec2::repeat(0.5); shape(&[core.0], &[]).len()];
        let extras = vec![extras(vec![core.0], &core.1, shape)];
        Section { extras, uvs, triangles: vec![[0, 1, 2]], ..section(&SectionMesh::default()) }
    };
    if fitted.placeholder_eyes.is_some() {
        sections.push(unseen(speck_with_axes));
    }
    if fitted.snowfall.is_some() {
        if sections.len() == 1 {
            sections.push(unseen(speck));
        }
        let mut shell = fitted.shell.as_ref().map_or_else(|| unseen(speck), section);
        shell.deformer.inflate(settings.snow.shell_offset.0);
        sections.push(shell);
    }
    sections
}

pub fn bake(inputs: &Inputs, fitted: &Fitted, settings: &Settings) -> Baked {
    let (subject, clips) = (inputs.subject(), &inputs.clips.each);
    let legs = || inputs.body.four_legs().into_iter().flat_map(|legs| &legs.each);
    let (coat, in_tail) = (fitted.sections[0].mesh.sources(), inputs.body.share_in(Role::Tail, inputs.animal));
    let anchors: Vec<JointId> = legs().flat_map(|leg| [leg.upper, leg.lower]).collect();
    let has_takes = clips.iter().any(|clip| clip.take.is_some());
    let (size, is_tail) = (inputs.animal.bounds.diagonal(), |vertex: u32| in_tail[vertex as usize] > 0.3);
    let bears_weight = |vertex: u32| match inputs.body.plan {
        Plan::Sitting => inputs.animal.positions[vertex as usize].z < SEAT * size && !is_tail(vertex),
        _ => legs().any(|leg| leg.sole.binary_search(&vertex).is_ok()),
    };
    let baker = Baker {
        inputs,
        sections: sections(inputs, fitted, settings),
        anchors_in_takes: has_takes.then(|| Follower::new(subject, Follower::joints(subject, anchors.iter().copied()))),
        anchors,
        floor: Floor {
            soles: (0..coat.len()).filter(|&vertex| bears_weight(coat[vertex])).collect(),
            is_tail: coat.iter().map(|&vertex| is_tail(vertex)).collect(),
            size,
        },
    };
    let frames = |(clip, timing): (&Clip, &crate::fit::Timing)| {
        (0..timing.frames)
            .into_par_iter()
            .map(|frame| baker.frame(clip, clip.phase(frame as f32, timing.frames)))
            .unzip()
    };
    let (mut frames, anchors): (Vec<Vec<Vec<Vec<Sample>>>>, _) =
        clips.par_iter().zip(&fitted.timings).map(frames).unzip();
    // Folded feathers lie every way, so it is the spread wing that tells which way their faces look.
    let is_flying = inputs.body.own_wings().is_some();
    let at_rest = Posture { is_flying, ..Posture::default() };
    let section = |(index, section): (usize, Section)| {
        let clip = |(clip, frames): (&Clip, &mut Vec<Vec<Vec<Sample>>>)| skan::Clip {
            name: clip.name.clone(),
            seconds: clip.seconds,
            looping: clip.looping,
            frames: frames.iter_mut().map(|frame| std::mem::take(&mut frame[index])).collect(),
        };
        sides::with_faces_agreeing(skan::Section {
            rest: section.samples(&at_rest),
            uvs: section.uvs,
            triangles: section.triangles,
            clips: clips.iter().zip(&mut frames).map(clip).collect(),
        })
    };
    Baked { skan: Skan { sections: baker.sections.into_iter().enumerate().map(section).collect() }, anchors }
}

impl Baker<'_> {
    fn frame(&self, clip: &Clip, phase: f32) -> (Vec<Vec<Sample>>, Vec<Vec3>) {
        let (body, mut posture) = (self.inputs.body, clip.posture(self.inputs.subject(), phase));
        let mut sections: Vec<Vec<Sample>> = self.sections.iter().map(|section| section.samples(&posture)).collect();
        let rise = self.floor.rise(body, clip, &sections[0].iter().map(|sample| sample.position.z).collect::<Vec<_>>());
        let floor = Floor::level(body, clip);
        for sample in sections.iter_mut().flatten() {
            sample.position.z = (sample.position.z + rise).max(floor);
        }
        let joints = posture.joints.take();
        let unposed = match self.anchors_in_takes.as_ref().filter(|_| clip.take.is_some()) {
            Some(follower) => follower.points(&posture),
            None => self.anchors.iter().map(|&joint| body.pivots[joint]).collect(),
        };
        let anchor =
            |(&joint, pivot): (&JointId, Vec3)| joints.as_ref().map_or(pivot, |pose| carry(&pose[joint], pivot));
        (sections, self.anchors.iter().zip(unposed).map(anchor).map(|anchor| anchor + Vec3::z() * rise).collect())
    }
}

impl Section {
    fn samples(&self, posture: &Posture) -> Vec<Sample> {
        let mut samples = self.deformer.samples(posture);
        for Extras { follower, at_rest, shape } in &self.extras {
            samples.extend(
                shape(&follower.points(posture), at_rest)
                    .into_iter()
                    .map(|position| Sample { position, normal: Vec3::z() }),
            );
        }
        samples
    }
}
