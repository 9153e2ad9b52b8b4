//! The pipelines in `pipelines/examples` do what their comments say.

use crate::support::animals::{DOG, HEAD, TAIL_TIP, dog, skinned_dog};
use crate::support::images::assert_colour;
use crate::support::{Desk, Gltf, Mesh, Payload, Vec3, repository, turn};

fn follow(example: &str, model: &Gltf) -> Payload {
    let desk = Desk::with("dog.glb", model.glb());
    desk.write(example, repository(&format!("pipelines/examples/{example}")));
    desk.payload(&[example])
}

#[test]
fn statue() {
    let mut model = dog();
    model.add("Plinth", &Mesh::block([-0.4, -0.05, -0.7], [0.4, 0.0, 0.7]));
    let dog = follow("statue.toml", &model);
    assert_eq!(dog.record["warnings"], serde_json::json!([]));
    assert!(dog.bounds().1.y < 20.0 && String::from_utf8_lossy(&dog.files["dog-credits.txt"]).contains("My dog"));
}

#[test]
fn one_long_take() {
    let mut model = skinned_dog(&DOG);
    let looks = [0.0, 20.0, 0.0].map(|degrees| turn(Vec3::y(), degrees));
    model.walk("Take 001").keys(HEAD, "rotation", &[1.0, 2.0, 3.0], &looks);
    let dog = follow("one-long-take.toml", &model);
    assert_eq!((dog.clips.len(), dog.clip("walk").seconds, dog.clip("idle").seconds), (15, 1.0, 2.0));
    let ground = dog.json("-ground.json");
    assert!(ground["clips"]["walk"]["stride"].is_number() && ground["clips"]["idle"]["stride"].is_null());
}

#[test]
fn crowd() {
    let dog = follow("crowd.toml", &dog());
    assert!(dog.record["vertices"].as_u64().unwrap() <= 600 && dog.texture().width() == 128);
    assert_colour(dog.colour_at([0.2, 0.42, 0.0]), [225, 220, 210], 1);
    assert_eq!(dog.files.keys().filter(|name| name.starts_with("snow-coat")).count(), 4);
}

#[test]
fn own_clip() {
    let dog = follow("own-clip.toml", &dog());
    assert_eq!((dog.clips.len(), dog.clip("walk").seconds), (16, 1.4));
    assert!((dog.json("-ground.json")["clips"]["walk"]["stride"].as_f64().unwrap() - 30.0).abs() < 0.01);
    let tip = |phase: f32| dog.clip("wag").at(phase)[dog.vertex_at(TAIL_TIP)];
    assert!((tip(0.125).y - tip(0.375).y).abs() > 15.0);
}
