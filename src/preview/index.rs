//! The page that lists a folder's animals. It lies beside their previews.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{STYLE, cure, escaped, height_in_words, sliding};
use crate::diagnostics::Warning;
use crate::payload::names;
use crate::payload::record::Record;

/// What follows an animal's name in the names of its previews.
pub const PAGE: &str = ".html";
pub const SHEET: &str = ".png";
pub const PORTRAIT: &str = ".portrait.png";

pub struct Card<'a> {
    pub name: String,
    /// Its build record, and the bytes of its model.
    pub payload: Option<(&'a Record, u64)>,
    /// Whether it has previews.
    pub is_drawn: bool,
    /// Why its last conversion failed.
    pub error: Option<&'a str>,
}

/// In the order of the page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Failed,
    Warned,
    Ready,
}

impl Card<'_> {
    fn warnings(&self) -> &[Warning] {
        self.payload.map_or(&[], |(record, _)| &record.warnings)
    }

    fn state(&self) -> State {
        match (self.error, self.warnings()) {
            (Some(_), _) => State::Failed,
            (None, []) => State::Ready,
            (None, _) => State::Warned,
        }
    }
}

pub fn is_index(page: &str) -> bool {
    page.contains("<body class=\"herd\">")
}

pub fn page(mut cards: Vec<Card>) -> String {
    cards.sort_by_key(|card| (card.state(), card.name.clone()));
    let states = [(State::Ready, "ready"), (State::Warned, "with warnings"), (State::Failed, "failed")];
    let tally = states.into_iter().filter_map(|(state, words)| {
        let count = cards.iter().filter(|card| card.state() == state).count();
        (count > 0).then(|| format!("{count} {words}"))
    });
    include_str!("index.html")
        .replace("/*STYLE*/", STYLE)
        .replace("<!--TALLY-->", &Vec::from_iter(tally).join(" · "))
        .replace("<!--ANIMALS-->", &String::from_iter(cards.iter().map(card)))
}

fn card(card: &Card) -> String {
    let (url, name) = (utf8_percent_encode(&card.name, NON_ALPHANUMERIC), escaped(&card.name));
    let (class, state) = match card.state() {
        State::Failed => ("failed", "Failed".into()),
        State::Warned => ("warned", counted(card.warnings().len(), "warning")),
        State::Ready => ("ready", "Ready".into()),
    };
    let title = format!("<h2><b>{name}</b> <span class=\"badge {class}\">{state}</span></h2>");
    // The page is that of the earlier payload, and knows nothing of the failure.
    let failure = card.error.map(|error| format!("#error={}", utf8_percent_encode(error, NON_ALPHANUMERIC)));
    let failure = failure.unwrap_or_default();
    let mut html = if card.is_drawn {
        format!("<a href=\"{url}{PAGE}{failure}\"><img src=\"{url}{PORTRAIT}\" alt=\"\" loading=\"lazy\">{title}</a>")
    } else {
        title
    };
    if let Some(error) = card.error {
        html += &format!("<pre class=\"error\">{}</pre>", prose(error));
    }
    if let Some((record, bytes)) = card.payload {
        let earlier = if card.error.is_some() { "Its earlier payload is still here: " } else { "" };
        let more = if card.is_drawn {
            format!("<a href=\"{url}{SHEET}\">Contact sheet</a>")
        } else {
            "For its page, convert it with <code>--preview</code>.".into()
        };
        html += &format!("<p class=\"faint\">{earlier}{}. {more}</p>", escaped(&facts(record, bytes)));
        html.extend(record.warnings.iter().map(|warning| details(&warning.message, cure::of(warning))));
        html.extend(sliding::remark(record).map(|remark| details(&remark.message, remark.cure)));
    }
    format!("<li>{html}</li>\n")
}

fn facts(record: &Record, bytes: u64) -> String {
    let has_legs = record.files.contains_key(&names::of(&record.name, names::GROUND_RIG));
    let height = |cm: f32| height_in_words(cm, has_legs);
    let weight = [
        counted(record.clips.len(), "clip"),
        format!("{} vertices", record.vertices),
        format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
    ];
    Vec::from_iter(record.species.clone().into_iter().chain(record.height_cm.map(height)).chain(weight)).join(", ")
}

fn details(message: &str, cure: cure::Cure) -> String {
    let lines = cure.lines.map(|lines| format!("<pre>{}</pre>", escaped(&lines))).unwrap_or_default();
    format!("<details><summary>{}</summary><p>{}</p>{lines}</details>", prose(message), prose(&cure.advice))
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// A message as HTML, with what stands between backticks as code.
fn prose(text: &str) -> String {
    let piece = |(i, piece): (usize, &str)| if i % 2 == 1 { format!("<code>{piece}</code>") } else { piece.into() };
    escaped(text).split('`').enumerate().map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_a_download_stays_text() {
        const HOSTILE: &str = "javascript:\"><script>`<!--TALLY-->";
        let warnings = [HOSTILE, "parts.keep"]
            .map(|key| Warning::new(crate::diagnostics::WarningKind::Other, key, HOSTILE))
            .into();
        let record = Record { species: Some(HOSTILE.into()), warnings, ..Record::default() };
        let card =
            |name: &str| Card { name: name.into(), payload: Some((&record, 9)), is_drawn: true, error: Some(HOSTILE) };
        let index = page(vec![card("fox"), card(HOSTILE)]);
        assert!(is_index(&index) && index.contains(r##"href="fox.html#error="##) && index.contains("2 failed"));
        assert!(!index.contains("<script") && !index.contains(r#"href="javascript:"#));
    }
}
