//! The files that a pipeline names besides its source: images, and the downloads that lend it clips.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Job, Options};
use crate::diagnostics::{Error, Log, Result, WarningKind};
use crate::model::Image;
use crate::payload::digest;
use crate::pipeline::{Lineage, Pipeline};
use crate::source::{Source, name};

/// The maps are keyed by the path as the pipeline spells it.
#[derive(Default)]
pub struct ExternalFiles {
    images: IndexMap<String, (PathBuf, Arc<[u8]>)>,
    pub lenders: IndexMap<String, (PathBuf, Job)>,
    /// Where an image was looked for in vain.
    pub absent: Vec<PathBuf>,
}

impl ExternalFiles {
    pub fn read_images(&mut self, lineage: &Lineage, pipeline: &Pipeline) -> Result<()> {
        for (key, written) in pipeline.clone().textures_mut() {
            let path = lineage.resolve(&key, written);
            if path.is_file() {
                let bytes = std::fs::read(&path).map_err(|error| Error::io(&path, "read it", &error))?;
                self.images.insert(written.clone(), (path, bytes.into()));
            } else {
                self.absent.push(path);
            }
        }
        Ok(())
    }

    /// A lender's own borrowings are not opened, so two animals may lend to each other.
    pub fn open_lenders(&mut self, lineage: &Lineage, pipeline: &Pipeline) -> Result<()> {
        for (key, written) in pipeline.clone().lenders_mut() {
            let path = lineage.resolve(&key, written);
            if !path.exists() {
                let error =
                    Error::new(format!("there is no file `{written}`"), "give its path from the pipeline's folder");
                return Err(lineage.locate(error.at_key(key)));
            }
            if !self.lenders.contains_key(written) {
                let job = Job::without_lenders(&path, &Options::default())?;
                self.lenders.insert(written.clone(), (path, job));
            }
        }
        Ok(())
    }

    /// The image that the pipeline's `key` calls `written`. The download's own comes first.
    pub fn image(&self, source: &Source, written: &str, key: &str, log: &mut Log) -> Result<Image> {
        match (source.find(written), self.images.get(written)) {
            (Some(member), own) => {
                if own.is_some_and(|(_, bytes)| source.read(&member).is_ok_and(|inside| *inside != **bytes)) {
                    let cure = "to use the one beside the pipeline, give it another name";
                    log.warn(
                        WarningKind::ShadowedImage,
                        key,
                        format!("`{written}` was taken from the download, which has `{member}`: {cure}"),
                    );
                }
                Ok(Image::Member(member))
            }
            (None, Some((_, bytes))) => {
                Ok(Image::Embedded { name: name::file_name(written).into(), bytes: bytes.clone() })
            }
            (None, None) => Err(Error::unknown("image", written, source.names().iter().map(String::as_str))
                .with_details(["it is neither in the download nor beside the pipeline".into()])
                .at_key(key)),
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let images = self.images.values().map(|(path, _)| path.clone());
        images.chain(self.lenders.values().flat_map(|(_, job)| job.paths())).collect()
    }

    /// Puts what each file holds in the place of its path, which must not reach the output.
    pub fn digested(&self, mut pipeline: Pipeline) -> Pipeline {
        for (_, written) in pipeline.textures_mut() {
            if let Some((_, bytes)) = self.images.get(written) {
                *written = format!("{} {}", name::file_name(written), digest(bytes));
            }
        }
        for (_, written) in pipeline.lenders_mut() {
            *written = self.lenders.get(written).map(|(_, job)| job.settings()).unwrap_or_default();
        }
        pipeline
    }

    /// Spells the paths anew, for a pipeline that is written elsewhere.
    pub fn respell(
        &self,
        source: &Source,
        pipeline: &mut Pipeline,
        spell: impl Fn(&Path) -> Result<String>,
    ) -> Result<()> {
        for (_, written) in pipeline.textures_mut().filter(|(_, written)| source.find(written).is_none()) {
            if let Some((path, _)) = self.images.get(written) {
                *written = spell(path)?;
            }
        }
        for (_, written) in pipeline.lenders_mut() {
            if let Some((path, _)) = self.lenders.get(written) {
                *written = spell(path)?;
            }
        }
        Ok(())
    }
}
