//! A digest inside a preview, by which foxconv later knows the file as its own and unedited.

use crate::payload::digest;

const PNG_SIGNATURE: &[u8] = b"\x89PNG";
/// The empty `IEND` chunk that closes a PNG.
const PNG_END_BYTES: usize = 12;

/// `bytes` is a PNG or a web page.
pub fn sealed(bytes: &[u8]) -> Vec<u8> {
    let (body, end) = split(bytes);
    [body, &seal(body), end].concat()
}

pub fn is_intact(bytes: &[u8]) -> bool {
    let (sealed_body, _) = split(bytes);
    let seal_bytes = seal(&bytes[..bytes.len().min(PNG_SIGNATURE.len())]).len();
    sealed_body.len().checked_sub(seal_bytes).is_some_and(|at| sealed_body[at..] == seal(&sealed_body[..at]))
}

/// At the place of the seal.
fn split(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.len().saturating_sub(if bytes.starts_with(PNG_SIGNATURE) { PNG_END_BYTES } else { 0 }))
}

fn seal(body: &[u8]) -> Vec<u8> {
    if !body.starts_with(PNG_SIGNATURE) {
        return format!("<!-- foxconv {} -->\n", digest(body)).into();
    }
    let text = format!("foxconv\0{}", digest(body));
    let chunk = [b"tEXt", text.as_bytes()].concat();
    [&(text.len() as u32).to_be_bytes(), &chunk[..], &libdeflater::crc32(&chunk).to_be_bytes()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_edit_breaks_the_seal_and_a_png_still_decodes() {
        let png = crate::payload::specimen::png("a.png", [1, 2, 3]).bytes;
        assert_eq!(image::load_from_memory(&sealed(&png)).unwrap(), image::load_from_memory(&png).unwrap());
        for plain in [&png[..], b"<html>a page of some length</html>"] {
            let mut bytes = sealed(plain);
            assert!(is_intact(&bytes) && !is_intact(plain) && !is_intact(&plain[..5]));
            bytes[20] ^= 1;
            assert!(!is_intact(&bytes));
        }
    }
}
