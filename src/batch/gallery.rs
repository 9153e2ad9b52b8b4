//! An animal's files in the `_preview` folders of `convert` and `batch`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::Serialize;

use super::index;
use crate::diagnostics::Result;
use crate::init::relative;
use crate::output::{self, SetAside};
use crate::payload::{Payload, digest, names};
use crate::preview::index::{PAGE, PORTRAIT, SHEET};
use crate::preview::{self, Surroundings};

/// A page on disk cannot read files, but it can run one. So `--watch` tells it the news in a script.
const NEWS: &str = ".watch.js";

/// The animals of a batch share the folder.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// What `--watch` tells an open page. See `session.js`.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum News {
    /// A page of another edition reloads.
    Edition(String),
    Error(String),
    /// The relative address of the page under the animal's new name.
    Moved(String),
}

impl News {
    /// A page that has heard nothing for so long takes the watch to have stopped.
    pub const LIFETIME: Duration = Duration::from_secs(6);
}

/// An animal's previews, not yet written.
pub struct Drawn {
    page: String,
    sheet: Vec<u8>,
    portrait: Vec<u8>,
}

pub fn draw(payload: &Payload) -> Result<Drawn> {
    let pictures = || rayon::join(|| preview::sheet(payload), || preview::portrait(payload));
    let ((sheet, portrait), page) = rayon::join(pictures, || preview::page(payload));
    Ok(Drawn { page: page?, sheet: sheet?, portrait: portrait? })
}

/// Where an animal is shown: in its payload's own `_preview`, in that of the herd around it, or in both.
pub struct Gallery {
    /// The payload's.
    pub folder: PathBuf,
    name: String,
    has_own: bool,
    /// The folder around the payload's, if that has the animal's name.
    above: Option<PathBuf>,
    /// Whether the folder above has an index, or is about to.
    is_in_herd: bool,
    is_watched: bool,
}

impl Gallery {
    pub fn in_batch(herd: &Path, name: &str) -> Self {
        let above = Some(herd.to_owned());
        Self { folder: herd.join(name), name: name.into(), has_own: false, above, is_in_herd: true, is_watched: false }
    }

    pub fn alone(folder: PathBuf, name: &str, is_watched: bool) -> Self {
        // `.`, a link or a name in other capitals may lead to a herd's animal too.
        let spellings = [Some(folder.clone()), folder.canonicalize().ok()];
        let own = spellings.into_iter().flatten().find(|path| path.ends_with(name));
        let above = own.and_then(|own| own.parent().map(Path::to_owned));
        let is_in_herd = above.as_deref().is_some_and(index::exists);
        Self { folder, name: name.into(), has_own: true, above, is_in_herd, is_watched }
    }

    /// The folder whose index lists this animal.
    pub fn herd(&self) -> Option<&Path> {
        self.above.as_deref().filter(|_| self.is_in_herd)
    }

    /// The animal's own page.
    pub fn page(&self) -> PathBuf {
        self.folder.join(self.file(PAGE))
    }

    /// Gives the page's edition, which changes whenever the page does.
    pub fn show(&self, drawn: &Drawn, set_aside: &mut Vec<SetAside>) -> Result<String> {
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let (edition, news) = (digest(drawn.page.as_bytes()), names::of(&self.name, NEWS));
        for home in self.homes() {
            let is_shared = home != self.folder;
            let way = if is_shared { String::new() } else { format!("../../{}/", names::PREVIEWS) };
            let index = self.herd().map(|herd| format!("{way}{}", index::file_name(herd)));
            let watch = self.is_watched.then_some((news.as_str(), edition.as_str()));
            let page = Surroundings { index: index.as_deref(), watch }.tell(&drawn.page);
            let files = [(SHEET, &drawn.sheet[..]), (PAGE, page.as_bytes())];
            for (suffix, bytes) in files.into_iter().chain(is_shared.then_some((PORTRAIT, &drawn.portrait[..]))) {
                set_aside.extend(output::write_preview(home, &self.file(suffix), bytes)?);
            }
            if !self.is_watched {
                set_aside.extend(output::remove_preview(home, &self.file(NEWS))?);
            }
        }
        Ok(edition)
    }

    /// For a watch that starts with an error: gives it a page to show that on, with the earlier payload if there is one.
    pub fn show_what_there_is(&self, set_aside: &mut Vec<SetAside>) -> Result<()> {
        let earlier = Payload::read(&self.folder).ok().filter(|payload| payload.name == self.name);
        if let Some(drawn) = earlier.and_then(|payload| draw(&payload).ok()) {
            return self.show(&drawn, set_aside).map(drop);
        }
        let news = names::of(&self.name, NEWS);
        let page = Surroundings { index: None, watch: Some((&news, "")) }.tell(&preview::empty_page());
        set_aside.extend(output::write_preview(&self.folder, &self.file(PAGE), page.as_bytes())?);
        Ok(())
    }

    pub fn announce(&self, news: &News, set_aside: &mut Vec<SetAside>) -> Result<()> {
        self.homes().try_for_each(|home| self.announce_in(home, news, set_aside))
    }

    /// Sends its open pages on to that of `other`, if the animal's name has changed.
    pub fn forward_to(&self, other: &Self, set_aside: &mut Vec<SetAside>) -> Result<()> {
        for home in self.homes().filter(|_| self.name != other.name) {
            let address = relative(&other.page(), &home.join(names::PREVIEWS))?;
            self.announce_in(home, &News::Moved(address), set_aside)?;
        }
        Ok(())
    }

    fn announce_in(&self, home: &Path, news: &News, set_aside: &mut Vec<SetAside>) -> Result<()> {
        if home.join(self.file(PAGE)).exists() {
            let until = (SystemTime::now() + News::LIFETIME).duration_since(UNIX_EPOCH).unwrap_or_default();
            let script = format!("foxconvNews({},\n{});\n", serde_json::json!(news), until.as_millis());
            set_aside.extend(output::write_preview(home, &self.file(NEWS), script.as_bytes())?);
        }
        Ok(())
    }

    /// Removes the previews of an earlier payload. Those that `show` is about to replace stay, for a page that is open.
    pub fn remove_outdated(&self, will_show: bool, set_aside: &mut Vec<SetAside>) -> Result<()> {
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let is_left = |home: &&Path| !will_show || self.homes().all(|shown| shown != *home);
        for home in [self.folder.as_path()].into_iter().chain(self.above.as_deref()).filter(is_left) {
            for suffix in [PAGE, SHEET, PORTRAIT, NEWS] {
                set_aside.extend(output::remove_preview(home, &self.file(suffix))?);
            }
            // This fails, as it should, while anything else is in it.
            let _ = std::fs::remove_dir(home.join(names::PREVIEWS));
        }
        Ok(())
    }

    /// The folders whose `_preview` shows this animal.
    fn homes(&self) -> impl Iterator<Item = &Path> {
        self.has_own.then_some(self.folder.as_path()).into_iter().chain(self.herd())
    }

    fn file(&self, suffix: &str) -> PathBuf {
        Path::new(names::PREVIEWS).join(names::of(&self.name, suffix))
    }
}
