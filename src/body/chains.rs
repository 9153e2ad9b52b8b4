//! Which joints are the spine, and which make up each limb. Every plan of body is told in these terms.

use crate::anatomy::chains::Role;
use crate::anatomy::landmarks::{LEG_SUFFIXES, NECK_NAMES, TAIL_NAMES, TRUNK_NAMES};
use crate::anatomy::{LEG_NAMES, is_front};
use crate::skeleton::{JointId, Skeleton};

/// Left and right.
pub const WING_NAMES: [&str; 2] = ["wing_l", "wing_r"];
pub const EAR_NAMES: [&str; 2] = ["ear_l", "ear_r"];
pub const ARM_NAMES: [&str; 2] = ["arm_l", "arm_r"];

#[derive(Debug, Clone)]
pub struct Chain {
    pub role: Role,
    /// From the body outward, and for the spine from the chest back. Never empty.
    pub joints: Vec<JointId>,
}

/// A joint's name is its role in the pipeline language, so a declared rig has chains just as a found one has.
pub fn of(skeleton: &Skeleton) -> Vec<Chain> {
    let chain = |role: Role, names: &[&str]| Chain {
        role,
        joints: names.iter().filter_map(|name| skeleton.find(name)).collect(),
    };
    let limb = |role: Role, name: &str| {
        let names = LEG_SUFFIXES.map(|suffix| format!("{name}{suffix}"));
        chain(role, &names.each_ref().map(String::as_str))
    };
    let mut chains = vec![
        chain(Role::Spine, &TRUNK_NAMES),
        chain(Role::Neck, &NECK_NAMES[..3]),
        chain(Role::Head, &NECK_NAMES[3..]),
        chain(Role::Jaw, &["jaw"]),
        chain(Role::Tail, &TAIL_NAMES),
    ];
    for (leg, name) in LEG_NAMES.into_iter().enumerate() {
        chains.push(limb(if is_front(leg) { Role::Foreleg } else { Role::HindLeg }, name));
    }
    chains.extend(WING_NAMES.map(|name| limb(Role::Wing, name)));
    chains.extend(ARM_NAMES.map(|name| limb(Role::Arm, name)));
    chains.extend(EAR_NAMES.map(|name| chain(Role::Ear, &[name])));
    chains.retain(|chain| !chain.joints.is_empty());
    chains
}
