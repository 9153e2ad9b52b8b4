//! Finds the member that a name means, as forgivingly as files are really saved, and never outside the input.

use super::name::{self, Kind};
use super::{Shape, Source, disk, locked};

/// Starts the name of a file that was looked for in every folder.
const ANYWHERE: &str = "**/";

impl Source {
    /// The exact name of the member that a pipeline or a model means by `name`.
    /// Letter case, the kind of slash and folders around the download make no difference.
    pub fn find(&self, name: &str) -> Option<String> {
        let path = name::normalised(name)?;
        let exact = self.at(&path);
        exact.or_else(|| self.ending_with(&path).next()).or_else(|| self.unzipped(&path))
    }

    /// The member that the member `from` means by `reference`, which may be a path on its author's own disk.
    pub fn resolve(&self, from: &str, reference: &str) -> Option<String> {
        let (home, file) = (name::folder(from), name::file_name(reference));
        let parent = name::file_name(name::folder(reference).trim_end_matches(['/', '\\']));
        let mut paths = Vec::new();
        if !reference.starts_with(['/', '\\']) {
            paths.push(format!("{home}{reference}"));
        }
        if parent != ".." {
            paths.push(format!("{home}{parent}/{file}"));
        }
        paths.extend([format!("{home}{file}"), format!("{home}textures/{file}")]);
        let in_place =
            paths.iter().filter_map(|path| name::normalised(path.trim_start_matches('/'))).find_map(|path| {
                let found = self.at(&path).or_else(|| self.at(&other_jpeg_spelling(&path)?));
                let is_watched = matches!(self.shape, Shape::Loose(_)) || self.escapes_offer(&path);
                if is_watched && found.as_deref().map(name::folded) != Some(name::folded(&path)) {
                    locked(&self.consulted).entry(path).or_insert(false);
                }
                found
            });
        let found = in_place.or_else(|| self.nearest(from, self.ending_with(file)));
        if found.is_none() && self.escapes_offer(file) {
            locked(&self.consulted).insert(format!("{ANYWHERE}{file}"), false);
        }
        found
    }

    /// Whether a file of this name could appear in the input without changing `offer`.
    fn escapes_offer(&self, file: &str) -> bool {
        matches!(self.shape, Shape::Folder) && name::kind(file) == Kind::Other
    }

    /// Whether a file that was looked for in vain is still not there.
    pub(super) fn still_lacks(&self, wanted: &str) -> bool {
        match wanted.strip_prefix(ANYWHERE) {
            Some(file) => self.ending_with(file).next().is_none(),
            None if matches!(self.shape, Shape::Folder) => self.at(wanted).is_none(),
            None => name::normalised(wanted).is_some_and(|name| disk::probe(&self.reach, &name).is_none()),
        }
    }

    /// Of `candidates`, the first of those that share the most folders with the member `from`.
    pub fn nearest(&self, from: &str, candidates: impl Iterator<Item = String>) -> Option<String> {
        candidates.min_by_key(|candidate| std::cmp::Reverse(name::shared_folders(from, candidate)))
    }

    /// The member at a normalised path.
    fn at(&self, path: &str) -> Option<String> {
        if self.members.contains_key(path) {
            return Some(path.to_owned());
        }
        if matches!(self.shape, Shape::Loose(_)) {
            // Another download that lies beside a loose file is no part of it.
            let is_own = |file: &disk::DiskFile| !disk::is_download(path) || self.members.contains_key(&file.name);
            return disk::probe(&self.reach, path).filter(is_own).map(|file| file.name);
        }
        let folded = name::folded(path);
        let edited = || self.edited.iter().map(|file| &file.name).find(|name| name::folded(name) == folded);
        self.members.iter().find(|(_, member)| member.folded == folded).map(|(name, _)| name).or_else(edited).cloned()
    }

    /// Members whose last steps are `path`, shallowest first.
    fn ending_with(&self, path: &str) -> impl Iterator<Item = String> {
        let tail = name::folded(path);
        let ends = |folded: &str| folded.strip_suffix(&tail).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
        let mut names: Vec<&String> = self.members.iter().filter(|(_, m)| ends(&m.folded)).map(|(n, _)| n).collect();
        names.sort_by_key(|name| name.matches('/').count());
        names.into_iter().cloned()
    }

    /// Some programs replace `model.zip` by a folder `model` as they unzip. Its model then stands for the zip.
    fn unzipped(&self, path: &str) -> Option<String> {
        let folder = format!("/{}/", name::folded(path).strip_suffix(".zip")?);
        let is_model = |name: &str| matches!(name::kind(name), Kind::Model(_));
        let inside = |folded: &str| format!("/{folded}").contains(&folder);
        self.members
            .iter()
            .find(|(name, member)| is_model(name) && inside(&member.folded))
            .map(|(name, _)| name.clone())
    }
}

fn other_jpeg_spelling(path: &str) -> Option<String> {
    let other = match name::extension(path).as_str() {
        "jpg" => "jpeg",
        "jpeg" => "jpg",
        _ => return None,
    };
    Some(format!("{}{}.{other}", name::folder(path), name::stem(path)))
}
