//! One running `claude -p`, and its stream-json protocol.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::api::{MockApi, Reply};
use super::{Answer, Dialog, Turn};

/// How long the host may print nothing before the test counts as hung.
const PATIENCE: Duration = Duration::from_secs(180);

pub fn run(mut command: Command, api: &MockApi, prompt: &str, script: Vec<Reply>) -> Turn {
    api.follow(script);
    // As an argument: the host does not trust the slash-command arguments of a piped prompt.
    let process = Process::start(command.args(["--", prompt]));
    let events: Vec<Value> = std::iter::from_fn(|| process.next_event()).collect();
    assert!(events.iter().any(|event| event["type"] == "result"), "the host ended early, after {events:#?}");
    Turn { requests: api.take_requests(), events, dialogs: Vec::new() }
}

/// Ends, as when the user quits, when it is dropped.
pub struct Conversation<'a> {
    process: Process,
    api: &'a MockApi,
    user: Box<dyn FnMut(&Dialog) -> Answer + 'a>,
}

impl<'a> Conversation<'a> {
    pub(super) fn start(mut command: Command, api: &'a MockApi, user: Box<dyn FnMut(&Dialog) -> Answer + 'a>) -> Self {
        command.args(["--input-format", "stream-json", "--permission-prompt-tool", "stdio"]).stdin(Stdio::piped());
        Self { process: Process::start(&mut command), api, user }
    }

    /// Sends a prompt or a slash command, and waits for the end of the turn.
    pub fn say(&mut self, prompt: &str, script: impl IntoIterator<Item = Reply>) -> Turn {
        self.api.follow(script.into_iter().collect());
        self.process.send(&json!({"type": "user", "message": {"role": "user", "content": prompt}}));
        let mut turn = Turn::default();
        while turn.events.last().is_none_or(|event| event["type"] != "result") {
            let event = self.process.next_event().unwrap_or_else(|| panic!("the host ended early, after {turn:#?}"));
            if event["type"] == "control_request" && event["request"]["subtype"] == "can_use_tool" {
                let dialog = Dialog { request: event["request"].clone() };
                let response = dialog.response((self.user)(&dialog));
                self.process.send(&json!({
                    "type": "control_response",
                    "response": {"subtype": "success", "request_id": event["request_id"], "response": response},
                }));
                turn.dialogs.push(dialog);
            }
            turn.events.push(event);
        }
        turn.requests = self.api.take_requests();
        turn
    }
}

struct Process {
    child: Child,
    events: Receiver<Value>,
}

impl Process {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, events) = mpsc::channel();
        thread::spawn(move || {
            lines.filter_map(|line| serde_json::from_str(&line).ok()).try_for_each(|e| sender.send(e))
        });
        Self { child, events }
    }

    /// None once the host has ended.
    fn next_event(&self) -> Option<Value> {
        let event = self.events.recv_timeout(PATIENCE);
        assert!(event != Err(RecvTimeoutError::Timeout), "the host printed nothing for {PATIENCE:?}");
        event.ok()
    }

    fn send(&mut self, message: &Value) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        // The host finishes its transcript and its last hooks before it exits.
        while !thread::panicking() && self.events.recv_timeout(PATIENCE).is_ok() {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
