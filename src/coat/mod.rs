//! The animal's colours, where they are not simply the download's: a coat for a bare sculpt, a winter coat, a young
//! one's markings, a dye, and the detail that the game could not light.

mod bare;
mod cards;
mod detail;
mod face;
mod head;
mod lanes;
mod maps;
mod marks;
mod noise;
mod outgrowths;
mod painter;
mod pigments;
mod relief;
mod skull;
mod solid;
mod table;
pub mod young;
mod zones;

use std::cell::LazyCell;

use crate::anatomy::eyes::Ball;
use crate::body::Body;
use crate::cleanup::{self, Cards};
use crate::diagnostics::{Edit, Log, Result, WarningKind};
use crate::model::{Model, PartId};
use crate::orient::PlacedMesh;
use crate::pipeline::CoatKeys;
use crate::species::{self, Species};
use crate::texture::albedo::Images;
use crate::texture::dye::Dye;
use crate::texture::retouch::Retouch;
use head::Head;
use marks::Part;
use painter::Painter;
pub use table::read_tables;
use table::{Build, Kind};
use zones::Zones;

/// What `coat.winter` does to an artist's colours. A trace of the summer coat keeps the body's form readable.
const WINTER_BLEACH: f32 = 0.97;

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub model: &'a Model,
    pub animal: &'a PlacedMesh,
    pub body: &'a Body,
    pub cards: Option<&'a Cards>,
    pub images: &'a Images<'a>,
}

pub struct Settings<'a> {
    pub keys: &'a CoatKeys,
    pub parts: cleanup::Settings<'a>,
    pub species: Option<&'a Species>,
    /// Whether the model is an adult's, and was given a young one's proportions.
    pub is_made_young: bool,
    /// Whether the pipeline holds on to the download's UVs.
    pub keeps_uvs: bool,
}

#[derive(Default)]
pub struct Coat {
    pub retouch: Retouch,
    /// For the finished texture of the first section.
    pub dye: Option<Dye>,
    /// For each vertex, how far it keeps its colour in that dye. Empty if the texture alone is to tell.
    pub undyed: Vec<f32>,
    /// Where that dye is to look for the eyes, if not all over the face.
    pub about_eyes: Option<[Ball; 2]>,
    /// Painted eyes and a painted nose, which would vanish under snow.
    pub snowless: Vec<Ball>,
    /// The dropped parts whose fur is in the colours.
    pub baked_cards: Vec<PartId>,
    /// Whether the colours are no longer the download's.
    pub is_recoloured: bool,
}

pub fn coat(inputs: &Inputs, settings: &Settings, log: &mut Log) -> Result<Coat> {
    let Inputs { model, animal, .. } = *inputs;
    let like =
        settings.keys.like.as_deref().map(species::named).transpose().map_err(|error| error.at_key("coat.like"))?;
    let species = like.as_ref().or(settings.species);
    warn_of_no_winter(species, settings.keys, log);

    let bare = bare::parts(model, animal, &settings.parts);
    let painted = to_paint(&bare, inputs.body, species, settings, log);
    let mut coat = match painted.contains(&true) {
        true => paint(inputs, species, painted, settings, log),
        false => retouch(inputs, species, settings, log),
    };
    // A bare animal that is left bare is most likely to be painted by hand.
    if settings.keys.paint == Some(false) && !settings.keeps_uvs {
        coat.retouch.needs_texels = bare;
    }
    coat.baked_cards = detail::add(&mut coat.retouch, inputs, settings, log);
    Ok(coat)
}

/// For each part.
fn to_paint(bare: &[bool], body: &Body, species: Option<&Species>, settings: &Settings, log: &mut Log) -> Vec<bool> {
    let is_animal = species.is_some() || body.four_legs().is_some();
    match settings.keys.paint {
        Some(true) if settings.keeps_uvs => unused("paint", "`texture.rebake` is off", log),
        Some(true) => return vec![true; bare.len()],
        None if is_animal && !settings.keeps_uvs => return bare.into(),
        None if bare.iter().all(|&is_bare| is_bare)
            && log.warnings.iter().all(|w| w.kind != WarningKind::MissingImage) =>
        {
            let cure = match settings.keeps_uvs {
                true => "allow `texture.rebake` to have it painted",
                false => "name its `species` to have it painted",
            };
            let message = format!("the model has no colour of its own: {cure}, or give it a `colour` or a `texture`");
            log.warn(WarningKind::NoColour, "materials", message).cure(cleanup::materials::painted_brown("*"));
        }
        _ => {}
    }
    vec![false; bare.len()]
}

fn paint(inputs: &Inputs, species: Option<&Species>, painted: Vec<bool>, settings: &Settings, log: &mut Log) -> Coat {
    let (keys, is_young) = (settings.keys, species.is_some_and(Species::is_young) || settings.is_made_young);
    let kind = Kind::of(species);
    let pigments = pigments::chosen(&kind, is_young, keys);
    let mut build = kind.build;
    build.has_horns |= pigments::has_horns(&pigments);
    let (head, zones) = survey(inputs, if settings.is_made_young { build.as_young() } else { build });

    let cause = if keys.paint.is_some() { "as asked, it" } else { "it has no colour of its own, so it" };
    let of = species.map_or("a plain brown coat".into(), |species| format!("the coat of this kind: {}", species.name));
    let cure = "`[coat]` changes its colours, and `paint = false` there leaves it as it came";
    log.note(format!("{cause} was painted with {of}, in model-labelled colours; {cure}"));
    if head.is_none() && pigments.contains_key("eyes") {
        log.note("its head was not found, so it has no face; pin its `nose` under `[joints]` to have one painted");
    }
    let snowless = head.iter().flat_map(|head| head.face.painted(&pigments)).collect();
    let painter = Painter::new(&inputs.animal.positions, zones, head, build.hair, &pigments);
    let retouch = Retouch {
        painter: Some(Box::new(painter)),
        replaced: painted.clone(),
        needs_texels: painted,
        ..Retouch::default()
    };
    Coat { retouch, snowless, is_recoloured: true, ..Coat::default() }
}

/// The download's colours stay, but for what the pipeline asks.
fn retouch(inputs: &Inputs, species: Option<&Species>, settings: &Settings, log: &mut Log) -> Coat {
    let (Inputs { model, animal, .. }, keys) = (*inputs, settings.keys);
    // Most animals need nothing of the table, which takes a moment to read.
    let kind = LazyCell::new(|| Kind::of(species));
    let winter = if keys.winter { kind.in_winter() } else { None };
    let mut markings = match settings.is_made_young && winter.is_none() && !settings.keeps_uvs {
        true => pigments::young_markings(&kind, keys),
        false => table::Pigments::new(),
    };
    markings.retain(|_, _| keys.paint != Some(false));
    let why = match keys.paint {
        Some(false) => "`paint` is off",
        _ => "the animal is not painted (`paint = true` paints over its own colours, and `tint` dyes them)",
    };
    for (key, _) in Part::given(keys).filter(|(key, _)| *key != "markings" || !settings.is_made_young) {
        unused(key, why, log);
    }
    if keys.like.is_some() && winter.is_none() && markings.is_empty() {
        unused("like", why, log);
    }

    let mut dye = Dye::of(keys);
    dye.bleach = dye.bleach.max(if winter.is_some() { WINTER_BLEACH } else { 0.0 });
    let mut coat = Coat { dye: Some(dye).filter(Dye::does_anything), ..Coat::default() };
    coat.is_recoloured = coat.dye.is_some() || !markings.is_empty();
    if winter.is_none() && keys.tint.is_none() && markings.is_empty() {
        return coat;
    }
    let (head, zones) = survey(inputs, if settings.is_made_young { kind.build.as_young() } else { kind.build });
    if winter.is_some() || keys.tint.is_some() {
        coat.undyed = pigments::undyed(&kind, winter.as_ref(), &zones, head.as_ref(), &animal.positions);
        coat.about_eyes = head.as_ref().map(Head::about_eyes);
    }
    if !markings.is_empty() {
        coat.retouch.painter = Some(Box::new(Painter::new(&animal.positions, zones, head, kind.build.hair, &markings)));
        coat.retouch.needs_texels = vec![true; model.parts.len()];
    }
    coat
}

fn survey(&Inputs { model, animal, body, .. }: &Inputs, build: Build) -> (Option<Head>, Zones) {
    let head = Head::find(animal, model, body, &build);
    let zones = Zones::new(animal, body, head.as_ref());
    (head, zones)
}

fn warn_of_no_winter(species: Option<&Species>, keys: &CoatKeys, log: &mut Log) {
    if keys.winter && Kind::of(species).in_winter().is_none() {
        let kinds = Kind::white_in_winter().join(", ");
        unused("winter", &format!("only these kinds turn white: {kinds}; `bleach` whitens any animal"), log);
    }
}

fn unused(key: &str, why: &str, log: &mut Log) {
    let message = format!("`coat.{key}` has no effect, as {why}: remove it");
    log.warn(WarningKind::UnusedKey, &format!("coat.{key}"), message).cure(Edit::remove(&["coat", key]));
}
