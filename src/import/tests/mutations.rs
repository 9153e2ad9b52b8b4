//! However a valid input is damaged, the result is an error or a model that keeps its guarantees.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::gltf_writer::Gltf;
use super::{collada, fbx, scans};
use crate::fuzzing;
use crate::payload::names;
use crate::source::testing::{encoded, seven_zipped, zipped};

const NUMBERS: [&str; 10] = ["0", "1", "2", "5", "-1", "255", "0.5", "1e38", "4294967295", "18446744073709551615"];

static SEVEN_ZIP: std::sync::LazyLock<Vec<u8>> =
    std::sync::LazyLock::new(|| seven_zipped(&[("a.obj", fbx::OBJ.as_bytes())]));

#[derive(Debug, Clone)]
enum Damage {
    Byte(Index, u8),
    /// Replaces a number in text, which reaches far past the parser's first checks.
    Number(Index, &'static str),
    Remove(Index, usize),
}

fn damages() -> impl Strategy<Value = Vec<Damage>> {
    let damage = prop_oneof![
        1 => any::<(Index, u8)>().prop_map(|(at, byte)| Damage::Byte(at, byte)),
        6 => (any::<Index>(), prop::sample::select(&NUMBERS[..])).prop_map(|(at, number)| Damage::Number(at, number)),
        1 => (any::<Index>(), 1..40_usize).prop_map(|(at, length)| Damage::Remove(at, length)),
    ];
    prop::collection::vec(damage, 1..4)
}

fn damaged(bytes: impl Into<Vec<u8>>, damages: &[Damage]) -> Vec<u8> {
    let mut bytes = bytes.into();
    for damage in damages {
        match damage {
            _ if bytes.is_empty() => {}
            Damage::Byte(at, byte) => *at.get_mut(&mut bytes) = *byte,
            Damage::Number(at, number) => {
                let start = at.index(bytes.len());
                let start = start + bytes[start..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
                let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                bytes.splice(start..start + length, number.bytes());
            }
            Damage::Remove(at, length) => {
                let start = at.index(bytes.len());
                bytes.drain(start..bytes.len().min(start + length));
            }
        }
    }
    bytes
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn models_never_panic(damages in damages()) {
        let gltf = Gltf::rigged();
        let json = gltf.separate("a.bin");
        fuzzing::input(&[("a.gltf", &damaged(&*json, &damages)), ("a.bin", &gltf.bin)]);
        fuzzing::input(&[("a.gltf", &json), ("a.bin", &damaged(&*gltf.bin, &damages))]);
        fuzzing::input(&[("a.glb", &damaged(gltf.glb(), &damages))]);
        fuzzing::input(&[("a.dae", &damaged(collada::QUAD, &damages))]);
        fuzzing::input(&[("a.fbx", &damaged(fbx::QUAD, &damages))]);
        fuzzing::input(&[("a.obj", &damaged(fbx::OBJ, &damages))]);
        fuzzing::input(&[("a.ply", &damaged(scans::PLY, &damages))]);
        fuzzing::input(&[("a.stl", &damaged(scans::STL, &damages))]);
        fuzzing::input(&[("a.stl", &damaged(scans::binary_stl(), &damages))]);
        fuzzing::input(&[("a.7z", &damaged(&**SEVEN_ZIP, &damages))]);
        let inner = zipped(&[("a.obj", fbx::OBJ.as_bytes())]);
        fuzzing::input(&[("a.zip", &damaged(zipped(&[("b.zip", &inner), ("license.txt", b"CC BY")]), &damages))]);
    }

    #[test]
    fn payloads_never_panic(edits in prop::collection::vec(any::<u8>(), 4..16)) {
        for suffix in [names::MODEL, names::GROUND_RIG, names::AIM_RIG, names::RECORD] {
            fuzzing::payload(suffix, &edits);
        }
    }

    #[test]
    fn images_never_panic(damages in damages()) {
        use image::ImageFormat::{Bmp, Jpeg, Png, Tga, WebP};
        for format in [Png, Jpeg, WebP, Bmp, Tga] {
            fuzzing::image(&damaged(encoded(image::RgbImage::new(8, 8), format), &damages));
        }
    }
}
