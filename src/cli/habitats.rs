//! `foxconv habitats`.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::{complain, say};
use crate::diagnostics::{Result, printable};
use crate::mapmod::{self, ZoneIds};

/// Print the settings that give a mod's animals a home on a map (experimental)
///
/// It reads a map declaration, which is not the game's own map format, and prints the `dependencies` and
/// `extensions` to merge into the map's custom-map.json.
#[derive(clap::Args)]
pub struct Args {
    /// The map declaration
    #[arg(value_name = "MAP.json")]
    map: PathBuf,
    /// The mod's id, such as you.wolves
    #[arg(long, value_parser = mapmod::parse_id)]
    id: String,
    /// The zone for the forest circle
    #[arg(long, value_name = "ZONE")]
    forest: String,
    /// The zone for the meadow circle
    #[arg(long, value_name = "ZONE")]
    meadow: String,
    /// The zone whose road lies between them
    #[arg(long, value_name = "ZONE")]
    piste: String,
    /// The version of the mod that the map needs
    #[arg(long, value_name = "X.Y.Z", default_value_t = mapmod::FIRST_VERSION)]
    mod_version: semver::Version,
    /// How many animals, from 1 to 8
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(mapmod::MOST_ANIMALS)))]
    count: u8,
    /// Decides where they start and what they do, from 1 to 9999999
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..10_000_000))]
    seed: u32,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let zones = ZoneIds { forest: &args.forest, meadow: &args.meadow, piste: &args.piste };
    let (habitat, warnings) = mapmod::habitat(&args.map, &zones)?;
    warnings.iter().for_each(|warning| complain(format_args!("warning: {}", printable(warning))));
    let settings = json!({
        "dependencies": [{ "id": args.id, "version": format!("={}", args.mod_version) }],
        "extensions": { &args.id: { "count": args.count, "seed": args.seed, "habitats": [habitat] } },
    });
    say(format_args!("{settings:#}"));
    Ok(ExitCode::SUCCESS)
}
