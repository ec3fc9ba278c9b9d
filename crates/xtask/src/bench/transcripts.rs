//! Writes conversations in the host's transcript format: mostly tool calls and their results, as real ones are.

use std::io::{BufWriter, Write};

use anyhow::Result;
use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use fastrand::Rng;
use serde_json::{Value, json};

use super::home::Home;
use super::prose;

pub const MB: u64 = 1_000_000;

/// Said once at the end of each conversation of [`write_history`], so a scan that read them has to find it.
pub const REPEATED: &str = "always use ruff, not black";

#[derive(Default)]
pub struct History {
    pub bytes: u64,
    pub records: u64,
    pub prompts: u64,
    pub npm_installs: u64,
}

/// Adds conversations of 1 to 40 turns, a few of them ten times as long, until they hold `bytes`.
pub fn write_history(home: &Home, rng: &mut Rng, bytes: u64) -> Result<History> {
    let mut history = History::default();
    while history.bytes < bytes {
        let turns = rng.u32(1..=40) * if rng.u8(..20) == 0 { 10 } else { 1 };
        let mut conversation = Conversation::start(home, rng.fork(), &mut history)?;
        for _ in 0..turns {
            if conversation.history.bytes < bytes {
                conversation.work_one_turn()?;
            }
        }
        conversation.prompt(REPEATED)?;
        conversation.file.flush()?;
    }
    Ok(history)
}

/// Adds conversations that hold nothing but corrections, all different.
pub fn write_corrections(home: &Home, rng: &mut Rng, count: u64) -> Result<()> {
    let mut history = History::default();
    while history.prompts < count {
        let mut conversation = Conversation::start(home, rng.fork(), &mut history)?;
        for _ in 0..100 {
            conversation.prompt(&prose::correction(rng))?;
        }
        conversation.file.flush()?;
    }
    Ok(())
}

struct Conversation<'a> {
    file: BufWriter<fs_err::File>,
    history: &'a mut History,
    rng: Rng,
    project: String,
    session: String,
    prompt_id: String,
    parent: Option<String>,
    now: DateTime<Utc>,
}

impl<'a> Conversation<'a> {
    fn start(home: &Home, mut rng: Rng, history: &'a mut History) -> Result<Self> {
        let session = prose::uuid(&mut rng);
        let file = BufWriter::new(fs_err::File::create(home.transcripts().join(format!("{session}.jsonl")))?);
        // Recent enough that nothing said in it has expired.
        let now = Utc::now() - TimeDelta::hours(rng.i64(24..24 * 7));
        let project = home.project.to_string_lossy().into_owned();
        Ok(Self { file, history, rng, project, session, prompt_id: String::new(), parent: None, now })
    }

    fn work_one_turn(&mut self) -> Result<()> {
        let words = if self.rng.u8(..100) < 3 { prose::correction } else { prose::task }(&mut self.rng);
        self.prompt(&words)?;
        for _ in 0..self.rng.u8(..16) {
            self.use_a_tool()?;
        }
        let reply = (0..self.rng.u8(1..8)).map(|_| prose::task(&mut self.rng)).collect::<Vec<_>>().join("\n\n");
        self.assistant(json!({"type": "text", "text": reply}), "end_turn")?;
        self.line(
            json!({"type": "last-prompt", "lastPrompt": words, "leafUuid": self.parent, "sessionId": self.session}),
        )
    }

    fn prompt(&mut self, words: &str) -> Result<()> {
        self.history.prompts += 1;
        self.prompt_id = prose::uuid(&mut self.rng);
        self.record(json!({
            "promptId": self.prompt_id, "type": "user", "message": {"role": "user", "content": words},
            "permissionMode": "default", "origin": {"kind": "human"}, "promptSource": "typed", "turnOrigin": "human",
        }))?;
        self.record(json!({"attachment": {"type": "environment"}, "type": "attachment", "renderedRole": "system"}))
    }

    fn use_a_tool(&mut self) -> Result<()> {
        let rng = &mut self.rng;
        let path = format!("{}/src/{}.ts", self.project, prose::name(rng));
        // Mostly short, and now and then over 60 KB on one line.
        let lines = 2_f64.powf(2.0 + 8.0 * rng.f64() * rng.f64().sqrt()) as usize;
        let text = prose::code(rng, lines);
        let (name, input, shown, result) = match rng.u8(..100) {
            0..30 => {
                let file = json!({"filePath": path, "content": text, "numLines": lines, "startLine": 1});
                ("Read", json!({"file_path": path}), text, json!({"type": "text", "file": file}))
            }
            30..50 => {
                let (old, new) = (prose::code(rng, 4), prose::code(rng, 9));
                let input = json!({"replace_all": false, "file_path": path, "old_string": old, "new_string": new});
                let result = json!({"filePath": path, "oldString": old, "newString": new, "originalFile": text});
                ("Edit", input, format!("The file {path} has been updated successfully."), result)
            }
            50..55 => {
                let result = json!({"type": "create", "filePath": path, "content": text});
                ("Write", json!({"file_path": path, "content": text}), format!("File created at: {path}"), result)
            }
            kind => {
                let command = if kind == 55 {
                    self.history.npm_installs += 1;
                    format!("cd web && npm install {}", prose::name(rng))
                } else {
                    prose::harmless_command(rng)
                };
                let result = json!({"stdout": text, "stderr": "", "interrupted": false, "isImage": false});
                ("Bash", json!({"command": command, "description": "Look around"}), text, result)
            }
        };

        let id = prose::tool_use_id(rng);
        self.assistant(json!({"type": "tool_use", "id": id, "name": name, "input": input}), "tool_use")?;
        if name != "Read" {
            self.line(json!({"type": "call-started", "sessionId": self.session, "toolUseId": id, "name": name, "input": input}))?;
        }
        self.record(json!({
            "promptId": self.prompt_id, "type": "user",
            "message": {"role": "user", "content": [{"tool_use_id": id, "type": "tool_result", "content": shown}]},
            "toolUseResult": result, "sourceToolAssistantUUID": self.parent,
            "permissionDecision": {"decision": "accept", "source": "config", "reasonType": "rule"},
        }))
    }

    fn assistant(&mut self, block: Value, stop_reason: &str) -> Result<()> {
        let usage = json!({
            "input_tokens": self.rng.u16(..), "cache_creation_input_tokens": 0, "cache_read_input_tokens": self.rng.u16(..),
            "output_tokens": self.rng.u8(..), "output_tokens_details": {"thinking_tokens": 0},
            "server_tool_use": {"web_search_requests": 0, "web_fetch_requests": 0}, "service_tier": "standard",
            "cache_creation": {"ephemeral_1h_input_tokens": 0, "ephemeral_5m_input_tokens": 0}, "speed": "standard",
        });
        let message = json!({
            "id": format!("msg_{:x}", self.rng.u64(..)), "type": "message", "role": "assistant", "model": "claude",
            "content": [block], "stop_reason": stop_reason, "usage": usage,
        });
        let request = prose::uuid(&mut self.rng);
        self.record(json!({"message": message, "requestRef": request, "type": "assistant", "madeBy": "model"}))
    }

    /// Writes a record of the conversation's chain, with the fields that all of those have around its own.
    fn record(&mut self, own: Value) -> Result<()> {
        let uuid = prose::uuid(&mut self.rng);
        self.now += TimeDelta::milliseconds(self.rng.i64(50..4000));
        let before = json!({"parentUuid": self.parent.replace(uuid.clone()), "isSidechain": false});
        let after = json!({
            "uuid": uuid, "timestamp": self.now.to_rfc3339_opts(SecondsFormat::Millis, true), "userType": "external",
            "entrypoint": "cli", "cwd": self.project, "sessionId": self.session, "version": "2.1.358", "gitBranch": "work",
        });
        self.line(joined([before, own, after]))
    }

    fn line(&mut self, record: Value) -> Result<()> {
        let mut line = serde_json::to_vec(&record)?;
        line.push(b'\n');
        self.history.bytes += line.len() as u64;
        self.history.records += 1;
        Ok(self.file.write_all(&line)?)
    }
}

/// One object with the fields of several, in their order.
pub fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = objects.into_iter().flat_map(|object| match object {
        Value::Object(fields) => fields,
        other => panic!("not an object: {other}"),
    });
    Value::Object(fields.collect())
}
