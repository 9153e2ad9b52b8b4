//! Decoded images.

mod decode;
mod psd;

/// 8-bit sRGB pixels, top row first.
#[derive(Debug, Clone)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// 3 (RGB) or 4 (RGBA, not premultiplied).
    pub channels: usize,
    pub bytes: Vec<u8>,
}
