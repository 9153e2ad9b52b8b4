//! Bodies of tubes, in poses and at angles that a download may have.

use super::*;
use crate::body::specimen::{self, Tube};
use crate::diagnostics::WarningKind;
use crate::math::{Quat, about, pitch};
use crate::species;

/// As `specimen::deer` has them.
const NOSE: Vec3 = Vec3::new(56.0, 0.0, 62.0);
const ANTLER_TIPS: [Vec3; 2] = [Vec3::new(30.0, -12.0, 88.0), Vec3::new(30.0, 12.0, 88.0)];

struct Placed {
    animal: PlacedMesh,
    /// Each vertex as it was in the file.
    source: Vec<Vec3>,
    warnings: Vec<WarningKind>,
}

impl Placed {
    /// The file is an OBJ, so it is taken to have Y up.
    fn new(tubes: &[Tube], kind: &str, marks: Vec<Mark>) -> Self {
        let (model, mesh) = specimen::read(&specimen::obj(tubes));
        let source = mesh.shape.samples.iter().map(|sample| sample.position).collect();
        let (keys, species) = (OrientKeys { scale: Some(1.0), ..OrientKeys::default() }, species::named(kind).unwrap());
        let settings = Settings {
            keys: &keys,
            species: Some(&species),
            found: Found::Free,
            may_reshape: true,
            marks,
            has_all_joints: false,
            has_own_legs: false,
        };
        let mut log = Log::default();
        let (animal, _) = place(mesh, &model, &settings, &mut log).unwrap();
        Self { animal, source, warnings: log.warnings.iter().map(|warning| warning.kind).collect() }
    }

    /// Where the vertex that was nearest to `place` has gone.
    fn at(&self, place: Vec3) -> Vec3 {
        let vertex = crate::lists::min_by_key(0..self.source.len(), |&vertex| (self.source[vertex] - place).norm());
        self.animal.positions[vertex.unwrap()]
    }

    fn feet(&self) -> Vec<Vec3> {
        match &self.animal.footing {
            Footing::Four(feet) | Footing::Two(feet) => {
                feet.iter().map(|&foot| self.animal.surface.points[foot]).collect()
            }
            other => panic!("{other:?}"),
        }
    }

    #[track_caller]
    fn assert_stands_square(&self) {
        let feet = self.feet();
        let corners: Vec<_> = feet.iter().map(|foot| (foot.x > 0.0, foot.y > 0.0)).collect();
        assert_eq!(corners, [(true, false), (true, true), (false, false), (false, true)], "{feet:?}");
        assert!(feet.iter().all(|foot| foot.z.abs() < 2.0), "{feet:?}");
        assert!(feet.chunks(2).all(|pair| (pair[0].x - pair[1].x).abs() < 5.0), "{feet:?}");
    }
}

fn y_up(point: Vec3) -> Vec3 {
    Vec3::new(point.y, point.z, point.x)
}

fn moved(tubes: &[Tube], by: impl Fn(Vec3) -> Vec3) -> Vec<Tube> {
    tubes.iter().map(|tube| Tube { from: by(tube.from), to: by(tube.to), ..*tube }).collect()
}

fn square_deer() -> Vec<Tube> {
    specimen::deer(|end, side| specimen::straight_leg(end, side, 0.0))
}

#[test]
fn a_square_animal_is_left_as_it_is() {
    let deer = Placed::new(&moved(&square_deer(), y_up), "deer", Vec::new());
    deer.assert_stands_square();
    assert!(!deer.animal.is_reshaped && deer.at(y_up(NOSE)).x > 50.0);
}

#[test]
fn one_that_lies_on_its_back_at_an_angle_is_set_on_its_feet() {
    let turn = |point: Vec3| y_up(Quat::from_euler_angles(std::f32::consts::PI, 0.0, 0.7) * point);
    let deer = Placed::new(&moved(&square_deer(), turn), "deer", Vec::new());
    deer.assert_stands_square();
    assert!((deer.at(turn(NOSE)) - NOSE).norm() < 4.0, "{:?}", deer.at(turn(NOSE)));
    assert!(deer.warnings.contains(&WarningKind::Turned));
}

#[test]
fn a_tail_that_reaches_the_ground_is_no_leg() {
    let mut tubes = square_deer();
    tubes.push(Tube::new(Vec3::new(-52.0, 0.0, 48.0), Vec3::new(-58.0, 0.0, -3.0), 2.5, 6));
    Placed::new(&moved(&tubes, y_up), "wolf", Vec::new()).assert_stands_square();
}

#[test]
fn a_turned_head_is_straightened_and_its_antlers_stay_rigid() {
    let yaw = about(Vec3::new(40.0, 0.0, 66.0), Quat::from_euler_angles(0.0, 0.0, 0.9));
    let turn = |point: Vec3| y_up(if point.z > 61.0 { crate::skeleton::carry(&yaw, point) } else { point });
    let deer = Placed::new(&moved(&square_deer(), turn), "deer", Vec::new());
    let [left, right] = ANTLER_TIPS.map(|tip| deer.at(turn(tip)));
    assert!(deer.animal.is_reshaped && deer.at(turn(NOSE)).y.abs() < 3.0, "{:?}", deer.at(turn(NOSE)));
    assert!(((left - right).norm() - 24.0).abs() < 0.5 && (left.x - right.x).abs() < 4.0, "{left:?} {right:?}");
}

#[test]
fn a_rearing_animal_comes_down_on_all_fours() {
    let rear = about(Vec3::new(-20.0, 0.0, 44.0), pitch(-0.6));
    let is_hind_paw = |point: Vec3| point.x < 0.0 && point.z < 1.0;
    let pose = |point: Vec3| y_up(if is_hind_paw(point) { point } else { crate::skeleton::carry(&rear, point) });
    let deer = Placed::new(&moved(&square_deer(), pose), "deer", Vec::new());
    deer.assert_stands_square();
    assert!(deer.at(pose(NOSE)).x > 40.0, "{:?}", deer.at(pose(NOSE)));
}

#[test]
fn a_pinned_nose_and_paw_overrule_the_shape() {
    let (tail, hind_paw) = (y_up(Vec3::new(-52.0, 0.0, 48.0)), y_up(Vec3::new(-20.0, 7.0, 0.0)));
    let marks = [("nose", tail), ("front_l_paw", hind_paw)].map(|(name, place)| Mark::new(name, place).unwrap());
    let deer = Placed::new(&moved(&square_deer(), y_up), "deer", marks.into());
    assert!(deer.at(tail).x > 30.0 && deer.at(hind_paw).x > 10.0, "{:?}", deer.at(tail));
}

#[test]
fn a_perched_bird_stands_on_its_feet_and_not_on_its_tail() {
    let at = Vec3::new;
    let mut tubes = vec![
        Tube::new(at(-5.0, 0.0, 14.0), at(4.0, 0.0, 26.0), 7.0, 6),
        Tube::new(at(4.0, 0.0, 25.0), at(7.0, 0.0, 34.0), 4.5, 3),
        Tube::new(at(8.0, 0.0, 32.0), at(16.0, 0.0, 31.0), 1.2, 2),
        Tube::new(at(-5.0, 0.0, 14.0), at(-17.0, 0.0, -4.0), 2.0, 6),
    ];
    for side in [-3.0, 3.0] {
        tubes.push(Tube::new(at(0.0, side, 12.0), at(1.0, side, 0.0), 0.8, 4));
        tubes.push(Tube::new(at(0.0, side, 0.5), at(5.0, side, 0.5), 0.7, 2));
    }
    let bird = Placed::new(&moved(&tubes, y_up), "parrot", Vec::new());
    assert!(bird.feet().len() == 2 && bird.feet().iter().all(|foot| foot.z < 1.0), "{:?}", bird.feet());
    assert!(bird.at(y_up(at(-17.0, 0.0, -4.0))).z > 0.0 && bird.at(y_up(at(16.0, 0.0, 31.0))).x > 5.0);
}

#[test]
fn a_lump_rests_on_its_belly_and_not_on_a_tail_that_hangs_lower() {
    let at = Vec3::new;
    let tubes = [
        Tube::new(at(-20.0, 0.0, 20.0), at(20.0, 0.0, 20.0), 20.0, 8),
        Tube::new(at(-20.0, 0.0, 20.0), at(-30.0, 0.0, -2.5), 1.0, 4),
    ];
    let (_, mesh) = specimen::read(&specimen::obj(&tubes));
    let positions = positions_of(&mesh.shape.samples);
    let level = resting_level(&Surface::new(&positions, &mesh.triangles));
    assert!((-0.1..1.0).contains(&level), "{level}");
}

#[test]
fn a_lump_faces_where_its_head_is_whichever_way_it_lies() {
    for end in [-1.0, 1.0] {
        let at = |x: f32, y: f32, z: f32| y_up(Vec3::new(end * x, y, z));
        let mut tubes = vec![
            Tube::new(at(-20.0, 0.0, 12.0), at(16.0, 0.0, 12.0), 12.0, 8),
            Tube::new(at(12.0, 0.0, 24.0), at(28.0, 0.0, 23.0), 7.0, 4),
            Tube::new(at(-20.0, 0.0, 8.0), at(-45.0, 0.0, 3.0), 2.0, 6),
        ];
        tubes.extend([-4.0, 4.0].map(|side| Tube::new(at(17.0, side, 28.0), at(16.0, 1.4 * side, 36.0), 1.5, 2)));
        let nose = Placed::new(&tubes, "cat", Vec::new()).at(at(28.0, 0.0, 23.0));
        assert!(nose.x > 20.0, "{end}: {nose:?}");
    }
}
