//! Turns, sizes and centres the figure, and stands it on Z = 0.

use super::rest::Instant;
use super::survey::{self, frame};
use crate::anatomy::limbs::{self, Limb};
use crate::anatomy::skeleton;
use crate::anatomy::surface::{Point, Surface};
use crate::diagnostics::{Error, Log, Result};
use crate::figure::Figure;
use crate::figure::skinning::{Pose, positions_of};
use crate::lists::{largest, smallest};
use crate::math::{Affine, Bounds, Mat3, Vec3, mean};
use crate::model::Model;
use crate::payload::limits;
use crate::payload::skan::Sample;
use crate::pipeline::Pipeline;
use crate::units::{decimals_for, round_to};

/// From a mouse to a horse. Most models that measure more are not in metres.
const BELIEVABLE_METRES: std::ops::RangeInclusive<f32> = 0.08..=4.0;
const FOX_BACK_CM: f32 = 42.0;
const FOX_LENGTH_CM: f32 = 100.0;
/// With shorter legs, the shortest stride that the game takes would be a leap.
const SHORTEST_LEG_CM: f32 = 10.0;

/// A figure in payload space. Its triangles are now clockwise.
pub struct Animal {
    pub figure: Figure,
    pub source_to_payload: Affine,
    /// Takes the figure to `rest`.
    pub rest_pose: Pose,
    pub rest: Vec<Sample>,
    pub positions: Vec<Vec3>,
    pub bounds: Bounds,
    pub surface: Surface,
    /// A point of `surface` on each paw, or why it has no four legs.
    pub feet: Result<Vec<Point>, String>,
}

pub fn place(mut figure: Figure, model: &Model, pipeline: &mut Pipeline, log: &mut Log) -> Result<Animal> {
    let keys = &mut pipeline.orient;
    let survey = survey::survey(&figure, model, keys, log)?;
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
        let (scale, message) = guess_scale(&turned, &limbs, model.metres_per_unit);
        if keys.height.is_none() {
            log.warn("orient.height", message);
        }
        round_to(scale, decimals_for(scale, 4))
    });
    keys.scale = Some(scale);
    let source_to_payload = Affine::linear(turn * scale) * Affine::translation(-Vec3::from(origin));
    if keys.mirror {
        figure.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Animal::new(figure, model, survey.rest, source_to_payload, survey.surface.moved(source_to_payload), feet)
}

impl Animal {
    fn new(
        figure: Figure,
        model: &Model,
        rest: Instant,
        source_to_payload: Affine,
        surface: Surface,
        feet: Result<Vec<Point>, String>,
    ) -> Result<Self> {
        let rest_pose = rest.pose(&figure, model).then(source_to_payload);
        let rest = figure.shape.samples(&rest_pose);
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
        Ok(Self { figure, source_to_payload, rest_pose, rest, positions, bounds, surface, feet })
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

/// Centimetres per source unit, and what to tell of it.
fn guess_scale(surface: &Surface, limbs: &[Limb], metres_per_unit: f32) -> (f32, String) {
    let length = surface.bounds().size().max();
    let (metres, own) = (length * metres_per_unit, 100.0 * metres_per_unit);
    let unbelievable =
        format!("it measures {metres:.2} m in the file, which is no likely size, so it was given a fox's");
    if limbs.is_empty() {
        let kept = format!("kept the file's size, {:.0} cm long", 100.0 * metres);
        return if BELIEVABLE_METRES.contains(&metres) { (own, kept) } else { (FOX_LENGTH_CM / length, unbelievable) };
    }
    let (hips, torso) = skeleton::hips(surface, limbs);
    let ground = smallest(limbs.iter().map(|limb| limb.bottom));
    let (leg, back) = (largest(hips.map(|hip| hip.z)) - ground, torso.backs[0] - ground);
    let wanted = if BELIEVABLE_METRES.contains(&metres) { own } else { FOX_BACK_CM / back };
    let scale = wanted.clamp(SHORTEST_LEG_CM / leg, 0.99 * limits::LEG_HEIGHT_CM.1 / leg);
    let told = if wanted != own {
        unbelievable
    } else if scale == own {
        "kept the file's size".into()
    } else {
        format!(
            "the game's ground rig cannot take legs of {:.0} cm, so it was resized from {:.0} cm",
            leg * own,
            back * own
        )
    };
    (scale, format!("{told}: {:.0} cm at the shoulders", back * scale))
}
