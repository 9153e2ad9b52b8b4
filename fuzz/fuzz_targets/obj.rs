//! The same text as an OBJ, its material library and its licence.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| foxconv::fuzzing::input(&[
    ("a.obj", bytes),
    ("a.mtl", bytes),
    ("license.txt", bytes)
]));
