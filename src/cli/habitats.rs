//! `foxconv habitats`.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Map, json};

use super::{complain, say, warn};
use crate::diagnostics::{Error, Result};
use crate::mapmod::{self, MOST_ANIMALS, MOST_HABITATS, MOST_SEED, MapFile, Project, Wishes, ZoneIds};

const USUAL_COUNT: u8 = 4;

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
    /// The mod's id, such as you.wolves [default: that of the project that you are in]
    #[arg(long, value_parser = mapmod::parse_id)]
    id: Option<String>,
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
    /// The version of the mod that the map needs [default: the project's, or 0.1.0]
    #[arg(long, value_name = "X.Y.Z")]
    mod_version: Option<semver::Version>,
    /// How many animals, from 1 to 16 [default: as the project says, or 4]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(MOST_ANIMALS)))]
    count: Option<u8>,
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
    let project = Project::nearest_folder().map(|folder| Project::open(&folder)).transpose()?;
    let about = project.as_ref().map(Project::about).filter(|about| args.id.as_ref().is_none_or(|id| *id == about.id));
    let Some(id) = args.id.as_ref().or(about.map(|about| &about.id)) else {
        return misuse("it is not clear which mod is meant", "give its --id, or run this in its project");
    };
    let version = args.mod_version.map(|version| version.to_string()).or(about.map(|about| about.version.clone()));
    let version = version.unwrap_or_else(|| mapmod::FIRST_VERSION.to_string());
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
    warn(&warnings);
    let mut own = Map::new();
    if !counts.is_empty() {
        own.insert("counts".into(), counts.into());
    } else if args.count.is_some() || about.is_none() {
        own.insert("count".into(), json!(args.count.unwrap_or(USUAL_COUNT)));
    }
    own.extend([("seed".into(), json!(args.seed)), ("habitats".into(), json!(habitats))]);
    let settings =
        json!({ "dependencies": [{ "id": id, "version": format!("={version}") }], "extensions": { id: own } });
    say(format_args!("{settings:#}"));
    Ok(ExitCode::SUCCESS)
}
