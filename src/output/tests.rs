use std::collections::BTreeMap;

use super::*;
use crate::payload::digest;
use crate::payload::{Payload, specimen};

/// With eyes, snow and `skin.png`.
fn first() -> Vec<File> {
    specimen::payload().into_files()
}

/// Without eyes or snow, and with a texture of the given name in place of `skin.png`.
fn second(texture: &str) -> Vec<File> {
    let mut payload = Payload { aim: None, coats: Vec::new(), credits: Some(texture.into()), ..specimen::payload() };
    payload.textures[0] = specimen::png(texture, [1, 2, 3]);
    payload.into_files()
}

fn by_name(files: Vec<File>) -> BTreeMap<String, Vec<u8>> {
    files.into_iter().map(|file| (file.name, file.bytes)).collect()
}

/// Everything in the folder, litter included. A subfolder is empty bytes.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let read = |name: String| (name.clone(), fs::read(folder.join(name)).unwrap_or_default());
    file_names(folder).unwrap().into_iter().map(read).collect()
}

/// What a run leaves when it is killed before moving anything.
fn stage(folder: &Path, files: &[File]) {
    let (record, others) = files.split_last().unwrap();
    Staging::of(folder).fill(&Vec::from_iter(others.iter().map(Outgoing::from)), || record.clone()).unwrap();
}

fn folder_with(files: &[File]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "fox", files).unwrap();
    folder
}

#[test]
fn stale_files_go_and_the_users_own_stay() {
    let folder = folder_with(&first());
    let mut expected = by_name(second("fur.png"));
    // The last was ours until the user painted over it.
    for own in ["pawprint.png", "snow-coat-09.png", "level-build.json", "snow-coat-02.png"] {
        fs::write(folder.path().join(own), "{}").unwrap();
        expected.insert(own.into(), b"{}".into());
    }
    write(folder.path(), "fox", &second("fur.png")).unwrap();
    assert_eq!(contents(folder.path()), expected);
}

#[test]
fn a_record_cannot_remove_a_file_outside_its_folder() {
    let outer = tempfile::tempdir().unwrap();
    let (folder, victim) = (outer.path().join("fox"), outer.path().join("notes.txt"));
    fs::write(&victim, "mine").unwrap();
    let files = [("../notes.txt".into(), digest(b"mine"))].into();
    let record = Record { format: Record::FORMAT.into(), files, ..Record::default() };
    write_file(&folder.join("fox-build.json"), &record.to_json()).unwrap();
    write(&folder, "fox", &first()).unwrap();
    assert!(victim.exists());
}

#[test]
fn another_animals_folder_is_refused_with_or_without_a_record() {
    let folder = folder_with(&first());
    let stag = Payload { name: "stag".into(), ..specimen::payload() }.into_files();
    for _ in 0..2 {
        let before = contents(folder.path());
        let message = write(folder.path(), "stag", &stag).unwrap_err().to_string();
        assert!(message.contains("the payload of `fox`"), "{message}");
        assert_eq!(contents(folder.path()), before);
        refuse_foreign(folder.path(), "fox").unwrap();
        let _ = fs::remove_file(folder.path().join("fox-build.json"));
    }
}

#[test]
fn a_failed_run_leaves_the_previous_payload() {
    let folder = folder_with(&first());
    fs::create_dir(folder.path().join("tail.png")).unwrap();
    let before = contents(folder.path());
    // The first fails while writing, and the second while moving its last texture into place.
    for texture in ["x".repeat(300) + ".png", "tail.png".into()] {
        let message = write(folder.path(), "fox", &second(&texture)).unwrap_err().to_string();
        assert!(message.contains(&texture), "{message}");
        assert_eq!(contents(folder.path()), before);
    }
}

#[test]
fn the_next_run_repairs_a_kill_at_any_step() {
    let killed = second("fur.png");
    for had_payload in [false, true] {
        for moved in 0..=killed.len() {
            let folder = if had_payload { folder_with(&first()) } else { tempfile::tempdir().unwrap() };
            let folder = folder.path();
            fs::write(folder.join(lock::FILE_NAME), "").unwrap();
            stage(folder, &killed);
            for file in &killed[..moved] {
                fs::rename(folder.join(names::STAGING).join(&file.name), folder.join(&file.name)).unwrap();
            }
            assert!(intact_record(folder, "fox").is_none());
            assert_eq!(Payload::read(folder).is_ok(), had_payload || moved == killed.len());
            write(folder, "fox", &first()).unwrap();
            assert_eq!(contents(folder), by_name(first()), "killed after {moved} files");
        }
    }
}

#[test]
fn a_half_written_staging_folder_is_discarded() {
    let folder = folder_with(&first());
    write_file(&folder.path().join(names::STAGING).join("fur.png"), b"half").unwrap();
    write(folder.path(), "fox", &first()).unwrap();
    assert_eq!(contents(folder.path()), by_name(first()));
}

#[test]
fn runs_into_one_folder_take_turns() {
    let folder = tempfile::tempdir().unwrap();
    let payloads: Vec<_> = (0..4).map(|i| second(&format!("fur{i}.png"))).collect();
    std::thread::scope(|scope| {
        for files in &payloads {
            scope.spawn(|| (0..20).for_each(|_| write(folder.path(), "fox", files).unwrap()));
        }
    });
    assert!(payloads.into_iter().any(|files| by_name(files) == contents(folder.path())));
}

#[test]
fn changes_are_noticed_without_writing() {
    let folder = folder_with(&first());
    let folder = folder.path();
    assert_eq!(intact_record(folder, "fox").unwrap().files.len(), first().len() - 1);
    assert_eq!(differences(folder, &first()), [""; 0]);
    assert!(differences(folder, &second("fur.png")).contains(&"fox-eyes.json is stale".into()));
    fs::write(folder.join("skin.png"), "paint").unwrap();
    assert!(intact_record(folder, "fox").is_none());
    fs::remove_file(folder.join("snow.png")).unwrap();
    let before = contents(folder);
    assert_eq!(differences(folder, &first()), ["skin.png differs", "snow.png is missing"]);
    assert_eq!(contents(folder), before);
}

#[test]
fn files_get_ordinary_permissions() {
    let folder = folder_with(&first());
    fs::write(folder.path().join("ordinary"), "").unwrap();
    write_file(&folder.path().join("sheet.png"), b"").unwrap();
    let permissions = |name| fs::metadata(folder.path().join(name)).unwrap().permissions();
    for name in ["fox.skan", "fox-build.json", "sheet.png"] {
        assert_eq!(permissions(name), permissions("ordinary"));
    }
}

#[test]
fn a_repair_that_fails_can_still_be_finished() {
    let (folder, killed) = (folder_with(&first()), second("tail.png"));
    let folder = folder.path();
    stage(folder, &killed);
    fs::create_dir(folder.join("tail.png")).unwrap();
    write(folder, "fox", &first()).unwrap_err();
    fs::remove_dir(folder.join("tail.png")).unwrap();
    Staging::of(folder).recover(&mut Vec::new()).unwrap();
    assert_eq!(contents(folder), by_name(killed));
}
