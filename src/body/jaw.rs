//! Closes an open mouth.

use super::Role;
use super::{Body, Squaring};
use crate::anatomy::mouth::{self, Mouth};
use crate::diagnostics::{Edit, Log, WarningKind};
use crate::math::{Rigid, Vec3, about, pitch, smoothstep};
use crate::orient::PlacedMesh;
use crate::pipeline::RigKeys;
use crate::skeleton::{PerJoint, carry};
use crate::units::Degrees;

/// A statue's jaw hinges this many depths of the mouth behind its corner.
const HINGE_BEHIND: f32 = 0.35;
/// The lips are this many times as far apart as the teeth, which are all that shows from the side, and which interlock.
const OVERBITE: f32 = 1.1;

/// The gape comes back as it is written in a pipeline.
pub fn close(
    mut animal: PlacedMesh,
    mut body: Body,
    keys: &RigKeys,
    log: &mut Log,
) -> (PlacedMesh, Body, Option<Degrees>) {
    if !keys.close_jaw {
        return (animal, body, keys.gape);
    }
    let (in_head, jaw) = (body.share_in(Role::Head, &animal), body.root_of(Role::Jaw));
    let mouth = body.head().zip(body.nose).and_then(|(head, nose)| {
        let mut triangles = animal.mesh.triangles.clone();
        triangles.retain(|triangle| in_head[triangle[0] as usize] > 0.0);
        let skull = body.found_pivots()[head];
        mouth::find(&animal.positions, &triangles, skull, nose + skull - body.pivots[head])
    });
    let behind = |mouth: &Mouth| mouth.corner.lerp(&mouth.upper.lerp(&mouth.lower, 0.5), -HINGE_BEHIND);
    let hinge = jaw.map(|jaw| body.found_pivots()[jaw]).or(mouth.as_ref().map(behind));
    let measured = mouth
        .zip(hinge)
        .map(|(mouth, hinge)| Degrees((OVERBITE * mouth.gape(hinge)).to_degrees().round().clamp(0.0, 90.0)));
    let Some((gape, hinge)) = keys.gape.or(measured).zip(hinge) else {
        let cure = "if it is open, give its hinge as `jaw` under `[joints]` and its angle as `rig.gape`; else remove `close_jaw`";
        log.warn(WarningKind::NoOpenMouth, "rig.close_jaw", format!("no open mouth was found: {cure}"))
            .cure(Edit::remove(&["rig", "close_jaw"]))
            .cure(Edit::remove(&["rig", "gape"]));
        return (animal, body, keys.gape);
    };
    match (jaw, mouth) {
        // Takes move the artist's jaw as they were keyed to, so only the rest shape changes.
        (Some(jaw), _) => {
            let unmoved = || Squaring {
                found: body.pivots.clone(),
                pose: PerJoint(vec![Rigid::identity(); body.pivots.0.len()]),
            };
            body.squaring.get_or_insert_with(unmoved).pose[jaw] *= about(hinge, pitch(-gape.0.to_radians()));
        }
        (None, Some(mouth)) => reshape(&mut animal, &in_head, mouth, hinge, gape.0.to_radians()),
        (None, None) => {}
    }
    (animal, body, Some(gape))
}

/// Lifts what lies under the mouth. The mesh itself changes, so that the mouth stays closed in takes too.
fn reshape(animal: &mut PlacedMesh, in_head: &[f32], mouth: Mouth, hinge: Vec3, radians: f32) {
    let out = mouth.upper.lerp(&mouth.lower, 0.5) - hinge;
    let [ahead, down] = [out, Vec3::y().cross(&out)].map(|axis| axis / out.norm_squared());
    let corner = (mouth.corner - hinge).dot(&ahead);
    let chin = (mouth.lower - hinge).dot(&down);
    for (vertex, rest) in animal.rest.iter_mut().enumerate() {
        let [along, under] = [ahead, down].map(|axis| (rest.position - hinge).dot(&axis));
        // The cheeks fold up gradually, but ahead of them a vertex belongs to one jaw or the other.
        let blend = chin * (0.15 + 0.6 * smoothstep(along, 1.5 * corner, corner));
        let share =
            smoothstep(under, -blend, blend) * smoothstep(along, -0.4, 0.25) * smoothstep(in_head[vertex], 0.0, 0.6);
        if share > 0.0 {
            let lifted = about(hinge, pitch(-radians * share));
            (rest.position, rest.normal) = (carry(&lifted, rest.position), lifted.rotation * rest.normal);
            animal.positions[vertex] = rest.position;
            animal.mesh.shape.place(vertex, &animal.rest_pose, *rest);
        }
    }
}
