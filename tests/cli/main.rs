//! Tests that drive the binary.

mod inspect;
