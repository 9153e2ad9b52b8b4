//! Finds a body's joints among those of the download's own skeleton, by what they move and where they lie.

use crate::anatomy::is_front;
use crate::anatomy::landmarks::{Landmarks, LegLandmarks};
use crate::anatomy::limbs::Limb;
use crate::lists::{min_by_key, number_alike};
use crate::math::{Vec3, area_vector, corners};
use crate::model::{Model, NodeId};
use crate::orient::PlacedMesh;
use crate::words::says;

/// Four legs and something that holds them.
const FEWEST_BONES: usize = 5;
/// How far a joint of the artist's may lie from where the shape suggests, in leg heights, from the blade down.
const LEG_SLACK: [f32; 5] = [0.3, 0.28, 0.22, 0.2, 0.12];
/// In leg heights: a lower joint is a toe, and nearer joints are one.
const LOWEST_ANKLE: f32 = 0.045;
const SHORTEST_SEGMENT: f32 = 0.07;
/// For each step sideways. A flatter bone, such as a collarbone, only carries the leg.
const LEAST_DROP: f32 = 0.5;
/// As shares of the way from the base of the neck to the nose.
const HEAD_SLACK: f32 = 0.4;
const NECK_SLACK: f32 = 0.4;
/// A jaw's share of the head's surface.
const JAW_SHARES: std::ops::Range<f32> = 0.03..0.45;
/// Seen from the back of the skull, no open mouth sets the chin 60 degrees from the nose.
const GAPE_COSINE: f32 = 0.5;

pub struct Bone {
    /// The nearest ancestor that moves any skin. It comes earlier in the list.
    pub parent: Option<usize>,
    pub origin: Vec3,
    /// The area of the skin that it moves, and the middle of that.
    pub area: f32,
    pub centre: Vec3,
    pub name: String,
}

pub struct Artist {
    pub bones: Vec<Bone>,
    /// Indices into `bones`, for those of the mesh.
    of_mesh: Vec<Option<usize>>,
    vertex_areas: Vec<f32>,
}

impl Artist {
    pub fn of(animal: &PlacedMesh, model: &Model) -> Option<Self> {
        let mesh = &animal.mesh;
        let mut vertex_areas = vec![0.0; animal.positions.len()];
        for &triangle in &mesh.triangles {
            let area = area_vector(corners(&animal.positions, triangle)).norm();
            triangle.iter().for_each(|&vertex| vertex_areas[vertex as usize] += area);
        }
        let (numbers, firsts) = number_alike(mesh.bones.iter().map(|bone| bone.0));
        let mut moved = vec![(0.0, Vec3::zeros()); firsts.len()];
        for ((weights, area), position) in mesh.shape.weights.iter().zip(&vertex_areas).zip(&animal.positions) {
            for &(bone, weight) in weights {
                let (total, moment) = &mut moved[numbers[bone as usize] as usize];
                (*total, *moment) = (*total + weight * area, *moment + position * weight * *area);
            }
        }
        let mut used: Vec<(NodeId, usize)> =
            (0..firsts.len()).filter(|&i| moved[i].0 > 0.0).map(|i| (mesh.bones[firsts[i] as usize].0, i)).collect();
        used.sort_unstable();
        let place_of = |node: NodeId| used.binary_search_by_key(&node, |bone| bone.0).ok();
        let bone = |&(node, i): &(NodeId, usize)| {
            let (bind, posed) = (mesh.bones[firsts[i] as usize].1, animal.rest_pose.bones[firsts[i] as usize]);
            Bone {
                parent: std::iter::successors(model.nodes[node].parent, |&up| model.nodes[up].parent)
                    .find_map(place_of),
                origin: posed.point(-(bind.linear.try_inverse().unwrap_or_default() * bind.shift)),
                area: moved[i].0,
                centre: moved[i].1 / moved[i].0,
                name: model.nodes[node].name.clone(),
            }
        };
        let bones: Vec<Bone> = used.iter().map(bone).collect();
        // The parts of a statue are nodes too, but they hang from no other part.
        let is_skeleton = bones.len() >= FEWEST_BONES
            && bones.iter().filter(|bone| bone.parent.is_some()).count() >= FEWEST_BONES - 1;
        is_skeleton.then(|| Self {
            of_mesh: mesh.bones.iter().map(|bone| place_of(bone.0)).collect(),
            bones,
            vertex_areas,
        })
    }

    /// The bones that move a vertex, with their weights.
    pub fn weights<'a>(&'a self, animal: &'a PlacedMesh, vertex: usize) -> impl Iterator<Item = (usize, f32)> + 'a {
        let weights = animal.mesh.shape.weights.of(vertex).iter();
        weights.filter_map(|&(bone, weight)| Some((self.of_mesh[bone as usize]?, weight)))
    }

    pub fn area_of(&self, vertex: usize) -> f32 {
        self.vertex_areas[vertex]
    }

    /// The bone itself, then its ancestors.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    fn descends(&self, bone: usize, from: usize) -> bool {
        self.lineage(bone).any(|up| up == from)
    }

    /// The joints that the shape suggests, each moved to the artist's where there is one for it.
    pub fn snap(&self, found: &Landmarks, animal: &PlacedMesh, limbs: &[Limb]) -> Landmarks {
        let mut snapped = found.clone();
        let owners = self.legs(animal, limbs);
        for (leg, joints) in snapped.legs.iter_mut().enumerate() {
            let own = (0..self.bones.len()).filter(|&bone| owners[bone] == Some(leg));
            *joints = snap_leg(joints, own.map(|bone| self.bones[bone].origin).collect(), leg);
        }
        if let Some(head) = self.head(found, animal, &owners) {
            snapped.neck = self.neck(found, head, &owners);
            let jaw = self.jaw(head, found.nose);
            snapped.jaw = jaw.map(|jaw| self.bones[jaw].origin);
            // With the head turned aside, an ear or a horn lies farthest forward. The chin tells where the muzzle is.
            let skull = snapped.head();
            let is_elsewhere =
                |chin: &Vec3| (chin - skull).normalize().dot(&(found.nose - skull).normalize()) < GAPE_COSINE;
            snapped.nose = jaw.and_then(|jaw| self.tip(jaw, skull, animal)).filter(is_elsewhere).unwrap_or(found.nose);
        }
        snapped.tail = self.tail(found, &owners).unwrap_or(found.tail);
        snapped
    }

    /// The leg of each bone: the one whose free part it mostly moves, or the only one that hangs from it.
    fn legs(&self, animal: &PlacedMesh, limbs: &[Limb]) -> Vec<Option<usize>> {
        let mut limb_at = vec![None; animal.surface.points.len()];
        for (leg, limb) in limbs.iter().enumerate() {
            limb.members.iter().for_each(|&point| limb_at[point] = Some(leg));
        }
        let mut areas = vec![[0.0; 4]; self.bones.len()];
        for (vertex, &point) in animal.surface.web.of_vertex.iter().enumerate() {
            let Some(leg) = limb_at[point as usize] else { continue };
            self.weights(animal, vertex)
                .for_each(|(bone, weight)| areas[bone][leg] += weight * self.vertex_areas[vertex]);
        }
        let mut carried = vec![0u8; self.bones.len()];
        for (bone, areas) in areas.iter().enumerate() {
            for leg in (0..4).filter(|&leg| areas[leg] > 0.5 * self.bones[bone].area) {
                self.lineage(bone).for_each(|up| carried[up] |= 1 << leg);
            }
        }
        carried.iter().map(|legs| legs.is_power_of_two().then(|| legs.trailing_zeros() as usize)).collect()
    }

    fn holds_a_leg(&self, bone: usize, owners: &[Option<usize>]) -> bool {
        (0..self.bones.len()).any(|other| owners[other].is_some() && self.descends(other, bone))
    }

    /// Of the bones that carry the nose: the one named as the head, or else the one that ears and jaw branch from, or
    /// else the nearest to the back of the skull.
    fn head(&self, found: &Landmarks, animal: &PlacedMesh, owners: &[Option<usize>]) -> Option<usize> {
        let nose =
            min_by_key(0..animal.positions.len(), |&vertex| (animal.positions[vertex] - found.nose).norm_squared())?;
        let slack = HEAD_SLACK * (found.nose - found.neck[0]).norm();
        let miss = |&bone: &usize| {
            let Bone { origin, name, .. } = &self.bones[bone];
            let branches = self.bones.iter().filter(|other| other.parent == Some(bone)).count() > 1;
            let is_named = says(name, &["head", "skull"]) && !says(name, &["end", "tip", "jaw"]);
            let is_muzzle = says(name, &["jaw", "mouth", "nose", "snout", "tongue"]);
            (origin - found.head()).norm() / slack - f32::from(is_named) - 0.6 * f32::from(branches)
                + f32::from(is_muzzle)
        };
        let carriers = self.lineage(min_by_key(self.weights(animal, nose), |weight| -weight.1)?.0);
        min_by_key(carriers.take_while(|&bone| !self.holds_a_leg(bone, owners)), miss).filter(|bone| miss(bone) < 1.0)
    }

    /// With fewer bones than joints, several joints lie in one place.
    fn neck(&self, found: &Landmarks, head: usize, owners: &[Option<usize>]) -> [Vec3; 4] {
        let (skull, base) = (self.bones[head].origin, found.neck[0]);
        let mut line: Vec<Vec3> = self
            .lineage(head)
            .skip(1)
            .take_while(|&bone| !self.holds_a_leg(bone, owners))
            .map(|bone| self.bones[bone].origin)
            .collect();
        line.reverse();
        let gap = |&link: &usize| (line[link] - base).norm();
        let first = min_by_key(0..line.len(), gap).filter(|link| gap(link) < NECK_SLACK * (found.nose - base).norm());
        match first.map(|first| &line[first..]) {
            Some(line) => [line[0], line[line.len() / 3], line[2 * line.len() / 3], skull],
            None => [0.0, 1.0, 2.0, 3.0].map(|third| base.lerp(&skull, third / 3.0)),
        }
    }

    fn jaw(&self, head: usize, nose: Vec3) -> Option<usize> {
        let below = |top: usize| (0..self.bones.len()).filter(move |&bone| self.descends(bone, top));
        let area = |top: usize| below(top).map(|bone| self.bones[bone].area).sum::<f32>();
        let (skull, length) = (&self.bones[head], (nose - self.bones[head].origin).norm());
        let is_jaw = |&bone: &usize| {
            let Bone { centre, origin, name, .. } = &self.bones[bone];
            let hangs_under = centre.z < nose.z.min(skull.centre.z)
                && centre.x > origin.x
                && (centre.y - nose.y).abs() < 0.1 * length;
            bone != head && JAW_SHARES.contains(&(area(bone) / area(head))) && (hangs_under || says(name, &["jaw"]))
        };
        min_by_key(below(head).filter(is_jaw), |&bone| self.bones[bone].centre.z)
    }

    /// The point of `bone`'s skin that lies farthest from `root`.
    fn tip(&self, bone: usize, root: Vec3, animal: &PlacedMesh) -> Option<Vec3> {
        let follows = |&vertex: &usize| self.weights(animal, vertex).any(|(own, weight)| own == bone && weight > 0.5);
        min_by_key((0..animal.positions.len()).filter(follows).map(|vertex| animal.positions[vertex]), |point| {
            -(point - root).norm()
        })
    }

    /// The longest line of bones on the midline behind the hips that carries no leg.
    fn tail(&self, found: &Landmarks, owners: &[Option<usize>]) -> Option<[Vec3; 3]> {
        let [left, right] = [2, 3].map(|leg| found.legs[leg].upper);
        let (hips, width) = (left.lerp(&right, 0.5), right.y - left.y);
        let is_tail = |&bone: &usize| {
            let Bone { centre, origin, name, .. } = &self.bones[bone];
            let trails = centre.x < hips.x - 0.5 * width && origin.x < hips.x && centre.z > 0.0;
            !self.holds_a_leg(bone, owners)
                && self.lineage(bone).all(|up| owners[up].is_none())
                && centre.x < hips.x
                && (trails || says(name, &["tail"]))
        };
        let lines = (0..self.bones.len()).map(|tip| self.lineage(tip).take_while(is_tail).collect::<Vec<_>>());
        let line = min_by_key(lines, |line| -(line.len() as f32))
            .filter(|line| line.last().is_some_and(|&root| (self.bones[root].origin.y - hips.y).abs() < 0.3 * width))?;
        Some(match line[..] {
            // The middle of a bone's skin is halfway along it.
            [only] => {
                [0.0, 2.0, 4.0].map(|sixths| self.bones[only].origin.lerp(&self.bones[only].centre, sixths / 3.0))
            }
            _ => [0, 1, 2].map(|third| self.bones[line[line.len() - 1 - third * line.len() / 3]].origin),
        })
    }
}

/// Pairs the artist's joints with the leg's, in order from the top, so that they lie as near as can be.
fn snap_leg(found: &LegLandmarks, mut origins: Vec<Vec3>, leg: usize) -> LegLandmarks {
    let height = found.height();
    origins.retain(|origin| origin.z > found.paw.z + LOWEST_ANKLE * height);
    origins.sort_by(|a, b| b.z.total_cmp(&a.z));
    let is_segment = |span: Vec3| -span.z > LEAST_DROP * span.y.abs() && span.norm() > SHORTEST_SEGMENT * height;
    // The cheapest pairing that ends on each of the artist's joints, or on none yet. Leaving one of ours out costs 1.
    let mut best: Vec<(f32, Option<Vec3>, LegLandmarks)> = vec![(0.0, None, *found)];
    for (link, slack) in LEG_SLACK.iter().enumerate().skip(usize::from(!is_front(leg))) {
        let paired = |&origin: &Vec3| {
            let miss = (origin - found.chain()[link]).norm() / (slack * height);
            let above = best.iter().filter(|(_, last, _)| last.is_none_or(|last| is_segment(origin - last)));
            let &(cost, _, mut joints) = min_by_key(above, |pairing| pairing.0).filter(|_| miss < 1.0)?;
            *joints.chain_mut()[link] = origin;
            Some((cost + miss * miss, Some(origin), joints))
        };
        let longer: Vec<_> = origins.iter().filter_map(paired).collect();
        best.iter_mut().for_each(|pairing| pairing.0 += 1.0);
        best.extend(longer);
    }
    let upright =
        best.into_iter().filter(|(.., joints)| joints.upper.z > joints.lower.z && joints.upper.x * found.upper.x > 0.0);
    let mut joints = min_by_key(upright, |pairing| pairing.0).map_or(*found, |pairing| pairing.2);
    joints.tidy(leg);
    joints
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_legs_joints_pair_up_in_order_and_a_toe_or_a_stray_is_left_out() {
        let at = |x: f32, z: f32| Vec3::new(x, 5.0, z);
        let [blade, upper, middle, lower, foot, paw] = [62.0, 50.0, 35.0, 18.0, 5.0, 0.0].map(|z| at(20.0, z));
        let found = LegLandmarks { blade, upper, middle, lower, foot, paw };
        let (shoulder, elbow, wrist) = (at(25.0, 47.0), at(17.0, 31.0), at(19.0, 15.0));
        let snapped = snap_leg(&found, vec![wrist, at(23.0, 1.0), shoulder, at(60.0, 30.0), elbow], 0);
        assert_eq!(snapped.chain(), [blade, shoulder, elbow, wrist, foot]);
        let (collar, top) = (Vec3::new(20.0, -2.0, 41.1), at(20.0, 41.0));
        assert!(!snap_leg(&found, vec![collar, top, wrist], 0).chain().contains(&collar));
    }
}
