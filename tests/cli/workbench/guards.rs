//! Who may get in, and which files they can reach.

use serde_json::json;

use super::{Workbench, all_files, slug};
use crate::support::Desk;
use crate::support::animals::SLUG;

const PIPELINE: &str = "source.file = 'slug.obj'\n";

#[test]
fn it_listens_on_loopback_only() {
    let bench = Workbench::start(&Desk::new(), &[]);
    let (address, port) = bench.host.split_once(':').unwrap();
    assert_eq!(address, "127.0.0.1");
    // The port would be taken on this second address too, if it listened on all of them.
    assert!(!cfg!(target_os = "linux") || std::net::TcpListener::bind(format!("127.0.0.2:{port}")).is_ok());
}

#[test]
fn every_address_needs_the_token_which_is_new_each_time() {
    let desk = Desk::new();
    let (earlier, bench) = (Workbench::start(&desk, &[]), Workbench::start(&desk, &[]));
    assert!(bench.token.len() >= 32 && bench.token != earlier.token);
    for wrong in ["", &earlier.token, &bench.token[1..]] {
        for (method, route) in [("GET", ""), ("GET", "state"), ("POST", "build")] {
            let answer = bench.send(&bench.head(method, route).replace(&bench.token, wrong), b"");
            assert!(!answer.body.contains(&bench.token));
            answer.refused(403, "not the workbench's address");
        }
    }
    let page = bench.get("");
    assert!(page.status == 200 && page.head.contains("X-Frame-Options: DENY") && page.head.contains("no-store"));
}

#[test]
fn another_host_or_origin_is_refused_even_with_the_token() {
    let (desk, bench) = slug(PIPELINE);
    let change = json!({ "seen": PIPELINE, "action": { "edit": [{ "path": ["species"], "value": "snail" }] } });
    let change = change.to_string();
    let head = format!("{}\r\nContent-Length: {}", bench.head("POST", "animals/slug/state"), change.len());
    let (host, origin) = (format!("\r\nHost: {}", bench.host), format!("\r\nOrigin: http://{}", bench.host));
    for forged in [
        head.replace("127.0.0.1", "rebound.invalid"),
        head.replace(&host, ""),
        head.replace(&origin, "\r\nOrigin: http://elsewhere.invalid"),
        head.replace(&origin, "\r\nOrigin: http://127.0.0.1:1"),
        head.replace(&origin, "\r\nOrigin: null"),
        head.replace(&origin, ""),
    ] {
        bench.send(&forged, change.as_bytes()).refused(403, "address");
    }
    assert_eq!(desk.text("slug.toml"), PIPELINE);
    let visit = bench.head("GET", "animals/slug/").replace(&origin, "");
    assert_eq!(bench.send(&visit.replace("127.0.0.1", "localhost"), b"").status, 200);
    assert_eq!(bench.send(&visit.replace("127.0.0.1", "rebound.invalid"), b"").status, 403);
}

#[test]
fn an_upload_that_is_too_large_or_cut_short_leaves_nothing() {
    let desk = Desk::new();
    let bench = Workbench::start(&desk, &[]);
    let before = all_files(&desk);
    let head = format!("{}\r\nContent-Length: {}", bench.head("POST", "downloads"), (1u64 << 30) + 1);
    bench.send(&head, b"").refused(413, "1 GiB");
    // Its list counts too, for a request that states no length.
    let list = json!([{ "path": "a.obj", "bytes": 1u64 << 30 }, { "path": "b.obj", "bytes": u64::MAX }]);
    bench.post("downloads", format!("{list}\n").as_bytes()).refused(422, "1 GiB");
    bench.post("downloads", b"[{\"path\":\"a.obj\",\"bytes\":99}]\nv 1").refused(422, "a.obj: cannot copy");
    assert_eq!(all_files(&desk), before);
}

#[test]
fn an_upload_reaches_no_file_outside_the_project() {
    let desk = Desk::with("secret.obj", SLUG);
    desk.write("secret.mtl", "newmtl private\nKd 1 0 0");
    let bench = Workbench::start(&desk, &[]);
    let before = all_files(&desk);
    let whole = desk.path("escaped.obj").display().to_string();
    for path in ["../../../../../escaped.obj", "a/../../b.obj", "..\\b.obj", &whole, "C:b.obj", "nul.obj", "a//b.obj"] {
        bench.drop_files(&[(path, SLUG)]).refused(422, "no name for a file within the project");
    }
    let pipeline = format!("source.file = {}", json!(desk.path("secret.obj")));
    bench.drop_files(&[("thief.toml", &pipeline)]).refused(422, "no 3D model");
    assert_eq!(all_files(&desk), before);

    bench.drop_files(&[("slug.obj", &format!("mtllib ../../../../../secret.mtl\nusemtl private\n{SLUG}"))]).json();
    assert!(all_files(&desk).iter().all(|file| file == "secret.mtl" || !file.ends_with(".mtl")));
}

#[test]
fn an_address_or_a_change_reaches_no_file_outside_the_project() {
    let desk = Desk::with("slug.obj", SLUG);
    desk.write("secret.toml", "# private\nsource.file = 'slug.obj'");
    let bench = Workbench::start(&desk, &["slug.obj"]);
    let edition = bench.state()["edition"].as_str().unwrap().to_owned();
    for route in [
        "../secret.toml",
        "animals/../../secret/state",
        "animals/..%2F..%2Fsecret/state",
        "animals/..\\..\\secret/state",
        &format!("animals/slug/{edition}/textures/../../../../secret.toml"),
    ] {
        let answer = bench.get(route);
        assert!(answer.status >= 400 && !answer.body.contains("private"), "{route}: {}", answer.body);
    }
    let before = desk.text("my-mod/animals/slug.toml");
    for (path, value) in [
        (&["source", "file"][..], json!("../../slug.obj")),
        (&["source"], json!({ "root": desk.path("") })),
        (&["based_on"], json!("..\\..\\secret.toml")),
        (&["materials", "*", "texture"], json!("../../secret.png")),
        (&["clip", "walk"], json!({ "name": "walk", "file": "../../secret.toml" })),
    ] {
        bench.set(path, value).refused(422, "no name for a file within the project");
    }
    assert_eq!(desk.text("my-mod/animals/slug.toml"), before);
}
