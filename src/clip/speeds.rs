//! Makes each gait faster than the one before, so that an animal that flees does not slow down.

use super::gait::GRAVITY;
use super::{Clip, Clips};
use crate::units::{Seconds, round_to};

/// From the slowest, each under either name.
const GAITS: [[&str; 2]; 3] = [["walk"; 2], ["trot"; 2], ["gallop", "run"]];
/// A gait that is less than the first times as fast as the one before is made the second times as fast. Animals
/// change gait at speeds that are about twice apart, so this is still a slow trot or gallop.
const STEP_UP: (f32, f32) = (1.45, 1.5);
/// No clip is played more than this many times as fast as it was made.
const MOST_HASTE: f32 = 2.5;

/// Whether a take that covers a `stride` in so many `seconds` can be hastened into a run, for a `back` so high.
pub fn can_run(stride: f32, seconds: f32, back: f32) -> bool {
    // Any animal has stopped trotting by this speed.
    MOST_HASTE * stride / seconds > (GRAVITY * back).sqrt()
}

/// The first `listed` clips are the pipeline's, whose takes keep their artist's timing.
pub fn quicken(clips: &mut Clips, listed: usize) {
    let speed = |clip: &Clip| clip.gait.map(|gait| gait.stride / clip.seconds);
    let mut slower = 0.0;
    for names in GAITS {
        let Some(index) = names.iter().find_map(|name| clips.each.iter().position(|clip| clip.name == *name)) else {
            continue;
        };
        let (clip, keys) = (&mut clips.each[index], &mut clips.settled[index]);
        let Some(own) = speed(clip) else { continue };
        let is_timed = keys.duration.is_some() || keys.gait.as_ref().is_some_and(|gait| gait.pace.is_some());
        let is_take = !keys.takes.is_empty();
        let is_pinned = is_timed || is_take && index < listed;
        if own < STEP_UP.0 * slower && !is_pinned {
            clip.seconds = round_to(clip.seconds / (STEP_UP.1 * slower / own).min(MOST_HASTE), 3).max(0.01);
            keys.duration = is_take.then_some(Seconds(clip.seconds));
        }
        slower = speed(clip).unwrap_or(own);
    }
}

#[test]
fn a_slow_run_is_hastened_unless_the_pipeline_lists_it() {
    use crate::payload::rigs::Gait;
    use crate::pipeline::{ClipKeys, TakeName};
    let seconds = |listed: usize| {
        let gait = Some(Gait { stride: 100.0, stance: 0.5, lift: 5.0, offsets: [0.0; 4] });
        let clip = |(name, seconds): (&str, f32)| Clip { name: name.into(), seconds, gait, ..Clip::default() };
        let each = [("run", 0.9), ("trot", 0.6), ("walk", 1.2)].map(clip).into();
        let settled = vec![ClipKeys { takes: vec![TakeName::Index(0)], ..ClipKeys::default() }; 3];
        let mut clips = Clips { each, stands: Default::default(), settled };
        quicken(&mut clips, listed);
        (Vec::from_iter(clips.each.iter().map(|clip| clip.seconds)), clips.settled[0].duration)
    };
    assert_eq!(seconds(0), (vec![0.4, 0.6, 1.2], Some(Seconds(0.4))));
    assert_eq!(seconds(1), (vec![0.9, 0.6, 1.2], None));
}
