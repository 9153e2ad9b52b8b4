//! The shapes of wing in `pipelines/wings.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::species::Species;

/// That file explains the fields.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    kinds: Vec<String>,
    pub span: f32,
    pub aspect: f32,
    pub point: f32,
    pub sweep: f32,
    pub fingers: f32,
    #[serde(default)]
    pub soars: bool,
}

#[derive(Deserialize)]
struct File {
    wing: Vec<Shape>,
}

static FILE: LazyLock<File> =
    LazyLock::new(|| toml::from_str(include_str!("../../../pipelines/wings.toml")).expect("a test parses it"));

/// None unless it is a bird that flies.
pub fn of(species: &Species) -> Option<&'static Shape> {
    FILE.wing.iter().rfind(|shape| species.flies && shape.kinds.iter().any(|kind| species.is_a(kind)))
}

#[test]
fn every_kind_is_a_bird_that_flies_and_gets_its_own_entry() {
    for shape in &FILE.wing {
        for kind in &shape.kinds {
            assert!(std::ptr::eq(of(&crate::species::named(kind).unwrap()).unwrap(), shape), "{kind}");
        }
    }
    let flightless = ["penguin", "duckling", "bat"].map(|name| crate::species::named(name).unwrap());
    assert!(flightless.iter().all(|species| of(species).is_none()));
}
