//! A body found from the shape and the artist's skin, with whichever joints the pipeline corrects.

use super::artist::Artist;
use super::legs::{self, Leg, Legs, Paws};
use super::{Body, Guesses, Plan, Settings, Spots, bind, boxes, edge_loops, misplaced, square};
use crate::anatomy::landmarks::{self, LEG_SUFFIXES, Landmarks, LegLandmarks, NECK_NAMES, TAIL_NAMES, TRUNK_NAMES};
use crate::anatomy::torso::Torso;
use crate::anatomy::{LEG_NAMES, is_front, limbs};
use crate::diagnostics::{Error, Log, Result};
use crate::lists::smallest;
use crate::math::{Vec3, mean};
use crate::mesh::surface::Point;
use crate::model::Model;
use crate::orient::{Footing, PlacedMesh};
use crate::pipeline::{Foot, SkinChoice};
use crate::skeleton::{JointId, Pivots, Skeleton};
use crate::species;
use crate::units::Centimetres;

/// In leg heights. The artist's weights were painted for the artist's joints, and pinch a leg that bends farther away.
const FAR_FROM_ARTISTS: f32 = 0.05;

/// A quadruped's joints, whatever its size.
pub struct Joints {
    spots: Spots,
    foot: Foot,
    /// For each leg, whether the pipeline has it bend far from the artist's bones.
    moved: [bool; 4],
    has_artist: bool,
}

impl Joints {
    fn on(&self, animal: &PlacedMesh) -> Landmarks {
        let mut joints = Landmarks::default();
        joints.named().into_iter().for_each(|(name, joint)| *joint = animal.point_at(self.spots[&name]));
        joints.jaw = self.spots.get("jaw").map(|&jaw| animal.point_at(jaw));
        joints
    }

    pub fn back(&self, animal: &PlacedMesh) -> Centimetres {
        Centimetres(Torso::measure(&animal.surface, self.on(animal).hips()).height())
    }
}

/// Which joint of the skeleton is which landmark.
pub struct Layout {
    pub root: JointId,
    pub trunk: [JointId; 4],
    pub neck: [JointId; 4],
    pub jaw: Option<JointId>,
    pub tail: [JointId; 3],
    /// A hind leg's first is its hip again.
    pub legs: [[JointId; 5]; 4],
}

/// A surface point on each paw, from the pipeline where it says, or why there are none.
pub fn feet(animal: &PlacedMesh, pins: &Spots) -> Result<Result<Vec<Point>, String>> {
    let known: Vec<String> =
        Landmarks::default().named().into_iter().map(|joint| joint.0).chain(["jaw".into()]).collect();
    if let Some(name) = pins.keys().find(|name| !known.contains(name)) {
        return Err(Error::unknown("joint", name, known.iter().map(String::as_str)).at_key(format!("joints.{name}")));
    }
    let pins = live_pins(animal, pins);
    let foot = |leg: usize| match pins.get(&format!("{}_paw", LEG_NAMES[leg])) {
        Some(&paw) => Ok(animal.surface.nearest(animal.point_at(paw))),
        None => match &animal.footing {
            Footing::Four(feet) => Ok(feet[leg]),
            Footing::Two(_) => Err("it stands on two legs".to_owned()),
            Footing::Lump => Err("its limbs are one lump with its body".to_owned()),
            Footing::Down(why) => Err((*why).to_owned()),
            Footing::Legless => Err("no legs were found".to_owned()),
        },
    };
    Ok((0..4).map(foot).collect())
}

fn live_pins(animal: &PlacedMesh, pins: &Spots) -> Spots {
    pins.iter()
        .filter(|(name, _)| !animal.spent_pins.contains(name))
        .map(|(name, &spot)| (name.clone(), spot))
        .collect()
}

pub fn back(animal: &PlacedMesh, feet: &[Point]) -> Centimetres {
    Centimetres(landmarks::hips(&animal.surface, &limbs::grow(&animal.surface, feet)).1.height())
}

fn artist(animal: &PlacedMesh, model: &Model, settings: &Settings) -> Option<Artist> {
    (settings.rig.skin != Some(SkinChoice::Own)).then(|| Artist::of(animal, model)).flatten()
}

/// None if the joints that were found make no legs, and the pipeline has no part in that.
pub fn locate(
    animal: &PlacedMesh,
    model: &Model,
    feet: &[Point],
    settings: &Settings,
    log: &mut Log,
) -> Result<Option<Joints>> {
    let limbs = limbs::grow(&animal.surface, feet);
    let given_foot = settings.rig.foot.or(settings.species.map(|species| species.foot));
    let foot = given_foot.unwrap_or_else(|| landmarks::foot(&animal.surface, &limbs));
    let artist = artist(animal, model, settings);
    if artist.is_none() && settings.rig.skin == Some(SkinChoice::Source) {
        return Err(Error::new("the download has no skeleton of its own", "remove `skin`").at_needless_key("rig.skin"));
    }
    let mut found = Landmarks::find(&animal.surface, &limbs, foot);
    if let Some(artist) = &artist {
        found = artist.snap(&found, animal, &limbs);
    }
    let pins = live_pins(animal, settings.pins);
    let (joints, spots) = pinned(found.clone(), &pins, animal);
    match check_order(&joints) {
        Err(_) if settings.is_guess() => return Ok(None),
        checked => checked?,
    }
    misplaced::warn(&animal.surface, &found, &joints, &pins, log);
    legs::check_placement(joints.hips(), Some(smallest(joints.legs.map(|leg| leg.paw.z))))?;
    let guessed_artist = artist.as_ref().filter(|_| settings.rig.skin.is_none());
    let moved = [0, 1, 2, 3].map(|leg| {
        guessed_artist.is_some_and(|artist| bends_elsewhere(found.legs[leg], &joints.legs[leg], leg, artist))
    });
    Ok(Some(Joints { spots, foot, moved, has_artist: artist.is_some() }))
}

/// The animal with more vertices, if it has too few to bend at its joints.
pub fn cut(animal: PlacedMesh, model: &Model, located: &Joints, settings: &Settings) -> PlacedMesh {
    // A take moves the vertices that the artist made, and no others.
    let is_fixed = !model.takes.is_empty() || settings.keeps_vertices;
    if is_fixed || located.has_artist || boxes::is_boxy(&animal) {
        return animal;
    }
    let joints = located.on(&animal);
    edge_loops::add(&limbs_under(&joints, &animal), animal, &joints)
}

/// From here on only the joints count, so that pinning them changes nothing.
fn limbs_under(joints: &Landmarks, animal: &PlacedMesh) -> Vec<limbs::Limb> {
    limbs::grow(&animal.surface, &joints.legs.map(|leg| animal.surface.nearest(leg.paw)))
}

pub fn build(
    animal: &PlacedMesh,
    model: &Model,
    located: Joints,
    settings: &Settings,
    log: &mut Log,
) -> Result<(Body, Guesses)> {
    let (joints, artist) = (located.on(animal), artist(animal, model, settings));
    let Joints { spots, foot, moved, .. } = located;
    let torso = Torso::measure(&animal.surface, joints.hips());
    let limbs = limbs_under(&joints, animal);

    let (skeleton, pivots, layout) = skeleton(&joints);
    let ankle = joints.legs.iter().map(|leg| (leg.foot - leg.paw).norm()).sum::<f32>() / 4.0;
    let paws = Paws::settle(settings.ground, joints.hips(), [2.0 * ankle, 0.4 * ankle])?;
    let flattenings = [0, 1, 2, 3].map(|leg| square::flattening(&animal.surface, &limbs, &joints, leg));
    let own = bind::Own::new(animal, &joints, &layout, &torso, &limbs, flattenings, paws.ramp);
    let (skin, from_artist) = bind::skin(&own, artist.as_ref(), &pivots, moved);
    let boxes = (artist.is_none() && boxes::is_boxy(animal)).then(|| boxes::rigid(&skin, animal, &layout)).flatten();
    let is_boxy = boxes.is_some();
    let skin = boxes.unwrap_or(skin);
    if artist.is_some() && !from_artist {
        log.note(
            "the download's own skeleton does not move every limb well, so generated clips bend some in their own way",
        );
    }
    let leg = |index: usize| {
        let [blade, upper, middle, lower, foot] = layout.legs[index];
        Leg { blade: is_front(index).then_some(blade), middle: Some(middle), ..Leg::new(index, upper, lower, foot) }
    };
    let plan = match settings.species {
        Some(species) if species.plan == species::Plan::Hopper => Plan::Hopping,
        Some(species) if species.sprawls => Plan::Sprawling,
        _ => Plan::Walking(foot),
    };
    let mut body = Body {
        plan,
        skeleton,
        pivots,
        skin,
        hands: settings.species.map(|species| species.hands).unwrap_or_default(),
        nose: Some(joints.nose),
        back: Centimetres(torso.height()),
        ..Body::default()
    };
    let mut legs =
        Legs::measure(&body, [0, 1, 2, 3].map(leg), flattenings, &animal.positions, &torso, foot, paws.sole_height)?;
    legs.spacing = settings.ground.paw_spacing;
    legs.are_rigid = is_boxy;
    body.skin = legs.with_rigid_soles(&body.skin);
    let body = square::stand(body, legs, flattenings, &animal.positions);
    let needs_its_pins = !animal.spent_pins.is_empty();
    Ok((body, Guesses { joints: spots, foot: Some(foot), paws: Some(paws), needs_its_pins }))
}

/// Whether the pipeline has moved a bend of the `index`th leg well away from where it was `found`, and from any bone.
fn bends_elsewhere(mut found: LegLandmarks, settled: &LegLandmarks, index: usize, artist: &Artist) -> bool {
    found.tidy(index);
    let is_astray = |(was, is): (Vec3, Vec3)| {
        let mut known = artist.bones.iter().map(|bone| bone.origin).chain([was]);
        known.all(|place| (place - is).norm() > FAR_FROM_ARTISTS * found.height())
    };
    [(found.middle, settled.middle), (found.lower, settled.lower), (found.foot, settled.foot)]
        .into_iter()
        .any(is_astray)
}

/// The joints with the pipeline's corrections, rounded as they are written, and all of them by name.
fn pinned(mut joints: Landmarks, pins: &Spots, animal: &PlacedMesh) -> (Landmarks, Spots) {
    let pin = |joints: &mut Landmarks| {
        let settle = |(name, joint): (String, &mut Vec3)| {
            let settled = pins.get(&name).copied().unwrap_or(animal.spot_at(*joint));
            *joint = animal.point_at(settled);
            (name, settled)
        };
        joints.named().into_iter().map(settle).collect::<Spots>()
    };
    pin(&mut joints);
    // The lesser joints follow the greater ones, unless they are pinned too.
    joints.legs.iter_mut().enumerate().for_each(|(index, leg)| leg.tidy(index));
    if pins.contains_key("neck") || pins.contains_key("head") {
        joints.respace_neck();
    }
    let mut settled = pin(&mut joints);
    let jaw = pins.get("jaw").copied().or(joints.jaw.map(|jaw| animal.spot_at(jaw)));
    joints.jaw = jaw.map(|jaw| animal.point_at(jaw));
    settled.extend(jaw.map(|jaw| ("jaw".to_owned(), jaw)));
    (joints, settled)
}

fn check_order(joints: &Landmarks) -> Result<()> {
    for (leg, name) in joints.legs.iter().zip(LEG_NAMES) {
        if !(leg.upper.z > leg.lower.z && leg.lower.z > leg.paw.z) {
            let cause = format!("the hip, knee and paw of `{name}` do not lie one under the other");
            return Err(Error::new(cause, "correct those joints under `[joints]`, or set `ground.enabled = false`")
                .at_key(format!("joints.{name}")));
        }
    }
    Ok(())
}

pub fn skeleton(joints: &Landmarks) -> (Skeleton, Pivots, Layout) {
    let (mut skeleton, mut pivots) = (Skeleton::default(), Pivots::default());
    let mut add = |name: &str, parent: Option<JointId>, pivot: Vec3| {
        pivots.0.push(pivot);
        skeleton.push(name, parent)
    };
    let root = add("body", None, mean(joints.hips()));
    let mut trunk = [root; 4];
    for (inner, outer) in [(1, 0), (2, 3)] {
        trunk[inner] = add(TRUNK_NAMES[inner], Some(root), joints.trunk[inner]);
        trunk[outer] = add(TRUNK_NAMES[outer], Some(trunk[inner]), joints.trunk[outer]);
    }
    let mut extend = |last: &mut JointId, name: &str, pivot: Vec3| {
        *last = add(name, Some(*last), pivot);
        *last
    };
    let [mut front, .., mut rear] = trunk;
    let neck = [0, 1, 2, 3].map(|link| extend(&mut front, NECK_NAMES[link], joints.neck[link]));
    let jaw = joints.jaw.map(|jaw| extend(&mut front, "jaw", jaw));
    let tail = [0, 1, 2].map(|link| extend(&mut rear, TAIL_NAMES[link], joints.tail[link]));
    let legs = [0, 1, 2, 3].map(|leg| {
        let (mut last, skipped) = if is_front(leg) { (trunk[0], 0) } else { (trunk[3], 1) };
        let mut chain = [last; 5];
        for (link, pivot) in joints.legs[leg].chain().into_iter().enumerate().skip(skipped) {
            chain[link] = extend(&mut last, &format!("{}{}", LEG_NAMES[leg], LEG_SUFFIXES[link]), pivot);
        }
        chain[0] = chain[skipped];
        chain
    });
    (skeleton, pivots, Layout { root, trunk, neck, jaw, tail, legs })
}

#[cfg(test)]
mod tests {
    use super::super::specimen::{self, HIP_HEIGHT};
    use crate::body::Role;
    use crate::math::Vec3;

    #[test]
    fn a_statue_gets_legs_of_three_segments_and_a_foot_in_order() {
        let (_, _, body) = specimen::standing();
        for leg in &body.four_legs().unwrap().each {
            let heights: Vec<f32> = leg.joints().map(|joint| body.pivots[joint].z).collect();
            assert_eq!(heights.len(), if leg.index < 2 { 5 } else { 4 });
            assert!(heights.is_sorted_by(|above, below| above > below), "{heights:?}");
            assert!((body.pivots[leg.upper].z - HIP_HEIGHT).abs() < 5.0, "{heights:?}");
        }
    }

    #[test]
    fn the_head_is_rigid_with_its_antlers() {
        let (_, animal, body) = specimen::standing();
        let in_head = body.share_in(Role::Head, &animal);
        let antlers = (0..in_head.len()).filter(|&vertex| animal.positions[vertex].z > 76.0);
        assert!(antlers.clone().count() > 0 && antlers.into_iter().all(|vertex| in_head[vertex] > 0.99));
        assert!((body.nose.unwrap() - Vec3::new(56.0, 0.0, 62.0)).norm() < 8.0, "{:?}", body.nose);
    }
}
