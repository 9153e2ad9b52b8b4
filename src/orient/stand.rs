//! Labels the animal once its directions are settled, and stands it in a neutral pose.

use super::Settings;
use super::marks::Mark;
use super::reading::Reading;
use super::reshape::{Means, reshape};
use super::survey::SETTLED;
use crate::anatomy::chains::{self, Member, Role};
use crate::anatomy::doubt::{self, Doubt};
use crate::anatomy::label::{CONVINCING, FANCIFUL, Labelling, Legs, PLAUSIBLE};
use crate::anatomy::limbs;
use crate::anatomy::neutral::{self, Build, Neutral, Warp};
use crate::cleanup::strip::Found;
use crate::diagnostics::{Log, WarningKind};
use crate::lists::{largest, min_by_key, smallest};
use crate::math::{Affine, Mat3, Vec3};
use crate::mesh::Mesh;
use crate::mesh::skinning::Pose;
use crate::mesh::surface::{Point, Surface};
use crate::model::Model;
use crate::skeleton::carry;
use crate::species::Plan;

/// A leg that shows less than these shares of the whole height, and of the longest leg, cannot be rigged.
const SHORTEST_LEG: (f32, f32) = (0.04, 0.25);
/// A hopper's long foot shows even when the rest of its leg is hidden in its haunch, so it must show more.
const SHORTEST_HAUNCH: f32 = 0.07;
/// A cosine. A pipeline that turns the animal farther from how it was labelled means it to lie that way.
const AS_LABELLED: f32 = 0.7;
/// As `Warp::strain`. Past the first, a tenth of the skin is stretched by three quarters, which shows. Past the second
/// it is doubled, and the result is no longer the animal.
const STRAINED: f32 = 0.55;
const TORN: f32 = 0.7;

/// What it stands on. The points are of its surface, one on each sole, in the game's order.
#[derive(Debug, Clone, PartialEq)]
pub enum Footing {
    Four(Vec<Point>),
    Two(Vec<Point>),
    /// It has legs, but they are one lump with its body, or do not reach the ground.
    Lump,
    /// It sits or lies, and was not stood up for this reason.
    Down(&'static str),
    Legless,
}

/// In the payload's axes, but the source's units.
pub struct Stood {
    /// Takes the mesh to `surface`.
    pub rest_pose: Pose,
    pub surface: Surface,
    pub footing: Footing,
    pub limbs: Vec<Member>,
    pub is_reshaped: bool,
    /// As `PlacedMesh::has_known_head`.
    pub has_known_head: bool,
    /// The pins that marked a part of the animal as it came, which has since moved.
    pub spent_pins: Vec<String>,
}

/// `turn` takes the source's axes to the payload's. It depends only on keys that a pipeline can pin, and so does all
/// that is found here.
pub fn stand(
    mesh: &mut Mesh,
    model: &Model,
    settings: &Settings,
    mut reading: Reading,
    turn: Mat3,
    log: &mut Log,
) -> Stood {
    let [forward, up] = [0, 2].map(|axis| turn.row(axis).transpose());
    if up != model.up {
        reading.all.add_lowest(up);
    }
    let ranked = reading.rank(vec![(up, 0.0)], SETTLED * forward);
    let labelling = ranked[0];
    let turn = Affine::linear(turn);
    let figure = reading.figure(&labelling);
    let is_far_fetched = reading.is_far_fetched(&labelling, &figure);
    let figure = figure.facing_ahead(turn);
    let species = settings.species;
    let may_fly = species.map_or(matches!(labelling.legs, Legs::Two(_)), |species| species.plan == Plan::Biped);
    let is_credible = reading.is_marked || labelling.likeness > PLAUSIBLE && !is_far_fetched;
    let mut stood = Stood {
        rest_pose: reading.rest.pose(mesh, model).then(turn),
        surface: figure.surface.clone(),
        footing: Footing::Legless,
        limbs: chains::find(&figure, &reading.all, may_fly),
        is_reshaped: false,
        has_known_head: is_credible && labelling.legs != Legs::None || settings.marks.iter().any(Mark::is_nose),
        spent_pins: Vec::new(),
    };

    let is_wanted = settings.may_reshape && settings.found == Found::Free && figure.across().y > AS_LABELLED;
    let build = Build {
        foot: species.map(|species| species.foot),
        crouches: species.is_some_and(|species| species.plan == Plan::Hopper),
        is_animated: !model.takes.is_empty(),
    };
    let Neutral { warp, stands_as_it_is } = neutral::find(figure, build);
    let strain = warp.as_ref().map_or(0.0, Warp::strain);
    let hindrance = match (&warp, Means::of(mesh, model, &stood.rest_pose)) {
        (None, _) => None,
        _ if !is_wanted => Some("it is to keep its pose"),
        _ if !is_credible => Some("it is not clear which of its limbs are the legs"),
        _ if strain > TORN => Some("a neutral pose would tear its skin"),
        (_, None) => Some("a neutral pose would spoil its animations"),
        (Some(warp), Some(means)) => {
            stood.spent_pins = spent_pins(settings, &reading, &stood.surface, warp, turn);
            stood.reshape(mesh, warp, means);
            log.note("it was brought to a neutral pose");
            None
        }
    };

    // Legs that could be squared only by tearing the skin are seldom the real ones.
    let least_likeness = if strain > TORN { CONVINCING } else { FANCIFUL };
    let is_mislabelled = is_far_fetched || !reading.is_marked && labelling.likeness < least_likeness;
    let is_mislabelled = is_mislabelled && !settings.has_all_joints;
    let stands = settings.found == Found::Free && (stood.is_reshaped || stands_as_it_is && !is_mislabelled);
    let feet = stood.soles();
    stood.footing = match labelling.legs {
        Legs::Four { .. } if stands && are_clear_of_body(&stood.surface, &feet, build) => Footing::Four(feet),
        Legs::None => Footing::Legless,
        _ if species.is_none() && !is_credible => Footing::Legless,
        Legs::Two(_) if stands => Footing::Two(feet),
        _ => hindrance.filter(|_| settings.found == Found::Free).map_or(Footing::Lump, Footing::Down),
    };
    let is_on_legs = matches!(stood.footing, Footing::Four(_) | Footing::Two(_));
    if is_on_legs && !reading.is_marked && !settings.has_all_joints {
        warn_of_labelling(&reading, &ranked, log);
    }
    if is_on_legs && is_wanted && settings.keys.neutral.is_none() {
        warn_of_pose(hindrance, strain, log);
    }
    stood
}

impl Stood {
    pub fn unlabelled(mesh: &Mesh, rest_pose: Pose) -> Self {
        let surface = Surface::new(&mesh.shape.positions(&rest_pose), &mesh.triangles);
        Self {
            rest_pose,
            surface,
            footing: Footing::Legless,
            limbs: Vec::new(),
            is_reshaped: false,
            has_known_head: true,
            spent_pins: Vec::new(),
        }
    }

    fn reshape(&mut self, mesh: &mut Mesh, warp: &Warp, means: Means) {
        reshape(mesh, &mut self.rest_pose, &self.surface, warp, means);
        let after = Surface::new(&mesh.shape.positions(&self.rest_pose), &mesh.triangles);
        self.limbs.iter_mut().for_each(|limb| carry_limb(limb, warp, &self.surface, &after));
        (self.surface, self.is_reshaped) = (after, true);
    }

    /// The lowest point of each leg.
    fn soles(&self) -> Vec<Point> {
        let legs = self.limbs.iter().filter(|limb| matches!(limb.role, Role::Foreleg | Role::HindLeg));
        let lowest = |leg: &Member| min_by_key(leg.points.iter().copied(), |&point| self.surface.points[point].z);
        legs.map(|leg| lowest(leg).unwrap_or_else(|| self.surface.nearest(leg.line[0]))).collect()
    }
}

/// Two surfaces of one mesh have only its vertices in common, so the limb keeps only those.
fn carry_limb(limb: &mut Member, warp: &Warp, before: &Surface, after: &Surface) {
    for place in &mut limb.line {
        let nearest = min_by_key(limb.points.iter().copied(), |&point| (before.points[point] - *place).norm_squared());
        *place = nearest.map_or(*place, |point| carry(&warp.at(point, *place), *place));
    }
    let vertices = before.web.of_vertex.iter().zip(&after.web.of_vertex);
    let own = vertices.filter(|&(&old, _)| limb.points.binary_search(&(old as Point)).is_ok());
    limb.points = own.map(|(_, &new)| new as Point).collect();
    limb.points.sort_unstable();
    limb.points.dedup();
}

/// The marks that are nearer to a tip as it was than to any tip as it will be.
fn spent_pins(settings: &Settings, reading: &Reading, surface: &Surface, warp: &Warp, turn: Affine) -> Vec<String> {
    let tips = (0..reading.all.each.len()).map(|branch| turn.point(reading.all.tip(branch)));
    let is_spent = |place: Vec3| {
        let moved = tips.clone().map(|tip| carry(&warp.at(surface.nearest(tip), tip), tip));
        smallest(tips.clone().map(|tip| (tip - place).norm())) + surface.step
            < smallest(moved.map(|tip| (tip - place).norm()))
    };
    let marks = settings.marks.iter().filter(|mark| mark.node(&reading.all).is_some());
    marks.filter(|mark| is_spent(turn.point(mark.place))).map(|mark| mark.name.to_owned()).collect()
}

fn are_clear_of_body(surface: &Surface, feet: &[Point], build: Build) -> bool {
    let legs = limbs::grow(surface, feet);
    let ground = smallest(legs.iter().map(|leg| leg.bottom));
    let tops = || legs.iter().map(|leg| leg.top - ground);
    let ahead = |first: usize| legs[first].root(surface).x + legs[first + 1].root(surface).x;
    let of_height = if build.crouches { SHORTEST_HAUNCH } else { SHORTEST_LEG.0 };
    let shortest = (of_height * surface.bounds().size().z).max(SHORTEST_LEG.1 * largest(tops()));
    smallest(tops()) > shortest && ahead(0) > ahead(2)
}

fn warn_of_labelling(reading: &Reading, ranked: &[Labelling], log: &mut Log) {
    let count = ranked[0].legs.branches().len();
    let doubt = match doubt::find(&reading.all, ranked) {
        Some(Doubt::LegCount(other)) => format!("it was taken to walk on {count} legs, but may have {other}"),
        Some(Doubt::WhichLegs) if ranked[0].likeness < CONVINCING => {
            "it is not clear which of its limbs are the legs".into()
        }
        _ if ranked[0].likeness < PLAUSIBLE => format!("its shape is an unusual one for an animal with {count} legs"),
        _ => return,
    };
    let cure = "if it walks wrongly, name its `species`, or pin its `nose` and a paw or two under `[joints]`";
    log.warn(WarningKind::UnsureLegs, "joints", format!("{doubt}: {cure}"));
}

fn warn_of_pose(hindrance: Option<&str>, strain: f32, log: &mut Log) {
    let (message, is_neutral) = match hindrance {
        Some(why) => {
            (format!("it stays as crooked as it came, as {why}: `orient.neutral = false` accepts that"), false)
        }
        None if strain > STRAINED => {
            ("standing it square stretched its skin: if that shows, set `orient.neutral = false`".to_owned(), true)
        }
        None => return,
    };
    log.warn(WarningKind::UnsurePose, "orient.neutral", message).cure_with(is_neutral);
}
