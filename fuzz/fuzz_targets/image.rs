//! Any image format.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| foxconv::fuzzing::image(bytes));
