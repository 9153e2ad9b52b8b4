//! How much an input may hold. Each limit is far above real downloads, and is checked before memory is set aside.

use crate::diagnostics::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub most: u64,
    /// What is counted, in the plural.
    pub what: &'static str,
    remedy: &'static str,
}

const UNPACK: &str = "put the one model and its textures in a folder of their own, and convert that";
const REDUCE: &str = "take a lighter version of the model, or reduce it in a 3D editor";
const SHORTEN: &str = "export only the animations that you need, at 30 keys a second";
const SHRINK: &str = "scale the image down; the game shows at most 512 x 512";

pub const ZIP_NESTING: Limit = Limit { most: 4, what: "levels of zip inside zip", remedy: UNPACK };
pub const NESTED_ZIP_BYTES: Limit = Limit { most: 512 << 20, what: "bytes of zips inside zips", remedy: UNPACK };
pub const SEVEN_ZIP_BYTES: Limit = Limit { most: 768 << 20, what: "unpacked bytes in one 7z", remedy: UNPACK };
pub const FILES: Limit = Limit { most: 50_000, what: "files and folders", remedy: UNPACK };
pub const PATH_BYTES: Limit = Limit { most: 1024, what: "bytes in one path", remedy: UNPACK };
pub const FILE_BYTES: Limit = Limit { most: 512 << 20, what: "unpacked bytes in one file", remedy: REDUCE };
pub const TEXT_BYTES: Limit = Limit { most: 256 << 20, what: "bytes of text in one file", remedy: REDUCE };
pub const NON_ASCII_BYTES: Limit = Limit { most: 8 << 20, what: "bytes of text that is not ASCII", remedy: REDUCE };
pub const XML_NUMBERS: Limit = Limit { most: 100_000_000, what: "numbers in XML", remedy: REDUCE };
pub const MODEL_BYTES: Limit = Limit { most: 768 << 20, what: "bytes of model data", remedy: REDUCE };
/// For each of ufbx's two allocators.
pub const FBX_MEMORY: Limit = Limit { most: 400 << 20, what: "bytes of unpacked FBX or OBJ data", remedy: REDUCE };
pub const ELEMENTS: Limit = Limit { most: 2_000_000, what: "JSON objects or XML nodes", remedy: REDUCE };
pub const NODES: Limit = Limit { most: 100_000, what: "nodes", remedy: REDUCE };
pub const NODE_DEPTH: Limit = Limit { most: 512, what: "levels of nodes", remedy: REDUCE };
pub const PARTS: Limit = Limit { most: 20_000, what: "parts, copies included", remedy: REDUCE };
pub const MATERIALS: Limit = Limit { most: 10_000, what: "materials", remedy: REDUCE };
pub const VERTICES: Limit = Limit { most: 3_000_000, what: "vertices, copies included", remedy: REDUCE };
pub const TRIANGLES: Limit = Limit { most: 6_000_000, what: "triangles, copies included", remedy: REDUCE };
pub const SKIN_NUMBERS: Limit = Limit { most: 32_000_000, what: "skin weights and bind numbers", remedy: REDUCE };
pub const MORPH_OFFSETS: Limit = Limit { most: 30_000_000, what: "morph target offsets", remedy: REDUCE };
pub const TAKES: Limit = Limit { most: 10_000, what: "animations", remedy: SHORTEN };
pub const KEY_NUMBERS: Limit = Limit { most: 50_000_000, what: "numbers in animation keys", remedy: SHORTEN };
pub const IMAGE_SIDE: Limit = Limit { most: 16_384, what: "pixels along one side", remedy: SHRINK };
pub const IMAGE_PIXELS: Limit = Limit { most: 8192 * 8192, what: "pixels", remedy: SHRINK };

impl Limit {
    pub fn check(&self, count: u64) -> Result<()> {
        if count > self.most { Err(self.exceeded()) } else { Ok(()) }
    }

    pub fn exceeded(&self) -> Error {
        Error::new(format!("it is over the limit of {} {}", self.most, self.what), self.remedy)
    }
}

/// A running total under a limit.
#[derive(Debug)]
pub struct Meter {
    limit: Limit,
    used: std::cell::Cell<u64>,
}

impl Meter {
    pub fn new(limit: Limit) -> Self {
        Self { limit, used: 0.into() }
    }

    /// Adds `count` items of `size` each.
    pub fn spend(&self, count: usize, size: usize) -> Result<()> {
        self.used.set(self.used.get().saturating_add((count as u64).saturating_mul(size as u64)));
        self.limit.check(self.used.get())
    }
}
