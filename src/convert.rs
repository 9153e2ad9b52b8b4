//! The one way through. A change to what a stage does belongs in the module that its line here names.

mod contents;
mod download;
mod lenders;
mod record;
mod returning;
mod settings;
mod settled;
mod unused;
mod vertices;

use crate::body::{self, Body};
use crate::clip::{self, Clips, Subject};
use crate::coat::{self, Coat};
use crate::diagnostics::{Log, Result, Warning, WarningKind};
use crate::fit::{self, Fitted};
use crate::job::Job;
use crate::model::Model;
use crate::orient::{self, PlacedMesh};
use crate::payload::Payload;
use crate::pipeline::{Pipeline, SkinChoice};
use crate::texture::albedo::Images;
use crate::{bake, cleanup, export, size};
pub use contents::Contents;
use download::{Download, Facts};
use lenders::Lender;
use settled::Guesses;
pub use settled::Settled;
use vertices::Vertices;

/// What a conversion reports as it goes.
#[derive(Debug, Clone, Copy)]
pub enum Stage {
    Reading,
    Stripping,
    Rigging,
    Animating,
    Fitting,
    Baking,
}

pub type Progress<'a> = &'a (dyn Fn(Stage) + Sync);

pub fn convert(job: &Job, progress: Progress) -> Result<Payload> {
    Ok(run(job, progress).map_err(|error| job.locate(error))?.payload)
}

/// Like `convert`, with what the download holds.
pub fn convert_with_contents(job: &Job, progress: Progress) -> Result<(Payload, Contents)> {
    let converted = run(job, progress).map_err(|error| job.locate(error))?;
    let contents = contents::of(job, &converted);
    Ok((converted.payload, contents))
}

/// The payload as the bytes of a .glb, and what deserves a look.
pub fn export(job: &Job) -> Result<(Vec<u8>, Vec<Warning>)> {
    let Converted { animated, fitted, payload } = run(job, &|_| ()).map_err(|error| job.locate(error))?;
    let bytes = export::glb(&payload, animated.animal.subject(), &animated.clips.each, &fitted, &animated.credits());
    Ok((bytes, payload.record.unwrap_or_default().warnings))
}

/// The pipeline with every guess settled, and what deserves a look. An animal that does not fit the game's limits
/// still gets one, since that is where it is corrected.
pub fn settle(job: &Job) -> Result<(Settled, Vec<Warning>)> {
    let (images, mut log) = (download::images(job), Log::default());
    let animated = animate(job, &images, &|_| (), &mut log).map_err(|error| job.locate(error))?;
    let (vertices, keys) = (animated.vertices(), &animated.animal.keys);
    let fitted =
        fit::fit(&vertices.for_fit(&images, &animated.coat, &settings::cleanup(keys), settings::fit(keys)), &mut log);
    if let Err(error) = &fitted {
        let message = format!("as it stands, this pipeline fails: {}; {}", error.cause(), error.remedy());
        log.warn(WarningKind::DoesNotFit, error.key().unwrap_or("fit"), message);
    }
    Ok((settled::merge(job, &animated, fitted.ok().as_ref()), log.warnings))
}

struct Converted<'a> {
    animated: Animated<'a>,
    fitted: Fitted,
    payload: Payload,
}

fn run<'a>(job: &'a Job, progress: Progress) -> Result<Converted<'a>> {
    let images = download::images(job);
    // Decoding a large texture takes longer than anything else, so it runs alongside.
    rayon::join(|| stages(job, &images, progress), || download::decode_declared(job, &images)).0
}

fn stages<'a>(job: &'a Job, images: &Images, progress: Progress) -> Result<Converted<'a>> {
    let mut log = Log::default();
    let animated = animate(job, images, progress, &mut log)?;
    let (vertices, Animated { animal, clips, coat, .. }) = (animated.vertices(), &animated);

    progress(Stage::Fitting);
    let fitting = vertices.for_fit(images, coat, &settings::cleanup(&animal.keys), settings::fit(&animal.keys));
    let fitted = fit::fit(&fitting, &mut log)?;

    progress(Stage::Baking);
    let Animal { model, mesh, body, .. } = animal;
    let baking = bake::Inputs { model, animal: mesh, body, clips, coat, fitting: &fitting };
    let (baked, authoring) = rayon::join(
        || bake::bake(&job.name, &baking, &fitted, &settings::bake(animal)),
        || bake::authoring::record(&job.name, &animal.facts.sha256, settings::pins(animal), &baking, &fitted),
    );
    let payload = record::finish(Payload { authoring: Some(authoring), ..baked? }, job, &animated, &fitted, log)?;
    drop(fitting);
    Ok(Converted { animated, fitted, payload })
}

struct Animated<'a> {
    animal: Animal,
    lenders: Vec<Lender<'a>>,
    clips: Clips,
    coat: Coat,
}

fn animate<'a>(job: &'a Job, images: &Images, progress: Progress, log: &mut Log) -> Result<Animated<'a>> {
    let animal = rig(job, images, progress, log)?;
    let lenders = lenders::rig_all(job, log)?;

    progress(Stage::Animating);
    let others: Vec<_> = lenders.iter().map(|lender| (lender.file, lender.animal.subject())).collect();
    let mut clip_log = Log::default();
    let (clips, coat) = rayon::join(
        || clip::clips(animal.subject(), &others, &settings::clip(&animal), &mut clip_log),
        || animal.coat(images, log),
    );
    log.append(clip_log);
    Ok(Animated { clips: clips?, coat: coat?, animal, lenders })
}

/// At its true size, with a body. One that only lends clips goes no further.
struct Animal {
    model: Model,
    mesh: PlacedMesh,
    body: Body,
    facts: Facts,
    /// The job's pipeline in the game's centimetres, with what an export says of itself.
    keys: Pipeline,
    guesses: Guesses,
    is_stripped: bool,
    cards: Option<cleanup::Cards>,
}

fn rig(job: &Job, images: &Images, progress: Progress, log: &mut Log) -> Result<Animal> {
    progress(Stage::Reading);
    let Download { mut model, facts, returning, mut keys } = download::read(job, log)?;
    let species = facts.species.as_ref();

    progress(Stage::Stripping);
    let cleaned = cleanup::clean(&mut model, returning.is_some(), images, &settings::cleanup(&keys), log)?;
    keys.rig.skin = keys.rig.skin.or(cleaned.has_torn_skin.then_some(SkinChoice::Own));
    let coats = download::coats(&model, &cleaned.mesh, &keys);

    progress(Stage::Rigging);
    let (placed, ()) = rayon::join(
        || orient::place(cleaned.mesh, &model, &settings::orient(&keys, &job.at_scale, species, cleaned.found), log),
        || match model.images.is_empty() {
            true => coat::read_tables(),
            false => download::decode_coats(&model, &coats, images),
        },
    );
    let (mesh, orient) = placed?;
    job.at_scale.pin_joints(&mut keys, |point| mesh.spot_at(point));
    keys.joints.iter().try_for_each(|(name, &spot)| mesh.check_spot(spot, format!("joints.{name}")))?;
    returning.iter().for_each(|export| export.fill_joints(&mut keys, &mesh));
    let located = body::locate(&mesh, &model, &settings::body(&keys, &keys.rig, species), log)?;

    let size = size::settle(&mesh, located.stature, &model, &settings::size(&keys, species), log)?;
    let mesh = mesh.resized(size.factor);
    job.at_scale.resize(&mut keys, size.factor);
    returning.iter().for_each(|export| export.fill_clips(&mut keys, &model, &mesh));

    let rig = keys.rig.resized(size.factor);
    let (mut mesh, mut body, found) = body::build(mesh, &model, located, &settings::body(&keys, &rig, species), log)?;
    body::wings::give(&mut mesh, &mut body, &model, images, &settings::wings(&keys, species), log);
    let (mesh, body, gape) = body::jaw::close(mesh, body, &rig, log);
    let (mesh, body) =
        if facts.is_made_young { coat::young::reshape(mesh, body, &model, species, log) } else { (mesh, body) };

    let guesses = Guesses { cleanup: cleaned.guesses, orient, size, body: found, gape };
    Ok(Animal { model, mesh, body, facts, keys, guesses, is_stripped: cleaned.is_stripped, cards: cleaned.cards })
}

impl Stage {
    pub const COUNT: usize = Self::Baking as usize + 1;

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Animal {
    fn coat(&self, images: &Images, log: &mut Log) -> Result<Coat> {
        let Self { model, mesh, body, cards, .. } = self;
        coat::coat(
            &coat::Inputs { model, animal: mesh, body, cards: cards.as_ref(), images },
            &settings::coat(self),
            log,
        )
    }

    fn subject(&self) -> Subject<'_> {
        Subject { model: &self.model, animal: &self.mesh, body: &self.body }
    }
}

impl Animated<'_> {
    fn vertices(&self) -> Vertices<'_> {
        Vertices { subject: self.animal.subject(), clips: &self.clips }
    }
}
