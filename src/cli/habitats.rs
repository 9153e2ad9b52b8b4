//! `foxconv habitats`.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Map, json};

use super::{complain, say};
use crate::diagnostics::{Error, Result, printable};
use crate::mapmod::{self, MOST_ANIMALS, MOST_HABITATS, MOST_SEED, MapFile, Wishes, ZoneIds};

/// Print the settings that give a mod's animals a home on a map
///
/// From a map's custom-map.json, it proposes forest and meadow circles by the trees and slopes. From a map declaration
/// (experimental), it fits them into the zones that you name. It prints the `dependencies` and `extensions` to merge
/// into custom-map.json.
#[derive(clap::Args)]
pub struct Args {
    /// The map's custom-map.json, in its project, or a map declaration
    #[arg(value_name = "MAP.json")]
    map: PathBuf,
    /// The mod's id, such as you.wolves
    #[arg(long, value_parser = mapmod::parse_id)]
    id: String,
    /// How many habitats to propose, from 1 to 8 [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(MOST_HABITATS)))]
    homes: Option<u8>,
    /// Where to start looking, in map centimetres [default: the map's middle]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_place)]
    near: Option<[f64; 2]>,
    /// A declaration's zone for the forest circle
    #[arg(long, value_name = "ZONE", requires_all = ["meadow", "piste"], conflicts_with_all = ["homes", "near"])]
    forest: Option<String>,
    /// A declaration's zone for the meadow circle
    #[arg(long, value_name = "ZONE", requires = "forest")]
    meadow: Option<String>,
    /// A declaration's zone whose road lies between them
    #[arg(long, value_name = "ZONE", requires = "forest")]
    piste: Option<String>,
    /// The version of the mod that the map needs
    #[arg(long, value_name = "X.Y.Z", default_value_t = mapmod::FIRST_VERSION)]
    mod_version: semver::Version,
    /// How many animals, from 1 to 16
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(MOST_ANIMALS)))]
    count: u8,
    /// How many of each kind instead, as in wolf=2,deer=5
    #[arg(long, value_name = "NAME=N", value_delimiter = ',', value_parser = parse_count, conflicts_with = "count")]
    counts: Vec<(String, u8)>,
    /// Decides where they start and what they do, from 1 to 9999999
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_SEED)))]
    seed: u32,
}

fn parse_place(text: &str) -> Result<[f64; 2], &'static str> {
    let numbers = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    numbers.ok_or("give two numbers, as in -5000,12000")
}

fn parse_count(text: &str) -> Result<(String, u8), &'static str> {
    let pair =
        text.split_once('=').and_then(|(name, count)| Some((name.trim().to_owned(), count.trim().parse().ok()?)));
    pair.filter(|(name, _)| !name.is_empty()).ok_or("give an animal's name and a number, as in wolf=2")
}

pub fn run(args: Args) -> Result<ExitCode> {
    let misuse = |cause: &str, remedy: &str| {
        complain(format_args!("error: {}", Error::new(cause, remedy)));
        Ok(ExitCode::from(2))
    };
    let counts = Map::from_iter(args.counts.iter().map(|(name, count)| (name.clone(), json!(count))));
    if counts.len() < args.counts.len() {
        return misuse("--counts names an animal twice", "give each once");
    } else if args.counts.iter().map(|&(_, count)| usize::from(count)).sum::<usize>() > MOST_ANIMALS.into() {
        return misuse(&format!("--counts add up to more than the game's {MOST_ANIMALS} animals"), "ask for fewer");
    }
    let map = MapFile::read(&args.map)?;
    let (habitats, warnings) = match (&args.forest, &args.meadow, &args.piste, map.is_the_games()) {
        (Some(forest), Some(meadow), Some(piste), false) => map.habitat_in(&ZoneIds { forest, meadow, piste })?,
        (None, .., true) => map.propose(&Wishes { homes: args.homes.unwrap_or(1).into(), near: args.near })?,
        (.., true) => return misuse("a custom-map.json has no zones", "leave out --forest, --meadow and --piste"),
        (.., false) => {
            let remedy = "give that file; for a map declaration, name its zones with --forest, --meadow and --piste";
            return misuse(&format!("{} is not a map's custom-map.json", args.map.display()), remedy);
        }
    };
    warnings.iter().for_each(|warning| complain(format_args!("warning: {}", printable(warning))));
    let (key, count) = if counts.is_empty() { ("count", json!(args.count)) } else { ("counts", counts.into()) };
    let settings = json!({
        "dependencies": [{ "id": args.id, "version": format!("={}", args.mod_version) }],
        "extensions": { &args.id: { key: count, "seed": args.seed, "habitats": habitats } },
    });
    say(format_args!("{settings:#}"));
    Ok(ExitCode::SUCCESS)
}
