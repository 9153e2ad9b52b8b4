//! A change from the workbench, and the pipeline that it is made in.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| foxconv::fuzzing::edit(bytes));
