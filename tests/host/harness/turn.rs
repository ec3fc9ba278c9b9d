//! What happened in one turn: what the model was sent, what the hooks answered, and what the user was asked.

use serde_json::Value;

use super::Dialog;

#[derive(Debug, Default)]
pub struct Turn {
    /// Every request of the conversation and its subagents in this turn. Empty if a hook answered the prompt itself.
    pub requests: Vec<Request>,
    /// The host's stream-json output.
    pub events: Vec<Value>,
    pub dialogs: Vec<Dialog>,
}

#[derive(Debug)]
pub struct Request {
    pub body: Value,
}

#[derive(Debug)]
pub struct ToolResult {
    pub text: String,
    pub is_error: bool,
}

#[derive(Debug)]
pub struct HookRun {
    /// Such as "PreToolUse".
    pub event: String,
    pub exit_code: Option<i64>,
    pub stdout: String,
    pub stderr: String,
}

impl Turn {
    /// The turn's final text: the model's, or that of a hook that answered in its place.
    pub fn reply(&self) -> &str {
        self.result()["result"].as_str().unwrap_or_default()
    }

    pub fn session_id(&self) -> &str {
        self.result()["session_id"].as_str().unwrap()
    }

    /// Whether the model had been sent these words by the end of the turn.
    pub fn saw(&self, words: &str) -> bool {
        self.times_seen(words) > 0
    }

    /// How often these words stand in the turn's last request.
    pub fn times_seen(&self, words: &str) -> usize {
        self.requests.last().map_or(0, |request| request.text().matches(words).count())
    }

    /// The tool results of the whole conversation so far, oldest first.
    pub fn tool_results(&self) -> Vec<ToolResult> {
        self.requests.last().map(Request::tool_results).unwrap_or_default()
    }

    pub fn hooks(&self) -> Vec<HookRun> {
        let run = |event: &Value| {
            let field = |name| event[name].as_str().unwrap_or_default().to_owned();
            let exit_code = event["exit_code"].as_i64();
            HookRun { event: field("hook_event"), exit_code, stdout: field("stdout"), stderr: field("stderr") }
        };
        // `claude -p` exits without waiting for the analysis in the background, which SessionEnd then does.
        let was_cut_off = |event: &Value| event["hook_event"] == "Stop" && event["outcome"] == "cancelled";
        self.events.iter().filter(|event| event["subtype"] == "hook_response" && !was_cut_off(event)).map(run).collect()
    }

    /// What the hooks showed to the user.
    pub fn notices(&self) -> Vec<String> {
        self.hooks().iter().filter_map(|hook| hook.answer()["systemMessage"].as_str().map(String::from)).collect()
    }

    /// Fails unless hooks ran and every one of them succeeded.
    #[track_caller]
    pub fn assert_hooks_succeeded(&self) {
        let hooks = self.hooks();
        assert!(!hooks.is_empty(), "no hook ran");
        assert!(hooks.iter().all(|hook| hook.exit_code == Some(0) && hook.stderr.is_empty()), "{hooks:#?}");
    }

    fn result(&self) -> &Value {
        self.events.iter().rfind(|event| event["type"] == "result").expect("the turn has ended")
    }
}

impl HookRun {
    /// What it printed, as JSON. Null if it printed none.
    pub fn answer(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_default()
    }
}

impl Request {
    /// All that the model reads, from the system prompt to the last message, without the calls that it made itself.
    pub fn text(&self) -> String {
        text_of(&self.body["system"]) + "\n" + &text_of(&self.body["messages"])
    }

    pub fn tool_results(&self) -> Vec<ToolResult> {
        let messages = self.body["messages"].as_array().unwrap();
        let blocks = messages.iter().filter_map(|message| message["content"].as_array()).flatten();
        let results = blocks.filter(|block| block["type"] == "tool_result");
        results.map(|block| ToolResult { text: text_of(block), is_error: block["is_error"] == true }).collect()
    }
}

/// The text in a string, a content block, a message, or a list of those.
fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(text_of).collect::<Vec<_>>().join("\n"),
        Value::Object(part) => part.get("text").or(part.get("content")).map(text_of).unwrap_or_default(),
        _ => String::new(),
    }
}
