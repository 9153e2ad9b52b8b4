//! Keys that are accepted, but that other keys or the animal itself leave without effect.

use crate::anatomy::LEG_NAMES;
use crate::diagnostics::{Log, WarningKind};
use crate::pipeline::{EyeKeys, Pipeline, SnowKeys};

/// What the conversion turned out to have.
pub struct Outcome<'a> {
    pub has_legs: bool,
    pub has_eyes: bool,
    pub joints: Vec<&'a str>,
    /// The names of the clips that are planted.
    pub planted: Vec<&'a str>,
    /// The built-in motions that standard clips may use.
    pub built_in: Vec<&'a str>,
}

pub fn warn(pipeline: &Pipeline, outcome: &Outcome, log: &mut Log) {
    let mut unused = |applies: bool, key: &str, why: &str| {
        if applies {
            log.warn(WarningKind::UnusedKey, key, format!("`{key}` has no effect, as {why}: remove it"));
        }
    };
    let Pipeline { ground, eyes, snow, rig, .. } = pipeline;
    for (given, key) in [
        (ground.sole_height.is_some(), "ground.sole_height"),
        (ground.paw_ramp.is_some(), "ground.paw_ramp"),
        (ground.paw_spacing.is_some(), "ground.paw_spacing"),
        (!ground.legs.is_empty(), "ground.legs"),
        (rig.foot.is_some(), "rig.foot"),
        (rig.skin.is_some(), "rig.skin"),
        (pipeline.anatomy.keys().any(|joint| !outcome.joints.contains(&joint.as_str())), "anatomy"),
    ] {
        unused(given && !outcome.has_legs, key, "the animal has no ground rig");
    }
    unused(
        !outcome.has_eyes && *eyes != EyeKeys { enabled: eyes.enabled, ..EyeKeys::default() },
        "eyes",
        "the animal has no eye rig",
    );
    unused(rig.gape.is_some() && !rig.close_jaw, "rig.gape", "`close_jaw` is off");
    unused(snow.coats == 0 && *snow != SnowKeys { coats: 0, ..SnowKeys::default() }, "snow", "there are no coats");
    unused(
        snow.shell_above.is_none() && snow.shell_offset != SnowKeys::default().shell_offset,
        "snow.shell_offset",
        "there is no `shell_above`",
    );
    for clip in &pipeline.listed_clips {
        let (name, gait, is_planted) =
            (&clip.name, clip.gait.clone().unwrap_or_default(), outcome.planted.contains(&clip.name.as_str()));
        unused(
            gait.stride.is_some() && gait.relative_stride.is_some(),
            "clip.gait.relative_stride",
            &format!("`{name}` has a `stride`"),
        );
        unused(
            gait.lift.is_some() && gait.relative_lift.is_some(),
            "clip.gait.relative_lift",
            &format!("`{name}` has a `lift`"),
        );
        unused(gait.roll.is_some() && !is_planted, "clip.gait.roll", &format!("`{name}` is not planted"));
        unused(clip.planted == Some(true) && !is_planted, "clip.planted", &format!("`{name}` lies down"));
    }
    for (name, motion) in &pipeline.motions {
        let users = || pipeline.listed_clips.iter().filter(|clip| clip.motions.contains(name));
        let is_listed = users().next().is_some();
        // A built-in pipeline's own motions stay behind when its clips are replaced.
        let is_inherited =
            crate::pipeline::builtin::all().any(|built_in| built_in.text.contains(&format!("[motion.{name}]")));
        unused(
            !is_listed && !is_inherited && !outcome.built_in.contains(&name.as_str()),
            &format!("motion.{name}"),
            "no clip lists it in `motions`",
        );
        for leg in
            LEG_NAMES.iter().filter(|_| is_listed && users().all(|clip| outcome.planted.contains(&clip.name.as_str())))
        {
            let why = format!("its clips are planted, where a leg goes with its paw, `{leg}_paw`");
            unused(motion.get(*leg).is_some_and(|hip| hip.y.is_some()), &format!("motion.{name}.{leg}.y"), &why);
        }
    }
}
