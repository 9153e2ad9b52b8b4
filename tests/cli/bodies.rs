//! Animals that do not walk on four legs.

use serde_json::Value;

use crate::support::animals::{Limb, dog, limbs_distance};
use crate::support::{Desk, Gltf, Mesh, Payload, Vec3, vec3};
use crate::walking::number;

/// Mirrored in X, and cut off at the ground.
pub fn statue(limbs: &[Limb], cell: f32) -> Gltf {
    let reach = limbs.iter().map(|limb| limb.2.x + limb.3).fold(0.0, f32::max);
    Gltf::of(&Mesh::implicit(vec3(reach.max(0.12), 0.65, 0.3), cell, |point| limbs_distance(limbs, point)))
}

/// Standing at a `height`.
pub fn bird(height: f32) -> Vec<Limb> {
    let at = |x: f32, y: f32, z: f32| vec3(x, y + height, z);
    vec![
        (at(0.0, 0.22, -0.07), 0.06, at(0.0, 0.24, 0.03), 0.085),
        (at(0.0, 0.28, 0.07), 0.035, at(0.0, 0.37, 0.11), 0.028),
        (at(0.0, 0.39, 0.115), 0.04, at(0.0, 0.385, 0.18), 0.01),
        (at(0.0, 0.23, -0.1), 0.03, at(0.0, 0.24, -0.22), 0.012),
        (at(0.035, 0.18, 0.0), 0.014, at(0.035, 0.005, 0.0), 0.011),
        (at(0.035, 0.005, -0.01), 0.011, at(0.035, 0.005, 0.04), 0.011),
    ]
}

/// A crouching body and a head, with no legs to be seen.
pub fn lump() -> [Limb; 2] {
    [
        (vec3(0.0, 0.06, -0.06), 0.1, vec3(0.0, 0.07, 0.05), 0.085),
        (vec3(0.0, 0.19, 0.11), 0.055, vec3(0.0, 0.18, 0.17), 0.03),
    ]
}

fn convert(file: &str, gltf: &Gltf) -> Payload {
    Desk::with(file, gltf.glb()).following(file, "snow.coats = 0\norient = { forward = '+z', scale = 100 }")
}

/// Whatever touches the ground in `walk` moves back by one stride a cycle, and leaves it in between.
#[track_caller]
fn assert_steps(payload: &Payload) {
    assert_eq!(
        (&payload.clip_names()[..3], payload.json("-ground.json")),
        (&["idle", "walk", "feed"][..], Value::Null)
    );
    let frames = &payload.clip("walk").frames;
    let step = number(&payload.record["clips"]["walk"]["stride"]) / frames.len() as f32;
    let moves = frames.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let mut skates = Vec::from_iter(
        moves.filter(|(from, to)| from.z.max(to.z) < 0.1).map(|(from, to)| ((to.x - from.x) / step + 1.0).abs()),
    );
    skates.sort_by(f32::total_cmp);
    assert!(skates[skates.len() / 2] < 0.1, "{}", skates[skates.len() / 2]);
    let sole = (0..payload.positions.len())
        .min_by(|&a, &b| payload.positions[a].z.total_cmp(&payload.positions[b].z))
        .unwrap();
    assert!(frames.iter().any(|frame| frame[sole].z > 1.0));
}

#[test]
fn a_bird_struts_and_pecks_whether_or_not_it_is_named() {
    for file in ["hen.glb", "a.glb"] {
        let bird = convert(file, &statue(&bird(0.0), 0.008));
        assert_steps(&bird);
        let beak = bird.vertex_at([0.0, 0.385, 0.19]);
        assert!(
            bird.clip("feed").frames.iter().any(|frame| frame[beak].z < 4.0)
                && bird.warnings("ground.enabled").is_empty()
        );
    }
}

#[test]
fn a_bird_without_legs_waddles_and_a_hare_without_legs_hops() {
    let [penguin, hare] = ["penguin.glb", "hare.glb"].map(|file| convert(file, &statue(&lump(), 0.015)));
    [&penguin, &hare].into_iter().for_each(assert_steps);
    let is_airborne =
        |payload: &Payload| payload.clip("walk").frames.iter().any(|frame| frame.iter().all(|point| point.z > 1.0));
    assert_eq!([&penguin, &hare].map(is_airborne), [false, true]);
    let speed = |clip: &str| number(&hare.record["clips"][clip]["stride"]) / hare.clip(clip).seconds;
    assert!(speed("gallop") > 3.0 * speed("walk"));
}

/// How far any of the points lie apart along an axis.
fn extent<'a>(points: impl IntoIterator<Item = &'a Vec3>, axis: usize) -> f32 {
    let (low, high) =
        points.into_iter().fold((f32::MAX, f32::MIN), |ends, at| (ends.0.min(at[axis]), ends.1.max(at[axis])));
    high - low
}

#[track_caller]
fn assert_flies(payload: &Payload) {
    let frames = &payload.clip("fly").frames;
    let widest = frames.iter().max_by(|a, b| extent(*a, 1).total_cmp(&extent(*b, 1))).unwrap();
    let tip = (0..widest.len()).max_by(|&a, &b| widest[a].y.total_cmp(&widest[b].y)).unwrap();
    let (span, beat) = (extent(widest, 1), extent(frames.iter().map(|frame| &frame[tip]), 2));
    assert!(span > 1.5 * extent(widest, 0) && beat > 0.3 * span, "span {span}, beat {beat}");
    assert!(frames.iter().flatten().all(|point| point.z > -0.1 * span));
    assert!(payload.clip("walk").frames.iter().all(|frame| extent(frame, 1) < 0.3 * span));
}

#[test]
fn a_bird_with_closed_wings_flies_if_its_kind_does_and_glides_if_it_soars() {
    let [hen, crow, eagle] = ["hen.glb", "crow.glb", "eagle.glb"].map(|file| convert(file, &statue(&bird(0.0), 0.012)));
    let flights = [&hen, &crow, &eagle].map(|bird| bird.clip_names()[3..].to_vec());
    assert_eq!(flights, [vec![], vec!["fly"], vec!["fly", "glide"]]);
    [&crow, &eagle].into_iter().for_each(assert_flies);
    assert!((extent(&crow.positions, 1) - extent(&hen.positions, 1)).abs() < 0.1, "its wings show on the ground");
}

#[test]
fn wings_can_be_refused_and_then_a_flight_is_an_error() {
    let desk = Desk::with("crow.glb", statue(&bird(0.0), 0.012).glb());
    assert_eq!(desk.following("crow.glb", "snow.coats = 0\nrig.wings = false").clip_names(), ["idle", "walk", "feed"]);
    desk.write("p.toml", "source.file = 'crow.glb'\nrig.wings = false\nclip = [{ name = 'fly' }]");
    desk.run(&["p.toml"]).failed(1, &["p.toml", "only a bird with wings"]);
}

#[test]
fn a_fish_swings_its_tail_sideways_a_dolphin_up_and_down_and_a_snake_has_a_stride() {
    let body = [(vec3(0.0, 0.1, 0.2), 0.06, vec3(0.0, 0.1, -0.26), 0.02)];
    let [fish, dolphin, snake] =
        ["trout.glb", "dolphin.glb", "snake.glb"].map(|file| convert(file, &statue(&body, 0.012)));
    let swing = |payload: &Payload, clip: &str| {
        let tail = payload.vertex_at([0.0, 0.1, -0.28]);
        [1, 2].map(|axis| extent(payload.clip(clip).frames.iter().map(|frame| &frame[tail]), axis) > 6.0)
    };
    let swings = [swing(&fish, "swim"), swing(&dolphin, "swim"), swing(&snake, "walk")];
    assert_eq!(swings, [[true, false], [false, true], [true, false]]);
    assert!(number(&snake.record["clips"]["walk"]["stride"]) > 20.0);
}

#[test]
fn a_hopper_on_four_legs_moves_its_hind_paws_together() {
    let ground = convert("rabbit.glb", &dog()).json("-ground.json");
    assert!(
        ["walk", "trot", "gallop"]
            .iter()
            .all(|gait| ground["clips"][gait]["offsets"][2] == ground["clips"][gait]["offsets"][3])
    );
}

#[test]
fn a_bird_steps_off_its_perch() {
    let mut limbs = bird(0.14);
    limbs.push((vec3(0.0, 0.0, 0.01), 0.06, vec3(0.0, 0.095, 0.01), 0.06));
    let owl = convert("owl.glb", &statue(&limbs, 0.008));
    assert!(owl.warnings("parts.keep").contains("ground or plinth") && owl.bounds().1.z < 45.0, "{:?}", owl.bounds());
}

#[test]
fn a_sleeper_loses_the_rumpled_sheet_that_it_was_scanned_on() {
    let (mut scan, side) = (Mesh::default(), 81);
    for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let [x, z] = [row, column].map(|step| step as f32 / 100.0 - 0.4);
        let mound = 0.15 * (1.0 - x * x / 0.02 - z * z / 0.06).max(0.0).sqrt();
        scan.positions.push(vec3(x, mound.max(0.015 + 0.015 * libm::sinf(60.0 * x + 45.0 * z)), z));
        let here = row * side + column;
        if row > 0 && column > 0 {
            scan.triangles.extend([[here, here - 1, here - side], [here - 1, here - side - 1, here - side]]);
        }
    }
    let cat = convert("cat.glb", &Gltf::of(&scan));
    assert!(cat.warnings("parts.keep").contains("the sheet") && cat.bounds().1.y < 18.0, "{:?}", cat.bounds());
    assert_eq!(cat.clip_names(), ["idle"]);
}

/// It sits on long hind feet, with small arms and ears that stand up.
fn kangaroo() -> Vec<Limb> {
    vec![
        (vec3(0.0, 0.27, -0.03), 0.075, vec3(0.0, 0.4, 0.07), 0.05),
        (vec3(0.0, 0.42, 0.08), 0.028, vec3(0.0, 0.5, 0.11), 0.024),
        (vec3(0.0, 0.52, 0.115), 0.036, vec3(0.0, 0.5, 0.2), 0.014),
        (vec3(0.02, 0.54, 0.1), 0.011, vec3(0.04, 0.62, 0.09), 0.011),
        (vec3(0.0, 0.22, -0.08), 0.035, vec3(0.0, 0.07, -0.28), 0.012),
        (vec3(0.05, 0.25, 0.0), 0.04, vec3(0.06, 0.02, -0.04), 0.015),
        (vec3(0.06, 0.012, -0.04), 0.015, vec3(0.06, 0.01, 0.09), 0.013),
    ]
}

#[test]
fn a_kangaroo_pushes_off_with_its_toes_and_its_ears_trail() {
    let kangaroo = convert("kangaroo.glb", &statue(&kangaroo(), 0.008));
    assert_steps(&kangaroo);
    let [toe, heel, nose, ear] = [[0.06, 0.0, 0.1], [0.06, 0.0, -0.05], [0.0, 0.5, 0.21], [0.04, 0.63, 0.09]]
        .map(|place| kangaroo.vertex_at(place));
    let (foot, face) =
        [(toe, heel), (nose, ear)].map(|(a, b)| (kangaroo.positions[a] - kangaroo.positions[b]).norm()).into();
    let frames = &kangaroo.clip("gallop").frames;
    assert!(frames.iter().any(|frame| frame[heel].z - frame[toe].z > 0.8 * foot));
    assert!(frames.iter().any(|frame| (frame[nose] - frame[ear]).norm() > 1.02 * face));
}

#[test]
fn a_marmot_sits_up_to_watch_and_a_monkey_feeds_from_its_paw() {
    let [marmot, monkey] = ["marmot.glb", "monkey.glb"].map(|file| convert(file, &dog()));
    // The front of the animal, low down.
    let forepaws = |payload: &Payload, clip: &str| {
        let height = extent(&payload.positions, 2);
        [-1.0, 1.0].map(|side: f32| {
            let is_paw = |at: &Vec3| at.z < 0.03 * height && at.x > 0.0 && at.y * side > 0.0;
            let paw = payload.positions.iter().position(is_paw).unwrap();
            payload.clip(clip).frames.iter().all(|frame| frame[paw].z > 0.2 * height)
        })
    };
    assert_eq!([forepaws(&marmot, "alert"), forepaws(&marmot, "feed")], [[true; 2], [false; 2]]);
    assert_eq!([forepaws(&monkey, "alert"), forepaws(&monkey, "feed")], [[false; 2], [false, true]]);
    assert_eq!(marmot.record["clips"]["alert"]["adapt"], 0.0);
}
