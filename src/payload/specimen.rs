//! A tiny, valid payload for tests: four tetrahedra for legs, one for an eye and one for a snow shell.

use std::io::Cursor;

use super::record::Record;
use super::rigs::{AimGroup, AimRig, Gait, GroundClip, GroundRig, LegVertex, OneBased, Paw};
use super::skan::{Clip, Sample, Section, Skan};
use super::{File, Payload};
use crate::math::{Vec2, Vec3};

/// From the middle of the base, which is the first three.
const CORNERS: [[f32; 3]; 4] = [[8.0, 0.0, 0.0], [-4.0, 6.0, 0.0], [-4.0, -6.0, 0.0], [0.0, 0.0, 30.0]];
const FACES: [[u32; 3]; 4] = [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]];
const PAWS: [[f32; 3]; 4] = [[20.0, -8.0, 0.0], [20.0, 8.0, 0.0], [-20.0, -8.0, 0.0], [-20.0, 8.0, 0.0]];
const CLIPS: [(&str, bool); 2] = [("idle", false), ("walk", true)];

pub fn payload() -> Payload {
    let sections = vec![section(&PAWS), section(&[[30.0, 0.0, 30.0]]), section(&[[0.0, 0.0, 40.0]])];
    let gait = Gait { stride: 30.0, stance: 0.6, lift: 5.0, offsets: [0.0, 0.5, 0.75, 0.25] };
    let clip = |(name, looping): (&str, bool)| {
        (name.into(), GroundClip { duration: 1.0, looping, gait: looping.then_some(gait) })
    };
    let eye = AimGroup {
        section: OneBased(2),
        vertices: (1..=4).map(OneBased).collect(),
        x_pair: [2, 1].map(OneBased),
        z_pair: [3, 4].map(OneBased),
        yaw_limit: 16.0,
        pitch_limit: 10.0,
    };
    Payload {
        name: "fox".into(),
        skan: Skan { sections },
        ground: Some(GroundRig {
            format: GroundRig::FORMAT.into(),
            version: 1,
            section: OneBased(1),
            leg_height_cm: 30.0,
            paw_spacing: None,
            paws: (0..4).map(paw).collect(),
            clips: CLIPS.map(clip).into_iter().collect(),
        }),
        aim: Some(AimRig { format: AimRig::FORMAT.into(), version: 1, groups: vec![eye] }),
        textures: vec![png("skin.png", [200, 60, 0]), png("eyeballs.png", [0, 0, 200]), png("snow.png", [0, 200, 0])],
        coats: vec![png("snow-coat-01.png", [220, 150, 120]), png("snow-coat-02.png", [250, 250, 250])],
        authoring: Some(b"{}".into()),
        credits: Some("Four tetrahedra\n".into()),
        record: Some(Record { hidden: vec![OneBased(3)], ..Record::default() }),
    }
}

pub fn png(name: &str, colour: [u8; 3]) -> File {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(8, 8, image::Rgb(colour)).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    File { name: name.into(), bytes: bytes.into_inner() }
}

fn section(bases: &[[f32; 3]]) -> Section {
    let pose = |lean: f32| -> Vec<Sample> {
        let sample = |base: Vec3, corner: Vec3| Sample {
            position: base + corner + Vec3::x() * lean * corner.z,
            normal: (corner - Vec3::z() * 7.5).normalize(),
        };
        bases.iter().flat_map(|&base| CORNERS.map(|corner| sample(base.into(), corner.into()))).collect()
    };
    let clip = |(name, looping): (&str, bool)| Clip {
        name: name.into(),
        seconds: 1.0,
        looping,
        frames: vec![pose(0.0), pose(0.25)],
    };
    Section {
        rest: pose(0.0),
        uvs: vec![Vec2::repeat(0.5); 4 * bases.len()],
        triangles: (0..bases.len() as u32).flat_map(|i| FACES.map(|face| face.map(|corner| 4 * i + corner))).collect(),
        clips: CLIPS.map(clip).into(),
    }
}

fn paw(leg: usize) -> Paw {
    let vertex = |corner: usize| OneBased::from_index(4 * leg + corner);
    let row = |corner| LegVertex {
        vertex: vertex(corner),
        upper: 0.25,
        lower: 0.75,
        paw: 1.0,
        offset: CORNERS[corner],
        normal: [0.0, 0.0, -1.0],
    };
    let [x, y, _] = PAWS[leg];
    Paw {
        bone: None,
        sole: (0..3).map(vertex).collect(),
        rest: PAWS[leg],
        vertices: (0..4).map(row).collect(),
        triangles: vec![[0, 1, 2].map(vertex)],
        frames: CLIPS.map(|(name, _)| (name.into(), vec![[x, y, 30.0, x + 2.0, y, 15.0]; 2])).into_iter().collect(),
    }
}
