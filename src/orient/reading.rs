//! The mesh at one moment of the source, with its branches and all that is known of them.

use super::{Settings, evidence, marks};
use crate::anatomy::branches::Branches;
use crate::anatomy::figure::Figure;
use crate::anatomy::frame;
use crate::anatomy::graph::coarsen;
use crate::anatomy::label::{self, CONVINCING, Evidence, Labelling, Legs};
use crate::anatomy::weights::WEIGHTS;
use crate::lists::{min_by_key, smallest};
use crate::math::Vec3;
use crate::mesh::Mesh;
use crate::mesh::instant::Instant;
use crate::mesh::surface::{Point, Surface};
use crate::model::Model;
use crate::pipeline::Foot;
use crate::species::Plan;

/// A cosine: an animal is upright if the line from its hind paws to its nose is this steep.
const UPRIGHT: f32 = 0.8;
/// Its hands are off the ground if they are higher than this share of the way from its hind paws to its nose.
const HANDS_FREE: f32 = 0.15;

/// All in source space.
pub struct Reading {
    pub rest: Instant,
    pub surface: Surface,
    pub all: Branches,
    pub evidence: Evidence,
    /// Whether a pin says what one of its tips is.
    pub is_marked: bool,
    /// Whether that is a paw. A nose says nothing of which way is up.
    pub has_marked_paw: bool,
    /// Whether its kind stands on two legs at times, and whether it never does otherwise.
    may_be_upright: bool,
    is_walker: bool,
}

impl Reading {
    pub fn new(mesh: &Mesh, model: &Model, settings: &Settings, rest: Instant) -> Self {
        let surface = Surface::new(&rest.positions(mesh, model), &mesh.triangles);
        let mut all = Branches::find(coarsen(&surface), model.up);
        marks::add_branches(&settings.marks, &mut all);
        let mut evidence = evidence::gather(mesh, model, settings.species, &surface, &all);
        marks::weigh(&settings.marks, &all, &mut evidence.roles);
        let marks = Vec::from_iter(settings.marks.iter().filter(|mark| mark.node(&all).is_some()));
        let (is_marked, has_marked_paw) = (!marks.is_empty(), marks.iter().any(|mark| !mark.is_nose()));
        let may_be_upright = settings.species.map_or(!model.takes.is_empty(), |species| species.foot == Foot::Flat);
        let is_walker = settings.species.is_some_and(|species| species.plan == Plan::Walker);
        Self { rest, surface, all, evidence, is_marked, has_marked_paw, may_be_upright, is_walker }
    }

    /// The labellings, the likeliest first. There is always one. `forward` adds to what the evidence says of that.
    pub fn rank(&self, ups: Vec<(Vec3, f32)>, forward: Vec3) -> Vec<Labelling> {
        let evidence = Evidence { ups, forward: self.evidence.forward + forward, ..self.evidence.clone() };
        let mut ranked = label::rank(&self.all, &evidence, &WEIGHTS);
        for labelling in &mut ranked {
            match labelling.legs {
                Legs::Four { fore, hind } if self.may_be_upright && self.has_free_hands(labelling, fore, hind) => {
                    labelling.legs = Legs::Two(hind);
                }
                _ => {}
            }
        }
        ranked.retain(|labelling| match labelling.legs {
            // Wing tips and the corners of a tail are twins too, but feet are under the body and the head.
            Legs::Two(legs) => {
                let above_paws = [self.all.centre - self.paws(legs), self.rise(labelling, legs)];
                let steepness = smallest(above_paws.map(|offset| offset.normalize().dot(&labelling.up)));
                if self.is_walker { steepness > UPRIGHT } else { self.is_marked || steepness > 0.0 }
            }
            _ => true,
        });
        ranked
    }

    fn paws(&self, [left, right]: [usize; 2]) -> Vec3 {
        self.all.tip(left).lerp(&self.all.tip(right), 0.5)
    }

    /// From a pair of paws to the nose.
    fn rise(&self, labelling: &Labelling, legs: [usize; 2]) -> Vec3 {
        self.all.tip(labelling.nose) - self.paws(legs)
    }

    fn has_free_hands(&self, labelling: &Labelling, fore: [usize; 2], hind: [usize; 2]) -> bool {
        let (rise, up) = (self.rise(labelling, hind), labelling.up);
        let is_free = |&hand: &usize| (self.all.tip(hand) - self.paws(hind)).dot(&up) > HANDS_FREE * rise.dot(&up);
        rise.normalize().dot(&up) > UPRIGHT && fore.iter().all(is_free)
    }

    /// For when no legs are found that could tell. The shape alone must agree, or the way that most files face would
    /// overturn a head that was found rightly.
    pub fn is_head_behind(&self, ranked: &[Labelling], forward: Vec3) -> bool {
        let is_behind = |ranked: &[Labelling]| self.toward_head(ranked).dot(&forward) < 0.0;
        is_behind(ranked) && is_behind(&self.rank(vec![(ranked[0].up, 0.0)], -self.evidence.forward))
    }

    fn toward_head(&self, ranked: &[Labelling]) -> Vec3 {
        let legless = || ranked.iter().filter(|labelling| labelling.legs == Legs::None);
        let best = smallest(legless().map(|labelling| labelling.cost));
        legless().map(|one| (self.all.tip(one.nose) - self.all.centre) * libm::expf(best - one.cost)).sum()
    }

    pub fn figure(&self, labelling: &Labelling) -> Figure {
        Figure::trace(&self.surface, &self.all, labelling)
    }

    /// Whether a labelling would have the animal on its side or its back, and is too weak to be believed in that. Such
    /// a one has most often taken ears or a tail for legs.
    pub fn is_far_fetched(&self, labelling: &Labelling, figure: &Figure) -> bool {
        let is_weak = !self.has_marked_paw && labelling.likeness < CONVINCING;
        // Exporters swap axes, so one that then stands squarely on an axis is believed.
        let is_askew = || frame::up(figure, labelling.up).amax() < 1.0;
        is_weak && frame::contrary_back(figure, labelling.up).is_some() && is_askew()
    }

    /// The vertex of the mesh that is nearest to `place`.
    pub fn vertex_near(&self, place: Vec3) -> u32 {
        let points = self.surface.web.of_vertex.iter().map(|&point| self.surface.points[point as Point]);
        min_by_key(points.zip(0..), |(point, _)| (point - place).norm_squared()).map_or(0, |(_, vertex)| vertex)
    }
}
