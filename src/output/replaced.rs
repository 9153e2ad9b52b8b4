//! `_replaced`: where a file goes that is in the way and that foxconv could not make again.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use super::patiently;
use crate::diagnostics::{Error, Result, printable};
use crate::payload::names;

/// A file that was moved out of the way.
#[derive(Debug)]
pub struct SetAside {
    from: PathBuf,
    to: PathBuf,
}

/// Moves `file`, a path within `folder`, to the same path under its `_replaced`. An earlier copy there stays.
pub fn set_aside(folder: &Path, file: &Path) -> Result<SetAside> {
    let (from, wanted) = (folder.join(file), folder.join(names::REPLACED).join(file));
    let attempt = || {
        fs::create_dir_all(wanted.parent().unwrap_or(folder))?;
        let to = claim(&wanted)?;
        patiently(|| fs::rename(&from, &to)).inspect_err(|_| drop(fs::remove_file(&to)))?;
        Ok(to)
    };
    let to = attempt().map_err(|error| Error::io(&from, &format!("move it into {}", names::REPLACED), &error))?;
    Ok(SetAside { from, to })
}

/// Creates the first of `skin.png`, `skin-2.png` and so on that is free, so that no other run can take it.
fn claim(wanted: &Path) -> io::Result<PathBuf> {
    let (mut path, mut copy) = (wanted.to_owned(), 1);
    while let Err(error) = fs::File::create_new(&path) {
        if fs::symlink_metadata(&path).is_err() {
            return Err(error);
        }
        copy += 1;
        let mut name = wanted.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{copy}"));
        path = wanted.with_file_name(name).with_added_extension(wanted.extension().unwrap_or_default());
    }
    Ok(path)
}

impl SetAside {
    /// Puts the file back, and removes the folder if that empties it.
    pub(super) fn undo(&self) -> io::Result<()> {
        patiently(|| fs::rename(&self.to, &self.from))?;
        self.to.parent().map_or(Ok(()), fs::remove_dir)
    }
}

impl fmt::Display for SetAside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, to] = [&self.from, &self.to].map(|path| printable(&path.display().to_string()));
        write!(f, "{from} was in the way and may hold your work, so it is now {to}")
    }
}
