//! However a request is damaged, the fuzzers' entry points hold.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::fuzzing;

const UPLOAD: &str = "[{\"path\":\"wolf/a.obj\",\"bytes\":3},{\"path\":\"wolf/b.png\",\"bytes\":2}]\nabcde";
const PIPELINE: &str = "# a\nname = 'x' # b\ncoat.hue = 3 # c\n[parts] # d\ndrop = [\n 'y', # e\n]\n\
                        # f\n[[clip]]\nname = 'walk' # g\ngait = { lift_cm = 1 }\n# h";
const STEPS: [&str; 9] = ["name", "coat", "hue", "parts", "drop", "clip", "walk", "gait", "new"];
const VALUES: [&str; 5] = ["null", "1", "[\"#\"]", "{\"name\":\"walk\"}", "[{\"name\":\"new\"}]"];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_upload_leaves_nothing_behind(at in any::<Index>(), text in r#"(\.\./|/|\\\\|9|"|,|b\.png)?"#) {
        let mut upload = UPLOAD.to_owned();
        upload.insert_str(at.index(UPLOAD.len()), &text);
        fuzzing::upload(upload.as_bytes());
    }

    #[test]
    fn an_edit_loses_no_comment(
        path in prop::collection::vec(prop::sample::select(&STEPS[..]), 0..3),
        value in prop::sample::select(&VALUES[..]),
    ) {
        fuzzing::edit(format!("{{\"path\":{path:?},\"value\":{value}}}\n{PIPELINE}").as_bytes());
    }
}
