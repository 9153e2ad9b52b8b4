//! Starting foxconv from Explorer: by dropping files on it, or with a double click.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indexmap::IndexMap;

use super::{carry_out, say};
use crate::batch::index;
use crate::diagnostics::printable;
use crate::mapmod::Project;

/// Explorer gives foxconv a window of its own, and nothing but whole paths. A shell shares its window.
pub fn is_from_explorer(words: &[OsString]) -> bool {
    let is_attended = io::stdin().is_terminal() && io::stdout().is_terminal();
    is_alone_in_its_window() && is_attended && words.iter().all(|word| Path::new(word).is_absolute())
}

#[cfg(windows)]
fn is_alone_in_its_window() -> bool {
    let mut processes = [0; 2];
    // SAFETY: it writes at most as many entries as it is told that there is room for.
    unsafe { windows_sys::Win32::System::Console::GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 }
}

#[cfg(not(windows))]
fn is_alone_in_its_window() -> bool {
    false
}

/// A double click opens the workbench, and so does a dropped project. Dropped downloads are converted.
pub fn run(dropped: &[OsString]) -> ExitCode {
    let _window = HeldOpen;
    let is_project = matches!(dropped, [only] if Project::is_at(only.as_ref()));
    if dropped.is_empty() || is_project {
        return carry_out([&["foxconv", "edit"].map(OsString::from), dropped].concat());
    }
    let mut status = ExitCode::SUCCESS;
    for (output, inputs) in by_output(dropped) {
        let command = ["foxconv", "batch", "--preview", "--output"].map(OsString::from);
        if carry_out([&command[..], &[output.clone().into()], &inputs].concat()) != ExitCode::SUCCESS {
            status = ExitCode::FAILURE;
        }
        if index::exists(&output) {
            let index = index::file_name(&output);
            say(format_args!("\nThe results are in {}", printable(&output.display().to_string())));
            say(format_args!("To see them, open the folder _preview there, and double-click {index}."));
            say("To fix an animal or make a mod, double-click foxconv.exe.");
        }
    }
    status
}

/// Files that are dragged out of a search can come from several folders.
fn by_output(dropped: &[OsString]) -> IndexMap<PathBuf, Vec<OsString>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for input in dropped {
        let path = Path::new(input);
        groups.entry(path.parent().unwrap_or(path).join("out")).or_default().push(input.clone());
    }
    groups
}

/// The window closes with the program, so this waits until it has been read, even after a crash.
struct HeldOpen;

impl Drop for HeldOpen {
    fn drop(&mut self) {
        say("\nPress Enter to close this window.");
        let _ = io::stdin().read_line(&mut String::new());
    }
}
