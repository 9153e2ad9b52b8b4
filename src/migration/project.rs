//! Mod projects that an earlier `pack` started.

use crate::payload::digest;

/// The SHA-256 of the starter script of 0.1.0, and of each of the scripts of 0.2.0.
const RELEASED_SCRIPTS: [&str; 11] = [
    "f52232f5e8535f55ab9b75cd360822d8fcffca0c7c177662515f9622bd9dc72d",
    "d159142f80994fcabe3b140641b32df8aff5b87a227da7d004046491eaec43e5",
    "3fd15568124991d2361ea3d1563d69ac9e4725620e7745df3c37601d15c5e204",
    "eb0faa70a70fed56c1a0493a738fcab3b3e99e2caa21b08d589e5237199a53b0",
    "884decf13c69e73bf9cfdbbfeaca3cf348a4f32e1ce30fa28c6726d2b8c08a30",
    "16ce1f03dbc127936902b0b6c18cd0b26504636f690608568ced9fa73046cb4e",
    "421a27f32746116566d7d0b90f497baa82a42399325746f827913c6f32c8f31f",
    "fae32fc715247bc53c0a7839c16137de8226cab5cdbc7ff261dce2455d91eb1f",
    "0b4ff5ad250d5f21d71c18020af6e14faf1d658268895f0ac6cd3d26dd1df08b",
    "23b5d6191f71f34cf97665523d95a2b307cfbd49e9c89fc96fef660b760ee92d",
    "e444c474fb190d1439b4d4a0138c9cf6a6fb92f858a69a7548a3ad3b51db49c7",
];

/// Whether a release wrote this very script. Those projects may have no ledger to say so.
pub fn is_released_script(script: &str) -> bool {
    RELEASED_SCRIPTS.contains(&digest(script.as_bytes()).as_str())
}
