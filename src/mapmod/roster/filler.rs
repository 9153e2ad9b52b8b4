//! Sections that nobody sees, for a model without snow coats.
//!
//! Unless a script asks for a snow coat, the game paints an animal with a material that lifts it by the snow's depth.
//! It may ask only for a model of three or more sections, and the game then hides the last.

use crate::math::{Vec2, Vec3, mean};
use crate::payload::limits;
use crate::payload::skan::{Clip, Sample, Section, Skan};

const FEWEST_SECTIONS: usize = 3;
const SPECK_CM: f32 = 0.1;

/// `None` if the game's limits leave no room.
pub fn filled(mut skan: Skan) -> Option<Skan> {
    let body = skan.sections.first()?;
    // One triangle, facing up, in the middle of the body.
    let speck = |pose: &[Sample]| {
        let middle = mean(pose.iter().map(|sample| sample.position));
        let corner = |side: Vec3| Sample { position: middle + side * SPECK_CM, normal: Vec3::z() };
        Vec::from([Vec3::zeros(), Vec3::y(), Vec3::x()].map(corner))
    };
    let clip = |clip: &Clip| Clip {
        name: clip.name.clone(),
        frames: clip.frames.iter().map(|frame| speck(frame)).collect(),
        ..*clip
    };
    let filler = Section {
        rest: speck(&body.rest),
        uvs: vec![Vec2::repeat(0.5); 3],
        triangles: vec![[0, 1, 2]],
        clips: body.clips.iter().map(clip).collect(),
    };
    let sections = FEWEST_SECTIONS.max(skan.sections.len() + 1);
    skan.sections.resize(sections, filler);
    let fits = sections <= limits::SECTIONS && skan.vertex_count() <= limits::VERTICES;
    (fits && skan.byte_count() <= limits::SKAN_BYTES).then_some(skan)
}
