//! The mock Messages API, and the script that its model follows.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use super::git_server;
use super::turn::Request;

/// What the model answers to one request.
pub enum Reply {
    Text(String),
    Tool { name: String, input: Value },
    Computed(Box<dyn FnOnce(&Request) -> Reply + Send>),
}

pub fn text(words: &str) -> Reply {
    Reply::Text(words.into())
}

pub fn tool(name: &str, input: Value) -> Reply {
    Reply::Tool { name: name.into(), input }
}

pub fn bash(command: &str) -> Reply {
    tool("Bash", json!({"command": command}))
}

/// A reply that depends on what the model was sent. A panic in it fails the test.
pub fn computed(reply: impl FnOnce(&Request) -> Reply + Send + 'static) -> Reply {
    Reply::Computed(Box::new(reply))
}

pub struct MockApi {
    server: Arc<Server>,
    model: Arc<Mutex<Model>>,
}

#[derive(Default)]
struct Model {
    script: VecDeque<Reply>,
    requests: Vec<Request>,
    panic: Option<Box<dyn std::any::Any + Send>>,
}

impl MockApi {
    /// Also serves the git repositories in `repositories`, under `/git/`.
    pub fn start(repositories: PathBuf) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let model = Arc::<Mutex<Model>>::default();
        let api = Self { server: server.clone(), model: model.clone() };
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let response = match request.url().split('?').next().unwrap() {
                    "/v1/messages" => messages(&mut request, &model),
                    "/v1/messages/count_tokens" => typed("application/json", r#"{"input_tokens":10}"#),
                    path if path.starts_with("/git/") => git_server::respond(&mut request, &repositories),
                    _ => Response::from_string("").with_status_code(404),
                };
                // The host hangs up when a turn is interrupted.
                let _ = request.respond(response);
            }
        });
        api
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub fn follow(&self, script: Vec<Reply>) {
        self.model.lock().unwrap().script = script.into();
    }

    /// The requests made since this was last called.
    pub fn take_requests(&self) -> Vec<Request> {
        let Model { requests, panic, .. } = std::mem::take(&mut *self.model.lock().unwrap());
        panic.map_or(requests, |cause| panic::resume_unwind(cause))
    }
}

impl Drop for MockApi {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Model {
    /// The content block that answers a request.
    fn answer(&mut self, request: Request) -> Value {
        // A request that offers no tools is a side request, for a title or a summary.
        if request.body["tools"].as_array().is_none_or(Vec::is_empty) {
            return json!({"type": "text", "text": "ok"});
        }
        let mut reply = self.script.pop_front().unwrap_or_else(|| text("Done."));
        let block = loop {
            reply = match reply {
                Reply::Text(text) => break json!({"type": "text", "text": text}),
                Reply::Tool { name, input } => {
                    break json!({"type": "tool_use", "id": new_id("toolu"), "name": name, "input": input});
                }
                Reply::Computed(compute) => {
                    panic::catch_unwind(AssertUnwindSafe(|| compute(&request))).unwrap_or_else(|cause| {
                        self.panic = Some(cause);
                        text("The script failed.")
                    })
                }
            }
        };
        self.requests.push(request);
        block
    }
}

pub type Body = Response<std::io::Cursor<Vec<u8>>>;

pub fn typed(content_type: &str, body: impl Into<Vec<u8>>) -> Body {
    Response::from_data(body).with_header(Header::from_bytes("content-type", content_type).unwrap())
}

fn messages(request: &mut tiny_http::Request, model: &Mutex<Model>) -> Body {
    let Ok(body) = serde_json::from_reader::<_, Value>(std::io::BufReader::new(request.as_reader())) else {
        return Response::from_string("").with_status_code(400);
    };
    let usage = json!({"input_tokens": 10, "output_tokens": 1});
    let mut message = json!({
        "id": new_id("msg"), "type": "message", "role": "assistant", "model": body["model"],
        "content": [], "stop_reason": null, "usage": usage,
    });
    let streamed = body["stream"] == true;
    let mut block = model.lock().unwrap().answer(Request { body });
    let stop_reason = if block["type"] == "tool_use" { "tool_use" } else { "end_turn" };
    if !streamed {
        message["content"] = json!([block]);
        message["stop_reason"] = stop_reason.into();
        return typed("application/json", message.to_string());
    }

    // A streamed block starts empty, and its content follows as a delta.
    let delta = match block.get_mut("input") {
        Some(input) => {
            json!({"type": "input_json_delta", "partial_json": std::mem::replace(input, json!({})).to_string()})
        }
        None => json!({"type": "text_delta", "text": std::mem::replace(&mut block["text"], json!(""))}),
    };
    let events = [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ];
    let stream = events.map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap()));
    typed("text/event-stream", stream.concat())
}

fn new_id(kind: &str) -> String {
    format!("{kind}_{:024x}", fastrand::u128(..1 << 96))
}
