//! An STL model.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| foxconv::fuzzing::input(&[("a.stl", bytes)]));
