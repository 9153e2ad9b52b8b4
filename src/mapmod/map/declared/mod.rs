//! Experimental: a habitat from a map declaration, whose z is the game's y. It is not the game's own map format, so
//! nothing outside this module knows it.

mod circle;
mod crossing;
mod declaration;

use serde_json::Value;

use super::{Circle, Habitat, LEAST_RADIUS_CM, MOST_RADIUS_CM, Spot};
use crate::diagnostics::{Error, Result};
use declaration::{Map, Zone};

const MM_PER_CM: i64 = 10;

/// The ids of the zones that make a habitat.
pub struct ZoneIds<'a> {
    pub forest: &'a str,
    pub meadow: &'a str,
    pub piste: &'a str,
}

/// One line for each fault of a declaration, with its JSON path.
pub fn check(document: &Value) -> Result<Vec<String>> {
    Ok(Map::read(document)?.err().unwrap_or_default())
}

/// The habitat, and warnings about it.
pub fn habitat(document: &Value, ids: &ZoneIds) -> Result<(Habitat, Vec<String>)> {
    let map = Map::read(document)?
        .map_err(|faults| Error::new("not a valid map declaration", "correct these faults").with_details(faults))?;
    habitat_on(&map, ids)
}

fn habitat_on(map: &Map, ids: &ZoneIds) -> Result<(Habitat, Vec<String>)> {
    let zone = |id: &str| {
        let known = map.zones.iter().map(|zone| zone.id.as_str());
        map.zones.iter().find(|zone| zone.id == id).ok_or_else(|| Error::unknown("zone", id, known))
    };
    let zones = [zone(ids.forest)?, zone(ids.meadow)?, zone(ids.piste)?];
    let (forest, meadow) = (circle_in(map, zones[0])?, circle_in(map, zones[1])?);
    let (crossing, warnings) = crossing::find(map, zones, forest.centre, meadow.centre)?;
    Ok((Habitat { forest, meadow, crossing }, warnings))
}

fn circle_in(map: &Map, zone: &Zone) -> Result<Circle> {
    let obstacles = map.zones.iter().filter(|other| other.priority > zone.priority).map(|other| other.bounds);
    zone.bounds.overlap(&map.bounds).and_then(|area| circle::largest(area, obstacles.collect())).ok_or_else(|| {
        Error::new(
            format!(
                "zone `{}` has no room for a circle of radius {} cm on the map and clear of zones of higher priority",
                zone.id, LEAST_RADIUS_CM
            ),
            "name a larger zone, or one that is less covered",
        )
    })
}
