//! Tests that drive the binary. They are modules of one program, because linking is slow.

mod habitats;
mod inspect;
mod modding;
mod pack;
mod script;
