//! Finds the plane in which a body, or a part of one, is its own mirror image.

use super::graph::even_sample;
use crate::lists::min_by_key;
use crate::math::{Mat3, Vec3, mean, ramp};
use crate::mesh::surface::{Point, Surface};

/// So many points are reflected, and each is matched to the nearest of so many.
const SAMPLES: usize = 90;
const TARGETS: usize = 1200;
const LANES: usize = 8;
/// In radii of the part: a point that lands this far from any other has no twin.
const NO_TWIN: f32 = 0.25;
/// In steps, for a target that stands for a unit of `Web::areas`, which counts each triangle six times.
const SLACK: f32 = 0.25;
/// Each guess is improved so many times, and the best so many more.
const FIRST_ROUNDS: usize = 4;
const LAST_ROUNDS: usize = 6;
/// Planes are compared by the ratio of their misfits, since an exact fit is never chance. A misfit that is e times
/// larger counts as the first, and no mesh has less than the second.
const RATIO_OF_MISFITS: f32 = 0.3;
const NOISE: f32 = 0.02;

#[derive(Debug, Clone, Copy)]
pub struct Plane {
    pub through: Vec3,
    pub normal: Vec3,
}

/// Most models are made as one half and its mirror image. The nose of such a one lies on the plane, and each leg
/// opposite its twin.
#[derive(Debug, Clone, Copy)]
pub struct Symmetry {
    plane: Plane,
    /// The cost of a labelling that goes wholly against it.
    weight: f32,
}

impl Symmetry {
    /// None for an animal that is posed. `up` is only a hint, which tells a flat bird's midline from its own level.
    pub fn find(surface: &Surface, up: Vec3) -> Option<Self> {
        /// In misfit: from a shape with a bent tail, which counts in full, to one in mid-stride, which does not count.
        const MISFITS: (f32, f32) = (0.04, 0.12);
        const LEVEL_PLANE: f32 = 0.3;
        const WEIGHT: f32 = 7.0;
        let mirror = Mirror::new(surface, &surface.all().collect::<Vec<_>>());
        let plane = mirror.best(&mirror.principal_axes(), |plane| LEVEL_PLANE * plane.normal.dot(&up).abs());
        let weight = WEIGHT * ramp(mirror.misfit(plane), MISFITS.1, MISFITS.0);
        (weight > 0.0).then_some(Self { plane, weight })
    }

    pub fn cost_of_central(&self, place: Vec3, span: f32) -> f32 {
        /// In spans. A blunt face has no tip of its own, and an ear then stands in for it.
        const OFF_PLANE: (f32, f32) = (0.45, 0.8);
        self.weight * ramp(self.plane.offset(place).abs() / span, OFF_PLANE.0, OFF_PLANE.1)
    }

    pub fn cost_of_twins(&self, [first, second]: [Vec3; 2], span: f32) -> f32 {
        /// In spans. Only across the plane, since a stride parts the paws along it. The tips may be of different toes.
        const UNEVEN: (f32, f32) = (0.15, 0.35);
        self.weight * ramp((self.plane.offset(first) + self.plane.offset(second)).abs() / span, UNEVEN.0, UNEVEN.1)
    }
}

pub struct Mirror {
    samples: Vec<Vec3>,
    /// An axis at a time, which lets the search be vectorised.
    targets: [Vec<[f32; LANES]>; 3],
    pub centre: Vec3,
    spread: Mat3,
    reach: f32,
    /// How far a point of the surface may be from the nearest target.
    slack: f32,
}

impl Plane {
    pub fn reflect(&self, point: Vec3) -> Vec3 {
        point - self.normal * 2.0 * self.offset(point)
    }

    pub fn offset(&self, point: Vec3) -> f32 {
        (point - self.through).dot(&self.normal)
    }

    /// The point of the plane that is nearest to `point`.
    pub fn foot(&self, point: Vec3) -> Vec3 {
        point - self.normal * self.offset(point)
    }

    pub fn facing(self, side: Vec3) -> Self {
        Self { normal: self.normal * self.normal.dot(&side).signum(), ..self }
    }
}

impl Mirror {
    pub fn new(surface: &Surface, part: &[Point]) -> Self {
        Self::within(surface, part, part)
    }

    /// For a `part` whose edge is uncertain, so that its twins may lie anywhere in a larger `region`.
    pub fn within(surface: &Surface, part: &[Point], region: &[Point]) -> Self {
        let centre = surface.centre(part.iter().copied()).unwrap_or_default();
        let places = |count: usize| even_sample(surface, part, count).into_iter().map(|point| surface.points[point]);
        let targets = if region.len() > TARGETS { &even_sample(surface, region, TARGETS) } else { region };
        let offsets: Vec<Vec3> = places(TARGETS).map(|point| (point - centre) / surface.step).collect();
        let spread =
            offsets.iter().map(|offset| offset * offset.transpose()).sum::<Mat3>() / offsets.len().max(1) as f32;
        let area: f32 = region.iter().map(|&point| surface.web.areas[point]).sum();
        Self {
            slack: SLACK * (area / targets.len().max(1) as f32).sqrt() * surface.step,
            samples: places(SAMPLES).collect(),
            targets: [0, 1, 2].map(|axis| {
                let block = |some: &[Point]| std::array::from_fn(|lane| surface.points[some[lane % some.len()]][axis]);
                targets.chunks(LANES).map(block).collect()
            }),
            centre,
            spread,
            reach: (NO_TWIN * spread.trace().sqrt()).max(1.0) * surface.step,
        }
    }

    /// A symmetric shape has the normal of its plane among these.
    pub fn principal_axes(&self) -> [Vec3; 3] {
        eigenvectors(self.spread)
    }

    pub fn across(&self, normal: Vec3) -> Plane {
        Plane { through: self.centre, normal }
    }

    fn nearest(&self, to: Vec3) -> Vec3 {
        let [xs, ys, zs] = &self.targets;
        let gap = |[x, y, z]: [f32; 3]| (x - to.x) * (x - to.x) + (y - to.y) * (y - to.y) + (z - to.z) * (z - to.z);
        // Each lane keeps its own least gap, so that no step waits for the one before. Keeping track of the target too
        // would stop this from being vectorised.
        let mut gaps = [f32::INFINITY; LANES];
        for ((xs, ys), zs) in xs.iter().zip(ys).zip(zs) {
            for lane in 0..LANES {
                let own = gap([xs[lane], ys[lane], zs[lane]]);
                gaps[lane] = if own < gaps[lane] { own } else { gaps[lane] };
            }
        }
        let Some(lane) = min_by_key(0..LANES, |&lane| gaps[lane]) else { return to };
        let mut in_lane = xs.iter().zip(ys).zip(zs).map(|((xs, ys), zs)| [xs[lane], ys[lane], zs[lane]]);
        in_lane.find(|&target| gap(target) == gaps[lane]).map_or(to, Vec3::from)
    }

    /// From 0 for a perfect mirror image, to 1 where nothing has a twin.
    pub fn misfit(&self, plane: Plane) -> f32 {
        let images = self.samples.iter().map(|&sample| plane.reflect(sample));
        let gaps =
            images.map(|image| (((self.nearest(image) - image).norm() - self.slack) / self.reach).clamp(0.0, 1.0));
        gaps.sum::<f32>() / self.samples.len().max(1) as f32
    }

    /// What planes are compared by.
    pub fn cost(&self, plane: Plane) -> f32 {
        RATIO_OF_MISFITS * libm::logf(self.misfit(plane) + NOISE)
    }

    /// The best plane near one of the `normals`. Each has a `handicap`, which is added to its `cost`.
    pub fn best(&self, normals: &[Vec3], handicap: impl Fn(Plane) -> f32) -> Plane {
        let tried = normals.iter().map(|&normal| self.improved(self.across(normal), FIRST_ROUNDS));
        let best = min_by_key(tried, |&plane| self.cost(plane) + handicap(plane));
        self.improved(best.unwrap_or(self.across(Vec3::y())), LAST_ROUNDS)
    }

    /// Iterative closest points, for a reflection.
    pub fn improved(&self, mut plane: Plane, rounds: usize) -> Plane {
        for _ in 0..rounds {
            let twins = self.samples.iter().map(|&sample| (sample, self.nearest(plane.reflect(sample))));
            let twins: Vec<_> =
                twins.filter(|&(own, twin)| (plane.reflect(own) - twin).norm() < 2.0 * self.reach).collect();
            if twins.len() < 3 {
                break;
            }
            let through = mean(twins.iter().map(|(own, twin)| (own + twin) / 2.0));
            let product =
                |(own, twin): &(Vec3, Vec3)| (own - through) / self.reach * ((twin - through) / self.reach).transpose();
            let products: Mat3 = twins.iter().map(product).sum();
            plane = Plane { through, normal: eigenvectors(products + products.transpose())[0] }.facing(plane.normal);
        }
        plane
    }
}

/// Of a symmetric matrix, from the least eigenvalue up.
fn eigenvectors(matrix: Mat3) -> [Vec3; 3] {
    const MOST_ROUNDS: usize = 60;
    let Some(eigen) = matrix.try_symmetric_eigen(f32::EPSILON, MOST_ROUNDS) else {
        return [Vec3::y(), Vec3::z(), Vec3::x()];
    };
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| eigen.eigenvalues[a].total_cmp(&eigen.eigenvalues[b]));
    order.map(|axis| eigen.eigenvectors.column(axis).into_owned())
}
