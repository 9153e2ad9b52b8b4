//! The workbench: the preview's page, served to this computer alone and able to save. It prints nothing.
//!
//! `server` takes the requests that `guard` lets in to the `bench`, which holds the `project` and each `animal`. A change
//! goes through `edited`, which has `rewrite` make it in the user's own text. The pages' scripts are in `page`.

mod animal;
mod bench;
mod edited;
mod guard;
mod pages;
mod project;
pub mod rewrite;
mod server;
#[cfg(test)]
mod tests;
pub mod upload;

pub use bench::Bench;
pub use server::Server;
