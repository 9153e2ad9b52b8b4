//! What the tests of `pack`, `habitats` and the starter script share.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const FOX: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/fox-anatomy.zip");
/// A spindle, lying down.
const SLUG: &str = "v 3 0.5 0\nv -3 0.5 0\nv 0 1 0\nv 0 0 0\nv 0 0.5 0.6\nv 0 0.5 -0.6\n\
                    f 1 3 5\nf 1 5 4\nf 1 4 6\nf 1 6 3\nf 2 5 3\nf 2 4 5\nf 2 6 4\nf 2 3 6\n";

#[derive(Clone, Copy)]
pub enum Animal {
    Fox,
    /// The same mesh without its pipeline, so its rig and gaits are found and generated.
    Generated,
    Legless,
}

impl Animal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fox => "fox",
            Self::Generated => "dog",
            Self::Legless => "slug",
        }
    }
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn failed(self, status: i32, parts: &[&str]) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(status), ""), "{}", self.stderr);
        for part in parts {
            assert!(self.stderr.contains(part), "no `{part}` in: {}", self.stderr);
        }
    }
}

/// A modder's working folder. The project is `mod` in it, with the id `you.wolves`.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        let output = Command::new(env!("CARGO_BIN_EXE_foxconv")).args(args).current_dir(&self.0).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code(), stdout, stderr }
    }

    pub fn convert(&self, animal: Animal) -> PathBuf {
        let name = animal.name();
        self.write("slug.obj", SLUG);
        let input: &[&str] = match animal {
            Animal::Fox => &[FOX],
            Animal::Generated => &[FOX, "--no-pipeline", "--name", name],
            Animal::Legless => &["slug.obj"],
        };
        self.run(&[input, &["-o", name]].concat()).succeeded();
        self.path(name)
    }

    pub fn pack(&self, payloads: &[&Path], options: &[&str]) -> Outcome {
        let payloads: Vec<&str> = payloads.iter().map(|path| path.to_str().unwrap()).collect();
        self.run(&[&["pack", "--id", "you.wolves", "-o", "mod"], &payloads[..], options].concat())
    }

    pub fn package(&self) -> PathBuf {
        self.path("mod/bin/you.wolves-0.1.0.skieomod")
    }
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

pub fn unzip(path: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(fs::File::open(path).unwrap()).unwrap();
    let count = archive.len();
    let read = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(read).collect()
}
