//! A payload as files, on their way to a folder or a caller.

use std::borrow::Cow;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::record::Record;
use super::skan::Skan;
use super::{File, Payload, hex, names};

pub enum Outgoing<'a> {
    Whole(Cow<'a, File>),
    /// It is never held as bytes: filling a buffer of its size takes as long as writing it.
    Model {
        name: String,
        skan: Skan,
    },
}

impl<'a> From<&'a File> for Outgoing<'a> {
    fn from(file: &'a File) -> Self {
        Self::Whole(Cow::Borrowed(file))
    }
}

impl Outgoing<'_> {
    pub fn name(&self) -> &str {
        match self {
            Self::Whole(file) => &file.name,
            Self::Model { name, .. } => name,
        }
    }

    /// Hands over its bytes, a piece at a time.
    pub fn emit(&self, mut sink: impl FnMut(&[u8])) {
        match self {
            Self::Whole(file) => sink(&file.bytes),
            Self::Model { skan, .. } => skan.emit(sink),
        }
    }

    pub(super) fn digest(&self) -> String {
        let mut hasher = Sha256::new();
        self.emit(|piece| hasher.update(piece));
        hex(&hasher.finalize())
    }

    fn into_file(self) -> File {
        match self {
            Self::Whole(file) => file.into_owned(),
            Self::Model { name, skan } => File { name, bytes: skan.to_bytes() },
        }
    }
}

impl Payload {
    /// Every file, serialised. The record comes last, its `files` filled in with the digests of the others.
    pub fn into_files(self) -> Vec<File> {
        let (files, record) = self.into_outgoing();
        let record = recorded(record, &files);
        files.into_iter().map(Outgoing::into_file).chain([record]).collect()
    }

    /// Every file but the record, the model first; and the record, which is still to be `recorded`.
    pub fn into_outgoing(self) -> (Vec<Outgoing<'static>>, Record) {
        let Self { name, skan, ground, aim, textures, coats, authoring, credits, record } = self;
        let file = |suffix, bytes| File { name: names::of(&name, suffix), bytes };
        let record = Record {
            format: Record::FORMAT.into(),
            version: Record::VERSION,
            name: name.clone(),
            textures: textures.iter().map(|texture| texture.name.clone()).collect(),
            ..record.unwrap_or_default()
        };
        let mut files: Vec<File> = Vec::new();
        files.extend(ground.map(|rig| file(names::GROUND_RIG, rig.to_json())));
        files.extend(aim.map(|rig| file(names::AIM_RIG, rig.to_json())));
        files.extend(authoring.map(|bytes| file(names::AUTHORING, bytes)));
        files.extend(credits.map(|text| file(names::CREDITS, text.into_bytes())));
        for picture in textures.into_iter().chain(coats) {
            // Sections may share a texture.
            if !files.contains(&picture) {
                files.push(picture);
            }
        }
        let model = Outgoing::Model { name: names::of(&name, names::MODEL), skan };
        ([model].into_iter().chain(files.into_iter().map(Cow::Owned).map(Outgoing::Whole)).collect(), record)
    }
}

/// The record's own file, with the digests of `files`.
pub fn recorded(record: Record, files: &[Outgoing]) -> File {
    let digests = files.par_iter().with_max_len(1).map(|file| (file.name().to_owned(), file.digest()));
    let record = Record { files: digests.collect(), ..record };
    File { name: names::of(&record.name, names::RECORD), bytes: record.to_json() }
}
