//! A pinned nose or paw that lies on the download's own skin says what that part is.

use crate::anatomy::branches::Branches;
use crate::anatomy::label::RoleCosts;
use crate::math::Vec3;
use crate::mesh::surface::Point;

/// As a cost: more than any shape is ever wrong by.
const PINNED: f32 = 25.0;
/// In spans: a pin that is farther from the skin was made on another pose, and a tip that is nearer to it is its own.
const ON_SKIN: f32 = 0.1;
const AT_TIP: f32 = 0.12;

/// A pinned joint, in source space.
#[derive(Debug, Clone, Copy)]
pub struct Mark<'a> {
    pub name: &'a str,
    pub place: Vec3,
}

impl<'a> Mark<'a> {
    /// None for a joint that is no tip.
    pub fn new(name: &'a str, place: Vec3) -> Option<Self> {
        (name == "nose" || name.ends_with("_paw")).then_some(Self { name, place })
    }

    pub fn is_nose(&self) -> bool {
        self.name == "nose"
    }

    pub fn node(&self, all: &Branches) -> Option<Point> {
        let node = all.graph.nearest(self.place);
        ((all.graph.points[node] - self.place).norm() < ON_SKIN * all.span).then_some(node)
    }
}

/// Gives each mark a branch.
pub fn add_branches(marks: &[Mark], all: &mut Branches) {
    for mark in marks {
        if let Some(node) = mark.node(all) {
            all.add(node, AT_TIP);
        }
    }
}

/// `roles` are those of the branches.
pub fn weigh(marks: &[Mark], all: &Branches, roles: &mut [RoleCosts]) {
    for mark in marks {
        let Some(node) = mark.node(all) else { continue };
        let role = &mut roles[all.nearest(node)];
        match mark.name {
            "nose" => role.nose -= PINNED,
            name if name.starts_with("front") => role.foreleg -= PINNED,
            _ => role.hind_leg -= PINNED,
        }
    }
}
