//! The ground rig and the aim rig, drawn over a pose.

use super::canvas::{Canvas, Colour, mix};
use super::playback::{Between, pose};
use super::render::Camera;
use crate::math::{Vec2, Vec3};
use crate::payload::Payload;
use crate::payload::rigs::{AimRig, GroundRig, OneBased, Paw};
use crate::payload::skan::Skan;

/// In the order of the rig's paws.
pub const LEGS: [(&str, Colour); 4] = [
    ("front left", [0, 114, 200]),
    ("front right", [222, 60, 30]),
    ("rear left", [0, 146, 100]),
    ("rear right", [176, 60, 190]),
];
const WHITE: Colour = [255; 3];
const GAZE: Colour = [30, 36, 48];

pub fn draw(canvas: &mut Canvas, camera: &Camera, payload: &Payload, clip: usize, phase: f32) {
    if let Some(rig) = &payload.ground {
        legs(canvas, camera, rig, &payload.skan, clip, phase);
    }
    if let Some(rig) = &payload.aim {
        eyes(canvas, camera, rig, &payload.skan, clip, phase);
    }
}

fn legs(canvas: &mut Canvas, camera: &Camera, rig: &GroundRig, skan: &Skan, clip: usize, phase: f32) {
    const PATH_STEPS: u8 = 48;
    let clip = &skan.sections[rig.section.index()].clips[clip];
    let (samples, between) = (pose(clip, phase), Between::at(clip, phase));
    let position = |vertex: OneBased| samples[vertex.index()].position;
    let mut far_to_near = Vec::from_iter(rig.paws.iter().zip(LEGS).enumerate());
    let nearness = |paw: &Paw| (camera.turn * Vec3::from(paw.rest)).z;
    far_to_near.sort_by(|(_, (a, _)), (_, (b, _))| nearness(a).total_cmp(&nearness(b)));
    for (i, (paw, (_, colour))) in far_to_near {
        let pale = mix(colour, WHITE, 0.35);
        for triangle in &paw.triangles {
            canvas.fill(triangle.map(|vertex| camera.pixel(position(vertex))), pale);
        }
        if let Some(gait) = rig.clips[&clip.name].gait {
            let target = |step: u8| {
                let (ahead, height) = gait.target(i, f32::from(step) / f32::from(PATH_STEPS));
                camera.pixel(Vec3::new(paw.rest[0] + ahead, paw.rest[1] * rig.paw_spacing.unwrap_or(1.0), height))
            };
            canvas.stroke(&Vec::from_iter((0..=PATH_STEPS).map(target)), 1.2, pale);
        }
        let anchor =
            |at: usize| between.point(|frame| Vec3::from_row_slice(&paw.frames[&clip.name][frame][at..at + 3]));
        let sole = paw.sole_centre(&samples);
        let joints = Vec::from_iter([anchor(0), anchor(3)].into_iter().chain(sole).map(|joint| camera.pixel(joint)));
        canvas.stroke(&joints, 2.0, colour);
        joints.into_iter().for_each(|joint| dot(canvas, joint, colour));
    }
}

/// Each eye's centre, and a line along its gaze.
fn eyes(canvas: &mut Canvas, camera: &Camera, rig: &AimRig, skan: &Skan, clip: usize, phase: f32) {
    const GAZE_PIXELS: f32 = 18.0;
    for group in &rig.groups {
        let clip = &skan.sections[group.section.index()].clips[clip];
        let between = Between::at(clip, phase);
        let [back, front] =
            group.x_pair.map(|vertex| between.point(|frame| clip.frames[frame][vertex.index()].position));
        let centre = (back + front) / 2.0;
        let ahead = centre + (front - back).normalize() * GAZE_PIXELS / camera.pixels_per_cm;
        canvas.stroke(&[camera.pixel(centre), camera.pixel(ahead)], 1.2, GAZE);
        dot(canvas, camera.pixel(centre), GAZE);
    }
}

fn dot(canvas: &mut Canvas, at: Vec2, colour: Colour) {
    canvas.stroke(&[at], 6.5, colour);
    canvas.stroke(&[at], 2.5, WHITE);
}
