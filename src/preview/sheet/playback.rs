//! A clip between its frames, as the game plays it.

use crate::math::Vec3;
use crate::payload::skan::{Clip, Sample};

/// The two frames around a moment, and how far it lies from the first to the second.
pub struct Between(usize, usize, f32);

impl Between {
    /// `phase` runs from 0 to 1. A loop's last frame blends into its first; a one-shot ends on its last.
    pub fn at(clip: &Clip, phase: f32) -> Self {
        let count = clip.frames.len();
        let steps = if clip.looping { count } else { count - 1 };
        let place = phase * steps as f32;
        let first = (place as usize).min(steps - 1);
        Self(first, (first + 1) % count, place - first as f32)
    }

    pub fn point(&self, in_frame: impl Fn(usize) -> Vec3) -> Vec3 {
        in_frame(self.0).lerp(&in_frame(self.1), self.2)
    }
}

/// The normals are left for the shading to renormalise.
pub fn pose(clip: &Clip, phase: f32) -> Vec<Sample> {
    let Between(first, second, share) = Between::at(clip, phase);
    let blend = |(a, b): (&Sample, &Sample)| Sample {
        position: a.position.lerp(&b.position, share),
        normal: a.normal.lerp(&b.normal, share),
    };
    clip.frames[first].iter().zip(&clip.frames[second]).map(blend).collect()
}

#[cfg(test)]
mod tests {
    use crate::payload::specimen;

    #[test]
    fn a_loop_returns_to_its_start_and_a_one_shot_does_not() {
        // In both clips this vertex goes from X = 20 in the first frame to 27.5 in the second.
        let skan = specimen::payload().skan;
        let path =
            |clip: usize| [0.0, 0.25, 0.5, 1.0].map(|phase| super::pose(&skan.clips()[clip], phase)[3].position.x);
        assert_eq!(path(0), [20.0, 21.875, 23.75, 27.5]);
        assert_eq!(path(1), [20.0, 23.75, 27.5, 20.0]);
    }
}
