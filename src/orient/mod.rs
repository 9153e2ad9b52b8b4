//! Turns, sizes and centres the mesh, and stands it on Z = 0.

mod spots;
mod squarest;
mod survey;

use crate::anatomy::landmarks;
use crate::anatomy::limbs::{self, Limb};
use crate::cleanup::strip::Found;
use crate::diagnostics::{Error, Log, Result};
use crate::lists::{largest, smallest};
use crate::math::{Affine, Bounds, Mat3, Vec3, mean};
use crate::mesh::Mesh;
use crate::mesh::instant::Instant;
use crate::mesh::skinning::{Pose, positions_of};
use crate::mesh::surface::{Point, Surface};
use crate::model::Model;
use crate::payload::skan::Sample;
use crate::pipeline::OrientKeys;
use crate::units::{decimals_for, round_to};
use survey::frame;

/// From a mouse to a horse. Most models that measure more are not in metres.
pub const BELIEVABLE_METRES: std::ops::RangeInclusive<f32> = 0.08..=4.0;
const FOX_BACK_CM: f32 = 42.0;
const FOX_LENGTH_CM: f32 = 100.0;
const LEG_CM: (f32, f32) = (10.0, 99.0);

/// A mesh in payload space. Its triangles are now clockwise.
pub struct PlacedMesh {
    pub mesh: Mesh,
    pub source_to_payload: Affine,
    /// Takes the mesh to `rest`.
    pub rest_pose: Pose,
    pub rest: Vec<Sample>,
    pub positions: Vec<Vec3>,
    pub bounds: Bounds,
    pub surface: Surface,
    /// A point of `surface` on each paw, or why it has no four legs.
    pub feet: Result<Vec<Point>, String>,
}

/// The animal, and `orient` with all but its `height` settled.
pub fn place(
    mut mesh: Mesh,
    was: Found,
    model: &Model,
    given: &OrientKeys,
    log: &mut Log,
) -> Result<(PlacedMesh, OrientKeys)> {
    let (survey, mut keys) = survey::survey(&mesh, was, model, given, log)?;
    let (forward, up) = (keys.forward.map_or(Vec3::z(), |d| d.unit()), keys.up.map_or(model.up, |d| d.unit()));
    let turn = Mat3::from_diagonal(&Vec3::new(1.0, if keys.mirror { -1.0 } else { 1.0 }, 1.0)) * frame(forward, up)?;
    let turned = survey.surface.moved(Affine::linear(turn));
    let bounds = turned.bounds();
    if !(1e-9..1e12).contains(&bounds.diagonal()) {
        return Err(Error::new(
            "the model has no measurable size",
            "check that it shows in a viewer, and export it again",
        ));
    }
    let feet = survey.stance.map(|stance| stance.ordered(&turned).iter().map(|limb| limb.foot).collect::<Vec<_>>());
    let limbs = feet.as_ref().map_or(Vec::new(), |feet| limbs::grow(&turned, feet));
    let origin = *keys.origin.get_or_insert_with(|| {
        let decimals = decimals_for(bounds.diagonal(), 6);
        (turn.transpose() * ground_under_middle(&turned, &limbs)).map(|value| round_to(value, decimals)).into()
    });
    let scale = keys.scale.unwrap_or_else(|| {
        let scale = working_scale(&turned, &limbs, model.metres_per_unit);
        round_to(scale, decimals_for(scale, 4))
    });
    keys.scale = Some(scale);
    let source_to_payload = Affine::linear(turn * scale) * Affine::translation(-Vec3::from(origin));
    if keys.mirror {
        mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Ok((
        PlacedMesh::new(mesh, model, survey.rest, source_to_payload, survey.surface.moved(source_to_payload), feet)?,
        keys,
    ))
}

impl PlacedMesh {
    fn new(
        mesh: Mesh,
        model: &Model,
        rest: Instant,
        source_to_payload: Affine,
        surface: Surface,
        feet: Result<Vec<Point>, String>,
    ) -> Result<Self> {
        let rest_pose = rest.pose(&mesh, model).then(source_to_payload);
        let rest = mesh.shape.samples(&rest_pose);
        let positions = positions_of(&rest);
        let bounds = Bounds::of(positions.iter().copied());
        if !(0.01..1e6).contains(&bounds.diagonal()) || bounds.centre().norm() > 1e6 {
            let cause = format!(
                "the animal would be {} cm across, and {} cm from the origin",
                bounds.diagonal(),
                bounds.centre().norm()
            );
            return Err(Error::new(cause, "correct `scale` and `origin`, or leave them out").at_key("orient.scale"));
        }
        Ok(Self { mesh, source_to_payload, rest_pose, rest, positions, bounds, surface, feet })
    }

    /// About the origin.
    pub fn resized(mut self, factor: f32) -> Self {
        let by = Affine::linear(Mat3::identity() * factor);
        self.source_to_payload = by * self.source_to_payload;
        self.rest_pose = self.rest_pose.then(by);
        self.rest.iter_mut().for_each(|sample| sample.position *= factor);
        self.positions = positions_of(&self.rest);
        self.bounds = Bounds::of([self.bounds.low * factor, self.bounds.high * factor]);
        self.surface = self.surface.moved(by);
        self
    }

    /// After vertices were added to the mesh.
    pub fn remeasured(self) -> Self {
        let rest = self.mesh.shape.samples(&self.rest_pose);
        let positions = positions_of(&rest);
        let surface = Surface::new(&positions, &self.mesh.triangles);
        let feet = self.feet.map(|feet| feet.iter().map(|&foot| surface.nearest(self.surface.points[foot])).collect());
        Self { rest, positions, surface, feet, ..self }
    }
}

fn ground_under_middle(surface: &Surface, limbs: &[Limb]) -> Vec3 {
    if limbs.is_empty() {
        let bounds = surface.bounds();
        return bounds.centre().xy().push(bounds.low.z);
    }
    // By the paws alone, since a tail may hang lower.
    mean(limbs.iter().map(|limb| limb.root(surface))).xy().push(smallest(limbs.iter().map(|limb| limb.bottom)))
}

/// Centimetres per source unit until the true size is known. Pipelines of version 1 measure at this scale without
/// naming it, so it must stay as it is.
fn working_scale(surface: &Surface, limbs: &[Limb], metres_per_unit: f32) -> f32 {
    let length = surface.bounds().size().max();
    let own = BELIEVABLE_METRES.contains(&(length * metres_per_unit)).then_some(100.0 * metres_per_unit);
    if limbs.is_empty() {
        return own.unwrap_or(FOX_LENGTH_CM / length);
    }
    let (hips, torso) = landmarks::hips(surface, limbs);
    let ground = smallest(limbs.iter().map(|limb| limb.bottom));
    let (leg, back) = (largest(hips.map(|hip| hip.z)) - ground, torso.backs[0] - ground);
    own.unwrap_or(FOX_BACK_CM / back).clamp(LEG_CM.0 / leg, LEG_CM.1 / leg)
}
