//! Divides the skin into zones, and says how far along and around its zone each vertex lies.
//!
//! `pipelines/coat-marks.toml` tells which way these run in each zone.

use rayon::prelude::*;
use serde::Deserialize;

use super::head::Head;
use super::outgrowths::{Kind, ROOT};
use crate::body::{Body, Plan, Role};
use crate::lists::{largest, smallest};
use crate::math::{Vec2, Vec3, area_vector, corners, ramp, smoothstep, unit_or, weighted_mean};
use crate::orient::PlacedMesh;

/// Rounds of smoothing, so that a tuft or a fold does not turn the belly's colour up.
const SMOOTHINGS: usize = 3;
/// In half depths of the trunk above the belly: where a leg starts, and where it is all leg.
const LEG_TOP: (f32, f32) = (0.45, -0.35);
/// The outside of a thigh is no farther around the trunk than this, however low it reaches.
const THIGH: f32 = 0.55;
/// As a share of the whole height: the paws of an animal whose legs were not found.
const PAWS: f32 = 0.14;
/// A round trunk points toward the head. This is the weight of that, against its own spread.
const TOWARD_HEAD: f32 = 0.25;
/// A tube's ends lie this many standard deviations from its middle.
const TUBE_END: f32 = 1.75;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Zone {
    Trunk,
    Neck,
    Head,
    Ears,
    Legs,
    Tail,
    Wings,
}

impl Zone {
    pub const ALL: [Self; 7] = [Self::Trunk, Self::Neck, Self::Head, Self::Ears, Self::Legs, Self::Tail, Self::Wings];
}

/// Where a vertex lies on the animal.
#[derive(Clone, Copy, Default)]
pub struct Site {
    /// For each zone. They total 1.
    pub shares: [f32; Zone::ALL.len()],
    /// For each zone, along and around. The head's are too fine to be blended between vertices: see `Head::places`.
    pub places: [Vec2; Zone::ALL.len()],
    pub normal: Vec3,
    /// 1 on a horn, and `Skull::clearance`.
    pub horn: f32,
    pub clearance: f32,
    /// 1 on a loose eyeball.
    pub eyeball: f32,
}

pub struct Zones {
    /// For each vertex.
    pub sites: Vec<Site>,
    /// For each zone, the way that its hair lies.
    pub lies: [Vec3; Zone::ALL.len()],
    /// About the trunk's radius, which patterns are measured in.
    pub girth: f32,
}

/// An elliptical cylinder in the plane of symmetry, fitted to some of the skin.
struct Tube {
    centre: Vec3,
    /// Toward the head, to the right and toward the back.
    axes: [Vec3; 3],
    /// The standard deviation along each.
    spread: Vec3,
}

impl Tube {
    fn fit(points: &[(Vec3, f32)], axis: Vec3) -> Self {
        let centre = weighted_mean(points.iter().copied()).unwrap_or_default();
        let along = unit_or(Vec3::new(axis.x, 0.0, axis.z), Vec3::x());
        let axes = [along, Vec3::y(), along.cross(&Vec3::y())];
        let squares = |&(point, weight): &(Vec3, f32)| {
            let offset = Vec3::from(axes.map(|axis| (point - centre).dot(&axis)));
            (offset.component_mul(&offset), weight)
        };
        let spread =
            weighted_mean(points.iter().map(squares)).unwrap_or_default().map(|square| square.sqrt().max(1e-6));
        Self { centre, axes, spread }
    }

    fn place(&self, point: Vec3, normal: Vec3) -> Vec2 {
        let at = Vec3::from(self.axes.map(|axis| (point - self.centre).dot(&axis))).component_div(&self.spread);
        // The height alone would tilt a marking on a sloping back, and the normal alone would follow every muscle.
        let upward = 0.6 * (at.z / std::f32::consts::SQRT_2).clamp(-1.0, 1.0) + 0.4 * normal.dot(&self.axes[2]);
        let turned = libm::atan2f(0.6 * at.y.abs() / std::f32::consts::SQRT_2 + 0.4 * normal.y.abs(), upward);
        let around = 0.5 * turned / std::f32::consts::PI + 0.25 * (1.0 - upward);
        Vec2::new(0.5 + 0.5 * at.x / TUBE_END, around)
    }
}

/// For each vertex, how much it follows each part of the skeleton.
struct Pulls {
    /// With the head.
    neck: Vec<f32>,
    tail: Vec<f32>,
    legs: Vec<f32>,
    wings: Vec<f32>,
}

impl Pulls {
    fn of(animal: &PlacedMesh, body: &Body, head: Option<&Head>) -> Self {
        let under = |roles: &[Role]| {
            let mut marked = body.skeleton.subtree(None);
            for chain in body.chains.iter().filter(|chain| roles.contains(&chain.role)) {
                let own = body.skeleton.subtree(Some(chain.joints[0]));
                marked.0.iter_mut().zip(own.0).for_each(|(marked, own)| *marked |= own);
            }
            let mut shares = body.skin.shares(&marked);
            shares.resize(animal.positions.len(), 0.0);
            shares
        };
        let (neck, tail) = (under(&[Role::Neck, Role::Head]), under(&[Role::Tail]));
        let mut pulls = Self { neck, tail, legs: under(&[Role::Foreleg, Role::HindLeg]), wings: under(&[Role::Wing]) };
        if let Some(head) = head.filter(|_| body.head().is_none()) {
            pulls.neck = animal.positions.iter().map(|&position| head.share(position)).collect();
        }
        pulls
    }

    fn trunk(&self, vertex: usize) -> f32 {
        (1.0 - self.neck[vertex] - self.tail[vertex] - self.legs[vertex] - self.wings[vertex]).max(0.0)
    }
}

/// The measures of the whole animal that each vertex is placed by.
struct Frame<'a> {
    head: Option<&'a Head>,
    trunk: Tube,
    neck: Tube,
    tail_root: Vec3,
    tail_length: f32,
    /// The heights at which a leg starts, and at which it is all leg.
    leg_top: (f32, f32),
    /// Whether its legs are one lump with its trunk.
    sits_on_its_legs: bool,
    half_span: f32,
}

impl Zones {
    pub fn new(animal: &PlacedMesh, body: &Body, head: Option<&Head>) -> Self {
        let (positions, pulls) = (&animal.positions, Pulls::of(animal, body, head));
        // A raised paw is as dark as the others.
        let mut squared = positions.clone();
        body.squaring.iter().for_each(|squaring| body.skin.move_positions(&mut squared, &squaring.pose));
        let areas = vertex_areas(animal);
        let weighted = |share: &dyn Fn(usize) -> f32| -> Vec<(Vec3, f32)> {
            let all = (0..positions.len()).map(|vertex| (positions[vertex], areas[vertex] * share(vertex)));
            all.filter(|(_, weight)| *weight > 0.0).collect()
        };
        let (frame, normals) =
            rayon::join(|| Frame::measure(animal, body, head, &pulls, &weighted), || smooth_normals(animal));
        let site = |vertex: usize| {
            let point = animal.surface.web.of_vertex[vertex] as usize;
            let mut site = frame.site(positions[vertex], squared[vertex].z, normals[point], &pulls, vertex);
            head.iter().for_each(|head| add_outgrowth(&mut site, head, point, positions[vertex]));
            site
        };
        let mut sites: Vec<Site> = (0..positions.len()).into_par_iter().map(site).collect();
        head.iter().flat_map(|head| &head.face.eyeballs).for_each(|&vertex| sites[vertex as usize].eyeball = 1.0);

        let tail = weighted_mean(weighted(&|vertex| pulls.tail[vertex])).map(|middle| middle - frame.tail_root);
        let lie = |zone: Zone| match zone {
            Zone::Trunk => (frame.trunk.axes[0] + 0.3 * frame.trunk.axes[2]).normalize(),
            Zone::Neck => frame.neck.axes[0],
            Zone::Head => head.map_or(Vec3::x(), |head| head.skull.forward),
            Zone::Ears | Zone::Legs => Vec3::z(),
            Zone::Tail => unit_or(tail.unwrap_or_default(), Vec3::x()),
            Zone::Wings => Vec3::x(),
        };
        Self { sites, lies: Zone::ALL.map(lie), girth: frame.trunk.spread.yz().norm() }
    }
}

type Weighted<'a> = &'a dyn Fn(&dyn Fn(usize) -> f32) -> Vec<(Vec3, f32)>;

impl<'a> Frame<'a> {
    fn measure(animal: &PlacedMesh, body: &Body, head: Option<&'a Head>, pulls: &Pulls, weighted: Weighted) -> Self {
        let positions = &animal.positions;
        let joint = |role: Role| body.root_of(role).map(|joint| body.found_pivots()[joint]);
        let trunk = match body.four_legs() {
            // The shoulders and the thighs are the trunk's too, though they follow the legs.
            Some(legs) if body.plan != Plan::Hopping => {
                let upper = |vertex: usize| pulls.legs[vertex] * f32::from(positions[vertex].z > legs.belly);
                Tube::fit(&weighted(&|vertex| pulls.trunk(vertex) + upper(vertex)), Vec3::x())
            }
            _ => {
                let points = weighted(&|vertex| pulls.trunk(vertex));
                Tube::fit(&points, long_axis(&points, head.and(joint(Role::Head))))
            }
        };
        let in_neck = |vertex: usize| {
            let is_grown =
                |head: &Head| head.outgrowths.owners[animal.surface.web.of_vertex[vertex] as usize].is_some();
            pulls.neck[vertex]
                * head.map_or(1.0, |head| if is_grown(head) { 0.0 } else { 1.0 - head.share(positions[vertex]) })
        };
        let collar = weighted(&|vertex| pulls.neck[vertex] * (1.0 - pulls.neck[vertex]));
        let base = weighted_mean(collar).unwrap_or(trunk.centre);
        let neck = Tube::fit(&weighted(&in_neck), head.map_or(Vec3::x(), |head| head.skull.centre - base));

        let tail_root = joint(Role::Tail).unwrap_or(trunk.centre);
        let tail = (0..positions.len()).filter(|&vertex| pulls.tail[vertex] > 0.5);
        let tail_length = largest(tail.map(|vertex| (positions[vertex] - tail_root).norm())).max(animal.surface.step);
        let leg_top = match (body.four_legs(), body.two_legs()) {
            (Some(legs), _) => {
                let half_depth = (legs.back - legs.belly) / 2.0;
                let belly = legs.belly.max(0.25 * legs.back);
                (belly + LEG_TOP.0 * half_depth, (belly + LEG_TOP.1 * half_depth).max(0.5 * belly))
            }
            (None, Some(pair)) => {
                let hock = body.found_pivots()[pair.each[0].lower].z;
                let underside = (0..positions.len()).filter(|&vertex| pulls.trunk(vertex) > 0.9);
                let top =
                    smallest(underside.map(|vertex| positions[vertex].z)).clamp(0.6 * hock.abs(), 1.3 * hock.abs());
                (top, 0.85 * top)
            }
            (None, None) => (PAWS * body.back.0, 0.5 * PAWS * body.back.0),
        };
        // Folded wings do not reach it, and so show no tips.
        let half_span = (animal.bounds.size().xy().max() / 2.0).max(animal.surface.step);
        let sits_on_its_legs = matches!(body.plan, Plan::Crouching { .. } | Plan::Sitting);
        Self { head, trunk, neck, tail_root, tail_length, leg_top, sits_on_its_legs, half_span }
    }

    /// `height` is the vertex's when the animal stands square.
    fn site(&self, point: Vec3, height: f32, normal: Vec3, pulls: &Pulls, vertex: usize) -> Site {
        let mut site = Site { normal, ..Site::default() };
        let mut set = |zone: Zone, share: f32, place: Vec2| {
            (site.shares[zone as usize], site.places[zone as usize]) = (share, place);
        };
        let aside = point.y - self.trunk.centre.y;
        let outward = normal.y * aside.signum();
        let leg_pull = if self.sits_on_its_legs { pulls.trunk(vertex) } else { pulls.legs[vertex] };
        let leg = smoothstep(leg_pull, 0.1, 0.6) * smoothstep(height, self.leg_top.0, self.leg_top.1);
        set(Zone::Legs, leg, Vec2::new(1.0 - height / self.leg_top.0.max(1e-6), 0.5 - 0.5 * outward));

        let fore = pulls.neck[vertex] * (1.0 - leg);
        let head = self.head.map_or(0.0, |head| head.share(point) * smoothstep(fore, 0.1, 0.6));
        set(Zone::Head, head, Vec2::zeros());
        let neck = fore * (1.0 - head);
        set(Zone::Neck, neck, self.neck.place(point, normal));

        let left = (1.0 - leg - head - neck).max(0.0);
        let way = unit_or(point - self.tail_root, -Vec3::x());
        let over = unit_or(Vec3::y().cross(&way), Vec3::z());
        let along = (point - self.tail_root).norm() / self.tail_length;
        let tail = pulls.tail[vertex].min(left);
        set(Zone::Tail, tail, Vec2::new(along, 0.5 - 0.5 * normal.dot(&over)));
        let wing = pulls.wings[vertex].min(left - tail);
        set(Zone::Wings, wing, Vec2::new(aside.abs() / self.half_span, 0.5 - 0.5 * normal.dot(&self.trunk.axes[2])));

        let mut on_trunk = self.trunk.place(point, normal);
        let thigh = smoothstep(pulls.legs[vertex], 0.1, 0.6) * smoothstep(outward, -0.5, 0.1);
        on_trunk.y -= thigh * (on_trunk.y - THIGH).max(0.0);
        set(Zone::Trunk, left - tail - wing, on_trunk);
        site
    }
}

fn add_outgrowth(site: &mut Site, head: &Head, point: usize, position: Vec3) {
    site.clearance = head.outgrowths.clearances[point];
    let Some(own) = head.outgrowths.owners[point].map(|owner| &head.outgrowths.each[owner]) else { return };
    site.horn = f32::from(own.kind == Kind::Horn);
    let (zone, share) = match own.kind {
        Kind::Ear => (Zone::Ears, ramp(site.clearance, ROOT, 3.0 * ROOT)),
        Kind::Horn => (Zone::Head, 1.0),
    };
    site.shares = site.shares.map(|other| other * (1.0 - share));
    site.shares[zone as usize] += share;
    // An ear opens forward and outward.
    let opening = (Vec3::x() + 0.5 * head.skull.right * head.skull.local(position).y.signum()).normalize();
    let along = (position - own.root).norm() / own.length.max(1e-6);
    site.places[Zone::Ears as usize] = Vec2::new(along, 0.5 + 0.5 * site.normal.dot(&opening));
}

/// The way in which `points` spread most, seen from the side.
fn long_axis(points: &[(Vec3, f32)], head: Option<Vec3>) -> Vec3 {
    let centre = weighted_mean(points.iter().copied()).unwrap_or_default();
    let products = |offset: Vec3| Vec3::new(offset.x * offset.x, offset.x * offset.z, offset.z * offset.z);
    let own =
        weighted_mean(points.iter().map(|&(point, weight)| (products(point - centre), weight))).unwrap_or_default();
    let toward = head.map_or(Vec3::x(), |head| unit_or(head - centre, Vec3::x()));
    let moments = own + products(toward) * TOWARD_HEAD * (own.x + own.z);
    let (sine, cosine) = libm::sincosf(0.5 * libm::atan2f(2.0 * moments.y, moments.x - moments.z));
    let axis = Vec3::new(cosine, 0.0, sine);
    axis * axis.dot(&toward).signum()
}

fn vertex_areas(animal: &PlacedMesh) -> Vec<f32> {
    let mut areas = vec![0.0; animal.positions.len()];
    for &triangle in &animal.mesh.triangles {
        let area = area_vector(corners(&animal.positions, triangle)).norm();
        triangle.iter().for_each(|&vertex| areas[vertex as usize] += area);
    }
    areas
}

/// For each point of the surface that is a vertex.
fn smooth_normals(animal: &PlacedMesh) -> Vec<Vec3> {
    let (points, triangles) = (&animal.surface.points, &animal.surface.web.triangles);
    let gathered = |of: &dyn Fn(crate::math::Triangle) -> Vec3| {
        let mut sums = vec![Vec3::zeros(); points.len()];
        for &triangle in triangles {
            let normal = of(triangle);
            triangle.iter().for_each(|&point| sums[point as usize] += normal);
        }
        sums.into_iter().map(|sum| unit_or(sum, Vec3::z())).collect::<Vec<_>>()
    };
    let mut normals = gathered(&|triangle| -area_vector(corners(points, triangle)));
    // A coarse mesh has no tufts, and its legs would be smoothed away.
    for _ in 0..(triangles.len() / 4000).min(SMOOTHINGS) {
        normals = gathered(&|triangle| corners(&normals, triangle).iter().sum());
    }
    normals
}
