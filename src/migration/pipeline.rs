//! Version 1 of the pipeline language, which releases 0.1.0 and 0.2.0 wrote.
//!
//! Its lengths and joints were measured before `orient.height` resized the animal, and a few choices followed from
//! other keys. Keys are renamed where they stand, so that an error still points at the user's line.

use std::collections::BTreeSet;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

const LENGTHS: [(&str, &[&str]); 2] =
    [("ground", &["sole_height", "paw_ramp"]), ("snow", &["height_ramp", "shell_above", "shell_offset"])];
const GAIT_LENGTHS: &[&str] = &["stride", "lift"];

/// Rewrites a file of version 1, or of no stated version, in today's keys. Gives the dotted keys whose figures are
/// still those from before `height`. Where a file has a key in both spellings, today's holds.
pub fn upgrade(file: &mut DeTable) -> BTreeSet<String> {
    let mut at_scale = BTreeSet::new();
    if !is_version_1(file) {
        return at_scale;
    }
    for (name, keys) in LENGTHS {
        if let Some(table) = table_mut(file, name) {
            at_scale.extend(add_units(table, keys).map(|key| format!("{name}.{key}")));
        }
    }
    if let Some(DeValue::Array(clips)) = file.get_mut("clip").map(Spanned::get_mut) {
        for (i, clip) in clips.iter_mut().enumerate() {
            if let DeValue::Table(clip) = clip.get_mut()
                && let Some(gait) = table_mut(clip, "gait")
            {
                at_scale.extend(add_units(gait, GAIT_LENGTHS).map(|key| format!("clip.{i}.gait.{key}")));
            }
        }
    }
    if file.contains_key("anatomy") {
        // Its joints were pinned on the animal as it came.
        switch(file, &["orient", "neutral"], false);
    }
    at_scale.extend(move_joints(file).into_iter().map(|name| format!("joints.{name}")));
    spell_out_choices(file);
    at_scale
}

/// Such a file may declare a rig without an `orient.scale`, and then means the size that `orient` first gives a model.
pub fn is_version_1(file: &DeTable) -> bool {
    let stated = file.get("version").map(|version| version.get_ref().as_integer());
    stated.is_none_or(|version| version.is_some_and(|version| version.as_str() == "1"))
}

fn table_mut<'a, 'i>(table: &'a mut DeTable<'i>, name: &str) -> Option<&'a mut DeTable<'i>> {
    match table.get_mut(name)?.get_mut() {
        DeValue::Table(inner) => Some(inner),
        _ => None,
    }
}

/// Gives the new names of the keys that were there.
fn add_units(table: &mut DeTable, keys: &[&str]) -> impl Iterator<Item = String> + use<> {
    let mut renamed = Vec::new();
    for &old in keys {
        let new = format!("{old}_cm");
        if let Some((key, value)) = table.remove_entry(old)
            && !table.contains_key(new.as_str())
        {
            table.insert(Spanned::new(key.span(), new.clone().into()), value);
            renamed.push(new);
        }
    }
    renamed.into_iter()
}

/// From `[anatomy]` to `[joints]`. Gives their names.
fn move_joints(file: &mut DeTable) -> Vec<String> {
    let Some((header, old)) = file.remove_entry("anatomy") else { return Vec::new() };
    let header = Spanned::new(header.span(), "joints".into());
    let DeValue::Table(pins) = old.get_ref() else {
        file.insert(header, old);
        return Vec::new();
    };
    file.entry(header).or_insert(Spanned::new(old.span(), DeValue::Table(DeTable::new())));
    let Some(joints) = table_mut(file, "joints") else { return Vec::new() };
    let mut moved = Vec::new();
    for (name, figures) in pins {
        if !joints.contains_key(name) {
            joints.insert(name.clone(), figures.clone());
            moved.push(name.get_ref().to_string());
        }
    }
    moved
}

fn spell_out_choices(file: &mut DeTable) {
    let value = |table: &str, key: &str| Some(file.get(table)?.get_ref().get(key)?.get_ref());
    let declares_rig = value("rig", "joints").and_then(DeValue::as_array).map(|joints| !joints.is_empty());
    let always_adapts = value("clips", "always_adapt").and_then(DeValue::as_bool);
    let is_named_fox = file.get("name").is_some_and(|name| name.get_ref().as_str() == Some("fox"));
    if let Some(declares_rig) = declares_rig {
        switch(file, &["ground", "game_plants"], declares_rig);
        switch(file, &["clips", "as_written"], declares_rig);
    }
    if let Some(always_adapts) = always_adapts {
        switch(file, &["clips", "standard_only"], always_adapts);
    }
    if is_named_fox && always_adapts == Some(true) {
        switch(file, &["species_from_name"], false);
    }
}

/// Gives a key that the file leaves open.
fn switch(table: &mut DeTable, path: &[&'static str], on: bool) {
    let [name, below @ ..] = path else { return };
    let blank = if below.is_empty() { DeValue::Boolean(on) } else { DeValue::Table(DeTable::new()) };
    let value = table.entry(Spanned::new(0..0, (*name).into())).or_insert(Spanned::new(0..0, blank));
    if let DeValue::Table(inner) = value.get_mut() {
        switch(inner, below, on);
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use toml::Table;

    use super::*;

    fn upgraded(text: &str) -> (Table, Vec<String>) {
        let mut file = DeTable::parse(text).unwrap();
        let at_scale = upgrade(file.get_mut());
        (Table::deserialize(toml::Deserializer::from(file)).unwrap(), at_scale.into_iter().collect())
    }

    #[test]
    fn lengths_and_joints_get_their_new_names_and_are_told_apart_from_new_ones() {
        let (keys, at_scale) = upgraded(
            "anatomy = { nose = [1, 2, 3], jaw = [0, 0, 0] }\njoints.jaw = [4, 5, 6]\nground.paw_ramp = [8, 2]\n\
             clip = [{ name = 'idle' }, { name = 'walk', gait = { stride = 36, lift = 9, lift_cm = 5 } }]",
        );
        let today = "joints = { nose = [1, 2, 3], jaw = [4, 5, 6] }\norient.neutral = false\nground.paw_ramp_cm = [8, 2]\n\
             clip = [{ name = 'idle' }, { name = 'walk', gait = { stride_cm = 36, lift_cm = 5 } }]";
        assert_eq!(keys, today.parse().unwrap());
        assert_eq!(at_scale, ["clip.1.gait.stride_cm", "ground.paw_ramp_cm", "joints.nose"]);
    }

    #[test]
    fn what_a_declared_rig_and_the_fox_mod_implied_is_spelled_out() {
        let (keys, _) = upgraded("version = 1\nname = 'fox'\nrig.joints = [{}]\nclips.always_adapt = true");
        let today = "version = 1\nname = 'fox'\nspecies_from_name = false\nrig.joints = [{}]\nground.game_plants = true\n\
             clips = { always_adapt = true, standard_only = true, as_written = true }";
        assert_eq!(keys, today.parse().unwrap());
        let undone = "rig.joints = []\nground.game_plants = false\nclips.as_written = false";
        assert_eq!(upgraded("rig.joints = []").0, undone.parse().unwrap());
    }

    #[test]
    fn a_file_of_version_2_is_left_alone() {
        let text = "version = 2\nground.sole_height = 1\nclips.always_adapt = true";
        assert_eq!(upgraded(text), (text.parse().unwrap(), Vec::new()));
    }
}
