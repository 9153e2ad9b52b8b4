//! Turns the head to face ahead, and raises or lowers it if no standing animal would carry it so.

use super::rig::Rig;
use super::{Natural, ahead, elevation};
use crate::anatomy::figure::{Figure, Rings};
use crate::anatomy::mirror::{Mirror, Plane};
use crate::lists::{min_by_key, quantile};
use crate::math::{Quat, Rigid, Vec3, bone, least_turn, pitch, pitch_of, ramp, smoothstep, unit_or, weighted_mean};
use crate::mesh::surface::{Point, Surface};
use crate::skeleton::carry;

/// A head is no longer than so many trunk radii, and than this share of the way from the nose to the shoulders.
const LONGEST_HEAD: (f32, f32) = (2.2, 0.58);
/// It is lengthened to take in what grows from it, but not past this share of the way.
const FARTHEST_EAR: f32 = 0.72;
/// In trunk radii: what stands out farther than this is an ear or a horn.
const SHORTEST_EAR: f32 = 0.5;
/// In trunk radii: a nose is no farther from the middle of the face.
const OFF_CENTRE: f32 = 0.2;
/// A sine, and a radius over its distance from the tip: what points up more steeply is a muzzle only if it is slender.
const RAISED: f32 = 0.6;
const SLENDER: f32 = 0.65;
/// In trunk radii: a head is turned if its two mirror images, in its own plane and the body's, are this far apart.
const TURNED: f32 = 0.2;
/// In trunk radii: what is thinner than the first, so far from its tip as the second, is an elephant's trunk.
const PROBOSCIS: (f32, f32) = (0.3, 1.2);
/// In misfit: how much better a turned head must match its mirror image, and what a right angle of turn costs.
const CLEARLY_BETTER: f32 = 0.02;
const RIGHT_ANGLE: f32 = 0.2;
/// Its misfit must also be under this share of a straight head's. A shaggy head fits no plane well.
const LESS_MISFIT: f32 = 0.8;
/// From the middle of the chest to the back of the head: on a neck as short as a pig's, and on one as long as a deer's.
const SHORT_NECK: Natural = Natural::new(-32.0, 8.0, 75.0);
const LONG_NECK: Natural = Natural::new(8.0, 47.0, 88.0);
/// The lengths of those two, in trunk radii.
const NECK_LENGTHS: (f32, f32) = (0.95, 1.6);
/// From the back of the head to the nose.
const HEAD: Natural = Natural::new(-55.0, -13.0, 38.0);

pub struct Neck<'a> {
    figure: &'a Figure,
    stations: Vec<f32>,
    /// Its base, its middle and the back of the head, and how far each is from the nose.
    pub joints: [Vec3; 3],
    from_nose: [f32; 3],
    pub nose: Vec3,
    /// The head's mirror plane, with its normal to the right.
    plane: Plane,
    is_turned: bool,
    has_proboscis: bool,
    /// A flat face has no tip that would tell its plane better than the crown does.
    keeps_nose: bool,
    /// The node of the `nose`.
    pub tip: Point,
    /// Whether the figure's nose looks like one, and not like a horn, an ear or a brow.
    pub is_muzzle: bool,
}

impl<'a> Neck<'a> {
    /// `base` lies in the chest, whose mirror plane is `body`, and is `length` from the nose along the skin.
    pub fn new(figure: &'a Figure, stations: Vec<f32>, base: Vec3, length: f32, body: Plane) -> Self {
        let (graph, radius) = (&figure.graph, figure.radius);
        let stands_out = |node: Point| figure.from_nose[node] - stations[node] > SHORTEST_EAR * radius;
        let ears = graph
            .all()
            .filter(|&node| stands_out(node) && stations[node] < FARTHEST_EAR * length && !figure.is_leg(node));
        let skull = (LONGEST_HEAD.0 * radius).min(LONGEST_HEAD.1 * length);
        let skull = skull.max(quantile(ears.map(|node| stations[node]), 0.9) + graph.step / 2.0);
        let from_nose = [length, (length + skull) / 2.0, skull];

        let on_neck = |node: Point| figure.from_nose[node] - stations[node] < graph.step && !figure.is_leg(node);
        let rings = Rings::new(graph, &figure.from_nose, on_neck);
        let tip = graph.points[figure.nose];
        let back = rings.at(skull).map_or(base.lerp(&tip, 0.5), |ring| ring.centre);
        let middle = rings.at(from_nose[1]).map_or(base.lerp(&back, 0.5), |ring| ring.centre);

        let head = figure.points_of(|node| stations[node] <= skull && !figure.is_leg(node));
        let mirror = Mirror::within(&figure.surface, &head, &figure.points_of(|node| stations[node] <= length));
        let is_pointed = rings.at(skull / 2.0).is_some_and(|ring| ring.radius < SLENDER * skull / 2.0);
        let toward_tip = unit_or(tip - back, Vec3::x());
        let is_crown = !is_pointed && toward_tip.z >= RAISED;
        let flat_face = is_crown.then(|| flat_face(&figure.surface, &head, mirror.centre)).flatten();
        let face = flat_face.unwrap_or(toward_tip);
        let carried = least_turn(unit_or(body.foot(tip) - body.foot(base), face), face) * body.normal;
        // A face that points straight down does not tell which way is level.
        let level = unit_or(Vec3::z().cross(&face) + carried * face.z * face.z, carried);
        let off_nose = |plane: Plane| plane.offset(tip).abs() / radius;
        let is_square = mirror.misfit(body) < CLEARLY_BETTER;
        let plane = if is_square { body } else { head_plane(&mirror, [carried, level], face, off_nose) };
        // Where the tip is no nose, the head is taken to have turned the shorter way.
        let plane = if off_nose(plane) > 2.0 * OFF_CENTRE { plane.facing(body.normal) } else { plane };
        let strays = head
            .iter()
            .map(|&point| figure.surface.points[point])
            .map(|at| (plane.reflect(at) - body.reflect(at)).norm());
        let gain = LESS_MISFIT * mirror.misfit(body) - mirror.misfit(plane);
        let is_turned = quantile(strays, 0.8) > TURNED * radius && gain > CLEARLY_BETTER;
        let plane = if gain > CLEARLY_BETTER { plane } else { body };

        // The labelled tip may be a whisker, a horn or an ear.
        let is_central = plane.offset(tip).abs() < (OFF_CENTRE * radius).max(graph.step);
        let is_muzzle = is_central && !is_crown;
        let in_plane = face - plane.normal * face.dot(&plane.normal);
        let lead = if is_muzzle { face } else { in_plane.xy().push(face.z.min(0.0)) };
        let onward = unit_or(lead + plane.normal.cross(&Vec3::z()) * (1.0 + face.z.min(0.0)), face);
        let nodes = graph.all().filter(|&node| stations[node] <= skull && !figure.is_leg(node));
        let reach =
            |&node: &Point| 2.0 * plane.offset(graph.points[node]).abs() - (graph.points[node] - back).dot(&onward);
        let tip = min_by_key(nodes, reach).unwrap_or(figure.nose);
        let keeps_nose = is_turned && flat_face.is_some();
        let has_proboscis = rings.at(PROBOSCIS.1 * radius).is_some_and(|ring| ring.radius < PROBOSCIS.0 * radius);
        let (joints, nose) = ([base, middle, plane.foot(back)], plane.foot(graph.points[tip]));
        Self { figure, stations, joints, from_nose, nose, tip, plane, is_turned, has_proboscis, keeps_nose, is_muzzle }
    }

    /// Whether the figure's nose is well away from the one that the head's symmetry suggests.
    pub fn finds_another_nose(&self) -> bool {
        self.figure.from_nose[self.tip] > SHORTEST_EAR * self.figure.radius && !self.has_proboscis && !self.keeps_nose
    }

    /// How much a node belongs to the head.
    pub fn head_share(&self, node: Point) -> f32 {
        smoothstep(self.stations[node], self.from_nose[1], self.from_nose[2])
    }

    pub fn is_turned(&self) -> bool {
        self.is_turned
    }

    pub fn degrees_turned(&self) -> f32 {
        super::degrees_between(self.plane.normal, Vec3::y())
    }

    fn natural(&self) -> Natural {
        let length = (self.joints[1] - self.joints[0]).norm() + (self.joints[2] - self.joints[1]).norm();
        SHORT_NECK.blend(LONG_NECK, ramp(length / self.figure.radius, NECK_LENGTHS.0, NECK_LENGTHS.1))
    }

    /// What takes the head's plane to the body's, once the chest has made this `turn`.
    fn facing(&self, turn: Quat) -> Quat {
        let normal = turn * self.plane.normal;
        let yaw = least_turn(unit_or(normal.xy().push(0.0), Vec3::y()), Vec3::y());
        least_turn(yaw * normal, Vec3::y()) * yaw * turn
    }

    fn head_elevation(&self, turn: Quat) -> f32 {
        -pitch_of(self.facing(turn) * (self.nose - self.joints[2]))
    }

    /// Whether a standing animal might carry its head so, once the chest has made this `turn`.
    pub fn is_carried(&self, turn: Quat, is_nose_sure: bool) -> bool {
        let neck = elevation(turn * (self.joints[2] - self.joints[0]));
        self.has_proboscis || self.natural().allows(neck) && (HEAD.allows(self.head_elevation(turn)) || !is_nose_sure)
    }

    /// Straightens the neck on the `chest`. If it is to be `lifted`, it gets the usual carriage too.
    pub fn straighten(&self, rig: &mut Rig, chest: Rigid, lifted: bool) {
        let lifted = lifted && !self.has_proboscis;
        let spans = [0, 1].map(|link| chest.rotation * (self.joints[link + 1] - self.joints[link]));
        let whole = elevation(spans[0] + spans[1]);
        let nod = if lifted { self.head_elevation(chest.rotation) - HEAD.usual() } else { 0.0 };
        let head = pitch(nod) * self.facing(chest.rotation);
        let mut joint = carry(&chest, self.joints[0]);
        let [base, middle, skull] = self.from_nose;
        let start = base + 0.5 * self.figure.radius;
        let ramps = [(start, middle), (start.min(1.5 * middle - 0.5 * skull), (middle + skull) / 2.0)];
        for (link, span) in spans.into_iter().enumerate() {
            // A lifted neck keeps half of its curve.
            let wanted =
                if lifted { self.natural().usual() + (elevation(span) - whole) / 2.0 } else { elevation(span) };
            let way = ahead(wanted);
            let swung = least_turn(span, way) * chest.rotation;
            let turn = twist(head * swung.inverse(), way, (link + 1) as f32 / 3.0) * swung;
            let (from, to) = ramps[link];
            rig.lay(bone(turn, self.joints[link], joint), false, |node| smoothstep(self.stations[node], from, to));
            joint += way * span.norm();
        }
        rig.lay(bone(head, self.joints[2], joint), true, |node| self.head_share(node));
    }
}

/// The way that a head without a muzzle looks, as an owl's does: to the side that has most of its detail, if one has.
fn flat_face(surface: &Surface, head: &[Point], centre: Vec3) -> Option<Vec3> {
    /// With all the detail in one spot, it would be 1.
    const ONE_SIDED: f32 = 0.35;
    let ways =
        head.iter().map(|&point| (unit_or(surface.points[point] - centre, Vec3::zeros()), surface.web.detail[point]));
    weighted_mean(ways)?.xy().push(0.0).try_normalize(ONE_SIDED)
}

/// `likely` are normals that follow from the neck, and `face` is the way that the nose points.
/// `off_nose` is how far a plane passes from the nose, in trunk radii.
fn head_plane(mirror: &Mirror, likely: [Vec3; 2], face: Vec3, off_nose: impl Fn(Plane) -> f32) -> Plane {
    /// A head may be turned any way, so this many upright planes are tried as well.
    const YAWS: usize = 6;
    let expected = likely[0] + likely[1];
    let handicap = |plane: Plane| {
        let unlikeness = 1.0 - likely[0].dot(&plane.normal).abs().max(likely[1].dot(&plane.normal).abs());
        RIGHT_ANGLE * (unlikeness + plane.normal.dot(&face).abs() + ramp(off_nose(plane), OFF_CENTRE, 3.0 * OFF_CENTRE))
    };
    let yaws = (0..YAWS).map(|yaw| libm::sincosf(std::f32::consts::PI * yaw as f32 / YAWS as f32));
    let upright = yaws.map(|(sine, cosine)| Vec3::new(sine, cosine, 0.0));
    let guesses: Vec<Vec3> = mirror.principal_axes().into_iter().chain(likely).chain(upright).collect();
    mirror.best(&guesses, handicap).facing(expected + 0.2 * likely[0])
}

/// A `share` of that part of `turn` which is about `axis`.
fn twist(turn: Quat, axis: Vec3, share: f32) -> Quat {
    let half = libm::atan2f(turn.imag().dot(&axis) * turn.w.signum(), turn.w.abs());
    Quat::from_scaled_axis(axis * 2.0 * half * share)
}

#[test]
fn a_round_head_looks_the_way_of_its_eyes_and_beak_and_a_blank_one_no_way() {
    use crate::body::specimen::{self, Tube};
    let face = |tubes: &[Tube]| {
        let (_, mesh) = specimen::read(&specimen::obj(tubes));
        let surface = Surface::new(&crate::mesh::skinning::positions_of(&mesh.shape.samples), &mesh.triangles);
        flat_face(&surface, &Vec::from_iter(surface.all()), Vec3::zeros())
    };
    let mut tubes = vec![Tube::new(-8.0 * Vec3::z(), 8.0 * Vec3::z(), 10.0, 4)];
    assert_eq!(face(&tubes), None);
    let features = [Vec3::new(-4.0, 9.0, 2.0), Vec3::new(4.0, 9.0, 2.0), Vec3::new(0.0, 10.0, -2.0)];
    tubes.extend(features.map(|at| Tube::new(at, at + 2.0 * Vec3::y(), 1.5, 1)));
    assert!(face(&tubes).is_some_and(|way| way.y > 0.9), "{:?}", face(&tubes));
}
