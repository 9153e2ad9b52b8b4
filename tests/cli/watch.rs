//! `--watch`. The browser test has the page's side of it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::animals::{DOG, SLUG, dog, skinned_dog};
use crate::support::images::{BLUE, RED, flat};
use crate::support::{Desk, Gltf, Mesh, assert_same, files_in};

struct Watch {
    child: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(desk: &Desk, input: &str) -> Self {
        let mut command = desk.command(&[input, "--watch", "-o", "out"]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), channel());
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// All that it says until it is watching again.
    #[track_caller]
    fn round(&self) -> String {
        let next = || self.lines.recv_timeout(Duration::from_secs(300)).expect("the change is noticed");
        Vec::from_iter(std::iter::repeat_with(next).take_while(|line| !line.starts_with("watching"))).join("\n")
    }

    /// Asserts that the next round leaves what a fresh run would.
    #[track_caller]
    fn catches_up(&self, desk: &Desk, input: &str) {
        let said = self.round();
        let mut files = files_in(&desk.path("out"));
        assert!(files.remove("_preview").is_some(), "{said}");
        assert_same(&files, &desk.payload(&[input]).files, &said);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn it_follows_the_pipeline_its_base_and_the_source_and_outlives_errors() {
    let desk = Desk::with("models/slug.obj", SLUG);
    desk.write("base/base.toml", "source.file = '../models/slug.obj'\ntexture.size = 64");
    desk.write("slug.toml", "based_on = 'base/base.toml'\nhieght = 9");
    let watch = Watch::start(&desk, "slug.toml");
    assert!(watch.round().contains("hieght"));
    for (file, text) in [
        ("slug.toml", "based_on = 'base/base.toml'\norient.height = 9"),
        ("base/base.toml", "source.file = '../models/slug.obj'\ntexture.size = 128"),
        ("models/slug.obj", &SLUG.replace("v 3 ", "v 2.5 ")),
    ] {
        desk.write(file, text);
        watch.catches_up(&desk, "slug.toml");
    }

    let before = files_in(&desk.path("out"));
    // Its second line is the time until which it holds.
    let news = || desk.text("out/_preview/slug.watch.js").lines().next().unwrap().to_owned();
    let sound = news();
    desk.write("models/slug.obj", "");
    assert!(watch.round().contains("error: ") && news().contains("help: "));
    assert_same(&files_in(&desk.path("out")), &before, "after an error");
    desk.write("models/slug.obj", SLUG.replace("v 3 ", "v 2.5 "));
    watch.catches_up(&desk, "slug.toml");
    assert_eq!(news(), sound);
}

#[test]
fn it_notices_a_texture_beside_the_pipeline_arrive_and_change() {
    let mut cube = Gltf::of(&Mesh::cube());
    cube.wrap(0, &flat(RED));
    let desk = Desk::with("models/cube.glb", cube.glb());
    desk.write("coats/other.txt", "");
    desk.write("cube.toml", "source.file = 'models/cube.glb'\nmaterials.'*'.texture = 'coats/white.png'");
    let watch = Watch::start(&desk, "cube.toml");
    assert!(watch.round().contains("unknown image"));
    for colour in [BLUE, RED] {
        desk.write("coats/white.png", flat(colour));
        watch.catches_up(&desk, "cube.toml");
    }
}

#[test]
fn it_notices_a_change_to_a_lender() {
    let (mut lender, desk) = (skinned_dog(&DOG), Desk::with("statue.glb", dog().glb()));
    desk.write("lenders/dog.glb", lender.walk("Walk").glb());
    let clip = "[[clip]]\nname = 'idle'\n[[clip]]\nname = 'walk'\nfile = 'lenders/dog.glb'\ntakes = ['Walk']";
    desk.write("statue.toml", format!("source.file = 'statue.glb'\ntexture.size = 64\n{clip}"));
    let watch = Watch::start(&desk, "statue.toml");
    watch.catches_up(&desk, "statue.toml");
    desk.write("lenders/dog.glb", lender.idle("Idle").glb());
    watch.catches_up(&desk, "statue.toml");
}
