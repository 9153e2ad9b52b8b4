//! Turns, sizes and centres the mesh, and stands it on Z = 0.

mod evidence;
mod marks;
mod reading;
mod reshape;
mod spots;
mod stand;
mod standing_frame;
mod survey;
#[cfg(test)]
mod tests;

use crate::anatomy::landmarks;
use crate::anatomy::limbs::{self, Limb};
use crate::cleanup::strip::Found;
use crate::diagnostics::{Error, Log, Result};
use crate::lists::{largest, smallest};
use crate::math::{Affine, Bounds, Mat3, Vec3, mean};
use crate::mesh::Mesh;

use crate::anatomy::chains::{Member, Role};
use crate::mesh::instant::Instant;
use crate::mesh::skinning::{Pose, positions_of};
use crate::mesh::surface::{Point, Surface};
use crate::model::Model;
use crate::payload::skan::Sample;
use crate::pipeline::{Direction, OrientKeys, PoseKeys};
use crate::species::Species;
use crate::units::{decimals_for, round_to, round_to_digits};
pub use marks::Mark;
pub use stand::Footing;
use stand::Stood;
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
    pub footing: Footing,
    /// Its legs, and a biped's wings or arms and ears.
    pub limbs: Vec<Member>,
    /// Whether it was stood up or straightened.
    pub is_reshaped: bool,
    /// Whether its head is known: by a pinned nose, or by legs that were told with some confidence.
    pub has_known_head: bool,
    /// The pins that marked a part of the animal as it came, and so are no joints of the neutral pose.
    pub spent_pins: Vec<String>,
}

pub struct Settings<'a> {
    pub keys: &'a OrientKeys,
    pub species: Option<&'a Species>,
    pub found: Found,
    pub may_reshape: bool,
    pub marks: Vec<Mark<'a>>,
    /// Whether the pipeline has settled where its legs are.
    pub has_all_joints: bool,
    /// Whether it declares the legs of a rig of its own, so that no later stage asks for them.
    pub has_own_legs: bool,
}

/// Each is the pipeline's own, where that gave one.
pub struct Guesses {
    pub pose: Option<PoseKeys>,
    pub forward: Option<Direction>,
    pub up: Option<Direction>,
    pub neutral: Option<bool>,
    pub origin: [f32; 3],
    /// Centimetres per source unit, until `size` has settled the height.
    pub scale: f32,
}

pub fn place(mut mesh: Mesh, model: &Model, settings: &Settings, log: &mut Log) -> Result<(PlacedMesh, Guesses)> {
    let (reading, keys) = survey::survey(&mesh, model, settings, log)?;
    let (forward, up) = (keys.forward.map_or(Vec3::z(), |d| d.unit()), keys.up.map_or(model.up, |d| d.unit()));
    let turn = Mat3::from_diagonal(&Vec3::new(1.0, if keys.mirror { -1.0 } else { 1.0 }, 1.0)) * frame(forward, up)?;
    let stood = match reading {
        Some(reading) => stand::stand(&mut mesh, model, settings, reading, turn, log),
        None => Stood::unlabelled(&mesh, Instant::OWN.pose(&mesh, model).then(Affine::linear(turn))),
    };
    let neutral = keys.neutral.or(stood.is_reshaped.then_some(true));
    let (turned, bounds) = (&stood.surface, stood.surface.bounds());
    let limbs = match &stood.footing {
        Footing::Four(feet) => limbs::grow(turned, feet),
        _ => Vec::new(),
    };
    let origin = keys.origin.unwrap_or_else(|| {
        let decimals = decimals_for(bounds.diagonal(), 6);
        let mut ground = ground_under_middle(turned, &limbs);
        if matches!(stood.footing, Footing::Lump | Footing::Down(_)) {
            ground.z = resting_level(turned);
        }
        (turn.transpose() * ground).map(|value| round_to(value, decimals)).into()
    });
    let scale = keys.scale.unwrap_or_else(|| round_to_digits(working_scale(turned, &limbs, model.metres_per_unit), 4));
    let source_to_payload = Affine::linear(turn * scale) * Affine::translation(-Vec3::from(origin));
    if keys.mirror {
        mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    let sizing = Affine::linear(Mat3::identity() * scale) * Affine::translation(-(turn * Vec3::from(origin)));
    let guesses = Guesses { pose: keys.pose, forward: keys.forward, up: keys.up, neutral, origin, scale };
    Ok((PlacedMesh::new(mesh, stood, sizing, source_to_payload)?, guesses))
}

impl PlacedMesh {
    /// `sizing` takes the `stood` animal to payload space.
    fn new(mesh: Mesh, stood: Stood, sizing: Affine, source_to_payload: Affine) -> Result<Self> {
        let Stood { rest_pose, surface, footing, mut limbs, is_reshaped, has_known_head, spent_pins } = stood;
        let (rest_pose, surface) = (rest_pose.then(sizing), surface.moved(sizing));
        limbs.iter_mut().flat_map(|limb| &mut limb.line).for_each(|point| *point = sizing.point(*point));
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
        Ok(Self {
            mesh,
            source_to_payload,
            rest_pose,
            rest,
            positions,
            bounds,
            surface,
            footing,
            limbs,
            is_reshaped,
            has_known_head,
            spent_pins,
        })
    }

    /// Spread wings may reach far above or below the bird.
    pub fn bounds_without_wings(&self) -> Bounds {
        let wings: Vec<&Member> = self.limbs.iter().filter(|limb| limb.role == Role::Wing).collect();
        let is_own = |point: &Point| wings.iter().all(|wing| wing.points.binary_search(point).is_err());
        Bounds::of(self.surface.all().filter(is_own).map(|point| self.surface.points[point]))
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
        self.limbs.iter_mut().flat_map(|limb| &mut limb.line).for_each(|point| *point *= factor);
        self
    }

    /// After vertices were added to the mesh. The limbs were of the old surface, and go.
    pub fn remeasure(&mut self) {
        self.rest = self.mesh.shape.samples(&self.rest_pose);
        self.positions = positions_of(&self.rest);
        let surface = Surface::new(&self.positions, &self.mesh.triangles);
        if let Footing::Four(feet) | Footing::Two(feet) = &mut self.footing {
            feet.iter_mut().for_each(|foot| *foot = surface.nearest(self.surface.points[*foot]));
        }
        (self.surface, self.limbs) = (surface, Vec::new());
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

/// The height from which an animal that sits or lies is held up on every side. What hangs lower, such as a tail over the
/// edge of a plinth, could not bear it.
fn resting_level(surface: &Surface) -> f32 {
    /// As a share of its height.
    const DEEPEST: f32 = 0.08;
    /// As a share of its skin. Less is a claw, or a scrap of what it stood on.
    const BEARING: f32 = 0.005;
    let (bounds, centre) = (surface.bounds(), surface.centre(surface.all()).unwrap_or_default());
    let mut lowest_first = Vec::from_iter(surface.all());
    lowest_first.sort_by(|&a, &b| surface.points[a].z.total_cmp(&surface.points[b].z));
    let bearing = BEARING * surface.web.areas.iter().sum::<f32>();
    let lowest_toward = |side: Vec3| {
        let mut own = lowest_first.iter().filter(|&&point| (surface.points[point] - centre).dot(&side) >= 0.0);
        let mut area = 0.0;
        let bears = |&&point: &&Point| {
            area += surface.web.areas[point];
            area >= bearing
        };
        own.find(bears).map_or(bounds.low.z, |&point| surface.points[point].z)
    };
    let sides = (0..8).map(|eighth| libm::sincosf(eighth as f32 * std::f32::consts::FRAC_PI_4));
    let level = largest(sides.map(|(sine, cosine)| lowest_toward(Vec3::new(cosine, sine, 0.0))));
    level.min(bounds.low.z + DEEPEST * bounds.size().z)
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
