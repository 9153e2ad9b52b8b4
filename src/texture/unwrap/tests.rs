use super::*;
use crate::raster;

const SIDE: usize = 256;

fn unwrap(
    positions: &[Vec3],
    triangles: &[Triangle],
    side: usize,
    is_close_up: fn(Triangle) -> bool,
) -> Option<Unwrapped> {
    Cut::new(positions, triangles, is_close_up).packed(side)
}

/// A closed ring with bumps of this height on it.
fn ring(bumps: f32) -> (Vec<Vec3>, Vec<Triangle>) {
    const STEPS: [u32; 2] = [60, 24];
    let vertex = |along: u32, around: u32| along % STEPS[0] * STEPS[1] + around % STEPS[1];
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (along, around) in (0..STEPS[0]).flat_map(|along| (0..STEPS[1]).map(move |around| (along, around))) {
        let turn = |step: u32, steps: u32| libm::sincosf(step as f32 / steps as f32 * std::f32::consts::TAU);
        let ((y, x), (z, out)) = (turn(along, STEPS[0]), turn(around, STEPS[1]));
        let thickness = 10.0 + bumps * libm::sinf((along * along * 7 + around * around * 13) as f32);
        positions.push(Vec3::new(x, y, 0.0) * (30.0 + out * thickness) + Vec3::z() * z * thickness);
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(on, up)| vertex(along + on, around + up));
        triangles.extend([[a, b, c], [a, c, d]]);
    }
    (positions, triangles)
}

/// How many texels lie in one face, and how many in several.
fn covered(mesh: &Unwrapped) -> [usize; 2] {
    let mut layers = vec![0; SIDE * SIDE];
    for &triangle in &mesh.triangles {
        let outline = corners(&mesh.uvs, triangle).map(|uv| uv * SIDE as f32);
        raster::fill(outline, SIDE, SIDE, |texel, at| layers[texel] += i32::from(at.iter().all(|&w| w > 1e-3)));
    }
    [layers.iter().filter(|&&count| count == 1).count(), layers.iter().filter(|&&count| count > 1).count()]
}

/// For each face, its area on the texture over that on the surface.
fn densities(positions: &[Vec3], mesh: &Unwrapped) -> Vec<f32> {
    let density = |&triangle: &Triangle| {
        let [a, b, c] = corners(&mesh.uvs, triangle);
        (b - a).perp(&(c - a)) / area_vector(corners(positions, corners(&mesh.originals, triangle))).norm()
    };
    mesh.triangles.iter().map(density).collect()
}

#[test]
fn a_smooth_or_a_rough_surface_gets_its_own_texels_evenly_and_with_few_seams() {
    for (bumps, least_cover, most_vertices) in [(0.0, 0.45, 1.4), (2.0, 0.3, 2.0)] {
        let (positions, triangles) = ring(bumps);
        let mesh = unwrap(&positions, &triangles, SIDE, |_| false).unwrap();
        assert!(mesh.triangles.iter().map(|&own| corners(&mesh.originals, own)).eq(triangles));
        assert!(mesh.uvs.iter().all(|uv| uv.min() > 0.0 && uv.max() < 1.0));
        let [once, twice] = covered(&mesh);
        assert!(twice == 0 && once as f32 > least_cover * (SIDE * SIDE) as f32, "{once} {twice}");
        assert!((mesh.uvs.len() as f32) < most_vertices * positions.len() as f32, "{}", mesh.uvs.len());
        let densities = densities(&positions, &mesh);
        let usual = crate::lists::quantile(densities.iter().copied(), 0.5);
        assert!(densities.iter().all(|density| (0.3..3.3).contains(&(density / usual))));
    }
}

#[test]
fn a_close_up_has_more_texels() {
    let (positions, triangles) = ring(0.0);
    let mesh = unwrap(&positions, &triangles, SIDE, |triangle| triangle[0] < 72).unwrap();
    let densities = densities(&positions, &mesh);
    assert!(densities[10] > 4.0 * densities[1000]);
}

#[test]
fn faces_that_are_doubled_or_have_no_area_do_no_harm() {
    let (mut positions, mut triangles) = ring(0.0);
    positions.push((positions[0] + positions[1]) / 2.0);
    triangles.extend([[5, 5, 5], [7, 7, 8], [0, positions.len() as u32 - 1, 1], triangles[300]]);
    triangles.push([triangles[900][2], triangles[900][1], triangles[900][0]]);
    let mesh = unwrap(&positions, &triangles, SIDE, |_| false).unwrap();
    assert!(mesh.uvs.iter().flatten().all(|value| (0.0..1.0).contains(value)) && covered(&mesh)[1] == 0);
}

#[test]
fn more_loose_faces_than_the_gaps_leave_room_for_are_refused() {
    let loose = |face: u32| [Vec3::zeros(), Vec3::x(), Vec3::y()].map(|corner| corner + Vec3::z() * face as f32);
    let positions = Vec::from_iter((0..200).flat_map(loose));
    let triangles = Vec::from_iter((0..200).map(|face| [3 * face, 3 * face + 1, 3 * face + 2]));
    assert!(unwrap(&positions, &triangles, 16, |_| false).is_none());
    assert_eq!(covered(&unwrap(&positions, &triangles, SIDE, |_| false).unwrap())[1], 0);
}
