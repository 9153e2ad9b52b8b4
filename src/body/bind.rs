//! Binds the skin to the skeleton: with the artist's weights wherever they serve, and with our own elsewhere.
//!
//! The body is a trunk and six limbs: four legs, the neck and the tail. A vertex has a share in each limb, and along
//! a limb each joint takes over a share from the one before.

use super::artist::Artist;
use super::found::Layout;
use super::seams;
use super::square::Flattening;
use crate::anatomy::landmarks::Landmarks;
use crate::anatomy::limbs::Limb;
use crate::anatomy::raised::is_raised;
use crate::anatomy::regions::{self, Regions};
use crate::anatomy::torso::Torso;
use crate::anatomy::{is_front, partner};
use crate::lists::min_by_key;
use crate::math::{Bounds, Vec3, smoothstep, unit_or};
use crate::orient::PlacedMesh;
use crate::skeleton::skin::{Blending, Skin};
use crate::skeleton::{JointId, Pivots, carry};
use crate::units::Centimetres;

const LIMBS: usize = 6;
const NECK: usize = 4;
const TAIL: usize = 5;
const LINKS: usize = 5;
/// Half the length over which the trunk bends at a joint, as a share of the way from the hips to the shoulders.
const TRUNK_BLEND: f32 = 0.24;
/// Half the length over which a leg bends at the shoulder, the elbow and the wrist, in leg heights. A thick leg needs
/// more: as many times its radius.
const LEG_BLENDS: [f32; 3] = [0.16, 0.12, 0.07];
const BLEND_PER_RADIUS: f32 = 1.3;
const LONGEST_BLEND: f32 = 0.3;
/// How much lower a point counts for lying ahead of the ankle, so that the top of a long paw goes with its sole.
const INSTEP: f32 = 0.7;
/// The artist's weights may give a joint this many times the share that the shape gives it. Broader ones suit only the
/// artist's own small steps, and would drag the belly along in ours.
const MOST_PULL: f32 = 2.5;
/// A bone lies at a joint within this many leg heights.
const AT_JOINT: f32 = 0.005;
/// A bone is in a limb if the shape says so of this much of its skin, or of this much and it hangs from that limb.
const MOSTLY: f32 = 0.6;
const PARTLY: f32 = 0.1;
/// The artist's weights serve a limb if they agree with the shape on this much of its far end.
const AGREEMENT: f32 = 0.85;
/// And if this much of what they move is in that limb.
const CONFINED: [f32; LIMBS] = [0.46, 0.46, 0.46, 0.46, 0.7, 0.0];
/// Nor do they serve a leg if, at this many places, they differ by this much across a seam. It would gape.
const GAPING: (usize, f32) = (4, 0.25);
/// What the artist gives this much to the tail is no leg.
const SURELY_TAIL: f32 = 0.9;
/// A smaller weight is none.
const FAINT: f32 = 0.002;

/// For each limb and link, how much a vertex follows that link or those beyond it.
type Shares = [[f32; LINKS]; LIMBS];

/// What the shape alone says of each vertex.
pub struct Own<'a> {
    animal: &'a PlacedMesh,
    joints: &'a Landmarks,
    layout: &'a Layout,
    regions: Regions,
    /// Each limb's joints.
    chains: [Vec<JointId>; LIMBS],
    /// For each leg's three hinges: the way down, divided by half the length of the bend.
    downs: [[Vec3; 3]; 4],
    flattenings: [Flattening; 4],
    paw_ramp: [Centimetres; 2],
    has_shell: bool,
}

impl<'a> Own<'a> {
    /// `limbs` lie on the animal's surface.
    pub fn new(
        animal: &'a PlacedMesh,
        joints: &'a Landmarks,
        layout: &'a Layout,
        torso: &Torso,
        limbs: &[Limb],
        flattenings: [Flattening; 4],
        paw_ramp: [Centimetres; 2],
    ) -> Self {
        let (surface, regions) = (&animal.surface, regions::find(&animal.surface, joints, torso, limbs));
        let downs = [0, 1, 2, 3].map(|leg| {
            let chain = joints.legs[leg].chain();
            // A level cut through a raised leg may run along it.
            let upright = if is_raised(&joints.legs[leg], &joints.legs[partner(leg)]) { partner(leg) } else { leg };
            let (standing, height) = (joints.legs[upright].chain(), joints.legs[upright].height());
            let is_own = |point: &usize| regions.leg[*point].is_some_and(|pull| pull.0 == upright && pull.1 > 0.5);
            let own: Vec<Vec3> = surface.all().filter(is_own).map(|point| surface.points[point]).collect();
            // From front to back, which is the way that it bends.
            let radius = |joint: Vec3| {
                Bounds::of(own.iter().copied().filter(|point| (point.z - joint.z).abs() < surface.step)).size().x / 2.0
            };
            [1, 2, 3].map(|link| {
                let [above, below] = [link, link + 1].map(|end| unit_or(chain[end] - chain[end - 1], -Vec3::z()));
                unit_or(above + below - Vec3::z(), -Vec3::z())
                    / (LEG_BLENDS[link - 1] * height)
                        .max((BLEND_PER_RADIUS * radius(standing[link])).min(LONGEST_BLEND * height))
            })
        });
        let [a, b, c, d] = layout.legs.map(|leg| leg.to_vec());
        let chains = [a, b, c, d, layout.neck.iter().copied().chain(layout.jaw).collect(), layout.tail.to_vec()];
        Self { animal, joints, layout, regions, chains, downs, flattenings, paw_ramp, has_shell: torso.shell.is_some() }
    }

    /// How much a point that is wholly in `limb` follows each link or those beyond.
    fn along(&self, limb: usize, vertex: usize) -> [f32; LINKS] {
        let (point, position) = (self.animal.surface.web.of_vertex[vertex] as usize, self.animal.positions[vertex]);
        let relative = |shares: &[f32]| {
            std::array::from_fn(|link| shares.get(link).map_or(0.0, |share| share / shares[0].max(1e-6)))
        };
        let mut along: [f32; LINKS] = match limb {
            NECK => relative(&self.regions.neck[point]),
            TAIL => relative(&self.regions.tail[point]),
            leg => {
                let (joints, [high, low]) = (&self.joints.legs[leg], self.paw_ramp);
                let past = |link: usize| {
                    smoothstep((position - joints.chain()[link]).dot(&self.downs[leg][link - 1]), -1.0, 1.0)
                };
                let flattening = &self.flattenings[leg];
                let [mut place, ankle] = [position, joints.foot].map(|point| carry(&flattening.by, point));
                place.z = flattening.level(position) + flattening.by.translation.z;
                let level = place.z
                    - INSTEP
                        * (place.x - ankle.x - 0.4 * ankle.z).min(ankle.z).max(0.0)
                        * smoothstep(place.z, 2.0 * ankle.z, ankle.z);
                let upper = if is_front(leg) { past(1) } else { 1.0 };
                [1.0, upper, past(2), past(3), smoothstep(level, high.0, low.0)]
            }
        };
        if let (NECK, Some(jaw)) = (limb, self.joints.jaw) {
            // Ahead of the hinge, and under the line from there to just below the nose.
            let muzzle = self.joints.nose - jaw;
            let [ahead, under] = [muzzle, Vec3::y().cross(&muzzle)]
                .map(|axis| (position - jaw).dot(&axis) / muzzle.norm_squared().max(1e-9));
            along[4] = smoothstep(ahead, -0.1, 0.2) * smoothstep(under / ahead.max(0.3), 0.08, 0.2);
        }
        along[0] = 1.0;
        (1..LINKS).for_each(|link| along[link] = along[link].min(along[link - 1]));
        along
    }

    fn shares(&self, vertex: usize) -> Shares {
        let point = self.animal.surface.web.of_vertex[vertex] as usize;
        let ((leg, pull), neck) = (self.regions.leg[point].unwrap_or_default(), self.regions.neck[point]);
        // A head held low may lie beside a leg, but it must stay rigid.
        let pull = if pull < 1.0 { pull * (1.0 - neck[3]) } else { pull };
        let mut totals = [0.0; LIMBS];
        totals[leg] = pull;
        totals[NECK] = (1.0 - pull) * neck[0];
        totals[TAIL] = (1.0 - pull) * (1.0 - neck[0]) * self.regions.tail[point][0];
        std::array::from_fn(|limb| {
            if totals[limb] > 0.0 { self.along(limb, vertex).map(|share| share * totals[limb]) } else { [0.0; LINKS] }
        })
    }

    /// The weights of a vertex with these shares in the limbs. The trunk gets the rest.
    fn weights(&self, vertex: usize, shares: &Shares) -> Vec<(JointId, f32)> {
        let (x, stations) = (self.animal.positions[vertex].x, self.joints.trunk);
        let blend = TRUNK_BLEND * (self.joints.legs[0].upper.x - self.joints.legs[2].upper.x);
        let past = |i: usize| smoothstep((x - stations[i].x) * if i < 2 { 1.0 } else { -1.0 }, -blend, blend);
        let [chest, spine, loin, pelvis] = if self.has_shell { [0.0; 4] } else { [0, 1, 2, 3].map(past) };
        let left = 1.0 - shares.iter().map(|limb| limb[0]).sum::<f32>();
        let trunk = [chest, spine - chest, loin - pelvis, pelvis, 1.0 - spine - loin].map(|share| share * left);
        let mut weights: Vec<(JointId, f32)> =
            self.layout.trunk.into_iter().chain([self.layout.root]).zip(trunk).collect();
        for (chain, shares) in self.chains.iter().zip(shares).filter(|(_, shares)| shares[0] > 0.0) {
            let beyond = |link: usize| if link + 1 < chain.len() { shares[link + 1] } else { 0.0 };
            weights.extend(chain.iter().enumerate().map(|(link, &joint)| (joint, shares[link] - beyond(link))));
        }
        weights.retain(|weight| weight.1 > FAINT);
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f32 = weights.iter().map(|weight| weight.1).sum();
        weights.iter_mut().for_each(|weight| weight.1 /= total);
        weights
    }
}

/// The artist's bones, each given to a link of a limb or to the trunk.
struct Assignment<'a> {
    artist: &'a Artist,
    places: Vec<Option<(usize, usize)>>,
    /// The links at which the artist has a joint. Between them, the skin is handed on in our own way.
    jointed: [[bool; LINKS]; LIMBS],
    serves: [bool; LIMBS],
}

impl<'a> Assignment<'a> {
    fn new(own: &Own, shares: &[Shares], artist: &'a Artist, pivots: &Pivots, moved: [bool; 4]) -> Self {
        let mut means = vec![Shares::default(); artist.bones.len()];
        for (vertex, shares) in shares.iter().enumerate() {
            for (bone, weight) in artist.weights(own.animal, vertex) {
                let weight = weight * artist.area_of(vertex) / artist.bones[bone].area;
                means[bone]
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(shares.as_flattened())
                    .for_each(|(mean, share)| *mean += share * weight);
            }
        }
        let near = AT_JOINT * own.joints.legs[0].height();
        let mut assignment = Self { artist, places: Vec::new(), jointed: Default::default(), serves: [false; LIMBS] };
        for (bone, means) in artist.bones.iter().zip(&means) {
            let inherited = bone.parent.and_then(|parent| assignment.places[parent]);
            // The shape often misses a tail, but a spine that starts at its root leads forward.
            let is_in = |limb: usize| {
                if limb == TAIL { bone.centre.x < own.joints.legs[2].upper.x } else { means[limb][0] > PARTLY }
            };
            let at_joint = |limb: usize| {
                let links = (0..own.chains[limb].len())
                    .filter(move |&link| (pivots[own.chains[limb][link]] - bone.origin).norm() < near);
                links.map(move |link| (limb, link)).filter(move |_| is_in(limb))
            };
            let joints: Vec<(usize, usize)> = (0..LIMBS).flat_map(at_joint).collect();
            joints.iter().for_each(|&(limb, link)| assignment.jointed[limb][link] = true);
            let likeliest = min_by_key(0..LIMBS, |&limb| -means[limb][0]).filter(|&limb| means[limb][0] > MOSTLY);
            let hangs_from = inherited.map(|place| place.0).filter(|&limb| limb == NECK || is_in(limb));
            let by_skin = |limb: usize| {
                // Only what hangs from the jaw is jaw.
                let links = if limb == NECK { 4 } else { own.chains[limb].len() };
                let link = (0..links).rfind(|&link| means[limb][link] > 0.5 * means[limb][0]).unwrap_or(0);
                (limb, link.max(inherited.filter(|place| place.0 == limb).map_or(0, |place| place.1)))
            };
            assignment.places.push(joints.last().copied().or(hangs_from.or(likeliest).map(by_skin)));
        }
        let gaping = assignment.gaping(own, shares);
        let serves = |limb: usize| {
            let last = if limb == TAIL { 1 } else { 3 };
            let (mut agreed, mut all) = (0.0, 0.0);
            for vertex in (0..shares.len()).filter(|&vertex| shares[vertex][limb][last] > 0.9) {
                let area = artist.area_of(vertex);
                (agreed, all) = (agreed + area * assignment.pull(own, vertex, limb), all + area);
            }
            let bones =
                || (0..means.len()).filter(|&bone| assignment.places[bone].is_some_and(|place| place.0 == limb));
            let within = bones().map(|bone| artist.bones[bone].area * means[bone][limb][0]).sum::<f32>();
            agreed >= AGREEMENT * all
                && (limb >= NECK || !moved[limb] && gaping[limb] < GAPING.0)
                && within >= CONFINED[limb] * bones().map(|bone| artist.bones[bone].area).sum::<f32>()
        };
        let serves: [bool; LIMBS] = std::array::from_fn(serves);
        // A pair of legs bends alike.
        Self {
            serves: std::array::from_fn(|limb| serves[limb] && (limb >= NECK || serves[partner(limb)])),
            ..assignment
        }
    }

    /// How much of `vertex` the artist gives to the bones of `limb`.
    fn pull(&self, own: &Own, vertex: usize, limb: usize) -> f32 {
        let weights = self.artist.weights(own.animal, vertex);
        weights.filter(|weight| self.places[weight.0].is_some_and(|place| place.0 == limb)).map(|weight| weight.1).sum()
    }

    /// For each leg, at how many places the artist's weights pull a seam open that the shape's keep shut.
    fn gaping(&self, own: &Own, by_shape: &[Shares]) -> [usize; 4] {
        let surface = &own.animal.surface;
        let mut vertex_at = vec![0; surface.points.len()];
        surface.web.of_vertex.iter().enumerate().for_each(|(vertex, &point)| vertex_at[point as usize] = vertex);
        let seams = seams::facing(&surface.points, &surface.web.triangles);
        [0, 1, 2, 3].map(|leg| {
            let pull = |vertex: usize| self.pull(own, vertex, leg);
            let gapes = |&[a, b]: &[usize; 2]| {
                (pull(a) - pull(b)).abs() - (by_shape[a][leg][0] - by_shape[b][leg][0]).abs() > GAPING.1
            };
            seams.iter().map(|pair| pair.map(|point| vertex_at[point])).filter(gapes).count()
        })
    }

    fn shares(&self, own: &Own, vertex: usize, by_shape: &Shares) -> Shares {
        let mut beyond = Shares::default();
        for (bone, weight) in self.artist.weights(own.animal, vertex) {
            if let Some((limb, link)) = self.places[bone].filter(|place| self.serves[place.0]) {
                beyond[limb][..=link].iter_mut().for_each(|share| *share += weight);
            }
        }
        let left = 1.0 - (0..LIMBS).filter(|&limb| !self.serves[limb]).map(|limb| by_shape[limb][0]).sum::<f32>();
        let limb = |limb: usize| {
            let mut shares = beyond[limb];
            if shares[0] > 0.0 {
                let along = own.along(limb, vertex);
                for link in (1..LINKS).filter(|&link| !self.jointed[limb][link]) {
                    let next =
                        (link + 1..LINKS).find(|&next| self.jointed[limb][next]).map_or(0.0, |next| shares[next]);
                    shares[link] = next + (shares[link - 1] - next) * along[link] / along[link - 1].max(1e-6);
                }
            }
            let mut above = left;
            for (link, share) in shares.iter_mut().enumerate() {
                // The shape knows little of a jaw or a toe.
                let most = if link + 1 < LINKS { MOST_PULL * by_shape[limb][link] } else { 1.0 };
                above = (*share * left).min(most).min(above);
                *share = above;
            }
            if self.serves[limb] { shares } else { by_shape[limb] }
        };
        std::array::from_fn(limb)
    }
}

/// A tail that hangs against the hind legs looks like a part of them, but its artist, whose `pulls` on each vertex these
/// are, knows better. Tells whether that changed any of the shares `by_shape`.
fn free_tail(by_shape: &mut [Shares], pulls: &[f32]) -> bool {
    let is_taken = |(shares, &pull): (&Shares, &f32)| shares[2][0] + shares[3][0] > MOSTLY && pull > SURELY_TAIL;
    if !by_shape.iter().zip(pulls).any(is_taken) {
        return false;
    }
    for (shares, &pull) in by_shape.iter_mut().zip(pulls) {
        shares.as_flattened_mut().iter_mut().for_each(|share| *share *= 1.0 - pull);
        shares[TAIL] = [pull; LINKS];
    }
    true
}

/// The skin, and whether it is the artist's on the neck and every leg. It is not on the legs whose joints were `moved`.
pub fn skin(own: &Own, artist: Option<&Artist>, pivots: &Pivots, moved: [bool; 4]) -> (Skin, bool) {
    let (mut skin, vertices) =
        (Skin { blending: Blending::DualQuaternion, ..Skin::default() }, 0..own.animal.positions.len());
    let Some(artist) = artist else {
        vertices.for_each(|vertex| skin.weights.push(own.weights(vertex, &own.shares(vertex))));
        return (skin, false);
    };
    let mut by_shape: Vec<Shares> = vertices.clone().map(|vertex| own.shares(vertex)).collect();
    let mut assignment = Assignment::new(own, &by_shape, artist, pivots, moved);
    let tail_pulls = Vec::from_iter(vertices.clone().map(|vertex| assignment.pull(own, vertex, TAIL)));
    if free_tail(&mut by_shape, &tail_pulls) {
        assignment = Assignment::new(own, &by_shape, artist, pivots, moved);
    }
    vertices
        .for_each(|vertex| skin.weights.push(own.weights(vertex, &assignment.shares(own, vertex, &by_shape[vertex]))));
    (skin, !assignment.serves[..TAIL].contains(&false))
}

#[test]
fn skin_that_the_artist_gives_to_the_tail_is_taken_from_a_hind_leg() {
    let wholly_in = |limb: usize| -> Shares { std::array::from_fn(|other| [f32::from(other == limb); LINKS]) };
    let mut by_shape = [wholly_in(2); 2];
    assert!(!free_tail(&mut by_shape, &[0.5, 0.0]) && by_shape == [wholly_in(2); 2]);
    assert!(free_tail(&mut by_shape, &[1.0, 0.0]) && by_shape == [wholly_in(TAIL), wholly_in(2)]);
}
