//! Edits to a valid payload's rigs and build record.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for suffix in ["-ground.json", "-eyes.json", "-build.json"] {
        foxconv::fuzzing::payload(suffix, bytes);
    }
});
