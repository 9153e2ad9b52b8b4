//! What an animal costs the game, and scans that are far too dense for it.

use crate::support::animals::{NOSE, TAIL_TIP, dog_distance, dog_mesh};
use crate::support::{Desk, Gltf, Payload};

/// That of the script's fox.
const MOST_COST: usize = 6920;

fn cost(animal: &Payload) -> usize {
    let rig = animal.json("-ground.json");
    let rows = rig["paws"].as_array().unwrap().iter().map(|paw| paw["vertices"].as_array().unwrap().len());
    animal.record["vertices"].as_u64().unwrap() as usize + 4 * rows.sum::<usize>()
}

#[test]
fn a_scan_keeps_its_shape_and_costs_no_more_than_the_fox_unless_more_is_asked_for() {
    let scan = dog_mesh(0.004);
    assert!(scan.triangles.len() > 80_000, "{} triangles would not be thinned", scan.triangles.len());
    let desk = Desk::with("dog.glb", Gltf::of(&scan).glb());
    let [light, heavy] =
        ["", "fit.vertices = 6000"].map(|keys| desk.following("dog.glb", &format!("snow.coats = 0\n{keys}")));
    assert!(cost(&light) <= MOST_COST && cost(&heavy) > MOST_COST, "{} and {}", cost(&light), cost(&heavy));
    let distance = dog_distance();
    let tips = [NOSE, TAIL_TIP]
        .map(|tip| *scan.positions.iter().min_by(|a, b| (*a - tip).norm().total_cmp(&(*b - tip).norm())).unwrap());
    for point in scan.positions.iter().step_by(211).chain(&tips) {
        let gap = light.nearest(&light.positions, light.placed(*point)).2;
        assert!(distance(*point).abs() < 0.004 && gap < 0.7, "the skin at {point} has moved by {gap} cm");
    }
}

#[test]
fn a_scan_whose_faces_are_scattered_over_many_groups_comes_out_as_smooth_and_light_as_a_whole_one() {
    let scan = dog_mesh(0.004);
    let [whole, scattered] = [1, 300].map(|groups| {
        let mut lines = Vec::from_iter(scan.positions.iter().map(|p| format!("v {} {} {}", p.x, p.y, p.z)));
        for group in 0..groups {
            lines.push(format!("g part{group}"));
            let faces = scan.triangles.iter().skip(group).step_by(groups);
            lines.extend(faces.map(|[a, b, c]| format!("f {} {} {}", a + 1, b + 1, c + 1)));
        }
        Desk::with("dog.obj", lines.join("\n")).following("dog.obj", "snow.coats = 0")
    });
    assert!(cost(&scattered).abs_diff(cost(&whole)) < cost(&whole) / 5, "{} and {}", cost(&scattered), cost(&whole));
    for point in whole.positions.iter().step_by(7) {
        let gap = scattered.nearest(&scattered.positions, *point).2;
        assert!(gap < 0.7, "the skin at {point} has moved by {gap} cm");
    }
}

#[test]
fn a_pinned_vertex_budget_leaves_room_for_pinned_frames() {
    let desk = Desk::with("dog.glb", Gltf::of(&dog_mesh(0.01)).glb());
    let keys =
        "fit = { vertices = 2000, megabytes = 2 }\nclips.generate = false\n[[clip]]\nname = 'walk'\nframes = 100";
    let dog = desk.following("dog.glb", keys);
    assert_eq!(dog.record["clips"]["walk"]["frames"], 100);
    assert!((600..870).contains(&dog.record["vertices"].as_u64().unwrap()), "{}", dog.record["vertices"]);
    assert!(dog.record["notes"].to_string().contains("to leave room for the clips' frames"));
}

#[test]
fn a_small_model_keeps_every_triangle() {
    let model = dog_mesh(0.024);
    assert!((1300..2500).contains(&model.positions.len()), "{} vertices", model.positions.len());
    // A bare one would be painted, and the seams of its UVs would take vertices.
    let brown = "snow.coats = 0\nmaterials.'*'.colour = [150, 110, 70]";
    let dog = Desk::with("dog.glb", Gltf::of(&model).glb()).following("dog.glb", brown);
    assert_eq!(dog.triangles.len(), model.triangles.len());
}
