//! Warns of pinned joints that cannot be right: outside the skin, out of order, or on the wrong side.

use super::Spots;
use crate::anatomy::landmarks::{LEG_SUFFIXES, Landmarks, TRUNK_NAMES};
use crate::anatomy::{LEG_NAMES, is_front, partner};
use crate::diagnostics::{Edit, Log, WarningKind};
use crate::math::{Vec3, corners};
use crate::mesh::surface::Surface;

/// In leg heights: a pin this near to where the joint was found, or to the skin, is in its place.
const SLACK: f32 = 0.06;
/// Of a full turn. Skin that wraps a point less has it outside. Less than a half, since many meshes have holes.
const WRAPPED: f32 = 0.3;

/// `found` are the joints without the `pins`, and `settled` are those with them.
pub fn warn(surface: &Surface, found: &Landmarks, settled: &Landmarks, pins: &Spots, log: &mut Log) {
    let slack = SLACK * found.legs[0].height();
    let (found, places) = (by_name(found), by_name(settled));
    for ((name, place), (_, usual)) in places.iter().zip(&found) {
        if !pins.contains_key(name) || (place - usual).norm() < slack {
            continue;
        }
        let fault = is_outside(surface, *place, slack)
            .then(|| "lies outside the skin".to_owned())
            .or_else(|| wrong_side(name, &places))
            .or_else(|| out_of_order(name, &places));
        if let Some(fault) = fault {
            let message = format!("the pinned joint `{name}` {fault}: move it, or remove its line");
            log.warn(WarningKind::MisplacedJoint, &format!("joints.{name}"), message)
                .cure(Edit::remove(&["joints", name]));
        }
    }
}

fn by_name(joints: &Landmarks) -> Vec<(String, Vec3)> {
    joints.clone().named().into_iter().map(|(name, place)| (name, *place)).collect()
}

fn place_of(name: &str, places: &[(String, Vec3)]) -> Option<Vec3> {
    places.iter().find(|(known, _)| known == name).map(|(_, place)| *place)
}

/// The leg that a joint is of, and what follows the leg's name in the joint's.
fn leg_of(name: &str) -> Option<(usize, &str)> {
    (0..4).find_map(|leg| Some((leg, name.strip_prefix(LEG_NAMES[leg])?)))
}

fn is_outside(surface: &Surface, place: Vec3, slack: f32) -> bool {
    let gap = (surface.points[surface.nearest(place)] - place).norm();
    gap > slack.max(surface.step) && winding_number(surface, place).abs() < WRAPPED
}

/// The sum of the triangles' solid angles, in spheres: 1 inside a closed mesh, and 0 outside it.
fn winding_number(surface: &Surface, place: Vec3) -> f32 {
    let half_angle = |&triangle| {
        let [a, b, c]: [Vec3; 3] = corners(&surface.points, triangle).map(|corner| (corner - place).normalize());
        libm::atan2f(a.dot(&b.cross(&c)), 1.0 + a.dot(&b) + b.dot(&c) + c.dot(&a))
    };
    surface.web.triangles.iter().map(half_angle).sum::<f32>() / std::f32::consts::TAU
}

fn wrong_side(name: &str, places: &[(String, Vec3)]) -> Option<String> {
    let (leg, _) = leg_of(name)?;
    let (side, outward) = if leg < partner(leg) { ("right", -1.0) } else { ("left", 1.0) };
    let midline = place_of(if is_front(leg) { "chest" } else { "pelvis" }, places)?.y;
    ((place_of(name, places)?.y - midline) * outward < 0.0).then(|| format!("lies on the animal's {side}"))
}

/// A leg's joints run downward, and the others run forward from the pelvis to the nose.
fn out_of_order(name: &str, places: &[(String, Vec3)]) -> Option<String> {
    let (order, way, [early, late]): (Vec<String>, _, _) = match leg_of(name) {
        Some((leg, _)) => {
            let joints = LEG_SUFFIXES.iter().chain(&["_paw"]).map(|suffix| format!("{}{suffix}", LEG_NAMES[leg]));
            (joints.collect(), -Vec3::z(), ["above", "below"])
        }
        None => {
            let joints = TRUNK_NAMES.into_iter().rev().chain(["head", "nose"]).map(String::from);
            (joints.collect(), Vec3::x(), ["behind", "ahead of"])
        }
    };
    let rank = order.iter().position(|joint| joint == name)?;
    let own = place_of(name, places)?.dot(&way);
    let is_past =
        |other: &&String, sign: f32| place_of(other, places).is_some_and(|at| (at.dot(&way) - own) * sign > 0.0);
    let before = order[..rank].iter().find(|other| is_past(other, 1.0)).map(|other| format!("lies {early} `{other}`"));
    before.or_else(|| {
        order[rank + 1..].iter().rfind(|other| is_past(other, -1.0)).map(|other| format!("lies {late} `{other}`"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anatomy::limbs;
    use crate::body::specimen;
    use crate::orient::Footing;
    use crate::pipeline::Foot;

    /// The warnings, once the joint `name` is pinned where `moved` puts it.
    fn said(name: &str, moved: impl Fn(&Landmarks) -> Vec3) -> String {
        let (_, animal, _) = specimen::standing();
        let Footing::Four(feet) = &animal.footing else { panic!("{:?}", animal.footing) };
        let found = Landmarks::find(&animal.surface, &limbs::grow(&animal.surface, feet), Foot::Hoof);
        let (mut settled, mut log) = (found.clone(), Log::default());
        *settled.named().into_iter().find(|joint| joint.0 == name).unwrap().1 = moved(&found);
        let pins = Spots::from([(name.to_owned(), animal.spot_at(moved(&found)))]);
        warn(&animal.surface, &found, &settled, &pins, &mut log);
        log.warnings.iter().map(|warning| warning.message.clone()).collect()
    }

    #[test]
    fn a_misplaced_pin_is_named_with_its_fault() {
        let ahead = said("front_l_lower", |found| found.legs[0].lower + Vec3::x() * 25.0);
        assert!(ahead.contains("`front_l_lower` lies outside the skin"), "{ahead}");
        let across = said("rear_l_lower", |found| found.legs[3].lower);
        assert!(across.contains("`rear_l_lower` lies on the animal's right"), "{across}");
        let behind = said("chest", |found| found.trunk[3] - Vec3::x() * 3.0);
        assert!(behind.contains("`chest` lies behind `pelvis`"), "{behind}");
    }

    #[test]
    fn a_pin_that_moves_within_the_body_is_let_be() {
        assert_eq!(said("front_l_lower", |found| found.legs[0].lower - Vec3::z() * 5.0), "");
        assert_eq!(said("spine", |found| found.trunk[1] - Vec3::z() * 5.0), "");
    }
}
