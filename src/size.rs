//! How large the animal is in the game.

use crate::body::Stature;
use crate::diagnostics::{Error, Log, Result, WarningKind};
use crate::model::Model;
use crate::orient::{BELIEVABLE_METRES, Footing, PlacedMesh};
use crate::species::{Plan, Species};
use crate::units::{Centimetres, round_to_digits};

/// In centimetres, as `orient.height` allows.
const HEIGHTS: (f32, f32) = (1.0, 10_000.0);
const DIGITS: i32 = 4;
/// A model that is lower than this share of its length has no height to speak of.
const FLAT: f32 = 1e-5;
/// For an animal of no known kind and no likely size: a walker's back, and the greatest extent of any other.
const WALKER_CM: f32 = 60.0;
const OTHER_CM: f32 = 60.0;
/// A walker that does not stand is from this many times its shoulder height long, when curled up, to this many.
const BODY_LENGTH: f32 = 1.7;
/// Sitting up, it is this many times as tall as at the shoulders.
const SITTING_HEIGHT: f32 = 1.25;
/// A bird whose wings span more than this many times its height is in flight, and spans this many standing heights.
const SPREAD_WINGS: f32 = 2.0;
const WINGSPAN: f32 = 2.4;

pub struct Settings<'a> {
    pub height: Option<Centimetres>,
    /// Whether the pipeline's `scale` settles the size, unless there is a `height`.
    pub is_scaled: bool,
    pub species: Option<&'a Species>,
}

pub struct Size {
    /// None where `scale` settled the size.
    pub height: Option<Centimetres>,
    /// What takes the placed animal to that height.
    pub factor: f32,
}

pub fn settle(
    animal: &PlacedMesh,
    stature: Stature,
    model: &Model,
    settings: &Settings,
    log: &mut Log,
) -> Result<Size> {
    let is_flat = stature.height.0 < FLAT * animal.bounds.size().max();
    let height = match settings.height {
        Some(_) if is_flat => {
            return Err(Error::new("the model is flat, so it has no height to set", "set `orient.scale` instead")
                .at_key("orient.height"));
        }
        Some(height) => height,
        None if settings.is_scaled || is_flat => return Ok(Size { height: None, factor: 1.0 }),
        None => {
            let to_file = 100.0 * model.metres_per_unit / animal.scale();
            as_written(guess(animal, stature, settings.species, to_file, log))
        }
    };
    // One that has this height, as nearly as a guess is written, keeps its size exactly.
    let is_right = round_to_digits(stature.height.0, DIGITS) == height.0;
    Ok(Size { height: Some(height), factor: if is_right { 1.0 } else { height.0 / stature.height.0 } })
}

fn as_written(height: f32) -> Centimetres {
    Centimetres(round_to_digits(height.clamp(HEIGHTS.0, HEIGHTS.1), DIGITS))
}

/// `to_file` takes the animal back to the size that its file states.
fn guess(animal: &PlacedMesh, stature: Stature, species: Option<&Species>, to_file: f32, log: &mut Log) -> f32 {
    let (size, back, stands) = (animal.bounds.size(), stature.height.0, stature.is_on_four_legs);
    let tall = |height: f32| format!("{height:.0} cm {}", if stands { "at the shoulders" } else { "tall" });
    let Some(species) = species else {
        let (height, how) = match (BELIEVABLE_METRES.contains(&(size.max() * to_file / 100.0)), stands) {
            (true, _) => (back * to_file, "keeps the size in its file"),
            (false, true) => (WALKER_CM, "has a dog's size"),
            (false, false) => (OTHER_CM * back / size.max(), "has a middling size"),
        };
        let cure = "name it, as in `--species \"red deer\"`, or give its `--height`";
        log.warn(
            WarningKind::UnknownSpecies,
            "orient.height",
            format!("its names do not tell what animal this is, so it {how}, {}: {cure}", tall(height)),
        )
        .cure_with(as_written(height));
        return height;
    };
    // What the species' height would measure on this model, if it stood as the table has it.
    let standing = match species.plan {
        Plan::Walker if !stands => (size.z / SITTING_HEIGHT).max(size.xy().max() / BODY_LENGTH),
        Plan::Walker => back,
        _ if species.flies && size.y > SPREAD_WINGS * size.z => match animal.footing {
            // One that stands with its wings spread leans forward, so its height says too little and its span too much.
            Footing::Two(_) => (size.z * size.y / WINGSPAN).sqrt(),
            _ => size.y / WINGSPAN,
        },
        _ => size.z,
    };
    // Generators scale every model to a length of 1 or 2, which tells nothing of the animal.
    let is_normalised = [100.0, 200.0].iter().any(|length| (size.max() * to_file / length - 1.0).abs() < 0.03);
    let is_right = species.is_usual(standing * to_file) || species.can_measure(standing * to_file) && !is_normalised;
    let height = back * if is_right { to_file } else { species.height_cm / standing };
    let how = match (is_right, species.is_usual(height)) {
        (true, _) => "as in its file".into(),
        (false, true) => "as is usual".into(),
        (false, false) => format!("in this pose, and is meant to stand {:.0} cm tall", species.height_cm),
    };
    log.note(format!("taken for this kind: {}; it is {}, {how}", species.name, tall(height)));
    height
}
