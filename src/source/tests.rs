use std::collections::BTreeMap;
use std::fs;

use tempfile::TempDir;

use super::Source;
use super::testing::{Files, assert_refused, folder, zipped};
use crate::payload::digest;

/// Opens `entry` among `files`; the empty name opens their folder.
fn open(files: Files, entry: &str) -> (Source, TempDir) {
    let folder = folder(files);
    (Source::open(&folder.path().join(entry), None).unwrap(), folder)
}

fn recorded(source: &Source) -> BTreeMap<String, String> {
    source.digests().unwrap().into_iter().collect()
}

#[test]
fn a_nested_zip_is_a_member_and_a_folder() {
    let inner = zipped(&[("model/model.dae", b"dae")]);
    let outer = zipped(&[("source/model.zip", &inner), ("__MACOSX/._a.png", b""), ("a/.DS_Store", b"")]);
    let (source, _folder) = open(&[("download", &outer)], "download");
    assert_eq!(source.names(), ["source/model.zip", "source/model.zip/model/model.dae"]);
    std::thread::scope(|threads| {
        threads.spawn(|| assert_eq!(source.read("source/model.zip/model/model.dae").unwrap(), b"dae"));
        threads.spawn(|| assert_eq!(source.read("source/model.zip").unwrap(), inner));
    });
    assert_eq!(source.sha256().unwrap(), digest(&outer));
    assert_eq!(source.digests().unwrap(), [("download".into(), digest(&outer))]);
}

#[test]
fn members_are_found_however_the_download_was_saved() {
    let inner = zipped(&[("model/model.dae", b"dae")]);
    let wrapped = zipped(&[("Räv\\Source\\Model.ZIP", &inner), ("Räv\\Textures\\Pa\u{308}ls.PNG", b"png")]);
    let forms: [(Files, &str); 3] = [
        (&[("a.zip", &wrapped)], "a.zip"),
        (&[("fox/source/model.zip", &inner), ("fox/textures/päls.png", b"png")], ""),
        (&[("source/model/model/model.dae", b"dae"), ("textures/päls.png", b"png")], ""),
    ];
    for (files, entry) in forms {
        let (source, _folder) = open(files, entry);
        assert!(source.find("source/model.zip").is_some(), "{:?}", source.names());
        assert_eq!(source.read(&source.find("textures\\Päls.png").unwrap()).unwrap(), b"png");
        assert_eq!(source.find("ures/päls.png"), None);
    }
}

#[test]
fn a_name_in_utf8_is_read_as_such_without_the_zip_saying_so() {
    let mut zip = zipped(&[("pXXls.png", b"png")]);
    for at in 0..zip.len() - 1 {
        if zip[at..].starts_with(b"XX") {
            zip[at..at + 2].copy_from_slice("ä".as_bytes());
        }
    }
    assert_eq!(open(&[("a.zip", &zip)], "a.zip").0.names(), ["päls.png"]);
}

#[test]
fn a_loose_file_takes_companions_only_from_a_folder_of_its_own() {
    let own: Files = &[("scene.gltf", b""), ("license.txt", b""), ("textures/a.png", b""), ("other/b.png", b"")];
    assert_eq!(open(own, "scene.gltf").0.names(), ["license.txt", "scene.gltf", "textures/a.png"]);

    let inner = zipped(&[("model.dae", b"")]);
    let shared: Files = &[
        ("wolf/wolf.obj", b""),
        ("wolf/wolf_fur.png", b""),
        ("wolf/wolfhound.png", b""),
        ("wolf/bear.glb", b""),
        ("wolf/license.txt", b""),
        ("wolf/source/model.zip", &inner),
        ("wolf/deep/er/Fur.png", b"fur"),
    ];
    let (source, _folder) = open(shared, "wolf/wolf.obj");
    assert_eq!(source.names(), ["wolf.obj", "wolf_fur.png"]);
    assert_eq!(source.find("source/model.zip"), None);
    assert_eq!(source.read(&source.find("deep/er/fur.png").unwrap()).unwrap(), b"fur");
}

#[test]
fn references_stay_inside_unless_the_root_is_widened() {
    let (source, folder) = open(&[("in/a.gltf", b""), ("data/a.bin", b"outside")], "in/a.gltf");
    let absolute = folder.path().join("data/a.bin").display().to_string();
    for reference in ["../data/a.bin", "..\\data\\a.bin", "x/../../data/a.bin", &absolute] {
        assert_eq!(source.resolve("a.gltf", reference), None);
        assert_eq!(source.find(reference), None);
        assert!(source.read(reference).is_err());
    }
    let model = folder.path().join("in/a.gltf");
    let widened = Source::open(&model, Some(folder.path())).unwrap();
    assert_eq!(widened.resolve("in/a.gltf", "../data/a.bin").as_deref(), Some("data/a.bin"));
    assert_refused(Source::open(&model, Some(&folder.path().join("data"))), "not inside `source.root`");
}

#[cfg(unix)]
#[test]
fn links_do_not_lead_out() {
    let folder = folder(&[("in/a.gltf", b""), ("in/real.bin", b"in"), ("out/a.bin", b"out")]);
    for (target, link) in [("../out/a.bin", "a.bin"), ("../out", "textures"), ("real.bin", "alias.bin"), (".", "loop")]
    {
        std::os::unix::fs::symlink(target, folder.path().join("in").join(link)).unwrap();
    }
    for entry in ["in", "in/a.gltf"] {
        let source = Source::open(&folder.path().join(entry), None).unwrap();
        assert_eq!(source.names(), ["a.gltf", "alias.bin", "real.bin"]);
        assert_eq!(source.resolve("a.gltf", "textures/a.bin"), None);
    }
}

#[test]
fn payloads_inside_a_folder_are_not_input() {
    let record = br#"{"format":"foxconv-build","files":{"skin.png":""}}"#;
    let files: Files = &[
        ("a.obj", b""),
        ("a-build.json", record),
        ("skin.png", b""),
        ("out/a/a-build.json", record),
        ("out/a/pawprint.png", b""),
    ];
    assert_eq!(open(files, "").0.names(), ["a.obj"]);
}

#[test]
fn a_rerun_sees_every_change_that_matters() {
    let files: Files = &[("a.gltf", b"model"), ("b.glb", b""), ("data/a.bin", b"data")];
    let changes = [("a.gltf", true), ("data/a.bin", true), ("maps2/fur.png", true), ("notes.pdf", false)];
    for (entry, (changed, matters)) in
        ["", "a.gltf"].into_iter().flat_map(|entry| changes.map(|change| (entry, change)))
    {
        let (source, folder) = open(files, entry);
        source.read("a.gltf").unwrap();
        source.read(&source.resolve("a.gltf", "data/a.bin").unwrap()).unwrap();
        assert_eq!(source.resolve("a.gltf", "maps2/fur.png"), None);
        let is_same = || {
            let again = Source::open(&folder.path().join(entry), None).unwrap();
            again.unchanged(&recorded(&source)) && again.offer() == source.offer()
        };
        assert!(is_same());
        fs::create_dir(folder.path().join("maps2")).unwrap();
        fs::write(folder.path().join(changed), "other").unwrap();
        assert_eq!(is_same(), !matters, "{entry}: {changed}");
    }
}

#[test]
fn checking_an_old_record_leaves_no_trace_in_the_new_one() {
    let (source, _folder) = open(&[("a.obj", b"a"), ("b.png", b"b")], "");
    assert!(source.unchanged(&[("b.png".into(), digest(b"b"))].into()));
    assert!(!source.unchanged(&BTreeMap::new()));
    source.sha256().unwrap();
    assert_eq!(source.digests().unwrap(), []);
}

#[test]
fn damaged_zips_are_refused() {
    let whole = zipped(&[("a.obj", &[b'v'; 500])]);
    let folder = folder(&[("cut.zip", &whole[..whole.len() - 30])]);
    assert_refused(Source::open(&folder.path().join("cut.zip"), None), "cut.zip: the zip is damaged");

    let directory = whole.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    let (checksum, size) = (directory + 16, directory + 24);
    for (field, value, expected) in [(checksum, 1, "damaged"), (size, 9, "damaged"), (size, 3_u32 << 30, "limit")] {
        let mut zip = whole.clone();
        zip[field..field + 4].copy_from_slice(&value.to_le_bytes());
        assert_refused(open(&[("a.zip", &zip)], "a.zip").0.read("a.obj"), expected);
    }
}

#[test]
fn nesting_is_limited() {
    let deep = (0..6).fold(b"core".to_vec(), |inner, _| zipped(&[("z.zip", &inner)]));
    let (source, _folder) = open(&[("a.zip", &deep)], "a.zip");
    assert_eq!(source.names().len(), 4);
    assert!(source.unopened()[0].to_string().contains("limit of 4 levels"));
}

#[test]
fn a_file_of_any_kind_that_the_model_names_is_a_change_when_it_arrives() {
    for (entry, arrival) in [("", "pelt.img"), ("", "far/away/Pelt.img"), ("a.obj", "pelt.img")] {
        let (source, folder) = open(&[("a.obj", b"model"), ("far/away/b.png", b"")], entry);
        source.read("a.obj").unwrap();
        assert_eq!(source.resolve("a.obj", "pelt.img"), None);
        let is_same = || Source::open(&folder.path().join(entry), None).unwrap().unchanged(&recorded(&source));
        assert!(is_same());
        fs::write(folder.path().join(arrival), "pixels").unwrap();
        assert!(!is_same(), "{entry}: {arrival}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_into_a_store_is_the_model_and_its_neighbours_come_along() {
    let folder = folder(&[("blobs/3f", b"model"), ("blobs/9a", b"fur"), ("else/c", b""), ("in/keep.txt", b"")]);
    for (target, link) in [("../blobs/3f", "wolf.obj"), ("../blobs/9a", "fur.png"), ("../else/c", "other.png")] {
        std::os::unix::fs::symlink(target, folder.path().join("in").join(link)).unwrap();
    }
    let source = Source::open(&folder.path().join("in/wolf.obj"), None).unwrap();
    assert_eq!(source.names(), ["fur.png", "keep.txt", "wolf.obj"]);
    assert_eq!(source.read(source.loose_file().unwrap()).unwrap(), b"model");
    let around = Source::open(&folder.path().join("in"), None).unwrap();
    assert!(around.unopened()[0].to_string().contains("give the link itself"));
}
