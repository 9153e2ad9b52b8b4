//! `foxconv edit`, as its pages talk to it. The browser test has their side of it.

mod changes;
mod guards;
mod projects;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::Desk;
use crate::support::animals::SLUG;

struct Workbench {
    child: Child,
    /// With the port.
    host: String,
    token: String,
    /// The page that the address leads to, below the token.
    page: String,
}

struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Workbench {
    fn start(desk: &Desk, args: &[&str]) -> Self {
        let mut command = desk.command(&[&["edit", "--no-open"], args].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().expect("it starts").unwrap();
        let [host, token, page] =
            Vec::from_iter(address.strip_prefix("http://").unwrap().splitn(3, '/').map(String::from))
                .try_into()
                .unwrap();
        Self { child, host, token, page }
    }

    /// `head` is the request's first line and its headers.
    fn send(&self, head: &str, body: &[u8]) -> Answer {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(&[head.as_bytes(), b"\r\nConnection: close\r\n\r\n", body].concat()).unwrap();
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert!(reader.read_line(&mut head).unwrap() > 0, "{head}");
        }
        let length = head.lines().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        reader.read_exact(&mut body).unwrap();
        Answer { status: head[9..12].parse().unwrap(), head, body: String::from_utf8_lossy(&body).into() }
    }

    /// As its own page would start a request.
    fn head(&self, method: &str, route: &str) -> String {
        format!("{method} /{}/{route} HTTP/1.1\r\nHost: {1}\r\nOrigin: http://{1}", self.token, self.host)
    }

    fn get(&self, route: &str) -> Answer {
        self.send(&self.head("GET", route), b"")
    }

    fn post(&self, route: &str, body: &[u8]) -> Answer {
        self.send(&format!("{}\r\nContent-Length: {}", self.head("POST", route), body.len()), body)
    }

    /// That of the page that it opened on.
    fn state(&self) -> Value {
        self.get(&format!("{}state", self.page)).json()
    }

    fn act(&self, action: Value) -> Answer {
        self.act_on(&self.state(), action)
    }

    fn act_on(&self, seen: &Value, action: Value) -> Answer {
        let request = json!({ "seen": seen["file"]["text"], "action": action });
        self.post(&format!("{}state", self.page), request.to_string().as_bytes())
    }

    fn set(&self, path: &[&str], value: Value) -> Answer {
        self.act(json!({ "edit": [{ "path": path, "value": value }] }))
    }

    fn drop_files(&self, files: &[(&str, &str)]) -> Answer {
        let list = Vec::from_iter(files.iter().map(|(path, text)| json!({ "path": path, "bytes": text.len() })));
        let texts = String::from_iter(files.iter().map(|(_, text)| *text));
        self.post("downloads", format!("{}\n{texts}", json!(list)).as_bytes())
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Answer {
    #[track_caller]
    fn json(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn refused(self, status: u16, words: &str) {
        assert!(self.status == status && self.body.contains(words), "{}: {}", self.status, self.body);
    }
}

/// A desk with `slug.toml`, which has this text, and the workbench on that.
fn slug(pipeline: &str) -> (Desk, Workbench) {
    let desk = Desk::with("slug.obj", SLUG);
    desk.write("slug.toml", pipeline);
    let bench = Workbench::start(&desk, &["slug.toml"]);
    (desk, bench)
}

/// Every file on the desk.
fn all_files(desk: &Desk) -> Vec<String> {
    let pattern = format!("{}/**/*", glob::Pattern::escape(desk.path("").to_str().unwrap()));
    let files = glob::glob(&pattern).unwrap().map(Result::unwrap).filter(|path| path.is_file());
    files.map(|path| path.strip_prefix(desk.path("")).unwrap().to_str().unwrap().replace('\\', "/")).collect()
}
