//! Turns a panic inside another crate's decoder into an ordinary failure.

#![cfg_attr(windows, allow(clippy::missing_const_for_thread_local, reason = "it is const, which MinGW's macro hides"))]

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

thread_local!(static DECODING: Cell<bool> = const { Cell::new(false) });

/// Runs `decode` and gives its error, or its panic, as text.
pub fn contain<T, E: Display>(decode: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let outer = DECODING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    DECODING.set(outer);
    match outcome {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(_) => Err("its data is inconsistent".into()),
    }
}

/// Keeps the panics that `contain` catches from being printed. The hook is the whole process's, so this is for
/// foxconv's own programs to call, never the library.
pub fn silence_contained_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !DECODING.get() {
            report(info);
        }
    }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(contain(|| Ok::<_, String>(1)), Ok(1));
        assert_eq!(contain(|| Err::<(), _>("bad")), Err("bad".into()));
        assert!(contain(|| -> Result<(), String> { panic!("index out of bounds") }).is_err());
    }
}
