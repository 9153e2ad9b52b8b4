//! The body of a fish, a snake or a seal: one chain of joints from the head to the tail.

use super::{Body, Plan};
use crate::anatomy::figure::Rings;
use crate::lists::min_by_key;
use crate::math::{Vec3, smoothstep};
use crate::orient::PlacedMesh;
use crate::skeleton::skin::Blending;
use crate::skeleton::{Joint, JointId};
use crate::species::Stroke;
use crate::units::Centimetres;

/// The joints, as shares of the way from the nose to the tail's end. The rest hang from the first, in two chains.
const ROOT: (&str, f32) = ("body", 0.32);
const FRONT: [(&str, f32); 2] = [("neck", 0.24), ("head", 0.13)];
const REAR: [(&str, f32); 5] =
    [("loin", 0.42), ("pelvis", 0.54), ("tail", 0.66), ("tail_mid", 0.78), ("tail_tip", 0.89)];
/// How far a joint's bend reaches, in the same terms.
const BEND: f32 = 0.1;

/// None if it has no length.
pub fn build(animal: &PlacedMesh, stroke: Stroke) -> Option<Body> {
    let surface = &animal.surface;
    let middle = animal.bounds.centre().y;
    let nose =
        min_by_key(surface.all(), |&point| 0.2 * (surface.points[point].y - middle).abs() - surface.points[point].x)?;
    // Along the skin, so that a snake may lie in any curve.
    let from_nose = surface.distances([nose], |_| true);
    let end = min_by_key(surface.all(), |&point| -from_nose[point])?;
    let length = Some(from_nose[end]).filter(|length| length.is_finite() && *length > surface.step)?;
    // A fin keeps the distance of its root, and so stays stiff.
    let stations = surface.levelled(&from_nose, end);
    let rings = Rings::new(surface, &stations, |point| from_nose[point] - stations[point] < surface.step);

    let back = Centimetres(animal.bounds.size().z);
    let mut body = Body { plan: Plan::Legless(stroke), nose: Some(surface.points[nose]), back, ..Body::default() };
    let mut add = |(name, share): (&str, f32), parent: Option<JointId>| {
        let straight = surface.points[nose].lerp(&surface.points[end], share);
        body.pivots.0.push(rings.at(share * length).map_or(straight, |ring| ring.centre));
        body.skeleton.push(name, parent)
    };
    let root = add(ROOT, None);
    let chains = [(&FRONT[..], -1.0), (&REAR[..], 1.0)].map(|(joints, onward)| {
        let mut last = root;
        let link = |&joint: &(&str, f32)| {
            last = add(joint, Some(last));
            (last, [-BEND, BEND].map(|reach| joint.1 + onward * reach))
        };
        joints.iter().map(link).collect::<Vec<_>>()
    });

    body.skin.blending = Blending::DualQuaternion;
    for &point in &surface.web.of_vertex {
        let mut weights = vec![(root, 1.0)];
        for chain in &chains {
            let mut above = 0;
            for &(joint, [from, to]) in chain {
                let share = smoothstep(stations[point as usize] / length, from, to).min(weights[above].1);
                weights[above].1 -= share;
                above = weights.len();
                weights.push((joint, share));
            }
        }
        body.skin.weights.push(weights.into_iter().filter(|weight| weight.1 > 0.0));
    }
    Some(body)
}

/// From the nose to the tail's end, along its curves.
pub fn length(body: &Body) -> f32 {
    let bone = |(joint, pivot): (&Joint, &Vec3)| Some((body.pivots[joint.parent?] - pivot).norm());
    body.skeleton.joints.iter().zip(&body.pivots.0).filter_map(bone).sum::<f32>() / (REAR[4].1 - FRONT[1].1)
}

#[test]
fn a_bent_snake_has_its_joints_inside_it_and_in_order() {
    use super::specimen::{self, Tube};
    let line = [[50.0, 0.0], [10.0, 0.0], [-10.0, 25.0], [-45.0, 25.0]].map(|[x, y]| Vec3::new(x, y, 2.0));
    let tubes = Vec::from_iter(line.windows(2).map(|ends| Tube::new(ends[0], ends[1], 2.0, 12)));
    let (_, animal) = specimen::placed(&specimen::obj(&tubes));
    let body = build(&animal, Stroke::Slithers).unwrap();
    let pivots = ["head", "body", "pelvis", "tail_tip"].map(|name| body.pivots[body.skeleton.find(name).unwrap()]);
    assert!(pivots.is_sorted_by(|ahead, behind| ahead.x > behind.x), "{pivots:?}");
    assert!(pivots.iter().all(|&pivot| (animal.surface.points[animal.surface.nearest(pivot)] - pivot).norm() < 3.0));
    assert!(body.skin.weights.iter().all(|own| (own.iter().map(|weight| weight.1).sum::<f32>() - 1.0).abs() < 1e-4));
}
