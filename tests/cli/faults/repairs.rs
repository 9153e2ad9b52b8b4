//! Skins that generators and exporters leave broken, which must come out whole and facing outward.

use super::{WHOLE, assert_is_the_dog, convert, guess};
use crate::support::animals::{DOG, dog, dog_distance, skinned_dog};
use crate::support::{Gltf, Mesh, Payload, Vec3, vec3};

fn faces(payload: &Payload) -> impl Iterator<Item = [Vec3; 3]> {
    payload.triangles.iter().map(|triangle| triangle.map(|vertex| payload.positions[vertex]))
}

/// Asserts that it has the dog's area and volume, which it has only with one skin that faces outward.
#[track_caller]
fn assert_one_outward_skin(gltf: &Gltf) {
    let [mended, clean] = [gltf, &dog()].map(|gltf| convert(gltf, WHOLE));
    let area = |payload| faces(payload).map(|[a, b, c]| (b - a).cross(&(c - a)).norm()).sum::<f32>();
    let volume = |payload| faces(payload).map(|[a, b, c]| a.cross(&b).dot(&c)).sum::<f32>();
    let ratios = [area(&mended) / area(&clean), volume(&mended) / volume(&clean)];
    assert!(ratios.iter().all(|ratio| (ratio - 1.0).abs() < 0.04), "area and volume are {ratios:?} times the dog's");
}

#[test]
fn patches_that_are_wound_backward_are_turned() {
    let mut mesh = Mesh { normals: Vec::new(), ..DOG.clone() };
    for triangle in &mut mesh.triangles {
        let point = mesh.positions[triangle[0] as usize];
        if libm::sinf(25.0 * point.z) * libm::sinf(25.0 * point.y) > 0.4 {
            triangle.swap(1, 2);
        }
    }
    assert_one_outward_skin(&Gltf::of(&mesh));
    let payload = convert(&Gltf::of(&mesh), WHOLE);
    for (&triangle, [a, b, c]) in payload.triangles.iter().zip(faces(&payload)) {
        assert!(
            (c - a).cross(&(b - a)).dot(&triangle.map(|vertex| payload.normals[vertex]).iter().sum::<Vec3>()) >= 0.0
        );
    }
}

#[test]
fn an_inner_wall_that_pinholes_join_to_the_skin_goes() {
    let (mut mesh, count) = (DOG.clone(), DOG.positions.len() as u32);
    mesh.positions.extend(DOG.positions.iter().zip(&DOG.normals).map(|(point, normal)| point - 0.004 * normal));
    mesh.normals.extend(DOG.normals.iter().map(|normal| -normal));
    mesh.triangles.clear();
    for (index, &[a, b, c]) in DOG.triangles.iter().enumerate() {
        if index % 300 == 150 {
            let tube = [(a, b), (b, c), (c, a)].map(|(u, v)| [[u, v, v + count], [u, v + count, u + count]]);
            mesh.triangles.extend(tube.as_flattened());
        } else {
            mesh.triangles.extend([[a, b, c], [a + count, c + count, b + count]]);
        }
    }
    assert_one_outward_skin(&Gltf::of(&mesh));
}

fn left_half() -> Mesh {
    let is_left = |triangle: &[u32; 3]| triangle.iter().any(|&vertex| DOG.positions[vertex as usize].x > 0.001);
    let mut half = DOG.part(&Vec::from_iter(DOG.triangles.iter().copied().filter(is_left)));
    half.positions.iter_mut().for_each(|point| point.x = point.x.max(0.0));
    half
}

#[test]
fn half_a_model_is_mirrored() {
    assert_one_outward_skin(&Gltf::of(&left_half()));
    assert_is_the_dog(&guess(&Gltf::of(&left_half())), "statue");
}

#[test]
fn the_mirrored_half_follows_its_own_bones() {
    let [half, whole] = [&left_half(), &DOG].map(|mesh| {
        let mut gltf = skinned_dog(mesh);
        gltf.walk("Walk");
        convert(&gltf, &format!("{WHOLE}[[clip]]\nname = 'steps'\ntakes = ['Walk']\nplanted = false"))
    });
    let [ours, theirs] = [&half, &whole].map(|payload| payload.clip("steps").at(0.3));
    for &point in ours.iter().filter(|point| point.z < 20.0) {
        assert!(whole.nearest(&theirs, point).2 < 1.5, "{point:?} is off the whole dog");
    }
}

#[test]
fn a_whole_tube_is_not_mirrored_at_its_flank() {
    let payload = convert(&Gltf::of(&Mesh::lathe(16, 40, |t| (0.05, t))), "");
    let (low, high) = payload.bounds();
    assert!((high.y - low.y - 10.0).abs() < 0.5, "{low:?} {high:?}");
}

#[test]
fn a_scan_with_no_bottom_is_not_mirrored() {
    let ball = Mesh::ball(24, 16);
    let is_upper = |triangle: &[u32; 3]| triangle.iter().all(|&vertex| ball.positions[vertex as usize].z > -1e-4);
    let dome = ball.part(&Vec::from_iter(ball.triangles.iter().copied().filter(is_upper)));
    assert_eq!(convert(&Gltf::of(&dome), WHOLE).triangles.len(), dome.triangles.len());
}

#[test]
fn webbed_legs_are_parted() {
    let dog = dog_distance();
    for places in [&[0.2][..], &[0.2, -0.215]] {
        let web = |point: Vec3, z: f32| {
            (point.x.abs() - 0.07).max((point.z - z).abs() - 0.016).max(point.y - 0.4).max(-point.y)
        };
        let webbed = |point: Vec3| places.iter().map(|&z| web(point, z)).fold(dog(point), f32::min);
        let payload = guess(&Gltf::of(&Mesh::implicit(vec3(0.15, 0.8, 0.65), 0.015, webbed)));
        assert_is_the_dog(&payload, &format!("webs at {places:?}"));
    }
}

#[test]
fn a_skin_that_is_inside_out_is_no_inner_wall_of_its_horn() {
    let mut skin = DOG.clone();
    skin.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    skin.normals.clear();
    let mut gltf = Gltf::of(&skin);
    gltf.add("Horn", &Mesh::block([-0.01, 0.6, 0.38], [0.01, 0.66, 0.4]));
    let payload = guess(&gltf);
    assert!(!payload.json("-ground.json").is_null() && payload.warnings("parts.keep").is_empty());
}
