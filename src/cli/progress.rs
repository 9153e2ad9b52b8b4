//! Progress bars. They are drawn only on a terminal.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use crate::batch::Step;
use crate::convert::Stage;
use crate::diagnostics::printable;

/// A bar for each animal that is being converted.
#[derive(Default)]
pub struct Bars {
    all: MultiProgress,
    overall: Option<ProgressBar>,
    by_name: Mutex<BTreeMap<String, ProgressBar>>,
}

impl Bars {
    /// With a line that counts the finished animals.
    pub fn counting(animals: usize) -> Self {
        let all = MultiProgress::new();
        let overall = all.add(ProgressBar::new(animals as u64).with_style(style("{pos} of {len} animals")));
        Self { all, overall: Some(overall), ..Self::default() }
    }

    pub fn show(&self, name: &str, step: Step) {
        let mut by_name = self.by_name.lock().unwrap_or_else(PoisonError::into_inner);
        match step {
            Step::Began => {
                let bar = ProgressBar::new(Stage::COUNT as u64 + 1).with_style(style("{prefix:20!} {bar:24} {msg}"));
                by_name.insert(name.into(), self.all.add(bar.with_prefix(printable(name))));
            }
            Step::Reached(stage) => {
                if let Some(bar) = by_name.get(name) {
                    bar.set_message(stage);
                    bar.inc(1);
                }
            }
            Step::Ended => {
                if let Some(bar) = by_name.remove(name) {
                    bar.finish_and_clear();
                    self.all.remove(&bar);
                }
                self.overall.iter().for_each(|overall| overall.inc(1));
            }
        }
    }

    pub fn clear(&self) {
        self.overall.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
