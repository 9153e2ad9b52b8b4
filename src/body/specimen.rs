//! A small deer of tubes, for unit tests. It is 60 cm at the back.

use std::fmt::Write;

use super::Body;
use crate::cleanup::strip::Found;
use crate::diagnostics::Log;
use crate::import::{self, Request};
use crate::math::{Vec3, perpendicular};
use crate::mesh::Mesh;
use crate::model::Model;
use crate::orient::{self, PlacedMesh};
use crate::pipeline::OrientKeys;
use crate::source::Source;
use crate::species::Species;

pub const HIP_HEIGHT: f32 = 47.0;

/// A left foreleg's top, knee, fetlock and toe.
pub const FOLDED_LEG: [Vec3; 4] =
    [Vec3::new(20.0, 7.0, 44.0), Vec3::new(31.0, 7.0, 23.0), Vec3::new(22.0, 7.0, 11.0), Vec3::new(16.0, 7.0, 10.0)];

pub fn standing() -> (Model, PlacedMesh, Body) {
    striding(0.0)
}

/// With each paw so many centimetres out of square.
pub fn striding(step: f32) -> (Model, PlacedMesh, Body) {
    with_legs(|end, side| straight_leg(end, side, step))
}

/// With `FOLDED_LEG` off the ground.
pub fn pawing() -> (Model, PlacedMesh, Body) {
    with_legs(|end, side| if end > 0.0 && side > 0.0 { FOLDED_LEG.into() } else { straight_leg(end, side, 0.0) })
}

pub fn straight_leg(end: f32, side: f32, step: f32) -> Vec<Vec3> {
    vec![Vec3::new(20.0 * end, 7.0 * side, 44.0), Vec3::new(20.0 * end + step * side * end, 7.0 * side, 0.0)]
}

#[derive(Clone, Copy)]
pub struct Tube {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
    pub spans: usize,
}

impl Tube {
    pub fn new(from: Vec3, to: Vec3, radius: f32, spans: usize) -> Self {
        Self { from, to, radius, spans }
    }
}

/// `leg` gives the line of the leg at an end and a side, which are -1 or 1.
pub fn deer(leg: impl Fn(f32, f32) -> Vec<Vec3>) -> Vec<Tube> {
    let at = Vec3::new;
    let mut tubes = vec![
        Tube::new(at(-28.0, 0.0, 48.0), at(28.0, 0.0, 48.0), 12.0, 12),
        Tube::new(at(22.0, 0.0, 50.0), at(40.0, 0.0, 66.0), 5.0, 6),
        Tube::new(at(36.0, 0.0, 68.0), at(56.0, 0.0, 62.0), 5.5, 4),
        Tube::new(at(-27.0, 0.0, 54.0), at(-52.0, 0.0, 48.0), 2.0, 6),
    ];
    for side in [-1.0, 1.0] {
        tubes.push(Tube::new(at(41.0, 3.0 * side, 70.0), at(30.0, 12.0 * side, 88.0), 1.0, 3));
        for end in [-1.0, 1.0] {
            tubes.extend(leg(end, side).windows(2).map(|bone| Tube::new(bone[0], bone[1], 2.5, 2)));
        }
    }
    tubes
}

pub fn obj(tubes: &[Tube]) -> String {
    let (mut text, mut count) = (String::new(), 0);
    for &Tube { from, to, radius, spans } in tubes {
        let (along, number) = ((to - from).normalize(), |ring: usize, corner: usize| count + ring * 8 + corner % 8 + 1);
        for (ring, corner) in (0..spans + 3).flat_map(|ring| (0..8).map(move |corner| (ring, corner))) {
            let ((sine, cosine), across) =
                (libm::sincosf(corner as f32 * std::f32::consts::FRAC_PI_4), perpendicular(along));
            let out = (across * cosine + along.cross(&across) * sine)
                * if ring == 0 || ring == spans + 2 { 0.0 } else { radius };
            let point = from.lerp(&to, (ring.clamp(1, spans + 1) - 1) as f32 / spans as f32) + out;
            writeln!(text, "v {} {} {}", point.x, point.y, point.z).unwrap();
            if ring > 0 {
                let [a, b, c, d] = [
                    number(ring - 1, corner),
                    number(ring - 1, corner + 1),
                    number(ring, corner + 1),
                    number(ring, corner),
                ];
                writeln!(text, "f {a} {b} {c}\nf {a} {c} {d}").unwrap();
            }
        }
        count += 8 * (spans + 3);
    }
    text
}

fn with_legs(leg: impl Fn(f32, f32) -> Vec<Vec3>) -> (Model, PlacedMesh, Body) {
    let (model, animal) = placed(&obj(&deer(leg)));
    let log = &mut Log::default();
    let (pins, rig, ground) = &Default::default();
    let settings = super::Settings { pins, rig, ground, species: None, keeps_vertices: false };
    let located = super::locate(&animal, &model, &settings, log).unwrap();
    let (animal, body, _) = super::build(animal, &model, located, &settings, log).unwrap();
    (model, animal, body)
}

/// `text` is an OBJ file.
pub fn read(text: &str) -> (Model, Mesh) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("deer.obj"), text).unwrap();
    let (source, log) = (Source::open(&folder.path().join("deer.obj"), None).unwrap(), &mut Log::default());
    let mut model =
        import::import(&source, &Request { model: None, wanted: &|_| true, repainted: &|_| false }, log).unwrap();
    let mesh = Mesh::assemble(&mut model).welded();
    (model, mesh)
}

/// An OBJ file that faces +X with Z up, in centimetres.
pub fn placed(text: &str) -> (Model, PlacedMesh) {
    placed_as(text, None)
}

pub fn placed_as(text: &str, species: Option<&Species>) -> (Model, PlacedMesh) {
    let ((model, mesh), log) = (read(text), &mut Log::default());
    let orient: OrientKeys = toml::from_str("forward = '+x'\nup = '+z'\nscale = 1").unwrap();
    let settings = orient::Settings {
        keys: &orient,
        species,
        found: Found::Free,
        may_reshape: false,
        marks: Vec::new(),
        has_all_joints: false,
        has_own_legs: false,
    };
    let (animal, _) = orient::place(mesh, &model, &settings, log).unwrap();
    (model, animal)
}
