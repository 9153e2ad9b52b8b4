//! Files that were dropped on the page. They come as one line of JSON that lists them, and then the bytes of each.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempfile::TempDir;

use super::guard::refuse_outside;
use crate::diagnostics::{Error, Result};
use crate::source::limits::{FILES, PATH_BYTES};
use crate::source::name::{self, Kind};

/// Twice the largest file that foxconv reads.
pub const MOST_BYTES: u64 = 1 << 30;
const LONGEST_LIST: u64 = 8 << 20;
/// A model that is only called `scene` is named after its folder.
const FOLDER: &str = "animal";

#[derive(Deserialize)]
struct Listed {
    /// With `/` between its steps.
    path: String,
    bytes: u64,
}

/// Its files go when this is dropped.
pub struct Upload {
    _home: TempDir,
    pub folder: PathBuf,
    /// Each archive, folder and model file that is an animal, within `folder`.
    pub downloads: BTreeSet<String>,
}

impl Upload {
    pub fn receive(body: impl Read, inbox: &Path) -> Result<Self> {
        let mut body = BufReader::new(body);
        let files = read_list(&mut body)?;
        let downloads = downloads(&files)?;
        let home = fs::create_dir_all(inbox).and_then(|()| tempfile::tempdir_in(inbox));
        let home = home.map_err(|error| Error::io(inbox, "write in it", &error))?;
        let folder = home.path().join(FOLDER);
        for file in &files {
            save(&mut body, &folder.join(&file.path), file.bytes)
                .map_err(|error| Error::io(file.path.as_ref(), "copy it into the project", &error))?;
        }
        Ok(Self { _home: home, folder, downloads })
    }
}

pub fn too_large() -> Error {
    let cause = format!("that is more than {} GiB at once", MOST_BYTES >> 30);
    Error::new(cause, "drop one download at a time, or take a lighter version of the model")
}

fn read_list(body: &mut impl BufRead) -> Result<Vec<Listed>> {
    let garbled =
        |error: &dyn std::error::Error| Error::new(format!("the files did not arrive: {error}"), "drop them again");
    let mut line = Vec::new();
    body.take(LONGEST_LIST).read_until(b'\n', &mut line).map_err(|error| garbled(&error))?;
    let files: Vec<Listed> = serde_json::from_slice(&line).map_err(|error| garbled(&error))?;
    FILES.check(files.len() as u64)?;
    for file in &files {
        PATH_BYTES.check(file.path.len() as u64)?;
        refuse_outside(&file.path)?;
    }
    if files.iter().fold(0, |sum: u64, file| sum.saturating_add(file.bytes)) > MOST_BYTES {
        return Err(too_large());
    }
    Ok(files)
}

fn save(body: &mut impl Read, path: &Path, bytes: u64) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if io::copy(&mut body.take(bytes), &mut fs::File::create_new(path)?)? < bytes {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(())
}

/// What was dropped that is a model or an archive, or holds one. The rest may be their textures and takes.
fn downloads(files: &[Listed]) -> Result<BTreeSet<String>> {
    let dropped = |is_wanted: fn(Kind) -> bool| -> BTreeSet<String> {
        let wanted = files.iter().filter(|file| is_wanted(name::kind(&file.path)));
        wanted.filter_map(|file| file.path.split('/').next()).map(String::from).collect()
    };
    let mut found = dropped(|kind| matches!(kind, Kind::Model(_) | Kind::Zip));
    if found.is_empty() {
        // Each will be refused with the advice that suits its format.
        found = dropped(|kind| matches!(kind, Kind::ForeignModel | Kind::ForeignArchive));
    }
    // A pipeline could name any file on this computer, and a folder is only a name here.
    found.retain(|name| name::extension(name) != "toml");
    let stems = BTreeSet::from_iter(found.iter().map(|name| name::stem(name).to_owned()));
    found.retain(|name| name.split_once('@').is_none_or(|(owner, _)| !stems.contains(owner)));
    if found.is_empty() {
        let remedy =
            "drop the zip that you downloaded, its folder, or a .glb, .gltf, .fbx, .dae, .obj, .ply or .stl file";
        return Err(Error::new("there is no 3D model among these files", remedy));
    }
    Ok(found)
}
