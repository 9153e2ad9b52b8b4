//! `CREDITS.txt`: a marked block for each animal, amid whatever the modder writes there.

use std::ops::Range;

use crate::credits::CHANGES_LABEL;
use crate::diagnostics::printable;

pub const FILE: &str = "CREDITS.txt";
const MARK: &str = "=====";
const INTRODUCTION: &str =
    "Credits\n\n`foxconv pack` updates each animal's block from its payload, and keeps what you write.\n";
const UNKNOWN: &str = "No credits came with this animal. Write its title, author, source and licence here.";

pub struct Credits {
    lines: Vec<String>,
    /// Whether a block was removed that the modder may have written in.
    pub loses_text: bool,
}

impl Credits {
    pub fn new(existing: Option<&str>) -> Self {
        Self { lines: existing.unwrap_or(INTRODUCTION).lines().map(String::from).collect(), loses_text: false }
    }

    /// Writes an animal's block, keeping what the modder changed in it since it was written from `last`, and tells
    /// whether there was any such thing. Without `credits`, an existing block stays as it is.
    pub fn set(&mut self, name: &str, credits: Option<&str>, last: Option<&str>) -> bool {
        let (mut lines, [start, end]) = (quoted(credits.unwrap_or(UNKNOWN)), marks(name));
        let Some(block) = self.block(name) else {
            self.lines.extend([String::new(), start].into_iter().chain(lines).chain([end]));
            return false;
        };
        if credits.is_none() {
            return false;
        }
        let inside = block.start + 1..block.end - 1;
        let written = last.map(quoted);
        let is_modders = |line: &&String| match &written {
            _ if *line == UNKNOWN || is_unknown(line) || lines.contains(line) => false,
            Some(written) => !written.contains(line),
            // With nothing to compare it to, only foxconv's own account of its changes is surely not the modder's.
            None => !line.starts_with(CHANGES_LABEL),
        };
        let own: Vec<String> = self.lines[inside.clone()].iter().filter(is_modders).cloned().collect();
        let mut is_taken = vec![false; lines.len()];
        for line in &own {
            let is_its_place = |&at: &usize| !is_taken[at] && label(line).is_some() && label(&lines[at]) == label(line);
            match (0..is_taken.len()).find(is_its_place) {
                Some(at) => (lines[at], is_taken[at]) = (line.clone(), true),
                None => lines.push(line.clone()),
            }
        }
        self.lines.splice(inside, lines);
        !own.is_empty()
    }

    /// Which of an animal's credits are still to be filled in, as in "author and licence".
    fn unknown(&self, name: &str) -> Option<String> {
        let lines = self.lines[self.block(name)?].iter().filter(|line| is_unknown(line));
        Some(lines.filter_map(|line| label(line)).collect::<Vec<_>>().join(" and ")).filter(|list| !list.is_empty())
    }

    /// What an animal's block still needs.
    pub fn warning(&self, name: &str) -> Option<String> {
        if self.lacks(name) {
            return Some(format!("`{name}` has no credits; write them in {FILE} before you share it"));
        }
        let unknown = self.unknown(name)?;
        let remedy = format!("before you share it, fill that in on the workbench's Animal tab, or in {FILE}");
        Some(format!("the credits of `{name}` lack its {unknown}; {remedy}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.block(name).is_some()
    }

    /// Removes a block that was written from `last`.
    pub fn remove(&mut self, name: &str, last: Option<&str>) {
        if let Some(mut block) = self.block(name) {
            self.loses_text |= self.lines[block.start + 1..block.end - 1] != quoted(last.unwrap_or(UNKNOWN));
            block.start -= usize::from(self.lines[..block.start].last().is_some_and(String::is_empty));
            self.lines.drain(block);
        }
    }

    fn lacks(&self, name: &str) -> bool {
        self.block(name).is_none_or(|block| self.lines[block].iter().any(|line| line == UNKNOWN))
    }

    pub fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }

    fn block(&self, name: &str) -> Option<Range<usize>> {
        let [start, end] = marks(name);
        let last = self.lines.iter().rposition(|line| line.trim_end() == end)?;
        let first = self.lines[..last].iter().rposition(|line| line.trim_end() == start)?;
        Some(first..last + 1)
    }
}

/// A download's text must not be able to end its block, or to steer a terminal that shows the file.
fn quoted(text: &str) -> Vec<String> {
    let quote = |line: &str| {
        let line = printable(&line.replace('\t', "    "));
        if line.starts_with(MARK) { format!(" {line}") } else { line }
    };
    text.trim().lines().map(quote).collect()
}

/// What stands before a line's colon, in lower case.
fn label(line: &str) -> Option<String> {
    Some(line.split_once(':')?.0.trim().to_lowercase())
}

fn is_unknown(line: &str) -> bool {
    line.split_once(':').is_some_and(|(_, value)| value.trim().eq_ignore_ascii_case("unknown"))
}

fn marks(name: &str) -> [String; 2] {
    [format!("{MARK} {name} {MARK}"), format!("{MARK} end of {name} {MARK}")]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_animals_own_block_changes() {
        let mut credits = Credits::new(Some("Script by me\r\n"));
        credits.set("fox", Some("Old\n===== end of fox =====\n===== wolf =====\nforged"), None);
        credits.set("wolf", None, None);
        assert!(credits.lacks("wolf") && !credits.lacks("fox"));

        let mut credits = Credits::new(Some(&(credits.text().replace(UNKNOWN, "By Ann") + "Thanks")));
        credits.set("wolf", None, None);
        credits.set("fox", Some("New"), Some("Old\n===== end of fox =====\n===== wolf =====\nforged"));
        let wolf = "\n===== wolf =====\nBy Ann\n===== end of wolf =====\nThanks\n";
        assert_eq!(credits.text(), format!("Script by me\n\n===== fox =====\nNew\n===== end of fox =====\n{wolf}"));
        credits.remove("fox", Some("New"));
        assert!(!credits.loses_text);
        assert_eq!(credits.text(), format!("Script by me\n{wolf}"));
    }

    #[test]
    fn what_the_modder_fills_in_outlives_updates() {
        let (first, second) =
            ("Title: A\nAuthor: unknown\nLicence: unknown", "Title: B\nAuthor: unknown\nLicence: CC0");
        let mut credits = Credits::new(Some(""));
        credits.set("fox", Some(first), None);
        assert_eq!(credits.unknown("fox").unwrap(), "author and licence");
        let mut credits = Credits::new(Some(&credits.text().replace("Author: unknown", "Author: Ann\nFur by Bo")));
        for last in [Some(first), Some(second), None] {
            assert!(credits.set("fox", Some(second), last));
            assert!(
                credits.text().contains("=\nTitle: B\nAuthor: Ann\nLicence: CC0\nFur by Bo\n="),
                "{}",
                credits.text()
            );
        }
        assert_eq!(credits.unknown("fox"), None);
    }
}
