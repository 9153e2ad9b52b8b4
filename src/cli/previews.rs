//! The `_preview` folder of `convert` and `batch`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::diagnostics::Result;
use crate::output::{self, SetAside};
use crate::payload::{Payload, names};
use crate::preview;

/// The second serves when an animal is called `index`.
const INDEXES: [&str; 2] = ["index.html", "_index.html"];

/// The animals of a batch share the folder and its index.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// An animal's sheet and page, not yet written.
pub struct Drawn([Vec<u8>; 2]);

fn files_of(name: &str) -> [PathBuf; 2] {
    [".png", ".html"].map(|suffix| Path::new(names::PREVIEWS).join(names::of(name, suffix)))
}

pub fn draw(payload: &Payload) -> Result<Drawn> {
    let (sheet, page) = rayon::join(|| preview::sheet(payload), || preview::page(payload));
    Ok(Drawn([sheet?, page?.into()]))
}

impl Drawn {
    /// `home` is the folder that holds `_preview`.
    pub fn write(&self, home: &Path, name: &str, set_aside: &mut Vec<SetAside>) -> Result<()> {
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        for (file, bytes) in files_of(name).iter().zip(&self.0) {
            set_aside.extend(output::write_preview(home, file, bytes)?);
        }
        Ok(())
    }
}

/// Gives the page's path.
pub fn write_index(home: &Path, shown: &[&str], set_aside: &mut Vec<SetAside>) -> Result<PathBuf> {
    let file = Path::new(names::PREVIEWS).join(INDEXES[usize::from(shown.contains(&"index"))]);
    set_aside.extend(output::write_preview(home, &file, preview::index(shown).as_bytes())?);
    Ok(home.join(file))
}

/// Removes the previews of the payload in `folder`: those of `convert` in it, and those of `batch` beside it.
pub fn remove(folder: &Path, name: &str, set_aside: &mut Vec<SetAside>) -> Result<()> {
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let above = folder.parent().filter(|_| folder.ends_with(name));
    for home in [folder].into_iter().chain(above) {
        let link = format!("href=\"{}.html\"", name.replace('_', "%5F"));
        let shows_it = |file: &PathBuf| std::fs::read_to_string(home.join(file)).is_ok_and(|page| page.contains(&link));
        let indexes = INDEXES.into_iter().map(|index| Path::new(names::PREVIEWS).join(index)).filter(shows_it);
        for file in indexes.chain(files_of(name)) {
            set_aside.extend(output::remove_preview(home, &file)?);
        }
        // This fails, as it should, while anything else is in it.
        let _ = std::fs::remove_dir(home.join(names::PREVIEWS));
    }
    Ok(())
}
