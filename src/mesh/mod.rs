//! All the parts of a model as one mesh that can be posed.

pub mod instant;
mod normals;
pub mod playback;
pub mod skinning;
pub mod surface;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

use crate::lists::{Lists, Sets, number_alike};
use crate::math::{Affine, Bounds, Triangle, Vec2, Vec3, unit_or};
use crate::model::{Model, NodeId, Part, PartId, Weights};
use crate::payload::skan::Sample;
use skinning::{Deformable, MorphOffset};

#[derive(Debug, Clone, Default)]
pub struct Mesh {
    pub shape: Deformable,
    /// These three have one entry a vertex.
    pub uvs: Vec<Vec2>,
    pub colours: Vec<[f32; 4]>,
    pub parts: Vec<PartId>,
    /// Counter-clockwise in the source's world space.
    pub triangles: Vec<Triangle>,
    /// A node and an inverse bind matrix. An unskinned part hangs from one bone, its node.
    pub bones: Vec<(NodeId, Affine)>,
    /// For each morph target, the node and the index of the weight that drives it.
    pub targets: Vec<(NodeId, usize)>,
}

impl Mesh {
    /// Takes the parts' numbers out of `model`, leaving their names and materials.
    pub fn assemble(model: &mut Model) -> Self {
        let mut mesh = Self::default();
        let worlds = playback::Player::new(model, &[]).worlds(0.0);
        for (index, part) in model.parts.iter_mut().enumerate() {
            mesh.add(PartId(index), part, &worlds);
        }
        // Parts of one mesh repeat their skin, and posing costs by the bone.
        let bits = |(node, bind): &(NodeId, Affine)| (*node, bind.row_major().map(f32::to_bits));
        let (numbers, firsts) = number_alike(mesh.bones.iter().map(bits));
        mesh.bones = firsts.iter().map(|&first| mesh.bones[first as usize]).collect();
        let mut weights = Weights::default();
        for list in mesh.shape.weights.iter() {
            weights.push(list.iter().map(|&(bone, weight)| (numbers[bone as usize], weight)));
        }
        mesh.shape.weights = weights;
        mesh
    }

    fn add(&mut self, id: PartId, part: &mut Part, worlds: &[Affine]) {
        let shaded = normals::shade(part);
        let (first_vertex, first_bone) = (self.parts.len() as u32, self.bones.len() as u32);
        let first_target = self.targets.len() as u32;
        match &part.skin {
            Some(skin) => self.bones.extend(&skin.joints),
            None => self.bones.push((part.node, Affine::IDENTITY)),
        }
        self.targets.extend((0..part.morphs.len()).map(|index| (part.node, index)));
        for &(vertex, normal) in &shaded.vertices {
            let vertex = vertex as usize;
            self.shape.samples.push(Sample { position: part.positions[vertex], normal: unit_or(normal, Vec3::z()) });
            self.uvs.push(part.uvs.get(vertex).copied().unwrap_or_default());
            self.colours.push(part.colours.get(vertex).copied().unwrap_or([1.0; 4]));
            self.parts.push(id);
            let influences = part.skin.as_ref().map_or(&[(0, 1.0)][..], |skin| skin.weights.of(vertex));
            self.shape.weights.push(influences.iter().map(|&(bone, weight)| (first_bone + bone, weight)));
            let offset = |offsets: &[Vec3]| offsets.get(vertex).copied().unwrap_or_default();
            let offsets = part.morphs.iter().zip(first_target..).map(|(morph, target)| MorphOffset {
                target,
                position: offset(&morph.positions),
                normal: offset(&morph.normals),
            });
            self.shape.morphs.push(offsets.filter(|o| o.position != Vec3::zeros() || o.normal != Vec3::zeros()));
        }
        let mirrors = |&(node, bind): &(NodeId, Affine)| (worlds[node.0] * bind).linear.determinant() < 0.0;
        let mirrored: Vec<bool> = self.bones[first_bone as usize..].iter().map(mirrors).collect();
        for triangle in shaded.triangles {
            let [a, b, c] = triangle.map(|vertex| first_vertex + vertex);
            let influences = self.shape.weights.of(a as usize).iter();
            let mirrored: f32 =
                influences.filter(|(bone, _)| mirrored[(bone - first_bone) as usize]).map(|i| i.1).sum();
            self.triangles.push(if mirrored > 0.5 { [a, c, b] } else { [a, b, c] });
        }
        (part.positions, part.normals, part.uvs, part.colours) = Default::default();
        (part.triangles, part.morphs, part.skin) = Default::default();
    }

    pub fn part_of(&self, triangle: Triangle) -> PartId {
        self.parts[triangle[0] as usize]
    }

    /// The mesh made of these vertices, which may repeat, and of `triangles` over them.
    pub fn rebuilt(&self, vertices: &[u32], triangles: Vec<Triangle>) -> Self {
        Self {
            shape: self.shape.select(vertices),
            uvs: pick(&self.uvs, vertices),
            colours: pick(&self.colours, vertices),
            parts: pick(&self.parts, vertices),
            triangles,
            bones: self.bones.clone(),
            targets: self.targets.clone(),
        }
    }

    /// Adds a vertex that lies and moves as one that there is, and has the material and the colour of another.
    pub fn push_vertex(&mut self, moves_as: u32, looks_as: u32, uv: Vec2) {
        let copy = self.shape.select(&[moves_as]);
        self.shape.samples.push(copy.samples[0]);
        self.shape.weights.push(copy.weights.of(0).iter().copied());
        self.shape.morphs.push(copy.morphs.of(0).iter().copied());
        self.uvs.push(uv);
        self.colours.push(self.colours[looks_as as usize]);
        self.parts.push(self.parts[looks_as as usize]);
    }

    /// Keeps only `triangles` and the vertices that they use.
    pub fn with_triangles(&self, mut triangles: Vec<Triangle>) -> Self {
        let vertices = compact(&mut triangles, self.parts.len());
        self.rebuilt(&vertices, triangles)
    }

    /// Joins vertices that differ in nothing, as those of an unindexed mesh do.
    pub fn welded(&self) -> Self {
        let key = |vertex: usize| {
            let Sample { position, normal } = self.shape.samples[vertex];
            let (uv, colour) = (self.uvs[vertex], self.colours[vertex]);
            let look = [normal.x, normal.y, normal.z, uv.x, uv.y, colour[0], colour[1], colour[2]];
            (
                self.parts[vertex],
                bits(position),
                look.map(|value| (value * 65536.0) as i32),
                self.shape.fingerprint(vertex),
            )
        };
        let (numbers, firsts) = number_alike((0..self.parts.len()).map(key));
        let triangles = self.triangles.iter().map(|t| t.map(|vertex| firsts[numbers[vertex as usize] as usize]));
        self.with_triangles(triangles.collect())
    }
}

pub fn pick<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| values[index as usize]).collect()
}

/// A position as a key. Adding zero makes -0 equal 0.
pub fn bits(position: Vec3) -> [u32; 3] {
    [position.x, position.y, position.z].map(|value| (value + 0.0).to_bits())
}

/// Renumbers `triangles` over only the vertices that they use, and returns those in their old order.
pub fn compact(triangles: &mut [Triangle], vertex_count: usize) -> Vec<u32> {
    let mut numbers = vec![u32::MAX; vertex_count];
    triangles.as_flattened().iter().for_each(|&vertex| numbers[vertex as usize] = 0);
    let used: Vec<u32> = (0..vertex_count as u32).filter(|&vertex| numbers[vertex as usize] == 0).collect();
    used.iter().zip(0..).for_each(|(&vertex, number)| numbers[vertex as usize] = number);
    triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = numbers[*vertex as usize]);
    used
}

/// Numbers vertices alike when they lie in one place, and gives the first vertex of each place.
pub fn places(positions: &[Vec3]) -> (Vec<u32>, Vec<u32>) {
    cells(positions, 200_000.0)
}

/// Like `places`, for the cells of a grid that has `count` along the diagonal.
pub fn cells(positions: &[Vec3], count: f32) -> (Vec<u32>, Vec<u32>) {
    let bounds = Bounds::of(positions.iter().copied());
    let steps = count / bounds.diagonal().max(1e-20);
    number_alike(positions.iter().map(|p| <[u32; 3]>::from((p - bounds.low).map(|v| (v * steps + 0.5) as u32))))
}

/// The connected pieces of a mesh, whatever its seams and materials.
pub struct Pieces {
    pub of_vertex: Vec<u32>,
    /// As `places` numbers them.
    pub place_of_vertex: Vec<u32>,
    /// Each piece's triangles, as indices.
    pub triangles: Lists<u32>,
    pub count: usize,
}

impl Pieces {
    pub fn new(positions: &[Vec3], triangles: &[Triangle]) -> Self {
        let (place, firsts) = places(positions);
        let mut sets = Sets::new(firsts.len());
        for [a, b, c] in triangles.iter().map(|t| t.map(|vertex| place[vertex as usize])) {
            sets.join(a, b);
            sets.join(a, c);
        }
        let (numbers, count) = sets.numbered();
        let of_vertex = pick(&numbers, &place);
        let pairs: Vec<(u32, u32)> = triangles.iter().zip(0..).map(|(t, i)| (of_vertex[t[0] as usize], i)).collect();
        Self { of_vertex, place_of_vertex: place, triangles: Lists::grouped(count, &pairs), count }
    }

    /// Each piece's vertices.
    pub fn vertices(&self) -> Lists<u32> {
        Lists::grouped(self.count, &self.of_vertex.iter().copied().zip(0..).collect::<Vec<_>>())
    }
}
