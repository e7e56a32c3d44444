//! A running `strew watch --serve`, spoken to as its page would.

use super::{DVec3, Project, Watch};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::Duration;

pub struct Preview {
    pub watch: Watch,
    pub host: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

/// A piece's header, and the words that it points into.
pub struct Piece {
    pub header: Value,
    words: Vec<u32>,
}

impl Preview {
    pub fn start(project: &Project) -> Self {
        let mut command = project.command(&["watch", "--json", "--format", "csv", "--serve", "--port", "0"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut asides = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let watch = Watch::running(child);
        let host = asides.find_map(|line| Some(line.split_once("http://")?.1.trim_end_matches('/').to_owned()));
        std::thread::spawn(move || asides.count());
        Self { watch, host: host.expect("the preview's address") }
    }

    /// Sends a request such as `GET /` with just these headers.
    pub fn send(&self, request: &str, headers: &[&str], body: &str) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let (headers, length) = (headers.iter().flat_map(|line| [line, "\r\n"]).collect::<String>(), body.len());
        let text =
            format!("{request} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}");
        stream.write_all(text.as_bytes()).unwrap();
        let mut bytes = Vec::new();
        // Closing on a body that was not read resets the connection, after the reply.
        let _ = stream.read_to_end(&mut bytes);
        let end = bytes.windows(4).position(|four| four == b"\r\n\r\n").expect("a reply");
        let head = String::from_utf8(bytes[..end].to_vec()).unwrap();
        Reply { status: head[9..12].parse().unwrap(), head, body: bytes[end + 4..].to_vec() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &[&format!("Host: {}", self.host)], "")
    }

    pub fn ask(&self, question: Value) -> Value {
        let (host, origin) = (format!("Host: {}", self.host), format!("Origin: http://{}", self.host));
        let reply = self.send("POST /ask", &[&host, &origin, "Content-Type: application/json"], &question.to_string());
        serde_json::from_slice(&reply.body).unwrap()
    }

    /// Waits for news that passes `test`.
    pub fn news(&self, test: impl Fn(&Value) -> bool) -> Value {
        let mut tag = "none".to_owned();
        loop {
            let news: Value = serde_json::from_slice(&self.get(&format!("/news/{tag}")).body).unwrap();
            if test(&news) {
                return news;
            }
            tag = news["tag"].as_str().unwrap().into();
        }
    }

    /// Waits for a good build whose overview is not `last`.
    pub fn overview_after(&self, last: &Value) -> Value {
        let is_new = |overview: &Value| overview.is_object() && overview != last;
        self.news(|news| is_new(&news["build"]["overview"]))["build"]["overview"].take()
    }

    pub fn piece(&self, key: &Value, variant: &str) -> Piece {
        let reply = self.get(&format!("/piece/{}/{variant}", key.as_str().unwrap()));
        assert_eq!(reply.status, 200);
        let words = |bytes: &[u8]| Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let (header, arrays) = reply.body[4..].split_at(words(&reply.body[..4])[0] as usize);
        Piece { header: serde_json::from_slice(header).unwrap(), words: words(arrays) }
    }
}

pub fn point(value: &Value) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| value[axis].as_f64().unwrap()))
}

impl Piece {
    /// The array that the header has at a JSON pointer.
    pub fn integers(&self, pointer: &str) -> &[u32] {
        let span = self.header.pointer(pointer).unwrap().as_object().unwrap().values().next().unwrap();
        &self.words[span[0].as_u64().unwrap() as usize..][..span[1].as_u64().unwrap() as usize]
    }

    pub fn floats(&self, pointer: &str) -> Vec<f64> {
        self.integers(pointer).iter().map(|&bits| f32::from_bits(bits).into()).collect()
    }

    pub fn ids(&self, layer: &str) -> Vec<String> {
        self.integers("/ids").chunks(2).map(|words| format!("{layer}-{:08x}{:08x}", words[0], words[1])).collect()
    }

    /// The corners of a mesh's triangles.
    pub fn corners(&self) -> Vec<DVec3> {
        let centre = point(&self.header["low"]).midpoint(point(&self.header["high"]));
        let corners = (0..self.header["parts"].as_array().unwrap().len()).flat_map(|part| {
            let positions = self.floats(&format!("/parts/{part}/positions"));
            let corners = self.integers(&format!("/parts/{part}/triangles")).iter();
            corners.map(move |&corner| centre + DVec3::from_slice(&positions[3 * corner as usize..]))
        });
        corners.collect()
    }
}
