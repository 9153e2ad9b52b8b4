//! A download in a 7z.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| foxconv::fuzzing::input(&[("a.7z", bytes)]));
