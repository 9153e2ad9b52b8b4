//! What the tests of `pack` and the starter script share.

use std::path::{Path, PathBuf};

use crate::support::animals::SLUG;
use crate::support::{Desk, FOX, Outcome};

#[derive(Clone, Copy)]
pub enum Animal {
    Fox,
    Legless,
}

impl Animal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fox => "fox",
            Self::Legless => "slug",
        }
    }
}

/// The project is `mod` on the desk, with the id `you.wolves`.
impl Desk {
    pub fn convert(&self, animal: Animal) -> PathBuf {
        let name = animal.name();
        self.write("slug.obj", SLUG);
        let input: &[&str] = match animal {
            Animal::Fox => &[FOX],
            Animal::Legless => &["slug.obj"],
        };
        self.run(&[input, &["-o", name]].concat()).succeeded();
        self.path(name)
    }

    pub fn pack(&self, payloads: &[&Path], options: &[&str]) -> Outcome {
        let payloads: Vec<&str> = payloads.iter().map(|path| path.to_str().unwrap()).collect();
        self.run(&[&["pack", "--id", "you.wolves", "-o", "mod"], &payloads[..], options].concat())
    }

    pub fn package(&self) -> PathBuf {
        self.path("mod/bin/you.wolves-0.1.0.skieomod")
    }
}
