//! `foxconv preview`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{complain, say, tell_set_aside};
use crate::diagnostics::{Error, Result, printable};
use crate::output;
use crate::payload::{Payload, check};
use crate::preview::{self, SheetOptions};

/// Show a payload as a web page or a contact sheet, without starting the game
#[derive(clap::Args)]
pub struct Args {
    /// A payload folder, or the .skan file in one
    payload: PathBuf,
    /// FILE.html for a page that plays the clips, or FILE.png for a contact sheet; repeat it for both
    #[arg(short, long, required = true, value_name = "FILE", value_parser = parse_output)]
    output: Vec<Output>,
    /// The clips on a contact sheet, separated by commas [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    clips: Vec<String>,
    /// A contact sheet's width
    #[arg(long, value_name = "PIXELS", default_value_t = SheetOptions::default().width as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(600..=4000))]
    width: u16,
}

#[derive(Clone)]
enum Output {
    Page(PathBuf),
    Sheet(PathBuf),
}

fn parse_output(text: &str) -> Result<Output, &'static str> {
    let path = PathBuf::from(text);
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("html" | "htm") => Ok(Output::Page(path)),
        Some("png") => Ok(Output::Sheet(path)),
        _ => Err("end it in .html for a page, or in .png for a contact sheet"),
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut payload = Payload::read(&args.payload)?;
    crate::texture::repainted::renew_coats(&mut payload);
    let options = SheetOptions { width: args.width.into(), clips: args.clips };
    for output in &args.output {
        let (path, bytes) = match output {
            Output::Page(path) => (path, preview::page(&payload).map(String::into_bytes)),
            Output::Sheet(path) => (path, preview::sheet_with(&payload, &options)),
        };
        if is_texture(path, &payload, &args.payload) {
            return Err(
                Error::new("it is one of the payload's textures", "choose another name").in_file(path.display())
            );
        }
        let bytes = bytes.map_err(|error| error.in_file(args.payload.display()))?;
        let (folder, file) = output::folder_and_file(path);
        tell_set_aside(&output::write_preview(folder, file, &bytes)?);
        say(format_args!("wrote {}", printable(&path.display().to_string())));
    }
    check::blemishes(&payload).iter().for_each(|blemish| complain(format_args!("warning: {blemish}")));
    Ok(ExitCode::SUCCESS)
}

/// Whether `path` is a picture of the payload that was read from `source`.
fn is_texture(path: &Path, payload: &Payload, source: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let beside = |name: &str| if source.is_dir() { source.join(name) } else { source.with_file_name(name) };
    payload
        .textures
        .iter()
        .chain(&payload.coats)
        .any(|file| beside(&file.name).canonicalize().is_ok_and(|own| own == path))
}
