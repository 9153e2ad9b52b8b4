//! SKAN version 1: baked vertex frames.

use super::{CONVERT_AGAIN, limits};
use crate::diagnostics::{Error, Result};
use crate::math::{Triangle, Vec2, Vec3};

const MAGIC: &[u8; 4] = b"SKAN";
const VERSION: u32 = 1;
const SAMPLE_BYTES: usize = 24;
const REST_VERTEX_BYTES: usize = 32;
/// More sections or clips than this mean a damaged header, not a model that is over the limits.
const PLAUSIBLE_COUNT: usize = 255;

#[derive(Debug, Clone, PartialEq)]
pub struct Skan {
    pub sections: Vec<Section>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Section {
    pub rest: Vec<Sample>,
    pub uvs: Vec<Vec2>,
    /// Clockwise from the front.
    pub triangles: Vec<Triangle>,
    pub clips: Vec<Clip>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub looping: bool,
    /// Each holds one sample a vertex.
    pub frames: Vec<Vec<Sample>>,
}

/// One vertex in one pose.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    pub position: Vec3,
    pub normal: Vec3,
}

impl Sample {
    fn to_bytes(self) -> [[u8; 4]; 6] {
        let Self { position: p, normal: n } = self;
        [p.x, p.y, p.z, n.x, n.y, n.z].map(f32::to_le_bytes)
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let [x, y, z, nx, ny, nz] = floats(bytes);
        Self { position: Vec3::new(x, y, z), normal: Vec3::new(nx, ny, nz) }
    }
}

impl Skan {
    pub fn vertex_count(&self) -> usize {
        self.sections.iter().map(|section| section.rest.len()).sum()
    }

    /// The first section's clips. In a valid model every section has the same names and timing.
    pub fn clips(&self) -> &[Clip] {
        self.sections.first().map_or(&[], |section| &section.clips)
    }

    /// The size of the file.
    pub fn byte_count(&self) -> usize {
        let clip = |clip: &Clip| 28 + SAMPLE_BYTES * clip.frames.iter().map(Vec::len).sum::<usize>();
        let mesh = |section: &Section| 8 + REST_VERTEX_BYTES * section.rest.len() + 12 * section.triangles.len();
        16 + self.sections.iter().map(|s| mesh(s) + s.clips.iter().map(clip).sum::<usize>()).sum::<usize>()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.byte_count());
        self.emit(|piece| bytes.extend_from_slice(piece));
        bytes
    }

    /// Hands over the file in pieces that fit the processor's cache.
    pub(super) fn emit(&self, mut sink: impl FnMut(&[u8])) {
        let word = |count: usize| (count as u32).to_le_bytes();
        sink([*MAGIC, VERSION.to_le_bytes(), word(self.sections.len()), word(self.clips().len())].as_flattened());
        let mut frame_bytes = Vec::new();
        for section in &self.sections {
            let mut mesh = vec![word(section.rest.len()), word(3 * section.triangles.len())];
            for (sample, uv) in section.rest.iter().zip(&section.uvs) {
                mesh.extend(sample.to_bytes());
                mesh.extend([uv.x, uv.y].map(f32::to_le_bytes));
            }
            mesh.extend(section.triangles.as_flattened().iter().map(|index| index.to_le_bytes()));
            sink(mesh.as_flattened());
            for clip in &section.clips {
                let letter = |i| clip.name.as_bytes().get(i).copied().unwrap_or(0);
                sink(&std::array::from_fn::<u8, { limits::CLIP_NAME_BYTES }, _>(letter));
                sink([clip.seconds.to_le_bytes(), word(clip.frames.len()), word(clip.looping.into())].as_flattened());
                for frame in &clip.frames {
                    frame_bytes.clear();
                    frame_bytes.extend(frame.iter().map(|sample| sample.to_bytes()));
                    sink(frame_bytes.as_flattened().as_flattened());
                }
            }
        }
    }

    /// Refuses only what cannot be decoded. The limits and the indices are left to `check`, which reports them all.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Reader(bytes).skan().map_err(|cause| Error::new(cause, CONVERT_AGAIN))
    }
}

fn floats<const N: usize>(bytes: &[u8]) -> [f32; N] {
    let words = &bytes.as_chunks().0[..N];
    std::array::from_fn(|i| f32::from_le_bytes(words[i]))
}

/// The bytes not yet read.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Takes `count` items of `size` bytes. Nothing is allocated for a count until its bytes are known to exist.
    fn take(&mut self, count: usize, size: usize) -> Result<&'a [u8], String> {
        self.0.split_off(..count.saturating_mul(size)).ok_or_else(|| "the file is truncated".into())
    }

    fn word(&mut self) -> Result<usize, String> {
        Ok(u32::from_le_bytes(self.take(1, 4)?.as_chunks().0[0]) as usize)
    }

    fn skan(mut self) -> Result<Skan, String> {
        self.0 = self.0.strip_prefix(MAGIC).ok_or("not a SKAN model: it does not start with `SKAN`")?;
        let (version, sections, clips) = (self.word()?, self.word()?, self.word()?);
        if version != VERSION as usize {
            return Err(format!("SKAN version {version}; the game reads version {VERSION}"));
        }
        if sections.max(clips) > PLAUSIBLE_COUNT {
            let (most_sections, most_clips) = (limits::SECTIONS, limits::CLIPS);
            return Err(format!(
                "{sections} sections and {clips} clips; the limits are {most_sections} and {most_clips}"
            ));
        }
        let sections = (1..=sections)
            .map(|number| self.section(clips).map_err(|cause| format!("section {number}: {cause}")))
            .collect::<Result<_, _>>()?;
        match self.0.len() {
            0 => Ok(Skan { sections }),
            extra => Err(format!("{extra} trailing bytes after the last section; the game allows none")),
        }
    }

    fn section(&mut self, clips: usize) -> Result<Section, String> {
        let (vertices, indices) = (self.word()?, self.word()?);
        if vertices == 0 {
            return Err("0 vertices; the game needs 3 or more".into());
        }
        if indices % 3 != 0 {
            return Err(format!("{indices} indices; the game needs a multiple of 3"));
        }
        let rows = self.take(vertices, REST_VERTEX_BYTES)?.chunks_exact(REST_VERTEX_BYTES);
        let (rest, uvs) = rows.map(|row| (Sample::from_bytes(row), Vec2::from(floats(&row[SAMPLE_BYTES..])))).unzip();
        let index_words = self.take(indices, 4)?.as_chunks().0;
        let triangles = index_words.as_chunks().0.iter().map(|words| words.map(u32::from_le_bytes)).collect();
        let clips = (0..clips).map(|_| self.clip(vertices)).collect::<Result<_, _>>()?;
        Ok(Section { rest, uvs, triangles, clips })
    }

    fn clip(&mut self, vertices: usize) -> Result<Clip, String> {
        let padded = self.take(1, limits::CLIP_NAME_BYTES)?;
        let name: String = padded.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
        let [seconds] = floats(self.take(1, 4)?);
        let (frames, looping) = (self.word()?, self.word()?);
        if looping > 1 {
            return Err(format!("clip `{name}`: its loop flag is {looping}; the game needs 0 or 1"));
        }
        let frame_bytes = vertices * SAMPLE_BYTES;
        let samples = self.take(frames, frame_bytes).map_err(|cause| format!("clip `{name}`: {cause}"))?;
        let frame = |bytes: &[u8]| bytes.chunks_exact(SAMPLE_BYTES).map(Sample::from_bytes).collect();
        Ok(Clip {
            name,
            seconds,
            looping: looping == 1,
            frames: samples.chunks_exact(frame_bytes).map(frame).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::payload::outgoing::Outgoing;
    use crate::payload::{digest, specimen};

    fn section(timing: Vec<(String, f32, bool, usize)>) -> impl Strategy<Value = Section> {
        (1..6usize).prop_flat_map(move |vertices| {
            let sample =
                any::<([f32; 3], [f32; 3])>().prop_map(|(p, n)| Sample { position: p.into(), normal: n.into() });
            let pose = vec(sample, vertices);
            let clip = |(name, seconds, looping, frames)| {
                vec(pose.clone(), frames).prop_map(move |frames| Clip {
                    name: String::clone(&name),
                    seconds,
                    looping,
                    frames,
                })
            };
            let clips: Vec<_> = timing.iter().cloned().map(clip).collect();
            (pose, vec(any::<[f32; 2]>().prop_map(Vec2::from), vertices), vec(any::<Triangle>(), 0..5), clips)
                .prop_map(|(rest, uvs, triangles, clips)| Section { rest, uvs, triangles, clips })
        })
    }

    fn skan() -> impl Strategy<Value = Skan> {
        vec(("[a-z][a-z0-9_]{0,15}", any::<f32>(), any::<bool>(), 0..4usize), 0..4)
            .prop_flat_map(|timing| vec(section(timing), 1..4))
            .prop_map(|sections| Skan { sections })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn a_model_survives_the_round_trip(skan in skan()) {
            let bytes = skan.to_bytes();
            prop_assert_eq!(bytes.len(), skan.byte_count());
            prop_assert_eq!(digest(&bytes), Outgoing::Model { name: String::new(), skan: skan.clone() }.digest());
            prop_assert_eq!(Skan::from_bytes(&bytes).unwrap(), skan);
        }
    }

    #[test]
    fn every_truncation_is_refused() {
        let bytes = specimen::payload().skan.to_bytes();
        assert!((0..bytes.len()).all(|length| Skan::from_bytes(&bytes[..length]).is_err()));
    }

    #[test]
    fn damage_is_named() {
        let skan = specimen::payload().skan;
        let body = &skan.sections[0];
        let first_clip = 24 + REST_VERTEX_BYTES * body.rest.len() + 12 * body.triangles.len();
        for (at, word, expected) in [
            (0, 0, "not a SKAN model"),
            (4, 2, "SKAN version 2"),
            (8, u32::MAX, "the limits are 8 and 16"),
            (8, 2, "trailing bytes"),
            (16, u32::MAX, "section 1: the file is truncated"),
            (16, 0, "section 1: 0 vertices"),
            (20, 4, "multiple of 3"),
            (first_clip + 20, u32::MAX, "clip `idle`: the file is truncated"),
            (first_clip + 24, 2, "loop flag is 2"),
        ] {
            let mut bytes = skan.to_bytes();
            bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
            let message = Skan::from_bytes(&bytes).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
