//! The addresses that the pages ask for, and their answers.

use std::io::{Cursor, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::path::MAIN_SEPARATOR;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use serde::Serialize;
use serde_json::json;
use tiny_http::{Header, Method, Request, Response};

use super::animal::Shown;
use super::guard::{Claims, Guard};
use super::upload::{self, Upload};
use super::{Bench, edited, pages};
use crate::diagnostics::{Error, Result};
use crate::payload::{File, Payload, json};
use crate::preview::{self, data};

/// A change comes with the whole text of its file.
const LONGEST_CHANGE: u64 = 4 << 20;

const OK: u16 = 200;
const FORBIDDEN: u16 = 403;
const NOT_FOUND: u16 = 404;
const TOO_LARGE: u16 = 413;
const REFUSED: u16 = 422;

const HEADERS: [(&str, &str); 4] = [
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
    // The token is in the address.
    ("Referrer-Policy", "same-origin"),
];

type Answer = Response<Cursor<Vec<u8>>>;

pub struct Server {
    http: tiny_http::Server,
    guard: Guard,
    bench: Mutex<Bench>,
}

impl Server {
    /// On a free port that only this computer can reach.
    pub fn start(bench: Bench) -> Result<Self> {
        let failed = |error: &dyn std::error::Error| {
            Error::new(format!("cannot start the workbench: {error}"), "let foxconv through your firewall")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(|error| failed(&error))?;
        let port = listener.local_addr().map_err(|error| failed(&error))?.port();
        let http = tiny_http::Server::from_listener(listener, None).map_err(|error| failed(&*error))?;
        Ok(Self { http, guard: Guard::new(port)?, bench: Mutex::new(bench) })
    }

    /// That of an animal's page, or else of the mod's.
    pub fn address(&self, animal: Option<&str>) -> String {
        self.guard.address() + &animal.map(|name| format!("animals/{name}/")).unwrap_or_default()
    }

    /// Until the user ends the program. Each request has a thread, so that a slow one holds up no other.
    pub fn run(&self) {
        thread::scope(|scope| {
            for mut request in self.http.incoming_requests() {
                scope.spawn(move || {
                    let answer = self.answer(&mut request);
                    // The page may have been closed.
                    let _ = request.respond(answer);
                });
            }
        });
    }

    fn answer(&self, request: &mut Request) -> Answer {
        let url = request.url().to_owned();
        let steps = Vec::from_iter(url.split('/'));
        let ["", token, route @ ..] = &steps[..] else { return forbidden() };
        let may_change = *request.method() != Method::Get;
        let claims = Claims { host: header(request, "Host"), origin: header(request, "Origin"), token, may_change };
        if !self.guard.admits(&claims) {
            return forbidden();
        }
        if request.body_length().is_some_and(|bytes| bytes as u64 > upload::MOST_BYTES) {
            return refusal(TOO_LARGE, &upload::too_large());
        }
        let answer = match request.method() {
            Method::Get => self.get(route),
            Method::Post => self.post(route, request.as_reader()),
            _ => Ok(not_found()),
        };
        answer.unwrap_or_else(|error| refusal(REFUSED, &error))
    }

    fn get(&self, route: &[&str]) -> Result<Answer> {
        Ok(match *route {
            [""] => self.bench().project().map(|_| html(pages::home()))?,
            ["state"] => as_json(&self.bench().project()?.state()),
            ["day"] => html(self.bench().project()?.day()?),
            ["animals", _, ""] => html(pages::animal(self.bench().project().is_ok())),
            ["animals", name, "state"] => self.work(|bench| Ok(as_json(&bench.animal(name)?.state())))?,
            ["animals", name, edition, ref file @ ..] => {
                let shown = self.bench().animal(name)?.shown.clone().filter(|shown| shown.edition == edition);
                shown.map_or_else(|| Ok(not_found()), |shown| of_payload(&shown, file))?
            }
            _ => not_found(),
        })
    }

    fn post(&self, route: &[&str], body: &mut dyn Read) -> Result<Answer> {
        match *route {
            ["state"] => {
                let change = read_change(body)?;
                self.bench().project()?.change(&change)?;
                self.get(route)
            }
            ["animals", name, "state"] => {
                let change = read_change(body)?;
                self.bench().animal(name)?.change(change)?;
                self.get(route)
            }
            ["downloads"] => self.add(body),
            ["build"] => {
                let mut bench = self.bench();
                let pool = Arc::clone(&bench.pool);
                Ok(as_json(&bench.project()?.build(&pool)?))
            }
            ["reveal"] => self.bench().project()?.reveal().map(|()| as_json(&())),
            _ => Ok(not_found()),
        }
    }

    /// A bad download does not stop the others.
    fn add(&self, body: &mut dyn Read) -> Result<Answer> {
        let inbox = self.bench().project()?.inbox.clone();
        let upload = Upload::receive(body, &inbox)?;
        let (mut added, mut errors) = (Vec::new(), Vec::new());
        for download in &upload.downloads {
            match self.work(|bench| bench.project()?.add(&upload.folder.join(download))) {
                Ok(name) => added.push(name),
                // The user knows the file by its own name, and not by where it waited.
                Err(error) => {
                    errors.push(error.to_string().replace(&format!("{}{MAIN_SEPARATOR}", upload.folder.display()), ""));
                }
            }
        }
        Ok(as_json(&json!({ "added": added, "errors": errors })))
    }

    /// The files hold all that matters, so a panic in one request does not spoil the next.
    fn bench(&self) -> MutexGuard<'_, Bench> {
        self.bench.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// On the threads that convert.
    fn work<T: Send>(&self, job: impl FnOnce(&mut Bench) -> Result<T> + Send) -> Result<T> {
        let bench = &mut *self.bench();
        Arc::clone(&bench.pool).install(|| job(bench))
    }
}

fn of_payload(Shown { payload, contents, .. }: &Shown, file: &[&str]) -> Result<Answer> {
    let picture = |pictures: &[File], number: &str| {
        let found = number.parse().ok().and_then(|index: usize| pictures.get(index));
        found.map_or_else(not_found, |picture| reply(OK, "image/png", picture.bytes.clone()))
    };
    Ok(match *file {
        ["data"] => as_json(&(data::of(payload), contents)),
        ["poses"] => reply(OK, "application/octet-stream", poses(payload)),
        ["textures", number] => picture(&payload.textures, number),
        ["coats", number] => picture(&payload.coats, number),
        ["portrait"] => reply(OK, "image/png", preview::portrait(payload)?),
        _ => not_found(),
    })
}

/// Every frame of every section, as the numbers that the page draws from. To pack them would take longer than to send them.
fn poses(payload: &Payload) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(payload.skan.byte_count());
    for frame in payload.skan.sections.iter().flat_map(data::frames_by_clip).flatten() {
        let numbers = Vec::<[[f32; 3]; 2]>::from_iter(frame.iter().map(|one| [one.position.into(), one.normal.into()]));
        bytes.extend_from_slice(bytemuck::cast_slice(&numbers));
    }
    bytes
}

fn read_change(body: &mut dyn Read) -> Result<edited::Request> {
    serde_json::from_reader(std::io::BufReader::new(body.take(LONGEST_CHANGE)))
        .map_err(|error| Error::new(format!("the change did not arrive: {error}"), "reload the page"))
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
}

fn reply(status: u16, kind: &str, bytes: Vec<u8>) -> Answer {
    let mut answer = Response::from_data(bytes).with_status_code(status).with_chunked_threshold(usize::MAX);
    for (name, value) in HEADERS.into_iter().chain([("Content-Type", kind)]) {
        answer.add_header(Header::from_bytes(name, value).expect("these are plain ASCII"));
    }
    answer
}

fn html(page: String) -> Answer {
    reply(OK, "text/html; charset=utf-8", page.into())
}

fn as_json(value: &impl Serialize) -> Answer {
    reply(OK, "application/json", json::compact(value))
}

fn refusal(status: u16, error: &Error) -> Answer {
    reply(status, "text/plain; charset=utf-8", error.to_string().into())
}

fn forbidden() -> Answer {
    let remedy = "use the whole address in foxconv's window, which is new each time";
    refusal(FORBIDDEN, &Error::new("this is not the workbench's address", remedy))
}

fn not_found() -> Answer {
    refusal(NOT_FOUND, &Error::new("the workbench has nothing at this address", "reload its page"))
}
