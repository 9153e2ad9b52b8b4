//! Tests that drive the binary. They are modules of one program, because linking is slow.

mod bad_inputs;
mod batch;
mod bodies;
mod examples;
mod faults;
mod fox;
mod guesses;
mod habitats;
mod incremental;
mod index;
mod init;
mod inspect;
mod modding;
mod motions;
mod pack;
mod paths;
mod pipelines;
mod properties;
mod reproducible;
mod safe_output;
mod script;
mod support;
mod walking;
mod watch;
