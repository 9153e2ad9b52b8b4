//! `--watch`: converts an animal again whenever what it is made from changes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use super::convert::Order;
use super::options::Handling;
use super::{complain, tell_set_aside};
use crate::batch::animal::Status;
use crate::payload::stored::file_names;

/// Between looks. A change counts once two looks agree, since editors and Blender save in several steps.
const PAUSE: Duration = Duration::from_millis(150);
/// An input that cannot be opened may lack a file that nothing here knows of, so it is tried again after so many looks.
const LOOKS_BEFORE_RETRY: usize = 7;

#[derive(PartialEq)]
enum Look {
    Missing,
    File {
        bytes: u64,
        modified: Option<SystemTime>,
    },
    /// Its names tell when a missing texture arrives.
    Folder(BTreeSet<String>),
}

type Looks = BTreeMap<PathBuf, Look>;

/// Runs until the user ends the program.
pub fn run(order: &Order, handling: Handling) -> ! {
    // Only a real conversion tells which files it reads.
    let mut handling = Handling { preview: true, rereads: true, ..handling };
    let mut known = look_at([&order.input].into_iter().chain(&order.options.pipeline));
    let (mut gallery, mut last_error, mut was_edited) = (None, None, true);
    loop {
        let started = SystemTime::now();
        let round = order.carry_out(&handling);
        let error = round.outcome.error.as_ref().map(ToString::to_string);
        let is_news = was_edited || round.outcome.status == Status::Converted || error != last_error;
        if is_news {
            round.tell(&handling);
        }
        add_new(&mut known, &round.files, started);
        let (is_open, outcome) = (round.gallery.is_some(), round.outcome);
        gallery = round.gallery.or(gallery);
        if let Some(gallery) = gallery.as_ref().filter(|_| is_news) {
            let mut set_aside = Vec::new();
            if let Err(error) = gallery.announce(outcome.edition.as_deref(), outcome.error.as_ref(), &mut set_aside) {
                complain(format_args!("error: {error}"));
            }
            tell_set_aside(&set_aside);
        }
        if is_news {
            complain("watching for changes; Ctrl+C stops");
        }
        handling.rereads &= error.is_some();
        last_error = error;

        let now = wait_for_change(&known, if is_open { usize::MAX } else { LOOKS_BEFORE_RETRY });
        was_edited = now.iter().any(|(path, look)| !matches!(look, Look::Folder(_)) && known[path] != *look);
        known = now;
    }
}

fn look(path: &Path) -> Look {
    match fs::metadata(path) {
        Err(_) => Look::Missing,
        Ok(found) if found.is_dir() => {
            Look::Folder(file_names(path).into_iter().flatten().filter(|name| !name.starts_with('.')).collect())
        }
        Ok(found) => Look::File { bytes: found.len(), modified: found.modified().ok() },
    }
}

fn look_at<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Looks {
    paths.map(|path| (path.clone(), look(path))).collect()
}

/// Adds the files that a conversion read, and their folders.
fn add_new(known: &mut Looks, files: &[PathBuf], started: SystemTime) {
    for path in files.iter().flat_map(|file| file.ancestors().take(2)) {
        known.entry(path.to_owned()).or_insert_with(|| match look(path) {
            // It was saved while it was being read, so the next look must find it changed.
            Look::File { modified: Some(modified), .. } if modified > started => Look::Missing,
            look => look,
        });
    }
}

fn wait_for_change(known: &Looks, most_looks: usize) -> Looks {
    let look_again = || {
        thread::sleep(PAUSE);
        look_at(known.keys())
    };
    let mut latest = (0..most_looks).map(|_| look_again()).find(|now| now != known).unwrap_or_else(look_again);
    loop {
        match look_again() {
            now if now == latest => return now,
            now => latest = now,
        }
    }
}
