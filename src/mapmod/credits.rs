//! `CREDITS.txt`: a marked block for each animal, amid whatever the modder writes there.

use std::ops::Range;

use crate::diagnostics::printable;

pub const FILE: &str = "CREDITS.txt";
const MARK: &str = "=====";
const INTRODUCTION: &str =
    "Credits\n\n`foxconv pack` rewrites each animal's block from its payload, and keeps any other text.\n";
const UNKNOWN: &str = "No credits came with this animal. Write its title, author, source and licence here.";

pub struct Credits {
    lines: Vec<String>,
}

impl Credits {
    pub fn new(existing: Option<&str>) -> Self {
        Self { lines: existing.unwrap_or(INTRODUCTION).lines().map(String::from).collect() }
    }

    /// Without `credits`, an existing block stays: the modder may have filled it in.
    pub fn set(&mut self, name: &str, credits: Option<&str>) {
        // A download's text must not be able to end its block, or to steer a terminal that shows the file.
        let quoted = |line: &str| {
            let line = printable(&line.replace('\t', "    "));
            if line.starts_with(MARK) { format!(" {line}") } else { line }
        };
        let [start, end] = marks(name);
        let block = [start].into_iter().chain(credits.unwrap_or(UNKNOWN).trim().lines().map(quoted)).chain([end]);
        match self.block(name) {
            Some(old) if credits.is_some() => drop(self.lines.splice(old, block)),
            Some(_) => {}
            None => self.lines.extend([String::new()].into_iter().chain(block)),
        }
    }

    pub fn remove(&mut self, name: &str) {
        if let Some(mut block) = self.block(name) {
            block.start -= usize::from(self.lines[..block.start].last().is_some_and(String::is_empty));
            self.lines.drain(block);
        }
    }

    pub fn lacks(&self, name: &str) -> bool {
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

fn marks(name: &str) -> [String; 2] {
    [format!("{MARK} {name} {MARK}"), format!("{MARK} end of {name} {MARK}")]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_animals_own_block_changes() {
        let mut credits = Credits::new(Some("Script by me\r\n"));
        credits.set("fox", Some("Old\n===== end of fox =====\n===== wolf =====\nforged"));
        credits.set("wolf", None);
        assert!(credits.lacks("wolf") && !credits.lacks("fox"));

        let mut credits = Credits::new(Some(&(credits.text().replace(UNKNOWN, "By Ann") + "Thanks")));
        credits.set("wolf", None);
        credits.set("fox", Some("New"));
        let wolf = "\n===== wolf =====\nBy Ann\n===== end of wolf =====\nThanks\n";
        assert_eq!(credits.text(), format!("Script by me\n\n===== fox =====\nNew\n===== end of fox =====\n{wolf}"));
        credits.remove("fox");
        assert_eq!(credits.text(), format!("Script by me\n{wolf}"));
    }
}
