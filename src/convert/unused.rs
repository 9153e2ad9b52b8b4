//! Keys that are accepted, but that other keys or the animal itself leave without effect.

use crate::anatomy::LEG_NAMES;
use crate::body::Body;
use crate::clip::{Clips, library};
use crate::diagnostics::{Edit, Log, WarningKind};
use crate::payload::Payload;
use crate::pipeline::{EyeKeys, Pipeline, SnowKeys, builtin};

/// What the conversion turned out to have.
pub struct Outcome<'a> {
    has_legs: bool,
    has_eyes: bool,
    joints: Vec<&'a str>,
    /// The names of the clips that are planted.
    planted: Vec<&'a str>,
    /// The built-in motions that standard clips may use.
    built_in: Vec<&'a str>,
}

impl<'a> Outcome<'a> {
    pub fn of(payload: &Payload, body: &'a Body, clips: &'a Clips) -> Self {
        let motions = library::built_in(body, false).into_iter().flat_map(|file| file.motions.keys());
        Self {
            has_legs: payload.ground.is_some(),
            has_eyes: payload.aim.is_some(),
            joints: body.skeleton.names().chain(body.nose.map(|_| "nose")).collect(),
            planted: clips.each.iter().filter(|clip| clip.planted).map(|clip| clip.name.as_str()).collect(),
            built_in: motions.map(String::as_str).collect(),
        }
    }
}

pub fn warn(pipeline: &Pipeline, outcome: &Outcome, log: &mut Log) {
    if !outcome.has_legs {
        warn_of_leg_keys(pipeline, outcome, log);
    }
    warn_of_looks(pipeline, outcome, log);
    warn_of_clips(pipeline, outcome, log);
    warn_of_motions(pipeline, outcome, log);
}

fn unused(path: &[&str], why: &str, log: &mut Log) {
    // A warning's key does not say which clip is meant. Its edit does.
    let key = match path {
        ["clip", _, within @ ..] => format!("clip.{}", within.join(".")),
        _ => path.join("."),
    };
    let message = format!("`{key}` has no effect, as {why}: remove it");
    log.warn(WarningKind::UnusedKey, &key, message).cure(Edit::remove(path));
}

fn warn_of_leg_keys(Pipeline { ground, rig, joints, .. }: &Pipeline, outcome: &Outcome, log: &mut Log) {
    let keys: [(bool, &[&str]); 7] = [
        (ground.sole_height.is_some(), &["ground", "sole_height_cm"]),
        (ground.paw_ramp.is_some(), &["ground", "paw_ramp_cm"]),
        (ground.paw_spacing.is_some(), &["ground", "paw_spacing"]),
        (!ground.legs.is_empty(), &["ground", "legs"]),
        (rig.foot.is_some(), &["rig", "foot"]),
        (rig.skin.is_some(), &["rig", "skin"]),
        (joints.keys().any(|joint| !outcome.joints.contains(&joint.as_str())), &["joints"]),
    ];
    for (_, path) in keys.iter().filter(|(is_given, _)| *is_given) {
        unused(path, "the animal has no ground rig", log);
    }
}

fn warn_of_looks(Pipeline { coat, eyes, snow, rig, .. }: &Pipeline, outcome: &Outcome, log: &mut Log) {
    if coat.tint.is_none() && coat.tint_strength < 1.0 {
        unused(&["coat", "tint_strength"], "there is no `tint`", log);
    }
    if !outcome.has_eyes && *eyes != (EyeKeys { enabled: eyes.enabled, ..EyeKeys::default() }) {
        unused(&["eyes"], "the animal has no eye rig", log);
    }
    if rig.gape.is_some() && !rig.close_jaw {
        unused(&["rig", "gape"], "`close_jaw` is off", log);
    }
    if snow.coats == 0 && *snow != (SnowKeys { coats: 0, ..SnowKeys::default() }) {
        let message = "`snow` has no effect, as there are no coats: leave only `coats = 0` in it";
        log.warn(WarningKind::UnusedKey, "snow", message).cure_with(serde_json::json!({ "coats": 0 }));
    }
    if snow.shell_above.is_none() && snow.shell_offset != SnowKeys::default().shell_offset {
        unused(&["snow", "shell_offset_cm"], "there is no `shell_above_cm`", log);
    }
}

fn warn_of_clips(pipeline: &Pipeline, outcome: &Outcome, log: &mut Log) {
    for clip in &pipeline.listed_clips {
        let (name, gait) = (clip.name.as_str(), clip.gait.clone().unwrap_or_default());
        let is_planted = outcome.planted.contains(&name);
        if gait.stride.is_some() && gait.relative_stride.is_some() {
            unused(&["clip", name, "gait", "relative_stride"], &format!("`{name}` has a `stride_cm`"), log);
        }
        if gait.lift.is_some() && gait.relative_lift.is_some() {
            unused(&["clip", name, "gait", "relative_lift"], &format!("`{name}` has a `lift_cm`"), log);
        }
        if gait.roll.is_some() && !is_planted {
            unused(&["clip", name, "gait", "roll"], &format!("`{name}` is not planted"), log);
        }
        if clip.planted == Some(true) && !is_planted {
            unused(&["clip", name, "planted"], &format!("`{name}` lies down"), log);
        }
    }
}

fn warn_of_motions(pipeline: &Pipeline, outcome: &Outcome, log: &mut Log) {
    for (name, motion) in &pipeline.motions {
        let users: Vec<_> = pipeline.listed_clips.iter().filter(|clip| clip.motions.contains(name)).collect();
        if users.is_empty() {
            // A built-in pipeline's own motions stay behind when its clips are replaced.
            let is_inherited = builtin::all().any(|built_in| built_in.text.contains(&format!("[motion.{name}]")));
            if !is_inherited && !outcome.built_in.contains(&name.as_str()) {
                unused(&["motion", name], "no clip lists it in `motions`", log);
            }
        } else if users.iter().all(|clip| outcome.planted.contains(&clip.name.as_str())) {
            for leg in LEG_NAMES.iter().filter(|&&leg| motion.get(leg).is_some_and(|hip| hip.y.is_some())) {
                let why = format!("its clips are planted, where a leg goes with its paw, `{leg}_paw`");
                unused(&["motion", name, leg, "y"], &why, log);
            }
        }
    }
}
