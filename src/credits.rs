//! Who made the model, on what terms, and what was changed, as `<name>-credits.txt` tells it.

use crate::diagnostics::{Log, WarningKind, printable};
use crate::model::Credits;
use crate::pipeline::CreditKeys;
use crate::words::words;

const KEY: &str = "credits.licence";
const LOAN_LABEL: &str = "Animation (";
const LOAN_LICENCE_LABEL: &str = "; licence ";
pub const CHANGES_LABEL: &str = "Changes, made with foxconv: ";

/// The pipeline's credits, filled in from the download's `own`.
pub fn settle(given: &CreditKeys, own: &Credits, log: &mut Log) -> CreditKeys {
    let mut keys = given.clone();
    for (key, own) in [
        (&mut keys.title, &own.title),
        (&mut keys.author, &own.author),
        (&mut keys.url, &own.url),
        (&mut keys.licence, &own.licence),
        (&mut keys.also, &own.also),
    ] {
        *key = key.take().into_iter().chain(own.clone()).find(|value| !says_nothing(value));
    }
    check_loans(given, own, log);
    let Some(licence) = &keys.licence else {
        log.warn(
            WarningKind::UnknownLicence,
            KEY,
            "the licence is unknown: make sure that you may change and share this model",
        );
        return keys;
    };
    let is_given = given.licence == keys.licence;
    for term in TERMS.iter().filter(|term| term.is_in(licence)) {
        let message = format!("the licence ({licence}) {}", term.meaning);
        // Naming the licence accepts a condition, but repeating the download's own words lifts no ban.
        if term.bans_sharing && (!is_given || keys.licence == own.licence) {
            log.warn(WarningKind::LicenceBan, KEY, message);
        } else if !is_given {
            log.warn(WarningKind::LicenceCondition, KEY, message).cure_with(licence);
        } else {
            log.note(message);
        }
    }
    keys
}

/// An export credits the animals that lent it clips, and their terms still hold when it comes back.
fn check_loans(given: &CreditKeys, own: &Credits, log: &mut Log) {
    let Some(also) = own.also.as_ref().filter(|own| given.also.as_ref().is_none_or(|given| given == *own)) else {
        return;
    };
    for loan in also.lines().filter(|line| line.starts_with(LOAN_LABEL)) {
        let Some((_, licence)) = loan.rsplit_once(LOAN_LICENCE_LABEL) else { continue };
        let mut doubts: Vec<(&str, bool)> =
            TERMS.iter().filter(|term| term.is_in(licence)).map(|term| (term.meaning, term.bans_sharing)).collect();
        if says_nothing(licence) {
            doubts.push(("is not known: make sure that you may change and share those clips", true));
        }
        for (meaning, is_ban) in doubts {
            let message = format!("it has borrowed clips, whose licence ({licence}) {meaning}");
            if is_ban {
                let cure = "to settle this, give `credits.also` with the terms that you were given";
                log.warn(WarningKind::LenderLicence, "credits.also", format!("{message}; {cure}"));
            } else if given.also.is_none() {
                log.warn(WarningKind::LenderLicence, "credits.also", message).cure_with(also);
            }
        }
    }
}

fn says_nothing(value: &str) -> bool {
    ["", "?", "unknown", "n/a", "none", "todo"].contains(&value.trim().to_lowercase().as_str())
}

/// A term of a licence that matters to someone who shares a mod.
struct Term {
    /// Runs of whole words, written without spaces, by which a licence's name shows it.
    marks: &'static [&'static str],
    bans_sharing: bool,
    meaning: &'static str,
}

/// From the Creative Commons 4.0 legal code, sections 2(a)(1) and 3(b), and Sketchfab's account of its store licences.
const TERMS: [Term; 6] = [
    Term {
        marks: &["nd", "noderivs", "noderivatives", "noderivative"],
        bans_sharing: true,
        meaning: "does not let you share a changed model: ask its author first",
    },
    Term {
        marks: &["allrightsreserved"],
        bans_sharing: true,
        meaning: "does not let you change or share the model: ask its author first",
    },
    Term {
        marks: &["editorial"],
        bans_sharing: true,
        meaning: "is only for news, comment and matters of public interest: ask its author before you share a mod",
    },
    Term {
        marks: &["sketchfabstandard", "freestandard"],
        bans_sharing: false,
        meaning: "allows changes, but not letting others get the model as a file of its own, which a mod may do: \
                  ask its author before you share one",
    },
    Term {
        marks: &["nc", "noncommercial"],
        bans_sharing: false,
        meaning: "is for non-commercial use only: do not sell the mod, or share it mainly to earn money",
    },
    Term {
        marks: &["sa", "sharealike"],
        bans_sharing: false,
        meaning: "lets you share the converted animal only under the same licence",
    },
];

impl Term {
    fn is_in(&self, licence: &str) -> bool {
        const LONGEST_MARK_WORDS: usize = 3;
        let words = words(licence);
        let mut runs = (1..=LONGEST_MARK_WORDS).flat_map(|length| words.windows(length));
        runs.any(|run| self.marks.contains(&run.concat().as_str()))
    }
}

/// What a conversion did to the model, which its licence may require to be told.
pub struct Changes {
    pub stripped: bool,
    pub recoloured: bool,
    pub made_young: bool,
    pub simplified: bool,
    pub resampled: bool,
    pub animated: bool,
    pub snow: bool,
}

/// The line that credits the download, called `name`, from which `clips` were borrowed.
pub fn for_loan(clips: &[String], name: &str, keys: &CreditKeys) -> String {
    let [author, licence] = [&keys.author, &keys.licence].map(|value| value.as_deref().unwrap_or("unknown"));
    let (title, url) = (keys.title.as_deref().unwrap_or(name), keys.url.as_ref().map(|url| format!("; source {url}")));
    printable(&format!(
        "{LOAN_LABEL}{}) adapted from: {title}; author {author}{}{LOAN_LICENCE_LABEL}{licence}",
        clips.join(", "),
        url.unwrap_or_default()
    ))
}

pub fn text(name: &str, keys: &CreditKeys, made: &Changes) -> String {
    let line = |label: &str, value: Option<&str>| {
        value.map(|value| format!("{label}{}\n", printable(value))).unwrap_or_default()
    };
    let changes = [
        (true, "turned, scaled and converted to baked vertex frames"),
        (made.stripped, "parts removed"),
        (made.made_young, "proportions changed"),
        (made.simplified, "mesh simplified"),
        (made.resampled, "animations resampled"),
        (made.animated, "a rig and animations added"),
        (true, "textures resized or merged"),
        (made.recoloured, "coat recoloured"),
        (made.snow, "snow coats added"),
    ];
    let changes: Vec<&str> = changes.iter().filter(|change| change.0).map(|change| change.1).collect();
    [
        line("Title: ", keys.title.as_deref().or(Some(name))),
        line("Author: ", keys.author.as_deref().or(Some("unknown"))),
        line("Source: ", keys.url.as_deref()),
        line("Licence: ", keys.licence.as_deref().or(Some("unknown"))),
        keys.also.iter().flat_map(|also| also.lines()).map(|one| line("", Some(one))).collect(),
        line(CHANGES_LABEL, Some(&changes.join("; "))),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The warnings and the notes, for the licences in the pipeline and in the download.
    fn said(given: Option<&str>, own: Option<&str>) -> (String, String) {
        let given = CreditKeys { licence: given.map(Into::into), ..CreditKeys::default() };
        let (own, mut log) = (Credits { licence: own.map(Into::into), ..Credits::default() }, Log::default());
        settle(&given, &own, &mut log);
        (log.warnings.into_iter().map(|warning| warning.message).collect(), log.notes.concat())
    }

    #[test]
    fn each_term_of_a_licence_is_told() {
        for (licence, terms) in [
            ("CC-BY-4.0 (http://creativecommons.org/licenses/by/4.0/)", &[][..]),
            ("CC0 by Sandy and Nancy", &[]),
            ("CC-BY-NC-SA-4.0", &["non-commercial", "same licence"]),
            ("Attribution-NonCommercial-NoDerivatives", &["non-commercial", "a changed model"]),
            ("SKETCHFAB Standard (https://sketchfab.com/licenses)", &["allows changes"]),
            ("SKETCHFAB Editorial", &["news"]),
        ] {
            let (warnings, _) = said(None, Some(licence));
            assert_eq!(warnings.matches("the licence (").count(), terms.len(), "{warnings}");
            assert!(terms.iter().all(|term| warnings.contains(term)), "{warnings}");
        }
    }

    #[test]
    fn naming_the_licence_settles_a_condition_but_not_a_ban_or_a_blank() {
        let (warnings, notes) = said(Some("CC-BY-SA"), Some("CC-BY-SA"));
        assert!(warnings.is_empty() && notes.contains("same licence"));
        assert!(said(Some("CC-BY-ND"), Some("CC-BY-ND")).0.contains("a changed model"));
        assert!(said(Some("Unknown"), None).0.contains("the licence is unknown"));
        assert!(said(Some("unknown"), Some("CC-BY-ND")).0.contains("a changed model"));
    }
}
