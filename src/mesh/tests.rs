use super::playback::Player;
use super::surface::Surface;
use super::testing::{Solid, model_of, positions, volume};
use super::*;
use crate::model::{Channel, Interpolation, Property, Take};

fn rise(interpolation: Interpolation, times: &[f32], heights: &[f32]) -> Take {
    let values = heights.iter().flat_map(|&height| [0.0, 0.0, height]).collect();
    let channel =
        Channel { node: NodeId(0), property: Property::Translation, interpolation, times: times.to_vec(), values };
    Take { name: String::new(), channels: vec![channel] }
}

#[test]
fn a_mirrored_node_keeps_its_faces_outward() {
    let mut model = model_of(&[("Cube", Solid::cube())]);
    model.nodes[0].pose.scale.x = -2.0;
    let mesh = Mesh::assemble(&mut model);
    assert!((volume(&positions(&mesh, &model), &mesh.triangles) - 2.0).abs() < 1e-5);
}

#[test]
fn a_cube_without_normals_gets_hard_edges_and_is_still_one_piece() {
    let mut model = model_of(&[("Cube", Solid::cube()), ("Apart", Solid::block([2.0; 3], [3.0; 3]))]);
    let mesh = Mesh::assemble(&mut model).welded();
    assert_eq!(mesh.parts.len(), 2 * 24);
    assert!(mesh.shape.samples.iter().all(|sample| sample.normal.amax() == 1.0));
    assert_eq!(Pieces::new(&positions(&mesh, &model), &mesh.triangles).count, 2);
}

#[test]
fn compacting_keeps_the_order_of_the_vertices_in_use() {
    let mut triangles = [[7, 2, 5]];
    assert_eq!((compact(&mut triangles, 9), triangles), (vec![2, 5, 7], [[2, 0, 1]]));
}

#[test]
fn keys_are_blended_or_held_and_last_beyond_their_ends() {
    let mut model = model_of(&[("Cube", Solid::cube())]);
    model.takes = [Interpolation::Linear, Interpolation::Step].map(|how| rise(how, &[1.0, 3.0], &[2.0, 6.0])).into();
    let heights = |take| [0.0, 2.0, 9.0].map(|time| Player::new(&model, &[take]).worlds(time)[0].shift.z);
    assert_eq!([heights(0), heights(1)], [[2.0, 4.0, 6.0], [2.0, 2.0, 6.0]]);
    assert_eq!(Player::new(&model, &[0]).span(), (1.0, 3.0));
}

#[test]
fn the_first_guess_at_a_rest_pose_is_a_take_that_stands() {
    let mut model = model_of(&[("Cube", Solid::cube())]);
    let named = |name: &str| Take { name: name.into(), ..rise(Interpolation::Linear, &[0.0], &[0.0]) };
    model.takes = ["Sleep", "Run", "Reposo"].map(named).into();
    assert_eq!(
        Vec::from_iter(instant::guesses(&model).iter().map(|guess| guess.take)),
        [Some(2), Some(1), Some(0), None]
    );
}

#[test]
fn distances_run_over_the_surface_and_across_gaps() {
    let mut model = model_of(&[("Cube", Solid::cube()), ("Apart", Solid::block([1.5, 0.0, 0.0], [2.0, 1.0, 1.0]))]);
    let mesh = Mesh::assemble(&mut model);
    let surface = Surface::new(&positions(&mesh, &model), &mesh.triangles);
    let distances = surface.distances([surface.nearest(Vec3::zeros())], |_| true);
    // Straight through the cube it would be 1.73, and over two of its faces it is 2.24.
    assert!((2.23..2.5).contains(&distances[surface.nearest(Vec3::repeat(1.0))]));
    assert!(distances.iter().all(|distance| distance.is_finite()));
}
