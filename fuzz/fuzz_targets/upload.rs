//! Files that are dropped on the workbench.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| foxconv::fuzzing::upload(bytes));
