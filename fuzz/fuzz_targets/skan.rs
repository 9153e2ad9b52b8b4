//! Edits to a valid payload's model.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| foxconv::fuzzing::payload(".skan", bytes));
