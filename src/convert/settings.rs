//! What each stage is told of the pipeline.

use super::Animal;
use crate::anatomy::LEG_NAMES;
use crate::bake::authoring::Pins;
use crate::cleanup::strip::Found;
use crate::pipeline::{AtScale, ClipListKeys, Pipeline, RigKeys};
use crate::species::Species;
use crate::{bake, body, cleanup, clip, coat, fit, orient, size};

pub fn cleanup(keys: &Pipeline) -> cleanup::Settings<'_> {
    cleanup::Settings {
        parts: &keys.parts,
        sections: &keys.sections,
        materials: &keys.materials,
        node_transforms: keys.source.node_transforms,
        up: keys.orient.up,
    }
}

pub fn orient<'a>(
    keys: &'a Pipeline,
    at_scale: &AtScale,
    species: Option<&'a Species>,
    found: Found,
) -> orient::Settings<'a> {
    // A declared rig was written for the shape as it is, and `ground.enabled = false` accepts it so.
    let may_reshape = keys.orient.neutral.unwrap_or(keys.rig.joints.is_empty() && keys.ground.enabled != Some(false));
    // A whole skeleton was written for the neutral pose, and says nothing of the animal as it came.
    let has_all_joints = LEG_NAMES.iter().all(|&leg| keys.joints.contains_key(leg)) || !keys.rig.joints.is_empty();
    let spots = keys.joints.iter().filter(|(name, _)| !has_all_joints && !at_scale.has_joint(name));
    let marks = spots.filter_map(|(name, spot)| orient::Mark::new(name, spot.map(|figure| figure.0).into())).collect();
    let has_own_legs = !keys.rig.joints.is_empty() && !keys.ground.legs.is_empty();
    orient::Settings { keys: &keys.orient, species, found, may_reshape, marks, has_all_joints, has_own_legs }
}

/// `rig` is the pipeline's, at the size that the animal has.
pub fn body<'a>(keys: &'a Pipeline, rig: &'a RigKeys, species: Option<&'a Species>) -> body::Settings<'a> {
    body::Settings { pins: &keys.joints, rig, ground: &keys.ground, species, keeps_vertices: !keys.sections.is_empty() }
}

pub fn wings<'a>(keys: &Pipeline, species: Option<&'a Species>) -> body::wings::Settings<'a> {
    let may_fold = keys.rig.wings != Some(false) && keys.clips.generate;
    let may_make = may_fold && keys.sections.is_empty() && !keys.clips.standard_only;
    body::wings::Settings { species, may_fold, may_make }
}

pub fn size<'a>(keys: &Pipeline, species: Option<&'a Species>) -> size::Settings<'a> {
    size::Settings { height: keys.orient.height, is_scaled: keys.orient.scale.is_some(), species }
}

pub fn clip(Animal { keys, facts, .. }: &Animal) -> clip::Settings<'_> {
    let calls = facts.species.as_ref().is_some_and(|species| species.calls);
    let ClipListKeys { other_takes, ref skip_takes, generate, standard_only, always_adapt, as_written } = keys.clips;
    let (listed, motions) = (&keys.listed_clips, &keys.motions);
    clip::Settings {
        listed,
        motions,
        other_takes,
        skip_takes,
        generate,
        standard_only,
        always_adapt,
        as_written,
        calls,
    }
}

pub fn coat(Animal { keys, facts, .. }: &Animal) -> coat::Settings<'_> {
    coat::Settings {
        keys: &keys.coat,
        parts: cleanup(keys),
        species: facts.species.as_ref(),
        is_made_young: facts.is_made_young,
        keeps_uvs: keys.texture.rebake == Some(false),
    }
}

pub fn fit(keys: &Pipeline) -> fit::Settings<'_> {
    fit::Settings {
        budgets: &keys.fit,
        sections: &keys.sections,
        texture: &keys.texture,
        eyes: &keys.eyes,
        snow: &keys.snow,
    }
}

pub fn bake(Animal { keys, guesses, .. }: &Animal) -> bake::Settings<'_> {
    bake::Settings {
        eyes: &keys.eyes,
        snow: &keys.snow,
        paw_ramp: guesses.body.paws.unwrap_or_default().ramp,
        smallest_pngs: keys.texture.smallest,
    }
}

pub fn pins(Animal { keys, guesses, .. }: &Animal) -> Pins<'_> {
    match &keys.rig.joints[..] {
        [] => Pins::Found(&guesses.body.joints),
        declared => Pins::Declared(declared, guesses.size.factor),
    }
}
