//! Words that people use where a pipeline has others. Spelling alone would lead them astray.

/// A name's last word, and what stands in its place.
const SYNONYMS: [(&str, &str); 12] = [
    ("colour", "tint"),
    ("color", "tint"),
    ("_shoulder", ""),
    ("_hip", ""),
    ("_elbow", "_middle"),
    ("_stifle", "_middle"),
    ("_knee", "_lower"),
    ("_wrist", "_lower"),
    ("_hock", "_lower"),
    ("_ankle", "_foot"),
    ("_hoof", "_paw"),
    ("_sole", "_paw"),
];

/// That of the `known` names which means the same as `name`.
pub fn synonym<'a>(name: &str, mut known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let meant = SYNONYMS.iter().find_map(|(word, ours)| Some(format!("{}{ours}", name.strip_suffix(word)?)))?;
    known.find(|&known| known == meant)
}
