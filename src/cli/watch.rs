//! `--watch`: converts an animal again whenever what it is made from changes.

use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use rayon::ThreadPool;

use super::convert::{carry_out, tell, tell_page};
use super::options::Handling;
use super::{complain, tell_set_aside};
use crate::batch::animal::Status;
use crate::batch::gallery::{Gallery, News};
use crate::batch::single::{Round, Single};
use crate::batch::watched::Watched;
use crate::diagnostics::Result;
use crate::job::likely_name;
use crate::output::SetAside;

/// Between looks. A change counts once two looks agree, since editors and Blender save in several steps.
const PAUSE: Duration = Duration::from_millis(150);
/// An input that cannot be opened may lack a file that nothing here knows of, so it is tried again after so many looks.
const LOOKS_BEFORE_RETRY: usize = 7;

/// Where the animal is shown, and what its page was last told.
static LATEST: Mutex<Option<(Gallery, News)>> = Mutex::new(None);

/// Runs until the user ends the program.
pub fn run(single: &Single, handling: Handling, pool: &ThreadPool) -> ! {
    // Only a real conversion tells which files it reads.
    let mut handling = Handling { preview: true, rereads: true, ..handling };
    let mut known = Watched::of([&single.input].into_iter().chain(&single.options.pipeline));
    let (mut last_error, mut was_edited) = (None, true);
    thread::spawn(repeat_the_news);
    loop {
        let started = SystemTime::now();
        let round = carry_out(single, &handling, pool);
        let error = round.outcome.error.as_ref().map(ToString::to_string);
        let is_open = round.gallery.is_some();
        known.add(&round.files, started);
        if was_edited || round.outcome.status == Status::Converted || error != last_error {
            tell(&round, &handling);
            let mut set_aside = Vec::new();
            if let Err(error) = publish(single, round, &handling, &mut set_aside) {
                complain(format_args!("error: {error}"));
            }
            tell_set_aside(&set_aside);
            complain("watching for changes; Ctrl+C stops");
        }
        handling.rereads &= error.is_some();
        last_error = error;

        let now = wait_for_change(&known, if is_open { usize::MAX } else { LOOKS_BEFORE_RETRY });
        was_edited = now.is_edited_since(&known);
        known = now;
    }
}

/// Tells the page how a round went.
fn publish(single: &Single, round: Round, handling: &Handling, set_aside: &mut Vec<SetAside>) -> Result<()> {
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    let news = match round.outcome.error {
        Some(error) => News::Error(error.to_string()),
        None => News::Edition(round.outcome.edition.unwrap_or_default()),
    };
    let earlier = latest.take().map(|(gallery, _)| gallery);
    let gallery = match (earlier, round.gallery, &news) {
        (Some(earlier), _, News::Error(_)) => earlier,
        (earlier, Some(gallery), News::Edition(_)) => {
            earlier.map(|earlier| earlier.forward_to(&gallery, set_aside)).transpose()?;
            gallery
        }
        (_, gallery, _) => {
            let gallery = gallery.unwrap_or_else(|| single.gallery(&likely_name(&single.input, &single.options)));
            gallery.show_what_there_is(set_aside)?;
            tell_page(&gallery, handling);
            gallery
        }
    };
    let (gallery, news) = latest.insert((gallery, news));
    gallery.announce(news, set_aside)
}

/// A killed watch cannot say that it has stopped, so the page takes silence for that.
fn repeat_the_news() {
    loop {
        thread::sleep(News::LIFETIME / 3);
        if let Some((gallery, news)) = &*LATEST.lock().unwrap_or_else(PoisonError::into_inner) {
            // `publish` has told of any failure to write it.
            let _ = gallery.announce(news, &mut Vec::new());
        }
    }
}

fn wait_for_change(known: &Watched, most_looks: usize) -> Watched {
    let look_again = || {
        thread::sleep(PAUSE);
        known.again()
    };
    let mut latest = (0..most_looks).map(|_| look_again()).find(|now| now != known).unwrap_or_else(look_again);
    loop {
        match look_again() {
            now if now == latest => return now,
            now => latest = now,
        }
    }
}
