//! Finds the rest pose, the way up and the way forward.

use super::reading::Reading;
use super::standing_frame::{standing_frame, tallest_frame};
use super::{Settings, evidence};
use crate::anatomy::doubt::{self, Doubt};
use crate::anatomy::label::{self, CONVINCING, Labelling, Legs, PLAUSIBLE};
use crate::anatomy::{OTHER_UP, frame};
use crate::cleanup::strip::Found;
use crate::diagnostics::{Error, Log, Result, WarningKind};
use crate::math::{Bounds, Mat3, Vec3};
use crate::mesh::Mesh;
use crate::mesh::instant::{self, Instant};
use crate::model::Model;
use crate::pipeline::{Direction, OrientKeys};

/// A smaller turn, of some 25 degrees, only levels the animal.
const LEVELLING_COSINE: f32 = 0.9;
/// As `Evidence::forward`: no shape outvotes a direction that has been settled.
pub const SETTLED: f32 = 20.0;
/// Under this `Heading::clarity`, an animal with two legs or none might as well face the other way.
const UNCLEAR: f32 = 0.15;

/// Tracing a figure takes time, so no more near ties are looked at.
const MOST_CONTENDERS: usize = 4;

/// Takes source directions to payload axes. That changes handedness, which is what keeps left on the left.
pub fn frame(forward: Vec3, up: Vec3) -> Result<Mat3> {
    let right = forward.cross(&up).try_normalize(1e-3).ok_or_else(|| {
        Error::new("`forward` and `up` lie along one line", "correct one of them").at_key("orient.forward")
    })?;
    Ok(Mat3::from_columns(&[up.cross(&right), right, up]).transpose())
}

/// Also gives `orient` with `pose`, `up` and `forward` settled. There is no reading if nothing is left to guess.
pub fn survey(mesh: &Mesh, model: &Model, settings: &Settings, log: &mut Log) -> Result<(Option<Reading>, OrientKeys)> {
    let given = settings.keys;
    let surveyor = Surveyor { mesh, model, settings, given };
    let pinned = given.pose.as_ref().map(|pose| Instant::from_keys(pose, model)).transpose()?;
    let first = pinned.unwrap_or_else(|| instant::first_guess(mesh, model));
    if !(1e-9..1e12).contains(&Bounds::of(first.positions(mesh, model)).diagonal()) {
        return Err(Error::new(
            "the model has no measurable size",
            "check that it shows in a viewer, and export it again",
        ));
    }
    let is_placed = given.up.is_some() && given.forward.is_some() && given.origin.is_some() && given.scale.is_some();
    if is_placed && settings.has_own_legs && !settings.may_reshape && model.takes.is_empty() {
        return Ok((None, OrientKeys { pose: Some(first.to_keys(model)), ..given.clone() }));
    }
    let first = Reading::new(mesh, model, settings, first);
    let reading = if pinned.is_some() { first } else { surveyor.read_standing(first) };
    let mut keys = OrientKeys { pose: Some(reading.rest.to_keys(model)), ..given.clone() };
    if keys.up.is_none() || keys.forward.is_none() {
        surveyor.settle_directions(&reading, &mut keys, log);
    }
    Ok((Some(reading), keys))
}

struct Surveyor<'a> {
    mesh: &'a Mesh,
    model: &'a Model,
    settings: &'a Settings<'a>,
    given: &'a OrientKeys,
}

impl Surveyor<'_> {
    /// The likeliest first. `stride` is what the takes say of the way forward.
    fn rank(&self, reading: &Reading, stride: Vec3) -> Vec<Labelling> {
        let forward = self.given.forward.map(Direction::unit);
        let mut ups = match self.given.up {
            Some(up) => vec![(up.unit(), 0.0)],
            None if self.settings.found == Found::OnSheet => vec![(self.model.up, 0.0)],
            None => label::ups(self.model.up, OTHER_UP),
        };
        if ups.len() > 1 {
            ups.retain(|(up, _)| forward.is_none_or(|forward| forward.dot(up).abs() < LEVELLING_COSINE));
        }
        let usual = ups[0].0;
        let mut ranked = reading.rank(ups, forward.map_or(stride, |forward| SETTLED * forward));
        // Any lump looks a little like an animal from some side. Only a clear one overrules the file.
        let is_clear = |other: &Labelling| match other.legs {
            Legs::Four { .. } => other.likeness > CONVINCING,
            // Two legs are less to go by.
            Legs::Two(_) => other.likeness > (CONVINCING + 1.0) / 2.0,
            Legs::None => false,
        };
        ranked.retain(|labelling| labelling.up == usual || reading.has_marked_paw || is_clear(labelling));
        if ranked.is_empty() { reading.rank(vec![(usual, 0.0)], stride) } else { ranked }
    }

    /// At the moment of the source in which the animal stands best.
    fn read_standing(&self, first: Reading) -> Reading {
        let read = |rest: Instant| Reading::new(self.mesh, self.model, self.settings, rest);
        if self.model.takes.is_empty() {
            return first;
        }
        let rank = |reading: Reading| (self.rank(&reading, Vec3::zeros()), reading);
        let (mut ranked, mut reading) = rank(first);
        if ranked[0].legs.branches().is_empty() || doubt::find(&reading.all, &ranked).is_some() {
            // Limbs that are hidden in one pose may show in the file's own.
            let own = rank(read(Instant::OWN));
            let is_clearer = own.0[0].legs.branches().len() >= ranked[0].legs.branches().len().max(2);
            if is_clearer && own.0[0].cost < ranked[0].cost && own.0[0].up == ranked[0].up {
                (ranked, reading) = own;
            }
        }
        if ranked[0].likeness < PLAUSIBLE && !ranked[0].legs.branches().is_empty() {
            // One that lies throughout both may still get up in a take.
            let tallest = rank(read(tallest_frame(self.mesh, self.model, ranked[0].up)));
            if tallest.0[0].likeness > PLAUSIBLE && tallest.0[0].cost < ranked[0].cost {
                (ranked, reading) = tallest;
            }
        }
        let moment = standing_frame(self.mesh, self.model, &reading, &ranked[0]);
        if moment == reading.rest {
            return reading;
        }
        let fewest_legs = ranked[0].legs.branches().len();
        let (again, standing) = rank(read(moment));
        if again[0].legs.branches().len() >= fewest_legs { standing } else { reading }
    }

    fn settle_directions(&self, reading: &Reading, keys: &mut OrientKeys, log: &mut Log) {
        let mut ranked = self.rank(reading, Vec3::zeros());
        let mut stride = Vec3::zeros();
        if keys.forward.is_none() && !self.model.takes.is_empty() {
            stride = self.stride(reading, &ranked[0]);
            ranked = self.rank(reading, stride);
        }
        let contenders = doubt::contenders(&ranked).iter().take(MOST_CONTENDERS);
        let believed =
            contenders.map(|one| (one, reading.figure(one))).find(|(one, figure)| !reading.is_far_fetched(one, figure));
        let is_believed = believed.is_some();
        let (best, figure) = believed.unwrap_or_else(|| (&ranked[0], reading.figure(&ranked[0])));
        let declared = Direction::rounded(self.model.up);
        let up = *keys.up.get_or_insert_with(|| {
            let up = Direction::rounded(if is_believed { frame::up(&figure, best.up) } else { best.up });
            if up.unit().dot(&declared.unit()) < LEVELLING_COSINE {
                let message = format!("it stands with {up} up, although the file has {declared} up");
                log.warn(WarningKind::Turned, "orient.up", message).cure_with(up);
            } else if up != declared {
                log.note("it stood on a slope, and was set level");
            }
            up
        });
        keys.forward.get_or_insert_with(|| {
            let heading = frame::heading(&figure, up.unit(), (reading.evidence.forward + stride) / OTHER_UP);
            let has_false_legs = best.legs != Legs::None && best.likeness < PLAUSIBLE && !reading.is_marked;
            let is_backward = has_false_legs && reading.is_head_behind(&ranked, heading.forward);
            let forward = Direction::rounded(if is_backward { -heading.forward } else { heading.forward });
            let is_odd = has_false_legs || !is_believed;
            if heading.clarity < UNCLEAR || is_odd || doubt::find(&reading.all, &ranked) == Some(Doubt::Heading) {
                let message = format!("it is not clear which end is the head; took {forward} as forward");
                log.warn(WarningKind::UnsureHeading, "orient.forward", message).cure_with(forward);
            }
            forward
        });
    }

    fn stride(&self, reading: &Reading, labelling: &Labelling) -> Vec3 {
        let (all, legs) = (&reading.all, labelling.legs.branches());
        let paws: Vec<u32> = legs.iter().map(|&leg| reading.vertex_near(all.tip(leg))).collect();
        let Some(crotch) = legs.first().map(|&leg| all.apart(leg, legs[1]) / 2.0) else { return Vec3::zeros() };
        evidence::stride(self.mesh, self.model, &paws, 0.7 * crotch * all.span, labelling.up)
    }
}
