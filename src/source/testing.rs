//! Inputs that tests build.

use std::io::{Cursor, Write};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub type Files<'a> = &'a [(&'a str, &'a [u8])];

pub fn folder(files: Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

pub fn zipped(files: Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// With all files in one stream, as 7-Zip packs them.
#[cfg(test)]
pub fn seven_zipped(files: Files) -> Vec<u8> {
    let mut archive = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    let entries = files.iter().map(|(name, _)| sevenz_rust2::ArchiveEntry::new_file(name)).collect();
    let contents = files.iter().map(|(_, bytes)| sevenz_rust2::SourceReader::new(*bytes)).collect();
    archive.push_archive_entries(entries, contents).unwrap();
    archive.finish().unwrap().into_inner()
}

pub fn encoded(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Asserts that `result` is an error whose message holds `expected`.
#[track_caller]
pub fn assert_refused<T>(result: crate::Result<T>, expected: &str) {
    let message = result.err().expect("the input was accepted").to_string();
    assert!(message.contains(expected), "`{expected}` is not in: {message}");
}
