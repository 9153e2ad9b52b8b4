//! From dropped downloads to a package.

use serde_json::json;

use super::{Workbench, all_files};
use crate::support::Desk;
use crate::support::animals::SLUG;

#[test]
fn dropped_downloads_become_the_package_that_build_makes() {
    let desk = Desk::new();
    let bench = Workbench::start(&desk, &[]);
    let painted = format!("mtllib skin.mtl\nusemtl red\n{SLUG}");
    let files = [("Snail/scene.obj", &*painted), ("Snail/skin.mtl", "newmtl red\nKd 1 0 0"), ("cut.glb", "glTF")];
    let dropped = bench.drop_files(&files).json();
    assert_eq!(dropped["added"], json!(["snail"]));
    assert!(dropped["errors"][0].as_str().unwrap().starts_with("cut.glb: "), "{dropped}");
    for (text, name) in [(SLUG, "slug"), (SLUG, "slug"), (&SLUG.replace("v 3 ", "v 4 "), "slug_2")] {
        assert_eq!(bench.drop_files(&[("slug.obj", text)]).json()["added"], json!([name]));
    }
    assert!(all_files(&desk).iter().all(|file| !file.contains("_inbox")));

    bench.set(&["mod", "id"], json!("Not an id")).refused(422, "cannot be a mod's id");
    bench.set(&["mod", "id"], json!("ann.slugs")).json();
    bench.act(json!({ "edit": [{ "path": ["animals", "snail"] }] })).json();
    assert!(desk.text("my-mod/foxconv.toml").contains("#   count = 3") && desk.path("my-mod/animals/snail").exists());
    let built = bench.post("build", b"").json();
    let package = std::fs::read(built["package"].as_str().unwrap()).unwrap();
    assert!(bench.get("day").body.contains("slug_2"));

    desk.run(&["build", "-C", "my-mod", "--force"]).succeeded();
    assert!(package == std::fs::read(desk.path("my-mod/bin/ann.slugs-0.1.0.skieomod")).unwrap());
}

#[test]
fn it_opens_a_project_by_its_folder_or_by_one_of_its_pipelines() {
    let desk = Desk::with("slug.obj", SLUG);
    desk.run(&["new", "alps", "--id", "you.alps"]).succeeded();
    desk.run(&["add", "-C", "alps", "slug.obj"]).succeeded();
    desk.run(&["build", "-C", "alps"]).succeeded();
    for (input, page) in [("alps", ""), ("alps/foxconv.toml", ""), ("alps/animals/slug.toml", "animals/slug/")] {
        let bench = Workbench::start(&desk, &[input]);
        assert_eq!((&*bench.page, &bench.get("state").json()["file"]["keys"]["mod"]["id"]), (page, &json!("you.alps")));
        assert!(bench.get("animals/slug/state").json()["edition"].is_string());
    }
    desk.run(&["edit", "--no-open", "wolf.zip"]).failed(1, &["wolf.zip", "check the path"]);
    assert!(!desk.path("my-mod").exists());
}
