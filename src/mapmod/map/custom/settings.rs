//! The settings that a map gives its animal mods, under `extensions`.

use serde_json::Value;

use super::terrain::{Bounds, FARTHEST_CM};
use crate::diagnostics::{Result, listed};
use crate::mapmod::json::{Faults, Node};
use crate::mapmod::map::{LEAST_RADIUS_CM, MOST_RADIUS_CM};
use crate::mapmod::{MOST_ANIMALS, Package, dependencies, manifest};

pub const MOST_HABITATS: u8 = 8;
pub const MOST_SEED: u32 = 9_999_999;

/// The faults, and what was checked.
pub fn check(map: &Value) -> Result<(Vec<String>, String)> {
    let (bounds, root, mut faults) = (Bounds::of(map)?, Node::root(map), Faults::default());
    dependencies::check(&root, &mut faults);
    let extensions = root.key("extensions");
    if extensions.value.is_some() {
        faults.object(&extensions);
    }
    let needs = |id: &str| root.key("dependencies").items().iter().any(|item| item.key("id").as_str() == Some(id));
    let (mut mods, mut animals, mut has_crossings) = (Vec::new(), 0, false);
    for (id, settings) in extensions.entries() {
        // Other mods and the game's own menu keep their settings here too.
        let has = |key| settings.key(key).value.is_some();
        if !(has("habitats") || has("counts") || has("count") && needs(id)) {
            continue;
        }
        if !manifest::is_id(id) {
            faults.add(&settings, format_args!("its key must be the mod's id: {}", manifest::ID_RULE));
        } else if !needs(id) {
            faults.add(&settings, format_args!("`{id}` is not in $.dependencies, so the game never loads it"));
        }
        animals += head_count(&settings, &mut faults);
        if let Some(seed) = settings.key("seed").present() {
            faults.whole(&seed, 1..=MOST_SEED.into());
        }
        let habitats = settings.key("habitats").present().and_then(|list| faults.list(&list, 1..=MOST_HABITATS.into()));
        for habitat in habitats.unwrap_or_default() {
            check_habitat(&habitat, &bounds, &mut faults);
            has_crossings |= habitat.key("crossing").value.is_some();
        }
        mods.push(id);
    }
    if animals > MOST_ANIMALS.into() {
        faults.add(
            &extensions,
            format_args!("they ask for {animals} animals, but all of a map's mods share {MOST_ANIMALS}"),
        );
    }
    let remark = match (mods.is_empty(), has_crossings) {
        (true, _) => "it has no settings for animals".into(),
        (_, false) => format!("the settings of {}", mods.join(" and ")),
        (_, true) => {
            format!("the settings of {}; it has no pistes, so crossings need a look in the game", mods.join(" and "))
        }
    };
    Ok((faults.0, remark))
}

/// What the map asks of a mod that this package of it does not have.
pub fn mismatches(map: &Value, package: &Package) -> Vec<String> {
    let (root, mut faults, manifest) = (Node::root(map), Faults::default(), package.manifest());
    let [id, version] = manifest::release(&manifest);
    // The package's own check tells of this.
    let Ok(version) = semver::Version::parse(version) else { return Vec::new() };
    let list = root.key("dependencies");
    match list.items().iter().find(|item| item.key("id").as_str() == Some(id)).map(|item| item.key("version")) {
        None => faults.add(&list, format_args!("lacks `{id}`, so the game never loads that package")),
        Some(wanted) => {
            let range = wanted.as_str().filter(|range| dependencies::is_range(range)).unwrap_or("*");
            if !dependencies::allows(range, &version) {
                faults.add(&wanted, format_args!("asks for {id} {range}, but the package is version {version}"));
            }
        }
    }
    if let Some(roster) = package.roster() {
        let names = Vec::from_iter(roster.animals.iter().map(|animal| animal.name.as_str()));
        for (name, count) in root.key("extensions").key(id).key("counts").entries() {
            if !names.contains(&name) {
                faults.add(&count, format_args!("the package has no such animal; it has {}", listed(&names)));
            }
        }
    }
    faults.0
}

/// `counts` overrides `count`.
fn head_count(settings: &Node, faults: &mut Faults) -> i64 {
    let count = settings.key("count").present().and_then(|count| faults.whole(&count, 1..=MOST_ANIMALS.into()));
    let Some(counts) = settings.key("counts").present() else { return count.unwrap_or(0) };
    faults.object(&counts);
    counts.entries().iter().filter_map(|(_, count)| faults.whole(count, 0..=MOST_ANIMALS.into())).sum()
}

fn check_habitat(habitat: &Node, bounds: &Bounds, faults: &mut Faults) {
    if faults.object(habitat).is_none() {
        return;
    }
    for circle in ["forest", "meadow"].map(|side| habitat.key(side)) {
        let Some(centre) = place(&circle, bounds, faults) else { continue };
        let radius = faults.number(&circle.key("radius"), LEAST_RADIUS_CM as f64..=MOST_RADIUS_CM as f64);
        if radius.is_some_and(|radius| !bounds.holds(centre, radius)) {
            faults.add(&circle, format_args!("reaches over the edge of the map, which is {bounds}"));
        }
    }
    for bank in habitat.key("crossing").present().and_then(|banks| faults.list(&banks, 2..=2)).unwrap_or_default() {
        place(&bank, bounds, faults);
    }
}

fn place(node: &Node, bounds: &Bounds, faults: &mut Faults) -> Option<[f64; 2]> {
    faults.object(node)?;
    let [x, y] = ["x", "y"].map(|axis| faults.number(&node.key(axis), -FARTHEST_CM..=FARTHEST_CM));
    let place = [x?, y?];
    if !bounds.holds(place, 0.0) {
        faults.add(node, format_args!("lies off the map, which is {bounds}"));
        return None;
    }
    Some(place)
}
