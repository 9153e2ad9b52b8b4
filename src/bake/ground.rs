//! The ground rig: what the game needs to bend each leg and print each paw.

use super::frames::Baked;
use crate::anatomy::LEG_NAMES;
use crate::diagnostics::{Error, Result};
use crate::figure::pick;
use crate::figure::skinning::positions_of;
use crate::fit::Inputs;
use crate::fit::mesh::Mesh;
use crate::lists::{largest, least, smallest};
use crate::math::{Triangle, Vec3, corners, mean, spread_out};
use crate::payload::limits;
use crate::payload::rigs::{Gait, GroundClip, GroundRig, LegVertex, OneBased, Paw};
use crate::payload::skan::{self, Sample};
use crate::rig::{Legs, sole_centre};
use crate::units::round_to;

pub fn rig(inputs: &Inputs, legs: &Legs, coat: &Mesh, baked: &Baked) -> Result<GroundRig> {
    // Parse time grows with the square of the size, so numbers get shorter still before the limit is met.
    let mut rig = with_decimals(inputs, legs, coat, baked, 3)?;
    let numbers: usize =
        rig.paws.iter().map(|paw| 10 * paw.vertices.len() + 6 * paw.frames.values().map(Vec::len).sum::<usize>()).sum();
    if 8 * numbers > limits::GROUND_RIG_BYTES && rig.to_json().len() > limits::GROUND_RIG_BYTES {
        rig = with_decimals(inputs, legs, coat, baked, 2)?;
    }
    Ok(rig)
}

fn with_decimals(inputs: &Inputs, legs: &Legs, coat: &Mesh, baked: &Baked, decimals: i32) -> Result<GroundRig> {
    let Inputs { rig, enlargement, .. } = *inputs;
    let (section, sources, unposed) = (&baked.skan.sections[0], coat.sources(), coat.positions(inputs.animal));
    let (positions, short) = (positions_of(&section.rest), |value: f32| round_to(value, decimals));
    let owner = |&source: &u32| {
        least(0..4, |&leg| -legs.each[leg].pull(rig, source as usize))
            .filter(|&leg| legs.each[leg].pull(rig, source as usize) > 0.001)
    };
    let owners: Vec<Option<usize>> = sources.iter().map(owner).collect();
    let numbered = |vertex: u32| OneBased::from_index(vertex as usize);
    let paw = |(index, leg): (usize, &crate::rig::Leg)| {
        let mut members: Vec<u32> =
            (0..sources.len() as u32).filter(|&vertex| owners[vertex as usize] == Some(index)).collect();
        if members.len() > limits::LEG_VERTICES {
            members.sort_by(|&a, &b| positions[a as usize].z.total_cmp(&positions[b as usize].z));
            members.truncate(limits::LEG_VERTICES);
        }
        let mut sole: Vec<u32> = members
            .iter()
            .copied()
            .filter(|&vertex| leg.sole.binary_search(&sources[vertex as usize]).is_ok())
            .collect();
        if sole.len() < 3 {
            // Simplifying took the rest of a pointed foot, so the lowest that are left must serve.
            sole = members.clone();
            sole.sort_by(|&a, &b| positions[a as usize].z.total_cmp(&positions[b as usize].z));
            sole.truncate(3);
            sole.sort_unstable();
        }
        if sole.len() > limits::SOLE_VERTICES {
            sole.sort_by(|&a, &b| positions[a as usize].z.total_cmp(&positions[b as usize].z));
            sole = spread_out(&positions, &sole, limits::SOLE_VERTICES / 2);
            sole.sort_unstable();
        }
        if sole.len() < 3 {
            let cause = format!(
                "the sole of `{}` has {} vertices in the first section, and the game needs 3",
                LEG_NAMES[index],
                sole.len()
            );
            return Err(Error::new(
                cause,
                "put all four legs in the first section, or raise `ground.sole_height` or `fit.vertices`",
            )
            .at_key("ground"));
        }
        let centre = sole_centre(&pick(&positions, &sole));
        let row = |&vertex: &u32| {
            let (source, Sample { position, normal }) =
                (sources[vertex as usize] as usize, section.rest[vertex as usize]);
            let upper = short(rig.weight(source, leg.hip.0));
            LegVertex {
                vertex: numbered(vertex),
                upper,
                lower: short((rig.weight(source, leg.knee.0) + rig.weight(source, leg.paw)).min(1.0 - upper)),
                paw: short(legs.paw_shares[source]),
                offset: (position - centre).map(short).into(),
                normal: normal.map(short).into(),
            }
        };
        let standing: Vec<Vec3> =
            sole.iter().map(|&vertex| leg.paw_at(leg.stand).point(unposed[vertex as usize]) * enlargement).collect();
        let anchors = |frames: &Vec<Vec<Vec3>>| {
            frames.iter().map(|anchors| std::array::from_fn(|i| short(anchors[2 * index + i / 3][i % 3]))).collect()
        };
        Ok(Paw {
            bone: Some(leg.hip.0),
            rest: sole_centre(&standing).map(short).into(),
            vertices: members.iter().map(row).collect(),
            triangles: pawprint(section, &sole).into_iter().map(|triangle| triangle.map(numbered)).collect(),
            sole: sole.into_iter().map(numbered).collect(),
            frames: inputs
                .clips
                .iter()
                .zip(&baked.anchors)
                .map(|(clip, frames)| (clip.name.clone(), anchors(frames)))
                .collect(),
        })
    };
    let clip = |clip: &crate::motion::Clip| {
        let scaled = |gait: Gait| Gait {
            stride: round_to(gait.stride * enlargement, 3),
            lift: round_to(gait.lift * enlargement, 3),
            ..gait
        };
        (clip.name.clone(), GroundClip { duration: clip.seconds, looping: clip.looping, gait: clip.gait.map(scaled) })
    };
    Ok(GroundRig {
        format: GroundRig::FORMAT.into(),
        version: 1,
        section: OneBased(1),
        leg_height_cm: round_to(legs.height * enlargement, 3),
        paw_spacing: legs.spacing,
        paws: legs.each.iter().enumerate().map(paw).collect::<Result<_>>()?,
        clips: inputs.clips.iter().map(clip).collect(),
    })
}

/// The sole's faces that look down. Where a foot is open underneath, a fan around its outline stands in.
fn pawprint(section: &skan::Section, sole: &[u32]) -> Vec<Triangle> {
    let is_underside = |&triangle: &Triangle| {
        triangle.iter().all(|vertex| sole.binary_search(vertex).is_ok())
            && corners(&section.rest, triangle).iter().map(|corner| corner.normal.z).sum::<f32>() < 3.0 * -0.1
    };
    let own: Vec<Triangle> =
        section.triangles.iter().copied().filter(is_underside).take(limits::SOLE_TRIANGLES).collect();
    let flat: Vec<Vec3> = section.rest.iter().map(|sample| sample.position.xy().push(0.0)).collect();
    let middle = mean(pick(&flat, sole));
    let farthest = |step: usize| {
        let (y, x) = libm::sincosf(step as f32 * std::f32::consts::TAU / 12.0 + 0.1);
        least(sole.iter().copied(), |&vertex| -(flat[vertex as usize] - middle).dot(&Vec3::new(x, y, 0.0)))
    };
    let mut outline: Vec<u32> =
        indexmap::IndexSet::<u32>::from_iter((0..12).filter_map(farthest)).into_iter().collect();
    if outline.len() < 3 {
        outline = sole[..3].to_vec();
    }
    let fan: Vec<Triangle> = outline[1..].windows(2).map(|pair| [outline[0], pair[0], pair[1]]).collect();
    let area = |triangles: &[Triangle]| {
        triangles.iter().map(|&t| crate::math::area_vector(corners(&flat, t)).norm()).sum::<f32>()
    };
    if area(&own) > 0.55 * area(&fan) { own } else { fan }
}

/// The path of a sole's centre through a clip of the coat.
fn path(paw: &Paw, clip: &skan::Clip) -> Vec<Vec3> {
    clip.frames.iter().filter_map(|frame| paw.sole_centre(frame)).collect()
}

/// For a gait, how far the worst paw moves over the ground while planted, in strides.
pub fn slide(rig: &GroundRig, clip: &skan::Clip) -> Option<f32> {
    let gait = rig.clips[&clip.name].gait?;
    let of_paw = |(paw, offset): (&Paw, f32)| {
        let path = path(paw, clip);
        let planted = (0..64)
            .map(|i| i as f32 / 64.0)
            .map(|phase| (phase, (phase + offset).fract()))
            .filter(|(_, own)| *own < gait.stance);
        let over_ground = planted.map(|(phase, own)| {
            let along = phase * path.len() as f32;
            path[along as usize].lerp(&path[(along as usize + 1) % path.len()], along.fract()).x / gait.stride + own
        });
        largest(over_ground.clone()) - smallest(over_ground)
    };
    Some(round_to(largest(rig.paws.iter().zip(gait.offsets).map(of_paw)), 3))
}

/// Whether the game may plant the paws: in a gait, or where the animal stays up and they stay near their rest.
pub fn keeps_stance(rig: &GroundRig, clip: &skan::Clip) -> bool {
    let leg = rig.leg_height_cm;
    let stays = |paw: &Paw| {
        let near = |centre: &Vec3| centre.z < 0.1 * leg && (centre - Vec3::from(paw.rest)).norm() < 0.38 * leg;
        path(paw, clip).iter().all(near) && paw.frames[&clip.name].iter().all(|anchors| anchors[2] > 0.45 * leg)
    };
    rig.clips[&clip.name].gait.is_some() || rig.paws.iter().all(stays)
}
