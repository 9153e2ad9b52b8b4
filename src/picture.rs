//! Decoded images.

use crate::diagnostics::Result;

/// 8-bit sRGB pixels, top row first.
#[derive(Debug, Clone)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// 3 (RGB) or 4 (RGBA, not premultiplied).
    pub channels: usize,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// Decodes by content, whatever `name` claims; `name` is for errors.
    pub fn decode(_name: &str, _bytes: &[u8]) -> Result<Self> {
        todo!()
    }
}
