//! One animal's input, pipeline and name, settled before any work.

mod external;
mod name;
mod options;
mod provenance;

use std::path::{Path, PathBuf};

use crate::diagnostics::{Error, ErrorKind, Result};
use crate::output::Inputs;
use crate::payload::digest;
use crate::payload::record::Record;
use crate::pipeline::{AtScale, Document, Lineage, Pipeline, VERSION, builtin, lineage};
use crate::source::Source;
use crate::source::name::{Kind, folded, kind, stem};
use crate::units::Centimetres;
use external::ExternalFiles;
pub use name::{is_pipeline, likely_name};
pub use options::Options;

pub struct Job {
    pub name: String,
    pub source: Source,
    /// The download itself, also when the input was a pipeline that names it.
    pub source_path: PathBuf,
    /// The pipeline's `source.root`, on this machine.
    pub root: Option<PathBuf>,
    /// With the options folded in.
    pub pipeline: Pipeline,
    /// Those of its figures that `height` is still to resize.
    pub at_scale: AtScale,
    pub external: ExternalFiles,
    lineage: Lineage,
    /// Whether nobody chose the name.
    is_named_after_input: bool,
    /// Whether an option gave the species.
    is_species_chosen: bool,
}

impl Job {
    pub fn open(input: &Path, options: &Options) -> Result<Self> {
        let mut job = Self::without_lenders(input, options)?;
        job.external.open_lenders(&job.lineage, &job.pipeline)?;
        Ok(job)
    }

    fn without_lenders(input: &Path, options: &Options) -> Result<Self> {
        let input_is_pipeline = is_pipeline(input);
        if input_is_pipeline && options.pipeline.is_some() {
            return Err(Error::new(
                "it is a pipeline, and `--pipeline` gives another",
                "give the download as the input",
            )
            .in_file(input.display()));
        }
        let document = match &options.pipeline {
            Some(chosen) => Some(lineage::chosen(chosen)?),
            None => input_is_pipeline.then(|| Document::read(input)).transpose()?,
        };
        let may_recognise = document.is_none() && !options.no_pipeline;
        let mut lineage = Lineage::read(document.unwrap_or_default())?;
        let mut pipeline = lineage.pipeline();
        let source_path = match &pipeline.source.file {
            Some(file) if input_is_pipeline => lineage.resolve("source.file", file),
            None if input_is_pipeline => {
                let remedy = "set `file` under `[source]`, or run `foxconv DOWNLOAD --pipeline THIS-FILE`";
                return Err(Error::new("this pipeline names no source", remedy).in_file(input.display()));
            }
            _ => input.to_owned(),
        };
        let root = pipeline.source.root.as_ref().map(|root| lineage.resolve("source.root", root));
        let source = Source::open(&source_path, root.as_deref()).map_err(|error| error.of_kind(ErrorKind::Download))?;
        if may_recognise && let Some(built_in) = builtin::recognising(|member| source.find(member).is_some()) {
            lineage = Lineage::read(built_in)?;
            pipeline = lineage.pipeline();
        }
        let chosen_name = options.name.clone().or(pipeline.name.take());
        let is_named_after_input = chosen_name.is_none();
        let name = name::legal(&chosen_name.unwrap_or_else(|| name::stem(input)));
        if let Some(height) = options.height_cm {
            if !(1.0..=10_000.0).contains(&height) {
                return Err(Error::new(format!("the height is {height}"), "give 1 to 10000 centimetres")
                    .in_file(input.display()));
            }
            pipeline.orient.height = Some(Centimetres(height));
        }
        pipeline.species = options.species.clone().or(pipeline.species);
        pipeline.texture.smallest |= options.smallest;
        (pipeline.version, pipeline.name) = (Some(VERSION), Some(name.clone()));
        // Where things lie on this machine must not reach the output.
        (pipeline.source.file, pipeline.source.root) = (None, None);
        let at_scale = lineage.at_scale(&pipeline);
        let mut external = ExternalFiles::default();
        external.read_images(&lineage, &pipeline)?;
        Ok(Self {
            name,
            source,
            source_path,
            root,
            pipeline,
            at_scale,
            external,
            lineage,
            is_named_after_input,
            is_species_chosen: options.species.is_some(),
        })
    }

    /// The name that may tell the species. A variant is the same kind of animal as the pipeline that it builds on.
    pub fn species_hint(&self) -> String {
        if self.pipeline.species_from_name == Some(false) {
            return name::legal(&name::stem(&self.source_path));
        }
        self.lineage.base_pipeline_name().map_or_else(|| self.name.clone(), |base| name::legal(&base))
    }

    fn paths(&self) -> Vec<PathBuf> {
        self.source.paths().into_iter().chain(self.lineage.paths()).chain(self.external.paths()).collect()
    }

    /// The files that have been read so far.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        inputs.add(self.paths());
        inputs
    }

    /// The download that `record` was made from, if it is another one whose name only happens to give the same word.
    pub fn namesake_in<'a>(&self, record: &'a Record) -> Option<&'a str> {
        let own = folded(&name::stem(&self.source_path));
        let downloads = || record.inputs.iter().filter(|(file, _)| matches!(kind(file), Kind::Model(_) | Kind::Zip));
        let is_namesake = |(file, digest): &(&String, &String)| {
            name::legal(stem(file)) == self.name && self.source.sha256().is_ok_and(|own| own != **digest)
        };
        let is_doubtful = self.is_named_after_input
            && self.source_path.is_file()
            && downloads().all(|(file, _)| folded(stem(file)) != own);
        downloads().filter(|_| is_doubtful).find(is_namesake).map(|(file, _)| file.as_str())
    }

    /// Points an error at its pipeline line, or else at the download.
    pub fn locate(&self, error: Error) -> Error {
        self.lineage.locate(error).in_file(self.source_path.display())
    }

    /// A digest of all that decides the output, besides the version and the bytes read. It is taken from the parsed
    /// pipeline, so that comments and line ends do not count.
    pub fn settings(&self) -> String {
        let keys = crate::pipeline::render::table(&self.external.digested(self.pipeline.clone()));
        // The rig file holds this digest, which for a folder covers files that are never read.
        let sha256 = self.source.sha256().unwrap_or_default();
        let (offer, hint, foreign) = (self.source.offer(), self.species_hint(), self.foreign_keys(&sha256));
        digest(format!("{keys}\n{:?}\n{sha256}\n{offer}\n{hint}\n{foreign:?}", self.at_scale).as_bytes())
    }

    /// Whether running would give the payload that `record` describes.
    pub fn made(&self, record: &Record) -> bool {
        record.foxconv == env!("CARGO_PKG_VERSION")
            && record.settings == self.settings()
            && self.source.unchanged(&record.inputs)
            && self
                .external
                .lenders
                .values()
                .zip(&record.lenders)
                .all(|((_, job), was)| job.source.unchanged(&was.inputs))
    }
}
