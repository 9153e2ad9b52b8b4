//! Cuts titles and file names into words, and knows those that say nothing of the species.

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::table::TABLE;
use super::young;

/// Fillers that people run together with a name, as in "lowpolywolf". Not "walk", for a catwalk is no cat.
const GLUED: &str = "low high poly lowpoly highpoly rig rigged anim animated animation model mesh body fur cute toon \
    cartoon stylized stylised realistic final free scan fbx obj glb gltf textured texture base wild farm little \
    black white brown grey gray red blue idle statue statuette sculpt sculpture figurine toy print";

/// The other words that are at home beside any animal's name.
const FILLERS: &str = "a an the my le la les un une der die das ein eine el il lo de di du d v lp hp hd lod sk sm \
    copy new old test wip study sculpt scene source asset game ready pbr voxel blend blender zip dae stl ply download \
    export rigging animations models character animal animals pet zoo sea mountain snow arctic winter christmas \
    simple basic big small tiny giant fat funny happy angry sweet adorable fluffy male female adult common green \
    yellow golden pink walk walking run running sit sitting stand standing sleep sleeping lying fly flying swim \
    swimming eating cycle loop pose posed blanc blanche noir noire brun petit petite blanco negro bianco nero \
    african alpine american asian eurasian european";

/// The lower-case words and numbers of `text`, without accents.
pub fn split(text: &str) -> Vec<String> {
    let letters: Vec<char> = text.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let mut plain = String::with_capacity(text.len());
    for (at, &c) in letters.iter().enumerate() {
        // Parts "FBXWolf", which has no change from lower case to upper.
        if c.is_ascii_uppercase() && letters.get(at + 1).is_some_and(char::is_ascii_lowercase) {
            plain.push(' ');
        }
        match c {
            'ß' => plain.push_str("ss"),
            'œ' | 'Œ' => plain.push_str("oe"),
            'æ' | 'Æ' => plain.push_str("ae"),
            _ => plain.push(c),
        }
    }
    crate::words::words(&plain)
}

/// The words of a text from a download: without numbers and hashes, and with run-together words parted.
pub fn telling(text: &str) -> Vec<String> {
    const MOST_GLUED: usize = 4;
    // Hexadecimal spells "bee" now and then.
    let is_hash = |run: &str| run.len() >= 8 && run.chars().all(|c| c.is_ascii_hexdigit());
    let runs = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric()).filter(|run| !is_hash(run));
    let mut words = Vec::new();
    for word in runs.flat_map(split).filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())) {
        match unglue(&word, MOST_GLUED) {
            Some(pieces) => words.extend(pieces.into_iter().map(String::from)),
            None => words.push(word),
        }
    }
    words
}

/// `word` as one name with at most `spare` fillers or words for young around it.
fn unglue(word: &str, spare: usize) -> Option<Vec<&str>> {
    static AFFIXES: LazyLock<Vec<&str>> = LazyLock::new(|| GLUED.split(' ').chain(young::words()).collect());
    if TABLE.name(word).is_some() {
        return Some(vec![word]);
    }
    let spare = spare.checked_sub(1)?;
    AFFIXES.iter().find_map(|&affix| {
        let before = || Some([vec![affix], unglue(word.strip_prefix(affix)?, spare)?].concat());
        let after = || Some([unglue(word.strip_suffix(affix)?, spare)?, vec![affix]].concat());
        before().or_else(after)
    })
}

pub fn is_filler(word: &str) -> bool {
    GLUED.split(' ').chain(FILLERS.split(' ')).any(|filler| filler == word)
}
