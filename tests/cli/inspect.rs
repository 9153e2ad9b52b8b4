//! `foxconv inspect`.

use std::path::Path;
use std::process::{Command, Output};

fn inspect(path: &Path) -> Output {
    Command::new(env!("CARGO_BIN_EXE_foxconv")).arg("inspect").arg(path).output().unwrap()
}

/// The lines of the output, with their columns one space apart.
fn rows(output: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(output).lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_model_s_meshes_materials_skeleton_and_takes_are_listed() {
    let output = inspect(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/import/tests/quad.fbx"));
    let rows = rows(&output.stdout);
    assert!(output.status.success());
    for row in ["declares +z up, 1 m a unit", "Quad Body Coat 4 2 UVs, skin, morph targets (1)", "4 Hip"] {
        assert!(rows.iter().any(|other| other == row), "{row}: {rows:#?}");
    }
    assert!(rows.last().unwrap().starts_with("0 Walk 1.000 1.000 2.000"), "{rows:#?}");
}

#[test]
fn names_cannot_steer_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let obj = "mtllib \x1b[2J\nv 0 0 0\nv 1 0 0\nv 0 1 0\no \x1b[31mred\nusemtl \x07\nf 1 2 3\n";
    std::fs::write(folder.path().join("a.obj"), obj).unwrap();
    let output = inspect(folder.path());
    assert!(String::from_utf8_lossy(&output.stdout).contains("\\u{1b}[31mred"));
    assert!([output.stdout, output.stderr].concat().iter().all(|&byte| byte == b'\n' || byte >= b' '));
}

#[test]
fn an_input_without_a_model_exits_1() {
    let folder = tempfile::tempdir().unwrap();
    let output = inspect(folder.path());
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("it holds no model"));
}
