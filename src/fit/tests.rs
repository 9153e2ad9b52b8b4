//! Fitting, on a ball that only bobs.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;

use super::*;
use crate::body::specimen;
use crate::math::Vec3;
use crate::orient::PlacedMesh;
use crate::payload::skan::Sample;
use crate::pipeline::FitKeys;
use crate::source::Source;
use crate::texture::albedo::{Images, Palette};

const RADIUS: f32 = 30.0;
/// How far the ball bobs in each clip, in centimetres.
const BOBS: [f32; 3] = [0.0, 2.0, 20.0];

struct Bobbing<'a>(&'a PlacedMesh);

impl Motion for Bobbing<'_> {
    fn select(&self, vertices: &[u32]) -> Box<dyn Selection + '_> {
        Box::new(pick(&self.0.positions, vertices))
    }

    fn at_rest(&self, mesh: &SectionMesh) -> Vec<Sample> {
        pick(&self.0.rest, &mesh.sources())
    }

    fn has_leg_row(&self, _: u32) -> bool {
        false
    }
}

impl Selection for Vec<Vec3> {
    fn at_rest(&self) -> Vec<Vec3> {
        self.clone()
    }

    fn at(&self, clip: &ClipOutline, phase: f32) -> Vec<Vec3> {
        self.iter().map(|point| point + Vec3::z() * BOBS[clip.index] * libm::sinf(TAU * phase)).collect()
    }
}

/// As an OBJ file, with about 3,000 vertices.
fn ball() -> String {
    let (rings, around, mut text) = (40, 80, String::new());
    for (ring, step) in (0..=rings).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
        let (across, z) = libm::sincosf(PI * (ring as f32 + 0.2) / (rings as f32 + 0.4));
        let (y, x) = libm::sincosf(TAU * step as f32 / around as f32);
        writeln!(text, "v {} {} {}", RADIUS * across * x, RADIUS * across * y, RADIUS * z).unwrap();
    }
    for (ring, step) in (0..rings).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
        let at = |down: usize, on: usize| (ring + down) * around + (step + on) % around + 1;
        writeln!(text, "f {} {} {} {}", at(0, 0), at(1, 0), at(1, 1), at(0, 1)).unwrap();
    }
    text
}

/// Also gives how far the kept vertices lie from the ball's middle, at the least.
fn fitted(budgets: FitKeys, pinned_frames: Option<usize>) -> Result<(Fitted, Log, f32)> {
    let (model, animal) = specimen::placed(&ball());
    let folder = tempfile::tempdir().unwrap();
    let source = Source::open(folder.path(), None).unwrap();
    let (images, motion) = (Images::new(&source, Default::default()), Bobbing(&animal));
    let clip = |index| ClipOutline {
        index,
        name: "bob",
        seconds: 2.0,
        looping: true,
        key_spans: 1,
        footfalls: None,
        pinned_frames,
    };
    let retouch = Default::default();
    let landmarks = Landmarks {
        soles: Vec::new(),
        in_head: vec![0.0; animal.positions.len()],
        eyeballs: None,
        part_sections: vec![None],
        precious_parts: vec![false],
        back: Centimetres(2.0 * RADIUS),
    };
    let (texture, eyes, snow) = &Default::default();
    let settings = Settings { budgets: &budgets, sections: &[], texture, eyes, snow };
    let clips = (0..BOBS.len()).map(clip).collect();
    let (inputs, mut log) = (
        Inputs::new(&animal, Palette::new(&model, &images, &retouch), &motion, clips, landmarks, settings),
        Log::default(),
    );
    let fitted = fit(&inputs, &mut log)?;
    let (mesh, positions) = (&fitted.sections[0].mesh, fitted.sections[0].mesh.positions(&animal));
    let middles = mesh.triangles.iter().map(|&triangle| crate::math::mean(corners(&positions, triangle)));
    let nearest = crate::lists::smallest(middles.map(|middle| (middle - animal.bounds.centre()).norm()));
    Ok((fitted, log, nearest))
}

#[test]
fn each_clip_gets_the_fewest_frames_that_keep_it_within_the_tolerance() {
    let (fitted, log, _) = fitted(FitKeys { tolerance: Some(Centimetres(0.1)), ..FitKeys::default() }, None).unwrap();
    assert!(log.warnings.is_empty(), "{log:?}");
    assert_eq!(fitted.timings[0].frames, 2);
    for (timing, bob) in fitted.timings.iter().zip(BOBS).skip(1) {
        // A chord of a sine strays by its height times (1 - cos(half the angle between frames)).
        let needed = PI / libm::acosf(1.0 - 0.1 / bob);
        assert!(timing.error <= 0.1 && (timing.frames as f32 - needed).abs() < 2.5, "{timing:?} for {needed}");
    }
}

#[test]
fn a_small_budget_is_met_and_the_shape_is_kept() {
    let (fitted, _, nearest) = fitted(FitKeys { vertices: Some(300), ..FitKeys::default() }, None).unwrap();
    assert!((200..=300).contains(&fitted.sections[0].mesh.vertices.len()));
    assert!(nearest > 0.93 * RADIUS, "{nearest}");
}

#[test]
fn vertices_give_way_to_pinned_frames_until_none_can() {
    let budgets = |megabytes| FitKeys { vertices: Some(3000), tolerance: None, megabytes };
    let (fit, log, _) = fitted(budgets(2.0), Some(60)).unwrap();
    assert!(fit.sections[0].mesh.vertices.len() * 180 * 24 < 2 << 20 && log.notes[0].contains("to leave room"));
    assert_eq!(fitted(budgets(0.2), Some(120)).err().unwrap().key(), Some("fit.megabytes"));
}
