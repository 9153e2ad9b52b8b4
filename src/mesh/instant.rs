//! A moment of the source, and the moments that may serve as the standing rest pose.
//!
//! A file's own pose may be a leap, or at another scale than its takes, so a frame of a take is preferred.

use crate::clip_names;
use crate::diagnostics::Result;
use crate::math::{Bounds, Vec3};
use crate::mesh::Mesh;
use crate::mesh::playback::{Player, find_take, take_name};
use crate::mesh::skinning::Pose;
use crate::model::Model;
use crate::pipeline::PoseKeys;
use crate::units::Seconds;
use crate::words::has_word;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Instant {
    pub take: Option<usize>,
    pub seconds: f32,
}

impl Instant {
    /// The file's own pose.
    pub const OWN: Self = Self { take: None, seconds: 0.0 };

    pub fn from_keys(keys: &PoseKeys, model: &Model) -> Result<Self> {
        let take = keys.take.as_ref().map(|take| find_take(model, take)).transpose();
        let take = take.map_err(|error| error.at_key("orient.pose.take"))?;
        Ok(Self { take, seconds: keys.at.map_or_else(|| Player::new(model, take.as_slice()).span().0, |at| at.0) })
    }

    pub fn to_keys(self, model: &Model) -> PoseKeys {
        PoseKeys { take: self.take.map(|take| take_name(model, take)), at: self.take.map(|_| Seconds(self.seconds)) }
    }

    pub fn pose(self, mesh: &Mesh, model: &Model) -> Pose {
        Player::new(model, self.take.as_slice()).pose(mesh, self.seconds)
    }

    pub fn positions(self, mesh: &Mesh, model: &Model) -> Vec<Vec3> {
        mesh.shape.positions(&self.pose(mesh, model))
    }
}

/// The start of each take, the likeliest to stand first, and then the file's own pose.
pub fn guesses(model: &Model) -> Vec<Instant> {
    let rank = |take: &usize| {
        let words = clip_names::meaningful(&model.takes[*take].name);
        let has = |known: &[&str]| has_word(&words, known);
        let class = if has(&["sit", "lie", "lying", "lay", "laydown", "sleep", "swim", "dead", "fall", "to"]) {
            3
        } else if has(&["idle", "stand", "survey", "breathe"]) {
            0
        } else {
            1 + u8::from(has(&["walk", "run", "trot", "gallop", "jump"]))
        };
        (class, words.len())
    };
    let mut takes: Vec<usize> = (0..model.takes.len()).filter(|&take| !model.takes[take].channels.is_empty()).collect();
    takes.sort_by_cached_key(rank);
    let starts =
        takes.into_iter().map(|take| Instant { take: Some(take), seconds: Player::new(model, &[take]).span().0 });
    starts.chain([Instant::OWN]).collect()
}

/// The first of `guesses` in which the mesh is not shrunk to nothing.
pub fn first_guess(mesh: &Mesh, model: &Model) -> Instant {
    let guesses = guesses(model);
    let has_size = |instant: &&Instant| Bounds::of(instant.positions(mesh, model)).diagonal() > 1e-9;
    *guesses.iter().find(has_size).unwrap_or(&guesses[0])
}
