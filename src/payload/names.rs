//! What a payload's files are called.

pub const MODEL: &str = ".skan";
pub const GROUND_RIG: &str = "-ground.json";
pub const AIM_RIG: &str = "-eyes.json";
pub const AUTHORING: &str = "-rig.json";
pub const CREDITS: &str = "-credits.txt";
pub const RECORD: &str = "-build.json";

/// These fit only the model that they were made with.
pub const RIGS: [&str; 2] = [GROUND_RIG, AIM_RIG];

/// The textures of a payload without a build record, as `prepare_fox.py` names them.
pub const SCRIPT_TEXTURES: [&str; 3] = ["skin.png", "eyeballs.png", "snow.png"];

/// The hidden folder in which a conversion writes its files before it moves them into place.
pub const STAGING: &str = ".foxconv-staging";

/// Folders within an output folder. No animal's name starts like these, and no mod lists them.
pub const PREVIEWS: &str = "_preview";
pub const REPLACED: &str = "_replaced";

/// The file of animal `name` that has one of the suffixes above.
pub fn of(name: &str, suffix: &str) -> String {
    format!("{name}{suffix}")
}

pub fn is_coat(file: &str) -> bool {
    file.starts_with("snow-coat-") && file.ends_with(".png")
}

/// Whether `file` names a visible file directly inside a folder, on every system.
pub fn is_plain(file: &str) -> bool {
    let stem = file.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    );
    let is_reserved = |c: char| c.is_control() || r#"/\<>:"|?*"#.contains(c);
    !(stem.is_empty() || is_device || file.ends_with(['.', ' ']) || file.contains(is_reserved))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_plain_name_stays_in_its_folder() {
        for name in ["skin.png", "console.png", "räv 2.png"] {
            assert!(super::is_plain(name), "{name}");
        }
        for name in
            ["", ".", "..", "../a", "/a", r"..\a", "C:a", "a.png:stream", "NUL.png", "com1", "a.", "a\n", ".git"]
        {
            assert!(!super::is_plain(name), "{name}");
        }
    }
}
