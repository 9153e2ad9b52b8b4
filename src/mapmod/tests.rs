//! The check of a package, on packages that other tools could have made.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use super::*;
use crate::payload::specimen;

/// The specimen's package, and its files.
fn packed() -> (Vec<u8>, Contents) {
    let folder = tempfile::tempdir().unwrap();
    let (payloads, project) = ([folder.path().join("fox")], folder.path().join("mod"));
    crate::output::write(&payloads[0], "fox", &specimen::payload().into_files()).unwrap();
    let request = Request {
        folder: &project,
        payloads: &payloads,
        prune: false,
        id: Some("a.b"),
        metadata: vec![],
        download_url: None,
        exact: false,
        project: None,
    };
    let package = std::fs::read(pack(&request, &mut Vec::new()).unwrap().package).unwrap();
    let manifest = json::read(&project.join(manifest::FILE)).unwrap();
    let paths = manifest::strings(&manifest["files"]).chain([manifest::FILE]);
    (package, paths.map(|path| (path.into(), std::fs::read(project.join(path)).unwrap())).collect())
}

fn rezip(contents: &Contents, options: SimpleFileOptions) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.add_directory("Assets", options).unwrap();
    for (path, bytes) in contents {
        writer.start_file(path, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The faults, or the error.
fn verdict(package: &[u8]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.skieomod");
    std::fs::write(&path, package).unwrap();
    read_package(&path).map_or_else(|error| error.to_string(), |package| package.faults.join("\n"))
}

#[track_caller]
fn refused(package: &[u8], fault: &str) {
    let verdict = verdict(package);
    assert!(verdict.contains(fault), "no `{fault}` in: {verdict}");
}

#[test]
fn faults_of_the_zip() {
    let (package, contents) = packed();
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    assert_eq!(verdict(&package), "");
    assert_eq!(verdict(&rezip(&contents, stored)), "");
    refused(&rezip(&contents, stored.large_file(true)), "zip64");
    refused(&package[..package.len() / 2], "not a readable zip");
    refused(&[b"stub", &package[..]].concat(), "4 stray bytes");
    let crowd = (0..4096).map(|n| (n.to_string(), vec![])).collect();
    refused(&rezip(&crowd, stored), "4097 entries");

    let mut damaged = rezip(&contents, stored);
    let at = damaged.windows(4).position(|window| window == b"SKAN").unwrap();
    damaged[at] = 0;
    refused(&damaged, "`Assets/fox/fox.skan` is damaged");

    // The last central record's method is at byte 10, and its unpacked size at byte 24.
    let record = package.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    for (at, byte, fault) in [(10, 12, "another method than Deflate"), (27, 0x7f, "unpacked; the limit is")] {
        let mut altered = package.clone();
        altered[record + at] = byte;
        refused(&altered, fault);
    }
}

#[test]
fn faults_of_the_contents() {
    let (_, sound) = packed();
    let with = |path: &str, bytes: Option<&[u8]>| {
        let mut contents = sound.clone();
        contents.remove(path);
        contents.extend(bytes.map(|bytes| (path.into(), bytes.to_vec())));
        rezip(&contents, SimpleFileOptions::default())
    };
    refused(&with("custom-mod.json", None), "no custom-mod.json at the top");
    refused(&with("custom-mod.json", Some(b"{")), "custom-mod.json: invalid JSON");
    refused(&with("custom-mod.json", Some("\u{feff}{}".as_bytes())), "without a byte-order mark");
    refused(&with("custom-mod.json", Some(b"{}")), "custom-mod.json: $.id: must be");
    refused(&with("CREDITS.txt", None), "`CREDITS.txt` is in `files`, but not in the zip");
    refused(&with("Thumbs.db", Some(b"")), "`Thumbs.db` is in the zip, but not in `files`");
    refused(&with("Assets/aux.png", Some(b"")), "`Assets/aux.png` is not legal on Windows");
    refused(&with("Assets/fox/fox-ground.json", Some(b"{}")), "Assets/fox/fox-ground.json: ");
    refused(&with("Assets/fox/snow-coat-02.png", Some(b"GIF")), "Assets/fox/snow-coat-02.png: ");
    refused(&with("Assets/pawprint.png", Some(b"GIF")), "Assets/pawprint.png: ");
    refused(&with("Assets/wolf.skan", Some(b"SKAN")), "Assets/wolf.skan: ");

    let mut manifest: Value = serde_json::from_slice(&sound[manifest::FILE]).unwrap();
    manifest["content"]["assets"].as_array_mut().unwrap().retain(|path| path != "Assets/fox/skin.png");
    let unlisted = with("custom-mod.json", Some(manifest.to_string().as_bytes()));
    assert_eq!(verdict(&unlisted), "`Assets/fox/skin.png` is needed, but not in `content.assets`");
}

#[test]
fn the_documented_map_declaration_is_valid() {
    let page = include_str!("../../docs/habitats.md");
    let example = page.split("```").find(|block| block.starts_with("json") && block.contains("\"kind\"")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("valley.json");
    std::fs::write(&path, &example["json".len()..]).unwrap();
    let faults = || MapFile::read(&path).unwrap().check(&[]).unwrap().0;
    assert_eq!(faults(), [""; 0]);
    std::fs::write(&path, example["json".len()..].replace("\"map\"", "1")).unwrap();
    assert_eq!(faults(), ["$.kind: must be \"map\", but is 1"]);
}
