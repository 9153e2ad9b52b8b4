//! Does to the paths on a command line what Windows' shells leave undone.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, Command, ValueHint};

use super::wildcards;
use crate::diagnostics::{Error, Result, refuse_device};

/// `words` starts with the program's name. Whatever else is wrong with them is left for `clap` to say.
pub fn prepared(mut cli: Command, words: Vec<OsString>) -> Result<Vec<OsString>> {
    cli.build();
    let named = words.get(1).and_then(|word| cli.find_subcommand(word));
    let (command, mut words) = (named.unwrap_or(&cli), words.into_iter());
    let mut prepared: Vec<OsString> = words.by_ref().take(1 + usize::from(named.is_some())).collect();
    let (takes_paths, mut are_flags_over) = (command.get_positionals().any(is_path), false);
    while let Some(word) = words.next() {
        if word.as_encoded_bytes().starts_with(b"-") && !are_flags_over {
            are_flags_over = word == "--";
            let flag = command.get_opts().find(|flag| is_spelled(flag, &word));
            prepared.push(word);
            if let Some((flag, value)) = flag.and_then(|flag| Some((flag, words.next()?))) {
                prepared.push(if is_path(flag) { usable(value)?.into() } else { value });
            }
        } else if takes_paths {
            let paths = wildcards::expand(usable(word)?, ["batch", "add"].contains(&command.get_name()))?;
            prepared.extend(paths.into_iter().map(OsString::from));
        } else {
            prepared.push(word);
        }
    }
    Ok(prepared)
}

fn is_path(arg: &Arg) -> bool {
    arg.get_value_hint() == ValueHint::AnyPath
}

fn is_spelled(flag: &Arg, word: &OsString) -> bool {
    let spellings =
        [flag.get_long().map(|long| format!("--{long}")), flag.get_short().map(|short| format!("-{short}"))];
    spellings.into_iter().flatten().any(|spelling| *word == *spelling)
}

/// Windows reads the end of `"my lynx\"` as a quote within the path, and goes on into the words after it.
/// PowerShell's Tab key ends a folder that way.
fn usable(word: OsString) -> Result<PathBuf> {
    let path = match word.to_str().filter(|_| cfg!(windows)).and_then(|text| text.split_once('"')) {
        None => PathBuf::from(word),
        Some((folder, "")) => format!("{folder}\\").into(),
        Some((folder, _)) => {
            let cause = "the \\ at its end hides the closing quote, so the words after it became part of the path";
            return Err(Error::new(cause, "leave out that last \\").in_file(folder));
        }
    };
    refuse_device(&path)?;
    Ok(path)
}
