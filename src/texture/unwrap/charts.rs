//! Divides a surface into charts: patches that face one way, with short borders, since each border costs vertices.

use rustc_hash::FxHashMap;

use crate::math::{Triangle, Vec3, area_vector, corners, unit_or};

/// The cosine of the angle by which a face may look away from its chart.
const FACING: f32 = 0.15;
/// Rounds of smoothing, so that a tuft or a fold does not end a chart.
const SMOOTHINGS: usize = 2;

/// An index into the triangles.
type Face = usize;

struct Chart {
    faces: Vec<Face>,
    /// The sum of their normals.
    facing: Vec3,
}

struct Charts {
    each: Vec<Chart>,
    /// These three are for each face.
    owners: Vec<usize>,
    neighbours: Vec<[Option<Face>; 3]>,
    normals: Vec<Vec3>,
    most_faces: usize,
}

/// Room to work in, kept from one chart to the next.
#[derive(Default)]
struct Borders {
    /// For each side of the border, the chart beyond it.
    bordering: Vec<usize>,
    choices: Vec<(f32, usize)>,
}

/// The faces of each chart. Every face starts as one. Round by round, the smallest first, each joins a neighbour.
pub fn charts(points: &[Vec3], triangles: &[Triangle], most_faces: usize) -> Vec<Vec<u32>> {
    let neighbours = neighbours(triangles);
    let normals = smooth_normals(points, triangles, &neighbours);
    let each = normals.iter().enumerate().map(|(face, &facing)| Chart { faces: vec![face], facing }).collect();
    let mut charts = Charts { each, owners: (0..triangles.len()).collect(), neighbours, normals, most_faces };
    let mut borders = Borders::default();
    let mut open: Vec<usize> = (0..triangles.len()).collect();
    while !open.is_empty() {
        let mut turns = Vec::from_iter(open.drain(..).map(|chart| (charts.each[chart].faces.len(), chart)));
        turns.sort_unstable();
        turns.dedup();
        for (size, chart) in turns {
            // One that has grown waits for the next round, which keeps the sizes even.
            if size > 0 && charts.each[chart].faces.len() == size {
                open.extend(charts.join_neighbour(chart, &mut borders));
            }
        }
    }
    charts.trim_teeth();
    let mut faces = vec![Vec::new(); triangles.len()];
    charts.owners.iter().zip(0..).for_each(|(&owner, face)| faces[owner].push(face));
    faces.retain(|faces| !faces.is_empty());
    faces
}

impl Charts {
    /// The chart that took it in, if any could.
    fn join_neighbour(&mut self, chart: usize, Borders { bordering, choices }: &mut Borders) -> Option<usize> {
        let own = &self.each[chart];
        bordering.clear();
        for &face in &own.faces {
            bordering.extend(self.owners_around(face).filter(|&other| other != chart));
        }
        bordering.sort_unstable();
        // A long border saves vertices, and a small neighbour that faces the same way leaves room to grow.
        let appeal = |border: &[usize]| {
            let other = &self.each[border[0]];
            let alike = 1.0 + unit_or(own.facing, Vec3::z()).dot(&unit_or(other.facing, Vec3::z()));
            (border.len() as f32 * alike * alike / (other.faces.len() as f32).sqrt().sqrt(), border[0])
        };
        choices.clear();
        choices.extend(bordering.chunk_by(usize::eq).map(appeal));
        choices.sort_by(|a, b| b.0.total_cmp(&a.0));
        let &(_, host) = choices.iter().find(|&&(_, other)| self.can_be_one(own, &self.each[other]))?;
        let (faces, facing) = (std::mem::take(&mut self.each[chart].faces), self.each[chart].facing);
        faces.iter().for_each(|&face| self.owners[face] = host);
        self.each[host].faces.extend(faces);
        self.each[host].facing += facing;
        Some(host)
    }

    fn can_be_one(&self, a: &Chart, b: &Chart) -> bool {
        let axis = unit_or(a.facing + b.facing, Vec3::zeros());
        a.faces.len() + b.faces.len() <= self.most_faces
            && a.faces.iter().chain(&b.faces).all(|&face| self.normals[face].dot(&axis) > FACING)
    }

    /// A face with two sides on another chart goes over to that, which saves a vertex.
    fn trim_teeth(&mut self) {
        for face in 0..self.owners.len() {
            let [a, b, c] = self.neighbours[face].map(|other| other.map(|other| self.owners[other]));
            let Some(host) = a.filter(|_| a == b || a == c).or(b.filter(|_| b == c)) else { continue };
            if self.normals[face].dot(&unit_or(self.each[host].facing, Vec3::zeros())) > FACING {
                self.owners[face] = host;
            }
        }
    }

    fn owners_around(&self, face: Face) -> impl Iterator<Item = usize> {
        self.neighbours[face].into_iter().flatten().map(|other| self.owners[other])
    }
}

/// Across each side, unless more than two faces meet there or they are wound against each other.
pub fn neighbours(triangles: &[Triangle]) -> Vec<[Option<Face>; 3]> {
    let sides = |&[a, b, c]: &Triangle| [(a, b), (b, c), (c, a)];
    let mut users = FxHashMap::with_capacity_and_hasher(3 * triangles.len(), Default::default());
    for (face, triangle) in triangles.iter().enumerate() {
        for side in sides(triangle) {
            users.entry(side).and_modify(|user| *user = None).or_insert(Some(face));
        }
    }
    let across = |(from, to): (u32, u32)| users[&(from, to)].and(*users.get(&(to, from))?);
    triangles.iter().map(|triangle| sides(triangle).map(across)).collect()
}

fn smooth_normals(points: &[Vec3], triangles: &[Triangle], neighbours: &[[Option<Face>; 3]]) -> Vec<Vec3> {
    let mut normals = Vec::from_iter(triangles.iter().map(|&triangle| area_vector(corners(points, triangle))));
    for _ in 0..SMOOTHINGS {
        let smoothed = |(own, around): (&Vec3, &[Option<Face>; 3])| {
            around.iter().flatten().fold(2.0 * own, |sum, &other| sum + normals[other])
        };
        normals = normals.iter().zip(neighbours).map(smoothed).collect();
    }
    normals.into_iter().map(|normal| unit_or(normal, Vec3::zeros())).collect()
}
