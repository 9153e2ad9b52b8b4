//! What kind of animal it is, and how large that makes it.

use crate::body::Body;
use crate::diagnostics::{Error, Log, Result, WarningKind};
use crate::job::Job;
use crate::model::Model;
use crate::orient::{BELIEVABLE_METRES, PlacedMesh};
use crate::pipeline::{CreditKeys, OrientKeys, Pipeline};
use crate::species::{self, Evidence, Plan, Species};
use crate::units::{GameCentimetres, Sizing, decimals_for, round_to};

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

pub fn species(
    job: &Job,
    pipeline: &Pipeline,
    model: &Model,
    credits: &CreditKeys,
    log: &mut Log,
) -> Result<Option<Species>> {
    if let Some(name) = &pipeline.species {
        return species::named(name).map(Some).map_err(|error| error.at_key("species"));
    }
    let own = job.telling_name();
    let parts = model.parts.iter().flat_map(|part| [&part.names.mesh, &part.names.node, &part.names.material]);
    let file = model.file.rsplit_once('.').map_or("", |(stem, _)| stem);
    let evidence = Evidence {
        titles: vec![credits.title.as_deref().unwrap_or_default(), &own, file],
        parts: parts.take(60).map(String::as_str).collect(),
        author: credits.author.as_deref(),
    };
    let Some(found) = species::find(&evidence) else { return Ok(None) };
    if let Some(rival) = &found.rival {
        let (taken, rival) = (&found.species.name, &rival.name);
        let message =
            format!("its names disagree about the species; took {taken}. If it is not, try `--species \"{rival}\"`");
        log.warn(WarningKind::UnsureSpecies, "species", message).cure_with(taken);
    }
    Ok(Some(found.species))
}

/// The scale that `orient.height` applies, and that height, unless the pipeline's `scale` has settled the size.
/// `scale` is the one that the animal was placed at.
pub fn sizing(
    (animal, body, model): (&PlacedMesh, &Body, &Model),
    species: Option<&Species>,
    given: &OrientKeys,
    scale: f32,
    log: &mut Log,
) -> Result<(Sizing, Option<GameCentimetres>)> {
    match given.height {
        Some(_) if body.back.0 < 1e-3 => {
            Err(Error::new("the model is flat, so it has no height to set", "set `orient.scale` instead")
                .at_key("orient.height"))
        }
        Some(height) => Ok((Sizing::making(body.back, height), Some(height))),
        None if given.scale.is_some() || body.back.0 < 1e-3 => Ok((Sizing::NONE, None)),
        None => {
            let guess = guess(animal, body, species, 100.0 * model.metres_per_unit / scale, log).clamp(1.0, 10_000.0);
            let height = GameCentimetres(round_to(guess, decimals_for(guess, 4)));
            Ok((Sizing::making(body.back, height), Some(height)))
        }
    }
}

/// `to_file` takes the animal back to the size that its file states.
fn guess(animal: &PlacedMesh, body: &Body, species: Option<&Species>, to_file: f32, log: &mut Log) -> f32 {
    let (size, back, stands) = (
        animal.bounds.size(),
        body.back.0,
        body.legs.is_some() || animal.feet.is_ok() && body.plan == crate::body::Plan::Other,
    );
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
        .cure_with(round_to(height, decimals_for(height, 4)).clamp(1.0, 10_000.0));
        return height;
    };
    // What the species' height would measure on this model, if it stood as the table has it.
    let standing = match species.plan {
        Plan::Walker if !stands => (size.z / SITTING_HEIGHT).max(size.xy().max() / BODY_LENGTH),
        Plan::Walker => back,
        _ if species.flies && size.y > SPREAD_WINGS * size.z => size.y / WINGSPAN,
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
