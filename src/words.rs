//! Names are matched by whole words, so that `SolidColor` holds no lid and `Base Layer` does not lie down.

/// The lower-case words and numbers of a name such as `Idle_HitReact2`.
pub fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_ascii_alphanumeric() {
            let continues = previous.is_ascii_alphanumeric()
                && previous.is_ascii_digit() == c.is_ascii_digit()
                && !(previous.is_ascii_lowercase() && c.is_ascii_uppercase());
            match words.last_mut() {
                Some(word) if continues => word.push(c.to_ascii_lowercase()),
                _ => words.push(c.to_ascii_lowercase().into()),
            }
        }
        previous = c;
    }
    words
}

/// Whether any of `words` is one of the `known` ones, or its plural or its -ing form.
pub fn has_word(words: &[String], known: &[&str]) -> bool {
    let is_form_of = |word: &str, plain: &str| {
        let ending = word.strip_prefix(plain);
        let doubled = ending.and_then(|ending| ending.strip_prefix(&plain[plain.len() - 1..]));
        matches!(ending, Some("" | "s" | "es" | "ing"))
            || doubled == Some("ing")
            || plain.strip_suffix('e').is_some_and(|stem| word.strip_prefix(stem) == Some("ing"))
    };
    words.iter().any(|word| known.iter().any(|plain| is_form_of(word, plain)))
}

pub fn says(name: &str, known: &[&str]) -> bool {
    has_word(&words(name), known)
}

#[test]
fn only_whole_words_and_their_forms_match() {
    for (name, word) in [("EyeLids.001", "lid"), ("rig|Trotting", "trot"), ("grazing_2", "graze"), ("Lashes", "lash")] {
        assert!(says(name, &[word]), "{name}");
    }
    for (name, word) in [("SolidColor", "lid"), ("Base Layer", "lay"), ("Death", "eat"), ("Toad", "to")] {
        assert!(!says(name, &[word]), "{name}");
    }
}
