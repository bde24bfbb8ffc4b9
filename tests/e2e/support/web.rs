//! An HTTP client for the web site.

use bytes::Bytes;
use http_body_util::{BodyExt, Empty};
use hyper::body::Incoming;
use hyper::{HeaderMap, Request, Response};
use hyper_util::rt::TokioIo;
use ssh2048::game::Board;
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::{PATIENCE, Port, Value, eventually};

/// Each request has a connection of its own.
#[derive(Clone)]
pub struct Web {
    pub port: Port,
    from: u8,
    headers: Vec<(&'static str, String)>,
}

pub struct Page {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

pub struct Events {
    body: Incoming,
    unread: String,
}

impl Web {
    pub fn on(port: Port) -> Web {
        Web {
            port,
            from: 1,
            headers: vec![("host", "localhost".to_owned())],
        }
    }

    /// The same, from 127.0.0.`host`.
    pub fn from(&self, host: u8) -> Web {
        Web {
            from: host,
            ..self.clone()
        }
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Web {
        let mut web = self.clone();
        web.headers.retain(|(other, _)| *other != name);
        web.headers.push((name, value.to_owned()));
        web
    }

    pub fn port(&self) -> Port {
        self.port
    }

    pub fn address(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port.0)
    }

    pub async fn send(&self, method: &str, path: &str) -> Response<Incoming> {
        let socket = self.port.socket_from(self.from).await;
        self.send_on(socket, method, path).await
    }

    pub async fn send_on(&self, socket: TcpStream, method: &str, path: &str) -> Response<Incoming> {
        let socket = TokioIo::new(socket);
        let (mut sender, connection) = hyper::client::conn::http1::handshake(socket).await.unwrap();
        let mut request = Request::builder().method(method).uri(path);
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        let sending = sender.send_request(request.body(Empty::<Bytes>::new()).unwrap());
        tokio::spawn(connection);
        timeout(PATIENCE, sending).await.unwrap().unwrap()
    }

    pub async fn get(&self, path: &str) -> Page {
        let (head, body) = self.send("GET", path).await.into_parts();
        let bytes = body.collect().await.unwrap().to_bytes();
        Page {
            status: head.status.as_u16(),
            headers: head.headers,
            text: String::from_utf8(bytes.into()).unwrap(),
        }
    }

    pub async fn page(&self, path: &str) -> String {
        let page = self.get(path).await;
        assert_eq!(page.status, 200, "{path}: {}", page.text);
        page.text
    }

    pub async fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.page(path).await).unwrap()
    }

    /// Waits for the cache to catch up.
    pub async fn comes_to(&self, path: &str, condition: impl Fn(&Page) -> bool) {
        eventually(path, async || condition(&self.get(path).await)).await;
    }

    pub async fn events(&self, path: &str) -> Events {
        let response = self.send("GET", path).await;
        assert_eq!(response.status(), 200);
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Events {
            body: response.into_body(),
            unread: String::new(),
        }
    }
}

impl Events {
    /// `None` when the stream ends, or is cut.
    pub async fn next(&mut self) -> Option<Value> {
        loop {
            if let Some(end) = self.unread.find("\n\n") {
                let event: String = self.unread.drain(..end + 2).collect();
                match event.strip_prefix("data: ") {
                    Some(json) => return Some(serde_json::from_str(json).unwrap()),
                    None => continue,
                }
            }
            let frame = timeout(PATIENCE, self.body.frame())
                .await
                .expect("an event");
            let data = frame?.ok()?.into_data().unwrap();
            self.unread += str::from_utf8(&data).unwrap();
        }
    }

    pub async fn until(&mut self, what: &str, condition: impl Fn(&Value) -> bool) -> Value {
        let waiting = async {
            loop {
                let event = self.next().await.expect(what);
                if condition(&event) {
                    return event;
                }
            }
        };
        timeout(PATIENCE, waiting).await.expect(what)
    }

    pub async fn until_state(&mut self, state: &str) -> Value {
        self.until(state, |event| event["state"] == state).await
    }

    pub async fn until_board(&mut self, board: Board) -> Value {
        let tiles = Value::from(board.rows().concat());
        let has_board = |event: &Value| {
            let last = event["positions"].as_array().unwrap().last();
            last.is_some_and(|position| position["tiles"] == tiles)
        };
        self.until("the board", has_board).await
    }
}

/// The values of one attribute in a page, in order.
pub fn attributes(html: &str, name: &str) -> Vec<String> {
    let value = |rest: &str| rest.split('"').next().unwrap().replace("&#38;", "&");
    html.split(&format!(" {name}=\""))
        .skip(1)
        .map(value)
        .collect()
}
