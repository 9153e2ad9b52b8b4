//! Member names: relative paths with `/`, the same on every platform.

use unicode_normalization::UnicodeNormalization;

/// What a file is, going by its extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Model(Format),
    /// A model in a format that foxconv does not read.
    ForeignModel,
    /// A zip or a 7z.
    Zip,
    ForeignArchive,
    Image,
    /// Buffers and material libraries.
    SideFile,
    Text,
    Other,
}

/// In order of preference: the earlier ones carry more of a model, and more exactly.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Gltf,
    Fbx,
    Collada,
    Obj,
    Ply,
    Stl,
}

impl Format {
    /// Whether it is a format for scanners and printers, which a download offers beside the real model.
    pub fn is_bare(self) -> bool {
        matches!(self, Self::Ply | Self::Stl)
    }
}

pub fn kind(name: &str) -> Kind {
    match extension(name).as_str() {
        "glb" | "gltf" => Kind::Model(Format::Gltf),
        "fbx" => Kind::Model(Format::Fbx),
        "dae" => Kind::Model(Format::Collada),
        "obj" => Kind::Model(Format::Obj),
        "ply" => Kind::Model(Format::Ply),
        "stl" => Kind::Model(Format::Stl),
        "blend" | "blend1" | "max" | "ma" | "mb" | "c4d" | "ztl" | "zpr" | "3ds" | "usd" | "usda" | "usdc" | "usdz"
        | "abc" | "skp" | "lwo" | "3mf" | "x3d" | "uasset" | "unitypackage" => Kind::ForeignModel,
        "zip" | "zae" | "7z" => Kind::Zip,
        "rar" | "tar" | "gz" | "tgz" | "xz" | "bz2" => Kind::ForeignArchive,
        "png" | "jpg" | "jpeg" | "jfif" | "webp" | "tga" | "bmp" | "ktx2" | "dds" | "tif" | "tiff" | "psd" => {
            Kind::Image
        }
        "bin" | "mtl" => Kind::SideFile,
        "txt" | "md" | "" => Kind::Text,
        _ => Kind::Other,
    }
}

pub fn file_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// The folder part, with its trailing slash; empty at the top.
pub fn folder(name: &str) -> &str {
    &name[..name.len() - file_name(name).len()]
}

pub fn stem(name: &str) -> &str {
    let file = file_name(name);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// In lower case.
pub fn extension(name: &str) -> String {
    file_name(name).rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

/// The form in which names are compared: Windows ignores letter case, and macOS stores accents decomposed.
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfc().collect::<String>().to_lowercase() }
}

/// `path` with forward slashes and without `.` or `..`; `None` when it is absolute, a URL, or climbs out.
pub fn normalised(path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains([':', '\0']) {
        return None;
    }
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()?),
            step => steps.push(step),
        }
    }
    (!steps.is_empty()).then(|| steps.join("/"))
}

/// Whether a file or folder is an operating system's or a tool's own bookkeeping.
pub fn is_clutter(step: &str) -> bool {
    step.starts_with('.') || ["__macosx", "thumbs.db", "desktop.ini"].iter().any(|junk| step.eq_ignore_ascii_case(junk))
}

/// How many leading folders two members have in common.
pub fn shared_folders(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}
