//! The `dependencies` of a mod or a map, as the game's tool reads them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::json::{Faults, Node};
use super::manifest::{ID_RULE, is_id};

const MOST: usize = 32;
const LONGEST_RANGE: usize = 120;
/// Longer ones first.
const OPERATORS: [&str; 7] = [">=", "<=", ">", "<", "=", "^", "~"];

pub fn check(root: &Node, faults: &mut Faults) {
    let list = root.key("dependencies").present().and_then(|list| faults.list(&list, 0..=MOST));
    let mut seen = BTreeSet::new();
    for dependency in list.unwrap_or_default() {
        let node = dependency.key("id");
        match faults.text(&node, ID_RULE, is_id) {
            Some(id) if Some(id) == root.key("id").as_str() => faults.add(&node, "nothing can depend on itself"),
            Some(id) if !seen.insert(id) => faults.add(&node, format_args!("`{id}` is listed twice")),
            _ => {}
        }
        if let Some(version) = dependency.key("version").present() {
            let wanted = "\"*\", or versions of three numbers such as \"=1.2.3\", \"^1.2.0\" or \">=1.2.0 <2.0.0\"";
            faults.text(&version, wanted, is_range);
        }
        if let Some(optional) = dependency.key("optional").present() {
            faults.expect(&optional, "true or false", Value::as_bool);
        }
        if let Some(number) = dependency.key("workshop_id").present() {
            faults.text(&number, "a Steam Workshop number, in quotes", |text| {
                text.starts_with(|c| matches!(c, '1'..='9')) && text.parse().is_ok_and(|number: u64| number < u64::MAX)
            });
        }
    }
}

pub fn is_range(range: &str) -> bool {
    let is_bound = |clause: &str| {
        let version = OPERATORS.iter().find_map(|operator| clause.strip_prefix(operator));
        semver::Version::parse(version.unwrap_or(clause)).is_ok()
    };
    range == "*" || range.len() <= LONGEST_RANGE && !range.trim().is_empty() && range.split_whitespace().all(is_bound)
}

/// Whether a sound `range` takes `version`.
pub fn allows(range: &str, version: &semver::Version) -> bool {
    let holds = |clause: &str| {
        // Cargo's rules would read a bare version as `^`.
        let exact = if OPERATORS.iter().any(|operator| clause.starts_with(operator)) { "" } else { "=" };
        semver::VersionReq::parse(&format!("{exact}{clause}")).is_ok_and(|wanted| wanted.matches(version))
    };
    range == "*" || range.split_whitespace().all(holds)
}

#[cfg(test)]
mod tests {
    #[test]
    fn ranges() {
        for range in ["*", "1.2.3", "=1.2.3", "^0.1.0", "~1.2.0-beta.1", ">=1.2.0  <2.0.0"] {
            assert!(super::is_range(range), "{range}");
        }
        for range in ["", " ", "1.2", "^1", "1.x", ">= 1.2.0", ">=1.2.0, <2.0.0", "==1.2.3", "* 1.2.3", "v1.2.3"] {
            assert!(!super::is_range(range), "{range}");
        }
    }
}
