//! The ground rig: what the game needs to bend each leg and print each paw.

use indexmap::IndexMap;

use super::frames::Baked;
use super::{Inputs, adapt};
use crate::anatomy::{LEG_NAMES, bend_sign};
use crate::body::LegRow;
use crate::body::{Leg, Legs, sole_centre};
use crate::clip::{self, Clip};
use crate::diagnostics::{Error, Result};
use crate::fit::section_mesh::SectionMesh;
use crate::lists::min_by_key;
use crate::math::{Triangle, Vec3, area, corners, mean, ramp, spread_out};
use crate::mesh::skinning::positions_of;
use crate::mesh::{bits, pick};
use crate::payload::limits;
use crate::payload::rigs::{GroundClip, GroundRig, LegVertex, OneBased, Paw};
use crate::payload::skan::{self, Sample};
use crate::units::{Centimetres, round_to};

/// The game's `paw` weight lays a paw flat on the slope, and cancels its roll by as much.
const ROLLING_PAW: f32 = 0.15;

pub fn rig(
    inputs: &Inputs,
    legs: &Legs,
    paw_ramp: [Centimetres; 2],
    coat: &SectionMesh,
    baked: &Baked,
) -> Result<GroundRig> {
    // Parse time grows with the square of the size, so numbers get shorter still before the limit is met.
    let with_decimals = |decimals| Exporter { inputs, legs, paw_ramp, sources: coat.sources(), baked, decimals }.rig();
    let rig = with_decimals(3)?;
    let numbers: usize =
        rig.paws.iter().map(|paw| 10 * paw.vertices.len() + 6 * paw.frames.values().map(Vec::len).sum::<usize>()).sum();
    if 8 * numbers > limits::GROUND_RIG_BYTES && rig.to_json().len() > limits::GROUND_RIG_BYTES {
        with_decimals(2)
    } else {
        Ok(rig)
    }
}

struct Exporter<'a> {
    inputs: &'a Inputs<'a>,
    legs: &'a Legs,
    paw_ramp: [Centimetres; 2],
    /// The mesh's vertex for each of the coat's.
    sources: Vec<u32>,
    baked: &'a Baked,
    decimals: i32,
}

impl Exporter<'_> {
    fn rig(&self) -> Result<GroundRig> {
        let (Inputs { animal, body, clips, .. }, legs) = (self.inputs, self.legs);
        let rows: Vec<Option<LegRow>> =
            self.sources.iter().map(|&source| body.leg_row(&animal.positions, source)).collect();
        let members = |leg: &Leg| {
            (0..rows.len() as u32)
                .filter(|&vertex| rows[vertex as usize].is_some_and(|row| row.leg == leg.index))
                .collect()
        };
        let clip = |clip: &Clip| {
            let gait = clip.gait.map(clip::nearest_in_game);
            (clip.name.clone(), GroundClip { duration: clip.seconds, looping: clip.looping, gait })
        };
        // The game only caps how deep paws sink by it, so legs of any length work.
        let height = legs.height.clamp(limits::LEG_HEIGHT_CM.0 + 0.1, limits::LEG_HEIGHT_CM.1 - 1.0);
        Ok(GroundRig {
            format: GroundRig::FORMAT.into(),
            version: 1,
            section: OneBased(1),
            leg_height_cm: round_to(height, 3),
            paw_spacing: legs.spacing,
            paws: legs.each.iter().map(|leg| self.paw(leg, members(leg), &rows)).collect::<Result<_>>()?,
            clips: clips.each.iter().map(clip).collect(),
        })
    }

    /// Whether the clips leave it to the game to plant the paws and lay them flat, as the script's fox does.
    fn is_left_to_game(&self) -> bool {
        self.legs.game_plants && !self.inputs.clips.each.iter().any(|clip| clip.planted)
    }

    fn paw(&self, leg: &Leg, mut members: Vec<u32>, rows: &[Option<LegRow>]) -> Result<Paw> {
        let (Inputs { animal, body, clips, .. }, section) = (self.inputs, &self.baked.skan.sections[0]);
        let (positions, short) = (positions_of(&section.rest), |value: f32| round_to(value, self.decimals));
        let lowest = |mut vertices: Vec<u32>, count: usize| {
            vertices.sort_by(|&a, &b| positions[a as usize].z.total_cmp(&positions[b as usize].z));
            vertices.truncate(count);
            vertices.sort_unstable();
            vertices
        };
        members = lowest(members, limits::LEG_VERTICES);
        let source = |vertex: u32| self.sources[vertex as usize];
        let mut pad: Vec<u32> =
            members.iter().copied().filter(|&vertex| leg.sole.binary_search(&source(vertex)).is_ok()).collect();
        if pad.len() < 3 {
            // Simplifying took the rest of a pointed foot, so the lowest that are left must serve.
            pad = lowest(members.clone(), 3);
        }
        if pad.len() > limits::SOLE_VERTICES {
            pad = lowest(spread_out(&positions, &pad, limits::SOLE_VERTICES / 2), limits::SOLE_VERTICES);
        }
        if pad.len() < 3 {
            let cause = format!(
                "the sole of `{}` has {} vertices in the first section, and the game needs 3",
                LEG_NAMES[leg.index],
                pad.len()
            );
            let remedy = "put all four legs in the first section, or raise `ground.sole_height_cm` or `fit.vertices`";
            return Err(Error::new(cause, remedy).at_key("ground"));
        }
        // The very vertices that the paws were planted by, so that the game finds them on its targets.
        let place = |vertex: u32| bits(animal.positions[vertex as usize]);
        let marks =
            leg.marks.iter().map(|&mark| members.iter().copied().find(|&vertex| place(source(vertex)) == place(mark)));
        let sole = marks
            .collect::<Option<Vec<u32>>>()
            .filter(|marks| marks.len() >= 3 && !self.is_left_to_game())
            .unwrap_or(pad.clone());
        let centre = sole_centre(&pick(&positions, &sole));
        let row = |&vertex: &u32| {
            let (source, Sample { position, normal }) = (source(vertex) as usize, section.rest[vertex as usize]);
            let (upper, lower) = rows[vertex as usize].map_or((0.0, 0.0), |row| (row.upper, row.lower));
            let upper = short(upper.clamp(0.0, 1.0));
            let paw = match self.is_left_to_game() {
                true if leg.sole.binary_search(&(source as u32)).is_ok() => 1.0,
                true => ramp(animal.positions[source].z, self.paw_ramp[0].0, self.paw_ramp[1].0),
                false if self.legs.are_rigid => 0.0,
                false => ROLLING_PAW * body.skin.share(source, |joint| joint == leg.foot),
            };
            let (offset, normal) = ((position - centre).map(short).into(), normal.map(short).into());
            LegVertex {
                vertex: numbered(vertex),
                upper,
                lower: short(lower.min(1.0 - upper)),
                paw: short(paw),
                offset,
                normal,
            }
        };
        let mut frames = IndexMap::new();
        for ((clip, baked), anchors) in clips.each.iter().zip(&section.clips).zip(&self.baked.anchors) {
            let anchor = |(frame, anchors): (&Vec<Sample>, &Vec<Vec3>)| {
                let [hip, mut knee] = [0, 1].map(|joint| anchors[2 * leg.index + joint]);
                if !self.is_left_to_game() {
                    knee = adapt::settled_knee(
                        hip,
                        knee,
                        sole_centre(&positions_of(&pick(frame, &sole))),
                        bend_sign(leg.index),
                    );
                }
                [hip.x, hip.y, hip.z, knee.x, knee.y, knee.z].map(short)
            };
            frames.insert(clip.name.clone(), baked.frames.iter().zip(anchors).map(anchor).collect());
        }
        let moved = clips.stands[leg.index] - sole_centre(&leg.marks_at_rest);
        Ok(Paw {
            bone: Some(leg.upper.0),
            rest: if self.is_left_to_game() { centre } else { centre + moved }.map(short).into(),
            vertices: members.iter().map(row).collect(),
            triangles: pawprint(section, &pad).into_iter().map(|triangle| triangle.map(numbered)).collect(),
            sole: sole.iter().copied().map(numbered).collect(),
            frames,
        })
    }
}

fn numbered(vertex: u32) -> OneBased {
    OneBased::from_index(vertex as usize)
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
        min_by_key(sole.iter().copied(), |&vertex| -(flat[vertex as usize] - middle).dot(&Vec3::new(x, y, 0.0)))
    };
    let mut outline: Vec<u32> =
        indexmap::IndexSet::<u32>::from_iter((0..12).filter_map(farthest)).into_iter().collect();
    if outline.len() < 3 {
        outline = sole[..3].to_vec();
    }
    let fan: Vec<Triangle> = outline[1..].windows(2).map(|pair| [outline[0], pair[0], pair[1]]).collect();
    if area(&flat, &own) > 0.55 * area(&flat, &fan) { own } else { fan }
}
